"""The probabilities of finitely many samples, and means and quantiles under them."""

from collections.abc import Callable, Sequence
from functools import cached_property, cmp_to_key, lru_cache, reduce
from itertools import accumulate, islice
from math import lgamma
from weakref import WeakValueDictionary

import numpy as np
from flint import arb, fmpq, fmpz

from riskbounds.formulas import exact
from riskbounds.formulas.axes import Axis
from riskbounds.formulas.divergence import deviance
from riskbounds.formulas.events import Event
from riskbounds.formulas.exact import Number
from riskbounds.formulas.operations import INF, TINY, ULP, Span
from riskbounds.formulas.precision import PRECISIONS, READING, Memo, reading
from riskbounds.formulas.quantity import IN_FLOATS, ExactValues, Quantity, quietly
from riskbounds.support.arrays import Floats, Ints

_NEGLIGIBLE = 0.6
"""A sum in balls only bounds the terms whose logarithms are below the largest by so much for each bit of precision."""
_MOST_CENTRED = 100_000
_MOST_BITS = 5e7
"""For the exact re-evaluation in fractions, in all probabilities together."""


class Probabilities:
    """They are positive and sum to 1. Each is ``exp(logs)``, up to a relative ``error``.

    ``exact_values`` gives them times ``scale``. With ``whole_sum``, the exact re-evaluation leaves out no term.
    """

    whole_sum = False

    def __init__(self, rows: Axis, logs: Floats, error: float, exact_values: ExactValues | None) -> None:
        self.rows, self.logs, self.error, self.floats = rows, logs, error, np.exp(logs)
        self._exact_values, self._memo = exact_values, Memo()

    @cached_property
    def _means(self) -> "WeakValueDictionary[int, Quantity]":
        return WeakValueDictionary()

    @property
    def scale(self) -> Number:
        return exact.ONE

    def exact_at(self, rows: Ints) -> list[Number]:
        with reading(last_digit=False):
            return self._memo.at(rows, self._exact_values or self._balls, READING.get().bits)

    def _balls(self, rows: Ints) -> list[Number]:
        return [arb(float(log), 2 * self.error).exp() for log in self.logs[rows]]

    def _weighted(self, values: Floats) -> Floats:
        """In an order that the number of threads does not change."""
        return np.add.reduce(self.floats * values) if values.ndim == 1 else np.einsum("s,sc->c", self.floats, values)

    def mean(self, x: Quantity) -> Quantity:
        """Asked for twice it is one quantity, and so is known to equal itself."""
        if IN_FLOATS.get():
            return self._mean(x)
        if (found := self._means.get(id(x))) is None:
            found = self._means[id(x)] = self._mean(x)
        return found

    def _mean(self, x: Quantity, centred: bool = False) -> Quantity:
        def limits() -> Span:
            (low, high), error = x.limits, self.error + ULP * len(self.logs)
            size = np.abs(low) if low is high else np.maximum(-low, high)
            underflow = TINY * np.maximum(size, size > 0).sum(axis=0)  # of a probability, or of its product
            slack = error * self._weighted(size) + underflow
            return self._weighted(low) - slack, self._weighted(high) + slack

        def exact_values(columns: Ints) -> list[Number]:
            """To confirm a tie, the likeliest value is taken out. What rare samples add then keeps its digits."""
            if READING.get().bits == PRECISIONS[0] or not may_centre or np.isinf(x.nominal).any():
                return [self._exact_mean(x, column) for column in columns]
            if len(parents) == 1:
                likeliest = x.taken(self.logs.argmax(), None, None)
                parents.extend([likeliest, self._mean(x - likeliest, centred=True)])
            return [exact.add(parents[1].number, parents[2].number)]

        parents, may_centre = [x], not (centred or x.columns or len(self.logs) > _MOST_CENTRED)
        value = quietly(self._weighted, x.nominal)
        return Quantity(value, limits, lambda: x.spread, exact_values, None, x.columns, parents)

    def probability(self, event: Event) -> Quantity:
        """The exact re-evaluation takes one that is near 1 from the opposite event, to keep its distance from 1."""
        mean = self.mean(event.quantity)

        def exact_values(columns: Ints) -> list[Number]:
            if (np.reshape(mean.nominal, -1)[columns] <= 0.5).all():
                return mean.exact_at(columns)
            if len(parents) == 1:
                parents.append(self.mean((~event).quantity))
            return [1 - opposite for opposite in parents[1].exact_at(columns)]

        parents = [mean]
        found = Quantity(mean.nominal, lambda: mean.limits, (0.0, 1.0), exact_values, None, mean.columns, parents)
        return found.with_range(0, 1)

    def variance(self, x: Quantity) -> Quantity:
        found = self.mean((x - self.mean(x)) ** 2).with_range(0, np.inf)
        return found.ranged(lambda: (0.0, (x.spread[1] - x.spread[0]) ** 2 / 4))

    def largest(self, x: Quantity) -> Quantity:
        return x.largest_along(None)

    @staticmethod
    def jointly(rows: Axis, factors: Sequence[tuple["Probabilities", Ints]]) -> "Probabilities":
        """Of independent samples, each pooled into the classes that its labels number. The last varies fastest."""
        pooled = [own._pooled(labels) for own, labels in factors]
        shape = [len(own.logs) for own in pooled]

        def exact_values(at: Ints) -> list[Number]:
            each = (own.exact_at(index) for own, index in zip(pooled, np.unravel_index(at, shape), strict=True))
            return [reduce(exact.multiply, chances) for chances in zip(*each, strict=True)]

        logs = reduce(np.add.outer, [own.logs for own in pooled]).ravel()
        error = sum(own.error for own in pooled) + ULP * len(pooled) * -logs.min()
        found = Probabilities(rows, logs, error, exact_values)
        found.whole_sum = all(own.whole_sum for own, _ in factors) and len(logs) <= _MOST_CENTRED
        return found

    def _pooled(self, labels: Ints) -> "Probabilities":
        def exact_values(at: Ints) -> list[Number]:
            return [self.mean(Quantity.whole(labels == label, (0, 1), self.rows)).number for label in at]

        def of_many(at: Ints) -> list[Number]:
            order = np.argsort(labels, kind="stable")
            starts = np.searchsorted(labels[order], np.arange(len(peaks) + 1))
            return [exact.total(self.exact_at(order[starts[i] : starts[i + 1]])) / self.scale for i in at]

        np.maximum.at(peaks := np.full(labels.max() + 1, -INF), labels, self.logs)
        logs = peaks + np.log(np.bincount(labels, np.exp(self.logs - peaks[labels])))
        error = self.error + ULP * (len(labels) - 2 * logs.min())
        return Probabilities(self.rows, logs, error, exact_values if len(peaks) <= _FEW else of_many)

    def _exact_mean(self, x: Quantity, column: int) -> Number:
        count = x.shape[1] if x.columns else 1
        low, high = (np.reshape(end, (-1, count))[:, column] for end in x.limits)
        with np.errstate(divide="ignore"):
            sizes = self.logs + np.log(np.maximum(-low, high))
        total, left, negligible = exact.ZERO, np.flatnonzero(sizes > -INF), _NEGLIGIBLE * READING.get().bits
        while len(left):  # the terms that the limits make the largest may prove to be 0
            largest = sizes[left].max(where=sizes[left] < INF, initial=-INF)
            if type(total) is float or (exact.sign(total) and abs(arb(total)).log() > largest + negligible - 20):
                break
            taken = sizes[left] > (-INF if self.whole_sum or len(left) <= _FEW else largest - negligible)
            rows, left = left[taken], left[~taken]
            terms = map(exact.multiply, self.exact_at(rows), x.exact_at(rows * count + column))
            total = exact.add(total, exact.divide(exact.total(terms), self.scale))
            if exact.is_ball(total) and not exact.sign(total):
                break
        return exact.add(total, arb(0, (arb(sizes[left].max() + 1).exp() * len(left)).upper())) if len(left) else total

    def quantile(self, x: Quantity, q: Quantity) -> Quantity:
        """The least t with P(x ≤ t) ≥ q."""

        def by_floats(values: Floats, slack: float) -> float:
            """The sum runs from the nearer end, where the probabilities keep their digits."""
            order, error = np.argsort(values), slack * (self.error + ULP * len(values) + 2 * exact.ROUNDED)
            if q.nominal < 0.5:
                place = (np.cumsum(self.floats[order]) < q.nominal * (1 + error) + slack * TINY).sum()
            else:
                beyond = np.cumsum(self.floats[order[::-1]])[-2::-1]
                place = (beyond > (1 - q.nominal) * (1 - error) - slack * 2 * exact.ROUNDED).sum()
            return values[order[min(place, len(order) - 1)]]

        def exact_value(_: Ints) -> list[Number]:
            (low, high), (least, most) = x.limits, found.limits
            rows = np.flatnonzero((high >= least) & (low <= most))
            numbers, reached = (
                x.exact_at(rows),
                self.probability(Event(Quantity.whole(high < least, (0, 1), x.rows))).number,
            )
            if any(map(exact.is_undefined, numbers)):
                return [np.nan]
            ranks = sorted(range(len(rows)), key=list(map(cmp_to_key(exact.compare), numbers)).__getitem__)
            sums = accumulate((chance / self.scale for chance in self.exact_at(rows[ranks])), initial=reached)
            totals = list(islice(sums, 1, None))
            surely_short = sum(exact.compare(total, q.number) < 0 for total in totals)
            maybe_short = sum(
                exact.compare(total, q.number) <= 0 and not exact.are_equal(total, q.number) for total in totals
            )
            candidates = [numbers[rank] for rank in ranks[min(surely_short, len(ranks) - 1) : maybe_short + 1]]
            number = exact.hull(*candidates)
            return [
                exact.hull(
                    number,
                    *(
                        x
                        for x in numbers
                        if x is not number and not exact.compare(x, number) and not exact.are_equal(x, number)
                    ),
                )
            ]

        found = Quantity(
            by_floats(x.nominal, -1),
            lambda: (by_floats(x.limits[0], -1), by_floats(x.limits[1], 1)),
            lambda: x.spread,
            exact_value,
            parents=[x],
        )
        return found if IN_FLOATS.get() else found.refined()


