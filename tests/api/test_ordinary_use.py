"""What people write first gives a verdict, or a message that says what to write."""

import numpy as np
import pytest
import scipy.special
import scipy.stats
from matplotlib.figure import Figure

import riskbounds as rb
from riskbounds.formulas.evaluators import exact

LAW, ONE = rb.law("points", eta=[0.2, 0.9]), rb.family("finite", functions=[[0]])


@pytest.mark.parametrize(
    "term",
    [
        lambda q: -q * np.log(q),
        lambda q: -(np.log(q) * q),
        lambda q: -q * np.log2(q) * np.log(2),
        lambda q: -scipy.special.xlogy(q, q),
        lambda q: -scipy.special.rel_entr(q, 1),
        scipy.special.entr,
    ],
)
def test_an_entropy_has_a_value_where_a_probability_is_zero(term):
    choice = rb.statistic(lambda s: int(s.Ln.argmin()), range=(0, 3), symmetric=True)

    def entropy(cell):
        return sum(term(cell.P(cell.of(choice) == j)) for j in range(4)) <= np.log(3)

    table = rb.check(entropy, LAW, "thresholds", [5, 200]).table
    assert table["left"].tolist() == pytest.approx([0.626739, 0], abs=1e-6)
    assert table["verdict"].tolist() == ["holds"] * 2


def test_an_estimate_without_a_value_loses_no_other_row():
    def claim(cell):
        rare = cell.P(cell.risk > 0.3)
        return rare / rare <= 2

    assert rb.check(claim, LAW, "thresholds", [1, 200], enumerate_up_to=0).table["left"].isna().tolist() == [
        False,
        True,
    ]


def test_a_large_cell_spends_nothing_on_digits_once_its_verdict_is_known(monkeypatch):
    def xu_raginsky(cell):
        r = np.exp(-cell.n * cell.Ln)
        r = r / r.sum()
        information = cell.E((r * np.log(r / cell.E(r))).sum())
        return cell.E(r @ (cell.L - cell.Ln)) <= np.sqrt(information / (2 * cell.n))

    monkeypatch.setattr(exact, "charge", (re_evaluated := []).append)
    (row,) = rb.check(xu_raginsky, LAW, "thresholds", 80).table.itertuples()
    assert (row.left, row.right, row.verdict) == (pytest.approx(1.3192727e-05), pytest.approx(0.00154186234), "holds")
    assert not any(re_evaluated)


def test_a_vote_of_step_functions_is_judged_on_the_line():
    def vote(s, wrapped=True):
        fits = [rb.erm(s.family, s.X[i::3], s.y[i::3]) for i in range(3)]

        def majority(X):
            return sum(fit.predict(X, s.k) for fit in fits) >= 2

        return rb.step_function([fit.classifier(s.k).cuts for fit in fits], majority) if wrapped else majority

    def median_threshold(s):
        cuts = [np.append(rb.erm(s.family, s.X[i::3], s.y[i::3]).classifier(1).cuts, np.nan)[0] for i in range(3)]
        return rb.step_function([np.median(cuts)], [0, 1])

    law = rb.law("line", pieces=2)
    X, y = law.sample(90)
    risks = [law.risk(rb.learner(one).fit(X, y, rb.family("thresholds"))) for one in (vote, median_threshold)]
    assert 0 < risks[0] == pytest.approx(risks[1])
    with pytest.raises(ValueError, match=r"rb\.step_function\(cuts, classifier\)"):
        rb.check(lambda cell: cell.E(cell.risk_of(lambda s: vote(s, False))) <= 1, law, "thresholds", 30)


def test_a_function_that_changes_between_its_cuts_is_refused():
    with pytest.raises(ValueError, match="where there is no cut"):
        rb.step_function([0.5], lambda X: X[:, 0] > 0.51)


def test_the_messages_lead_from_scipy_to_a_verdict():
    @rb.statistic(range=(0, 1), symmetric=True)
    def limit(s):
        errors = round(s.n * s.Ln[0])
        return 1.0 if errors == s.n else scipy.stats.beta.ppf(0.95, errors + 1, s.n - errors)

    def coverage(cell):
        return cell.P(cell.of(limit) < cell.best_risk) <= 0.05

    example = {"name": "one_function", "risk": 0.1}
    with pytest.raises(TypeError, match=r"inside an rb\.statistic"):
        rb.check(lambda cell: scipy.stats.beta.ppf(0.95, cell.n * cell.train_error, 1), example, n=50)
    with pytest.raises(ValueError, match=r"rb\.law\('points', eta=\[0\.1\]\), rb\.family\('finite', functions=\[\[0"):
        rb.check(coverage, example, n=50)
    (row,) = rb.check(coverage, rb.law("points", eta=[0.1]), ONE, 50).table.itertuples()
    assert (row.left, row.verdict) == (pytest.approx(0.0337859, abs=1e-7), "holds")


@pytest.mark.parametrize("learner", [rb.worst_erm, rb.gibbs()])
def test_a_learner_that_needs_the_law_says_so(learner):
    with pytest.raises(ValueError, match="needs the law"):
        learner.fit([0, 1], [0, 1], rb.family("thresholds"))


def four_bounds(cell, a=0.7):
    p, n, tail = cell.best_risk, cell.n, cell.P(cell.train_error >= a)
    yield (tail <= p / a).where("Markov")
    yield (tail <= p * (1 - p) / n / (a - p) ** 2).where("Chebyshev")
    yield (tail <= np.exp(-2 * n * (a - p) ** 2)).where("Hoeffding")
    yield (tail <= np.exp(-n * rb.kl(a, p))).where("kl")


@pytest.mark.parametrize("given", [{"n": 20, "at": {"a": {"between": [0.5, 1]}}}, {"n": [10, 20, 40]}])
def test_bounds_on_one_quantity_share_its_curve_and_each_is_named(given):
    axes = rb.check(four_bounds, {"name": "one_function", "risk": 0.5}, **given).plot(Figure().subplots())
    labels = [text.get_text() for text in axes.get_legend().get_texts()]
    assert [label.removeprefix("Upper bound, ") for label in labels if not label.startswith("Exact")] == [
        "Markov",
        "Chebyshev",
        "Hoeffding",
        "kl",
    ]
    assert len(labels) == len(axes.lines) == 5 and axes.get_xlim()[0] > 0.4
