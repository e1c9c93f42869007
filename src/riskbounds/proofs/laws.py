"""All laws on some outcomes, for one class and one n; and the engine's own verdict on any one of them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from math import gcd, lcm
from typing import Any

import numpy as np

from riskbounds.families.base import Family
from riskbounds.formulas.events import Comparison
from riskbounds.formulas.floats import noting_floats
from riskbounds.populations.base import Outcomes
from riskbounds.populations.outcomes import OnOutcomes
from riskbounds.proofs.bounding import Candidate
from riskbounds.proofs.open_law import MOST_OUTCOMES, Assertion, OpenSetting, admit
from riskbounds.samples.cache import Listing
from riskbounds.samples.family_on_law import Setting
from riskbounds.samples.problem import Problem
from riskbounds.support.options import Refused
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.judge import Row
from riskbounds.verdicts.plain_floats import computed, with_other_roundings
from riskbounds.verdicts.premises import Premises
from riskbounds.verdicts.source import FromLaw
from riskbounds.verdicts.trials import judge

Statement = Callable[[Cell], Iterable[Comparison]]
Weights = tuple[int, ...]
"""A law, by whole numbers in proportion to its masses."""


@dataclass(eq=False)
class AllLaws:
    """With ``realizable``, only those under which some function of the model has no loss."""

    outcomes: Outcomes
    family: Family
    n: int
    k: int | None
    realizable: bool = False
    absolute: bool = False
    premises: Premises = field(default_factory=Premises, init=False)
    _listings: MutableMapping[Hashable, Listing] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if self.m > MOST_OUTCOMES:
            raise Refused(["population"], self.m, f"all laws can be bounded on at most {MOST_OUTCOMES} outcomes")
        admit(self.n, self.m)
        self.setting.admit()

    @property
    def m(self) -> int:
        return len(self.outcomes.y)

    @cached_property
    def setting(self) -> OpenSetting:
        return OpenSetting(self.law([1] * self.m), self.family, listings=self._listings)

    @cached_property
    def faces(self) -> list[Sequence[int]]:
        """The sets of outcomes that the laws may have mass on."""
        if not self.realizable:
            return [range(self.m)]
        rows = (row == 0 for k in self._source(self.setting).problem.ks for row in self.setting.loss(k))
        found = {tuple(np.flatnonzero(row.quantity.limits[0]).tolist()) for row in rows} - {()}
        if not found:
            raise Refused(["realizable"], True, "no function has the loss 0 on any outcome")
        return [face for face in sorted(found) if not any(set(face) < set(other) for other in found)]

    def population(self, weights: Sequence[int]) -> dict[str, Any]:
        """As ``rb.law`` takes it."""
        own, X = self.outcomes, self.outcomes.X[self.outcomes.point]
        X = X.astype(np.int64) if not (X % 1).any() and abs(X).max() < 2**53 else X
        found = {"kind": "outcomes"} | ({"x": (X[:, 0] if X.shape[1] == 1 else X).tolist()} if X.any() else {})
        labels = [int(y) if y % 1 == 0 else y for y in own.labels.tolist()]
        return (
            found
            | {"y": labels, "mass": list(weights)}
            | ({} if own.test_mass is None else {"test_mass": list(own.test_mass)})
        )

    def law(self, weights: Sequence[int]) -> OnOutcomes:
        own = self.outcomes
        return OnOutcomes(own.labels, own.X[own.point], np.array(weights, dtype=object), own.test_mass)

    def _source(self, setting: Setting) -> FromLaw:
        return FromLaw(Problem(setting, self.n, self.k, "all laws", absolute=self.absolute, exact_only=True))

    def assertions(self, statement: Statement) -> list[list[Assertion]]:
        """What the statement asserts; and the same under each other rounding of its constants that moves its floats."""
        trace = partial(self.setting.assertions, statement, self._source(self.setting), self.premises)
        with noting_floats() as floats:
            first = trace()
        self.premises.floats.update(dict.fromkeys(computed(floats)))
        return [first, *with_other_roundings(trace, floats)]

    def judged(self, statement: Statement, weights: Weights) -> list[Row]:
        """On one law, as ``rb.check`` does it."""
        source = self._source(Setting(self.law(weights), self.family, listings=self._listings))
        return judge(statement, source, forecast=False, re_evaluate=True)

    def allows(self, weights: Weights) -> bool:
        return any({j for j, weight in enumerate(weights) if weight} <= set(face) for face in self.faces)


def near(candidate: Candidate) -> Iterator[Weights]:
    """Its vertex, and then laws inside its region that come closer and closer to that."""
    vertices = [[Fraction(weight, sum(own)) for weight in own] for own in candidate.vertices.tolist()]
    vertex, centre = (
        vertices[candidate.vertex],
        [sum(own, Fraction()) / len(own) for own in zip(*vertices, strict=True)],
    )
    shares = [Fraction(0), *(Fraction(1, 10**digits) for digits in (0, 1, 2, 4, 7, 12))]
    laws = (whole([a + share * (b - a) for a, b in zip(vertex, centre, strict=True)]) for share in shares)
    return iter(dict.fromkeys(laws))


def whole(masses: Sequence[Fraction]) -> Weights:
    common = lcm(*(mass.denominator for mass in masses))
    weights = [int(mass * common) for mass in masses]
    return tuple(weight // gcd(*weights) for weight in weights)


def simplest(weights: Weights, serves: Callable[[Weights], bool]) -> Weights:
    """A law near this one that serves as well, with few outcomes and a small denominator."""
    for j in np.argsort(np.array(weights, dtype=object)).tolist():
        fewer = (*weights[:j], 0, *weights[j + 1 :])
        if weights[j] and any(fewer) and serves(fewer := whole(list(map(Fraction, fewer)))):
            weights = fewer
    total, tried = sum(weights), set[Weights]()
    for size in (*range(1, 7), 8, *(own * 10**digits for digits in range(1, 18) for own in (1, 2, 5))):
        if size >= total:
            break
        ends = [(2 * size * sum(weights[:j]) + total) // (2 * total) for j in range(len(weights) + 1)]
        if (rounded := whole(list(map(Fraction, np.diff(ends).tolist())))) not in tried and serves(rounded):
            return rounded
        tried.add(rounded)
    return weights
