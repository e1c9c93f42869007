"""Random claims with ranges, free values and a second law, against plain arithmetic.

Half are false only in a narrow part of a range. RANDOM_CLAIMS=200 runs so many of them, from the seed FIRST_SEED on.
"""

import os
import random
from collections import Counter
from fractions import Fraction
from itertools import product
from math import factorial, prod

import numpy as np

import riskbounds as rb
from riskbounds import recheck


class Plain:
    """As much of a cell as the claims use, for many points at once, in floats or in fractions."""

    def __init__(self, n, p, y, q):
        counts = np.array([row for row in product(range(n + 1), repeat=p.shape[1]) if sum(row) == n]).astype(p.dtype)
        ways = [factorial(n) // prod(factorial(int(count)) for count in row) for row in counts]
        self.chances = np.array(ways, p.dtype) * (p[:, None] ** counts).prod(axis=2)
        self.mean, self.shifted = ((masses * y).sum(axis=1, keepdims=True) for masses in (p, q))
        self.average = y @ counts.T / n
        self.first = p[:, :1]

    def E(self, x):
        return (self.chances * x).sum(axis=1, keepdims=True)

    P = E


class OfCell:
    def __init__(self, cell):
        self._cell, self.E, self.P = cell, cell.E, cell.P
        self.mean, self.average, self.first = cell.p @ cell.y, cell.pn @ cell.y, cell.p[0]

    @property
    def shifted(self):
        return self._cell.q @ self._cell.y


QUANTITIES = {
    "tail": lambda c, t: c.P(c.average - c.mean >= t) * (1 + 4 * t * t),
    "two tails": lambda c, t: c.P(abs(c.average - c.mean) > t) * t,
    "hinge": lambda c, t: c.E(np.maximum(c.average - c.mean - t / 4, 0)) * (1 + 3 * t),
    "variance": lambda c, t: c.E((c.average - c.mean) ** 2) * (1 + t * (1 - t)) + c.first * (1 - c.first) / 10,
    "shrinking": lambda c, t: c.E(abs(c.average * (1 - t) + t * c.first - c.mean)) * (1 - t),
    "shift": lambda c, t: c.E(abs(c.average - c.shifted)) - (1 + t) * abs(c.mean - c.shifted),
}


class RandomClaim:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.kind = rng.choice(list(QUANTITIES))
        self.has_free_values = rng.random() < 0.5
        self.m, self.n = 2 if self.has_free_values else rng.randint(2, 3), rng.randint(2, 6)
        self.y = [Fraction(tenths, 10) for tenths in (0, 10, rng.randint(1, 9))][: self.m]
        self.low = Fraction(rng.randint(1, 4), 20)
        self.high = self.low + Fraction(rng.randint(4, 12), 20)
        self.is_narrow = seed % 2 == 1
        self.centre = self.low + (self.high - self.low) * Fraction(rng.randrange(1, 10**6), 10**6)
        self.width, self.is_a_slab = Fraction(1, 10 ** rng.randint(3, 7)), rng.random() < 0.5

    def largest(self, low, high):
        """The largest value that random steps find, with t from low to high."""
        rng, m = np.random.default_rng(0), self.m

        def values(rows):
            p, q = (np.maximum(part, 0) + 1e-15 for part in (rows[:, :m], rows[:, m : 2 * m]))
            y = (
                np.clip(rows[:, 2 * m : 3 * m], 0, 1)
                if self.has_free_values
                else np.tile(self.y, (len(rows), 1)).astype(float)
            )
            t = float(low) + float(high - low) * np.clip(rows[:, -1:], 0, 1)
            plain = Plain(self.n, p / p.sum(axis=1, keepdims=True), y, q / q.sum(axis=1, keepdims=True))
            return QUANTITIES[self.kind](plain, t)[:, 0]

        rows = rng.uniform(-0.3, 1.3, (20_000, 3 * m + 1))
        rows = rows[np.argsort(-values(rows))[:200]]
        best = values(rows)
        for step in np.geomspace(0.3, 1e-4, 150):
            moved = rows + step * rng.normal(size=rows.shape) * (rng.random(rows.shape) < 0.5)
            new = values(moved)
            rows[new > best], best[new > best] = moved[new > best], new[new > best]
        return best.max()

    def bound(self, t):
        """It is 10% above the largest value, but in the narrow part it falls to 10% below the largest there."""
        if not self.is_narrow:
            return self.level
        away = abs(t - self.centre)
        nearness = (away <= self.width) * 1 if self.is_a_slab else np.maximum(1 - away / self.width, 0)
        return self.level - self.depth * nearness

    def judged(self):
        self.level = Fraction(1.1 * self.largest(self.low, self.high))
        self.depth = self.level - Fraction(0.9 * self.largest(self.centre, self.centre)) if self.is_narrow else 0
        population = {"kind": "outcomes", "y": {"between": [0, 1], "shape": [2]} if self.has_free_values else self.y}

        def claim(cell, t=0.5):
            return QUANTITIES[self.kind](OfCell(cell), t) <= self.bound(t)

        return rb.prove(claim, population, n=self.n, at={"t": {"between": [self.low, self.high]}}, evaluations=100_000)

    def is_violated_at(self, case):
        def exactly(numbers):
            return np.array(
                [
                    [
                        Fraction(x).limit_denominator(10**6)
                        if float(Fraction(x).limit_denominator(10**6)) == x
                        else Fraction(str(x))
                        for x in numbers
                    ]
                ]
            )

        population, t = case["population"], exactly([case["at"]["t"]])[0, 0]
        p, q = (
            exactly(masses) / sum(masses) for masses in (population["mass"], population.get("test_mass", [1] * self.m))
        )
        value = QUANTITIES[self.kind](Plain(self.n, p, exactly(population["y"]), q), t)[0, 0]
        return self.low <= t <= self.high and value > self.bound(t)


def test_none_is_wrongly_proved_and_most_are_decided_and_confirmed(tmp_path):
    first, count = int(os.environ.get("FIRST_SEED", "0")), int(os.environ.get("RANDOM_CLAIMS", "12"))
    findings = Counter()
    for seed in range(first, first + count):
        claim = RandomClaim(seed)
        found = claim.judged()
        assert not (claim.is_narrow and found.verdict == "proved"), seed
        assert found.verdict != "refuted" or claim.is_violated_at(found.counterexample), seed
        found.save(tmp_path / "x.json")
        findings[found.verdict, recheck.findings(tmp_path / "x.json")[0].status] += 1
        if found.verdict == "open":
            print(seed, vars(claim))
    print(findings)
    assert not any(status == "wrong" for _, status in findings)
    assert findings["proved", "confirmed"] + findings["refuted", "confirmed"] >= 0.85 * count
