"""Ranges, free values, a free second law and ``where``; tails by cases; convexity; and the causes of an open result."""

import math
import operator
from fractions import Fraction

import numpy as np
import pytest
import scipy.special

import riskbounds as rb
from riskbounds import recheck

COIN = rb.law("outcomes", y=[0, 1])
STEPS = rb.family("finite", functions=[[0, 0], [0, 1], [1, 1]])


def between(low, high):
    return {"between": [low, high]}


def values(count, low=0, high=1):
    return {"kind": "outcomes", "y": between(low, high) | {"shape": [count]}}


def hoeffding(cell, t=0.2, *, c=2):
    return cell.P(cell.pn @ cell.y - cell.p @ cell.y >= t) <= math.exp(-c * cell.n * t**2)


@pytest.fixture
def confirmed(tmp_path):
    def rechecked(result):
        result.save(tmp_path / "x.json")
        assert {finding.status for finding in recheck.findings(tmp_path / "x.json")} == {"confirmed"}
        return result

    return rechecked


def is_violated(claim, found):
    return "violated" in set(rb.check(claim, **found.counterexample).table["verdict"])


def test_hoeffding_for_every_t_and_any_two_values(confirmed):
    found = confirmed(rb.prove(hoeffding, values(2), n=10, at={"t": between(0.1, 1)}))
    assert (
        repr(found)
        == "hoeffding is proved at n = 10, every t in [0.1, 1], over all laws on at most 2 values in [0, 1]."
    )


def test_maurer_and_pontil_for_every_delta(confirmed):
    def claim(cell, delta=0.1):
        n, mean, log = cell.n, cell.pn @ cell.y, np.log(2 / delta)
        variance = n / (n - 1) * (cell.pn @ (cell.y - mean) ** 2)
        return cell.P(cell.p @ cell.y - mean > np.sqrt(2 * variance * log / n) + 7 * log / (3 * (n - 1))) <= delta

    assert confirmed(rb.prove(claim, values(2), n=12, at={"delta": between(0.01, 0.5)})).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "arguments"),
    [
        (hoeffding, {"population": values(2), "at": {"t": between(0.1, 1)}, "constants": {"c": 3}}),
        (hoeffding, {"population": values(2, 0, 10)}),
        (lambda c: c.E(c.pn @ c.y) >= c.y[0], {"population": values(3)}),
        (lambda c: c.E(c.pn @ c.y) <= c.y[2], {"population": values(3)}),
        (lambda c: (c.y[0] == c.y[1]) * 1 <= 0, {"population": values(2)}),
        (lambda c, t=0.5: np.exp(-1e14 * (t - 0.123456789) ** 2) <= 0.5 + c.p[0], {"at": {"t": between(0, 1)}}),
        (lambda c, t=0.5: np.sqrt(c.p[0] + t) < np.sqrt(c.p[0] + 2 * t), {"at": {"t": between(0, 1)}}),
        (lambda c, t=0.5: (t >= Fraction(5, 7)) * c.p[0] <= 0.5, {"at": {"t": between(0, Fraction(5, 7))}}),
        (lambda c, s=0.5, t=0.5: s * c.p[0] <= t + 0.99, {"at": {"s": between(0, 1), "t": between(0, 1)}}),
        (lambda c: c.E(c.loss @ (c.q - c.pn)).max() <= abs(c.q - c.p).sum() / 2.1, {"family": STEPS}),
    ],
)
def test_a_counterexample_has_all_that_a_check_needs(claim, arguments, confirmed):
    found = rb.prove(claim, n=5, **arguments)
    assert found.verdict == "refuted" and is_violated(claim, confirmed(found))


@pytest.mark.parametrize(
    ("claim", "low"),
    [
        (lambda c, t=0.5: math.gamma(t) >= 0 * c.p[0], -0.9),
        (lambda c, t=0.5: c.p[0] <= (2 if np.minimum(t / t, 1) <= 5 else 0.5), 0),
        (lambda c, t=0.5: t * t > 0, 0),
    ],
)
def test_no_part_of_a_range_that_a_check_can_judge_is_passed_over(claim, low):
    found = rb.prove(claim, n=1, at={"t": between(low, 3.1)}, evaluations=2000)
    assert found.verdict == "refuted" and is_violated(claim, found)


def test_a_statistic_may_have_the_name_of_a_free_variable(confirmed):
    @rb.statistic(symmetric=True)
    def t(s):
        return int(s.counts[0])

    count = t

    def claim(cell, t=0.5):
        return cell.E(cell.of(count)) * t <= 2.1

    assert confirmed(rb.prove(claim, n=2, at={"t": between(0, 1)})).verdict == "proved"


