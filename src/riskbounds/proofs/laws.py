"""All laws on some outcomes, for one class and one n; and the engine's own verdict on any one of them."""

from collections.abc import Callable, Hashable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import Any

import numpy as np

from riskbounds.families.base import Family
from riskbounds.formulas.nodes import in_order
from riskbounds.populations.base import Outcomes
from riskbounds.populations.outcomes import OnOutcomes
from riskbounds.proofs.bounding import Candidate
from riskbounds.proofs.simplifying import Simplified
from riskbounds.proofs.terms import admit
from riskbounds.samples.any_law import FamilyOnAnyLaw
from riskbounds.samples.cache import Cache
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.problem import Problem
from riskbounds.support.options import Refused
from riskbounds.verdicts.judge import Row
from riskbounds.verdicts.plain_floats import computed_floats, with_other_roundings
from riskbounds.verdicts.premises import Premises
from riskbounds.verdicts.rows import Statement, judge
from riskbounds.verdicts.tracing import Assertion, Branching, assertions, formulas_of

MOST_OUTCOMES = 12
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
    _caches: MutableMapping[Hashable, Cache] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if self.m > MOST_OUTCOMES:
            raise Refused(["population"], self.m, f"all laws can be bounded on at most {MOST_OUTCOMES} outcomes")
        admit(self.n, self.m)
        self.pair.admit()

    @property
    def m(self) -> int:
        """The number of outcomes."""
        return len(self.outcomes.y)

    @cached_property
    def pair(self) -> FamilyOnAnyLaw:
        """The family on these outcomes, with the masses left open."""
        return FamilyOnAnyLaw(self.law([1] * self.m), self.family, caches=self._caches)

    @property
    def ks(self) -> range:
        """The numbers of the models that a claim is about."""
        return self._problem(self.pair).ks

    @property
    def outcome_names(self) -> list[str]:
        """Each outcome as "(x, y)", or as "y" if there are no points."""
        population = self.population([1] * self.m)
        if "x" in population:
            return [f"({x}, {y})" for x, y in zip(population["x"], population["y"], strict=True)]
        return list(map(str, population["y"]))

    @cached_property
    def faces(self) -> list[Sequence[int]]:
        """The sets of outcomes that the laws may have mass on."""
        if not self.realizable:
            return [range(self.m)]
        losses = (self.pair.loss(k) for k in self.ks)
        is_free = np.concatenate([self.pair.limits(matrix == 0)[0] for matrix in losses])
        faces = {tuple(np.flatnonzero(row).tolist()) for row in is_free} - {()}
        if not faces:
            raise Refused(["realizable"], True, "no function has the loss 0 on any outcome")
        return [face for face in sorted(faces) if not any(set(face) < set(other) for other in faces)]

    def population(self, weights: Sequence[int]) -> dict[str, Any]:
        """As ``rb.law`` takes it."""
        outcomes = self.outcomes
        X = self.outcomes.X[self.outcomes.point]
        if not (X % 1).any() and abs(X).max() < 2**53:
            X = X.astype(np.int64)
        population: dict[str, Any] = {"kind": "outcomes"}
        if X.any():
            population["x"] = (X[:, 0] if X.shape[1] == 1 else X).tolist()
        population["y"] = [int(y) if y % 1 == 0 else y for y in outcomes.labels.tolist()]
        population["mass"] = list(weights)
        if outcomes.test_mass is not None:
            population["test_mass"] = list(outcomes.test_mass)
        return population

    def law(self, weights: Sequence[int]) -> OnOutcomes:
        """The law whose masses are in proportion to these weights."""
        outcomes = self.outcomes
        X = outcomes.X[outcomes.point]
        return OnOutcomes(outcomes.labels, X, np.array(weights, dtype=object), outcomes.test_mass)

    def _problem(self, pair: FamilyOnLaw) -> Problem:
        return Problem(pair, self.n, self.k, "all laws", replicates=0, absolute=self.absolute, exact_only=True)

    def assertions(self, statement: Statement) -> tuple[Simplified, list[list[Assertion]]]:
        """What the statement asserts; and the same under each other rounding of its constants that moves its floats.

        They come with the evaluator that simplifies them, which has refused any polynomial that is too large.
        """
        problem = self._problem(self.pair)
        constants = self.pair.evaluator

        def trace(direction: int) -> list[Assertion]:
            return assertions(statement, problem, Branching(constants, direction), self.premises)

        answers = Branching(constants)
        traces = [assertions(statement, problem, answers, self.premises)]
        if answers.has_rounded:
            traces += with_other_roundings(trace, traces[0], formulas_of)
        problem.forget()
        self.premises.floats.update(dict.fromkeys(computed_floats(formulas_of(traces[0]))))
        simplified = Simplified(constants)
        for x in in_order(formulas_of(traces[0])):
            if simplified.terms.has_rule_for(x):
                simplified.terms(x)
        return simplified, traces

    def judged(self, statement: Statement, weights: Weights) -> list[Row]:
        """On one law, as ``rb.check`` does it."""
        problem = self._problem(FamilyOnLaw(self.law(weights), self.family, caches=self._caches))
        rows = judge(statement, problem, forecast=False, re_evaluate=True)
        problem.forget()
        return rows

    def allows(self, weights: Weights) -> bool:
        """Whether all the mass of this law lies on one of the faces."""
        return any({j for j, weight in enumerate(weights) if weight} <= set(face) for face in self.faces)


def near(candidate: Candidate) -> Iterator[Weights]:
    """Its vertex, and then laws inside its region that come closer and closer to that."""
    vertices = [[Fraction(weight, sum(weights)) for weight in weights] for weights in candidate.vertices.tolist()]
    vertex = vertices[candidate.vertex]
    centre = [sum(masses, Fraction()) / len(masses) for masses in zip(*vertices, strict=True)]
    shares = [Fraction(0), *(Fraction(1, 10**digits) for digits in (0, 1, 2, 4, 7, 12))]
    laws = (whole([a + share * (b - a) for a, b in zip(vertex, centre, strict=True)]) for share in shares)
    return iter(dict.fromkeys(laws))


def whole(masses: Sequence[Fraction]) -> Weights:
    """The least whole numbers in proportion to these masses."""
    common = lcm(*(mass.denominator for mass in masses))
    return _in_lowest_terms([int(mass * common) for mass in masses])


def _in_lowest_terms(weights: Sequence[int]) -> Weights:
    return tuple(weight // gcd(*weights) for weight in weights)


def simplest(weights: Weights, serves: Callable[[Weights], bool]) -> Weights:
    """A law near this one that serves as well, with few outcomes and a small denominator."""
    for j in np.argsort(np.array(weights, dtype=object)).tolist():
        fewer = (*weights[:j], 0, *weights[j + 1 :])
        if weights[j] and any(fewer) and serves(_in_lowest_terms(fewer)):
            weights = _in_lowest_terms(fewer)
    total, tried = sum(weights), set[Weights]()
    for size in (*range(1, 7), 8, *(leading * 10**digits for digits in range(1, 18) for leading in (1, 2, 5))):
        if size >= total:
            break
        ends = [(2 * size * sum(weights[:j]) + total) // (2 * total) for j in range(len(weights) + 1)]
        rounded = _in_lowest_terms(np.diff(ends).tolist())
        if rounded not in tried and serves(rounded):
            return rounded
        tried.add(rounded)
    return weights
