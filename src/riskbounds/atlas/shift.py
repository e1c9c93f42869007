"""The sample is from the law p, and the risk is under the second law q. The weight of an outcome is w = q/p."""

from functools import reduce

from numpy import log, maximum, sqrt, where

from riskbounds.atlas.common import Cell, Delta, Epsilon, Inequalities, of_outcomes, quoted, theorem, unopened


@theorem(
    on="variable",
    source=unopened("Cortes, Mansour and Mohri 2010"),
    statement=r"P\left(E_qX > \overline{wX} + 2M\log(1/\delta)/3n + \sqrt{2(E_qw - (E_qX)^2)\log(1/\delta)/n}\right)"
    r" \leq \delta",
    also=(r"w = q/p \leq M, \quad p > 0",),
    left="P(the bound fails)",
)
def importance_weighting(cell: Cell, delta: Delta = 0.05, *, C: float = 2) -> Inequalities:
    """Bernstein's inequality for a weighted mean, whose variance is bounded by the second moment of the weights. C is
    the 2 under the root."""
    if cell.p.min() > 0:
        w, target, rate = cell.q / cell.p, cell.q @ cell.y, log(1 / delta) / cell.n
        radius = 2 * w.max() * rate / 3 + sqrt(C * abs(cell.q @ w - target**2) * rate)
        estimate = maximum(cell.pn @ (w * cell.y), 0)  # a proof needs to be told this where a weight grows without end
        yield cell.P(target > estimate + radius) <= delta


@of_outcomes(
    on="classification",
    source=quoted("Ben-David et al. 2010, the proof of Theorem 2"),
    statement=r"\max_f\left(L_q(f) - L_p(f)\right) \leq D + \min_g\left(L_p(g) + L_q(g)\right)",
    also=(r"D = \max_{g, h}|p(g \neq h) - q(g \neq h)|",),
    left="Largest rise of a risk",
)
def domain_divergence(cell: Cell, *, factor: float = 1) -> Inequalities:
    """A shift raises no risk by much if the class cannot tell the laws apart, and one function is good under both. The
    sample size plays no part. factor multiplies D, and is attained when some function never errs."""
    target = cell.loss @ cell.q
    D = reduce(maximum, (abs(abs(cell.loss - g) @ (cell.p - cell.q)).max() for g in cell.loss))
    yield cell.E((target - cell.L).max()) <= factor * D + (cell.L + target).min()


@theorem(
    on="variable",
    source="Tibshirani et al. 2019, Corollary 1",
    statement=r"P\left(w(X) + \sum_{i: X_i \geq X}w(X_i) \leq \alpha\left(w(X) + \sum_i w(X_i)\right)\right)"
    r" \leq \alpha",
    also=(r"\mathrm{for\ a\ new\ score}\ X\ \mathrm{from}\ q, \quad w = q/p, \quad p > 0",),
    left="P(the set misses)",
)
def weighted_conformal(cell: Cell, alpha: Epsilon = 0.1, *, factor: float = 1, power: float = 1) -> Inequalities:
    """A conformal set that weights its scores keeps its coverage under a known shift. Each outcome is a point of its
    own, whose value is its score. The weights are raised to the given power, so 0 ignores the shift."""
    if cell.p.min() > 0:
        w = (cell.q / cell.p) ** power
        # Each weight stands once, and only if it is seen. So a proof can bound the event where a weight has no bound.
        seen = where(cell.pn > 0, cell.n * cell.pn * w, 0)
        is_at_least = cell.y[:, None] >= cell.y
        missed = (1 - alpha) * w + seen @ (is_at_least - alpha) <= 0
        yield cell.E(missed @ cell.q) <= factor * alpha
