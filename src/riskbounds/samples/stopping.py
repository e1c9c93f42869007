"""The chance that an event happens at some sample size up to n.

Given the counts of the whole sample, every order of its points is equally likely, whatever the law. So the chance that
the event has happened by size t is a variable of the counts at t. It is 1 where the event happens at t, and elsewhere
the mean of the same variable at t − 1, over the point that came last.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from riskbounds.formulas import exact
from riskbounds.formulas.counting import placements
from riskbounds.formulas.events import is_event
from riskbounds.formulas.operations import TINY, ULP, widened
from riskbounds.formulas.quantity import Quantity
from riskbounds.samples.enumeration import Enumeration
from riskbounds.samples.replicates import Replicates, Subsamples
from riskbounds.samples.samples import Sample, Samples
from riskbounds.support.arrays import Ints
from riskbounds.support.progress import progress
from riskbounds.support.work import charge

_STATES_FOR_A_CALL = 400
"""So many counts, over all sizes, cost about as much as one call that the limit on enumeration counts."""
_MOST_SIZES, _MOST_POINTS, _MOST_POINTS_ON_THE_LINE = 10**6, 10**8, 4 * 10**7
"""On replicates. A point of a finite law takes 1 to 4 bytes, and one on the line takes 9."""
_UNDERFLOWS = 1e-290


@dataclass(frozen=True, eq=False)
class Ever:
    """An event that only ``cell.P`` takes. ``chance`` is a variable on ``samples``, whose mean is its probability."""

    chance: Quantity | None
    samples: Samples
    opposite: bool = False

    def __invert__(self) -> "Ever":
        return Ever(self.chance, self.samples, not self.opposite)

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise TypeError("cell.ever gives an event for cell.P alone; join conditions inside it, with & and |")

    __bool__ = __and__ = __or__ = __rand__ = __ror__ = __array__ = _refuse


def can_list_all_sizes(last: Enumeration, enumerate_up_to: int) -> bool:
    """Whether the counts of every size up to that of these samples are within the limit on enumeration."""
    n = last.problem.n
    states = max(placements(n, last.width + 1), n * _STATES_FOR_A_CALL)
    return states <= enumerate_up_to * _STATES_FOR_A_CALL


def admit_paths(replicates: Samples) -> None:
    """The points of all replicates are kept, and the claim is run once for each size."""
    n, count = replicates.problem.n, replicates.count
    most = _MOST_POINTS_ON_THE_LINE if replicates.problem.setting.continuous else _MOST_POINTS
    if n > _MOST_SIZES or n * count > most:
        raise ValueError(
            f"cell.ever follows {count:,} replicates through {n:,} sizes; n may be {_MOST_SIZES:,} at most, and n × "
            f"replicates {most:,}, so take a smaller n or fewer replicates"
        )


def chance_by_then(event_on: Callable[[Samples], Any], last: Samples) -> Quantity:
    """``event_on`` gives the event at one size."""
    indicators, ends, estimated = list[Any](), [np.zeros(1)] * 3, False
    for now in _sizes(last, progress(range(1, last.problem.n + 1), "Each sample size", "sizes")):
        x = _indicator(event_on(now), now)
        index, ways = _before(now)
        charge(250 + index.size / 20)
        if last.problem.setting.over_laws:
            indicators.append((x, index, ways))
            continue
        known = [np.broadcast_to(end, now.count) for end in (x.nominal, *x.limits)]
        if last.rows.weighted:
            indicators.append([end.astype(bool) for end in known[1:]])
        settled = ends[1] is ends[2] and (known[1] == known[2]).all()
        ends = [np.maximum(a, _mean(b, index, ways)) for a, b in zip(known[: 1 if settled else 3], ends, strict=False)]
        ends, estimated = ends * 3 if settled else ends, estimated or x.estimated
    if last.problem.setting.over_laws:
        events, *steps = zip(*indicators, strict=True)
        found = Quantity(
            np.zeros(last.count), lambda: (0.0, 1.0), rows=last.rows, parents=events, step=("ever", *steps)
        )
        found.over_laws = last.problem.setting.p.over_laws
        return found
    if not last.rows.weighted:
        return Quantity(ends[0], (ends[1], ends[2]), (0.0, 1.0), rows=last.rows, estimated=estimated)

    def exact_values(at: Ints) -> list[exact.Number]:
        low, high = (_exactly(last, [own[end] for own in indicators])[at] for end in (0, 1))
        return [a if a == b else exact.hull(a, b) for a, b in zip(low, high, strict=True)]

    low, high = widened((ends[1], ends[2]), ULP * last.problem.n * (ways.shape[1] + 2))
    low = np.where(low < _UNDERFLOWS, 0.0, low)
    high = np.minimum(high + TINY * last.problem.n * any(own[1].any() for own in indicators), 1)
    return Quantity(ends[0], (low, high), (0.0, 1.0), exact_values, last.rows, estimated=estimated)


def _sizes(last: Samples, sizes: Iterator[int]) -> Iterator[Samples]:
    """On replicates, the first t points of each."""
    if isinstance(last, Enumeration):
        yield from (last.of_size(last.problem.changed(n=t)) for t in sizes)
        return
    setting, points = last.problem.setting, _Points(last)
    counted = setting.discrete and last.count * len(setting.atoms.y) <= 2**20
    counts = np.zeros((last.count, len(setting.atoms.y) if counted else 0), np.int64)
    atoms = points.atoms
    for t in sizes:
        now = Subsamples(last.problem.changed(n=t), last.count, lambda i, t=t: (points.first(t, i), slice(t)))  # type: ignore[misc]
        if counted:
            counts[np.arange(last.count), atoms[:, t - 1]] += 1
            now.counts, now.listed = counts.copy(), setting.given or now.listed
        yield now


class _Points:
    """Those of all replicates, in few bytes."""

    def __init__(self, replicates: Samples) -> None:
        self._problem, setting = replicates.problem, replicates.problem.setting
        shape = replicates.count, replicates.problem.n
        kind = np.min_scalar_type(len(setting.atoms.y)) if setting.discrete else np.uint8
        self.atoms = np.empty(shape if setting.discrete else (0, 0), kind)
        self._x = np.empty(shape if setting.continuous else (0, 0))
        self._y = np.empty(self._x.shape, np.int8)
        for i in progress(range(replicates.count), "Drawing", "replicates"):
            sample = replicates.sample(i)
            if setting.discrete:
                self.atoms[i] = sample.atoms
            if setting.continuous:
                self._x[i], self._y[i] = sample.X[:, 0], sample.y

    def first(self, t: int, i: int) -> Sample:
        """The first t points of replicate i."""
        setting, ones = self._problem.setting, np.ones(t, np.int64)
        if setting.continuous:
            return Sample(self._problem, i, self._x[i, :t, None], self._y[i, :t].astype(np.int64), ones)
        atoms = self.atoms[i, :t].astype(np.int64)
        X, y = setting.X[setting.atoms.part[atoms]], setting.atoms.y[atoms]
        return Sample(self._problem, i, X, y, ones, None, atoms)


def _before(now: Samples) -> tuple[Ints, Ints]:
    if isinstance(now, Replicates):
        return np.arange(now.count)[:, None] * (now.problem.n > 1), np.ones((now.count, 1), np.int64)
    assert isinstance(now, Enumeration)
    return now.without_last()


def _mean(values: Any, index: Ints, ways: Ints) -> Any:
    return sum(values[own] * weights for own, weights in zip(index.T, ways.T, strict=True)) / sum(ways[0].tolist())


def _exactly(last: Samples, happens: list[Any]) -> Any:
    chances = np.array([exact.ZERO], dtype=object)
    for now, own in zip(_sizes(last, iter(range(1, last.problem.n + 1))), happens, strict=True):
        index, ways = _before(now)
        chances = np.where(own, exact.ONE, _mean(chances, index, ways.astype(object)))
    return chances


def _indicator(event: Any, now: Samples) -> Quantity:
    if not is_event(event) or (x := Quantity.of(event)).columns:
        raise TypeError(
            f"the function in cell.ever must return one event, such as now.train_error > 0.5, not {event!r}"
        )
    if x.rows and x.rows is not now.rows:
        raise TypeError("the event in cell.ever must be of the cell that it is given, which has the points so far")
    return x
