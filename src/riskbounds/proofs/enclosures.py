"""Polynomials between which a quantity lies, on each of some regions of laws.

The gap between them is of second order in the size of a region, except where an event or a kink passes through it.
"""

from contextlib import suppress
from functools import reduce
from math import comb
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from riskbounds.formulas import exact
from riskbounds.formulas.counting import placements
from riskbounds.formulas.denominators import denominator
from riskbounds.formulas.operations import TINY
from riskbounds.formulas.precision import reading
from riskbounds.formulas.quantity import Quantity
from riskbounds.proofs import bernstein, curved
from riskbounds.proofs.bernstein import as_fractions, raised
from riskbounds.proofs.formulas import MOST_DEGREE, Step, degree
from riskbounds.proofs.regions import Regions

_MOST_PAIRS, _MOST_WAYS = 150_000, 1e140
"""Of the terms of a product, and of what their weights are divided by."""
_ROUNDING, _MOST_FAILURES = 1e-11, 10
_as_fraction = np.frompyfunc(lambda x: fmpq(*float(x).as_integer_ratio()), 1, 1)


class Enclosure(NamedTuple):
    bounds: Any
    """Coefficients × 2 × regions × columns × samples. The two are upper bounds on the quantity and on its opposite."""
    degree: int

    def __neg__(self) -> "Enclosure":
        return Enclosure(self.bounds[:, ::-1], self.degree)

    @property
    def largest(self) -> Any:
        """Constant bounds."""
        return self.bounds.max(axis=0, keepdims=True)


class Unbounded(ArithmeticError):
    """No fraction is a bound."""


