"""What a formula means, where it was worked out in another way than by its definition.

The shares of a sample, or Rₙ, enter a formula as tables of numbers. A proof file has their definitions instead, so that
its checker computes them again. ``FamilyOnAnyLaw`` keeps these notes, and a family on one law drops them.
"""

from collections.abc import Hashable
from typing import Any, NamedTuple

from riskbounds.formulas.axes import Axis
from riskbounds.formulas.nodes import Node


class Definition(NamedTuple):
    """``kind`` says what each column of a node is, on the samples of ``rows``:

    ====================  =================================================================================
    loss, risk            Of each function of model k
    share                 Of each outcome in the sample
    training_error        Of each function of model k
    least_training_error  In model k
    is_minimiser          Whether each function has the least training error
    errors_beyond_least   How many more errors each function makes than a minimiser
    is_erm                Whether each function is the minimiser that the solver returns
    of_erm                That minimiser's entry, or row, of ``operand``
    rademacher            Of model k, or without k of each model
    leave_one_out         The mean over the points of ``operand``: the losses of the fit to the other points
    ====================  =================================================================================
    """

    kind: str
    rows: Axis | None = None
    k: int | None = None
    operand: Node | None = None
    choices: Any = None
    """The place of the solver's minimiser on each sample."""


class SampleName(NamedTuple):
    """Which sample an axis runs over. Two axes with the same key and n run over the same one."""

    key: Hashable
    n: int
    is_ordered: bool
