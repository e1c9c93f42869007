"""What a claim computes with. A ``Quantity`` is a handle on a node, and its operators build new nodes.

Nothing is computed until an ``if``, a ``float`` or the judge asks. A constant, which no sample has entered, also
serves wherever a plain number or array does: what has no formula gets its floats.

This file has the kinds of quantity, and says which kind each operation gives. The base classes have what all kinds
share with numbers (``number_methods``) and with arrays (``array_methods``), and take NumPy's calls
(``numpy_protocols``).
"""

import operator
from collections.abc import Callable, Sequence
from copy import copy
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from riskbounds.formulas import build, leaves, matrices
from riskbounds.formulas.advice import INSTEAD_OF, NO_INDEX, NO_TRUTH_VALUE
from riskbounds.formulas.answers import Answers
from riskbounds.formulas.axes import Axis
from riskbounds.formulas.handles import NoFormula, answers_of, as_node, as_plain, is_integer
from riskbounds.formulas.nodes import REPLICATES, Node, NoFloat
from riskbounds.formulas.numpy_protocols import NumPyProtocols
from riskbounds.formulas.operations import OPERATIONS, REWRITTEN, Operation
from riskbounds.formulas.selecting import aligned
from riskbounds.support.lazy import cached_property
from riskbounds.support.options import choices

RELATIONS = {"less_equal": "<=", "less": "<", "greater_equal": ">=", "greater": ">", "equal": "==", "not_equal": "!="}
_MIRRORED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "==": "==", "!=": "!="}
_CONNECTIVES = {f"{kind}_{name}": name for kind in ("logical", "bitwise") for name in ("and", "or", "xor", "not")}
_CONNECTIVES["invert"] = "not"


