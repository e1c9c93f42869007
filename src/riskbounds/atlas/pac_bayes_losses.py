"""PAC-Bayes bounds for any losses in [0, 1].

Each is judged with a divergence that is taken for each function and then averaged under ρ. The divergence is convex,
so that form implies the source's, and the best constants that are found belong to it. Its worst ρ is a Gibbs
measure, and

    sup over ρ of (n E_ρ d − KL(ρ‖π)) = log E_π exp(n d).

Each function has ``decay`` times the prior weight of the one before.
"""

from functools import reduce
from itertools import pairwise
from math import comb
from operator import or_
from typing import Annotated, Any

import numpy as np
from numpy import exp, log, sqrt
from pydantic import Field
from scipy.special import rel_entr, xlogy

import riskbounds as rb
from riskbounds.atlas.common import Cell, Decay, Delta, Inequalities, of_outcomes, quoted, unopened, weights
from riskbounds.atlas.pac_bayes import xi

JANG = "Jang et al. 2023"
_FAILS = "P(the bound fails)"
_KL = r"\mathrm{KL}(\rho\Vert\pi)"
_LOSSES = r"\mathrm{for\ losses\ in}\ [0, 1]"
_STRONGER = r"\mathrm{judged\ in\ a\ stronger\ form,\ to\ which\ the\ constants\ found\ belong}"
_REGRET = r"R(n) = 4^n/\binom{2n}{n}"


def _moment(cell: Cell, decay: float, divergence: Any) -> Any:
    """E_π exp(n d)."""
    return (weights(cell, decay) * exp(cell.n * divergence)).sum()


def _log_regret(n: int) -> Any:
    """The logarithm of R(n) = 4ⁿ/C(2n, n), which the source writes as √π Γ(n + 1)/Γ(n + ½)."""
    return log(4 ** int(n) / comb(2 * n, n))


def _values(cell: Cell) -> list[Any]:
    """The distinct losses, from the least."""
    places = np.unique(np.asarray(cell.loss), return_index=True)[1]
    values = [cell.loss[divmod(int(place), len(cell.p))] for place in places]
    return values[:1] + [value for before, value in pairwise(values) if value != before]  # two floats may be one loss


@of_outcomes(
    on="losses",
    source=quoted("Maurer 2004"),
    statement=rf"P\left(\exists\rho: E_\rho\,\mathrm{{kl}}(L_n\Vert L) > ({_KL} + \log(\xi(n)/\delta))/n\right)"
    r" \leq \delta",
    also=(_LOSSES,),
    left=_FAILS,
)
def pac_bayes_kl_bounded(cell: Cell, delta: Delta = 0.05, decay: Decay = 1, *, factor: float = 1) -> Inequalities:
    """The PAC-Bayes-kl bound needs no larger ξ(n) for real losses than for 0 and 1. The divergence is averaged over
    the posterior, which implies it. factor multiplies ξ(n)."""
    yield cell.P(_moment(cell, decay, rb.kl(cell.Ln, cell.L)) > factor * xi(cell.n) / delta) <= delta


@of_outcomes(
    on="losses",
    source=f"{JANG}, Corollary 3, corrected",
    statement=rf"P\left(\exists\rho, m \leq n: E_\rho\,\mathrm{{kl}}(L_m\Vert L) > ({_KL} + \log(R(m)/\delta))/m"
    r"\right) \leq \delta",
    also=(rf"{_REGRET}, \quad {_LOSSES}",),
    left=_FAILS,
)
def pac_bayes_kl_anytime(cell: Cell, delta: Delta = 0.05, decay: Decay = 1, *, factor: float = 1) -> Inequalities:
    """The PAC-Bayes-kl bound at all sample sizes at once. The divergence is averaged over the posterior, which
    implies it. factor multiplies R(m)."""

    def fails(now: Cell) -> Any:
        return log(_moment(now, decay, rb.kl(now.Ln, now.L))) > _log_regret(now.n) + log(factor / delta)

    yield cell.P(cell.ever(fails)) <= delta


@pac_bayes_kl_anytime.as_printed
def minus_in_kl(cell: Cell, delta: Delta = 0.05, decay: Decay = 1) -> Inequalities:
    """With a minus sign between the two terms of kl, a slip that the proof does not share. It is judged at the last
    sample size and for ρ = π alone, which the printed version implies."""
    Ln, L = cell.Ln @ weights(cell, decay), cell.L @ weights(cell, decay)
    if 0 < L < 1:
        printed = rel_entr(Ln, L) - rel_entr(np.maximum(1 - Ln, 0), 1 - L)
        yield cell.P(cell.n * printed > _log_regret(cell.n) - log(delta)) <= delta


