"""Estimates for a claim that runs at many values of a free variable, on the same replicates and with one level."""

from collections.abc import Callable, Hashable
from functools import partial
from hashlib import blake2b
from itertools import count
from typing import Any

import numpy as np

from riskbounds.formulas.events import Comparison, Event
from riskbounds.formulas.operations import OPERATIONS
from riskbounds.formulas.quantity import Quantity
from riskbounds.verdicts import limits
from riskbounds.verdicts.estimates import Estimates

_SHIFTS = OPERATIONS["add"], OPERATIONS["subtract"]
_NUMBERS = count()


class SharedEstimates(Estimates):
    """An estimate that is asked for again takes no further share of the level, and nested events take one band.

    Both are read off the formulas and never off the samples, on which different variables may well agree.
    """

    def __init__(self, level: float, more: tuple[float, float] = (1, 1)) -> None:
        super().__init__(level, more)
        self._kept: dict[Hashable, Any] = {}
        self._families: set[Hashable] = set()

    def mean(self, x: Quantity, proxy: float = np.inf, variance: float = np.inf) -> Quantity:
        return self._once(("mean", formula(x), proxy, variance), partial(super().mean, x, proxy, variance))

    def variance(self, x: Quantity, proxy: float = np.inf) -> Quantity:
        return self._once(("variance", formula(x), proxy), partial(super().variance, x, proxy))

    def quantile(self, x: Quantity, q: Quantity) -> Quantity:
        return self._once(("quantile", formula(x), formula(q)), partial(super().quantile, x, q))

    def probability(self, event: Event) -> Quantity:
        """The first event of a family has limits of its own, which are closer than a band's."""
        if (family := nested_family(event)) in self._families:
            return self._frequency(event, limits.band, self._once(("band", family), self.alpha))
        self._families |= {family} - {None}
        return super().probability(event)

    def _once(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]


def nested_family(event: Event) -> Hashable:
    """Equal for events that compare the same two variables, up to terms that are the same on every sample."""
    if not isinstance(event, Comparison) or event.relation in ("==", "!="):
        return None
    sides = _varying(event.left), _varying(event.right)
    return sides if ">" in event.relation else sides[::-1]


def terms(x: Quantity) -> tuple[Quantity, ...]:
    """Those of a sum or a difference."""
    return tuple(x.operands) if x.operation in _SHIFTS else ()


def _varying(x: Quantity) -> Hashable:
    """The formula of x, less the constants that are added to it."""
    if not x.rows:
        return None
    if own := terms(x):
        if not own[1].rows:
            return _varying(own[0])
        if not own[0].rows and x.operation is OPERATIONS["add"]:
            return _varying(own[1])
    return formula(x)


def formula(x: Quantity) -> bytes:
    """A digest that is equal for the same operations on the same variables, estimates and constants."""
    if "formula" not in (kept := vars(x)):
        if not x.rows and not x.estimated:
            parts = [b"constant", str(x.shape).encode(), np.asarray(x.nominal, np.float64).tobytes()]
        elif x.operation and x.operands:
            parts = [b"operation %d" % id(x.operation), *map(formula, x.operands)]
        else:
            parts = [b"number %d" % next(_NUMBERS)]
        kept["formula"] = blake2b(b" ".join(parts), digest_size=16).digest()
    return kept["formula"]
