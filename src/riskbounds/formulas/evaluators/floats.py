"""A formula in plain floats, on many laws at once. It guides searches, and no verdict rests on it.

Each value has three axes: the laws, the samples and the columns. One that it does not run over has the length 1.
"""

from collections.abc import Mapping, MutableMapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from riskbounds.formulas.build import is_applying
from riskbounds.formulas.evaluators.base import Evaluator
from riskbounds.formulas.exact import ROUNDED
from riskbounds.formulas.leaves import value_of_masses
from riskbounds.formulas.means import Counts, mean_over_last_point
from riskbounds.formulas.nodes import Node, in_order
from riskbounds.formulas.operations import INF
from riskbounds.formulas.probabilities import log_multinomial
from riskbounds.formulas.selecting import folded, grid_of, taken
from riskbounds.support.arrays import Floats, Ints, grouped, place_of_least
from riskbounds.support.work import charge

_LARGEST_BY_FACTORIALS = 100_001
"""Up to this n, logarithms of factorials keep enough digits to guide a search."""
_CANCELLED = 1e-14
_LOG_OF_NO_MASS = -1e200
"""It is finite, so that a count of 0 cancels it, and far below the logarithm of any sample that can occur."""
_FEW_COLUMNS = 16
_LEAST_BATCH, _LARGEST_BATCH = 16, 128
_MICROSECONDS_OF_A_NODE, _MICROSECONDS_OF_AN_ENTRY = 4, 0.002


