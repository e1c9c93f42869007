"""Find out at once whether a claim will ask for more than the work limit, and not after the solves that come first."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from riskbounds.families.base import TooMuchWork
from riskbounds.samples.choosing import samples_of
from riskbounds.samples.closed_form import AnyProblem, ClosedForm
from riskbounds.samples.detail import Detail
from riskbounds.support.arrays import Floats

_STAND_INS = {"best_risk": 0.5, "risk": 0.5, "errors": 0.0, "sup_deviation": 0.0, "sup_absolute_deviation": 0.0}


def rehearse(run: Callable[[AnyProblem], Any], problem: AnyProblem) -> None:
    """Where the sign draws may pass the limit, run the claim on two replicates, with stand-ins for single solves.

    Only a refusal is kept of that run. Any other error comes again on the real values, or is due to the stand-ins.
    """
    if isinstance(problem, ClosedForm) or problem.affords(problem.draws):
        return
    if samples_of(problem, Detail.LOSSES).detail != Detail.RANDOM:
        return

    def stored(name: str) -> Floats | None:
        if name in _STAND_INS and problem.affords(1):
            return np.full((2, problem.models), _STAND_INS[name])
        return None

    try:
        run(replace(problem, stored=stored, replicates=2, kept={}))
    except TooMuchWork:
        raise
    except Exception:
        return
