"""A lower bound on the Bayes risk of a prior, which no rule's worst case is below. All rounding is downwards."""

from fractions import Fraction
from math import fsum, nextafter
from typing import Any, NamedTuple

import numpy as np

from riskbounds.formulas.nodes import Node
from riskbounds.formulas.operations import INF, TINY, ULP
from riskbounds.proofs import bernstein
from riskbounds.proofs.loss import Loss
from riskbounds.proofs.on_regions import OnRegions, Shared, UpperBounds
from riskbounds.proofs.regions import Regions, Simplices, VertexMoves
from riskbounds.support.arrays import Floats, Ints

HUGE = 1e100
"""It stands in for any larger loss."""
_FIRST_LEVEL, _LAST_LEVEL = 3, 30
"""A range is halved so many times, at first and at most."""
_ENTRIES_OF_A_BATCH, _MOST_ENTRIES = 3e5, 3e8
"""Each entry is a law, an interval of actions and a sample."""


class BayesRisk(NamedTuple):
    """No rule has a smaller mean loss under the prior than ``low``, which is at most the sum of the ``floors``."""

    low: float
    floors: Floats
    """For each sample, no action makes Σ weight · P(sample) · loss smaller."""


class _AtLaws(OnRegions):
    """On regions that have one law each."""

    def in_the_action(self, a: UpperBounds) -> UpperBounds:
        """The largest coefficient along the factor of the law is a bound whatever the law is."""
        by_factor = bernstein.by_factor(a.bounds, a.degree, self.sizes)
        return UpperBounds(by_factor.max(axis=0).reshape(-1, *a.bounds.shape[1:]), (0, *a.degree[1:]))

    def _function(self, x: Node, operands: list[UpperBounds]) -> UpperBounds:
        """What only the law enters is constant here, so a function of the law and the action is enclosed by lines."""
        return super()._function(x, list(map(self.in_the_action, operands)))


def surely_allowed(loss: Loss, laws: Ints) -> Any:
    """Whether each of these rows of whole weights lies on a face and is shown to meet the conditions."""
    domain = loss.domain
    is_allowed = np.array([domain.allows((tuple(law),)) for law in laws.tolist()])
    if loss.conditions:
        whole_range = np.tile([0, 1], (len(laws), 1))
        at_laws = _at_laws(loss, Simplices.points(laws), whole_range, 1)
        for event, _ in loss.conditions:
            is_allowed &= at_laws(loss.formulas(event)).largest[0, 1, :, 0, 0] < 0
    return is_allowed


def bayes_risk(loss: Loss, laws: Ints, weights: list[Fraction], slack: float) -> BayesRisk:
    """Of the prior with these weights. Over a range of actions, the bound falls short by about the slack."""
    joint = _joint(laws, weights, loss.chances.detail.counts)
    points = Simplices.points(laws)
    if loss.action:
        slacks = slack / 4 * (joint.sum(axis=0) + 1 / joint.shape[1])
        floors = _least_over_the_range(loss, points, joint, slacks) - slacks  # the checker's bounds need some room
    else:
        floors = _least_over_the_list(loss, points, joint)
    total = fsum(floors)
    is_rounded_up = total > -INF and fsum([*floors, -total]) < 0
    return BayesRisk(nextafter(total, -INF) if is_rounded_up else total, floors)


def _joint(laws: Ints, weights: list[Fraction], counts: Ints) -> Floats:
    """Laws × samples: the float nearest to the probability of both. It is worked out in integers."""
    n = sum(counts[0].tolist())
    ways = bernstein.multinomials(counts)
    rows = []
    for weight, law in zip(weights, laws.astype(object), strict=True):
        powers = law[:, None] ** np.arange(n + 1, dtype=object)
        products = powers[np.arange(len(law)), counts].prod(axis=1)
        rows.append(ways * products * weight.numerator / (weight.denominator * law.sum() ** n))
    return np.array(rows, np.float64)


def _at_laws(loss: Loss, points: Simplices, intervals: Ints, parts: int) -> _AtLaws:
    """Beside each law is an interval of the range of actions, if there is one, with its ends in so many parts."""
    factors = [points]
    if loss.action:
        vertices = np.stack([intervals, parts - intervals], axis=2)[:, ::-1]
        factors.append(Simplices(VertexMoves(), vertices, np.zeros(len(points), np.int64), np.zeros(len(points))))
    regions = Regions(tuple(factors), (False,) * len(factors), np.arange(len(points)))
    return _AtLaws(Shared(loss.formulas, loss.domain, {}), regions)


