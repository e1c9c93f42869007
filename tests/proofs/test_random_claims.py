"""Random claims, each with a constant just below and just above its worst case, against a plain search.

RANDOM_CLAIMS=200 in the environment runs so many of them.
"""

import os
import random
from fractions import Fraction
from itertools import product
from math import factorial, prod

import numpy as np

import riskbounds as rb


def compositions(total, parts):
    return np.array(
        [(*head, total - sum(head)) for head in product(range(total + 1), repeat=parts - 1) if sum(head) <= total]
    )


class RandomClaim:
    """``quantity`` is for the engine. ``value`` is the same on rows of masses, in floats or in fractions."""

    def __init__(self, seed):
        rng, self.kind = random.Random(seed), ["excess", "deviation", "tail", "root", "face", "slab", "spike"][seed % 7]
        self.m, self.n = m, n = rng.randint(2, 4), rng.randint(2, 5)
        self.tenths = np.array([rng.sample(range(11), m) for _ in range(rng.randint(2, 3))])
        self.family, self.counts = rb.family("finite", losses=self.tenths / 10), compositions(n, m)
        self.ways = np.array([factorial(n) // prod(map(factorial, row)) for row in self.counts.tolist()])
        self.t, self.j = Fraction(rng.randint(1, 3), 20), rng.randrange(m)
        self.centre = Fraction(rng.randrange(10**6, 9 * 10**6), 10**7)

    def quantity(self, cell):
        excess, away = cell.E(cell.risk) - cell.best_risk, abs(cell.p[self.j] - self.centre)
        return {
            "excess": lambda: excess + cell.Var(cell.Ln[0]),
            "deviation": lambda: cell.E(cell.deviation) + cell.Var(cell.train_error),
            "tail": lambda: cell.P(cell.deviation > self.t) + cell.L[0] / 10,
            "root": lambda: cell.E(np.sqrt(cell.risk) * np.exp(-cell.train_error)),
            "face": lambda: excess + (cell.p[self.j] == 0) * (1 + cell.L[0]),
            "slab": lambda: excess + (away < Fraction(1, 2 * 10**7)) * 1,
            "spike": lambda: np.maximum(1 - 10**5 * away, excess),
        }[self.kind]()

    def value(self, p):
        one, hair = (Fraction(1), 0) if p.dtype == object else (1.0, 1e-13)
        chances = self.ways * (p[:, None] ** self.counts.astype(p.dtype)).prod(axis=2)
        L, Ln = p @ self.tenths.T / (10 * one), self.counts @ self.tenths.T / (10 * self.n * one)
        risk, deviation = L[:, (self.counts @ self.tenths.T).argmin(axis=1)], (L[:, None] - Ln).max(axis=2)
        excess, away = (chances * risk).sum(axis=1) - L.min(axis=1), abs(p[:, self.j] - self.centre * one)

        def variance(x):
            return chances @ x**2 - (chances @ x) ** 2

        return {
            "excess": lambda: excess + variance(Ln[:, 0]),
            "deviation": lambda: (chances * deviation).sum(axis=1) + variance(Ln.min(axis=1)),
            "tail": lambda: (chances * (deviation > self.t * one + hair)).sum(axis=1) + L[:, 0] / 10,
            "root": lambda: (chances * np.sqrt(risk.astype(float)) * np.exp(-Ln.min(axis=1).astype(float))).sum(axis=1),
            "face": lambda: excess + (p[:, self.j] == 0) * (1 + L[:, 0]),
            "slab": lambda: excess + (away < one / (2 * 10**7)),
            "spike": lambda: np.maximum(1 - 10**5 * away, excess),
        }[self.kind]()

    def worst(self):
        """The largest value found, on a grid and then by random steps from its best laws."""
        rng, laws = np.random.default_rng(0), compositions(size := {2: 400, 3: 60, 4: 20}[self.m], self.m) / size

        def placed(p):
            if self.kind not in ("slab", "spike"):
                return p / p.sum(axis=1, keepdims=True)
            rest = np.delete(p, self.j, axis=1) + 1e-12
            return np.insert(rest / rest.sum(axis=1)[:, None] * float(1 - self.centre), self.j, self.centre, axis=1)

        laws = placed(laws)
        laws = laws[np.argsort(-self.value(laws))[:60]]
        values = self.value(laws)
        for step in np.geomspace(0.05, 1e-5, 200):
            moved = placed(np.maximum(laws + step * rng.normal(size=laws.shape) * (rng.random(laws.shape) < 0.7), 0))
            better = (new := self.value(moved)) > values
            laws[better], values[better] = moved[better], new[better]
        return values.max()


def test_none_is_wrongly_proved_or_refuted_and_nearly_all_are_decided():
    verdicts = []
    for seed in range(int(os.environ.get("RANDOM_CLAIMS", "14"))):
        own = RandomClaim(seed)
        for constant in own.worst() * np.array([0.995, 1.005]):
            bound = Fraction(constant)
            found = rb.prove(lambda cell: own.quantity(cell) <= bound, None, own.family, own.n, evaluations=50_000)  # noqa: B023
            verdicts.append((own.kind, found.verdict))
            if found.verdict == "proved":
                assert len(verdicts) % 2 == 0, seed
            elif found.verdict == "refuted":
                weights = found.counterexample["population"]["mass"]
                assert own.value(np.array([[Fraction(one, sum(weights)) for one in weights]]))[0] > bound, seed
    print({one: verdicts.count(one) for one in sorted(set(verdicts))})
    assert sum(verdict != "open" for _, verdict in verdicts) >= 0.9 * len(verdicts)