@of_outcomes(
    on="losses",
    source="Rodríguez-Gálvez, Thobaben and Skoglund 2024, Corollary 8",
    statement=r"P\left(\exists\rho, \gamma > 1: E_\rho L > \gamma\log\frac{\gamma}{\gamma - 1}E_\rho L_n + "
    rf"\gamma({_KL} + \log(\xi(n)/\delta))/n\right) \leq \delta",
    also=(_LOSSES,),
    left=_FAILS,
)
def pac_bayes_fast_rate(cell: Cell, delta: Delta = 0.05, decay: Decay = 1, *, factor: float = 1) -> Inequalities:
    """A bound that is linear in the training loss, for all γ at once. Each function takes its own worst γ, which
    gives the divergence of two Poisson laws and implies the bound for one γ. factor multiplies the last term."""
    L, Ln = cell.L, np.minimum(cell.Ln, cell.L)
    poisson = L - Ln + xlogy(Ln, Ln) - xlogy(Ln, L)
    yield cell.P(_moment(cell, decay, poisson / factor) > xi(cell.n) / delta) <= delta


@of_outcomes(
    on="losses",
    source="Wu et al. 2024, Theorem 4, corrected",
    statement=r"P\left(\exists\rho: E_\rho L > b_0 + \sum_j(b_j - b_{j-1})\,\mathrm{kl}^{+}\left(E_\rho\hat q_j, "
    rf"({_KL} + \log(2K\sqrt{{n}}/\delta))/n\right)\right) \leq \delta",
    also=(
        r"\mathrm{for\ losses\ among}\ b_0 < \ldots < b_K, \quad \hat q_j = \mathrm{the\ share\ of\ losses} \geq b_j",
        _STRONGER,
    ),
    left=_FAILS,
)
def pac_bayes_split_kl(cell: Cell, delta: Delta = 0.05, decay: Decay = 1, *, factor: float = 1) -> Inequalities:
    """A loss with K + 1 values is a sum of K indicators. It is judged that the bound of no indicator fails, with its
    divergence averaged over the posterior, which implies the bound on their sum. factor multiplies the divergence's
    bound."""
    steps = [cell.loss >= b for b in _values(cell)[1:]]
    divergences = [rb.kl(np.minimum(step @ cell.pn, step @ cell.p), step @ cell.p) for step in steps]
    failures = [_moment(cell, decay, d / factor) > 2 * len(steps) * sqrt(cell.n) / delta for d in divergences]
    if failures:
        yield cell.P(reduce(or_, failures)) <= delta


@pac_bayes_split_kl.as_printed
def reaches_the_bound(cell: Cell, delta: Delta = 0.05, decay: Decay = 1) -> Inequalities:
    """With ≥ in the event, which a loss that always takes its largest value meets. It is judged for ρ = π alone,
    which the printed version implies."""
    b, prior = _values(cell), weights(cell, decay)
    if (K := len(b) - 1) > 0:
        radius = log(2 * K * sqrt(cell.n) / delta) / cell.n
        limits = [rb.kl_inverse((cell.loss >= value) @ cell.pn @ prior, radius) for value in b[1:]]
        yield cell.P(cell.L @ prior >= b[0] + sum((b[j + 1] - b[j]) * limits[j] for j in range(K))) <= delta


@of_outcomes(
    on="losses",
    source=f"{JANG}, Corollary 4",
    statement=r"P\left(\exists\rho: 2c < 1,\ |E_\rho L - E_\rho L_n| > (\sqrt{2c\,E_\rho v_n} + 2c)/(1 - 2c)\right)"
    r" \leq \delta",
    also=(
        rf"c = ({_KL} + \log(R(n)/\delta))/n, \quad {_REGRET}",
        rf"v_n = \mathrm{{the\ sample\ variance\ with\ the\ divisor}}\ n, \quad {_LOSSES}",
        _STRONGER,
    ),
    left=_FAILS,
)
def pac_bayes_empirical_bernstein(cell: Cell, delta: Delta = 0.05, decay: Decay = 1, *, C: float = 2) -> Inequalities:
    """A bound that is small where the losses in the sample vary little. It is judged without the divisor 1 − 2c, and
    with the c at which each function meets its bound averaged over the posterior, which implies it. C is the 2 under
    the root."""
    spread = C * np.maximum(cell.loss**2 @ cell.pn - cell.Ln**2, 0)
    c = (sqrt(spread + 8 * abs(cell.L - cell.Ln)) - sqrt(spread)) ** 2 / 16
    yield cell.P(log(_moment(cell, decay, c)) > _log_regret(cell.n) - log(delta)) <= delta


