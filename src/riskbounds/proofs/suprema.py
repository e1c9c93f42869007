"""A bracket on the supremum of a quantity over a domain, and a proof or a counterexample for a claim."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, product
from typing import NamedTuple

import numpy as np

from riskbounds.formulas.build import apply
from riskbounds.formulas.evaluators.floats import InFloats
from riskbounds.formulas.leaves import number
from riskbounds.formulas.nodes import Node, Undefined
from riskbounds.proofs import evidence
from riskbounds.proofs.bounding import Goal, Search
from riskbounds.proofs.cases import Splitter
from riskbounds.proofs.domain import Candidate, Point, near, simplest
from riskbounds.proofs.evidence import Part
from riskbounds.proofs.question import Question
from riskbounds.proofs.slack import Slack, least_slack
from riskbounds.support.arrays import Floats
from riskbounds.support.files import Failure
from riskbounds.support.progress import Gauge
from riskbounds.verdicts.judge import Row, Sides
from riskbounds.verdicts.tracing import Assertion

USUAL_WORK = 5e10
"""About a minute."""
_WORK_BEFORE_AN_ASCENT, _WORK_BEFORE_THE_FORM = 1e8, 5e7
_MANY_OUTCOMES, _MOST_CORNERS = 5, 24
_LEAST_SCORE, _ROUGH = 1e-12, 1e-9
_LEAST_GAP = 1e-12
"""Of a bracket, as a share of the terms of the quantity."""


class Bracket(NamedTuple):
    """The supremum lies between ``low`` and ``high``."""

    low: float
    high: float
    witness: Point | None
    """The point that gives ``low``, if any was found to have a value."""
    evaluations: int
    parts: list[Part]
    remaining: list[Search]


class Conclusion(NamedTuple):
    """What an attempt to prove a claim on a domain has established."""

    verdict: str
    """Empty if the bounds show that the claim asserts nothing of any law."""
    low: float
    high: float
    """The most by which the smaller side of an inequality passes the larger lies between these."""
    counterexample: Point | None
    rows: list[Row]
    """The engine's verdicts on the counterexample."""
    remaining: list[Search]
    evaluations: int
    vacuous: bool
    """Whether the bound says nothing on the laws that came closest to failing, nor on any other that was tried."""
    partial: bool
    """Whether there may be laws at which a side has no value. Nothing is proved of those."""
    conditional: bool
    """Whether the claim branches on the law."""
    parts: list[Part]
    slack: Slack | None
    """None if the claim is refuted, or if no law was found at which it has one."""


class _Searches:
    """Those of all assertions of a question, with their budget. Without a number of evaluations, it is one of work."""

    def __init__(self, question: Question, evaluations: int | None) -> None:
        self._question = question
        self._evaluations = evaluations
        self.of_parts: list[list[Search]] = []
        self.parts: list[Part] = []

    def add(self, assertion: Assertion, x: Node, goal: Goal) -> None:
        """Begin to bound x under the conditions of the assertion."""
        inequality, conditions = assertion
        splitter = Splitter(self._question.formulas, self._question.domain, conditions, goal)
        cases = splitter.split(x)
        self.parts.append(Part(inequality.left.node, inequality.relation, inequality.right.node, conditions, cases))
        self.of_parts.append(splitter.searches)

    def __iter__(self) -> Iterator[Search]:
        return (search for searches in self.of_parts for search in searches)

    @property
    def evaluations(self) -> int:
        return sum(search.evaluations for search in self)

    @property
    def work(self) -> float:
        return self._question.work + sum(search.work for search in self)

    @property
    def high(self) -> float:
        return max((search.high for search in self), default=-np.inf)

    @property
    def best(self) -> Candidate | None:
        return max(filter(None, (search.best for search in self)), key=lambda best: best.value, default=None)

    @property
    def closest(self) -> list[Candidate]:
        return [search.best for search in self if search.best]

    @property
    def remaining(self) -> list[Search]:
        return [search for search in self if len(search.highs)]

    @property
    def is_worth_an_ascent(self) -> bool:
        """At once if the domain is large. On a small one the bounds give good lower ends too, for less at first."""
        sizes = self._question.domain.sizes
        return sum(sizes) >= _MANY_OUTCOMES or self.work >= _WORK_BEFORE_AN_ASCENT

    def rounds(self, gauge: Gauge) -> Iterator[float]:
        """The evaluations that are left, before each round."""
        while True:
            gauge.share = self.evaluations / self._evaluations if self._evaluations else self.work / USUAL_WORK
            if gauge.share >= 1:
                return
            yield self._evaluations - self.evaluations if self._evaluations else np.inf


