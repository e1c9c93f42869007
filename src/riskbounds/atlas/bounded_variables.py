"""A variable X in [0, 1], with mean μ and variance σ². The sample has the mean X̄ and the unbiased variance Vₙ."""

from itertools import pairwise
from math import comb, prod
from typing import Annotated, Any

import numpy as np
import scipy
from numpy import ceil, e, exp, log, log1p, sqrt
from pydantic import Field

import riskbounds as rb
from riskbounds.atlas.common import UML, Cell, Delta, Epsilon, Excess, Inequalities, quoted, theorem, unopened

_RPB = "Wu et al. 2024"
_LARGEST_WRITTEN_OUT = 12


def _moments(cell: Cell, law: Any) -> tuple[Any, Any]:
    """The mean and the variance under ``cell.p`` or ``cell.pn``."""
    mean = law @ cell.y
    return mean, law @ (cell.y - mean) ** 2


def phi(s: Any) -> Any:
    """log((1 − s)/s)/(1 − 2s), which is 2 at s = ½ and larger elsewhere."""
    return 2 if s == 0.5 else log1p((1 - 2 * s) / s) / (1 - 2 * s)


@theorem(
    on="variable",
    source=f"{_RPB}, Theorem 2, corrected",
    statement=r"P\left(\mu > \mathrm{kl}^+(\bar X, \log(1/\delta)/n)\right) \leq \delta",
    also=(r"P\left(\mu < \mathrm{kl}^-(\bar X, \log(1/\delta)/n)\right) \leq \delta",),
    left="P(the bound fails)",
)
def hoeffding_kl(cell: Cell, delta: Delta = 0.05, *, C: float = 1) -> Inequalities:
    """Hoeffding's inequality in its relative-entropy form, solved for the mean. C multiplies the logarithm, and is
    approached by a coin that may well show no heads."""
    mu, mean, rate = cell.p @ cell.y, cell.pn @ cell.y, C * log(1 / delta) / cell.n
    yield (cell.P(mu > rb.kl_inverse(mean, rate)) <= delta).where("upper limit")
    yield (cell.P(mu < 1 - rb.kl_inverse(1 - mean, rate)) <= delta).where("lower limit")


@hoeffding_kl.as_printed
def weak_inequality(cell: Cell, delta: Delta = 0.05) -> Inequalities:
    """The event has ≥. A variable that is always 1 has a mean that equals its limit."""
    yield cell.P(cell.p @ cell.y >= rb.kl_inverse(cell.pn @ cell.y, log(1 / delta) / cell.n)) <= delta


@theorem(
    on="variable",
    source=f"{UML}, Lemma B.8",
    statement=r"P\left(n(\bar X - \mu) > t\right) \leq \exp\left(-n\sigma^2 h(t/n\sigma^2)\right)",
    also=(r"h(u) = (1 + u)\log(1 + u) - u, \quad \sigma > 0",),
    left="P(n(X̄ − μ) > t)",
)
def bennett(cell: Cell, t: Excess = 5, *, exponent: float = 1) -> Inequalities:
    """Bennett's inequality. Its exponent is approached in the far tail of a rare event, whose count is Poisson."""
    n, (mu, variance) = cell.n, _moments(cell, cell.p)
    if variance > 0:
        rate = (n * variance + t) * log1p(t / (n * variance)) - t
        yield cell.P(n * (cell.pn @ cell.y - mu) > t) <= exp(-exponent * rate)


@theorem(
    on="variable",
    source=f"{UML}, Lemma B.9",
    statement=r"P\left(n(\bar X - \mu) > t\right) \leq \exp\left(-t^2/(2n\sigma^2 + 2t/3)\right)",
    left="P(n(X̄ − μ) > t)",
)
def bernstein_variance(cell: Cell, t: Excess = 5, *, C: float = 2) -> Inequalities:
    """Bernstein's inequality. C stands for both 2s in the exponent, and is approached where the sum is nearly
    normal."""
    n, (mu, variance) = cell.n, _moments(cell, cell.p)
    yield cell.P(n * (cell.pn @ cell.y - mu) > t) <= exp(-(t**2) / (C * (n * variance + t / 3)))