class Multinomial(Probabilities):
    """Row i has counts[i, j] points on atom j. With ``ordered`` it is one sequence with those counts."""

    def __init__(
        self,
        rows: Axis,
        counts: Ints,
        masses: Floats,
        exact_masses: Callable[[], Sequence[Number]] | None,
        ordered: bool = False,
    ) -> None:
        ordered = ordered or len(masses) == 1
        self._counts, self._n, self._ordered, self._given = counts, sum(counts[0].tolist()), ordered, exact_masses
        n, steps = self._n, np.arange(self._n + 1.0)
        if ordered or n <= (most := _FEW_IN_FLOATS if IN_FLOATS.get() else _FEW):
            tables = np.log(masses)[:, None] * steps - (0 if ordered else _log_factorials(most)[: n + 1])
            shared = 0.0 if ordered else lgamma(n + 1)
        else:  # counts are Poisson, given their sum; written so, no large terms cancel
            means = n * masses[:, None]
            tables, shared = _at_own_mean(n) - quietly(deviance, steps, means, steps - means), -_at_own_mean(n)[n]
        if len(counts) < 200:
            logs = shared + np.add.reduce(tables[np.arange(len(masses)), counts], axis=1)
        else:
            logs = sum((table.take(column) for table, column in zip(tables, counts.T, strict=True)), shared)
        error = 16 * ULP * (n + 100) * (len(masses) + 8)
        super().__init__(rows, logs, error, self._weights if exact_masses else None)

    @cached_property
    def _masses(self) -> Sequence[Number]:
        return self._given() if self._given else []

    @cached_property
    def _denominator(self) -> int:
        """That of all the masses, or 0 if fractions are too dear."""
        if not self._masses or any(map(exact.is_ball, self._masses)):
            return 0
        common = fmpz(1)
        for mass in self._masses:
            common = common.lcm(mass.q)
        return int(common) if common.bit_length() * self._n * len(self._counts) <= _MOST_BITS else 0

    @property
    def whole_sum(self) -> bool:  # type: ignore[override]
        return bool(self._denominator)

    @cached_property
    def scale(self) -> Number:
        return fmpq(fmpz(self._denominator or 1) ** self._n)

    def _weights(self, rows: Ints) -> list[Number]:
        whole = bool(self._denominator)
        factorial = lru_cache(None)(fmpz.fac_ui if whole else arb.fac_ui)
        above = np.full(len(rows), factorial(0 if self._ordered else self._n), dtype=object)
        below = np.full(len(rows), factorial(0), dtype=object)
        for mass, column in zip(self._masses, self._counts[rows].T, strict=True):
            base, (counts, index) = (
                (mass * self._denominator).p if whole else arb(mass),
                np.unique(column, return_inverse=True),
            )
            above *= np.array([base**count for count in counts.tolist()], dtype=object)[index]
            if not self._ordered:
                below *= np.array([factorial(count) for count in counts.tolist()], dtype=object)[index]
        return list(map(fmpq, above // below)) if whole else list(above / below)


_FEW, _FEW_IN_FLOATS = 30, 100_001
"""Up to which n logarithms of factorials keep all digits, and enough for a floating-point evaluation."""


@lru_cache(maxsize=2)
def _log_factorials(n: int) -> Floats:
    return np.array([lgamma(c + 1) for c in range(n + 1)])


@lru_cache(maxsize=1)
def _at_own_mean(n: int) -> Floats:
    """log P(Poisson(c) = c) for c = 0, …, n, by Stirling's series from where that is exact to rounding."""
    few, c = np.arange(1.0, _FEW + 1), np.arange(_FEW + 1.0, n + 1)
    series = (1 / 12 - (1 / 360 - (1 / 1260 - 1 / (1680 * c**2)) / c**2) / c**2) / c
    return np.concatenate(
        [[0], few * np.log(few) - few - _log_factorials(_FEW)[1:], -np.log(2 * np.pi * c) / 2 - series]
    )
