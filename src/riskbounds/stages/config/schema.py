"""The schema of the config. ``config/README.md`` explains each key."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainValidator, TypeAdapter, ValidationError, model_validator

from riskbounds.families.finite import Variable
from riskbounds.hunts.options import HuntOptions
from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.lecture.examples import Example, as_example
from riskbounds.populations.config import LawConfig
from riskbounds.populations.table_config import TableConfig
from riskbounds.reporting.figures.captions import OVERVIEWS
from riskbounds.selection.base import Rule
from riskbounds.selection.catalogue import as_rule
from riskbounds.stages.config.calls import Curves, Proof
from riskbounds.stages.config.extensions import declare_data, extension_functions, load_extensions
from riskbounds.stages.config.fields import AnyFamily, Counts, Draws, Name, Paths, Value
from riskbounds.stages.config.free_values import ONLY_OVER_ALL_LAWS, FreeValuesConfig, parse_population_or_free_values
from riskbounds.stages.config.looks import FigureConfig, Text
from riskbounds.support.options import (
    Count,
    Integer,
    OneOrMore,
    Options,
    Positive,
    Real,
    Refused,
    refusal,
    require,
)
from riskbounds.verdicts.claim import Claim


class Experiment(Options):
    """One family on one population, at some sample sizes."""

    population: str
    family: AnyFamily = Variable()
    n: Counts
    k: Counts | None = None
    show_n: Count | None = None
    bind_n: Count = 1000
    replicates: Count | None = None
    batch: Count | None = None
    draws: Draws | None = None
    absolute: bool | None = None
    label: Text | None = None

    @property
    def setting(self) -> tuple[str, str]:
        return self.population, str(self.family)

    @model_validator(mode="after")
    def _shown(self) -> Self:
        if self.show_n not in (None, *self.n):
            raise Refused(["show_n"], self.show_n, f"must be one of the sample sizes {self.n}")
        if self.k and max(self.k) > (most := self.family.models(max(self.n))):
            raise Refused(["k"], max(self.k), f"must be at most {most}, the number of models")
        return self


class Study(Experiment):
    """An entry of ``experiments``."""

    rules: Annotated[list[Annotated[Rule, PlainValidator(as_rule)]], OneOrMore] = Field(default=[])
    judged: bool = True

    @model_validator(mode="after")
    def _has_a_use(self) -> Self:
        labels = [str(rule) for rule in self.rules]
        if twice := [label for label in labels if labels.count(label) > 1]:
            raise Refused(["rules"], twice[0], "may appear only once")
        if not self.judged and not self.rules:
            raise Refused(["judged"], False, "an experiment that is not judged must have rules to compare")
        return self


class Check(Options):
    """What to judge of one claim, besides the theorem as it stands."""

    at: dict[str, Annotated[list[Value], OneOrMore, Field(min_length=1)]] = Field(default={})
    control: Annotated[list[Annotated[dict[str, Real], Field(min_length=1)]], OneOrMore] = Field(default=[])
    as_printed: Annotated[list[str], OneOrMore] = Field(default=[])

    def fit(self, claim: Claim) -> None:
        claim.admit(self.at, [])
        require(["control"], (name for one in self.control for name in one), claim.constants, "constant")
        require(["as_printed"], self.as_printed, claim.errata, "version")


class ExampleCheck(Check):
    example: Annotated[Example, PlainValidator(as_example)]
    n: Counts
    label: Text | None = None

    @property
    def setting(self) -> tuple[str, str]:
        return str(self.example), self.example.family

    def fit(self, claim: Claim) -> None:
        super().fit(claim)
        if claim.name in CLAIMS.own and claim.name not in self.example.claims:
            raise Refused(["example"], self.example.name, f"serves only {', '.join(self.example.claims)}")
        if claim.whole_list or claim.example not in (None, self.example.name):
            raise Refused(["example"], self.example.name, f"{claim.name} does not speak of it")
        for n in self.n:
            if n not in (sizes := self.example.sizes):
                raise Refused(["n"], n, f"must be from {sizes[0]:,} to {sizes[-1]:,} for {self.example}")


class ExperimentCheck(Check, Experiment):
    def fit(self, claim: Claim) -> None:
        super().fit(claim)
        if claim.example:
            raise Refused(["population"], self.population, f"{claim.name} speaks only of the example {claim.example}")


def _check(given: object) -> ExampleCheck | ExperimentCheck:
    return (ExampleCheck if isinstance(given, dict) and "example" in given else ExperimentCheck).model_validate(given)


class HuntConfig(HuntOptions):
    claim: str
    name: Name | None = None
    population: dict[str, Any] | None = None
    space: str | None = None
    minutes: Positive = 5
    sharp: Positive | None = None
    figure: bool = True

    @model_validator(mode="after")
    def _fits_the_workflow(self) -> Self:
        require(["claim"], [self.claim], CLAIMS, "claim")
        require(["space"], [self.space] if self.space else [], extension_functions(), "function of an extension")
        if CLAIMS[self.claim].needs.certificates:
            raise Refused(["claim"], self.claim, "cannot be hunted")
        if self.population and self.population.get("kind") == "table":
            raise Refused(["population", "kind"], "table", "a table has nothing to search; judge it in an experiment")
        return self

    @property
    def title(self) -> str:
        return self.name or self.claim


class Config(Options):
    inherit: bool
    title: Text | None
    source: Annotated[str, Field(max_length=2000)] | None
    seed: Annotated[Integer, Field(ge=0)]
    replicates: Count
    batch: Count
    draws: Draws
    absolute: bool
    vc_constant: Positive
    level: Annotated[Real, Field(ge=1e-100, lt=1)]
    strict: bool
    enumerate_up_to: Annotated[Integer, Field(ge=0, le=200_000)]
    memory_gb: Annotated[Real, Field(gt=0, le=1e9)] | None
    authors: Annotated[list[str], OneOrMore]
    blind: bool
    extensions: Paths
    depends_on: Paths
    withhold: Paths
    only_for_claims: Annotated[list[Literal["hunts", "proofs", "quantities"]], OneOrMore]
    populations: dict[
        str, Annotated[LawConfig | TableConfig | FreeValuesConfig, PlainValidator(parse_population_or_free_values)]
    ]
    experiments: list[Study]
    claims: Annotated[list[str], OneOrMore]
    checks: dict[str, list[Annotated[ExampleCheck | ExperimentCheck, PlainValidator(_check)]]]
    hunts: list[HuntConfig]
    proofs: list[Proof]
    quantities: list[Curves]
    figures: dict[str, FigureConfig]

    def runs(self, key: str, claim: str) -> bool:
        """Whether an entry about this claim is run, of those under ``hunts``, ``proofs`` or ``quantities``."""
        return claim in self.claims or key not in self.only_for_claims

    def definition(self, population: Any) -> Any:
        """Of a population that an entry gives by its name, or in full."""
        return self.populations[population] if isinstance(population, str) else population

    def _require_law(self, key: list[str | int], population: Any) -> None:
        if isinstance(population, str):
            require(key, [population], self.populations, "population")
        if isinstance(self.definition(population), FreeValuesConfig):
            shown = population if isinstance(population, str) else population.as_argument()
            raise Refused(key, shown, ONLY_OVER_ALL_LAWS)

    @property
    def all_claims(self) -> list[str]:
        """The claims that are judged in cells, and then those that are only hunted or proved."""
        hunted = [hunt.claim for hunt in self.hunts if self.runs("hunts", hunt.claim)]
        attempted = [claim for proof in self.proofs for claim in proof.claim if self.runs("proofs", claim)]
        return list(dict.fromkeys([*self.claims, *hunted, *attempted]))

    @model_validator(mode="after")
    def _figures(self) -> Self:
        hunts = [f"hunt_{hunt.title}" for hunt in self.hunts]
        named = ["all", *OVERVIEWS, *CLAIMS, *hunts, *(one.name for one in self.quantities)]
        require(["figures"], self.figures, named, "figure")
        if "all" in self.figures and (settings := self.figures["all"].settings):
            raise Refused(["figures", "all", "settings"], settings, "are picked for one figure at a time")
        return self

    @model_validator(mode="after")
    def _names(self) -> Self:
        for name in self.populations:
            if not re.fullmatch(r"[^\W_][\w-]{0,59}", name):
                allowed = "a name is up to 60 letters, digits, _ and -, and starts with a letter or digit"
                raise Refused(["populations"], name, allowed)
        for key in ("proofs", "quantities"):
            for i, call in enumerate(getattr(self, key)):
                if isinstance(call.population, str):
                    require([key, i, "population"], [call.population], self.populations, "population")
        for i, curves in enumerate(self.quantities):
            if curves.evaluate or curves.minimax:
                self._require_law(["quantities", i, "population"], curves.population)
        cells = set()
        for i, experiment in enumerate(self.experiments):
            self._require_law(["experiments", i, "population"], experiment.population)
            for n in experiment.n:
                if (cell := (experiment.population, str(experiment.family), n)) in cells:
                    raise Refused(["experiments", i, "n"], n, f"may appear only once for {cell[1]} on {cell[0]}")
                cells.add(cell)
        return self

    @model_validator(mode="after")
    def _claims(self) -> Self:
        require(["claims"], self.claims, CLAIMS, "claim")
        require(["checks"], self.checks, CLAIMS, "claim")
        for name, checks in self.checks.items():
            for i, check in enumerate(checks):
                try:
                    check.fit(CLAIMS[name])
                    if isinstance(check, Experiment):
                        self._require_law(["population"], check.population)
                except Refused as error:
                    raise error.under("checks", name, i) from None
        return self


def parse(given: Mapping[str, Any]) -> Config:
    """The checked config, with the claims of its extensions added. Raises ``Refused`` at the first mistake."""
    try:
        files = {key: given[key] for key in ("extensions", "depends_on", "withhold")}
        paths = TypeAdapter(dict[str, Paths]).validate_python(files)
        extensions = paths.pop("extensions")
        declare_data(paths)
        load_extensions(extensions)
        config = Config.model_validate(dict(given))
        return config.model_copy(update={"claims": list(dict.fromkeys([*config.claims, *dict(CLAIMS.added())]))})
    except ValidationError as error:
        raise refusal(error) from None
