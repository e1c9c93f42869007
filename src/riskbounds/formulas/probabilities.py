"""The probabilities of finitely many samples on one law: as floats with a bound on their error, and exactly."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, reduce
from math import lgamma

import numpy as np
from flint import arb, fmpq, fmpz

from riskbounds.formulas import exact
from riskbounds.formulas.exact import Number
from riskbounds.formulas.kl import deviance
from riskbounds.formulas.operations import INF, ULP
from riskbounds.formulas.precision import FOR_ONE_NUMBER, Memo, working_precision
from riskbounds.formulas.selecting import folded
from riskbounds.support.arrays import Floats, Ints, grouped

ExactWeights = Callable[[Ints, int], Sequence[Number]]
"""From the numbers of some samples, and the bits of a ball, to their probabilities times the ``scale``."""

MOST_SUMMED_WHOLE = 100_000
_FEW = 30
"""So many terms are summed without leaving any out. Up to this n, logarithms of factorials keep all their digits."""
_NEGLIGIBLE = 0.6
"""A sum in balls only bounds the terms whose logarithms are below the largest by so much for each bit of precision."""
_MOST_BITS = 5e7
"""For fractions, in all probabilities together."""


class Probabilities:
    """They are positive and sum to 1. Each is ``exp(logs)``, up to a relative ``error``."""

    whole_sum = False
    """Whether an exact mean leaves out no term."""

    def __init__(self, logs: Floats, error: float, weights: ExactWeights | None) -> None:
        self.logs = logs
        self.error = error
        self.floats = np.exp(logs)
        self._weights, self._memo = weights, Memo()

    @property
    def scale(self) -> Number:
        """The factor by which ``weights`` exceed the probabilities. It lets them be whole numbers."""
        return exact.ONE

    def weights(self, rows: Ints, bits: int) -> list[Number]:
        """The exact probabilities of these samples, times the ``scale``."""
        return self._memo.at(rows, lambda missing: (self._weights or self._balls)(missing, bits), bits)

    def _balls(self, rows: Ints, _: int) -> list[Number]:
        """What the floats and their error say, if there are no exact weights."""
        return [arb(float(log), 2 * self.error).exp() for log in self.logs[rows]]

    def weighted(self, values: Floats) -> Floats:
        """The mean of each column, summed in an order that the number of threads does not change."""
        if values.shape[1] == 1:
            return np.add.reduce(self.floats * values[:, 0]).reshape(1, 1)
        return np.einsum("s,sc->c", self.floats, values)[None]

    def exact_mean(self, sizes: Floats, numbers: Callable[[Ints], Sequence[Number]], bits: int) -> Number:
        """Of a variable with these bounds on its absolute values, and these exact values on given samples.

        The largest terms are taken first. Those that are negligible beside their sum only widen the ball.
        """
        with np.errstate(divide="ignore"):
            log_terms = self.logs + np.log(sizes)
        total = exact.ZERO
        left = np.flatnonzero(log_terms > -INF)
        negligible = _NEGLIGIBLE * bits
        while len(left):  # the terms that the limits make the largest may prove to be 0
            largest = log_terms[left].max(where=log_terms[left] < INF, initial=-INF)
            if type(total) is float or (exact.sign(total) and abs(arb(total)).log() > largest + negligible - 20):
                break
            takes_all = self.whole_sum or len(left) <= _FEW
            is_taken = log_terms[left] > (-INF if takes_all else largest - negligible)
            rows, left = left[is_taken], left[~is_taken]
            terms = map(exact.multiply, self.weights(rows, bits), numbers(rows))
            total = exact.add(total, exact.divide(exact.total(terms), self.scale))
            if exact.is_ball(total) and not exact.sign(total):
                break
        if not len(left):
            return total
        rest = arb(log_terms[left].max() + 1).exp() * len(left)
        return exact.add(total, arb(0, rest.upper()))

    def exact_share(self, included: Floats, bits: int) -> Number:
        """The probability of the samples that are marked."""
        with working_precision(FOR_ONE_NUMBER * bits):
            return self.exact_mean(included * 1.0, lambda rows: [exact.ONE] * len(rows), bits)

    def pooled(self, labels: Ints) -> "Probabilities":
        """Of the classes that the labels number."""
        peaks = np.full(labels.max() + 1, -INF)
        np.maximum.at(peaks, labels, self.logs)
        logs = peaks + np.log(np.bincount(labels, np.exp(self.logs - peaks[labels])))

        def weights(classes: Ints, bits: int) -> list[Number]:
            if len(peaks) <= _FEW:
                return [self.exact_share(labels == label, bits) for label in classes]
            members = map(grouped(labels).rows, classes)
            return [exact.total(self.weights(rows, bits)) / self.scale for rows in members]

        return Probabilities(logs, self.error + ULP * (len(labels) - 2 * logs.min()), weights)


def jointly(parts: Sequence[Probabilities], classes: Sequence[Ints]) -> Probabilities:
    """Of independent samples, each pooled into the classes that its labels number. The last varies fastest."""
    pooled = [part.pooled(labels) for part, labels in zip(parts, classes, strict=True)]
    shape = [len(part.logs) for part in pooled]

    def weights(rows: Ints, bits: int) -> list[Number]:
        factors = [part.weights(index, bits) for part, index in zip(pooled, np.unravel_index(rows, shape), strict=True)]
        return [reduce(exact.multiply, chances) for chances in zip(*factors, strict=True)]

    logs = reduce(np.add.outer, [part.logs for part in pooled]).ravel()
    error = sum(part.error for part in pooled) + ULP * len(pooled) * -logs.min()
    product = Probabilities(logs, error, weights)
    product.whole_sum = len(logs) <= MOST_SUMMED_WHOLE and all(part.whole_sum for part in parts)
    return product


class Multinomial(Probabilities):
    """Row i has counts[i, j] points of kind j. With ``ordered`` it is one sequence with those counts."""

    def __init__(
        self,
        counts: Ints,
        masses: Floats,
        exact_masses: Callable[[], Sequence[Number]] | None,
        ordered: bool = False,
        error_of_masses: float = 0.0,
    ) -> None:
        """``error_of_masses`` is relative, and comes on top of one rounding."""
        self._counts = counts
        self._n = sum(counts[0].tolist())
        self._exact_masses = exact_masses
        self._ordered = ordered or len(masses) == 1
        logs = log_multinomial(counts, masses, self._ordered)
        error = 16 * ULP * (self._n + 100) * (len(masses) + 8) + self._n * error_of_masses
        super().__init__(logs, error, self._exact_weights if exact_masses else None)

    @cached_property
    def _masses(self) -> Sequence[Number]:
        """The exact mass of each kind, or an empty list if those are not known."""
        return self._exact_masses() if self._exact_masses else []

    @cached_property
    def _denominator(self) -> int:
        """That of all the masses, or 0 if fractions are too dear."""
        if not self._masses or any(map(exact.is_ball, self._masses)):
            return 0
        common = fmpz(1)
        for mass in self._masses:
            common = common.lcm(mass.q)
        if common.bit_length() * self._n * len(self._counts) <= _MOST_BITS:
            return int(common)
        return 0

    @property
    def whole_sum(self) -> bool:  # type: ignore[override]
        return bool(self._denominator)

    @cached_property
    def scale(self) -> Number:
        return fmpq(fmpz(self._denominator or 1) ** self._n)

    def _exact_weights(self, rows: Ints, _: int) -> list[Number]:
        """n! Π massᶜ / Π c!, in integers if the masses have a denominator, and else in balls."""
        in_integers = bool(self._denominator)
        factorial = lru_cache(None)(fmpz.fac_ui if in_integers else arb.fac_ui)
        above = np.full(len(rows), factorial(0 if self._ordered else self._n), dtype=object)
        below = np.full(len(rows), factorial(0), dtype=object)
        for mass, column in zip(self._masses, self._counts[rows].T, strict=True):
            base = (mass * self._denominator).p if in_integers else arb(mass)
            counts, index = np.unique(column, return_inverse=True)
            above *= np.array([base**count for count in counts.tolist()], dtype=object)[index]
            if not self._ordered:
                below *= np.array([factorial(count) for count in counts.tolist()], dtype=object)[index]
        if in_integers:
            return list(map(fmpq, above // below))
        return list(above / below)


def log_multinomial(counts: Ints, masses: Floats, ordered: bool) -> Floats:
    """The logarithm of the probability of each row of counts. It is a sum of one term for each kind."""
    n = sum(counts[0].tolist())
    steps = np.arange(n + 1.0)
    if ordered:
        terms = np.log(masses)[:, None] * steps
        shared = 0.0
    elif n <= _FEW:
        terms = np.log(masses)[:, None] * steps - log_factorials(n)
        shared = lgamma(n + 1)
    else:  # counts are Poisson, given their sum; written so, no large terms cancel
        means = n * masses[:, None]
        at_own_mean = _at_own_mean(n)
        with np.errstate(all="ignore"):
            terms = at_own_mean - deviance(steps, means, steps - means)
            shared = -at_own_mean[n]
    if len(counts) < 200:
        return shared + np.add.reduce(terms[np.arange(len(masses)), counts], axis=1)
    logs = folded(np.add, terms.T, counts)[:, 0]
    logs += shared
    return logs


def log_factorials(n: int) -> Floats:
    """Of 0, …, n."""
    return _log_factorials(1 << max(n, 63).bit_length())[: n + 1]


@lru_cache(maxsize=16)
def _log_factorials(count: int) -> Floats:
    return np.array([lgamma(c + 1) for c in range(count)])


@lru_cache(maxsize=1)
def _at_own_mean(n: int) -> Floats:
    """log P(Poisson(c) = c) for c = 0, …, n, by Stirling's series from where that is exact to rounding."""
    few = np.arange(1.0, _FEW + 1)
    many = np.arange(_FEW + 1.0, n + 1)
    series = (1 / 12 - (1 / 360 - (1 / 1260 - 1 / (1680 * many**2)) / many**2) / many**2) / many
    of_few = few * np.log(few) - few - log_factorials(_FEW)[1:]
    return np.concatenate([[0], of_few, -np.log(2 * np.pi * many) / 2 - series])
