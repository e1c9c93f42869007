"""A user's tail along its curve: the workflow against the prompt, and its figure."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

import riskbounds as rb

from project import run_here

CLAIM = """
import numpy as np, riskbounds as rb

@rb.claim(everywhere=False)
def mine(cell, t=0.1):
    held = [t]  # no other process could name this statistic
    beyond = cell.of(rb.statistic(lambda s: s.y.mean() - held[0], range=(-1, 1)))
    return cell.P(beyond > 0.4) <= np.exp(-2 * cell.n * t**2)
"""
LAW, AT = {"kind": "points", "eta": [0.1, 0.3, 0.8]}, {"t": {"between": [0.001, 0.5]}}


def test_the_workflow_has_the_curve_of_the_prompt_although_a_statistic_changes_along_it():
    Path("own.py").write_text(CLAIM)
    checks = {"mine": [{"population": "three", "family": "thresholds", "n": 50, "at": AT}]}
    study = {"extensions": ["own.py"], "claims": [], "experiments": [], "replicates": 30, "populations": {"three": LAW}}
    run_here("mine", checks=checks, **study)
    stored, claim = pd.read_csv("results/figures/mine.curves.csv"), runpy.run_path("own.py")["mine"]
    own = rb.check(claim, LAW | {"name": "three"}, "thresholds", 50, at=AT, replicates=30, seed=2015).curves
    names = ["at", "left", "left_low", "left_high", "right"]
    np.testing.assert_allclose(stored[names], own[names], rtol=1e-12)
    assert own["left"].is_monotonic_decreasing and own["left"].nunique() > 2
    drawn = pd.read_csv("results/figures/mine.lead.csv").query("curve == 'Observed frequency'")
    assert drawn["y"].tolist() == pytest.approx(own["left"][own["left"] > 0].tolist())


def lines_of(result):
    axes = result.plot(Figure().add_subplot())
    assert axes.get_yscale() == "log"
    return axes, {line.get_label(): line.get_xydata().T for line in axes.lines}


def test_the_figure_has_the_whole_tail_against_its_threshold():
    axes, lines = lines_of(rb.check("bounded_differences", {"name": "one_function", "risk": 0.5}, n=1000))
    (t, tail), (_, bound) = lines["Exact probability"], lines["Bound"]
    assert axes.get_xlabel() == "Threshold t" and len(t) > 20
    assert bound == pytest.approx(np.exp(-2000 * t**2))
    assert tail == pytest.approx(stats.binom.sf(np.ceil(500 + 1000 * t - 1e-9) - 1, 1000, 0.5))


def test_a_tail_far_below_its_bound_is_drawn_by_its_quantiles():
    result = rb.check("penalty_tail", rb.law("line", pieces=2, noise=0.2), "thresholds", n=300)
    (axes, lines), (row,) = lines_of(result), result.table.itertuples()
    assert row.events == 0 and row.quantile in lines["Quantiles"][0]
    assert f"{row.threshold / row.quantile:.2g} times\ntoo wide" in [text.get_text() for text in axes.texts]