@of_outcomes(
    on="losses",
    source=quoted("Tolstikhin and Seldin 2013, (9)"),
    statement=r"E\,\exp(\lambda n(a\sigma^2 - V_n)) \leq 1 \quad\mathrm{for}\ a = 1 - \lambda n/(2(n - 1))",
    also=(
        rf"P\left(\exists\rho: a\,E_\rho\sigma^2 > E_\rho V_n + ({_KL} + \log(1/\delta))/\lambda n\right) \leq \delta",
        rf"V_n = \mathrm{{the\ unbiased\ estimate\ of}}\ \sigma^2, \quad n \geq 2,\ \lambda > 0, \quad {_LOSSES}",
    ),
    left="Exponential moment, or P(the bound fails)",
)
def pac_bayes_variance(
    cell: Cell,
    delta: Delta = 0.05,
    rate: Annotated[float, Field(ge=0.01, le=2)] = 0.5,
    decay: Decay = 1,
    *,
    C: float = 0.5,
) -> Inequalities:
    """The variance of the loss is not far above its estimate. rate is λ, and C is the ½ in a."""
    if (n := cell.n) > 1:
        variance = cell.loss**2 @ cell.p - cell.L**2
        estimate = (cell.loss**2 @ cell.pn - cell.Ln**2) * n / (n - 1)
        gap = rate * ((1 - C * rate * n / (n - 1)) * variance - estimate)
        yield (cell.E(exp(n * gap)).max() <= 1).where("moment")
        yield (cell.P(_moment(cell, decay, gap) > 1 / delta) <= delta).where("probability")


@of_outcomes(
    on="losses",
    source="Seldin and Tishby 2010, Theorem 2",
    statement=r"P\left(\exists\rho: E_\rho\,\mathrm{KL}(\hat p_f\Vert p_f) > "
    rf"({_KL} + (m - 1)\log(n + 1) + \log(1/\delta))/n\right) \leq \delta",
    also=(r"p_f, \hat p_f = \mathrm{the\ law\ and\ the\ shares\ of\ the}\ m\ \mathrm{values\ of\ the\ loss\ of}\ f",),
    left=_FAILS,
)
def pac_bayes_multinomial(cell: Cell, delta: Delta = 0.05, decay: Decay = 1, *, factor: float = 1) -> Inequalities:
    """A bound on the whole law of the loss. The divergence is averaged over the posterior, which implies it. factor
    multiplies (m − 1) log(n + 1)."""
    types = [cell.loss == b for b in _values(cell)]
    divergence = sum(rel_entr(own @ cell.pn, own @ cell.p) for own in types)
    yield cell.P(_moment(cell, decay, divergence) > (cell.n + 1.0) ** (factor * (len(types) - 1)) / delta) <= delta


@of_outcomes(
    on="losses",
    source=unopened("Masegosa et al. 2020"),
    statement=r"P(E_\rho\,\mathrm{loss} \geq 1/2) \leq 4\,E_{\rho\times\rho}T \quad\mathrm{for}\ "
    r"T(f, g) = E\,\mathrm{loss}(f)\,\mathrm{loss}(g)",
    also=(
        r"P\left(\exists\rho, \lambda: E_{\rho\times\rho}T > \frac{E_{\rho\times\rho}T_n}{1 - \lambda/2} + "
        rf"\frac{{2{_KL} + \log(2\sqrt{{n}}/\delta)}}{{\lambda(1 - \lambda/2)n}}\right) \leq \delta",
        rf"0 < \lambda < 2, \quad {_LOSSES}",
    ),
    left="Risk of the vote, or P(the bound fails)",
)
def tandem(cell: Cell, delta: Delta = 0.05, decay: Decay = 1, *, C: float = 4) -> Inequalities:
    """Among any number of classes, a vote errs only where half of its weight does. The first line is judged at ρ = π.
    In the second each pair of functions takes its own worst λ, under any law on the pairs, which implies it."""
    prior = weights(cell, decay)
    erring = prior @ cell.loss
    yield (cell.E((2 * erring >= 1) @ cell.p) <= C * (erring**2 @ cell.p)).where("vote")
    pairs = [((cell.loss * row) @ cell.p, (cell.loss * row) @ cell.pn) for row in cell.loss]
    divergences = [np.where(T > 0, np.maximum(T - Tn, 0) ** 2 / (2 * T), 0) for T, Tn in pairs]
    moment = sum(weight * _moment(cell, decay, d) for weight, d in zip(prior, divergences, strict=True))
    yield (cell.P(moment > 2 * sqrt(cell.n) / delta) <= delta).where("tandem loss")
