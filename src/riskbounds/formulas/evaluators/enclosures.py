"""A formula on one law, in floats that surely enclose it. Every verdict rests on this evaluator.

Where the enclosures of an event's sides overlap, or a constant has lost its digits, it asks the exact evaluator.
"""

from collections.abc import Sequence
from math import isfinite, lcm
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakSet

import numpy as np

from riskbounds.formulas import build, exact, matrices
from riskbounds.formulas.evaluators.base import Evaluator
from riskbounds.formulas.evaluators.denominators import Denominators
from riskbounds.formulas.evaluators.domains import Domains
from riskbounds.formulas.evaluators.exact import Exact
from riskbounds.formulas.evaluators.floats import firsts, roughly
from riskbounds.formulas.leaves import value_of_masses
from riskbounds.formulas.means import Counts, mean_over_last_point
from riskbounds.formulas.nodes import Node, Undefined, in_order
from riskbounds.formulas.operations import INF, OPERATIONS, TINY, ULP, Operation, Span, least_of, widened
from riskbounds.formulas.precision import PRECISIONS, Statistics
from riskbounds.formulas.probabilities import Multinomial, Probabilities, jointly
from riskbounds.formulas.selecting import folded, grid_of, taken
from riskbounds.support.arrays import Floats, Ints, grouped, place_of_least

LARGE = 2**18
"""An array with more entries is worked out in blocks, and kept only while it is needed."""
FEW = 64
"""A list of no more constants is worth working out exactly."""
_BLOCK = 2**14
_SOME_TIES, _MANY_TIES = 16, 5000
_BLURRED = 1e-13
"""A constant whose enclosure is wider than this share of it is worked out exactly."""
_DIGITS, _FEWER_DIGITS, _MANY = 1e-7, 1e-3, 20_000
"""A value whose limits are wider than the first share of it has lost too many digits to be shown. If it rests on an
array of many entries, getting them back is dear, and the second share will do."""
_UNDERFLOWS = 1e-290
_CHEAP = ("table", "estimate", "apply", "lookup", "bounded", "ranged", "as_written")
_MAY_CANCEL = ("apply", "sum", "product")
_SUMS = ("sum", "product", "mean")


class Enclosure(NamedTuple):
    """Three grids. The true value lies between ``low`` and ``high``, unless an estimate behind it has failed."""

    value: Any
    """It is for showing. No verdict and no branch of a claim may rest on it."""
    low: Any
    high: Any

    @property
    def limits(self) -> Span:
        return self.low, self.high

    def as_floats(self) -> tuple[float, float, float]:
        """Those of a single number, as Python's floats, with which arithmetic is faster."""
        return float(self.value.item()), float(self.low.item()), float(self.high.item())

    def each(self, function: Any) -> "Enclosure":
        """The same function of all three, once for those that are one array."""
        value = function(self.value)
        low = value if self.low is self.value else function(self.low)
        return Enclosure(value, low, low if self.high is self.low else function(self.high))