class Enclosures:
    """Of all the steps of a formula. ``kept`` holds what is the same on all regions, from one batch to the next.

    With the enclosures in ``floats`` for the same regions, it works in fractions, and takes over from those only events
    and quantiles.
    """

    def __init__(self, steps: list[Step], regions: Regions, kept: dict[Any, Any], floats: "Enclosures | None" = None):
        self.steps, self.regions, self._kept, self._floats = steps, regions, kept, floats
        self.m, self._found = regions.vertices.shape[1], dict[int, Enclosure]()
        self._is_whole = not regions.last.any()
        self.may_be_undefined = False
        """Whether the bounds on an argument have reached beyond the domain of a function, or to a pole."""
        self.in_fractions = 0
        """How often the edge of an event had to be looked at in fractions."""
        self.edges: list[Any] = []
        """For edges of events and kinks that are planes: bounds on their whole values at each vertex's weights."""
        self.work = 0.0
        """About the number of arithmetic operations so far."""

    @classmethod
    def exactly(cls, steps: list[Step], regions: Regions, kept: dict[Any, Any]) -> "Enclosures":
        return cls(steps, regions, kept, cls(steps, regions, kept))

    def __getitem__(self, place: int) -> Enclosure:
        pending = [place]
        with np.errstate(all="ignore"):
            while pending:
                if missing := [own for own in self._needs(pending[-1]) if own not in self._found]:
                    pending += missing
                elif (own := pending.pop()) not in self._found:
                    self._found[own] = found = self._enclosed(own)
                    self.work += 4 * found.bounds.size * (found.bounds.shape[2] == len(self.regions))
        return self._found[place]

    def _needs(self, place: int) -> tuple[int, ...]:
        return () if self._is_rounded(place) or self._is_polynomial(place) else self.steps[place].operands

    def _is_rounded(self, place: int) -> bool:
        return self._floats is not None and self.steps[place].kind in ("positive", "quantile")

    def _is_polynomial(self, place: int) -> bool:
        """Whether it is best worked out once, on the whole simplex."""
        x = self.steps[place].quantity
        return not self._is_whole and not x.rows and (degree(x) or 0) > MOST_DEGREE

    def _enclosed(self, place: int) -> Enclosure:
        kind, operands, x = self.steps[place]
        if self._floats is not None and self._is_rounded(place):
            return Enclosure(_in_fractions((found := self._floats[place]).bounds), found.degree)
        if kind == "constant":
            return self._once(place, lambda: self._constant(x))
        if kind == "threshold":
            return self._once(place, lambda: self._constant(_tightened(x.as_written())))
        if self._is_polynomial(place):
            return self._subdivided(self._once(place, lambda: self._on_all_laws(place)))
        given = [self._found[own] for own in operands]
        if kind == "function" and self._floats:
            found = self._function(x, *(Enclosure(_in_floats(one.bounds), one.degree) for one in given))
            return Enclosure(_in_fractions(found.bounds), found.degree)
        if kind == "positive":
            return self._positive(x, given[0], operands[0])
        return getattr(self, f"_{kind}")(x, *given)

    def _once(self, place: int, compute: Any) -> Any:
        if (key := (place, self._floats is None)) not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]

    # Leaves

    def _constant(self, x: Quantity) -> Enclosure:
        low, high = (np.where(np.isnan(x.nominal), np.nan, np.broadcast_to(end, x.shape)) for end in x.limits)
        bounds = np.array([high, -low], np.float64)
        if self._floats is None:
            bounds = np.where((bounds % 1 == 0) & (abs(bounds) < 2**53), bounds, raised(bounds, 0))
        else:
            bounds = _in_fractions(bounds).reshape(2, -1)
            with reading(last_digit=False):
                numbers = x.exact_at(places := np.flatnonzero(low != high))
            for place, number in zip(places, numbers, strict=True):
                bounds[:, place] = bounds[:, place] if exact.is_ball(number) else (number, -number)
        columns, samples = _sizes(x)
        return Enclosure(np.ascontiguousarray(bounds.reshape(1, 2, 1, samples, columns).swapaxes(3, 4)), 0)

    def _law(self, x: Quantity) -> Enclosure:
        regions = self.regions
        masses = regions.masses if self._floats is None else as_fractions(regions.vertices, regions.totals[..., None])
        masses = masses.swapaxes(0, 1)[::-1]
        return Enclosure(raised(np.stack([masses, -masses], axis=1))[..., None], 1)

    # Arithmetic

    def _aligned(self, *given: Enclosure) -> tuple[list[Any], int]:
        """In one basis. Beside a variable, a polynomial of a high degree is enclosed between planes."""
        if any(one.bounds.shape[4] > 1 for one in given):
            given = tuple(self._linear(one) if one.degree > MOST_DEGREE else one for one in given)
        common = max(one.degree for one in given)
        given = tuple(one if self._affords(one.degree, common - one.degree) else self._linear(one) for one in given)
        return [bernstein.elevated(one.bounds, one.degree, common, self.m) for one in given], common

    def _affords(self, first: int, second: int) -> bool:
        if min(first, second) < 2:
            return True
        return (
            placements(first, self.m) * placements(second, self.m) <= _MOST_PAIRS
            and comb(first + second, first) < _MOST_WAYS
        )

    def _linear(self, x: Enclosure) -> Enclosure:
        return x if x.degree < 2 else Enclosure(bernstein.linear(x.bounds, x.degree, self.m), 1)

    def _add(self, _: Any, a: Enclosure, b: Enclosure) -> Enclosure:
        (first, second), common = self._aligned(a, b)
        return Enclosure(raised(first + second), common)

    def _subtract(self, x: Quantity, a: Enclosure, b: Enclosure) -> Enclosure:
        return self._add(x, a, -b)

    def _negative(self, _: Any, a: Enclosure) -> Enclosure:
        return -a

    def _multiply(self, _: Any, a: Enclosure, b: Enclosure) -> Enclosure:
        """A product is at most the largest of the four products of the factors' ends, term by term."""
        of_samples = max(a.bounds.shape[4], b.bounds.shape[4]) > 1
        if (of_samples and a.degree + b.degree > MOST_DEGREE) or not self._affords(a.degree, b.degree):
            a, b = self._linear(a), self._linear(b)
        if not a.degree or not b.degree:
            return Enclosure(raised(_products(a.bounds, b.bounds)), a.degree + b.degree)
        first, second, weights = bernstein.pairs(a.degree, b.degree, self.m)
        self.work += 20 * len(first) * max(a.bounds[0].size, b.bounds[0].size)
        return Enclosure(weights.applied(_products(a.bounds[first], b.bounds[second])), a.degree + b.degree)

    def _function(self, x: Quantity, *operands: Enclosure) -> Enclosure:
        """By intervals, or by a line in its one varying argument where that is closer on average."""
        assert x.operation
        spans = [(0.0 - one.largest[:, 1], one.largest[:, 0] + 0.0) for one in operands]
        constant = Enclosure(curved.by_intervals(x.operation, spans), 0)
        self.work += 100 * constant.bounds.size
        self.may_be_undefined |= any(
            not np.isfinite(x.operation.on_floats(*ends)).all() for ends in zip(*spans, strict=True)
        )
        varying = [place for place, one in enumerate(operands) if one.degree]
        if len(varying) != 1 or (lines := curved.by_lines(x.operation, spans, varying[0])) is None:
            return constant
        (slopes, heights), argument = lines, operands[varying[0]]
        argument = self._linear(argument) if slopes.shape[4] > 1 and argument.degree > MOST_DEGREE else argument
        terms = abs(slopes) * np.where(slopes >= 0, argument.bounds, argument.bounds[:, ::-1])
        line = raised(raised(terms) + heights)
        return Enclosure(np.where(line.mean(axis=0) < constant.bounds, line, constant.bounds), argument.degree)

    # Columns and samples

    def _take(self, x: Quantity, a: Enclosure) -> Enclosure:
        if "places" not in (kept := vars(x)):
            (columns, samples), shape = _sizes(x.operands[0]), x.operands[0].shape
            places = np.arange(columns * samples).reshape(columns, samples).T.reshape(shape)[x.step[1]]
            kept["places"] = np.reshape(places, _sizes(x)[::-1]).T
        return Enclosure(a.bounds.reshape(*a.bounds.shape[:3], -1).take(kept["places"], axis=3), a.degree)

    def _stack(self, _: Any, *parts: Enclosure) -> Enclosure:
        bounds, common = self._aligned(*parts)
        return Enclosure(np.concatenate(np.broadcast_arrays(*bounds), axis=3), common)

    def _sum(self, _: Any, a: Enclosure) -> Enclosure:
        return Enclosure(raised(raised(a.bounds, a.bounds.shape[3]).sum(axis=3, keepdims=True)), a.degree)

    def _max(self, _: Any, a: Enclosure) -> Enclosure:
        return Enclosure(_largest(a.bounds, 3), a.degree)

    def _min(self, x: Quantity, a: Enclosure) -> Enclosure:
        return -self._max(x, -a)

    def _maximum(self, x: Quantity, a: Enclosure, b: Enclosure) -> Enclosure:
        bounds, common = self._aligned(a, b)
        if common == 1 and not x.rows and denominator(x):
            self._note_edges(self._subtract(x, a, b), denominator(x))
        first, second = np.broadcast_arrays(*bounds)
        below = np.where(first[:, 1].sum(axis=0) <= second[:, 1].sum(axis=0), first[:, 1], second[:, 1])
        return Enclosure(np.stack([np.maximum(first[:, 0], second[:, 0]), below], axis=1), common)

    def _minimum(self, x: Quantity, a: Enclosure, b: Enclosure) -> Enclosure:
        return -self._maximum(x, -a, -b)

    # Events

    def _positive(self, x: Quantity, a: Enclosure, place: int) -> Enclosure:
        """A plane with a known denominator has whole values at the vertices' weights, so its signs there are exact.

        Anything else that comes within rounding of 0 is worked out in fractions, for as long as that tends to help.
        """
        if a.degree == 1 and (common := denominator(x.operands[0])):
            whole = self._note_edges(a, common)
            return Enclosure(_signs(np.where(whole < 0.5, np.minimum(a.bounds, 0), a.bounds), x.step[1]), 0)
        found = _signs(a.bounds, x.step[1])
        close = (a.largest <= _ROUNDING) & (a.largest >= 0)
        for i in np.flatnonzero((close.any(axis=1) & (found.sum(axis=1) > 0)).any(axis=(0, 2, 3))):
            if self._kept.setdefault((place, "failures"), 0) < _MOST_FAILURES:
                self.in_fractions, before = self.in_fractions + 1, found[:, :, i].sum()
                with suppress(Unbounded):
                    exactly = Enclosures.exactly(self.steps, self.regions[i : i + 1], self._kept)[place]
                    found[:, :, i] = np.minimum(found[:, :, i], _signs(exactly.bounds, x.step[1])[:, :, 0])
                self._kept[place, "failures"] += 1 if found[:, :, i].sum() == before else -1
        return Enclosure(found, 0)

    def _note_edges(self, plane: Enclosure, common: int) -> Any:
        if self._floats is not None:
            return None
        whole = plane.bounds * (self.regions.totals.T[::-1, None, :, None, None] * float(common))
        self.edges.append(whole[::-1].reshape(*whole.shape[:3], -1))
        return whole

    def _not(self, _: Any, a: Enclosure) -> Enclosure:
        found = np.stack([a.bounds[:, 1] + 1, a.bounds[:, 0] - 1], axis=1)
        return Enclosure(found if found.dtype == object or not (found % 1).any() else raised(found), a.degree)

    def _where(self, _: Any, event: Enclosure, a: Enclosure, b: Enclosure) -> Enclosure:
        if event.bounds.shape[4] > 1:
            a, b = (self._linear(one) if one.degree > MOST_DEGREE else one for one in (a, b))
        (then, otherwise), common = self._aligned(a, b)
        possibly, surely = event.largest[:, :1] > 0, event.largest[:, 1:] < 0
        return Enclosure(np.where(surely, then, np.where(possibly, np.maximum(then, otherwise), otherwise)), common)

    def _ever(self, x: Quantity, *events: Enclosure) -> Enclosure:
        found = np.zeros((1, 2, 1, 1, 1), events[0].bounds.dtype)
        for event, index, ways in zip(events, *x.step[1:], strict=True):
            total = sum(ways[0].tolist())
            shares = as_fractions(ways, total) if found.dtype == object else ways / total
            before = (raised(found, ways.shape[1] + 2)[..., index] * shares).sum(axis=5)
            found = self._maximum(x, event, Enclosure(raised(before), 0)).bounds
        return Enclosure(found, 0)

    # Over the samples

    def _on_all_laws(self, place: int) -> Enclosure:
        whole = Regions.faces(self.m, [range(self.m)])
        floats = self._floats and Enclosures(self.steps, whole, self._kept)
        return Enclosures(self.steps, whole, self._kept, floats)[place]

    def _subdivided(self, x: Enclosure) -> Enclosure:
        """From coefficients on the whole simplex, for each region or for all."""
        bounds, regions = np.moveaxis(x.bounds, 2, 0), self.regions
        flat = np.ascontiguousarray(bounds).reshape(*bounds.shape[:2], -1)
        found = bernstein.subdivided(flat, x.degree, self.m, regions.steps.rows, regions.last)
        self.work += found.size * x.degree / self.m * (4 if len(bounds) == 1 else 20)
        return Enclosure(np.moveaxis(found.reshape(len(regions), *bounds.shape[1:]), 0, 2), x.degree)

    def _mean(self, x: Quantity, a: Enclosure) -> Enclosure:
        """Each coefficient of the variable is averaged on its own, and then multiplied by its term of the basis."""
        law, bounds = x.step[1], a.bounds
        if bounds.dtype != object and np.isinf(bounds).any():
            bounds = np.where(law.can_occur(self.regions.supports)[:, None], bounds, 0)
        terms = np.moveaxis(bounds, (0, 4), (4, 0))[law.samples[law.weights.order]]
        means = self._subdivided(Enclosure(law.weights.applied(terms), law.n)).bounds
        if not a.degree:
            return Enclosure(means, law.n)
        first, second, weights = bernstein.pairs(law.n, a.degree, self.m)
        return Enclosure(weights.applied(means[first, ..., second])[..., None], law.n + a.degree)

    def _largest(self, x: Quantity, a: Enclosure) -> Enclosure:
        """A sample that cannot occur gives way to one that can."""
        possible = x.step[1].can_occur(self.regions.supports)
        places = np.where(possible, np.arange(possible.shape[1]), possible.argmax(axis=1)[:, None])
        return Enclosure(_largest(np.take_along_axis(a.bounds, places[None, None, :, None], axis=4), 4), a.degree)

    def _quantile(self, x: Quantity, a: Enclosure) -> Enclosure:
        """It is at most t if P(x > t) < 1 − q, and at least −t if P(−x > t) < q. Each least t is found by bisection."""
        q, values = x.step[2], np.broadcast_to(a.largest, (1, 2, len(self.regions), 1, a.bounds.shape[4]))
        ranked, allowed = np.sort(values, axis=4), np.reshape([(1 - q).limits[0], q.limits[0]], (2, 1, 1, 1))
        low, high = np.full(values[..., :1].shape, -1), np.full(values[..., :1].shape, values.shape[4] - 1)
        while (high - low > 1).any():
            middle = (low + high + 1) // 2
            tail = self._mean(x, Enclosure((values > np.take_along_axis(ranked, middle, axis=4)) * 1.0, 0))
            low, high = np.where(tail.largest < allowed, (low, middle), (np.minimum(middle, high - 1), high))
        return Enclosure(np.take_along_axis(ranked, high, axis=4), 0)


