"""Values, worst cases, minimax risks and proofs, from the config to the report and the artifact."""

from contextlib import chdir, nullcontext
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest

from riskbounds.stages.planning.plan import Plan
from riskbounds.support.options import Refused

from project import full_config, results_with_extension, run_here

EXTENSION = """
import riskbounds as rb

def spread(cell, scale=1):
    return scale * cell.Var(cell.pn @ cell.y)

@rb.claim(proved=True)
def quarter(cell, *, factor=1):
    return spread(cell) <= factor / (3 * cell.n)
"""
SHIPPED = (
    "evaluate/variance.csv minimax/best.csv worst/variance.csv figures/variance.pdf proofs/quarter.csv proofs.parquet"
)
CONSTANTS = {"name": "finite", "functions": [[0], [1]]}
VARIANCE = {"name": "variance", "title": "<b>Variance</b>", "population": "coin", "n": [2, 8, 400], "rate": -1}
STUDY = {
    "extensions": ["mine.py"],
    "experiments": [],
    "claims": [],
    "enumerate_up_to": 2,
    "replicates": 50,
    "populations": {"coin": {"kind": "outcomes", "y": [0, 1], "mass": [1, 3]}},
    "quantities": [
        VARIANCE | {"evaluate": {"Under the law": "spread"}},
        VARIANCE | {"n": [2, 8], "worst": {"At worst": "spread"}, "at": {"scale": [1, 2]}},
        {
            "name": "best",
            "family": CONSTANTS,
            "n": 1,
            "minimax": {"Proper": "family", "Always 0": CONSTANTS | {"functions": [[0]]}},
        },
    ],
    "proofs": [
        {"claim": "quarter", "population": {"kind": "outcomes", "y": [0, 0.5, 1]}, "n": [1, 2, 3, 4, 6]},
        {"claim": "quarter", "n": 2, "constants": {"factor": 0.5}},
    ],
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return results_with_extension(tmp_path_factory.mktemp("quantities"), EXTENSION, "artifact", STUDY)


def test_values_are_exact_or_within_their_limits(results):
    table = pd.read_parquet(results / "evaluate/variance.parquet")
    assert table["method"].tolist() == ["exact", "exact", "monte_carlo"]
    assert table["value"][:2].tolist() == pytest.approx([3 / 32, 3 / 128])
    assert table["low"][2] < 3 / 6400 < table["high"][2]


def test_the_worst_variance_is_that_of_a_fair_coin(results):
    table = pd.read_parquet(results / "worst/variance.parquet")
    assert table["parameters"].tolist() == ["scale = 1"] * 2 + ["scale = 2"] * 2 and set(table["masses"]) == {
        "1/2, 1/2"
    }
    truth = [1 / 8, 1 / 32, 1 / 4, 1 / 16]
    assert (
        (table["low"] <= truth).all()
        and (table["high"] >= truth).all()
        and (table["high"] < 1.002 * table["low"]).all()
    )


def test_a_minimax_risk_is_for_its_own_actions(results):
    table = pd.read_parquet(results / "minimax/best.parquet")
    assert table["value"].tolist() == pytest.approx([1 / 8, 1], rel=1e-3)
    assert "the value is 0.125 for “Proper” and 1 for “Always 0”." in (results / "report.html").read_text()


def test_the_report_says_what_is_proved_and_where(results):
    table = pd.read_parquet(results / "proofs.parquet")
    assert [*zip(table["variant"], table["verdict"], strict=True)] == [("theorem", "proved")] * 5 + [
        ("control", "refuted")
    ]
    report = (results / "report.html").read_text()
    assert "y = 0, 0.5, 1, at n = 1 to 4 and 6. At n = 1 the bound is vacuous" in report
    assert "With factor = 0.5, it is refuted among all laws on the outcomes y = 0, 1, at n = 2." in report


@pytest.mark.parametrize("proved", [True, False])
def test_a_refuted_theorem_fails_the_run_and_a_refuted_conjecture_does_not(tmp_path, capfd, proved):
    with chdir(tmp_path), pytest.raises(SystemExit, match="quarter is REFUTED") if proved else nullcontext():
        Path("mine.py").write_text(EXTENSION.replace("3 * cell.n", "5 * cell.n").replace("True", str(proved)))
        run_here("proofs", **STUDY)
    assert (tmp_path / "results/gate/proofs.passed").exists() != proved
    assert ("quarter is REFUTED" in capfd.readouterr().out) != proved


def test_the_report_and_the_artifact_have_the_tables_and_the_figure(results):
    report = (results / "report.html").read_text()
    assert "&lt;b&gt;Variance" in report and "<b>Variance" not in report and "0.09375" in report
    with ZipFile(results / "artifact.zip") as archive:
        assert {f"results/{name}" for name in SHIPPED.split()} <= set(archive.namelist())


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({}, "name a curve"),
        ({"evaluate": {"A": "mean_risks"}}, "did you mean 'mean_risk'"),
        ({"evaluate": {"A": "mean_risk"}, "name": "srm"}, "has that name"),
        ({"evaluate": {"A": "mean_risk"}, "dashed": "B"}, "unknown curve"),
        ({"evaluate": {"A": "mean_risk"}, "at": {"delta": 0.1}}, "unknown argument"),
        ({"evaluate": {"A": "mean_risk"}, "population": "coins"}, "did you mean 'coin'"),
        ({"evaluate": {"A": "mean_risk"}, "family": {"name": "finite", "losses": [[1]]}}, r"quantities.0..family"),
    ],
)
def test_mistakes_are_refused_before_any_job(entry, words):
    with pytest.raises(Refused, match=words):
        Plan(full_config(**STUDY | {"extensions": [], "proofs": [], "quantities": [VARIANCE | entry]}))
