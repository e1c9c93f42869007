"""The oracle inequalities. A control divides the penalty's terms on both sides by ``shrink``."""

from collections.abc import Callable

import numpy as np
from numpy import log, pi, sqrt

from riskbounds.formulas.quantity import Quantity, Rate
from riskbounds.lecture import theorem
from riskbounds.selection.penalties import rademacher_penalty, tight_penalty, vc_penalty
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.claim import Inequalities

_LEFT = "Mean excess risk"


def _log_k(cell: Cell) -> np.typing.NDArray[np.float64]:
    return log(np.arange(1, len(cell.best_risk) + 1))


def _rate(cell: Cell, excess: Quantity) -> Callable[[], Rate | None]:
    """The bound falls like 1/√n only if some model holds a Bayes rule."""

    def rate() -> Rate | None:
        is_learnable = ((cell.approximation_error == 0) & (cell.V_bound < np.inf)).any()
        return Rate("mean excess", excess, -0.5) if is_learnable else None

    return rate


def _rademacher_bound(cell: Cell, shrink: float = 1) -> Quantity:
    n, log_k = cell.n, _log_k(cell)
    price = 5 * cell.mean_rademacher + 2 * sqrt(log_k / n) + 18 * log_k / n
    return (cell.approximation_error + price / shrink).min() + sqrt(2 * pi / n) + 18 / n


@theorem(
    source="Theorem 2.2",
    statement=r"E\,L(\hat f_{\hat k}) - L^* \leq \min_k\left(L^*_k - L^* + 5\,E\,R_n + 2\sqrt{\log k/n} + "
    r"18\log k/n\right) + \sqrt{2\pi/n} + 18/n",
    left=_LEFT,
    whole_list=True,
    also=(r"\mathrm{pen} = 3R_n + 2\sqrt{\log k/n} + 18\log k/n",),
    needs={"tables": ["erm", "penalty"], "rule": "rademacher", "lead": "selection"},
)
def rademacher_oracle(cell: Cell, *, shrink: float = 1, factor: float = 3) -> Inequalities:
    """The model chosen by the penalty 3Rₙ + 2√(log k/n) + 18 log k/n is nearly as good as the best trade of
    approximation error against complexity."""
    excess = cell.E(cell.excess_risk(rademacher_penalty(cell.n, cell.rademacher, factor=factor) / shrink))
    yield (excess <= _rademacher_bound(cell, shrink)).where(rate=_rate(cell, excess))


@rademacher_oracle.as_printed
def fixed_model(cell: Cell) -> Inequalities:
    """The left side has f̂ₖ for f̂_k̂. The last model stands in for k."""
    last = len(cell.best_risk)
    excess = cell.E(cell.excess_risk(np.where(np.arange(1, last + 1) == last, 0, np.inf)))
    yield (excess <= _rademacher_bound(cell)).where(witness=f"k = {last}")


@theorem(
    source="Theorem 2.3",
    statement=r"E\,L(\hat f_{\hat k}) - L^* \leq \min_k\left(L^*_k - L^* + 2C\sqrt{V_k/n} + 2\sqrt{\log k/n}\right)"
    r"+ \sqrt{2\pi/n}",
    left=_LEFT,
    whole_list=True,
    also=(r"\mathrm{pen} = C\sqrt{V_k/n} + 2\sqrt{\log k/n}",),
    needs={"tables": ["erm"], "rule": "vc", "lead": "selection"},
)
def vc_oracle(cell: Cell, *, C: float | None = None, shrink: float = 1) -> Inequalities:
    """The model chosen by the penalty C√(Vₖ/n) + 2√(log k/n) is nearly as good as the best trade of approximation
    error against VC dimension."""
    n, C = cell.n, cell.vc_constant if C is None else C
    excess = cell.E(cell.excess_risk(vc_penalty(n, cell.V_bound, C) / shrink))
    price = 2 * C * sqrt(cell.V_bound / n) + 2 * sqrt(_log_k(cell) / n)
    bound = (cell.approximation_error + price / shrink).min() + sqrt(2 * pi / n)
    yield (excess <= bound).where(C=C, rate=_rate(cell, excess))


@vc_oracle.as_printed
def constant_of_rademacher(cell: Cell) -> Inequalities:
    """C is the constant in the bound on Rₙ itself, for which 2.46 is the one proved here."""
    return vc_oracle(cell, C=2.46)


@theorem(
    source="Derived from Theorem 2.2",
    statement=r"E\,L(\hat f_{\hat k}) - L^* \leq \min_k\left(L^*_k - L^* + E\,\mathrm{pen}\right)"
    r"+ 2.062\sqrt{(1 + 1/m)/n}",
    left=_LEFT,
    whole_list=True,
    also=(r"\mathrm{pen} = 2\hat R_n + 2\sqrt{(1 + 1/m)\log k/n}",),
    needs={"tables": ["erm", "penalty"], "rule": "tight", "lead": "selection"},
)
def tight_oracle(cell: Cell, *, shrink: float = 1) -> Inequalities:
    """With m sign draws in place of the exact Rₙ, twice their mean plus 2√((1 + 1/m) log k/n) is penalty enough,
    and the bound pays that penalty only once."""
    n, m = cell.n, cell.draws
    excess = cell.E(cell.excess_risk(tight_penalty(n, cell.drawn_rademacher, m) / shrink))
    price = tight_penalty(n, cell.mean_rademacher, m)
    bound = (cell.approximation_error + price / shrink).min() + 2.062 * sqrt((1 + 1 / m) / n)
    yield (excess <= bound).where(m=m, rate=_rate(cell, excess))