@theorem(
    on="variable",
    source=quoted("Maurer and Pontil 2009, Theorem 4"),
    statement=r"P\left(\mu > \bar X + \sqrt{2V_n\log(2/\delta)/n} + 7\log(2/\delta)/3(n - 1)\right) \leq \delta"
    r"\quad\mathrm{for}\ n \geq 2",
    left="P(the bound fails)",
)
def maurer_pontil(cell: Cell, delta: Delta = 0.05, *, C: float = 7 / 3) -> Inequalities:
    """The empirical Bernstein bound. C is the 7/3 of the term that remains when the sample shows no variance."""
    if cell.n > 1:
        (mean, variance), rate = _moments(cell, cell.pn), log(2 / delta) / (cell.n - 1)
        yield cell.P(cell.p @ cell.y > mean + sqrt(2 * variance * rate) + C * rate) <= delta


@theorem(
    on="variable",
    source=quoted("Maurer and Pontil 2009, Theorem 10"),
    statement=r"P\left(\sigma > \sqrt{V_n} + \sqrt{2\log(1/\delta)/(n - 1)}\right) \leq \delta"
    r"\quad\mathrm{for}\ n \geq 2",
    also=(r"P\left(\sqrt{V_n} > \sigma + \sqrt{2\log(1/\delta)/(n - 1)}\right) \leq \delta",),
    left="P(the bound fails)",
)
def sample_deviation(cell: Cell, delta: Delta = 0.05, *, C: float = 2) -> Inequalities:
    """The sample's standard deviation is close to the true one, however small that is. C is the 2 under the root."""
    if (n := cell.n) > 1:
        true, seen = sqrt(_moments(cell, cell.p)[1]), sqrt(_moments(cell, cell.pn)[1] * n / (n - 1))
        radius = sqrt(C * log(1 / delta) / (n - 1))
        yield (cell.P(true > seen + radius) <= delta).where("too small")
        yield (cell.P(seen > true + radius) <= delta).where("too large")


@theorem(
    on="variable",
    source=unopened("Audibert, Munos and Szepesvári 2009"),
    statement=r"P\left(|\bar X - \mu| > \sqrt{2v_n\log(3/\delta)/n} + 3\log(3/\delta)/n\right) \leq \delta",
    also=(r"v_n = (n - 1)V_n/n",),
    left="P(the bound fails)",
)
def audibert_munos_szepesvari(cell: Cell, delta: Delta = 0.05, *, C: float = 3) -> Inequalities:
    """A two-sided empirical Bernstein bound. C is the 3 of the term that remains when the sample shows no variance."""
    (mean, variance), rate = _moments(cell, cell.pn), log(3 / delta) / cell.n
    yield cell.P(abs(mean - cell.p @ cell.y) > sqrt(2 * variance * rate) + C * rate) <= delta


@theorem(
    on="variable",
    source="Kearns and Saul 1998 (not opened), as in McAllester and Ortiz 2003, Lemma 13",
    statement=r"\log E\,e^{t(X - \mu)} \leq (1 - 2\mu)t^2/(4\log((1 - \mu)/\mu)) \quad\mathrm{for}\ 0 < \mu < 1",
    also=(r"\mathrm{read\ as}\ t^2/8\ \mathrm{at}\ \mu = 1/2",),
    left="log E exp(t(X − μ))",
)
def kearns_saul(cell: Cell, t: Annotated[float, Field(ge=-30, le=30)] = 1, *, C: float = 4) -> Inequalities:
    """The least sub-Gaussian constant of a coin, which by convexity serves for any variable of that mean. A coin
    attains it at t = 2 log((1 − μ)/μ). The sample size plays no part, and C is the 4."""
    if 0 < (mu := cell.p @ cell.y) < 1:
        yield cell.E(log(cell.p @ exp(t * cell.y)) - t * mu) <= t**2 / (C * phi(mu))


def _binomial_tail(n: int, k: Any, mu: Any) -> Any:
    """For a small n it is written as a polynomial. A proof can then compare it with a tail where both vanish."""
    if n > _LARGEST_WRITTEN_OUT:
        return rb.binomial_tail(n, k, mu)
    return sum((j <= k) * comb(n, j) * prod([mu] * j + [1 - mu] * (n - j)) for j in range(n + 1))


@theorem(
    on="variable",
    source=unopened("Bentkus 2004, in the form of Bates et al. 2021"),
    statement=r"P(\bar X \leq t) \leq e\,P(\mathrm{Bin}(n, \mu) \leq \lceil nt\rceil) \quad\mathrm{for}\ t < \mu",
    left="P(X̄ ≤ t)",
)
def bentkus(cell: Cell, t: Epsilon = 0.25, *, C: float = e) -> Inequalities:
    """No variable has a much heavier tail than the coin of the same mean. C is the e, and 1 would not do."""
    if t < (mu := cell.p @ cell.y):
        yield cell.P(cell.pn @ cell.y <= t) <= C * _binomial_tail(int(cell.n), ceil(cell.n * t), mu)


