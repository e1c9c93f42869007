"""What every quantity holds, and how a user's operands turn into nodes or into plain numbers."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from riskbounds.formulas import build, leaves, matrices
from riskbounds.formulas.answers import Answers
from riskbounds.formulas.axes import ENTRIES, Axis, Pairs, pairs
from riskbounds.formulas.nodes import LAW, SAMPLES, Node, NoFloat
from riskbounds.formulas.operators import Operators

_CONTAINERS = (list, tuple, dict)


class NoFormula(TypeError):
    """What was asked for cannot be done rigorously. On constants it is then done in floats."""


class Handle(Operators):
    """The base of ``Quantity``: a node, and the ``answers`` of the run of a claim in which it was made, if any."""

    _is_integer = False
    """Whether it stands for one of Python's integers."""

    def __init__(self, node: Node, answers: Answers | None = None) -> None:
        self.node = node
        self.answers = answers

    def _new(self, node: Node) -> Any:
        """A quantity for this node, in the same run."""
        raise NotImplementedError

    @property
    def _asked(self) -> Answers:
        """Its answers. A constant that was made outside any run gets fresh ones."""
        return self.answers or Answers()

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape that NumPy would give it. A matrix has two axes here, although its node has one."""
        node = self.node
        if isinstance(node.columns, Pairs):
            return node.plain_shape[:-1] + node.columns.shape
        return node.plain_shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def plain(self) -> Any:
        """The float of a constant, or the array of them."""
        return np.reshape(self._asked.floats(self._constant()), self.shape)[()]

    def _constant(self) -> Node:
        """Its node, for what only a constant can do."""
        if not self.node.is_constant:
            of_a_class = not (self.node.rows or self.node.is_estimated)
            bounds = ". cell.V_bound, log_size_bound and growth_bound are plain numbers" if of_a_class else ""
            raise NoFloat(
                f"a float would lose the limits of a quantity; use NumPy's functions, such as np.sqrt{bounds}"
            )
        return self.node


def as_node(given: Any, columns: Axis | None = None) -> Node:
    """Of a quantity, a number, or a list or an array of them with one or two axes."""
    if isinstance(given, Handle):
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
    if isinstance(value, Handle):
        return value.node.columns is not None and not matrices.is_matrix(value.node)
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1)


def _quantities_in(value: Any) -> Iterator[Handle]:
    """Those in a value, at any depth of lists, tuples and dictionaries."""
    if isinstance(value, Handle):
        yield value
    elif isinstance(value, _CONTAINERS):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _quantities_in(part)


def answers_of(given: Sequence[Any]) -> Answers | None:
    """Those of the run that is going on. A constant may be left from an earlier one, in a cache of the user's."""
    answers = None
    for operand in given:
        if isinstance(operand, Handle):
            quantities: Iterable[Handle] = (operand,)
        elif isinstance(operand, _CONTAINERS):
            quantities = _quantities_in(operand)
        else:
            continue
        for x in quantities:
            if x.answers is not None and x.node.rests_on & (LAW | SAMPLES):
                return x.answers
            answers = answers or x.answers
    return answers


def are_constants(operands: Any) -> bool:
    """Whether every quantity among them is the same on every sample."""
    return all(x.node.is_constant for x in _quantities_in(operands))


def as_plain(value: Any) -> Any:
    """The same, with floats in the place of each constant."""
    if isinstance(value, dict):
        return {name: as_plain(part) for name, part in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(as_plain, value))
    if not isinstance(value, Handle):
        return value
    floats = value.plain()
    if isinstance(floats, np.ndarray):
        floats.flags.writeable = False  # what was written there would not reach the quantity
    return floats


def needs_formula(given: Sequence[Any]) -> bool:
    """Whether a quantity is among the operands. Beside the arrays of a user's statistic, a constant is its float."""
    answers = answers_of(given)
    if answers is not None and answers.running and any(isinstance(x, np.ndarray) and x.ndim for x in given):
        return not are_constants(given)
    return answers is not None or any(True for _ in _quantities_in(given))


def is_integer(value: Any) -> bool:
    """Whether its type is that of an integer, or of an array of them."""
    if isinstance(value, Handle):
        return value._is_integer
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "iu"
    return isinstance(value, (int, np.integer))
