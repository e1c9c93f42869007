"""``rb.hunt``: what it finds, what it refuses to find, and what it says."""

# A claim returns nothing where it asserts nothing.
# ruff: noqa: RET503

import math
import re
from itertools import combinations, product
from typing import Annotated

import numpy as np
import pytest
from pydantic import Field
from statements import tuning

import riskbounds as rb
from riskbounds.families.listed import vc_dimension
from riskbounds.hunts import scoring
from riskbounds.hunts.all_classes import classes
from riskbounds.hunts.confirming import Confirmer
from riskbounds.hunts.hunt import Hunt
from riskbounds.hunts.options import HuntOptions
from riskbounds.hunts.point import Point

ONE_FUNCTION = {"name": "finite", "functions": [[0]]}
RARE_POINT = {"name": "finite", "functions": [[1, 0], [0, 0]]}


def verdicts(claim, case):
    return {(row.verdict, row.method) for row in rb.check(claim, **case).table.itertuples()}


@rb.claim
def one_rademacher(cell, *, factor=1.0):
    return cell.E(cell.estimation_error) <= factor * cell.mean_rademacher


@pytest.mark.parametrize(
    "claim", [tuning.bernstein, tuning.erm_is_monotone, tuning.noise_free_pair], ids=lambda c: c.name
)
def test_a_false_claim_is_refuted_with_no_hint(claim):
    found = rb.hunt(claim)
    assert found.value > 1
    assert verdicts(claim, found.counterexample) == verdicts(claim, found.witness) == {("violated", "exact")}
    assert rb.check(claim, **found.witness).table["ratio"][0] == pytest.approx(found.value, rel=1e-9)


@rb.claim
def variance(cell):
    return cell.Var(cell.risk) <= cell.E(cell.risk**2) - cell.E(cell.risk) ** 2


@rb.claim
def difference(cell):
    return cell.E(cell.risk) - cell.best_risk - cell.E(cell.estimation_error) <= 0


@rb.claim
def rounded_to_one(cell):
    """Python's floats make the right side 1.0 from n = 1,900 on."""
    if cell.log_size == 0:
        return cell.P(cell.deviation <= 0.1) >= 1 - math.exp(-0.02 * cell.n)


@pytest.mark.parametrize("claim", [variance, difference, rounded_to_one, tuning.no_errors], ids=lambda c: c.name)
def test_rounding_and_ties_refute_nothing(claim):
    n = (2000, 3000) if claim is rounded_to_one else None
    found = rb.hunt(claim, n=n, evaluations=300)
    assert found.counterexample is None and found.value <= 1 + 1e-9 and "proves nothing" in repr(found)


def test_a_counterexample_is_small_and_printed_for_a_person_beside_the_largest_violation():
    found = rb.hunt(one_rademacher, evaluations=600)
    case = found.counterexample
    assert (case["n"], np.shape(case["family"]["functions"])) == (1, (2, 2))
    assert all(float(f"{x:.1g}") == x for x in case["population"]["mass"] + case["population"]["eta"])
    assert 1.9 < found.value <= 2
    row = rb.check(one_rademacher, **case).table.iloc[0]
    for words in ("P(X = x)", "P(Y = 1 | x)", "f2(x)", "n = 1", f"left = {row.left:.6g} > right = {row.right:.6g}"):
        assert words in repr(found)
    assert "The largest violation" in repr(found) and "&gt;" in found._repr_html_()


def test_the_least_constant():
    found = rb.hunt("symmetrization", "factor", evaluations=600, refute=1.5)
    assert 1.98 < found.value <= 2 and found.counterexample["constants"] == {"factor": 1.5}
    assert verdicts("symmetrization", found.counterexample) == {("violated", "exact")}
    assert verdicts("symmetrization", found.witness | {"constants": {"factor": 0.999 * found.value}}) == {
        ("violated", "exact")
    }
    assert rb.hunt("symmetrization", "factor", evaluations=100).counterexample is None


def test_a_constant_inside_an_event_and_one_that_makes_the_claim_stronger():
    def three(cell, *, c=4.0):
        return cell.P((cell.train_error == 0) & (cell.risk > c / cell.n)) <= 0.05

    def quarter(cell, *, floor=0.1):
        if cell.best_risk > 1 / cell.n:
            return cell.P(cell.train_error >= cell.best_risk) >= floor

    assert 0.99 < rb.hunt(three, "c", family=ONE_FUNCTION, evaluations=2000).value / math.log(20) <= 1
    found = rb.hunt(quarter, "floor", family=ONE_FUNCTION, evaluations=2000)
    assert 0.25 <= found.value < 0.2525 and "floor must be at most 0.25" in repr(found)


