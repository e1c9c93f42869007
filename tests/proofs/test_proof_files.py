"""What ``save`` writes, the checker confirms. RANDOM_CLAIMS=200 runs so many random claims, from FIRST_SEED on."""

import json
import math
import os
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
import scipy.special

import riskbounds as rb
from riskbounds import recheck

from random_quantities import RandomQuantity, fair_ties, first_less_last, median

COIN, THREE = rb.law("outcomes", y=[0, 1]), rb.law("outcomes", y=[0, 0.5, 1])
STEPS = rb.family("finite", functions=[[0, 0], [0, 1], [1, 1]])


@pytest.fixture
def rechecked(tmp_path):
    def findings(result):
        result.save(tmp_path / "x.proof.json")
        return recheck.findings(tmp_path / "x.proof.json")

    return findings


def hoeffding(cell, t=0.2, *, c=2):
    return cell.P(cell.pn @ cell.y - cell.p @ cell.y >= t) <= np.exp(-c * cell.n * t**2)


def two_parts(cell):
    a, b = cell.split(3, 2)
    return cell.E(abs(a.pn @ cell.y - b.pn @ cell.y)) <= 0.45


def on_a_face(cell):
    if cell.p[0] == 0:
        return cell.E(cell.pn @ cell.y) >= 0.5
    return None


def chosen_model(cell):
    return cell.E(cell.excess_risk(cell.rademacher)) <= 0.51


