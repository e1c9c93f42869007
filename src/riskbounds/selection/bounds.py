"""Rules that price a model by its complexity: the theorems' penalties, and heuristics of the same shape."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from pydantic import Field

from riskbounds.selection.base import Circumstances, rule
from riskbounds.selection.penalised import first_least
from riskbounds.selection.penalties import deviation_bound, rademacher_penalty, tight_penalty, vc_penalty
from riskbounds.selection.seen import RuleInput
from riskbounds.support.arrays import TIE, Floats
from riskbounds.support.options import Count, Positive, Real

_MULTIPLIERS = (0, 0.1, 0.2, 0.4, 0.7, 1)


@rule("Theorem 2.2, where Rₙ is exact and not a mean over sign draws")
def rademacher(seen: RuleInput) -> Floats:
    return seen.train_error + rademacher_penalty(seen.n, seen.rademacher)


@rule("Theorem 2.3, if vc_constant is valid")
def vc(seen: RuleInput) -> Floats:
    return seen.train_error + vc_penalty(seen.n, seen.V, seen.vc_constant)


@rule("tight_oracle")
def tight(seen: RuleInput) -> Floats:
    return seen.train_error + tight_penalty(seen.n, seen.rademacher, seen.draws)


@rule()
def scaled_rademacher(seen: RuleInput, factor: Positive = 1) -> Floats:
    return seen.train_error + factor * seen.rademacher


@rule()
def no_penalty(seen: RuleInput) -> Floats:
    return seen.train_error


def _not_nested(known: Circumstances, **_: object) -> str | None:
    return None if known.family.nested else "pairwise thresholds need nested models"


@rule("An oracle inequality with leading constant 2, with probability 1 − delta", _not_nested)
def pairwise(seen: RuleInput, delta: Annotated[Real, Field(gt=0, lt=1)] = 0.05) -> Floats:
    """τ(i, j) = 2Bⱼ, where the Bⱼ do not fall and bound sup |L − Lₙ| in all models at once.

    With m draws, Bⱼ is the largest of 2R̂ᵢ + √(2(1 + 1/m) log(2i(i + 1)/δ)/n) over i ≤ j, and all hold with probability
    1 − δ. If k̂ ≤ k, its training error is within 2Bₖ of model k's. If k̂ > k, some j ≥ k̂ beats k̂ − 1, and so k, by more
    than 2Bⱼ, which forces Bⱼ < L*ₖ − L* + Bₖ. Either way L(f̂) − L* ≤ 2(L*ₖ − L*) + 4Bₖ.
    Thresholds τ(i, j) = pen(j) − pen(i) would give penalisation.
    """
    shares = delta / (2 * seen.k * (seen.k + 1.0))
    B = np.maximum.accumulate(deviation_bound(seen.n, seen.rademacher, seen.draws, shares))
    return defeats(seen.train_error, lambda i: 2 * B)


def defeats(train_error: Floats, tau: Callable[[int], Floats]) -> Floats:
    """By how much some later model j beats model i beyond τ(i, j). ``tau(i)`` gives it for all j, both from 0.

    The first model that none beats scores 0, and those after it are not looked at.
    """
    scores = np.full(len(train_error), np.inf)
    for i, error in enumerate(train_error):
        scores[i] = (error - train_error - tau(i))[i + 1 :].max(initial=0)
        if scores[i] <= TIE:
            break
    return scores


@rule()
def slope(seen: RuleInput) -> Floats:
    """Slope heuristics, with Rₙ as the penalty's shape and as the complexity."""
    return seen.train_error + 2 * steepest_fall(seen.train_error, seen.rademacher) * seen.rademacher


def steepest_fall(error: Floats, shape: Floats) -> float:
    """The κ at which the shape of the minimiser of error + κ · shape falls most; 0 if it never falls."""
    k, falls = int(first_least(error)) - 1, [(0.0, 0.0)]
    while len(simpler := np.flatnonzero(shape < shape[k] - TIE)):
        kappas = (error[simpler] - error[k]) / (shape[k] - shape[simpler])
        tied = simpler[kappas <= kappas.min() + TIE]
        following = tied[shape[tied].argmin()]
        falls.append((shape[k] - shape[following], max(kappas.min(), 0)))
        k = following
    return float(max(falls)[1])


@rule(solves=lambda draws, **_: 2 * draws * len(_MULTIPLIERS))
def localised_upper_bound(seen: RuleInput, factor: Positive = 2, draws: Count = 8) -> Floats:
    """The penalty is a multiple of an upper bound on Rₙ over the functions of the model with Lₙ(f) ≤ r.

    r = 2Lₙ(f̂ₖ) + (log Nₖ)/n, with Sauer's bound on the number Nₖ of labellings. A supremum under that constraint is
    beyond the solvers. Constants large enough for a proof would localise nothing below about 32,000 rows, so these
    are a choice.
    """
    n, V = seen.n, np.clip(seen.V, 1, seen.n)
    r = 2 * seen.train_error + np.minimum(V * np.log(np.e * n / V) / n, np.log(2))
    signs = (seen.rng.choice([-1.0, 1.0], n) for _ in range(draws))
    bounds = [lagrangian_bound(seen, side * one, r) for one in signs for side in (1, -1)]
    return seen.train_error + factor * np.mean(bounds, axis=0)


def lagrangian_bound(seen: RuleInput, signs: Floats, r: Floats) -> Floats:
    """For each λ ≥ 0, sup (1/n) Σ (σᵢ − λ) lossᵢ + λr is at least sup (1/n) Σ σᵢ lossᵢ over Lₙ ≤ r."""
    multipliers = np.array(_MULTIPLIERS)[:, None]
    return (seen.suprema(signs - multipliers) / seen.n + multipliers * r).min(axis=0)
