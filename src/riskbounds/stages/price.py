"""The price of not knowing k: L(f̂) − minₖ (L*ₖ + rₖ), where rₖ is the minimax excess risk in the k-th model.

A config can name these functions without an extension. They call ``rb.minimax``, which the lecture's layer cannot.
"""

from fractions import Fraction
from functools import lru_cache, reduce

import numpy as np

from riskbounds.families.base import Family
from riskbounds.formulas.quantity import Quantity
from riskbounds.populations.base import Law
from riskbounds.selection.penalties import rademacher_penalty
from riskbounds.verdicts.cell import Cell

_TOLERANCE = 1e-4
_DENOMINATOR = 10**6
_MOST_MODELS = 64


def price_of_action(cell: Cell, action: Quantity) -> Quantity:
    """A loss for ``rb.minimax``."""
    return action @ cell.p - _risk_if_k_is_known(cell)


def price_of_theorem_penalty(cell: Cell) -> Quantity:
    """For the penalty of Theorem 2.2."""
    return _price(cell, rademacher_penalty(cell.n, cell.rademacher))


def price_of_rademacher_penalty(cell: Cell) -> Quantity:
    """For the penalty Rₙ alone."""
    return _price(cell, cell.rademacher)


def _price(cell: Cell, penalty: Quantity) -> Quantity:
    return cell.E(cell.excess_risk(penalty)) + cell.bayes_risk - _risk_if_k_is_known(cell)


def _risk_if_k_is_known(cell: Cell) -> Quantity:
    """minₖ (L*ₖ + rₖ)."""
    pair = cell._problem.on_law("at").pair
    risks = _minimax_risks(pair.family, pair.law, int(cell.n))
    return reduce(np.minimum, [cell.at(k=k).best_risk + risk for k, risk in enumerate(risks, start=1)])


@lru_cache(maxsize=1)
def _minimax_risks(family: Family, law: Law, n: int) -> list[Fraction]:
    """Each rₖ over all laws on the outcomes of this one, to six decimals. Its error is at most rₖ/10⁴ + 10⁻⁶."""
    from riskbounds.api.minimax import minimax  # slow to import, and reading a config does not need it

    models = family.models(2**62)
    if models >= _MOST_MODELS:
        raise ValueError(f"the price of not knowing k needs a list of fewer than {_MOST_MODELS} models")
    risks = []
    for k in range(1, models + 1):
        found = minimax(family, n, law, _TOLERANCE, k=k)
        if found.high - found.low > _TOLERANCE * abs(found.low) + 0.5 / _DENOMINATOR:
            raise ValueError(
                f"the minimax risk of model {k} at n = {n} is only known to lie in [{found.low}, {found.high}]"
            )
        risks.append(Fraction(round(found.high * _DENOMINATOR), _DENOMINATOR))
    return risks