def _best_wealth(losses: Any, risk: float) -> float:
    """The largest Π (1 + λ(lossᵢ − L)). The bet is a share on each end of the range of λ, and concave in it."""
    if not 0 < risk < 1:
        return 1
    low, gain = (1 - losses) / (1 - risk), losses / risk - (1 - losses) / (1 - risk)

    def slope(share: float) -> float:
        return float((gain / (low + share * gain)).sum())

    share = 0 if slope(1e-12) <= 0 else 1 if slope(1 - 1e-12) >= 0 else scipy.optimize.brentq(slope, 1e-12, 1 - 1e-12)
    return float((low + share * gain).prod())


@rb.statistic(range=(0, np.inf), symmetric=True)
def mean_wealth(s: Any) -> float:
    return float(np.mean([_best_wealth(losses, risk) for losses, risk in zip(s.losses, s.L, strict=True)]))


@theorem(
    on="losses",
    source="Jang et al. 2023, Theorem 1",
    statement=r"P\left(\exists t \leq n, \rho: E_\rho\psi_t \geq \mathrm{KL}(\rho\Vert\pi) + \log(c_t/\delta)\right)"
    r" \leq \delta",
    also=(
        r"\psi_t = \max_\lambda\sum_{i \leq t}\log(1 + \lambda(\mathrm{loss}_i - L)), \quad "
        r"-1/(1 - L) \leq \lambda \leq 1/L",
        r"c_t = \Gamma(1/2)\Gamma(t + 1)/\Gamma(t + 1/2), \quad \pi\ \mathrm{is\ uniform}",
    ),
    left="P(the bound ever fails)",
    everywhere=False,
)
def betting_wealth(cell: Cell, delta: Delta = 0.05, *, power: float = 1) -> Inequalities:
    """The wealth of the best constant bet in hindsight stays small at all sizes at once, and for all posteriors, of
    which the worst is a Gibbs measure. The price of hindsight is cₜ, raised to the given power."""

    def fails(now: Cell) -> Any:
        return now.of(mean_wealth) >= (4**now.n / comb(2 * now.n, now.n)) ** power / delta

    yield cell.P(cell.ever(fails)) <= delta


@theorem(
    on="variable",
    source="Mhammedi, Grünwald and Guedj 2019 (not opened), as in Jang et al. 2023, (5)",
    statement=r"E\,\exp\left(\lambda(\mu - X) - (-\log(1 - \lambda) - \lambda)X^2\right) \leq 1"
    r"\quad\mathrm{for}\ 0 \leq \lambda < 1",
    left="The exponential moment",
)
def unexpected_bernstein(cell: Cell, rate: Epsilon = 0.5, *, factor: float = 1) -> Inequalities:
    """Bernstein's inequality with X² in place of its mean. rate is λ, and factor multiplies the coefficient of X²,
    which a rare event needs in full. The sample size plays no part."""
    X, coefficient = cell.y, -log1p(-rate) - rate
    yield cell.E(cell.p @ exp(rate * (cell.p @ X - X) - factor * coefficient * X**2)) <= 1


def _split_limit(cell: Cell, delta: float, C: float = 1) -> Any:
    b = cell.y[np.unique(np.asarray(cell.y), return_index=True)[1]]
    rate = C * log(max(len(b) - 1, 1) / delta) / cell.n
    return b[0] + sum((high - low) * rb.kl_inverse(cell.pn @ (cell.y >= high), rate) for low, high in pairwise(b))


@theorem(
    on="variable",
    source=f"{_RPB}, Theorem 3, corrected",
    statement=r"P\left(\mu > b_0 + \sum_j(b_j - b_{j - 1})\,\mathrm{kl}^+(q_j, \log(K/\delta)/n)\right) \leq \delta",
    also=(r"X \in \{b_0 < \ldots < b_K\}, \quad q_j = \mathrm{the\ share\ of\ the\ sample\ with}\ X \geq b_j",),
    left="P(the bound fails)",
)
def split_kl(cell: Cell, delta: Delta = 0.05, *, C: float = 1) -> Inequalities:
    """A variable with K + 1 values is a sum of K coins, each of which gets a kl limit. C multiplies the logarithm."""
    yield cell.P(cell.p @ cell.y > _split_limit(cell, delta, C)) <= delta


@split_kl.as_printed
def weak_split_inequality(cell: Cell, delta: Delta = 0.05) -> Inequalities:
    """The event has ≥. A variable that always takes its largest value has a mean that equals its limit."""
    yield cell.P(cell.p @ cell.y >= _split_limit(cell, delta)) <= delta
