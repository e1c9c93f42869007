"""A formula in fractions and balls, at the few places where its enclosure cannot tell.

A place is a position in the flattened grid of a node. A rule asks its operands only for the places that it needs.
"""

from collections.abc import Iterator
from enum import IntEnum
from functools import cmp_to_key, reduce
from itertools import accumulate, pairwise
from typing import Any, Protocol
from weakref import WeakKeyDictionary

import numpy as np
from flint import arb, fmpq

from riskbounds.formulas import build, exact, means
from riskbounds.formulas.evaluators.base import DEEPEST
from riskbounds.formulas.exact import Number
from riskbounds.formulas.nodes import FLOAT, STATISTIC, Node, Undefined, in_order
from riskbounds.formulas.operations import Span
from riskbounds.formulas.precision import FOR_ONE_NUMBER, IN_AN_EVENT, PRECISIONS, Memo, Reading
from riskbounds.formulas.probabilities import MOST_SUMMED_WHOLE, Probabilities
from riskbounds.formulas.selecting import aligned, flat_places, grid_of, take_rows
from riskbounds.support.arrays import Ints, grouped
from riskbounds.support.work import charge

_FEW = 64
_MICROSECONDS_OF_A_NUMBER = 10 / 6


class Order(IntEnum):
    """The result of comparing two numbers. It is ``OPEN`` if it could not be decided."""

    LESS = -1
    EQUAL = 0
    GREATER = 1
    TIE = 2
    """Irrational numbers that agree to ``exact.TIE_DIGITS`` digits."""
    OPEN = 3


class _Enclosures(Protocol):
    """What the exact evaluator asks of the one that it serves."""

    def __call__(self, x: Node) -> Any: ...

    def table_of(self, x: Node) -> Node: ...

    def chances(self, x: Node) -> Probabilities: ...

    def limits_of_rows(self, x: Node, rows: Ints) -> Span: ...

    def has_deferred_ties(self, event: Node) -> bool: ...

    def chosen_columns(self, x: Node) -> Ints | None: ...


