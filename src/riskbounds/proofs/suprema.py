"""A bracket on the supremum of a quantity over all laws, and a proof or a counterexample for a claim."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from riskbounds.formulas.ascent import ascend
from riskbounds.formulas.build import apply
from riskbounds.formulas.evaluators.floats import OnManyLaws
from riskbounds.formulas.leaves import number
from riskbounds.formulas.nodes import Node, Undefined, in_order
from riskbounds.formulas.operations import INF
from riskbounds.proofs.bounding import Candidate, Search
from riskbounds.proofs.evidence import Covers, Part
from riskbounds.proofs.laws import AllLaws, Weights, near, simplest, whole
from riskbounds.proofs.simplifying import Simplified
from riskbounds.support.arrays import Floats
from riskbounds.support.files import Failure
from riskbounds.support.progress import Gauge
from riskbounds.verdicts.judge import Row, Sides
from riskbounds.verdicts.rows import Statement
from riskbounds.verdicts.tracing import Assertion, formulas_of, meets

_USUAL_WORK, _USUAL_EVALUATIONS = 3e10, (2000, 1_000_000)
_MAGNIFIED = (
    "A constant has left the claim as a plain float, and its rounding has been magnified. Compute with it by the "
    "functions of NumPy, math or scipy.special."
)
_WORK_BEFORE_AN_ASCENT, _WORK_OF_A_ROUND = 5e7, 3e5
_ROUNDS_OF_AN_ASCENT, _MICROSECONDS_OF_A_BATCH = 30, 300
_DENOMINATOR, _LEAST_SCORE = 10**9, 1e-12
_LEAST_GAP = 1e-12
"""Of a bracket, as a share of the terms of the quantity."""


class Bracket(NamedTuple):
    """The supremum lies between ``low`` and ``high``."""

    low: float
    high: float
    witness: Weights | None
    """The law that gives ``low``, if any was found to have a value."""
    evaluations: int
    parts: list[Part]


class Conclusion(NamedTuple):
    """What an attempt to prove a claim for all laws has established."""

    verdict: str
    """Empty if the claim asserts nothing of any law."""
    low: float
    high: float
    """The most by which the smaller side of an inequality passes the larger lies between these."""
    counterexample: Weights | None
    rows: list[Row]
    """The engine's verdicts on the counterexample."""
    remaining: list[Search]
    evaluations: int
    vacuous: bool
    """Whether the bound says nothing on the laws that came closest to failing, nor on one with unequal masses."""
    partial: bool
    """Whether there may be laws at which a side has no value. Nothing is proved of those."""
    conditional: bool
    """Whether the claim branches on the law."""
    parts: list[Part]


def _terms(formulas: Simplified, x: Node) -> tuple[list[Node], Node | None]:
    """A maximum of two terms, or of polynomials such as a mean risk less each risk, is bounded one term at a time.

    The terms come with the maximum or minimum of x, as it was traced, whose operands they stand for.
    """
    alternatives = formulas.alternatives(formulas(x))
    if alternatives is None or not alternatives.is_largest or alternatives.source.size > 1:
        return [x], None
    terms = alternatives.parts
    if len(terms) > 2 and any(formulas.degree(term) == INF for term in terms):
        return [x], None
    traced = in_order([x], enters=lambda below: below.depends_on_law)
    source = next((below for below in traced if formulas.values.get(below) is alternatives.source), None)
    return (terms, source) if source else ([x], None)


def _searched(
    laws: AllLaws, formulas: Simplified, assertion: Assertion, x: Node, proving: bool = False, strict: bool = False
) -> tuple[list[Search], Part]:
    """The searches that bound x under the conditions of an assertion, and what a proof file will need of them."""
    inequality, conditions = assertion
    terms, split = _terms(formulas, x)
    searches = [Search(formulas, term, conditions, laws.faces, laws.m, proving, strict) for term in terms]
    covers = Covers([search.tree for search in searches], split)
    return searches, Part(inequality.left.node, inequality.relation, inequality.right.node, conditions, covers)


def _budget(evaluations: int | None, searches: list[Search]) -> int:
    """By default, what takes a minute at most."""
    dearest = max((search.work_of_one for search in searches), default=1)
    return evaluations or int(np.clip(_USUAL_WORK / dearest, *_USUAL_EVALUATIONS))


def _rounds(budget: int, searches: list[Search], gauge: Gauge) -> Iterator[int]:
    """The evaluations that are left, before each round."""
    while True:
        left = budget - sum(search.evaluations for search in searches)
        if left <= 0:
            return
        gauge.share = 1 - left / budget
        yield left


@contextmanager
def _where_defined() -> Iterator[None]:
    with suppress(Undefined, ZeroDivisionError):
        yield


