"""One verdict for a claim along a free variable: a tail along its curve."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from riskbounds.formulas.events import Comparison
from riskbounds.formulas.floats import noting_floats
from riskbounds.formulas.known import PLAIN
from riskbounds.samples.samples import Detail, in_enough_detail
from riskbounds.verdicts import limits, widths
from riskbounds.verdicts.cell import Cell, Trial
from riskbounds.verdicts.claim import Along
from riskbounds.verdicts.forecast import needed
from riskbounds.verdicts.grid import CHANCE, FARTHEST_EXACT, LOOSEST, grid
from riskbounds.verdicts.judge import Row, described, verdict
from riskbounds.verdicts.plain_floats import allowing_for_plain_floats, with_other_roundings
from riskbounds.verdicts.sharing import SharedEstimates
from riskbounds.verdicts.source import Source

_NEAR = 1.1
"""Bounds within this factor count as the same place on the curve."""

_SETTLED = ("holds", "vacuous")

Series = tuple[str, int]
"""An inequality of the claim: its case, and its place among those of that case."""


@dataclass(eq=False)
class _Point:
    value: float
    row: Row
    is_tail: bool
    events: int | None
    blurred: bool
    """Whether it is unresolved only because the replicates leave open on which of them the event happened."""
    width: widths.Width | None


def judge_along(
    statement: Callable[..., Iterable[Comparison]], along: Along, source: Source, level: float
) -> list[Row]:
    """A row for each inequality of the statement, with the rows of its curve under ``points``.

    If that holds on a part of a range that was asked for, each side that is left of the range gets a further row.
    """
    curve = _Curve(statement, along, source, level)
    return in_enough_detail(curve.rows, curve.details)


def least_bound(replicates: int, level: float) -> float:
    """The least bound that so many replicates would confirm for a tail a quarter as large, or else CHANCE."""
    bound = 1.0
    for _ in range(12):
        bound = _usual_limit(bound / 4, replicates, level)
    return min(bound, CHANCE)


def _usual_limit(frequency: float, replicates: int, level: float) -> float:
    """The upper limit of a band that is a claim's third estimate."""
    return limits.band(frequency, frequency, replicates, level / 24)[1]


@dataclass(eq=False)
class _Curve:
    statement: Callable[..., Iterable[Comparison]]
    along: Along
    source: Source
    level: float
    details: dict[Hashable, Detail] = field(default_factory=dict)

    def rows(self) -> list[Row]:
        values, least = self._grid()
        cell = Cell(self.source, trial := Trial(SharedEstimates(self.level), self.details))
        found: dict[Series, list[_Point]] = defaultdict(list)
        for value in values:
            with noting_floats() as floats:
                asserted = dict(self._run(cell, trial, value))
            reruns = list(with_other_roundings(partial(self._again, value), floats))
            for series, inequality in asserted.items():
                found[series].append(point := self._point(value, inequality))
                others = [rerun.get(series) for rerun in reruns]
                point.row = allowing_for_plain_floats(point.row, inequality, others, self.source.n)
        shared: Row = {"method": "monte_carlo" if trial.sampled else "exact", "along": self.along.name}
        shared |= {"premises": trial.premises}
        shared |= {"replicates": self.source.replicates, "level": self.level} if trial.sampled else {}
        rows = []
        trial.cells.clear()  # they refer to the trial, and that cycle would keep their arrays
        for series, points in found.items():
            quantiles = widths.width_columns([point.width for point in points])  # these take the last shares
            for point, columns in zip(points, quantiles, strict=True):
                point.row |= columns | {"at": point.value, "events": point.events}
            deciding, covered, rests = _divided(points, least * trial.sampled, self.along.asked)
            rows.append(row := _summary(points, deciding, covered) | shared)
            if trial.sampled and row["verdict"] == "unresolved":
                row |= self._needed(values, series, {point.value for point in covered})
            if self.along.asked and row["verdict"] in _SETTLED:
                rows += [_rest(rest, row) | shared for rest in rests if rest]
        return rows

    def _grid(self) -> tuple[list[float], float]:
        """The values, and the least bound that is to be resolved."""
        quick, careful = (Trial(SharedEstimates(self.level), self.details, probing=True) for _ in range(2))

        def bound(value: float) -> float:
            """In plain floats, unless they overflow."""
            with suppress(ArithmeticError), np.errstate(all="ignore"), _setting(PLAIN, True):
                if (found := self._bound(quick, value)) is None or np.isfinite(found):
                    return np.nan if found is None else found
            return np.nan if (found := self._bound(careful, value)) is None else found

        for share in (0, 0.5, 1):  # to learn whether it samples
            bound(self.along.span.at(share))
        least = least_bound(self.source.replicates, self.level) if quick.sampled or careful.sampled else 0.0
        return grid(self.along.span, bound, least, whole_range=self.along.asked), least

    def _bound(self, trial: Trial, value: float) -> float | None:
        """That of the first tail, if it is known without samples."""
        cell = trial.cells.get(self.source.key) or Cell(self.source, trial)
        right = next((one.right for _, one in self._run(cell, trial, value) if _is_tail(one)), None)
        return None if right is None or right.estimated or right.from_replicates else float(right.refined().nominal)

    def _run(self, cell: Cell, trial: Trial, value: float) -> Iterator[tuple[Series, Comparison]]:
        trial.statistics.clear()
        found = list(self.statement(cell, **{self.along.name: value}))
        seen = Counter[str]()
        for inequality in found:
            yield (inequality.case, seen[inequality.case]), inequality
            seen[inequality.case] += 1

    def _again(self, value: float) -> dict[Series, Comparison]:
        trial = Trial(SharedEstimates(self.level), self.details)
        return dict(self._run(Cell(self.source, trial), trial, value))

    def _point(self, value: float, inequality: Comparison) -> _Point:
        row = described(inequality)
        if not _is_tail(inequality):
            return _Point(value, row, False, None, False, None)
        indicator = inequality.left.chance_of[1].quantity
        sampled, (surely, possibly) = inequality.left.estimated and not indicator.rows.weighted, indicator.limits
        blurred = (
            sampled
            and row["verdict"] == "unresolved"
            and (surely != possibly).any()
            and _usual_limit(row["left"], len(surely), self.level) <= row["right_low"]
        )
        events = int(indicator.nominal.sum()) if sampled else None
        return _Point(value, row, True, events, bool(blurred), widths.Width.of(inequality, sampled))

    def _needed(self, values: list[float], series: Series, covered: set[float]) -> Row:
        """For these values. More replicates also lengthen the grid."""

        def forecast(more: tuple[float, float]) -> Comparison:
            cell = Cell(self.source, trial := Trial(SharedEstimates(self.level, more), self.details))
            found = [dict(self._run(cell, trial, value))[series] for value in values if value in covered]
            return max(found, key=lambda one: (verdict(one) == "violated", verdict(one) == "unresolved"))

        return needed(forecast, self.source)


