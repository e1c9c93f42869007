"""What a claim computes with. A ``Quantity`` is a handle on a node, and its operators build new nodes.

Nothing is computed until an ``if``, a ``float`` or the judge asks. A constant, which no sample has entered, also
serves wherever a plain number or array does: what has no formula gets its floats.
"""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from riskbounds.formulas import build, leaves, matrices
from riskbounds.formulas.advice import INSTEAD, INSTEAD_OF, NEEDS_PLAIN_NUMBERS, NO_TRUTH_VALUE
from riskbounds.formulas.answers import Answers
from riskbounds.formulas.axes import ENTRIES, Axis, Pairs, pairs
from riskbounds.formulas.evaluators.text import axes_words
from riskbounds.formulas.nodes import LAW, REPLICATES, SAMPLES, Node, NoFloat
from riskbounds.formulas.operations import OPERATIONS, REWRITTEN, Operation
from riskbounds.formulas.operators import Operators
from riskbounds.formulas.selecting import aligned, take_columns, transposed
from riskbounds.support.options import choices

RELATIONS = {"less_equal": "<=", "less": "<", "greater_equal": ">=", "greater": ">", "equal": "==", "not_equal": "!="}
_MIRRORED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "==": "==", "!=": "!="}
_CONNECTIVES = {f"{kind}_{name}": name for kind in ("logical", "bitwise") for name in ("and", "or", "xor", "not")}
_CONNECTIVES["invert"] = "not"


class NoFormula(TypeError):
    """What was asked for cannot be done rigorously. On constants it is then done in floats."""


