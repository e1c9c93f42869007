"""The one schema of the config. ``config/README.md`` explains each key."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, ValidationError, model_validator

from riskbounds import families
from riskbounds.families.base import Family
from riskbounds.options import Count, Integer, Options, Real, Refused, choices, refusal
from riskbounds.tables import TableSource


def _within(low: float, high: float) -> Any:
    def check(value: float) -> float:
        if not low <= value <= high:
            raise ValueError(f"must be from {low:g} to {high:g}")
        return value

    return AfterValidator(check)


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


class LineConfig(Options):
    """Pieces of [0, 1], each with a label that is flipped with some probability."""

    kind: Literal["line"]
    pieces: Annotated[Integer, _within(1, 100_000)] | None = None
    breaks: list[Real] | None = None
    noise: Annotated[list[Annotated[Real, _within(0, 1)]], BeforeValidator(_as_list)] = Field([0.0])
    labels: list[Annotated[Integer, _within(0, 1)]] | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.pieces is None) == (self.breaks is None):
            raise Refused(["breaks"], self.breaks, "give either breaks or a number of equal pieces")
        if (np.diff([0, *self.inner, 1]) <= 0).any():
            raise Refused(["breaks"], self.breaks, "must increase, and lie strictly between 0 and 1")
        pieces = len(self.inner) + 1
        if len(self.noise) not in (1, pieces):
            raise Refused(["noise"], self.noise, f"must be one number, or one for each of the {pieces} pieces")
        if self.labels is not None and len(self.labels) != pieces:
            raise Refused(["labels"], self.labels, f"must hold a label for each of the {pieces} pieces")
        return self

    @property
    def inner(self) -> list[float]:
        return (np.arange(1, self.pieces) / self.pieces).tolist() if self.pieces else self.breaks or []

    @property
    def eta(self) -> list[float]:
        labels = np.array(self.labels or np.arange(len(self.inner) + 1) % 2)
        return np.abs(labels - np.array(self.noise)).tolist()


class TableConfig(TableSource):
    kind: Literal["table"]


class CheckerboardConfig(Options):
    kind: Literal["checkerboard"]
    side: Annotated[Integer, _within(2, 1000)] = 12
    squares: Count = 2
    noise: Annotated[Real, _within(0, 1)] = 0.0

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.squares > self.side:
            raise Refused(["squares"], self.squares, f"must be at most side, which is {self.side}")
        return self


PopulationConfig = LineConfig | TableConfig | CheckerboardConfig
_KINDS: dict[str, type[PopulationConfig]] = {
    "checkerboard": CheckerboardConfig,
    "line": LineConfig,
    "table": TableConfig,
}


def _population(given: object) -> PopulationConfig:
    if not isinstance(given, dict):
        raise ValueError("must be a mapping with the key kind")
    kind = given.get("kind")
    if not isinstance(kind, str) or kind not in _KINDS:
        raise Refused(["kind"], kind, f"unknown kind; {choices(kind, _KINDS)}")
    return _KINDS[kind].model_validate(given)


def _family(given: object) -> Family:
    options: dict[str, Any] = {str(key): given[key] for key in given} if isinstance(given, dict) else {"name": given}
    return families.family(options.pop("name", None), **options)


class Experiment(Options):
    """One family on one population, at some sample sizes."""

    population: str
    family: Annotated[Family, PlainValidator(_family)]
    n: Annotated[list[Count], BeforeValidator(_as_list), Field(min_length=1)]
    show_n: Count | None = None
    bind_n: Count = 1000
    replicates: Count | None = None
    draws: Annotated[Integer, Field(ge=2)] | None = None

    @model_validator(mode="after")
    def _shown(self) -> Self:
        if self.show_n not in (None, *self.n):
            raise Refused(["show_n"], self.show_n, f"must be one of the sample sizes {self.n}")
        return self


class Config(Options):
    seed: Annotated[Integer, Field(ge=0)]
    replicates: Count
    draws: Annotated[Integer, Field(ge=2)]
    absolute: bool
    vc_constant: Annotated[Real, Field(gt=0)]
    memory_gb: Annotated[Real, Field(gt=0, le=1e9)] | None
    populations: dict[str, Annotated[PopulationConfig, PlainValidator(_population)]]
    experiments: Annotated[list[Experiment], Field(min_length=1)]

    @model_validator(mode="after")
    def _names(self) -> Self:
        for name in self.populations:
            if not re.fullmatch(r"[^\W_][\w-]{0,59}", name):
                allowed = "a name is up to 60 letters, digits, _ and -, and starts with a letter or digit"
                raise Refused(["populations"], name, allowed)
        cells = set()
        bound: dict[tuple[str, str], int] = {}
        for i, experiment in enumerate(self.experiments):
            if (name := experiment.population) not in self.populations:
                allowed = f"unknown population; {choices(name, self.populations)}"
                raise Refused(["experiments", i, "population"], name, allowed)
            if (bind_n := bound.setdefault((name, str(experiment.family)), experiment.bind_n)) != experiment.bind_n:
                allowed = f"must be {bind_n}, as earlier for {experiment.family} on {name}"
                raise Refused(["experiments", i, "bind_n"], experiment.bind_n, allowed)
            for n in experiment.n:
                if (cell := (name, str(experiment.family), n)) in cells:
                    raise Refused(["experiments", i, "n"], n, f"may appear only once for {cell[1]} on {name}")
                cells.add(cell)
        return self


def parse(given: Mapping[str, Any]) -> Config:
    """The checked config. Raises ``Refused`` at the first mistake."""
    try:
        return Config.model_validate(dict(given))
    except ValidationError as error:
        raise refusal(error) from None
