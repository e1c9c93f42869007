"""Which of two quantities is the larger, where their floats cannot tell. Only this module calls anything a tie."""

from enum import IntEnum

import numpy as np
from flint import arb

from riskbounds.formulas import exact
from riskbounds.formulas.combining import Aligned
from riskbounds.formulas.exact import Number
from riskbounds.formulas.precision import PRECISIONS, reading
from riskbounds.formulas.quantity import Undefined
from riskbounds.support.arrays import Ints


class Order(IntEnum):
    LESS = -1
    EQUAL = 0
    GREATER = 1
    TIE = 2
    """Irrational numbers that agree to ``exact.TIE_DIGITS`` digits."""
    OPEN = 3


def orders(sides: Aligned, places: Ints, what: str) -> Ints:
    """The order of the first side to the second at each of these places.

    A tie must be closer by the factor of the smallest number that entered it. Otherwise that number may have been lost
    in a sum, as e⁻¹⁰⁰⁰⁰ is in 1 − e⁻¹⁰⁰⁰⁰.
    """
    found, pending, before = np.full(len(places), Order.OPEN.value), np.arange(len(places)), dict[int, arb]()
    for bits in PRECISIONS:
        with reading(bits=bits):
            pairs = dict(zip(pending.tolist(), zip(*sides.exact_at(places[pending]), strict=True), strict=True))
            if any(exact.is_undefined(x) for pair in pairs.values() for x in pair):
                raise Undefined(what)
            found[pending] = [_order(*pair) for pair in pairs.values()]
        if not len(pending := pending[found[pending] >= Order.TIE]):
            break
        behind = [x for side in sides.inputs for x in side.numbers_behind()]
        if len(ties := pending[found[pending] == Order.TIE]):
            smallest = exact.least_magnitude(behind)
            found[[i for i in ties.tolist() if not exact.agree(pairs[i][0], pairs[i][1], smallest)]] = Order.OPEN
        if bits > PRECISIONS[0]:  # a tie is confirmed once, if that can be afforded
            pending = pending[found[pending] == Order.OPEN]
        widths = {i: exact.width(*pairs[i]) for i in pending.tolist()}
        pending, before = pending[[exact.has_narrowed(widths[i], before.get(i)) for i in widths]], widths
        if not len(pending) or not exact.affords_more_bits(len(behind), bits):
            break
    return found


def _order(a: Number, b: Number) -> int:
    if sign := exact.compare(a, b):
        return sign
    return Order.EQUAL if exact.are_equal(a, b) else Order.TIE if exact.agree(a, b) else Order.OPEN
