"""What the form of a simplified formula says of it as a function of the masses."""

from math import lcm

from riskbounds.formulas.build import is_applying
from riskbounds.formulas.evaluators.base import Evaluator
from riskbounds.formulas.evaluators.denominators import Denominators
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.operations import INF

MOST_DEGREE = 2
"""Of a variable. One of a higher degree is enclosed between planes."""


class Degrees(Evaluator[float]):
    """The degree of a polynomial in the masses whose enclosure on the whole simplex loses only rounding, or else ∞."""

    def enters(self, x: Node) -> bool:
        return x.depends_on_law

    def has_rule_for(self, x: Node) -> bool:
        return True

    def evaluated(self, x: Node) -> float:
        if not x.depends_on_law:
            return 0
        if x.kind == "masses":
            return 1
        is_product = x.kind == "product" or is_applying(x, "multiply")
        is_linear = x.kind in ("take", "stack", "sum", "mean") or is_applying(x, "add", "subtract", "negative")
        is_fixed_choice = x.kind == "where" and not x.operands[0].depends_on_law
        if not (is_product or is_linear or is_fixed_choice):
            return INF
        degrees = list(map(self, x.operands))
        degree = sum(degrees) if is_product else max(degrees)
        if x.kind == "mean":
            degree += x.detail.n
        is_cheap = x.kind == "mean" or all(of_operand < 2 or degree - of_operand < 2 for of_operand in degrees)
        if degree <= MOST_DEGREE or (is_cheap and not x.rows):
            return degree
        return INF


class Slopes(Denominators):
    """A number other than 0 says that a formula is piecewise linear, with slopes that it makes whole."""

    def varies(self, x: Node) -> bool:
        return x.rows is not None or x.depends_on_law

    def rule_masses(self, _: Node) -> int:
        return 1

    def rule_parameter(self, x: Node) -> int:
        return lcm(*(end.denominator for end in x.detail.ends or ()))

    def rule_product(self, x: Node) -> int:
        if all(factor.depends_on_law for factor in x.operands):
            return 0
        return super().rule_product(x)

    def rule_apply(self, x: Node) -> int:
        if x.depends_on_law and is_applying(x, "power"):
            return 0
        return super().rule_apply(x)


class Parameters(Evaluator[frozenset[Node | None]]):
    """Those that a formula depends on. None stands for the masses."""

    def enters(self, x: Node) -> bool:
        return x.depends_on_law

    def has_rule_for(self, x: Node) -> bool:
        return True

    def evaluated(self, x: Node) -> frozenset[Node | None]:
        if x.kind == "parameter":
            return frozenset([x])
        of_masses = [None] if x.kind in ("masses", "mean", "largest", "quantile") else []
        return frozenset(of_masses).union(*(self(operand) for operand in x.operands if operand.depends_on_law))
