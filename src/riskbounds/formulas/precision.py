"""The precision of the exact re-evaluation, and the numbers that it has found so far."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto
from threading import RLock
from typing import Any, NamedTuple

import numpy as np
from flint import arb, ctx

from riskbounds.support.arrays import Ints

PRECISIONS = (256, 1024, 4096)
"""The bits of the balls in an array. Each precision is tried only if the one before leaves a question open."""
FOR_ONE_NUMBER = 16
"""A single number is cheap, so it gets so many times the bits."""


class Statistics(Enum):
    """How the float of a user's statistic is read. An event must come out the same under the last two."""

    ROUNDED = auto()
    """With its allowance for rounding, as in a mean."""
    AS_MEANT = auto()
    """As any other float of the user's, except that 6.000000000000001 is 6."""
    AS_RETURNED = auto()
    """The same, except that 6.000000000000001 is just that."""


IN_AN_EVENT = Statistics.AS_MEANT, Statistics.AS_RETURNED


class Reading(NamedTuple):
    bits: int = PRECISIONS[0]
    last_digit: bool = False
    """Whether the last digit of a user's float is in doubt even if it is a short decimal or a simple fraction."""
    statistic: Statistics = Statistics.ROUNDED


READING = ContextVar("reading", default=Reading())  # noqa: B039
_FLINT = RLock()


@contextmanager
def reading(**changes: Any) -> Iterator[None]:
    token = READING.set(READING.get()._replace(**changes))
    try:
        yield
    finally:
        READING.reset(token)


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """flint has one precision for all threads, so they take turns."""
    with _FLINT, ctx.workprec(bits):
        yield


class Memo:
    """Exact numbers by their places. Fractions are kept for good, and balls until more bits are wanted."""

    def __init__(self) -> None:
        self.numbers: dict[int, Any] = {}
        self._bits = 0

    def at(self, places: Ints, compute: Callable[[Ints], Sequence[Any]], bits: int) -> list[Any]:
        wanted = places.tolist()
        with _FLINT:
            if bits > self._bits:
                self._bits, self.numbers = bits, {place: x for place, x in self.numbers.items() if type(x) is not arb}
            if missing := [place for place in dict.fromkeys(wanted) if place not in self.numbers]:
                with ctx.workprec(self._bits), np.errstate(all="ignore"):
                    found = compute(np.array(missing, dtype=np.int64))
                self.numbers.update(zip(missing, found, strict=True))
            return [self.numbers[place] for place in wanted]
