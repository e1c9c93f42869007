#!/usr/bin/env python3
"""Check a proof file of riskbounds:  python recheck.py NAME.proof.json

This one file is all that has to be trusted. It needs Python 3.9 and nothing else, and runs no code from a proof file.
All arithmetic is in integers and fractions, except for exp, ln and sqrt, which the module decimal rounds correctly.

A proof file states something of all laws p on a few outcomes. The statement is printed, to be compared with the
theorem. It is checked as follows, and the parts of this program come in the same order.

1. Intervals. Each operation has a rule that encloses its value.
2. Functions of the law. Each mean is written out as a sum over all samples, so that only the masses are left.
3. Polynomials. One whose coefficients are not positive is not positive where its variables are not negative.
4. Regions. On a simplex of laws, each function of the law gets a polynomial that is at least as large.
5. The statement, as it is read from the file and printed.
6. The evidence. A tree of cuts divides the laws into regions, and on each the polynomial must show the inequality.

The exit status is 0 if all is confirmed, 1 if something is wrong, 2 if something could not be confirmed, and 3 if a
file is damaged. The format is described in docs/proof-files.md.
"""

from __future__ import annotations

import heapq
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from functools import cache, lru_cache, partial, reduce
from itertools import combinations, count, product
from math import comb, factorial, floor, gcd, inf, isqrt, lcm, prod
from operator import mul
from pathlib import Path
from typing import Any, NamedTuple

FORMAT, VERSION = "riskbounds proof", 1
CONFIRMED, WRONG, UNCONFIRMED, DAMAGED = "confirmed", "wrong", "could not confirm", "damaged"

# These limit the work. No "confirmed" depends on their values.
DIGITS = 30
HUGE = 10**300
LARGEST_EXPONENT = 10**5
MOST_SAMPLES = 3_000_000
MOST_PAIRS = 200_000
MOST_ALTERNATIVES = 64
MOST_FURTHER_CUTS = 2000

Real = Any
"""An integer, a fraction, or one of the floats ±∞. No other float occurs."""
Counts = tuple[int, ...]


class Wrong(Exception):
    """The statement is false, or its evidence has a gap."""


class Unconfirmed(Exception):
    """The rules of this program are not enough to tell."""


def require(condition: object, fault: str) -> None:
    """For the form of the file."""
    if not condition:
        raise ValueError(fault)


# 1. Intervals


class Span(NamedTuple):
    """Wherever a quantity has a value, that lies from ``low`` to ``high``. It may be infinite."""

    low: Real
    high: Real
    has_value: bool = True
    """Whether it surely has one. 0 · ∞, ∞ − ∞ and the logarithm of −1 have none."""

    @property
    def is_finite(self) -> bool:
        return not isinstance(self.low, float) and not isinstance(self.high, float)


DOWNWARDS, UPWARDS = Context(DIGITS, ROUND_FLOOR), Context(DIGITS, ROUND_CEILING)


def rounded(x: Real, direction: Context) -> Real:
    """A short fraction that is at most x, or at least x."""
    if isinstance(x, float) or x.denominator < 2**32:
        return x
    return Fraction(direction.divide(x.numerator, x.denominator))


@lru_cache(maxsize=10_000)
def by_decimals(function: str, x: Real) -> Span:
    """The value of "exp", "ln" or "sqrt". Each increases, and gives the nearest decimal, so the next is beyond it."""
    below, above = (direction.divide(x.numerator, x.denominator) for direction in (DOWNWARDS, UPWARDS))
    low = getattr(DOWNWARDS, function)(below)
    high = low if above == below else getattr(UPWARDS, function)(above)
    return Span(Fraction(DOWNWARDS.next_minus(low)) if low else 0, Fraction(UPWARDS.next_plus(high)) if high else 0)


def exponential(x: Real) -> Span:
    if x > LARGEST_EXPONENT:
        return Span(inf if x == inf else HUGE, inf)
    if x < -LARGEST_EXPONENT:
        return Span(0, 0 if x == -inf else Fraction(1, HUGE))
    return by_decimals("exp", x) if x else Span(1, 1)


def logarithm(x: Real) -> Span:
    if isinstance(x, float) or not x:
        return Span(inf, inf) if x else Span(-inf, -inf)
    return by_decimals("ln", x)


def square_root(x: Real) -> Span:
    root = inf if isinstance(x, float) else Fraction(isqrt(x.numerator), isqrt(x.denominator))
    return Span(root, root) if root * root == x else by_decimals("sqrt", x)


def whole_part(x: Real) -> Span:
    return Span(x, x) if isinstance(x, float) else Span(floor(x), floor(x))


def inverse(x: Real) -> Real:
    if x in (inf, -inf):
        return 0
    return inf if x == 0 else 1 / Fraction(x)


def times(a: Real, b: Real) -> Real:
    """The product of two ends of intervals. That of 0 and ∞ counts as 0."""
    if a == 0 or b == 0:
        return 0
    if isinstance(a, float) or isinstance(b, float):
        return inf if (a > 0) == (b > 0) else -inf
    return a * b


def sum_span(factors: Sequence[Real], *terms: Span) -> Span:
    """An infinite end decides the end of the sum. If both signs may occur, the sum may have no value."""
    lows = [times(factor, x.low if factor > 0 else x.high) for factor, x in zip(factors, terms)]
    highs = [times(factor, x.high if factor > 0 else x.low) for factor, x in zip(factors, terms)]
    low = min([end for end in lows if isinstance(end, float)] or [sum_of_finite(lows)])
    high = max([end for end in highs if isinstance(end, float)] or [sum_of_finite(highs)])
    may_clash = len(terms) > 1 and -inf in lows and inf in highs
    return Span(low, high, not may_clash)


def sum_of_finite(ends: list[Real]) -> Real:
    return sum(end for end in ends if not isinstance(end, float))


