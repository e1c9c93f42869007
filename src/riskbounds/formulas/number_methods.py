"""A constant as a plain number: what ``float``, ``int``, ``round``, ``hash`` and ``pickle`` make of it."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from riskbounds.formulas import build
from riskbounds.formulas.handles import Handle


class NumberMethods(Handle):
    """The methods that a quantity shares with Python's numbers. A variable refuses them."""

    def __neg__(self) -> Any:
        return self._new(build.apply("negative", self.node))

    def __abs__(self) -> Any:
        return self._new(build.apply("absolute", self.node))

    def __pos__(self) -> Any:
        return self._new(self.node)

    def fraction(self) -> Fraction | None:
        """The exact value of one constant, if it is rational."""
        if self.shape:
            raise TypeError("only a single number has one value")
        return self._asked.fraction(self._constant())

    def __float__(self) -> float:
        if self.shape and self.node.is_constant:
            raise TypeError("only a single number is a float")
        return float(self.plain())

    def __bool__(self) -> bool:
        if not self.node.is_constant:
            raise TypeError("a quantity has no truth value")
        return bool(self != 0)

    def __floor__(self) -> int:
        """Where the exact value cannot tell, the float does, and the constant has then left as a float."""
        floor = self._new(build.apply("floor", self.node)).fraction()
        return math.floor(float(self)) if floor is None else int(floor)

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __trunc__(self) -> int:
        return math.floor(self) if self >= 0 else math.ceil(self)

    __int__ = __trunc__

    def __index__(self) -> int:
        number = self.fraction() if self.node.is_constant and not self.shape else None
        if number is None or number.denominator != 1:
            raise TypeError("only a constant that is a whole number can be an index or a count")
        return int(number)

    def __round__(self, digits: int | None = None) -> Any:
        number = self.fraction()
        rounded = round(float(self) if number is None else number, digits)
        return rounded if digits is None else float(rounded)

    def as_integer_ratio(self) -> tuple[int, int]:
        return (self.fraction() or float(self)).as_integer_ratio()

    def __hash__(self) -> int:
        return hash(float(self))

    def __reduce__(self) -> Any:
        """A constant is stored as its floats, and enters the fingerprint of a statistic as those."""
        plain = self.plain()
        if self.shape:
            return (np.array, (plain,))
        return (type(plain.item()), (plain.item(),))