class Quantity(NumPyProtocols):
    """A number, or an array over the samples, over the models, functions or outcomes, or over both.

    Comparing it gives an event. ``answers`` are those of the run of a claim in which it was made, if any.
    """

    chance_of: Any = None
    """The cell and the event, if this is the probability of one."""

    @staticmethod
    def of(given: Any, columns: Axis | None = None) -> "Quantity":
        """A user's number, or their list of one for each model, function or outcome."""
        if isinstance(given, Quantity):
            return given
        return Quantity(as_node(given, columns), answers_of([given]))

    def _new(self, node: Node) -> "Quantity":
        return Quantity(node, self.answers)

    # What is known of its range

    def within(self, floor: Any, ceiling: Any) -> "Quantity":
        """The same quantity, known to lie between these as well as in its range."""
        return self._new(build.bounded(self.node, _as_end(floor), _as_end(ceiling), narrows=True))

    def with_range(self, floor: Any, ceiling: Any) -> "Quantity":
        """The same quantity, with these as its range. Either may be given as a function."""
        return self._new(build.bounded(self.node, _as_end(floor), _as_end(ceiling)))

    # Copies, and attributes that it lacks

    def __copy__(self) -> Any:
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, _view_of=None)
        return other

    def __deepcopy__(self, _: object) -> Any:
        return copy(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "node":
            raise AttributeError(name)
        if self.node.is_constant and hasattr(np.ndarray if self.shape else np.float64, name):
            return getattr(as_plain(self), name)
        hint = INSTEAD_OF.get(name) or choices(name, ("max", "min", "sum", "cumsum"))
        raise AttributeError(f"a quantity has no attribute {name!r}; {hint}")

    # Text

    def __format__(self, form: str) -> str:
        if not self.node.is_constant:
            return self._asked.text(self.node, form or ".6g")
        shown = self._asked.shown(self.node)
        if shown is None:
            return self._asked.text(self.node, form or ".6g")
        if self.shape:
            return format(np.reshape(shown, self.shape), form)
        return format(int(shown) if form.endswith("d") else float(shown), form)

    def __repr__(self) -> str:
        return format(self)

    # What the base classes leave to it

    @staticmethod
    def _operator(name: str, a: Any, b: Any) -> Any:
        return _binary(name, a, b)

    @staticmethod
    def _function(name: str, operands: Sequence[Any]) -> Any:
        return _by_name(name, operands)

    def _in_place(self, result: Any) -> Any:
        """A list of constants changes, as an array does. Anything else is left as it is, as a number is."""
        if not (self.node.is_constant and self.shape and isinstance(result, Quantity) and result.shape == self.shape):
            return result
        self._become(result.node)
        return self


Real.register(Quantity)


class Whole(Quantity):
    """A constant that is a whole number whatever the law, such as n. With other whole numbers it is Python's int.

    It is no subclass of that, or ``0.28 * n`` would be rounded before it is asked.
    """

    denominator = 1
    _is_integer = True

    def __init__(self, value: int, answers: Answers | None = None) -> None:
        self.numerator = int(value)
        self.answers = answers

    @cached_property
    def node(self) -> Node:  # type: ignore[override]
        """Its leaf, which is built only if a formula needs it."""
        return leaves.number(self.numerator)

    def plain(self) -> Any:
        return self.numerator

    def fraction(self) -> Fraction:
        return Fraction(self.numerator)

    __index__ = __int__ = __trunc__ = __floor__ = __ceil__ = plain

    def __round__(self, digits: int | None = None) -> Any:
        return round(self.numerator, digits)

    def __bool__(self) -> bool:
        return bool(self.numerator)

    def __hash__(self) -> int:
        return hash(self.numerator)

    def __neg__(self) -> "Whole":
        return Whole(-self.numerator, self.answers)

    def __abs__(self) -> "Whole":
        return Whole(abs(self.numerator), self.answers)

    def __pos__(self) -> "Whole":
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "numerator":
            raise AttributeError(name)
        return getattr(self.numerator, name)

    def __reduce__(self) -> Any:
        return int, (self.numerator,)

    def __format__(self, form: str) -> str:
        return format(self.numerator, form)


def _on_bits(name: str, reflected: bool) -> Callable[[Whole, Any], Any]:
    """The method of ``Whole`` for one of Python's operators on the bits of integers."""
    function = getattr(operator, f"__{name}__")
    return lambda self, other: function(other, self.numerator) if reflected else function(self.numerator, other)


for _name in ("and", "or", "xor", "lshift", "rshift"):
    setattr(Whole, f"__{_name}__", _on_bits(_name, reflected=False))
    setattr(Whole, f"__r{_name}__", _on_bits(_name, reflected=True))
Integral.register(Whole)


class Event(Quantity):
    """It is 1 where it happens and 0 elsewhere, and counts as that in arithmetic."""

    def _same_kind(self, node: Node) -> "Event":
        return Event(node, self.answers)

    def _as_index(self) -> Any:
        """In an index, an event is a mask."""
        if self.node.rows:
            raise TypeError(NO_INDEX)
        return self.plain()

    def __and__(self, other: Any) -> "Event":
        return _joined("and", self, other)

    def __or__(self, other: Any) -> "Event":
        return _joined("or", self, other)

    def __xor__(self, other: Any) -> "Event":
        return _joined("xor", self, other)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def __invert__(self) -> "Event":
        return Event(build.opposite(self.node), self.answers)

    def any(self, axis: int | None = None) -> "Event":
        return Event(self.max(axis).node if self.node.size else leaves.number(0), self.answers)

    def all(self, axis: int | None = None) -> "Event":
        return Event(self.min(axis).node if self.node.size else leaves.number(1), self.answers)

    def plain(self) -> Any:
        """Its truth value, or the array of them. A branch on an estimate would void the error rate."""
        node = self.node
        if node.rows or node.is_estimated or node.rests_on & REPLICATES:
            raise NoFloat(NO_TRUTH_VALUE)
        return np.reshape(self._asked.truths(node), self.shape)[()]

    def __bool__(self) -> bool:
        if self.node.shape[1] != 1:
            raise TypeError(f"several comparisons have no one truth value; write .any() or .all(). {NO_TRUTH_VALUE}")
        return bool(self.plain())

    def __hash__(self) -> int:
        return hash(bool(self))

    def __format__(self, form: str) -> str:
        shown = self._asked.shown(self.node) if self.node.is_constant else None
        if shown is not None:
            return format(np.reshape(shown == 1, self.shape)[()], form)
        return f"<an event, with the indicator {super().__format__(form)}>"


class Rate(NamedTuple):
    """A quantity that the theory expects to behave like a power of n."""

    name: str
    quantity: Quantity
    exponent: float


class Comparison(Event):
    """It is an event if a cell measures it, and an inequality if a claim returns it."""

    case = ""
    parameters: dict[str, Any] = {}  # noqa: RUF012
    witness: str | Callable[[], str] = ""
    rate: Rate | Callable[[], Rate | None] | None = None

    def __init__(self, left: Quantity, relation: str, right: Quantity) -> None:
        self.left = left
        self.relation = relation
        self.right = right
        self.answers = answers_of((left, right))

    def __getattr__(self, name: str) -> Any:
        """An inequality that a claim returns never needs its node."""
        if name != "node":
            return super().__getattr__(name)
        self.node = build.compare(self.left.node, self.relation, self.right.node)
        return self.node

    def where(self, case: str = "", witness: Any = "", rate: Any = None, **parameters: Any) -> "Comparison":
        """Label the inequality, and return it. ``case`` names it among the several that a claim yields.

        ``witness`` says what attains its left side, and ``parameters`` are the values of its free variables. ``rate``
        is the power of n that the left side follows, with the two ends of its interval. The witness and the rate may be
        given as functions, which are called only for a verdict on one law.
        """
        labelled = copy(self)
        labelled.case, labelled.witness, labelled.rate, labelled.parameters = str(case), witness, rate, parameters
        return labelled

    def inequalities(self) -> list["Comparison"]:
        """An equality is two of them."""
        if self.relation != "==":
            return [self]
        at_most, at_least = copy(self), copy(self)
        at_most.relation = "<="
        at_least.relation = ">="
        return [at_most, at_least]

    def __format__(self, form: str) -> str:
        if self.left.node.is_constant and self.right.node.is_constant:
            return super().__format__(form)
        return f"{self.left} {self.relation} {self.right}"


def handle(given: Any, answers: Answers) -> Any:
    """What a claim gets for a formula or a number: a quantity that asks these answers. Anything else stays."""
    if type(given) is Quantity:
        return Quantity(given.node, answers)
    if isinstance(given, Node):
        return Quantity(given, answers)
    if type(given) is int or isinstance(given, Whole):
        return Whole(int(given), answers)
    if type(given) in (float, np.float64):
        return Quantity(leaves.number(given), answers)
    if type(given) is tuple:
        return tuple(handle(entry, answers) for entry in given)
    return given


def _as_end(end: Any) -> Any:
    """Of a range, as ``build.bounded`` takes it."""
    if isinstance(end, Quantity):
        return end.node
    return (lambda: as_node(end())) if callable(end) else end


def is_event(given: Any) -> bool:
    """A truth value of Python or NumPy is one too."""
    return isinstance(given, Event) or (not isinstance(given, Quantity) and np.asarray(given).dtype == bool)


# Operations


_ON_INTEGERS: dict[str, Callable[[int, int], Any]] = {
    **{"add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "power": operator.pow},
    **{"floor_divide": operator.floordiv, "remainder": operator.mod, "maximum": max, "minimum": min},
    **{"less": operator.lt, "less_equal": operator.le, "greater": operator.gt, "greater_equal": operator.ge},
    **{"equal": operator.eq, "not_equal": operator.ne},
}
_IN_PYTHON = _ON_INTEGERS | {"divide": operator.truediv, "matmul": operator.matmul}


def _binary(name: str, a: Any, b: Any) -> Any:
    """Python's operator for the function of NumPy that has this name."""
    quantity, other = (a, b) if isinstance(a, Quantity) else (b, a)
    if isinstance(other, (Quantity, int, float)):
        return _by_name(name, (a, b))
    if isinstance(quantity, Whole) and (
        isinstance(other, Fraction) or (name == "multiply" and isinstance(other, Sequence))
    ):
        return _IN_PYTHON[name](*as_plain((a, b)))
    if hasattr(type(other), "__array_ufunc__") and isinstance(other, Real):  # an exact number of a statistic's run
        return NotImplemented
    if leaves.is_number(other) or isinstance(other, np.ndarray | list | tuple):
        if isinstance(other, np.ndarray):
            return getattr(np, name)(a, b)
        return _by_name(name, (a, b))
    if name in ("equal", "not_equal") and not isinstance(other, complex) and not hasattr(other, "__array__"):
        return NotImplemented
    if quantity.node.is_constant:
        return _IN_PYTHON[name](*as_plain((a, b)))
    return NotImplemented


def _by_name(name: str, operands: Sequence[Any]) -> Any:
    """The function of NumPy or SciPy that has this name."""
    if name in _ON_INTEGERS and is_integer(operands[0]) and is_integer(operands[1]):
        result = _on_integers(name, *operands)
        if result is not None:
            return result
    if name in OPERATIONS:
        return applied(OPERATIONS[name], *operands)
    if name in RELATIONS:
        return compared(operands[0], RELATIONS[name], operands[1])
    if name == "matmul":
        return Quantity(matrices.matmul(*map(as_node, operands)), answers_of(operands))
    if name == "where":
        return where(*operands)
    if name in _CONNECTIVES:
        if _CONNECTIVES[name] == "not":
            return ~_as_event(operands[0])
        return _joined(_CONNECTIVES[name], *operands)
    if name in REWRITTEN:
        answers = answers_of(operands)
        return REWRITTEN[name](*(Quantity(as_node(x), answers) for x in operands))
    raise NoFormula(f"{name} has no rigorous version for a cell's quantities; compute it inside an rb.statistic")


def _on_integers(name: str, a: Any, b: Any) -> Any:
    """Whole numbers stay whole, and compare as Python's do. None for a negative power."""
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return None if name == "power" else getattr(np, name)(*as_plain((a, b)))
    if name == "power" and int(b) < 0:
        return None
    result = _ON_INTEGERS[name](int(a), int(b))
    if name in RELATIONS:
        return result
    return Whole(result, answers_of((a, b)))


def applied(operation: Operation, *operands: Any) -> Quantity:
    """The quantity that is this operation on the operands."""
    return Quantity(build.apply(operation, *map(as_node, operands)), answers_of(operands))


def compared(a: Any, relation: str, b: Any) -> Comparison:
    """A constant on the left of anything else moves to the right."""
    answers = answers_of((a, b))
    left, right = Quantity.of(a), Quantity.of(b)
    if left.answers is None or right.answers is None or isinstance(left, Whole) or isinstance(right, Whole):
        left, right = (_with_answers(side, answers) for side in (left, right))
    if left.node.plain_shape and right.node.plain_shape:
        first, second = aligned([left.node, right.node]).operands
        left, right = (
            side if node is side.node else side._new(node) for side, node in ((left, first), (right, second))
        )
    if not isinstance(a, Quantity) or (left.node.is_constant and not right.node.is_constant):
        return Comparison(right, _MIRRORED[relation], left)
    return Comparison(left, relation, right)


def _with_answers(x: Quantity, answers: Answers | None) -> Quantity:
    """The same number as a plain quantity that asks these answers."""
    if x.answers is answers and not isinstance(x, Whole):
        return x
    return Quantity(x.node, answers)


def _as_event(value: Any) -> Event:
    """An event stays, and a truth value becomes one. Anything else is refused."""
    if not is_event(value):
        raise NoFormula("&, | and ~ join events; put each comparison in brackets, as in (x > 0) & (y > 0)")
    if isinstance(value, Event):
        return value
    return Event(as_node(value), answers_of([value]))


def _joined(connective: str, a: Any, b: Any) -> Event:
    """The event "a and b", "a or b" or "a xor b". Of indicators, "and" is the minimum and "or" the maximum."""
    first, second = _as_event(a), _as_event(b)
    if connective == "xor":
        return (first | second) & ~(first & second)
    return Event(
        build.apply("minimum" if connective == "and" else "maximum", first.node, second.node), answers_of((a, b))
    )


def where(event: Any, then: Any, otherwise: Any) -> Quantity:
    """A value that is not chosen may be undefined. A choice between events is an event."""
    node = build.where(_as_event(event).node, as_node(then), as_node(otherwise))
    kind = Event if is_event(then) and is_event(otherwise) else Quantity
    return kind(node, answers_of((event, then, otherwise)))
