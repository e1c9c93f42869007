#!/usr/bin/env python3
"""Check a proof file of riskbounds:  python recheck.py [--tables] NAME.proof.json

This one file is all that has to be trusted. It needs Python 3.9 and nothing else, and runs no code from a proof file.
All arithmetic is in integers and fractions, except for exp, ln and sqrt, which the module decimal rounds correctly.

A proof file states something of all laws p on a few outcomes, and of all values of some parameters. The statement is
printed, to be compared with the theorem. It is checked as follows, and the parts of this program come in that order.

1. Intervals. Each operation has a rule that encloses its value.
2. Functions of the law. Each mean is written out as a sum over all samples, so that only p and the parameters are left.
3. Polynomials. One whose coefficients are not positive is not positive where its variables are not negative.
4. Regions. On a product of simplices, each function of the law gets a polynomial that is at least as large.
5. The statement, as it is read from the file; what its form shows; and how it is printed.
6. The evidence. Cases and cuts divide the laws into regions, and on each the polynomial must show the inequality.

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
from itertools import combinations, compress, count, islice, product
from math import comb, factorial, floor, gcd, inf, isqrt, lcm, prod
from operator import mul, sub
from pathlib import Path
from typing import Any, NamedTuple

FORMAT, VERSION = "riskbounds proof", 1
CONFIRMED, WRONG, UNCONFIRMED, DAMAGED = "confirmed", "wrong", "could not confirm", "damaged"

# These limit the work. With other values, no false statement would be confirmed either.
DIGITS = 30
HUGE = 10**300
LARGEST_EXPONENT = 10**5
MOST_SAMPLES = 3_000_000
FEW = 3
MOST_BITS = 10**7
MOST_PAIRS = 200_000
MOST_ALTERNATIVES = 64
MOST_FURTHER_CUTS = 2000

Real = Any
"""An integer, a fraction, or one of the floats ±∞. No other float occurs."""
ENDS = (-inf, inf)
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
    if any(exponent * max(map(int.bit_length, end.as_integer_ratio())) > MOST_BITS for end in x[:2] if end not in ENDS):
        raise Unconfirmed("a power has too many digits")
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
        require(all(len(row) > 1 and all(x.has_value for x in row[:-1]) for row in rows), "a row lacks an argument")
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
        """0 if it is bounded by the rules for intervals alone, and else about the degree of its bounds."""
        if span:
            self.is_real = self.is_polynomial = span.has_value and span.is_finite
        elif operation == "product":
            self.degree = operands[0].degree + operands[1].degree
        elif operation == "mean":
            self.degree += detail.n
        elif operation in ("mass", "flat"):
            self.degree = 1
        elif operation in OVER_SAMPLES:
            self.degree = max(self.degree, 1)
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


def positive(x: Node, or_zero: bool = False) -> Node:
    """The event x > 0, or x ≥ 0."""
    return node("exceeds", x, ZERO, detail=or_zero)


@cache
def distributed(x: Node, or_zero: bool, most: int = MOST_ALTERNATIVES) -> Node:
    """The same event, where a term of x is a maximum: x is positive with one of its operands, or else with each."""
    terms = terms_of(x)
    for place, (factor, term) in enumerate(terms):
        if term.operation == "max" and term.degree and len(term.operands) <= most:
            parts = [linear([*terms[:place], (factor, operand), *terms[place + 1 :]]) for operand in term.operands]
            events = [distributed(part, or_zero, most // len(parts)) for part in parts]
            return maximum(*events) if factor > 0 else minimum(*events)
    return positive(x, or_zero)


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
    """x ln y, which is 0 where x is 0 and y is not negative."""
    zero = multiply(ZERO, node("sqrt", y))
    return node("if", compare(x, "==", ZERO), zero, multiply(x, node("log", y)))


def entropy(x: Node) -> Node:
    return negative(xlogy(x, x)) if x.operation == "number" else node("entropy", x)


def divergence(p: Node, q: Node) -> Node:
    """kl(p, q) = p ln(p/q) + (1 − p) ln((1 − p)/(1 − q)), which is never negative."""
    terms = [add(entropy(a), xlogy(a, b)) for a, b in ((p, q), (subtract(ONE, p), subtract(ONE, q)))]
    return maximum(ZERO, negative(add(*terms)))


def flattened(x: Node) -> Node:
    """The same function, with cheaper bounds."""
    return node("flat", x) if x.degree > 2 else x


def rebuilt(x: Node, new: dict[Node, Node]) -> Node:
    """x with some nodes replaced. ``new`` has those, and gets every other one that has been rebuilt."""
    if x not in new:
        operands = [] if x.span else [rebuilt(operand, new) for operand in x.operands]
        if all(a is b for a, b in zip(operands, x.operands)):
            new[x] = x
        elif x.operation == "sum":
            new[x] = linear(zip(x.detail, operands))
        elif x.operation in OVER_SAMPLES:
            new[x] = Node(x.operation, operands, x.detail)
        else:
            new[x] = node(x.operation, *operands, detail=x.detail)
    return new[x]


def below(x: Node, seen: set[Node]) -> set[Node]:
    """All the nodes that x is made of."""
    if x not in seen:
        seen.add(x)
        for operand in x.operands:
            below(operand, seen)
    return seen


class Distribution:
    """That of a variable of n points. Its operand i has the probability Σ ways · Π pⱼ^countⱼ, over ``terms[i]``."""

    def __init__(self, n: int, terms: list[dict[Counts, int]], level: Node = ONE) -> None:
        self.n = n
        self.level = level
        """Of a quantile."""
        self.terms = [[(places((n,), (len(counts),))[counts], ways) for counts, ways in row.items()] for row in terms]
        self.supports = [{frozenset(j for j, some in enumerate(counts) if some) for counts in row} for row in terms]


def mean(n: int, terms: dict[Node, dict[Counts, int]]) -> Node:
    """A term that the variable has on every sample is taken out. If it is infinite, so is the mean either way."""
    first, *others = (terms_of(value) for value in terms)
    common = [term for term in first if all(first.count(term) == other.count(term) for other in others)]
    rests = [linear(term for term in terms_of(value) if term not in common) for value in terms]
    taken_out = [(factor, x.operands[0] if x.operation == "flat" else x) for factor, x in common]
    if not others:
        return linear(taken_out)
    return linear([*taken_out, (1, Node("mean", rests, Distribution(n, list(terms.values()))))])


# 3. Polynomials


class Polynomial(NamedTuple):
    """It has a group of variables for each simplex, and is homogeneous in each group, with these degrees.

    Its whole coefficients are in the order of ``monomials``, and have one denominator.
    """

    degrees: Counts
    coefficients: tuple[int, ...]
    denominator: int = 1


@cache
def compositions(total: int, size: int) -> list[Counts]:
    """All ways to write the total as a sum of so many whole numbers, in lexicographic order."""
    if size == 1:
        return [(total,)]
    return [(first, *rest) for first in range(total + 1) for rest in compositions(total - first, size - 1)]


@cache
def monomials(degrees: Counts, sizes: Counts) -> list[Counts]:
    """The power of each variable, in groups of these sizes."""
    return [sum(groups, ()) for groups in product(*map(compositions, degrees, sizes))]


@cache
def places(degrees: Counts, sizes: Counts) -> dict[Counts, int]:
    return {powers: place for place, powers in enumerate(monomials(degrees, sizes))}


def plus(a: Counts, b: Counts) -> Counts:
    return tuple(map(sum, zip(a, b)))


def multinomial(counts: Counts) -> int:
    return factorial(sum(counts)) // prod(map(factorial, counts))


@cache
def places_of_products(first: Counts, second: Counts, sizes: Counts) -> list[list[int]]:
    place_of = places(plus(first, second), sizes)
    return [[place_of[plus(a, b)] for b in monomials(second, sizes)] for a in monomials(first, sizes)]


def polynomial_product(a: Polynomial, b: Polynomial, sizes: Counts) -> Polynomial:
    degrees = plus(a.degrees, b.degrees)
    coefficients = [0] * len(monomials(degrees, sizes))
    for first, row in zip(a.coefficients, places_of_products(a.degrees, b.degrees, sizes)):
        for second, place in zip(b.coefficients, row):
            coefficients[place] += first * second
    return Polynomial(degrees, tuple(coefficients), a.denominator * b.denominator)


def scaled(factor: Real, a: Polynomial) -> Polynomial:
    if factor == 1:
        return a
    above = factor.numerator
    return Polynomial(a.degrees, tuple([above * c for c in a.coefficients]), a.denominator * factor.denominator)


@cache
def horner_steps(degrees: Counts, sizes: Counts, i: int, j: int) -> tuple[list[tuple[int, int]], list[int]]:
    """The monomials with variable i, from its highest power, each beside that with one power moved to variable j.

    Round r of Horner's scheme takes those with the power r or more. The second list says how many they are.
    """
    place_of = places(degrees, sizes)
    sources = sorted((powers for powers in place_of if powers[i]), key=lambda powers: -powers[i])
    move = tuple((v == j) - (v == i) for v in range(sum(sizes)))
    ends = {powers[i]: end for end, powers in enumerate(sources, 1)}
    return [(place_of[powers], place_of[plus(powers, move)]) for powers in sources], sorted(ends.values(), reverse=True)


def substituted(sizes: Counts, i: int, j: int, a: int, b: int, divisor: int, old: Polynomial) -> Polynomial:
    """The polynomial of a region, after its vertex vⱼ has been replaced by (a vᵢ + b vⱼ) / divisor.

    Then λⱼ becomes b λⱼ / divisor, and λᵢ becomes λᵢ + a λⱼ / divisor. The division leaves no remainder. All that is
    handed down comes from the region without a parent, so it is a whole polynomial of whole vertices.
    """
    pairs, ends = horner_steps(old.degrees, sizes, i, j)
    if not pairs:
        return old
    powers = monomials(old.degrees, sizes)
    new = list(old.coefficients) if b == 1 else [c * b ** power[j] for c, power in zip(old.coefficients, powers)]
    for end in ends:
        for source, target in pairs[:end]:
            new[target] += a * new[source]
    if divisor > 1:
        new = [c // divisor ** power[j] for c, power in zip(new, powers)]
    return Polynomial(old.degrees, tuple(new), old.denominator)


def without(sizes: Counts, dropped: Sequence[int], old: Polynomial) -> Polynomial:
    """The polynomial with 0 for these variables."""
    terms = zip(old.coefficients, monomials(old.degrees, sizes))
    return old._replace(coefficients=tuple(c for c, powers in terms if not any(powers[v] for v in dropped)))


def at_point(sizes: Counts, weights: Counts, old: Polynomial) -> Polynomial:
    terms = zip(old.coefficients, monomials(old.degrees, sizes))
    return old._replace(coefficients=(sum(c * prod(map(pow, weights, powers)) for c, powers in terms),))


# 4. Regions


class Simplex(NamedTuple):
    """The points Σ λᵥ · vertex v whose entries sum to 1, with all λᵥ ≥ 0. The vertices are whole weights."""

    vertices: list[Counts]
    is_open: bool
    """Whether it has only those with all λᵥ > 0."""


class Region:
    """A product of simplices. The first holds the law, and the others hold the parameters.

    It lies within its parent, and ``restriction`` takes a polynomial in the parent's λ to the same function in its own.
    The region without a parent has all points, and its λ are their entries. The λ of all simplices are numbered in
    one row, and those in ``positive`` are above 0 throughout.
    """

    def __init__(self, factors: list[Simplex], parent: Region | None = None, restriction: Any = None) -> None:
        self.factors = factors
        self.parent = parent
        self.restriction = restriction
        self.sizes = tuple(len(factor.vertices) for factor in factors)
        self.variables = [range(sum(self.sizes[:f]), sum(self.sizes[: f + 1])) for f in range(len(factors))]
        self.positive = {
            v for factor, own in zip(factors, self.variables) for v in own if factor.is_open or len(own) == 1
        }
        self.support = frozenset(j for vertex in factors[0].vertices for j, weight in enumerate(vertex) if weight)
        self.units: dict[Counts, Polynomial] = {}
        self.recent: dict[Polynomial, Polynomial] = {}
        self.bounds: dict[tuple[Node, int], Polynomial | None] = {}
        self.spans: dict[Node, Span] = {}
        self.defined: dict[Node, bool] = {}

    @classmethod
    def whole(cls, sizes: Sequence[int]) -> Region:
        return cls([Simplex(compositions(1, size)[::-1], False) for size in sizes])

    def point(self, weights: Sequence[Counts]) -> Region:
        """Of the whole: the point that is in proportion to these weights."""
        return Region([Simplex([own], True) for own in weights], self, partial(at_point, self.sizes, sum(weights, ())))

    @property
    def centre(self) -> tuple[Counts, ...]:
        return tuple(reduce(plus, factor.vertices) for factor in self.factors)

    def with_factor(self, f: int, vertices: list[Counts], is_open: bool, restriction: Any) -> Region:
        return Region([*self.factors[:f], Simplex(vertices, is_open), *self.factors[f + 1 :]], self, restriction)

    def face(self, f: int, kept: Sequence[int], is_open: bool) -> Region:
        """Where factor f is closed: the points that have only these of its vertices, which must be in rising order."""
        dropped = [variable for v, variable in enumerate(self.variables[f]) if v not in kept]
        vertices = [self.factors[f].vertices[v] for v in kept]
        return self.with_factor(f, vertices, is_open, partial(without, self.sizes, dropped))

    def split_off(self, f: int, v: int) -> tuple[Region, Region]:
        """The points that have some of this vertex, and the face of those that have none."""
        if not (0 <= f < len(self.factors) and 0 <= v < self.sizes[f] > 1) or self.factors[f].is_open:
            raise Wrong(f"there is no face {[f, v]}")
        rest = Region(self.factors, self, lambda old: old)
        rest.positive.add(self.variables[f][v])
        return rest, self.face(f, [other for other in range(self.sizes[f]) if other != v], False)

    def cut(self, f: int, i: int, j: int, a: int, b: int) -> list[Region]:
        """The pieces into which the new vertex w = a vᵢ + b vⱼ divides factor f.

        A point can trade a parts of vᵢ and b parts of vⱼ for one of w, until vⱼ or vᵢ is used up. It then lies in the
        piece that has w in place of that vertex. If both are used up at once, it lies on the face between the two
        pieces, which is a third piece if the factor is open.
        """
        if not (
            0 <= f < len(self.factors) and i != j and min(i, j) >= 0 and max(i, j) < self.sizes[f] and min(a, b) > 0
        ):
            raise Wrong(f"the cut {[f, i, j, a, b]} is outside its simplex")
        (vertices, is_open), variables = self.factors[f], self.variables[f]
        weights = [a * first + b * second for first, second in zip(vertices[i], vertices[j])]
        divisor = gcd(*weights)
        new = tuple(weight // divisor for weight in weights)
        pieces = []
        for stays, moves, parts in ((i, j, (a, b)), (j, i, (b, a))):
            restriction = partial(substituted, self.sizes, variables[stays], variables[moves], *parts, divisor)
            pieces.append(self.with_factor(f, [*vertices[:moves], new, *vertices[moves + 1 :]], is_open, restriction))
        if is_open:
            first = pieces[0]
            between = [vertex for v, vertex in enumerate(first.factors[f].vertices) if v != i]
            dropping = partial(without, self.sizes, [variables[i]])
            pieces.append(self.with_factor(f, between, True, lambda old: dropping(first.restriction(old))))
        return pieces

    def halves(self) -> list[Region]:
        """The pieces of a cut near the middle of its longest edge."""
        cuts = []
        for f, factor in enumerate(self.factors):
            for (i, first), (j, second) in combinations(enumerate(factor.vertices), 2):
                s, t = sum(first), sum(second)
                length = Fraction(sum((x * t - y * s) ** 2 for x, y in zip(first, second)), (s * t) ** 2)
                cuts.append((length, f, i, j, max(t // s, 1), max(s // t, 1)))
        return self.cut(*max(cuts)[1:])

    # Polynomials on it

    def in_one_factor(self, f: int, degree: int) -> Counts:
        return tuple(degree * (other == f) for other in range(len(self.factors)))

    def at_most(self, value: Real) -> Polynomial | None:
        """A constant bound. None stands for +∞. Any number is a bound on −∞, and no rule asks more of a bound."""
        if isinstance(value, float):
            return None if value > 0 else self.at_most(-HUGE)
        return Polynomial((0,) * len(self.sizes), (value.numerator,), value.denominator)

    def restricted(self, on_the_whole: Polynomial) -> Polynomial:
        """A polynomial of the region without a parent, as one in this region's λ."""
        if not self.parent:
            return on_the_whole
        if on_the_whole not in self.recent:
            if len(self.recent) > 64:
                self.recent.clear()
            self.recent[on_the_whole] = self.restriction(self.parent.restricted(on_the_whole))
        return self.recent[on_the_whole]

    def unit(self, degrees: Counts) -> Polynomial:
        """The number 1, as these powers of the sums of the entries. Its coefficients are positive."""
        if degrees not in self.units and self.parent:
            self.units[degrees] = self.restriction(self.parent.unit(degrees))
        elif degrees not in self.units:
            groups = product(*map(compositions, degrees, self.sizes))
            self.units[degrees] = Polynomial(degrees, tuple(prod(map(multinomial, powers)) for powers in groups))
        return self.units[degrees]

    def aligned(self, polynomials: Sequence[Polynomial]) -> tuple[Counts, list[Sequence[int]], int]:
        """The same functions with the same degrees and one denominator: those degrees, the coefficients, and that."""
        degrees = tuple(map(max, zip(*{a.degrees for a in polynomials})))
        denominator = lcm(*(a.denominator for a in polynomials))
        rows: list[Sequence[int]] = []
        for a in polynomials:
            if a.degrees != degrees:
                a = polynomial_product(a, self.unit(tuple(map(sub, degrees, a.degrees))), self.sizes)
            factor = denominator // a.denominator
            rows.append(a.coefficients if factor == 1 else [factor * c for c in a.coefficients])
        return degrees, rows, denominator

    def termwise(self, combine: Any, polynomials: Sequence[Polynomial | None]) -> Polynomial | None:
        """With ``sum``, their sum. With ``max``, a polynomial above them all, since no monomial is negative."""
        finite = [a for a in polynomials if a]
        if len(finite) < len(polynomials):
            return None
        degrees, rows, denominator = self.aligned(finite)
        return Polynomial(degrees, tuple(map(combine, zip(*rows))), denominator)

    def highest(self, a: Polynomial | None) -> Real:
        """No value of a is above the largest ratio of one of its coefficients to that of the number 1."""
        if not a:
            return inf
        units = self.unit(a.degrees).coefficients
        above, under = a.coefficients[0], units[0]
        for coefficient, unit in zip(a.coefficients, units):
            if coefficient * under > above * unit:
                above, under = coefficient, unit
        return Fraction(above, under * a.denominator)

    def lowest_of(self, polynomials: Iterable[Polynomial | None]) -> Polynomial | None:
        """Of several bounds on one function, that whose ratios to the coefficients of 1 are about least on average."""

        def height(a: Polynomial) -> Fraction:
            ratios = [(c << 64) // unit for c, unit in zip(a.coefficients, self.unit(a.degrees).coefficients)]
            return Fraction(sum(ratios), a.denominator * len(ratios))

        return min(filter(None, polynomials), key=height, default=None)

    def is_below_zero(self, a: Polynomial | None, strictly: bool) -> bool:
        """No monomial is negative, and at each point some are positive.

        A polynomial without positive coefficients is therefore negative if all its coefficients are. It also is if
        those are that belong to one monomial in positive λ, whatever the powers in the factors without such λ.
        """
        if not a or max(a.coefficients) > 0:
            return False
        if not strictly or max(a.coefficients) < 0:
            return True
        known = [v for own in self.variables if self.positive.intersection(own) for v in own]
        is_negative: dict[Counts, bool] = defaultdict(lambda: True)
        for coefficient, powers in zip(a.coefficients, monomials(a.degrees, self.sizes)):
            if all(v in self.positive for v in known if powers[v]):
                is_negative[tuple(powers[v] for v in known)] &= coefficient < 0
        return any(is_negative.values())

    # Functions of the law on it

    def span(self, x: Node) -> Span:
        """Where x lies, at each point where it has a value. What holds on the parent holds here, as its part."""
        span = x.span or self.spans.get(x)
        if span:
            return span
        if x.degree:
            span = Span(-self.highest(self.upper(x, -1)), self.highest(self.upper(x, 1)))
        elif self.parent and self.parent.span(x).low == self.parent.span(x).high:
            span = self.parent.span(x)
        elif x.operation != "exceeds" or not x.operands[0].degree:
            span = self.by_intervals(x)
        elif distributed(x.operands[0], x.detail) is not x:  # what depends on the law is always compared with 0
            span = self.span(distributed(x.operands[0], x.detail))
        else:
            never = self.is_below_zero(self.upper(x.operands[0], 1), strictly=x.detail)
            surely = not never and self.is_below_zero(self.upper(x.operands[0], -1), strictly=not x.detail)
            span = Span(int(surely), int(not never))
        self.spans[x] = span
        return span

    def by_intervals(self, x: Node) -> Span:
        low, high, _ = SPAN_RULES[x.operation](x.detail, *map(self.span, x.operands))
        return Span(low, high) if low == high else Span(rounded(low, DOWNWARDS), rounded(high, UPWARDS))

    def relevant(self, x: Node) -> Sequence[Node]:
        """The operands that x takes its value from. Samples that cannot occur here do not count."""
        if x.operation == "if" and self.span(x.operands[0]).low == self.span(x.operands[0]).high:
            return x.operands[0], x.operands[1 if self.span(x.operands[0]).low else 2]
        if x.operation in OVER_SAMPLES:
            can_occur = (any(map(self.support.issuperset, supports)) for supports in x.detail.supports)
            return list(compress(x.operands, can_occur))
        return x.operands

    def has_value(self, x: Node) -> bool:
        """Whether x surely has one at every point of the region."""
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
        """A polynomial that is at least sign · x, at each point of the region where x has a value."""
        if not x.degree:
            span = self.span(x)
            return self.at_most(span.high if sign > 0 else -span.low)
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
        """Entry j of factor f. The monomials of degree 1 begin with the last vertex."""
        f, j = x.detail
        return Polynomial(
            self.in_one_factor(f, 1), tuple(sign * vertex[j] for vertex in self.factors[f].vertices[::-1])
        )

    def upper_sum(self, x: Node, sign: int) -> Polynomial | None:
        return self.termwise(sum, [self.multiple(sign * factor, term) for factor, term in zip(x.detail, x.operands)])

    def upper_product(self, x: Node, sign: int) -> Polynomial | None:
        """At each point, the product is at most the largest of the four products of the factors' bounds."""
        ends = []
        for operand in x.operands:
            above, opposite = self.upper(operand, 1), self.upper(operand, -1)
            if not above or not opposite:
                return self.upper_constant(x, sign)
            ends.append({above, scaled(-1, opposite)})
        return self.termwise(max, [scaled(sign, polynomial_product(a, b, self.sizes)) for a, b in product(*ends)])

    def upper_max(self, x: Node, sign: int) -> Polynomial | None:
        """A maximum is above each of its operands."""
        bounds = [self.upper(operand, sign) for operand in self.relevant(x)]
        return self.termwise(max, bounds) if sign > 0 else self.lowest_of(bounds)

    def upper_largest(self, x: Node, sign: int) -> Polynomial | None:
        """The same samples can occur under every law only if these have all the vertices."""
        return self.upper_max(x, sign) if sign > 0 or self.positive.issuperset(self.variables[0]) else None

    def upper_if(self, x: Node, sign: int) -> Polynomial | None:
        """At each point it is one of its two values."""
        return self.termwise(max, [self.upper(value, sign) for value in self.relevant(x)[1:]])

    def upper_flat(self, x: Node, sign: int) -> Polynomial | None:
        """A bound of degree 1 in the law: any such polynomial, raised by all that it falls short.

        It is close if it has the values of the operand's bound at the vertices of the law.
        """
        bound = self.upper(x.operands[0], sign)
        if not bound or bound.degrees[0] < 2:
            return bound
        degree, size = bound.degrees[0], self.sizes[0]
        degrees = (1, *bound.degrees[1:])
        heights = []
        for powers in monomials(degrees, self.sizes):
            corner = places(bound.degrees, self.sizes)[(*(degree * power for power in powers[:size]), *powers[size:])]
            total = sum(self.factors[0].vertices[powers.index(1)])
            heights.append(Fraction(bound.coefficients[corner], bound.denominator * total ** (degree - 1)))
        denominator = lcm(*(height.denominator for height in heights))
        plane = Polynomial(degrees, tuple(int(height * denominator) for height in heights), denominator)
        shortfall = self.highest(self.termwise(sum, [bound, scaled(-1, plane)]))
        return self.termwise(sum, [plane, self.at_most(rounded(shortfall, UPWARDS))])

    def upper_constant(self, x: Node, sign: int) -> Polynomial | None:
        span = self.by_intervals(x)
        return self.at_most(span.high if sign > 0 else -span.low)

    def upper_function(self, x: Node, sign: int) -> Polynomial | None:
        """If g = sign · f is convex or concave from a to b, so is h(t) = g(t) − slope · t, for any slope.

        A convex h is largest at an end. A concave one is at most 2 h(middle) − min(h(a), h(b)), since beyond the middle
        it stays below the secant from an end through the middle. So g(t) ≤ slope · t + the largest of these. That line
        and the constant are both bounds, and the one that seems closer is taken.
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
        height = rounded(max(highs[0], highs[2], 2 * highs[1] - lowest_end), UPWARDS)
        level = self.highest(bound)
        if level < 0 and height + max(slope * a, slope * b) >= level * Fraction(9, 10):
            return bound
        return self.lowest_of([bound, self.termwise(sum, [self.multiple(slope, argument), self.at_most(height)])])

    def upper_mean(self, x: Node, sign: int) -> Polynomial | None:
        """A value with the probability 0 adds nothing, whatever its bound is."""
        possible = set(self.relevant(x))
        return self.averaged(x.detail, [self.upper(value if value in possible else ZERO, sign) for value in x.operands])

    def averaged(self, distribution: Distribution, bounds: Sequence[Polynomial | None]) -> Polynomial | None:
        """The sum of each bound times its probability, which is not negative. It is taken monomial by monomial."""
        finite = [bound for bound in bounds if bound]
        if len(finite) < len(bounds):
            return None
        degrees, rows, denominator = self.aligned(finite)
        in_law = self.in_one_factor(0, distribution.n)
        total = [0] * len(monomials(plus(degrees, in_law), self.sizes))
        for values, targets in zip(zip(*rows), places_of_products(degrees, in_law, self.sizes)):
            of_masses = [0] * len(compositions(distribution.n, len(self.factors[0].vertices[0])))
            for value, terms in zip(values, distribution.terms):
                for place, ways in terms if value else ():
                    of_masses[place] += value * ways
            for coefficient, target in zip(self.restricted(Polynomial(in_law, tuple(of_masses))).coefficients, targets):
                total[target] += coefficient
        return Polynomial(plus(degrees, in_law), tuple(total), denominator)

    def upper_quantile(self, x: Node, sign: int) -> Polynomial | None:
        """The q-quantile of X is at most t if P(X > t) ≤ 1 − q, and at least −t if P(−X > t) < q."""
        highs = [self.highest(self.upper(value, sign)) for value in x.operands]
        level = self.span(x.detail.level)
        allowed = 1 - level.high if sign > 0 else level.low
        candidates = sorted(set(highs))
        while len(candidates) > 1:  # the last candidate is always a bound
            middle = (len(candidates) - 1) // 2
            tail = self.averaged(x.detail, [self.at_most(int(high > candidates[middle])) for high in highs])
            is_bound = self.is_below_zero(self.termwise(sum, [tail, self.at_most(-allowed)]), strictly=sign < 0)
            candidates = candidates[: middle + 1] if is_bound else candidates[middle + 1 :]
        return self.at_most(candidates[0])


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


@cache
def share_of(some: int, n: int) -> Node:
    return number(Fraction(some, n))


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
BINDING = ("mean", "variance", "largest", "quantile", "ever")
"""These run over all values of the samples below them, so they depend on no sample."""
OPERANDS = {
    **dict.fromkeys(["number", "mass", "parameter", "share", "loss", "risk", "training_error", "rademacher"], (0, 0)),
    **dict.fromkeys(["negative", "abs", "not", "exp", "log", "sqrt", "floor", "entropy"], (1, 1)),
    **dict.fromkeys(["subtract", "multiply", "divide", "power", "xlogy", "kl", "quantile", *RELATIONS], (2, 2)),
    **dict.fromkeys(["add", "max", "min", "and", "or", "pick"], (2, inf)),
    **dict.fromkeys(["mean", "variance", "largest"], (1, 1)),
    **dict.fromkeys(["given", "ever", "leave_one_out"], (1, inf)),
    **{"table": (0, 0), "erm": (0, 1), "if": (3, 3), "binomial_tail": (3, 3)},
}
"""The least and the largest number of them, for each operation of a step."""
FIELDS = {
    "number": "value",
    "mass": "outcome",
    "parameter": "parameter entry",
    "share": "sample outcome",
    "loss": "function outcome",
    "risk": "function",
    "training_error": "sample function",
    "erm": "sample model",
    "rademacher": "sample model absolute",
    "table": "table",
    "given": "given",
    "leave_one_out": "sample",
}
ENTRYWISE: dict[str, Callable[..., Node]] = {
    **{name: partial(node, name) for name in ("exp", "log", "sqrt", "floor", "binomial_tail")},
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
    "entropy": entropy,
    "xlogy": xlogy,
    "kl": divergence,
}


class Parameter:
    """A second law, one number in a range, or one for each outcome. It has some simplices, from ``first`` on.

    Numbers x₀ ≤ x₁ ≤ … in a range divide it into pieces, whose shares are the points of a simplex.
    """

    def __init__(self, given: dict[str, Any], m: int, first: int) -> None:
        self.kind = given["kind"]
        self.first = first
        self.sizes = {"law": [m], "number": [2], "values": [2] * m, "sorted values": [m + 1]}[self.kind]
        self.count = 1 if self.kind == "number" else m
        self.low, self.high = map(fraction, ["0", "1"] if self.kind == "law" else given["between"])
        require(self.low < self.high, "a range is empty")
        is_plain = re.fullmatch("[a-z][a-z_]*", given["name"]) and given["name"] not in (
            *OPERANDS,
            "p",
            "pn",
            "inf",
            "nan",
        )
        self.name: str = given["name"] if is_plain else ascii(given["name"])

    def entry(self, j: int) -> Node:
        if self.kind == "law":
            return node("mass", detail=(self.first, j))
        shares = [(self.first, v) for v in range(j + 1)] if self.kind == "sorted values" else [(self.first + j, 0)]
        return add(number(self.low), linear((self.high - self.low, node("mass", detail=share)) for share in shares))

    def shares(self, entries: list[Fraction]) -> list[list[Fraction]]:
        """Those of each of its simplices, where it has these entries."""
        require(len(entries) == self.count, "a parameter needs all its entries")
        if self.kind == "law":
            return [entries]
        chains = [entries] if self.kind == "sorted values" else [[entry] for entry in entries]
        width = self.high - self.low
        return [[(b - a) / width for a, b in zip([self.low, *chain], [*chain, self.high])] for chain in chains]


class Statement:
    """The parameters, losses, samples, tables and steps of one result. A step is an operation on earlier steps."""

    def __init__(self, result: dict[str, Any]) -> None:
        self.m = whole(len(result["outcomes"]), 1)
        self.sizes = [self.m]
        self.parameters: list[Parameter] = []
        for given in result["parameters"]:
            self.parameters.append(Parameter(given, self.m, len(self.sizes)))
            self.sizes += self.parameters[-1].sizes
        self.whole = Region.whole(self.sizes)
        self.losses = [[constant(interval(entry)) for entry in row] for row in result["losses"]]
        require(all(len(row) == self.m for row in self.losses), "a function needs one loss for each outcome")
        require(all(loss.is_real for row in self.losses for loss in row), "a loss must be finite")
        self.models = [[index(f, self.losses) for f in model] for model in result["models"]]
        self.samples = [(whole(sample["n"], 1), sample["ordered"] is True) for sample in result["samples"]]
        self.tables = result["tables"]
        self.entries = [[constant(interval(entry)) for entry in table["values"]] for table in self.tables]
        self.functions = [
            GivenFunction(ascii(given["name"]), [list(map(interval, row)) for row in given["rows"]])
            for given in result["functions"]
        ]
        names = [given["name"] for given in result["parameters"] + self.tables + result["functions"]]
        require(len(set(names)) == len(names) and all(isinstance(name, str) for name in names), "names must differ")
        self.steps: list[dict[str, Any]] = []
        self.free: list[tuple[int, ...]] = []
        """For each step, the samples that it depends on."""
        for step in result["steps"]:
            self.admit({"of": []} | step)
        self.values: dict[tuple[Any, ...], Node] = {}

    def admit(self, step: dict[str, Any]) -> None:
        """Add a step that has just the operands and the fields of its operation, each in its range."""
        operation = step["op"]
        require(operation in OPERANDS, f"{operation!a:.40} is no operation")
        whole(len(step["of"]), *OPERANDS[operation])
        require(step.keys() == {"op", "of", *FIELDS.get(operation, "").split()}, f"a step {operation} has other fields")
        lists: dict[str, Sequence[Any]] = {"outcome": range(self.m), "function": self.losses, "model": self.models}
        lists |= {"sample": self.samples, "table": self.tables, "given": self.functions, "parameter": self.parameters}
        for field in lists.keys() & step.keys():
            index(step[field], lists[field])
        if operation == "parameter":
            whole(step["entry"], 0, self.parameters[step["parameter"]].count - 1)
        samples = {sample for x in step["of"] for sample in self.free[index(x, self.free)]}
        if operation in (*BINDING, "leave_one_out"):
            samples.clear()
        own = self.tables[step["table"]]["sample"] if operation == "table" else step.get("sample")
        self.free.append(tuple(sorted(samples if own is None else {*samples, index(own, self.samples)})))
        self.steps.append(step)

    def of_law(self, step: Any) -> Node:
        """A step that must depend on no sample."""
        require(not self.free[index(step, self.steps)], f"step {step} depends on a sample")
        return self.value(step, {})

    def value(self, place: int, drawn: dict[int, Any]) -> Node:
        """A step as a function of the law, where the samples are these. None is one whose shares are the masses."""
        key = (place, *(drawn[sample] for sample in self.free[place]))
        if key not in self.values:
            step = self.steps[place]
            operation = step["op"]
            if operation in (*BINDING, "leave_one_out"):
                self.values[key] = getattr(self, "over_" + operation)(step, drawn)
                return self.values[key]
            operands = [self.value(x, drawn) for x in step["of"]]
            if any(key[1:]):  # a bound of a high degree on each sample would be dear
                operands = [x if self.free[of] else flattened(x) for x, of in zip(operands, step["of"])]
            if operation in ENTRYWISE:
                self.values[key] = ENTRYWISE[operation](*operands)
            elif operation in RELATIONS:
                self.values[key] = compare(operands[0], operation, operands[1])
            else:
                self.values[key] = getattr(self, "step_" + operation)(step, drawn, *operands)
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
        """Only a whole power of a negative number has a value."""
        power = exponent.detail
        if exponent.operation != "number" or abs(power) > LARGEST_EXPONENT:
            raise Unconfirmed("an exponent is too large, or no exact constant")
        if power.denominator > 2:
            return node("exp", multiply(exponent, node("log", base)))
        if power < 0:
            return node("inverse", self.step_power(step, drawn, base, number(-power)))
        if power.denominator == 2:
            return self.step_power(step, drawn, node("sqrt", base), number(2 * power))
        if power == 1 or (1 < power <= 4 and not base.span):
            return reduce(partial(self.step_multiply, step, drawn), [base] * int(power))
        return node("power", base, detail=int(power)) if power else add(ONE, multiply(ZERO, base))

    def step_given(self, step: Any, _: Any, *arguments: Node) -> Node:
        function = self.functions[step["given"]]
        if not all(x.span for x in arguments):
            raise Unconfirmed(f"there is no rule for {function.name} of what depends on the law")
        return node("given", *arguments, detail=function)

    def step_pick(self, step: Any, _: Any, place: Node, *options: Node) -> Node:
        if place.operation != "number" or place.detail not in range(len(options)):
            raise Unconfirmed("a pick has no known option")
        return options[int(place.detail)]

    # The law, the class and the sample

    def step_mass(self, step: Any, _: Any) -> Node:
        return node("mass", detail=(0, step["outcome"]))

    def step_parameter(self, step: Any, _: Any) -> Node:
        return self.parameters[step["parameter"]].entry(step["entry"])

    def shares(self, sample: Sample | None) -> list[Node]:
        if not sample:
            return [node("mass", detail=(0, j)) for j in range(self.m)]
        return [share_of(some, sum(sample.counts)) for some in sample.counts]

    def step_share(self, step: Any, drawn: Any) -> Node:
        return self.shares(drawn[step["sample"]])[step["outcome"]]

    def step_loss(self, step: Any, _: Any) -> Node:
        return self.losses[step["function"]][step["outcome"]]

    def mean_loss(self, f: int, sample: Sample | None) -> Node:
        """L(f) = Σ pⱼ loss(f, j), and Lₙ(f) is the same with the shares of the sample."""
        return add(*map(multiply, self.losses[f], self.shares(sample)))

    def step_risk(self, step: Any, _: Any) -> Node:
        return self.mean_loss(step["function"], None)

    def step_training_error(self, step: Any, drawn: Any) -> Node:
        return self.mean_loss(step["function"], drawn[step["sample"]])

    def step_erm(self, step: Any, drawn: Any, choice: Node | None = None) -> Node:
        """The place in its model of the first function with the least Lₙ, or else of the minimiser that is given."""
        errors = [self.mean_loss(f, drawn[step["sample"]]) for f in self.models[step["model"]]]
        for place in [choice] if choice else map(number, range(len(errors))):
            error = self.step_pick(step, drawn, place, *errors)
            comparisons = {compare(error, "<=", other) for other in errors}
            if comparisons == {ONE}:
                return place
            if ZERO not in comparisons:
                raise Unconfirmed("the training errors of two functions cannot be told apart")
        raise Wrong("the table of ERM names a function that is no minimiser")

    def step_rademacher(self, step: Any, drawn: dict[int, Sample]) -> Node:
        """Rₙ = E max over f of Σ σᵢ lossᵢ(f) / n, or of its absolute value, over all signs σ.

        Without the absolute value, the first function's losses may be subtracted, as their sum has the mean 0. A point
        counts as one with the opposite losses, since σ and −σ are equally likely. A loss that is known only to within
        w moves Rₙ by at most w.
        """
        counts = drawn[step["sample"]].counts
        absolute = step["absolute"] is True
        rows = [self.losses[f] for f in self.models[step["model"]]]
        spans = [list(map(self.whole.span, row)) for row in rows]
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
            require(len(entries) == len(compositions(sum(counts), self.m)), "a table needs one entry for each sample")
            return entries[places((sum(counts),), (self.m,))[counts]]
        require(order and len(entries) == self.m ** len(order), "an ordered table needs one entry for each sequence")
        return entries[reduce(lambda place, outcome: place * self.m + outcome, order or ())]

    # Over the samples

    def all_samples(self, n: int, is_ordered: bool) -> list[Sample]:
        if n > MOST_SAMPLES or (self.m**n if is_ordered else comb(n + self.m - 1, n)) > MOST_SAMPLES:
            raise Unconfirmed("there are too many samples")
        if not is_ordered:
            return [Sample(counts, None) for counts in compositions(n, self.m)]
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


def is_symmetric(result: dict[str, Any], roots: Sequence[int]) -> bool:
    """Whether these steps are written the same, but for the order of terms, when the outcomes get other numbers.

    Their values then stay the same if the masses, the values and a second law are permuted together, since the samples
    are permuted with them. One exchange and one rotation give all permutations.
    """
    statement = Statement(result)
    numbers: dict[Any, int] = {}

    def numbered(new: Sequence[int]) -> list[int]:
        steps: list[int] = []
        for step in statement.steps:
            fields = {key: value for key, value in step.items() if key != "of"}
            if "outcome" in step:
                fields["outcome"] = new[step["outcome"]]
            if "entry" in step and statement.parameters[step["parameter"]].kind != "number":
                fields["entry"] = new[step["entry"]]
            if step.keys() & {"function", "model", "table"} or step["op"] == "leave_one_out":  # these know each outcome
                is_one_number = "table" in step and statement.tables[step["table"]]["sample"] is None
                fields["order"] = () if is_one_number else tuple(new)
            operands = [steps[x] for x in step["of"]]
            if step["op"] in ("add", "multiply", "max", "min", "and", "or", "=="):
                operands.sort()
            steps.append(numbers.setdefault((repr(sorted(fields.items())), *operands), len(numbers)))
        return [steps[index(root, steps)] for root in roots]

    same = list(range(statement.m))
    return numbered(same) == numbered(same[1::-1] + same[2:]) == numbered(same[1:] + same[:1])


class Form:
    """What the form of the steps shows, by Jensen's inequality and by the signs of a few things."""

    AFFINE = frozenset([1, -1])

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.has_mean: list[bool] = []
        self.shapes: list[frozenset[int]] = []
        """For each step, 1 if it is convex in the shares of its samples, and −1 if it is concave."""
        for place, step in enumerate(statement.steps):
            self.has_mean.append(step["op"] in BINDING or any(self.has_mean[x] for x in step["of"]))
            self.shapes.append(self.shape(place))

    def sign(self, place: int) -> int:
        """That of a finite step without samples, if it is the same at all points. Otherwise 0."""
        if self.statement.free[place] or self.shapes[place] != self.AFFINE:
            return 0
        span = self.statement.whole.span(self.statement.of_law(place))
        return int(span.low > 0) - int(span.high < 0)

    def directions(self, step: dict[str, Any]) -> dict[int, int]:
        """If the step is linear in some of its operands: for the place of each, whether it rises or falls with it."""
        operation, of = step["op"], step["of"]
        if operation in ("add", "subtract", "negative"):
            return {i: -1 if operation != "add" and i == len(of) - 1 else 1 for i in range(len(of))}
        if operation in ("multiply", "divide") and self.sign(of[1]):
            return {0: self.sign(of[1])}
        return {1: self.sign(of[0])} if operation == "multiply" and self.sign(of[0]) else {}

    def shape(self, place: int) -> frozenset[int]:
        """A rising convex function of a convex one is convex, and so is any convex function of an affine one."""
        statement, step = self.statement, self.statement.steps[place]
        operation, of = step["op"], step["of"]
        inner = [self.shapes[x] for x in of]
        if not statement.free[place]:
            return self.AFFINE if not self.has_mean[place] and statement.of_law(place).is_real else frozenset()
        directions = self.directions(step)
        if directions or operation in ("share", "training_error"):
            return self.AFFINE.intersection(*({way * bend for bend in inner[i]} for i, way in directions.items()))
        if operation in ("max", "exp", "min", "sqrt", "log"):
            return frozenset([1 if operation in ("max", "exp") else -1]).intersection(*inner)
        if not of or any(shape != self.AFFINE for shape in inner):
            return frozenset()
        is_fixed = [not statement.free[x] for x in of]
        if operation == "multiply" and any(is_fixed):
            return self.AFFINE
        if operation == "power" and is_fixed[1] and statement.of_law(of[1]).operation == "number":
            power = statement.of_law(of[1]).detail
            is_convex = (power > 0 and power % 2 == 0) or (not 0 <= power <= 1 and self.keeps_sign(of[0], power < 0))
            return frozenset([1] * is_convex + [-1] * (0 < power < 1))
        if operation == "divide" and self.sign(of[0]) and self.keeps_sign(of[1], strictly=True):
            return frozenset([self.sign(of[0])])
        return frozenset([1] * (operation in ("abs", "kl")) + [-1] * (operation == "entropy"))

    def keeps_sign(self, place: int, strictly: bool) -> bool:
        """Whether an affine step is never negative, or always positive. It is least at a corner of the shares."""
        statement = self.statement
        corners = [Sample(counts, None) for counts in compositions(1, statement.m)]
        for samples in product(corners, repeat=len(statement.free[place])):
            low = statement.whole.span(statement.value(place, dict(zip(statement.free[place], samples)))).low
            if low < 0 or (strictly and low == 0):
                return False
        return True

    def bound(self, place: int, sign: int) -> Node | None:
        """A function of the law that is at least the step's mean, or with the sign −1 at most that.

        The mean of a concave function of the shares is at most its value at the masses, which are their mean.
        """
        statement, step = self.statement, self.statement.steps[place]
        operation, of = step["op"], step["of"]
        if -sign in self.shapes[place] or not (statement.free[place] or self.has_mean[place]):
            return statement.value(place, dict.fromkeys(statement.free[place]))
        if operation == "mean":
            return self.bound(of[0], sign)
        if operation == "variance" and sign < 0:
            return ZERO
        if operation == "pick" and not any(statement.free[x] or self.has_mean[x] for x in of[1:]):
            return (maximum if sign > 0 else minimum)(*map(statement.of_law, of[1:]))
        directions = self.directions(step)
        bounds = [self.bound(x, sign * directions.get(i, 1)) for i, x in enumerate(of)] if directions else [None]
        if None in bounds:
            return None
        return (
            ENTRYWISE[operation](*bounds)
            if operation in ENTRYWISE
            else getattr(statement, "step_" + operation)(step, {}, *bounds)
        )


def follows_by_form(result: dict[str, Any], left: int, relation: str, right: int) -> bool:
    """Whether an upper bound on the small side is a lower bound on the large side, or plainly below one."""
    statement = Statement(result)
    try:
        form = Form(statement)
        small, large = (left, right) if "<" in relation else (right, left)
        above, under = form.bound(small, 1), form.bound(large, -1)
    except Unconfirmed:
        return False
    if not above or not under:
        return False
    if above is under:
        return "=" in relation
    return statement.whole.is_below_zero(statement.whole.upper(subtract(above, under), 1), "=" not in relation)


INFIX = {"add": (" + ", 3), "subtract": (" - ", 3), "multiply": (" * ", 4), "divide": (" / ", 4), "power": ("^", 6)}
INFIX |= {relation: (f" {relation} ", 2) for relation in RELATIONS} | {"and": (" and ", 1), "or": (" or ", 1)}
"""The sign of each, and how tightly it binds."""
NAMES = {"mass": "p", "share": "pn", "risk": "L", "training_error": "Ln", "variance": "Var", "rademacher": "Rn"}


class Printer:
    """The steps as formulas. A long one that is used more than once gets a name, which is defined below it."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.uses = Counter(x for step in statement.steps for x in step["of"])
        self.texts: dict[int, tuple[str, int]] = {}
        self.definitions: list[str] = []

    def call(self, name: str, samples: Iterable[int], *others: str) -> str:
        """Where there is one sample only, it goes without saying."""
        arguments = [*(f"S{sample}" for sample in samples if len(self.statement.samples) > 1), *others]
        return f"{name}({', '.join(arguments)})" if arguments else name

    def text(self, place: Any, binding: int = 0) -> str:
        """In brackets, unless it binds more tightly than this."""
        if index(place, self.statement.steps) not in self.texts:
            text, own = self.texts[place] = self.written(self.statement.steps[place], self.statement.free[place])
            if len(text) > (40 if self.uses[place] > 1 else 400):
                self.texts[place] = self.call(f"u{len(self.definitions)}", self.statement.free[place]), 7
                self.definitions.append(f"where {self.texts[place][0]} = {text}")
        text, own = self.texts[place]
        return text if own > binding else f"({text})"

    def is_event(self, place: Any) -> bool:
        return self.statement.steps[index(place, self.statement.steps)]["op"] in (*RELATIONS, "and", "or", "not")

    def event(self, place: Any, binding: int = 0) -> str:
        """Where an event is expected, any other step stands for the event that it is positive."""
        return self.text(place, binding) if self.is_event(place) else f"({self.text(place, 2)} > 0)"

    def written(self, step: dict[str, Any], free: tuple[int, ...]) -> tuple[str, int]:
        """Its text, and how tightly that binds."""
        statement, operation, of = self.statement, step["op"], step["of"]
        if operation in INFIX:
            sign, binding = INFIX[operation]
            show = self.event if operation in ("and", "or") else self.text
            from_left = binding in (3, 4)
            return sign.join(show(x, binding - (from_left and not i)) for i, x in enumerate(of)), binding
        if operation == "number":
            text = shown(interval(step["value"]))
            return text, 7 if text.isalnum() else 4 - text.startswith("-")
        if operation == "negative":
            return "-" + self.text(of[0], 4), 3
        if operation == "not":
            return "not " + self.event(of[0], 6), 1
        if operation == "if":
            return f"({self.text(of[1])} if {self.event(of[0])} else {self.text(of[2])})", 7
        if operation == "pick":
            return f"[{', '.join(map(self.text, of[1:]))}][{self.text(of[0])}]", 7
        if operation == "ever":
            events = (f"on the first {t}: {self.event(x)}" for t, x in enumerate(of, 1))
            return f"P(ever, in one sequence of points; {'; '.join(events)})", 7
        if operation == "table":
            return self.call(ascii(statement.tables[step["table"]]["name"]), free), 7
        if operation == "parameter":
            parameter = statement.parameters[step["parameter"]]
            return self.call(parameter.name, (), *[str(step["entry"])] * (parameter.kind != "number")), 7
        name = "absolute_" * (step.get("absolute") is True) + NAMES.get(operation, operation)
        if operation == "mean":
            name = "P" if self.is_event(of[0]) else "E"
        elif operation == "given":
            name = statement.functions[step["given"]].name
        fields = [
            letter + str(step[key])
            for key, letter in (("model", "F"), ("function", "f"), ("outcome", ""))
            if key in step
        ]
        return self.call(name, [step["sample"]] if "sample" in step else (), *fields, *map(self.text, of)), 7

    def setting(self, most: int) -> Iterator[str]:
        """What the formulas speak of, and what is taken as given, with so many values of each table."""
        statement = self.statement
        yield from self.definitions
        for s, (n, _) in enumerate(statement.samples):
            points = "1 point" if n == 1 else f"{n} independent points"
            yield f"{'The sample' if len(statement.samples) == 1 else f'S{s}'} has {points} from p."
        for f, row in enumerate(statement.losses):
            yield f"f{f} has the losses {', '.join(shown(statement.whole.span(loss)) for loss in row)}."
        for k, model in enumerate(statement.models):
            yield f"F{k} is the model {', '.join(f'f{f}' for f in model)}."
        for table, entries in zip(statement.tables, statement.entries):
            keys: Iterable[Any] = [""]
            if table["sample"] is not None and table["ordered"] is True:
                orders = product(range(statement.m), repeat=statement.samples[table["sample"]][0])
                keys = (f"on the points {order} " for order in orders)
            elif table["sample"] is not None:
                keys = (
                    f"on the counts {counts} "
                    for counts in compositions(statement.samples[table["sample"]][0], statement.m)
                )
            yield listed(ascii(table["name"]), zip(keys, map(statement.whole.span, entries)), len(entries), most)
        for function in statement.functions:
            keys = (f"at {', '.join(map(shown, box))} " for box in function.values)
            yield listed(function.name, zip(keys, function.values.values()), len(function.values), most)


def listed(name: str, values: Iterable[tuple[str, Span]], count: int, most: int) -> str:
    texts = [f"{key}is {shown(value)}" for key, value in islice(values, most)]
    rest = f"; and {count - most} more values, which --tables lists" * (count > most)
    return f"Taken as given: {name} {'; '.join(texts)}{rest}"


def decimal(x: Real, upwards: bool) -> str:
    """For printing, rounded in this direction."""
    if isinstance(x, float):
        return str(x)
    return f"{Context(15, ROUND_CEILING if upwards else ROUND_FLOOR).divide(x.numerator, x.denominator):g}"


def shown(span: Span) -> str:
    if span.low == span.high or not span.has_value:
        return str(span.low) if span.has_value else "nan"
    return f"[{decimal(span.low, False)}, {decimal(span.high, True)}]"


# 6. The evidence


class Inequality(NamedTuple):
    """At each law that meets the hypotheses, the gap is at most 0, or below 0 if the inequality is strict."""

    gap: Node
    is_strict: bool
    hypotheses: list[Node]
    """Events."""
    case: list[Node]
    """Further events, which have a value everywhere."""

    def is_void_on(self, region: Region) -> bool:
        """A region on which a hypothesis fails at every point asks for nothing."""
        return any(region.span(event).high == 0 for event in self.case + self.hypotheses)

    def is_shown_on(self, region: Region) -> bool:
        return self.is_void_on(region) or region.is_below_zero(region.upper(self.gap, 1), self.is_strict)

    def has_value_on(self, region: Region) -> bool:
        """Whether the hypotheses surely have one, until the first that fails, and then the gap."""
        for event in self.case + self.hypotheses:
            if not region.has_value(event) or region.span(event).high == 0:
                return region.has_value(event)
        return region.has_value(self.gap)

    def fails_at(self, law: Region) -> bool:
        """Whether it surely does."""
        is_meant = all(law.span(event).low == 1 for event in self.hypotheses)
        return is_meant and law.is_below_zero(law.upper(self.gap, -1), not self.is_strict) and self.has_value_on(law)


MINIMAX_FIELDS = """title kind realizable outcomes parameters losses models samples tables functions steps
low high hypotheses actions prior floors rule evidence"""
ACTION = node("mass", detail=(1, 0))
"""The share of its range at which an action lies."""
Prior = list[tuple[Fraction, Counts]]


class Check:
    """Of one result. ``lines`` says what it states, and ``run`` returns only if that is true."""

    def __init__(self, result: dict[str, Any]) -> None:
        self.result = result
        self.statement = Statement(result)
        self.whole = self.statement.whole
        self.realizable = result["realizable"]
        self.may_lack_value = self.has_meaning = False
        self.kind = result["kind"]
        require(self.kind in ("proved", "refuted", "open", "supremum", "minimax"), "the kind of result is unknown")
        self.parts = [] if self.kind == "minimax" else result["parts"]
        require(self.parts or self.kind == "minimax", "nothing is stated")
        is_claim = self.kind not in ("supremum", "minimax")
        require(not is_claim or all(part["relation"] in ("<", "<=", ">=", ">") for part in self.parts), "no relation")
        self.domain = self.whole
        """The region that evidence must cover."""
        if self.kind == "minimax":
            self.admit_minimax()

    def admit_minimax(self) -> None:
        """Its one parameter, if any, is the action. Evidence is then of formulas without it, so one value will do."""
        statement, result = self.statement, self.result
        require(result.keys() == set(MINIMAX_FIELDS.split()), "a minimax result has other fields")
        require(all(atom.keys() == {"weight", "law"} for atom in result["prior"]), "a prior has other fields")
        free = [set(statement.free[index(loss, statement.steps)]) for loss in result["actions"]]
        require(free and all(samples <= {0} for samples in free), "a loss may depend on S0 only")
        require(not statement.samples[0][1], "a rule sees the counts of its sample")
        if statement.parameters:
            require([x.kind for x in statement.parameters] == ["number"] and len(free) == 1, "a range has one loss")
            self.domain = self.whole.face(1, [0], False)
        require(statement.parameters or result["floors"] == [], "only a range of actions has floors")

    def lines(self, most: int) -> Iterator[str]:
        result, printer = self.result, Printer(self.statement)
        outcomes = ", ".join(f"{j}: {outcome!a}" for j, outcome in enumerate(result["outcomes"]))
        yield f"p is a law on the {self.statement.m} outcomes {outcomes}."
        if self.realizable is not None:
            functions = ", ".join(f"f{index(f, self.statement.losses)}" for f in self.realizable)
            yield f"Only those laws count under which one of {functions} has the loss 0 on every outcome with mass."
        for x in self.statement.parameters:
            what = "a number" if x.kind == "number" else "a number for each outcome, each"
            yield f"{x.name} is " + (
                "a second law on them." if x.kind == "law" else f"{what} from {x.low} to {x.high}."
            )
        free = ", ".join(["p", *(x.name for x in self.statement.parameters)])
        if self.kind in ("supremum", "minimax"):
            ends = f"lies from {decimal(real(result['low']), False)} to {decimal(real(result['high']), True)}"
        if self.kind == "minimax":
            yield from (f"Only those laws count at which {printer.event(event)}." for event in result["hypotheses"])
            seen = "the sample" if len(self.statement.samples) == 1 else "S0"
            yield f"The least, over all rules that draw an action given {seen}, of the largest mean loss {ends}."
            names = [x.name for x in self.statement.parameters] or count()
            yield from (f"    Action {a} loses {printer.text(loss)}" for a, loss in zip(names, result["actions"]))
        elif self.kind == "supremum":
            yield f"The supremum over all {free} of the following {ends}:"
        else:
            yield f"At {self.place(self.weights(result))} this fails:" if self.kind == "refuted" else f"For all {free}:"
        for part in self.parts:
            hypotheses = " and ".join(printer.event(event, 1) for event in part["hypotheses"])
            text = printer.text(part["left"], 2)
            if self.kind != "supremum":
                text += f" {part['relation']} {printer.text(part['right'], 2)}"
            yield f"    if {hypotheses}, then {text}" if hypotheses else f"    {text}"
        yield from printer.setting(most)

    def run(self) -> None:
        getattr(self, "check_" + self.kind)()
        if self.may_lack_value and not self.has_meaning:
            raise Unconfirmed("no law was found at which the formulas have a value")

    # Points and regions

    def faces(self) -> list[Counts]:
        """The largest sets of outcomes on which a law may have all its mass."""
        if self.realizable is None:
            return [tuple(range(self.statement.m))]
        rows = [self.statement.losses[f] for f in self.realizable]
        if any(compare(loss, "==", ZERO) not in (ZERO, ONE) for row in rows for loss in row):
            raise Unconfirmed("a loss cannot be told from 0")
        sets = {tuple(j for j, loss in enumerate(row) if loss is ZERO) for row in rows} - {()}
        require(sets, "no law is realizable")
        return sorted(face for face in sets if not any(set(face) < set(other) for other in sets))

    def weights(self, point: dict[str, Any]) -> list[Counts]:
        """Those of each factor, for a ``law`` with the parameters ``at`` some values."""
        shares = [list(map(fraction, point["law"]))]
        require(len(point.get("at", [])) == len(self.statement.parameters), "a point needs every parameter")
        for parameter, entries in zip(self.statement.parameters, point.get("at", [])):
            shares += parameter.shares(list(map(fraction, entries)))
        if list(map(len, shares)) != self.statement.sizes or any(min(own) < 0 or sum(own) != 1 for own in shares):
            raise Wrong("a law must have masses that are at least 0 and sum to 1, and a number must be in its range")
        if not any(sum(shares[0][j] for j in face) == 1 for face in self.faces()):
            raise Wrong("a law is not realizable")
        return [tuple(int(share * lcm(*(x.denominator for x in own))) for share in own) for own in shares]

    def place(self, weights: Sequence[Counts]) -> str:
        point = self.whole.point(weights)
        entries = {"p": self.statement.shares(None)}
        entries |= {x.name: list(map(x.entry, range(x.count))) for x in self.statement.parameters}
        return ", ".join(f"{name} = ({', '.join(shown(point.span(x)) for x in own)})" for name, own in entries.items())

    def roots(self, is_open: list[bool]) -> Iterator[tuple[str, Region]]:
        """Regions that have every point between them, with their names.

        In each factor, a point lies on one of the largest faces, and in the interior of the face that is its support.
        """
        choices = []
        for f, size in enumerate(self.statement.sizes[: 1 if self.kind == "minimax" else None]):
            faces = [tuple(range(size))] if f else self.faces()
            smaller = {part for face in faces for count in range(len(face)) for part in combinations(face, count + 1)}
            choices.append(sorted(smaller) if is_open[f] else faces)
        for faces_of_root in product(*choices):
            region = self.domain
            for f, face in enumerate(faces_of_root):
                region = region.face(f, face, is_open[f])
            yield " | ".join(" ".join(map(str, face)) for face in faces_of_root), region

    def leaves(self, inequality: Inequality, cover: dict[str, Any]) -> Iterator[Region]:
        """A tree lists each region and then all its pieces. An item is a cut, a face to keep to, or null for a leaf."""
        for name, root in self.roots([is_open is True for is_open in cover["open"]]):
            pending = [root]
            for item in cover["trees"].get(name, []):
                region = pending.pop()
                if item is None:
                    yield region
                elif len(item) == 2:
                    rest, face = region.split_off(*map(whole, item))
                    if not inequality.is_void_on(rest):
                        yield region
                    pending.append(face)
                else:
                    pending += reversed(region.cut(*map(whole, item)))
            if pending:
                raise Wrong(f"the tree leaves out some points of the face {name}")

    # Inequalities

    def confirm(self, stated: Inequality, case: Inequality, evidence: dict[str, Any]) -> None:
        """``case`` is the stated inequality, with what the cases so far have added and made of its gap."""
        if evidence["by"] == "regions":
            unsettled = [leaf for leaf in self.leaves(case, evidence) if not self.settles(stated, case, leaf)]
            self.cut_further(stated, case, unsettled)
            return
        cases = {"operand": self.by_operand, "plane": self.by_plane}[evidence["by"]](case.gap, evidence)
        if len(evidence["cases"]) < len(cases):
            raise Wrong("a case is left out")
        for (event, replacements), of_case in zip(cases, evidence["cases"]):
            self.confirm(stated, case._replace(gap=rebuilt(case.gap, replacements), case=[*case.case, event]), of_case)

    def by_operand(self, gap: Node, evidence: dict[str, Any]) -> list[tuple[Node, dict[Node, Node]]]:
        """Where a maximum has a value, it equals an operand that is at least as large. A minimum is such a term too."""
        terms = [term for _, term in terms_of(self.statement.of_law(evidence["step"]))]
        if len(terms) != 1 or terms[0].operation != "max":
            return [(ONE, {})]
        largest = terms[0]
        return [(compare(x, ">=", largest) if largest.is_real else ONE, {largest: x}) for x in largest.operands]

    def by_plane(self, gap: Node, evidence: dict[str, Any]) -> list[tuple[Node, dict[Node, Node]]]:
        """Σ slopeⱼ pⱼ is positive, or it is not. That decides each event which says so of a positive multiple of it."""
        slopes = [number(whole(slope)) for slope in evidence["slopes"]]
        plane = add(*map(multiply, slopes, self.statement.shares(None)))
        or_zero = evidence["or_zero"] is True
        events = [x for x in below(gap, set()) if x.operation == "exceeds" and not x.span and x.detail == or_zero]
        same = [event for event in events if self.direction(event.operands[0]) == self.direction(plane) != ()]
        happens, fails = positive(plane, or_zero), positive(negative(plane), not or_zero)
        return [(happens, dict.fromkeys(same, ONE)), (fails, dict.fromkeys(same, ZERO))]

    def direction(self, x: Node) -> tuple[Any, ...]:
        """For a polynomial whose two bounds agree, its degrees and its coefficients in lowest terms."""
        above, opposite = (self.whole.upper(x, sign) if x.is_polynomial else None for sign in (1, -1))
        if not above or not opposite or above != scaled(-1, opposite):
            return ()
        degrees, (row, _), _ = self.whole.aligned([above, self.whole.unit(self.whole.in_one_factor(0, 1))])
        return degrees, tuple(c // (gcd(*row) or 1) for c in row)

    def settles(self, stated: Inequality, inequality: Inequality, region: Region) -> bool:
        if not inequality.is_shown_on(region):
            return False
        self.note_values(stated, inequality, region)
        return True

    def note_values(self, stated: Inequality, inequality: Inequality, region: Region) -> None:
        """What is shown there holds of the points with a value. One at least must be known, or it may say nothing."""
        self.may_lack_value = self.may_lack_value or not inequality.has_value_on(region)
        if not self.has_meaning and not inequality.is_void_on(region):
            self.has_meaning = stated.has_value_on(self.whole.point(region.centre))

    def cut_further(self, stated: Inequality, case: Inequality, regions: list[Region]) -> None:
        """Where a leaf is too large for the rules of this program. The highest bound comes first."""
        pending: list[tuple[Real, int, Region]] = []
        tried: set[tuple[Counts, ...]] = set()
        for _ in range(MOST_FURTHER_CUTS + 4 * len(regions)):
            for region in regions:
                heapq.heappush(pending, (-region.highest(region.upper(case.gap, 1)), next(SERIALS), region))
            if not pending:
                return
            *_, region = heapq.heappop(pending)
            centre = region.centre
            for weights in sorted({centre, *product(*(factor.vertices for factor in region.factors))} - tried):
                tried.add(weights)
                if stated.fails_at(self.whole.point(weights)):
                    raise Wrong(f"it fails at {self.place(weights)}")
            if max(region.sizes) == 1 or max(map(max, centre)) > 10**30:
                break
            regions = [piece for piece in region.halves() if not self.settles(stated, case, piece)]
        raise Unconfirmed(f"the bounds of this program are too wide near {self.place(centre)}")

    def inequality(self, part: dict[str, Any], relation: str, right: Node) -> Inequality:
        left = self.statement.of_law(part["left"])
        gap = subtract(left, right) if "<" in relation else subtract(right, left)
        hypotheses = [positive(self.statement.of_law(event)) for event in part["hypotheses"]]
        return Inequality(gap, "=" not in relation, hypotheses, [])

    def stated(self) -> list[Inequality]:
        return [self.inequality(part, part["relation"], self.statement.of_law(part["right"])) for part in self.parts]

    def prove(self, inequality: Inequality, part: dict[str, Any]) -> None:
        """At all points. Values may be taken in rising order only if their order changes nothing."""
        if any(parameter.kind == "sorted values" for parameter in self.statement.parameters):
            steps = [part[side] for side in ("left", "right") if side in part] + part["hypotheses"]
            per_outcome = [parameter.kind for parameter in self.statement.parameters]
            if (
                self.realizable is not None
                or per_outcome.count("sorted values") > 1
                or not is_symmetric(self.result, steps)
            ):
                raise Unconfirmed("the values are sorted, but the statement is not shown to be symmetric")
        if part["evidence"]["by"] != "form" or self.kind != "proved":
            self.confirm(inequality, inequality, part["evidence"])
        elif follows_by_form(self.result, part["left"], part["relation"], part["right"]):
            self.note_values(inequality, inequality, self.whole)
        else:
            raise Unconfirmed("it does not follow from the form of its sides")

    def refute(self, inequalities: list[Inequality], fault: str) -> None:
        """One of them must fail at the point of the result."""
        point = self.whole.point(self.weights(self.result))
        if any(inequality.fails_at(point) for inequality in inequalities):
            return
        if all(inequality.is_shown_on(point) and inequality.has_value_on(point) for inequality in inequalities):
            raise Wrong(fault)
        raise Unconfirmed("at its law, the sides cannot be told apart or may have no value")

    # The kinds of result

    def check_open(self) -> None:
        raise Unconfirmed("the search has left it open")

    def check_proved(self) -> None:
        for inequality, part in zip(self.stated(), self.parts):
            self.prove(inequality, part)

    def check_refuted(self) -> None:
        self.refute(self.stated(), "the statement holds at that law")

    def check_supremum(self) -> None:
        """The lower end is attained or passed at one law, and the upper end is passed at none."""
        low, high = real(self.result["low"]), real(self.result["high"])
        if low > -inf:
            less = [self.inequality(part, "<", constant(Span(low, low))) for part in self.parts]
            self.refute(less, "the law for the lower end gives less")
        for part in self.parts if high < inf else ():
            self.prove(self.inequality(part, "<=", constant(Span(high, high))), part)

    def check_minimax(self) -> None:
        """No rule's worst case is below the least mean loss under a prior, and the given rule's is at most the top."""
        statement, result = self.statement, self.result
        n, _ = statement.samples[0]
        samples = statement.all_samples(n, False)
        losses = [[statement.value(loss, {0: sample}) for loss in result["actions"]] for sample in samples]
        hypotheses = [positive(statement.of_law(event)) for event in result["hypotheses"]]
        require(all(ACTION not in below(event, set()) for event in hypotheses), "a hypothesis depends on the action")
        low, high = real(result["low"]), real(result["high"])
        prior = self.prior(hypotheses)
        if low > -inf:
            least, most = (self.sum_of_floors if statement.parameters else self.bayes_risk)(prior, samples, losses)
            if least < low:
                raise (Wrong if most < low else Unconfirmed)("the Bayes risk is not shown to reach the lower end")
        require(len(result["rule"]) == len(samples), "the rule needs a row for each sample")
        terms: dict[Node, dict[Counts, int]] = defaultdict(dict)
        for sample, of_actions, row in zip(samples, losses, result["rule"]):
            chances = [(fraction(chance), self.loss_of(action, of_actions)) for action, chance in row]
            if any(chance < 0 for chance, _ in chances) or sum(chance for chance, _ in chances) != 1:
                raise Wrong("the rule's probabilities must be at least 0 and sum to 1")
            terms[linear(term for term in chances if term[0])][sample.counts] = sample.ways
        if high < inf:
            inequality = Inequality(subtract(mean(n, terms), constant(Span(high, high))), False, hypotheses, [])
            self.confirm(inequality, inequality, result["evidence"])
        if self.may_lack_value:
            raise Unconfirmed("a loss may have no value at some laws")

    def loss_of(self, action: Any, losses: list[Node]) -> Node:
        """Of an action that is given by its place in the list, or as a number of the range."""
        if not self.statement.parameters:
            return losses[index(action, losses)]
        ((share, rest),) = self.statement.parameters[0].shares([fraction(action)])
        if min(share, rest) < 0:
            raise Wrong("an action of the rule is outside its range")
        return rebuilt(losses[0], {ACTION: number(share)})

    def prior(self, hypotheses: list[Node]) -> Prior:
        """Its weights and its laws, each of which must count."""
        at = [[str(x.low)] for x in self.statement.parameters]
        points = [self.weights(atom | {"at": at}) for atom in self.result["prior"]]
        weights = [fraction(atom["weight"]) for atom in self.result["prior"]]
        if any(weight < 0 for weight in weights) or sum(weights) != 1:
            raise Wrong("the weights of the prior must be at least 0 and sum to 1")
        for law, event in product(map(self.whole.point, points), hypotheses):
            if law.span(event).low < 1 or not law.has_value(event):
                raise (Unconfirmed if law.span(event).high else Wrong)("a law of the prior is not shown to count")
        return [(weight, point[0]) for weight, point in zip(weights, points)]

    def sum_of_floors(self, prior: Prior, samples: list[Sample], losses: list[list[Node]]) -> tuple[Real, Real]:
        """On each sample, no action of the range takes Σ weight · P(sample) · loss below the floor that is given.

        The masses are put in as numbers. Without a mean, only the action is then left, so any one law will do.
        """
        floors = list(map(fraction, self.result["floors"]))
        require(len(floors) == len(samples), "each sample needs a floor")
        masses = self.statement.shares(None)
        at_laws = [{x: share_of(some, sum(law)) for x, some in zip(masses, law)} for _, law in prior]
        all_actions = self.whole.face(0, [0], False)
        for sample, (loss,), least in zip(samples, losses, floors):
            if any(x.operation in OVER_SAMPLES for x in below(loss, set())):
                raise Unconfirmed("with a range of actions, there is no rule for a mean within a loss")
            chances = [Fraction(prod(map(pow, law, sample.counts)), sum(law) ** sum(sample.counts)) for _, law in prior]
            terms = [(w * sample.ways * c, rebuilt(loss, new)) for (w, _), c, new in zip(prior, chances, at_laws)]
            floor_holds = Inequality(subtract(number(least), linear(t for t in terms if t[0])), False, [], [])
            try:
                self.cut_further(floor_holds, floor_holds, [all_actions])
            except Wrong:
                raise Wrong(f"on the counts {sample.counts}, some action does better than the floor") from None
        return sum(floors), sum(floors)

    def bayes_risk(self, prior: Prior, samples: list[Sample], losses: list[list[Node]]) -> tuple[Real, Real]:
        """Two bounds on Σ over the samples of the least, over the actions, of Σ weight · P(sample) · loss.

        The order of the points tells nothing of the law, so a rule that sees it does no better. A loss above HUGE
        counts as that, which only lowers the sum.
        """
        shares = [weight / sum(law) ** sum(samples[0].counts) for weight, law in prior]
        regions = [self.whole.point([law]) for _, law in prior]
        distinct = {loss for row in losses for loss in row}
        spans = {loss: [law.span(loss) for law in regions] for loss in distinct}
        if not all(law.has_value(loss) and law.span(loss).low > -inf for loss in distinct for law in regions):
            raise Unconfirmed("a loss may be -inf, or have no value, at a law of the prior")
        bounds = []
        for end in (0, 1):
            weighted = {loss: [s * min(span[end], HUGE) for s, span in zip(shares, spans[loss])] for loss in distinct}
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


def recheck(result: dict[str, Any], most: int = FEW) -> Finding:
    lines = [f"Result {result['title']!a}"]
    try:
        check = Check(result)
        lines += ["  " + line for line in check.lines(most)]
        check.run()
    except Wrong as fault:
        return Finding(WRONG, str(fault), lines)
    except Unconfirmed as cause:
        return Finding(UNCONFIRMED, str(cause), lines)
    except (RecursionError, MemoryError, ArithmeticError):
        return Finding(UNCONFIRMED, "the formula, its numbers or the tree are too large", lines)
    caveat = "points at which a formula has no value, if there are any, are left out"
    return Finding(CONFIRMED, caveat if check.may_lack_value else "", lines)


def findings(path: str | Path, most: int = FEW) -> list[Finding]:
    """One for each result of the file, or else one that says why the file cannot be read."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))
    try:
        content = json.loads(Path(path).read_bytes())
        require(content["format"] == FORMAT, "it is no proof file")
        require(content["version"] == VERSION, f"its format is not version {VERSION}; it may need a later recheck.py")
        require(content["results"], "it has no results")
        return [recheck(result, most) for result in content["results"]]
    except KeyError as key:
        return [Finding(DAMAGED, f"it lacks {key.args[0]!a:.60}", [])]
    except (OSError, ValueError, TypeError, IndexError, AttributeError, RecursionError) as error:
        return [Finding(DAMAGED, ascii(str(error))[1:-1][:200], [])]


def main(arguments: Sequence[str]) -> int:
    """Print what each file states, and what has been found of it. Return the exit status."""
    paths = [argument for argument in arguments if argument != "--tables"]
    if not paths or paths[0] in ("-h", "--help"):
        print(__doc__.splitlines()[0], file=sys.stderr)
        return 3
    statuses = set()
    for path in paths:
        for status, reason, lines in findings(path, MOST_SAMPLES if "--tables" in arguments else FEW):
            statuses.add(status)
            verdict = f"{status.upper()}: {reason}." if reason else f"{status.upper()}."
            print(f"{path!a} is damaged: {reason}" if status == DAMAGED else "\n".join([*lines, verdict, ""]))
    return next((code for status, code in ((WRONG, 1), (DAMAGED, 3), (UNCONFIRMED, 2)) if status in statuses), 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
