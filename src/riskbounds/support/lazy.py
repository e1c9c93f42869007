"""An attribute that is worked out on first use."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property:
        """That of Python 3.11 takes a lock, which would be a tenth of the time of a small cell."""

        def __init__(self, func: Callable[[Any], Any]) -> None:
            self.func, self._name, self.__doc__ = func, func.__name__, func.__doc__

        def __get__(self, owner: Any, _: object = None) -> Any:
            if owner is None:
                return self
            value = owner.__dict__[self._name] = self.func(owner)
            return value


__all__ = ["cached_property"]
