"""How much of a sample is kept. A claim is run on each level in turn, until its statistics ask for no more."""

from collections.abc import Callable, Hashable
from enum import IntEnum
from typing import TypeVar

T = TypeVar("T")


class Detail(IntEnum):
    """How much of a sample is kept, from least to most."""

    LOSSES = 0
    """A count for each kind of point, where points on which every function has the same loss are of one kind."""
    COUNTS = 1
    """A count for each pair (x, y)."""
    ORDERED = 2
    RANDOM = 3
    """Replicates."""


class NeedsDetail(BaseException):
    """It ends the run of a claim, which starts again. A user's ``except Exception`` must not stop it."""

    def __init__(self, key: Hashable, detail: Detail) -> None:
        self.key, self.detail = key, detail


def in_enough_detail(run: Callable[[], T], details: dict[Hashable, Detail]) -> T:
    """Run again and again, each time with what the last run found a problem to need."""
    while True:
        try:
            return run()
        except NeedsDetail as need:
            details[need.key] = need.detail