class Exact:
    """One reading of the formulas on one law. The evaluators for other readings share its numbers."""

    def __init__(self, enclosures: _Enclosures) -> None:
        self.reading = Reading()
        self._enclosures = enclosures
        self._memos: WeakKeyDictionary[Node, dict[Any, Memo]] = WeakKeyDictionary()
        self._helpers: WeakKeyDictionary[Node, Node] = WeakKeyDictionary()
        """For some nodes, another formula of the same value that keeps more digits."""

    def under(self, **changes: Any) -> "Exact":
        """The evaluator with these fields of its reading changed."""
        other = object.__new__(Exact)
        other._enclosures = self._enclosures
        other._memos = self._memos
        other._helpers = self._helpers
        other.reading = self.reading._replace(**changes)
        return other

    def at(self, x: Node, places: Ints) -> list[Number]:
        """The entries of x at these flat indices."""
        if x.depth > DEEPEST and x.depth % DEEPEST == 0 and x.size > _FEW:  # going on would overflow the stack
            return self.balls(x, places)
        memo = self._memo(x)
        if x.depth > DEEPEST and not self._is_known(x):
            self._begin_at_the_far_end(x)
        bits = self.reading.bits * (1 if x.plain_shape else FOR_ONE_NUMBER)
        before = len(memo.numbers)
        numbers = memo.at(places, lambda missing: getattr(self, "rule_" + x.kind)(x, missing), bits)
        if x.rows:
            charge(abs(len(memo.numbers) - before) * _MICROSECONDS_OF_A_NUMBER)
        return numbers

    def all(self, x: Node) -> list[Number]:
        """Every entry of x, in a flat list."""
        return self.at(x, np.arange(x.size))

    def number(self, x: Node) -> Number:
        """Of a node that is one number."""
        return self.all(x)[0]

    def balls(self, x: Node, places: Ints) -> list[Number]:
        """What the enclosure alone says."""
        _, low, high = self._enclosures(x)
        return list(map(exact.between, low.flat[places], high.flat[places]))

    def _memo(self, x: Node) -> Memo:
        """A reading matters only to a node that rests on what it reads."""
        key = (
            bool(x.rests_on & FLOAT) and self.reading.last_digit,
            bool(x.rests_on & STATISTIC) and self.reading.statistic,
        )
        memos = self._memos.setdefault(x, {})
        if key not in memos:
            return memos.setdefault(key, Memo())
        return memos[key]

    def _is_known(self, x: Node) -> bool:
        """Whether the operands of x have been worked out in this reading."""
        return all(operand.depth <= DEEPEST or self._memo(operand).has(self.reading.bits) for operand in x.operands)

    def _begin_at_the_far_end(self, x: Node) -> None:
        """Work out a long chain of small nodes from its leaves, to spare Python's stack."""

        def enters(below: Node) -> bool:
            return below.size <= _FEW and not self._is_known(below)

        for below in in_order(x.operands, enters=enters):
            if below.size <= _FEW and below.depth > DEEPEST and hasattr(self, "rule_" + below.kind):
                self.all(below)

    def numbers_behind(self, x: Node) -> Iterator[Number]:
        """Every exact number that has been computed on the way to x. Those that decided an event do not count."""
        roots = [x]
        while roots:
            nodes = list(in_order(roots, enters=lambda below: below.kind not in ("exceeds", "estimate")))
            for below in nodes:
                for memo in list(self._memos.get(below, {}).values()):
                    yield from list(memo.numbers.values())
            roots = [self._helpers[below] for below in nodes if below in self._helpers]

    def _of_operands(self, x: Node, places: Ints) -> list[list[Number]]:
        """For each operand of an entrywise node, its numbers at the places that are broadcast to these."""
        return [self.at(operand, _broadcast_from(operand, x, places)) for operand in x.operands]

    # Leaves and arithmetic

    def rule_table(self, x: Node, places: Ints) -> Any:
        """A table without exact numbers gives the balls of its limits."""
        if x.detail.exact is None:
            return self.balls(x, places)
        return x.detail.exact(places, self)

    def rule_masses(self, x: Node, places: Ints) -> list[Number]:
        return self.at(self._enclosures.table_of(x), places)

    def rule_estimate(self, x: Node, places: Ints) -> list[Number]:
        return self.balls(x, places)

    def rule_apply(self, x: Node, places: Ints) -> list[Number]:
        return list(map(x.detail.on_numbers, *self._of_operands(x, places)))

    def rule_bounded(self, x: Node, places: Ints) -> list[Number]:
        return self.at(x.operands[0], places)

    rule_ranged = rule_variance = rule_bounded

    def rule_as_written(self, x: Node, places: Ints) -> list[Number]:
        """A statistic's float has two readings in an event. Where they differ, the ball holds both."""
        operand = x.operands[0]
        if not x.rests_on & STATISTIC or self.reading.statistic in IN_AN_EVENT:
            return self.under(last_digit=False).at(operand, places)
        meant, returned = self.in_an_event(operand, places)
        return [a if exact.are_equal(a, b) else exact.hull(a, b) for a, b in zip(meant, returned, strict=True)]

    def in_an_event(self, x: Node, places: Ints) -> list[list[Number]]:
        """The numbers under each way in which an event reads a statistic's float."""
        return [self.under(last_digit=False, statistic=reading).at(x, places) for reading in IN_AN_EVENT]

    # Events

    def rule_exceeds(self, x: Node, places: Ints) -> list[Number]:
        """The enclosure has decided the event already, except for the ties that it has deferred."""
        if not self._enclosures.has_deferred_ties(x):
            return self.balls(x, places)
        numbers = self.balls(x, places)
        undecided = np.flatnonzero(list(map(exact.is_ball, numbers)))
        happens, is_settled = self.decided(x, places[undecided])
        for i, answer in zip(undecided[is_settled].tolist(), happens[is_settled].tolist(), strict=True):
            numbers[i] = fmpq(int(answer))
        return numbers

    def decided(self, event: Node, places: Ints) -> tuple[Any, Any]:
        """Whether the event happens at these places, and whether that is settled. If not, the sides count as equal."""
        beats = np.greater_equal if event.detail.weak else np.greater
        reads_a_statistic = any(side.rests_on & STATISTIC for side in event.operands)
        answers = []
        is_settled = np.ones(len(places), bool)
        for reading in IN_AN_EVENT if reads_a_statistic else IN_AN_EVENT[:1]:
            orders = self.under(statistic=reading).orders(event, places, "a variable is NaN on some sample")
            answers.append(beats(np.where(orders < Order.TIE, orders, 0), 0))
            is_settled &= orders < Order.TIE
        return answers[0], is_settled & (answers[0] == answers[-1])

    def order(self, first: Node, second: Node) -> Order:
        """Of one number to another."""
        sides = aligned([first, second]).node("exceeds")
        return Order(self.orders(sides, np.zeros(1, np.int64), "a side is NaN")[0])

    def orders(self, sides: Node, places: Ints, undefined: str) -> Ints:
        """The order of the first operand to the second at each of these places. Only this calls anything a tie.

        A tie must be closer by the factor of the smallest number that entered it. Otherwise that number may have been
        lost in a sum, as e⁻¹⁰⁰⁰⁰ is in 1 − e⁻¹⁰⁰⁰⁰.
        """
        orders = np.full(len(places), Order.OPEN.value)
        pending = np.arange(len(places))
        earlier_widths: dict[int, arb] = {}
        for bits in PRECISIONS:
            first, second = self.under(bits=bits)._of_operands(sides, places[pending])
            if any(map(exact.is_undefined, first + second)):
                raise Undefined(undefined)
            pairs = dict(zip(pending.tolist(), zip(first, second, strict=True), strict=True))
            orders[pending] = [_order(*pair) for pair in pairs.values()]
            pending = pending[orders[pending] >= Order.TIE]
            if not len(pending):
                break
            behind = [number for side in sides.operands for number in self.numbers_behind(side)]
            ties = pending[orders[pending] == Order.TIE].tolist()
            smallest = exact.least_magnitude(behind) if ties else None
            orders[[i for i in ties if not exact.agree(*pairs[i], smallest)]] = Order.OPEN
            if bits > PRECISIONS[0]:  # a tie is confirmed once, if that can be afforded
                pending = pending[orders[pending] == Order.OPEN]
            widths = {i: exact.width(*pairs[i]) for i in pending.tolist()}
            pending = pending[[exact.has_narrowed(widths[i], earlier_widths.get(i)) for i in widths]]
            earlier_widths = widths
            if not len(pending) or not exact.affords_more_bits(len(behind), bits):
                break
        return orders

    def rule_opposite(self, x: Node, places: Ints) -> list[Number]:
        return [1 - number for number in self.at(x.operands[0], places)]

    def rule_where(self, x: Node, places: Ints) -> list[Number]:
        """Where the event is open, the enclosure covers both branches."""
        events, thens, otherwises = self._of_operands(x, places)
        numbers = [then if event == 1 else other for event, then, other in zip(events, thens, otherwises, strict=True)]
        undecided = np.flatnonzero(list(map(exact.is_ball, events)))
        if not len(undecided):
            return numbers
        balls = self.balls(x, places[undecided])
        for i, ball in zip(undecided.tolist(), balls, strict=True):
            numbers[i] = ball
        return numbers

    # Columns

    def rule_take(self, x: Node, places: Ints) -> list[Number]:
        return self.at(x.operands[0], flat_places(x, places))

    rule_lookup = rule_take

    def rule_stack(self, x: Node, places: Ints) -> list[Number]:
        row, column = np.divmod(places, x.shape[1])
        numbers = np.empty(len(places), dtype=object)
        for j in np.unique(column):
            part = x.operands[j]
            numbers[column == j] = self.at(part, row[column == j] * (part.shape[0] > 1))
        return numbers.tolist()

    def _rows(self, x: Node, rows: Ints) -> list[list[Number]]:
        """All columns of these rows."""
        width = x.shape[1]
        numbers = self.at(x, (rows[:, None] * width + np.arange(width)).ravel())
        return [numbers[i * width : (i + 1) * width] for i in range(len(rows))]

    def rule_sum(self, x: Node, places: Ints) -> list[Number]:
        return list(map(exact.total, self._rows(x.operands[0], places)))

    def rule_max(self, x: Node, places: Ints) -> list[Number]:
        operand = x.operands[0]
        return self._extremes(operand, places, self._enclosures.limits_of_rows(operand, places), x.kind == "min")

    rule_min = rule_max

    def rule_largest(self, x: Node, places: Ints) -> list[Number]:
        variable = x.operands[0]
        _, low, high = self._enclosures(variable)
        as_one_row = low.reshape(1, -1), high.reshape(1, -1)
        (number,) = self._extremes(variable, places, as_one_row, least=False)
        return [_as_one_value(x, number)]

    def _extremes(self, operand: Node, rows: Ints, limits: Span, least: bool) -> list[Number]:
        """Only the entries that may be the extreme one of their row are worked out."""
        low, high = limits
        may_be = low <= high.min(axis=1, keepdims=True) if least else high >= low.max(axis=1, keepdims=True)
        row, column = np.nonzero(may_be)
        numbers = self.at(operand, rows[row] * low.shape[1] + column)
        starts = np.searchsorted(row, np.arange(len(rows) + 1))
        return [reduce(exact.minimum if least else exact.maximum, numbers[a:b]) for a, b in pairwise(starts)]

    def rule_product(self, x: Node, places: Ints) -> list[Number]:
        vector, matrix = x.operands
        row, column = np.divmod(places, x.shape[1])
        entries = grid_of(matrix).T[column]
        factors = self.at(matrix, entries.ravel())
        count = vector.shape[1]
        terms = (
            map(exact.multiply, vector_row, factors[i * count : (i + 1) * count])
            for i, vector_row in enumerate(self._rows(vector, row))
        )
        return list(map(exact.total, terms))

    def rule_choice(self, x: Node, places: Ints) -> list[Number]:
        """If the choice is open on some sample, only the enclosure is known."""
        chosen = self._enclosures.chosen_columns(x)
        values = x.operands[1]
        if chosen is None:
            return self.balls(x, places)
        return self.at(values, places * (values.shape[0] > 1) * values.shape[1] + chosen[places])

    def rule_pooled(self, x: Node, places: Ints) -> list[Number]:
        """Equal floats may hide different numbers."""
        classes = grouped(x.detail)
        width = x.shape[1]
        numbers = []
        for label, column in zip(*np.divmod(places, width), strict=True):
            members = self.at(x.operands[0], classes.rows(label) * width + column)
            are_equal = all(exact.are_equal(members[0], member) for member in members)
            numbers.append(members[0] if are_equal else exact.hull(*members))
        return numbers

    # Over the samples

    def rule_mean(self, x: Node, places: Ints) -> list[Number]:
        """To confirm a tie, the likeliest value is taken out. What rare samples add then keeps its digits."""
        variable, chances = x.operands
        may_centre = not x.detail and variable.columns is None and variable.shape[0] <= MOST_SUMMED_WHOLE
        if self.reading.bits == PRECISIONS[0] or not may_centre or np.isinf(self._enclosures(variable).value).any():
            return [self._mean(variable, chances, column) for column in places.tolist()]
        if x not in self._helpers:
            likeliest = take_rows(variable, self._enclosures.chances(chances).logs.argmax(), None)
            centred = means.mean(build.apply("subtract", variable, likeliest), chances, is_centred=True)
            self._helpers[x] = build.apply("add", likeliest, centred)
        return self.all(self._helpers[x])

    def _mean(self, variable: Node, chances: Node, column: int) -> Number:
        """Of one column. The limits show which terms are large enough to need exact values."""
        _, low, high = self._enclosures(variable)
        sizes = np.maximum(-low[:, column], high[:, column])
        width = variable.shape[1]

        def numbers(rows: Ints) -> list[Number]:
            return self.at(variable, rows * width + column)

        return self._enclosures.chances(chances).exact_mean(sizes, numbers, self.reading.bits)

    def rule_probability(self, x: Node, _: Ints) -> list[Number]:
        """One that is near 1 is taken from the opposite event, to keep its distance from 1."""
        event, chances = x.operands
        is_likely = self._enclosures(x).value[0, 0] > 0.5
        if x not in self._helpers:
            self._helpers[x] = means.mean(build.opposite(event) if is_likely else event, chances)
        number = self.number(self._helpers[x])
        return [1 - number if is_likely else number]

    def rule_quantile(self, x: Node, _: Ints) -> list[Number]:
        """Only the samples whose values may be the quantile are ranked."""
        variable, chances, level = x.operands
        law = self._enclosures.chances(chances)
        bits = self.reading.bits
        low, high = (end[:, 0] for end in self._enclosures(variable)[1:])
        least, most = (end[0, 0] for end in self._enclosures(x)[1:])
        rows = np.flatnonzero((high >= least) & (low <= most))
        numbers = self.at(variable, rows)
        if any(map(exact.is_undefined, numbers)):
            return [np.nan]
        ranks = sorted(range(len(rows)), key=list(map(cmp_to_key(exact.compare), numbers)).__getitem__)
        steps = [weight / law.scale for weight in law.weights(rows[ranks], bits)]
        totals = list(accumulate(steps, initial=_share(law, high < least, bits)))[1:]
        q = self.number(level)
        surely_short = sum(exact.compare(total, q) < 0 for total in totals)
        maybe_short = sum(exact.compare(total, q) <= 0 and not exact.are_equal(total, q) for total in totals)
        number = exact.hull(*(numbers[rank] for rank in ranks[min(surely_short, len(ranks) - 1) : maybe_short + 1]))
        blurred = [
            other for other in numbers if not exact.compare(other, number) and not exact.are_equal(other, number)
        ]
        return [_as_one_value(x, exact.hull(number, *(other for other in blurred if other is not number)))]

    def rule_ever(self, x: Node, places: Ints) -> list[Number]:
        """Once with the events that surely happen, and once with those that possibly do."""
        ends = []
        for end in (1, 2):
            chances = np.array([exact.ZERO], dtype=object)
            for size, event in enumerate(x.operands, 1):
                index, ways = x.detail(size)
                earlier = means.mean_over_last_point(chances, index, ways.astype(object))
                chances = np.where(self._enclosures(event)[end][:, 0], exact.ONE, earlier)
            ends.append(chances[places])
        return [low if low == high else exact.hull(low, high) for low, high in zip(*ends, strict=True)]


def _broadcast_from(operand: Node, x: Node, places: Ints) -> Ints:
    """The places of the operand that are broadcast to these places of x."""
    if operand.shape == x.shape:
        return places
    height, width = operand.shape
    row, column = np.divmod(places, x.shape[1])
    return row * (height > 1) * width + column * (width > 1)


def _as_one_value(x: Node, number: Number) -> Number:
    """A ball is known to equal itself. That of a pooled row stands for several numbers, so one of them gets a copy."""
    is_pooled = exact.is_ball(number) and any(below.kind == "pooled" for below in in_order([x]))
    return number + 0 if is_pooled else number


def _share(law: Probabilities, included: Any, bits: int) -> Number:
    """The probability of the marked samples, from the others if it is near 1."""
    if law.floats[included].sum() <= 0.5:
        return law.exact_share(included, bits)
    return 1 - law.exact_share(~included, bits)


def _order(a: Number, b: Number) -> int:
    """The ``Order`` of a to b, as far as these digits show it."""
    sign = exact.compare(a, b)
    if sign:
        return sign
    if exact.are_equal(a, b):
        return Order.EQUAL
    return Order.TIE if exact.agree(a, b) else Order.OPEN
