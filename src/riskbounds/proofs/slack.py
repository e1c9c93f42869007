"""How close the sides of a claim come. It is found by trying laws, so they may come closer still."""

import math
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from riskbounds.formulas.evaluators.floats import InFloats
from riskbounds.formulas.evaluators.ranges import stated_range
from riskbounds.proofs.domain import Candidate, Point, near, simplest
from riskbounds.proofs.question import Question, Score
from riskbounds.support.arrays import Floats
from riskbounds.verdicts.judge import Row, Sides
from riskbounds.verdicts.tracing import Assertion

_LOSS_FOR_SIMPLICITY = 5e-4
"""The share by which the ratio may grow for the sake of a simpler law: once in choosing it, and once in rounding it."""
_CLEARLY, _ROUNDING, _LEAST_SIDE = 1e-5, 1e-9, 1e-300
_MOST_VERDICTS = 4


class Slack(NamedTuple):
    """The ratio of the larger side to the smaller, as the engine finds it at one point."""

    ratio: float
    point: Point
    verdict: Row


def least_slack(question: Question, closest: Sequence[Candidate]) -> Slack | None:
    """The least that is found where both sides are positive and the bound is not vacuous. None if nowhere.

    ``closest`` are the places at which the proof saw the smallest differences between the sides.
    """
    near_closest = [point for candidate in closest for point in near(candidate)]
    start = max(closest, key=lambda candidate: candidate.value, default=None)
    slacks: list[Slack] = []
    for score in (_closeness, _closeness_within_the_samples):
        points = [*near_closest, question.climbed(score, start)]
        closeness = {point: question.scored(score, point) for point in points if question.domain.allows(point)}
        eligible = [point for point in closeness if not math.isnan(closeness[point])]
        if not eligible:
            break
        nearly_best = max(map(closeness.__getitem__, eligible)) - _LOSS_FOR_SIMPLICITY
        # Of the points that are nearly as close as any, those with the smallest weights come first.
        eligible.sort(key=lambda point: (-min(closeness[point], nearly_best), sum(map(sum, point))))
        for point in eligible[:_MOST_VERDICTS]:
            # Floats may put a point on the wrong side of a jump, and they do not know every vacuous bound.
            for tried in (_simplified(question, score, point, closeness[point] - _LOSS_FOR_SIMPLICITY), point):
                slacks += _slacks_at(question, tried)
                if any(-math.log(slack.ratio) >= nearly_best - _LOSS_FOR_SIMPLICITY - _ROUNDING for slack in slacks):
                    return min(slacks, key=attrgetter("ratio"))
    return min(slacks, key=attrgetter("ratio"), default=None)


def _simplified(question: Question, score: Score, point: Point, enough: float) -> Point:
    return simplest(point, lambda other: question.scored(score, other) >= enough)


def _closeness(assertion: Assertion, in_floats: InFloats) -> Floats:
    """The logarithm of the small side over the large, or NaN where a law does not count."""
    sides = Sides(assertion.inequality)
    small = in_floats(sides.small)[:, 0, 0]
    large = in_floats(sides.large)[:, 0, 0]
    floor, ceiling = stated_range(sides.left)
    says_something = large < ceiling if sides.is_upper_bound else small > floor
    are_positive = (small > _LEAST_SIDE) & (large > 0) & np.isfinite(large)
    return np.where(says_something & are_positive, np.minimum(np.log(small) - np.log(large), 0), np.nan)


def _closeness_within_the_samples(assertion: Assertion, in_floats: InFloats) -> Floats:
    """The same, but a bound on a mean or a quantile counts only where some sample passes it. It is then not vacuous."""
    sides = Sides(assertion.inequality)
    left = sides.left
    while left.kind in ("bounded", "ranged"):
        left = left.operands[0]
    if left.kind not in ("mean", "quantile"):
        return _closeness(assertion, in_floats)
    bound = in_floats(sides.right)
    excess = in_floats(left.operands[0]) - bound  # laws × samples × 1
    passes = (excess if sides.is_upper_bound else -excess) > _CLEARLY * abs(bound)
    can_occur = in_floats(left.operands[1]) > 0
    return np.where((passes & can_occur).any(axis=(1, 2)), _closeness(assertion, in_floats), np.nan)


def _slacks_at(question: Question, point: Point) -> list[Slack]:
    """One for each inequality that counts there."""
    rows = question.rows(point) if question.domain.allows(point) else None
    slacks = [
        Slack(max(row["left"], row["right"]) / min(row["left"], row["right"]), point, row)
        for row in rows or ()
        if row["verdict"] == "holds" and min(row["left"], row["right"]) > _LEAST_SIDE
    ]
    return [slack for slack in slacks if slack.ratio < math.inf]