def _traced(laws: AllLaws, statement: Statement) -> tuple[Simplified, list[Assertion], int]:
    """What is asserted under each rounding of the constants must be bounded, since the truth may be any of them.

    The number is that of the first assertions, which are those under the nearest floats.
    """
    formulas, traces = laws.assertions(statement)
    if len(traces) > 1:
        laws.premises.doubts[_MAGNIFIED] = None
    return formulas, list(chain.from_iterable(traces)), len(traces[0])


def _is_worth_an_ascent(searches: list[Search], rounds: int) -> bool:
    """Whether the bounds, which give lower ends too, have cost so much that an ascent is cheap beside them."""
    work = sum(search.evaluations * search.work_of_one for search in searches)
    return work + rounds * _WORK_OF_A_ROUND >= _WORK_BEFORE_AN_ASCENT


def _climbed(laws: AllLaws, assertions: list[Assertion], start: Candidate | None) -> Weights:
    """A law under which the left sides are large in floats. Only the engine's value on it is a lower end."""
    formulas = OnManyLaws(formulas_of(assertions))

    def largest_left_sides(masses: Floats) -> Floats:
        in_floats = formulas.on(masses)
        largest = np.full(len(masses), np.nan)
        for inequality, conditions in assertions:
            left = in_floats(inequality.left.node)[:, 0, 0]
            largest = np.fmax(largest, np.where(meets(conditions, in_floats), left, np.nan))
        return np.arcsinh(largest / _LEAST_SCORE)  # the ascent rounds scores, and these digits are relative

    starts = np.empty((0, laws.m)) if start is None else start.vertices.astype(np.float64)
    batch = formulas.batch(_MICROSECONDS_OF_A_BATCH)
    summit = ascend(largest_left_sides, starts, laws.faces, seed=0, rounds=_ROUNDS_OF_AN_ASCENT, batch=batch)
    return whole([Fraction(round(_DENOMINATOR * mass)) for mass in summit.law / summit.law.max()])


def supremum(laws: AllLaws, statement: Statement, tolerance: float, evaluations: int | None, gauge: Gauge) -> Bracket:
    """Of the left sides of the statement's inequalities."""
    formulas, assertions, nearest = _traced(laws, statement)
    searched = [_searched(laws, formulas, assertion, assertion.inequality.left.node) for assertion in assertions]
    searches = [search for of_assertion, _ in searched for search in of_assertion]
    parts = [part for _, part in searched[:nearest]]
    scale = max((search.scale for search in searches), default=0)

    @cache
    def value(weights: Weights) -> float:
        with _where_defined():
            return max((row["left_low"] for row in laws.judged(statement, weights)), default=-np.inf)
        return -np.inf

    def bar(low: float, share: float = 1) -> float:
        if low > -np.inf:
            return low + share * max(tolerance * abs(low), _LEAST_GAP * min(scale, 1e3))
        return low

    def best() -> Candidate | None:
        candidates = filter(None, (search.best for search in searches))
        return max(candidates, key=lambda candidate: candidate.value, default=None)

    climbed: list[Weights] = []
    """The law at which the ascent has ended, once it has run."""
    for round_number, left in enumerate(_rounds(_budget(evaluations, searches), searches, gauge)):
        if not climbed and _is_worth_an_ascent(searches, round_number):
            climbed.append(_climbed(laws, assertions, best()))
        lows = [search.best.value for search in searches if search.best] + list(map(value, climbed))
        level = bar(max(lows, default=-np.inf), 0.9)
        highest_first = sorted(searches, key=lambda search: -search.high)
        if not any(search.refine(level, left) for search in highest_first):
            break
    high = max((search.high for search in searches), default=-np.inf)
    spent = sum(search.evaluations for search in searches)
    unsettled = (
        Candidate(0, 0, search.regions.vertices[search.highs.argmax()]) for search in searches if len(search.highs)
    )
    candidate = best() or next(unsettled, None)
    tried = [*(near(candidate) if candidate else ()), *climbed]
    if not tried:
        return Bracket(-np.inf, high, None, spent, parts)
    witness = next((weights for weights in tried if bar(value(weights)) >= high), None)
    if witness is None:
        witness = max([*tried, _climbed(laws, assertions, candidate)], key=value)
    least = value(witness)

    def serves_as_well(weights: Weights) -> bool:
        return laws.allows(weights) and (value(weights) >= least or bar(value(weights)) >= high)

    witness = simplest(witness, serves_as_well)
    if value(witness) > high:
        raise Failure(f"the quantity is {value(witness)} at the masses {witness}, above its bound {high} over all laws")
    return Bracket(value(witness), high, witness if value(witness) > -np.inf else None, spent, parts)


