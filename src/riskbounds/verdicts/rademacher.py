"""What a cell says of the Rademacher complexity Rₙ.

On listed samples Rₙ is exact. On replicates only R̂ is known, which is a mean over drawn signs, and each estimate
allows for the noise of those draws.
"""

import numpy as np

from riskbounds.formulas import leaves
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.operations import Span
from riskbounds.formulas.quantity import Quantity
from riskbounds.statistics.complexity import drawn
from riskbounds.verdicts import limits
from riskbounds.verdicts.cell_base import built_once
from riskbounds.verdicts.over_samples import OverSamples


class Rademacher(OverSamples):
    """The attributes of a ``Cell`` that rest on the statistic ``drawn_rademacher``, which is R̂."""

    @built_once
    def rademacher(self) -> Quantity:
        """The Rademacher complexity Rₙ = E sup (1/n) Σ σᵢ lossᵢ(f), given the sample.

        Where signs were drawn, its confidence intervals hold on every replicate and model at once.
        """
        mean = self._built_in("drawn_rademacher")
        estimates = self._trace.estimates
        if not self._random:
            return mean.within(0, self._extent)
        return self._around_draws(estimates.alpha() / (estimates.more_replicates * mean.node.size))

    @built_once
    def mean_rademacher(self) -> Quantity:
        """E Rₙ, the mean of ``rademacher``. It is also the mean of R̂, the estimate of Rₙ from drawn signs."""
        if self._problem.has_closed_form("mean_rademacher"):
            return self._handle(self._problem.constant("mean_rademacher"))
        return self.E(self._built_in("drawn_rademacher"), self._rademacher_proxy).within(0, self._extent)

    @built_once
    def rademacher_variance(self) -> Quantity:
        """Var Rₙ, the variance of ``rademacher``.

        Where signs were drawn, Var R̂ is Var Rₙ plus the mean variance of the draws, which is between 0 and their
        proxy.
        """
        mean = self._built_in("drawn_rademacher")
        if not self._random:
            return self.Var(self.rademacher)
        total = self.Var(mean, self._rademacher_proxy)
        most = self._signs_proxy / self._trace.estimates.more_draws
        stderr = self._samples.column(drawn, "rademacher_stderr")
        noise = np.minimum(np.mean(stderr**2, axis=0), most)
        of_draws = leaves.interval(noise, (0.0, most), (0.0, most), total.node.columns)
        return (total - Quantity(of_draws)).within(0, self.most_rademacher**2 / 4)

    @property
    def draws(self) -> float:
        """The number of sign draws behind ``drawn_rademacher``."""
        return self._problem.draws if self._random else np.inf

    @property
    def most_rademacher(self) -> float:
        """The largest Rₙ. One point moves Rₙ by at most this over n, and one sign a draw by twice that."""
        if self._problem.given_samples is None:
            self._problem.on_law("most_rademacher").pair.admit_statistic("cell.most_rademacher", is_built_in=False)
        if self.convention == "signed":
            return self._width / 2
        return max(map(abs, self._problem.constant("span")))

    @property
    def rademacher_varies(self) -> bool:
        """Without ties or fixed cuts, a family on the line sees only the order, so signed Rₙ is constant."""
        return self._problem.constant("discrete")

    @property
    def _signs_proxy(self) -> float:
        """A variance proxy of R̂ given the sample."""
        return self.most_rademacher**2 / (self._problem.n * self.draws)

    @property
    def _rademacher_proxy(self) -> float:
        """A variance proxy of R̂. The sample adds what bounded differences give to that of the signs."""
        return self.most_rademacher**2 / (4 * self._problem.n) + self._signs_proxy

    def _around_draws(self, alpha: float) -> Quantity:
        """Rₙ, with limits of which each errs with probability α, given the sample."""
        mean = self._built_in("drawn_rademacher")
        law = self._answers.law
        has_draws = self._samples.column(drawn, "draws") > 0
        if not has_draws.any():
            return mean.within(0, self._extent)
        x = mean.node
        margin = limits.margin(self._signs_proxy / self._trace.estimates.more_draws, alpha)

        def limits_around() -> Span:
            low, high = law.limits(x)
            return low - has_draws * margin, high + has_draws * margin

        def widened() -> Node:
            return leaves.table(law.value(x), limits_around, law.ranges(x), None, x.rows, x.columns)

        return self._handle(leaves.estimate(widened, [x], like=x)).within(0, self._extent)
