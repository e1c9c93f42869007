"""What ``rb.check`` refuses, and how its result is shown."""

import math

import numpy as np
import pytest
import scipy.stats
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import riskbounds as rb

LAW = rb.law("points", mass=[1, 2], eta=[0.25, 0.9])
ONE = rb.law("points", eta=[0.1]), rb.family("finite", functions=[[0]])


def small_risk(cell, bound=0.5):
    return cell.E(cell.risk) <= bound


@rb.statistic(range=(0, 1))
def ones(s):
    return s.y.sum()


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (lambda cell: cell.E(cell.risk - np.mean(cell.risk)) <= 0, r"np\.mean would misread.*cell\.E"),
        (lambda cell: cell.risk.mean() <= 0, r"cell\.E"),
        (lambda cell: np.max(cell.risk) <= 0, r"cell\.largest"),
        (lambda cell: cell.risk.max() <= 0, r"cell\.largest"),
        (lambda cell: cell.quantile(cell.risk, 95) <= 0, r"q = 95;.*0\.95"),
        (lambda cell: cell.E(cell.trian_error) <= 0, "did you mean 'train_error'"),
        (lambda cell: cell.E(cell.of(lambda s: s.ln[0])) <= 0, "did you mean 'Ln'"),
        (lambda cell: cell.E(cell.risk_of(lambda s: s.law)) <= 0, "never sees the law"),
        (lambda cell: cell.E(cell.of(ones)) <= 0, r"gives [23]\.0, outside its range \[0, 1\], on the sample X = \["),
        (lambda cell: cell.E(cell.of(lambda s: s.X)) <= 0, "must return one number"),
        (lambda cell: cell.E(cell.of(rb.statistic(lambda s: s.y[0], symmetric=True))) <= 0, "is not symmetric"),
        (lambda cell: cell.E(cell.of(lambda s: np.random.default_rng().random())) <= 0, r"from s\.rng"),
        (lambda cell: cell.E(cell.of(rb.smallest_interval)) <= 0, r"cell\.risk_of"),
        (lambda cell: cell.E(cell.risk - cell.at(n=4).risk) <= 0, "different cells"),
        (lambda cell: cell.E(cell.at(n=4).risk) <= 0, "another cell"),
        (lambda cell: cell.P(0 < cell.risk < 1) <= 0, "no truth value"),
        (lambda cell: cell.P(cell.risk) <= 0, "takes an event"),
        (lambda cell: cell.risk <= 1, "must compare two numbers"),
        (lambda cell: float(cell.E(cell.risk)) <= 1, r"np\.sqrt"),
        (lambda cell: cell.E(cell.train_error / cell.train_error) <= 1, "NaN"),
        (lambda cell: cell.quantile(np.sqrt(cell.train_error - 0.1), 0.5) <= 1, "NaN"),
        (lambda cell: cell.E(cell.excess_risk(0)) <= 1, "whole_list=True"),
    ],
)
def test_a_mistake_in_a_claim_is_named(claim, message):
    with pytest.raises((TypeError, ValueError, AttributeError), match=message):
        rb.check(claim, LAW, "thresholds", 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"claim": "symetrization"}, "did you mean 'symmetrization'"),
        ({"population": "one_intervall"}, "did you mean 'one_interval'"),
        ({"family": "treshold"}, "did you mean 'thresholds'"),
        ({"n": None}, "give the sample size"),
        ({"n": [3, 0]}, r"n\[1\] = 0"),
        ({"k": 2}, "at most 1"),
        ({"at": {"bond": 1}}, "did you mean 'bound'"),
        ({"at": {"bound": []}}, "at.bound"),
        ({"level": 5}, "level = 5"),
    ],
)
def test_a_wrong_argument_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        rb.check(**{"claim": small_risk, "population": LAW, "family": "thresholds", "n": 3} | arguments)


