"""The chance that an event happens at some sample size up to n."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from riskbounds.formulas import build, means
from riskbounds.formulas.answers import Answers
from riskbounds.formulas.counting import placements
from riskbounds.formulas.handles import as_node
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.quantity import Event, is_event
from riskbounds.formulas.selecting import take_rows
from riskbounds.samples.enumeration import Enumeration
from riskbounds.samples.replicates import Subsamples
from riskbounds.samples.samples import Sample, Samples
from riskbounds.support.arrays import Ints
from riskbounds.support.progress import progress
from riskbounds.support.work import charge

_STATES_FOR_A_CALL = 400
"""So many counts, over all sizes, cost about as much as one call that the limit on enumeration counts."""
_MOST_SIZES, _MOST_POINTS, _MOST_POINTS_ON_THE_LINE = 10**6, 10**8, 4 * 10**7
"""On replicates. A point of a finite law takes 1 to 4 bytes, and one on the line takes 9."""


@dataclass(frozen=True, eq=False)
class Ever:
    """An event that only ``cell.P`` takes. The mean of ``chance`` under ``chances`` is its probability."""

    chance: Event
    chances: Node | None

    def __invert__(self) -> "Ever":
        return Ever(~self.chance, self.chances)

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise TypeError("cell.ever gives an event for cell.P alone; join conditions inside it, with & and |")

    __bool__ = __and__ = __or__ = __rand__ = __ror__ = __array__ = _refuse


def can_list_all_sizes(last: Enumeration) -> bool:
    """Whether the counts of every size up to that of these samples are within the limit on enumeration."""
    n = last.problem.n
    states = max(placements(n, last.width + 1), n * _STATES_FOR_A_CALL)
    return states <= last.problem.enumerate_up_to * _STATES_FOR_A_CALL


def admit_paths(replicates: Samples) -> None:
    """The points of all replicates are kept, and the claim is run once for each size."""
    n = replicates.problem.n
    count = replicates.count
    most = _MOST_POINTS_ON_THE_LINE if replicates.problem.pair.continuous else _MOST_POINTS
    if n > _MOST_SIZES or n * count > most:
        raise ValueError(
            f"cell.ever follows {count:,} replicates through {n:,} sizes; n may be {_MOST_SIZES:,} at most, and n × "
            f"replicates {most:,}, so take a smaller n or fewer replicates"
        )


def chance_by_then(event_on: Callable[[Samples], Any], last: Samples, answers: Answers) -> Node:
    """The chance that the event has happened, given the sample at the last size. ``event_on`` gives it at one size."""
    sizes = progress(range(1, last.problem.n + 1), "Each sample size", "sizes")
    if not isinstance(last, Enumeration):
        has_happened = last.whole(np.zeros(last.count), (0, 1)).node
        for now in _beginnings(last, sizes):
            charge(250 + now.count / 20)
            event = _indicator(event_on(now), now)
            event = take_rows(event, np.arange(now.count), last.rows) if event.rows else event
            has_happened = answers.settled(build.apply("maximum", has_happened, event))
        return has_happened

    def of_size(size: int) -> Enumeration:
        return last.of_size(last.problem.changed(n=size))

    def before(size: int) -> tuple[Ints, Ints]:
        return of_size(size).without_last()

    events = []
    for now in map(of_size, sizes):
        charge(250 + now.count * now.width / 20)
        events.append(answers.settled(_indicator(event_on(now), now)))
    return means.ever(events, before, last.rows, last.count)


def _beginnings(last: Samples, sizes: Iterator[int]) -> Iterator[Samples]:
    """For each size t, the first t points of each replicate."""
    pair = last.problem.pair
    points = _Points(last)
    counted = pair.discrete and last.count * len(pair.atoms.y) <= 2**20
    counts = np.zeros((last.count, len(pair.atoms.y) if counted else 0), np.int64)
    atoms = points.atoms

    def beginning(t: int, i: int) -> tuple[Sample, slice]:
        return points.first(t, i), slice(t)

    for t in sizes:
        now = Subsamples(last.problem.changed(n=t), last.count, partial(beginning, t))
        if counted:
            counts[np.arange(last.count), atoms[:, t - 1]] += 1
            now.counts, now.listed = counts.copy(), pair.given or now.listed
        yield now


class _Points:
    """Those of all replicates, in few bytes."""

    def __init__(self, replicates: Samples) -> None:
        self._problem = replicates.problem
        pair = replicates.problem.pair
        shape = replicates.count, replicates.problem.n
        kind = np.min_scalar_type(len(pair.atoms.y)) if pair.discrete else np.uint8
        self.atoms = np.empty(shape if pair.discrete else (0, 0), kind)
        self._x = np.empty(shape if pair.continuous else (0, 0))
        self._y = np.empty(self._x.shape, np.int8)
        for i in progress(range(replicates.count), "Drawing", "replicates"):
            sample = replicates.sample(i)
            if pair.discrete:
                self.atoms[i] = sample.atoms
            if pair.continuous:
                self._x[i], self._y[i] = sample.X[:, 0], sample.y

    def first(self, t: int, i: int) -> Sample:
        """The first t points of replicate i."""
        pair = self._problem.pair
        counts = np.ones(t, np.int64)
        if pair.continuous:
            X = self._x[i, :t, None]
            y = self._y[i, :t].astype(np.int64)
            return Sample(self._problem, i, X, y, counts)
        atoms = self.atoms[i, :t].astype(np.int64)
        X = pair.X[pair.atoms.part[atoms]]
        y = pair.atoms.y[atoms]
        return Sample(self._problem, i, X, y, counts, None, atoms)


def _indicator(event: Any, now: Samples) -> Node:
    """The node of what the function in ``cell.ever`` has returned, which must be one event of these samples."""
    if not is_event(event) or as_node(event).columns:
        raise TypeError(
            f"the function in cell.ever must return one event, such as now.train_error > 0.5, not {event!r}"
        )
    indicator = as_node(event)
    if indicator.rows and indicator.rows is not now.rows:
        raise TypeError("the event in cell.ever must be of the cell that it is given, which has the points so far")
    return indicator
