"""Keep the rounding of ``s.pn``, ``s.Ln``, ``s.y``, ``s.losses``, ``s.L`` and ``s.p`` out of a user's result.

In floats 0.6 − 0.4 < 0.2, and it is we who have rounded the shares 3/5 and 2/5. So a function that has read such a
float is run again: on exact numbers, or with the last digits moved. Where moving them makes its result jump and exact
numbers do not serve, the result on that sample is left open.

The function takes one sample at a time. Our own steps, which move the digits and compare the results, take many.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from math import inf
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from riskbounds.formulas.exact import ROUNDED
from riskbounds.formulas.meant import ExactRun, TooManyFloats, moved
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
_MOST_WAITING, _LEAST_OF_A_SAMPLE = 50_000, 200
"""Samples wait for their further runs until they hold so many numbers. Each counts as at least so many."""


class Settled(NamedTuple, Generic[T]):
    """The result of a user's function on one sample, with what the further runs have shown of it."""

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
    has_fractions: bool
    run: ExactRun


@dataclass(slots=True, eq=False)
class _FirstRun(Generic[T]):
    """A call of the function that has read floats that we may have rounded."""

    place: int
    """Among the results."""
    s: View
    rounded: dict[str, Floats]
    """Those floats, by name."""
    returned: T
    floats: Floats
    has_fractions: bool
    scale: float = 0.0
    """The size by which changes of the result are judged."""
    left_alone: tuple[str, ...] = ()
    """The names whose floats the further runs get as they are."""
    above: _OnExactNumbers[T] | None = None
    """The run on exact numbers that moves the floats that it takes upwards, if that has succeeded."""


class _Response(NamedTuple):
    """How the result on one sample responds when the last digits are moved down and up."""

    has_jumped: bool
    moves: Floats
    """How far each number moves, to the side on which it moves further."""
    error: Floats


