"""How much too wide a tail bound is: its threshold, beside the quantile at which it would be attained."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from riskbounds.formulas.build import is_applying
from riskbounds.formulas.nodes import ESTIMATE, REPLICATES, Node
from riskbounds.formulas.on_law import OnLaw
from riskbounds.formulas.quantity import Comparison, Quantity
from riskbounds.verdicts.judge import Row, Sides, detached

COLUMNS = ("threshold", "quantile", "quantile_low", "quantile_high")
_LEAST_EXACT = 1e-6
"""A smaller bound b would lose its digits in 1 − b."""

Interval = tuple[float, float, float]
"""A value, and its two limits."""


@dataclass(eq=False)
class Width:
    """Of P(X ≥ threshold) ≤ b, or of P(X ≤ threshold) ≤ b."""

    threshold: float
    """Its mean, if it varies with the sample."""
    terms: list[float]
    """The two constants of which the threshold is the sum, if it is."""
    sign: int
    """1 for an upper tail, and −1 for a lower one."""
    room: Callable[[], Interval] | None
    """The (1 − b)-quantile of the amount by which X passes the threshold, if b is known and not too small."""


def width_of(inequality: Comparison, sampled: bool) -> Width | None:
    """Of a bound on a probability. None unless the event is one comparison."""
    sides = Sides(inequality)
    cell, event = inequality.left.chance_of
    if not isinstance(event, Comparison) or event.relation in ("==", "!="):
        return None
    law = sides.law
    x = event.left
    threshold = event.right
    sign = 1 if ">" in event.relation else -1
    if not x.node.rows:
        x, threshold, sign = threshold, x, -sign
    bound = float(law.value(sides.right))
    thresholds = law.value(threshold.node)
    is_fixed = not sides.right.rests_on & (ESTIMATE | REPLICATES)
    is_known = is_fixed and np.isfinite(thresholds).all() and (sampled or not sides.left.is_estimated)
    least = 1 / x.node.shape[0] if sampled else _LEAST_EXACT
    room = None
    if is_known and least <= bound < 1:
        room = _room(cell.quantile, law, sign * (x - threshold), 1 - bound, sampled)
    if not threshold.node.rows:
        return Width(float(law.nearest(threshold.node)), _summands(law, threshold.node), sign, room)
    mean = thresholds.mean() if sampled else law.value(cell.E(threshold).node)
    return Width(float(mean), [], sign, room)


def _room(
    quantile: Callable[..., Quantity], law: OnLaw, gap: Quantity, level: float, sampled: bool
) -> Callable[[], Interval]:
    """An estimate is made later, when it takes one of the last shares of the level."""
    if not sampled:
        value = float(law.value(quantile(gap, level).node))
        return lambda: (value, value, value)
    values = detached(law, gap.node)

    def estimated() -> Interval:
        estimate = quantile(values, level).node
        low, high = law.limits(estimate)
        return float(law.value(estimate)), float(low), float(high)

    return estimated


def _summands(law: OnLaw, x: Node) -> list[float]:
    """The two terms of a sum or a difference, with their signs. Any other node has none."""
    if not is_applying(x, "add", "subtract"):
        return []
    first, second = (float(law.value(term)) for term in x.operands)
    return [first, second if is_applying(x, "add") else -second]


def width_columns(widths: list[Width | None]) -> list[Row]:
    """A term of the threshold that stays the same along the curve, such as E X, is the origin of both."""
    terms = [width.terms for width in widths if width]
    origin = None
    if len(terms) > 1 and all(terms):
        origin = next((values[0] for values in zip(*terms, strict=True) if len(set(values)) == 1), None)
    return [_columns(width, origin) if width else {} for width in widths]


def _columns(width: Width, origin: float | None) -> Row:
    """The threshold and the quantile of one point, measured from the origin if there is one."""
    threshold = width.threshold
    sign = width.sign
    if origin is not None:
        threshold = sign * (threshold - origin)
        sign = 1
    if not width.room:
        return {"threshold": threshold}
    quantile, *ends = (threshold + sign * room for room in width.room())
    return dict(zip(COLUMNS, [threshold, quantile, *sorted(ends)], strict=True))
