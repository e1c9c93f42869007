"""The nodes of arithmetic, of events, and of sums and extremes over the columns."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from riskbounds.formulas.axes import MODELS, Axis, Mismatch
from riskbounds.formulas.leaves import number
from riskbounds.formulas.nodes import FLOAT, STATISTIC, Bounds, Exceeds, Node, like, node
from riskbounds.formulas.operations import INF, OPERATIONS, Operation, Span
from riskbounds.formulas.selecting import Aligned, aligned, entrywise

_MULTIPLY, _XLOGY = OPERATIONS["multiply"], OPERATIONS["xlogy"]
_BASES: dict[Operation, int | None] = {OPERATIONS["log"]: None, OPERATIONS["log2"]: 2, OPERATIONS["log10"]: 10}
_NEVER_NEGATIVE = ("masses", "multinomial", "joint", "chances", "exceeds", "opposite", "probability", "variance")
_KEEPING_SIGNS = ("take", "lookup", "stack", "sum", "max", "min", "product", "mean", "bounded", "ranged")
_SNAPPING = Bounds(-INF, INF, narrows=True, snaps=True)


def apply(operation: Operation | str, *operands: Node) -> Node:
    """An operation, or the one of that name, on each entry."""
    if isinstance(operation, str):
        operation = OPERATIONS[operation]

    return entrywise(operands, _applying, operation)


def _applying(together: Aligned, operation: Operation) -> Node:
    """The node of an operation. An argument in which it jumps is read as an event would read it."""
    if operation is _MULTIPLY or operation is _XLOGY:
        entropy = _as_entropy(operation, *together.operands)
        if entropy is not None:
            return entropy
    operands = list(together.operands)
    for argument in operation.as_written:
        operands[argument] = as_written(operands[argument])
    return node("apply", operands, operation, together.rows, together.columns, together.shape)


def is_applying(x: Node, *names: str) -> bool:
    """Whether x is the result of one of these operations."""
    return x.kind == "apply" and x.detail.name in names


def _as_entropy(operation: Operation, first: Node, second: Node) -> Node | None:
    """±x log x and x log(x/y), by entropies. As a product each has no value at 0, and no limits near 0."""
    if operation is _XLOGY:
        if first is second:
            return apply("negative", apply("entr", first))
        return None
    for factor, logarithm in ((first, second), (second, first)):
        if logarithm.kind == "apply" and logarithm.detail in _BASES:
            natural = _times_its_logarithm(factor, logarithm.operands[0])
            base = _BASES[logarithm.detail]
            if natural is not None:
                if base is None:
                    return natural
                return apply("divide", natural, apply("log", number(base)))
    return None


def _times_its_logarithm(factor: Node, x: Node) -> Node | None:
    """factor · log x, if the factor is x, or −x, or the numerator of x."""
    if factor is x:
        return apply("negative", apply("entr", x))
    if is_applying(factor, "negative") and factor.operands[0] is x:
        return apply("entr", x)
    if is_applying(x, "divide") and x.operands[0] is factor:
        divisor = x.operands[1]
        difference = apply("subtract", apply("negative", apply("entr", factor)), apply(_XLOGY, factor, divisor))
        if _is_never_negative(factor) or _is_never_negative(divisor):
            return difference
        return where(compare(divisor, "<", number(0)), apply(_XLOGY, factor, x), difference)
    return None


def _is_never_negative(x: Node, depth: int = 8) -> bool:
    """Whether the form of x shows that. Two negative numbers have a ratio with a logarithm, though neither has one."""
    if x.sums_to_one or x.kind in _NEVER_NEGATIVE or is_applying(x, "exp", "sqrt", "absolute"):
        return True
    if x.kind == "table":
        return bool(x.detail.limits is None and (x.detail.floats >= 0).all())
    if x.kind == "bounded" and not callable(x.detail.floor) and x.detail.floor >= 0:
        return True
    keeps_signs = x.kind in _KEEPING_SIGNS or is_applying(x, "add", "multiply", "divide", "maximum", "minimum")
    return keeps_signs and depth > 0 and all(_is_never_negative(operand, depth - 1) for operand in x.operands)


def as_written(x: Node) -> Node:
    """The same, with no doubt about the last digit of a float that is a short decimal or a simple fraction.

    That is how an event reads a float, whether it stands in the claim or a statistic has returned it.
    """
    if x.rests_on & (FLOAT | STATISTIC):
        return like(x, "as_written", dropping=FLOAT)
    return x


# Events


def compare(left: Node, relation: str, right: Node) -> Node:
    """The event that the relation holds."""
    if relation in ("==", "!="):
        equal = apply("minimum", compare(left, "<=", right), compare(left, ">=", right))
        return equal if relation == "==" else opposite(equal)
    for x, other, is_above in ((left, right, ">" in relation), (right, left, "<" in relation)):
        if x.kind == "bounded" and x.detail.exceeds and not other.plain_shape:
            event = x.detail.exceeds(other, ("=" in relation) == is_above)
            return event if is_above else opposite(event)
    detail = Exceeds(weak="=" in relation, first_is_left=">" in relation)
    above_and_below = (left, right) if detail.first_is_left else (right, left)
    return entrywise(above_and_below, _exceeding, detail)


def _exceeding(together: Aligned, detail: Exceeds) -> Node:
    """The node of a comparison. It is 0 or 1 whatever the last digits are, so it rests on no float."""
    sides = [as_written(x) for x in together.operands]
    return node("exceeds", sides, detail, together.rows, together.columns, together.shape, dropping=FLOAT | STATISTIC)


def opposite(event: Node) -> Node:
    """The complement of the event."""
    return entrywise([event], Aligned.node, "opposite")


def where(event: Node, then: Node, otherwise: Node) -> Node:
    """A value that is not chosen may be undefined."""
    return entrywise([event, then, otherwise], Aligned.node, "where")


# Columns


def stack(parts: Sequence[Node], columns: Axis = MODELS) -> Node:
    """One node from one for each column."""
    together = aligned(parts)
    if together.columns:
        raise Mismatch(f"cannot combine a quantity over {together.columns.name} with a list")
    return node("stack", together.operands, None, together.rows, columns, (together.shape[0], len(parts)))


def reduced(kind: str, x: Node) -> Node:
    """The ``sum``, ``max`` or ``min`` over the columns, on each sample."""
    if kind != "sum" and not x.shape[1]:
        raise ValueError(f"{kind} of no entries has no value")
    return node(kind, (x,), None, x.rows, None, (x.shape[0], 1))


def choice(criterion: Node, values: Node) -> Node:
    """On each sample, the value at the first column where the criterion is least."""
    together = aligned([criterion, values])
    return node("choice", together.operands, None, together.rows, None, (together.shape[0], 1))


# What is known of a range


def bounded(x: Node, floor: Any, ceiling: Any, narrows: bool = False, snaps: bool = False) -> Node:
    """The same, known to lie between two ends. Each is a number, a constant, or a function that gives a constant."""
    return like(x, "bounded", Bounds(_as_end(floor), _as_end(ceiling), narrows, snaps))


def snapped(x: Node) -> Node:
    """The same, with 0 for a float that rounding alone may have moved away from 0."""
    return like(x, "bounded", _SNAPPING)


def _as_end(end: Any) -> Any:
    """A number stays. Anything else becomes a function that gives the same node at each call."""
    if isinstance(end, Node):
        return lambda: end
    if not callable(end):
        return end
    built: list[Node] = []

    def once() -> Node:
        if not built:
            built.append(end())
        return built[0]

    return once


def end_of(end: Any) -> Node:
    """One end of some ``Bounds``, as a node."""
    return end() if callable(end) else _fixed_end(end)


@lru_cache(maxsize=256, typed=True)
def _fixed_end(end: float) -> Node:
    """Equal ends may share a leaf. Equal floats in a claim may not, since they can stand for different numbers."""
    return number(end)


def ranged(x: Node, span: Span | Callable[[Any], Span]) -> Node:
    """The same, with this range or that which a function gets from the evaluator of ranges. Its limits stay."""
    return like(x, "ranged", span if callable(span) else lambda _: span)


def summing_to_one(x: Node) -> Node:
    """The same node, marked as having columns that sum to 1. The caller answers for that."""
    return replace(x, sums_to_one=True)
