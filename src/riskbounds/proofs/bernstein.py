"""Upper bounds that are polynomials on a product of simplices, by their Bernstein coefficients.

The basis of degree d is the multinomial probabilities of d points, in the order of ``all_counts``. These are never
negative and sum to 1, so raising a coefficient raises the polynomial, which never passes its largest coefficient.

A polynomial has a degree in each factor of the product, and its basis is the products of those of the factors.
Coefficients run along the first axis. They are floats, which every step rounds upwards, or else exact fractions.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from math import factorial
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from riskbounds.families.compiled import kernel
from riskbounds.formulas.counting import all_counts, placements, position
from riskbounds.formulas.operations import ULP
from riskbounds.support.arrays import Ints

HUGE = 1e150
"""A bound above this is infinite, and one below its opposite is raised to that."""
Degree = tuple[int, ...]
"""One for each factor. So are the sizes, which are the numbers of vertices."""
_FLOOR, _COARSE_FLOOR, _TINY, _LEAST_WEIGHT = 1e-270, 1e-100, 1e-290, 1e-150
as_fractions = np.frompyfunc(lambda above, below: fmpq(int(above), int(below)), 2, 1)


def raised(values: Any, roundings: float = 1, floor: float = _FLOOR) -> Any:
    """Above the exact values by enough to allow for so many roundings, before or in a sum with positive weights.

    A 0 stays 0. Anything else is raised as if its size were the floor at least, which allows for a result that has
    lost digits by underflow. NaN becomes ∞.
    """
    if values.dtype == object:
        return values
    bounds = np.array(values, order="C")
    _raise(bounds.reshape(-1), (roundings + 2) * ULP, floor)
    return bounds


def multiplied(product: Callable[..., Any], *bounds: Any) -> Any:
    """A product of upper bounds. One that underflowed to 0 would be no bound, so then they are first moved from 0."""
    try:
        with np.errstate(under="raise"):
            return product(*bounds)
    except FloatingPointError:
        return product(*(raised(values, 0, _COARSE_FLOOR) for values in bounds))


@kernel
def _raise(values: Any, share: float, floor: float) -> None:
    for i in range(len(values)):
        value = -HUGE if values[i] < -HUGE else values[i]
        above = value + share * (abs(value) + floor) if value != 0 else 0.0
        values[i] = above if value <= HUGE else np.inf


def multinomials(counts: Ints) -> Any:
    """The number of sequences with each row of counts, as Python's integers."""
    factorials = np.array([factorial(count) for count in range(sum(counts[0].tolist()) + 1)], dtype=object)
    return factorials[-1] // factorials[counts].prod(axis=1)


class Sums(NamedTuple):
    """A linear map with positive weights. Coefficient c is the sum of the terms from ``starts[c]`` on."""

    order: Ints
    """The term that stands in each place."""
    starts: Ints
    above: Any
    below: Any
    floats: Any

    @classmethod
    def of(cls, counts: Ints, ways: Any) -> "Sums":
        """For terms that are so many times the monomials of one simplex with these powers."""
        degree = sum(counts[0].tolist())
        places = position(counts, degree)
        return cls.sorted(places, ways, multinomials(all_counts(degree, counts.shape[1]))[places])

    @classmethod
    def sorted(cls, places: Ints, above: Any, below: Any) -> "Sums":
        """For terms that go to these coefficients, with these fractions as their weights."""
        order = np.argsort(places, kind="stable")
        starts = np.flatnonzero(np.diff(places[order], prepend=-1))
        return cls(order, starts, above[order], below[order], (above[order] / below[order]).astype(np.float64))

    def applied(self, terms: Any) -> Any:
        """To terms that are in its order."""
        weights = as_fractions(self.above, self.below) if terms.dtype == object else self.floats
        weights = weights.reshape(-1, *[1] * (terms.ndim - 1))
        terms = raised(terms, 2 + np.diff(self.starts, append=len(terms)).max())
        if terms.dtype != object and self.floats.min() < _LEAST_WEIGHT:
            terms = raised(terms, 0, _COARSE_FLOOR)
            # A positive term gets a larger weight and a negative one gets none, so that no product underflows.
            weights = np.where(weights < _LEAST_WEIGHT, _LEAST_WEIGHT * (terms > 0), weights)
        terms = multiplied(weights.__mul__, terms)
        return raised(terms if len(terms) == len(self.starts) else np.add.reduceat(terms, self.starts))


@lru_cache(maxsize=4096)
def shape_of(degree: Degree, sizes: Degree) -> tuple[int, ...]:
    """The number of coefficients along each factor."""
    return tuple(int(placements(d, m)) for d, m in zip(degree, sizes, strict=True))


