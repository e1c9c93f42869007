"""What all evaluators share: a node's value is found by the rule for its kind, and is kept while the node lives."""

from collections.abc import MutableMapping
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

from riskbounds.formulas.nodes import Node, in_order

T = TypeVar("T")

DEEPEST = 60
"""A rule calls the evaluator on its operands. A longer chain is begun at its far end, to spare Python's stack."""


class Evaluator(Generic[T]):
    """A subclass has the method ``rule_mean`` for nodes of the kind "mean", and so on."""

    def __init__(self, values: MutableMapping[Node, T] | None = None) -> None:
        self.values: MutableMapping[Node, T] = WeakKeyDictionary() if values is None else values

    def __call__(self, x: Node) -> T:
        value = self.values.get(x)
        if value is not None:
            return value
        if x.depth > DEEPEST and self.enters(x):
            for below in in_order(x.operands, self.values, self.enters):
                if self.has_rule_for(below):
                    self.values[below] = self.evaluated(below)
        value = self.values[x] = self.evaluated(x)
        return value

    def evaluated(self, x: Node) -> T:
        """Work out a node whose value is not kept yet."""
        rule: Any = getattr(self, "rule_" + x.kind)
        return rule(x)

    def enters(self, x: Node) -> bool:
        """Whether the rule for x calls the evaluator on x's operands."""
        return x.depth > DEEPEST // 4

    def has_rule_for(self, x: Node) -> bool:
        return hasattr(self, "rule_" + x.kind)
