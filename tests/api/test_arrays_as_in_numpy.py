"""A cell's constants behave as NumPy's arrays do, or else say that they cannot."""

import numpy as np
import pytest

import riskbounds as rb

MASSES = np.array([0.1, 0.2, 0.7])
LAW = {"kind": "outcomes", "y": [0, 0.5, 1], "mass": [1, 2, 7]}
A = np.arange(9.0).reshape(3, 3) ** 2


def into_itself(p):
    np.maximum(p, 0.3, out=p)
    return p


def through_a_row(p):
    matrix = A * p
    matrix[0][1] = 5
    return matrix


def through_a_slice(p):
    p[1:][0] = 5
    return p


def through_another_name(p):
    same = p
    same += 1
    return p


def into_a_plain_array(p):
    total = np.zeros(3)
    same = total
    same += p
    return total


def not_through_a_copy(p):
    p[1:].copy()[0] = 5
    p[[1, 2]][0] = 5
    return p


@pytest.mark.parametrize(
    "function",
    [
        lambda p: abs(np.ones((3, 3)) * p - (np.ones((3, 3)) * p).T),
        lambda p: A * p[:, None] * p,
        lambda p: (A * p).T * p,
        lambda p: (p[:, None] - np.arange(3)) * p,
        lambda p: np.cumsum(np.log(p * np.array([1, 1, 0])))[:2],
        into_itself,
        through_a_row,
        through_a_slice,
        through_another_name,
        into_a_plain_array,
        not_through_a_copy,
    ],
)
def test_the_result_is_numpys(function):
    def squares(p):
        return ((function(p) + 1) ** 2).sum()

    with np.errstate(divide="ignore"):
        expected = squares(MASSES.copy())
    assert rb.evaluate(lambda cell: squares(cell.p), LAW, n=1).table["value"][0] == pytest.approx(expected)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda cell: cell.p.sort(),
        lambda cell: np.copyto(cell.p, 1),
        lambda cell: np.add.at(cell.p, [0], 9),
        lambda cell: np.fill_diagonal(A * cell.p, 9),
        lambda cell: cell.pn.size,
    ],
)
def test_what_would_be_lost_or_misread_is_refused(misuse):
    with pytest.raises((TypeError, ValueError), match=r"read-only|cannot change|has no size"):
        rb.evaluate(misuse, LAW, n=2)


def test_a_change_to_a_variable_leaves_the_cells_own():
    def least_error(cell):
        changed = cell.Ln
        changed[0] = -1
        return cell.least(cell.Ln)

    assert rb.evaluate(least_error, {"kind": "points", "eta": [0.1, 0.8]}, "thresholds", n=2).table["value"][0] == 0
