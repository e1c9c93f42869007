"""A law whose masses are left open. A claim runs on it as on any other, and records how it forms its sides."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from riskbounds.formulas.axes import OUTCOMES, Axis
from riskbounds.formulas.combining import apply
from riskbounds.formulas.counting import placements, position
from riskbounds.formulas.events import Comparison, Event
from riskbounds.formulas.operations import INF, OPERATIONS
from riskbounds.formulas.quantity import Quantity
from riskbounds.proofs.bernstein import Sums, multinomials
from riskbounds.proofs.formulas import bare, degree
from riskbounds.samples.family_on_law import Setting
from riskbounds.samples.problem import TooManySamples
from riskbounds.support.arrays import Floats, Ints
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.premises import Premises
from riskbounds.verdicts.source import Source
from riskbounds.verdicts.trials import inequalities

MOST_OUTCOMES, _MOST_WORK, _MOST_TERMS, _MOST_RUNS = 12, 2e7, 2e6, 64
_ADDITIVE = OPERATIONS["add"], OPERATIONS["subtract"]
_READS_THE_LAW = "{} branches on the law, so it cannot be bounded over all laws; write that part with np.where"

Condition = tuple[Quantity, bool]
"""The indicator of what a claim has branched on, and the branch that it took."""
Assertion = tuple[Comparison, tuple[Condition, ...]]


def admit(n: int, m: int) -> None:
    """Refuse polynomials that would take too long to cut even once."""
    if placements(n, m) * n / m > _MOST_WORK:
        raise TooManySamples(f"{m} outcomes have too many samples at n = {n:,} to bound them over all laws")


class OpenSetting(Setting):
    """Its law gives only the outcomes, and must put some mass on each."""

    over_laws = True
    reads_q = False

    def branch(self, indicator: Quantity) -> bool:
        """The claim asks whether something holds of the law. It gets the answer that this run is to explore."""
        if self.running:
            raise TypeError(_READS_THE_LAW.format(f"the statistic or learner {self.running}"))
        if len(self._conditions) == len(self._answers):
            self._answers.append(True)
        if len(self._answers) > _MOST_RUNS:
            raise ValueError(f"the claim branches on the law more than {_MOST_RUNS} times; write np.where")
        self._conditions.append((indicator, answer := self._answers[len(self._conditions)]))
        return answer

    def assertions(
        self, statement: Callable[[Cell], Iterable[Comparison]], source: Source, premises: Premises
    ) -> list[Assertion]:
        """Each inequality that the statement may assert, with the conditions on the law under which it does."""
        found, details, self._answers = {}, dict[Any, Any](), list[bool]()

        def run(cell: Cell) -> Iterator[Comparison]:
            self._conditions: list[Condition] = []
            for place, inequality in enumerate(statement(cell)):
                found[place, *self._answers[: len(self._conditions)]] = inequality, tuple(self._conditions)
                yield inequality

        for _ in range(_MOST_RUNS):
            inequalities(run, source, 0.5, details=details, premises=premises)
            if len(self._conditions) < len(self._answers):
                raise TypeError(_READS_THE_LAW.format("a function that remembers its results"))
            if True not in self._answers:
                return list(found.values())
            del self._answers[len(self._answers) - 1 - self._answers[::-1].index(True) :]
            self._answers.append(False)
        raise ValueError(f"the claim takes more than {_MOST_RUNS} paths, as the law decides; write np.where")

    @cached_property
    def p(self) -> Quantity:
        mass = self.outcomes.mass
        found = Quantity(mass, (0 * mass, 0 * mass + 1), (0.0, 1.0), columns=OUTCOMES, step=("law",))
        found.over_laws = self
        return found

    @property
    def q(self) -> Quantity:
        if self.outcomes.test_mass is None:
            raise ValueError("only the first law is left open; give the population a test_mass, which is held fixed")
        self.reads_q = True
        return super().q

    @property
    def X(self) -> Floats:
        return self.outcomes.X

    @property
    def parts(self) -> Any:
        raise ValueError("the claim asks for something that cannot be bounded over all laws; write it with cell.p")

    def _risks(self, k: int) -> Quantity:
        return self.loss(k) @ self.p

    @cached_property
    def _by_label(self) -> tuple[Any, Any]:
        """The mass of each point with the label 0, and with the label 1."""
        at_point = np.arange(len(self.X))[:, None] == self.outcomes.point
        zeros, ones = ((at_point & (self.outcomes.y == label)) @ self.p for label in (0, 1))
        return zeros, ones

    @cached_property
    def bayes_risk(self) -> Quantity:
        return np.minimum(*self._by_label).sum() if self.binary else self.real.bayes_risk(self.p)

    @cached_property
    def margin(self) -> Quantity:
        zeros, ones = self._by_label
        return np.where(zeros + ones > 0, np.minimum(abs(ones - zeros) / (ones + zeros), 1), 1).min()

    def probabilities(self, rows: Axis, counts: Ints, kinds: Ints, ordered: bool) -> Any:
        admit(sum(counts[0].tolist()), counts.shape[1])
        ways = np.ones(len(counts), dtype=object) if ordered else multinomials(counts)
        return OpenProbabilities(self, np.arange(len(counts)), counts.astype(np.int64), ways)


@dataclass(eq=False)
class OpenProbabilities:
    """The probability of a sample is the sum of its terms. Term i belongs to ``samples[i]``, and is ``ways[i]`` times
    the product of the masses to the powers ``counts[i]``.
    """

    setting: OpenSetting
    samples: Ints
    counts: Ints
    ways: Any

    @cached_property
    def n(self) -> int:
        return int(self.counts[0].sum())

    @cached_property
    def weights(self) -> Sums:
        return Sums.of(self.counts, self.ways)

    def can_occur(self, supports: Ints) -> Any:
        """For each set of outcomes, as bits, which samples have a positive probability."""
        needed = (self.counts > 0) @ (1 << np.arange(self.counts.shape[1]))
        distinct, index = np.unique(supports, return_inverse=True)
        count = self.samples.max() + 1
        return np.array([np.bincount(self.samples, needed & ~own == 0, count) > 0 for own in distinct])[index]

    def _formed(self, x: Quantity, *step: Any) -> Quantity:
        value = np.zeros(len(x)) if x.columns and step[0] == "mean" else np.float64(0)
        found = Quantity(value, lambda: (-INF, INF), columns=x.columns if value.ndim else None, parents=[x], step=step)
        found.over_laws = self.setting
        return found

    def mean(self, x: Quantity) -> Quantity:
        """What does not depend on the sample is taken out, if the rest may then be a polynomial."""
        if not (x := bare(x)).rows:
            return x
        if x.operation and x.over_laws and degree(x) is None:
            first, second = x.operands[0], x.operands[-1]
            scaled = x.operation is OPERATIONS["multiply"] and not (first.rows and second.rows)
            if x.operation in _ADDITIVE or scaled or (x.operation is OPERATIONS["divide"] and not second.rows):
                return apply(x.operation, *map(self.mean, x.operands))
        return self._formed(x, "mean", self)

    def probability(self, event: Event) -> Quantity:
        return self._formed(event.quantity, "mean", self).ranged((0.0, 1.0))

    def variance(self, x: Quantity) -> Quantity:
        return self.mean(x * x) - (mean := self.mean(x)) * mean

    def quantile(self, x: Quantity, q: Quantity) -> Quantity:
        return self._formed(x, "quantile", self, q)

    def largest(self, x: Quantity) -> Quantity:
        return self._formed(x.max() if x.columns else x, "largest", self)

    @staticmethod
    def jointly(rows: Axis, factors: Sequence[tuple["OpenProbabilities", Ints]]) -> "OpenProbabilities":
        return reduce(OpenProbabilities._times, (own._pooled(labels[own.samples]) for own, labels in factors))

    def _pooled(self, samples: Ints) -> "OpenProbabilities":
        keys = samples * int(placements(self.n, self.counts.shape[1])) + position(self.counts, self.n)
        _, firsts, index = np.unique(keys, return_index=True, return_inverse=True)
        np.add.at(ways := np.zeros(len(firsts), dtype=object), index, self.ways)
        return OpenProbabilities(self.setting, samples[firsts], self.counts[firsts], ways)

    def _times(self, other: "OpenProbabilities") -> "OpenProbabilities":
        admit(self.n + other.n, m := self.counts.shape[1])
        if len(self.ways) * len(other.ways) > _MOST_TERMS:
            raise TooManySamples("the parts have too many samples to bound them over all laws")
        samples = np.add.outer(self.samples * (other.samples.max() + 1), other.samples).ravel()
        counts, ways = (self.counts[:, None] + other.counts).reshape(-1, m), np.outer(self.ways, other.ways).ravel()
        return OpenProbabilities(self.setting, samples, counts, ways)._pooled(samples)
