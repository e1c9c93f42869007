"""A whole number that makes every value of a formula whole. Two such values are equal if they are close enough."""

from collections.abc import Callable, Iterable
from math import lcm, prod

from flint import fmpq

from riskbounds.formulas.evaluators.base import Evaluator
from riskbounds.formulas.exact import Number
from riskbounds.formulas.nodes import Node

_LARGEST, _MOST_CONSTANTS, _MOST_POWER = 2**50, 50_000, 8
_KEEPING = ("add", "subtract", "negative", "absolute", "maximum", "minimum")


class Denominators(Evaluator[int]):
    """Each is 0 if none is known. ``numbers`` gives the exact values of a node that does not vary."""

    def __init__(self, numbers: Callable[[Node], list[Number]]) -> None:
        super().__init__()
        self._numbers = numbers

    def varies(self, x: Node) -> bool:
        """Whether it has too many values to go through."""
        return x.rows is not None

    def enters(self, x: Node) -> bool:
        return self.varies(x) or x.size > _MOST_CONSTANTS

    def evaluated(self, x: Node) -> int:
        """That of a few constants is read off their exact values, and any other follows from its operands'."""
        if x.kind == "table" and x.detail.is_whole:
            return 1
        if not self.enters(x):
            fractions = self._fractions(x)
            if fractions:
                return _common(int(number.q) for number in fractions)
            return 0
        denominator = super().evaluated(x) if self.has_rule_for(x) else 0
        return denominator if denominator <= _LARGEST else 0

    def _fractions(self, x: Node) -> list[Number]:
        """Its values if it does not vary and all are fractions, and else none."""
        if self.enters(x) or x.is_estimated:
            return []
        numbers = self._numbers(x)
        if all(type(number) is fmpq for number in numbers):
            return numbers
        return []

    def rule_exceeds(self, _: Node) -> int:
        return 1

    def rule_take(self, x: Node) -> int:
        """Sums, differences and choices of multiples of 1/d are multiples of 1/d."""
        return lcm(*map(self, x.operands))

    rule_lookup = rule_stack = rule_sum = rule_max = rule_min = rule_where = rule_opposite = rule_take
    rule_bounded = rule_ranged = rule_as_written = rule_take

    def rule_product(self, x: Node) -> int:
        """A multiple of 1/c times a multiple of 1/d is a multiple of 1/cd, and so is a sum of such products."""
        return prod(map(self, x.operands))

    def rule_apply(self, x: Node) -> int:
        """To divide by the fraction p/q is to multiply by q/p, and a small whole power is a product."""
        name = x.detail.name
        if name in _KEEPING:
            return self.rule_take(x)
        if name == "multiply":
            return self.rule_product(x)
        second = self._fractions(x.operands[1]) if name in ("divide", "power") else []
        if second and name == "divide":
            return self(x.operands[0]) * _common(abs(int(number.p)) for number in second)
        if second and all(power.q == 1 and 0 <= power <= _MOST_POWER for power in second):
            return self(x.operands[0]) ** int(max(second))
        return 0


def _common(factors: Iterable[int]) -> int:
    """Their least common multiple, or 0 if that is too large to be of use."""
    common = 1
    for factor in set(factors):
        common = lcm(common, factor)
        if common > _LARGEST:
            return 0
    return common
