"""Independent samples whose variables combine: the parts that ``cell.split`` gives."""

from collections.abc import Hashable
from math import prod

import numpy as np

from riskbounds.formulas import exact
from riskbounds.formulas.axes import Axis
from riskbounds.formulas.denominators import denominator
from riskbounds.formulas.operations import Span
from riskbounds.formulas.probabilities import Probabilities
from riskbounds.formulas.quantity import IN_FLOATS, Quantity
from riskbounds.samples.enumeration import SAMPLES_FOR_A_CALL, Enumeration
from riskbounds.samples.problem import Problem
from riskbounds.samples.samples import Detail, NeedsDetail, Samples
from riskbounds.support.arrays import Ints
from riskbounds.support.work import charge

Classes = dict[Enumeration, Ints]
"""For some parts, the class of each sample. The rows of their axis are all the ways to take a class of each."""


class Parts:
    """Replicates combine one by one. Where all samples are listed, those with equal values are pooled first."""

    def __init__(self, problem: Problem, limit: int) -> None:
        self.key: Hashable = problem.cell, "parts"
        self._problem, self._most = problem, limit * SAMPLES_FOR_A_CALL
        self._samples: dict[Axis, Samples] = {}
        self._classes: dict[Axis, Classes] = {}
        self._probabilities: dict[Axis, Probabilities] = {}
        self._replicates = Axis("samples", parts=self)

    def add(self, samples: Samples) -> None:
        self._samples[samples.rows] = samples

    def probabilities(self, rows: Axis) -> Probabilities | None:
        """None on replicates."""
        if isinstance(own := self._samples.get(rows), Enumeration):
            return own.probabilities
        if rows.weighted and rows not in self._probabilities:
            factors = [(part.probabilities, labels) for part, labels in self._classes[rows].items()]
            self._probabilities[rows] = factors[0][0].jointly(rows, factors)
        return self._probabilities.get(rows)

    def joined(self, inputs: list[Quantity]) -> list[Quantity]:
        """The same quantities, with the variables on one axis."""
        if not any(x.rows and x.rows.weighted for x in inputs):
            return [_moved(x, slice(None), self._replicates) if x.rows else x for x in inputs]
        if not all(x.rows.weighted for x in inputs if x.rows):
            self._take_replicates()
        inputs = [self._pooled(x) if x.rows in self._samples else x for x in inputs]
        rows = self._finest([x.rows for x in inputs if x.rows])
        return [_moved(x, self._index(x.rows, rows), rows) if x.rows else x for x in inputs]

    def _take_replicates(self) -> None:
        self._problem.admit_replicates()
        raise NeedsDetail(self.key, Detail.RANDOM)

    def _axis(self, classes: Classes) -> Axis:
        if (count := prod(int(labels.max()) + 1 for labels in classes.values())) > self._most:
            self._take_replicates()
        charge(100 + count / 5)
        self._classes[rows := Axis("samples", True, self)] = classes
        return rows

    def _pooled(self, x: Quantity) -> Quantity:
        """A variable of one part, with a row for each of its values. Equal floats may hide different numbers."""
        part = self._samples[x.rows]  # type: ignore[index]
        assert isinstance(part, Enumeration)
        values = np.arange(part.count) if x.over_laws else x.nominal
        labels = _labels(*np.reshape(values, (part.count, -1)).T)
        rows, firsts = self._axis({part: labels}), _firsts(labels)
        if len(firsts) == part.count or IN_FLOATS.get() or _floats_tell_apart(x):
            return _moved(x, firsts, rows)
        order, width = np.argsort(labels, kind="stable"), len(x) if x.columns else 1
        starts = np.searchsorted(labels[order], np.arange(len(firsts) + 1))

        def limits() -> Span:
            low, high = (end[order] for end in x.limits)
            return np.minimum.reduceat(low, starts[:-1]), np.maximum.reduceat(high, starts[:-1])

        def exact_values(at: Ints) -> list[exact.Number]:
            members = (x.exact_at(order[starts[i] : starts[i + 1]] * width + j) for i, j in np.c_[divmod(at, width)])
            return [own[0] if all(exact.are_equal(own[0], one) for one in own) else exact.hull(*own) for own in members]

        return Quantity(x.nominal[firsts], limits, lambda: x.range, exact_values, rows, x.columns, [x])

    def _finest(self, axes: list[Axis]) -> Axis:
        """An axis whose classes split those of all these."""
        classes: Classes = {}
        for part, labels in (one for rows in axes for one in self._classes[rows].items()):
            if classes.setdefault(part, labels) is not labels:
                both = _labels(classes[part], labels)
                classes[part] = next((own for own in (classes[part], labels) if own.max() == both.max()), both)
        for rows in axes:
            if all(self._classes[rows].get(part) is labels for part, labels in classes.items()):
                return rows
        return self._axis(classes)

    def _index(self, coarse: Axis, fine: Axis) -> Ints:
        """The row of the first axis that each row of the second lies in."""
        classes, index = self._classes[fine], np.zeros((), np.int64)
        for part, labels in self._classes[coarse].items():
            shape = [-1 if one is part else 1 for one in classes]
            index = index * (labels.max() + 1) + labels[_firsts(classes[part])].reshape(shape)
        return np.broadcast_to(index, [labels.max() + 1 for labels in classes.values()]).ravel()


def _moved(x: Quantity, index: Ints | slice, rows: Axis) -> Quantity:
    if x.rows is rows:
        return x
    found = x.taken(index, rows, x.columns, lambda: x.range)
    found.sums_to_one = x.sums_to_one
    return found


def _labels(*columns: np.typing.NDArray[np.number]) -> Ints:
    """Equal for the rows that agree in all columns, and counted from 0."""
    labels = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        values, own = np.unique(column, return_inverse=True)
        labels = labels * len(values) + own
        if labels.max() > 2**31 or column is columns[-1]:
            labels = np.unique(labels, return_inverse=True)[1]
    return labels


def _firsts(labels: Ints) -> Ints:
    found = np.empty(labels.max() + 1, np.int64)
    found[labels[::-1]] = np.arange(len(labels))[::-1]
    return found


def _floats_tell_apart(x: Quantity) -> bool:
    low, high = x.limits
    return low is high or (not x.from_floats and 0 < (common := denominator(x)) and np.max(high - low) * common < 0.25)