def supremum(question: Question, tolerance: float, evaluations: int | None, gauge: Gauge) -> Bracket:
    """Of the left sides of the question's inequalities."""
    searches = _Searches(question, evaluations)
    for assertion in question.assertions:
        searches.add(assertion, assertion.inequality.left.node, Goal())
    parts = searches.parts[: len(question.stated)]
    scale = max((search.scale for search in searches), default=0)

    def value(point: Point) -> float:
        return max((row["left_low"] for row in question.rows(point) or ()), default=-np.inf)

    def bar(low: float, share: float = 1) -> float:
        if low > -np.inf:
            return low + share * max(tolerance * abs(low), _LEAST_GAP * min(scale, 1e3))
        return low

    climbed: list[Point] = []
    """The point at which the ascent has ended, once it has run."""
    for left in searches.rounds(gauge):
        best = searches.best
        if not climbed and searches.is_worth_an_ascent:
            climbed.append(question.climbed(_left_side, best))
        level = bar(max([best.value if best else -np.inf, *map(value, climbed)]), 0.9)
        highest_first = sorted(searches.remaining, key=lambda search: -search.high)
        if not any(search.refine(level, left) for search in highest_first):
            break
    high = searches.high
    candidate = searches.best or next(map(highest_region, searches.remaining), None)
    tried = [*(near(candidate) if candidate else ()), *climbed]
    if not tried:
        return Bracket(-np.inf, high, None, searches.evaluations, parts, searches.remaining)
    witness = next((point for point in tried if bar(value(point)) >= high), None)
    if witness is None:
        witness = max([*tried, question.climbed(_left_side, candidate)], key=value)
    least = value(witness)

    def serves_as_well(point: Point) -> bool:
        roughly = question.scored(_value, point)
        if roughly < least - _ROUGH * abs(least) and bar(roughly + _ROUGH * abs(roughly)) < high:
            return False
        return question.domain.allows(point) and (value(point) >= least or bar(value(point)) >= high)

    witness = simplest(witness, serves_as_well)
    low = value(witness)
    if low > high:
        raise Failure(f"the quantity is {low} at the masses {witness[0]}, above its bound {high} over all laws")
    return Bracket(low, high, witness if low > -np.inf else None, searches.evaluations, parts, searches.remaining)


def highest_region(search: Search) -> Candidate:
    """The first corner of the open region with the highest bound, and of those the smallest."""
    region = int(np.lexsort([search.regions.depths, search.highs])[-1])
    return Candidate(-np.inf, (0,) * len(search.regions.factors), search.regions.vertices_of(region))


def _value(assertion: Assertion, in_floats: InFloats) -> Floats:
    return in_floats(assertion.inequality.left.node)[:, 0, 0]


def _left_side(assertion: Assertion, in_floats: InFloats) -> Floats:
    """The ascent rounds scores, and these digits are relative."""
    return np.arcsinh(_value(assertion, in_floats) / _LEAST_SCORE)


def _relative_excess(assertion: Assertion, in_floats: InFloats) -> Floats:
    """Of the small side over the large. Where they are equal, as on a face where both are 0, nothing is gained."""
    sides = Sides(assertion.inequality)
    small, large = (in_floats(side)[:, 0, 0] for side in (sides.small, sides.large))
    return np.where(small == large, -1, (small - large) / (abs(small) + abs(large)))


def proof(question: Question, evaluations: int | None, gauge: Gauge) -> Conclusion:
    """A counterexample is the engine's own verdict at one point. So is the proof for a region that is one point."""
    searches = _Searches(question, evaluations)
    for assertion in question.assertions:
        sides = Sides(assertion.inequality)
        if sides.small is sides.large:  # the gap is 0, but only where the side has a value
            gap = apply("multiply", sides.small, number(0))
        else:
            gap = apply("subtract", sides.small, sides.large)
        searches.add(assertion, gap, Goal(proving=True, strict=sides.is_strict))
    refuter = _Refuter(question, searches)
    failing = refuter.among_suspects() or refuter.among_centres()
    has_tried_the_form = has_climbed = False
    for left in searches.rounds(gauge) if not failing else ():
        if not has_tried_the_form and searches.work >= _WORK_BEFORE_THE_FORM:
            has_tried_the_form = True
            _settle_by_form(question, searches)
        if not has_climbed and searches.remaining and searches.work >= _WORK_BEFORE_AN_ASCENT:
            has_climbed = True
            failing = refuter.by_an_ascent()
        least_refined_first = sorted(searches.remaining, key=lambda search: search.evaluations)
        refined = not failing and any(search.refine(-np.inf, left) for search in least_refined_first)
        failing = failing or refuter.among_suspects()
        if failing or not refined:
            break
    if not failing and not has_tried_the_form:
        _settle_by_form(question, searches)

    failing = failing or refuter.among_remaining()
    failing = failing and simplest(failing, refuter.fails)
    remaining = [] if failing else searches.remaining
    if failing:
        verdict = "refuted"
    elif remaining:
        verdict = "open"
    else:
        verdict = "proved" if searches.high > -np.inf else ""
    best = searches.best
    partial = any(search.may_be_undefined for search in searches)
    slack = least_slack(question, searches.closest) if verdict in ("proved", "open") else None
    return Conclusion(
        verdict,
        best.value if best else -np.inf,
        searches.high,
        failing,
        (question.rows(failing) or []) if failing else [],
        remaining,
        searches.evaluations,
        verdict == "proved" and _spot_check(question, searches, partial) and not slack,
        partial,
        any(conditions for _, conditions in question.assertions),
        searches.parts[: len(question.stated)],
        slack,
    )


