"""The schema of a population in the config."""

from os import PathLike
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, ValidationError, create_model, model_validator

from riskbounds.formulas.user_floats import fraction_meant
from riskbounds.populations.base import Law, build
from riskbounds.populations.lattice import Atoms, Checkerboard, Cloud, Weighted
from riskbounds.populations.line import Line
from riskbounds.populations.maker import Maker
from riskbounds.populations.outcomes import OnOutcomes
from riskbounds.populations.smooth import Smooth, SmoothAtoms, as_curve
from riskbounds.support.arrays import as_given
from riskbounds.support.options import Count, Exact, Integer, OneOrMore, Options, Real, Refused, choices, refusal
from riskbounds.support.user_files import Catalogue


def _within(low: float, high: float) -> Any:
    def check(value: float) -> float:
        if not low <= value <= high:
            raise ValueError(f"must be from {low:g} to {high:g}" if high < np.inf else f"must be at least {low:g}")
        return value

    return AfterValidator(check)


def _as_break(value: Any) -> float:
    """The points of the line are floats."""
    if fraction_meant(float(value)) != fraction_meant(value):
        raise ValueError("no float stands for this fraction; take one with a denominator of up to a million")
    return float(value)


class LawConfig(Options):
    """A population that is given by its options alone."""

    maker: ClassVar[Any]
    """A class of population, or a user's function."""

    def recipe(self) -> dict[str, Any]:
        """For ``build``."""
        return _recipe(self.maker, self.model_dump(exclude={"kind"}))

    def law(self) -> Law:
        return build(self.recipe())


def _recipe(maker: Any, arguments: dict[str, Any]) -> dict[str, Any]:
    return {"module": maker.__module__, "class": maker.__name__, "arguments": arguments}


class LineConfig(LawConfig):
    """Pieces of [0, 1], each with a label that is flipped with some probability; or any η."""

    kind: Literal["line"]
    pieces: Annotated[Integer, _within(1, 100_000)] | None = None
    breaks: list[Annotated[Exact, AfterValidator(_as_break)]] | None = None
    noise: Annotated[list[Annotated[Exact, _within(0, 1)]], OneOrMore] = Field([0.0])
    labels: list[Annotated[Integer, _within(0, 1)]] | None = None
    atoms: Annotated[Integer, _within(1, 1_000_000)] | None = None
    eta: Any = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.eta is not None:
            if extra := sorted({"pieces", "breaks", "noise", "labels"} & self.model_dump(exclude_defaults=True).keys()):
                raise Refused(extra[:1], getattr(self, extra[0]), "a line with eta has no pieces, labels or noise")
            try:
                as_curve(self.eta)
            except (Refused, ValidationError) as error:
                raise (error if isinstance(error, Refused) else refusal(error)).under("eta") from None
            return self
        if (self.pieces is None) == (self.breaks is None):
            raise Refused(["breaks"], self.breaks, "give either breaks or a number of equal pieces, or else eta")
        if (np.diff([0, *self.inner, 1]) <= 0).any():
            raise Refused(["breaks"], self.breaks, "must increase, and lie strictly between 0 and 1")
        pieces = len(self.inner) + 1
        if len(self.noise) not in (1, pieces):
            raise Refused(["noise"], self.noise, f"must be one number, or one for each of the {pieces} pieces")
        if self.labels is not None and len(self.labels) != pieces:
            raise Refused(["labels"], self.labels, f"must hold a label for each of the {pieces} pieces")
        return self

    def recipe(self) -> dict[str, Any]:
        if self.eta is not None:
            curve = {"eta": self.eta}
            return _recipe(SmoothAtoms, curve | {"atoms": self.atoms}) if self.atoms else _recipe(Smooth, curve)
        labels = self.labels or [piece % 2 for piece in range(len(self.inner) + 1)]
        pieces = {"breaks": self.inner, "noise": self.noise, "labels": labels}
        return _recipe(Atoms, pieces | {"atoms": self.atoms}) if self.atoms else _recipe(Line, pieces)

    @property
    def inner(self) -> list[float]:
        return (np.arange(1, self.pieces) / self.pieces).tolist() if self.pieces else self.breaks or []