CLAIMS = {
    "a tail": (hoeffding, {"population": THREE}),
    "equal sides": (lambda c: c.E(c.pn @ c.y) <= c.p @ c.y, {"population": THREE}),
    "strict": (lambda c: c.Var(c.pn[0]) < 0.0501, {"population": THREE}),
    "a face": (on_a_face, {"population": THREE}),
    "split": (two_parts, {"population": COIN}),
    "ever": (lambda c: c.P(c.ever(lambda now: now.n * (now.pn[1] - now.p[1]) >= 2)) <= 0.2, {"population": COIN}),
    "realizable": (lambda c: c.E(c.risk) <= 0.15, {"family": STEPS, "realizable": True}),
    "Rₙ": ("symmetrization", {"family": STEPS}),
    "the absolute Rₙ": ("symmetrization", {"family": STEPS, "absolute": True}),
    "a solver's ties": (
        lambda c: c.E(c.estimation_error) <= 0.3,
        {"population": rb.law("points", eta=[0, 0]), "family": "thresholds"},
    ),
    "a list of models": (
        rb.claim(chosen_model, whole_list=True),
        {"family": rb.family("finite", functions=[[0], [1]], members=[[0], [0, 1]])},
    ),
    "a learner": (lambda c: c.E(c.risk_of(fair_ties)) <= c.best_risk + 0.15, {"family": STEPS}),
    "an ordered statistic": (lambda c: c.E(c.of(first_less_last)) <= 0.501, {"population": THREE}),
    "kl's inverse": (lambda c: c.P(c.p[1] > rb.kl_inverse(c.pn[1], np.log(10) / c.n)) <= 0.101, {"population": COIN}),
    "a whole logarithm": (lambda c: c.p[0] * np.floor(np.log2(c.n + 3)) <= 3, {"population": COIN}),
    "hyperbolic": (lambda c: np.tanh(c.p[0]) + np.arcsinh(c.p[1]) <= np.sinh(c.p[0]) + 0.9, {"population": COIN}),
    "an irrational loss": (
        lambda c: c.E(c.train_error + c.rademacher) <= 2,
        {
            "population": COIN,
            "family": rb.family("finite", functions=[[0.25], [0.6]], loss=lambda a, y: -math.log(abs(1 - y - a))),
        },
    ),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_proof_is_confirmed(name, rechecked):
    claim, setting = CLAIMS[name]
    found = rb.prove(claim, n=5, **setting)
    assert found.verdict == "proved"
    assert [finding.status for finding in rechecked(found)] == ["confirmed"]


def test_a_file_has_a_result_for_each_row_and_an_open_one_is_not_confirmed(rechecked):
    found = rb.prove(hoeffding, THREE, n=[1, 5, 30], constants={"c": 6}, evaluations=4)
    statuses = [finding.status for finding in rechecked(found)]
    assert statuses == ["could not confirm" if verdict == "open" else "confirmed" for verdict in found.table["verdict"]]
    assert {"open", "refuted"} <= set(found.table["verdict"])


@pytest.mark.parametrize("realizable", [False, True])
def test_both_ends_of_a_bracket_and_of_a_minimax_value_are_confirmed(realizable, rechecked):
    worst = rb.worst(lambda cell: cell.E(cell.estimation_error), family=STEPS, n=[2, 5], realizable=realizable)
    best = rb.minimax(STEPS, n=[1, 3], realizable=realizable, actions="finite_sets")
    assert [finding.status for finding in rechecked(worst) + rechecked(best)] == ["confirmed"] * 4


def test_the_bracket_of_the_file_is_that_of_the_result_to_ten_digits(tmp_path):
    worst = rb.worst(lambda cell: cell.E(cell.estimation_error), family=STEPS, n=4)
    worst.save(tmp_path / "x.json")
    (result,) = json.loads((tmp_path / "x.json").read_text())["results"]
    assert worst.low * (1 - 1e-9) <= Fraction(result["low"]) <= worst.low
    assert worst.high <= Fraction(result["high"]) <= worst.high * (1 + 1e-9)


def test_the_printout_has_the_formula_and_names_what_is_given(rechecked):
    def claim(cell):
        return cell.E(cell.of(median)) * np.log(3) <= 1.2501

    ((status, _, lines),) = rechecked(rb.prove(claim, THREE, n=3))
    assert status == "confirmed"
    assert "      E('median') * '1.0986122886681098' <= 12501/10000" in lines
    assert [line.split()[3] for line in lines if "Taken as given" in line] == ["'median'", "'1.0986122886681098'"]


def test_built_in_statistics_are_computed_and_not_given(rechecked):
    def claim(cell):
        learners = cell.risk_of(rb.gibbs(1)) + cell.risk_of(rb.worst_erm) + cell.leave_one_out()
        return cell.E(learners + cell.risk + cell.train_error + cell.deviation + cell.rademacher) <= 7

    ((status, _, lines),) = rechecked(rb.prove(claim, family=STEPS, n=12))
    assert status == "confirmed" and not any("given" in line for line in lines)


def test_the_file_has_the_claim_as_it_was_when_it_was_proved(rechecked):
    bound = 1
    found = rb.prove(lambda cell: cell.p[0] <= bound, n=1)
    bound = 0
    assert "      p(0) <= 1" in rechecked(found)[0].lines


def test_it_says_if_laws_without_a_value_may_be_left_out(rechecked):
    def claim(cell):
        return np.sqrt(0.25 - (cell.p[0] - 0.3) ** 2 * (cell.p[0] < 0.9) * (cell.p[0] > 0.79)) >= 0

    assert "left out" in rechecked(rb.prove(claim, n=1))[0].reason
    assert rechecked(rb.prove(lambda cell: np.sqrt(cell.p[0]) <= 1.01, n=1))[0][:2] == ("confirmed", "")


def test_a_function_without_a_rule_is_named(rechecked):
    (finding,) = rechecked(rb.prove(lambda cell: scipy.special.ndtr(cell.p[0]) <= 0.9, n=1))
    assert finding.status == "could not confirm" and "'ndtr'" in finding.reason


def test_random_results_are_confirmed(rechecked):
    first, count = int(os.environ.get("FIRST_SEED", "0")), int(os.environ.get("RANDOM_CLAIMS", "20"))
    statuses = Counter()
    for seed in range(first, first + count):
        random = RandomQuantity(seed)
        try:
            worst = rb.worst(random.quantity, **random.setting, tolerance=0.01, evaluations=1500)
        except ValueError as error:  # no realizable law meets the hypothesis
            assert "has no value for any" in str(error)
            continue
        margin = (-1) ** seed * (abs(worst.low) / 50 + 0.001)
        bound = Fraction(round((worst.low + margin) * 10**5), 10**5)

        def claim(cell, random=random, bound=bound, is_strict=seed % 3 == 0):
            value = random.quantity(cell)
            if value is not None:
                yield value < bound if is_strict else value <= bound

        found = rb.prove(claim, **random.setting, evaluations=1500)
        if found.verdict != "open":
            statuses[found.verdict, rechecked(found)[0].status] += 1
        statuses["bracket", rechecked(worst)[0].status] += 1
    print(statuses)
    assert not any(status in ("wrong", "damaged") for _, status in statuses)
    assert sum(statuses[kind, "confirmed"] for kind in ("proved", "refuted", "bracket")) >= 0.95 * statuses.total()
    assert min(statuses["proved", "confirmed"], statuses["refuted", "confirmed"]) >= count / 4
