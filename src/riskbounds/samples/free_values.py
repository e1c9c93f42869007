"""A variable whose values are left open, as well as their masses."""

from fractions import Fraction
from typing import Any, NoReturn

import numpy as np

from riskbounds.families.finite import Variable
from riskbounds.formulas import leaves
from riskbounds.formulas.axes import FUNCTIONS, OUTCOMES, pairs
from riskbounds.formulas.nodes import Free, Node
from riskbounds.formulas.quantity import Quantity
from riskbounds.formulas.selecting import take_columns
from riskbounds.populations.base import Law
from riskbounds.samples.any_law import FamilyOnAnyLaw
from riskbounds.samples.definitions import Definition
from riskbounds.support.lazy import cached_property

_FORMULAS_OF_THE_VALUES = ("train_error", "deviation", "absolute_deviation")


class FreeValues(FamilyOnAnyLaw):
    """Each value runs over one range. The law's own values only stand in for them, and nothing may read those."""

    loss_denominator = 0
    free_values: Node

    def __init__(self, law: Law, ends: tuple[Fraction, Fraction]) -> None:
        super().__init__(law, Variable())
        self.binary = False
        self._ends = ends
        self.free_values = leaves.parameter(Free("y", ends), len(self.outcomes.y))

    @cached_property
    def labels(self) -> Quantity:
        return Quantity(self.free_values)

    def loss(self, k: int) -> Quantity:
        """That of the one function is y."""
        count = len(self.outcomes.y)
        return Quantity(take_columns(self.free_values, np.arange(count), pairs((FUNCTIONS, OUTCOMES), (1, count))))

    def losses(self, k: int) -> Any:
        """Only their shape is known."""
        return np.full((1, len(self.outcomes.y)), np.nan)

    @cached_property
    def span(self) -> tuple[float, float]:
        return float(self._ends[0]), float(self._ends[1])

    @cached_property
    def bayes_risk(self) -> Quantity:
        return self.risks(1).min()

    @cached_property
    def real(self) -> NoReturn:
        raise ValueError("the claim asks for what cannot be bounded over free values; write it with cell.y and cell.pn")

    def admit(self) -> None:
        """The variable is defined on any values."""

    def admit_statistic(self, name: str, is_built_in: bool) -> None:
        if not is_built_in or name not in _FORMULAS_OF_THE_VALUES:
            raise TypeError(
                f"{name} needs the values as numbers, so it cannot be bounded over free values; write it "
                "with cell.y and cell.pn, or give the values"
            )

    def is_of(self, kind: str) -> bool:
        return kind in ("variable", "losses") and 0 <= self._ends[0] and self._ends[1] <= 1

    def defined(self, x: Quantity, definition: Definition) -> Quantity:
        """A proof file has no matrix of losses here, so risks and training errors stay formulas of the values."""
        return super().defined(x, definition) if definition.kind == "share" else x
