"""What has been computed of some samples without their law, so that it serves every law on those outcomes."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from riskbounds.support.work import METER

T = TypeVar("T")

_BYTES_OF_AN_OBJECT = 500


class Cache:
    """Work that is reused is charged again, so that its count does not depend on what a cache holds."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, tuple[Any, int]] = {}
        self.nbytes = _BYTES_OF_AN_OBJECT
        """About how much memory it takes."""

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The value under this key, which is computed if there is none yet."""
        meter = METER.get()
        if key in self._entries:
            value, nanoseconds = self._entries[key]
            if meter:
                meter.nanoseconds += nanoseconds
            return value
        before = meter.nanoseconds if meter else 0
        value = compute()
        self._entries[key] = value, meter.nanoseconds - before if meter else 0
        self.nbytes += _size(value)
        return value

    def alias(self, key: Hashable, *others: Hashable) -> None:
        """What it holds under the first key is found under the others too."""
        self._entries |= dict.fromkeys(others, self._entries[key])

    def discard(self, key: Hashable) -> None:
        del self._entries[key]


def _size(value: Any) -> int:
    """About how many bytes it takes."""
    objects = len(value) if type(value) is list else 1
    arrays = value.nbytes if hasattr(type(value), "nbytes") else 0
    return _BYTES_OF_AN_OBJECT * objects + arrays
