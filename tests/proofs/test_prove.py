"""What ``rb.prove`` and ``rb.worst`` say, and what they refuse."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.special import xlogy
from sklearn.neighbors import KNeighborsClassifier

import riskbounds as rb
from riskbounds.api.all_laws import Request
from riskbounds.proofs.laws import Case

STEPS = rb.family("finite", functions=[[0, 0], [0, 1], [1, 1]])
THREE = rb.law("outcomes", y=[0, 0.5, 1])


def test_a_counterexample_is_short_and_violates_the_claim_in_a_check():
    found = rb.prove("symmetrization", family=STEPS, n=[1, 8], constants={"factor": 1})
    assert found.verdict == "refuted" and sum(found.counterexample["population"]["mass"]) <= 10
    assert rb.check("symmetrization", **found.counterexample).table["verdict"].tolist() == ["violated"]


def test_a_proof_names_what_it_covers():
    found = rb.prove("finite_class", family=STEPS, n=[5, 6], at={"delta": 0.2})
    assert repr(found).startswith(
        "finite_class is proved at n = 5, 6, delta = 0.2, over all laws on the outcomes (x, y) ="
    )
    assert found.counterexample is None and found.table["vacuous"].tolist() == [False, False]
    assert "vacuous" in repr(rb.prove("vc_inequality", family=STEPS, n=3))


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (lambda c: c.E(c.pn @ c.y) == c.p @ c.y, "proved"),
        (lambda c: c.E(c.pn @ c.y) < c.p @ c.y, "refuted"),
        (lambda c: c.E(c.pn @ c.y) <= c.p @ c.y - Fraction(1, 10**40), "refuted"),
        (lambda c: c.Var(c.pn @ c.y) <= Fraction(1, 4) / c.n, "proved"),
        (lambda c: c.Var(c.pn @ c.y) < Fraction(1, 4) / c.n, "refuted"),
        (lambda c: c.P(c.pn @ c.y > c.p @ c.y) < 1, "proved"),
        (lambda c: c.P(c.pn @ c.y >= c.p @ c.y) < 1, "refuted"),
        (lambda c: c.E(c.pn[0]) > 0 if c.p[0] > 0 else None, "proved"),
        (lambda c: c.E(c.pn[0]) > 0, "refuted"),
        (lambda c: c.E((1 / (c.p - [0, 2, 2]))[0]) <= 2, "refuted"),
        (lambda c: c.P(np.maximum(c.p[1] - c.pn[1], 0) > 0.3) <= 0.5, "proved"),
        (lambda c: c.largest(c.pn[2]) <= 0 if c.p[2] == 0 else c.largest(c.pn[2]) >= 1, "proved"),
        (lambda c: c.E(c.pn[0]) <= 0.3 if c.p @ c.y == Fraction(7, 10) else None, "proved"),
        (lambda c: c.E(c.pn[0]) < Fraction(3, 10) if c.p @ c.y == Fraction(7, 10) else None, "refuted"),
    ],
)
def test_equalities_corners_and_hypotheses(claim, verdict):
    assert rb.prove(claim, THREE, n=3).verdict == verdict


def test_a_hypothesis_on_a_face_is_the_same_as_realizable():
    def risk(cell):
        return cell.E(cell.risk) if cell.best_risk == 0 else None

    by_branch, by_option = rb.worst(risk, family=STEPS, n=4), rb.worst(risk, family=STEPS, n=4, realizable=True)
    assert by_branch.low <= by_option.high and by_option.low <= by_branch.high <= 1.001 * by_branch.low
    assert by_option.low <= 4**4 / 5**5 <= by_option.high
    assert rb.evaluate(risk, **by_branch.witness).table["low"][0] == pytest.approx(by_branch.low)


def test_when_the_budget_runs_out_the_bracket_is_wide_and_right():
    def tail(cell):
        return cell.P(cell.deviation > 0.3)

    found = rb.worst(tail, family=STEPS, n=10, evaluations=300)
    assert found.low <= 0.1177 < 0.1186 <= found.high and not found.table["closed"][0]
    proof = rb.prove(lambda cell: tail(cell) <= 0.12, family=STEPS, n=10, evaluations=300)
    assert proof.verdict == "open" and proof.low < 0 < proof.high and proof.remaining.shape[1:] == (4, 4)
    assert "The budget ran out" in repr(proof)


def test_edges_that_coincide_do_not_stall_the_search():
    found = rb.worst(lambda cell: cell.P(cell.deviation > 0.25), family=STEPS, n=4, tolerance=0.01)
    assert found.high <= 1.01 * found.low


def test_any_learner_that_draws_nothing_works():
    def risk(cell):
        return cell.E(cell.risk_of(KNeighborsClassifier(1)) - 2 * cell.bayes_risk)

    found = rb.worst(risk, rb.law("points", eta=[0.5, 0.5]), "thresholds", n=[1, 2])
    assert found.low[0] <= 1 / 2 <= found.high[0] and found.low[1] <= 1 / 4 <= found.high[1]
    assert len(found.plot().lines) and found.table["n"].tolist() == [1, 2]


def test_a_second_law_is_held_fixed_and_named():
    law = rb.law("outcomes", x=[0, 0, 1, 1], y=[0, 1, 0, 1], test_mass=[1, 0, 0, 3])
    found = rb.prove(lambda cell: cell.E(cell.losses_of() @ cell.q) <= 0.75, law, STEPS, n=2)
    assert found.verdict == "proved" and "q fixed at 1/4, 0, 0, 3/4" in repr(found)


@pytest.mark.parametrize(
    ("quantity", "options", "words"),
    [
        (lambda c: c.E(c.of(lambda s: s.L[0])), {}, "reads the law.*cell.L"),
        (lambda c: c.E(c.of(lambda s: s.law.bayes_risk)), {}, "reads the law"),
        (lambda c: c.E(c.of(lambda s: 0 if c.p[0] < 0.5 else 1)), {}, "branches on the law"),
        (lambda c: float(c.best_risk), {}, "np.sqrt"),
        (lambda c: c.E(c.risk_of(lambda s: s.rng.integers(2))), {}, "draws at random"),
        (lambda c: c.E(c.risk_of(lambda s: np.random.rand())), {}, "random generator"),  # noqa: NPY002
        (lambda c: c.E(c.risk), {"n": [2, 10**6]}, "too many samples"),
        (lambda c: c.E(c.risk), {"family": "thresholds"}, "no points of its own"),
        (lambda c: c.E(c.risk), {"population": rb.law("line", pieces=2)}, "finitely many outcomes"),
        (lambda c: c.E(c.risk), {"population": rb.law("outcomes", y=range(13))}, "at most 12 outcomes"),
        (lambda c: c.E(c.risk) if c.best_risk > 1 else None, {}, "has no value"),
    ],
)
def test_what_cannot_be_bounded_is_refused(quantity, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        rb.worst(quantity, **{"family": STEPS, "n": 2} | options)


def test_a_claim_that_asserts_nothing_is_not_proved():
    with pytest.raises(ValueError, match="nothing to prove"):
        rb.prove("hoeffding", family=STEPS, n=3)


def test_a_claim_without_a_value_is_not_proved():
    with pytest.raises(ValueError, match="has no value at the masses"):
        rb.prove(lambda cell: cell.E(np.sqrt(cell.p[1] - Fraction(1, 2))) <= 0.8, n=2)
    with pytest.raises(ValueError, match="has no value at the masses"):
        rb.prove(lambda cell: xlogy(cell.p[0], cell.p[1] - 0.5) <= 1, n=1)


def test_a_proof_says_that_it_leaves_out_an_inner_law_without_a_value():
    found = rb.prove(lambda cell: np.minimum((cell.p[1] - 0.37) / (cell.p[1] - 0.37), 1) <= 2, n=1)
    assert "may have no value at some laws" in str(found)


def test_the_sentence_has_the_value_and_the_one_model_of_the_proof():
    found = rb.prove(lambda cell, c=1: cell.E(cell.p[0] * cell.p[1]) < c, n=2, at={"c": 0.2500001})
    assert "is proved at n = 2, c = 0.2500001" in repr(found)
    found = rb.worst(lambda cell: cell.best_risk, rb.law("outcomes", x=[0, 1, 2], y=[1, 0, 1]), "intervals", n=[1, 3])
    assert "model 2" in repr(found) and max(found.high) < 1e-9


def test_a_statistic_that_holds_its_cell_is_never_reused_for_another_law():
    def statement(cell):
        return [cell.E(cell.of(lambda s: float(cell.p[0]))) <= 1]

    (laws,) = Request.of(1).spaces(None, None)
    assert [laws.judged(statement, Case((1, j)))[0]["left"] for j in range(1, 30)] == pytest.approx(
        1 / np.arange(2, 31)
    )


def test_the_printout_says_why_a_proof_is_open_and_that_one_has_hypotheses():
    def moment(cell):
        return cell.E(np.exp(cell.n * rb.kl(cell.pn[0], cell.p[0]))) <= 3

    assert "infinite or 0/0" in repr(rb.prove(moment, n=2, evaluations=2000))
    assert "its hypotheses" in repr(rb.prove(lambda cell: moment(cell) if cell.p.min() >= 0.1 else None, n=2))


def test_curves_on_the_same_axes_all_stay_in_view():
    small, large = (rb.worst(lambda cell, c=c: c * cell.E(cell.train_error), family=STEPS, n=[2, 4]) for c in (1, 50))
    axes = small.plot(large.plot(label="Large"), label="Small")
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["Large", "Small"]
    assert axes.get_ylim()[0] < min(small.low) and max(large.high) < axes.get_ylim()[1]
    assert len({line.get_color() for line in axes.lines}) == 2