def test_too_many_functions_are_refused_with_their_count():
    with pytest.raises(ValueError, match=r"has .*\d functions on the law's 128 points"):
        rb.check(lambda cell: cell.E(cell.sup(lambda L, Ln: L - Ln)) <= 1, "atoms_128", "intervals", 10, k=6)


def test_a_result_prints_as_a_table():
    assert repr(rb.check(lambda cell, t=0: cell.P(cell.train_error >= 1) <= t, *ONE, [2, 400], at={"t": 0.001})).split(
        "\n"
    )[1:] == [
        "n    k  at         left       right  verdict   samples",
        "2    1  t = 0.001  0.01    ≤  0.001  violated  all",
        "400  1  t = 0.001  1e-400  ≤  0.001  holds     all",
    ]


def test_an_estimate_prints_with_its_limits_and_what_would_settle_it():
    result = rb.check(lambda cell: cell.E(cell.train_error) <= 0.2, *ONE, 50, replicates=10, enumerate_up_to=0)
    row = result.table.iloc[0]
    assert f"[{row.left_low:.4g}, {row.left_high:.4g}]  ≤  0.2    unresolved  10 replicates" in repr(result)
    assert f"About {row.replicates_needed:,.0f} replicates" in repr(result)


def test_a_users_text_is_escaped_in_a_notebook():
    law = rb.law("points", name="<b>law", eta=[0.1])
    html = rb.check(lambda cell: small_risk(cell).where("<script>"), law, "thresholds", 2)._repr_html_()
    assert all(text in html for text in ("<table", "&lt;lambda&gt;", "&lt;b&gt;law", ">&lt;script&gt;</td>"))


@pytest.mark.parametrize(
    ("arguments", "label", "x"),
    [({"n": [2, 4]}, "Sample size n", [2, 4]), ({"n": 2, "at": {"bound": [0.6, 0.3]}}, "bound", [0.3, 0.6])],
)
def test_a_plot_shows_both_sides(arguments, label, x):
    result, axes = rb.check(small_risk, LAW, "thresholds", **arguments), Figure().subplots()
    assert isinstance(axes, Axes) and result.plot(axes) is axes
    assert (axes.get_xlabel(), list(axes.lines[0].get_xdata())) == (label, x)
    assert [sorted(line.get_ydata()) for line in axes.lines] == [
        sorted(result.table[side]) for side in ("left", "right")
    ]


def test_a_users_claim_gets_the_examples_and_versions_as_printed():
    @rb.claim
    def variance(cell):
        return cell.Var(cell.train_error) <= cell.best_risk * (1 - cell.best_risk) / cell.n

    @variance.as_printed
    def squared(cell):
        return cell.Var(cell.train_error) <= cell.best_risk**2 / cell.n

    example = {"name": "one_function", "risk": 0.3}
    right, wrong = (rb.check(variance, example, n=1000, as_printed=name).table.iloc[0] for name in (None, "squared"))
    assert (right.left, right.verdict, right.method) == (pytest.approx(0.21 / 1000), "holds", "exact")
    assert (wrong.variant, wrong.twin, wrong.verdict) == ("as_printed", "squared", "violated")
    with pytest.raises(ValueError, match="no samples for <statistic ones>"):
        rb.check(lambda cell: cell.E(cell.of(ones)) <= 1, example, n=5)


def test_one_function_is_exact_at_a_million_points():
    def chernoff(cell, t=0.5):
        return cell.P(cell.train_error >= t) <= np.exp(-cell.n * rb.kl(t, cell.best_risk))

    table = rb.check(chernoff, *ONE, 10**6, at={"t": [0.101, 0.5]}).table
    assert table[["verdict", "method"]].values.tolist() == [["holds", "exact"]] * 2
    assert table["left"][0] == pytest.approx(scipy.stats.binom.sf(100_999, 10**6, 0.1), rel=1e-9)
    far_tail = scipy.stats.binom.logpmf(500_000, 10**6, 0.1) + math.log(9 / 8)
    assert table["log_left"][1] == pytest.approx(far_tail, abs=1e-5)
