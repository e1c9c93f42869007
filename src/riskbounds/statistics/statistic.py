"""``rb.statistic``: any function from a sample to a number, or to a vector of them."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from math import frexp, inf, isfinite
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from riskbounds.formulas import exact, leaves
from riskbounds.formulas.axes import ENTRIES
from riskbounds.formulas.meant import as_fraction, simple_number
from riskbounds.formulas.nodes import STATISTIC
from riskbounds.formulas.operations import ULP, Span
from riskbounds.formulas.precision import IN_AN_EVENT, Statistics
from riskbounds.formulas.quantity import Quantity
from riskbounds.formulas.user_floats import is_exact, read, relative_error, written
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.problem import Problem
from riskbounds.samples.samples import Samples
from riskbounds.statistics.own import UserFunction, as_range, best
from riskbounds.statistics.rounding import Settled
from riskbounds.statistics.view import View
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.user_files import place

_CANCELLED = 1e-10
"""A float that our rounding moves by more than this share of itself is not taken as written."""
_NEAR = 0.01
"""Of a float's allowance: a few dozen roundings."""
_FEW_BITS = 2**12
"""A tiny float with so short a mantissa may be what is left of a cancellation."""
_PLAIN_NUMBERS = frozenset({float, int, np.float64})


class Returned(NamedTuple):
    """What a user's statistic returned on one sample."""

    entries: list[Any]
    """Floats and exact numbers."""
    is_vector: bool


class _Table(NamedTuple):
    """Each array has a row for each sample, and then a column for each entry if the statistic is a vector."""

    numbers: Any
    """As they were returned, or else as exact numbers have given them."""
    floats: Floats
    errors: Floats
    """A bound on how far each float is from the truth."""
    is_exact: Any
    """Whether the statistic has returned an exact number, and our rounding has not moved that."""
    moves: Floats
    """How far our rounding may have moved each."""
    doubts: list[tuple[int, str]]

    @property
    def nbytes(self) -> int:
        return 100 * self.floats.size


