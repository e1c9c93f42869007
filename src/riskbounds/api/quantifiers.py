"""What ``rb.prove`` and ``rb.worst`` quantify over besides the masses: ranges, free values, and ``where``."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from riskbounds.api.check import listed
from riskbounds.api.law import as_law
from riskbounds.formulas.math_view import with_exact_math
from riskbounds.formulas.quantity import Comparison, Quantity, is_event
from riskbounds.formulas.user_floats import fraction_meant
from riskbounds.populations.base import Outcomes
from riskbounds.proofs.laws import MOST_OUTCOMES
from riskbounds.proofs.question import Ends, plain
from riskbounds.support.options import Refused
from riskbounds.support.ranges import Key, Range, is_range
from riskbounds.verdicts.claim import Claim

_MOST_RANGES, _LARGEST_END = 4, Fraction(10**100)


def _ends(given: Mapping[str, Any], key: Key) -> Ends:
    """Those of a range, as the numbers that were meant."""
    span = Range.of(given, key)
    if np.isfinite(span.between).all():
        low, high = (fraction_meant(float(end) if isinstance(end, str) else end) for end in given["between"])
        if all(not end or 1 / _LARGEST_END <= abs(end) <= _LARGEST_END for end in (low, high)):
            return low, high
    raise Refused(
        [*key, "between"], given["between"], "must be two finite numbers, each 0 or from 1e-100 to 1e100 in size"
    )


def interval_in_words(ends: Ends) -> str:
    return f"[{plain(ends[0])}, {plain(ends[1])}]"


class Choice(NamedTuple):
    """For each free variable of a claim, one value or one range."""

    values: dict[str, Any]
    """Those that were given."""
    defaults: dict[str, Any]
    """Of the others that have a value."""
    ranges: dict[str, Ends]

    def words(self, order: Iterable[str]) -> list[str]:
        fixed = {name: f"{name} = {x}" for name, x in (self.defaults | self.values).items() if x is not None}
        free = {name: f"every {name} in {interval_in_words(ends)}" for name, ends in self.ranges.items()}
        return [(fixed | free)[name] for name in order if name in fixed | free]


def entries_of(statement: Claim, name: str, given: Any) -> list[Any]:
    """The values and ranges that ``at`` gives a free variable. A range of whole numbers is the list of those."""
    entries = []
    for entry in listed(given):
        is_whole = is_range(entry) and (entry.get("whole") or statement.free_variables.get(name) is int)
        if is_whole:
            low, high = map(int, Range.of(entry | {"whole": True}, ("at", name)).between)
            entries += listed(range(low, high + 1))
        else:
            entries.append(entry)
    return entries


def choice_of(statement: Claim, at: Mapping[str, Any]) -> Choice:
    """``at`` has one entry for some of the free variables. Only ``{"between": [a, b]}`` is a range."""
    defaults = {name: statement.parameters[name].default for name in statement.free_variables if name not in at}
    ranges = {}
    for name, entry in (defaults | dict(at)).items():
        if is_range(entry):
            if entry.get("shape") or entry.get("whole") or statement.free_variables[name] is int:
                raise Refused(["at", name], entry, "must be a range of real numbers here, or else a value")
            ranges[name] = _ends(entry, ("at", name))
    if len(ranges) > _MOST_RANGES:
        raise Refused(["at"], list(ranges), f"at most {_MOST_RANGES} free variables may have a range")
    values = {name: x for name, x in at.items() if name not in ranges}
    along = statement.curve(values | {name: plain(low) for name, (low, _) in ranges.items()})
    if along and along is not statement.along:
        default = defaults[along.name]
        raise Refused(["at", along.name], default, f"needs a value, a list of them, or {{'between': {list(default)}}}")
    return Choice(values, {name: x for name, x in defaults.items() if name not in ranges}, ranges)


def admit(statement: Claim, at: Mapping[str, list[Any]], constants: Iterable[str]) -> None:
    """As ``Claim.admit``, but several variables may have ranges."""
    statement.admit({}, constants)
    for name, entries in at.items():
        statement.admit({name: entries}, [])


def free_values(population: Any) -> tuple[Outcomes, Ends] | None:
    """If the values y of a population are a range: outcomes that stand in for them, and the ends of that range."""
    if not isinstance(population, dict) or not is_range(population.get("y")):
        return None
    key = ("population", "y")
    span = Range.of(population["y"], key)
    if len(span.shape) != 1 or span.whole or span.shape[0] > MOST_OUTCOMES:
        example = "{'between': [0, 1], 'shape': [3]}"
        raise Refused(key, population["y"], f"must say how many real values there are, as in {example}")
    if population.get("x") is not None:
        raise Refused(["population", "x"], population["x"], "free values are those of a variable, which has no x")
    stand_ins = [Fraction(j + 1, span.shape[0] + 1) for j in range(span.shape[0])]
    return as_law(population | {"y": stand_ins}).outcomes(), _ends(population["y"], key)


def restricted(statement: Callable[..., Iterable[Comparison]], where: Any) -> Callable[..., Iterable[Comparison]]:
    """The same statement, of those laws only that meet ``where``."""
    if where is None:
        return statement
    if not callable(where):
        raise Refused(["where"], where, "must be a function from a cell to a condition on its law")

    def where_it_holds(cell: Any, **at: Any) -> Iterator[Comparison]:
        event = with_exact_math(where)(cell)
        if isinstance(event, Quantity) and event.node.rows:
            raise Refused(["where"], where, "may read the law alone, and not the sample")
        if not is_event(event) or np.shape(event):
            raise Refused(["where"], where, "must give one condition, such as cell.p.min() >= 0.1")
        if event:
            yield from statement(cell, **at)

    return where_it_holds
