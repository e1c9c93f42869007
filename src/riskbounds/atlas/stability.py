"""A learner that one example hardly changes generalises.

The bounds on the risk hold for every deterministic and symmetric learner. They are judged for the one whose loss on
each outcome is the mean loss of the Gibbs learner, with the least β that its law and its sample size allow.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from math import comb
from typing import Annotated, Any

import numpy as np
from numpy import log, sqrt
from pydantic import Field

import riskbounds as rb
from riskbounds.atlas.common import Cell, Delta, Inequalities, of_outcomes, quoted
from riskbounds.atlas.gibbs import Rate, gibbs_weights

_GIBBS = r"\mathrm{for\ losses\ in}\ [0, 1]; \quad \mathrm{judged\ for\ the\ mean\ loss\ of\ the\ Gibbs\ learner}"


def _losses(cell: Cell, rate: float, change: Any = 0) -> Any:
    """The learner's loss on each outcome, after this is added to each function's total."""
    return gibbs_weights(cell.n * cell.Ln + change, rate) @ cell.loss


def _removals(cell: Cell, rate: float) -> list[tuple[Any, Any]]:
    """For each outcome, its share of the sample, and how far the losses move when one copy of it is removed."""
    losses = _losses(cell, rate)
    return [(share, abs(losses - _losses(cell, rate, -own))) for share, own in zip(cell.pn, cell.loss.T, strict=True)]


@of_outcomes(
    on="losses",
    source=quoted("Bousquet and Elisseeff 2002, Theorem 12"),
    statement=r"P\left(L > L_n + 2\beta + (4n\beta + 1)\sqrt{\log(1/\delta)/2n}\right) \leq \delta",
    also=(
        r"P\left(L > L_{\mathrm{loo}} + \beta + (4n\beta + 1)\sqrt{\log(1/\delta)/2n}\right) \leq \delta",
        r"\mathrm{if\ removing\ an\ example\ never\ moves\ a\ loss\ by\ more\ than}\ \beta, \quad n \geq 2",
        _GIBBS,
    ),
    left="P(the bound fails)",
)
def uniform_stability(cell: Cell, delta: Delta = 0.05, rate: Rate = 0.01, *, C: float = 0.5) -> Inequalities:
    """Uniform stability gives exponential tails. C is the ½ under the root, which is Hoeffding's at β = 0."""
    if (n := cell.n) > 1:
        moves = (np.where(share > 0, moved * (cell.p > 0), 0) for share, moved in _removals(cell, rate))
        beta, learner = cell.largest(reduce(np.maximum, moves)), rb.gibbs(rate)
        risk, width = cell.risk_of(learner), (4 * n * beta + 1) * sqrt(C * log(1 / delta) / n)
        yield (cell.P(risk > cell.losses_of(learner) @ cell.pn + 2 * beta + width) <= delta).where("training loss")
        yield (cell.P(risk > cell.leave_one_out(learner) + beta + width) <= delta).where("leave-one-out")


@of_outcomes(
    on="losses",
    source=quoted("Bousquet and Elisseeff 2002, Theorem 11"),
    statement=r"P\left(L > L_{\mathrm{loo}} + \sqrt{(1 + 6n\beta)/2n\delta}\right) \leq \delta",
    also=(
        r"\mathrm{if\ removing\ an\ example\ moves\ the\ loss\ on\ a\ fresh\ one\ by}\ \beta\ \mathrm{in\ the\ mean},"
        r"\quad n \geq 2",
        _GIBBS,
    ),
    left="P(the bound fails)",
)
def hypothesis_stability(cell: Cell, delta: Delta = 0.05, rate: Rate = 0.1, *, C: float = 0.5) -> Inequalities:
    """Stability in the mean bounds the error of the leave-one-out estimate. C is the ½ under the root."""
    if (n := cell.n) > 1:
        beta, learner = cell.E(sum(share * (moved @ cell.p) for share, moved in _removals(cell, rate))), rb.gibbs(rate)
        width = sqrt(C * (1 + 6 * n * beta) / (n * delta))
        yield cell.P(cell.risk_of(learner) > cell.leave_one_out(learner) + width) <= delta