def test_a_counterexample_may_need_a_fraction_that_no_float_stands_for():
    point = Fraction(12345678901, 98765432123)

    def claim(cell, t=0.5):
        return np.exp(t) * (t >= point) <= cell.p[0]

    found = rb.prove(claim, n=1, at={"t": between(0, point)})
    assert found.counterexample["at"] == {"t": point} and is_violated(claim, found)


def test_a_second_law_is_free_unless_it_is_given(confirmed):
    def shift(cell):
        return cell.E(cell.losses_of() @ cell.q) <= cell.E(cell.risk) + abs(cell.q - cell.p).sum() / 2 + 0.02

    found = confirmed(rb.prove(shift, family=rb.family("finite", functions=[[0], [1]]), n=5))
    assert found.verdict == "proved" and "with every second law q" in found.scope
    fixed = rb.worst(lambda cell: cell.q[0], rb.law("outcomes", y=[0, 1], test_mass=[1, 3]), n=1)
    assert fixed.high == pytest.approx(0.25) and rb.worst(lambda cell: cell.q[0], n=1).low == pytest.approx(1)


def test_cuts_follow_the_kinks_of_two_laws(confirmed):
    """The differences of two laws sum to 0, and one of them may vanish on a region that is still wide."""

    def shift(cell):
        return cell.E(cell.losses_of() @ cell.q) <= cell.E(cell.risk) + abs(cell.q - cell.p).sum() / 2 + 0.2

    family = rb.family("finite", losses=[[0, 1, 0], [1, 0, 0.5]])
    assert confirmed(rb.prove(shift, family=family, n=5, evaluations=5000)).verdict == "proved"


def test_a_supremum_runs_over_ranges_and_values_too(confirmed):
    def quantity(cell, t=0.5):
        return cell.Var(cell.pn @ cell.y) * t * (1 - t)

    found = confirmed(rb.worst(quantity, values(2, -1, 1), n=4, at={"t": between(0.1, 0.8)}))
    assert found.low <= 1 / 16 <= found.high <= 1.001 * found.low
    assert rb.evaluate(quantity, **found.witness).table["value"].item() == pytest.approx(found.low)
    assert "every t in [0.1, 0.8] and all laws on at most 2 values in [-1, 1]" in repr(found)


def test_only_a_mapping_with_between_is_a_range():
    def claim(cell, t=0.5, j: int = 0):
        return (0.3 < t < 0.4) * cell.p[j] <= 0

    assert rb.prove(claim, n=1, at={"t": (0, 1)}).verdict == "proved"
    assert rb.prove(claim, n=1, at={"t": between(0, 1)}).verdict == "refuted"
    assert list(rb.prove(claim, n=1, at={"j": between(0, 1)}).table["parameters"]) == [
        "t = 0.5, j = 0",
        "t = 0.5, j = 1",
    ]
    along = rb.claim(claim, along={"t": (0.1, 1)})
    assert repr(rb.prove(along, n=1)).startswith("claim is proved at n = 1, t = 0.5")


def test_where_keeps_to_some_laws(confirmed):
    def rare(cell):
        return cell.p[1] <= 0.2

    found = confirmed(rb.worst(lambda cell: cell.Var(cell.pn[1]), n=4, where=rare))
    assert found.low <= 0.04 <= found.high <= 0.04004 and "that meet the condition rare" in repr(found)
    excess = rb.worst(lambda c: c.E(c.estimation_error), family=STEPS, n=6, where=lambda c: c.margin >= 0.5)
    assert confirmed(excess).table["closed"].all() and excess.high < 0.14
    assert confirmed(rb.prove(lambda cell: cell.Var(cell.pn[1]) <= 0.04, n=4, where=rare)).verdict == "proved"


