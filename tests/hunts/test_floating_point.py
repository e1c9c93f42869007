"""The floating-point evaluation that guides a hunt agrees with the rigorous one, whatever it reuses."""

from random import Random

import numpy as np
import pytest

import riskbounds as rb
from riskbounds.formulas.evaluators.floats import OnManyLaws
from riskbounds.hunts import reuse
from riskbounds.hunts.climbing import with_masses
from riskbounds.hunts.hunt import Hunt
from riskbounds.hunts.moves import Moves
from riskbounds.hunts.options import HuntOptions
from riskbounds.verdicts.claim import SETTINGS
from riskbounds.verdicts.premises import Premises
from riskbounds.verdicts.rows import inequalities
from riskbounds.verdicts.tracing import Branching, assertions, formulas_of


@rb.learner(symmetric=True)
def even_ties(s):
    return rb.mixture(s.Ln <= s.Ln.min() + 1e-12)


@rb.learner
def last_label(s):
    return (s.y[-1] + s.y.mean()) / 2


@rb.statistic(range=(-1, 1), symmetric=True)
def first_gap(s):
    return s.L[0] - s.Ln[0]


def of_one_model(cell, on, reads_the_law):
    first, second = cell.split(cell.n, 2)
    yield from (cell.log_size, cell.L.sum(), cell.E(cell.Ln.max()), cell.E(cell.losses_of() @ cell.q))
    yield from (cell.E(abs(cell.pn - cell.q).sum()), cell.E(cell.weights_of(rb.gibbs(2)) @ cell.L))
    yield from (cell.E(cell.risk_of(even_ties)), cell.quantile(cell.risk, 0.37))
    if reads_the_law:
        yield cell.E(cell.of(first_gap) ** 2)
    yield cell.E(cell.leave_one_out()) if cell.n > 1 else 0
    yield cell.Var(first.weights_of() @ second.Ln)
    yield cell.P(cell.ever(lambda now: now.deviation > 0.2718))
    yield cell.P(cell.train_error >= 0.5)
    if on in (None, "regression", "classification"):
        yield from (cell.E(cell.risk_of(last_label)), cell.E(cell.predictions_of() @ cell.p))


def of_any_cell(cell):
    yield from (cell.bayes_risk, np.sum(cell.best_risk), cell.largest(cell.absolute_deviation))
    for x in (cell.risk, cell.train_error, cell.estimation_error, cell.rademacher, cell.risk_of(rb.worst_erm)):
        yield cell.E(x if cell.k else x.sum())


def scorer_of(on, whole_list=False, reads_the_law=True, **options):
    @rb.claim(on=on, whole_list=whole_list)
    def everything(cell):
        zero = cell.E(0)
        for value in [*of_any_cell(cell), *(() if whole_list else of_one_model(cell, on, reads_the_law))]:
            yield zero + value <= 20

    hunt = Hunt(everything, HuntOptions(n={"between": [1, 3]}, **options), None, 0, 0.001, 1)
    hunt.space.columns = hunt.space.columns[:4]
    return hunt.scorer


def walk(space, steps):
    """Fresh cases, each followed by changes that mostly keep its class."""
    moves, point = Moves(space, Random(0)), None
    for step in range(steps):
        space.second_law = space.free_law and step >= steps // 2
        yield (point := moves.changed(point, None) if step % 3 else moves.fresh())


def left_sides(scorer, point, rigorous=True):
    runs = scorer.runs(point, 2, 0, rigorous)
    found = inequalities(runs.statement({}), runs.problem, 0.5)
    assert found and not any(sampled for _, sampled in found)
    return [float(runs.problem.evaluator.value(one.left.node)) for one, _ in found]


@pytest.mark.parametrize("whole_list", [False, True])
@pytest.mark.parametrize("on", SETTINGS)
def test_floats_agree_with_the_rigorous_evaluation(on, whole_list):
    scorer = scorer_of(on, whole_list)
    for point in walk(scorer.problems.space, 24):
        rough = left_sides(scorer, point, rigorous=False)
        assert rough == pytest.approx(left_sides(scorer, point), abs=1e-9), point


def some_laws(outcomes, support, is_classification, rng):
    """Equal masses, and random ones. In classification some of those leave out a label at some points."""
    weights = np.zeros((5, outcomes))
    weights[:, support] = rng.integers(1, 9, (5, len(support)))
    weights[0, support] = 1
    if is_classification:
        for by_label in weights[2:].reshape(-1, 2):
            if by_label.all() and rng.random() < 0.6:
                by_label[rng.integers(2)] = 0
    return weights / weights.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("whole_list", [False, True])