def by_factor(values: Any, degree: Degree, sizes: Degree) -> Any:
    """The same coefficients, with an axis for each factor."""
    return values.reshape(*shape_of(degree, sizes), *values.shape[1:])


def _along(function: Callable[[Any], Any], factor: int, values: Any, degree: Degree, sizes: Degree) -> Any:
    """A map of the polynomials of one simplex, applied beside each term of the basis of the others."""
    if len(sizes) == 1:
        return function(values)
    mapped = function(np.moveaxis(by_factor(values, degree, sizes), factor, 0))
    return np.moveaxis(mapped, 0, factor).reshape(-1, *values.shape[1:])


def _with(degree: Degree, factor: int, new: int) -> Degree:
    return (*degree[:factor], new, *degree[factor + 1 :])


@lru_cache(maxsize=256)
def pairs(first: Degree, second: Degree, sizes: Degree) -> tuple[Ints, Ints, Sums]:
    """For a product of these degrees: the coefficient of each polynomial in each term, and the weights of the terms."""
    places = np.zeros((1, 1), np.int64)
    above = below = np.ones((1, 1), object)
    for of_first, of_second, m in zip(first, second, sizes, strict=True):
        a, b, both = (all_counts(degree, m).astype(np.int64) for degree in (of_first, of_second, of_first + of_second))
        within = position((a[:, None] + b).reshape(-1, m), of_first + of_second).reshape(len(a), len(b))
        places = np.kron(places * len(both), np.ones_like(within)) + np.kron(np.ones_like(places), within)
        above = np.kron(above, np.multiply.outer(multinomials(a), multinomials(b)))
        below = np.kron(below, multinomials(both)[within])
    weights = Sums.sorted(places.ravel(), above.ravel(), below.ravel())
    return *np.divmod(weights.order, places.shape[1]), weights


def elevated(values: Any, degree: Degree, higher: Degree, sizes: Degree) -> Any:
    """The same polynomial in the basis of a higher degree. A constant keeps its one coefficient."""
    if degree == higher or not any(degree):
        return values
    for factor, (now, wanted, m) in enumerate(zip(degree, higher, sizes, strict=True)):
        if 0 < now < wanted:
            values = _along(partial(_elevated, now, wanted, m), factor, values, degree, sizes)
            degree = _with(degree, factor, wanted)
    if degree == higher:
        return values
    repeated = np.broadcast_to(by_factor(values, degree, sizes), (*shape_of(higher, sizes), *values.shape[1:]))
    return repeated.reshape(-1, *values.shape[1:])


def _elevated(degree: int, higher: int, m: int, values: Any) -> Any:
    if degree > 1:
        of_values, _, weights = pairs((degree,), (higher - degree,), (m,))
        return weights.applied(values[of_values])
    counts = all_counts(higher, m)[:, ::-1]
    shares = as_fractions(counts, higher) if values.dtype == object else counts / higher
    at_vertices = raised(values, m + 2).reshape(m, -1)
    coefficients = np.dot(shares, at_vertices)
    return raised(coefficients.reshape(-1, *values.shape[1:]))


@lru_cache(maxsize=256)
def corners(degree: Degree, sizes: Degree) -> Ints:
    """The coefficients that are the values at the corners. There is an axis for each factor, over its vertices."""
    within = [position(d * np.eye(m, dtype=np.int64), d)[: m if d else 1] for d, m in zip(degree, sizes, strict=True)]
    return np.ravel_multi_index(np.ix_(*within), shape_of(degree, sizes))


def is_negative(values: Any, degree: Degree, sizes: Degree, is_open: Sequence[bool]) -> Any:
    """Whether a polynomial that has no positive coefficient is negative on all of a region.

    Within an open factor every term of the basis is positive, so one negative coefficient will do. In a closed one
    only some term is, so all must be negative.
    """
    if all(is_open):
        return values.min(axis=0) < 0
    closed = tuple(factor for factor, opened in enumerate(is_open) if not opened)
    largest = by_factor(values, degree, sizes).max(axis=closed, keepdims=True)
    return largest.min(axis=tuple(range(len(sizes)))) < 0


@lru_cache(maxsize=32)
def shifted(degree: int, m: int) -> Ints:
    """For each coefficient, that with one power moved from vertex j to vertex i; itself if it has none of j."""
    counts, unit = all_counts(degree, m).astype(np.int64), np.eye(m, dtype=np.int64)
    moved = (counts + (counts[:, [j]] > 0) * (unit[i] - unit[j]) for j in range(m) for i in range(m))
    return np.column_stack([position(powers, degree) for powers in moved]).reshape(-1, m, m)


