"""Whether an event can happen at all. A bound on the probability of one that cannot says nothing."""

import numpy as np

from riskbounds.formulas.build import is_applying
from riskbounds.formulas.evaluators.floats import roughly
from riskbounds.formulas.exact import ROUNDED
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.on_law import OnLaw
from riskbounds.formulas.operations import Span, widened


def is_impossible(law: OnLaw, event: Node) -> bool:
    """On all samples that is known. On replicates, it is as far as they and the ranges of its variables suggest."""
    if event.rows and event.rows.weighted:
        _, possibly = law.limits(event)
        return not possibly.any()
    return not (law.floats(event).any() or could_happen(law, event, surely=False))


def could_happen(law: OnLaw, event: Node, surely: bool) -> bool:
    """False if the ranges of its variables rule it out: ``surely``, or as far as the samples suggest."""
    if event.is_constant:
        return bool(law.floats(event).any())
    if is_applying(event, "minimum", "maximum"):
        parts = [could_happen(law, part, surely) for part in event.operands]
        return all(parts) if is_applying(event, "minimum") else any(parts)
    if event.kind != "exceeds":
        return True
    above, below = event.operands
    if surely:
        return not _extent(law, above)[1] < _extent(law, below)[0]
    # The first side that is a variable may be anywhere in its range, and the other has its values.
    is_above_free = above.rows is not None if event.detail.first_is_left else below.rows is None
    if is_above_free:
        return bool(np.any(roughly(law.range(above)[1], law.floats(below), event.detail.weak)))
    return bool(np.any(roughly(law.floats(above), law.range(below)[0], event.detail.weak)))


def _extent(law: OnLaw, x: Node) -> Span:
    """Where it lies on every sample."""
    low, high = law.sure_ranges.spread(x) if x.rows else law.limits(x)
    return widened((np.min(low) - ROUNDED, np.max(high) + ROUNDED), ROUNDED)
