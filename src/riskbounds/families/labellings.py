"""List the labellings that a model gives some points, by branching on its solver."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from riskbounds.families.base import Family
from riskbounds.families.listed import Functions, as_functions
from riskbounds.support.arrays import Floats
from riskbounds.support.parallel import map_chunks
from riskbounds.support.progress import progress

Labellings = NDArray[np.bool_]
"""A row for each function, and a column for each point."""

MOST_FUNCTIONS, MOST_VALUES = 200_000, 20_000_000
FEW_POINTS, _FEW_FUNCTIONS = 64, 4096


class TooMany(ValueError):
    """The functions of a model cannot be listed."""


def labellings(family: Family, X: Floats, k: int, give_up: Callable[[Labellings], bool] | None = None) -> Labellings:
    """The given functions in their order, or else the distinct labellings.

    A labelling t of the first j points can be had when the weights 2t − 1 on them, and 0 on the others, have the
    maximum Σ t. Each is extended by one point at a time, so M labellings of m points take at most 2Mm solves.
    ``give_up`` sees those of the points so far.
    """
    if family.given:
        return family.given_values(X, k)
    first = family.first(k)
    groups = first.solver(X, k).groups
    points, most = X[groups.members], min(MOST_FUNCTIONS, MOST_VALUES // len(X))
    found = np.zeros((1, 0), bool)
    for j in progress(range(1, len(points) + 1), f"The functions of {family}", "points"):
        tried = np.column_stack([found.repeat(2, axis=0), np.tile([False, True], len(found))])
        found = tried[_can_be_had(first, points[:j], k, tried)]
        if len(found) > most or (give_up and give_up(found)):
            count = f"2^{len(points)}" if family.shatters_all else f"{'at least ' * (j < len(points))}{len(found):,}"
            raise TooMany(
                f"model {k} of {family} has {count} functions on the law's {len(X):,} points, and at most {most:,} "
                "can be listed there; take fewer points or a smaller model"
            )
    return found[:, groups.index]


def few_labellings(family: Family, X: Floats, k: int) -> Functions | None:
    """The labellings, if they are few enough to list at little cost."""
    try:
        return as_functions(labellings(family, X, k, lambda found: len(found) > _FEW_FUNCTIONS))
    except TooMany:
        return None


def _can_be_had(family: Family, points: Floats, k: int, tried: Labellings) -> NDArray[np.bool_]:
    solver = family.solver(points, k)

    def check(start: int, stop: int) -> NDArray[np.bool_]:
        return solver.maxima(2.0 * tried[start:stop] - 1)[:, k - 1] == tried[start:stop].sum(axis=1)

    size = solver.admit(len(tried))
    return check(0, len(tried)) if len(tried) <= size else np.concatenate(list(map_chunks(check, len(tried), size)))


def distinct_columns(values: NDArray[np.bool_ | np.integer]) -> tuple[list[int], list[int]]:
    """The first column of each kind, and the kind of each column. Do not change the result."""
    return (_remembered if values.size <= 1024 else _distinct)(values.T.tobytes(), len(values) * values.itemsize)


def _distinct(raw: bytes, size: int) -> tuple[list[int], list[int]]:
    kinds: dict[bytes, int] = {}
    index = [kinds.setdefault(raw[start : start + size], len(kinds)) for start in range(0, len(raw), size)]
    firsts = dict(zip(reversed(index), range(len(index) - 1, -1, -1), strict=True))
    return [firsts[kind] for kind in range(len(kinds))], index


_remembered = lru_cache(maxsize=4096)(_distinct)