@pytest.mark.parametrize("sizes", [(50, 1000), (2500, 10_000)])
def test_signs_do_not_count_against_a_claim_that_has_none(sizes):
    def third(cell):
        if cell.best_risk > 1 / cell.n:
            return cell.P(cell.train_error >= cell.best_risk) > 1 / 3

    law = {"kind": "points", "eta": [{"between": [0.00001, 0.99], "log": True}]}
    case = rb.hunt(third, population=law, family=ONE_FUNCTION, n=sizes, evaluations=150).counterexample
    assert verdicts(third, case) == {("violated", "exact")} and sizes[0] <= case["n"] <= sizes[1]


def test_a_wider_space_gives_no_weaker_constant():
    def fast_rate(cell, *, c=2.0):
        return cell.E(cell.estimation_error) <= c * (1 + cell.log_size) / (cell.n * cell.margin)

    law = {"kind": "points", "mass": [{"between": [0.001, 1], "log": True}, 1], "eta": [0, 0]}
    narrow, wide = (rb.hunt(fast_rate, "c", law, RARE_POINT, (1, most), evaluations=100).value for most in (20, 200))
    assert 0.2 < narrow <= wide <= 1 / math.e / (1 + math.log(2)) and wide > 0.215


def test_free_variables_are_searched_in_their_ranges_and_no_others():
    def tail(cell, eps: Annotated[float, Field(gt=0, lt=0.4)] = 0.001, scale=1.0):
        return cell.P(cell.deviation >= eps) <= scale * np.exp(-3 * cell.n * eps**2)

    for at, (low, high) in [(None, (0, 0.4)), ({"eps": (0.2, 0.3)}, (0.2, 0.3)), ({"eps": 0.25}, (0.25, 0.25))]:
        found = rb.hunt(tail, family=ONE_FUNCTION, at=at, n=(1, 500), evaluations=300)
        assert set(found.counterexample["at"]) == {"eps"} and low <= found.counterexample["at"]["eps"] <= high
    with pytest.raises(ValueError, match=r"must be less than 0\.4"):
        rb.hunt(tail, at={"eps": (0.1, 0.5)})


def test_tiny_probabilities_guide_the_search():
    def far(cell):
        return cell.P(cell.train_error >= 0.9) <= 1e-80

    law = {"kind": "points", "eta": [{"between": [0.01, 0.1]}]}
    found = rb.hunt(far, population=law, family=ONE_FUNCTION, n=(100, 200), evaluations=200)
    assert found.witness["n"] == 100 and found.value == pytest.approx(
        1e80 * sum(math.comb(100, j) * 0.1**j * 0.9 ** (100 - j) for j in range(90, 101))
    )


def test_a_space_may_be_a_function_whose_law_and_class_share_a_number():
    def space(cut=(0.05, 0.95), size: int = (1, 30)):
        family = rb.family("finite", functions=[[1, 0], [0, 0]], breaks=[cut])
        return {"population": rb.law("line", breaks=[cut], labels=[0, 0]), "family": family, "n": size}

    def claim(cell):
        return cell.E(cell.risk) <= 0.35 / cell.n

    found = rb.hunt(claim, space=space, evaluations=200)
    assert found.value == pytest.approx(max(n / (n + 1) * (n / (n + 1)) ** n for n in range(1, 20)) / 0.35, rel=0.02)
    assert verdicts(claim, found.counterexample) == {("violated", "exact")}


def test_learners_and_statistics_are_hunted_and_their_errors_counted():
    @rb.learner(symmetric=True)
    def majority(s):
        label = round(s.y.mean()) + 0 // (s.n - 2)
        return lambda X: np.full(len(X), label)

    def claim(cell):
        return cell.E(cell.risk_of(majority)) <= 0.5

    found = rb.hunt(claim, evaluations=100, n=(1, 4))
    assert 0 < found.passed_over < 100 and "ZeroDivisionError" in repr(found)
    assert verdicts(claim, found.counterexample) == {("violated", "exact")}  # a tie goes to the label 0