def _settle_by_form(question: Question, searches: _Searches) -> None:
    """Where the sides meet on a whole face, no bound on regions closes. Convexity or a known sign may settle it."""
    for place, (part, of_part) in enumerate(zip(searches.parts, searches.of_parts, strict=True)):
        if any(len(search.highs) for search in of_part) and evidence.follows_by_form(question, part):
            searches.parts[place] = part._replace(cases=None)
            for search in of_part:
                search.keep(np.zeros(len(search.highs), bool), 0.0)


class _Refuter:
    """It looks for a point at which the engine finds the claim violated."""

    def __init__(self, question: Question, searches: _Searches) -> None:
        self._question = question
        self._searches = searches
        self._tried: dict[Search, Candidate] = {}

    def fails(self, point: Point) -> bool:
        rows = self._question.rows(point) if self._question.domain.allows(point) else None
        return any(row["verdict"] == "violated" for row in rows or ())

    def _may_fail_and_does(self, point: Point) -> bool:
        """The engine is spared where floats show plainly that the claim holds."""
        return not -1 < self._question.scored(_relative_excess, point) < -_ROUGH and self.fails(point)

    def _holds(self, point: Point) -> bool:
        """A tie is only agreement to many digits, so it proves nothing."""
        rows = self._question.rows(point)
        return rows is not None and all(row["verdict"] in ("holds", "vacuous") and not row["tie"] for row in rows)

    def among_suspects(self) -> Point | None:
        suspects = (point for search in self._searches.remaining for point in self._suspects(search))
        return next(filter(self.fails, suspects), None)

    def among_centres(self) -> Point | None:
        """The bounds cannot point to a law at which the sides are below the smallest float."""
        domain = self._question.domain
        centres = (domain.with_law([int(j in face) for j in range(domain.sizes[0])]) for face in domain.faces)
        return next(filter(self._may_fail_and_does, centres), None) if self._searches.remaining else None

    def among_remaining(self) -> Point | None:
        """At the corners of the highest region that is left. A bound that is infinite there suggests no point."""
        for search in sorted(self._searches.remaining, key=lambda search: search.high)[-1:]:
            corners = product(*(map(tuple, vertices.tolist()) for vertices in highest_region(search).vertices))
            return next(filter(self.fails, islice(corners, _MOST_CORNERS)), None)
        return None

    def by_an_ascent(self) -> Point | None:
        point = self._question.climbed(_relative_excess, self._searches.best)
        return point if self._may_fail_and_does(point) else None

    def _suspects(self, search: Search) -> Iterator[Point]:
        """The best candidate, if it is new and may fail; and the regions that are single points."""
        best = search.best
        if best and best is not self._tried.get(search) and best.value > -_LEAST_GAP * search.scale:
            self._tried[search] = best
            yield from near(best)
        factors = [factor.vertices for factor in search.regions.factors]
        places = np.flatnonzero(
            np.all([(vertices == vertices[:, :1]).all(axis=(1, 2)) for vertices in factors], axis=0)
        )
        points = [tuple(tuple(vertices[place, 0].tolist()) for vertices in factors) for place in places]
        yield from points
        settled = [place for place, point in zip(places, points, strict=True) if self._holds(point)]
        if settled:
            search.keep(~np.isin(np.arange(len(search.highs)), settled), 0.0)


def _spot_check(question: Question, searches: _Searches, partial: bool) -> bool:
    """Hold a proof against the engine at a few points, and say whether the claim says nothing at any of them."""
    domain = question.domain
    m = domain.sizes[0]
    spread = [domain.with_law([1 + 3 * j if j in face else 0 for j in range(m)]) for face in domain.faces]
    corners = [domain.with_law([int(i == j) for i in range(m)]) for face in domain.faces for j in face] * partial
    for point in spread + corners:
        rows = question.rows(point)
        if rows is None:
            raise Undefined(f"a side of the claim has no value at the masses {point[0]}; guard it with if or np.where")
        if any(row["verdict"] == "violated" for row in rows):
            raise Failure(f"the claim is violated at the masses {point[0]}, although its enclosures say that it is not")
    closest = (point for candidate in searches.closest for point in near(candidate) if domain.allows(point))

    def are_vacuous(points: Iterable[Point]) -> bool:
        return all(row["verdict"] == "vacuous" for point in points for row in question.rows(point) or ())

    if not are_vacuous(chain(spread, closest)):
        return False
    return len(domain.factors) == 1 or are_vacuous([question.climbed(_relative_excess, None)])
