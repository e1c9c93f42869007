"""What all of a cell's attributes rest on: its problem, its samples, and the run of the claim that it serves."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from riskbounds.formulas.axes import Mismatch
from riskbounds.formulas.handles import as_node
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.quantity import Quantity, handle
from riskbounds.samples.choosing import samples_of
from riskbounds.samples.closed_form import AnyProblem
from riskbounds.samples.detail import Detail
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.parts import Parts
from riskbounds.samples.samples import Samples, Statistic
from riskbounds.statistics.catalogue import built_in
from riskbounds.statistics.statistic import UserStatistic
from riskbounds.support.lazy import cached_property
from riskbounds.verdicts.trace import Trace


def built_once(build_formula: Callable[[Any], Quantity]) -> Any:
    """A property whose formula is kept. Each use gets its own handle, since a claim may change a list in place."""

    @wraps(build_formula)
    def fresh_handle(cell: "CellBase") -> Quantity:
        if build_formula not in cell._formulas:
            cell._formulas[build_formula] = build_formula(cell).node
        return cell._handle(cell._formulas[build_formula])

    return property(fresh_handle)


class CellBase:
    """The state of a ``Cell``, and the steps that its attributes share. A claim sees nothing of it but n and k."""

    def __init__(
        self, problem: AnyProblem, trace: Trace, parent: "CellBase | None" = None, samples: Samples | None = None
    ) -> None:
        """``parent`` is the cell that it is a part or a beginning of. A beginning is given its ``samples``."""
        self._problem = problem
        self._trace = trace
        self._parent = parent
        self._answers = trace.answers
        self.n = self._handle(problem.n)
        self.k = problem.k
        self.convention = problem.convention
        self._formulas: dict[Any, Node] = {}
        if samples is not None:
            self._samples = samples
        if parent is None:
            trace.cells[problem.key] = self

    def _handle(self, given: Any) -> Any:
        """What the claim gets for a formula or a number."""
        return handle(given, self._answers)

    @cached_property
    def _samples(self) -> Any:
        """Those of the problem, in as much detail as earlier runs of the claim have found it to need."""
        if self._problem.given_samples is not None:
            return self._problem.given_samples
        problem = self._problem.on_law("samples")
        details = self._trace.details
        of_all_parts = details.get(problem.parts.key) if problem.parts else None
        samples = samples_of(problem, of_all_parts or details.get(problem.key, Detail.LOSSES))
        self._trace.sampled |= samples.detail == Detail.RANDOM
        if problem.parts:
            problem.parts.add(samples)
            problem.forget()  # the samples of a part serve one run only
        return samples

    @cached_property
    def _parts(self) -> Parts:
        """The independent parts that have been split off this cell."""
        return Parts(self._problem.on_law("split"))

    def _chances_of(self, variable: Node) -> Node | None:
        """The probabilities of its samples, or None on replicates."""
        assert variable.rows
        parts = variable.rows.parts
        return parts.chances(variable.rows) if parts else self._samples.chances

    def _finite(self, name: str) -> FamilyOnLaw:
        """The family on its law, for the attribute with this name, which runs over the outcomes."""
        return self._problem.on_law(name).pair.finite()

    @property
    def _width(self) -> float:
        """The distance from the least loss to the largest."""
        low, high = self._problem.constant("span")
        return high - low

    @property
    def _extent(self) -> float:
        """No deviation or Rₙ is larger."""
        return 1 if self._problem.is_of("classification") else np.inf

    @property
    def _random(self) -> bool:
        """Whether its samples are replicates."""
        return self._samples.detail == Detail.RANDOM

    def _variable(self, statistic: Statistic, given: Any) -> Quantity:
        """``given`` is what the user has passed for it. Different ones of one name get independent random numbers."""
        if not isinstance(statistic, UserStatistic):
            self._require_family()
        namesakes = self._trace.asked.setdefault(statistic.name, [])
        premises = self._trace.premises
        if not any(other is given for other in namesakes):
            namesakes.append(given)
        copy = next(place for place, other in enumerate(namesakes) if other is given)
        if statistic.symmetric and not self._random:
            premises.symmetric[statistic.name] = None
        with self._answers.calling(statistic.name):
            variable = self._samples.variable(statistic, copy)
        premises.doubts.update(self._samples.doubts)
        return self._handle(variable)

    def _own(self, given: Any) -> Node:
        """The node of what E, P and the like have been given."""
        x = as_node(given)
        if x.rows is None:
            return x
        is_of_its_parts = x.rows.parts and not self._parent
        if not (x.rows.parts is self._parts if is_of_its_parts else x.rows is self._samples.rows):
            advice = "the cell that was split" if x.rows.parts else "that cell"
            raise Mismatch(f"this variable belongs to another cell; take its mean or probability with {advice}")
        return x

    def _require_family(self) -> None:
        """Without one, the class is the one function whose loss is y. That is never meant of labelled points."""
        if self._problem.has_family:
            return
        if self._problem.on_law("family").pair.law.support > 1:
            raise ValueError(
                "the claim speaks of a class of functions on labelled points, so give a family, such as "
                "family='thresholds'; for the mean of the labels, write cell.pn @ cell.y"
            )
        self._trace.premises.has_default_class = True

    def _built_in(self, name: str) -> Quantity:
        """The variable of the built-in statistic with this name."""
        statistic = built_in()[name]
        return self._variable(statistic, statistic)