class Enclosures(Evaluator[Enclosure]):
    """It keeps the enclosure of a node for as long as the node lives."""

    def __init__(self) -> None:
        super().__init__()
        self.exact = Exact(self)
        self.denominators = Denominators(lambda x: self.exact.all(build.as_written(x)))
        self._domains = Domains(self.exact, self.denominators)
        self._unbounded: WeakSet[Node] = WeakSet()
        """The nodes of which some limit may be infinite."""
        self._tables: WeakKeyDictionary[Node, Node] = WeakKeyDictionary()
        self._chances: WeakKeyDictionary[Node, Probabilities] = WeakKeyDictionary()
        self._chosen: WeakKeyDictionary[Node, Ints] = WeakKeyDictionary()
        self._deferred: WeakSet[Node] = WeakSet()
        self._dropped: WeakSet[Node] = WeakSet()

    def evaluated(self, x: Node) -> Enclosure:
        """The rule's enclosure, with what it makes of NaN, and with the digits that a constant has lost."""
        with np.errstate(all="ignore"):
            enclosure = super().evaluated(x)
            if not _is_finite(enclosure):
                enclosure = self._unbounded_enclosure(x, enclosure)
            if x.kind in _MAY_CANCEL and x.is_constant and x.size <= FEW and _is_blurred(enclosure):
                self.values[x] = enclosure  # the exact evaluator may ask for it
                return self.nearest(x, enclosure, self.exact)
        if x.kind == "quantile":  # its enclosure reaches to the next value wherever the level is nearly attained
            self.values[x] = enclosure
            self.refine(x)
            return self.values[x]
        if x.rows is not None and (x.kind in _CHEAP or x.kind == "choice"):
            self._drop_large(x.operands)
        return enclosure

    def _unbounded_enclosure(self, x: Node, enclosure: Enclosure) -> Enclosure:
        """Look closer at one that has an infinity or a NaN. A sum without either limit may be ∞ − ∞."""
        self._unbounded.add(x)
        enclosure = _defined(enclosure)
        if x.kind not in _SUMS or x.is_estimated:
            return enclosure
        self.values[x] = enclosure  # the exact evaluator may ask for it
        value, low, high = enclosure
        has_no_limits = (low == -INF) & (high == INF)
        return Enclosure(self._domains.confirmed(x, value, has_no_limits), low, high)

    def _drop_large(self, nodes: Sequence[Node]) -> None:
        """Free the arrays of those that are cheap to have again. One that was needed again is kept."""
        for x in nodes:
            if x.size > LARGE and x.kind in _CHEAP and x not in self._dropped:
                self._dropped.add(x)
                self.values.pop(x, None)

    def nearest(self, x: Node, enclosure: Enclosure, evaluator: Exact) -> Enclosure:
        """The floats nearest to the exact values, wherever those can say, and the limits that they give."""
        value = np.array(enclosure.value, np.float64).ravel()
        for place, number in enumerate(evaluator.all(x)):
            low, high = exact.limits_of(number)
            if exact.is_accurate(number) or not (exact.is_unknown(number) or low <= value[place] <= high):
                value[place] = exact.to_float(number)
        in_doubt = evaluator.under(last_digit=True, statistic=Statistics.ROUNDED).all(x)
        low, high = np.array(list(map(exact.limits_of, in_doubt))).T.reshape(2, *x.shape)
        nearest = Enclosure(value.reshape(x.shape), np.fmax(low, enclosure.low), np.fmin(high, enclosure.high))
        if _is_finite(nearest):
            return nearest
        self._unbounded.add(x)
        return _defined(nearest)

    def _are_bounded(self, nodes: Sequence[Node]) -> bool:
        """True only if their values and limits, which have been worked out, are all finite."""
        return not self._unbounded or not any(x in self._unbounded for x in nodes)

    def round(self, x: Node, bits: int = PRECISIONS[0]) -> None:
        """From now on, x has the floats nearest to it. A long list is left alone."""
        if x.size <= FEW and not x.is_estimated:
            with np.errstate(all="ignore"):
                self.values[x] = self.nearest(x, self(x), self.exact.under(bits=bits))

    def refine(self, x: Node) -> None:
        """Give one number back the digits that cancellation or underflow has cost it."""
        if x.size > 1 or not self._has_lost_digits(x):
            return
        width = None
        for bits in PRECISIONS:
            number = self.exact.under(bits=bits).number(x)
            earlier_width = width
            width = exact.width(number)
            if exact.is_accurate(number) or not exact.has_narrowed(width, earlier_width):
                break
            if not exact.affords_more_bits(sum(1 for _ in self.exact.numbers_behind(x)), bits):
                break
        self.round(x, bits)

    def _has_lost_digits(self, x: Node) -> bool:
        """Whether the limits of one number are too far apart for its float to be shown."""
        value, low, high = self(x).as_floats()
        low = min(low, value)
        high = max(high, value)
        if x.is_estimated or low == high or high - low <= _DIGITS * abs(value) < INF:
            return False
        is_dear = any(below.size > _MANY for below in in_order([x]))
        return not (is_dear and high - low <= _FEWER_DIGITS * abs(value) < INF)

    # Leaves

    def table_of(self, x: Node) -> Node:
        """That which a parameter or an estimate stands for."""
        if x.kind == "masses":
            return value_of_masses(x)
        if x not in self._tables:
            self._tables[x] = x.detail()
        return self._tables[x]

    def rule_table(self, x: Node) -> Enclosure:
        floats = x.detail.floats
        if x.detail.limits is None:
            return Enclosure(floats, floats, floats)
        low, high = x.detail.limits()
        lower = _as_grid(low, x)
        return Enclosure(floats, lower, lower if high is low else _as_grid(high, x))

    def rule_masses(self, x: Node) -> Enclosure:
        return self(self.table_of(x))

    def rule_estimate(self, x: Node) -> Enclosure:
        return self.rule_table(self.table_of(x))

    # Arithmetic

    def rule_apply(self, x: Node) -> Enclosure:
        """The limits hold wherever the operation has a value, so its float is NaN wherever it surely has none."""
        operands = list(map(self, x.operands))
        value = x.detail.on_floats(*[operand.value for operand in operands])
        spans = [operand.limits for operand in operands]
        if not x.is_estimated:
            value = self._domains.of_operation(x, value, spans, self._are_bounded(x.operands))
        return Enclosure(value, *_in_blocks(x.detail, spans, x.shape))

    def rule_ranged(self, x: Node) -> Enclosure:
        return self(x.operands[0])

    rule_variance = rule_ranged

    def rule_as_written(self, x: Node) -> Enclosure:
        """A whole exponent must be known to be whole, or a negative base has no power."""
        enclosure = self(x.operands[0])
        if x.size != 1 or x.is_estimated:
            return enclosure
        value = enclosure.value[0, 0]
        if not abs(value - np.rint(value)) < 1e-9:
            return enclosure
        number = self.exact.number(x)
        if not exact.is_whole(number):
            return enclosure
        low, high = np.reshape(exact.limits_of(number), (2, 1, 1))
        return Enclosure(np.full((1, 1), exact.to_float(number)), low, high)

    def rule_bounded(self, x: Node) -> Enclosure:
        """The true value lies between the ends, so limits that reach beyond those of the ends can be cut off."""
        bounds = x.detail
        value, low, high = self(x.operands[0])
        if bounds.floor != -INF:
            floor = self(build.end_of(bounds.floor))
            value = _cut_off(np.maximum, value, floor.value)
            low = _cut_off(np.maximum, low, floor.low)
            high = _cut_off(np.maximum, high, floor.low)
        if bounds.ceiling != INF:
            ceiling = self(build.end_of(bounds.ceiling))
            value = _cut_off(np.minimum, value, ceiling.value)
            low = _cut_off(np.minimum, low, ceiling.high)
            high = _cut_off(np.minimum, high, ceiling.high)
        if bounds.snaps and not least_of(low) > 0:
            may_be_zero = (low <= 0) & (high >= 0) & (value != 0)
            value = np.where(may_be_zero, 0.0, value) if may_be_zero.any() else value
        return Enclosure(value, low, high)

    # Events

    def rule_exceeds(self, x: Node) -> Enclosure:
        """Where nothing decides, as at a tie, the limits are 0 and 1, and the value is that of equal sides."""
        above, below = map(self, x.operands)
        beats = np.greater_equal if x.detail.weak else np.greater
        surely = beats(above.low, below.high)
        possibly = beats(above.high, below.low)
        is_open = surely != possibly
        has_nan = False
        if x.is_estimated or not self._are_bounded(x.operands):
            is_nan = np.isnan(above.value) | np.isnan(below.value)
            has_nan = is_nan.any()
            is_open |= (above.low == -INF) | (below.low == -INF)
            if x.is_constant:  # a comparison of a constant that is NaN is false, as it is in Python
                surely[is_nan] = possibly[is_nan] = is_open[is_nan] = False
        if x.is_estimated:
            if has_nan:
                raise Undefined("a variable is NaN on some sample")
            return self._left_open(x, surely, possibly)
        places = np.flatnonzero(is_open)
        if len(places) > _SOME_TIES:
            equal = self._equal_by_denominators(x, places)
            surely.flat[places[equal]] = possibly.flat[places[equal]] = x.detail.weak
            places = places[~equal]
        if len(places) > _MANY_TIES and x.rows and x.rows.weighted and not has_nan:
            self._deferred.add(x)
            return self._left_open(x, surely, possibly)
        value = surely.astype(np.float64)
        if not len(places):
            return Enclosure(value, value, value)
        value.flat[places], is_settled = self.exact.decided(x, places)
        settled = places[is_settled]
        surely.flat[settled] = possibly.flat[settled] = value.flat[settled]
        if (surely == possibly).all():
            return Enclosure(value, value, value)
        return Enclosure(value, surely.astype(np.float64), possibly.astype(np.float64))

    def _left_open(self, event: Node, surely: Any, possibly: Any) -> Enclosure:
        """An event with these limits. Where they differ, its value is what the floats of its sides suggest."""
        above, below = map(self, event.operands)
        low = surely.astype(np.float64)
        high = possibly.astype(np.float64)
        suggested = roughly(above.value, below.value, event.detail.weak)
        return Enclosure(np.clip(suggested, low, high), low, high)

    def _equal_by_denominators(self, event: Node, places: Ints) -> Any:
        """Two multiples of 1/d that are less than 1/2d apart are equal."""
        common = lcm(*map(self.denominators, event.operands))
        if not common:
            return np.zeros(len(places), bool)
        sides = [np.broadcast_to(end, event.shape).flat[places] for side in event.operands for end in self(side).limits]
        low, high = OPERATIONS["subtract"].enclosure((sides[0], sides[1]), (sides[2], sides[3]))
        return (low > -0.5 / common) & (high < 0.5 / common)

    def has_deferred_ties(self, event: Node) -> bool:
        """Most of very many ties have no probability to speak of. They stay open until an exact sum asks for them."""
        self(event)
        return event in self._deferred

    def rule_opposite(self, x: Node) -> Enclosure:
        """1 − x is exact for an x that is 0 or 1, so only a chance between them needs wider limits."""
        value, low, high = self(x.operands[0])
        if low is high:
            return Enclosure(value, low, high).each(lambda grid: 1 - grid)
        if x.operands[0].kind == "ever":  # a chance between 0 and 1, whose opposite is rounded
            return Enclosure(1 - value, *widened((1 - high, 1 - low), ULP))
        return Enclosure(1 - value, 1 - high, 1 - low)

    def rule_where(self, x: Node) -> Enclosure:
        """Where the event is open, the limits cover both branches."""
        event, then, otherwise = map(self, x.operands)
        may_happen = event.high != 0
        may_fail = event.low != 1
        low = np.minimum(np.where(may_happen, then.low, INF), np.where(may_fail, otherwise.low, INF))
        high = np.maximum(np.where(may_happen, then.high, -INF), np.where(may_fail, otherwise.high, -INF))
        value = np.where(event.value == 1, then.value, otherwise.value)
        return Enclosure(value, low, high)

    # Columns

    def rule_take(self, x: Node) -> Enclosure:
        return self(x.operands[0]).each(lambda grid: taken(grid, x.detail))

    def rule_lookup(self, x: Node) -> Enclosure:
        """Each column is written out on its own, so that its entries lie side by side in memory."""

        def looked_up(values: Floats) -> Floats:
            columns = np.empty(x.shape[::-1])
            for column, own_values, index in zip(columns, values.T, x.detail.rows.T, strict=True):
                own_values.take(index, out=column, mode="clip")
            return columns.T

        return self(x.operands[0]).each(looked_up)

    def limits_of_rows(self, x: Node, rows: Ints) -> Span:
        """A ``lookup`` is not written out for this."""
        if x.kind != "lookup":
            return self(x).low[rows], self(x).high[rows]
        entries = x.detail.rows[rows], np.arange(x.shape[1])
        low, high = self(x.operands[0]).limits
        return low[entries], high[entries]

    def rule_stack(self, x: Node) -> Enclosure:
        values, lows, highs = zip(*map(self, x.operands), strict=True)
        return Enclosure(_side_by_side(values), _side_by_side(lows), _side_by_side(highs))

    def rule_sum(self, x: Node) -> Enclosure:
        """A sum of m floats errs by at most m roundings of the sum of their sizes."""
        operand = x.operands[0]
        slack = ULP * (1 + operand.shape[1])
        if operand.kind == "lookup":
            value, low, high = self(operand.operands[0])
            grids = value, low - slack * abs(low), high + slack * abs(high)
            return Enclosure(*(folded(np.add, grid, operand.detail.rows) for grid in grids))
        value, low, high = self(operand).each(lambda grid: grid.sum(axis=1, keepdims=True))
        _, low_size, high_size = self(operand).each(lambda grid: abs(grid).sum(axis=1, keepdims=True))
        return Enclosure(value, low - slack * low_size, high + slack * high_size)

    def rule_max(self, x: Node) -> Enclosure:
        """An extreme rises with each entry and rounds nothing, so the extremes of the limits are its limits."""
        operand = x.operands[0]
        extreme = np.maximum if x.kind == "max" else np.minimum
        if operand.kind == "lookup":
            return _extreme_of_lookup(extreme, self(operand.operands[0]), operand.detail.rows)
        return self(operand).each(lambda grid: extreme.reduce(grid, axis=1, keepdims=True))

    rule_min = rule_max

    def rule_product(self, x: Node) -> Enclosure:
        """Each factor is a float and a radius. Infinite entries are left to the rules for products and sums."""
        vector, matrix = x.operands
        left = self(vector)
        right = self(matrix).each(lambda grid: grid[0, grid_of(matrix)])
        if not all(np.isfinite(grid).all() for grid in (*left, *right)):
            return self(matrices.by_columns(vector, matrix))
        left_radius, right_radius = (
            np.maximum(factor.high - factor.value, factor.value - factor.low) for factor in (left, right)
        )
        count = vector.shape[1]
        sizes = abs(right.value)
        error = left_radius @ (sizes + right_radius) + abs(left.value) @ (right_radius + ULP * (count + 2) * sizes)
        is_left_zero = not (left.low.any() or left.high.any())
        is_column_zero = ((right.low == 0) & (right.high == 0)).all(axis=0)
        may_underflow = np.logical_not(is_left_zero | is_column_zero)
        error = error * (1 + ULP * (count + 4)) + TINY * may_underflow
        value = left.value @ right.value
        return Enclosure(value, value - error, value + error)

    def rule_pooled(self, x: Node) -> Enclosure:
        """The limits of a class cover those of all its rows, since equal floats may hide different numbers."""
        labels = x.detail
        value, low, high = self(x.operands[0])
        classes = grouped(labels)
        return Enclosure(value[firsts(labels)], classes.reduced(np.minimum, low), classes.reduced(np.maximum, high))

    def rule_choice(self, x: Node) -> Enclosure:
        """A tie goes to the first column. Where the choice stays open, the limits cover every one that it could be."""
        criterion, values = x.operands
        chosen, possible = self.possible_columns(criterion)
        grids = self(values).each(lambda grid: np.broadcast_to(grid, possible.shape))
        value = np.take_along_axis(grids.value, chosen[:, None], axis=1)
        if not criterion.is_estimated and (possible.sum(axis=1) == 1).all():
            self._chosen[x] = chosen
        low = grids.low.min(axis=1, where=possible, initial=INF, keepdims=True)
        return Enclosure(value, low, grids.high.max(axis=1, where=possible, initial=-INF, keepdims=True))

    def chosen_columns(self, x: Node) -> Ints | None:
        """Those of a ``choice``, unless it is open on some sample."""
        self(x)
        return self._chosen.get(x)

    def possible_columns(self, criterion: Node) -> tuple[Ints, Any]:
        """On each sample, the column that is taken to be least, and all that may be."""
        height, width = criterion.shape
        _, low, high = self(criterion)
        may_be_least = low <= high.min(axis=1, keepdims=True)
        is_first = np.arange(width) == 0
        possible = may_be_least & ((low < INF) | is_first)  # if all are infinite, the first is chosen
        chosen = place_of_least(self.defined_values(criterion, "the penalty"))
        chosen = np.where(possible[np.arange(height), chosen], chosen, possible.argmax(axis=1))
        if criterion.is_estimated:
            return chosen, possible
        for row in np.flatnonzero(possible.sum(axis=1) > 1):
            columns = np.flatnonzero(possible[row])
            readings = self.exact.in_an_event(criterion, row * width + columns)
            least = sorted({place for numbers in readings for place in _may_be_first_least(numbers)})
            chosen[row], possible[row] = columns[least[0]], False
            possible[row, columns[least]] = True
        return chosen, possible

    def defined_values(self, x: Node, name: str) -> Floats:
        """The floats of a variable. One that only rounding has made NaN, as in √(0.3 − 0.1 − 0.2), is put right."""
        value = self(x).value
        places = np.flatnonzero(np.isnan(value))
        if len(places) and not x.is_estimated:
            value = value.copy()
            value.flat[places] = list(map(exact.to_float, self.exact.at(x, places)))
        if len(places) and np.isnan(value).any():
            raise Undefined(f"{name} is NaN on some sample")
        return value

    # Over the samples

    def chances(self, x: Node) -> Probabilities:
        """For a node that gives the probabilities of samples."""
        if x not in self._chances:
            if x.kind == "multinomial":
                self._chances[x] = self._multinomial(x.operands[0], x.detail)
            elif x.kind == "joint":
                self._chances[x] = jointly(list(map(self.chances, x.operands)), x.detail)
            else:
                self._chances[x] = x.detail()
        return self._chances[x]

    def _multinomial(self, masses: Node, counts: Counts) -> Multinomial:
        """The probabilities of the samples, from the mass of each kind of outcome."""
        occurring = np.flatnonzero(counts.kinds >= 0)
        kinds = counts.kinds[occurring]
        enclosure = self(masses) if masses.kind == "masses" else self.nearest(masses, self(masses), self.exact)
        floats = np.bincount(kinds, enclosure.value[0, occurring]).astype(np.float64)
        has_exact_masses = masses.kind != "masses" or self.table_of(masses).detail.exact is not None
        evaluator = self.exact

        def exact_masses() -> list[exact.Number]:
            totals = [exact.ZERO] * len(floats)
            for kind, mass in zip(kinds.tolist(), evaluator.at(masses, occurring), strict=True):
                totals[kind] = mass if totals[kind] is exact.ZERO else totals[kind] + mass
            return totals

        error = 2 * counts.accuracy / floats.min() + ULP * len(kinds)
        return Multinomial(counts.counts, floats, exact_masses if has_exact_masses else None, counts.ordered, error)

    def rule_mean(self, x: Node) -> Enclosure:
        """No probability is negative, so the means of the limits are limits of the mean.

        The errors of the probabilities, and the rounding of the sum, are shares of the mean absolute value.
        """
        law = self.chances(x.operands[1])
        variable = self(x.operands[0])
        mean, lower, upper = variable.each(law.weighted)
        if least_of(variable.low) >= 0:
            sizes = variable.high
            mean_size = upper
        else:
            sizes = np.maximum(-variable.low, variable.high)
            mean_size = law.weighted(sizes)
        rounding = (law.error + ULP * len(law.logs)) * mean_size
        underflow = TINY * np.maximum(sizes, sizes > 0).sum(axis=0)  # of a probability, or of its product
        error = rounding + underflow
        return Enclosure(mean, lower - error, upper + error)

    def rule_probability(self, x: Node) -> Enclosure:
        """It is the mean of the indicator, and lies between 0 and 1."""
        return self.rule_mean(x).each(lambda grid: np.minimum(np.maximum(grid, 0), 1))

    def rule_quantile(self, x: Node) -> Enclosure:
        """A quantile rises with the variable, so the quantiles of its limits are limits."""
        variable, chances, level = x.operands
        law = self.chances(chances)
        q = self(level).value[0, 0]
        value, low, high = (grid[:, 0] for grid in self(variable))
        ends = _quantile(law, value, q, -1), _quantile(law, low, q, -1), _quantile(law, high, q, 1)
        return Enclosure(*np.reshape(ends, (3, 1, 1)))

    def rule_largest(self, x: Node) -> Enclosure:
        return self(x.operands[0]).each(lambda grid: grid.max(keepdims=True))

    def rule_ever(self, x: Node) -> Enclosure:
        """The recursion of ``means.ever``, on each limit. Each step rises with its inputs, so they stay limits.

        All terms are positive, so the relative errors of the steps add up, except where a chance underflows.
        """
        chances = Enclosure(*[np.zeros(1)] * 3)
        terms = 0
        for size, event in enumerate(x.operands, 1):
            index, ways = x.detail(size)
            earlier = chances.each(lambda values, index=index, ways=ways: mean_over_last_point(values, index, ways))
            now, terms = self(event), ways.shape[1]
            if now.low is now.high and earlier.low is earlier.high:
                chances = Enclosure(*[np.maximum(now.low[:, 0], earlier.low)] * 3)
            else:
                happens = now.each(lambda grid: grid[:, 0])
                chances = Enclosure(*map(np.maximum, happens, earlier))
        low, high = widened(chances.limits, ULP * len(x.operands) * (terms + 2))
        may_happen = any(self(event).high.any() for event in x.operands)
        low = np.where(low < _UNDERFLOWS, 0.0, low)
        high = np.minimum(high + TINY * len(x.operands) * may_happen, 1)
        return Enclosure(chances.value[:, None], low[:, None], high[:, None])