class Quantity(Operators):
    """A number, or an array over the samples, over the models, functions or outcomes, or over both.

    Comparing it gives an event. ``answers`` are those of the run of a claim in which it was made, if any.
    """

    chance_of: Any = None
    """The cell and the event, if this is the probability of one."""
    _view_of: tuple["Quantity", Any] | None = None
    """The quantity and the index, if this is a row or a slice of one."""

    def __init__(self, node: Node, answers: Answers | None = None) -> None:
        self.node, self.answers = node, answers

    @staticmethod
    def of(given: Any, columns: Axis | None = None) -> "Quantity":
        """A user's number, or their list of one for each model, function or outcome."""
        if isinstance(given, Quantity):
            return given
        return Quantity(as_node(given, columns), answers_of([given]))

    def _new(self, node: Node) -> "Quantity":
        return Quantity(node, self.answers)

    def _same_kind(self, node: Node) -> Any:
        """Some entries of an event are an event."""
        return self._new(node)

    @property
    def _asked(self) -> Answers:
        return self.answers or Answers()

    # Its shape, and its entries

    @property
    def shape(self) -> tuple[int, ...]:
        node = self.node
        if isinstance(node.columns, Pairs):
            return node.plain_shape[:-1] + node.columns.shape
        return node.plain_shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        if self.node.rows:
            raise TypeError("a variable has no size; len gives its number of models, functions or outcomes")
        return self.node.size

    @property
    def T(self) -> Any:
        if matrices.is_matrix(self.node):
            return self._same_kind(transposed(self.node))
        return self

    def __len__(self) -> int:
        columns = self._columns("len, a loop or an index")
        if isinstance(columns, Pairs):
            return columns.shape[0]
        return self.node.shape[1]

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        """Of the models, functions or outcomes, which count from 0. An event is a mask."""
        self._columns("an index")
        index = tuple(map(_as_index, index)) if isinstance(index, tuple) else _as_index(index)
        try:
            entries = self._same_kind(matrices.indexed(self.node, index))
        except TypeError:
            if not self.node.is_constant:
                raise
            return _plain(self)[index]
        parts = index if isinstance(index, tuple) else (index,)
        if entries.node.columns and not any(isinstance(part, list | np.ndarray) for part in parts):
            entries._view_of = self, index
        return entries

    def __setitem__(self, index: Any, value: Any) -> None:
        """The handle then stands for another formula. The cell's own stays as it is."""
        layout = self._columns("an index")
        places = np.arange(self.node.shape[1]).reshape(self.shape[self.node.rows is not None :])[index]
        entries = [take_columns(self.node, j, None) for j in range(self.node.shape[1])]
        new = as_node(value)
        sources = np.broadcast_to(np.arange(new.shape[1]).reshape(np.shape(Quantity(new))), np.shape(places))
        for place, source in zip(np.ravel(places).tolist(), sources.ravel().tolist(), strict=True):
            entries[place] = take_columns(new, source, None) if new.columns else new
        self._become(build.stack(entries, layout))

    def _become(self, node: Node) -> None:
        """A row or a slice passes the change on to what it was taken from, as in NumPy."""
        self.node = node
        if self._view_of is not None:
            whole, index = self._view_of
            whole[index] = self

    def fill(self, value: Any) -> None:
        self[:] = value

    def copy(self) -> Any:
        return copy(self)

    def _columns(self, what: str, advice: str = "") -> Axis:
        if self.node.columns is None:
            over = "a whole list of models, or over functions or outcomes"
            raise TypeError(f"{what} runs over {over}{advice if self.node.rows else ''}")
        return self.node.columns

    # Over the columns

    def max(self, axis: int | None = None) -> Any:
        """The largest over the models or functions, on each sample if this is a variable."""
        return self._reduced("max", axis, "; for the largest over the samples, use cell.largest")

    def min(self, axis: int | None = None) -> Any:
        """The least over the models or functions, on each sample if this is a variable."""
        return self._reduced("min", axis, "; for the least over the samples, use cell.least")

    def sum(self, axis: int | None = None) -> Any:
        """The sum over the models or functions, on each sample if this is a variable."""
        return self._reduced("sum", axis, "; for the mean over the samples, use cell.E")

    def _reduced(self, kind: str, axis: int | None, advice: str) -> "Quantity":
        node = self.node
        if node.columns is None and node.is_constant:
            return self._new(node)
        self._columns(kind, advice)
        if axis is not None and matrices.is_matrix(node):
            return self._new(matrices.reduced_along(kind, node, operator.index(axis)))
        if axis not in (None, -1, self.ndim - 1):
            raise TypeError(f"{kind} has no axis {axis} here{advice if node.rows else ''}")
        return self._new(build.reduced(kind, node))

    def mean(self, axis: int | None = None) -> Any:
        """Of constants, or of a matrix. The mean of a variable is ``cell.E``."""
        columns = self.node.columns
        if not (self.node.is_constant or isinstance(columns, Pairs)):
            raise TypeError(f"a quantity has no mean of its own; {INSTEAD_OF['mean']}")
        count = columns.shape[axis] if isinstance(columns, Pairs) and axis is not None else self.node.shape[1]
        return self.sum(axis) / count

    def prod(self) -> Any:
        return reduce(operator.mul, self._flattened(), self._new(leaves.number(1)))

    def cumsum(self, axis: int | None = None) -> Any:
        """The sums up to each model, function or outcome."""
        if axis not in (None, -1, self.ndim - 1) or matrices.is_matrix(self.node):
            raise NoFormula("cumsum runs over the models, functions or outcomes of a vector")
        columns = self._columns("cumsum")
        count = len(self)
        if not self.node.sums_to_one:
            return self._new(build.stack([total.node for total in accumulate(self)], columns))
        sums = self @ np.triu(np.ones((count, count), np.int64))  # this is known to lie between 0 and 1
        return self._new(take_columns(sums.node, np.arange(count), columns))

    def dot(self, other: Any) -> Any:
        return self @ other if self.ndim and np.ndim(other) else self * other

    def clip(self, min: Any = None, max: Any = None) -> Any:
        raised = self if min is None else np.maximum(self, min)
        return raised if max is None else np.minimum(raised, max)

    def any(self, axis: int | None = None) -> "Event":
        """For some model or function."""
        return (self != 0).any(axis)

    def all(self, axis: int | None = None) -> "Event":
        """For every model or function."""
        return (self != 0).all(axis)

    def argmax(self) -> int:
        return self._first_place(self == self._flattened().max(), "argmax")

    def argmin(self) -> int:
        return self._first_place(self == self._flattened().min(), "argmin")

    def _first_place(self, event: "Event", name: str) -> int:
        if not self.node.is_constant:
            raise TypeError(f"a variable has no {name}; {INSTEAD_OF[name]}")
        return next(j for j, entry in enumerate(event._flattened()) if entry)

    def _flattened(self) -> Any:
        if not matrices.is_matrix(self.node):
            return self
        return self._same_kind(take_columns(self.node, np.arange(self.node.shape[1]), ENTRIES))

    # What is known of its range

    def within(self, floor: Any, ceiling: Any) -> "Quantity":
        """The same quantity, known to lie between these as well as in its range."""
        return self._new(build.bounded(self.node, _as_end(floor), _as_end(ceiling), narrows=True))

    def with_range(self, floor: Any, ceiling: Any) -> "Quantity":
        """The same quantity, with these as its range. Either may be given as a function."""
        return self._new(build.bounded(self.node, _as_end(floor), _as_end(ceiling)))

    # NumPy

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        """What has no formula is done on the floats, if all operands are constants."""
        is_in_place = options.keys() == {"out"} and options["out"][0] is operands[0]
        if method == "at" and isinstance(operands[0], Quantity):
            raise TypeError(f"{function.__name__}.at cannot change a quantity; write x[i] = …")
        try:
            if method != "__call__" or (options and not is_in_place):
                raise NoFormula(f"{function.__name__} takes quantities only in a plain call; {INSTEAD}")
            if needs_formula(operands):
                result = _by_name(function.__name__, operands)
                return _written_into(operands[0], result) if is_in_place else result
        except NoFormula:
            if not _are_constants(operands):
                raise
        return getattr(function, method)(*_plain(operands), **_plain(options))

    def __array_function__(self, function: Callable[..., Any], types: Any, arguments: Any, options: Any) -> Any:
        """Only what has one reading gets a formula. NumPy would take the mean of a variable to be the variable."""
        try:
            return _array_function(function.__name__, arguments, options)
        except NoFormula:
            if not _are_constants([arguments, options]):
                raise
        return function(*_plain(arguments), **_plain(options))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        try:
            return np.asarray(self.plain(), dtype)
        except NoFloat:
            if self.shape:
                raise TypeError(
                    f"a quantity over {axes_words(self.node)} is not an array; {INSTEAD}. {NEEDS_PLAIN_NUMBERS}"
                ) from None
        box = np.empty((), dtype=object)
        box[()] = self
        return box

    # A constant as a plain number

    def plain(self) -> Any:
        """The float of a constant, or the array of them."""
        return np.reshape(self._asked.floats(self._constant()), self.shape)[()]

    def _constant(self) -> Node:
        if not self.node.is_constant:
            of_a_class = not (self.node.rows or self.node.is_estimated)
            bounds = ". cell.V_bound, log_size_bound and growth_bound are plain numbers" if of_a_class else ""
            raise NoFloat(
                f"a float would lose the limits of a quantity; use NumPy's functions, such as np.sqrt{bounds}"
            )
        return self.node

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
            return getattr(_plain(self), name)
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

    # Python's operators

    def __neg__(self) -> Any:
        return self._new(build.apply("negative", self.node))

    def __abs__(self) -> Any:
        return self._new(build.apply("absolute", self.node))

    def __pos__(self) -> Any:
        return self._new(self.node)

    @staticmethod
    def _operator(name: str, a: Any, b: Any) -> Any:
        return _binary(name, a, b)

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

    def __init__(self, value: int, answers: Answers | None = None) -> None:
        self.numerator = int(value)
        self.answers = answers

    @property
    def node(self) -> Node:  # type: ignore[override]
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
        """Label the inequality: its case, what attains its left side, and the values of its free variables.

        The witness and the rate may be given as functions, which are called only for a verdict on one law.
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


# From a user's operands to nodes


def as_node(given: Any, columns: Axis | None = None) -> Node:
    """Of a quantity, a number, or a list or an array of them with one or two axes."""
    if isinstance(given, Quantity):
        return given.node
    if leaves.is_number(given):
        return leaves.number(given)
    if isinstance(given, list | tuple) and len(given) and all(map(_is_vector, given)):
        entries = [as_node(entry) for row in given for entry in row]
        return build.stack(entries, pairs((ENTRIES, ENTRIES), (len(given), len(entries) // len(given))))
    if isinstance(given, list | tuple) and len(given):
        return build.stack(list(map(as_node, given)), columns or ENTRIES)
    array = np.asarray(given)
    if array.dtype.kind not in "biufO" or array.ndim > 2 or (array.dtype == object and array[()] is given):
        raise NoFormula(f"a quantity combines with numbers, or with a list of them, not {given!r:.80}")
    if not array.ndim:
        return as_node(array[()])
    if array.dtype == object:
        return as_node(array.tolist(), columns)
    return leaves.array(array, columns)


def _is_vector(value: Any) -> bool:
    """A variable is none, although it has one axis."""
    if isinstance(value, Quantity):
        return value.node.columns is not None and not matrices.is_matrix(value.node)
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1)


def handle(given: Any, answers: Answers) -> Any:
    """What a claim gets for a formula or a number: a quantity that asks these answers. Anything else stays."""
    if isinstance(given, Node):
        return Quantity(given, answers)
    if type(given) is int or isinstance(given, Whole):
        return Whole(int(given), answers)
    if type(given) in (float, np.float64):
        return Quantity(leaves.number(given), answers)
    if type(given) is tuple:
        return tuple(handle(entry, answers) for entry in given)
    if type(given) is Quantity:
        return Quantity(given.node, answers)
    return given


def _quantities_in(value: Any) -> Iterator[Quantity]:
    if isinstance(value, Quantity):
        yield value
    elif isinstance(value, list | tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _quantities_in(part)


def answers_of(given: Sequence[Any]) -> Answers | None:
    """Those of the run that is going on. A constant may be left from an earlier one, in a cache of the user's."""
    answers = None
    for operand in given:
        for x in (operand,) if isinstance(operand, Quantity) else _quantities_in(operand):
            if x.answers is not None and not isinstance(x, Whole) and x.node.rests_on & (LAW | SAMPLES):
                return x.answers
            answers = answers or x.answers
    return answers