class CheckerboardConfig(LawConfig):
    maker = Checkerboard

    kind: Literal["checkerboard"]
    side: Annotated[Integer, _within(2, 1000)] = 12
    squares: Count = 2
    noise: Annotated[Exact, _within(0, 1)] = 0.0

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.squares > self.side:
            raise Refused(["squares"], self.squares, f"must be at most side, which is {self.side}")
        return self


class CloudConfig(LawConfig):
    maker = Cloud

    kind: Literal["cloud"]
    points: Annotated[Integer, _within(1, 100_000)] = 2000
    features: Annotated[Integer, _within(2, 200)] = 20
    noise: Annotated[Exact, _within(0, 1)] = 0.0


class PointsConfig(LawConfig):
    """The points 0, 1, 2, …"""

    kind: Literal["points"]
    eta: Annotated[list[Annotated[Exact, _within(0, 1)]], Field(min_length=1, max_length=1000)]
    mass: list[Annotated[Exact, _within(0, np.inf)]] | None = None

    def recipe(self) -> dict[str, Any]:
        return _recipe(Weighted, {"X": list(range(len(self.eta))), "eta": self.eta, "mass": self.mass or 1})


_Masses = Annotated[list[Annotated[Exact, _within(0, np.inf)]], Field(min_length=1, max_length=100_000)]


class OutcomesConfig(LawConfig):
    """Any finite list of outcomes, with a law and perhaps a second one."""

    kind: Literal["outcomes"]
    y: Annotated[list[Exact], Field(min_length=1, max_length=100_000)] | None = None
    x: Annotated[list[Annotated[list[Real], OneOrMore]], Field(min_length=1, max_length=100_000)] | None = None
    mass: _Masses | None = None
    test_mass: _Masses | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        given = {name: own for name in ("y", "x", "mass", "test_mass") if (own := getattr(self, name))}
        if not given:
            raise Refused(["y"], None, "give the values of the outcomes, or their masses")
        first = next(iter(given))
        for name, own in given.items():
            if len(own) != len(given[first]):
                raise Refused([name], own, f"must have one entry for each of the {len(given[first])} in {first}")
            if name.endswith("mass") and not 0 < sum(own) < np.inf:
                raise Refused([name], own, "must have a sum that is positive and finite")
        if self.x and (len({len(point) for point in self.x}) > 1 or not self.x[0]):
            raise Refused(["x"], self.x, "every point must have the same number of features")
        return self

    def recipe(self) -> dict[str, Any]:
        return _recipe(OnOutcomes, {"y": self.y, "x": self.x, "mass": self.mass, "test_mass": self.test_mass})


_OWN = {"checkerboard": CheckerboardConfig, "cloud": CloudConfig, "line": LineConfig, "points": PointsConfig}
KINDS = Catalogue[Any](_OWN | {"outcomes": OutcomesConfig, "table": None}, lambda one: isinstance(one, Maker))


def _plain(value: Any) -> Any:
    """Python may give an array, a tuple or a path where the config has a list or text."""
    if isinstance(value, np.ndarray | np.generic | tuple | range):
        return as_given(value).tolist()
    return str(value) if isinstance(value, PathLike) else value


def parse_population(given: object) -> Any:
    if not isinstance(given, dict):
        raise ValueError("must be a mapping with the key kind")
    kind = given.get("kind")
    if kind is None:
        raise Refused(["kind"], kind, f"a population needs a kind, which is one of {', '.join(KINDS)}")
    if not isinstance(kind, str) or kind not in KINDS:
        raise Refused(["kind"], kind, f"unknown kind; {choices(kind, KINDS)}")
    given = {key: _plain(value) for key, value in given.items()}
    if kind == "table":
        from riskbounds.populations.table_config import TableConfig

        return TableConfig.model_validate(given)
    if isinstance(schema := KINDS[kind], Maker):
        function, schema = schema.function, create_model(kind, __base__=(LawConfig, schema.options), kind=(str, ...))
        schema.maker = function
    return schema.model_validate(given)
