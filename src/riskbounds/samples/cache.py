"""What has been computed of some samples without their law, so that it serves every law on those outcomes."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from riskbounds.support.work import METER

T = TypeVar("T")

_BYTES_OF_AN_OBJECT = 500


class Listing:
    """Work that is reused is charged again, so that its count does not depend on what a listing holds."""

    def __init__(self) -> None:
        self._found: dict[Hashable, tuple[Any, int]] = {}
        self.nbytes = _BYTES_OF_AN_OBJECT
        """About how much memory it takes."""

    def __contains__(self, key: Hashable) -> bool:
        return key in self._found

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        meter = METER.get()
        if found := self._found.get(key):
            if meter:
                meter.nanoseconds += found[1]
            return found[0]
        before = meter.nanoseconds if meter else 0
        value: Any = compute()
        self._found[key] = value, meter.nanoseconds - before if meter else 0
        self.nbytes += _BYTES_OF_AN_OBJECT * (len(value) if type(value) is list else 1)
        self.nbytes += value.nbytes if hasattr(type(value), "nbytes") else 0
        return value

    def alias(self, key: Hashable, *others: Hashable) -> None:
        """What it holds under the first key is found under the others too."""
        self._found |= dict.fromkeys(others, self._found[key])

    def discard(self, key: Hashable) -> None:
        del self._found[key]