def _are_constants(operands: Any) -> bool:
    return all(x.node.is_constant for x in _quantities_in(operands))


def _plain(value: Any) -> Any:
    """The same, with floats in the place of each constant."""
    if isinstance(value, dict):
        return {name: _plain(part) for name, part in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_plain, value))
    if not isinstance(value, Quantity):
        return value
    floats = value.plain()
    if isinstance(floats, np.ndarray):
        floats.flags.writeable = False  # what was written there would not reach the quantity
    return floats


def _written_into(target: Any, result: Any) -> Any:
    """For ``out=target``. An array takes the floats of a constant, and else NaN, since it cannot hold a formula."""
    if isinstance(target, Quantity):
        if target.node.columns:
            target._become(as_node(result))
    elif target.dtype.kind == "f" or not isinstance(result, Quantity):
        try:
            target[...] = _plain(result)
        except NoFloat:
            target[...] = np.nan
    return result


def needs_formula(given: Sequence[Any]) -> bool:
    """Whether a quantity is among the operands. Beside the arrays of a user's statistic, a constant is its float."""
    answers = answers_of(given)
    if answers is not None and answers.running and any(isinstance(x, np.ndarray) and x.ndim for x in given):
        return not _are_constants(given)
    return any(True for _ in _quantities_in(given))


