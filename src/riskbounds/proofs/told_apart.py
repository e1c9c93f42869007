"""How many outcomes a claim can tell apart. It is found by trying laws in floats, so the claim may tell more apart."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from riskbounds.proofs.domain import Point
from riskbounds.proofs.question import Question
from riskbounds.support.arrays import Floats
from riskbounds.verdicts.tracing import meets

_RANDOM_LAWS = 16
_SHARES_MOVED = (0.1, 1.0)
"""A small move may keep a hypothesis true, and only a whole one changes the samples that can occur."""
_ROUNDING = 1e-9


def outcomes_told_apart(question: Question, telling_point: Point | None) -> int:
    """The most outcomes of one law between any two of which a move of mass changes a side.

    ``telling_point`` is tried beside random laws, which may all miss a rare event or a hypothesis.
    """
    counts = []
    for face in question.domain.faces:
        points = _points_on(face, question, telling_point)
        sides = _sides(question, points)
        distinct = set(face)
        for pair in combinations(face, 2):
            if set(pair) <= distinct and not _differ(question, points, sides, pair):
                distinct.remove(pair[1])
        counts.append(len(distinct))
    return max(counts)


def _points_on(face: Sequence[int], question: Question, telling_point: Point | None) -> Floats:
    """A row of weights for each point. Some of the laws leave outcomes out."""
    rng = np.random.default_rng(0)
    sizes = question.domain.sizes
    points = rng.exponential(size=(_RANDOM_LAWS, sum(sizes)))
    is_kept = np.isin(np.arange(sizes[0]), face) & (rng.random((_RANDOM_LAWS, sizes[0])) < 0.8)
    points[:, : sizes[0]] *= is_kept
    points = points[is_kept.any(axis=1)]
    if telling_point and {j for j, weight in enumerate(telling_point[0]) if weight} <= set(face):
        shares = [weight / sum(weights) for weights in telling_point for weight in weights]
        points = np.vstack([points, shares])
    return points


def _differ(question: Question, points: Floats, sides: Floats, pair: tuple[int, int]) -> bool:
    """Only a point that meets the conditions both before and after a move counts."""
    allowance = _allowance(question, sides)
    for (source, target), share in product([pair, pair[::-1]], _SHARES_MOVED):
        moved = points.copy()
        moved[:, target] += share * points[:, source]
        moved[:, source] *= 1 - share
        with np.errstate(invalid="ignore"):
            if (abs(_sides(question, moved) - sides) > allowance).any():
                return True
    return False


def _allowance(question: Question, sides: Floats) -> Floats:
    """For rounding. A side may be all rounding beside the other, unless it is a probability, where nothing cancels."""
    sizes = np.max(abs(sides), axis=2, keepdims=True, where=np.isfinite(sides), initial=0)
    nodes = [(inequality.left.node, inequality.right.node) for inequality, _ in question.assertions]
    is_probability = np.array([[[side.kind == "probability"] for side in both] for both in nodes])
    return _ROUNDING * np.where(is_probability, sizes, sizes.max(axis=1, keepdims=True))


def _sides(question: Question, points: Floats) -> Floats:
    """Assertions × their two sides × points, with NaN at the points that do not meet an assertion's conditions."""
    sides = np.empty((len(question.assertions), 2, len(points)))
    with np.errstate(all="ignore"):
        in_floats = question.in_floats_at(points)
        for of_assertion, (inequality, conditions) in zip(sides, question.assertions, strict=True):
            is_meant = meets(conditions, in_floats)
            of_assertion[0] = np.where(is_meant, in_floats(inequality.left.node)[:, 0, 0], np.nan)
            of_assertion[1] = np.where(is_meant, in_floats(inequality.right.node)[:, 0, 0], np.nan)
    return sides
