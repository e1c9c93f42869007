"""Lemma 2.1: Rₙ is concentrated about its mean.

The lemma is for values in [−1, 1]. Signed Rₙ is taken on the class 2·loss − 1, where it is twice that of the losses
and the lemma is tight. Absolute Rₙ is taken on the losses themselves.
"""

import numpy as np
from numpy import exp, sqrt

from riskbounds.lecture import theorem
from riskbounds.lecture.estimators import Estimators, value_of
from riskbounds.support.options import Positive
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.claim import Inequalities


def _varies(cell: Cell) -> bool:
    return cell.convention == "absolute" or (cell.rademacher_varies and cell.V_bound > 0)


_ALONG_Z = {"z": (0.01, 8)}
"""Unless ε is given, it is put where the bound is exp(−z²/2). That fixes it before E Rₙ is estimated."""


@theorem(source="Lemma 2.1", statement=r"\mathrm{Var}\,R_n \leq E\,R_n/n", left="Var Rₙ", needs={"tables": ["penalty"]})
def rademacher_variance(cell: Cell, *, factor: float = 1) -> Inequalities:
    """The variance of Rₙ is at most its mean over n. The bound is nearly attained by all labellings of a small
    region. Settings in which Rₙ cannot vary are left out."""
    if _varies(cell):
        scale = 1 / cell.most_rademacher
        yield scale**2 * cell.rademacher_variance <= factor * scale * cell.mean_rademacher / cell.n


@rademacher_variance.as_printed
def no_mean(cell: Cell) -> Inequalities:
    """Var Rₙ ≤ Rₙ/n, which would have to hold on every sample."""
    R = cell.rademacher / cell.most_rademacher
    least = cell.least(R, computed=True)
    chance = cell.P(R <= least)

    def witness() -> str:
        return f"Rₙ = {value_of(least):g} with probability {value_of(chance):.3g}"

    yield (cell.rademacher_variance / cell.most_rademacher**2 <= least / cell.n).where(cell.samples, witness)


@theorem(
    source="Lemma 2.1",
    statement=r"P(R_n \geq E\,R_n + \varepsilon) \leq \exp\left(-n\varepsilon^2/(2(E\,R_n + \varepsilon/3))\right)",
    left="P(Rₙ ≥ E Rₙ + ε)",
    along=_ALONG_Z,
    needs={"tables": ["penalty"]},
)
def rademacher_upper_tail(
    cell: Cell, epsilon: Positive | None = None, z: Positive = 2, *, exponent: float = 1
) -> Inequalities:
    """Rₙ exceeds its mean no more often than Bernstein's inequality would allow for a variance of E Rₙ/n."""
    if _varies(cell):
        mean, n = Estimators.of(cell).mean_rademacher / cell.most_rademacher, cell.n
        u = n * epsilon**2 / (2 * (mean + epsilon / 3)) if epsilon else z**2 / 2
        epsilon = epsilon or (u / 3 + sqrt(u**2 / 9 + 2 * u * n * mean)) / n
        tail = Estimators.of(cell).rademacher_tail(lambda R: R / cell.most_rademacher >= mean + epsilon)
        yield (tail <= exp(-exponent * u)).where(ε=epsilon)


@theorem(
    source="Lemma 2.1",
    statement=r"P(R_n \leq E\,R_n - \varepsilon) \leq \exp\left(-n\varepsilon^2/(2\,E\,R_n)\right)",
    left="P(Rₙ ≤ E Rₙ − ε)",
    along=_ALONG_Z,
    needs={"tables": ["penalty"]},
)
def rademacher_lower_tail(
    cell: Cell, epsilon: Positive | None = None, z: Positive = 2, *, exponent: float = 1
) -> Inequalities:
    """Rₙ falls short of its mean no more often than a normal variable of variance E Rₙ/n could. This is what makes
    a penalty from one sample safe."""
    if _varies(cell):
        mean, n = Estimators.of(cell).mean_rademacher / cell.most_rademacher, cell.n
        u = n * epsilon**2 / (2 * mean) if epsilon else z**2 / 2
        if not epsilon:  # below 2u/n the event is impossible either way, and a mean of 0 must not give ε = 0
            epsilon = sqrt(2 * u * np.maximum(mean, min(2 * u, 1) / n) / n)
        tail = Estimators.of(cell).rademacher_tail(lambda R: R / cell.most_rademacher <= mean - epsilon)
        yield (tail <= exp(-exponent * u)).where(ε=epsilon)
