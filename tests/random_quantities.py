"""Random quantities from a grammar that has every kind of step of a proof file."""

import random
from fractions import Fraction

import numpy as np
import scipy.special

import riskbounds as rb


@rb.statistic(range=(0, 1), symmetric=True)
def median(s):
    return float(np.median(s.y))


@rb.statistic(range=(0, 1))
def first_less_last(s):
    return float(abs(s.y[0] - s.y[-1]))


@rb.learner(symmetric=True)
def fair_ties(s):
    return rb.mixture(s.Ln == s.Ln.min())


class RandomQuantity:
    """``quantity`` is a function of a cell. ``setting`` has the other arguments of ``rb.worst`` and ``rb.prove``."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.m, self.n = rng.choice([2, 3, 3, 4]), rng.randint(2, 6)
        losses = [
            [Fraction(rng.choice([0, 0, 1, 2, 3, 4]), 4) for _ in range(self.m)] for _ in range(rng.randint(2, 3))
        ]
        losses[0][0] = 0
        law = rb.law("outcomes", y=[0, 1, 0.5, 0.2][: self.m])
        family = rb.family("finite", losses=losses)
        self.setting = {"population": law, "family": family, "n": self.n, "realizable": rng.random() < 0.15}
        first, second, share = self.over_samples(), self.of_law(), self.share()
        self.value = rng.choice([first, first, lambda c: first(c) + share * second(c), lambda c: first(c) * second(c)])
        least = self.share() / 2
        self.hypothesis = rng.choice([None] * 4 + [lambda c: c.p[0] >= least, lambda c: c.p.max() < 1 - least])

    def quantity(self, cell):
        if self.hypothesis is None or self.hypothesis(cell):
            return self.value(cell)
        return None

    def share(self):
        return Fraction(self.rng.randint(1, 9), 20)

    def of_law(self):
        j, t = self.rng.randrange(self.m), self.share()
        return self.rng.choice(
            [
                lambda c: c.p[j],
                lambda c: c.L[1],
                lambda c: c.best_risk,
                lambda c: np.sqrt(c.p @ c.y),
                lambda c: abs(c.p[j] - t),
                lambda c: (c.p[j] > t) * 1,
                lambda c: (c.p[j] == 0) * 1,
                lambda c: scipy.special.entr(c.p).sum(),
                lambda c: 1 / (1 + c.p[j]),
                lambda c: np.floor(4 * c.p[j]) / 4,
                lambda c: rb.binomial_tail(4, 1, c.p[j]),
            ]
        )

    def variable(self):
        j = self.rng.randrange(self.m)
        return self.rng.choice(
            [
                lambda c: c.pn @ c.y,
                lambda c: abs(c.pn[j] - c.p[j]),
                lambda c: abs(c.pn - c.p).sum() / 2,
                lambda c: c.train_error,
                lambda c: c.risk,
                lambda c: c.estimation_error,
                lambda c: c.absolute_deviation,
                lambda c: c.rademacher,
                lambda c: c.p @ (c.pn == 0),
                lambda c: c.risk_of(rb.gibbs(1)),
                lambda c: c.risk_of(rb.worst_erm),
                lambda c: c.risk_of(fair_ties),
                lambda c: c.weights_of() @ c.L,
                lambda c: c.leave_one_out(),
                lambda c: c.of(median),
                lambda c: c.of(first_less_last),
                lambda c: rb.kl(c.pn[j], (1 + 2 * c.p[j]) / 4),
            ]
        )

    def transformed(self):
        x, t = self.variable(), self.share()
        return self.rng.choice(
            [
                *[x] * 4,
                lambda c: x(c) ** 2,
                lambda c: np.sqrt(x(c) + t),
                lambda c: np.exp(-x(c)),
                lambda c: np.log1p(x(c)),
                lambda c: np.maximum(x(c), t),
                lambda c: np.where(c.pn[0] > t, x(c), t),
                lambda c: x(c) / (1 + c.p[0]),
                lambda c: (1 + x(c)) ** 0.3,
            ]
        )

    def over_samples(self):
        x, t, j = self.transformed(), self.share(), self.rng.randrange(self.m)

        def of_two_parts(c):
            a, b = c.split(2, 3)
            return c.P(x(a) - b.pn[j] > t)

        return self.rng.choice(
            [
                *[lambda c: c.E(x(c))] * 3,
                lambda c: c.P(x(c) > t),
                lambda c: c.P(x(c) >= t),
                lambda c: c.Var(x(c)),
                lambda c: c.E(abs(x(c) - c.E(x(c)))),
                lambda c: c.quantile(x(c), 0.7),
                lambda c: c.largest(x(c)),
                lambda c: c.P(c.ever(lambda now: now.n * (now.pn[j] - now.p[j]) >= 4 * t)),
                lambda c: c.P(~c.ever(lambda now: now.train_error > t)),
                of_two_parts,
            ]
        )