def test_a_random_learner_is_confirmed_on_fresh_replicates():
    @rb.learner
    def coin(s):
        label = s.rng.integers(2)
        return lambda X: np.full(len(X), label)

    def claim(cell):
        return cell.E(cell.risk_of(coin)) <= 0.2

    found = rb.hunt(claim, evaluations=30)
    assert verdicts(claim, found.counterexample) == {("violated", "monte_carlo")} and 1 < found.value < 2.5


def test_a_claim_that_never_speaks_says_what_was_tried():
    found = rb.hunt(lambda cell: None, evaluations=50)
    assert math.isnan(found.value) and found.witness is found.counterexample is None
    assert "said nothing of any of the 50 cases tried: any law on 1 to 8 points" in repr(found)


def test_a_mistake_in_the_claim_is_raised():
    with pytest.raises(AttributeError, match="did you mean 'risk'"):
        rb.hunt(lambda cell: cell.E(cell.riks) <= 1)
    with pytest.raises(ValueError, match="must compare"):
        rb.hunt(lambda cell: cell.n <= 3)


@pytest.mark.parametrize("constant", [None, "factor"])
def test_the_last_bits_of_a_processor_do_not_steer_the_search(constant, monkeypatch):
    @rb.claim
    def symmetrization(cell, *, factor=2.5):
        return cell.E(cell.deviation) <= factor * cell.mean_rademacher

    def run():
        return rb.hunt(symmetrization, constant, n=(1, 3), evaluations=500).witness

    plain, log, rng = run(), scoring.ON_ONE_LAW.log, np.random.default_rng(0)
    noisy = scoring.ON_ONE_LAW._replace(log=lambda x: log(x) + rng.uniform(-1e-15, 1e-15))
    monkeypatch.setattr(scoring, "ON_ONE_LAW", noisy)
    assert run() == plain


@pytest.mark.parametrize("seed", range(3))
def test_the_direction_of_a_constant_in_a_probability_near_one(seed):
    def hoeffding(cell, t=(0.01, 0.5), *, c=2.0):
        return cell.P(cell.deviation <= t) >= 1 - np.exp(-c * cell.n * t**2)

    found = rb.hunt(hoeffding, "c", family=ONE_FUNCTION, evaluations=300, seed=seed)
    assert "c must be at most" in repr(found) and 2 <= found.value < 4


def test_the_case_that_is_printed_is_the_one_that_was_judged():
    def space(t=(0.1, 0.2)):
        return {"population": {"kind": "points", "eta": [1 - 1e-12]}, "family": ONE_FUNCTION, "n": 2}

    def claim(cell):
        return cell.P(cell.train_error < 1) <= 0

    assert "0.999999999999\n" in repr(rb.hunt(claim, space=space, evaluations=5))
    with pytest.raises(TypeError, match="must give n"):
        rb.hunt(claim, space=space, n=(3, 9), evaluations=5)


def test_a_confirmation_that_raises_has_spent_its_share():
    def claim(cell):
        return cell.E(cell.risk) <= 1 // (cell.n - 2)

    options = HuntOptions(
        population={"kind": "line", "pieces": 2}, family="thresholds", n={"between": [2, 3]}, confirm=2
    )
    confirmer = Confirmer(Hunt(rb.claim(claim), options, None, 0, 0.06, 1).scorer, options, 0.06)
    with pytest.raises(ZeroDivisionError):
        confirmer.judged(Point(n=2))
    assert confirmer.judged(Point(n=3)).case["level"] == pytest.approx(0.01)


def test_the_exact_vc_dimension():
    for functions in classes(4):
        sets = (own for size in range(5) for own in combinations(range(4), size))
        shattered = (
            own
            for own in sets
            if {tuple(f[j] for j in own) for f in functions} == set(product((0, 1), repeat=len(own)))
        )
        assert vc_dimension(functions) == max(map(len, shattered))


def test_the_value_is_the_ratio_of_the_witness_where_the_bound_is_vacuous():
    def worst(cell):
        return cell.E(cell.estimation_error) <= 1

    laws = {"kind": "points", "mass": {"between": [0, 1], "shape": 3}, "eta": {"between": [0, 1], "shape": 3}}
    found = rb.hunt(worst, population=laws, family="thresholds", n=2, evaluations=300)
    assert found.value == rb.check(worst, **found.witness).table["ratio"][0] == pytest.approx(0.3156, abs=0.002)
    assert "where the bound is vacuous" in repr(found)


