"""Words for the reader, in place of the identifiers that the tables hold."""

import re
from collections.abc import Iterable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from typing import Any, Literal

Row = dict[str, Any]
Labels = list[list[Any]]
"""The population, family, n and ``label`` of each cell that has one."""

_DIGEST = re.compile(r"finite\((\d+) functions, (?:losses, |(\w+), )?\w+\)")
_RULES = {"rademacher": "Rademacher penalty", "vc": "VC penalty", "tight": "tight penalty", "grm": "GRM", "mdl": "MDL"}
_RULES |= {"cross_validation": "cross-validation", "holdout": "hold-out", "scaled_rademacher": "scaled Rademacher"}
_GREEK = {"delta": "δ", "epsilon": "ε", "eps": "ε", "sigma": "σ", "gamma": "γ", "alpha": "α", "c0": "c₀"}
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def words(name: str) -> str:
    """``trees(max_depth=3, bins=6)`` becomes ``trees (max depth 3, bins 6)``."""
    name = _DIGEST.sub(
        lambda found: f"{found[1]} function{'s' * (found[1] != '1')}" + f" with {found[2]} loss" * bool(found[2]), name
    )
    name = re.sub(r"=\(([^(),]+?)(?:\.0)?, ([^(),]+?)(?:\.0)?\)", r"=\1 to \2", name.replace("_loss loss", " loss"))
    return re.sub(r"(?<=\w)\(", " (", name).replace("=True", "").replace("=", " ").replace("_", " ")


def values(text: str) -> str:
    """A list such as ``delta = 0.1, max_k = 2``, or a sentence that holds such names."""
    text = re.sub(r"(?<== )(-?)inf\b", r"\1∞", text).replace("= -", "= −")
    return re.sub(r"\b[a-z]\w*", lambda name: _GREEK.get(name[0], name[0].replace("_", " ")), text)


def scope_words(row: Row, label: str | None = None) -> str:
    """The laws and the class of a result over all laws. The class comes last, and ``label`` may name it."""
    laws, family, rest = row["scope"].rpartition(row["family"])
    if not family or rest or not laws.endswith((", for ", " of ")):
        return str(row["scope"])
    return f"{laws}{label or words(family)}"


def rule_words(rule: str) -> str:
    name, bracket, options = rule.partition("(")
    return words(_RULES.get(name, name) + bracket + options)


def listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def capital(text: str) -> str:
    """A symbol keeps its case."""
    return text[0].upper() + text[1:] if re.match(r"[a-z]{2}", text) else text


def number(value: float | Decimal, digits: int = 3, towards: Literal["up", "down"] | None = None) -> str:
    """To so many significant digits. A confidence limit is rounded ``towards`` the outside."""
    rounding = {"up": ROUND_CEILING, "down": ROUND_FLOOR, None: ROUND_HALF_EVEN}[towards]
    context = Context(digits, rounding, Emin=MIN_EMIN, Emax=MAX_EMAX)
    short = Decimal(value if isinstance(value, Decimal) else f"{value:.14e}").normalize(context)
    if not short.is_finite():
        return "undefined" if short.is_nan() else "∞" if short > 0 else "−∞"
    if not short or -4 <= short.adjusted() < 6:
        return f"{short:z,f}".replace("-", "−")
    power = str(short.adjusted()).translate(_RAISED)
    return f"{short.scaleb(-short.adjusted(), context)}·10{power}".removeprefix("1·").replace("-", "−")


def setting_names(
    cells: Iterable[tuple[str, str, int | None]], labels: Labels
) -> dict[tuple[str, str, int | None], str]:
    """For each population, family and n. A label also serves the other sizes of its setting, unless they have one."""
    given = {(population, family): label for population, family, _, label in reversed(labels)}
    exact = {(population, family, n): label for population, family, n, label in labels}
    names, alike = {}, dict[str, list[tuple[str, str]]]()
    for cell in dict.fromkeys(cells):
        if not (name := exact.get(cell) or given.get(cell[:2])):
            name = capital(f"{words(cell[1])} on {words(cell[0])}")
            if cell[:2] not in (namesakes := alike.setdefault(name, [])):
                namesakes.append(cell[:2])
            name += f" (class {place + 1})" if (place := namesakes.index(cell[:2])) else ""
        names[cell] = name
    return names


def with_settings(rows: list[Row], labels: Labels) -> list[Row]:
    """The rows, each with the name of its ``setting``."""
    cells = [(row["population"], row["family"], row["n"]) for row in rows]
    names = setting_names(cells, labels)
    return [row | {"setting": names[cell]} for row, cell in zip(rows, cells, strict=True)]


def part(row: Row) -> str:
    """Which part of its statement a row judges, whichever samples it was judged on. A case is its author's text."""
    case = re.sub(r"(^|, )(all|computed) samples$", "", row["case"])
    return words(case) if row.get("claim") == "which_bound" else case  # its cases are the names of other claims


def series_name(row: Row) -> str:
    """What the rows that differ only in n and the free variables have in common."""
    model = f"k = {row['k']}" if row["k"] not in (None, 1) else ""
    return ", ".join(filter(None, [row["setting"], model, part(row)]))


def parameters(row: Row) -> dict[str, float]:
    """The free variables that are numbers, to the four digits that the table has."""
    found = re.findall(r"([^ ,]+) = (-?(?:inf|\d+\.?\d*(?:e[-+]\d+)?))(?:,|$)", row["parameters"])
    return {name: float(value) for name, value in found}
