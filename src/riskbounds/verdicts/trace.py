"""One run of a claim. It builds formulas, and works out only what the claim asks for on the way."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from riskbounds.formulas.answers import Answers
from riskbounds.formulas.nodes import Node
from riskbounds.samples.detail import Detail
from riskbounds.samples.samples import Samples
from riskbounds.samples.stopping import chance_by_then
from riskbounds.verdicts.estimates import Estimates
from riskbounds.verdicts.premises import Premises


@dataclass(eq=False)
class Trace:
    """What the cells of one run share."""

    answers: Answers
    estimates: Estimates
    details: dict[Hashable, Detail]
    """What earlier runs found each problem to need."""
    premises: Premises = field(default_factory=Premises)
    sampled: bool = False
    """Whether anything so far rests on replicates."""
    cells: dict[Hashable, Any] = field(default_factory=dict)
    """Its cells, and what else refers to them."""
    asked: dict[Hashable, list[Any]] = field(default_factory=dict)
    """The statistics of each name, and the parts of each cell, in the order in which the claim has asked for them."""

    def follow(self, event_on: Callable[[Samples], Any], last: Samples) -> Node:
        """For ``cell.ever``, go through all sample sizes."""
        return chance_by_then(event_on, last, self.answers)

    def close(self) -> None:
        """Its cells refer to it, and that cycle would keep their arrays."""
        self.cells.clear()