def linear(values: Any, degree: Degree, factors: Iterable[int], sizes: Degree) -> tuple[Any, Degree]:
    """A bound of degree 1 at most in these factors, and its degree."""
    for factor in factors:
        if degree[factor] > 1:
            values = _along(partial(_linear, degree[factor], sizes[factor]), factor, values, degree, sizes)
            degree = _with(degree, factor, 1)
    return values, degree


def _linear(degree: int, m: int, values: Any) -> Any:
    """The plane through the values at the vertices, raised until no coefficient is above it."""
    plane = values[corners((degree,), (m,))[::-1]]
    with np.errstate(invalid="ignore"):
        excess = raised(values + _elevated(1, degree, m, -plane))
        return raised(plane + excess.max(axis=0))


def subdivided(values: Any, degree: int, m: int, steps: Ints, last: Ints) -> Any:
    """From the whole simplex to each region, by de Casteljau's algorithm.

    ``values`` has the shape (regions, coefficients, polynomials), where one region may stand for all. A row of
    ``steps`` holds the step before it, its depth, a vertex that stays, one that moves towards it, and their weights.
    ``last`` is the last step of each region.
    """
    depth, exact = int(steps[last, 1].max()), values.dtype == object
    on_regions = np.empty((len(last), *values.shape[1:]), values.dtype)
    stack = np.empty((depth + 1, *values.shape[1:]) if len(values) == 1 else (1, *values.shape[1:]), values.dtype)
    path = np.zeros(depth + 1, np.int64)
    if exact:
        _de_casteljau.py_func(values, on_regions, stack, path, steps, last, *_neighbours(degree, m), fmpq(1), 0)
        return on_regions
    values = raised(values, 3 * degree * depth)  # a step has ``degree`` rounds, and each term is rounded thrice in one
    infinite = (values == np.inf).any(axis=1, keepdims=True)
    _de_casteljau(
        np.where(infinite, 0, values), on_regions, stack, path, steps, last, *_neighbours(degree, m), 1.0, _TINY
    )
    return raised(np.where(infinite, np.inf, on_regions) if infinite.any() else on_regions)


@lru_cache(maxsize=32)
def _neighbours(degree: int, m: int) -> tuple[Ints, Ints, Ints]:
    """For each vertex, the coefficients by their falling power of it; for each other vertex, those with one power moved
    there; and how many have at least each power.
    """
    counts = all_counts(degree, m)
    at_least = np.array([(counts[:, 0] >= power).sum() for power in range(1, degree + 1)], np.int64)
    falling = np.ascontiguousarray(np.argsort(-counts.T, axis=1, kind="stable")[:, : at_least[0]])
    return falling, np.array([shifted(degree, m)[falling[j], j].T for j in range(m)]), at_least


@kernel
def _de_casteljau(
    values: Any,
    found: Any,
    stack: Any,
    path: Ints,
    steps: Ints,
    last: Ints,
    falling: Ints,
    moved: Ints,
    at_least: Ints,
    one: Any,
    tiny: Any,
) -> None:
    """Where all regions start from the same values, the stack keeps the steps that one shares with the next.

    ``path`` holds the depth of the last region, and then its steps.
    """
    shared, (size, width) = int(len(values) == 1), found.shape[1:]
    for region in range(len(last)):
        step, depth = last[region], steps[last[region], 1]
        while step > 0 and not (shared and steps[step, 1] <= path[0] and path[steps[step, 1]] == step):
            path[steps[step, 1]] = step
            step = steps[step, 0]
        path[0] = depth
        for level in range(steps[step, 1] + (shared and region > 0), depth + 1):
            own, before = stack[level * shared], stack[(level - 1) * shared] if level else values[region]
            for a in range(size if shared or not level else 0):
                for k in range(width):
                    own[a, k] = before[a, k]
            row = steps[path[level] if level else 0]
            i, j, towards, kept = row[2], row[3], row[4], row[5]
            for count in at_least[: len(at_least) * (level > 0)]:
                s, t = one * int(kept) / int(kept + towards), one * int(towards) / int(kept + towards)
                for place in range(count):
                    a, b = falling[j, place], moved[j, i, place]
                    for k in range(width):
                        value = s * own[a, k] + t * own[b, k]
                        if abs(value) < tiny:  # it may have underflowed
                            value = tiny if (kept > 0 and own[a, k] > 0) or own[b, k] > 0 else 0
                        own[a, k] = value
        for a in range(size):
            for k in range(width):
                found[region, a, k] = stack[depth * shared, a, k]
