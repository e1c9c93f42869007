"""The probability of each sample as a polynomial in the masses."""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from riskbounds.formulas.counting import placements, position
from riskbounds.formulas.evaluators.base import Evaluator
from riskbounds.formulas.nodes import Node
from riskbounds.proofs.bernstein import Sums, multinomials
from riskbounds.samples.problem import TooManySamples
from riskbounds.support.arrays import Ints

_MOST_WORK, _MOST_TERMS = 2e7, 2e6


def admit(n: int, m: int) -> None:
    """Refuse polynomials of degree n in m masses that would take too long to cut even once."""
    if placements(n, m) * n / m > _MOST_WORK:
        raise TooManySamples(f"{m} outcomes have too many samples at n = {n:,} to bound them over all laws")


@dataclass(eq=False)
class Terms:
    """The probability of a sample is the sum of its terms.

    Term i belongs to ``samples[i]``, and is ``ways[i]`` times the product of the masses to the powers ``counts[i]``.
    """

    samples: Ints
    counts: Ints
    ways: Any

    @cached_property
    def n(self) -> int:
        return int(self.counts[0].sum())

    @cached_property
    def weights(self) -> Sums:
        """The map from a variable's value on each term to the Bernstein coefficients of its mean."""
        return Sums.of(self.counts, self.ways)

    def can_occur(self, supports: Ints) -> Any:
        """For each set of outcomes, as bits, which samples have a positive probability."""
        needed = (self.counts > 0) @ (1 << np.arange(self.counts.shape[1]))
        distinct, index = np.unique(supports, return_inverse=True)
        count = self.samples.max() + 1
        return np.array([np.bincount(self.samples, needed & ~support == 0, count) > 0 for support in distinct])[index]

    def pooled(self, samples: Ints) -> "Terms":
        """With each term given to this sample, and those with the same sample and powers added up."""
        keys = samples * int(placements(self.n, self.counts.shape[1])) + position(self.counts, self.n)
        _, firsts, index = np.unique(keys, return_index=True, return_inverse=True)
        ways = np.zeros(len(firsts), dtype=object)
        np.add.at(ways, index, self.ways)
        return Terms(samples[firsts], self.counts[firsts], ways)

    def times(self, other: "Terms") -> "Terms":
        """Those of a pair of independent samples. The second varies fastest."""
        m = self.counts.shape[1]
        admit(self.n + other.n, m)
        if len(self.ways) * len(other.ways) > _MOST_TERMS:
            raise TooManySamples("the parts have too many samples to bound them over all laws")
        samples = np.add.outer(self.samples * (other.samples.max() + 1), other.samples).ravel()
        counts = (self.counts[:, None] + other.counts).reshape(-1, m)
        return Terms(samples, counts, np.outer(self.ways, other.ways).ravel()).pooled(samples)


class TermsOf(Evaluator[Terms]):
    """For the nodes that give the probabilities of samples."""

    def rule_multinomial(self, x: Node) -> Terms:
        """One term for each sample, by the multinomial formula."""
        counts = x.detail.counts
        admit(x.detail.n, counts.shape[1])
        ways = np.ones(len(counts), dtype=object) if x.detail.ordered else multinomials(counts)
        return Terms(np.arange(len(counts)), counts.astype(np.int64), ways)

    def rule_joint(self, x: Node) -> Terms:
        """The parts are independent, so their probabilities multiply."""
        parts = zip(map(self, x.operands), x.detail, strict=True)
        return reduce(Terms.times, [terms.pooled(labels[terms.samples]) for terms, labels in parts])
