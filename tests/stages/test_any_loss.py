"""Laws on any outcomes, real losses and variables, from the config to the report."""

import json
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import riskbounds as rb
from riskbounds.stages import penalty
from riskbounds.stages.planning.plan import Plan
from riskbounds.support.options import Refused

from project import full_config, results_with_extension

EXTENSION = """
import riskbounds as rb

def abstaining(prediction, label):
    return 0.3 if prediction == 2 else float(prediction != label)

@rb.claim(on="losses", left="Mean deviation", right="Twice the complexity")
def symmetrised(cell):
    return cell.mean_deviation <= 2 * cell.mean_rademacher

@rb.claim(on="variable")
def spread(cell):
    return cell.Var(cell.pn @ cell.y) <= 1 / (4 * cell.n)

@rb.claim(on="regression")
def shifted(cell):
    return cell.E(cell.losses_of() @ cell.q) <= 4 * cell.E(cell.risk)
"""
X, Y, MASS = [1, 0, 0, 1, 1], [1, 0, 0.7, 0.2, 1], [1, 2, 3, 4, 2]
REAL = [[0.2, 0.9], [0.5, 0.5], [0.8, 0.4]]
MATRIX = [[0, 3, 1, 1, 4], [2, 0, 1, 2, 0], [1, 1, 1, 1.5, 1]]
SQUARE = {"name": "finite", "functions": REAL, "loss": "square", "members": [[1], [2, 0, 1]]}
POPULATIONS = {
    "examples": {"kind": "outcomes", "x": X, "y": Y, "mass": MASS, "test_mass": [4, 1, 1, 2, 0]},
    "values": {"kind": "outcomes", "y": [0, 0.2, 0.7, 1], "mass": [2, 4, 3, 3]},
    "classes": {"kind": "outcomes", "x": [0, 0, 1, 1], "y": [0, 2, 1, 2]},
    "coins": {"kind": "outcomes", "x": [1, 0, 1, 0], "y": [1, 1, 0, 0]},
    "two": {"kind": "points", "eta": [0.2, 0.6]},
}
STUDY = {
    "extensions": ["mine.py"],
    "populations": POPULATIONS,
    "replicates": 8,
    "draws": 20,
    "enumerate_up_to": 500,
    "claims": ["rademacher_oracle"],
    "checks": {"spread": [{"population": "two", "n": 3}, {"population": "examples", "family": SQUARE, "n": 4}]},
    "experiments": [
        {"population": "examples", "family": SQUARE, "n": [4, 90]},
        {"population": "examples", "family": {"name": "finite", "losses": MATRIX}, "n": 90},
        {"population": "values", "n": [4, 90]},
        {"population": "classes", "family": {"name": "finite", "functions": [[0, 1], [2, 2]]}, "n": 5},
        {
            "population": "two",
            "family": {"name": "finite", "functions": [[0, 1], [2, 1]], "loss": "abstaining"},
            "n": 90,
        },
        {"population": "coins", "family": "thresholds", "n": 90},
    ],
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return results_with_extension(tmp_path_factory.mktemp("any_loss"), EXTENSION, "artifact", STUDY)


@pytest.mark.parametrize("word", ["square", "losses"])
def test_the_fits_are_those_of_plain_numpy(results, word):
    data, fits = (pd.read_parquet(results / stage).query("population == 'examples'") for stage in ("data", "erm"))
    losses = (np.array(REAL)[:, X] - Y) ** 2 if word == "square" else np.array(MATRIX)
    L, models = losses @ MASS / sum(MASS), SQUARE["members"] if word == "square" else [[0, 1, 2]]
    assert (data["y"] == np.take(Y, data["outcome"].astype(int))).all()
    own = fits[fits["family"].str.contains(word)]
    assert len(own) >= 8
    for row in own.itertuples():
        Ln = losses[:, data.query("n == @row.n and replicate == @row.replicate")["outcome"].astype(int)].mean(axis=1)
        pick = (model := models[row.k - 1])[Ln[model].round(12).argmin()]
        found = [*row.minimiser, row.train_error, row.risk, row.best_risk, row.sup_deviation]
        assert found == pytest.approx([pick, Ln[pick], L[pick], L[model].min(), (L - Ln)[model].max()])


def test_outcomes_in_any_order_give_the_right_suprema(results):
    data, fits = (pd.read_parquet(results / stage / "coins") for stage in ("data", "erm"))
    for row in fits.itertuples():
        sample = data[data["replicate"] == row.replicate]
        assert row.sup_deviation == pytest.approx(
            0.5 - rb.erm(rb.family("thresholds"), sample["x1"], sample["y"]).errors[0] / 90
        )


def test_no_penalty_depends_on_the_masses(results, tmp_path):
    settings = {path: json.loads(path.read_bytes()) for path in results.glob("settings/penalty/*/*.json")}
    assert ["law" in one["arguments"] for path, one in settings.items() if "coins" in path.parts] == [False]
    own = next(one for path, one in settings.items() if "square" in path.name)
    own["arguments"]["law"]["arguments"]["mass"] = [9, 1, 1, 1, 5]
    with chdir(results.parent):
        penalty.run(str(tmp_path / "other.parquet"), **own["arguments"])
        assert (tmp_path / "other.parquet").read_bytes() == Path(own["output"][0]).read_bytes()


def test_the_verdicts_are_those_of_the_prompt(results):
    claim = rb.claim(lambda cell: cell.mean_deviation <= 2 * cell.mean_rademacher)
    law = POPULATIONS["examples"] | {"name": "examples"}
    own = rb.check(claim, law, SQUARE, [4, 90], replicates=8, draws=20, seed=2015, enumerate_up_to=500).table
    found = pd.read_parquet(results / "verdicts/symmetrised.parquet").query("family == @own.family[0]")
    assert found["method"].tolist() == ["exact", "monte_carlo"]
    assert found[["left", "right"]].to_numpy().tolist() == own[["left", "right"]].to_numpy().tolist()


def test_each_claim_speaks_of_its_own_settings(results):
    verdicts = pd.read_parquet(results / "verdicts.parquet")
    settings = {claim: len(rows.groupby(["population", "family"])) for claim, rows in verdicts.groupby("claim")}
    assert settings == {"rademacher_oracle": 1, "symmetrised": 5, "spread": 2, "shifted": 1}
    assert set(pd.read_parquet(results / "selection/examples")["rule"]) == {"rademacher", "tight"}
    report = (results / "report.html").read_text()
    assert all(words in report for words in ("spread says nothing of", "about 0-1 loss, and omit", "nothing is fitted"))


def test_both_sides_have_their_names(results):
    assert "Twice the complexity" in set(pd.read_csv(results / "figures/symmetrised.lead.csv")["curve"])
    tail = rb.claim(lambda cell, t=(0.1, 0.4): cell.P(cell.pn @ cell.y > 0.5 + t) <= np.exp(-8 * t**2), right="Mine")
    mean = rb.claim(lambda cell: cell.E(cell.pn @ cell.y) <= 0.9, left="Mean", right="Mine")
    for claim in (tail, mean):
        axes = rb.check(claim, rb.law("outcomes", y=[0, 1]), n=20).plot()
        assert "Mine" in [text.get_text() for text in axes.get_legend().get_texts()]


@pytest.mark.parametrize(
    ("experiment", "words"),
    [
        ({"family": "intervals"}, r"experiments\[0\].family = 'intervals': takes the labels 0 and 1"),
        ({"family": SQUARE | {"loss": "squared"}}, "did you mean 'square'"),
        ({"family": {"name": "finite", "losses": [[0, 1]]}}, r"\[0\].family.losses = .*each of the law's 5 outcomes"),
        ({"family": SQUARE, "rules": "holdout"}, "only in classification"),
    ],
)
def test_what_does_not_fit_is_refused(experiment, words):
    with pytest.raises(Refused, match=words):
        Plan(full_config(populations=POPULATIONS, experiments=[{"population": "examples", "n": 9} | experiment]))
