"""Ranges, free values, a free second law, ``where`` and best constants, from the config to the report."""

import html
import re
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

from riskbounds.stages.planning.plan import Plan
from riskbounds.support.options import Refused

from project import full_config, jobs_of, results_with_extension, run_here

EXTENSION = """
import numpy as np
import riskbounds as rb

def spread(cell, scale=1):
    return scale * cell.Var(cell.pn @ cell.y)

def rare(cell):
    return cell.p[1] <= 0.25

def of_the_sample(cell):
    return cell.pn[0] > 0

def square(cell, action):
    return (action - cell.p[1]) ** 2

def wrong_guess(cell, action):
    return cell.p[0] if action == "heads" else cell.p[1]

def twice(cell, action):
    return 2 * (action @ cell.p - cell.best_risk)

def of_two(cell, other):
    return cell.p[0] > other

@rb.claim(proved=True)
def quarter(cell, *, c=1):
    return spread(cell) <= c / cell.n

@rb.claim(proved=True)
def fifth(cell, *, c=0.2):
    return spread(cell) <= c / cell.n

@rb.claim
def hoeffding_tail(cell, t=0.2, s=0, *, c=2):
    return cell.P(cell.pn @ cell.y - cell.p @ cell.y >= t) <= np.exp(-c * cell.n * t**2) + s

@rb.claim
def shift(cell, t=0.1):
    return (cell.p - cell.q) @ cell.y <= 1 + t

@rb.statistic(range=(0, 1))
def largest(s):
    return s.y.max()

@rb.claim
def with_statistic(cell):
    return cell.E(cell.of(largest)) <= 1
"""
ANY_TWO = {"kind": "outcomes", "y": {"between": [0, 1], "shape": [2]}}
WIDE = {"kind": "outcomes", "y": {"between": [-1, 1], "shape": [2]}}
EVERY_T = {"t": {"between": [0.25, 1]}}
HOEFFDING = {"claim": "hoeffding_tail", "population": "any_two", "n": 2, "at": EVERY_T}
SPREAD = {"name": "spread", "n": [1, 2], "worst": {"Variance": "spread"}}
BEST = {"name": "best", "n": 1}
BASE = {"extensions": ["mine.py"], "experiments": [], "claims": [], "only_for_claims": []}
BASE |= {"populations": {"any_two": ANY_TWO, "coin": {"kind": "outcomes", "y": [0, 1]}}}
STUDY = BASE | {
    "proofs": [
        HOEFFDING,
        HOEFFDING | {"population": "coin", "at": EVERY_T | {"s": {"between": [0, 1]}}, "where": "rare"},
        {"claim": "shift", "population": WIDE, "n": 1, "at": {"t": {"between": [0.5, 2]}}},
        {"claim": "quarter", "n": [2, 3], "best_constant": "c", "tolerance": 1e-7},
    ],
    "quantities": [
        SPREAD | {"label": "Any", "population": WIDE, "at": {"scale": {"between": [1, 3]}}},
        SPREAD | {"label": "Rare", "where": "rare"},
    ],
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return results_with_extension(tmp_path_factory.mktemp("quantifiers"), EXTENSION, "report", STUDY)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(EXTENSION)


def text_of(results):
    return html.unescape((results / "report.html").read_text())


def fractions(text):
    return [Fraction(number) for number in text.split(", ")]


def test_a_proof_says_what_it_covers(results):
    table = pd.read_parquet(results / "proofs/hoeffding_tail.parquet")
    assert table["verdict"].tolist() == ["proved", "proved"] and table["rechecked"].all()
    report = text_of(results)
    assert "It is proved for all laws on at most 2 values in [0, 1], at n = 2, with every t in [0.25, 1]" in report
    assert "y = 0, 1 that meet the condition rare, at n = 2, with every t in [0.25, 1], every s in [0, 1]." in report


def test_the_row_of_a_counterexample_has_all_its_numbers(results):
    (row,) = pd.read_parquet(results / "proofs/shift.parquet").to_dict("records")
    assert row["verdict"] == "refuted" and row["rechecked"] and "every second law" in row["scope"]
    p, q, y = (fractions(row[column]) for column in ("masses", "test_masses", "values"))
    t = Fraction(row["at"].removeprefix("t = "))
    assert 0.5 <= t <= 2 and sum(p) == sum(q) == 1 and max(map(abs, y)) <= 1
    assert sum((a - b) * value for a, b, value in zip(p, q, y, strict=True)) > 1 + t


def test_a_best_constant_has_a_proved_and_a_refuted_value_with_all_their_digits(results):
    table = pd.read_parquet(results / "proofs/quarter.parquet")
    assert set(table["best_constant"]) == {"c"} and set(table["variant"]) == {"control"} and table["rechecked"].all()
    twins = dict(zip(table["verdict"], table["twin"], strict=True))
    proved, refuted = (Fraction(twins[verdict].removeprefix("c = ")) for verdict in ("proved", "refuted"))
    assert refuted < Fraction(1, 4) <= proved <= refuted * (1 + 1e-7)
    assert table.query("verdict == 'proved'")["n"].tolist() == [2, 3]
    told = (
        f"“c” was sought. With {twins['proved']}, it is proved for all laws on the outcomes y = 0, 1, at n = 2 and 3."
    )
    assert told in text_of(results) and f"With {twins['refuted']}, it is refuted among the same" in text_of(results)


def test_a_worst_case_is_over_the_ranges_and_within_the_condition(results):
    table = pd.read_parquet(results / "worst/spread.parquet")
    truth = [3, 3 / 2, 3 / 16, 3 / 32]
    assert (table["low"] <= truth).all() and (table["high"] >= truth).all() and table["rechecked"].all()
    assert table["low"].tolist() == pytest.approx(truth, rel=1e-3)
    assert table["at"][0] == "scale = 3.0" and sorted(fractions(table["values"][0])) == [-1, 1]
    report = text_of(results)
    assert "“Variance” covers every scale in [1, 3] and all laws on at most 2 values in [-1, 1]." in report
    assert "“Variance” covers all laws on the outcomes y = 0, 1 that meet the condition rare." in report


@pytest.mark.usefixtures("folder")
def test_a_minimax_curve_has_its_own_loss_actions_and_condition():
    constants = {"name": "finite", "functions": [[0], [1]]}
    guess = {"loss": "wrong_guess", "actions": ["heads", "tails"]}
    quantities = [
        BEST | {"minimax": {"Range": {"loss": "square", "actions": {"between": [0, 1]}}, "Names": guess}},
        BEST | {"minimax": {"Rare": guess}, "where": "rare"},
        BEST | {"family": constants, "minimax": {"Twice": {"loss": "twice"}, "Plain": "family"}},
    ]
    run_here("quantities", **BASE, quantities=quantities)
    table = pd.read_parquet("results/minimax/best.parquet")
    assert table["value"].tolist() == pytest.approx([1 / 16, 1 / 2, 1 / 4, 1 / 4, 1 / 8], rel=2e-3)
    assert table["rechecked"].all() and "meet the condition rare" in table["scope"][2]


@pytest.mark.usefixtures("folder")
def test_a_search_for_a_constant_does_not_hide_that_a_theorem_is_false(capfd):
    with pytest.raises(SystemExit, match="fifth is REFUTED"):
        run_here("proofs", **BASE, proofs=[{"claim": "fifth", "n": 2, "best_constant": "c"}])
    assert re.search(r"Best constant c: fifth is proved at n = 2, c = 0\.25", capfd.readouterr().out)


@pytest.mark.usefixtures("folder")
def test_a_statistic_of_free_values_fails_with_its_name():
    with pytest.raises(TypeError, match="largest needs the values as numbers"):
        run_here("proofs", **BASE, proofs=[{"claim": "with_statistic", "population": "any_two", "n": 2}])


@pytest.mark.usefixtures("folder")
def test_the_summary_tells_of_a_condition_and_a_change_to_it_repeats_the_proof(capfd):
    study = BASE | {"extensions": ["mine.py", "condition.py"], "proofs": [{"claim": "fifth", "n": 2, "where": "some"}]}
    Path("condition.py").write_text("def some(cell):\n    return cell.p[1] <= 0.1\n")
    run_here("proofs", **study)
    assert "Some cases keep to the laws that meet a condition, of fifth." in capfd.readouterr().out
    Path("condition.py").write_text("def some(cell):\n    return cell.p[1] <= 0.75\n")
    with pytest.raises(SystemExit, match="fifth is REFUTED"):
        run_here("proofs", **study)


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"proofs": [HOEFFDING | {"where": "rar"}]}, r"proofs.0..where.*did you mean 'rare'"),
        ({"proofs": [HOEFFDING | {"where": "of_two"}]}, "function of the cell alone"),
        ({"proofs": [HOEFFDING | {"where": "of_the_sample"}]}, r"proofs.0..where.*the law alone"),
        ({"proofs": [HOEFFDING | {"best_constant": "t"}]}, "unknown constant"),
        ({"proofs": [HOEFFDING | {"best_constant": "c", "constants": {"c": 0}}]}, "other than 0"),
        ({"proofs": [HOEFFDING | {"tolerance": 0.1}]}, "is that of best_constant"),
        ({"proofs": [HOEFFDING | {"at": {"t": {"between": [1, 0]}}}]}, r"proofs.0..at.t.*lower and a higher"),
        ({"proofs": [HOEFFDING | {"at": {"t": {"between": [0, 1], "shape": 2}}}]}, r"proofs.0..at.t.*real numbers"),
        ({"proofs": [HOEFFDING | {"family": "thresholds"}]}, "without a family"),
        ({"proofs": [HOEFFDING | {"population": ANY_TWO | {"y": {"between": [0, 1]}}}]}, "how many real values"),
        ({"proofs": [HOEFFDING | {"n": 10**5}]}, "the largest n that can be bounded"),
        ({"quantities": [BEST | {"minimax": {"A": {"loss": "rare", "actions": [0]}}}]}, "the cell and an action"),
        ({"quantities": [BEST | {"minimax": {"A": {"los": "square"}}}]}, "did you mean 'loss'"),
        ({"quantities": [BEST | {"minimax": {"A": [0, 1]}}]}, "or else a loss"),
        ({"experiments": [{"population": "any_two", "n": 2}]}, r"experiments.0..population.*no single law"),
        ({"checks": {"symmetrization": [{"population": "any_two", "n": 2}]}}, "checks.*no single law"),
        ({"quantities": [SPREAD | {"population": WIDE, "evaluate": {"A": "spread"}}]}, "no single law"),
        ({"quantities": [SPREAD | {"population": "coin", "evaluate": {"A": "spread"}, "where": "rare"}]}, "one law"),
        (
            {
                "quantities": [
                    SPREAD | {"population": "coin", "evaluate": {"A": "spread"}, "at": {"scale": EVERY_T["t"]}}
                ]
            },
            "no range",
        ),
    ],
)
def test_mistakes_are_refused_before_any_job(changes, words):
    with pytest.raises(Refused, match=words):
        plan = Plan(full_config(**BASE | changes))
        for job in jobs_of(plan, "report"):
            plan.calls.rehearse(job)