class Reruns(Generic[T]):
    """Takes the first run of a function on each sample, and settles its result by further runs.

    ``numbers`` gives the array of numbers in what ``run`` returns, and ``scale`` their usual size. A function
    that ``is_defined_on_floats``, as a scikit-learn estimator is, keeps its first results.
    """

    def __init__(
        self,
        run: Callable[[View], T],
        numbers: Callable[[T], Any],
        scale: Callable[[], float],
        is_defined_on_floats: bool,
    ) -> None:
        self._run = run
        self._numbers = numbers
        self._scale = scale
        self._is_defined_on_floats = is_defined_on_floats
        self._results: list[Settled[T]] = []
        self._waiting: list[_FirstRun[T]] = []
        self._waiting_numbers = 0
        self._by_training_errors: dict[Hashable, _FirstRun[T]] = {}
        """The first run for each value of ``s.Ln``, of those that have read nothing else of their sample."""

    def add(self, s: View, returned: T) -> None:
        """Note what the function has returned on one more sample."""
        place = len(self._results)
        self._results.append(Settled(returned))
        if not s._rounded or self._is_defined_on_floats:
            return
        self._waiting.append(_FirstRun(place, s._again(()), s._rounded, returned, *self._as_floats(returned)))
        self._waiting_numbers += max(s.n + _count(s._rounded), _LEAST_OF_A_SAMPLE)
        if self._waiting_numbers >= _MOST_WAITING:
            self._settle_waiting()

    def results(self) -> list[Settled[T]]:
        """Return the settled result of each sample, in the order in which they were added."""
        self._settle_waiting()
        return self._results

    def _settle_waiting(self) -> None:
        """Settle the samples that wait. One that the function cannot tell from an earlier one gets the same result."""
        originals = list[_FirstRun[T]]()
        repeats = list[tuple[_FirstRun[T], _FirstRun[T]]]()
        for first in self._waiting:
            original = self._original_of(first)
            if original is first:
                originals.append(first)
            else:
                repeats.append((first, original))
        self._settle(originals)
        distinguished = []
        for repeat, original in repeats:
            if original.s._has_read_the_points:  # in a further run, which took another branch
                distinguished.append(repeat)
            else:
                self._results[repeat.place] = self._results[original.place]
        self._settle(distinguished)
        self._waiting = []
        self._waiting_numbers = 0

    def _original_of(self, first: _FirstRun[T]) -> _FirstRun[T]:
        """Return the earliest run that has read the same ``s.Ln`` and no more, with the same result. It may be this."""
        if first.s._has_read_the_points or _count(first.rounded) > _FEW:
            return first
        read = [(name, floats.tobytes()) for name, floats in first.rounded.items()]
        return self._by_training_errors.setdefault((*read, first.floats.tobytes()), first)

    @np.errstate(all="ignore")
    def _settle(self, firsts: list[_FirstRun[T]]) -> None:
        """Settle these samples. A function that takes only the very floats that it got is open, unless on labels."""
        by_shape = defaultdict[tuple[int, ...], list[_FirstRun[T]]](list)
        for first in firsts:
            by_shape[first.floats.shape].append(first)
        for alike in by_shape.values():
            failed = self._test(alike)
            for first in failed:
                first.left_alone = tuple(name for name in first.rounded if name in _LABELS)
            with_other_floats = [first for first in failed if len(first.left_alone) < len(first.rounded)]
            without_labels = [first for first in with_other_floats if not first.left_alone]
            failed_again = self._test([first for first in with_other_floats if first.left_alone])
            for first in without_labels + failed_again:
                self._results[first.place] = Settled(first.returned, is_open=True)

    def _test(self, firsts: list[_FirstRun[T]]) -> list[_FirstRun[T]]:
        """Settle results of one shape, and return the samples on which no further run succeeds."""
        if not firsts:
            return []
        unsettled = self._test_on_exact_numbers(firsts)
        failed = []
        for first, response in zip(unsettled, self._responses(unsettled), strict=True):
            if response is not None:
                self._results[first.place] = self._by_response(first, response)
            elif first.above is not None and _is_explained(first, first.above):
                self._results[first.place] = self._confirmed(first, first.above)
            else:
                failed.append(first)
        return failed

    def _test_on_exact_numbers(self, firsts: list[_FirstRun[T]]) -> list[_FirstRun[T]]:
        """Settle the samples on which one run on exact numbers takes no float, and return the others."""
        floats = np.array([first.floats for first in firsts])  # samples × numbers
        scales = abs(floats).max(axis=1, where=np.isfinite(floats), initial=self._scale())
        look_exact = _look_exact(floats, scales, firsts[0].s.n)
        unsettled = []
        for first, scale, looks_exact in zip(firsts, scales.tolist(), look_exact.tolist(), strict=True):
            first.scale = scale
            above = None
            if _count(first.rounded) <= _FEW:
                most_floats = inf if looks_exact or first.has_fractions else _FEW_TAKEN
                above = self._exactly(first, 1, most_floats)
            if above is not None and not above.run.needs_confirming and _is_explained(first, above):
                self._results[first.place] = Settled(first.returned, above.returned)
            else:
                first.above = above
                unsettled.append(first)
        return unsettled

    def _responses(self, firsts: list[_FirstRun[T]]) -> list[_Response | None]:
        """Run each sample with its digits moved down and up. Its response is None if neither run succeeds."""
        if not firsts:
            return []
        floats = np.array([first.floats for first in firsts])  # samples × numbers
        scales = np.array([first.scale for first in firsts])
        lower, has_lower = self._neighbours(firsts, -1)
        upper, has_upper = self._neighbours(firsts, 1)
        lower[~has_lower] = upper[~has_lower]
        upper[~has_upper] = lower[~has_upper]
        moves = np.maximum(_distances(floats, lower), _distances(floats, upper))
        asymmetry = _distances(floats, (lower + upper) / 2)  # a smooth result moves equally far to both sides
        asymmetry[~(has_lower & has_upper)] = 0.0
        is_steep = ~(moves.max(axis=1) <= _largest_smooth_move(scales))
        has_kink = (asymmetry > _KINK * scales[:, None]).any(axis=1)
        errors = moves / _MARGIN + 2 * asymmetry
        responses = map(_Response, (is_steep | has_kink).tolist(), moves, errors)
        have_run = (has_lower | has_upper).tolist()
        return [response if has_run else None for response, has_run in zip(responses, have_run, strict=True)]

    def _neighbours(self, firsts: list[_FirstRun[T]], direction: int) -> tuple[Floats, Any]:
        """Return the results with the digits moved in one direction, and whether each of those runs has succeeded.

        A result of another shape is a row of NaN, which counts as a jump.
        """
        shape = firsts[0].floats.shape
        neighbours = np.full((len(firsts), *shape), np.nan)
        has_succeeded = np.zeros(len(firsts), bool)
        for i, (first, ready) in enumerate(zip(firsts, _all_moved(firsts, direction), strict=True)):
            returned = self._attempt(first.s._moved(direction, first.left_alone, ready))
            if returned is None:
                continue
            has_succeeded[i] = True
            numbers = self._numbers(returned)
            if numbers.shape == shape:
                neighbours[i] = numbers
        return neighbours, has_succeeded

    def _by_response(self, first: _FirstRun[T], response: _Response) -> Settled[T]:
        """A smooth result keeps its floats, unless exact numbers have met a tie that matters, or give fractions."""
        above = first.above
        if response.has_jumped:
            return self._confirmed(first, above or self._exactly(first, 1))
        if above is not None and above.run.has_met_a_tie:
            allowed = 4 * response.moves + 0.01 * ROUNDED * first.scale
            if not (_distances(first.floats, above.floats) <= allowed).all():
                return self._confirmed(first, above)
        if above is not None and above.has_fractions and _are_close(first.floats, above.floats, first.scale):
            confirmed = self._confirmed(first, above)
            if confirmed.exactly is not None:
                return confirmed
        return Settled(first.returned, error=response.error)

    def _confirmed(self, first: _FirstRun[T], above: _OnExactNumbers[T] | None) -> Settled[T]:
        """A run on exact numbers that has taken floats counts if it gives the same with those moved the other way."""
        if above is None:
            return Settled(first.returned, is_open=True)
        if not above.run.needs_confirming:
            return Settled(first.returned, above.returned, is_open=not _is_explained(first, above))
        below = self._exactly(first, -1)
        if below is None:
            return Settled(first.returned, is_open=True)
        if above.floats.tolist() == below.floats.tolist():
            return Settled(first.returned, above.returned)
        if not _are_close(above.floats, below.floats, first.scale):
            return Settled(first.returned, is_open=True)
        return Settled(above.returned, error=_distances(above.floats, below.floats))

    def _exactly(self, first: _FirstRun[T], direction: int, most_floats: float = inf) -> _OnExactNumbers[T] | None:
        """Run the function on exact numbers. Return None if it fails, takes too many floats, or meets NaN."""
        s = first.s._exact(direction, first.left_alone, most_floats)
        returned = self._attempt(s)
        run = s._exact_run
        assert run
        if returned is None or run.has_left_the_reals:
            return None
        return _OnExactNumbers(returned, *self._as_floats(returned), run)

    def _attempt(self, s: View) -> T | None:
        """Return None if the function cannot take these numbers, as when it looks a label up by its float."""
        try:
            return self._run(s)
        except (Exception, TooManyFloats):
            return None

    def _as_floats(self, returned: T) -> tuple[Floats, bool]:
        """Return the numbers of a result as floats, and whether any of them was a fraction."""
        numbers = self._numbers(returned)
        return np.asarray(numbers, np.float64), numbers.dtype.kind == "O"