class InFloats(Evaluator[Floats]):
    """``laws`` has a row of masses for each law. Without them, the masses have their own value.

    It keeps its results in ``values``, which may already hold those of nodes that do not depend on the law. Call it
    under ``np.errstate(all="ignore")``. What has no value on a law is NaN there.
    """

    def __init__(self, laws: Floats | None = None, values: MutableMapping[Node, Floats] | None = None) -> None:
        super().__init__(values)
        self._laws = laws
        self._possible: dict[Node, Any] = {}
        """For probabilities under which some samples cannot occur, those that can."""

    def rule_table(self, x: Node) -> Floats:
        return x.detail.floats[None]

    def rule_masses(self, x: Node) -> Floats:
        if self._laws is None:
            return self(value_of_masses(x))
        return self._laws[:, None]

    def rule_apply(self, x: Node) -> Floats:
        return x.detail.on_floats(*map(self, x.operands))

    def rule_exceeds(self, x: Node) -> Floats:
        """A comparison of a variable that is NaN has no value. That of a constant is false, as it is in Python."""
        above, below = map(self, x.operands)
        happens = roughly(above, below, x.detail.weak).astype(np.float64)
        if not x.is_constant and (np.isnan(above).any() or np.isnan(below).any()):
            return np.where(np.isnan(above) | np.isnan(below), np.nan, happens)
        return happens

    def rule_opposite(self, x: Node) -> Floats:
        return 1 - self(x.operands[0])

    def rule_where(self, x: Node) -> Floats:
        """Adding 0 times the event keeps its NaN."""
        event, then, otherwise = map(self, x.operands)
        return np.where(event == 1, then, otherwise) + 0 * event

    def rule_take(self, x: Node) -> Floats:
        return taken(self(x.operands[0]), x.detail)

    rule_lookup = rule_take

    def rule_stack(self, x: Node) -> Floats:
        return np.concatenate(np.broadcast_arrays(*map(self, x.operands)), axis=2)

    def rule_sum(self, x: Node) -> Floats:
        return self._reduced(np.add, x.operands[0])

    def rule_max(self, x: Node) -> Floats:
        return self._reduced(np.maximum, x.operands[0])

    def rule_min(self, x: Node) -> Floats:
        return self._reduced(np.minimum, x.operands[0])

    def _reduced(self, function: np.ufunc, operand: Node) -> Floats:
        """The sum or an extreme over the columns."""
        if operand.kind == "lookup":
            return folded(function, self(operand.operands[0]), operand.detail.rows)
        values = self(operand)
        if 1 < values.shape[2] <= _FEW_COLUMNS and values.size > 64 * values.shape[2]:  # NumPy is slow on a short axis
            return reduce(function, values.transpose(2, 0, 1))[..., None]
        return function.reduce(values, axis=2, keepdims=True)

    def rule_product(self, x: Node) -> Floats:
        vector, matrix = x.operands
        return self(vector) @ self(matrix)[:, 0, grid_of(matrix)]

    def rule_choice(self, x: Node) -> Floats:
        criterion, values = np.broadcast_arrays(*map(self, x.operands))
        chosen = np.take_along_axis(values, place_of_least(criterion)[..., None], axis=2)
        return np.where(np.isnan(criterion).any(axis=2, keepdims=True), np.nan, chosen)

    def rule_pooled(self, x: Node) -> Floats:
        return self(x.operands[0])[:, firsts(x.detail)]

    def rule_ranged(self, x: Node) -> Floats:
        return self(x.operands[0])

    rule_as_written = rule_variance = rule_ranged

    def rule_bounded(self, x: Node) -> Floats:
        """The ends are not applied. A gap that is known not to be negative is 0 if it is within rounding of 0."""
        operand = x.operands[0]
        values = self(operand)
        if x.detail.snaps and is_applying(operand, "subtract"):
            return values * (values > _CANCELLED * abs(self(operand.operands[0])))
        return values

    # Over the samples

    def rule_multinomial(self, x: Node) -> Floats:
        """The multinomial formula, in logarithms. If a mass is 0, it also notes which samples can occur."""
        counts: Counts = x.detail
        masses = self(x.operands[0])[:, 0] @ counts.merging
        if counts.n > _LARGEST_BY_FACTORIALS:
            return np.exp([log_multinomial(counts.counts, law, counts.ordered) for law in masses])[..., None]
        if masses.all():
            return np.exp(np.log(masses) @ counts.as_floats + counts.log_ways)[..., None]
        logs = np.maximum(np.log(masses), _LOG_OF_NO_MASS) @ counts.as_floats
        logs += counts.log_ways
        possible = logs > _LOG_OF_NO_MASS / 2
        self._possible[x] = possible[..., None]
        logs *= possible  # an exponential that underflows is slow
        chances = np.exp(logs, out=logs)
        chances *= possible
        return chances[..., None]

    def rule_joint(self, x: Node) -> Floats:
        """The parts are independent, so the probabilities of their classes multiply."""
        of_parts = []
        for part, labels in zip(x.operands, x.detail, strict=True):
            of_parts.append(grouped(labels).reduced(np.add, self(part)[..., 0], axis=1))
        chances = _outer(of_parts)
        if any(part in self._possible for part in x.operands):
            self._possible[x] = chances > 0
        return chances

    def rule_chances(self, x: Node) -> Floats:
        return x.detail().floats[None, :, None]

    def _where_possible(self, variable: Node, chances: Node, otherwise: float) -> Floats:
        """A sample that cannot occur must not count, whatever the variable is on it."""
        self(chances)
        values = self(variable)
        if chances in self._possible:
            return np.where(self._possible[chances], values, otherwise)
        return values

    def rule_mean(self, x: Node) -> Floats:
        """An infinite value on a sample that cannot occur gives NaN at first, and is then left out."""
        variable, chances = x.operands
        weights = self(chances).swapaxes(1, 2)
        means = weights @ self(variable)
        if chances in self._possible and np.isnan(means).any():
            return weights @ self._where_possible(variable, chances, 0.0)
        return means

    def rule_probability(self, x: Node) -> Floats:
        return np.minimum(self.rule_mean(x), 1)

    def rule_quantile(self, x: Node) -> Floats:
        """The sum runs from the nearer end, where the probabilities keep their digits."""
        variable, chances, level = x.operands
        values, weights = np.broadcast_arrays(self._where_possible(variable, chances, INF), self(chances))
        order = np.argsort(values, axis=1)
        values = np.take_along_axis(values, order, axis=1)
        weights = np.take_along_axis(weights, order, axis=1)
        q = self(level)
        if q.max() < 0.5:
            is_short = np.cumsum(weights, axis=1) < q * (1 - 4 * ROUNDED)
        else:
            beyond = np.cumsum(weights[:, ::-1], axis=1)[:, -2::-1]
            is_short = beyond > (1 - q) * (1 + 4 * ROUNDED) + 2 * ROUNDED
        place = np.minimum(is_short.sum(axis=1, keepdims=True), values.shape[1] - 1)
        return np.take_along_axis(values, place, axis=1)

    def rule_largest(self, x: Node) -> Floats:
        variable = x.operands[0]
        values = self(variable)
        if len(x.operands) == 2:  # replicates have no probabilities
            values = self._where_possible(variable, x.operands[1], -INF)
        return values.max(axis=(1, 2), keepdims=True)

    def rule_ever(self, x: Node) -> Floats:
        """The recursion of ``means.ever``."""
        chances = np.zeros((1, 1))
        for size, event in enumerate(x.operands, 1):
            chances = np.maximum(self(event)[..., 0], mean_over_last_point(chances, *x.detail(size)))
        return chances[..., None]


