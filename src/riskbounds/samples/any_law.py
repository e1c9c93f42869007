"""A family on some outcomes whose masses are left open. A claim that runs on it builds a formula of the masses."""

from collections.abc import Hashable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from riskbounds.formulas import build, leaves
from riskbounds.formulas.axes import Axis
from riskbounds.formulas.nodes import Bounds, Free, Node, like
from riskbounds.formulas.quantity import Quantity, where
from riskbounds.samples.definitions import Definition
from riskbounds.samples.detail import Detail
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.support.arrays import Floats
from riskbounds.support.lazy import cached_property


class FamilyOnAnyLaw(FamilyOnLaw):
    """Its law gives only the outcomes, and which of them may have mass. The masses have no value."""

    has_solver = False
    least_detail = Detail.COUNTS
    free_values: Node | None = None

    @cached_property
    def definitions(self) -> WeakKeyDictionary[Node, Definition]:
        """What some nodes mean, for a proof file."""
        return WeakKeyDictionary()

    @cached_property
    def names(self) -> WeakKeyDictionary[Node | Axis, Hashable]:
        """Of the variables of users' statistics, and of the samples that axes run over."""
        return WeakKeyDictionary()

    def defined(self, x: Quantity, definition: Definition) -> Quantity:
        self.definitions[x.node] = definition
        return x

    def note_name(self, key: Node | Axis, name: Hashable) -> None:
        self.names[key] = name

    @cached_property
    def p(self) -> Quantity:
        return Quantity(leaves.masses(len(self.outcomes.y)))

    @cached_property
    def q(self) -> Quantity:
        if self.outcomes.test_mass is None:
            return Quantity(leaves.parameter(Free("q", None), len(self.outcomes.y)))
        return super().q

    @property
    def parameters(self) -> list[Node]:
        """What is left open besides the masses: the values, and a second law that has been asked for."""
        is_q_free = self.has_shown_q and self.outcomes.test_mass is None
        return [*filter(None, [self.free_values]), *([self.q.node] if is_q_free else [])]

    @cached_property
    def X(self) -> Floats:
        return self.outcomes.X

    @cached_property
    def parts(self) -> Any:
        """Refuse what is computed from the floats of the masses, since they have none."""
        raise ValueError("the claim asks for something that cannot be bounded over all laws; write it with cell.p")

    def shown_to(self, statistic: str) -> FamilyOnLaw:
        """Refuse the statistic, since a table may not depend on the law."""
        raise TypeError(
            f"the statistic {statistic} reads the law, so it cannot be bounded over all laws; write that part in the "
            "claim, with cell.L, cell.p or cell.sup"
        )

    def labels_of_rows(self, x: Node) -> Any:
        """Values that depend on the law may all differ."""
        if x.depends_on_law:
            return np.arange(x.shape[0])[:, None]
        return super().labels_of_rows(x)

    @cached_property
    def _masses_by_label(self) -> tuple[Quantity, Quantity]:
        """The mass of each point with the label 0, and with the label 1."""
        is_at_point = np.arange(len(self.X))[:, None] == self.outcomes.point
        zeros = (is_at_point & (self.outcomes.y == 0)) @ self.p
        ones = (is_at_point & (self.outcomes.y == 1)) @ self.p
        return zeros, ones

    @cached_property
    def bayes_risk(self) -> Quantity:
        """As a formula of the masses. At each point, the best classifier errs on the lighter label."""
        if not self.binary:
            return self.real.bayes_risk(self.p)
        return np.minimum(*self._masses_by_label).sum()

    @cached_property
    def margin(self) -> Quantity:
        """The least |2η − 1| over the points that have mass."""
        zeros, ones = self._masses_by_label
        margins = np.minimum(abs(ones - zeros) / (ones + zeros), 1)
        margin = where(zeros + ones > 0, margins, 1).min()

        def exceeds(level: Node, or_equals: bool) -> Node:
            """Multiplied out, its edges are planes. A point without mass has no say."""
            sizes, least = abs(ones - zeros), Quantity(level) * (ones + zeros)
            at_points = sizes >= least if or_equals else (sizes > least) | (ones + zeros <= 0)
            return build.reduced("min", at_points.node)

        return Quantity(like(margin.node, "bounded", Bounds(0, 1, narrows=True, exceeds=exceeds)))
