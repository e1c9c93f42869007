"""What a statement is to hold for: the masses, and any further parameters. It is a product of simplices."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import Any, NamedTuple

import numpy as np

from riskbounds.formulas.nodes import Node
from riskbounds.support.arrays import Floats

Weights = tuple[int, ...]
"""A point of a simplex, by whole numbers in proportion to the shares of its vertices."""
Point = tuple[Weights, ...]
"""The weights of each factor. The first are those of the law."""


class Factor(NamedTuple):
    """One simplex of the product. At its vertex v, these columns of the parameter have the values in row v."""

    parameter: Node
    columns: range
    at_vertices: tuple[tuple[Fraction, ...], ...]


def _factors_of(parameter: Node, is_sorted: bool) -> list[Factor]:
    """A law is one simplex, and so are numbers that rise. Any other number has an interval of its own.

    Any rising numbers are a mixture of the steps from the low end to the high one, with their gaps as weights.
    """
    count = parameter.shape[1]
    ends = parameter.detail and parameter.detail.ends
    if not ends:
        corners = tuple(tuple(Fraction(v == j) for j in range(count)) for v in range(count))
        return [Factor(parameter, range(count), corners)]
    chains = [range(count)] if is_sorted else [range(j, j + 1) for j in range(count)]
    low, high = ends
    factors = []
    for chain in chains:
        steps = tuple((low,) * v + (high,) * (len(chain) - v) for v in range(len(chain) + 1))
        factors.append(Factor(parameter, chain, steps))
    return factors


@dataclass(frozen=True, eq=False)
class Domain:
    """``parameters`` begins with the masses. ``faces`` are the sets of outcomes that a law may have mass on.

    With ``is_sorted``, free values are taken in rising order only.
    """

    parameters: Sequence[Node]
    faces: Sequence[Sequence[int]]
    is_sorted: bool = False

    @cached_property
    def factors(self) -> list[Factor]:
        return [factor for parameter in self.parameters for factor in _factors_of(parameter, self.is_sorted)]

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """The number of vertices of each factor."""
        return tuple(len(factor.at_vertices) for factor in self.factors)

    def places_of(self, parameter: Node) -> list[int]:
        """Of its factors."""
        return [place for place, factor in enumerate(self.factors) if factor.parameter is parameter]

    def values(self, point: Point) -> dict[Node, list[Fraction]]:
        """The columns of each parameter."""
        values: dict[Node, list[Fraction]] = {parameter: [] for parameter in self.parameters}
        for factor, weights in zip(self.factors, point, strict=True):
            for column in zip(*factor.at_vertices, strict=True):
                values[factor.parameter].append(sum(map(Fraction.__mul__, column, weights), Fraction()) / sum(weights))
        return values

    def allows(self, point: Point) -> bool:
        """Whether all the mass of its law lies on one of the faces."""
        support = {j for j, weight in enumerate(point[0]) if weight}
        return any(support <= set(face) for face in self.faces)

    def with_law(self, weights: Sequence[int]) -> Point:
        """This law, with the centre of every other factor."""
        return (tuple(weights), *((1,) * size for size in self.sizes[1:]))

    def split(self, rows: Floats) -> list[Floats]:
        """Each row has the weights of all factors side by side. The shares within each factor."""
        parts = np.split(rows, np.cumsum(self.sizes)[:-1], axis=1)
        return [weights / weights.sum(axis=1, keepdims=True) for weights in parts]

    def in_floats(self, shares: list[Floats]) -> dict[Node, Floats]:
        """The values of the further parameters at many points, as the evaluator of floats holds them."""
        columns: dict[Node, list[Floats]] = {parameter: [] for parameter in self.parameters[1:]}
        for factor, of_factor in zip(self.factors[1:], shares[1:], strict=True):
            columns[factor.parameter].append(of_factor @ np.array(factor.at_vertices, np.float64))
        return {parameter: np.hstack(parts)[:, None] for parameter, parts in columns.items()}


class Candidate(NamedTuple):
    """A quantity is at least ``value`` at a corner of a region, or in the limit towards it from inside."""

    value: float
    corner: tuple[int, ...]
    """A vertex of each factor."""
    vertices: tuple[Any, ...]
    """For each factor, the weights of each vertex."""


def near(candidate: Candidate) -> Iterator[Point]:
    """Its corner, and then points inside its region that come closer and closer to that."""
    segments = []
    for corner, of_factor in zip(candidate.corner, candidate.vertices, strict=True):
        vertices = [[Fraction(weight, sum(weights)) for weight in weights] for weights in of_factor.tolist()]
        centre = [sum(shares, Fraction()) / len(shares) for shares in zip(*vertices, strict=True)]
        segments.append(list(zip(vertices[corner], centre, strict=True)))
    tried = set()
    for share in (Fraction(0), *(Fraction(1, 10**digits) for digits in (0, 1, 2, 4, 7, 12))):
        point = tuple(whole([start + share * (end - start) for start, end in segment]) for segment in segments)
        if point not in tried:
            tried.add(point)
            yield point


def whole(shares: Sequence[Fraction]) -> Weights:
    """The least whole numbers in proportion to these shares."""
    common = lcm(*(share.denominator for share in shares))
    return _in_lowest_terms([int(share * common) for share in shares])


def _in_lowest_terms(weights: Sequence[int]) -> Weights:
    return tuple(weight // gcd(*weights) for weight in weights)


def simplest(point: Point, serves: Callable[[Point], bool]) -> Point:
    """A point near this one that serves as well, with few outcomes and small denominators. The law is taken last."""
    for place in reversed(range(len(point))):
        before, after = point[:place], point[place + 1 :]
        weights = _simplest_weights(point[place], lambda weights: serves((*before, weights, *after)))  # noqa: B023
        point = (*before, weights, *after)
    return point


def _simplest_weights(weights: Weights, serves: Callable[[Weights], bool]) -> Weights:
    for j in np.argsort(np.array(weights, dtype=object)).tolist():
        fewer = (*weights[:j], 0, *weights[j + 1 :])
        if weights[j] and any(fewer) and serves(_in_lowest_terms(fewer)):
            weights = _in_lowest_terms(fewer)
    total, tried = sum(weights), set[Weights]()
    for size in (*range(1, 7), 8, *(leading * 10**digits for digits in range(1, 18) for leading in (1, 2, 5))):
        if size >= total:
            break
        ends = [(2 * size * sum(weights[:j]) + total) // (2 * total) for j in range(len(weights) + 1)]
        rounded = _in_lowest_terms(np.diff(ends).tolist())
        if rounded not in tried and serves(rounded):
            return rounded
        tried.add(rounded)
    return weights
