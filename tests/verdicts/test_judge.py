"""From two sides to a verdict, a forecast, a rate and a summary."""

from fractions import Fraction
from functools import partial

import numpy as np
import pytest

import riskbounds as rb
from riskbounds.formulas import leaves
from riskbounds.formulas.quantity import Quantity
from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.lecture.examples import OneFunction
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.problem import Problem
from riskbounds.verdicts.forecast import times_needed
from riskbounds.verdicts.judge import verdict
from riskbounds.verdicts.rates import fitted_rate
from riskbounds.verdicts.rows import judge
from riskbounds.verdicts.summary import failures, summary

from given_cells import Given, cell_of


def between(low, high):
    return Quantity(leaves.interval((low + high) / 2, (low, high), (0.0, 1.0)))


def chance(number):
    return Quantity.of(number).with_range(0, 1)


def sampled(errors, times=1):
    return cell_of(Given(100, train_error=errors), more=(times, 1))


def times(statement, errors, position=0):
    return times_needed(lambda times: statement(sampled(errors, times))[position])


@pytest.mark.parametrize(
    ("right", "at_most", "at_least"),
    [
        (0.5, "holds", "violated"),
        (between(0.4, 0.4), "holds", "unresolved"),
        (0.4 + 1e-11, "holds", "violated"),
        (0.3, "unresolved", "unresolved"),
        (between(0.2, 0.2), "unresolved", "holds"),
        (0.2 - 1e-11, "violated", "holds"),
        (0.1, "violated", "holds"),
        (between(0.39, 0.9), "unresolved", "unresolved"),
        (between(0.01, 0.21), "unresolved", "unresolved"),
        (between(0.41, 0.9), "holds", "violated"),
        (between(0.01, 0.19), "violated", "holds"),
        (1, "vacuous", "violated"),
        (0, "violated", "vacuous"),
    ],
)
def test_the_verdict_rests_on_the_unfavourable_limits_and_vacuous_comes_first(right, at_most, at_least):
    left = between(0.2, 0.4)
    assert (verdict(left <= right), verdict(left >= right)) == (at_most, at_least)


@pytest.mark.parametrize(
    ("cell", "variable", "possible"),
    [(cell_of(OneFunction(risk=0.5).problem(10)), "deviation", 0.5), (sampled(np.zeros(200)), "train_error", 1)],
)
def test_an_impossible_event_is_vacuous_and_a_rare_one_is_not(cell, variable, possible):
    x = getattr(cell, variable)
    assert verdict(cell.P(x > possible) <= 0.1) == "vacuous"
    assert verdict(cell.P(x >= possible) <= 0.1) == "holds"
    assert verdict(cell.P(x > possible) >= 0.1) == "violated"


@pytest.mark.parametrize("bound", [0.3, 1e-11, 1e-200])
def test_a_bound_that_is_attained_holds_and_the_rounding_of_a_float_is_relative(bound):
    found = [verdict(chance(bound * (1 + excess)) <= bound) for excess in (0, 1e-13, 1e-7)]
    assert found == ["holds", "unresolved", "violated"]


@pytest.mark.parametrize("bound", ["0.3", "1e-11", "1e-200"])
def test_fractions_have_no_tolerance(bound):
    found = [verdict(chance(Fraction(bound) * (1 + Fraction(j, 10**40))) <= Fraction(bound)) for j in (-1, 0, 1)]
    assert found == ["holds", "holds", "violated"]


@pytest.mark.parametrize(
    "side",
    [lambda cell, x: cell.E(x), lambda cell, x: cell.quantile(x, 0.5), lambda cell, x: cell.largest(x)],
    ids=["E", "quantile", "largest"],
)
def test_a_near_tie_of_a_users_own_floats_is_unresolved(side):
    def found(excess):
        @rb.statistic(range=(0, 1))
        def own(s):
            return 0.3 * (1 + excess)

        result = rb.check(lambda cell: side(cell, cell.of(own)) <= 0.3, law, "thresholds", n=2)
        return result.table["verdict"].item()

    law = rb.law("points", eta=[0.1, 0.8])
    assert [found(excess) for excess in (-1e-7, 1e-13, 1e-7)] == ["holds", "unresolved", "violated"]


def test_a_small_lower_bound_that_is_false_is_violated():
    assert verdict(chance(1e-15) >= 1e-11) == "violated"


def test_an_infinite_limit_on_the_right_is_no_tolerance():
    left, unknown = between(0.2, 0.4), Quantity(leaves.interval(0.1, (-np.inf, 0.3), (-np.inf, np.inf)))
    found = [verdict(left <= np.inf), verdict(left >= np.inf), verdict(left <= unknown)]
    assert found == ["vacuous", "violated", "unresolved"]


