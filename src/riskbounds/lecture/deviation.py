"""The three steps by which the proof of Theorem 2.2 bounds Sₖ = sup (L − Lₙ)."""

import numpy as np
from numpy import exp, pi, sqrt

from riskbounds.formulas.quantity import Rate
from riskbounds.lecture import theorem
from riskbounds.lecture.estimators import Estimators
from riskbounds.selection.penalties import rademacher_penalty
from riskbounds.support.options import Positive
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.claim import Inequalities

_SOURCE = "Proof of Theorem 2.2"


@theorem(
    source=_SOURCE, statement=r"E\,S_k \leq 2\,E\,R_n", left="E sup (L − Lₙ)", needs={"tables": ["erm", "penalty"]}
)
def symmetrization(cell: Cell, *, factor: float = 2) -> Inequalities:
    """The mean of the largest deviation is at most twice the mean Rademacher complexity. The factor 2 is nearly
    attained by a class that can label many more points than the sample has."""
    if cell.V_bound > 0:
        rate = Rate("mean deviation", cell.mean_deviation, -0.5) if cell.V_bound < np.inf else None
        yield (cell.mean_deviation <= factor * cell.mean_rademacher).where(rate=rate)


@theorem(
    source=_SOURCE,
    statement=r"P(S_k \geq E\,S_k + t) \leq \exp(-2nt^2)",
    left="P(Sₖ ≥ E Sₖ + t)",
    along={"t": (1e-6, 1)},
    needs={"tables": ["erm"]},
)
def bounded_differences(cell: Cell, t: Positive = 0.05, *, exponent: float = 2) -> Inequalities:
    """One point moves the largest deviation by at most 1/n, so it rarely passes its mean by much. The exponent is
    attained in the limit by one function of risk ½."""
    mean = Estimators.of(cell).mean_deviation  # the limits of the cell's own would assume what is being checked
    yield (cell.P(cell.deviation >= mean + t) <= exp(-exponent * cell.n * t**2)).where(t=t)


@theorem(
    source=_SOURCE,
    statement=r"P(S_k \geq \mathrm{pen} + 2\delta) \leq \left(e^{-2n\delta^2} + e^{-n\delta/9}\right)/k^2",
    left="P(Sₖ ≥ pen + 2δ)",
    also=(r"\mathrm{pen} = 3R_n + 2\sqrt{\log k/n} + 18\log k/n",),
    along={"delta": (1e-6, 1)},
    needs={"tables": ["erm", "penalty"]},
)
def penalty_tail(cell: Cell, delta: Positive = 0.05, place: int = 0, *, shrink: float = 1) -> Inequalities:
    """The penalty of Theorem 2.2 rarely falls short of the largest deviation in model k, and the more rarely the
    later the model stands in the list."""
    n, k = cell.n, place or cell.k or 1
    penalty = rademacher_penalty(n, cell.rademacher, k) / shrink
    bound = (exp(-2 * n * delta**2) + exp(-n * delta / 9)) / k**2
    yield (cell.P(cell.deviation >= penalty + 2 * delta) <= bound).where(δ=delta, place=k)


@penalty_tail.as_printed
def sum_of_tails(cell: Cell) -> Inequalities:
    """The tails, integrated over 2δ and summed over k, are to give the remainder of Theorem 2.2."""
    n = cell.n
    total, remainder = pi**2 / 6 * (sqrt(pi / (2 * n)) + 18 / n), sqrt(2 * pi / n) + 18 / n
    yield (cell.E(total) <= remainder).where(witness=f"the tails sum to {total:.4g}, against {remainder:.4g}")