class OnManyLaws:
    """Some formulas of the masses, for batch after batch of laws. What the law does not enter is worked out once."""

    def __init__(self, formulas: Sequence[Node]) -> None:
        nodes = list(in_order(formulas, enters=lambda x: x.depends_on_law))
        varying = [x for x in nodes if x.depends_on_law]
        in_floats = InFloats(values={})
        with np.errstate(all="ignore"):
            # Probabilities are left out, since their rules also note which samples cannot occur.
            fixed = [x for x in nodes if not x.depends_on_law and x.kind not in ("multinomial", "joint")]
            self._fixed_values = {x: in_floats(x) for x in fixed}
        self._microseconds_of_a_batch = _MICROSECONDS_OF_A_NODE * len(varying)
        self.microseconds_of_a_law = _MICROSECONDS_OF_AN_ENTRY * (1 + sum(map(_entries, varying)))
        """Roughly. It is counted from the sizes of the nodes."""

    def batch(self, microseconds: float) -> int:
        """How many laws take about so long, within the limits that suit an ascent."""
        return int(np.clip(microseconds / self.microseconds_of_a_law, _LEAST_BATCH, _LARGEST_BATCH))

    def on(self, laws: Floats, parameters: Mapping[Node, Floats] | None = None) -> InFloats:
        """An evaluator for these laws, each a row of masses, with the values of any further parameters beside each.

        The work of evaluating all the formulas is charged.
        """
        charge(self._microseconds_of_a_batch + len(laws) * self.microseconds_of_a_law)
        return InFloats(laws, {**self._fixed_values, **(parameters or {})})


def _entries(x: Node) -> int:
    """How many numbers its rule goes through on one law, where an exponential counts as several."""
    if x.kind == "multinomial":
        return 3 * x.size
    if x.kind == "quantile":
        return 15 * x.operands[0].size
    return x.size


def roughly(a: Any, b: Any, weak: bool) -> Any:
    """a > b or a ≥ b, where floats that agree in their first twelve digits are a tie."""
    if weak:
        return np.maximum(a * (1 - ROUNDED), a * (1 + ROUNDED)) >= b
    return a > np.maximum(b * (1 - ROUNDED), b * (1 + ROUNDED))


def firsts(labels: Ints) -> Ints:
    """The first row of each class."""
    places = np.empty(labels.max() + 1, np.int64)
    places[labels[::-1]] = np.arange(len(labels))[::-1]
    return places


def _outer(factors: list[Floats]) -> Floats:
    """All products of one entry of each, on each law."""
    product = factors[0]
    for factor in factors[1:]:
        pairs = product[:, :, None] * factor[:, None]
        product = pairs.reshape(len(pairs), -1)
    return product[..., None]