def test_a_lower_bound_is_stored_as_it_is_stated():
    (row,) = judge(lambda cell: [(between(0.3, 0.5) >= 0.1).where("a case", "a witness", t=1 / 3)], Given())
    assert [row[name] for name in ("left_low", "left", "left_high", "right")] == pytest.approx([0.3, 0.4, 0.5, 0.1])
    assert [row[name] for name in ("ratio_low", "ratio", "ratio_high")] == pytest.approx([1 / 5, 1 / 4, 1 / 3])
    assert (row["relation"], row["verdict"], row["trivial"]) == (">=", "holds", 0)
    assert (row["case"], row["witness"], row["parameters"]) == ("a case", "a witness", "t = 0.3333")


@pytest.mark.parametrize(
    ("inequality", "message"),
    [
        (chance(np.nan) <= 2, "left side is NaN"),
        (between(0, 1) >= np.nan, "right side is NaN"),
        (Quantity.of(np.zeros(3)) <= 1, "one number"),
    ],
)
def test_a_side_that_is_not_a_number_is_an_error(inequality, message):
    with pytest.raises(ValueError, match=message):
        verdict(inequality)


@pytest.mark.parametrize("limits", [(0.0, np.nan), (np.nan, 1.0), (np.nan, np.nan)])
def test_a_limit_that_is_not_a_number_settles_nothing(limits):
    x = Quantity(leaves.interval(0.5, limits, (0.0, 1.0)))
    assert {verdict(x <= bound) for bound in (0.3, 0.7)} == {"unresolved"}


@pytest.mark.parametrize(
    ("variable", "column", "value", "message"),
    [
        ("train_error", "errors", np.nan, "errors is NaN"),
        ("train_error", "errors", 150, "no sample can give"),
        ("risk", "risk", np.nan, "risk is NaN"),
        ("risk", "risk", 1.5, "no sample can give"),
        ("deviation", "sup_deviation", 1.5, "no sample can give"),
        ("drawn_rademacher", "rademacher", 0.6, "no sample can give"),
    ],
)
def test_a_stored_replicate_that_cannot_be_is_an_error(variable, column, value, message):
    pair = FamilyOnLaw(rb.law("line", pieces=2), rb.family("thresholds"))
    problem = Problem(pair, 100, 1, replicates=2, stored={column: np.array([[0.0], [value]])}.get)
    with pytest.raises(ValueError, match=message):
        judge(lambda cell: [cell.P(getattr(cell, variable) > 0.5) <= 0.1], problem)


STATEMENTS = {
    "P": lambda cell, factor: [cell.P(cell.train_error <= 0.3) <= 0.3 * factor],
    "E": lambda cell, factor: [cell.E(cell.train_error) <= 0.5 * factor],
    "Var": lambda cell, factor: [cell.Var(cell.train_error) <= factor / 12],
    "quantile": lambda cell, factor: [cell.quantile(cell.train_error, 0.5) <= 0.5 * factor],
}


@pytest.mark.parametrize("name", STATEMENTS)
def test_one_replicate_is_unresolved(name):
    (row,) = judge(partial(STATEMENTS[name], factor=1.1), Given(100, train_error=[0.4]))
    assert (row["verdict"], row["method"]) == ("unresolved", "monte_carlo")


@pytest.mark.parametrize("name", [name for name, claim in CLAIMS.items() if not (claim.example or "certif" in name)])
def test_one_replicate_is_no_error_for_any_claim(name):
    values = {"train_error": 0.1, "risk": 0.2, "best_risk": 0.15, "bayes_risk": 0.1, "vc_dimension": 2, "draws": 50}
    values |= {"deviation": 0.04, "absolute_deviation": 0.04, "drawn_rademacher": 0.02, "rademacher_stderr": 0.001}
    columns = {name: np.full((1, 2), value) for name, value in values.items()}
    (row,) = judge(CLAIMS[name], Given(10_000, None if CLAIMS[name].whole_list else 1, signs=50, **columns))
    assert row["verdict"] == ("holds" if name in ("berry_esseen", "erm_deviation") else "unresolved")


