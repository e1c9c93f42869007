"""The base of everything that takes named options, from Python or from the config."""

from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from inspect import signature
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationError,
    WrapValidator,
    create_model,
    model_validator,
)

from riskbounds.support.arrays import LARGEST_SAMPLE, MOST_REPLICATES


class Refused(ValueError):
    """A bad setting, as one line: the key, the value, and what is allowed."""

    def __init__(self, key: Iterable[str | int], value: object, allowed: str) -> None:
        self.key, self.value, self.allowed = tuple(key), value, allowed
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.key)
        shown = f"{value:g}" if isinstance(value, float) and abs(value) >= 1e6 else repr(value)
        shown = shown if len(shown) <= 200 else shown[:199] + "…"
        super().__init__(f"{path.lstrip('.')} = {shown}: {' '.join(allowed.splitlines())}")

    def under(self, *key: str | int) -> "Refused":
        """The same refusal, seen from further out."""
        return Refused((*key, *self.key), self.value, self.allowed)


def choices(name: object, allowed: Iterable[str]) -> str:
    """What may stand in place of an unknown name."""
    names = list(allowed)
    folded = {known.casefold(): known for known in names}
    nearest = [folded[match] for match in get_close_matches(str(name).casefold(), folded, n=1)]
    listed = ", ".join(names[:40]) + (", …" if len(names) > 40 else "")
    return (f"did you mean {nearest[0]!r}? " if nearest else "") + f"allowed: {listed or 'none'}"


def require(key: list[str | int], names: Iterable[Any], known: Collection[str], kind: str) -> None:
    for name in names:
        if not isinstance(name, str) or name not in known:
            raise Refused(key, name, f"unknown {kind}; {choices(name, known)}")


def named(given: object) -> tuple[Any, dict[str, Any]]:
    """The name and options of something that is given as a name, or as a mapping of ``name`` and options."""
    options: dict[str, Any] = {str(key): given[key] for key in given} if isinstance(given, dict) else {"name": given}
    return options.pop("name", None), options


def refusal(error: ValidationError) -> Refused:
    """The first of pydantic's complaints."""
    first = error.errors()[0]
    cause = first.get("ctx", {}).get("error")
    if isinstance(cause, Refused):
        return cause.under(*first["loc"])
    if first["type"] == "missing":
        return Refused(first["loc"], None, "this key is required")
    if first["type"] in ("model_type", "dict_type"):
        return Refused(first["loc"], first["input"], "must be a mapping of keys to values")
    return Refused(first["loc"], first["input"], str(cause or first["msg"].replace("Input should", "must")))


def _no_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return value


def _unrounded(value: Any, as_float: Callable[[Any], float]) -> Any:
    rounded = as_float(value)
    return Fraction(value) if isinstance(value, Fraction | Decimal | int) and value != rounded else rounded


OneOrMore = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
Integer = Annotated[int, BeforeValidator(_no_truth_value)]
Count = Annotated[Integer, Field(ge=1)]
SampleSize = Annotated[Integer, Field(ge=1, le=LARGEST_SAMPLE)]
Replicates = Annotated[Integer, Field(ge=1, le=MOST_REPLICATES)]
Real = Annotated[float, BeforeValidator(_no_truth_value), Field(allow_inf_nan=False)]
KEEPING_FRACTIONS = WrapValidator(_unrounded), PlainSerializer(lambda value: value)
Exact = Annotated[Real, *KEEPING_FRACTIONS]
"""A number that defines a law."""
Positive = Annotated[Real, Field(gt=0)]


class Options(BaseModel):
    """Frozen options, among which an unknown key is an error."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    def with_name(self, name: str) -> str:
        """The name, with the options that are not at their defaults."""
        options = ", ".join(f"{key}={value}" for key, value in self.model_dump(exclude_defaults=True).items())
        return f"{name}({options})" if options else name

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise Refused([str(key)], given[key], f"unknown key; {choices(key, cls.model_fields)}")
        if isinstance(given, dict):  # values from Snakemake's --config arrive as text
            return {key: None if isinstance(value, str) and value == "null" else value for key, value in given.items()}
        return given


def options_of(function: Callable[..., Any], skip: int, base: type[Options] = Options) -> type[Options]:
    """A function's arguments after the first ``skip``. One without a type has that of its default."""
    parameters, fields = list(signature(function, eval_str=True).parameters.values()), dict[str, Any]()
    if len(parameters) < skip:
        raise TypeError(f"{function.__name__} must take at least {skip} argument(s)")
    for one in parameters[skip:]:
        if one.default is one.empty:
            raise TypeError(f"the argument {one.name} of {function.__name__} needs a default")
        guessed = Any if one.default is None else type(one.default)
        fields[one.name] = (guessed if one.annotation is one.empty else one.annotation, one.default)
    return create_model(function.__name__, __base__=base, **fields)
