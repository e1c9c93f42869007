"""The ascent over laws, alone, in a hunt and in a supremum."""

from random import Random

import numpy as np
import pytest

import riskbounds as rb
from riskbounds.formulas.ascent import ascend
from riskbounds.formulas.evaluators.floats import OnManyLaws
from riskbounds.hunts import climbing
from riskbounds.hunts.hunt import Hunt
from riskbounds.hunts.moves import Moves
from riskbounds.hunts.options import HuntOptions
from riskbounds.support.work import METER, Meter
from riskbounds.verdicts.premises import Premises
from riskbounds.verdicts.tracing import Branching, assertions, formulas_of

NO_STARTS, SIMPLEX = np.empty((0, 4)), [range(4)]

# A score on four outcomes, and its supremum.
SCORES = {
    "inside": (lambda p: np.prod(p ** np.arange(1, 5), axis=1), np.prod((np.arange(1, 5) / 10) ** np.arange(1, 5))),
    "on a face": (lambda p: p[:, 0] * p[:, 1] ** 2, 4 / 27),
    "only on a face": (lambda p: p[:, 0] * p[:, 1] ** 2 * np.where(p[:, 3] == 0, 2, 1), 8 / 27),
    "at a corner": (lambda p: p @ [1, 2, 4, 3], 4),
    "at a kink": (lambda p: np.minimum(p[:, 0], 3 * p[:, 2]), 3 / 4),
    "at a jump": (lambda p: p[:, 0] * p[:, 1] * (p[:, 0] + 2 * p[:, 2] < 0.3), 0.21),
    "beside NaN": (lambda p: np.where(p[:, 0] < 0.1, p[:, 0], np.nan), 0.1),
}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", SCORES)
def test_the_ascent_comes_close_to_the_supremum(name, seed):
    score, supremum = SCORES[name]
    summit = ascend(lambda laws: np.log(score(laws)), NO_STARTS, SIMPLEX, seed)
    assert score(summit.law[None])[0] == pytest.approx(supremum, rel=0.01)


def test_it_keeps_to_the_faces_and_counts_its_laws_and_its_work():
    def run():
        batches, meter = [], Meter()

        def score(laws):
            batches.append(laws)
            return laws[:, 0] * laws[:, 3] + laws[:, 1] * laws[:, 2]

        token = METER.set(meter)
        summit = ascend(score, np.array([[1.0, 0, 0, 1]]), [(0, 1), (1, 2, 3)], seed=3)
        METER.reset(token)
        return np.concatenate(batches), summit, meter.nanoseconds

    (laws, summit, work), (laws_again, _, work_again) = run(), run()
    assert not (laws[:, 0] * laws[:, 2:].sum(axis=1)).any() and laws.sum(axis=1) == pytest.approx(1)
    assert summit.laws_tried == len(laws) and summit.score == pytest.approx(0.25)
    assert np.array_equal(laws, laws_again) and work == work_again > 0


def test_it_stays_at_its_start_if_nothing_is_better():
    start = np.array([[0.1, 0.2, 0.3, 0.4]])
    assert ascend(lambda laws: 0 * laws[:, 0], start, SIMPLEX, 0).law == pytest.approx(start[0])
    assert ascend(lambda laws: np.nan * laws[:, 0], start, SIMPLEX, 0).score == -np.inf


def upper(cell):
    return cell.E(cell.estimation_error) <= 0.2 / cell.n


def lower(cell):
    return cell.P(cell.deviation < 0.2718) >= cell.best_risk + 0.4


def negative(cell):
    return cell.E(cell.train_error) - 0.4321 <= cell.best_risk - 0.3456


def branching(cell):
    if cell.best_risk < 0.2345:
        yield cell.P(cell.deviation > 0.1234) <= 3 * cell.best_risk + 0.01
    elif cell.n > 3:
        yield cell.E(cell.risk) <= 0.5678


@pytest.mark.parametrize("statement", [upper, lower, negative, branching])
def test_an_ascent_climbs_the_guide_of_the_search(statement):
    hunt = Hunt(rb.claim(statement), HuntOptions(n={"between": [1, 6]}), None, 0, 0.001, 1)
    scorer, moves = hunt.scorer, Moves(hunt.space, Random(0))
    for point in [moves.fresh() for _ in range(40)]:
        problem, _ = scorer.problems.on_any_law(point)
        asserted = assertions(scorer.claim, problem, Branching(problem.evaluator), Premises())
        law = climbing._masses_of_outcomes(point, "classification")[None]
        with np.errstate(all="ignore"):
            (guide,) = climbing.hardest_guides(asserted, OnManyLaws(formulas_of(asserted)).on(law), 1)
        assert guide == pytest.approx(scorer.score(point, 0).guide, abs=1e-5, nan_ok=True), point


ONE_CLASS = {"family": {"name": "finite", "functions": [[0, 0], [0, 1], [1, 1]]}, "n": 3, "evaluations": 300}


def excess(cell):
    return cell.E(cell.estimation_error)


def is_small(cell, *, c=1.0):
    return excess(cell) <= c


@pytest.mark.parametrize("constant", [None, "c"])
def test_a_hunt_over_the_laws_of_one_class_reaches_the_supremum(constant):
    found = rb.hunt(rb.claim(is_small), constant, **ONE_CLASS)
    worst = rb.worst(excess, None, ONE_CLASS["family"], 3)
    assert 0.999 * worst.low <= found.value <= worst.high
    laws = found._result.tally.laws_in_ascents
    assert found.evaluations == 300 and laws > 3000 and f"Ascents tried {laws:,} laws" in repr(found)


def test_a_statistic_that_reads_the_law_keeps_one_trace_for_each_law():
    gap = rb.statistic(lambda s: s.L[0] - s.Ln[0], range=(-1, 1), symmetric=True)
    found = rb.hunt(lambda cell: cell.E(cell.of(gap) ** 2) <= 1, **ONE_CLASS)
    assert found.value == pytest.approx(1 / 12) and not found.passed_over and "Ascents" not in repr(found)


def test_ascents_are_the_same_on_two_cores_and_from_a_record(tmp_path, monkeypatch):
    def outcome(**options):
        found = rb.hunt(upper, n=(1, 5), evaluations=300, **options)
        return repr(found), repr(found._result.tally)

    first = outcome(resume=tmp_path / "record")
    record = (tmp_path / "record").read_bytes()
    assert "laws_in_ascents=0" not in first[1] and outcome(cores=2) == first
    monkeypatch.setattr("riskbounds.hunts.record.write_bytes", None)  # so it cannot start afresh
    assert outcome(resume=tmp_path / "record") == first and (tmp_path / "record").read_bytes() == record


def test_the_lower_end_of_an_open_bracket_is_close_and_confirmed():
    closed, cut_short = (rb.worst(excess, None, ONE_CLASS["family"], 10, evaluations=most) for most in (None, 2))
    assert not cut_short.table["closed"][0] and 0.99 * closed.low <= cut_short.low <= closed.high
    assert rb.evaluate(excess, **cut_short.witness).table["value"][0] == pytest.approx(cut_short.low)
