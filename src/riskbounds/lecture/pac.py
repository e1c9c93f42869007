"""Theorem 1.1, the fundamental theorem of PAC learning, with a constant for each implication."""

from functools import partial

import numpy as np
from numpy import log, sqrt

from riskbounds.formulas.quantity import Quantity, Rate, where
from riskbounds.lecture import Chance, theorem
from riskbounds.lecture.estimators import limits_of, value_of
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.claim import Inequalities


@theorem(
    source="Theorem 1.1, 4 → 1",
    statement=r"Q_{1-\delta}\left(\sup|L_n - L|\right) \leq 5.08\sqrt{V/n} + \sqrt{\log(1/\delta)/2n}",
    left="Quantile or minimum of sup |Lₙ − L|",
    also=(r"\sup|L_n - L| \geq 1/2 \quad\mathrm{on}\ 2n\ \mathrm{shattered\ points}",),
    needs={"tables": ["erm"], "lead": "uniform"},
)
def uniform_convergence(cell: Cell, delta: Chance = 0.1, *, C: float = 5.08, floor: float = 0.5) -> Inequalities:
    """With a finite VC dimension, training errors approach risks uniformly, at the rate 1/√n. A class that
    shatters twice as many points as the sample has stays at least ½ away on every sample."""
    n, unseen, supremum = cell.n, cell.unseen_mass, cell.absolute_deviation
    if cell.V_bound < np.inf:
        quantile = cell.quantile(supremum, 1 - delta)
        bound = C * sqrt(max(cell.V_bound, 1) / n) + sqrt(log(1 / delta) / (2 * n))
        yield (quantile <= bound).where("finite V", δ=delta, V=cell.V_bound, rate=Rate("quantile", quantile, -0.5))
    elif unseen == 1 or (unseen >= 0.5 and cell.bayes_risk == 0):
        least = cell.least(supremum, computed=True)
        yield (least >= floor).where(f"infinite V, {cell.samples}", rate=Rate("least supremum", least, 0))


@theorem(
    source="Theorem 1.1, 1 → 2",
    statement=r"L(\hat f) - L^*_F \leq 2\sup|L_n - L|",
    left="Largest excess ÷ sup |Lₙ − L|",
    needs={"tables": ["erm"]},
)
def erm_deviation(cell: Cell, *, factor: float = 2) -> Inequalities:
    """On every sample, the minimiser's excess risk in its class is at most twice the uniform deviation. The left
    side is the largest ratio of the two, over all samples if the cell is exact and else over those computed."""
    excess = cell.estimation_error
    ratio = where(excess > 0, excess / cell.absolute_deviation, 0).with_range(0, np.inf)
    largest = cell.largest(ratio, computed=True)
    yield (largest <= factor).where(cell.samples, witness=lambda: f"sample {np.argmax(value_of(ratio))}")


@theorem(
    source="Theorem 1.1, 2 → 3",
    statement=r"P\left(L(\hat f) - L^*_F > \varepsilon\right) \leq \delta \quad\mathrm{if}\quad "
    r"n \geq \left(4.92\sqrt{V} + \sqrt{2\log(1/\delta)}\right)^2/\varepsilon^2",
    left="P(excess in the class > ε)",
    also=(
        r"\mathrm{or\ if}\ L^*_F = 0, \quad n \geq 8/\varepsilon, \quad 2\,(2en/V)^V\,2^{-\varepsilon n/2} \leq \delta",
    ),
    along={"delta": (1e-6, 0.9)},
    needs={"tables": ["erm"], "lead": "pac"},
)
def pac_learning(cell: Cell, delta: Chance = 0.1, *, shrink: float = 1, ignore_noise: bool = False) -> Inequalities:
    """The minimiser is probably approximately correct. Each cell takes the least ε for which its n suffices. That
    falls like 1/√n, and like 1/n, up to a logarithm, where the class holds a function of risk 0."""
    n, V, excess = cell.n, cell.V_bound, cell.estimation_error
    cases = [] if ignore_noise else [("agnostic", (4.92 * sqrt(V) + sqrt(2 * log(1 / delta))) / sqrt(n), -0.5)]
    if ignore_noise or cell.best_risk == 0:
        V = min(V, 2 * n)
        log_labellings = V * log(2 * np.e * n) - V * log(max(V, 1))
        cases.append(("noise-free", max(8, 2 * (log_labellings + log(2 / delta)) / log(2)) / n, -1))
    for case, epsilon, exponent in cases:
        inequality, enough = cell.P(excess > epsilon / shrink) <= delta, cell.quantile(excess, 1 - delta)
        rate = Rate("quantile of the excess", enough, exponent) if cell.V_bound < np.inf else None
        yield inequality.where(case, partial(_would_do, enough), rate, ε=epsilon / shrink, δ=delta)


def _would_do(epsilon: Quantity) -> str:
    limits = " (between {:.4g} and {:.4g})".format(*limits_of(epsilon)) if epsilon.node.is_estimated else ""
    return f"ε = {value_of(epsilon):.4g} would do{limits}"


@theorem(
    source="Theorem 1.1, 3 → 4",
    statement=r"E\,L(\hat f) \geq 1/4, \qquad P\left(L(\hat f) \geq 1/8\right) \geq 1/7",
    left="Mean risk, or P(risk ≥ ⅛)",
    example="random_target",
    needs={"lead": "no_free_lunch"},
)
def no_free_lunch(cell: Cell, *, mean: float = 1 / 4, chance: float = 1 / 7) -> Inequalities:
    """On at least 2n shattered points with a uniformly random target, even the best learner must guess the labels
    that it has not seen. Its risk does not fall with n, so a class of infinite VC dimension cannot be learned."""
    yield (cell.E(cell.risk) >= mean).where("mean", rate=Rate("mean risk", cell.E(cell.risk), 0))
    yield (cell.P(cell.risk >= 1 / 8) >= chance).where("probability")