def _tightened(x: Quantity) -> Quantity:
    """A constant that holds a statistic's float, with the limits that an event leaves it."""
    readings = x.in_an_event(np.arange(np.size(x.nominal)))
    ends = np.array([list(map(exact.limits_of, numbers)) for numbers in readings])
    low, high = ends[..., 0].min(axis=0).reshape(x.shape), ends[..., 1].max(axis=0).reshape(x.shape)
    limits = np.fmax(low, x.limits[0]), np.fmin(high, x.limits[1])
    return Quantity(x.nominal, limits, exact=x.exact_at, rows=x.rows, columns=x.columns)


def _sizes(x: Quantity) -> tuple[int, int]:
    """The numbers of its columns and of its samples."""
    return x.shape[-1] if x.columns else 1, x.shape[0] if x.rows else 1


def _signs(bounds: Any, weak: bool) -> Any:
    """The bounds of the indicator of x > 0, or of x ≥ 0.

    On an open region, a polynomial is negative if no coefficient is positive and one is negative.
    """
    never_above = bounds.max(axis=0) <= 0
    below = never_above & (bounds.min(axis=0) < 0)
    possibly, surely = (~below[0], never_above[1]) if weak else (~never_above[0], below[1])
    return np.array([[possibly * 1.0, surely * -1.0]])


def _in_floats(bounds: Any) -> Any:
    floats = bounds.astype(np.float64)
    return raised(np.where((floats == 0) & (bounds > 0), TINY, floats))


def _in_fractions(bounds: Any) -> Any:
    if not np.isfinite(bounds).all():
        raise Unbounded
    return _as_fraction(bounds)


def _products(a: Any, b: Any) -> Any:
    """The bounds of a product, from those of its factors."""
    ends = [a[:, 0] * b[:, 0], a[:, 1] * b[:, 1], -a[:, 0] * b[:, 1], -a[:, 1] * b[:, 0]]
    return np.stack([reduce(np.maximum, ends), -reduce(np.minimum, ends)], axis=1)


def _largest(bounds: Any, axis: int) -> Any:
    """A maximum is convex, so it is below the largest coefficients, and above any one of its arguments."""
    best = bounds[:, 1:].sum(axis=0, keepdims=True).argmin(axis=axis, keepdims=True)
    below = np.take_along_axis(bounds[:, 1:], best, axis=axis)
    return np.concatenate([bounds[:, :1].max(axis=axis, keepdims=True), below], axis=1)
