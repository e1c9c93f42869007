from functools import partial
from itertools import combinations

import numpy as np
import pytest

import riskbounds as rb
from riskbounds.populations.line import Line
from riskbounds.populations.table import TableLaw
from riskbounds.samples.erm import minimise
from riskbounds.samples.risks import best_risks, largest_deviations, true_risks

import naive

FAMILY = rb.family("intervals")


@pytest.mark.parametrize("seed", range(20))
def test_a_table_against_enumeration(seed):
    rng = np.random.default_rng(seed)
    rows, labels = rng.integers(9, size=(25, 1)) * 1.0, rng.integers(2, size=25)
    table = TableLaw(rows, labels)
    X, y = table.sample(int(rng.integers(1, 15)), rng)
    fitted = minimise(FAMILY, X, y, 5)[1]
    risks, best = true_risks(table, FAMILY, fitted), best_risks(table, FAMILY, 5)
    (deviations,), (absolute,) = largest_deviations(table, FAMILY, 5, X, y)
    for k in range(1, 6):
        f = naive.interval_labellings(np.vstack([rows, X]), k)
        true, train = (f[:, :25] != labels).mean(axis=1), (f[:, 25:] != y).mean(axis=1)
        assert risks[k - 1] == (fitted.predict(rows, k) != labels).mean()
        assert best[k - 1] == true.min()
        assert deviations[k - 1] == pytest.approx((true - train).max(), abs=1e-15)
        assert absolute[k - 1] == pytest.approx(abs(true - train).max(), abs=1e-15)
    assert table.partition().bayes_risk == true.min()
    assert table.partition().excess_range == pytest.approx(true.max() - true.min())


@pytest.mark.parametrize("seed", range(8))
def test_a_law_on_the_line_against_every_placing_of_cuts(seed):
    rng = np.random.default_rng(seed)
    breaks, eta = np.sort(rng.random(3)), rng.choice([0, 0.1, 0.5, 0.7, 1], 4)
    line = Line(breaks, eta)
    X, y = line.sample(4, rng)
    fitted, ends = minimise(FAMILY, X, y, 2)[1], np.sort([-1, 2, *breaks, *X[:, 0] - 1e-12, *X[:, 0] + 1e-12])
    for k in (1, 2):
        true, train = [], []
        for cuts in (c for count in range(k + 1) for c in combinations(ends, 2 * count)):
            predict = partial(lambda cuts, x: np.searchsorted(cuts, x) % 2, cuts)
            true.append(naive.line_risk(predict, cuts, breaks, eta))
            train.append((predict(X[:, 0]) != y).mean())
        risk = naive.line_risk(lambda x, k=k: fitted.predict(x[:, None], k), fitted.cuts(), breaks, eta)
        assert true_risks(line, FAMILY, fitted)[k - 1] == pytest.approx(risk, abs=1e-14)
        assert best_risks(line, FAMILY, 2)[k - 1] == pytest.approx(min(true), abs=1e-14)
        gaps, found = np.subtract(true, train), np.array(largest_deviations(line, FAMILY, 2, X, y))[:, 0, k - 1]
        assert found == pytest.approx([gaps.max(), abs(gaps).max()], abs=1e-10)