@pytest.mark.parametrize(("bound", "value", "n"), [(1.25, 0.99 / 0.999, 2), (1, 1, 1)])
def test_vacuous_cases_compete_with_the_others_for_the_largest_ratio(bound, value, n):
    def space(size: int = (1, 2)):
        return {"population": rb.law("points", eta=[1 if size == 1 else 0.9]), "family": ONE_FUNCTION, "n": size}

    def claim(cell):
        return cell.P(cell.train_error > 0) <= (bound if cell.n == 1 else 0.999)

    found = rb.hunt(claim, space=space, evaluations=20)
    assert (found.value, found.witness["n"]) == (pytest.approx(value), n)
    assert ("at least 0.99099 where it is not" in repr(found)) == (n == 1)


def test_the_witness_is_at_the_value_of_the_constant():
    def maurer_pontil(cell, *, C=7 / 3):
        n, Ln, rate = cell.n, cell.train_error, np.log(40)
        return cell.P(cell.risk > Ln + np.sqrt(2 * Ln * (1 - Ln) * rate / (n - 1)) + C * rate / (n - 1)) <= 0.05

    found = rb.hunt(maurer_pontil, "C", family=ONE_FUNCTION, n=(2, 300), evaluations=300)
    row = rb.check(maurer_pontil, **found.witness).table.iloc[0]
    assert found.witness["constants"] == {"C": found.value} and 0.7 < found.value < math.log(20) / math.log(40)
    assert row.verdict == "violated" and f"C = {found.value}\n  left = {row.left:.6g} > right = 0.05" in repr(found)


FAIR_COIN = {"population": {"kind": "points", "eta": [0.5]}, "family": ONE_FUNCTION, "n": (1, 50), "evaluations": 100}


def test_a_claim_that_is_not_monotone_is_judged_as_stated_and_gives_no_bound():
    def chernoff(cell, *, c=1.0):
        """At n = 1 it fails for c between ½ and 2, and it fails for no larger c."""
        return cell.E(cell.absolute_deviation) <= 0.2 * (c + 1 / (c * cell.n))

    found = rb.hunt(chernoff, "c", **FAIR_COIN)
    assert verdicts(chernoff, found.counterexample) == verdicts(chernoff, found.witness) == {("violated", "exact")}
    assert "constants" not in found.counterexample and found.value == pytest.approx(2, rel=1e-3)
    assert "must be" not in repr(found) and "no bound on c follows" in repr(found)
    assert rb.hunt(chernoff, "c", refute=0.3, **FAIR_COIN).counterexample["constants"] == {"c": 0.3}
    assert rb.hunt(chernoff, "c", refute=3, **FAIR_COIN).counterexample is None


@pytest.mark.parametrize("default", [0, -1.0, 2.0])
def test_a_claim_that_fails_only_at_its_own_constant(default):
    def claim(cell, *, c=default):
        return cell.E(cell.absolute_deviation) <= (0.1 if c == default and cell.n == 3 else 0.6)

    found = rb.hunt(claim, "c", start=1, **FAIR_COIN)
    assert found.counterexample["n"] == 3 and verdicts(claim, found.counterexample) == {("violated", "exact")}
    assert "must be" not in repr(found)


def test_a_window_of_failing_values_is_found_below_the_stated_one():
    def claim(cell, *, c=1.0):
        return cell.E(cell.absolute_deviation) <= (0.1 if 0.01 < c < 0.1 else 0.6)

    found = rb.hunt(claim, "c", **FAIR_COIN)
    assert found.value == pytest.approx(0.1, rel=0.01) and found.counterexample is None and "must be" not in repr(found)


