"""Independent samples whose variables combine: the parts that ``cell.split`` gives."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from riskbounds.formulas import means
from riskbounds.formulas.axes import Axis
from riskbounds.formulas.evaluators.floats import firsts
from riskbounds.formulas.nodes import FLOAT, Node, node
from riskbounds.formulas.selecting import take_rows
from riskbounds.samples.detail import Detail, NeedsDetail
from riskbounds.samples.enumeration import SAMPLES_FOR_A_CALL, Enumeration
from riskbounds.samples.problem import Problem
from riskbounds.samples.samples import Samples
from riskbounds.support.arrays import Ints
from riskbounds.support.work import charge

Classes = dict[Enumeration, Ints]
"""For some parts, the class of each sample. The rows of their axis are all the ways to take a class of each."""


class Parts:
    """Replicates combine one by one. Where all samples are listed, those with equal values are pooled first."""

    def __init__(self, problem: Problem) -> None:
        self.key: Hashable = problem.key, "parts"
        self._problem = problem
        self._samples: dict[Axis, Samples] = {}
        self._classes: dict[Axis, Classes] = {}
        self._chances: dict[Axis, Node] = {}
        self._replicates = Axis("samples", parts=self)

    def add(self, samples: Samples) -> None:
        """Note the samples of one more part."""
        self._samples[samples.rows] = samples

    def chances(self, rows: Axis) -> Node | None:
        """The probability of each row of the axis. None on replicates."""
        part = self._samples.get(rows)
        if isinstance(part, Enumeration):
            return part.chances
        if rows.weighted and rows not in self._chances:
            classes = self._classes[rows]
            self._chances[rows] = means.joint([part.chances for part in classes], list(classes.values()), rows)
        return self._chances.get(rows)

    def joined(self, operands: Sequence[Node]) -> list[Node]:
        """The same nodes, with the variables on one axis."""
        axes = [x.rows for x in operands if x.rows]
        if not any(rows.weighted for rows in axes):
            return [_moved(x, np.arange(x.shape[0]), self._replicates) if x.rows else x for x in operands]
        if not all(rows.weighted for rows in axes):
            self._take_replicates()
        pooled = [self._pooled(x) if x.rows in self._samples else x for x in operands]
        finest = self._finest([x.rows for x in pooled if x.rows])
        return [_moved(x, self._index(x.rows, finest), finest) if x.rows else x for x in pooled]

    def _take_replicates(self) -> None:
        """End this run of the claim, and have the next one draw replicates for all parts."""
        self._problem.admit_replicates()
        raise NeedsDetail(self.key, Detail.RANDOM)

    def _axis(self, classes: Classes) -> Axis:
        """A new axis, with a row for each way to take one class of each part, if that can be afforded."""
        count = prod(int(labels.max()) + 1 for labels in classes.values())
        if count > self._problem.enumerate_up_to * SAMPLES_FOR_A_CALL:
            self._take_replicates()
        charge(100 + count / 5)
        rows = Axis("samples", weighted=True, parts=self)
        self._classes[rows] = classes
        return rows

    def _pooled(self, x: Node) -> Node:
        """A variable of one part, with a row for each of its values."""
        assert x.rows
        part = self._samples[x.rows]
        assert isinstance(part, Enumeration)
        labels = _labels(*self._problem.pair.labels_of_rows(x).T)
        rows = self._axis({part: labels})
        representatives = firsts(labels)
        if len(representatives) == part.count or self._floats_tell_apart(x):
            return _moved(x, representatives, rows)
        pooled = node("pooled", (x,), labels, rows, x.columns, (len(representatives), x.shape[1]))
        return replace(pooled, sums_to_one=x.sums_to_one)

    def _floats_tell_apart(self, x: Node) -> bool:
        """Whether equal floats of a variable stand for equal numbers."""
        evaluator = self._problem.evaluator
        _, low, high = evaluator.enclosures(x)
        if low is high:
            return True
        common = 0 if x.rests_on & FLOAT else evaluator.denominator(x)
        return bool(common and np.max(high - low) * common < 0.25)

    def _finest(self, axes: list[Axis]) -> Axis:
        """An axis whose classes split those of all these."""
        classes: Classes = {}
        for rows in axes:
            for part, labels in self._classes[rows].items():
                classes[part] = _refined(classes.get(part, labels), labels)
        for rows in axes:
            if all(self._classes[rows].get(part) is labels for part, labels in classes.items()):
                return rows
        return self._axis(classes)

    def _index(self, coarse: Axis, fine: Axis) -> Ints:
        """The row of the first axis that each row of the second lies in."""
        classes = self._classes[fine]
        index = np.zeros((), np.int64)
        for part, labels in self._classes[coarse].items():
            shape = [-1 if other is part else 1 for other in classes]
            index = index * (labels.max() + 1) + labels[firsts(classes[part])].reshape(shape)
        return np.broadcast_to(index, [labels.max() + 1 for labels in classes.values()]).ravel()


def _moved(x: Node, index: Ints, rows: Axis) -> Node:
    """The variable on another axis. Row i of that has the row ``index[i]`` of x."""
    return x if x.rows is rows else take_rows(x, index, rows)


def _refined(first: Ints, second: Ints) -> Ints:
    """Labels whose classes split those of both. They are one of the two, if that will do."""
    if first is second:
        return first
    both = _labels(first, second)
    return next((labels for labels in (first, second) if labels.max() == both.max()), both)


def _labels(*columns: Any) -> Ints:
    """Equal for the rows that agree in all columns, and counted from 0."""
    labels = np.zeros(len(columns[0]), np.int64)
    for place, column in enumerate(columns, 1):
        values, ranks = np.unique(column, return_inverse=True)
        labels = labels * len(values) + ranks
        if labels.max() > 2**31 or place == len(columns):
            labels = np.unique(labels, return_inverse=True)[1]
    return labels
