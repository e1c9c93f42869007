"""The precision of exact numbers, how floats are read among them, and the numbers that have been found so far."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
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

_FLINT = RLock()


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
    """The settings of an exact evaluator."""

    bits: int = PRECISIONS[0]
    last_digit: bool = False
    """Whether the last digit of a user's float is in doubt even if it is a short decimal or a simple fraction."""
    statistic: Statistics = Statistics.ROUNDED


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

    def has(self, bits: int) -> bool:
        """Whether it has been asked for so many bits."""
        return self._bits >= bits

    def at(self, places: Ints, compute: Callable[[Ints], Sequence[Any]], bits: int) -> list[Any]:
        """The numbers at these places, computing those that are missing. More bits discard the stored balls."""
        wanted = places.tolist()
        with _FLINT:
            if bits > self._bits and self.numbers:
                self.numbers = {place: x for place, x in self.numbers.items() if type(x) is not arb}
            self._bits = max(self._bits, bits)
            missing = [place for place in dict.fromkeys(wanted) if place not in self.numbers]
            if missing:
                with ctx.workprec(self._bits), np.errstate(all="ignore"):
                    computed = compute(np.array(missing, dtype=np.int64))
                self.numbers.update(zip(missing, computed, strict=True))
            return [self.numbers[place] for place in wanted]
