"""Comparisons of quantities. Each is an event if a cell measures it, and an inequality if a claim returns it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from riskbounds.formulas import exact
from riskbounds.formulas.combining import Aligned, apply
from riskbounds.formulas.denominators import denominator
from riskbounds.formulas.operations import OPERATIONS, Span, widened
from riskbounds.formulas.ordering import Order, orders
from riskbounds.formulas.precision import IN_AN_EVENT, reading
from riskbounds.formulas.quantity import IN_FLOATS, Quantity, Undefined, quietly, takes_over
from riskbounds.support.arrays import Ints
from riskbounds.support.lazy import cached_property

RELATIONS = {"less_equal": "<=", "less": "<", "greater_equal": ">=", "greater": ">", "equal": "==", "not_equal": "!="}
_MIRRORED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "==": "==", "!=": "!="}

_UNIT, _SUBTRACT = (0.0, 1.0), OPERATIONS["subtract"]
_SOME_TIES, _MANY_TIES = 16, 5000


@contextmanager
def in_floats() -> Iterator[None]:
    """Let floats alone decide. That is for a search, which only proposes cases, and never for a verdict."""
    token = IN_FLOATS.set(True)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        IN_FLOATS.reset(token)


class Rate(NamedTuple):
    """A quantity that the theory expects to behave like a power of n."""

    name: str
    quantity: Quantity
    exponent: float


class Event:
    """``quantity`` is 1 where it happens, and its limits are 1 where it surely does and where it possibly does."""

    def __init__(self, indicator: Quantity, could: Callable[[bool], bool] = lambda surely: True) -> None:
        self.quantity, self._could = indicator, could

    def could_happen(self, surely: bool) -> bool:
        """False if the ranges of its variables rule it out: ``surely``, or as far as the samples suggest."""
        return self._could(surely)

    def __and__(self, other: Any) -> "Event":
        both = apply(OPERATIONS["minimum"], self, _as_event(other))
        return Event(both, lambda surely: _could(self, surely) and _could(other, surely))

    def __or__(self, other: Any) -> "Event":
        either = apply(OPERATIONS["maximum"], self, _as_event(other))
        return Event(either, lambda surely: _could(self, surely) or _could(other, surely))

    def __xor__(self, other: Any) -> "Event":
        return (self | other) & ~(self & other)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def __invert__(self) -> "Event":
        return Event(Aligned([self]).entrywise(_opposite))

    def any(self) -> "Event":
        """For some model or function."""
        return Event(self.quantity.max())

    def all(self) -> "Event":
        """For every model or function."""
        return Event(self.quantity.min())

    def sum(self) -> Quantity:
        """For how many models or functions."""
        return self.quantity.sum()

    def __getitem__(self, index: Any) -> Any:
        found = self.quantity[index]
        return type(found)(Event(found.flat), found.axes, found.shape) if takes_over(found) else Event(found)

    def as_mask(self) -> Any:
        """For an index. The claim branches on each entry."""
        if self.quantity.rows or not self.quantity.columns:
            raise TypeError("a variable cannot be an index; for a sum over some outcomes, write event @ cell.p")
        return np.array([bool(self[j]) for j in range(len(self.quantity))])

    def __bool__(self) -> bool:
        """A claim may branch on what is known for sure. A branch on an estimate would void the error rate."""
        if (x := self._indicator_of_one_number()).over_laws:
            return bool(x.over_laws.branch(x))
        if x.limits[0] != x.limits[1] and not exact.is_whole(x.number):
            raise Undefined(f"the claim branches on {self!r}, which is not known closely enough to be decided")
        return bool(x.nominal if x.limits[0] == x.limits[1] else x.number)

    def _indicator_of_one_number(self) -> Quantity:
        sides = (self.left, self.right) if isinstance(self, Comparison) else (self.quantity,)
        if any(side.shape or side.estimated or side.from_replicates for side in sides):
            raise TypeError(
                "a comparison of variables or estimates has no truth value: return it from the claim, or pass it to "
                "cell.P or np.where; write &, | and ~ for and, or and not, and (a < x) & (x < b) for a < x < b"
            )
        return self.quantity

    def __array_ufunc__(self, function: np.ufunc, method: str, *given: Any, **options: Any) -> Any:
        if (name := _LOGICAL.get(function.__name__)) and not any(map(takes_over, given)):
            return getattr(self, name)(*(given[1:] if given[0] is self else given[:1]))
        return self.quantity.__array_ufunc__(function, method, *given, **options)

    def __array_function__(self, function: Callable[..., Any], types: Any, given: Any, options: Any) -> Any:
        return self.quantity.__array_function__(function, types, given, options)

    def __repr__(self) -> str:
        return f"<an event, with the indicator {self.quantity}>"


_LOGICAL = {f"{kind}_{name}": f"__{name}__" for kind in ("logical", "bitwise") for name in ("and", "or", "xor")}
_LOGICAL |= {"logical_not": "__invert__", "invert": "__invert__"}
_AS_INDICATOR = ["neg", "pos", "abs", "eq", "ne", "lt", "le", "gt", "ge"]
_ARITHMETIC = "add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow"
_AS_INDICATOR += [side + name for name in _ARITHMETIC for side in ("", "r")]
for _name in _AS_INDICATOR:
    setattr(Event, f"__{_name}__", lambda self, *x, name=_name: getattr(self.quantity, f"__{name}__")(*x))


class Comparison(Event):
    case = parameters = witness = ""
    rate: Rate | None = None

    def __init__(self, left: Quantity, relation: str, right: Quantity) -> None:
        self.left, self.relation, self.right = left, relation, right

    def where(self, case: str = "", witness: str = "", rate: Rate | None = None, **parameters: Any) -> "Comparison":
        """Label the inequality: its case, what attains its left side, and the values of its free variables."""
        labelled = copy(self)
        labelled.parameters = ", ".join(f"{name} = {Quantity.of(x).nominal:.4g}" for name, x in parameters.items())
        labelled.case, labelled.witness, labelled.rate = str(case), str(witness), rate
        return labelled

    def inequalities(self) -> list["Comparison"]:
        """An equality is two of them."""
        if self.relation != "==":
            return [self]
        at_most, at_least = copy(self), copy(self)
        at_most.relation, at_least.relation = "<=", ">="
        return [at_most, at_least]

    @cached_property
    def quantity(self) -> Quantity:  # type: ignore[override]
        if self.relation in ("==", "!="):
            equal = Comparison(self.left, "<=", self.right) & Comparison(self.left, ">=", self.right)
            return (equal if self.relation == "==" else ~equal).quantity
        above, below = (self.left, self.right) if ">" in self.relation else (self.right, self.left)
        weak = "=" in self.relation
        return Aligned([above, below]).entrywise(
            lambda own: _exceeds(Aligned([x.as_written() for x in own.inputs]), weak)
        )

    def could_happen(self, surely: bool) -> bool:
        if self.relation in ("==", "!="):
            return True
        if not surely:  # the first side that is a variable may be anywhere in its range, and the other has its values
            free, fixed = (self.left, self.right) if self.left.rows else (self.right, self.left)
            upper = (">" in self.relation) == (free is self.left)
            a, b = (free.spread[1], fixed.nominal) if upper else (fixed.nominal, free.spread[0])
            return bool(np.any(_roughly(a, b, "=" in self.relation)))
        above, below = (self.left, self.right) if ">" in self.relation else (self.right, self.left)
        return not _extent(above)[1] < _extent(below)[0]

    def __repr__(self) -> str:
        return f"{self.left} {self.relation} {self.right}"


def compared(name: str, a: Any, b: Any) -> Comparison:
    """A plain number on the left moves to the right."""
    left, right = Aligned([a, b]).inputs
    if isinstance(a, Quantity | Event):
        return Comparison(left, RELATIONS[name], right)
    return Comparison(right, _MIRRORED[RELATIONS[name]], left)


def _opposite(aligned: Aligned) -> Quantity:
    (x,) = aligned.inputs

    def exact_values(at: Ints) -> list[exact.Number]:
        return [1 - number for number in x.exact_at(at)]

    limits = 1 - x.limits[1], 1 - x.limits[0]
    return Quantity(1 - x.nominal, limits, _UNIT, exact_values, x.rows, x.columns, [x], step=("not",))


def _extent(x: Quantity) -> tuple[float, float]:
    """Where it lies on every sample. The ends of a range are worked out in floats."""
    low, high = x.spread if x.rows else (np.min(x.limits[0]), np.max(x.limits[1]))
    return widened((low - exact.ROUNDED, high + exact.ROUNDED), exact.ROUNDED)


def _exceeds(sides: Aligned, weak: bool) -> Quantity:
    """The indicator of a > b, or of a ≥ b. Where the limits overlap, the exact re-evaluation decides.

    Where that cannot either, as at a tie, the indicator's limits are 0 and 1, and its value is that of equal sides.
    """
    (a, b), (above, below) = sides.values(), sides.inputs
    beats = np.greater_equal if weak else np.greater
    shape: dict[str, Any] = {"rows": sides.rows, "columns": sides.columns}
    if above.over_laws or below.over_laws:
        return Quantity(beats(a, b) * 1.0, lambda: _UNIT, _UNIT, parents=sides.inputs, step=("exceeds", weak), **shape)
    if IN_FLOATS.get() or above.estimated or below.estimated:
        if np.isnan(a).any() or np.isnan(b).any():
            raise Undefined("a variable is NaN on some sample")
        happens = _roughly(a, b, weak) * 1.0
        if not (above.estimated or below.estimated):
            return Quantity.whole(happens, _UNIT, **shape)
    (a_low, a_high), (b_low, b_high) = sides.limits()
    surely, possibly = np.array(beats(a_low, b_high) * 1.0), np.array(beats(a_high, b_low) * 1.0)
    if above.estimated or below.estimated:
        return Quantity(np.clip(happens, surely, possibly), (surely, possibly), _UNIT, **shape, estimated=True)
    happens, places = surely.copy(), np.flatnonzero((surely != possibly) | (a_low == -np.inf) | (b_low == -np.inf))
    if len(places) > _SOME_TIES and (common := lcm(denominator(above), denominator(below))):
        low, high = (np.broadcast_to(end, happens.shape).flat[places] for end in quietly(sides.enclosure, _SUBTRACT))
        equal = (low > -0.5 / common) & (high < 0.5 / common)
        happens.flat[places[equal]] = surely.flat[places[equal]] = possibly.flat[places[equal]] = weak
        places = places[~equal]

    def decided(at: Ints) -> tuple[Any, Any]:
        """Whether it happens there, and whether that is settled."""
        answers, settled = [], np.ones(len(at), bool)
        for statistic in IN_AN_EVENT[: 2 if above.from_statistic or below.from_statistic else 1]:
            with reading(statistic=statistic):
                found = orders(sides, at, "a variable is NaN on some sample")
            answers.append(beats(np.where(found < Order.TIE, found, 0), 0))
            settled &= found < Order.TIE
        return answers[0], settled & (answers[0] == answers[-1])

    if len(places) > _MANY_TIES and sides.rows and sides.rows.weighted and not (np.isnan(a) | np.isnan(b)).any():
        # Most of these samples have no probability to speak of. Their limits stay open until a sum asks for them.
        def exact_values(at: Ints) -> list[exact.Number]:
            return [fmpq(int(yes)) if known else exact.between(0, 1) for yes, known in zip(*decided(at), strict=True)]

        return Quantity(
            np.clip(_roughly(a, b, weak), surely, possibly), (surely, possibly), _UNIT, exact_values, **shape
        )
    if len(places):
        happens.flat[places], settled = decided(places)
        surely.flat[places[settled]] = possibly.flat[places[settled]] = happens.flat[places[settled]]
    if (surely == possibly).all():
        return Quantity.whole(happens, _UNIT, **shape)
    return Quantity(happens[()], (surely[()], possibly[()]), _UNIT, **shape)


def _roughly(a: Any, b: Any, weak: bool) -> Any:
    """a > b or a ≥ b, where floats that agree in their first twelve digits are a tie."""
    raised = np.maximum(*(np.multiply(a if weak else b, 1 + sign * exact.ROUNDED) for sign in (-1, 1)))
    return np.greater_equal(raised, b) if weak else np.greater(a, raised)


def _could(event: Any, surely: bool) -> bool:
    return event.could_happen(surely) if isinstance(event, Event) else bool(np.any(event))


def is_event(given: Any) -> bool:
    """A comparison of constants is one too."""
    return isinstance(given, Event) or (not isinstance(given, Quantity) and np.asarray(given).dtype == bool)


def _as_event(given: Any) -> Any:
    if not is_event(given):
        raise TypeError("&, | and ~ join events; put each comparison in brackets, as in (x > 0) & (y > 0)")
    return given


def where(event: Any, then: Any, otherwise: Any) -> Quantity:
    """A value that is not chosen may be undefined."""
    return Aligned([_as_event(event), then, otherwise]).entrywise(_chosen)


def _chosen(aligned: Aligned) -> Quantity:
    def hull(event: Span, a: Span, b: Span) -> Span:
        ends = zip(a, b, (np.minimum, np.maximum), strict=True)
        low, high = (np.where(event[0] == 1, x, np.where(event[1] == 0, y, both(x, y))) for x, y, both in ends)
        return low, high

    def exact_values(at: Ints) -> list[exact.Number]:
        chosen = zip(*aligned.exact_at(at), chosen_quantity.balls(at), strict=True)
        return [ball if exact.is_ball(event) else a if event == 1 else b for event, a, b, ball in chosen]

    happens, a, b = aligned.values()
    chosen_quantity = Quantity(
        np.where(happens == 1, a, b)[()],
        lambda: hull(*aligned.limits()),
        lambda: hull((0, 1), *(x.range for x in aligned.inputs[1:])),
        exact_values,
        aligned.rows,
        aligned.columns,
        aligned.inputs,
        step=("where",),
    )
    return chosen_quantity