def _as_index(index: Any) -> Any:
    if not isinstance(index, Quantity):
        return index
    if index.node.rows or not (index.node.is_constant or isinstance(index, Event)):
        raise TypeError("a variable cannot be an index; for a sum over some outcomes, write event @ cell.p")
    if isinstance(index, Event):
        return index.plain()
    if index.shape:
        return np.array(list(map(operator.index, index)), np.int64)
    return operator.index(index)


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
    if isinstance(other, Quantity | int | float):
        return _by_name(name, (a, b))
    if isinstance(quantity, Whole) and (
        isinstance(other, Fraction) or (name == "multiply" and isinstance(other, Sequence))
    ):
        return _IN_PYTHON[name](*_plain((a, b)))
    if hasattr(type(other), "__array_ufunc__") and isinstance(other, Real):  # an exact number of a statistic's run
        return NotImplemented
    if leaves.is_number(other) or isinstance(other, np.ndarray | list | tuple):
        if isinstance(other, np.ndarray):
            return getattr(np, name)(a, b)
        return _by_name(name, (a, b))
    if name in ("equal", "not_equal") and not isinstance(other, complex) and not hasattr(other, "__array__"):
        return NotImplemented
    if quantity.node.is_constant:
        return _IN_PYTHON[name](*_plain((a, b)))
    return NotImplemented


