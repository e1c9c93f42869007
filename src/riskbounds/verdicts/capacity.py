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
from riskbounds.formulas import build, leaves
from riskbounds.formulas.nodes import SAMPLES
from riskbounds.formulas.on_law import Rigorous
from riskbounds.formulas.quantity import Quantity
from riskbounds.support.arrays import as_integer
from riskbounds.verdicts.cell_base import CellBase


class Capacity(CellBase):
    """The attributes of a ``Cell`` that measure its class."""

    @property
    def V(self) -> Any:
        """The VC dimension of the model, on its whole domain and whatever the law."""
        self._require_binary("V")
        dimensions = self._between(ModelCapacity.dimension)
        if not _are_known(dimensions):
            return self._enclosed(dimensions)
        values = [low for low, _ in dimensions]
        if self.k:
            return self._handle(values[0])
        return np.array(values, dtype=np.float64)

    @property
    def log_size(self) -> Any:
        """The logarithm of the number of functions in the model."""
        return self._enclosed(self._between(ModelCapacity.size), _logarithm)

    def growth(self, m: int) -> Any:
        """Return the growth function: the largest number of labellings that the model gives to any ``m`` points."""
        self._require_binary("growth")
        points = _number_of_points(m)
        counts = self._between(lambda model: model.growth(points))
        if _are_known(counts):
            return self._whole([low for low, _ in counts])
        return self._enclosed(counts)

    @property
    def V_bound(self) -> Any:
        """The upper bound on the VC dimension that the penalties use."""
        return copy(self._problem.constant("vc_dimension"))

    @property
    def log_size_bound(self) -> Any:
        """An upper bound on the logarithm of the number of functions."""
        return copy(self._problem.constant("log_size"))

    def growth_bound(self, m: int) -> Any:
        """Return a bound on ``growth`` at ``m`` points: Sauer's sum for ``V_bound``, or the model's size if less."""
        points = _number_of_points(m)
        return self._whole(
            [most_labellings(points, *sizes) for sizes in np.broadcast(self.V_bound, self.log_size_bound)]
        )

    def _require_binary(self, name: str) -> None:
        """Refuse the attribute with this name, unless the functions have the values 0 and 1."""
        if not self._problem.classifies:
            raise ValueError(f"cell.{name} is of functions with the values 0 and 1; use cell.log_size or cell.V_bound")

    def _between(self, count: Callable[[ModelCapacity], Between]) -> list[Between]:
        """The two ends between which the count lies, for model k or for each model."""
        return list(map(count, self._problem.constant("capacities")))

    def _whole(self, counts: list[int]) -> Any:
        """The count of model k, or the list of those of all models, as a constant of the cell."""
        return self._handle(int(counts[0]) if self.k else Quantity.of(counts))

    def _enclosed(self, counts: list[Between], function: Callable[[Any], Quantity] = Quantity.of) -> Quantity:
        """An increasing function of counts, which may not be known exactly."""
        values = [function(low) if low == high else _interval(function(low), function(high)) for low, high in counts]
        return self._handle(values[0] if self.k else build.stack([value.node for value in values]))


def _number_of_points(m: Any) -> int:
    """m as an integer. It may have been computed as a float, as n / 2 is."""
    is_whole_float = isinstance(m, float | Quantity) and m % 1 == 0
    return as_integer(int(m) if is_whole_float else m, "m", 0)


def _are_known(counts: list[Between]) -> bool:
    """Whether the two ends of each count are equal."""
    return all(low == high for low, high in counts)


def _interval(low: Quantity, high: Quantity) -> Quantity:
    """It has no exact value, so it is no constant. Its float is the lower end, as the upper may be infinite."""
    law = Rigorous()
    ends = law.limits(low.node)[0], law.limits(high.node)[1]
    return Quantity(leaves.table(law.value(low.node), ends, ends, rests_on=SAMPLES))


def _logarithm(count: Any) -> Any:
    """Of a count that may be infinite, or too large for a float."""
    if count == math.inf or count < 2**1000:
        return np.log(Quantity.of(count))
    bits = count.bit_length()
    return np.log(Quantity.of(Fraction(count, 1 << bits))) + bits * np.log(Quantity.of(2))
