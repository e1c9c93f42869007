"""The rate 1/√n cannot be improved for ERM, by the Berry–Esseen inequality."""

import numpy as np
from numpy import sqrt
from scipy.special import ndtr as Phi

from riskbounds.formulas import leaves
from riskbounds.formulas.counting import binomial
from riskbounds.formulas.nodes import SAMPLES
from riskbounds.formulas.operations import ULP
from riskbounds.formulas.quantity import Quantity, Rate
from riskbounds.lecture import theorem
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.claim import Inequalities

C0 = 0.469


@theorem(
    source="Section 1",
    statement=r"P\left(L(\hat f) - L^*_F = 2/\sqrt{n}\right) \geq \Phi\left(-2/\sqrt{1 - 4/n}\right)"
    r"- 0.469\,(1 + 4/n)/\sqrt{n - 4}",
    left="P(ERM picks the worse function)",
    example="two_point",
    needs={"lead": "two_functions"},
)
def erm_lower_bound(cell: Cell, *, c0: float = C0, c: float | None = None) -> Inequalities:
    """Of two functions with risks ½ ∓ 1/√n, the minimiser is the worse one with a probability that tends to
    Φ(−2) = 0.02275, even if every tie goes to the better one. The bound is positive from n = 456."""
    n, excess = cell.n, cell.estimation_error
    if c is not None:  # the converse, which asks how large the lower bound could be made
        yield (cell.E(excess) <= c / sqrt(n)).where("mean excess ≤ c/√n")
    elif cell.best_risk == 0.5 - 1 / sqrt(n):
        bound = Phi(-2 / sqrt(1 - 4 / n)) - c0 * (1 + 4 / n) / sqrt(n - 4)
        yield (cell.P(excess > 0) >= bound).where(rate=Rate("mean excess", cell.E(excess), -0.5))


@erm_lower_bound.as_printed
def variance(cell: Cell) -> Inequalities:
    """σ² = 1 − 1/(4n), for the difference of the two losses at one point."""
    sigma2 = 4 * cell.best_risk * (1 - cell.best_risk)
    printed = 1 - 1 / (4 * cell.n)
    yield (cell.E(sigma2).within(0, 1) >= printed).where(witness=f"σ² = {sigma2:.6g}, not {printed:.6g}")


@erm_lower_bound.as_printed
def large_enough_n(cell: Cell) -> Inequalities:
    yield cell.P(cell.risk > cell.best_risk) >= Phi(-3) - C0 / sqrt(cell.n)


@theorem(
    source="Lemma 1.2",
    statement=r"\sup_t\left|F^{(n)}(t) - \Phi(t)\right| \leq 0.469\,E|X|^3/(\sigma^3\sqrt{n})",
    left="Distance from the normal law",
    needs={"tables": [], "lead": "berry_esseen"},
)
def berry_esseen(cell: Cell, *, c0: float = C0, standardised: bool = True) -> Inequalities:
    """The training error of a fixed function is nearly normal. X is the centred loss of the best function in the
    model, so the sum is binomial and its distance from the normal law is exact."""
    n, p = cell.n, cell.best_risk
    if 0 < p < 1:
        distance, t = normal_distance(int(n), float(p))
        bound = c0 * (moment_ratio(p) if standardised else 1) / sqrt(n)
        yield (distance <= bound).where(p=p, witness=f"t = {t:.4g}", rate=Rate("distance", distance, -0.5))


@berry_esseen.as_printed
def no_sigma(cell: Cell) -> Inequalities:
    """The display for the two-point example has no σ³, and the moment of a variable that is ±1."""
    return berry_esseen(cell, standardised=False)


def moment_ratio(p: float) -> float:
    """E|X|³/σ³ for a centred Bernoulli variable."""
    return (p**2 + (1 - p) ** 2) / sqrt(p * (1 - p))


def normal_distance(n: int, p: float) -> tuple[Quantity, float]:
    """sup |F − Φ| for a standardised binomial count, and the jump of F at which it is attained."""
    counts = np.arange(n + 1)
    t, F = (counts - n * p) / sqrt(n * p * (1 - p)), np.cumsum(binomial(n, p))
    gaps = np.maximum(F - Phi(t), Phi(t) - np.append(0, F[:-1]))
    error = 8 * ULP * (n + sqrt(n / (p * (1 - p))))
    return Quantity(leaves.approximately(gaps.max(), error, (0, 1), rests_on=SAMPLES)), t[gaps.argmax()]
