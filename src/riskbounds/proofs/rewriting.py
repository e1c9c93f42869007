"""Rewrite the traced formula of a loss. Each function here keeps its value."""

from collections.abc import Container, Hashable, Mapping, Sequence

from riskbounds.formulas import build, matrices
from riskbounds.formulas.build import is_applying
from riskbounds.formulas.leaves import is_users_float
from riskbounds.formulas.nodes import ACTION, Node, in_order, node
from riskbounds.formulas.selecting import lookup
from riskbounds.proofs.simplifying import with_operands
from riskbounds.samples.definitions import Definition

_WITHOUT_DETAIL = ("bounded", "ranged")
"""The detail of these says only where the value lies."""
_SAMPLE_BY_SAMPLE = (
    *("apply", "exceeds", "opposite", "where", "as_written", *_WITHOUT_DETAIL),
    *("take", "stack", "sum", "max", "min", "product", "choice"),
)
"""The kinds whose row for a sample comes from their operands' rows for that sample alone."""


def merged(root: Node, definitions: Mapping[Node, Definition], named: Container[object]) -> Node:
    """With one node for all that are built alike. Cases on a least risk then hold for every action at once.

    A node that has a definition or a name keeps its operands, since a proof file knows it as it is.
    """
    first_with: dict[Hashable, Node] = {}
    new: dict[Node, Node] = {}
    for x in in_order([root], enters=lambda x: x not in definitions and x not in named):
        meant = definitions.get(x)
        if meant or x in named:
            is_plain = meant is not None and meant.operand is None and meant.choices is None
            new[x] = first_with.setdefault((meant, x.shape, x.rows, x.columns) if is_plain else x, x)
            continue
        operands = tuple(new[operand] for operand in x.operands)
        key = (x.kind, operands, _detail_of(x), x.rows, x.columns, x.shape)
        if key not in first_with:
            first_with[key] = x if operands == x.operands else with_operands(x, operands)
        new[x] = first_with[key]
    return new[root]


def _detail_of(x: Node) -> Hashable:
    """Equal only for nodes that do the same with their operands."""
    if x.kind in _WITHOUT_DETAIL:
        return None
    if x.kind == "exceeds":
        return tuple(x.detail)
    if x.kind == "take":
        return tuple(
            None if places is None else (places.shape, str(places.dtype), places.tobytes()) for places in x.detail
        )
    if is_users_float(x) and x.size == 1:
        return x.detail.floats.item(), *map(float, x.detail.limits())
    if x.kind == "table" and x.detail.is_whole:
        return x.detail.floats.tobytes()
    return x if not x.operands else id(x.detail)


def with_extremes(root: Node, kept: Container[object]) -> Node:
    """With a maximum or a minimum where Python's ``max`` or ``min`` has branched. Nodes in ``kept`` stay."""
    new: dict[Node, Node] = {}
    for x in in_order([root], enters=lambda x: x.depends_on_law and x not in kept):
        operands = tuple(new.get(operand, operand) for operand in x.operands)
        if x in kept or not x.depends_on_law:
            continue
        if x.kind == "where" and not x.columns:
            new[x] = _chosen(*operands)
        elif operands != x.operands:
            new[x] = with_operands(x, operands)
    return new.get(root, root)


def _chosen(event: Node, then: Node, otherwise: Node) -> Node:
    """The same as ``build.where``. If both values are one operation that differs in one operand, that is chosen."""
    if event.kind == "exceeds":
        larger, smaller = (x.operands[0] if x.kind == "as_written" else x for x in event.operands)
        if {then, otherwise} == {larger, smaller}:
            return build.apply("maximum" if then is larger else "minimum", larger, smaller)
    if then.kind == otherwise.kind == "apply" and then.detail is otherwise.detail:
        pairs = list(zip(then.operands, otherwise.operands, strict=True))
        if is_applying(then, "add", "subtract", "maximum", "minimum") and sum(a is not b for a, b in pairs) == 1:
            return build.apply(then.detail, *(a if a is b else _chosen(event, a, b) for a, b in pairs))
    return build.where(event, then, otherwise)


def above(leaf: Node, root: Node) -> list[Node]:
    """The nodes of a formula that depend on this leaf, each after its operands."""
    dependent = {leaf: None}
    for x in in_order([root], enters=lambda x: x.depends_on_law):
        if any(operand in dependent for operand in x.operands):
            dependent[x] = None
    return list(dependent)


def unfolded(root: Node, action: Node) -> Node:
    """With each step on the action in a form that allows another action on each sample."""
    return _without_lookups(_with_products_as_sums(root, action), action)


def is_sample_by_sample(root: Node, action: Node) -> bool:
    """Whether no step of an unfolded formula brings the actions of different samples together."""
    steps = above(action, root)[1:]
    moves_rows = any(x.kind == "take" and x.detail.rows is not None for x in steps)
    return not moves_rows and all(x.kind in _SAMPLE_BY_SAMPLE for x in steps)


def _with_products_as_sums(root: Node, action: Node) -> Node:
    """A ``product`` has one matrix for all samples, so the action may not enter that."""
    new = {action: action}
    for x in above(action, root)[1:]:
        operands = tuple(new.get(operand, operand) for operand in x.operands)
        if x.kind == "product" and x.operands[1] in new:
            new[x] = matrices.by_columns(*operands)
        else:
            new[x] = x if operands == x.operands else with_operands(x, operands)
    return new.get(root, root)


def _without_lookups(root: Node, action: Node) -> Node:
    """With each step on the action done sample by sample, and not on a few values that are then looked up."""
    dependent = set(above(action, root))
    new: dict[Node, Node] = {}

    def on_samples(x: Node, looking_up: Node) -> Node:
        assert looking_up.rows
        if x.rows is None:
            return new.get(x, x)
        if x not in dependent:
            return lookup(x, looking_up.detail.rows, looking_up.rows)
        operands = [on_samples(operand, looking_up) for operand in x.operands]
        return node(x.kind, operands, x.detail, looking_up.rows, x.columns, looking_up.shape, dropping=~x.rests_on)

    for x in above(action, root):
        if x.kind == "lookup":
            new[x] = on_samples(x.operands[0], x)
        elif any(operand in new for operand in x.operands):
            new[x] = with_operands(x, [new.get(operand, operand) for operand in x.operands])
    return new.get(root, root)


def with_action(root: Node, action: Node, by_sample: Node) -> Node:
    """An unfolded formula, with a number for each sample in the place of the action."""
    new = {action: by_sample}
    for x in above(action, root)[1:]:
        operands = [new.get(operand, operand) for operand in x.operands]
        shape = by_sample.shape[0], x.shape[1]
        new[x] = node(x.kind, operands, x.detail, by_sample.rows, x.columns, shape, dropping=~(x.rests_on | ACTION))
    return new.get(root, root)


def less_a_shared_term(losses: Node) -> tuple[Node, Node | None]:
    """The losses as a difference, if each action has the same term subtracted, as a least risk is."""
    parts: Sequence[Node] = losses.operands if losses.kind == "stack" else [losses]
    if not all(is_applying(part, "subtract") for part in parts):
        return losses, None
    shared = parts[0].operands[1]
    if shared.plain_shape or any(part.operands[1] is not shared for part in parts):
        return losses, None
    if losses.kind != "stack":
        return losses.operands[0], shared
    assert losses.columns
    return build.stack([part.operands[0] for part in parts], losses.columns), shared
