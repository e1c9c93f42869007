"""Bounds on a function such as a root or a logarithm, where each argument lies in an interval."""

from typing import Any

import numpy as np

from riskbounds.formulas.divergence import KL
from riskbounds.formulas.operations import INF, OPERATIONS, ULP, Operation, Span
from riskbounds.proofs.bernstein import raised

_DOMAINS: dict[tuple[Operation, int], Span] = {
    **{(OPERATIONS[name], 0): (0, INF) for name in ("sqrt", "log", "log2", "log10", "entr", "power")},
    **{(OPERATIONS[name], 0): (-INF, INF) for name in ("exp", "expm1")},
    (OPERATIONS["log1p"], 0): (-1, INF),
    (OPERATIONS["xlogy"], 1): (0, INF),
    (KL, 0): (0, 1),
    (KL, 1): (0, 1),
}
"""Where a function is convex in one argument, or else concave, whatever the others are."""


def by_intervals(operation: Operation, spans: list[Span]) -> Any:
    """Constant upper bounds on the function and on its opposite."""
    low, high = np.broadcast_arrays(*operation.enclosure(*spans), *(span[0] for span in spans))[:2]
    return raised(np.stack([high, -low], axis=1).astype(np.float64), 0)


def by_lines(operation: Operation, spans: list[Span], place: int) -> tuple[Any, Any] | None:
    """Slopes s and heights h, with f(x) ≤ s₀x + h₀ and −f(x) ≤ −s₁x + h₁. A height is ∞ where no line is known.

    Less a line near its chord, a convex function is largest at an end. A concave one stays below each secant from an
    end through the middle, beyond the middle. The slopes are tilted a little, so that a 0 at the lower end is kept.
    """
    if (operation, place) not in _DOMAINS:
        return None
    (a, b), (least, most) = spans[place], _DOMAINS[operation, place]
    if operation is not OPERATIONS["power"]:  # the others have no value beyond their domains
        a, b = np.maximum(a, least), np.minimum(b, most)
    points = a, (a + b) / 2, b
    values = [by_intervals(operation, [*spans[:place], (x, x), *spans[place + 1 :]]) for x in points]
    chord, signs = (values[2][:, :1] - values[0][:, :1]) / (b - a)[:, None], np.array([1, -1]).reshape(2, 1, 1, 1)
    slopes = chord + 1e-9 * signs * abs(chord)
    above, below = [], []
    for x, own in zip(points, values, strict=True):
        line = signs * slopes * x[:, None]
        above.append(raised(own - line + 4 * ULP * abs(line)))
        below.append(-raised(own[:, ::-1] + line + 4 * ULP * abs(line)))
    bulge = raised(above[1] + 1.01 * np.maximum(above[1] - np.minimum(below[0], below[2]), 0), 4)
    usable = (least <= a) & (b <= most) & (b - a > 1e-9 * np.maximum(abs(a), abs(b)))
    usable = usable[:, None] & (abs(slopes) > 1e-100) & (abs(slopes) < 1e100)
    return np.where(usable, slopes, 0), np.where(usable, np.maximum(np.maximum(above[0], above[2]), bulge), INF)