@pytest.mark.parametrize("relation", [operator.lt, operator.le, operator.gt, operator.ge])
@pytest.mark.parametrize("level", [0, 0.5, 1, 2])
def test_a_margin_is_compared_as_on_one_law(relation, level):
    """The hypothesis leaves one law, whose margin is 0, ½ or 1. One of its points may have no mass."""
    for masses in ([1, 1, 0, 2], [1, 3, 0, 0], [1, 0, 0, 3]):
        law = {"kind": "outcomes", "x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "mass": masses}

        def quantity(cell, masses=masses):
            return relation(cell.margin, level) * 1 if (4 * cell.p == masses).all() else None

        on_the_law = rb.evaluate(quantity, law, STEPS, 1).table["value"].item()
        assert rb.worst(quantity, law, STEPS, 1).high == pytest.approx(on_the_law)


median = rb.statistic(lambda s: float(np.median(s.y)), symmetric=True)


@pytest.mark.parametrize(
    ("claim", "arguments", "words"),
    [
        (lambda c: c.E(c.of(median)) <= 1, {"population": values(2)}, "cannot be bounded over free values"),
        (lambda c: c.E(c.rademacher) <= 1, {"population": values(2)}, "cannot be bounded over free values"),
        (lambda c: c.p[0] / 2 <= c.most_rademacher, {"population": values(2)}, "cannot be bounded over free values"),
        (lambda c, q=0.5: c.quantile(c.pn[0], q) <= 1, {"at": {"q": between(0.5, 0.9)}}, "cannot run over a range"),
        (hoeffding, {"at": {"t": between(-1, Fraction(1, 10**400))}}, "1e-100"),
        (hoeffding, {"population": values(2), "family": STEPS}, "without a family"),
        (hoeffding, {"population": {"kind": "outcomes", "y": between(0, 1)}}, "how many"),
        (hoeffding, {"at": {"t": between(1, 0)}}, "a lower and a higher"),
        (hoeffding, {"at": {"t": between(0, np.inf)}}, "finite"),
        (hoeffding, {"n": between(1, 5)}, "n"),
        (hoeffding, {"where": lambda c: c.pn[0] > 0}, "the law alone"),
        (hoeffding, {"where": lambda c: c.p > 0}, "one condition"),
        (hoeffding, {"where": lambda c: c.p.min() > 0.5}, "no law meets it"),
        (lambda c, t=0.5: c.p[0] <= int(t), {"at": {"t": between(0, 1)}}, "on a range"),
    ],
)
def test_what_is_refused(claim, arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        rb.prove(claim, **{"n": 3} | arguments)


@pytest.mark.parametrize(
    ("points", "n", "low", "high"), [(2, 6, 0.545792, 0.546082), (3, 5, 0.561343, 0.561904), (3, 10, 0.452787, 0.45324)]
)
def test_the_tail_of_the_estimation_error(points, n, low, high, confirmed):
    """The brackets come from a separate subdivision in floats."""
    family = rb.family("finite", functions=[[int(i >= j) for i in range(points)] for j in range(points + 1)])
    found = confirmed(rb.worst(lambda cell: cell.P(cell.estimation_error > 0.2), family=family, n=n, evaluations=5000))
    assert found.table["closed"].all() and found.low <= high and low - 1e-6 <= found.high


@pytest.mark.parametrize(
    "quantity",
    [
        lambda c: c.P(c.estimation_error >= 0.2),
        lambda c: c.P(c.estimation_error <= 0.2) * (c.L[0] - c.best_risk),
        lambda c: c.P(c.estimation_error == 0.25),
        lambda c: c.P(c.risk > 0.3) - c.P(c.risk >= 0.3) + c.L[1],
    ],
)
def test_cases_agree_with_a_search_without_them(quantity, confirmed, monkeypatch):
    by_cases = confirmed(rb.worst(quantity, family=STEPS, n=3, evaluations=20_000))
    monkeypatch.setattr("riskbounds.proofs.cases._LEAST_OUTCOMES", 99)
    plain = rb.worst(quantity, family=STEPS, n=3, evaluations=20_000)
    assert by_cases.table["closed"].all() and by_cases.low <= plain.high and plain.low <= by_cases.high


def test_a_law_on_an_edge_is_found_before_any_cut():
    grid = rb.law("outcomes", y=np.arange(11) / 10)
    found = rb.worst(lambda c: c.P(c.pn @ c.y - c.p @ c.y >= 0.3), grid, n=2, evaluations=1)
    assert found.low >= 0.49 - 1e-9


CONVEX = {
    "root": lambda c: (c.E(np.sqrt(c.pn @ c.y)), np.sqrt(c.p @ c.y)),
    "exponential": lambda c: (np.exp(c.p @ c.y), c.E(np.exp(c.pn @ c.y))),
    "entropy": lambda c: (c.E(scipy.special.entr(c.pn).sum()), scipy.special.entr(c.p).sum()),
    "reciprocal": lambda c: (1 / (1 + c.p[1]), c.E(1 / (1 + c.pn[1]))),
    "maximum": lambda c: (c.p.max(), c.E(c.pn.max())),
    "training error": lambda c: (c.E(c.train_error), c.best_risk),
    "variance": lambda c: (c.E(0), c.Var(np.sqrt(c.risk))),
    "estimation error": lambda c: (c.E(0), c.E(c.estimation_error)),
}


@pytest.mark.parametrize("name", CONVEX)
def test_convexity_and_signs_close_one_way_only(name, confirmed):
    def claim(cell, way=1):
        small, large = CONVEX[name](cell)[:: int(way)]
        return small <= large

    assert confirmed(rb.prove(claim, family=STEPS, n=4)).verdict == "proved"
    assert rb.prove(claim, family=STEPS, n=4, at={"way": -1}).verdict == "refuted"


def test_a_median_is_at_most_twice_the_mean(confirmed):
    assert confirmed(rb.prove(lambda c: c.quantile(c.pn @ c.y, 0.5) <= 2 * (c.p @ c.y), n=4)).verdict == "proved"


def test_a_bound_of_ten_to_the_minus_139_is_proved():
    assert rb.prove(hoeffding, n=1000, at={"t": 0.4}).verdict == "proved"


def test_a_hypothesis_keeps_the_regions_from_a_pole(confirmed):
    def claim(cell):
        if cell.p.min() >= 0.05:
            yield cell.E((cell.pn / cell.p).max()) <= 6

    assert confirmed(rb.prove(claim, family=STEPS, n=4, evaluations=3000)).verdict == "proved"


nearly_the_share = rb.statistic(lambda s: 0.9999999999999999 * s.counts[1] / s.n, symmetric=True)


@pytest.mark.parametrize(
    ("claim", "evaluations", "words"),
    [
        (hoeffding, 3, "budget ran out"),
        (lambda c: np.sqrt(c.p[0]) <= c.p[0] + 0.25, 5000, "sides meet at the masses 1/4, 3/4"),
        (lambda c: c.E(rb.kl(c.pn[0], c.p[0])) <= 0.5, 5000, "infinite or 0/0 at or near the masses"),
        (lambda c: c.P(c.of(nearly_the_share) >= 1) <= 0.5, 500, "which may be 1 or may not"),
    ],
)
def test_an_open_result_names_its_cause(claim, evaluations, words):
    found = rb.prove(claim, n=5, evaluations=evaluations)
    assert found.verdict == "open" and words in repr(found)
    assert ("budget" in repr(found)) == ("budget" in words)


def test_the_best_exponent_on_a_coin(confirmed):
    """At the worst t the event is k ≥ j for some j, so the best exponent is a least ratio over j and p."""
    p = np.linspace(1e-4, 1, 20_000)[:, None]
    t = np.arange(11) / 10 - p
    is_in_range = (t >= 0.1) & (t <= 0.9)
    truth = (-np.log(scipy.special.bdtrc(np.arange(11) - 1, 10, p)[is_in_range]) / (10 * t[is_in_range] ** 2)).min()
    found = confirmed(rb.best_constant(hoeffding, "c", COIN, n=10, at={"t": between(0.1, 0.9)}))
    assert found.proved <= truth <= found.refuted * (1 + 1e-6) and found.refuted <= 1.01 * found.proved
    assert is_violated(hoeffding, found)


def test_a_best_constant_may_lie_on_either_side_or_not_exist():
    def claim(cell, *, c=0.01, idle=1):
        return cell.Var(cell.pn[0]) <= c / cell.n

    found = rb.best_constant(claim, "c", n=[2, 3], tolerance=1e-4)
    assert found.refuted < 0.25 <= found.proved <= 1.0001 * found.refuted
    never = rb.best_constant(claim, "idle", n=2)
    assert (never.proved, never.closed) == (None, False) and "No value of idle was proved" in repr(never)
    with pytest.raises(ValueError, match="unknown constant"):
        rb.best_constant(claim, "d", n=2)


@pytest.mark.parametrize(
    ("claim", "population", "n", "at"),
    [
        ("bernstein_variance", rb.law("outcomes", y=[0, 0.5, 1]), 6, {"t": between(0.5, 5)}),
        ("missing_mass_tails", rb.law("outcomes", y=[0, 0.5, 1]), 6, {"epsilon": between(0.1, 0.5)}),
        ("sample_deviation", values(2), 10, {"delta": 0.5}),
    ],
)
def test_an_edge_along_which_no_event_changes_is_cut_in_the_end(claim, population, n, at):
    assert rb.prove(claim, population, n=n, at=at, evaluations=6000).verdict == "proved"
