"""A simplified formula on regions of laws, as two polynomials between which it lies. Every proof rests on this.

The gap between them is of second order in the size of a region, except where an event or a kink passes through it.
Each rule below keeps one fact: on every law of a region, the first polynomial is at least the formula, and the second
is at least its opposite. ``bernstein.py`` says why raising a coefficient keeps that true.
"""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import product
from math import comb, prod
from operator import add
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from riskbounds.formulas import exact
from riskbounds.formulas.evaluators.base import Evaluator
from riskbounds.formulas.nodes import ACTION, STATISTIC, Node, in_order
from riskbounds.formulas.operations import INF, TINY, ULP, Operation
from riskbounds.formulas.selecting import flat_places, grid_of
from riskbounds.proofs import bernstein, curved
from riskbounds.proofs.bernstein import Degree, as_fractions, multiplied, raised
from riskbounds.proofs.domain import Domain
from riskbounds.proofs.regions import Regions
from riskbounds.proofs.shapes import MOST_DEGREE
from riskbounds.proofs.simplifying import Simplified
from riskbounds.proofs.terms import Terms

_MOST_PAIRS, _MOST_WAYS = 150_000, 1e140
"""Of the terms of a product, and of what their weights are divided by."""
_ROUNDING, _MOST_FAILURES = 1e-11, 10
_KEPT_SHARE = 0.9
"""A line under a small positive function, such as a tail bound, must keep so much of its least value."""
_MOST_ZEROS = 1000
_AS_POLYNOMIALS = ("add", "subtract", "negative", "multiply", "maximum", "minimum")
"""The operations that have a rule of their own. Any other is enclosed between lines."""
_as_fmpq = np.frompyfunc(lambda x: fmpq(x.numerator, x.denominator), 1, 1)
_as_fraction = np.frompyfunc(lambda x: fmpq(*float(x).as_integer_ratio()), 1, 1)


class UpperBounds(NamedTuple):
    """Two polynomials that enclose a formula on each region, by their Bernstein coefficients."""

    bounds: Any
    """Coefficients × 2 × regions × columns × samples. The two are upper bounds on the formula and on its opposite."""
    degree: Degree

    def __neg__(self) -> "UpperBounds":
        return UpperBounds(self.bounds[:, ::-1], self.degree)

    @property
    def largest(self) -> Any:
        """Constant bounds."""
        return self.bounds.max(axis=0, keepdims=True)

    @property
    def has_samples(self) -> bool:
        return bool(self.bounds.shape[4] > 1)

    def columns(self, places: Any) -> "UpperBounds":
        return UpperBounds(self.bounds[:, :, :, places], self.degree)


class Unbounded(ArithmeticError):
    """No fraction is a bound."""


class Shared(NamedTuple):
    """What the evaluators of one search have in common."""

    formulas: Simplified
    domain: Domain
    kept: dict[Any, Any]
    """What is the same on all regions, from one batch to the next."""


class Edges(NamedTuple):
    """Edges of events and kinks that are planes in one factor: bounds on their whole values at its vertices."""

    factor: int
    values: Any


