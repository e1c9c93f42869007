"""Why a search has ended without an answer: sides that meet, a pole, a jump, or the budget."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import isclose

import numpy as np

from riskbounds.proofs.bounding import Search
from riskbounds.proofs.domain import Candidate, Point, near, simplest, whole
from riskbounds.proofs.question import Question
from riskbounds.proofs.suprema import highest_region
from riskbounds.verdicts.judge import Row

BUDGET = "The budget ran out. More evaluations may decide it."
_SMALL = 1e-5
"""A region that is no wider than this has been cut so often that its size is not the cause."""
_CLOSE, _TINY = 1e-6, 1e-100


def cause(question: Question, remaining: Sequence[Search], proving: bool, words: Callable[[Point], str]) -> str:
    """One or two sentences. ``words`` says where a point is."""
    if not remaining:
        return "The bounds have closed, but no law was found that comes close enough to them."
    search = max(remaining, key=lambda search: search.high)
    region = highest_region(search)
    shares = [vertices / vertices.sum(axis=1, keepdims=True) for vertices in region.vertices]
    is_small = all(np.ptp(shares[place], axis=0).max() < _SMALL for place in search.used)
    limit = _simplest_near(region, search.used) if is_small else None
    if limit and search.high == np.inf:
        return (
            f"A term is infinite or 0/0 at or near {words(limit)}. Multiply it out, or exclude those laws by a "
            "hypothesis."
        )
    if any(map(_is_undecided, question.rows(limit) or ()) if limit else ()):
        assert limit
        return f"At {words(limit)}, the numbers of the claim are not known closely enough to decide it."
    suspects = [
        *([limit] if limit else []),
        *(point for other in remaining if other.best for point in near(other.best)),
    ]
    meeting = next((point for point in suspects[:20] if proving and _sides_meet(question, point)), None)
    if meeting and (is_small or search.high < _CLOSE * search.scale):
        meeting = simplest(meeting, lambda point: _sides_meet(question, point))
        return (
            f"The sides meet at {words(meeting)}, so no bound on the laws around it closes. Loosen the bound a little."
        )
    if limit and 0 < search.high < _TINY:
        return f"Near {words(limit)}, the sides are too small for the floats of the bounds. Take a smaller n."
    if limit:
        return (
            f"The bounds do not narrow near {words(limit)}, where an event switches or a ratio is 0/0. "
            "More evaluations will not help."
        )
    return BUDGET


def _simplest_near(region: Candidate, used: Sequence[int]) -> Point:
    """The point with the smallest denominators that is about as close to a small region as that is wide."""
    point = []
    for place, vertices in enumerate(region.vertices):
        shares = vertices[0] / vertices[0].sum() if place in used else np.full(len(vertices), 1 / len(vertices))
        point.append(whole([Fraction(share).limit_denominator(round(0.01 / _SMALL)) for share in shares]))
    return tuple(point)


def _is_undecided(row: Row) -> bool:
    return bool(row["verdict"] == "unresolved")


def _sides_meet(question: Question, point: Point) -> bool:
    rows = question.rows(point) if question.domain.allows(point) else None
    return any(isclose(row["left"], row["right"], rel_tol=_CLOSE) and _have_equal_logs(row) for row in rows or ())


def _have_equal_logs(row: Row) -> bool:
    """Two sides that are both below the smallest float may still be far apart."""
    logs = np.array([row["log_left"], row["log_right"]], np.float64)
    return bool(np.isnan(logs).any() or isclose(*logs, abs_tol=_CLOSE))