def proof(laws: AllLaws, statement: Statement, evaluations: int | None, gauge: Gauge) -> Conclusion:
    """A counterexample is the engine's own verdict on one law. So is the proof for a region that is a single law."""
    formulas, assertions, nearest = _traced(laws, statement)
    searched = []
    for assertion in assertions:
        sides = Sides(assertion.inequality)
        if sides.small is sides.large:  # the gap is 0, but only where the side has a value
            gap = apply("multiply", sides.small, number(0))
        else:
            gap = apply("subtract", sides.small, sides.large)
        searched.append(_searched(laws, formulas, assertion, gap, True, sides.is_strict))
    searches = [search for of_assertion, _ in searched for search in of_assertion]

    @cache
    def rows(weights: Weights) -> list[Row] | None:
        with _where_defined():
            return laws.judged(statement, weights)
        return None

    def fails(weights: Weights) -> bool:
        return laws.allows(weights) and any(row["verdict"] == "violated" for row in rows(weights) or ())

    def holds(weights: Weights) -> bool:
        judged = rows(weights)
        return judged is not None and all(row["verdict"] in ("holds", "vacuous") and not row["tie"] for row in judged)

    tried: dict[Search, Candidate] = {}

    def suspects(search: Search) -> Iterator[Weights]:
        """The best candidate, if it is new and may fail; and the regions that are single laws."""
        if search.best and search.best is not tried.get(search) and search.best.value > -_LEAST_GAP * search.scale:
            tried[search] = search.best
            yield from near(search.best) if len(search.highs) else ()
        vertices = search.regions.vertices
        points = np.flatnonzero((vertices == vertices[:, :1]).all(axis=(1, 2)))
        singles = [tuple(weights) for weights in vertices[points, 0].tolist()]
        yield from singles
        settled = [place for place, weights in zip(points, singles, strict=True) if holds(weights)]
        if settled:
            search.keep(~np.isin(np.arange(len(vertices)), settled), 0.0)

    def counterexample() -> Weights | None:
        return next((weights for search in searches for weights in suspects(search) if fails(weights)), None)

    failing_law = counterexample()
    if not failing_law and any(len(search.highs) for search in searches):
        # The bounds cannot point to a law at which the sides are below the smallest float.
        centres = (tuple(int(j in face) for j in range(laws.m)) for face in laws.faces)
        failing_law = next(filter(fails, centres), None)
    for left in _rounds(_budget(evaluations, searches), searches, gauge) if not failing_law else ():
        least_refined_first = sorted(searches, key=lambda search: search.evaluations)
        refined = any(search.refine(-np.inf, left) for search in least_refined_first)
        failing_law = counterexample()
        if failing_law or not refined:
            break
    failing_law = failing_law and simplest(failing_law, fails)
    remaining = [search for search in searches if len(search.highs)]
    high = max((search.high for search in searches), default=-np.inf)
    low = max((search.best.value for search in searches if search.best), default=-np.inf)
    if failing_law:
        verdict = "refuted"
    elif remaining:
        verdict = "open"
    elif high > -np.inf:
        verdict = "proved"
    else:
        verdict = ""
    partial = any(search.may_be_undefined for search in searches)
    vacuous = verdict == "proved" and _spot_check(laws, searches, rows, partial)
    spent = sum(search.evaluations for search in searches)
    failed = (rows(failing_law) or []) if failing_law else []
    conditional = any(conditions for _, conditions in assertions)
    remaining = [] if failing_law else remaining
    parts = [part for _, part in searched[:nearest]]
    return Conclusion(verdict, low, high, failing_law, failed, remaining, spent, vacuous, partial, conditional, parts)


def _spot_check(
    laws: AllLaws, searches: list[Search], rows: Callable[[Weights], list[Row] | None], partial: bool
) -> bool:
    """Hold a proof against the engine on a few laws, and say whether the claim says nothing on any of them."""
    spread = [tuple(1 + 3 * j if j in face else 0 for j in range(laws.m)) for face in laws.faces]
    corners = [tuple(int(i == j) for i in range(laws.m)) for face in laws.faces for j in face] * partial
    closest = [weights for search in searches if search.best for weights in near(search.best) if laws.allows(weights)]
    for weights in spread + corners:
        judged = rows(weights)
        if judged is None:
            raise Undefined(f"a side of the claim has no value at the masses {weights}; guard it with if or np.where")
        if any(row["verdict"] == "violated" for row in judged):
            raise Failure(f"the claim is violated at the masses {weights}, although its enclosures say that it is not")
    return all(row["verdict"] == "vacuous" for weights in spread + closest for row in rows(weights) or ())
