"""A formula is a node: an operation, its operands and its axes. Nodes never change, and compute nothing.

Every node is a grid, with a row for each sample and a column for each model, function or outcome. Where it does not run
over those, it has one row or one column. An evaluator has one rule for each ``kind``:

=============  ========================================================================================================
table          Given numbers. ``detail`` is a ``Table``
masses         The masses of the outcomes: a parameter. ``detail`` is their table in a check, and None in a proof
parameter      A further one, in a proof: a free variable, free values or a second law. ``detail`` is a ``Free``
estimate       A table that is worked out from replicates. ``detail`` is the function that does so
apply          An ``Operation``, entry by entry
exceeds        1 where the first operand is above the second, and else 0. ``detail`` is an ``Exceeds``
opposite       1 less an event
where          The second operand where the first is 1, and else the third
take, lookup   Some entries of the operand. ``detail`` is an ``Index``
stack          The operands as columns
sum, max, min  Over the columns
product        A vector times a matrix of constants
choice         The second operand's entry in the first column where the first operand is least
pooled         A row for each class of rows that have equal floats. ``detail`` has the class of each row
bounded        The operand, which is known to lie within ``Bounds``
ranged         The operand, with the range that ``detail`` works out
as_written     The operand, with its floats read as an event reads them
multinomial    The probabilities of the samples, from the masses. ``detail`` is a ``Counts``
joint          Those of independent parts. ``detail`` has the class of each part's samples
chances        Those of an example. ``detail`` is the function that gives them
mean           Of a variable, under such probabilities. So are ``probability``, ``quantile`` and ``variance``
largest        Over the samples and the columns
ever           The chance that one of the operands has happened, given the last counts
=============  ========================================================================================================
"""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Final, NamedTuple

from riskbounds.formulas.axes import Axis
from riskbounds.formulas.exact import Number
from riskbounds.formulas.operations import Span
from riskbounds.support.arrays import Ints

# What a node may rest on, as bits. It rests on all that its operands do, unless its constructor says otherwise.
LAW = 1
"""The masses, or another parameter."""
SAMPLES = 2
"""A variable, or anything else that has only limits. A node without this bit is a constant."""
REPLICATES = 4
ESTIMATE = 8
"""A confidence interval. Other limits allow only for rounding."""
FLOAT = 16
"""A user's float, other than as a threshold."""
STATISTIC = 32
"""The float of a user's statistic."""
ACTION = 64
"""The action of a rule on each sample. In the loss it was a constant, and NaN is read as it is for those."""


class Undefined(ValueError):
    """The claim has no value in this cell."""


class NoFloat(TypeError):
    """The claim has asked for the float of what has none."""


@dataclass(eq=False, slots=True, weakref_slot=True, repr=False)
class Node:
    """One immutable step of a formula: its kind, its operands and its axes.

    The type checker holds its fields fixed. A frozen dataclass would take four times as long to build.
    """

    kind: Final[str]
    operands: Final[tuple["Node", ...]]
    detail: Final[Any]
    rows: Final[Axis | None]
    columns: Final[Axis | None]
    shape: Final[tuple[int, int]]
    rests_on: Final[int]
    depth: Final[int]
    """The length of the longest chain of operands below it."""
    sums_to_one: Final[bool] = False
    """Whether its columns are the shares of a sample, or a learner's weights."""

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    def plain_shape(self) -> tuple[int, ...]:
        """Without the axes that it does not run over."""
        if self.rows is None:
            return () if self.columns is None else self.shape[1:]
        return self.shape[:1] if self.columns is None else self.shape

    @property
    def is_constant(self) -> bool:
        """Whether it is the same on every sample. It may still depend on the law."""
        return not self.rests_on & SAMPLES

    @property
    def is_estimated(self) -> bool:
        """Whether its limits rest on a confidence interval."""
        return bool(self.rests_on & ESTIMATE)

    @property
    def depends_on_law(self) -> bool:
        return bool(self.rests_on & LAW)

    def __repr__(self) -> str:
        return f"<node {self.kind} of shape {self.plain_shape}>"


def node(
    kind: str,
    operands: Sequence[Node],
    detail: Any,
    rows: Axis | None,
    columns: Axis | None,
    shape: tuple[int, int],
    adding: int = 0,
    dropping: int = 0,
) -> Node:
    """``adding`` and ``dropping`` change what it rests on."""
    rests_on, depth = 0, 0
    for operand in operands:
        rests_on |= operand.rests_on
        if operand.depth >= depth:
            depth = operand.depth + 1
    rests_on = (rests_on & ~dropping) | adding
    if rows is not None:
        rests_on = (rests_on & ~REPLICATES) | SAMPLES | (0 if rows.weighted else REPLICATES)
    return Node(kind, tuple(operands), detail, rows, columns, shape, rests_on, depth)


def like(x: Node, kind: str, detail: Any = None, adding: int = 0, dropping: int = 0) -> Node:
    """A node with this one operand, and with its axes."""
    if adding or dropping:
        return node(kind, (x,), detail, x.rows, x.columns, x.shape, adding, dropping)
    return Node(kind, (x,), detail, x.rows, x.columns, x.shape, x.rests_on, x.depth + 1)


class Table(NamedTuple):
    """A leaf holds what each evaluator needs of it, and does not know which one will ask."""

    floats: Any
    limits: Callable[[], Span] | None
    """Two arrays between which the true values lie. None if the floats are the true values."""
    exact: Callable[[Ints, Any], Sequence[Number]] | None
    """From places in the flattened grid, and the exact evaluator, to the numbers there. None if limits are all."""
    range: Span | None
    """Where each column lies on any sample whatever. None if the floats show that."""
    is_whole: bool = False


class Free(NamedTuple):
    """The detail of a parameter."""

    name: str
    ends: tuple[Fraction, Fraction] | None
    """Each of its columns runs from the first to the second. Without them, the columns are the masses of a law."""


class Index(NamedTuple):
    """Entry (i, j) of the result is the operand's entry (rows[i, j], columns[i, j]), with both broadcast.

    None stands for each row, or each column, in its place.
    """

    rows: Ints | None
    columns: Ints | None


class Exceeds(NamedTuple):
    """The detail of an event that one side is above the other."""

    weak: bool
    """Whether equal sides count."""
    first_is_left: bool
    """Whether the side that is to be above was written on the left."""


class Bounds(NamedTuple):
    """Each end is a plain number, or a function that gives a constant, so that it is built only if it is needed."""

    floor: Any
    ceiling: Any
    narrows: bool
    """Whether the operand's own range holds as well. Otherwise this takes its place."""
    snaps: bool = False
    """Whether a float that rounding alone may have moved away from 0 is put back."""
    exceeds: Callable[[Node, bool], Node] | None = None
    """A plainer formula for the event that the operand is above a number, or with True that it is at least that."""


def in_order(
    roots: Iterable[Node], known: Container[Node] = (), enters: Callable[[Node], bool] = lambda x: True
) -> Iterator[Node]:
    """Each node below the roots once, after its operands. ``enters`` says whose operands are gone through."""
    seen: set[Node] = set()
    pending = [(root, False) for root in reversed(list(roots))]
    while pending:
        x, is_ready = pending.pop()
        if is_ready:
            yield x
        elif x not in seen and x not in known:
            seen.add(x)
            pending.append((x, True))
            if enters(x):
                pending += [(operand, False) for operand in reversed(x.operands)]


def bare(x: Node) -> Node:
    """Without the nodes that only say something of its range, or of how it is read."""
    while x.kind in ("bounded", "ranged", "as_written"):
        x = x.operands[0]
    return x
