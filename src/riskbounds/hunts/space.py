"""The cases that a hunt may try. A case is a mapping of the arguments of ``rb.check``."""

from collections.abc import Callable
from inspect import signature
from typing import Any

from riskbounds.hunts.point import MOST_FUNCTIONS, MOST_POINTS, Point
from riskbounds.support.arrays import LARGEST_SAMPLE
from riskbounds.support.options import Refused
from riskbounds.support.ranges import Range, declared_range, filled, is_range, parsed

Case = dict[str, Any]

LARGEST_N = 100_000
_LAWS = {
    "classification": "any law on {} points",
    "variable": "any variable in [0, 1] on {} outcomes",
    "losses": "any law on {} outcomes",
    "regression": "any law on {} examples with labels in [0, 1]",
}
_FUNCTIONS = {"losses": " with losses in [0, 1]", "regression": " into [0, 1], under square loss"}


class Space:
    """The cases of one hunt.

    ``given`` is a case in which any number may be a range. A law, a class or n that it leaves out is free: any law on a
    few points or outcomes, any functions on them, and any n. ``function`` adds what it makes of its own numbers.
    """

    def __init__(self, given: Case, function: Callable[..., Case] | None = None, whole_list: bool = False) -> None:
        self.given = given
        self.function = function
        self.whole_list = whole_list
        self._template = parsed({name: part for name, part in given.items() if name != "n"})
        if function:
            self._template["numbers"] = parsed(_ranges_of(function), ("space",))
        self.ranges: list[Range] = []
        self.of_family: list[int] = []
        """Which of the ranges are options of the family."""
        self._with_ranges: list[str] = []
        """The parts of a case that hold ranges."""
        for name, part in self._template.items():
            before = len(self.ranges)
            filled(part, self.ranges.append)
            if len(self.ranges) > before:
                self._with_ranges.append(name)
            if name == "family":
                self.of_family += range(before, len(self.ranges))
        self.n: Range | int | None = Range.of(given["n"], ("n",)) if is_range(given.get("n")) else given.get("n")
        largest_n = self.n.between[1] if isinstance(self.n, Range) else self.n or 1
        if int(largest_n) > LARGEST_SAMPLE:
            raise Refused(["n"], given["n"], f"must be at most {LARGEST_SAMPLE:,}")
        named = self.given_part(Point(tuple(span.at(0.5) for span in self.ranges)))
        self.example = "example" in named
        self.free_law = "population" not in named and not self.example
        self.free_class = "family" not in named and not self.example
        self.free_n = self.n is None and "n" not in named
        if self.free_n:
            self.n = Range(between=(1, LARGEST_N), whole=True, log=True)
        self.setting = "classification"
        """That of a free law or class."""
        self.columns = range(1, MOST_POINTS + 1)
        """How many points, or outcomes, they may have."""
        self.points = MOST_POINTS
        """How many values x may take in regression."""
        self.second_law = False
        """Whether a free law comes with a free q. A search turns that on when it sees the claim read q."""

    @property
    def has_fixed_family(self) -> bool:
        return not (self.free_class or self.of_family or self.function)

    @property
    def has_fixed_population(self) -> bool:
        return not (self.free_law or "population" in self._with_ranges or self.function)

    @property
    def given_ranges(self) -> int:
        """How many numbers of the population, the family, the example and n are ranges."""
        ranges: list[Range] = []
        filled(parsed({name: part for name, part in self.given.items() if name != "at"}), ranges.append)
        return len(ranges)

    def case(self, point: Point) -> Case:
        """Return the case of a point. It shares no list or mapping with the space, so that a user may change it."""
        case = self.given_part(point, copies=True)
        if point.mass:
            case["population"] = point.population(self.setting)
        if point.functions:
            case["family"] = point.family(self.setting)
        return {name: case[name] for name in ("population", "example", "family", "n", "k", "at") if name in case}

    def given_part(self, point: Point, copies: bool = False) -> Case:
        """Return the case without a free law or class. Unless it ``copies``, parts without ranges are shared."""
        numbers = iter(point.numbers)
        case = dict(self._template)
        for name in self._template if copies else self._with_ranges:
            case[name] = filled(case[name], lambda _: next(numbers))
        if point.n:
            case["n"] = point.n
        if not self.function:
            return case
        made = self.function(**case.pop("numbers"))
        if not isinstance(made, dict) or made.keys() - {"population", "example", "family", "n", "k", "at"}:
            raise TypeError(f"{self.function.__name__} must return a mapping of population, family, n, k or at")
        if "n" in made and (point.n or "n" in self.given):
            raise TypeError(
                f"{self.function.__name__} must give n in every case, and the hunt none; or else in no case"
            )
        if "at" in case and "at" in made:
            return case | made | {"at": case["at"] | made["at"]}
        return case | made

    def __str__(self) -> str:
        fewest_and_most = sorted({self.columns[0], self.columns[-1]})
        law = _LAWS[self.setting].format(" to ".join(map(str, fewest_and_most)))
        functions = f"any 1 to {MOST_FUNCTIONS} functions{_FUNCTIONS.get(self.setting, '')}"
        if self.second_law:
            law += ", and any second law"
        if self.whole_list:
            functions += ", in nested models"
        parts = []
        if self.free_law:
            parts.append(law)
        if self.free_class:
            parts.append(functions)
        if self.function:
            parts.append(f"the cases that {self.function.__name__} makes")
        stated = {name: part for name, part in self.given.items() if name != "at"} | self.given.get("at", {})
        parts += [f"{name} = {_worded(parsed(part))}" for name, part in stated.items()]
        if self.free_n and isinstance(self.n, Range):
            parts.append(f"n up to {self.n.between[1]:,.0f}")
        return "; ".join(parts)


def _worded(part: Any) -> str:
    """Write a part of a case for a reader, with its ranges in words."""
    if isinstance(part, Range):
        ends = f"{part.between[0]:g} to {part.between[1]:g}"
        return f"{ends} each" if part.shape else ends
    if isinstance(part, list):
        return f"[{', '.join(map(_worded, part))}]"
    if isinstance(part, dict):
        return f"({', '.join(f'{name}: {_worded(value)}' for name, value in part.items())})"
    return str(part)


def _ranges_of(function: Callable[..., Case]) -> Case:
    """Return the range that a space's function declares for each of its arguments."""
    declared = {
        name: (declared_range(parameter), parameter)
        for name, parameter in signature(function, eval_str=True).parameters.items()
    }
    for name, (span, parameter) in declared.items():
        if span is None and parameter.default is parameter.empty:
            raise Refused(["space"], function.__name__, f"its argument {name} needs a range, as in {name}=(0, 1)")
    return {name: span for name, (span, _) in declared.items() if span is not None}
