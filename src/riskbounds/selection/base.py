"""A rule is a function from what a learner can see to a score for each model. The least score wins."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from riskbounds.families.base import Family
from riskbounds.selection.penalised import first_least
from riskbounds.selection.seen import RuleInput, TrainingSet
from riskbounds.support.arrays import Floats
from riskbounds.support.options import Options, Refused, options_of, refusal
from riskbounds.support.user_files import place


class Circumstances(NamedTuple):
    """What is known before any sample is drawn."""

    family: Family
    n: int
    features: int


class Choice(NamedTuple):
    k: int
    scores: Floats
    solver_calls: int
    validated: Floats | None
    """Each model's error rate on the rows that the rule held out, if it did."""


@dataclass(frozen=True, eq=False, repr=False)
class Rule:
    """A rule for model selection, with the values of its options."""

    function: Callable[..., Floats]
    theorem: str
    """What covers the rule as it is implemented; empty for a heuristic."""
    _obstacle: Callable[..., str | None]
    _solves: Callable[..., int]
    options: Options

    @property
    def name(self) -> str:
        return self.function.__name__

    def with_options(self, options: dict[str, Any]) -> "Rule":
        try:
            return replace(self, options=self.options.model_validate(options))
        except ValidationError as error:
            raise refusal(error) from None

    @property
    def recipe(self) -> dict[str, Any]:
        """The rule as a config would give it."""
        return {"name": self.name} | self.options.model_dump(exclude_defaults=True)

    @property
    def solves(self) -> int:
        """For limits and estimates of time: the solver calls besides the sample's own fit and Rₙ."""
        return self._solves(**dict(self.options))

    def check(self, known: Circumstances) -> None:
        if reason := self._obstacle(known, **dict(self.options)):
            raise Refused(["rule"], str(self), f"cannot apply to {known.family} at n = {known.n:,}: {reason}")

    def choose(self, sample: TrainingSet, rng: np.random.Generator) -> Choice:
        seen = RuleInput(sample, rng)
        scores = np.asarray(self.function(seen, **dict(self.options)))
        if scores.shape != seen.k.shape or scores.dtype.kind not in "biuf" or np.isnan(scores).any():
            raise ValueError(f"{place(self.function)} must return a number for each of the {len(seen.k)} models")
        return Choice(sample.smallest_alike(int(first_least(scores))), scores, seen.solver_calls, seen.validated)

    def __str__(self) -> str:
        return self.options.with_name(self.name)

    def __repr__(self) -> str:
        return f"<rule {self}>"


def rule(
    theorem: str = "",
    obstacle: Callable[..., str | None] = lambda known, **_: None,
    solves: Callable[..., int] = lambda **_: 0,
) -> Callable[[Callable[..., Floats]], Rule]:
    """The function's arguments after the first are the rule's options, each with a type and a default.

    ``obstacle`` takes a ``Circumstances`` and the options, and says why the rule cannot apply, if it cannot.
    """

    return lambda function: Rule(function, theorem, obstacle, solves, options_of(function, 1)())
