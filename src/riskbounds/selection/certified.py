"""A certified classifier as a statistic: its true risk, its error on the certified rows, and its bound."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from riskbounds.families.base import Family
from riskbounds.formulas import leaves
from riskbounds.formulas.quantity import Quantity
from riskbounds.formulas.user_floats import read_limits
from riskbounds.samples.detail import Detail
from riskbounds.samples.risks import true_risks
from riskbounds.samples.samples import Measurement, Sample, Samples, Statistic
from riskbounds.support.seeds import generator


def attempts(delta: float, sample: Sample) -> dict[str, Any]:
    """One for each kind of certificate, with the class bound anew within the sample.

    The rule is the one that overfits most, which is the hardest on a certificate, and the cheapest.
    """
    from riskbounds.selection.catalogue import RULES
    from riskbounds.selection.certify import KINDS, Rows, building_rows, certify, split

    problem, unbound, n, row = sample.problem, sample.problem.pair.unbound, sample.problem.n, dict[str, Any]()
    if not unbound.countable or n < 2:
        raise ValueError("certificates need a class that can be counted, and n ≥ 2")
    bound: dict[int, Family] = {}
    for kind in KINDS:
        rng = generator(problem.seed, "certificate", problem.population, n, sample.number)
        rows = split(n, building_rows(kind, unbound, n, not unbound.unbound), rng)
        building, certified = (Rows(sample.X[part], sample.y[part]) for part in rows)
        if kind != "holdout" and len(building.y) not in bound:  # the kinds that bind on the same rows share the class
            bound[len(building.y)] = unbound.bind(*building) if unbound.unbound else unbound
        family = unbound if kind == "holdout" else bound[len(building.y)]
        chosen = certify(kind, family, RULES["no_penalty"], delta, building, certified, rng)
        risk = true_risks(problem.pair.law, chosen.family, chosen.classifiers)[chosen.k - 1]
        row |= {f"{kind}_risk": risk, f"{kind}_error": chosen.errors / len(certified.y), f"{kind}_bound": chosen.bound}
    return {name: np.full(problem.k or 1, value) for name, value in row.items()}


@cache
def _measurement(delta: float) -> Measurement:
    return partial(attempts, delta)


@dataclass(frozen=True)
class Certified(Statistic):
    kind: str
    part: str
    delta: float

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"{self.kind}_{self.part}"

    def variable(self, samples: Samples, copy: int) -> Quantity:
        samples.require(Detail.RANDOM)
        values = np.clip(samples.column(_measurement(float(self.delta)), self.name), 0, 1)
        return Quantity(leaves.table(values, read_limits(values), (0.0, 1.0), rows=samples.rows))