class OnRegions(Evaluator[UpperBounds]):
    """In floats, rounded upwards."""

    def __init__(self, shared: Shared, regions: Regions) -> None:
        super().__init__({})
        self._shared = shared
        self.formulas, self._domain, self._kept = shared
        self.regions = regions
        self.sizes = shared.domain.sizes
        self._zero = (0,) * len(self.sizes)
        """The degree of a constant."""
        self._is_whole_simplex = not regions.laws.last.any()
        self.may_be_undefined = False
        """Whether the bounds on an argument have reached beyond the domain of a function, or to a pole."""
        self._beyond_domain: dict[Node, Any] = {}
        """For a function, the regions on which that may have happened to its argument."""
        self.in_fractions = 0
        """How often the edge of an event had to be looked at in fractions."""
        self.edges: list[Edges] = []
        self.undecided: list[tuple[Any, Degree]] = []
        """With several factors: for each event, its argument's coefficients, averaged over the undecided samples."""
        self.arguments: list[tuple[Any, Degree]] = []
        """The same for the arguments of functions and of maxima, wherever they are."""
        self.curved: set[int] = set()
        """The factors in which some bound loses more than rounding."""
        self.work = 0.0
        """About the number of arithmetic operations so far."""

    def enters(self, x: Node) -> bool:
        return x.depends_on_law and not self._is_polynomial(x)

    def has_rule_for(self, x: Node) -> bool:
        return True

    def evaluated(self, x: Node) -> UpperBounds:
        with np.errstate(all="ignore"):
            if not x.depends_on_law:
                result = self._once(x, lambda: self._constant(x))
            elif self._is_polynomial(x):
                on_whole_simplex = self._once(x, lambda: type(self)(self._shared, Regions.whole(self.sizes))(x))
                result = self._subdivided(on_whole_simplex)
            else:
                result = super().evaluated(x)
                self._note_clashes(x, result)
        if result.bounds.shape[2] == len(self.regions):
            self.work += 4 * result.bounds.size
        return result

    def _note_clashes(self, x: Node, a: UpperBounds) -> None:
        """Where 0 · ∞ or ∞ − ∞ may have occurred, both bounds are infinite."""
        is_arithmetic = _may_be_constant(x) and x.kind in ("apply", "sum", "product")
        if is_arithmetic and a.bounds.dtype != object and a.bounds.max() == INF:
            may_be_nan = (a.largest == INF).all(axis=1).any(axis=(0, 2, 3))
            self._beyond_domain[x] = self._beyond_domain.get(x, False) | may_be_nan

    def _is_polynomial(self, x: Node) -> bool:
        """Whether it is best worked out once, on the whole simplex."""
        return not self._is_whole_simplex and not x.rows and MOST_DEGREE < self.formulas.degree(x) < INF

    def _once(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        if (type(self), key) not in self._kept:
            self._kept[type(self), key] = compute()
        return self._kept[type(self), key]

    # Leaves

    def _constant(self, x: Node) -> UpperBounds:
        """What does not depend on the law lies within its enclosure on one law."""
        bounds = self._limits(x)
        is_whole = (bounds % 1 == 0) & (abs(bounds) < 2**53)
        return self._of_constant(np.where(is_whole, bounds, raised(bounds, 0)))

    def _of_constant(self, grids: Any) -> UpperBounds:
        return UpperBounds(np.ascontiguousarray(grids.swapaxes(1, 2))[None, :, None], self._zero)

    def _limits(self, x: Node) -> Any:
        """The upper limits and the opposite of the lower ones, as two grids. Both are NaN where there is no value."""
        enclosures = self.formulas.constants.enclosures
        value, low, high = (np.asarray(grid, np.float64) for grid in enclosures(x))
        if x.kind == "as_written" and x.rests_on & STATISTIC:  # an event knows a statistic's float more closely
            least, most = np.transpose(list(map(exact.limits_of, enclosures.exact.all(x)))).reshape(2, *x.shape)
            low = np.fmax(low, least)
            high = np.fmin(high, most)
        may_be_zero = np.flatnonzero((value == 0) & (low != high))
        if 0 < len(may_be_zero) <= _MOST_ZEROS:  # a bound may be attained there
            is_zero = np.zeros(x.size, bool)
            numbers = enclosures.exact.under(last_digit=True).at(x, may_be_zero)
            is_zero[may_be_zero] = [exact.is_whole(number) and not number for number in numbers]
            low, high = np.where(is_zero.reshape(x.shape), 0.0, [low, high])
        return np.where(np.isnan(value), np.nan, np.array([high, -low]))

    def rule_masses(self, _: Node) -> UpperBounds:
        """A mass is a plane. Its coefficients are its values at the vertices."""
        return self._plane(self._shares(0), 0)

    def rule_parameter(self, x: Node) -> UpperBounds:
        """Each column is a plane in one factor: a mixture of its values at the vertices of the whole."""
        planes = []
        for place in self._domain.places_of(x):
            shares = self._shares(place)
            at_vertices = self._as_numbers(np.array(self._domain.factors[place].at_vertices))
            error = 0 if shares.dtype == object else shares @ abs(at_vertices) * (len(at_vertices) + 3) * ULP
            planes.append(self._plane(shares @ at_vertices, place, error))
        return self._stacked(planes)

    def _plane(self, at_vertices: Any, factor: int, error: Any = 0) -> UpperBounds:
        """From its values, as regions × vertices × columns."""
        both = np.stack([at_vertices + error, error - at_vertices]).transpose(2, 0, 1, 3)[::-1]
        return UpperBounds(raised(both)[..., None], tuple(int(place == factor) for place in range(len(self.sizes))))

    def _shares(self, factor: int) -> Any:
        return self.regions.factors[factor].masses

    def _as_numbers(self, fractions: Any) -> Any:
        return fractions.astype(np.float64)

    # Arithmetic

    def rule_apply(self, x: Node) -> UpperBounds:
        operands = list(map(self, x.operands))
        if x.detail.name in ("maximum", "minimum") and not x.rows and max(sum(a.degree) for a in operands) == 1:
            self._note_edges(self._subtract(*operands), self.formulas.slopes(x))
        if x.detail.name not in ("add", "subtract", "negative", "multiply"):
            for a in operands:
                self._note_argument(x, a)
        if x.detail.name in _AS_POLYNOMIALS:
            return getattr(self, f"_{x.detail.name}")(*operands)
        return self._function(x, operands)

    def _note_argument(self, x: Node, a: UpperBounds) -> None:
        if any(a.degree) and len(self.sizes) > 1 and a.bounds.dtype != object:
            self.arguments.append((a.bounds[:, 0].mean(axis=3) / self._spread(x, a), a.degree))
            self.curved.update(np.flatnonzero(a.degree).tolist())

    def _spread(self, x: Node, a: UpperBounds) -> float:
        """That of an argument of x on the first regions, which is the unit of its changes."""

        def on_these_regions() -> float:
            spreads = np.ptp(a.bounds[:, 0], axis=0)
            return float(spreads.max(where=np.isfinite(spreads), initial=0)) or 1.0

        return self._once(("spread", x), on_these_regions)

    def _aligned(self, *operands: UpperBounds) -> tuple[list[Any], Degree]:
        """In one basis. Beside a variable, a polynomial of a high degree is enclosed between planes."""
        if any(a.has_samples for a in operands):
            operands = tuple(map(self._lowered, operands))
        degree = tuple(map(max, self._zero, *(a.degree for a in operands)))
        aligned = []
        for a in operands:
            if not self._affords(a.degree[:1], (degree[0] - a.degree[0],)):
                a = self._linear(a, [0])
            aligned.append(bernstein.elevated(a.bounds, a.degree, degree, self.sizes))
        return aligned, degree

    def _affords(self, first: Degree, second: Degree) -> bool:
        """Whether polynomials of these degrees, in the first factors, can be multiplied."""
        if min(max(first), max(second)) < 2:
            return True
        sizes = self.sizes[: len(first)]
        pairs = prod(bernstein.shape_of(first, sizes)) * prod(bernstein.shape_of(second, sizes))
        return pairs <= _MOST_PAIRS and comb(first[0] + second[0], first[0]) < _MOST_WAYS

    def _linear(self, a: UpperBounds, factors: Sequence[int]) -> UpperBounds:
        self.curved.update(factor for factor in factors if a.degree[factor] > 1)
        return UpperBounds(*bernstein.linear(a.bounds, a.degree, factors, self.sizes))

    def _lowered(self, a: UpperBounds) -> UpperBounds:
        """Of a degree that a variable can afford."""
        return a if max(a.degree) <= MOST_DEGREE else self._linear(a, _above_most(a.degree))

    def _add(self, a: UpperBounds, b: UpperBounds) -> UpperBounds:
        (first, second), degree = self._aligned(a, b)
        return UpperBounds(raised(first + second), degree)

    def _subtract(self, a: UpperBounds, b: UpperBounds) -> UpperBounds:
        return self._add(a, -b)

    def _negative(self, a: UpperBounds) -> UpperBounds:
        return -a

    def _multiply(self, a: UpperBounds, b: UpperBounds) -> UpperBounds:
        """A product is at most the largest of the four products of the factors' ends, term by term.

        On one law each factor is a mixture of its two polynomials. So it has coefficients between theirs, and each
        term of the product is two such coefficients times a weight that is not negative.
        """
        if a.has_samples or b.has_samples:
            too_high = _above_most(tuple(map(add, a.degree, b.degree)))
            a, b = self._linear(a, too_high), self._linear(b, too_high)
        if not self._affords(a.degree, b.degree):
            a, b = self._linear(a, range(len(self.sizes))), self._linear(b, range(len(self.sizes)))
        degree = tuple(map(add, a.degree, b.degree))
        if not any(a.degree) or not any(b.degree):
            return UpperBounds(raised(multiplied(_products, a.bounds, b.bounds)), degree)
        first, second, weights = bernstein.pairs(a.degree, b.degree, self.sizes)
        self.work += 20 * len(first) * max(a.bounds[0].size, b.bounds[0].size)
        return UpperBounds(weights.applied(multiplied(_products, a.bounds[first], b.bounds[second])), degree)

    def _maximum(self, a: UpperBounds, b: UpperBounds) -> UpperBounds:
        """A maximum is convex, so it is below the larger coefficients. It is above either of its arguments."""
        bounds, degree = self._aligned(a, b)
        first, second = np.broadcast_arrays(*bounds)
        below = np.where(first[:, 1].sum(axis=0) <= second[:, 1].sum(axis=0), first[:, 1], second[:, 1])
        return UpperBounds(np.stack([np.maximum(first[:, 0], second[:, 0]), below], axis=1), degree)

    def _minimum(self, a: UpperBounds, b: UpperBounds) -> UpperBounds:
        return -self._maximum(-a, -b)

    def _function(self, x: Node, operands: list[UpperBounds]) -> UpperBounds:
        """By intervals, or by a line in its one varying argument where that is closer on average.

        A domain's end shows at a corner of the spans. A pole within a span makes the bound infinite.
        """
        operation: Operation = x.detail
        spans = [(0.0 - a.largest[:, 1], a.largest[:, 0] + 0.0) for a in operands]
        constant = UpperBounds(curved.by_intervals(operation, spans), self._zero)
        self.work += 100 * constant.bounds.size
        at_corners = [operation.on_floats(*corner) for corner in product(*spans)]
        self.may_be_undefined |= not all(np.isfinite(values).all() for values in (*at_corners, constant.bounds))
        is_nan = np.isnan(at_corners[0]) | np.isnan(at_corners[-1])
        if is_nan.any():
            self._beyond_domain[x] = is_nan.any(axis=(0, 2, 3))
        varying = [place for place, a in enumerate(operands) if any(a.degree)]
        lines = curved.by_lines(operation, spans, varying[0]) if len(varying) == 1 else None
        if lines is None:
            return constant
        slopes, heights = lines
        argument = operands[varying[0]]
        if slopes.shape[4] > 1:
            argument = self._lowered(argument)
        terms = multiplied(abs(slopes).__mul__, np.where(slopes >= 0, argument.bounds, argument.bounds[:, ::-1]))
        line = raised(raised(terms) + heights)
        keeps_size = (constant.bounds >= 0) | (line.max(axis=0) < _KEPT_SHARE * constant.bounds)
        is_closer = (line.mean(axis=0) < constant.bounds) & keeps_size
        return UpperBounds(np.where(is_closer, line, constant.bounds), argument.degree)

    # Columns

    def rule_take(self, x: Node) -> UpperBounds:
        def places() -> Any:
            height, width = x.operands[0].shape
            row, column = np.divmod(flat_places(x, np.arange(x.size)), width)
            return (column * height + row).reshape(x.shape).T

        a = self(x.operands[0])
        entries = a.bounds.reshape(*a.bounds.shape[:3], -1)
        return UpperBounds(entries.take(self._once(("places", x), places), axis=3), a.degree)

    def rule_stack(self, x: Node) -> UpperBounds:
        return self._stacked(list(map(self, x.operands)))

    def _stacked(self, columns: Sequence[UpperBounds]) -> UpperBounds:
        if len(columns) == 1:
            return columns[0]
        bounds, degree = self._aligned(*columns)
        return UpperBounds(np.concatenate(np.broadcast_arrays(*bounds), axis=3), degree)

    def rule_sum(self, x: Node) -> UpperBounds:
        a = self(x.operands[0])
        return UpperBounds(raised(raised(a.bounds, a.bounds.shape[3]).sum(axis=3, keepdims=True)), a.degree)

    def rule_product(self, x: Node) -> UpperBounds:
        """The sum of each entry of the vector times its row of the matrix."""
        vector, matrix = map(self, x.operands)
        count, width = grid_of(x.operands[1]).shape
        bounds, degree = self._multiply(vector.columns(np.arange(count).repeat(width)), matrix)
        terms = bounds.reshape(*bounds.shape[:3], count, width, -1)
        self.work += 8 * terms.size
        return UpperBounds(raised(raised(terms, count).sum(axis=3)), degree)

    def rule_max(self, x: Node) -> UpperBounds:
        a = self(x.operands[0])
        self._note_argument(x, a)
        return UpperBounds(_largest(a.bounds, 3), a.degree)

    def rule_min(self, x: Node) -> UpperBounds:
        """A minimum is the opposite of the maximum of the opposites."""
        a = self(x.operands[0])
        self._note_argument(x, a)
        return -UpperBounds(_largest((-a).bounds, 3), a.degree)

    # Events

    def rule_positive(self, x: Node) -> UpperBounds:
        """A plane with a known denominator has whole values at the vertices' weights, so its signs there are exact.

        Anything else that comes within rounding of 0 is worked out in fractions, for as long as that tends to help.
        """
        operand, weak = x.operands[0], x.detail
        a = self(operand)
        denominator = self.formulas.slopes(operand)
        is_plane = max(a.degree) == 1 and denominator
        if is_plane:
            # But for rounding, each coefficient gives a whole number here. So one below 1/2 is at most 0.
            whole = self._note_edges(a, denominator)
            a = UpperBounds(np.where(whole < 0.5, np.minimum(a.bounds, 0), a.bounds), a.degree)
        signs = self._signs(a, weak)
        is_open = signs.sum(axis=1) > 0
        if len(self.sizes) > 1:
            self._note_undecided(x, a, is_open[0])
        if is_plane:
            return UpperBounds(signs, self._zero)
        largest = a.largest
        is_close = ((largest <= _ROUNDING) & (largest >= 0)).any(axis=1)
        for i in np.flatnonzero((is_close & is_open).any(axis=(0, 2, 3))):
            if self._kept.setdefault((x, "failures"), 0) >= _MOST_FAILURES:
                break
            self.in_fractions += 1
            before = signs[:, :, i].sum()
            with suppress(Unbounded):
                exactly = InFractions(self._shared, self.regions[i : i + 1])(operand)
                signs[:, :, i] = np.minimum(signs[:, :, i], self._signs(exactly, weak)[:, :, 0])
            self._kept[x, "failures"] += 1 if signs[:, :, i].sum() == before else -1
        if _may_be_constant(x) and self._beyond_domain:  # a comparison of a NaN constant is false, as in Python
            signs = np.broadcast_to(signs, (1, 2, len(self.regions), *signs.shape[3:])).copy()
            signs[0, 1, self._may_be_nan(operand)] = 0
        return UpperBounds(signs, self._zero)

    def _signs(self, a: UpperBounds, weak: bool) -> Any:
        """The bounds of the indicator of x > 0, or of x ≥ 0."""
        never_above = a.bounds.max(axis=0) <= 0
        side = 0 if weak else 1  # the one on which x = 0 decides nothing
        is_below = bernstein.is_negative(a.bounds[:, side], a.degree, self.sizes, self.regions.is_open)
        never_above[side] &= is_below
        return np.array([[~never_above[0] * 1.0, never_above[1] * -1.0]])

    def _note_undecided(self, x: Node, a: UpperBounds, is_undecided: Any) -> None:
        """``is_undecided`` has the axes regions × columns × samples."""
        if any(a.degree):
            self.curved.update(np.flatnonzero(a.degree).tolist())
            ranks = is_undecided.cumsum(axis=2)
            is_early = is_undecided & (2 * ranks <= ranks[..., -1:])
            for half in (is_early, is_undecided & ~is_early):  # the two tails of a sample change in opposite ways
                total = np.einsum("krcs,rcs->krc", a.bounds[:, 0], half)
                self.undecided.append((total / np.maximum(half.sum(axis=2), 1) / self._spread(x, a), a.degree))

    def _may_be_nan(self, x: Node) -> Any:
        """For each region, whether the argument of a function in x may leave its domain there."""
        may_be = np.zeros(len(self.regions), bool)
        for below in in_order([x], enters=lambda below: below.depends_on_law):
            may_be |= self._beyond_domain.get(below, False)
        return may_be

    def _note_edges(self, plane: UpperBounds, denominator: int) -> Any:
        """Its values at the vertices' weights, times the denominator. With none there is nothing to note."""
        if not denominator:
            return None
        factors = [place for place, degree in enumerate(plane.degree) if degree]
        totals = np.full((1, len(self.regions)), float(denominator))
        for place in factors:
            totals = (totals[:, None] * self.regions.factors[place].totals.T[::-1]).reshape(-1, len(self.regions))
        whole = plane.bounds * totals[:, None, :, None, None]
        if len(factors) == 1:
            self.edges.append(Edges(factors[0], whole[::-1].reshape(*whole.shape[:3], -1)))
        return whole

    def rule_opposite(self, x: Node) -> UpperBounds:
        """The indicator of the opposite event is 1 − x, so the two bounds change places and move by 1."""
        a = self(x.operands[0])
        bounds = np.stack([a.bounds[:, 1] + 1, a.bounds[:, 0] - 1], axis=1)
        is_exact = bounds.dtype == object or not (bounds % 1).any()
        return UpperBounds(bounds if is_exact else raised(bounds), a.degree)

    def rule_where(self, x: Node) -> UpperBounds:
        """Where the event is open, the larger bound of the two values holds for either."""
        event, *values = map(self, x.operands)
        if event.has_samples:
            values = list(map(self._lowered, values))
        (then, otherwise), degree = self._aligned(*values)
        possibly = event.largest[:, :1] > 0
        surely = event.largest[:, 1:] < 0
        unless_sure = np.where(possibly, np.maximum(then, otherwise), otherwise)
        return UpperBounds(np.where(surely, then, unless_sure), degree)

    def rule_ever(self, x: Node) -> UpperBounds:
        """The recursion of ``means.ever`` rises with each event, so bounds on those give bounds on it."""
        events = list(map(self, x.operands))
        steps = self._once(("steps", x), lambda: [x.detail(size) for size in range(1, len(events) + 1)])
        chances = np.zeros((1, 2, 1, 1, 1), events[0].bounds.dtype)
        for event, (index, ways) in zip(events, steps, strict=True):
            total = sum(ways[0].tolist())
            shares = as_fractions(ways, total) if chances.dtype == object else ways / total
            earlier = (raised(chances, ways.shape[1] + 2)[..., index] * shares).sum(axis=5)
            chances = self._maximum(event, UpperBounds(raised(earlier), self._zero)).bounds
        return UpperBounds(chances, self._zero)

    # Over the samples

    def _subdivided(self, a: UpperBounds) -> UpperBounds:
        """A polynomial in the masses, from its coefficients on the whole simplex, for each region or for all."""
        bounds = np.moveaxis(a.bounds, 2, 0)
        regions = self.regions.laws
        flat = np.ascontiguousarray(bounds).reshape(*bounds.shape[:2], -1)
        on_each = bernstein.subdivided(flat, a.degree[0], self.sizes[0], regions.steps.rows, regions.last)
        self.work += on_each.size * a.degree[0] / self.sizes[0] * (4 if len(bounds) == 1 else 20)
        return UpperBounds(np.moveaxis(on_each.reshape(len(regions), *bounds.shape[1:]), 0, 2), a.degree)

    def rule_mean(self, x: Node) -> UpperBounds:
        """A mean keeps upper bounds, since the probabilities of the samples are not negative."""
        return self._mean(self(x.operands[0]), x.detail)

    def _mean(self, a: UpperBounds, terms: Terms) -> UpperBounds:
        """Each coefficient of the variable is averaged on its own, and then multiplied by its term of the basis."""
        bounds = a.bounds
        if bounds.dtype != object and np.isinf(bounds).any():
            bounds = np.where(terms.can_occur(self.regions.laws.supports)[:, None], bounds, 0)
        on_terms = np.moveaxis(bounds, (0, 4), (4, 0))[terms.samples[terms.weights.order]]
        in_masses = (terms.n, *self._zero[1:])
        means = self._subdivided(UpperBounds(terms.weights.applied(on_terms), in_masses)).bounds
        if not any(a.degree):
            return UpperBounds(means, in_masses)
        first, second, weights = bernstein.pairs(in_masses, a.degree, self.sizes)
        degree = tuple(map(add, in_masses, a.degree))
        return UpperBounds(weights.applied(means[first, ..., second])[..., None], degree)

    def rule_largest(self, x: Node) -> UpperBounds:
        """A sample that cannot occur gives way to one that can.

        The lower bound needs an open region, whose laws have one support, so that the same samples can occur.
        """
        a = self(x.operands[0])
        self._note_argument(x, a)
        possible = x.detail.can_occur(self.regions.laws.supports)
        places = np.where(possible, np.arange(possible.shape[1]), possible.argmax(axis=1)[:, None])
        on_possible_samples = np.take_along_axis(a.bounds, places[None, None, :, None], axis=4)
        return UpperBounds(_largest(on_possible_samples, 4), a.degree)

    def rule_quantile(self, x: Node) -> UpperBounds:
        """It is at most t if P(x > t) < 1 − q, and at least −t if P(−x > t) < q. Each least t is found by bisection."""
        a, level = self(x.operands[0]), x.detail
        self._note_argument(x, a)
        self.curved.add(0)
        values = np.broadcast_to(a.largest, (1, 2, len(self.regions), 1, a.bounds.shape[4]))
        ranked = np.sort(values, axis=4)
        allowed = np.reshape([level.least_rest, level.least_q], (2, 1, 1, 1))
        low = np.full(values[..., :1].shape, -1)
        high = np.full(values[..., :1].shape, values.shape[4] - 1)
        while (high - low > 1).any():
            middle = (low + high + 1) // 2
            is_beyond = values > np.take_along_axis(ranked, middle, axis=4)
            tail = self._mean(UpperBounds(is_beyond * 1.0, self._zero), level.terms)
            low, high = np.where(tail.largest < allowed, (low, middle), (np.minimum(middle, high - 1), high))
        return UpperBounds(np.take_along_axis(ranked, high, axis=4), self._zero)


class InFractions(OnRegions):
    """The same without rounding, for a bound that floats leave just above 0.

    Events, quantiles and functions such as the logarithm are still bounded in floats.
    """

    def __init__(self, shared: Shared, regions: Regions) -> None:
        super().__init__(shared, regions)
        self._in_floats = OnRegions(shared, regions)

    def enters(self, x: Node) -> bool:
        return x.kind not in ("positive", "quantile") and super().enters(x)

    def _constant(self, x: Node) -> UpperBounds:
        limits = self._limits(x)
        bounds = _in_fractions(limits).reshape(2, -1)
        places = np.flatnonzero(limits[0] != -limits[1])
        for place, number in zip(places, self.formulas.constants.enclosures.exact.at(x, places), strict=True):
            if not exact.is_ball(number):
                bounds[:, place] = number, -number
        return self._of_constant(bounds.reshape(limits.shape))

    def _shares(self, factor: int) -> Any:
        simplices = self.regions.factors[factor]
        return as_fractions(simplices.vertices, simplices.totals[..., None])

    def _as_numbers(self, fractions: Any) -> Any:
        return _as_fmpq(fractions)

    def _function(self, x: Node, operands: list[UpperBounds]) -> UpperBounds:
        bounds, degree = super()._function(x, [UpperBounds(_in_floats(a.bounds), a.degree) for a in operands])
        return UpperBounds(_in_fractions(bounds), degree)

    def rule_positive(self, x: Node) -> UpperBounds:
        bounds, degree = self._in_floats(x)
        return UpperBounds(_in_fractions(bounds), degree)

    rule_quantile = rule_positive

    def _note_edges(self, plane: UpperBounds, denominator: int) -> None:
        """Only floats choose the cuts."""


def _above_most(degree: Degree) -> list[int]:
    """The factors in which this degree is more than a variable may have."""
    return [place for place, in_factor in enumerate(degree) if in_factor > MOST_DEGREE]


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


def _may_be_constant(x: Node) -> bool:
    """Whether it is one, or may have been one before the action of a rule entered it."""
    return x.is_constant or bool(x.rests_on & ACTION)