def _as_grid(end: Any, x: Node) -> Any:
    """A table's limit, which may be one number for many entries, in the shape of x."""
    end = np.asarray(end)
    if end.size == x.size:
        return end.reshape(x.shape)
    return np.broadcast_to(end, x.shape)


def _side_by_side(columns: Sequence[Any]) -> Any:
    return np.concatenate(np.broadcast_arrays(*columns), axis=1)


def _is_finite(enclosure: Enclosure) -> bool:
    """True only if all its entries are. A sum is finite only then, and takes one pass."""
    value, low, high = enclosure
    if value.size == 1:
        return isfinite(sum(enclosure.as_floats()))
    grids = (value,) if low is value and high is value else enclosure
    return all(grid.dtype.kind != "f" or isfinite(np.add.reduce(grid, None)) for grid in grids)


def _defined(enclosure: Enclosure) -> Enclosure:
    """Nothing is known of a value that is NaN, nor of an end that is."""
    value, low, high = enclosure
    is_unknown = np.isnan(value)
    if not (is_unknown.any() or np.isnan(low).any() or np.isnan(high).any()):
        return enclosure
    low = np.fmax(np.where(is_unknown, -INF, low), -INF)
    high = np.fmin(np.where(is_unknown, INF, high), INF)
    return Enclosure(value, low, high)


