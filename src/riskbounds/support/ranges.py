"""A range in place of a number, and the ranges in a case or in a function's signature."""

import math
from collections.abc import Callable
from inspect import Parameter
from typing import Annotated, Any, Self, get_args, get_origin

import numpy as np
from pydantic import Field, ValidationError, model_validator

from riskbounds.support.options import Count, OneOrMore, Options, Real, Refused, refusal

Key = tuple[str | int, ...]

_OPEN = 1e-6
"""How near the search goes to an end that a type excludes, as a share of the range."""


class Range(Options):
    between: tuple[Real, Real]
    whole: bool = False
    log: bool = False
    shape: Annotated[list[Count], OneOrMore] = Field(default=[])

    @model_validator(mode="after")
    def _sensible(self) -> Self:
        low, high = self.between
        if low >= high or (self.log and low <= 0) or (self.whole and (low % 1 or high % 1)):
            raise Refused(["between"], [low, high], "must be a lower and a higher number: whole, or positive, if asked")
        if np.prod(self.shape, dtype=float) > 10_000:
            raise Refused(["shape"], self.shape, "must hold at most 10,000 numbers")
        return self

    @classmethod
    def of(cls, given: Any, key: Key) -> "Range":
        try:
            return cls.model_validate(given | {"whole": True} if key == ("n",) else given)
        except ValidationError as error:
            raise refusal(error).under(*key) from None

    def at(self, share: float) -> float:
        """From [0, 1] into the range."""
        low, high, share = self.between[0], self.between[1] + self.whole, min(max(share, 0), 1)
        value = low * (high / low) ** share if self.log else low + (high - low) * share
        return self.inside(math.floor(value) if self.whole else value)

    def share(self, value: float) -> float:
        low, high, value = self.between[0], self.between[1] + self.whole, value + self.whole / 2
        return math.log(value / low) / math.log(high / low) if self.log else (value - low) / (high - low)

    def inside(self, value: float) -> float:
        value = min(max(round(value) if self.whole else short(value), self.between[0]), self.between[1])
        return int(value) if self.whole else value


def short(value: float) -> float:
    """Few enough digits to be read as a decimal."""
    return float(f"{value:.8g}")


def is_range(given: Any) -> bool:
    return isinstance(given, dict) and "between" in given


def from_pair(given: Any, whole: bool = False) -> Any:
    """(low, high) in the config's form. The scale is logarithmic if they are far apart."""
    if not isinstance(given, tuple) or len(given) != 2:
        return given
    low, high = given
    return low if low == high else {"between": [low, high], "whole": whole, "log": 0 < 10 * low <= high}


def declared_range(parameter: Parameter) -> Any:
    """A default that is a range, or the bounds in a type such as ``Annotated[float, Field(gt=0, lt=1)]``; or None."""
    kind, *notes = (
        get_args(parameter.annotation) if get_origin(parameter.annotation) is Annotated else [parameter.annotation]
    )
    if is_range(default := from_pair(parameter.default, kind is int)):
        return default
    limits = [one for note in notes for one in getattr(note, "metadata", [note])]
    ends = {name: getattr(one, name) for one in limits for name in ("gt", "ge", "lt", "le") if hasattr(one, name)}
    if (low := ends.get("gt", ends.get("ge"))) is None:
        return None
    high = ends.get("lt", ends.get("le", 1000 * max(abs(low), abs(default or 1))))
    gap = 1 if kind is int else _OPEN * (high - low)
    ends = {"low": low + gap * ("gt" in ends), "high": high - gap * ("lt" in ends)}
    return from_pair(tuple(end if kind is int else short(end) for end in ends.values()), kind is int)


def filled(part: Any, value: Callable[[Range], Any], key: Key = ()) -> Any:
    """The same with a value in place of each range."""
    if isinstance(part, Range):
        return _shaped(part.shape, lambda: value(part))
    if isinstance(part, list | tuple):
        return [filled(one, value, (*key, i)) for i, one in enumerate(part)]
    if isinstance(part, dict):
        return {name: filled(one, value, (*key, name)) for name, one in part.items()}
    return part


def parsed(part: Any, key: Key = ()) -> Any:
    """The same with a ``Range`` for each mapping that describes one."""
    if is_range(part):
        return Range.of(part, key)
    if isinstance(part, list | tuple):
        return [parsed(one, (*key, i)) for i, one in enumerate(part)]
    return {name: parsed(one, (*key, name)) for name, one in part.items()} if isinstance(part, dict) else part


def _shaped(shape: list[int], value: Callable[[], Any]) -> Any:
    return [_shaped(shape[1:], value) for _ in range(shape[0])] if shape else value()
