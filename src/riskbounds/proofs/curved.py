"""Bounds on a function such as a root or a logarithm, where each argument lies in an interval."""

from typing import Any

import numpy as np

from riskbounds.formulas.operations import INF, OPERATIONS, ULP, Operation, Span
from riskbounds.proofs.bernstein import raised


def by_intervals(operation: Operation, spans: list[Span]) -> Any:
    """Constant upper bounds on the function and on its opposite."""
    low, high = np.broadcast_arrays(*operation.enclosure(*spans), *(span[0] for span in spans))[:2]
    return raised(np.stack([high, -low], axis=1).astype(np.float64), 0)


def by_lines(operation: Operation, spans: list[Span], place: int) -> tuple[Any, Any] | None:
    """Slopes s and heights h, with f(x) ≤ s₀x + h₀ and −f(x) ≤ −s₁x + h₁. A height is ∞ where no line is known.

    Less a line near its chord, a convex function is largest at an end. A concave one stays below each secant from an
    end through the middle, beyond the middle. The slopes are tilted a little, so that a 0 at the lower end is kept.
    The factor 1.01 allows for a middle that rounding has moved, and 4 ULP for the rounding of a line's value.
    """
    if place not in operation.curved_on:
        return None
    a, b = spans[place]
    least, most = operation.curved_on[place]
    if operation is not OPERATIONS["power"]:  # the others have no value beyond their domains
        a = np.maximum(a, least)
        b = np.minimum(b, most)
    points = a, (a + b) / 2, b
    values = [by_intervals(operation, [*spans[:place], (x, x), *spans[place + 1 :]]) for x in points]
    chord = (values[2][:, :1] - values[0][:, :1]) / (b - a)[:, None]
    signs = np.array([1, -1]).reshape(2, 1, 1, 1)
    slopes = chord + 1e-9 * signs * abs(chord)
    above, below = [], []
    for x, value in zip(points, values, strict=True):
        line = signs * slopes * x[:, None]
        above.append(raised(value - line + 4 * ULP * abs(line)))
        below.append(-raised(value[:, ::-1] + line + 4 * ULP * abs(line)))
    bulge = raised(above[1] + 1.01 * np.maximum(above[1] - np.minimum(below[0], below[2]), 0), 4)
    usable = (least <= a) & (b <= most) & (b - a > 1e-9 * np.maximum(abs(a), abs(b)))
    usable &= ((a == 0) | (abs(a) > 1e-150)) & ((b == 0) | (abs(b) > 1e-150))  # no value of a line underflows
    usable = usable[:, None] & (abs(slopes) > 1e-100) & (abs(slopes) < 1e100)
    return np.where(usable, slopes, 0), np.where(usable, np.maximum(np.maximum(above[0], above[2]), bulge), INF)