@pytest.mark.parametrize("on", SETTINGS)
def test_floats_on_many_laws_agree_with_the_rigorous_evaluation_on_each(on, whole_list):
    scorer = scorer_of(on, whole_list, reads_the_law=False)
    space, rng = scorer.problems.space, np.random.default_rng(0)
    space.second_law = True
    moves = Moves(space, Random(0))
    for point in [moves.fresh() for _ in range(6)]:
        problem, _ = scorer.problems.on_any_law(point)
        asserted = assertions(scorer.claim, problem, Branching(problem.evaluator), Premises())
        pair = problem.pair
        laws = some_laws(len(pair.outcomes.y), pair.atoms.outcome, space.setting == "classification", rng)
        in_floats = OnManyLaws(formulas_of(asserted)).on(laws)
        with np.errstate(all="ignore"):
            sides = [np.broadcast_to(in_floats(inequality.left.node).ravel(), len(laws)) for inequality, _ in asserted]
        for law, rough in zip(laws, np.transpose(sides), strict=True):
            case = with_masses(point, tuple(law), space.setting)
            assert rough == pytest.approx(left_sides(scorer, case), abs=1e-6), case  # a case has eight digits


@pytest.mark.parametrize(("on", "options"), [*((on, {}) for on in SETTINGS), (None, {"family": "thresholds"})])
def test_scores_and_work_do_not_depend_on_what_is_kept(on, options, monkeypatch):
    def scores(order):
        scorer = scorer_of(on, reads_the_law=on == "losses", **options)
        scored = {i: repr(scorer.score(points[i], i, climbs=i % 3 == 1)) for i in order}
        return scored, scorer.problems._reused.nbytes

    points = list(walk(scorer_of(on, **options).problems.space, 18))
    (forwards, held), (backwards, _) = scores(range(18)), scores(range(17, -1, -1))
    monkeypatch.setattr(reuse, "MOST_BYTES", 0)
    assert forwards == backwards and scores(range(18)) == (forwards, 0) and held > 0


ONE_CLASS = {"family": {"name": "finite", "functions": [[0, 0], [0, 1]]}, "n": 4, "evaluations": 200}


def test_a_learner_runs_once_on_each_sample_for_all_laws(capsys):
    @rb.learner(symmetric=True)
    def noisy(s):
        print(end=".")
        return s.y.mean()

    found = rb.hunt(lambda cell: cell.E(cell.risk_of(noisy)) <= 0.9, **ONE_CLASS)
    assert found.value == pytest.approx(0.5 / 0.9) and 35 < len(capsys.readouterr().out) < 35 * 200 / 5


LEVEL = 0.0


@rb.learner(symmetric=True)
def constant_at_level(s):
    return LEVEL + 0 * s.pn[0]


def through_a_global(cell):
    global LEVEL
    LEVEL = float(cell.p[0])
    return cell.E(cell.risk_of(constant_at_level))


def through_its_cell(cell):
    return cell.E(cell.risk_of(rb.learner(lambda s: float(cell.p[0]), symmetric=True)))


def through_the_law(cell):
    at_level = rb.statistic(lambda s: abs(s.p[0] - np.array([0, 1, 0, 1])) @ s.p, range=(0, 1), symmetric=True)
    return cell.E(cell.of(at_level))


@pytest.mark.parametrize("risk", [through_a_global, through_its_cell, through_the_law])
def test_a_function_that_follows_the_law_is_not_reused(risk):
    def claim(cell):
        return risk(cell) + 1 <= abs(cell.p[0] - cell.y) @ cell.p + 1

    scores = [score for _, score in rb.hunt(claim, **ONE_CLASS | {"n": 1, "evaluations": 60})._result.tally.trace]
    assert np.nanmax(np.abs(scores)) < 1e-9


@pytest.mark.parametrize(
    "parts",
    [
        {"eta": {"between": [0, 1], "shape": 2}},
        {"eta": {"between": [0, 1], "shape": 2}, "mass": {"between": [0, 3], "shape": 2}},
        {"eta": [{"between": [0, 1.2]}, 0.3], "mass": [1, 2]},
        {"eta": [0.1, 0.7]},
    ],
)
def test_floats_agree_on_a_given_population_and_refuse_the_same_cases(parts):
    claim = rb.claim(lambda cell: cell.E(cell.risk) + cell.E(cell.deviation**2) + 2 <= 1 - cell.bayes_risk)
    options = HuntOptions(population={"kind": "points"} | parts, family="thresholds", n={"between": [1, 4]})
    hunt = Hunt(claim, options, None, 0, 0.001, 1)
    moves = Moves(hunt.space, Random(0))
    for point in [moves.fresh() for _ in range(60)]:
        rough, rigorous = (hunt.scorer.score(point, 0, rigorous=is_rigorous) for is_rigorous in (False, True))
        assert rough.trouble == rigorous.trouble
        assert rough.value == pytest.approx(rigorous.value, abs=1e-9, nan_ok=True)
