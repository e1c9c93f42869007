"""The count of the work that a case of a hunt takes. It is counted, not timed, so that a hunt can be repeated."""

from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(slots=True)
class Meter:
    nanoseconds: int = 0
    """Roughly. Whole numbers have the same sum in any order."""


METER = ContextVar[Meter | None]("meter", default=None)


def charge(microseconds: float) -> None:
    """The amount must depend on the case alone, and not on what is known from earlier cases."""
    if meter := METER.get():
        meter.nanoseconds += int(1000 * microseconds)
