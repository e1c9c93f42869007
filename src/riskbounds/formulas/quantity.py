"""Numbers with limits, and arithmetic that carries the limits along. It lets a claim be written as its theorem is.

A quantity is computed in floats, and remembers how. Its limits, its range and its exact values are worked out from
that only when they are asked for, and the exact values only at the places where the floats cannot tell.
"""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import cache, reduce
from itertools import pairwise, product
from types import SimpleNamespace
from typing import Any

import numpy as np
from flint import fmpq
from numpy.lib.mixins import NDArrayOperatorsMixin

from riskbounds.formulas import exact
from riskbounds.formulas.axes import ENTRIES, Axis
from riskbounds.formulas.exact import Number, limits_of
from riskbounds.formulas.floats import is_exact, note_floats, read, read_limits
from riskbounds.formulas.operations import INF, OPERATIONS, ULP, Operation, Span
from riskbounds.formulas.precision import FOR_ONE_NUMBER, IN_AN_EVENT, PRECISIONS, READING, Memo, Statistics, reading
from riskbounds.formulas.printing import axes_words, formatted
from riskbounds.support.arrays import Ints
from riskbounds.support.lazy import cached_property
from riskbounds.support.work import charge

ExactValues = Callable[[Ints], Sequence[Number]]
"""From positions in the flattened value to the exact numbers there."""

_DIGITS, _FEWER_DIGITS, _MANY = 1e-7, 1e-3, 20_000
"""A value whose limits are wider than this share of it has lost too many digits to be shown. If it rests on an array
of many entries, getting them back is dear, and fewer will do."""
_ELSEWHERE = "A function that needs plain numbers, as those of scipy.stats do, belongs inside an rb.statistic"
_DEEPEST, _FEW = 40, 64
LARGE = 2**18
"""The limits of an array with more entries than the first are worked out in blocks, and kept only while needed."""

IN_FLOATS = ContextVar("in floats", default=False)
"""Whether the evaluation is in floating point, where floats alone decide, or else rigorous."""


class Undefined(ValueError):
    """The claim has no value in this cell."""


