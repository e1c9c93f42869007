"""Rewrite a formula of the masses with the few kinds of node that have close enclosures on a region of laws.

Every rule gives the same function of the law. What does not depend on the law is left as it is. In the result:

- ``positive`` is the event that its operand is above 0, or with ``detail`` that it is at least 0;
- ``mean``, ``largest`` and ``quantile`` have the variable as their one operand, and its ``Terms`` in ``detail``;
- there is no quotient and no absolute value, and nothing that only states a range.
"""

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from riskbounds.formulas import build, exact
from riskbounds.formulas.build import apply, is_applying
from riskbounds.formulas.evaluators.base import Evaluator
from riskbounds.formulas.leaves import number
from riskbounds.formulas.nodes import LAW, STATISTIC, Index, Node, in_order, node
from riskbounds.formulas.on_law import OnLaw
from riskbounds.formulas.operations import INF
from riskbounds.formulas.selecting import grid_of, take, take_columns
from riskbounds.proofs.shapes import Degrees, Parameters, Slopes
from riskbounds.proofs.terms import Terms, TermsOf

_LARGEST_EXPANDED_POWER, _MOST_ALTERNATIVES = 4, 64
_LONGEST_CHAIN = 200
"""Alternatives are not looked for below a longer chain of operations."""


class Alternatives(NamedTuple):
    """A formula as the largest, or else the least, of these."""

    is_largest: bool
    parts: list[Node]
    source: Node
    """The maximum or minimum within it whose operands they stand for."""


class Level(NamedTuple):
    """The detail of a quantile at the level q."""

    terms: Terms
    least_q: float
    least_rest: float
    """Lower limits of q, and of 1 − q."""


