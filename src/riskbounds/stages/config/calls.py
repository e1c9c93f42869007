"""The entries of ``proofs`` and ``quantities``, each of which stands for calls of the Python interface."""

from collections.abc import Callable
from inspect import signature
from typing import Annotated, Any, Self

from pydantic import Field, PlainValidator, WrapValidator, model_validator

from riskbounds.families.base import Family
from riskbounds.families.finite import Variable
from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.populations.config import LawConfig
from riskbounds.stages.config.extensions import extension_functions, is_taken
from riskbounds.stages.config.fields import AnyFamily, Counts, Name, parse_family, value_or_range
from riskbounds.stages.config.free_values import FreeValuesConfig, parse_population_or_free_values
from riskbounds.stages.config.looks import Text
from riskbounds.stages.config.named_functions import ACTION_LOSSES, QUANTITIES, Named
from riskbounds.support.options import (
    Count,
    Integer,
    OneOrMore,
    Options,
    Real,
    Refused,
    require,
)
from riskbounds.support.ranges import Range, is_range
from riskbounds.verdicts.claim import Claim


def _population(given: object) -> str | LawConfig | FreeValuesConfig:
    if isinstance(given, dict) and given.get("kind") == "table":
        raise Refused(["kind"], "table", "define a table under populations, and give its name here")
    return given if isinstance(given, str) else parse_population_or_free_values(given)


def _function_of(*arguments: str, built_in: Named | None = None) -> PlainValidator:
    """For the name of a function that takes these arguments. It is an extension's, or one of ``built_in``."""

    def function_named(given: object) -> Any:
        known = (built_in or {}) | extension_functions()
        require([], [given], known, "function of an extension")
        function = known[str(given)]
        try:
            signature(function).bind(*arguments)
        except TypeError:
            raise Refused([], given, f"must be a function of {' and '.join(arguments)} alone") from None
        return function

    return PlainValidator(function_named)


def _quantity(given: object) -> Callable[..., Any]:
    known = QUANTITIES | extension_functions()
    require([], [given], known, "quantity or function of an extension")
    return known[str(given)]


def _actions(given: object) -> Any:
    """None for the family's own functions. ``rb.minimax`` checks a list or a matrix, in the rehearsal."""
    if given in ("family", None):
        return None
    if is_range(given):
        return Range.of(given, ()).model_dump(exclude_defaults=True)
    return given if isinstance(given, list) else parse_family(given)


class Decision(Options):
    """A curve under ``minimax``: what a rule may do, and what that costs."""

    actions: Annotated[Any, PlainValidator(_actions)] = None
    loss: Annotated[Callable[..., Any], _function_of("the cell", "an action", built_in=ACTION_LOSSES)] | None = None

    @property
    def arguments(self) -> list[str]:
        """Those of the loss that ``at`` may set."""
        return list(signature(self.loss).parameters)[2:] if self.loss else []


def _decision(given: object) -> Decision:
    """The actions may stand alone. A family's mapping has a ``name``, and may have a ``loss`` of its own."""
    if isinstance(given, dict) and "name" not in given and not is_range(given):
        return Decision.model_validate(given)
    return Decision.model_construct(actions=_actions(given))


Functions = dict[Text, Annotated[Callable[..., Any], PlainValidator(_quantity)]]
NumberOrRange = Annotated[Integer | Real, WrapValidator(value_or_range)]
Tolerance = Annotated[Real, Field(gt=0, lt=1)]


class Call(Options):
    """The arguments that ``rb.evaluate``, ``rb.worst``, ``rb.minimax`` and ``rb.prove`` share."""

    population: Annotated[str | LawConfig | FreeValuesConfig, PlainValidator(_population)] | None = None
    family: AnyFamily = Variable()
    n: Counts
    k: Count | None = None
    at: dict[str, Annotated[list[NumberOrRange], OneOrMore, Field(min_length=1)]] = Field(default={})
    where: Annotated[Callable[..., Any], _function_of("the cell")] | None = None
    label: Text | None = None
    realizable: bool = False
    evaluations: Count | None = None


