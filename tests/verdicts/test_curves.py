"""Verdicts along a free variable: the grid, the band, the shares of the level, and what a verdict covers."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy import stats

import riskbounds as rb
from riskbounds.lecture.estimators import Estimators
from riskbounds.verdicts.limits import band, betting_near_the_mean
from riskbounds.verdicts.rows import verdict_rows
from riskbounds.verdicts.sharing import SharedEstimates

from given_cells import Given, cell_of
from on_one_law import limits

COIN = {"name": "one_function", "risk": 0.5}
ALL = {"between": [0.001, 0.999]}


class Replicated(Given):
    """Each variable is one object, as on real replicates."""

    def __init__(self, **given):
        super().__init__(**given)
        self.variable = cache(self.variable)


def uniform(seed, count=200):
    return Replicated(train_error=np.random.default_rng(seed).random(count))


def along(function, problem, level=0.001, span=ALL):
    """The row of a claim that is judged along its own range."""
    (row,) = verdict_rows(rb.claim(function, along={"t": span}), problem, level, "theorem", "", {})
    return row


def chance_of_crossing(upper):
    """That at most i uniform points lie below upper[i], for some i. They are Poisson points, given their number."""
    count, total, before = len(upper), 0.0, 0.0
    alive = np.eye(count + 1)[0]
    for i, end in enumerate(upper):
        alive = np.convolve(alive, stats.poisson.pmf(np.arange(count + 1), count * (end - before)))[: count + 1]
        total += alive[i] * stats.poisson.pmf(count - i, count * (1 - end))
        alive[i], before = 0, end
    return total / stats.poisson.pmf(count, count)


@pytest.mark.parametrize(("count", "alpha"), [(12, 0.2), (200, 0.05), (200, 1.26e-6 / 24), (500, 1e-9)])
def test_each_side_of_the_band_keeps_its_level_and_uses_much_of_it_by_an_exact_sum(count, alpha):
    low, high = np.transpose([band(i / count, i / count, count, alpha) for i in range(count + 1)])
    for ends in (high[:-1], 1 - low[:0:-1]):
        assert 0.6 * alpha < chance_of_crossing(ends) <= alpha


def test_the_sum_for_the_band_agrees_with_a_simulation():
    high = np.array([band(i / 12, i / 12, 12, 0.2)[1] for i in range(12)])
    crossed = (np.sort(np.random.default_rng(0).random((40_000, 12))) > high).any(axis=1)
    assert crossed.mean() == pytest.approx(chance_of_crossing(high), abs=0.007)


def nested(cell, t=0.5):
    return cell.P(cell.train_error > 1 - t) <= t


def scattered(cell, t=0.5):
    """The same probability, of events that are nearly independent."""
    spun = cell.train_error * np.floor(1e4 * t + 1)
    return cell.P(spun - np.floor(spun) > 1 - t) <= t


@pytest.mark.parametrize("claim", [nested, scattered])
def test_all_limits_of_a_curve_hold_at_once_but_for_the_level(claim, monkeypatch):
    """The claim is an equality, so a limit errs exactly where a point is decided."""
    monkeypatch.setattr("riskbounds.verdicts.curves.needed", lambda *_: {})  # forecasts would take most of the time
    level, runs = 0.5, 60
    rows = [along(claim, uniform(seed, 100), level) for seed in range(runs)]
    wrong = sum(any(point["verdict"] in ("holds", "violated") for point in row["points"]) for row in rows)
    assert runs / 10 < wrong <= stats.binom.isf(0.01, runs, level)


def levels_of_upper_limits(row, count):
    return np.array([stats.binom.cdf(one["events"], count, one["left_high"]) for one in row["points"]])


def test_events_that_are_not_nested_split_the_level():
    row = along(scattered, uniform(0), 0.1, {"between": [0.01, 0.8]})
    j = np.arange(1, len(row["points"]) + 1)
    assert levels_of_upper_limits(row, 200) == pytest.approx(0.1 / (2 * j * (j + 1)))


def test_nested_events_take_one_share_for_the_first_and_one_for_a_band():
    row = along(nested, uniform(0), 0.1, {"between": [0.01, 0.8]})
    i = np.array([one["events"] for one in row["points"][1:]])
    assert levels_of_upper_limits(row, 200) == pytest.approx([0.1 / 4, *(0.1 / 12 / ((i + 1) * (i + 2)))])


def test_nesting_is_read_off_the_formulas_and_not_off_the_samples():
    def nested_family(event):
        return cell._trace.estimates._nested_family(event.node)

    cell = cell_of(Replicated(train_error=[0.1, 0.2], deviation=[0.1, 0.2]), 0.1, estimates=SharedEstimates)
    x, y = cell.train_error, cell.deviation
    assert nested_family(2 * x >= y + 0.1) == nested_family(0.3 + y < 2 * x - cell.E(x))
    assert nested_family(abs(x - cell.E(x)) > 0.1) == nested_family(abs(x - cell.E(x)) > 0.2)
    others = [x > 0.1, x < 0.1, y > 0.1, 2 * x > 0.1, 0.1 - x > 0, abs(x - 0.1) > 0.5, abs(x - 0.2) > 0.5, x > y]
    assert len(set(map(nested_family, others))) == len(others)
    assert nested_family((x > 0.1) & (x < 0.3)) is nested_family(x == 0.1) is None


def gaussian(cell, t=0.1):
    return cell.P(cell.train_error > 0.5 + t) <= np.exp(-50 * t**2)


def test_the_grid_follows_the_bound_and_the_replicates_but_not_the_samples():
    def concentrated(seed, count):
        return Replicated(train_error=np.random.default_rng(seed).normal(0.5, 0.04, count))

    few, other, many = (along(gaussian, concentrated(*one)) for one in [(0, 200), (1, 200), (0, 20_000)])
    assert [one["at"] for one in few["points"]] == [one["at"] for one in other["points"]]
    assert few["verdict"] == many["verdict"] == "holds" and few["events"] > 0
    assert (few["largest_bound"], few["least_bound"]) == pytest.approx((0.9, 0.1), rel=0.05)
    assert 1e-3 < many["least_bound"] < 3e-3
    assert many["quantile_low"] < 0.04 * stats.norm.isf(np.exp(-50 * many["threshold"] ** 2)) < many["quantile_high"]


@pytest.mark.parametrize(
    ("values", "bounds"),
    [([0.56] * 200, (0.5, 0.9)), ([0.5] * 190 + [0.99] * 10, (0, 0.01))],
    ids=["near 1", "far out"],
)
def test_a_violation_counts_at_either_end_although_the_bound_holds_at_a_tenth(values, bounds):
    problem = Replicated(train_error=values)
    (usual,) = verdict_rows(rb.claim(gaussian), problem, 0.1, "theorem", "", {"t": 0.18})
    row = along(gaussian, problem)
    assert (usual["verdict"], row["verdict"]) == ("holds", "violated") and bounds[0] < row["right"] < bounds[1]


def test_one_open_point_leaves_the_curve_unresolved_until_there_are_the_replicates_that_it_asks_for():
    values = [0.5] * 40 + [0.56] * 160
    row = along(gaussian, Replicated(train_error=values))
    assert row["verdict"] == "unresolved" and row["right"] > 0.8
    more = Replicated(train_error=values * int(np.ceil(row["replicates_needed"] / 200)))
    assert along(gaussian, more)["verdict"] == "holds"


def test_a_verdict_stops_where_the_limits_of_a_mean_blur_the_threshold():
    def centred(cell, t=0.1):
        return cell.P(cell.train_error > cell.E(cell.train_error) + t) <= np.exp(-rate * t**2)

    problem, rate = Replicated(train_error=[0.9] * 200), 200
    row = along(centred, problem)
    blur = 0.9 - limits(cell_of(problem).E(cell_of(problem).train_error))[0]
    assert row["verdict"] == "holds" and 0.1 < row["largest_bound"] < np.exp(-rate * blur**2) < 0.8
    assert {one["verdict"] for one in row["points"] if one["covered"]} == {"holds", "vacuous"}
    rate = 2000  # the threshold of the bound 0.1 is blurred too
    assert along(centred, problem)["verdict"] == "unresolved"


@pytest.mark.parametrize("variance", [1e-4, 1e-2])
def test_betting_near_the_mean_keeps_its_level_on_two_point_laws_of_that_variance(variance):
    """The mean is 0. A rare value far below it is what pulls a lower limit too high."""
    count, alpha, errors = 60, 0.05, []
    for p in (0.005, 0.02, 0.04, 0.07, 0.15, 0.5):
        rare, usual = -np.sqrt(variance * (1 - p) / p), np.sqrt(variance * p / (1 - p))
        samples = (np.where(np.arange(count) < i, rare, usual) for i in range(count // 2))
        wrong = [betting_near_the_mean(one, -10, variance, count, alpha) > 0 for one in samples]
        errors.append(stats.binom.pmf(np.arange(count // 2), count, p) @ wrong)
    assert alpha / 20 < max(errors) <= alpha


@pytest.mark.parametrize("count", [24, 40])
def test_betting_near_the_mean_takes_each_model_on_its_own(count):
    values = np.random.default_rng(0).normal([0.1, 0.3, 0.5], 0.01, (count, 3))
    together = limits(Estimators(cell_of(Given(1000, k=None, deviation=values), 0.03)).mean_deviation)
    alone = [limits(Estimators(cell_of(Given(1000, k=k, deviation=values), 0.01)).mean_deviation) for k in (1, 2, 3)]
    np.testing.assert_allclose(np.transpose(together), alone, rtol=1e-7)


def test_the_closer_limit_for_drawn_signs_pays_for_the_replicates_that_it_may_miss():
    n, m, count = 50, 40, 200
    edge = 0.3 - np.sqrt(2 * np.log(10) / (4 * n * m))
    drawn = np.where(np.arange(count) < 30, edge + 1e-6, edge - 1e-6)
    cell = cell_of(Given(n, signs=m, drawn_rademacher=drawn, draws=np.full(count, m)), 0.01)
    high = limits(Estimators(cell).rademacher_tail(lambda R: R >= 0.3))[1]
    assert stats.binom.cdf(30, count, 0.9 * high) == pytest.approx(0.01 / 4)


def test_an_exact_curve_is_the_binomial_tail_and_has_its_quantiles():
    result = rb.check("bounded_differences", COIN, n=1000)
    (row,), points = result.table.itertuples(), result.curves.query("left > 0")
    assert points["left"].to_numpy() == pytest.approx(stats.binom.sf(np.ceil(500 + 1000 * points["at"]) - 1, 1000, 0.5))
    assert (row.verdict, row.along, row.ratio) == ("holds", "t", max(points["left"] / points["right"]))
    assert row.least_bound < 1.1e-12 and row.largest_bound > 0.85
    bound = np.exp(-2000 * row.threshold**2)
    assert 0.05 < bound < 0.2 and row.quantile == pytest.approx(stats.binom.isf(bound, 1000, 0.5) / 1000 - 0.5)
    assert rb.check("bounded_differences", COIN, n=1000, constants={"exponent": 2.3}).table["verdict"][0] == "violated"


def test_a_lower_tail_is_measured_from_its_mean_too():
    (row,) = rb.check("rademacher_lower_tail", {"name": "region", "mass": 0.05}, n=1000).table.itertuples()
    bound = np.exp(-1000 * row.threshold**2 / (2 * 0.05))
    assert 0.05 < bound < 0.2 and row.quantile == pytest.approx(0.05 - stats.binom.ppf(bound, 1000, 0.05) / 1000)


@pytest.mark.parametrize("mass", [0.0001, 0.0005, 0.002])
def test_a_lower_tail_has_the_bound_of_the_lemma_wherever_its_event_can_happen(mass):
    """Also where n · E Rₙ is below 1."""
    points = rb.check("rademacher_lower_tail", {"name": "region", "mass": mass}, n=1000).curves
    epsilon = points["at"].to_numpy() * np.sqrt(mass / 1000)
    possible = epsilon < mass
    assert points["left"].to_numpy() == pytest.approx(stats.binom.cdf(1000 * (mass - epsilon), 1000, mass))
    assert points["threshold"].to_numpy()[possible] == pytest.approx(epsilon[possible])


@pytest.mark.parametrize("value", [-0.1, 0, {"between": [0, 1]}])
@pytest.mark.parametrize(
    ("claim", "name"),
    [
        ("bounded_differences", "t"),
        ("penalty_tail", "delta"),
        *product(["rademacher_upper_tail", "rademacher_lower_tail"], ["epsilon", "z"]),
    ],
)
def test_the_tails_of_the_lecture_speak_of_positive_values_alone(claim, name, value):
    with pytest.raises(ValueError, match=f"at.{name}"):
        rb.check(claim, COIN, n=10, at={name: value})


def test_values_in_at_are_judged_on_their_own_and_a_curve_does_not_judge_the_default():
    @rb.claim(along={"t": (0.001, 1)})
    def tail(cell, t=0.123456):
        return cell.P(cell.deviation >= t) <= np.exp(-2 * cell.n * t**2)

    fixed, curve = rb.check(tail, COIN, n=40, at={"t": 0.15}), rb.check(tail, COIN, n=40)
    assert fixed.curves.empty and fixed.table["along"].isna().all() and len(curve.table) == 1
    assert 0.123456 not in curve.curves["at"].tolist()


def test_what_replicates_leave_of_a_range_that_was_asked_for_is_unresolved():
    """The claim is false at t = 0.4, where both sides are below 10⁻¹⁷."""

    def tail(cell, t=0.05):
        return cell.P(cell.deviation > t) <= 100 * np.exp(-3 * cell.n * t**2)

    case = {"population": rb.law("points", eta=[0.5]), "family": rb.family("finite", functions=[[0]]), "n": 100}
    case["at"] = {"t": {"between": [0.01, 0.5]}}
    result = rb.check(tail, **case, enumerate_up_to=0)
    first, rest = result.table.itertuples()
    assert (first.verdict, rest.verdict) == ("holds", "unresolved")
    assert 0.01 == first.covers_from < first.covers_to == rest.covers_from < 0.2 and rest.covers_to == 0.5
    assert f"of t in [0.01, {first.covers_to:g}]" in repr(result)
    assert rb.check(tail, **case).table["verdict"].tolist() == ["violated"]


def test_a_range_that_was_asked_for_is_judged_where_the_bound_is_near_one_too():
    def tail(cell, t=0.05):
        return cell.P(cell.deviation > -0.3 + 10 * t) <= 0.99 * np.exp(-cell.n * t**2)

    assert rb.check(tail, COIN, n=100, at={"t": {"between": [0, 0.5]}}).table["verdict"].tolist() == ["violated"]


def test_a_claim_that_is_no_tail_is_judged_over_its_whole_range():
    def moment(cell, t=(1.0, 30.0)):
        return cell.E(np.exp(t * cell.deviation)) <= np.exp(t**2 / (8 * cell.n)) * (1 if t < 29 else 0.1)

    result = rb.check(moment, COIN, n=20)
    assert (result.table["verdict"][0], result.table["parameters"][0]) == ("violated", "t = 30")
    assert result.curves["covered"].all() and (result.curves["verdict"] == "holds").sum() == len(result.curves) - 1


def test_a_bound_that_overflows_the_floats_and_a_guard_still_give_a_grid():
    def huge(cell, t=0.1):
        if cell.n * t**2 >= 0.01:
            yield cell.P(cell.deviation > t) <= 2**cell.n * np.exp(-cell.n * np.log(2) - 2 * cell.n * t**2)

    (row,) = rb.check(huge, COIN, n=2000, at={"t": {"between": [0, 1]}}).table.itertuples()
    assert row.verdict == "holds" and row.largest_bound == pytest.approx(0.9, rel=0.05)


@pytest.mark.parametrize(
    ("at", "words"),
    [
        ({"delta": {"between": [0.5, 0.1]}}, "lower and a higher"),
        ({"delta": {"between": [0.1, 0.5], "shape": 2}}, "one number"),
        ({"delta": ALL, "place": {"between": [1, 3]}}, "only one variable"),
    ],
)
def test_refusals(at, words):
    with pytest.raises(ValueError, match=words):
        rb.check("penalty_tail", COIN, n=10, at=at)


@pytest.mark.parametrize("given", ["t", {"s": (0, 1)}, {"t": 0.5}])
def test_along_must_give_a_free_variable_a_range(given):
    with pytest.raises(ValueError, match=r"along|at\.t"):
        rb.claim(gaussian, along=given)
