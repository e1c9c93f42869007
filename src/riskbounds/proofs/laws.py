"""All laws on some outcomes, for one class and one n; and the engine's own verdict on any one of them."""

from collections.abc import Hashable, MutableMapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from riskbounds.families.base import Family
from riskbounds.formulas.nodes import in_order
from riskbounds.populations.base import Outcomes
from riskbounds.populations.outcomes import OnOutcomes
from riskbounds.proofs.simplifying import Simplified
from riskbounds.proofs.terms import admit
from riskbounds.samples.any_law import FamilyOnAnyLaw
from riskbounds.samples.cache import Cache
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.free_values import FreeValues
from riskbounds.samples.problem import Problem
from riskbounds.support.options import Refused
from riskbounds.verdicts.judge import Row
from riskbounds.verdicts.plain_floats import computed_floats, with_other_roundings
from riskbounds.verdicts.premises import Premises
from riskbounds.verdicts.rows import Statement, judge
from riskbounds.verdicts.tracing import Assertion, Branching, assertions, formulas_of

MOST_OUTCOMES = 12


class Case(NamedTuple):
    """One of the laws, by whole numbers in proportion to its masses."""

    masses: Sequence[int]
    values: Sequence[Any] | None = None
    """If they are free."""
    test_masses: Sequence[int] | None = None
    """The same."""


@dataclass(eq=False)
class AllLaws:
    """With ``realizable``, only those under which some function of the model has no loss."""

    outcomes: Outcomes
    family: Family
    n: int
    k: int | None
    realizable: bool = False
    absolute: bool = False
    values: tuple[Fraction, Fraction] | None = None
    """The range of each value, if the values are free."""
    is_private: bool = False
    """Whether the outcomes are data that is not shared."""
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
        law = self.law(Case([1] * self.m))
        if self.values:
            return FreeValues(law, self.values)
        return FamilyOnAnyLaw(law, self.family, caches=self._caches)

    @property
    def ks(self) -> range:
        """The numbers of the models that a claim is about."""
        return self._problem(self.pair).ks

    @property
    def outcome_names(self) -> list[str]:
        """Each outcome as "(x, y)", or as "y" if there are no points. A private one has only its number."""
        if self.is_private:
            return [f"no. {j}" for j in range(self.m)]
        if self.values:
            return [f"y[{j}]" for j in range(self.m)]
        population = self.population(Case([1] * self.m))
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

    def population(self, case: Case) -> dict[str, Any]:
        """As ``rb.law`` takes it."""
        outcomes = self.outcomes
        X = self.outcomes.X[self.outcomes.point]
        if not (X % 1).any() and abs(X).max() < 2**53:
            X = X.astype(np.int64)
        population: dict[str, Any] = {"kind": "outcomes"}
        if X.any():
            population["x"] = (X[:, 0] if X.shape[1] == 1 else X).tolist()
        population["y"] = list(case.values or [int(y) if y % 1 == 0 else y for y in outcomes.labels.tolist()])
        population["mass"] = list(case.masses)
        test_masses = case.test_masses or outcomes.test_mass
        if test_masses is not None:
            population["test_mass"] = list(test_masses)
        return population

    def law(self, case: Case) -> OnOutcomes:
        outcomes = self.outcomes
        labels = outcomes.labels if case.values is None else np.array(case.values, dtype=object)
        test_masses = np.array(case.test_masses, dtype=object) if case.test_masses else outcomes.test_mass
        return OnOutcomes(labels, outcomes.X[outcomes.point], np.array(case.masses, dtype=object), test_masses)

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

    def judged(self, statement: Statement, case: Case) -> list[Row]:
        """On one law, as ``rb.check`` does it."""
        caches = None if self.values else self._caches  # they hold what follows from the values
        problem = self._problem(FamilyOnLaw(self.law(case), self.family, caches=caches))
        rows = judge(statement, problem, forecast=False, re_evaluate=True)
        problem.forget()
        return rows