class Simplified(Evaluator[Node]):
    """``constants`` works out what does not depend on the law."""

    def __init__(self, constants: OnLaw) -> None:
        super().__init__({})
        self.constants = constants
        self.terms = TermsOf()
        self.degree = Degrees()
        self.slopes = Slopes(constants.numbers)
        self.parameters = Parameters({})
        self._alternatives: dict[Node, Alternatives | None] = {}

    def enters(self, x: Node) -> bool:
        return x.depends_on_law

    def has_rule_for(self, x: Node) -> bool:
        return x.kind not in ("multinomial", "joint")

    def evaluated(self, x: Node) -> Node:
        if x.is_estimated:
            raise ValueError("an estimate from replicates cannot enter a bound over all laws")
        if not x.depends_on_law or x.kind in ("masses", "parameter"):
            return x
        if not hasattr(self, "rule_" + x.kind):
            raise ValueError("the claim forms a quantity that cannot be bounded over all laws")
        return super().evaluated(x)

    def _final(self, x: Node) -> Node:
        """A node that no rule is to change."""
        self.values[x] = x
        return x

    def replaced(self, x: Node, replacements: Mapping[Node, Node]) -> Node:
        """A simplified formula with some of its nodes replaced by constants."""
        new = dict(replacements)
        for below in in_order([x], known=new, enters=lambda below: below.depends_on_law):
            if any(operand in new for operand in below.operands):
                operands = [new.get(operand, operand) for operand in below.operands]
                if below.kind == "positive":
                    new[below] = self._positive(operands[0], below.detail, 1)
                elif below.kind in ("mean", "largest", "quantile"):
                    new[below] = self._over_samples(below.kind, operands[0], below.detail)
                else:
                    new[below] = self._final(with_operands(below, operands))
        return new.get(x, x)

    def _rebuilt(self, x: Node, kind: str = "") -> Node:
        """The same step on the simplified operands."""
        return self._final(with_operands(x, list(map(self, x.operands)), kind))

    rule_opposite = rule_where = rule_stack = rule_sum = rule_max = rule_min = rule_product = rule_ever = _rebuilt

    def rule_bounded(self, x: Node) -> Node:
        """A stated range does not change the value, so it is dropped."""
        return self(x.operands[0])

    rule_ranged = rule_bounded

    def rule_as_written(self, x: Node) -> Node:
        """The way in which an event reads a statistic's float is handed down to the constants that hold it."""
        operand = x.operands[0]
        if not operand.rests_on & STATISTIC or operand.kind == "as_written":
            return self(operand)
        operands = [build.as_written(below) if below.rests_on & STATISTIC else below for below in operand.operands]
        return self(with_operands(operand, operands))

    # Arithmetic

    def rule_apply(self, x: Node) -> Node:
        """An absolute value becomes a maximum, and a quotient or a small whole power becomes a product."""
        first = self(x.operands[0])
        last = self(x.operands[-1])
        if is_applying(x, "absolute"):
            return self(apply("maximum", first, apply("negative", first)))
        if is_applying(x, "divide"):
            reciprocal = apply("power", last, number(-1)) if last.depends_on_law else apply("divide", number(1), last)
            return self(apply("multiply", first, reciprocal))
        power = self._small_whole_number(last) if is_applying(x, "power") else None
        if power is not None:  # a product's enclosure is an exact polynomial
            return self(reduce(partial(apply, "multiply"), [first] * power))
        return self._rebuilt(x)

    def _small_whole_number(self, x: Node) -> int | None:
        if x.depends_on_law or x.plain_shape:
            return None
        (value,) = self.constants.numbers(x)
        if exact.is_whole(value) and 1 <= value <= _LARGEST_EXPANDED_POWER:
            return int(value)
        return None

    # Columns

    def rule_take(self, x: Node) -> Node:
        """One column of a stack or of a product needs none of the others."""
        operand = self(x.operands[0])
        index = x.detail
        if x.columns is None and index.rows is None and index.columns.size == 1:
            column = int(index.columns[0, 0])
            if operand.kind == "stack" and operand.operands[column].rows is x.rows:
                return operand.operands[column]
            if operand.kind == "product":
                vector, matrix = operand.operands
                factors = take_columns(matrix, grid_of(matrix)[:, column], vector.columns)
                return self(build.reduced("sum", apply("multiply", vector, factors)))
        return self._rebuilt(x, "take")

    rule_lookup = rule_take

    def rule_choice(self, x: Node) -> Node:
        """The first least column is the first one that no later column undercuts."""
        criterion, values = x.operands
        if not criterion.depends_on_law:
            chosen, possible = self.constants.enclosures.possible_columns(criterion)
            if (possible.sum(axis=1) > 1).any():
                raise ValueError(
                    "the penalty leaves the choice of a model open on some sample; let it be an int or a Fraction"
                )
            return self(take(values, Index(None, chosen[:, None]), x.rows, None))
        count = criterion.shape[1]
        value = take_columns(values, count - 1, None)
        for k in reversed(range(count - 1)):
            least_later = build.reduced("min", take_columns(criterion, np.arange(k + 1, count), criterion.columns))
            is_chosen = build.compare(take_columns(criterion, k, None), "<=", least_later)
            value = build.where(is_chosen, take_columns(values, k, None), value)
        return self(value)

    # Events

    def rule_exceeds(self, x: Node) -> Node:
        """One side exceeds the other where their difference is positive."""
        difference = self(apply("subtract", *map(self, x.operands)))
        return self._positive(difference, x.detail.weak, _MOST_ALTERNATIVES)

    def _positive(self, x: Node, weak: bool, most: int) -> Node:
        """The event x > 0, or x ≥ 0. That of a maximum of planes is taken plane by plane, to show its edges."""
        if not x.depends_on_law:
            return build.compare(x, ">=" if weak else ">", number(0))
        alternatives = self.alternatives(x) if self.slopes(x) else None
        if alternatives is None or len(alternatives.parts) > most:
            return self._final(node("positive", (x,), weak, x.rows, x.columns, x.shape, dropping=STATISTIC))
        events = [self._positive(part, weak, most // len(alternatives.parts)) for part in alternatives.parts]
        return self(reduce(partial(apply, "maximum" if alternatives.is_largest else "minimum"), events))

    def alternatives(self, x: Node, depth: int = 0) -> Alternatives | None:
        """Of a simplified formula, if it is a maximum or a minimum."""
        if x.depends_on_law and x not in self._alternatives and depth < _LONGEST_CHAIN:
            self._alternatives[x] = self._find_alternatives(x, depth + 1)
        return self._alternatives.get(x)

    def _find_alternatives(self, x: Node, depth: int) -> Alternatives | None:
        """A step that rises with an operand is done on each of its alternatives. A falling one swaps max and min."""
        operands = list(x.operands)
        if x.kind in ("max", "min"):
            columns = [self(take_columns(operands[0], j, None)) for j in range(operands[0].shape[1])]
            return Alternatives(x.kind == "max", columns, x)
        if is_applying(x, "maximum", "minimum"):
            return Alternatives(is_applying(x, "maximum"), operands, x)
        if x.kind != "take" and not is_applying(x, "add", "subtract", "negative", "multiply"):
            return None
        for place, operand in enumerate(operands):
            below = self.alternatives(operand, depth)
            if below is None:
                continue
            if x.kind == "take":
                if any(part.shape != operand.shape for part in below.parts):
                    return None
                return below._replace(parts=[self(with_operands(x, [part])) for part in below.parts])
            if is_applying(x, "multiply") and not self._is_positive_constant(operands[1 - place]):
                return None
            reverses = is_applying(x, "negative") or (is_applying(x, "subtract") and place == 1)
            parts = [self(apply(x.detail, *operands[:place], part, *operands[place + 1 :])) for part in below.parts]
            return Alternatives(below.is_largest != reverses, parts, below.source)
        return None

    def _is_positive_constant(self, x: Node) -> bool:
        return not x.depends_on_law and bool(np.all(self.constants.limits(x)[0] > 0))

    # Over the samples

    def _over_samples(self, kind: str, variable: Node, detail: Any) -> Node:
        return self._final(node(kind, (variable,), detail, None, variable.columns, (1, variable.shape[1]), LAW))

    def rule_mean(self, x: Node) -> Node:
        variable, chances = x.operands
        return self._mean(self(variable), self.terms(chances))

    rule_probability = rule_mean

    def _mean(self, x: Node, terms: Terms) -> Node:
        """A mean is linear. What does not depend on the sample is taken out, if the rest may then be a polynomial."""
        if not x.rows:
            return x
        is_scaled = is_applying(x, "multiply") and not all(factor.rows for factor in x.operands)
        if self.degree(x) == INF and x.depth < _LONGEST_CHAIN and (is_scaled or is_applying(x, "add", "subtract")):
            return self(apply(x.detail, *(self._mean(operand, terms) for operand in x.operands)))
        return self._over_samples("mean", x, terms)

    def rule_variance(self, x: Node) -> Node:
        """Var X = E X² − (E X)²."""
        variable = self(x.operands[1])
        terms = self.terms(x.operands[2])
        mean = self._mean(variable, terms)
        mean_square = self._mean(self(apply("multiply", variable, variable)), terms)
        return self(apply("subtract", mean_square, apply("multiply", mean, mean)))

    def rule_quantile(self, x: Node) -> Node:
        variable, chances, q = x.operands
        least_q, _ = self.constants.limits(q)
        least_rest, _ = self.constants.limits(apply("subtract", number(1), q))
        return self._over_samples("quantile", self(variable), Level(self.terms(chances), least_q, least_rest))

    def rule_largest(self, x: Node) -> Node:
        variable, chances = x.operands
        on_each_sample = build.reduced("max", variable) if variable.columns else variable
        return self._over_samples("largest", self(on_each_sample), self.terms(chances))


def with_operands(x: Node, operands: Sequence[Node], kind: str = "") -> Node:
    """The same step on other operands."""
    return node(kind or x.kind, operands, x.detail, x.rows, x.columns, x.shape, dropping=~x.rests_on)
