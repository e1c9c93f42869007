"""``rb.evaluate``, against fractions over ordered samples."""

import numpy as np
import pytest
import scipy.stats
from matplotlib.figure import Figure

import riskbounds as rb

from ordered_samples import Problem

PROBLEM = Problem([1, 2], [0.2, 0.9], [[(0, 0), (0, 1), (1, 1)]])
COIN = {"name": "one_function", "risk": 0.3}


def mean_error(cell):
    return cell.E(cell.train_error)


def tail(cell, t=0.5):
    return cell.P(cell.train_error >= t)


@pytest.mark.parametrize("options", [{}, {"enumerate_up_to": 0}], ids=["exact", "on replicates"])
def test_the_limits_hold_the_true_value(options):
    table = rb.evaluate(mean_error, PROBLEM.law, "thresholds", [1, 4], **options).table
    for row in table.itertuples():
        truth = PROBLEM.E(lambda sample: min(PROBLEM.Ln(f, sample) for f in PROBLEM.models[0]), row.n)
        assert row.low <= truth <= row.high and row.high - row.low < (0.2 if options else 1e-9)
    assert table[["name", "n"]].values.tolist() == [["mean_error", 1], ["mean_error", 4]]


def test_each_function_gets_the_free_variables_that_it_takes():
    quantities = {
        "Tail": tail,
        "Bound": lambda cell, t=0.5: cell.best_risk / t,
        "Mean": mean_error,
        "None": lambda _: None,
    }
    table = rb.evaluate(quantities, COIN, n=10, at={"t": [0.4, 0.6]}).table
    assert table["value"].tolist() == pytest.approx([*scipy.stats.binom.sf([3, 5], 10, 0.3), 0.75, 0.5, 0.3])


@pytest.mark.parametrize("given", [{"n": [3, 30, 300]}, {"n": 10, "at": {"t": np.linspace(0.1, 0.9, 5)}}])
def test_the_figure_names_each_curve(given):
    found = rb.evaluate({"Tail": tail, "Markov's bound": lambda cell, t=0.5: cell.best_risk / t}, COIN, **given)
    axes = found.plot(Figure().subplots())
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["Tail", "Markov's bound"]
    assert axes.lines[0].get_ydata() == pytest.approx(found.table.query("name == 'Tail'")["value"].to_numpy())


@pytest.mark.parametrize(
    ("quantities", "options", "words"),
    [
        (lambda cell: cell.train_error, {}, "must return one number"),
        (lambda cell: mean_error(cell) <= 1, {}, "must return one number"),
        (rb.claim(tail), {}, "from a cell to a number"),
        ({}, {}, "from a cell to a number"),
        (tail, {"at": {"t": {"between": [0, 1]}}}, "a value, or a list"),
        (tail, {"at": {"s": 1}}, "unknown free variable"),
        ({"a": tail, "b": tail}, {"level": 1.5}, "between 0 and 1"),
    ],
)
def test_refusals(quantities, options, words):
    with pytest.raises(ValueError, match=words):
        rb.evaluate(quantities, COIN, n=5, **options)
