"""One verdict for a claim along a free variable: a tail along its curve."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from riskbounds.formulas.answers import Answers
from riskbounds.formulas.nodes import ESTIMATE, REPLICATES, Node, in_order
from riskbounds.formulas.quantity import Comparison
from riskbounds.samples.closed_form import AnyProblem
from riskbounds.samples.detail import Detail, in_enough_detail
from riskbounds.samples.samples import Samples
from riskbounds.verdicts import CHANCE, limits, widths
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.claim import Along
from riskbounds.verdicts.forecast import needed
from riskbounds.verdicts.grid import FARTHEST_EXACT, LOOSEST, grid
from riskbounds.verdicts.judge import Row, described, verdict
from riskbounds.verdicts.plain_floats import allowing_for_plain_floats, sides_of, with_other_roundings
from riskbounds.verdicts.sharing import SharedEstimates
from riskbounds.verdicts.trace import Trace

_NEAR = 1.1
"""Bounds within this factor count as the same place on the curve."""

_SETTLED = ("holds", "vacuous")

Series = tuple[str, int]
"""An inequality of the claim: its case, and its place among those of that case."""


@dataclass(eq=False)
class _Point:
    """One inequality, judged at one value of the free variable."""

    value: float
    row: Row
    is_tail: bool
    events: int | None
    blurred: bool
    """Whether it is unresolved only because the replicates leave open on which of them the event happened."""
    width: widths.Width | None


def judge_along(
    statement: Callable[..., Iterable[Comparison]], along: Along, problem: AnyProblem, level: float
) -> list[Row]:
    """A row for each inequality of the statement, with the rows of its curve under ``points``.

    If that holds on a part of a range that was asked for, each side that is left of the range gets a further row.
    """
    curve = _Curve(statement, along, problem, level)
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


class _ForItsBound(Trace):
    """A run of which only the bound will be worked out."""

    def follow(self, event_on: Callable[[Samples], Any], last: Samples) -> Node:
        """The bound does not need ``cell.ever``, so an event that never happens stands in for it."""
        return last.whole(np.zeros(last.count), (0, 1)).node


@dataclass(eq=False)
class _Curve:
    """The runs of one claim along its free variable. They share what they find of the detail that is needed."""

    statement: Callable[..., Iterable[Comparison]]
    along: Along
    problem: AnyProblem
    level: float
    details: dict[Hashable, Detail] = field(default_factory=dict)

    def rows(self) -> list[Row]:
        """Judge the claim at each value of the grid, and sum up each of its inequalities."""
        values, least = self._grid()
        trace = self._trace()
        curves = defaultdict[Series, list[_Point]](list)
        for value in values:
            for series, point in self._points(trace, value):
                curves[series].append(point)
        trace.close()
        shared: Row = {"method": "exact", "along": self.along.name, "premises": trace.premises}
        if trace.sampled:
            shared |= {"method": "monte_carlo", "replicates": self.problem.replicates, "level": self.level}
        rows = []
        for series, points in curves.items():
            quantiles = widths.width_columns([point.width for point in points])  # these take the last shares
            for point, columns in zip(points, quantiles, strict=True):
                point.row |= columns | {"at": point.value, "events": point.events}
            deciding, covered, rests = _divided(points, least * trace.sampled, self.along.asked)
            row = _summary(points, deciding, covered) | shared
            if trace.sampled and row["verdict"] == "unresolved":
                row |= self._needed(values, series, {point.value for point in covered})
            rows.append(row)
            if self.along.asked and row["verdict"] in _SETTLED:
                rows += [_rest(rest, row) | shared for rest in rests if rest]
        return rows

    def _trace(self, kind: type[Trace] = Trace, more: tuple[float, float] = (1, 1), direction: int = 0) -> Trace:
        """A new run, in which estimates that recur along the curve share their level."""
        law = self.problem.evaluator
        return kind(Answers(law, direction), SharedEstimates(law, self.level, more), self.details)

    def _run(self, trace: Trace, value: float) -> dict[Series, Comparison]:
        """What the claim asserts at one value. All values share the cells of a trace."""
        trace.asked.clear()
        cell = trace.cells.get(self.problem.key) or Cell(self.problem, trace)
        asserted, seen = {}, Counter[str]()
        for inequality in self.statement(cell, **{self.along.name: value}):
            asserted[inequality.case, seen[inequality.case]] = inequality
            seen[inequality.case] += 1
        return asserted

    def _grid(self) -> tuple[list[float], float]:
        """The values, and the least bound that is to be resolved."""
        trace = self._trace(_ForItsBound)
        bound = partial(self._bound, trace)
        for share in (0, 0.5, 1):  # to learn whether it samples
            bound(self.along.span.at(share))
        least = least_bound(self.problem.replicates, self.level) if trace.sampled else 0.0
        values = grid(self.along.span, bound, least, whole_range=self.along.asked)
        trace.close()
        return values, least

    def _bound(self, trace: Trace, value: float) -> float:
        """That of the first tail, in plain floats unless they overflow. NaN if it rests on replicates, or on tails."""
        bound = next((tail.right.node for tail in self._run(trace, value).values() if _is_tail(tail)), None)
        if bound is None or bound.rests_on & (ESTIMATE | REPLICATES):
            return np.nan
        if not bound.is_constant and any(x.kind in ("probability", "quantile") for x in in_order([bound])):
            return np.nan
        law = self.problem.evaluator
        rough = float(law.rough.value(bound))
        if np.isfinite(rough):
            return rough
        law.enclosures.refine(bound)
        return float(law.value(bound))

    def _points(self, trace: Trace, value: float) -> Iterator[tuple[Series, _Point]]:
        """Each inequality that the claim asserts at this value, judged under every rounding of its constants."""
        trace.answers.has_rounded = False
        asserted = self._run(trace, value)
        reruns = []
        if trace.answers.has_rounded:
            reruns = with_other_roundings(
                lambda direction: self._run(self._trace(direction=direction), value),
                asserted,
                lambda inequalities: sides_of(inequalities.values()),
            )
        for series, inequality in asserted.items():
            point = self._point(value, inequality)
            others = [rerun.get(series) for rerun in reruns]
            point.row = allowing_for_plain_floats(point.row, inequality, others, self.problem.n)
            yield series, point

    def _point(self, value: float, inequality: Comparison) -> _Point:
        """The verdict on one inequality. For a tail, it comes with the width of the bound."""
        row = described(inequality)
        if not _is_tail(inequality):
            return _Point(value, row, False, None, False, None)
        law = self.problem.evaluator
        indicator = inequality.left.chance_of.event.node
        if indicator.rows.weighted:
            return _Point(value, row, True, None, False, widths.width_of(inequality, sampled=False))
        surely, possibly = law.limits(indicator)
        blurred = (
            row["verdict"] == "unresolved"
            and (surely != possibly).any()
            and _usual_limit(row["left"], len(surely), self.level) <= row["right_low"]
        )
        events = int(law.floats(indicator).sum())
        return _Point(value, row, True, events, bool(blurred), widths.width_of(inequality, sampled=True))

    def _needed(self, values: list[float], series: Series, covered: set[float]) -> Row:
        """For these values. More replicates also lengthen the grid."""

        def forecast(more: tuple[float, float]) -> Comparison:
            trace = self._trace(more=more)
            inequalities = [self._run(trace, value)[series] for value in values if value in covered]
            trace.close()
            return max(inequalities, key=_severity)

        return needed(forecast, self.problem)


def _severity(inequality: Comparison) -> int:
    """A violation ranks above what is unresolved, and that above what holds."""
    return {"violated": 2, "unresolved": 1}.get(verdict(inequality), 0)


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
        told = any(earlier.row["verdict"] != "vacuous" for earlier in covered[:place])
        if point.blurred and told and point.row["right"] > _NEAR * CHANCE:
            return [other for i, other in enumerate(covered) if i < place or _is_open(other)]
    return covered


def _is_open(point: _Point) -> bool:
    """Whether it is unresolved for another reason than a blurred threshold."""
    return point.row["verdict"] == "unresolved" and not point.blurred


def _divided(
    points: list[_Point], least: float, asked: bool
) -> tuple[_Point, list[_Point], tuple[list[_Point], list[_Point]]]:
    """The point that decides; the stretch around it of which its verdict speaks; and the points below and above that.

    A violation counts wherever it is found. Unless the whole range was asked for, the grid is too coarse beyond its
    finest part for anything else to be said there.
    """
    resolvable = _resolvable(points, least, asked)
    ranked = sorted(points, key=lambda point: point.value)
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
    """The row of the deciding point, with the stretch that its verdict covers and the rows of all points."""
    telling = [point for point in covered if point.row["verdict"] != "vacuous"]
    rate = next((point.row["rate"] for point in points if point.row["right"] == CHANCE), None)
    row = deciding.row | {"rate": rate, "covers_from": covered[0].value, "covers_to": covered[-1].value}
    row["points"] = [point.row | {"covered": point in covered} for point in points]
    row |= dict.fromkeys(widths.COLUMNS) | {"values_covered": len(covered)}
    if deciding.is_tail and telling:
        bounds = [point.row["right"] for point in telling]
        seen = [point.events for point in telling if point.events is not None]
        row |= {"least_bound": min(bounds), "largest_bound": max(bounds), "events": max(seen, default=None)}
        usual = min(telling, key=_distance_from_chance)
        row |= {name: usual.row.get(name) for name in widths.COLUMNS}
    return row


def _distance_from_chance(point: _Point) -> float:
    """How far its bound is from ``CHANCE``, on the scale of logarithms."""
    return abs(point.row["log_right"] - np.log(CHANCE))


def _closeness(point: _Point) -> tuple[float, float]:
    """It is larger, the nearer the inequality comes to failing."""
    return point.row["ratio"], point.row["ratio_high"]