def product_span(_: None, a: Span, b: Span) -> Span:
    """A product is monotone in each factor, so it is extreme at a corner."""
    corners = [times(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    may_clash = any(x.low <= 0 <= x.high and not y.is_finite for x, y in ((a, b), (b, a)))
    return Span(min(corners), max(corners), not may_clash)


def exceeds_span(or_equals: bool, a: Span, b: Span) -> Span:
    """An event is 1 where it happens, and else 0."""
    if or_equals:
        return Span(int(a.low >= b.high), int(a.high >= b.low))
    return Span(int(a.low > b.high), int(a.high > b.low))


def if_span(_: None, event: Span, then: Span, otherwise: Span) -> Span:
    if event.low == event.high:
        return then if event.low else otherwise
    return Span(min(then.low, otherwise.low), max(then.high, otherwise.high), then.has_value and otherwise.has_value)


def increasing_span(function: Callable[[Real], Span], start: Real, _: None, x: Span) -> Span:
    """For an increasing function that has no value below ``start``."""
    if x.high < start:
        return Span(-inf, inf, False)
    return Span(function(max(x.low, start)).low, function(x.high).high, x.low >= start)


def inverse_span(_: None, x: Span) -> Span:
    """1/x falls on either side of its pole, and 1/0 is +∞."""
    if x.low < 0 <= x.high:
        return Span(-inf, inf)
    return Span(inverse(x.high), inverse(x.low))


def power_span(exponent: int, x: Span) -> Span:
    """An odd power increases. An even one is least where |x| is least."""
    ends = [x.low**exponent, x.high**exponent]
    return Span(0 if exponent % 2 == 0 and x.low < 0 < x.high else min(ends), max(ends))


def entropy_span(_: None, x: Span) -> Span:
    """−x ln x is concave from 0 on. It is largest at 1/e, where it is 1/e."""
    if x.high < 0:
        return Span(-inf, inf, False)
    ends = [-times(end, log) for end in (max(x.low, 0), x.high) for log in logarithm(end)[:2]]
    peak = exponential(-1)
    may_hold_peak = x.low <= peak.high and x.high >= peak.low
    return Span(min(ends), peak.high if may_hold_peak else max(ends), x.low >= 0)


def binomial_span(_: None, n: Span, k: Span, p: Span) -> Span:
    """P(Bin(n, p) ≤ k) rises with k, and falls with p."""
    is_whole = n.low == n.high and n.is_finite and k.is_finite and n.low % 1 == 0
    if not is_whole or not 0 <= n.low <= LARGEST_EXPONENT or p.high < 0 or p.low > 1:
        return Span(-inf, inf, False)

    def tail(most: Real, chance: Real) -> Fraction:
        trials, hit, total = int(n.low), chance.numerator, chance.denominator
        ways = (comb(trials, j) * hit**j * (total - hit) ** (trials - j) for j in range(min(floor(most), trials) + 1))
        return Fraction(sum(ways), total**trials)

    return Span(tail(k.low, min(p.high, 1)), tail(k.high, max(p.low, 0)), p.low >= 0 and p.high <= 1)


class GivenFunction:
    """A function that is known only by a table: if its arguments lie in these intervals, its value lies in that."""

    def __init__(self, name: str, rows: list[list[Span]]) -> None:
        self.name = name
        self.values = {tuple(row[:-1]): row[-1] for row in rows}

    def span(self, *arguments: Span) -> Span:
        if arguments in self.values:
            return self.values[arguments]
        for box, value in self.values.items():
            if len(box) == len(arguments) and all(a.low <= x.low and x.high <= a.high for a, x in zip(box, arguments)):
                return value
        raise Unconfirmed(f"there is no rule for {self.name}, and its table lacks a value that is needed")


SPAN_RULES: dict[str, Callable[..., Span]] = {
    "sum": sum_span,
    "product": product_span,
    "max": lambda _, *spans: Span(max(x.low for x in spans), max(x.high for x in spans)),
    "exceeds": exceeds_span,
    "if": if_span,
    "flat": lambda _, x: x,
    "floor": partial(increasing_span, whole_part, -inf),
    "exp": partial(increasing_span, exponential, -inf),
    "log": partial(increasing_span, logarithm, 0),
    "sqrt": partial(increasing_span, square_root, 0),
    "inverse": inverse_span,
    "power": power_span,
    "entropy": entropy_span,
    "binomial_tail": binomial_span,
    "given": GivenFunction.span,
}


def enclosed(operation: str, detail: Any, spans: Sequence[Span]) -> Span:
    """The span of an operation, from those of its operands. The value that an "if" does not choose may be lacking."""
    span = SPAN_RULES[operation](detail, *spans)
    if all(x.has_value for x in (spans[:1] if operation == "if" else spans)):
        return span
    return Span(span.low, span.high, False)


def is_curved(operation: str, x: Span) -> bool:
    """Whether the function is convex on all of this interval, or else concave."""
    if operation == "inverse":
        return bool(x.low > 0 or x.high < 0)
    return operation == "exp" or (operation in ("log", "sqrt", "entropy", "power") and x.low >= 0)


# 2. Functions of the law

SERIALS = count()
ALWAYS_REAL = ("mass", "sum", "product", "max", "exceeds", "if", "flat", "floor", "exp", "power")
OVER_SAMPLES = ("mean", "largest", "quantile")
BY_INTERVALS = ("exceeds", "floor", "binomial_tail", "given")


class Node:
    """A function of the law: an operation on other nodes, with a ``detail`` such as the factors of a sum.

    The functions below build nodes. Each keeps the value of its formula, and takes two nodes for equal only if they are
    one object. So two unknown numbers are never equal merely because their intervals are.
    """

    def __init__(self, operation: str, operands: Sequence[Node], detail: Any = None, span: Span | None = None) -> None:
        self.operation = operation
        self.operands = operands
        self.detail = detail
        self.span = span
        """It is None unless the node is a constant."""
        self.serial = next(SERIALS)
        self.is_real: bool = operation in ALWAYS_REAL + OVER_SAMPLES and all(x.is_real for x in operands)
        """Whether its form shows that it has a finite value at every law."""
        self.is_polynomial: bool = operation in ("mass", "sum", "product", "mean")
        self.is_polynomial &= all(x.is_polynomial for x in operands)
        self.degree: int = max((x.degree for x in operands), default=0)
        """No polynomial that bounds it has a higher one. It only chooses among rules, all of which are valid."""
        if span:
            self.is_real = self.is_polynomial = span.has_value and span.is_finite
        elif operation == "product":
            self.degree = operands[0].degree + operands[1].degree
        elif operation == "mean":
            self.degree += detail.n
        elif operation in ("mass", "flat", "largest", "quantile"):
            self.degree = max(1, 0 if operation == "flat" else self.degree)
        elif operation in BY_INTERVALS:
            self.degree = 0


NUMBERS: dict[Real, Node] = {}


def number(value: Real) -> Node:
    if value not in NUMBERS:
        NUMBERS[value] = Node("number", (), value, Span(value, value))
    return NUMBERS[value]


ZERO, ONE = number(0), number(1)


def constant(span: Span) -> Node:
    """A number of which nothing else is known."""
    if span.has_value and span.is_finite and span.low == span.high:
        return number(span.low)
    return Node("constant", (), None, span)


@cache
def node(operation: str, *operands: Node, detail: Any = None) -> Node:
    """An operation on constants is worked out at once."""
    if operation == "if" and operands[0].operation == "number":
        return operands[1] if operands[0].detail else operands[2]
    spans = [x.span for x in operands if x.span]
    if operation == "mass" or len(spans) < len(operands):
        return Node(operation, operands, detail)
    span = enclosed(operation, detail, spans)
    if span.low == span.high and span.has_value and span.is_finite:
        return number(span.low)
    return Node(
        operation, operands, detail, Span(rounded(span.low, DOWNWARDS), rounded(span.high, UPWARDS), span.has_value)
    )


def terms_of(x: Node) -> list[tuple[Real, Node]]:
    """x as a sum of factors times nodes that are no sums."""
    if x.operation == "sum":
        return list(zip(x.detail, x.operands))
    if x.operation == "number":
        return [(x.detail, ONE)] if x.detail else []
    return [(1, x)]


def linear(terms: Iterable[tuple[Real, Node]]) -> Node:
    """The sum of these factors, none of which is 0, times these nodes. What may be infinite does not cancel."""
    factors: dict[tuple[Node, bool], Real] = defaultdict(int)
    for outer, x in terms:
        for inner, term in terms_of(x):
            factor = outer * inner
            factors[term, term.is_real or factor > 0] += factor
    keys = sorted((key for key in factors if factors[key]), key=lambda key: (key[0].serial, key[1]))
    if len(keys) == 1 and factors[keys[0]] == 1:
        return keys[0][0]
    return node("sum", *(term for term, _ in keys), detail=tuple(factors[key] for key in keys))


@cache
def add(*terms: Node) -> Node:
    return linear((1, x) for x in terms)


@cache
def subtract(a: Node, b: Node) -> Node:
    return linear([(1, a), (-1, b)])


def negative(x: Node) -> Node:
    return subtract(ZERO, x)


@cache
def multiply(a: Node, b: Node) -> Node:
    for factor, x in ((a, b), (b, a)):
        if factor is ZERO and x.is_real:
            return ZERO
        if factor.operation == "number" and factor is not ZERO:
            return linear([(factor.detail, x)])
    return node("product", a, b)


def maximum(*operands: Node) -> Node:
    return node("max", *operands) if len(operands) > 1 else operands[0]


def minimum(*operands: Node) -> Node:
    return negative(maximum(*map(negative, operands)))


def alternatives(x: Node, largest: Node) -> list[Node]:
    """The sum x with each operand of one of its terms, which is a maximum, in that term's place.

    At every law, x equals one of them. It is the largest of them if the term's factor is positive, and else the least.
    """
    terms = terms_of(x)
    place = [term for _, term in terms].index(largest)
    others = terms[:place] + terms[place + 1 :]
    return [linear([*others, (terms[place][0], operand)]) for operand in largest.operands]


@cache
def positive(x: Node, or_zero: bool = False, most: int = MOST_ALTERNATIVES) -> Node:
    """The event x > 0, or x ≥ 0. A maximum is positive if one operand is, and a minimum if all are."""
    for factor, term in terms_of(x):
        if term.operation == "max" and term.degree and len(term.operands) <= most:
            events = [positive(part, or_zero, most // len(term.operands)) for part in alternatives(x, term)]
            return maximum(*events) if factor > 0 else minimum(*events)
    return node("exceeds", x, ZERO, detail=or_zero)


@cache
def compare(a: Node, relation: str, b: Node) -> Node:
    """The event that the relation holds. Infinite constants are compared as they are, not by their difference."""
    if relation == "==":
        return minimum(compare(a, ">=", b), compare(b, ">=", a))
    if relation in ("<", "<="):
        a, b = b, a
    if a.span and b.span and not (a.is_real and b.is_real):
        return node("exceeds", a, b, detail="=" in relation)
    return positive(subtract(a, b), "=" in relation)


def xlogy(x: Node, y: Node) -> Node:
    """x ln y, which is 0 where x is 0."""
    logarithm_of_y = node("log", y)
    if x is ZERO:
        return multiply(ZERO, y)
    if x.operation == "number":
        return multiply(x, logarithm_of_y)
    return node("if", compare(x, "==", ZERO), multiply(ZERO, y), multiply(x, logarithm_of_y))


def entropy(x: Node) -> Node:
    return negative(xlogy(x, x)) if x.operation == "number" else node("entropy", x)


def divergence(p: Node, q: Node) -> Node:
    """kl(p, q) = p ln(p/q) + (1 − p) ln((1 − p)/(1 − q)), which is never negative."""
    terms = [add(entropy(a), xlogy(a, b)) for a, b in ((p, q), (subtract(ONE, p), subtract(ONE, q)))]
    return maximum(ZERO, negative(add(*terms)))


def first_least(criteria: Sequence[Node], values: Sequence[Node]) -> Node:
    """The value that goes with the first least criterion. That is the first one that no later one undercuts."""
    least, value = criteria[-1], values[-1]
    for criterion, other in zip(criteria[-2::-1], values[-2::-1]):
        value = node("if", compare(criterion, "<=", least), other, value)
        least = minimum(criterion, least)
    return value


class Distribution:
    """That of a variable of n points. Its operand i has the probability Σ ways · Π pⱼ^countⱼ, over ``terms[i]``."""

    def __init__(self, n: int, terms: list[dict[Counts, int]], level: Node = ONE) -> None:
        self.n = n
        self.level = level
        """Of a quantile."""
        self.terms = [[(places(n, len(counts))[counts], ways) for counts, ways in row.items()] for row in terms]
        self.supports = [{frozenset(j for j, some in enumerate(counts) if some) for counts in row} for row in terms]


def mean(n: int, terms: dict[Node, dict[Counts, int]]) -> Node:
    """A term that the variable has on every sample is taken out of its mean."""
    first, *others = (terms_of(value) for value in terms)
    common = [term for term in first if all(first.count(term) == other.count(term) for other in others)]
    rests = [linear(term for term in terms_of(value) if term not in common) for value in terms]
    taken_out = [(factor, x.operands[0] if x.operation == "flat" else x) for factor, x in common]
    if not others:
        return linear(taken_out)
    return linear([*taken_out, (1, Node("mean", rests, Distribution(n, list(terms.values()))))])


# 3. Polynomials


class Polynomial(NamedTuple):
    """A homogeneous polynomial. Its whole coefficients, in the order of ``monomials``, have one denominator."""

    degree: int
    coefficients: tuple[int, ...]
    denominator: int = 1


@cache
def monomials(degree: int, size: int) -> list[Counts]:
    """All ways to write the degree as a sum of so many whole numbers, in lexicographic order."""
    if size == 1:
        return [(degree,)]
    return [(first, *rest) for first in range(degree + 1) for rest in monomials(degree - first, size - 1)]


@cache
def places(degree: int, size: int) -> dict[Counts, int]:
    return {powers: place for place, powers in enumerate(monomials(degree, size))}


def multinomial(counts: Counts) -> int:
    return factorial(sum(counts)) // prod(map(factorial, counts))


@cache
def places_of_products(first: int, second: int, size: int) -> list[list[int]]:
    place_of = places(first + second, size)
    return [[place_of[tuple(map(sum, zip(a, b)))] for b in monomials(second, size)] for a in monomials(first, size)]


def polynomial_product(a: Polynomial, b: Polynomial, size: int) -> Polynomial:
    coefficients = [0] * len(monomials(a.degree + b.degree, size))
    for first, row in zip(a.coefficients, places_of_products(a.degree, b.degree, size)):
        for second, place in zip(b.coefficients, row):
            coefficients[place] += first * second
    return Polynomial(a.degree + b.degree, tuple(coefficients), a.denominator * b.denominator)


def scaled(factor: Real, a: Polynomial) -> Polynomial:
    if factor == 1:
        return a
    above = factor.numerator
    return Polynomial(a.degree, tuple([above * c for c in a.coefficients]), a.denominator * factor.denominator)


def at_most(value: Real) -> Polynomial | None:
    """A constant bound. None stands for +∞, and any number is a bound on −∞."""
    if isinstance(value, float):
        return None if value > 0 else Polynomial(0, (-HUGE,))
    return Polynomial(0, (value.numerator,), value.denominator)


@cache
def shifts(degree: int, size: int, i: int, j: int) -> list[list[tuple[int, int]]]:
    """For each power of variable i from the highest: the monomials with it, and those with one power moved to j."""
    by_power: list[list[tuple[int, int]]] = [[] for _ in range(degree)]
    for place, powers in enumerate(monomials(degree, size)):
        if powers[i]:
            moved = tuple(power - (v == i) + (v == j) for v, power in enumerate(powers))
            by_power[degree - powers[i]].append((place, places(degree, size)[moved]))
    return by_power


def substituted(size: int, i: int, j: int, a: int, b: int, divisor: int, old: Polynomial) -> Polynomial:
    """The polynomial of a region, after its vertex vⱼ has been replaced by (a vᵢ + b vⱼ) / divisor.

    Then λⱼ becomes b λⱼ / divisor, and λᵢ becomes λᵢ + a λⱼ / divisor, which is done by Horner's scheme. The division
    leaves no remainder, since the result comes from putting whole vertices into a polynomial with whole coefficients.
    """
    powers = monomials(old.degree, size)
    new = list(old.coefficients) if b == 1 else [c * b ** power[j] for c, power in zip(old.coefficients, powers)]
    pairs: list[tuple[int, int]] = []
    rounds = []
    for more in shifts(old.degree, size, i, j):
        pairs += more
        rounds.append(len(pairs))
    for end in reversed(rounds):
        for source, target in pairs[:end]:
            new[target] += a * new[source]
    if divisor > 1:
        new = [c // divisor ** power[j] for c, power in zip(new, powers)]
    return Polynomial(old.degree, tuple(new), old.denominator)


def on_face(size: int, kept: Sequence[int], old: Polynomial) -> Polynomial:
    """The polynomial with 0 for all variables but these, which must be in rising order."""
    terms = zip(old.coefficients, monomials(old.degree, size))
    new = [c for c, powers in terms if sum(powers[v] for v in kept) == old.degree]
    return Polynomial(old.degree, tuple(new), old.denominator)


def at_point(weights: Counts, old: Polynomial) -> Polynomial:
    terms = zip(old.coefficients, monomials(old.degree, len(weights)))
    return Polynomial(old.degree, (sum(c * prod(map(pow, weights, powers)) for c, powers in terms),), old.denominator)


# 4. Regions


class Region:
    """The laws Σ λᵥ · vertex v, with all λᵥ ≥ 0, and such that the masses sum to 1. If it is open, all λᵥ > 0.

    Vertices are whole weights. A region lies within its parent, and ``restriction`` takes a polynomial in the parent's
    λ to the same function in its own. The region without a parent has all laws, and its λ are the masses.
    """

    def __init__(
        self, vertices: Sequence[Counts], is_open: bool = False, parent: Region | None = None, restriction: Any = None
    ) -> None:
        self.vertices = vertices
        self.size = len(vertices)
        self.is_open = is_open or self.size == 1
        self.parent = parent
        self.restriction = restriction
        self.support = frozenset(j for vertex in vertices for j, weight in enumerate(vertex) if weight)
        self.units: dict[int, Polynomial] = {}
        self.recent: dict[Polynomial, Polynomial] = {}
        self.bounds: dict[tuple[Node, int], Polynomial | None] = {}
        self.spans: dict[Node, Span] = {}
        self.defined: dict[Node, bool] = {}

    @classmethod
    def all_laws(cls, m: int) -> Region:
        return cls(monomials(1, m)[::-1])

    def face(self, kept: Sequence[int], is_open: bool) -> Region:
        """Of a closed region: the laws that have only these vertices."""
        return Region([self.vertices[v] for v in kept], is_open, self, partial(on_face, self.size, kept))

    def law(self, weights: Counts) -> Region:
        """Of all laws: the one that is in proportion to these weights."""
        return Region([weights], True, self, partial(at_point, weights))

    def cut(self, i: int, j: int, a: int, b: int) -> list[Region]:
        """The pieces into which the new vertex w = a vᵢ + b vⱼ divides it.

        A law can trade a parts of vᵢ and b parts of vⱼ for one of w, until vⱼ or vᵢ is used up. It then lies in the
        piece that has w in place of that vertex. If both are used up at once, it lies on the face between the two
        pieces, which is a third piece if the region is open.
        """
        if not (0 <= i < self.size and 0 <= j < self.size and i != j and a > 0 and b > 0):
            raise Wrong(f"the cut {[i, j, a, b]} is outside its simplex")
        weights = [a * first + b * second for first, second in zip(self.vertices[i], self.vertices[j])]
        divisor = gcd(*weights)
        new = tuple(weight // divisor for weight in weights)
        pieces = []
        for stays, moves, of_stays, of_moves in ((i, j, a, b), (j, i, b, a)):
            vertices = [new if v == moves else vertex for v, vertex in enumerate(self.vertices)]
            restriction = partial(substituted, self.size, stays, moves, of_stays, of_moves, divisor)
            pieces.append(Region(vertices, self.is_open, self, restriction))
        if self.is_open:
            first = pieces[0]
            kept = [v for v in range(self.size) if v != i]
            vertices = [first.vertices[v] for v in kept]
            pieces.append(Region(vertices, True, self, lambda old: on_face(self.size, kept, first.restriction(old))))
        return pieces

    def halves(self) -> list[Region]:
        """The pieces of a cut near the middle of its longest edge."""
        totals = list(map(sum, self.vertices))
        laws = [[Fraction(weight, total) for weight in vertex] for vertex, total in zip(self.vertices, totals)]
        edges = combinations(range(self.size), 2)
        i, j = max(edges, key=lambda edge: sum((x - y) ** 2 for x, y in zip(laws[edge[0]], laws[edge[1]])))
        return self.cut(i, j, max(totals[j] // totals[i], 1), max(totals[i] // totals[j], 1))

    # Polynomials on it

    def restricted(self, of_masses: Polynomial) -> Polynomial:
        """A polynomial in the masses, as one in λ."""
        if not self.parent:
            return of_masses
        if of_masses not in self.recent:
            if len(self.recent) > 64:
                self.recent.clear()
            self.recent[of_masses] = self.restriction(self.parent.restricted(of_masses))
        return self.recent[of_masses]

    def unit(self, degree: int) -> Polynomial:
        """The number 1, as this power of the sum of the masses. Its coefficients are positive."""
        if degree not in self.units:
            if self.parent:
                self.units[degree] = self.restriction(self.parent.unit(degree))
            else:
                self.units[degree] = Polynomial(degree, tuple(map(multinomial, monomials(degree, self.size))))
        return self.units[degree]

    def aligned(self, polynomials: Sequence[Polynomial]) -> tuple[int, list[Sequence[int]], int]:
        """The same functions with one degree and one denominator: that degree, their coefficients, that denominator."""
        degree = max(a.degree for a in polynomials)
        denominator = lcm(*(a.denominator for a in polynomials))
        rows: list[Sequence[int]] = []
        for a in polynomials:
            if a.degree < degree:
                a = polynomial_product(a, self.unit(degree - a.degree), self.size)
            factor = denominator // a.denominator
            rows.append(a.coefficients if factor == 1 else [factor * c for c in a.coefficients])
        return degree, rows, denominator

    def termwise(self, combine: Any, polynomials: Sequence[Polynomial | None]) -> Polynomial | None:
        """With ``sum``, their sum. With ``max``, a polynomial above them all, since no monomial is negative."""
        finite = [a for a in polynomials if a]
        if len(finite) < len(polynomials):
            return None
        degree, rows, denominator = self.aligned(finite)
        return Polynomial(degree, tuple(map(combine, zip(*rows))), denominator)

    def highest(self, a: Polynomial | None) -> Real:
        """No value of a is above the largest ratio of one of its coefficients to that of the number 1."""
        if not a:
            return inf
        units = self.unit(a.degree).coefficients
        above, below = a.coefficients[0], units[0]
        for coefficient, unit in zip(a.coefficients, units):
            if coefficient * below > above * unit:
                above, below = coefficient, unit
        return Fraction(above, below * a.denominator)

    def lowest_of(self, polynomials: Iterable[Polynomial | None]) -> Polynomial | None:
        """Of several bounds on one function, that which is lowest where all λ are equal."""
        total = sum(map(sum, self.vertices))
        finite = [a for a in polynomials if a]
        return min(finite, key=lambda a: Fraction(sum(a.coefficients), a.denominator * total**a.degree), default=None)

    def is_below_zero(self, a: Polynomial | None, strictly: bool) -> bool:
        """No monomial is negative, and one at least is positive. On an open region all are."""
        if not a or max(a.coefficients) > 0:
            return False
        return not strictly or (min(a.coefficients) if self.is_open else max(a.coefficients)) < 0

    # Functions of the law on it

    def span(self, x: Node) -> Span:
        """Where x lies on this region. If it is one number on the parent, it is so here."""
        span = x.span or self.spans.get(x)
        if span:
            return span
        if x.degree:
            span = Span(-self.highest(self.upper(x, -1)), self.highest(self.upper(x, 1)))
        elif self.parent and self.parent.span(x).low == self.parent.span(x).high:
            span = self.parent.span(x)
        elif x.operation == "exceeds" and x.operands[0].degree:  # it is compared with 0
            never = self.is_below_zero(self.upper(x.operands[0], 1), strictly=x.detail)
            surely = not never and self.is_below_zero(self.upper(x.operands[0], -1), strictly=not x.detail)
            span = Span(int(surely), int(not never))
        else:
            span = self.by_intervals(x)
        self.spans[x] = span
        return span

    def by_intervals(self, x: Node) -> Span:
        span = SPAN_RULES[x.operation](x.detail, *map(self.span, x.operands))
        if span.low == span.high:
            return span
        return Span(rounded(span.low, DOWNWARDS), rounded(span.high, UPWARDS), span.has_value)

    def relevant(self, x: Node) -> Sequence[Node]:
        """The operands that x takes its value from. Samples that cannot occur here do not count."""
        if x.operation == "if" and self.span(x.operands[0]).low == self.span(x.operands[0]).high:
            return x.operands[0], x.operands[1 if self.span(x.operands[0]).low else 2]
        if x.operation in OVER_SAMPLES:
            return [
                value for value, sets in zip(x.operands, x.detail.supports) if any(map(self.support.issuperset, sets))
            ]
        return x.operands

    def has_value(self, x: Node) -> bool:
        """Whether x surely has one at every law of the region."""
        if x.is_real or x.span:
            return x.is_real or bool(x.span and x.span.has_value)
        if x not in self.defined and self.parent and self.parent.has_value(x):
            self.defined[x] = True
        if x not in self.defined:
            operands = self.relevant(x)
            is_defined = all(map(self.has_value, operands))
            if is_defined and x.operation == "mean":
                is_defined = sum_span([1] * len(operands), *map(self.span, operands)).has_value
            elif is_defined and x.operation not in ("if", *OVER_SAMPLES):
                is_defined = SPAN_RULES[x.operation](x.detail, *map(self.span, operands)).has_value
            self.defined[x] = is_defined
        return self.defined[x]

    def upper(self, x: Node, sign: int) -> Polynomial | None:
        """A polynomial that is at least sign · x, at each law of the region where x has a value."""
        if not x.degree:
            span = self.span(x)
            return at_most(span.high if sign > 0 else -span.low)
        if (x, sign) not in self.bounds:
            inherited = self.parent and x.is_polynomial and self.parent.upper(x, sign)
            rule = getattr(self, "upper_" + x.operation, self.upper_function)
            self.bounds[x, sign] = self.restriction(inherited) if inherited else rule(x, sign)
        return self.bounds[x, sign]

    def multiple(self, factor: Real, x: Node) -> Polynomial | None:
        """A bound on factor · x."""
        bound = self.upper(x, 1 if factor > 0 else -1)
        return bound and scaled(abs(factor), bound)

    def upper_mass(self, x: Node, sign: int) -> Polynomial:
        return Polynomial(1, tuple(sign * vertex[x.detail] for vertex in reversed(self.vertices)))

    def upper_sum(self, x: Node, sign: int) -> Polynomial | None:
        return self.termwise(sum, [self.multiple(sign * factor, term) for factor, term in zip(x.detail, x.operands)])

    def upper_product(self, x: Node, sign: int) -> Polynomial | None:
        """At each law, the product is at most the largest of the four products of the factors' bounds."""
        ends = []
        for operand in x.operands:
            above, opposite = self.upper(operand, 1), self.upper(operand, -1)
            if not above or not opposite:
                return self.upper_constant(x, sign)
            ends.append({above, scaled(-1, opposite)})
        return self.termwise(max, [scaled(sign, polynomial_product(a, b, self.size)) for a, b in product(*ends)])

    def upper_max(self, x: Node, sign: int) -> Polynomial | None:
        """A maximum is above each of its operands."""
        bounds = [self.upper(operand, sign) for operand in self.relevant(x)]
        return self.termwise(max, bounds) if sign > 0 else self.lowest_of(bounds)

    def upper_largest(self, x: Node, sign: int) -> Polynomial | None:
        """Only on an open region can the same samples occur under every law."""
        return self.upper_max(x, sign) if self.is_open or sign > 0 else None

    def upper_if(self, x: Node, sign: int) -> Polynomial | None:
        return self.termwise(max, [self.upper(value, sign) for value in self.relevant(x)[1:]])

    def upper_flat(self, x: Node, sign: int) -> Polynomial | None:
        """The same value as its operand, under a bound of degree 1: any plane, raised by all that it falls short."""
        bound = self.upper(x.operands[0], sign)
        if not bound or bound.degree < 2:
            return bound
        heights = []
        for powers in monomials(1, self.size):
            corner = places(bound.degree, self.size)[tuple(bound.degree * power for power in powers)]
            total = sum(self.vertices[powers.index(1)])
            heights.append(Fraction(bound.coefficients[corner], bound.denominator * total ** (bound.degree - 1)))
        denominator = lcm(*(height.denominator for height in heights))
        plane = Polynomial(1, tuple(int(height * denominator) for height in heights), denominator)
        shortfall = self.highest(self.termwise(sum, [bound, scaled(-1, plane)]))
        return self.termwise(sum, [plane, at_most(rounded(shortfall, UPWARDS))])

    def upper_constant(self, x: Node, sign: int) -> Polynomial | None:
        span = self.by_intervals(x)
        return at_most(span.high if sign > 0 else -span.low)

    def upper_function(self, x: Node, sign: int) -> Polynomial | None:
        """If g = sign · f is convex or concave from a to b, so is h(t) = g(t) − slope · t, for any slope.

        A convex h is largest at an end. A concave one is at most 2 h(middle) − min(h(a), h(b)), since beyond the middle
        it stays below the secant from an end through the middle. So g(t) ≤ slope · t + the largest of these.
        """
        bound = self.upper_constant(x, sign)
        argument = x.operands[0]
        a, b, _ = span = self.span(argument)
        if not (span.is_finite and a < b and is_curved(x.operation, span)):
            return bound
        points = a, Fraction(a + b, 2), b
        values = [SPAN_RULES[x.operation](x.detail, Span(t, t)) for t in points]
        if not all(value.is_finite for value in values):
            return bound
        if sign < 0:
            values = [Span(-value.high, -value.low) for value in values]
        slope = rounded((values[2].high - values[0].low) / Fraction(b - a), UPWARDS)
        highs = [value.high - slope * t for value, t in zip(values, points)]
        lowest_end = min(values[0].low - slope * a, values[2].low - slope * b)
        height = max(highs[0], highs[2], 2 * highs[1] - lowest_end)
        line = self.termwise(sum, [self.multiple(slope, argument), at_most(rounded(height, UPWARDS))])
        return self.lowest_of([bound, line])

    def upper_mean(self, x: Node, sign: int) -> Polynomial | None:
        possible = set(self.relevant(x))
        return self.averaged(x.detail, [self.upper(value if value in possible else ZERO, sign) for value in x.operands])

    def averaged(self, distribution: Distribution, bounds: Sequence[Polynomial | None]) -> Polynomial | None:
        """The sum of each bound times its probability, which is not negative. It is taken monomial by monomial."""
        finite = [bound for bound in bounds if bound]
        if len(finite) < len(bounds):
            return None
        degree, rows, denominator = self.aligned(finite)
        n = distribution.n
        total = [0] * len(monomials(degree + n, self.size))
        for values, targets in zip(zip(*rows), places_of_products(degree, n, self.size)):
            of_masses = [0] * len(monomials(n, len(self.vertices[0])))
            for value, terms in zip(values, distribution.terms):
                for place, ways in terms if value else ():
                    of_masses[place] += value * ways
            for coefficient, target in zip(self.restricted(Polynomial(n, tuple(of_masses))).coefficients, targets):
                total[target] += coefficient
        return Polynomial(degree + n, tuple(total), denominator)

    def upper_quantile(self, x: Node, sign: int) -> Polynomial | None:
        """The q-quantile of X is at most t if P(X > t) ≤ 1 − q, and at least −t if P(−X > t) < q."""
        highs = [self.highest(self.upper(value, sign)) for value in x.operands]
        level = self.span(x.detail.level)
        allowed = 1 - level.high if sign > 0 else level.low
        candidates = sorted(set(highs))
        while len(candidates) > 1:  # the last candidate is always a bound
            middle = (len(candidates) - 1) // 2
            tail = self.averaged(x.detail, [at_most(int(high > candidates[middle])) for high in highs])
            is_bound = self.is_below_zero(self.termwise(sum, [tail, at_most(-allowed)]), strictly=sign < 0)
            candidates = candidates[: middle + 1] if is_bound else candidates[middle + 1 :]
        return at_most(candidates[0])


# 5. The statement


def whole(value: Any, least: float = -inf, most: float = inf) -> int:
    require(type(value) is int and least <= value <= most, f"{value!a:.40} is no whole number in its range")
    return value


def index(value: Any, items: Sequence[Any]) -> int:
    return whole(value, 0, len(items) - 1)


def fraction(text: Any) -> Fraction:
    require(isinstance(text, str) and re.fullmatch(r"-?[0-9]+(/0*[1-9][0-9]*)?", text), f"{text!a:.40} is no fraction")
    return Fraction(text)


def real(text: Any) -> Real:
    return float(text) if text in ("inf", "-inf") else fraction(text)


def interval(entry: Any) -> Span:
    """A number, two numbers between which one lies, or "nan" for no value."""
    if entry == "nan":
        return Span(-inf, inf, False)
    low, high = map(real, entry if isinstance(entry, list) else [entry, entry])
    require(low <= high, "an interval is empty")
    return Span(low, high)


class Sample(NamedTuple):
    counts: Counts
    order: Counts | None
    """Its outcomes one by one, if their order is kept."""

    def without(self, place: int) -> Sample:
        """Less the point at this place in the order, or else less one point of this outcome."""
        outcome = self.order[place] if self.order else place
        counts = tuple(some - (j == outcome) for j, some in enumerate(self.counts))
        return Sample(counts, self.order and self.order[:place] + self.order[place + 1 :])

    @property
    def ways(self) -> int:
        """The number of sequences that it stands for."""
        return 1 if self.order else multinomial(self.counts)


@cache
def mean_supremum(points: tuple[tuple[tuple[Real, ...], int], ...], absolute: bool) -> Fraction:
    """E max over f of Σ σᵢ lossᵢ(f). Each kind of point comes with its loss for each f, and with its count c.

    The signs of c equal points sum to 2i − c in C(c, i) ways.
    """
    total = 0
    functions = list(zip(*(losses for losses, _ in points)))
    for kinds in product(*([(2 * i - c, comb(c, i)) for i in range(c + 1)] for _, c in points)):
        signs, ways = zip(*kinds)
        sums = [sum(map(mul, signs, losses)) for losses in functions]
        total += prod(ways) * max(map(abs, sums) if absolute else sums)
    return Fraction(total, 2 ** sum(c for _, c in points))


RELATIONS = ("<", "<=", "==", ">=", ">")
INFIX = {"add": (" + ", 3), "subtract": (" - ", 3), "multiply": (" * ", 4), "divide": (" / ", 4), "power": ("^", 6)}
INFIX |= {relation: (f" {relation} ", 2) for relation in RELATIONS} | {"and": (" and ", 1), "or": (" or ", 1)}
"""The sign of each, and how tightly it binds."""

ENTRYWISE: dict[str, Callable[..., Node]] = {
    "add": add,
    "subtract": subtract,
    "negative": negative,
    "max": maximum,
    "min": minimum,
    "abs": lambda x: maximum(x, negative(x)),
    "and": lambda *events: minimum(*map(positive, events)),
    "or": lambda *events: maximum(*map(positive, events)),
    "not": lambda event: subtract(ONE, positive(event)),
    "if": lambda event, then, otherwise: node("if", positive(event), then, otherwise),
    "first_least": lambda *both: first_least(both[: len(both) // 2], both[len(both) // 2 :]),
    "exp": lambda x: node("exp", x),
    "log": lambda x: node("log", x),
    "sqrt": lambda x: node("sqrt", x),
    "floor": lambda x: node("floor", x),
    "binomial_tail": lambda n, k, p: node("binomial_tail", n, k, p),
    "entropy": entropy,
    "xlogy": xlogy,
    "kl": divergence,
}
BINDING = ("mean", "variance", "largest", "quantile", "ever")
"""These run over all values of the samples below them, so they depend on no sample."""


class Statement:
    """The losses, samples, tables and steps of one result. A step is an operation on earlier steps."""

    def __init__(self, result: dict[str, Any]) -> None:
        self.m = whole(len(result["outcomes"]), 1)
        self.losses = [[constant(interval(entry)) for entry in row] for row in result["losses"]]
        require(all(len(row) == self.m for row in self.losses), "a function needs one loss for each outcome")
        self.models = [[index(f, self.losses) for f in model] for model in result["models"]]
        self.samples = [(whole(sample["n"], 1), sample["ordered"] is True) for sample in result["samples"]]
        self.tables = result["tables"]
        self.entries = [[constant(interval(entry)) for entry in table["values"]] for table in self.tables]
        self.functions = [
            GivenFunction(ascii(given["name"]), [list(map(interval, row)) for row in given["rows"]])
            for given in result["functions"]
        ]
        names = [ascii(given["name"]) for given in self.tables + result["functions"]]
        require(len(set(names)) == len(names) and all(name[0] in "'\"" for name in names), "tables need distinct names")
        self.steps: list[dict[str, Any]] = []
        self.free: list[tuple[int, ...]] = []
        """For each step, the samples that it depends on."""
        for step in result["steps"]:
            self.steps.append({"of": []} | step)
            self.free.append(self.samples_of(self.steps[-1]))
        self.values: dict[tuple[Any, ...], Node] = {}

    def samples_of(self, step: dict[str, Any]) -> tuple[int, ...]:
        below = {sample for x in step["of"] for sample in self.free[index(x, self.free)]}
        if step["op"] == "table" and self.tables[index(step["table"], self.tables)]["sample"] is not None:
            return (index(self.tables[step["table"]]["sample"], self.samples),)
        if step["op"] == "leave_one_out":
            return (index(step["sample"], self.samples),)
        if step["op"] in ("share", "training_error", "erm", "rademacher"):
            below.add(index(step["sample"], self.samples))
        return () if step["op"] in BINDING else tuple(sorted(below))

    def of_law(self, step: Any) -> Node:
        """A step that must depend on no sample."""
        require(not self.free[index(step, self.steps)], f"step {step} depends on a sample")
        return self.value(step, {})

    def value(self, place: int, drawn: dict[int, Sample]) -> Node:
        """A step as a function of the law, where the samples are these."""
        key = (place, *(drawn[sample] for sample in self.free[place]))
        if key not in self.values:
            step = self.steps[place]
            operation = step["op"]
            if operation in (*BINDING, "leave_one_out"):
                self.values[key] = getattr(self, "over_" + operation)(step, drawn)
                return self.values[key]
            operands = [self.value(x, drawn) for x in step["of"]]
            if self.free[place]:  # a bound of a high degree on each sample would be dear
                operands = [flattened(x) if not self.free[of] else x for x, of in zip(operands, step["of"])]
            if operation in ENTRYWISE:
                self.values[key] = ENTRYWISE[operation](*operands)
            elif operation in RELATIONS:
                a, b = operands
                self.values[key] = compare(a, operation, b)
            else:
                require(hasattr(self, f"step_{operation}"), f"{operation!a:.40} is no operation")
                self.values[key] = getattr(self, f"step_{operation}")(step, drawn, *operands)
        return self.values[key]

    # Arithmetic

    def step_number(self, step: Any, _: Any) -> Node:
        require(isinstance(step["value"], str), "a number is a string")
        return constant(interval(step["value"]))

    def step_multiply(self, step: Any, _: Any, a: Node, b: Node) -> Node:
        pairs = comb(a.degree + self.m - 1, a.degree) * comb(b.degree + self.m - 1, b.degree)
        if min(a.degree, b.degree) > 1 and pairs > MOST_PAIRS:
            return multiply(flattened(a), flattened(b))
        return multiply(a, b)

    def step_divide(self, step: Any, drawn: Any, a: Node, b: Node) -> Node:
        return self.step_multiply(step, drawn, a, node("inverse", b))

    def step_power(self, step: Any, drawn: Any, base: Node, exponent: Node) -> Node:
        """It is exp(exponent · ln base), unless the exponent is a multiple of ½."""
        if exponent.operation != "number" or exponent.detail.denominator > 2 or abs(exponent.detail) > LARGEST_EXPONENT:
            return node("exp", self.step_multiply(step, drawn, exponent, node("log", base)))
        power = exponent.detail
        if power < 0:
            return node("inverse", self.step_power(step, drawn, base, number(-power)))
        if power.denominator == 2:
            return self.step_power(step, drawn, node("sqrt", base), number(2 * power))
        if 1 <= power <= 4 and not base.span:
            return reduce(partial(self.step_multiply, step, drawn), [base] * int(power))
        return node("power", base, detail=int(power)) if power else add(ONE, multiply(ZERO, base))

    def step_given(self, step: Any, _: Any, *arguments: Node) -> Node:
        function = self.functions[index(step["function"], self.functions)]
        if not all(x.span for x in arguments):
            raise Unconfirmed(f"there is no rule for {function.name} of what depends on the law")
        return node("given", *arguments, detail=function)

    def step_pick(self, step: Any, _: Any, place: Node, *options: Node) -> Node:
        require(place.operation == "number" and place.detail in range(len(options)), "a pick has no such option")
        return options[int(place.detail)]

    # The law, the class and the sample

    def step_mass(self, step: Any, _: Any) -> Node:
        return node("mass", detail=whole(step["outcome"], 0, self.m - 1))

    def step_share(self, step: Any, drawn: dict[int, Sample]) -> Node:
        counts = drawn[step["sample"]].counts
        return number(Fraction(counts[index(step["outcome"], counts)], sum(counts)))

    def step_loss(self, step: Any, _: Any) -> Node:
        return self.losses[index(step["function"], self.losses)][whole(step["outcome"], 0, self.m - 1)]

    def step_risk(self, step: Any, _: Any) -> Node:
        """L(f) = Σ pⱼ loss(f, j)."""
        losses = self.losses[index(step["function"], self.losses)]
        return add(*(multiply(loss, node("mass", detail=j)) for j, loss in enumerate(losses)))

    def step_training_error(self, step: Any, drawn: dict[int, Sample]) -> Node:
        """Lₙ(f) = Σ countⱼ loss(f, j) / n."""
        counts = drawn[step["sample"]].counts
        losses = self.losses[index(step["function"], self.losses)]
        total = add(*(multiply(number(some), loss) for some, loss in zip(counts, losses) if some))
        return multiply(number(Fraction(1, sum(counts))), total)

    def step_erm(self, step: Any, drawn: dict[int, Sample], choice: Node | None = None) -> Node:
        """The place in its model of the first function with the least Lₙ, or else of the minimiser that is given."""
        model = self.models[index(step["model"], self.models)]
        errors = [self.step_training_error({"sample": step["sample"], "function": f}, drawn) for f in model]
        place = choice or first_least(errors, [number(i) for i in range(len(model))])
        if place.operation != "number":
            raise Unconfirmed("the training errors of two functions cannot be told apart")
        chosen = self.step_pick(step, drawn, place, *errors)
        if choice and any(compare(chosen, "<=", error) is not ONE for error in errors):
            raise Wrong("the table of ERM names a function that is not shown to have the least training error")
        return place

    def step_rademacher(self, step: Any, drawn: dict[int, Sample]) -> Node:
        """Rₙ = E max over f of Σ σᵢ lossᵢ(f) / n, or of its absolute value, over all signs σ.

        Without the absolute value, the first function's losses may be subtracted, as their sum has the mean 0. A point
        counts as one with the opposite losses, since σ and −σ are equally likely. A loss that is known only to within
        w moves Rₙ by at most w.
        """
        counts = drawn[step["sample"]].counts
        absolute = step["absolute"] is True
        rows = [self.losses[f] for f in self.models[index(step["model"], self.models)]]
        spans = [[loss.span for loss in row if loss.is_real and loss.span] for row in rows]
        require(all(len(row) == self.m for row in spans), "the Rademacher complexity needs finite losses")
        scale = lcm(*(span.low.denominator for row in spans for span in row))
        points: Counter[tuple[int, ...]] = Counter()
        for column, some in zip(zip(*spans), counts):
            losses = [int(span.low * scale) for span in column]
            losses = [loss - (0 if absolute else losses[0]) for loss in losses]
            points[max(tuple(losses), tuple(-loss for loss in losses))] += some * any(losses)
        value = mean_supremum(tuple(sorted(points.items())), absolute) / (scale * sum(counts))
        width = max(span.high - span.low for row in spans for span in row)
        return constant(Span(max(value - width, 0), value + width))

    def step_table(self, step: Any, drawn: dict[int, Sample]) -> Node:
        """Its entries are in the lexicographic order of the counts, or of the sequences."""
        table, entries = self.tables[step["table"]], self.entries[step["table"]]
        if table["sample"] is None:
            (entry,) = entries
            return entry
        counts, order = drawn[table["sample"]]
        if table["ordered"] is not True:
            require(len(entries) == len(monomials(sum(counts), self.m)), "a table needs one entry for each sample")
            return entries[places(sum(counts), self.m)[counts]]
        require(order and len(entries) == self.m ** len(order), "an ordered table needs one entry for each sequence")
        return entries[reduce(lambda place, outcome: place * self.m + outcome, order or ())]

    # Over the samples

    def all_samples(self, n: int, is_ordered: bool) -> list[Sample]:
        if n > MOST_SAMPLES or (self.m**n if is_ordered else comb(n + self.m - 1, n)) > MOST_SAMPLES:
            raise Unconfirmed("there are too many samples")
        if not is_ordered:
            return [Sample(counts, None) for counts in monomials(n, self.m)]
        return [Sample(tuple(map(order.count, range(self.m))), order) for order in product(range(self.m), repeat=n)]

    def distribution(self, place: int) -> tuple[int, dict[Node, dict[Counts, int]]]:
        """The number of points behind a step, and for each of its values the terms of its probability.

        A sequence has the probability Π pⱼ^countⱼ, and different samples are independent.
        """
        free = self.free[place]
        spaces = [[(sample, sample.ways) for sample in self.all_samples(*self.samples[s])] for s in free]
        if prod(map(len, spaces)) > MOST_SAMPLES:
            raise Unconfirmed("there are too many samples")
        terms: dict[Node, dict[Counts, int]] = defaultdict(Counter)
        for parts in product(*spaces):
            value = self.value(place, {s: sample for s, (sample, _) in zip(free, parts)})
            counts = tuple(map(sum, zip([0] * self.m, *(sample.counts for sample, _ in parts))))
            terms[value][counts] += prod(ways for _, ways in parts)
        return sum(self.samples[s][0] for s in free), terms

    def over_mean(self, step: Any, _: Any) -> Node:
        (variable,) = step["of"]
        return mean(*self.distribution(variable))

    def over_variance(self, step: Any, drawn: Any) -> Node:
        """Var X = E X² − (E X)²."""
        (variable,) = step["of"]
        n, terms = self.distribution(variable)
        squares: dict[Node, Counter[Counts]] = defaultdict(Counter)
        for value, row in terms.items():
            squares[self.step_multiply(step, drawn, value, value)].update(row)
        average = mean(n, terms)
        return subtract(mean(n, dict(squares)), self.step_multiply(step, drawn, average, average))

    def over_largest(self, step: Any, _: Any) -> Node:
        """Over the samples that can occur."""
        (variable,) = step["of"]
        n, terms = self.distribution(variable)
        return Node("largest", list(terms), Distribution(n, list(terms.values())))

    def over_quantile(self, step: Any, _: Any) -> Node:
        """The least t with P(X ≤ t) ≥ q."""
        variable, q = step["of"]
        level = self.of_law(q)
        require(level.is_real and level.span and 0 < level.span.low <= level.span.high <= 1, "a level is no chance")
        n, terms = self.distribution(variable)
        return Node("quantile", list(terms), Distribution(n, list(terms.values()), level))

    def on_sample(self, place: int, sample: Sample) -> Node:
        """A step of at most one sample, on this one."""
        free = self.free[place]
        require(len(free) < 2 and all(self.samples[s][0] == sum(sample.counts) for s in free), "sizes do not fit")
        return self.value(place, dict.fromkeys(free, sample))

    def over_leave_one_out(self, step: Any, drawn: dict[int, Sample]) -> Node:
        """Operand j is a loss on outcome j. It is averaged over the points, each time on the sample of the others."""
        require(len(step["of"]) == self.m, "leave_one_out needs a loss for each outcome")
        sample = drawn[step["sample"]]
        n = sum(sample.counts)
        if sample.order:
            points = [(1, outcome, place) for place, outcome in enumerate(sample.order)]
        else:
            points = [(some, outcome, outcome) for outcome, some in enumerate(sample.counts) if some]
        return linear((Fraction(some, n), self.on_sample(step["of"][j], sample.without(at))) for some, j, at in points)

    def over_ever(self, step: Any, _: Any) -> Node:
        """The probability that, for some t, event t happens on the first t points.

        Given the counts of t points, the last is of outcome j with the chance countⱼ / t, whatever the law. So the
        chance that an event has happened by then is 1 if event t happens, and else that mean of the chances before.
        """
        is_ordered = any(self.samples[s][1] for event in step["of"] for s in self.free[event])
        chances = {Sample((0,) * self.m, () if is_ordered else None): ZERO}
        for t, event in enumerate(step["of"], 1):
            earlier, chances = chances, {}
            for sample in self.all_samples(t, is_ordered):
                lasts = [(t, t - 1)] if is_ordered else [(some, j) for j, some in enumerate(sample.counts) if some]
                before = linear((Fraction(some, t), earlier[sample.without(at)]) for some, at in lasts)
                chances[sample] = node("if", positive(self.on_sample(event, sample)), ONE, before)
        terms: dict[Node, dict[Counts, int]] = defaultdict(Counter)
        for sample, chance in chances.items():
            terms[chance][sample.counts] += sample.ways
        return mean(len(step["of"]), terms)


def flattened(x: Node) -> Node:
    return node("flat", x) if x.degree > 2 else x


class Printer:
    """The steps as formulas. A long one that is used more than once gets a name, which is defined below it."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.definitions: list[str] = []
        uses = Counter(x for step in statement.steps for x in step["of"])
        self.texts: list[tuple[str, int]] = []
        for place, step in enumerate(statement.steps):
            text, binding = self.written(step)
            if len(text) > (40 if uses[place] > 1 else 400):
                self.definitions.append(f"u{place}{self.of_samples(statement.free[place])} = {text}")
                text, binding = f"u{place}{self.of_samples(statement.free[place])}", 7
            self.texts.append((text, binding))

    @staticmethod
    def of_samples(samples: Iterable[int]) -> str:
        names = ", ".join(f"S{sample}" for sample in samples)
        return f"({names})" if names else ""

    def text(self, place: Any, binding: int = 0) -> str:
        text, own = self.texts[index(place, self.texts)]
        return text if own > binding else f"({text})"

    def is_event(self, place: int) -> bool:
        return self.statement.steps[place]["op"] in (*RELATIONS, "and", "or", "not")

    def event(self, place: Any, binding: int = 0) -> str:
        """Where an event is expected, any other step stands for the event that it is positive."""
        return self.text(place, binding) if self.is_event(index(place, self.texts)) else f"({self.text(place, 2)} > 0)"

    def written(self, step: dict[str, Any]) -> tuple[str, int]:
        """Its text, and how tightly that binds."""
        operation, of = step["op"], step["of"]
        if operation in INFIX:
            sign, binding = INFIX[operation]
            show = self.event if operation in ("and", "or") else self.text
            from_left = binding in (3, 4)
            return sign.join(show(x, binding - (from_left and not i)) for i, x in enumerate(of)), binding
        if operation == "number":
            value = step["value"] if step["value"] == "nan" else real(step["value"])
            return str(value), 7 if str(value).isalnum() else 4 - (value < 0)
        if operation == "negative":
            return "-" + self.text(of[0], 4), 3
        if operation == "not":
            return "not " + self.event(of[0], 6), 1
        if operation == "if":
            return f"({self.text(of[1])} if {self.event(of[0])} else {self.text(of[2])})", 7
        if operation == "pick":
            return f"[{', '.join(map(self.text, of[1:]))}][{self.text(of[0])}]", 7
        if operation == "ever":
            return f"P(ever: {'; '.join(f't = {t}: {self.event(x)}' for t, x in enumerate(of, 1))})", 7
        if operation == "table":
            table = self.statement.tables[step["table"]]
            return ascii(table["name"]) + self.of_samples([] if table["sample"] is None else [table["sample"]]), 7
        name = {"mass": "p", "share": "pn", "risk": "L", "training_error": "Ln", "variance": "Var"}.get(operation)
        if operation == "mean":
            name = "P" if self.is_event(of[0]) else "E"
        elif operation == "rademacher":
            name = "absolute_Rn" if step["absolute"] is True else "Rn"
        elif operation == "given":
            name = self.statement.functions[index(step["function"], self.statement.functions)].name
        require(name or re.fullmatch("[a-z_]+", operation), f"{operation!a:.40} is no operation")
        letters = {"sample": "S", "model": "F", "function": "f", "outcome": ""}
        fields = [letter + str(whole(step[key], 0)) for key, letter in letters.items() if key in step]
        return f"{name or operation}({', '.join(fields * (operation != 'given') + list(map(self.text, of)))})", 7

    def setting(self) -> Iterator[str]:
        """What the formulas speak of, and what is taken as given."""
        statement = self.statement
        yield from (f"where {definition}" for definition in self.definitions)
        for s, (n, _) in enumerate(statement.samples):
            yield f"S{s} is a sample of {n} points from p, independent of any other."
        for f, row in enumerate(statement.losses):
            yield f"f{f} has the losses {', '.join(shown(loss.span) for loss in row if loss.span)}."
        for k, model in enumerate(statement.models):
            yield f"F{k} is the model {', '.join(f'f{f}' for f in model)}."
        for table, entries in zip(statement.tables, statement.entries):
            values = ", ".join(shown(entry.span) for entry in entries[:4] if entry.span) + ", ..." * (len(entries) > 4)
            what = "number" if table["sample"] is None else f"table of {len(entries)} values"
            yield f"Taken as given: the {what} {table['name']!a}: {values}"
        for function in statement.functions:
            yield f"Taken as given: {len(function.values)} values of the function {function.name}."


def decimal(x: Real, upwards: bool) -> str:
    """For printing, rounded in this direction."""
    if isinstance(x, float):
        return str(x)
    return f"{Context(15, ROUND_CEILING if upwards else ROUND_FLOOR).divide(x.numerator, x.denominator):g}"


def shown(span: Span) -> str:
    if span.low == span.high or not span.has_value:
        return str(span.low) if span.has_value else "nan"
    return f"[{decimal(span.low, False)}, {decimal(span.high, True)}]"


def masses(weights: Counts) -> str:
    return f"p = ({', '.join(str(Fraction(weight, sum(weights))) for weight in weights)})"


# 6. The evidence


class Inequality(NamedTuple):
    """At each law that meets the hypotheses, the gap is at most 0, or below 0 if the inequality is strict."""

    gap: Node
    is_strict: bool
    hypotheses: list[Node]
    """Events."""

    def is_shown_on(self, region: Region) -> bool:
        """A region on which a hypothesis fails at every law asks for nothing."""
        if any(region.span(event).high == 0 for event in self.hypotheses):
            return True
        return region.is_below_zero(region.upper(self.gap, 1), self.is_strict)

    def has_value_on(self, region: Region) -> bool:
        """Whether the hypotheses surely have one, until the first that fails, and then the gap."""
        for event in self.hypotheses:
            if not region.has_value(event) or region.span(event).high == 0:
                return region.has_value(event)
        return region.has_value(self.gap)

    def fails_at(self, law: Region) -> bool:
        """Whether it surely does."""
        is_meant = all(law.span(event).low == 1 for event in self.hypotheses)
        return is_meant and law.is_below_zero(law.upper(self.gap, -1), not self.is_strict) and self.has_value_on(law)


class Check:
    """Of one result. ``lines`` says what it states, and ``run`` returns only if that is true."""

    def __init__(self, result: dict[str, Any]) -> None:
        self.result = result
        self.statement = Statement(result)
        self.printer = Printer(self.statement)
        self.all_laws = Region.all_laws(self.statement.m)
        self.realizable = result["realizable"]
        self.may_lack_value = False
        require(result["kind"] in ("proved", "refuted", "open", "supremum", "minimax"), "the kind of result is unknown")

    def lines(self) -> Iterator[str]:
        result, printer = self.result, self.printer
        outcomes = ", ".join(f"{j}: {outcome!a}" for j, outcome in enumerate(result["outcomes"]))
        yield f"p is a law on the {self.statement.m} outcomes {outcomes}."
        if self.realizable is not None:
            functions = ", ".join(f"f{whole(f)}" for f in self.realizable)
            yield f"Only those laws count under which one of {functions} has the loss 0 on every outcome with mass."
        if result["kind"] in ("supremum", "minimax"):
            ends = f"lies from {decimal(real(result['low']), False)} to {decimal(real(result['high']), True)}"
        if result["kind"] == "minimax":
            yield f"The least, over all rules that draw an action on seeing S0, of the largest mean loss over p {ends}."
            yield from (f"    Action {a} loses {printer.text(loss)}" for a, loss in enumerate(result["actions"]))
            return
        if result["kind"] == "supremum":
            yield f"The supremum over p of the following {ends}:"
        else:
            yield (
                f"At {masses(self.weights(result['law']))} this fails:" if result["kind"] == "refuted" else "For all p:"
            )
        for part in result["parts"]:
            hypotheses = " and ".join(printer.event(event, 1) for event in part["hypotheses"])
            text = printer.text(part["left"], 2)
            if result["kind"] != "supremum":
                text += f" {part['relation']:.2} {printer.text(part['right'], 2)}"
            yield f"    if {hypotheses}, then {text}" if hypotheses else f"    {text}"

    def run(self) -> None:
        getattr(self, "check_" + self.result["kind"])()

    # Laws

    def faces(self) -> list[tuple[int, ...]]:
        """The largest sets of outcomes on which a law may have all its mass."""
        if self.realizable is None:
            return [tuple(range(self.statement.m))]
        rows = [self.statement.losses[index(f, self.statement.losses)] for f in self.realizable]
        if any(loss is not ZERO and loss.span and loss.span.low <= 0 <= loss.span.high for row in rows for loss in row):
            raise Unconfirmed("a loss cannot be told from 0")
        sets = {tuple(j for j, loss in enumerate(row) if loss is ZERO) for row in rows} - {()}
        require(sets, "no law is realizable")
        return sorted(face for face in sets if not any(set(face) < set(other) for other in sets))

    def weights(self, law: Any) -> Counts:
        """A law of the file, in whole numbers."""
        shares = list(map(fraction, law))
        if len(shares) != self.statement.m or min(shares) < 0 or sum(shares) != 1:
            raise Wrong("a law needs a mass for each outcome, and these must be at least 0 and sum to 1")
        if not any(sum(shares[j] for j in face) == 1 for face in self.faces()):
            raise Wrong("a law is not realizable")
        total = lcm(*(share.denominator for share in shares))
        return tuple(int(share * total) for share in shares)

    def leaves(self, cover: dict[str, Any]) -> Iterator[Region]:
        """Regions that have every law between them.

        Each law lies on one of the largest faces, and in the interior of the face that is its support. A tree lists,
        from its root, each region and then all its pieces: either the cut of the region, or null for a leaf.
        """
        is_open = cover["open"] is True
        faces = self.faces()
        if is_open:
            faces = sorted(
                {part for face in faces for size in range(len(face)) for part in combinations(face, size + 1)}
            )
        for face in faces:
            pending = [self.all_laws.face(face, is_open)]
            for cut in cover["trees"].get(" ".join(map(str, face)), []):
                region = pending.pop()
                if cut is None:
                    yield region
                else:
                    pending += reversed(region.cut(*map(whole, cut)))
            if pending:
                raise Wrong(f"the tree leaves out some laws on the outcomes {list(face)}")

    # Inequalities

    def confirm(self, inequality: Inequality, evidence: dict[str, Any]) -> None:
        """On all laws. If the evidence names a maximum or a minimum in the gap, each operand has a cover of its own."""
        gaps = [inequality.gap]
        covers = evidence["covers"]
        if evidence["split"] is not None:
            named = [term for _, term in terms_of(self.statement.of_law(evidence["split"]))]
            if len(named) == 1 and named[0].operation == "max" and named[0] in dict(map(reversed, terms_of(gaps[0]))):  # type: ignore[arg-type]
                gaps = alternatives(gaps[0], named[0])
        if len(covers) < len(gaps):
            raise Wrong("a cover of the laws is missing")
        for gap, cover in zip(gaps, covers):
            part = inequality._replace(gap=gap)
            self.cut_further(inequality, part, [leaf for leaf in self.leaves(cover) if not self.settles(part, leaf)])

    def settles(self, inequality: Inequality, region: Region) -> bool:
        if not inequality.is_shown_on(region):
            return False
        self.may_lack_value = self.may_lack_value or not inequality.has_value_on(region)
        return True

    def cut_further(self, inequality: Inequality, part: Inequality, regions: list[Region]) -> None:
        """Where a leaf is too large for the rules of this program. The highest bound comes first."""
        pending: list[tuple[Real, int, Region]] = []
        tried: set[Counts] = set()
        for _ in range(MOST_FURTHER_CUTS + 4 * len(regions)):
            for region in regions:
                heapq.heappush(pending, (-region.highest(region.upper(part.gap, 1)), next(SERIALS), region))
            if not pending:
                return
            *_, region = heapq.heappop(pending)
            centre = tuple(map(sum, zip(*region.vertices)))
            for weights in sorted({centre, *region.vertices} - tried):
                tried.add(weights)
                if inequality.fails_at(self.all_laws.law(weights)):
                    raise Wrong(f"it fails at {masses(weights)}")
            if region.size == 1 or max(centre) > 10**30:
                break
            regions = [piece for piece in region.halves() if not self.settles(part, piece)]
        near = ", ".join(f"{weight / sum(centre):.4g}" for weight in centre)
        raise Unconfirmed(f"the bounds of this program are too wide near p = ({near})")

    def inequality(self, part: dict[str, Any], relation: str, right: Node) -> Inequality:
        require(relation in ("<", "<=", ">=", ">"), "the relation is unknown")
        left = self.statement.of_law(part["left"])
        gap = subtract(left, right) if "<" in relation else subtract(right, left)
        hypotheses = [positive(self.statement.of_law(event)) for event in part["hypotheses"]]
        return Inequality(gap, "=" not in relation, hypotheses)

    def stated(self) -> list[Inequality]:
        require(self.result["parts"], "nothing is stated")
        parts = self.result["parts"]
        return [self.inequality(part, part["relation"], self.statement.of_law(part["right"])) for part in parts]

    def refute(self, inequalities: list[Inequality], fault: str) -> None:
        """One of them must fail at the law of the result."""
        law = self.all_laws.law(self.weights(self.result["law"]))
        if any(inequality.fails_at(law) for inequality in inequalities):
            return
        if all(inequality.is_shown_on(law) and inequality.has_value_on(law) for inequality in inequalities):
            raise Wrong(fault)
        raise Unconfirmed("at its law, the sides cannot be told apart or may have no value")

    # The kinds of result

    def check_open(self) -> None:
        raise Unconfirmed("the search has left it open")

    def check_proved(self) -> None:
        for inequality, part in zip(self.stated(), self.result["parts"]):
            self.confirm(inequality, part["evidence"])

    def check_refuted(self) -> None:
        self.refute(self.stated(), "the statement holds at that law")

    def check_supremum(self) -> None:
        """The lower end is attained or passed at one law, and the upper end is passed at none."""
        parts = self.result["parts"]
        require(parts, "nothing is stated")
        low, high = real(self.result["low"]), real(self.result["high"])
        if low > -inf:
            below = [self.inequality(part, "<", constant(Span(low, low))) for part in parts]
            self.refute(below, "the law for the lower end gives less")
        for part in parts if high < inf else ():
            self.confirm(self.inequality(part, "<=", constant(Span(high, high))), part["evidence"])

    def check_minimax(self) -> None:
        """No rule's worst case is below the least mean loss under a prior, and the given rule's is at most the top."""
        statement, result = self.statement, self.result
        actions = [index(loss, statement.steps) for loss in result["actions"]]
        require(actions and all(set(statement.free[loss]) <= {0} for loss in actions), "a loss may depend on S0 only")
        n, is_ordered = statement.samples[0]
        require(not is_ordered, "a rule sees the counts of its sample")
        samples = statement.all_samples(n, False)
        losses = [[statement.value(loss, {0: sample}) for loss in actions] for sample in samples]
        low, high = real(result["low"]), real(result["high"])
        least, most = self.bayes_risk(samples, losses)
        if least < low:
            raise (Wrong if most < low else Unconfirmed)(
                "the Bayes risk of the prior is not shown to reach the lower end"
            )
        require(len(result["rule"]) == len(samples), "the rule needs a row for each sample")
        terms: dict[Node, dict[Counts, int]] = defaultdict(dict)
        for sample, of_actions, row in zip(samples, losses, result["rule"]):
            chances = [(fraction(chance), of_actions[index(action, actions)]) for action, chance in row]
            if any(chance < 0 for chance, _ in chances) or sum(chance for chance, _ in chances) != 1:
                raise Wrong("the rule's probabilities must be at least 0 and sum to 1")
            terms[linear(term for term in chances if term[0])][sample.counts] = sample.ways
        if high < inf:
            self.confirm(
                Inequality(subtract(mean(n, terms), constant(Span(high, high))), False, []), result["evidence"]
            )
        if self.may_lack_value:
            raise Unconfirmed("the rule's mean loss may have no value at some laws")

    def bayes_risk(self, samples: list[Sample], losses: list[list[Node]]) -> tuple[Real, Real]:
        """Two bounds on Σ over the samples of the least, over the actions, of Σ weight · P(sample) · loss.

        The order of the points tells nothing of the law, so a rule that sees it does no better.
        """
        prior = [(fraction(atom["weight"]), self.weights(atom["law"])) for atom in self.result["prior"]]
        if any(weight < 0 for weight, _ in prior) or sum(weight for weight, _ in prior) != 1:
            raise Wrong("the weights of the prior must be at least 0 and sum to 1")
        shares = [weight / sum(law) ** sum(samples[0].counts) for weight, law in prior]
        regions = [self.all_laws.law(law) for _, law in prior]
        distinct = {loss for row in losses for loss in row}
        spans = {loss: [law.span(loss) for law in regions] for loss in distinct}
        if not all(law.has_value(loss) and law.span(loss).is_finite for loss in distinct for law in regions):
            raise Unconfirmed("a loss may be infinite, or have no value, at a law of the prior")
        bounds = []
        for end in (0, 1):
            weighted = {loss: [share * span[end] for share, span in zip(shares, spans[loss])] for loss in distinct}
            scale = lcm(*(term.denominator for row in weighted.values() for term in row))
            in_integers = {loss: [int(term * scale) for term in row] for loss, row in weighted.items()}
            total = 0
            for sample, row in zip(samples, losses):
                chances = [prod(map(pow, law, sample.counts)) for _, law in prior]
                total += sample.ways * min(sum(map(mul, chances, in_integers[loss])) for loss in row)
            bounds.append(Fraction(total, scale))
        return bounds[0], bounds[1]


class Finding(NamedTuple):
    """What has been established of one result."""

    status: str
    reason: str
    lines: list[str]
    """The statement."""


def recheck(result: dict[str, Any]) -> Finding:
    lines = [f"Result {result['title']!a}"]
    try:
        check = Check(result)
        lines += ["  " + line for line in (*check.lines(), *check.printer.setting())]
        check.run()
    except Wrong as fault:
        return Finding(WRONG, str(fault), lines)
    except Unconfirmed as cause:
        return Finding(UNCONFIRMED, str(cause), lines)
    except (RecursionError, MemoryError):
        return Finding(UNCONFIRMED, "the formula or the tree is too large", lines)
    caveat = "laws at which a formula has no value, if there are any, are left out"
    return Finding(CONFIRMED, caveat if check.may_lack_value else "", lines)


def findings(path: str | Path) -> list[Finding]:
    """One for each result of the file, or else one that says why the file cannot be read."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))
    try:
        content = json.loads(Path(path).read_bytes())
        require(content["format"] == FORMAT, "it is no proof file")
        require(content["version"] == VERSION, f"its format is not version {VERSION}; it may need a later recheck.py")
        require(content["results"], "it has no results")
        return list(map(recheck, content["results"]))
    except KeyError as key:
        return [Finding(DAMAGED, f"it lacks {key!a:.60}", [])]
    except (OSError, ValueError, TypeError, IndexError, AttributeError, ArithmeticError, RecursionError) as error:
        return [Finding(DAMAGED, ascii(str(error))[1:-1][:200], [])]


def main(paths: Sequence[str]) -> int:
    """Print what each file states, and what has been found of it. Return the exit status."""
    if not paths or paths[0] in ("-h", "--help"):
        print(__doc__.splitlines()[0], file=sys.stderr)
        return 3
    statuses = set()
    for path in paths:
        for status, reason, lines in findings(path):
            statuses.add(status)
            verdict = f"{status.upper()}: {reason}." if reason else f"{status.upper()}."
            print(f"{path!a} is damaged: {reason}" if status == DAMAGED else "\n".join([*lines, verdict, ""]))
    return next((code for status, code in ((WRONG, 1), (DAMAGED, 3), (UNCONFIRMED, 2)) if status in statuses), 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
