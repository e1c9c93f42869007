"""Keep the rounding of ``s.pn``, ``s.Ln``, ``s.y``, ``s.losses``, ``s.L`` and ``s.p`` out of a user's result.

In floats 0.6 − 0.4 < 0.2, and it is we who have rounded the shares 3/5 and 2/5. So a function that has read such a
float is run again: on exact numbers, or with the last digits moved. Where moving them makes its result jump and exact
numbers do not serve, the result on that sample is left open.
"""

from collections.abc import Callable
from math import inf
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from riskbounds.formulas.exact import ROUNDED
from riskbounds.formulas.meant import ExactRun, TooManyFloats
from riskbounds.statistics.view import View
from riskbounds.support.arrays import Floats

T = TypeVar("T")

_FEW = 300
"""A function that has read no more rounded floats is tried on exact numbers first."""
_FEW_TAKEN = 40
"""Unless its result looks exact, that run is given up once it has turned so many of them into floats."""
_LABELS = ("y", "losses")
"""A function may use these floats as the keys of a table, and then takes no others in their place."""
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


class _OnExactNumbers(NamedTuple, Generic[T]):
    returned: T
    floats: Floats
    run: ExactRun


class Rerun(Generic[T]):
    """A function's further runs on one sample.

    ``numbers`` gives the array of numbers in what it returns, and ``scale`` the size by which their changes are judged.
    """

    def __init__(
        self, run: Callable[[View], T], numbers: Callable[[T], Any], s: View, returned: T, scale: float
    ) -> None:
        self._run = run
        self._numbers = numbers
        self._s = s
        self._returned = returned
        self._floats = self._floats_of(returned)
        self._scale = np.abs(self._floats).max(where=np.isfinite(self._floats), initial=scale)
        self._left_alone: tuple[str, ...] = ()

    @np.errstate(all="ignore")
    def settled(self) -> Settled[T]:
        """A function that takes nothing but the very floats that it got is open, unless those are labels."""
        result = self._tested()
        if result is not None:
            return result
        self._left_alone = tuple(name for name in self._s._rounded_names if name in _LABELS)
        if self._left_alone == self._s._rounded_names:
            return Settled(self._returned)
        result = self._tested() if self._left_alone else None
        if result is None:
            return Settled(self._returned, is_open=True)
        return result

    def _tested(self) -> Settled[T] | None:
        """None if no further run succeeds."""
        above = None
        if self._s._rounded_floats <= _FEW:
            above = self._exactly(1, inf if self._looks_exact() else _FEW_TAKEN)
        if above is not None and not above.run.needs_confirming and self._is_explained(above):
            return Settled(self._returned, above.returned)
        attempts = [self._attempt(self._s._moved(direction, self._left_alone)) for direction in (-1, 1)]
        neighbours = [self._floats_of(attempt) for attempt in attempts if attempt is not None]
        if not neighbours:
            if above is not None and self._is_explained(above):
                return self._confirmed(above)
            return None
        distances = [self._distance(self._floats, neighbour) for neighbour in neighbours]
        asymmetry = self._asymmetry(neighbours)
        if not all(map(self._is_small, distances)) or (asymmetry > _KINK * self._scale).any():  # it has jumped
            return self._confirmed(above or self._exactly(1))
        moves = np.maximum(distances[0], distances[-1])
        if above is not None and above.run.has_met_a_tie and not self._is_within(above.floats, 4 * moves):
            return self._confirmed(above)
        if above is not None and self._has_fractions(above.returned) and self._are_close(self._floats, above.floats):
            confirmed = self._confirmed(above)
            if confirmed.exactly is not None:
                return confirmed
        return Settled(self._returned, error=moves / _MARGIN + 2 * asymmetry)

    def _confirmed(self, above: _OnExactNumbers[T] | None) -> Settled[T]:
        """A run on exact numbers that has taken floats counts if it gives the same with those moved the other way."""
        if above is None:
            return Settled(self._returned, is_open=True)
        if not above.run.needs_confirming:
            return Settled(self._returned, above.returned, is_open=not self._is_explained(above))
        below = self._exactly(-1)
        if below is None or not self._are_close(above.floats, below.floats):
            return Settled(self._returned, is_open=True)
        if np.array_equal(above.floats, below.floats):
            return Settled(self._returned, above.returned)
        return Settled(above.returned, error=self._distance(above.floats, below.floats))

    def _is_explained(self, exactly: _OnExactNumbers[T]) -> bool:
        """A result that differs from the first counts only if a tie explains that, and not the type of the numbers."""
        if exactly.run.has_met_a_tie or exactly.floats.tobytes() == self._floats.tobytes():
            return True
        return self._are_close(self._floats, exactly.floats)

    def _attempt(self, s: View) -> T | None:
        """None if the function cannot take these numbers, as when it looks a label up by its float."""
        try:
            return self._run(s)
        except (Exception, TooManyFloats):
            return None

    def _exactly(self, direction: int, most_floats: float = inf) -> _OnExactNumbers[T] | None:
        s = self._s._exact(direction, self._left_alone, most_floats)
        returned = self._attempt(s)
        run = s._exact_run
        assert run
        if returned is None or run.has_left_the_reals:
            return None
        return _OnExactNumbers(returned, self._floats_of(returned), run)

    def _floats_of(self, returned: T) -> Floats:
        return np.asarray(self._numbers(returned), np.float64)

    def _has_fractions(self, returned: T) -> bool:
        return bool(self._numbers(returned).dtype == object)

    def _looks_exact(self) -> bool:
        """Such a result may count several ties, or test an equality, and moving the digits could miss either."""
        if self._has_fractions(self._returned):
            return True
        multiples = self._floats * (_DENOMINATOR * self._s.n)
        distances = abs(multiples - np.rint(multiples)) / (_DENOMINATOR * self._s.n)
        return not (distances > 0.01 * ROUNDED * self._scale).any()

    def _asymmetry(self, neighbours: list[Floats]) -> Floats:
        """How far the result is from the middle of its neighbours. A smooth one moves equally far to both sides."""
        if len(neighbours) < 2 or neighbours[0].shape != neighbours[1].shape:
            return np.zeros(self._floats.shape)
        return self._distance(self._floats, (neighbours[0] + neighbours[1]) / 2)

    def _is_within(self, other: Floats, distances: Floats) -> bool:
        """Whether other numbers are no further from the result than this, and a few roundings."""
        return bool((self._distance(self._floats, other) <= distances + 0.01 * ROUNDED * self._scale).all())

    def _are_close(self, first: Floats, second: Floats) -> bool:
        return self._is_small(self._distance(first, second))

    def _is_small(self, distances: Floats) -> bool:
        return bool(distances.max() <= min(_STEEP * self._scale, max(0.5, _KINK * self._scale)))

    @staticmethod
    def _distance(first: Floats, second: Floats) -> Floats:
        if first.shape != second.shape:
            return np.full(first.shape, inf)
        distances = abs(first - second)
        distances[first == second] = 0.0  # also where both are infinite
        return distances
