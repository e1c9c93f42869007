import numpy as np
import pytest
from scipy import stats

from riskbounds.populations.lattice import Checkerboard
from riskbounds.populations.line import Line
from riskbounds.populations.table import TableLaw


def test_the_line_is_sampled_from_its_law():
    line = Line([0.2, 0.7], [0.1, 0.8, 0.4])
    X, y = line.sample(100_000, np.random.default_rng(0))
    counts = np.bincount(2 * np.searchsorted([0.2, 0.7], X[:, 0]) + y)
    assert stats.chisquare(counts, 100_000 * np.array([0.18, 0.02, 0.1, 0.4, 0.18, 0.12])).pvalue > 1e-6
    assert (line.partition().bayes_risk, line.partition().excess_range) == pytest.approx((0.24, 0.52))


def test_the_checkerboard_is_sampled_from_its_cells():
    board = Checkerboard(side=4, squares=2, noise=0.25)
    eta = np.kron([[0.25, 0.75], [0.75, 0.25]], np.ones((2, 2))).ravel()
    assert (board.partition().ones.tolist(), board.partition().bayes_risk) == (eta.tolist(), 0.25)
    X, y = board.sample(64_000, np.random.default_rng(0))
    counts = np.bincount((X @ [8, 2] + y).astype(int))
    assert stats.chisquare(counts, 4000 * np.c_[1 - eta, eta].ravel()).pvalue > 1e-6


def test_a_table_is_sampled_with_replacement_and_equal_rows_share_a_cell():
    table = TableLaw(np.array([[1.0, 5], [2, 5], [1, 5], [1, 6]]), np.array([0, 1, 1, 0]))
    X, y = table.sample(40_000, np.random.default_rng(0))
    rows, counts = np.unique(np.c_[X, y], axis=0, return_counts=True)
    assert rows.tolist() == [[1, 5, 0], [1, 5, 1], [1, 6, 0], [2, 5, 1]]
    assert stats.chisquare(counts).pvalue > 1e-6
    assert (table.support, table.partition().bayes_risk) == (3, 0.25)
