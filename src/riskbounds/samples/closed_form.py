"""A learning problem whose law is known in closed form. It stands for a problem, and for its samples too."""

from collections.abc import Callable
from math import log
from typing import Any
from uuid import uuid4

from riskbounds.families.capacity import ModelCapacity
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.on_law import OnLaw, Rigorous
from riskbounds.formulas.quantity import Quantity
from riskbounds.samples.detail import Detail
from riskbounds.samples.problem import Problem
from riskbounds.samples.samples import Statistic

_OF_ANY_EXAMPLE = ("discrete", "unseen_mass", "capacities", "span", "quantile")


class NotKnown(ValueError):
    """An example has no closed form for what a claim asks."""


class ClosedForm:
    """One example at one n. ``chances`` are those of its samples, and ``known`` has its constants and variables."""

    k, convention, replicates, draws, vc_constant, parts = 1, "signed", 0, 0, None, None
    detail = Detail.COUNTS
    has_family = classifies = True

    def __init__(self, example: Any, n: int, chances: Node, model: ModelCapacity, **known: Any) -> None:
        self.example = example
        self.n = n
        self.key = (n, 1)
        self.identity = uuid4().hex
        self.population = str(example)
        self.family_name = example.family
        self.chances = chances
        self.rows = chances.rows
        self.evaluator: OnLaw = Rigorous()
        self.doubts: dict[str, None] = {}
        self.known: dict[str, Any] = {
            "discrete": True,
            "unseen_mass": Quantity.of(0),
            "capacities": [model],
            "span": (0.0, 1.0),
        }
        self.known |= {"vc_dimension": float(model.dimension()[1]), "log_size": log(model.size()[1])}
        self.known |= known

    @property
    def given_samples(self) -> "ClosedForm":
        """It stands for its own samples."""
        return self

    def on_law(self, name: str) -> Problem:
        """Refuse the cell's attribute with this name."""
        raise ValueError(f"cell.{name} needs a law and a family, and not an example in closed form")

    def has_closed_form(self, name: str) -> bool:
        """Whether ``constant`` knows this name."""
        return name in self.known

    def constant(self, name: str) -> Any:
        """The example's closed form for this name. Raises ``NotKnown`` if it has none."""
        if name == "worst_risk":
            return 1 - self.constant("bayes_risk")
        if name not in self.known:
            known = ", ".join(sorted(self.known.keys() - _OF_ANY_EXAMPLE))
            raise NotKnown(f"the example {self.example} has no closed form for {name}; it knows {known}")
        return self.known[name]

    def is_of(self, kind: str) -> bool:
        """Whether a claim with this ``on`` speaks of it. Every example is of classification."""
        return kind in ("classification", "losses")

    def risks(self, k: int) -> Quantity:
        return self.constant("L")

    def at(self, n: int, k: int | None) -> "ClosedForm":
        """The same example at another sample size."""
        if k != 1:
            raise NotKnown(f"the example {self.example} has one model")
        return self.example.problem(n, type(self.evaluator))

    def forget(self) -> None:
        """It keeps nothing."""

    def variable(self, statistic: Statistic, copy: int = 0) -> Quantity:
        """The closed form of a built-in statistic. A user's would need samples, and is refused."""
        if not statistic.is_built_in:
            raise NotKnown(f"the example {self.example} has no samples for {statistic!r} to see; {self.example.as_law}")
        return self.constant(statistic.name)

    def training_errors(self, k: int) -> Quantity:
        return self.constant("Ln")

    def sup(self, function: Callable[[Quantity, Quantity], Any], k: int) -> Quantity:
        """The largest value of ``function(L, Ln)`` over the example's functions."""
        L = self.constant("L")
        Ln = self.constant("Ln")
        return (0 * Ln + function(L, Ln)).max()

    def __str__(self) -> str:
        return f"{self.family_name} on {self.population}, n = {self.n}, k = 1"


AnyProblem = Problem | ClosedForm
"""A cell asks both the same questions, and never which of the two it has."""