class UserStatistic(UserFunction[Returned]):
    """A user's function from a sample to a number, or to a vector of numbers."""

    def returned(self, s: View) -> Returned:
        value = self.function(s)
        returned = Returned([value], False) if type(value) in _PLAIN_NUMBERS else self._parsed(value, s)
        if s._exact_run:
            return Returned(_exact_values(returned.entries, s._exact_run.floats), returned.is_vector)
        if not s._direction:
            self._require_range(returned.entries, s)
        return returned

    def _parsed(self, value: Any, s: View) -> Returned:
        """Read any other value as a number or a vector of numbers, or else refuse it."""
        value = _plain(value)
        if isinstance(value, np.ndarray):
            value = np.asarray(value)
            value = value.ravel()[0] if value.size == 1 else value
        is_vector = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim == 1)
        entries = [_as_number(entry) for entry in value] if is_vector else [_as_number(value)]
        if not entries or any(entry is None for entry in entries):
            wanted = "must return one number, or a tuple or a vector of numbers"
            raise ValueError(f"{place(self.function)} {wanted}, but gives {value!r:.80} on {s!r}")
        return Returned(entries, is_vector)

    def _require_range(self, entries: list[Any], s: View) -> None:
        """Raise an error if an entry is outside the declared range by more than rounding."""
        problem = s._samples.problem
        low, high = self.range(problem)
        for entry in entries:
            value = _as_float(entry)
            if low <= value <= high:
                continue
            allowance = self._allowance(entry, problem)
            if not low - allowance <= value <= high + allowance:
                outside = f"gives {value!r}, outside its range [{low:g}, {high:g}], on {s!r}"
                raise ValueError(f"{place(self.function)} {outside}")

    def scale(self, problem: Problem) -> float:
        """Return the size of the range's larger end. An end that is not declared counts as n."""
        low, high = self.range(problem)
        size_below = abs(low) if low > -inf else problem.n
        size_above = abs(high) if high < inf else problem.n
        return max(size_below, size_above)

    def _allowance(self, entry: Any, problem: Problem) -> float:
        """Return how far rounding may have moved an entry. It may have cancelled, so the statistic's scale counts."""
        scale = max(self.scale(problem), abs(_as_float(entry)))
        return relative_error(entry) * scale if scale < inf else 0.0

    def numbers(self, returned: Returned) -> Any:
        entries = returned.entries
        if len(entries) == 1 and type(entries[0]) is float:
            return np.array(entries)
        has_fractions = any(isinstance(entry, Fraction) for entry in entries)
        return np.array(list(map(_as_float, entries)), dtype=object if has_fractions else np.float64)

    def differ(self, a: Returned, b: Returned, problem: Problem) -> bool:
        if len(a.entries) != len(b.entries):
            return True
        for first, second in zip(a.entries, b.entries, strict=True):
            if first == second:
                continue
            if is_exact(first) and is_exact(second):
                return True
            allowed = self._allowance(first, problem) + self._allowance(second, problem)
            if not abs(_as_float(first) - _as_float(second)) <= allowed:
                return True
        return False

    def collected(self, results: list[Settled[Returned]], samples: Samples) -> _Table:
        first = results[0].returned
        best_results = list(map(best, results))
        forms = {(returned.is_vector, len(returned.entries)) for returned in best_results}
        if forms != {(first.is_vector, len(first.entries))}:
            lengths = " and ".join(sorted(set(map(_length, best_results))))
            raise ValueError(f"{place(self.function)} must return as many numbers on every sample, but gives {lengths}")
        shape = (len(results), len(first.entries)) if first.is_vector else (len(results),)
        entries = [entry for returned in best_results for entry in returned.entries]
        numbers = np.array(entries, dtype=object).reshape(shape)
        low, high = self.range(samples.problem)
        floats = np.clip(np.reshape(list(map(_as_float, entries)), shape), low, high)
        if not samples.problem.evaluator.is_rigorous:
            return _Table(numbers, floats, np.zeros(shape), np.zeros(shape, bool), np.zeros(shape), [])

        moves = np.zeros((len(results), len(first.entries)))
        for i, result in enumerate(results):
            moves[i] = inf if result.is_open else result.error
        moves = moves.reshape(shape)
        as_returned = [entry for result in results for entry in result.returned.entries]
        are_exact = [
            is_exact(entry) and is_exact(original) for entry, original in zip(entries, as_returned, strict=True)
        ]
        is_exact_here = np.reshape(are_exact, shape) & (moves == 0)

        scale = np.maximum(self.scale(samples.problem), abs(floats))
        relative_errors = np.reshape(list(map(relative_error, as_returned)), shape)
        allowances = relative_errors * np.where(scale < inf, scale, 0)
        roundings = np.where(numbers == floats, 0.0, ULP * abs(floats) + exact.UNDERFLOW)
        errors = np.where(is_exact_here, roundings, np.maximum(allowances, moves))
        table = _Table(numbers, floats, errors, is_exact_here, moves, [])
        return table._replace(doubts=_near_misses(table))

    def variable(self, samples: Samples, copy: int) -> Quantity:
        def of_model(k: int) -> Quantity:
            table = self.values(samples, k, copy)
            if table.floats.ndim > 1 and samples.problem.k is None:
                raise TypeError(f"{self.name} returns a vector, so it takes one model; write cell.at(k=…).of")
            return self._quantity(table, samples)

        return samples.problem.by_model(of_model)

    def _quantity(self, table: _Table, samples: Samples) -> Quantity:
        """Make the table a leaf of a formula, with its enclosures and its exact numbers."""
        low, high = self.range(samples.problem)
        pair = samples.problem.pair

        @cache
        def limits() -> Span:
            floor = low if low % 1 == 0 else np.nextafter(low, -inf)
            ceiling = high if high % 1 == 0 else np.nextafter(high, inf)
            return np.fmax(table.floats - table.errors, floor), np.fmin(table.floats + table.errors, ceiling)

        def number(i: int, reading: Statistics) -> exact.Number:
            if table.is_exact.flat[i]:
                return read(table.numbers.flat[i])
            if reading in IN_AN_EVENT and table.moves.flat[i] < inf:
                return _in_an_event(table, i, pair, reading)
            least, most = limits()
            return exact.between(least.flat[i], most.flat[i])

        def numbers(places: Ints, evaluator: Any) -> list[exact.Number]:
            return [number(i, evaluator.reading.statistic) for i in places.tolist()]

        is_exact_everywhere = table.is_exact.all()
        has_errors = table.errors.any()
        variable = leaves.table(
            table.floats,
            limits if has_errors else None,
            (low, high),
            numbers,
            samples.rows,
            ENTRIES if table.floats.ndim > 1 else None,
            rests_on=0 if is_exact_everywhere else STATISTIC,
            is_whole=is_exact_everywhere and not has_errors and not (table.floats % 1).any(),
        )
        return Quantity(variable)

    def __repr__(self) -> str:
        return f"<statistic {self.name}>"


def _plain(value: Any) -> Any:
    """Replace a cell's constant by its float. Anything else stays."""
    if isinstance(value, Quantity) and value.node.is_constant:
        return value.plain()
    return value


def _as_number(value: Any) -> Any:
    """Return the value as a float or an exact number, or None if it is no number."""
    if type(value) in _PLAIN_NUMBERS:
        return value
    value = as_fraction(_plain(value))
    if isinstance(value, np.ndarray) and not value.ndim:
        value = as_fraction(value[()])
    if isinstance(value, np.integer | np.bool_):
        return int(value)
    if isinstance(value, float | np.floating) or is_exact(value):
        return value
    return None


def _as_float(number: Any) -> float:
    """Convert a number to a float, which is infinite if the number is too large."""
    try:
        return float(number)
    except OverflowError:
        return inf if number > 0 else -inf


def _length(returned: Returned) -> str:
    """Say in words how many numbers were returned."""
    if returned.is_vector:
        return f"a vector of {len(returned.entries):,}"
    return "one number"


