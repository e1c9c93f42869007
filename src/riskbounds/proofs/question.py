"""A statement that has been traced on its whole domain, and the engine's own verdict at any one point of that."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from riskbounds import recheck
from riskbounds.formulas import leaves
from riskbounds.formulas.ascent import Summit, ascend
from riskbounds.formulas.evaluators.floats import InFloats, OnManyLaws
from riskbounds.formulas.nodes import Free, Undefined, in_order
from riskbounds.formulas.quantity import Comparison, Quantity
from riskbounds.formulas.user_floats import fraction_meant, written
from riskbounds.proofs.domain import Candidate, Domain, Point, whole
from riskbounds.proofs.laws import AllLaws, Case
from riskbounds.proofs.steps import Steps
from riskbounds.support.arrays import Floats
from riskbounds.verdicts.judge import Row
from riskbounds.verdicts.tracing import Assertion, formulas_of, meets

Ends = tuple[Fraction, Fraction]
Score = Callable[[Assertion, InFloats], Floats]
"""A number for each point of the evaluator."""

_MAGNIFIED = (
    "A constant has left the claim as a plain float, and its rounding has been magnified. Compute with it by the "
    "functions of NumPy, math or scipy.special."
)
_ROUNDS_OF_AN_ASCENT, _MICROSECONDS_OF_A_BATCH = 30, 300
_DENOMINATOR = 10**9
_LOSS_IN_ROUNDING, _NUDGE, _POINTS_NEARBY = 1e-5, 1e-6, 32
_ON_AN_EDGE = np.linspace(0.1, 0.9, 9)
_WORK_OF_A_MICROSECOND, _WORK_OF_A_VERDICT, _WORK_OF_A_TIE = 1000, 2e6, 1e8


class Located(NamedTuple):
    """A point of the domain, in the terms of ``rb.check``."""

    case: Case
    at: dict[str, Any]


class Question:
    """``statement`` takes a cell, and by name each free variable that has one of the ``ranges``."""

    def __init__(
        self, laws: AllLaws, statement: Callable[..., Iterable[Comparison]], ranges: Mapping[str, Ends] | None = None
    ) -> None:
        self.laws = laws
        self._statement = statement
        self._free = {name: leaves.parameter(Free(name, ends)) for name, ends in (ranges or {}).items()}
        self.formulas, traces = laws.assertions(partial(statement, **{k: Quantity(x) for k, x in self._free.items()}))
        if len(traces) > 1:
            laws.premises.doubts[_MAGNIFIED] = None
        self.assertions = list(chain.from_iterable(traces))
        """What is asserted under each rounding of the constants. That can withhold a proof, but bounds no rounding."""
        self.stated = traces[0]
        """The first of those, which the nearest floats give."""
        traced = {x for x in in_order(formulas_of(self.assertions)) if x.kind == "parameter"}
        of_the_law = [x for x in laws.pair.parameters if x in traced or x is laws.pair.free_values]
        self.domain = Domain([laws.pair.p.node, *of_the_law, *self._free.values()], laws.faces)
        if laws.pair.free_values and self._is_symmetric():
            # A permutation sorts the values and changes no assertion. Free values have no faces for it to leave.
            self.domain = Domain(self.domain.parameters, laws.faces, is_sorted=True)
        self._rows: dict[Point, list[Row] | None] = {}
        self.work = 0.0
        """About the number of arithmetic operations in its ascents and verdicts."""

    def _is_symmetric(self) -> bool:
        """Whether the checker of proof files can see that permuting the outcomes changes no assertion."""
        steps = Steps(self.laws.pair, self.laws.absolute, self.domain)
        roots = list(map(steps, formulas_of(self.assertions)))
        content, places = steps.content(roots)
        return recheck.is_symmetric(content, [places[root] for root in roots])

    def _exactly(self, point: Point) -> Located:
        values = self.domain.values(point)
        pair = self.laws.pair
        y = values.get(pair.free_values) if pair.free_values else None
        q = next((whole(values[x]) for x in pair.parameters if x in values and not x.detail.ends), None)
        case = Case(point[0], y and tuple(map(plain, y)), q)
        return Located(case, {name: values[x][0] for name, x in self._free.items()})

    def located(self, point: Point) -> Located:
        """With floats for the free variables, unless only the fractions give the same verdicts, as at a tie."""
        exactly = self._exactly(point)
        in_floats = exactly._replace(at={name: _as_real(value) for name, value in exactly.at.items()})
        if exactly.at and _verdicts(self._judged(in_floats)) == _verdicts(self.rows(point)):
            return in_floats
        return exactly

    def rows(self, point: Point) -> list[Row] | None:
        """The verdicts at one point, as ``rb.check`` gives them. None if a side has no value there."""
        if point not in self._rows:
            self._rows[point] = self._judged(self._exactly(point))
        return self._rows[point]

    def _judged(self, located: Located) -> list[Row] | None:
        self.work += _WORK_OF_A_VERDICT
        try:
            rows = self.laws.judged(partial(self._statement, **located.at), located.case)
        except (Undefined, ZeroDivisionError):
            return None
        self.work += _WORK_OF_A_TIE * sum(row["tie"] or row["verdict"] == "unresolved" for row in rows)
        return rows

    @cached_property
    def _in_floats(self) -> OnManyLaws:
        return OnManyLaws(formulas_of(self.assertions))

    def in_floats_at(self, rows: Floats) -> InFloats:
        """An evaluator for many points. Each row has the weights of all factors side by side."""
        shares = self.domain.split(rows)
        return self._in_floats.on(shares[0], self.domain.in_floats(shares))

    def _highest(self, score: Score, rows: Floats) -> Floats:
        """For each row of weights, the highest score of an assertion whose conditions it meets, or NaN."""
        in_floats = self.in_floats_at(rows)
        scores = np.full(len(rows), np.nan)
        for assertion in self.assertions:
            is_meant = meets(assertion.conditions, in_floats)
            scores = np.fmax(scores, np.where(is_meant, score(assertion, in_floats), np.nan))
        return np.where(np.isnan(np.hstack(self.domain.split(rows))).any(axis=1), np.nan, scores)

    def scored(self, score: Score, point: Point) -> float:
        """In floats. It is much quicker than a verdict, and establishes nothing."""
        shares = [weight / sum(weights) for weights in point for weight in weights]
        with np.errstate(all="ignore"):
            return float(self._highest(score, np.array([shares]))[0])

    def climbed(self, score: Score, start: Candidate | None) -> Point:
        """A point at which some assertion has a high score in floats. Only the engine's verdict there counts."""
        domain = self.domain
        formulas = self._in_floats
        highest = partial(self._highest, score)
        m, total = domain.sizes[0], sum(domain.sizes)
        faces = [[*face, *range(m, total)] for face in domain.faces]
        batch = formulas.batch(_MICROSECONDS_OF_A_BATCH)
        summit = ascend(highest, self._starts(start, batch), faces, seed=0, rounds=_ROUNDS_OF_AN_ASCENT, batch=batch)
        self.work += _WORK_OF_A_MICROSECOND * formulas.microseconds_of_a_law * summit.laws_tried
        if summit.score == -np.inf:
            return domain.with_law([int(j in domain.faces[0]) for j in range(m)])
        return self._rounded(score, summit)

    def _rounded(self, score: Score, summit: Summit) -> Point:
        """An ascent often ends at the edge of an event. If rounding carries it across, a point nearby is taken."""
        point = self._in_whole_numbers(summit.law)
        if self.scored(score, point) >= summit.score - _LOSS_IN_ROUNDING:
            return point
        nudges = np.random.default_rng(0).uniform(-_NUDGE, _NUDGE, (_POINTS_NEARBY, len(summit.law)))
        nearby = [self._in_whole_numbers(summit.law * (1 + nudge)) for nudge in nudges]
        return max([point, *nearby], key=lambda other: np.nan_to_num(self.scored(score, other), nan=-np.inf))

    def _in_whole_numbers(self, weights: Floats) -> Point:
        """``weights`` has those of all factors side by side."""
        factors = (shares[0] / shares.max() for shares in self.domain.split(weights[None]))
        return tuple(whole([Fraction(round(_DENOMINATOR * share)) for share in shares]) for shares in factors)

    def _starts(self, start: Candidate | None, batch: int) -> Floats:
        """Laws along each edge and in the middle of each triangle, as far as that is cheap, and near the start."""
        m = self.domain.sizes[0]
        corners = np.eye(m)
        edges = [(corners[i], corners[j]) for j in range(m) for i in range(j)]
        triangles = [a + b + corners[k] for a, b in edges for k in range(int(b.argmax()) + 1, m)]
        laws = np.array([*corners, *(t * a + (1 - t) * b for a, b in edges for t in _ON_AN_EDGE), *triangles])
        rng = np.random.default_rng(0)
        laws = laws[rng.permutation(len(laws))[: 8 * batch]]
        others = [rng.dirichlet([0.3] * size, len(laws)) for size in self.domain.sizes[1:]]
        starts = np.hstack([laws, *others])
        if start is None:
            return starts
        at_corner = [vertices[v] / vertices[v].sum() for v, vertices in zip(start.corner, start.vertices, strict=True)]
        around = [np.hstack([law / law.sum(), *at_corner[1:]]) for law in start.vertices[0]]
        return np.vstack([around, starts])


def _verdicts(rows: list[Row] | None) -> list[str]:
    return [row["verdict"] for row in rows or ()]


def plain(value: Fraction) -> Any:
    """As a user would write it: an integer, a float that is read as this very number, or else the fraction."""
    return int(value) if value.denominator == 1 else _as_real(value)


def _as_real(value: Fraction) -> Any:
    """A claim gets no integer for a free variable that runs over real numbers."""
    is_read_so = written(float(value)) is not None and fraction_meant(float(value)) == value
    return float(value) if is_read_so else value
