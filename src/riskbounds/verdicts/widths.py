"""How much too wide a tail bound is: its threshold, beside the quantile at which it would be attained."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from riskbounds.formulas.events import Comparison
from riskbounds.formulas.operations import OPERATIONS
from riskbounds.formulas.quantity import Quantity
from riskbounds.verdicts.judge import Row
from riskbounds.verdicts.sharing import terms

COLUMNS = ("threshold", "quantile", "quantile_low", "quantile_high")
_LEAST_EXACT = 1e-6
"""A smaller bound b would lose its digits in 1 − b."""


@dataclass(eq=False)
class Width:
    """Of P(X ≥ threshold) ≤ b, or of P(X ≤ threshold) ≤ b."""

    threshold: float
    """Its mean, if it varies with the sample."""
    terms: list[float]
    """The two constants of which the threshold is the sum, if it is."""
    sign: int
    """1 for an upper tail, and −1 for a lower one."""
    room: Callable[[], Quantity] | None
    """The (1 − b)-quantile of the amount by which X passes the threshold, if b is known and not too small."""

    @classmethod
    def of(cls, inequality: Comparison, sampled: bool) -> "Width | None":
        """None unless the event is one comparison."""
        (cell, event), bound = inequality.left.chance_of, float(inequality.right.nominal)
        if not isinstance(event, Comparison) or event.relation in ("==", "!="):
            return None
        x, threshold, sign = event.left, event.right, 1 if ">" in event.relation else -1
        x, threshold, sign = (x, threshold, sign) if x.rows else (threshold, x, -sign)
        room: Callable[[], Quantity] | None
        fixed = not (inequality.right.estimated or inequality.right.from_replicates)
        known = fixed and np.isfinite(threshold.nominal).all() and (sampled or not inequality.left.estimated)
        if not (known and (1 / len(x.nominal) if sampled else _LEAST_EXACT) <= bound < 1):
            room = None
        elif sampled:  # estimated later, without keeping alive all that it was computed from
            gap = sign * (x - threshold)
            room = partial(cell.quantile, Quantity(gap.nominal, gap.limits, gap.spread, rows=gap.rows), 1 - bound)
        else:
            room = partial(Quantity.of, float(cell.quantile(sign * (x - threshold), 1 - bound).nominal))
        mean = threshold.nominal.mean() if sampled and threshold.rows else cell.E(threshold).nominal
        return cls(float(mean), [] if threshold.rows else _summands(threshold), sign, room)


def _summands(x: Quantity) -> list[float]:
    """A sum of known constants has been rounded to its nearest float, which is looked through."""
    if not x.operation and len(x.operands) == 1 and not x.operands[0].shape:
        return _summands(x.operands[0]) if np.isclose(x.nominal, x.operands[0].nominal, rtol=1e-9, atol=0) else []
    signs = 1, -1 if x.operation is OPERATIONS["subtract"] else 1
    return [sign * float(one.nominal) for sign, one in zip(signs, terms(x), strict=False)]


def width_columns(widths: list[Width | None]) -> list[Row]:
    """A term of the threshold that stays the same along the curve, such as E X, is the origin of both."""
    given = [one for one in widths if one]
    fixed = len(given) > 1 and all(one.terms for one in given)
    origins = [own[0] for own in zip(*(one.terms for one in given), strict=True) if len(set(own)) == 1] if fixed else []
    return [_columns(one, origins[0] if origins else None) if one else {} for one in widths]


def _columns(width: Width, origin: float | None) -> Row:
    sign = width.sign
    threshold, sign = (width.threshold, sign) if origin is None else (sign * (width.threshold - origin), 1)
    if not width.room:
        return {"threshold": threshold}
    room = width.room()
    ends = sorted(threshold + sign * float(end) for end in (room.limits if room.estimated else [room.nominal] * 2))
    return dict(zip(COLUMNS, [threshold, threshold + sign * float(room.nominal), *ends], strict=True))