def _by_name(name: str, operands: Sequence[Any]) -> Any:
    """The function of NumPy or SciPy that has this name."""
    if name in _ON_INTEGERS and all(map(_is_integer, operands)):
        result = _on_integers(name, *operands)
        if result is not None:
            return result
    if name in OPERATIONS:
        return applied(OPERATIONS[name], *operands)
    if name in RELATIONS:
        return compared(operands[0], RELATIONS[name], operands[1])
    if name == "matmul":
        return Quantity(matrices.matmul(*map(as_node, operands)), answers_of(operands))
    if name in _CONNECTIVES:
        if _CONNECTIVES[name] == "not":
            return ~_as_event(operands[0])
        return _joined(_CONNECTIVES[name], *operands)
    if name in REWRITTEN:
        answers = answers_of(operands)
        return REWRITTEN[name](*(Quantity(as_node(x), answers) for x in operands))
    raise NoFormula(f"{name} has no rigorous version for a cell's quantities; compute it inside an rb.statistic")


def _is_integer(value: Any) -> bool:
    return isinstance(value, Whole | int | np.integer) or (isinstance(value, np.ndarray) and value.dtype.kind in "iu")


def _on_integers(name: str, a: Any, b: Any) -> Any:
    """Whole numbers stay whole, and compare as Python's do. None for a negative power."""
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return None if name == "power" else getattr(np, name)(*_plain((a, b)))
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
    if x.answers is answers and not isinstance(x, Whole):
        return x
    return Quantity(x.node, answers)


def _as_event(value: Any) -> Event:
    if not is_event(value):
        raise NoFormula("&, | and ~ join events; put each comparison in brackets, as in (x > 0) & (y > 0)")
    if isinstance(value, Event):
        return value
    return Event(as_node(value), answers_of([value]))


def _joined(connective: str, a: Any, b: Any) -> Event:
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


_METHODS = ("max", "min", "sum", "cumsum", "mean", "prod", "any", "all", "argmax", "argmin")


def _array_function(name: str, arguments: Sequence[Any], options: dict[str, Any]) -> Any:
    name = {"amax": "max", "amin": "min"}.get(name, name)
    x = arguments[0] if arguments and isinstance(arguments[0], Quantity) else None
    if x is not None and name in ("shape", "ndim", "size") and len(arguments) == 1:
        return getattr(x, name)
    if name == "where" and len(arguments) == 3 and needs_formula(arguments) and not _chooses_plain_integers(*arguments):
        return where(*arguments)
    if name == "dot" and len(arguments) == 2 and not options and needs_formula(arguments):
        if all(map(np.ndim, arguments)):
            return arguments[0] @ Quantity.of(arguments[1])
        return arguments[0] * arguments[1]
    if name == "clip" and len(arguments) == 3 and not options and needs_formula(arguments):
        return Quantity(as_node(arguments[0]), answers_of(arguments)).clip(*arguments[1:])
    if x is not None and len(arguments) == 1 and not options and x.node.columns and not matrices.is_matrix(x.node):
        if name == "diff":
            return x[1:] - x[:-1]
        if name in ("sort", "argsort") and x.node.is_constant:
            order = np.array(sorted(range(len(x)), key=x.__getitem__), np.int64)
            return x[order] if name == "sort" else order
    if x is not None and name in _METHODS and len(arguments) + len(options) <= 2 and options.keys() <= {"axis"}:
        axis = arguments[1] if len(arguments) == 2 else options.get("axis")
        if _has_one_reading(x.node, name, axis):
            return getattr(x, name)() if axis is None else getattr(x, name)(axis)
    raise NoFormula(f"np.{name} would misread a quantity; {INSTEAD_OF.get(name, INSTEAD)}")


def _chooses_plain_integers(event: Any, then: Any, otherwise: Any) -> bool:
    """Such a choice stays an array of integers, fit for an index, unless the law decides it."""
    is_fixed = isinstance(event, Quantity) and event.node.is_constant and not event.node.depends_on_law
    return is_fixed and _is_integer(then) and _is_integer(otherwise)


def _has_one_reading(x: Node, name: str, axis: Any) -> bool:
    """On a variable, NumPy's function without an axis would also run over the samples."""
    if name in ("prod", "argmax", "argmin"):
        return x.is_constant and axis is None and x.columns is not None
    if matrices.is_matrix(x):
        return True
    if name == "mean" or x.columns is None:
        return x.is_constant and axis in (None, -1, 0) and name != "cumsum"
    if x.rows is None:
        return axis in (None, -1, 0)
    return axis in (-1, 1) or (axis is None and name == "cumsum")