def _weighted(joint: Floats, lows: Floats) -> Floats:
    """Places × samples: at most Σ joint · lows over the laws. ``lows`` is laws × places × samples, or one sample.

    Each term has two roundings, and the sum one for each law. A weight or a term may also have underflowed.
    """
    is_unbounded = ~(lows > -INF)
    lows = np.where(is_unbounded, 0, np.minimum(lows, HUGE))

    def summed(values: Floats) -> Floats:
        return values[..., 0].T @ joint if values.shape[2] == 1 else np.einsum("ls,lps->ps", joint, values)

    underflow = 2 * TINY * (abs(lows) + (lows != 0)).sum(axis=0)
    errors = (len(joint) + 4) * ULP * summed(abs(lows)) + underflow
    return np.where(is_unbounded.any(axis=0), -INF, summed(lows) - errors)


def _least_over_the_list(loss: Loss, points: Simplices, joint: Floats) -> Floats:
    batch = int(_ENTRIES_OF_A_BATCH / loss.losses.size) + 1
    lows = []
    for start in range(0, len(points), batch):
        some = points[start : start + batch]
        opposites = _at_laws(loss, some, np.empty(0, np.int64), 1)(loss.formulas(loss.losses)).largest[0, 1]
        lows.append(np.broadcast_to(-opposites, (len(some), *loss.losses.shape[::-1])))
    return _weighted(joint, np.concatenate(lows)).min(axis=0)


def _least_over_the_range(loss: Loss, points: Simplices, joint: Floats, slacks: Floats) -> Floats:
    """By branch and bound. An interval is halved while it may hold a much better action for some sample.

    The intervals cover the range, and for each sample each of them is either halved or enters its floor.
    """
    floors = np.full(joint.shape[1], INF)
    attained = np.full(joint.shape[1], INF)
    starts = np.arange(2**_FIRST_LEVEL)
    is_open = np.ones((len(starts), len(floors)), bool)  # intervals × samples
    batch = int(_ENTRIES_OF_A_BATCH / (len(points) * max(loss.losses.size, 10))) + 1
    entries = 0
    for level in range(_FIRST_LEVEL, _LAST_LEVEL + 1):
        batches = np.split(starts, range(batch, len(starts), batch))
        bounds = [_on_intervals(loss, points, joint, some, 2**level) for some in batches]
        lows, at_ends = map(np.concatenate, zip(*bounds, strict=True))
        attained = np.minimum(attained, at_ends.min(axis=0))
        entries += len(starts) * len(points) * max(len(floors), 300)
        may_go_on = level < _LAST_LEVEL and entries < _MOST_ENTRIES
        is_halved = is_open & (lows < attained - slacks) & may_go_on
        floors = np.minimum(floors, lows.min(axis=0, where=is_open & ~is_halved, initial=INF))
        kept = is_halved.any(axis=1)
        if not kept.any():
            break
        starts = (2 * starts[kept, None] + [0, 1]).ravel()
        is_open = is_halved[kept].repeat(2, axis=0)
    return floors


def _on_intervals(loss: Loss, points: Simplices, joint: Floats, starts: Ints, parts: int) -> tuple[Floats, Floats]:
    """Intervals × samples: a lower bound on the weighted loss, and about its least value at an end.

    The weighted sum of the laws' lower polynomials is one too, and is no less than its least Bernstein coefficient.
    """
    intervals = np.tile(np.column_stack([starts, starts + 1]), (len(points), 1))
    at_laws = _at_laws(loss, points[np.arange(len(points)).repeat(len(starts))], intervals, parts)
    bounds = at_laws.in_the_action(at_laws(loss.formulas(loss.losses))).bounds[:, :, :, 0]
    terms, _, _, samples = bounds.shape
    bounds = np.broadcast_to(bounds, (terms, 2, len(intervals), samples))
    highs, opposites = bounds.transpose(1, 2, 0, 3).reshape(2, len(points), -1, samples)
    lows = _weighted(joint, -opposites).reshape(len(starts), terms, -1)
    at_ends = _weighted(joint, highs).reshape(len(starts), terms, -1)[:, [0, -1]]
    return lows.min(axis=1), at_ends.min(axis=1)