def _is_blurred(enclosure: Enclosure) -> bool:
    """Whether the limits of some entry are further apart than a few roundings would leave them."""
    if enclosure.value.size == 1:
        value, low, high = enclosure.as_floats()
        return not (low == high or high - low <= _BLURRED * abs(value) < INF)
    values, lows, highs = enclosure
    is_sharp = (highs - lows <= _BLURRED * abs(values)) & np.isfinite(values)
    return not (is_sharp | (lows == highs)).all()


def _in_blocks(operation: Operation, spans: list[Span], shape: tuple[int, int]) -> Span:
    """The operation's enclosure, whose many steps then stay within the processor's cache."""
    height, width = shape
    if height * width <= LARGE:
        low, high = operation.enclosure(*spans)
        if low.shape == shape == high.shape:
            return low, high
        return np.broadcast_to(low, shape), np.broadcast_to(high, shape)
    low, high = np.empty((2, height, width))
    step = max(1, _BLOCK // width)
    for start in range(0, height, step):
        block = slice(start, start + step)
        low[block], high[block] = operation.enclosure(*(_rows_of(span, block) for span in spans))
    return low, high


def _rows_of(span: Span, block: slice) -> Span:
    """The limits on a block of rows. A single row serves for all, and limits that are one array stay one."""
    low, high = span
    if len(low) == 1:
        return span
    rows = low[block]
    return rows, rows if high is low else high[block]


def _cut_off(inner: np.ufunc, values: Any, bound: Any) -> Any:
    """``np.maximum`` with a floor, or ``np.minimum`` with a ceiling. A large array is copied only if it changes."""
    is_beyond = np.less if inner is np.maximum else np.greater
    if values.size > LARGE and not is_beyond(values, bound).any():
        return values
    return inner(values, bound)


def _extreme_of_lookup(extreme: np.ufunc, values: Enclosure, index: Ints) -> Enclosure:
    """The few values are ranked once, so that only small integers are compared on each sample."""
    order = np.argsort(values.value * (1 if extreme is np.maximum else -1), axis=None)
    ranks = np.empty(len(order), np.min_scalar_type(len(order)))
    ranks[order] = np.arange(len(order))
    best = folded(np.maximum, ranks.reshape(values.value.shape), index).astype(np.intp)
    value, low, high = (grid.ravel()[order] for grid in values)
    if extreme is np.maximum:  # the outer limit must cover the entries of lower rank too
        high = np.maximum.accumulate(high)
    else:
        low = np.minimum.accumulate(low)
    return Enclosure(value.take(best), low.take(best), high.take(best))


def _may_be_first_least(numbers: list[exact.Number]) -> list[int]:
    """The places that may hold the first least number. There is one, unless some cannot be told apart."""
    tied = [i for i, x in enumerate(numbers) if not any(exact.compare(x, other) > 0 for other in numbers)]
    are_equal = all(i == tied[0] or exact.are_equal(numbers[i], numbers[tied[0]]) for i in tied)
    return tied[:1] if are_equal else tied


def _quantile(law: Probabilities, values: Floats, q: float, side: int) -> float:
    """With the rounding taken downwards or upwards. The sum runs from the nearer end, where it keeps its digits."""
    order = np.argsort(values)
    error = side * (law.error + ULP * len(values) + 2 * exact.ROUNDED)
    if q < 0.5:
        place = (np.cumsum(law.floats[order]) < q * (1 + error) + side * TINY).sum()
    else:
        beyond = np.cumsum(law.floats[order[::-1]])[-2::-1]
        place = (beyond > (1 - q) * (1 - error) - side * 2 * exact.ROUNDED).sum()
    return values[order[min(place, len(order) - 1)]]
