"""The types of the values that several parts of the config share."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field, PlainValidator, WrapValidator

from riskbounds import families
from riskbounds.families.base import Family
from riskbounds.families.finite import LOSSES, Finite, Variable
from riskbounds.stages.config.extensions import extension_functions
from riskbounds.support.options import (
    Count,
    Integer,
    OneOrMore,
    Real,
    named,
    require,
)
from riskbounds.support.ranges import Range

Counts = Annotated[list[Count], OneOrMore, Field(min_length=1)]
Paths = Annotated[list[str], OneOrMore]
Name = Annotated[str, Field(pattern=r"^\w{1,50}$")]
Draws = Annotated[Integer, Field(ge=2)]


def parse_family(given: object) -> Family:
    """Without one, there is one function, whose loss is y. A loss may be named after a function of an extension."""
    if given is None:
        return Variable()
    name, options = named(given)
    if name == Finite.name and isinstance(loss := options.get("loss"), str) and loss not in LOSSES:
        require(["loss"], [loss], [*LOSSES, *extension_functions()], "loss or function of an extension")
        options["loss"] = extension_functions()[loss]
    return families.family(name, **options)


AnyFamily = Annotated[Family, PlainValidator(parse_family)]


def value_or_range(given: object, number: Callable[[object], float]) -> object:
    return Range.of(given, ()).model_dump(exclude_defaults=True) if isinstance(given, dict) else number(given)


Value = Annotated[Real, WrapValidator(value_or_range)]
