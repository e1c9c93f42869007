"""Keep the rounding of ``s.pn``, ``s.Ln``, ``s.y``, ``s.losses``, ``s.L`` and ``s.p`` out of a user's result.

In floats 0.6 − 0.4 < 0.2, and it is we who have rounded the shares 3/5 and 2/5. So a function that has read such a
float is run again: on exact numbers, or with the last digits moved. Where moving them makes its result jump and exact
numbers do not serve, the result on that sample is left open.
"""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from riskbounds.formulas.exact import ROUNDED
from riskbounds.formulas.meant import ExactRun
from riskbounds.statistics.view import View
from riskbounds.support.arrays import Floats

T = TypeVar("T")

_FEW = 300
"""A function that has read no more rounded floats is tried on exact numbers first, if its result looks exact."""
_STEEP = 1e-8
"""A result that moves by more than this share of its scale has jumped, however evenly it moves."""
_KINK = 10 * ROUNDED
"""The same for one that moves further to one side than to the other."""
_MARGIN = 16
"""The digits are moved by some 500 roundings, so this share of their effect allows for 30."""
_DENOMINATOR = 504_000
"""A result looks exact if it is a multiple of 1/n over this, which 1 to 10 and 1,000 divide."""


class Settled(NamedTuple, Generic[T]):
    returned: T
    """What the function gives."""
    exactly: T | None = None
    """What it gives on exact numbers, if no float on the way has mattered."""
    error: Any = 0.0
    """How far the rounding of what it has read may have moved each of its numbers."""
    is_open: bool = False


class Rerun(Generic[T]):
    """A function's further runs on one sample.

    ``numbers`` gives the array of numbers in what it returns, and ``scale`` the size by which their changes are judged.
    """

    def __init__(
        self, run: Callable[[View], T], numbers: Callable[[T], Any], s: View, returned: T, scale: float
    ) -> None:
        self._run, self._numbers, self._s, self._returned = run, numbers, s, returned
        self._floats = self._floats_of(returned)
        self._scale = np.abs(self._floats).max(where=np.isfinite(self._floats), initial=scale)

    def settled(self) -> Settled[T]:
        above = self._exactly(1) if self._s._rounded_floats <= _FEW and self._looks_exact() else None
        if above is not None and not above[1].floats:
            return Settled(self._returned, above[0])
        neighbours = [self._attempt(self._s._moved(direction)) for direction in (-1, 1)]
        floats = [self._floats_of(neighbour) for neighbour in neighbours if neighbour is not None]
        if not self._jumps(floats) and (above is None or self._are_close(self._floats, self._floats_of(above[0]))):
            if above is not None and self._has_fractions(above[0]) and (confirmed := self._confirmed(above)).exactly:
                return confirmed
            distances = [self._distance(self._floats, one) for one in floats]
            return Settled(self._returned, error=np.max(distances, axis=0) / _MARGIN if distances else 0.0)
        return self._confirmed(above or self._exactly(1))

    def _confirmed(self, above: tuple[T, ExactRun] | None) -> Settled[T]:
        """A run on exact numbers that has taken floats counts if it gives the same with those moved the other way."""
        if above is not None and not above[1].floats:
            return Settled(self._returned, above[0])
        below = self._exactly(-1) if above is not None else None
        if above is None or below is None:
            return Settled(self._returned, is_open=True)
        first, second = self._floats_of(above[0]), self._floats_of(below[0])
        if not self._are_close(first, second):
            return Settled(self._returned, is_open=True)
        if np.array_equal(first, second):
            return Settled(self._returned, above[0])
        return Settled(above[0], error=self._distance(first, second))

    def _attempt(self, s: View) -> T | None:
        """None if the function cannot take these numbers, as when it looks a label up by its float."""
        try:
            with np.errstate(all="ignore"):
                return self._run(s)
        except Exception:
            return None

    def _exactly(self, direction: int) -> tuple[T, ExactRun] | None:
        """A result that differs from the first counts only if a tie explains that, and not the type of the numbers."""
        s = self._s._exact(direction)
        returned = self._attempt(s)
        run = s._exact_run
        assert run
        if returned is None:
            return None
        is_explained = run.has_met_a_tie or run.floats or self._are_close(self._floats, self._floats_of(returned))
        return (returned, run) if is_explained else None

    def _floats_of(self, returned: T) -> Floats:
        return np.asarray(self._numbers(returned), np.float64)

    def _has_fractions(self, returned: T) -> bool:
        return bool(self._numbers(returned).dtype == object)

    def _looks_exact(self) -> bool:
        """Such a result may count several ties, or test an equality, and moving the digits could miss either."""
        if self._has_fractions(self._returned):
            return True
        with np.errstate(invalid="ignore"):
            multiples = self._floats * (_DENOMINATOR * self._s.n)
            distances = abs(multiples - np.rint(multiples)) / (_DENOMINATOR * self._s.n)
        return not (distances > 0.01 * ROUNDED * self._scale).any()

    def _jumps(self, neighbours: list[Floats]) -> bool:
        """A smooth function moves little, and equally far to both sides."""
        if not all(self._are_close(self._floats, one) for one in neighbours):
            return True
        if len(neighbours) < 2:
            return False
        with np.errstate(invalid="ignore"):
            middle = (neighbours[0] + neighbours[1]) / 2
        return bool((self._distance(self._floats, middle) > _KINK * self._scale).any())

    def _are_close(self, first: Floats, second: Floats) -> bool:
        if first.shape != second.shape:
            return False
        return bool((self._distance(first, second) <= min(_STEEP * self._scale, max(0.5, _KINK * self._scale))).all())

    @staticmethod
    def _distance(first: Floats, second: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.where(first == second, 0.0, abs(first - second))
