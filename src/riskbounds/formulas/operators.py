"""Python's binary operators, each as the function of NumPy that it stands for."""

from typing import Any


class Operators:
    """A subclass says once, in ``_operator``, what all of them do."""

    @staticmethod
    def _operator(name: str, a: Any, b: Any) -> Any:
        """The function with this name, of two operands."""
        raise NotImplementedError

    def __add__(self, other: Any) -> Any:
        return self._operator("add", self, other)

    def __radd__(self, other: Any) -> Any:
        return self._operator("add", other, self)

    def __sub__(self, other: Any) -> Any:
        return self._operator("subtract", self, other)

    def __rsub__(self, other: Any) -> Any:
        return self._operator("subtract", other, self)

    def __mul__(self, other: Any) -> Any:
        return self._operator("multiply", self, other)

    def __rmul__(self, other: Any) -> Any:
        return self._operator("multiply", other, self)

    def __truediv__(self, other: Any) -> Any:
        return self._operator("divide", self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return self._operator("divide", other, self)

    def __floordiv__(self, other: Any) -> Any:
        return self._operator("floor_divide", self, other)

    def __rfloordiv__(self, other: Any) -> Any:
        return self._operator("floor_divide", other, self)

    def __mod__(self, other: Any) -> Any:
        return self._operator("remainder", self, other)

    def __rmod__(self, other: Any) -> Any:
        return self._operator("remainder", other, self)

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> Any:
        return other // self, other % self

    def __pow__(self, other: Any) -> Any:
        return self._operator("power", self, other)

    def __rpow__(self, other: Any) -> Any:
        return self._operator("power", other, self)

    def __matmul__(self, other: Any) -> Any:
        return self._operator("matmul", self, other)

    def __rmatmul__(self, other: Any) -> Any:
        return self._operator("matmul", other, self)

    def __lt__(self, other: Any) -> Any:
        return self._operator("less", self, other)

    def __le__(self, other: Any) -> Any:
        return self._operator("less_equal", self, other)

    def __gt__(self, other: Any) -> Any:
        return self._operator("greater", self, other)

    def __ge__(self, other: Any) -> Any:
        return self._operator("greater_equal", self, other)

    def __eq__(self, other: Any) -> Any:
        return self._operator("equal", self, other)

    def __ne__(self, other: Any) -> Any:
        return self._operator("not_equal", self, other)

    def _in_place(self, result: Any) -> Any:
        """What ``x += y`` and the like give, from ``x + y``."""
        raise NotImplementedError

    def __iadd__(self, other: Any) -> Any:
        return self._in_place(self + other)

    def __isub__(self, other: Any) -> Any:
        return self._in_place(self - other)

    def __imul__(self, other: Any) -> Any:
        return self._in_place(self * other)

    def __itruediv__(self, other: Any) -> Any:
        return self._in_place(self / other)

    def __ipow__(self, other: Any) -> Any:
        return self._in_place(self**other)
