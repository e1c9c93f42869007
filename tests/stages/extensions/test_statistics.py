"""A user's statistics and learners in the workflow, held against ``rb.check``."""

import runpy
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest

import riskbounds as rb

from project import run_here

LEARNERS = """
import numpy as np, riskbounds as rb

@rb.statistic(range=(0, 1), symmetric=True)
def gibbs_risk(s):
    rho = np.exp(-s.n * (s.Ln - s.Ln.min()))
    return rho @ s.L / rho.sum()

@rb.learner
def on_a_random_half(s):
    rows = s.rng.permutation(s.n)[: s.n // 2]
    return rb.erm(s.family, s.X[rows], s.y[rows]).classifier(s.k)
"""
CLAIM = """
import riskbounds as rb
from learners import gibbs_risk, on_a_random_half

@rb.claim
def mine(cell):
    later = cell.at(n=cell.n + 1)
    yield later.E(later.of(gibbs_risk)) <= cell.E(cell.of(gibbs_risk))
    if cell.n > 3:
        yield cell.E(cell.risk_of(on_a_random_half)) <= 0.9
"""
LAW, SIZES = {"kind": "points", "eta": [0.1, 0.3, 0.8]}, [3, 200]
STUDY = {
    "extensions": ["learners.py", "own.py"],
    "claims": [],
    "checks": {},
    "replicates": 12,
    "populations": {"three": LAW},
    "experiments": [{"population": "three", "family": "thresholds", "n": SIZES}],
}


def test_they_are_drawn_and_packed_and_agree_with_the_prompt():
    Path("learners.py").write_text(LEARNERS)
    Path("own.py").write_text(CLAIM)
    run_here("artifact", **STUDY)
    with ZipFile("results/artifact.zip") as archive:
        assert {"results/figures/mine.pdf", "results/inputs/learners.py"} <= set(archive.namelist())

    stored, claim = pd.read_parquet("results/verdicts.parquet"), runpy.run_path("own.py")["mine"]
    own = rb.check(claim, LAW | {"name": "three"}, "thresholds", SIZES, replicates=12, seed=2015).table
    assert stored["method"].tolist() == own["method"].tolist() == ["exact"] + 2 * ["monte_carlo"]
    assert stored[["left", "right"]].equals(own[["left", "right"]])


@pytest.mark.parametrize(
    "text",
    [
        "@rb.claim\ndef bound(cell):\n    return cell.largest(cell.risk / cell.train_error) <= 10\n",
        "def bound(cell):\n    return cell.E(cell.risk) <= 0.1\nconjecture = rb.claim(bound)\n",
    ],
    ids=["an infinite side", "under another name"],
)
def test_a_violated_conjecture_reaches_the_report(text):
    Path("own.py").write_text(f"import riskbounds as rb\n{text}")
    cells = [{"population": "three", "family": "thresholds", "n": [2, 3]}]
    run_here("report", **STUDY | {"extensions": ["own.py"], "experiments": cells})
    assert pd.read_parquet("results/verdicts.parquet")["verdict"].tolist() == ["violated"] * 2
    assert 'id="bound"' in Path("results/report.html").read_text()