@contextmanager
def _setting(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def _is_tail(inequality: Comparison) -> bool:
    """Whether it bounds a probability from above."""
    return inequality.left.chance_of is not None and "<" in inequality.relation


def _resolvable(points: list[_Point], least: float, asked: bool) -> list[_Point]:
    """Those that must all hold if the curve is to. All limits hold at once, so the choice may look at the samples.

    A tail is covered down to the least bound. Towards a bound of 1, it is covered until its threshold is blurred.
    """
    if not all(point.is_tail for point in points):
        return points
    ranked = sorted(points, key=lambda point: point.row["right"])
    least, loosest = (least, _NEAR * LOOSEST) if least else (0 if asked else FARTHEST_EXACT, np.inf)
    covered = [point for point in ranked if least / _NEAR <= point.row["right"] <= loosest]
    covered = covered or [point for point in ranked if point.row["right"] >= least / _NEAR][:1] or ranked[-1:]
    for place, point in enumerate(covered):
        told = any(one.row["verdict"] != "vacuous" for one in covered[:place])
        if point.blurred and told and point.row["right"] > _NEAR * CHANCE:
            return [one for i, one in enumerate(covered) if i < place or _is_open(one)]
    return covered


def _is_open(point: _Point) -> bool:
    return point.row["verdict"] == "unresolved" and not point.blurred


def _divided(
    points: list[_Point], least: float, asked: bool
) -> tuple[_Point, list[_Point], tuple[list[_Point], list[_Point]]]:
    """The point that decides; the stretch around it of which its verdict speaks; and the points below and above that.

    A violation counts wherever it is found. Unless the whole range was asked for, the grid is too coarse beyond its
    finest part for anything else to be said there.
    """
    resolvable, ranked = _resolvable(points, least, asked), sorted(points, key=lambda point: point.value)
    telling = [point for point in resolvable if point.row["verdict"] != "vacuous"]
    violated = [point for point in points if point.row["verdict"] == "violated"]
    unresolved = [point for point in telling if point.row["verdict"] == "unresolved"]
    held = [point for point in points if point.row["verdict"] == "holds" and asked]
    deciding = max(
        violated or unresolved or telling or held or [min(resolvable, key=_distance_from_chance)], key=_closeness
    )
    place = ranked.index(deciding)
    breaks = [
        i
        for i, point in enumerate(ranked)
        if point not in resolvable and not (asked and point.row["verdict"] != "unresolved")
    ]
    start = max((i + 1 for i in breaks if i < place), default=0)
    stop = min((i for i in breaks if i > place), default=len(ranked))
    return deciding, ranked[start:stop], (ranked[:start], ranked[stop:])


def _rest(points: list[_Point], first: Row) -> Row:
    """The row of a side of the range that the first row does not cover. It shows the value that is next to those."""
    above = points[0].value > first["covers_to"]
    row = points[0 if above else -1].row | dict.fromkeys(["rate", "events", *widths.COLUMNS])
    covers = (first["covers_to"], points[-1].value) if above else (points[0].value, first["covers_from"])
    return row | {"covers_from": covers[0], "covers_to": covers[1], "values_covered": len(points), "points": []}


def _summary(points: list[_Point], deciding: _Point, covered: list[_Point]) -> Row:
    telling = [point for point in covered if point.row["verdict"] != "vacuous"]
    rate = next((point.row["rate"] for point in points if point.row["right"] == CHANCE), None)
    row = deciding.row | {"rate": rate, "covers_from": covered[0].value, "covers_to": covered[-1].value}
    row["points"] = [point.row | {"covered": point in covered} for point in points]
    row |= dict.fromkeys(widths.COLUMNS) | {"values_covered": len(covered)}
    if deciding.is_tail and telling:
        bounds, seen = [one.row["right"] for one in telling], [one.events for one in telling if one.events is not None]
        row |= {"least_bound": min(bounds), "largest_bound": max(bounds), "events": max(seen, default=None)}
        usual = min(telling, key=_distance_from_chance)
        row |= {name: usual.row.get(name) for name in widths.COLUMNS}
    return row


def _distance_from_chance(point: _Point) -> float:
    return abs(point.row["log_right"] - np.log(CHANCE))


def _closeness(point: _Point) -> tuple[float, float]:
    return point.row["ratio"], point.row["ratio_high"]
