"""How much a proof shows: how close its sides come, and how many outcomes its claim can tell apart.

Both are found by trying laws, and no verdict rests on them. Each errs on the modest side: the sides may come closer
than the slack says, and a claim may tell more outcomes apart.
"""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from riskbounds.formulas.evaluators.floats import InFloats
from riskbounds.formulas.evaluators.ranges import stated_range
from riskbounds.proofs.domain import Candidate, Point, near, simplest
from riskbounds.proofs.question import Question
from riskbounds.support.arrays import Floats
from riskbounds.verdicts.judge import Sides
from riskbounds.verdicts.tracing import Assertion, meets

_LOSS_FOR_SIMPLICITY = 5e-4
"""The share by which the ratio may grow for the sake of a simpler law: once in choosing it, and once in rounding it."""
_ROUNDING = 1e-9
_RANDOM_LAWS, _MOST_VERDICTS = 32, 4


class Slack(NamedTuple):
    """The ratio of the larger side to the smaller, as the engine finds it at one point."""

    ratio: float
    point: Point


def least_slack(question: Question, closest: Sequence[Candidate]) -> Slack | None:
    """The least that is found where both sides are positive and the bound is not vacuous. None if nowhere.

    ``closest`` are the places at which the proof saw the smallest differences between the sides.
    """
    summit = question.climbed(_closeness, max(closest, key=lambda candidate: candidate.value, default=None))
    points = [*(point for candidate in closest for point in near(candidate)), summit]
    closeness = {point: question.scored(_closeness, point) for point in points if question.domain.allows(point)}
    eligible = [point for point in closeness if not math.isnan(closeness[point])]
    best: Slack | None = None
    for point in _closest_first(eligible, closeness)[:_MOST_VERDICTS]:
        enough = closeness[point] - _LOSS_FOR_SIMPLICITY
        # Floats may put a point on the wrong side of a jump, and they do not know every vacuous bound.
        for tried in (_simplified(question, point, enough), point):
            slack = _slack_at(question, tried)
            if slack and (best is None or slack.ratio < best.ratio):
                best = slack
            if best and -math.log(best.ratio) >= enough - _ROUNDING:
                return best
    return best


def _closest_first(points: list[Point], closeness: dict[Point, float]) -> list[Point]:
    """Of those that are nearly as close as any, the ones with the smallest weights come first."""
    nearly = max((closeness[point] for point in points), default=0) - _LOSS_FOR_SIMPLICITY
    return sorted(points, key=lambda point: (-min(closeness[point], nearly), sum(map(sum, point))))


def _simplified(question: Question, point: Point, enough: float) -> Point:
    return simplest(point, lambda other: question.scored(_closeness, other) >= enough)


def _closeness(assertion: Assertion, in_floats: InFloats) -> Floats:
    """The logarithm of the small side over the large, or NaN where a law does not count."""
    sides = Sides(assertion.inequality)
    small = in_floats(sides.small)[:, 0, 0]
    large = in_floats(sides.large)[:, 0, 0]
    floor, ceiling = stated_range(sides.left)
    says_something = large < ceiling if sides.is_upper_bound else small > floor
    are_positive = (small > np.finfo(float).tiny) & (large > 0) & np.isfinite(large)
    return np.where(says_something & are_positive, np.minimum(np.log(small) - np.log(large), 0), np.nan)


def _slack_at(question: Question, point: Point) -> Slack | None:
    rows = question.rows(point) if question.domain.allows(point) else None
    ratios = [
        max(row["left"], row["right"]) / min(row["left"], row["right"])
        for row in rows or ()
        if row["verdict"] == "holds" and min(row["left"], row["right"]) > 0
    ]
    return Slack(min(ratios), point) if ratios else None


def outcomes_told_apart(question: Question, telling_point: Point | None) -> int:
    """The most outcomes of one law between any two of which a move of mass changes what is asserted.

    ``telling_point`` is tried beside random laws, which may all miss a rare event.
    """
    counts = []
    for face in question.domain.faces:
        points = _points_on(face, question, telling_point)
        distinct = set(face)
        for first, second in combinations(face, 2):
            if {first, second} <= distinct and _are_alike(question, points, first, second):
                distinct.remove(second)
        counts.append(len(distinct))
    return max(counts)


def _points_on(face: Sequence[int], question: Question, telling_point: Point | None) -> Floats:
    """A row of weights for each point. Some of the laws leave outcomes out."""
    rng = np.random.default_rng(0)
    sizes = question.domain.sizes
    points = rng.exponential(size=(_RANDOM_LAWS, sum(sizes))) ** 2
    is_kept = np.isin(np.arange(sizes[0]), face) & (rng.random((_RANDOM_LAWS, sizes[0])) < 0.8)
    points[:, : sizes[0]] *= is_kept
    points = points[is_kept.any(axis=1)]
    if telling_point and {j for j, weight in enumerate(telling_point[0]) if weight} <= set(face):
        shares = [weight / sum(weights) for weights in telling_point for weight in weights]
        points = np.vstack([points, shares])
    return points


def _are_alike(question: Question, points: Floats, first: int, second: int) -> bool:
    """Whether nothing changes when either of the two outcomes gets the mass of both."""
    before = _all_sides(question, points)
    sizes = np.max(abs(before), axis=1, keepdims=True, where=np.isfinite(before), initial=0)
    for source, target in ((first, second), (second, first)):
        moved = points.copy()
        moved[:, target] += moved[:, source]
        moved[:, source] = 0
        if not np.allclose(_all_sides(question, moved), before, rtol=0, atol=_ROUNDING * sizes, equal_nan=True):
            return False
    return True


def _all_sides(question: Question, points: Floats) -> Floats:
    """A row for each side of each assertion, with NaN at the points that do not meet its conditions."""
    rows = []
    with np.errstate(all="ignore"):
        in_floats = question.in_floats_at(points)
        for inequality, conditions in question.assertions:
            is_meant = meets(conditions, in_floats)
            for side in (inequality.left.node, inequality.right.node):
                values = np.where(is_meant, in_floats(side)[:, 0, 0], np.nan)
                rows.append(np.broadcast_to(values, len(points)))
    return np.array(rows)
