"""The further runs of a user's function, which are compared in batches and shared between samples."""

import itertools
from fractions import Fraction

import pytest

import riskbounds as rb
from riskbounds.statistics import rounding

LAW = rb.law("points", eta=[0.5, 0.5])
CONSTANTS = rb.family("finite", functions=[[0, 0], [1, 1]])
SAMPLES = [[sample.count(outcome) for outcome in range(4)] for sample in itertools.product(range(4), repeat=5)]
"""The counts of the outcomes (0, 0), (0, 1), (1, 0) and (1, 1) on each of the equally likely samples of 5 points."""


def limits_of_mean(function):
    statistic = rb.statistic(function, symmetric=True)
    (row,) = rb.evaluate(lambda cell: cell.E(cell.of(statistic)), LAW, CONSTANTS, 5).table.itertuples()
    return [row.low, row.high]


@pytest.fixture(params=[1, 1000, 10**9], ids=["one by one", "in fives", "all at once"], autouse=True)
def batches(request, monkeypatch):
    monkeypatch.setattr(rounding, "_MOST_WAITING", request.param)


def test_samples_with_equal_training_errors_are_told_apart_if_only_exact_numbers_lead_to_their_points():
    """In floats 0.6 − 0.4 < 0.2, so the first run on such a sample reads nothing but ``s.Ln``."""
    mean = Fraction(sum(counts[0] for counts in SAMPLES if counts[1] + counts[3] >= 3), len(SAMPLES))
    found = limits_of_mean(lambda s: s.counts[0] if s.Ln[0] - s.Ln[1] >= 0.2 else 0)
    assert found == pytest.approx([float(mean)] * 2)


def test_samples_with_equal_training_errors_share_their_further_runs():
    kinds = []

    def is_ahead(s, note=kinds.append):
        note(s.Ln.dtype.kind)
        return s.Ln[0] - s.Ln[1] >= 0.2

    assert limits_of_mean(is_ahead) == pytest.approx([0.5, 0.5])
    assert kinds.count("O") == 6


def test_a_function_may_change_the_arrays_that_it_gets():
    def is_ahead(s):
        shares = s.pn
        shares[:] = 0
        return s.pn[1] + s.pn[3] - s.pn[0] - s.pn[2] >= 0.2

    assert limits_of_mean(is_ahead) == pytest.approx([0.5, 0.5])
