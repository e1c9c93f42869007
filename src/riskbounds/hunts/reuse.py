"""What a hunt keeps from case to case: all that does not depend on the masses, within a bound on memory."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from riskbounds.families.base import Family
from riskbounds.populations.base import Law
from riskbounds.samples.cache import Cache

Caches = dict[Hashable, Cache]

MOST_BYTES, _MOST_FAMILIES = 64 * 2**20, 256


class Reused:
    """The store of one hunt. What has gone unused the longest makes room, and no score or work depends on it."""

    def __init__(self) -> None:
        self._law: Law | None = None
        self._families: dict[Hashable, Family] = {}
        self._shelves = OrderedDict[Hashable, _Shelf]()
        self._last: list[_Shelf] = []
        self.nbytes = 0

    def __reduce__(self) -> Any:
        """A copy for another process starts empty."""
        return Reused, ()

    def law(self, given: Any, make: Callable[[Any], Law]) -> Law:
        """Return the law of a hunt that has only one. It is made from ``given`` the first time."""
        if self._law is None:
            self._law = make(given)
        return self._law

    def family(self, key: Hashable, given: Any, make: Callable[[Any], Family]) -> Family:
        """Return the family under this key, which is made from ``given`` if it is not held."""
        if key not in self._families:
            if len(self._families) == _MOST_FAMILIES:
                self._families.clear()
            self._families[key] = make(given)
        return self._families[key]

    def caches(self, problem: Hashable, n: int) -> Caches:
        """Return the caches of a class on some outcomes. What is known of the class alone serves every n."""
        for shelf in self._last:
            self.nbytes += shelf.growth()
        while self.nbytes > MOST_BYTES:
            _, oldest = self._shelves.popitem(last=False)
            self.nbytes -= oldest.nbytes
        of_class = self._shelf(problem)
        of_samples = self._shelf((problem, n))
        self._last = [of_class, of_samples]
        if not of_class.caches:
            of_class.caches["family"] = Cache()
        of_samples.caches.update(of_class.caches)
        return of_samples.caches

    def _shelf(self, key: Hashable) -> "_Shelf":
        """Return the shelf under this key, and mark it as the last one used."""
        shelf = self._shelves.get(key)
        if shelf:
            self._shelves.move_to_end(key)
            return shelf
        return self._shelves.setdefault(key, _Shelf({}))


@dataclass(slots=True)
class _Shelf:
    """Caches that are kept and dropped together."""

    caches: Caches
    nbytes: int = 0

    def growth(self) -> int:
        """Return the bytes by which its caches have grown since it was last asked."""
        before = self.nbytes
        self.nbytes = sum([cache.nbytes for cache in self.caches.values()])
        return self.nbytes - before


@dataclass(frozen=True, eq=False)
class _Itself:
    """A key that is equal only for the same object, which it keeps alive."""

    held: object

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Itself) and self.held is other.held

    def __hash__(self) -> int:
        return id(self.held)


def frozen(given: Any) -> Any:
    """Make a hashable key for a family as a case gives it."""
    if isinstance(given, dict):
        return tuple([(name, frozen(part)) for name, part in given.items()])
    if isinstance(given, np.ndarray):
        return given.dtype.str, frozen(given.tolist())
    if isinstance(given, list | tuple):
        return tuple(map(frozen, given))
    if isinstance(given, int | float | str | None):
        return (type(given), given)
    return _Itself(given)