@pytest.mark.parametrize(("factor", "settled"), [(1.15, "holds"), (0.85, "violated")])
@pytest.mark.parametrize("name", STATEMENTS)
def test_about_as_many_replicates_as_forecast_settle_it(name, factor, settled):
    def uniform(count):
        """Evenly spread, and so are the pairs of one value from each half."""
        steps = np.arange(int(count) // 2) + 0.5
        return np.append(steps / len(steps), steps * (5**0.5 - 1) / 2 % 1)

    statement = partial(STATEMENTS[name], factor=factor)
    needed = 200 * times(statement, uniform(200))
    found = [verdict(statement(sampled(uniform(count)))[0]) for count in (200, needed / 1.5, needed * 1.5)]
    assert found == ["unresolved", "unresolved", settled]


def test_a_quantile_has_a_forecast_from_thousands_of_replicates():
    statement = partial(STATEMENTS["quantile"], factor=1.02)
    needed = [n * times(statement, np.linspace(0, 1, n)) for n in (2000, 4000)]
    assert needed[1] == pytest.approx(needed[0], rel=0.2)


def test_no_number_of_replicates_settles_a_bound_that_equals_the_estimate():
    def statement(cell):
        return [cell.P(cell.train_error > 0.5) <= bound for bound in (0.6, 0.5)]

    assert times(statement, [0.0, 1.0], 0) < np.inf == times(statement, [0.0, 1.0], 1)


# Rates


def test_the_rate_is_the_least_squares_slope_and_its_limits_are_the_extreme_slopes():
    n, values = [10, 30, 100, 5000], np.array([0.3, 0.2, 0.11, 0.01])
    rate = fitted_rate(n, [between(0.9 * value, 1.1 * value) for value in values])
    corners = values * np.where(np.arange(16)[:, None] >> np.arange(4) & 1, 0.9, 1.1)
    slopes = np.polyfit(np.log(n), np.log([values, *corners]).T, 1)[0]
    assert rate == pytest.approx([slopes[0], slopes.min(), slopes.max()])


def test_a_limit_of_zero_opens_the_rate_on_one_side_unless_its_size_has_no_weight():
    _, *limits = fitted_rate([10, 100], [between(1, 1), between(0, 0.2)])
    assert limits == pytest.approx((-np.inf, np.log10(0.2)))
    _, *limits = fitted_rate([10, 100, 1000], [between(1, 1), between(0, 0.2), between(0.1, 0.1)])
    assert limits == pytest.approx((-0.5, -0.5))


@pytest.mark.parametrize(("n", "values"), [([10], [0.1]), ([10, 10], [0.1, 0.2]), ([10, 100], [0.1, 0])])
def test_there_is_no_rate_without_two_sizes_and_positive_values(n, values):
    assert fitted_rate(n, [Quantity.of(value) for value in values]) is None


# The summary


def row(variant, verdict, ratio=0.5, twin="", n=10):
    where = {"family": "trees", "population": "xor", "n": n, "left": ratio / 10, "right": 0.1}
    where |= {"log_left": np.log(ratio / 10), "log_right": np.log(0.1)}
    return {
        "variant": variant,
        "verdict": verdict,
        "ratio": ratio,
        "twin": twin,
        "relation": "<=",
        "tie": False,
    } | where


SOUND = [
    row("theorem", "holds", 0.25),
    row("theorem", "holds", 0.75),
    row("theorem", "unresolved"),
    row("theorem", "vacuous", 0.99),
    row("control", "holds", twin="C = 1"),
    row("control", "violated", 3, "C = 1"),
    row("as_printed", "violated", 4, "first"),
    row("as_printed", "violated", 4, "first"),
    row("as_printed", "holds", twin="second"),
]
STANDING = [*SOUND, row("control", "unresolved", twin="C = 2")]
BROKEN = [row("theorem", "violated", 1.5), row("theorem", "violated", 2, n=20)]


def test_the_summary_counts_the_theorems_cells_alone():
    table = summary({"sound": SOUND, "standing": STANDING, "broken": BROKEN, "empty": []})
    assert [" ".join(line.split()) for line in table.splitlines()] == [
        "claim holds unresolved vacuous violated tightest control as printed",
        "sound 2 1 1 0 0.75 refuted 1 of 2 violated",
        "standing 2 1 1 0 0.75 NOT REFUTED 1 of 2 violated",
        "broken 0 0 0 2 2 none",
        "empty 0 0 0 0 none",
    ]


def test_a_violated_theorem_always_fails_and_its_worst_cell_is_named():
    (line,) = failures("claim", BROKEN, strict=False)
    assert "claim is VIOLATED in 2 cell(s), most for trees on xor, n = 20: 0.2 > 0.1" in line
    (line,) = failures("claim", [BROKEN[1] | {"relation": ">=", "left": 0.8, "right": 0.9}], strict=False)
    assert line.endswith("0.8 < 0.9")


@pytest.mark.parametrize(("rows", "message"), [(STANDING, "C = 2 is not refuted"), (SOUND[:4], "has no control")])
def test_a_standing_or_missing_control_fails_only_a_strict_run(rows, message):
    (line,) = failures("claim", rows, strict=True)
    assert message in line
    assert failures("claim", rows, strict=False) == failures("claim", SOUND, strict=True) == []