@of_outcomes(
    on="losses",
    source="Bousquet and Elisseeff 2002 (not opened), as corrected in Elisseeff, Evgeniou and Pontil 2005, "
    "Definition 3 and Theorem 4",
    statement=r"P\left(L > L_n + \sqrt{(1 + 12n\beta)/2n\delta}\right) \leq \delta",
    also=(
        r"\mathrm{if\ replacing\ an\ example\ by\ a\ fresh\ one\ moves\ the\ loss\ on\ it\ by}\ \beta\ "
        r"\mathrm{in\ the\ mean}",
        _GIBBS,
    ),
    left="P(the bound fails)",
)
def pointwise_stability(cell: Cell, delta: Delta = 0.05, rate: Rate = 0.1, *, C: float = 0.5) -> Inequalities:
    """Pointwise hypothesis stability bounds the error of the training loss. C is the ½ under the root."""
    losses, columns = _losses(cell, rate), list(cell.loss.T)
    moved = sum(
        cell.pn[i] * cell.p[j] * abs(losses[i] - _losses(cell, rate, new - old)[i])
        for i, old in enumerate(columns)
        for j, new in enumerate(columns)
    )
    width = sqrt(C * (1 + 12 * cell.n * cell.E(moved)) / (cell.n * delta))
    yield cell.P(losses @ cell.p > losses @ cell.pn + width) <= delta


@rb.learner(symmetric=True)
def by_parity(s: Any) -> Any:
    """On an odd number of examples it says 1 everywhere, and on an even number only at the points that it has seen."""
    return lambda X: 1 * (np.isin(X[:, 0], s.X[:, 0]) | (s.n % 2 == 1))


@pointwise_stability.as_printed
def removing_an_example(cell: Cell, delta: Delta = 0.05) -> Inequalities:
    """The example is removed and not replaced. That is the definition of Bousquet and Elisseeff 2002, whose wording we
    know from quotations alone. Elisseeff, Evgeniou and Pontil 2005 correct it, in their footnote 2. It is judged for a
    classifier that depends on the parity of n, with the sum of its mean losses before and after the removal as β."""
    if cell.n > 1:
        Ln = cell.losses_of(by_parity) @ cell.pn
        beta = cell.E(Ln + cell.leave_one_out(by_parity))
        yield cell.P(cell.risk_of(by_parity) > Ln + sqrt((1 + 12 * cell.n * beta) / (2 * cell.n * delta))) <= delta


def _bagged_median(values: Sequence[Fraction], size: int) -> Fraction:
    """The mean of the lower median over all subsets of this size. The values are in order."""
    n, below = len(values), (size - 1) // 2
    total = sum(value * comb(i, below) * comb(n - 1 - i, size - 1 - below) for i, value in enumerate(values))
    return Fraction(total, comb(n, size))


@of_outcomes(
    on="variable",
    source="Soloff, Barber and Willett 2024, Theorem 8",
    statement=r"\varepsilon^2\,|\{i: |\hat f - \hat f_{-i}| > \varepsilon\}|/n \leq r/(4(n - 1)(1 - r))",
    also=(
        r"\hat f = \mathrm{the\ mean\ of\ a\ prediction\ in}\ [0, 1]\ \mathrm{over\ all\ subsets\ of}\ rn\ "
        r"\mathrm{examples}, \quad 0 < r < 1",
        r"\mathrm{on\ every\ sample,\ for\ all}\ \varepsilon; \quad \mathrm{judged\ for\ the\ median}",
    ),
    left="Largest ε² × share moved",
)
def bagging_stability(cell: Cell, size: Annotated[int, Field(ge=1, le=50)] = 1, *, C: float = 4) -> Inequalities:
    """Bagging makes any learner stable under the removal of most examples. size is rn. The 4 is needed by bags of
    one example, from as many zeros as ones."""
    n, k = int(cell.n), int(size)

    @rb.statistic(range=(0, 1), symmetric=True)
    def instability(s: Any) -> Fraction:
        y = sorted(Fraction(value) for value in s.y.tolist())
        whole, places = _bagged_median(y, k), {value: i for i, value in enumerate(y)}
        moved = {value: abs(whole - _bagged_median(y[:i] + y[i + 1 :], k)) for value, i in places.items()}
        moves = sorted((moved[value] for value in y), reverse=True)
        return max(epsilon**2 * count / n for count, epsilon in enumerate(moves, 1))

    if k < n:
        yield cell.largest(cell.of(instability), computed=True) <= size / (C * (cell.n - 1) * (cell.n - size))