def test_sharpening_a_constant_does_not_lead_away_from_a_counterexample():
    def claim(cell, t=(0, 1), *, c=1.0):
        """Small values of c fail most at t = 0, and the stated one only within 0.001 of t = 0.9."""
        return cell.E(cell.risk) <= min(c * (2 + 10 * t), 0.4999 + 0.1 * abs(t - 0.9) + abs(np.log(c)))

    found = rb.hunt(claim, "c", **FAIR_COIN | {"n": 1, "evaluations": 300})
    assert found.counterexample["at"]["t"] == pytest.approx(0.9, abs=0.001)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"constant": "faktor"}, "did you mean 'factor'?"),
        ({"n": (9, 3)}, "must be a lower and a higher number"),
        ({"n": [1, 2, 3]}, "must be one number, or a range"),
        ({"at": {"eps": 1}}, "unknown free variable"),
        ({"evaluation": 5}, "did you mean 'evaluations'?"),
        ({"population": "one_interval"}, "name a family"),
        ({"family": "boxes"}, "X has 1 features"),
        ({"all_classes": True, "family": "thresholds"}, "only n may be a range"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(ValueError) as error:
        rb.hunt(one_rademacher, **options)
    assert words in str(error.value)


@pytest.mark.parametrize(("n", "ratio"), [(20_000, 1), (20_001, 20_001 / 20_002)])
def test_a_tie_of_rademacher_complexities_at_large_n_holds(n, ratio):
    """Both sides are the mean distance of a random walk from 0, divided by twice its length."""

    @rb.claim
    def falls(cell):
        return cell.at(n=cell.n + 1).mean_rademacher <= cell.mean_rademacher

    row = rb.check(falls, rb.law("points", eta=[0.7]), rb.family("finite", functions=[[0], [1]]), n).table.iloc[0]
    assert (row["verdict"], row["method"], row["ratio"]) == ("holds", "exact", pytest.approx(ratio, rel=1e-9))


@rb.statistic(range=(0, 1), symmetric=True)
def excess(s):
    return s.L[s.Ln.argmin()] - s.L.min()


@pytest.mark.parametrize(
    "claim",
    [
        lambda cell: cell.E(cell.of(excess)) <= 2 * cell.mean_rademacher,
        lambda cell: cell.E(cell.of(excess)) <= cell.E(cell.risk_of(rb.worst_erm)) - cell.best_risk,
    ],
)
def test_cancellation_in_a_statistic_refutes_nothing(claim):
    found = rb.hunt(claim, evaluations=2000)
    assert found.counterexample is None and 0.99 < found.value <= 1


@pytest.mark.parametrize(
    "claim",
    [
        lambda cell: cell.E(cell.estimation_error) < 2 * cell.mean_rademacher,
        lambda cell: cell.E(cell.risk) > cell.best_risk,
        lambda cell: cell.E(cell.risk) - cell.best_risk - cell.E(cell.estimation_error) < 0,
    ],
)
def test_equal_sides_are_a_counterexample_to_a_strict_claim(claim):
    found = rb.hunt(claim, evaluations=100)
    assert verdicts(claim, found.counterexample) == verdicts(claim, found.witness) == {("violated", "exact")}
    left, sign, right = re.search(r"left = (\S+) (.) right = (\S+),", repr(found)).groups()
    assert found.value == 1 and left == right and sign in "≤≥"


@pytest.mark.parametrize(
    ("on", "second"),
    [
        ("variable", lambda cell: cell.E(cell.pn[1])),
        ("variable", lambda cell: cell.y[1]),
        ("losses", lambda cell: cell.L[1]),
    ],
)
def test_a_case_without_the_outcome_or_function_that_a_claim_names_is_passed_over(on, second):
    claim = rb.claim(lambda cell: second(cell) <= 0.75, on=on)
    found = rb.hunt(claim, evaluations=200)
    assert 0 < found.passed_over < 200 and "that the case does not have" in repr(found)
    assert verdicts(claim, found.counterexample) == {("violated", "exact")}


def test_any_other_bad_index_is_a_mistake_in_the_claim():
    with pytest.raises(IndexError, match="list index"):
        rb.hunt(lambda cell: cell.E(cell.risk) <= [0.5][1], evaluations=20)


@pytest.mark.parametrize("constant", [None, "factor"])
def test_remembering_the_cases_changes_nothing_but_the_number_of_runs(constant, monkeypatch):
    scored = []
    score = scoring.Scorer.score
    monkeypatch.setattr(scoring.Scorer, "score", lambda *task, **named: scored.append(1) or score(*task, **named))

    def outcome():
        scored.clear()
        found = rb.hunt(one_rademacher, constant, n=(1, 3), evaluations=400)
        return (repr(found), repr(found._result.tally)), len(scored)

    remembered, fewer = outcome()
    monkeypatch.setattr("riskbounds.hunts.hunt.without_repeats", lambda score: score)
    plain, more = outcome()
    assert remembered == plain and (fewer <= more if constant else fewer < more)
