"""Estimates for a claim that runs at many values of a free variable, on the same replicates and with one level."""

from collections.abc import Callable, Hashable
from functools import partial
from hashlib import blake2b
from itertools import count
from typing import Any

import numpy as np

from riskbounds.formulas.build import is_applying
from riskbounds.formulas.evaluators.base import Evaluator
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.on_law import OnLaw
from riskbounds.verdicts import limits
from riskbounds.verdicts.estimates import Estimates


class _Digests(Evaluator[bytes]):
    """Equal for the same operations on the same variables, estimates and constants."""

    def __init__(self, law: OnLaw) -> None:
        super().__init__()
        self._law, self._numbers = law, count()

    def has_rule_for(self, x: Node) -> bool:
        return True

    def evaluated(self, x: Node) -> bytes:
        """A node that is neither a constant nor an operation gets a number of its own, so it equals only itself."""
        if not x.rows and not x.is_estimated:
            floats = np.asarray(self._law.floats(x), np.float64)
            parts = [b"constant", str(x.shape).encode(), floats.tobytes()]
        elif x.kind in ("apply", "as_written"):
            parts = [b"operation %d" % id(x.detail), *map(self, x.operands)]
        else:
            parts = [b"number %d" % next(self._numbers)]
        return blake2b(b" ".join(parts), digest_size=16).digest()


class SharedEstimates(Estimates):
    """An estimate that is asked for again takes no further share of the level, and nested events take one band.

    Both are read off the formulas and never off the samples, on which different variables may well agree.
    """

    def __init__(self, law: OnLaw, level: float, more: tuple[float, float] = (1, 1)) -> None:
        super().__init__(law, level, more)
        self._digest = _Digests(law)
        self._kept: dict[Hashable, Any] = {}
        self._families: set[Hashable] = set()

    def mean(self, x: Node, proxy: float = np.inf, variance: float = np.inf) -> Node:
        return self._once(("mean", self._digest(x), proxy, variance), partial(super().mean, x, proxy, variance))

    def variance(self, x: Node, proxy: float = np.inf) -> Node:
        return self._once(("variance", self._digest(x), proxy), partial(super().variance, x, proxy))

    def quantile(self, x: Node, q: Node) -> Node:
        return self._once(("quantile", self._digest(x), self._digest(q)), partial(super().quantile, x, q))

    def probability(self, event: Node) -> Node:
        """The first event of a family has an interval of its own, which is closer than a band's."""
        family = self._nested_family(event)
        if family in self._families:
            return self._frequency(event, limits.band, self._once(("band", family), self.alpha))
        if family is not None:
            self._families.add(family)
        return super().probability(event)

    def _once(self, key: Hashable, make: Callable[[], Any]) -> Any:
        """What was made under this key, or else what ``make`` gives now."""
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]

    def _nested_family(self, event: Node) -> Hashable:
        """Equal for events that compare the same two variables, up to terms that are the same on every sample."""
        if event.kind != "exceeds":
            return None
        return tuple(map(self._varying, event.operands))

    def _varying(self, x: Node) -> Hashable:
        """The digest of x, less the constants that are added to it."""
        if not x.rows:
            return None
        if x.kind == "as_written":
            return self._varying(x.operands[0])
        if is_applying(x, "add", "subtract") and not x.operands[1].rows:
            return self._varying(x.operands[0])
        if is_applying(x, "add") and not x.operands[0].rows:
            return self._varying(x.operands[1])
        return self._digest(x)