class Proof(Call):
    """An entry of ``proofs``. Those with one name share a job."""

    claim: Annotated[list[str], OneOrMore, Field(min_length=1)]
    name: Name | None = None
    constants: dict[str, Real] = Field(default={})
    as_printed: str | None = None
    best_constant: str | None = None
    tolerance: Annotated[Tolerance, Field(ge=1e-9)] = 0.01

    @model_validator(mode="after")
    def _fits_its_claims(self) -> Self:
        require(["claim"], self.claim, CLAIMS, "claim")
        for claim in map(CLAIMS.__getitem__, self.claim):
            if claim.example:
                raise Refused(["claim"], claim.name, f"speaks only of the example {claim.example}, and not of all laws")
            require(["as_printed"], [self.as_printed] if self.as_printed else [], claim.errata, "version")
            statement = claim.errata[self.as_printed] if self.as_printed else claim
            statement.admit({}, self.constants)
            for name, entries in self.at.items():  # one at a time, since several may have ranges
                statement.admit({name: entries}, [])
            if self.best_constant:
                self._require_start(statement, self.best_constant)
        if "tolerance" in self.model_fields_set and not self.best_constant:
            raise Refused(["tolerance"], self.tolerance, "is that of best_constant, which this entry does not have")
        return self

    def _require_start(self, statement: Claim, constant: str) -> None:
        require(["best_constant"], [constant], statement.constants, "constant")
        start = self.constants.get(constant, statement.parameters[constant].default)
        if not start or isinstance(start, bool):
            raise Refused(["constants", constant], start, "the search starts from a number other than 0; give one here")


class Curves(Call):
    """An entry of ``quantities``. Those with one name share a figure, and those with one label a panel."""

    name: Name
    beside: str | None = None
    title: Text | None = None
    caption: Annotated[str, Field(max_length=2000)] | None = None
    axis: Text | None = None
    rate: Real | None = None
    points_needed: Annotated[list[Annotated[Real, Field(gt=0, lt=1)]], OneOrMore, Field(min_length=1)] | None = None
    whole_list: bool = False
    dashed: Annotated[list[str], OneOrMore] = Field(default=[])
    evaluate: Functions = Field(default={})
    worst: Functions = Field(default={})
    minimax: dict[Text, Annotated[Decision, PlainValidator(_decision)]] = Field(default={})
    tolerance: Tolerance = 1e-3
    replicates: Count | None = None

    @model_validator(mode="after")
    def _has_curves(self) -> Self:
        if not (curves := [*self.evaluate, *self.worst, *self.minimax]):
            raise Refused(["evaluate"], None, "name a curve under evaluate, worst or minimax")
        needs_family = any(
            not curve.loss or curve.actions is None or isinstance(curve.actions, Family)
            for curve in self.minimax.values()
        )
        if needs_family and isinstance(self.family, Variable):
            raise Refused(
                ["family"],
                None,
                "minimax needs the functions to compete with, or else a loss with a list or a range of actions",
            )
        if self.evaluate and self.population is None:
            raise Refused(["population"], None, "evaluate needs a law")
        if self.name in CLAIMS or is_taken(self.name):
            raise Refused(["name"], self.name, "a claim, a rule or another figure has that name")
        require(["dashed"], self.dashed, curves, "curve")
        require(["beside"], [self.beside] if self.beside else [], CLAIMS, "claim")
        taken = [name for one in (self.evaluate | self.worst).values() for name in list(signature(one).parameters)[1:]]
        require(["at"], self.at, [*taken, *self._arguments_of_losses], "argument")
        if self.whole_list and (self.minimax or self.k):
            raise Refused(["whole_list"], True, "takes no k and no minimax curve; give those an entry of their own")
        return self

    @property
    def _arguments_of_losses(self) -> list[str]:
        return [name for decision in self.minimax.values() for name in decision.arguments]

    @model_validator(mode="after")
    def _quantifies_over_all_laws_only(self) -> Self:
        if self.where and self.evaluate:
            raise Refused(["where"], self.where.__name__, "evaluate has one law; give it an entry of its own")
        for name, entries in self.at.items():
            if self.evaluate and any(map(is_range, entries)):
                raise Refused(["at", name], entries, "evaluate takes values, and no range; give it an entry of its own")
            if name in self._arguments_of_losses and any(map(is_range, entries)):
                raise Refused(["at", name], entries, "a loss takes values, and no range")
        return self