class Quantity(NDArrayOperatorsMixin):
    """A number, or an array over samples (``rows``), over models, functions or outcomes (``columns``), or over both.

    Comparing it gives an event, not a truth value. ``limits`` and ``range`` may be given as functions. Without
    ``exact``, nothing is known of it but its limits.
    """

    impossible = False
    """Whether this is the probability of an event that cannot happen."""
    chance_of: Any = None
    """The cell and the event, if this is the probability of one."""
    operation: Operation | None = None
    """The one that gave it from its ``operands``, if one did."""
    over_laws: Any = None
    """Set if it depends on a law that is left open. Its floats then mean nothing: only how it was formed counts."""
    sums_to_one = False
    """Whether its columns are the masses of a law."""
    from_statistic = False
    """Whether the float of a user's statistic has entered it."""
    _uses = 0
    _smallest_behind: tuple[Number, ...] = ()
    _recipe: Callable[[], Span] | None = None

    def __init__(
        self,
        value: Any,
        limits: Span | Callable[[], Span],
        range: Span | Callable[[], Span] = (-INF, INF),
        exact: ExactValues | None = None,
        rows: Axis | None = None,
        columns: Axis | None = None,
        parents: Sequence["Quantity"] = (),
        estimated: bool = False,
        from_floats: bool = False,
        step: tuple[Any, ...] = (),
    ) -> None:
        self.nominal = value
        """Its floats. They have no limits, so no verdict and no branch of a claim may rest on them."""
        self.rows, self.columns = rows, columns
        self.step = step
        """How it follows from its ``operands`` other than by an operation: a name, and what else that takes."""
        self._limits, self._range, self._exact, self._parents = limits, range, exact, parents
        self._memos: dict[tuple[bool, Statistics | None], Memo] = {}
        depth = 0
        for parent in parents:
            parent._uses += 1
            if parent.over_laws:
                self.over_laws = parent.over_laws
            if parent.from_statistic:
                self.from_statistic = True
            from_floats = from_floats or parent.from_floats
            estimated, depth = estimated or parent.estimated, depth if depth > parent._depth else parent._depth + 1
        self.from_floats: bool = from_floats
        """Whether a user's float has entered it, other than as a threshold."""
        self.estimated: bool = estimated
        """Whether its limits are confidence limits. Otherwise they allow only for rounding."""
        self._depth: int = depth
        if depth > _DEEPEST and not self.over_laws:
            self._settle()

    @classmethod
    def of(cls, given: Any, columns: Axis | None = None, noted: bool = True) -> "Quantity":
        """A user's number, or their list of one for each model, function or outcome.

        ``noted`` says that a float among them may have been computed by the claim.
        """
        if isinstance(given, Quantity):
            return given
        if type(given) is int and -1 <= given <= 2:
            return _SMALL[given]
        if (own := getattr(given, "quantity", None)) is not None:
            return own
        if isinstance(given, float | np.floating):
            value = float(given)
            given = value if isinstance(given, float) else given
            if noted:
                note_floats([value])
            return cls(value, lambda: read_limits(given), (value, value), lambda _: [read(given)], from_floats=True)
        if isinstance(given, int) and abs(given) < 2**53:
            return cls(value := float(given), (value, value), (value, value), lambda _: [fmpq(int(given))])
        if is_exact(given):
            return cls.exactly(read(given))
        array = np.array(given, dtype=object if isinstance(given, list | tuple) else None)
        if array.dtype.kind not in "biufO" or array.ndim > 1 or (array.dtype == object and not array.ndim):
            raise TypeError(f"a quantity combines with numbers, or with a list of them, not {given!r}")
        if not array.ndim:
            return cls.of(array[()])
        if array.dtype == object:
            return _built_on_this().combining.stack([cls.of(one) for one in array], columns or ENTRIES)
        floats = array.astype(np.float64)
        if array.dtype.kind == "f":
            note_floats(floats.tolist())
        sharp = IN_FLOATS.get() or (array.dtype.kind != "f" and (abs(floats) < 2**53).all())
        return cls(
            floats,
            (floats, floats) if sharp else lambda: read_limits(array if array.dtype.kind == "f" else floats),
            (floats, floats),
            lambda at: list(map(read, array[at])),
            columns=columns or ENTRIES,
            from_floats=array.dtype.kind == "f",
        )

    @classmethod
    def exactly(cls, number: Number, range: Span | None = None) -> "Quantity":
        value = exact.to_float(number)
        return cls(value, lambda: limits_of(number), range or (value, value), lambda _: [number])

    @classmethod
    def whole(cls, value: Any, range: Span, rows: Axis | None = None, columns: Axis | None = None) -> "Quantity":
        """From whole numbers that floats hold exactly."""
        value = np.asarray(value, dtype=np.float64)[()]

        def exact_values(at: Ints) -> list[Number]:
            return [fmpq(int(x)) for x in value.flat[at]]

        return cls(value, (value, value), range, exact_values, rows, columns, step=("whole",))

    @classmethod
    def listed(cls, numbers: Sequence[Number], columns: Axis) -> "Quantity":
        """From exact numbers."""
        value = np.array(list(map(exact.to_float, numbers)))

        def limits() -> Span:
            low, high = np.transpose(list(map(limits_of, numbers)))
            return low, high

        return cls(value, limits, (value, value), lambda at: [numbers[i] for i in at.tolist()], None, columns)

    @classmethod
    def approximately(
        cls, value: Any, error: Any, range: Span, rows: Axis | None = None, columns: Axis | None = None
    ) -> "Quantity":
        return cls(value, lambda: (value - error, value + error), range, None, rows, columns)

    # What is known of it

    @property
    def shape(self) -> tuple[int, ...]:
        return getattr(self.nominal, "shape", ())

    @property
    def limits(self) -> Span:
        """Where the true value lies, unless one of the estimates behind it has failed."""
        if callable(self._limits):
            with np.errstate(all="ignore"):
                low, high = self._limits()
                if np.isnan(low + high + self.nominal).any():
                    unknown = np.isnan(self.nominal)
                    low, high = np.fmax(np.where(unknown, -INF, low), -INF), np.fmin(np.where(unknown, INF, high), INF)
            if self.shape and not np.shape(low) == np.shape(high) == self.shape:
                low, high = np.broadcast_to(low, self.shape), np.broadcast_to(high, self.shape)
            self._recipe = self._limits if self.rows and self.nominal.size > LARGE else None
            self._limits = low, high
            for parent in self._parents:
                if parent._recipe and parent._uses == 1:
                    parent._limits = parent._recipe
        return self._limits

    @property
    def range(self) -> Span:
        """Where it lies whatever the samples are."""
        if callable(self._range):
            low, high = quietly(self._range)
            numbers = isinstance(low, float) and isinstance(high, float) and low <= high
            self._range = (low, high) if numbers else (np.fmax(low, -INF), np.fmin(high, INF))
        return self._range

    @property
    def stated_range(self) -> Span:
        """Its range if that takes no working out, and else a wider one."""
        return (-INF, INF) if callable(self._range) else self._range

    @property
    def spread(self) -> tuple[float, float]:
        """Its range over models and functions alike."""
        low, high = self.range
        return (low.min() if isinstance(low, np.ndarray) else low), (
            high.max() if isinstance(high, np.ndarray) else high
        )

    def range_at(self, places: Any) -> Span:
        """Of these columns."""
        low, high = (end[..., places] if np.ndim(end) else end for end in self.range)
        return low, high

    @property
    def operands(self) -> Sequence["Quantity"]:
        return self._parents

    @cached_property
    def from_replicates(self) -> bool:
        """Whether a variable on replicates has entered it, as it may without an estimate through an extreme."""
        return not self.rows.weighted if self.rows else any(parent.from_replicates for parent in self._parents)

    def exact_at(self, places: Ints) -> list[Number]:
        """The exact re-evaluation, at these positions of the flattened value."""
        bits = READING.get().bits
        if (memo := self._memos.get(self._reading)) is None:
            memo = self._memos[self._reading] = Memo()
        before = len(memo.numbers)
        found = memo.at(places, self._exact or self.balls, bits if self.shape else FOR_ONE_NUMBER * bits)
        if self.rows:
            charge(abs(len(memo.numbers) - before) * 10 / 6)
        return found

    @property
    def _reading(self) -> tuple[bool, Statistics | None]:
        """What matters to it of the way in which floats are being read."""
        _, last_digit, statistic = READING.get()
        return last_digit and self.from_floats, statistic if self.from_statistic else None

    def numbers_behind(self) -> Iterator[Number]:
        """Every exact number that has been computed on the way to it."""
        for one in self._ancestry():
            yield from (x for memo in list(one._memos.values()) for x in list(memo.numbers.values()))
            yield from one._smallest_behind

    def _ancestry(self) -> Iterator["Quantity"]:
        pending, seen = [self], {id(self)}
        while pending:
            yield (one := pending.pop())
            pending += [parent for parent in one._parents if id(parent) not in seen]
            seen.update(map(id, one._parents))

    def balls(self, places: Ints) -> list[Number]:
        """What the limits alone say."""
        return list(map(exact.between, *(np.asarray(end).flat[places] for end in self.limits)))

    @property
    def number(self) -> Number:
        return self.exact_at(np.zeros(1, np.int64))[0]

    @property
    def lost_digits(self) -> bool:
        """Whether cancellation or underflow has spoilt the float of this one number."""
        low, high = min(self.limits[0], self.nominal), max(self.limits[1], self.nominal)
        if self.estimated or low == high or high - low <= _DIGITS * abs(self.nominal) < INF:
            return False
        dear = any(np.size(one.nominal) > _MANY for one in self._ancestry())
        return not (dear and high - low <= _FEWER_DIGITS * abs(self.nominal) < INF)

    def refined(self) -> "Quantity":
        """The same, with the digits that the floats have lost."""
        if self.shape or self.over_laws or not self.lost_digits:
            return self
        width = None
        for bits in PRECISIONS:
            with reading(bits=bits):
                before, width = width, exact.width(number := self.number)
                if exact.is_accurate(number) or not exact.has_narrowed(width, before):
                    break
            if not exact.affords_more_bits(sum(1 for _ in self.numbers_behind()), bits):
                break
        with reading(bits=bits):
            return self.nearest(self._range)

    def defined(self, name: str) -> Any:
        """The floats of an array. One that only rounding has made NaN, as in √(0.3 − 0.1 − 0.2), is put right."""
        if not len(places := np.flatnonzero(np.isnan(self.nominal))):
            return self.nominal
        value = self.nominal.copy()
        if not self.estimated:
            value.flat[places] = list(map(exact.to_float, self.exact_at(places)))
        if np.isnan(value).any():
            raise Undefined(f"{name} is NaN on some sample")
        return value

    def nearest(self, range: Any = None) -> "Quantity":
        """In the floats nearest to it, wherever the exact re-evaluation can say. A long list is left alone.

        Without a range it is a constant.
        """
        if self.over_laws or np.size(self.nominal) > _FEW:
            return self
        value, places = np.array(self.nominal, dtype=np.float64).ravel(), np.arange(np.size(self.nominal))
        for place, number in enumerate(self.exact_at(places)):
            if exact.is_accurate(number) or not (exact.is_unknown(number) or _encloses(number, value[place])):
                value[place] = exact.to_float(number)
        value, bits = value.reshape(self.shape)[()], READING.get().bits

        def limits() -> Span:
            with reading(bits=bits, last_digit=True, statistic=Statistics.ROUNDED):
                low, high = np.reshape(np.transpose(list(map(limits_of, self.exact_at(places)))), (2, *self.shape))
            if self.operation and (high - low <= _DIGITS**2 * abs(value)).all():  # floats would do no better
                return low, high
            return np.fmax(low, self.limits[0]), np.fmin(high, self.limits[1])

        found = Quantity(value, limits, range or (value, value), self.exact_at, None, self.columns, [self])
        found.impossible = self.impossible
        return found

    def as_written(self) -> "Quantity":
        """The same, with no doubt about the last digit of a float that is a short decimal or a simple fraction.

        That is how an event reads a float, whether it stands in the claim or a statistic has returned it.
        """
        if not (self.from_floats or self.from_statistic) or self.over_laws:
            return self

        def exact_values(at: Ints) -> list[Number]:
            if not self.from_statistic or READING.get().statistic in IN_AN_EVENT:
                with reading(last_digit=False):
                    return self.exact_at(at)
            meant, returned = self.in_an_event(at)
            return [
                a if a is b or exact.are_equal(a, b) else exact.hull(a, b) for a, b in zip(meant, returned, strict=True)
            ]

        def limits() -> Span:
            whole = not (self.shape or self.estimated) and self.nominal % 1 == 0
            return limits_of(number) if whole and exact.is_whole(number := found.number) else self.limits

        found = self._same(self.nominal, limits, lambda: self.range, exact_values)
        found.from_floats = False
        return found

    def in_an_event(self, places: Ints) -> list[list[Number]]:
        """Its exact values under each way in which an event reads a statistic's float."""
        values = []
        for statistic in IN_AN_EVENT:
            with reading(last_digit=False, statistic=statistic):
                values.append(self.exact_at(places))
        return values

    def _settle(self) -> None:
        """Cut a long chain of operations short, or going through it would overflow the stack."""
        _ = self.limits, self.range, self.from_replicates
        numbers = {}
        for last_digit, statistic in product((False, True), Statistics) if not (self.rows or self.estimated) else ():
            with reading(last_digit=last_digit, statistic=statistic):
                numbers[self._reading] = self.exact_at(np.arange(np.size(self.nominal)))
        self._exact = (lambda at: [numbers[self._reading][place] for place in at]) if numbers else None
        self._smallest_behind = (exact.least_magnitude(self.numbers_behind()),)
        self._recipe, self._parents, self._depth, self.step = None, (), 0, ()

    # Derived quantities

    def within(self, floor: Any, ceiling: Any) -> "Quantity":
        """The same quantity, known to lie between these as well as in its range."""
        low, high = _end(floor), _end(ceiling)

        def span() -> Span:
            return np.maximum(self.range[0], low.nominal), np.minimum(self.range[1], high.nominal)

        if self.over_laws or low.over_laws or high.over_laws:
            return self
        return self.ranged(span) if IN_FLOATS.get() and not self.estimated else self._clipped(low, high, span)

    def with_range(self, floor: Any, ceiling: Any) -> "Quantity":
        """The same quantity, with these as its range. Either may be given as a function."""
        if IN_FLOATS.get():
            plain = isinstance(floor, int | float) and isinstance(ceiling, int | float)
            return self.ranged((floor, ceiling) if plain else lambda: (_end(floor).nominal, _end(ceiling).nominal))
        if self.over_laws or (low := _end(floor)).over_laws or (high := _end(ceiling)).over_laws:
            return self
        return self._clipped(low, high, (low.nominal, high.nominal))

    def ranged(self, span: Any) -> "Quantity":
        """The same with a range that was worked out in floats, so that its limits are left as they are."""
        return self._same(self.nominal, lambda: self.limits, span)

    def _same(self, value: Any, limits: Any, span: Any, exact_values: ExactValues | None = None) -> "Quantity":
        own = exact_values or self.exact_at
        return Quantity(value, limits, span, own, self.rows, self.columns, (self,), step=("same",))

    def checked(self, name: str, floor: Any, ceiling: Any) -> "Quantity":
        """``with_range``, after refusing a value that is surely outside."""
        (low, high), ends = self.limits, (_end(floor).limits[0], _end(ceiling).limits[1])
        if (stray := (high < ends[0]) | (low > ends[1])).any():
            raise ValueError(f"{name} is {self.nominal[stray][0]} on one sample, which no sample can give")
        return self.with_range(floor, ceiling)

    def _clipped(self, low: "Quantity", high: "Quantity", span: Any) -> "Quantity":
        return self._same(
            _clip(self.nominal, low.nominal, high.nominal),
            lambda: (*(_clip(end, low.limits[0], high.limits[1]) for end in self.limits),),
            span,
        )

    def zero_within_rounding(self) -> "Quantity":
        """The same, with 0 for a float that rounding alone may have moved away from 0."""
        if self.over_laws:
            return self
        low, high = self.limits
        moved = (low <= 0) & (high >= 0) & (self.nominal != 0)
        value = np.where(moved, 0.0, self.nominal)[()] if np.any(moved) else self.nominal
        return self._same(value, (low, high), self._range)

    def taken(self, index: Any, rows: Axis | None, columns: Axis | None, range: Any = None) -> "Quantity":
        """``value[index]``, which runs over the given axes."""
        return Quantity(
            self.nominal[index],
            lambda: (self.limits[0][index], self.limits[1][index]),
            range or (lambda: self.spread),
            lambda at: self.exact_at(np.arange(self.nominal.size).reshape(self.shape)[index].flat[at]),
            rows,
            columns,
            [self],
            step=("take", index),
        )

    def __getitem__(self, index: Any) -> Any:
        """Of the models, functions or outcomes, which count from 0. ``x[:, None]`` is a matrix of one column."""
        if isinstance(index, _built_on_this().events.Event):
            index = index.as_mask()
        if isinstance(index, tuple) and index in ((slice(None), None), (None, slice(None))):
            return _built_on_this().matrices.Matrix.of_line(self, upright=index[1] is None)
        if isinstance(index, tuple) or np.ndim(places := np.arange(len(self))[index]) > 1:
            raise TypeError(f"one index, over the {self._columns('indexing').name}; samples have no numbers")
        columns = self.columns if np.ndim(places) else None
        return self.taken((..., places), self.rows, columns, lambda: self.range_at(places))

    def __len__(self) -> int:
        self._columns("len, a loop or an index")
        return self.shape[-1]

    def __iter__(self) -> Iterator["Quantity"]:
        return map(self.__getitem__, range(len(self)))

    def max(self) -> "Quantity":
        """The largest over the models or functions, on each sample if this is a variable."""
        self._columns("max", "; for the largest over the samples, use cell.largest")
        return self.largest_along(-1)

    def min(self) -> "Quantity":
        """The least over the models or functions, on each sample if this is a variable."""
        self._columns("min", "; for the least over the samples, use cell.least")
        return self._extreme(-1, least=True)

    def sum(self) -> "Quantity":
        """The sum over the models or functions, on each sample if this is a variable."""
        self._columns("sum", "; for the mean over the samples, use cell.E")
        count = len(self)

        def exact_values(at: Ints) -> list[Number]:
            numbers = self.exact_at((at[:, None] * count + np.arange(count)).ravel())
            return [exact.total(numbers[i * count : (i + 1) * count]) for i in range(len(at))]

        return Quantity(
            quietly(self._reduced, np.add, None),
            lambda: (self._reduced(np.add, 0), self._reduced(np.add, 1)),
            lambda: (*(np.broadcast_to(end, count).sum() for end in self.range),),
            exact_values,
            self.rows,
            parents=[self],
            step=("sum",),
        )

    def dot(self, other: Any) -> Any:
        return self @ other

    def cumsum(self) -> "Quantity":
        """The sums up to each model, function or outcome."""
        sums = self @ np.triu(np.ones((len(self), len(self)), np.int64))
        return sums.taken((..., np.arange(len(self))), self.rows, self.columns, lambda: sums.range)

    def largest_along(self, axis: int | None) -> "Quantity":
        """Over the columns (−1), or over everything."""
        return self._extreme(axis, least=False)

    def _extreme(self, axis: int | None, least: bool) -> "Quantity":
        """The exact re-evaluation takes only the entries that may be the extreme one."""
        on_floats, on_numbers = (np.minimum, exact.minimum) if least else (np.maximum, exact.maximum)

        def reduced(end: int | None) -> Any:
            if axis:
                return self._reduced(on_floats, end)
            return on_floats.reduce(self.nominal if end is None else self.limits[end], None)

        def exact_values(at: Ints) -> list[Number]:
            low, high = self._limits_of_rows(at) if axis else (np.reshape(end, (1, -1)) for end in self.limits)
            row, column = np.nonzero(low <= high.min(1)[:, None] if least else high >= low.max(1)[:, None])
            found, starts = self.exact_at(at[row] * low.shape[1] + column), np.searchsorted(row, np.arange(len(at) + 1))
            return [reduce(on_numbers, found[a:b]) for a, b in pairwise(starts)]

        return Quantity(
            reduced(None),
            lambda: (reduced(0), reduced(1)),
            lambda: (on_floats.reduce(self.range[0], None), on_floats.reduce(self.range[1], None)),
            exact_values,
            self.rows if axis else None,
            parents=[self],
            step=("min" if least else "max",) if axis else (),
        )

    def _reduced(self, function: np.ufunc, end: int | None) -> Any:
        """Over the columns: of the floats, or of the lower or upper limits."""
        values = self.nominal if end is None else self.limits[end]
        if function is not np.add or end is None:
            return function.reduce(values, -1)
        return values.sum(-1) + (2 * end - 1) * ULP * len(self) * abs(values).sum(-1)

    def _limits_of_rows(self, at: Ints) -> Span:
        low, high = (np.reshape(end, (-1, self.shape[-1]))[at] for end in self.limits)
        return low, high

    def _columns(self, what: str, advice: str = "") -> Axis:
        if self.columns is None:
            over = "a whole list of models, or over functions or outcomes"
            raise TypeError(f"{what} runs over {over}{advice if self.rows else ''}")
        return self.columns

    # NumPy and Python

    def __neg__(self) -> "Quantity":
        return _built_on_this().combining.apply(OPERATIONS["negative"], self)

    def __array_ufunc__(self, function: np.ufunc, method: str, *given: Any, **options: Any) -> Any:
        if any(map(takes_over, given)):
            return NotImplemented
        return _built_on_this().numpy_calls.ufunc(function, method, *given, **options)

    def __array_function__(self, function: Callable[..., Any], types: Any, given: Any, options: Any) -> Any:
        if any(map(takes_over, given)):
            return NotImplemented
        return _built_on_this().numpy_calls.array_function(function.__name__, given, options)

    def __array__(self, *_: Any, **__: Any) -> Any:
        if self.shape:
            advice = _built_on_this().numpy_calls.INSTEAD
            raise TypeError(f"a quantity over {axes_words(self)} is not an array; {advice}. {_ELSEWHERE}")
        (box := np.empty((), dtype=object))[()] = self
        return box

    def __bool__(self) -> bool:
        raise TypeError("a quantity has no truth value")

    def __float__(self) -> float:
        if self.over_laws:
            raise TypeError("a number that depends on the law is no float; use NumPy's functions, such as np.sqrt")
        bounds = (
            "" if self.rows or self.estimated else ". cell.V_bound, log_size_bound and growth_bound are plain numbers"
        )
        raise TypeError(f"a float would lose the limits of a quantity; use NumPy's functions, such as np.sqrt{bounds}")

    def __getattr__(self, name: str) -> Any:
        from riskbounds.support.options import choices

        advice = _built_on_this().numpy_calls.INSTEAD_OF.get(name)
        hint = advice or choices(name, ("max", "min", "sum", "cumsum"))
        raise AttributeError(f"a quantity has no attribute {name!r}; {hint}")

    def _fingerprint(self) -> Any:
        raise TypeError("a quantity has no fingerprint")

    def __format__(self, form: str) -> str:
        return formatted(self, form or ".6g")

    def __repr__(self) -> str:
        return format(self)