def _exact_values(entries: list[Any], taken_as_floats: dict[float, fmpq]) -> list[Any]:
    """A run on exact numbers that ends in ``float(x)`` has given x, unless it has taken other floats as well."""
    floats = {entry for entry in entries if isinstance(entry, float)}
    if not taken_as_floats or not taken_as_floats.keys() <= floats:
        return entries
    fractions = {value: Fraction(int(number.p), int(number.q)) for value, number in taken_as_floats.items()}
    return [fractions.get(entry, entry) if isinstance(entry, float) else entry for entry in entries]


def _in_an_event(table: _Table, i: int, pair: FamilyOnLaw, reading: Statistics) -> exact.Number:
    """A statistic's float is read as any other float of the user's. One that is an outcome's stands for that."""
    number = table.numbers.flat[i]
    value = float(table.floats.flat[i])
    move = float(table.moves.flat[i])
    if is_exact(number) and not move:
        return read(number)
    if move > _CANCELLED * abs(value):
        return exact.between(value - 2 * move, value + 2 * move)
    if value in pair.meant_by_float:
        return pair.meant_by_float[value]
    if move and written(value) is None:
        error = max(move, exact.ROUNDED * abs(value))
        return exact.between(value - error, value + error)
    meant = _nearly(value, table.errors.flat[i]) if isinstance(number, float) else None
    if meant is not None:
        if reading is Statistics.AS_MEANT:
            return meant
        return exact.between(value, value)
    return read(number if value == number and not is_exact(number) else value)


def _nearly(value: float, allowance: float) -> fmpq | None:
    """Find the simple number that only rounding may have kept a float from, as it keeps 0.9999999999999999 from 1."""
    if not isfinite(value):
        return None
    short = round(value, 4)
    if short == 0 and 0 < abs(value) <= _NEAR * allowance:
        has_cancelled = (frexp(value)[0] * _FEW_BITS) % 1 == 0
        return fmpq(0) if has_cancelled else None
    if written(value) is not None:
        return None
    if abs(value - short) <= _NEAR * allowance:
        return written(short)
    return simple_number(value)


def _near_misses(table: _Table) -> list[tuple[int, str]]:
    """List the first float that is nearly a short decimal, if there is one, with the number of its sample."""
    with np.errstate(invalid="ignore", over="ignore"):
        distances = abs(table.floats - np.round(table.floats, 4))
    for i in np.flatnonzero((distances > 0) & (distances <= _NEAR * table.errors)).tolist():
        value = float(table.floats.flat[i])
        meant = None if is_exact(table.numbers.flat[i]) else _nearly(value, table.errors.flat[i])
        if meant is not None:
            sample = int(np.unravel_index(i, table.floats.shape)[0])
            return [(sample, f"{value!r}, which may be {float(meant):g} or may not")]
    return []


def statistic(
    function: Callable[..., Any] | None = None, /, *, range: Any = (-np.inf, np.inf), symmetric: bool = False
) -> Any:
    """Make a random variable from any function of a sample. Use it as a decorator, with or without options.

    Parameters
    ----------
    function : function
        ``function(s)`` returns a number, or a tuple or a vector of fixed length. It may call any library. ``s`` is one
        sample:

        - ``X`` has its points, in the shape (n, features), ``y`` their labels or values, and ``n`` their number.
        - On a finite law, ``counts``, ``pn`` and ``p`` have each outcome's number of points, share of the sample, and
          mass.
        - ``L`` and ``Ln`` have the risk and the training error of each function of the model. ``losses`` has a row for
          each function, with its loss on each point.
        - ``family``, ``k`` and ``law`` are the family, the model and the law.
        - ``rng`` is the generator from which any random numbers must come. Using it forces simulated samples.

        Over all laws, as in ``rb.prove``, it may not read ``L``, ``p`` or ``law``.
    range : (float, float) or function
        The least and the largest value of each entry, or a function from n to them. A mean over simulated samples needs
        it. A value outside it raises an error.
    symmetric : bool
        Whether the order of the points does not matter, which leaves far fewer samples to enumerate. The declaration is
        tested on some orders.

    Returns
    -------
    Statistic
        In a claim, ``cell.of(statistic)`` is its value on the sample, for ``cell.E``, ``cell.P`` and the like.

    Examples
    --------
    The mean of the median of three values:

    >>> import numpy as np
    >>> import riskbounds as rb
    >>> @rb.statistic(range=(0, 1), symmetric=True)
    ... def median(s):
    ...     return np.median(s.y)
    >>> law = rb.law("outcomes", y=[0, 1], mass=[3, 1])
    >>> rb.evaluate(lambda cell: cell.E(cell.of(median)), law, n=3).table["value"].round(5).item()
    0.15625
    """
    range = as_range(range)
    if function is None:
        return partial(statistic, range=range, symmetric=symmetric)
    if not callable(function):
        raise TypeError(
            f"rb.statistic decorates a function, not {function!r:.80}; name its options, as in range=(0, 1)"
        )
    return UserStatistic(function, symmetric, range)
