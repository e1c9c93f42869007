"""The nodes for the probabilities of finitely many samples, and for means and quantiles under them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from riskbounds.formulas.axes import Axis
from riskbounds.formulas.build import apply, as_written, bounded
from riskbounds.formulas.leaves import number
from riskbounds.formulas.nodes import LAW, SAMPLES, Bounds, Node, like, node
from riskbounds.formulas.probabilities import Probabilities, log_factorials
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.lazy import cached_property


@dataclass(eq=False)
class Counts:
    """Sample i has ``counts[i, j]`` points of kind j. Nothing here depends on the masses."""

    counts: Ints
    kinds: Ints
    """The kind of each outcome, or −1 if it cannot occur."""
    ordered: bool = False
    """Whether a sample is one sequence with those counts, and not all of them."""
    accuracy: float = 0.0
    """How far the mass of a kind may be from its float besides rounding, as under quadrature."""

    @cached_property
    def n(self) -> int:
        return sum(self.counts[0].tolist())

    @property
    def nbytes(self) -> int:
        """With what the evaluator of floats will ask for."""
        return 8 * (self.counts.size + len(self.counts))

    @cached_property
    def merging(self) -> Any:
        """The matrix that takes the masses of the outcomes to those of the kinds."""
        return np.equal.outer(self.kinds, np.arange(self.counts.shape[1]))

    @cached_property
    def as_floats(self) -> Floats:
        """The counts, with a row for each kind."""
        return self.counts.T.astype(np.float64)

    @cached_property
    def log_ways(self) -> Any:
        """The logarithm of the number of sequences that each sample stands for."""
        if self.ordered:
            return 0.0
        logs = log_factorials(self.n)
        return logs[self.n] - logs[self.counts].sum(axis=1)


def multinomial(masses: Node, counts: Counts, rows: Axis) -> Node:
    """The probability of each sample of independent points with these masses."""
    return node("multinomial", (masses,), counts, rows, None, (len(counts.counts), 1))


def joint(parts: Sequence[Node], classes: Sequence[Ints], rows: Axis) -> Node:
    """Of independent samples, each pooled into the classes that its labels number. The last varies fastest."""
    count = prod(int(labels.max()) + 1 for labels in classes)
    return node("joint", parts, tuple(classes), rows, None, (count, 1))


def given_chances(make: Callable[[], Probabilities], rows: Axis, count: int) -> Node:
    """Probabilities in closed form, which ``make`` gives."""
    return node("chances", (), make, rows, None, (count, 1), LAW)


def mean(x: Node, chances: Node, is_centred: bool = False) -> Node:
    """Of each column. ``is_centred`` says that the variable is 0 on the likeliest sample."""
    return node("mean", (x, chances), is_centred, None, x.columns, (1, x.shape[1]))


def of_constant(x: Node, floor: float = -np.inf, ceiling: float = np.inf) -> Node:
    """The mean of what does not vary with the sample. It has that value, and is no constant, as no mean is."""
    return like(x, "bounded", Bounds(floor, ceiling, narrows=False), adding=SAMPLES)


def probability(event: Node, chances: Node) -> Node:
    """Of an event, under these probabilities of its samples."""
    return node("probability", (event, chances), None, None, None, (1, 1))


def variance(x: Node, its_mean: Node) -> Node:
    """Its first operand is the mean square about the mean, which does not cancel on one law."""
    chances = its_mean.operands[1]
    square = apply("power", apply("subtract", x, its_mean), number(2))
    mean_square = bounded(mean(square, chances), 0, np.inf)
    return node("variance", (mean_square, x, chances), None, None, None, (1, 1))


def quantile(x: Node, chances: Node, level: Node) -> Node:
    """The least t with P(x ≤ t) ≥ level."""
    return node("quantile", (x, chances, as_written(level)), None, None, None, (1, 1))


def largest(x: Node, chances: Node | None) -> Node:
    """Over the columns, and over the samples that can occur or else over the replicates."""
    return node("largest", (x,) if chances is None else (x, chances), None, None, None, (1, 1))


def ever(events: Sequence[Node], before: Callable[[int], tuple[Ints, Ints]], rows: Axis, count: int) -> Node:
    """The chance that one of the events, at the sizes 1, 2, …, has happened, given the sample at the last size.

    Given the counts of a sample, every order of its points is equally likely, whatever the law. So that chance is 1
    where the event happens now, and elsewhere the mean of the same chance one size before, over the point that came
    last. ``before(t)`` gives the samples from which each one of size t comes, and the ways in which it does.
    """
    return node("ever", events, before, rows, None, (count, 1))


def mean_over_last_point(chances: Any, index: Ints, ways: Ints) -> Any:
    """One step of ``ever``, on an array whose last axis runs over the smaller samples."""
    total = sum(chances[..., places] * weights for places, weights in zip(index.T, ways.T, strict=True))
    return total / sum(ways[0].tolist())