_SMALL = {whole: Quantity.whole(whole, (float(whole), float(whole))) for whole in range(-1, 3)}


def takes_over(operand: Any) -> bool:
    """Whether it is a matrix, which does the arithmetic with quantities itself."""
    return hasattr(type(operand), "takes_over")


def _encloses(number: Number, value: float) -> bool:
    low, high = limits_of(number)
    return bool(low <= value <= high)


def _clip(values: Any, low: Any, high: Any) -> Any:
    """A large array that it would not change is not copied."""
    if np.size(values) > LARGE and not ((values < low) | (values > high)).any():
        return values
    return np.minimum(np.maximum(values, low), high)


def _end(given: Any) -> Quantity:
    return Quantity.of(given() if callable(given) else given, noted=False)


@cache
def _built_on_this() -> SimpleNamespace:
    """The modules that give a quantity its operators. They import this one, so they are imported at first use."""
    from riskbounds.formulas import combining, events, matrices, numpy_calls

    return SimpleNamespace(combining=combining, events=events, matrices=matrices, numpy_calls=numpy_calls)


def quietly(function: Callable[..., Any], *given: Any) -> Any:
    """Infinities and NaN are dealt with, so NumPy need not warn of them. A floating-point evaluation is all quiet."""
    return function(*given) if IN_FLOATS.get() else _quietly(function, *given)


@np.errstate(all="ignore")
def _quietly(function: Callable[..., Any], *given: Any) -> Any:
    return function(*given)


def _operator(name: str, reflected: bool) -> Callable[[Quantity, Any], Quantity]:
    """The same as through NumPy's dispatch, which would take longer than the operation."""
    operation = OPERATIONS[name]
    if reflected:
        return lambda x, other: _built_on_this().combining.apply(operation, other, x)
    return lambda x, other: (
        NotImplemented if takes_over(other) else _built_on_this().combining.apply(operation, x, other)
    )


for _method, _name in {"add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide"}.items():
    setattr(Quantity, f"__{_method}__", _operator(_name, False))
    setattr(Quantity, f"__r{_method}__", _operator(_name, True))


def _comparison(name: str) -> Callable[[Quantity, Any], Any]:
    return lambda x, other: NotImplemented if takes_over(other) else _built_on_this().events.compared(name, x, other)


for _method, _name in {"lt": "less", "le": "less_equal", "gt": "greater", "ge": "greater_equal"}.items():
    setattr(Quantity, f"__{_method}__", _comparison(_name))
