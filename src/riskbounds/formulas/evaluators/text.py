"""A formula as text, for messages. A table is shown by its numbers if they are few, and else by its size."""

import numpy as np

from riskbounds.formulas.evaluators.base import Evaluator
from riskbounds.formulas.nodes import Node

_INFIX = {"add": "+", "subtract": "−", "multiply": "·", "divide": "/", "power": "^"}
_OVER_SAMPLES = {"mean": "E", "probability": "P", "largest": "largest"}
_FEW, _LONGEST = 6, 200


class Text(Evaluator[str]):
    """A node without a rule of its own is written as a call of its kind. A long text is cut to an ellipsis."""

    def evaluated(self, x: Node) -> str:
        text = super().evaluated(x) if self.has_rule_for(x) else self._call(x.kind, *x.operands)
        return text if len(text) <= _LONGEST else "…"

    def _call(self, name: str, *operands: Node) -> str:
        return f"{name}({', '.join(map(self, operands))})"

    def rule_table(self, x: Node) -> str:
        if x.rows or x.size > _FEW:
            return f"<{axes_words(x)}>"
        numbers = ", ".join(f"{value:g}" for value in np.ravel(x.detail.floats))
        return f"[{numbers}]" if x.columns else numbers

    def rule_masses(self, _: Node) -> str:
        return "p"

    def rule_parameter(self, x: Node) -> str:
        return x.detail.name

    def rule_apply(self, x: Node) -> str:
        name = x.detail.name
        if name in _INFIX:
            return f"({self(x.operands[0])} {_INFIX[name]} {self(x.operands[1])})"
        if name == "negative":
            return f"−{self(x.operands[0])}"
        return self._call(name, *x.operands)

    def rule_exceeds(self, x: Node) -> str:
        above, below = map(self, x.operands)
        return f"({above} {'≥' if x.detail.weak else '>'} {below})"

    def rule_take(self, x: Node) -> str:
        is_one_column = x.detail.rows is None and x.detail.columns.size == 1
        return f"{self(x.operands[0])}[{x.detail.columns[0, 0] if is_one_column else '…'}]"

    def rule_bounded(self, x: Node) -> str:
        return self(x.operands[0])

    rule_ranged = rule_as_written = rule_lookup = rule_pooled = rule_bounded

    def rule_product(self, x: Node) -> str:
        return f"({self(x.operands[0])} @ {self(x.operands[1])})"

    def rule_mean(self, x: Node) -> str:
        return self._call(_OVER_SAMPLES[x.kind], x.operands[0])

    rule_probability = rule_largest = rule_mean

    def rule_variance(self, x: Node) -> str:
        return self._call("Var", x.operands[1])

    def rule_quantile(self, x: Node) -> str:
        return self._call("quantile", x.operands[0], x.operands[2])


def axes_words(x: Node) -> str:
    """The lengths and names of the node's axes, for a message."""
    names = [axis.name for axis in (x.rows, x.columns) if axis]
    return " × ".join(f"{count:,} {name}" for count, name in zip(x.plain_shape, names, strict=True))
