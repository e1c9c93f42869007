"""What a cell says of the size of its class.

``V``, ``log_size`` and ``growth`` are those of the class on its own domain, whatever the law. Each is a number where
it is known, and otherwise a quantity whose limits surely hold it. The bounds are always numbers.
"""

import math
from collections.abc import Callable
from copy import copy
from fractions import Fraction
from typing import Any

import numpy as np

from riskbounds.families.capacity import Between, ModelCapacity, most_labellings
from riskbounds.formulas.combining import stack
from riskbounds.formulas.known import KnownInt, known
from riskbounds.formulas.quantity import IN_FLOATS, Quantity
from riskbounds.support.arrays import as_integer
from riskbounds.verdicts.source import FromLaw, Source


class Capacity:
    k: int | None
    _source: Source

    @property
    def V(self) -> Any:
        """The VC dimension."""
        self._require_binary("V")
        if (dimensions := _exact(found := self._between(ModelCapacity.dimension))) is None:
            return self._enclosed(found)
        return known(dimensions[0]) if self.k else np.array(dimensions, dtype=np.float64)

    @property
    def log_size(self) -> Any:
        """The logarithm of the number of functions."""
        if (sizes := _exact(found := self._between(ModelCapacity.size))) is None:
            return self._enclosed(found, _logarithm)
        if IN_FLOATS.get():
            return np.float64(math.log(sizes[0])) if self.k else np.array(list(map(math.log, sizes)))
        return known(self._by_model(list(map(_logarithm, sizes))))

    def growth(self, m: int) -> Any:
        """The largest number of labellings that any m points have."""
        self._require_binary("growth")
        points = _number_of_points(m)
        counts = _exact(found := self._between(lambda model: model.growth(points)))
        return self._enclosed(found) if counts is None else self._whole(counts)

    @property
    def V_bound(self) -> Any:
        """The upper bound on the VC dimension that the penalties use."""
        return copy(self._source.constant("vc_dimension"))

    @property
    def log_size_bound(self) -> Any:
        """An upper bound on the logarithm of the number of functions."""
        return copy(self._source.constant("log_size"))

    def growth_bound(self, m: int) -> Any:
        """Sauer's sum for ``V_bound``, or the bound on the number of functions if that is less."""
        points = _number_of_points(m)
        return self._whole([most_labellings(points, *own) for own in np.broadcast(self.V_bound, self.log_size_bound)])

    def _require_binary(self, name: str) -> None:
        if isinstance(self._source, FromLaw) and not self._source.problem.setting.family.classifies:
            raise ValueError(f"cell.{name} is of functions with the values 0 and 1; use cell.log_size or cell.V_bound")

    def _between(self, count: Callable[[ModelCapacity], Between]) -> list[Between]:
        return list(map(count, self._source.constant("capacities")))

    def _by_model(self, quantities: list[Quantity]) -> Quantity:
        return quantities[0] if self.k else stack(quantities)

    def _whole(self, counts: list[int]) -> Any:
        if self.k is None:
            return known(Quantity.of(counts))
        return Quantity.of(counts[0]).nominal if IN_FLOATS.get() else KnownInt(counts[0])

    def _enclosed(self, counts: list[Between], function: Callable[[Any], Quantity] = Quantity.of) -> Quantity:
        """An increasing function of counts, of which some are not known exactly."""
        return self._by_model([function(a) if a == b else _interval(function(a), function(b)) for a, b in counts])


def _number_of_points(m: Any) -> int:
    return as_integer(int(m) if isinstance(m, float) and m % 1 == 0 else m, "m", 0)


def _exact(counts: list[Between]) -> list[Any] | None:
    return [low for low, _ in counts] if all(low == high for low, high in counts) else None


def _interval(low: Quantity, high: Quantity) -> Quantity:
    """It has no exact value. Its float is the lower end, as the upper may be infinite."""
    ends = np.float64(low.limits[0]), np.float64(high.limits[1])
    return Quantity(np.float64(low.nominal), ends, ends)


def _logarithm(count: Any) -> Any:
    """Of a count that may be infinite, or too large for a float."""
    if count == math.inf or count < 2**1000:
        return np.log(Quantity.of(count))
    bits = count.bit_length()
    return np.log(Quantity.of(Fraction(count, 1 << bits))) + bits * np.log(Quantity.of(2))