def _count(arrays: dict[str, Floats]) -> int:
    return sum([array.size for array in arrays.values()])


def _all_moved(firsts: list[_FirstRun[T]], direction: int) -> list[dict[str, Floats]]:
    """Move the floats that these runs have read, all in one step, and hand them back by sample and by name."""
    flat = np.concatenate([floats.ravel() for first in firsts for floats in first.rounded.values()])
    flat = moved(flat, direction)
    by_sample = []
    start = 0
    for first in firsts:
        by_name = {}
        for name, floats in first.rounded.items():
            by_name[name] = flat[start : start + floats.size].reshape(floats.shape)
            start += floats.size
        by_sample.append(by_name)
    return by_sample


def _look_exact(floats: Floats, scales: Floats, n: int) -> Any:
    """Tell which rows hold only simple fractions.

    Such a result may count several ties, or test an equality, and moving the digits could miss either.
    """
    multiples = floats * (_DENOMINATOR * n)
    distances = abs(multiples - np.rint(multiples)) / (_DENOMINATOR * n)
    return ~(distances > 0.01 * ROUNDED * scales[:, None]).any(axis=1)


def _is_explained(first: _FirstRun[T], exactly: _OnExactNumbers[T]) -> bool:
    """A result that differs from the first counts only if a tie explains that, and not the type of the numbers."""
    if exactly.run.has_met_a_tie or exactly.floats.tobytes() == first.floats.tobytes():
        return True
    return _are_close(first.floats, exactly.floats, first.scale)


def _are_close(first: Floats, second: Floats, scale: float) -> bool:
    return bool(_distances(first, second).max() <= _largest_smooth_move(scale))


def _largest_smooth_move(scale: Any) -> Any:
    """On a large scale it is capped, so that a count that changes by 1 has still jumped."""
    return np.minimum(_STEEP * scale, np.maximum(0.5, _KINK * scale))


def _distances(first: Floats, second: Floats) -> Floats:
    if first.shape != second.shape:
        return np.full(first.shape, inf)
    distances = abs(first - second)
    distances[first == second] = 0.0  # also where both are infinite
    return distances
