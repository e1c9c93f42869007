"""The options of a hunt, and the space that they describe."""

from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from riskbounds.hunts.space import Case, Space
from riskbounds.support.options import Count, Options, Positive, Refused, Replicates, require
from riskbounds.support.ranges import Range, declared_range, is_range
from riskbounds.verdicts.claim import Claim


def _number(value: Any) -> Any:
    """Convert text to a float, since YAML reads 1e-3 as text."""
    return float(value) if isinstance(value, str) else value


def _is_sample_size(value: Any) -> bool:
    return not isinstance(value, bool) and str(value).isdigit() and int(value) > 0


class HuntOptions(Options):
    """What ``rb.hunt`` and a hunt of the config have in common."""

    example: Any = None
    population: Any = None
    family: Any = None
    n: Any = None
    k: Count | None = None
    at: dict[str, Annotated[Any, BeforeValidator(_number)]] = Field(default={})
    all_classes: bool = False
    as_printed: str | None = None
    constant: str | None = None
    start: Positive | None = None
    refute: Positive | None = None
    evaluations: Count | None = None
    replicates: Annotated[Replicates, Field(ge=2)] = 8
    confirm: Annotated[Replicates, Field(ge=2)] = 200
    draws: Annotated[Replicates, Field(ge=2)] = 200

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not (self.n is None or is_range(self.n) or _is_sample_size(self.n)):
            raise Refused(["n"], self.n, "must be one number, or a range: {between: [low, high]}")
        if not self.constant and (self.start or self.refute):
            raise Refused(["constant"], None, "start and refute are values of a constant; name it")
        if self.example is not None and (self.population or self.family or self.n is None):
            raise Refused(["example"], self.example, "stands in place of population and family, and needs n")
        fixed = (self.example, self.population, self.family)
        if self.all_classes and (any(part is not None for part in fixed) or any(map(is_range, self.at.values()))):
            raise Refused(
                ["all_classes"], True, "it has its own laws and classes and tries them all, so only n may be a range"
            )
        return self


def space_of(claim: Claim, options: HuntOptions, function: Callable[..., Case] | None) -> Space:
    """Make the space of a hunt. A free variable that ``at`` leaves out is searched if the claim gives it a range."""
    require(["at"], options.at, claim.free_variables, "free variable")
    declared = {
        name: declared_range(claim.parameters[name]) for name in claim.free_variables if not options.all_classes
    }
    at = {name: span for name, span in declared.items() if span is not None} | options.at
    if options.all_classes and claim.on not in (None, "classification"):
        raise Refused(["all_classes"], True, f"goes through classifiers, and {claim.name} has on={claim.on!r}")
    if claim.on == "variable" and options.family is not None:
        raise Refused(["family"], options.family, f"{claim.name} speaks of a variable, which has no family")
    along = claim.curve(at) if options.all_classes else None
    if along and along is not claim.along:
        raise Refused(["at", along.name], None, "all_classes needs one value of each free variable, not a range")
    for name, value in at.items():
        ends = Range.of(value, ("at", name)).between if is_range(value) else [value]
        if not all(isinstance(end, int | float) for end in ends):
            raise Refused(["at", name], value, "must be one number, or a range: {between: [low, high]}")
        claim.admit({name: list(ends)}, [])
    parts = {name: getattr(options, name) for name in ("example", "population", "family", "k")}
    case = {name: part for name, part in parts.items() if part is not None}
    if options.n is not None:
        case["n"] = options.n if is_range(options.n) else int(options.n)
    space = Space(case | ({"at": at} if at else {}), function, claim.whole_list)
    if claim.example and not space.example:
        raise Refused(["example"], None, f"{claim.name} speaks only of the example {claim.example}")
    return space
