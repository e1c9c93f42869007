"""The two sides of a verdict for the eye, with digits that never contradict it."""

from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Any

SIGNS = {"<=": "≤", ">=": "≥", "<": "<", ">": ">"}
OPPOSITE_SIGNS = {"<=": ">", ">=": "<", "<": "≥", ">": "≤"}
"""For each relation, what is true where it is violated."""

_DIGITS = (4, 6, 9, 12, 15, 17)
_LOG_OF_LARGEST_FLOAT = 700


@dataclass(frozen=True)
class Printed:
    """A number, the significant digits to show of it, and what those cannot show."""

    value: float | Decimal
    digits: int
    note: str = ""

    @property
    def rounded(self) -> Decimal:
        """The number that its digits show."""
        return Decimal(self.value).normalize(_context(self.digits))

    def __str__(self) -> str:
        number = f"{self.rounded:g}" if isinstance(self.value, Decimal) else f"{self.value:.{self.digits}g}"
        return number + self.note


def sides(row: dict[str, Any], digits: int) -> tuple[Printed, Printed]:
    """With at least so many digits, and more if they tell the sides apart.

    Where the verdict rests on a difference that floats cannot show, a note says which side is larger.
    """
    left, right = (Printed(_side(row, name), digits) for name in ("left", "right"))
    if row["tie"]:
        return left, replace(left, note=" (a tie)")
    distinct = _told_apart(left, right)
    if distinct:
        return distinct
    if row["verdict"] not in (["violated"] if "=" in row["relation"] else ["holds", "vacuous"]):
        return left, right
    note = " (larger in later digits)"
    if ("<" in row["relation"]) == (row["verdict"] == "violated"):
        return replace(left, note=note), right
    return left, replace(right, note=note)


def ratio(row: dict[str, Any]) -> Printed:
    """That of a violation has the digits that tell it from 1."""
    usual = Printed(row["ratio"], 4)
    distinct = _told_apart(usual, Printed(1.0, 4)) if row["verdict"] == "violated" else None
    return distinct[0] if distinct else usual


def _told_apart(a: Printed, b: Printed) -> tuple[Printed, Printed] | None:
    """Both numbers, with just enough digits to differ. None if no number of digits does that."""
    counts = [a.digits, *(count for count in _DIGITS if count > a.digits)]
    pairs = ((replace(a, digits=count), replace(b, digits=count)) for count in counts)
    return next((pair for pair in pairs if pair[0].rounded != pair[1].rounded), None)


def _side(row: dict[str, Any], name: str) -> float | Decimal:
    """From its logarithm, where no float can hold it."""
    log = row[f"log_{name}"]
    if _LOG_OF_LARGEST_FLOAT < abs(log) < float("inf"):
        return Decimal(log).exp(_context(20))
    return row[name]


def _context(digits: int) -> Context:
    """That for decimals with so many digits, and with exponents far beyond those of floats."""
    return Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
