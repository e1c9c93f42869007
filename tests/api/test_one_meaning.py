"""One random claim goes to ``check``, ``worst`` and ``prove``. They never contradict each other, or exact arithmetic.

The claims have events in arithmetic, computed exponents, ``math`` on constants and probabilities below the smallest
float. RANDOM_CLAIMS=500 in the environment runs so many of them, from the seed FIRST_SEED on.
"""

import math
import operator
import os
import random
from collections import Counter
from fractions import Fraction
from itertools import product
from math import log as ln

import numpy as np
from flint import arb, ctx, fmpq

import riskbounds as rb

RELATIONS = [operator.lt, operator.le, operator.gt, operator.ge]
BITS = 3000


def irrational(function, x):
    with ctx.workprec(BITS):
        mantissa, exponent = function(arb(fmpq(x.numerator, x.denominator))).mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def tenths(rng, low=1, high=9):
    return Fraction(rng.randint(low, high), 10)


class RandomClaim:
    """Each part is a pair of functions: one of a cell and the constant d, and one of the masses in fractions."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.n, self.m = rng.choice([2, 3, 5]), rng.choice([2, 2, 3])
        first = tenths(rng, 1, 4)
        self.y = [first, first + Fraction(1, 2), Fraction(1)][: self.m]
        self.d = Fraction(1, 10 ** rng.choice([1, 9, 13, 18]))
        self.parts = [self.of_law(), self.of_samples(), self.constant(), self.scale()]

    def law(self, weights=None):
        return rb.law("outcomes", y=list(map(float, self.y)), mass=weights)

    def mean(self, p, function):
        samples = product(range(self.m), repeat=self.n)
        shares = (
            (math.prod(p[j] for j in one), [Fraction(one.count(j), self.n) for j in range(self.m)]) for one in samples
        )
        return sum(chance * function(pn) for chance, pn in shares if chance)

    def of_law(self):
        rng, y = self.rng, self.y
        (r, s), a, b = rng.choices(RELATIONS, k=2), tenths(rng), tenths(rng)
        x, z = float(a), float(b)
        return rng.choice(
            [
                (lambda c, d: r(c.p[0], x) + s(c.p[1], z), lambda p: r(p[0], a) + s(p[1], b)),
                (lambda c, d: r(c.p[0], x) - s(c.p[1], z), lambda p: r(p[0], a) - s(p[1], b)),
                (lambda c, d: -r(c.p[0], x) + ~s(c.p[1], z), lambda p: -r(p[0], a) + (not s(p[1], b))),
                (
                    lambda c, d: (r(c.p, x) + s(c.p, z)) @ c.y,
                    lambda p: sum((r(m, a) + s(m, b)) * v for m, v in zip(p, y, strict=True)),
                ),
                (lambda c, d: r(c.p, x) @ s(c.p, z), lambda p: sum(r(m, a) * s(m, b) for m in p)),
                (lambda c, d: c.y[r(c.p, x)].sum(), lambda p: sum(v for m, v in zip(p, y, strict=True) if r(m, a))),
                (lambda c, d: ~(r(c.p, x).sum() > 1) * 1, lambda p: int(sum(r(m, a) for m in p) <= 1)),
                (lambda c, d: ((r(c.p, x) * 0.1).sum() + 0.1 >= 0.3) * 1, lambda p: int(sum(r(m, a) for m in p) >= 2)),
                (lambda c, d: 2 ** r(c.p[0], x), lambda p: 2 ** r(p[0], a)),
                (
                    lambda c, d: (np.where(c.p > x, c.p, 0.1).sum() >= z) * 1,
                    lambda p: int(sum(m if m > a else Fraction(1, 10) for m in p) >= b),
                ),
                (lambda c, d: r(a, c.p[0]) * 1, lambda p: int(r(a, p[0]))),
            ]
        )

    def of_samples(self):
        rng, y, n = self.rng, self.y, self.n
        r, power, gap = rng.choice(RELATIONS), rng.randint(1, 4), Fraction(rng.randint(0, 2), n)
        t = sum(rng.choices(y, k=n)) / n
        ahead = rb.statistic(lambda s: float(r(s.pn[1] - s.pn[0], float(gap))), symmetric=True)
        average = rb.statistic(lambda s: (s.y.mean(), s.y.max()), symmetric=True)

        def dot(masses):
            return sum(map(operator.mul, masses, y))

        def moment(c, d):
            return c.E((c.pn[0] - c.p[0]) ** (2 * power * (c.y[1] - c.y[0])))

        return rng.choice(
            [
                (moment, lambda p: self.mean(p, lambda pn: (pn[0] - p[0]) ** power)),
                (lambda c, d: c.E(c.of(ahead)), lambda p: self.mean(p, lambda pn: r(pn[1] - pn[0], gap))),
                (lambda c, d: c.P(r(c.of(average)[0], float(t))), lambda p: self.mean(p, lambda pn: r(dot(pn), t))),
                (
                    lambda c, d: c.P(r(c.of(average)[0], c.p @ c.y)),
                    lambda p: self.mean(p, lambda pn: r(dot(pn), dot(p))),
                ),
                (
                    lambda c, d: c.E(r(c.pn[0], c.p[0]) + (c.p[1] > 0.5) + (c.p[0] < 0.5)),
                    lambda p: self.mean(p, lambda pn: r(pn[0], p[0])) + (2 * p[1] > 1) + (2 * p[0] < 1),
                ),
                (lambda c, d: c.E((c.pn[0] * d**20) ** 2) / d**40, lambda p: self.mean(p, lambda pn: pn[0] ** 2)),
            ]
        )

    def constant(self):
        d = self.d
        ours, true = self.rng.choice(
            [
                (lambda c, d: -math.log(1 - d) / d, -irrational(arb.log, 1 - d) / d),
                (lambda c, d: -ln(1 - d) / d, -irrational(arb.log, 1 - d) / d),
                (
                    lambda c, d: math.sqrt((1 - math.exp(-d)) / d),
                    irrational(arb.sqrt, (1 - irrational(arb.exp, -d)) / d),
                ),
                (lambda c, d: (math.pow(1 + d, c.n) - 1) / d, ((1 + d) ** self.n - 1) / d),
                (lambda c, d: math.floor(2 - d) + math.ceil(d * 0.1), Fraction(2)),
                (lambda c, d: int(3 - d**2), Fraction(2)),
            ]
        )
        return ours, lambda p: true

    def scale(self):
        ours, true = self.rng.choice(
            [
                (lambda c, d: 1, Fraction(1)),
                (lambda c, d: 1, Fraction(1)),
                (lambda c, d: c.E(Fraction(1, 10**400)), Fraction(1, 10**400)),
                (lambda c, d: math.exp(-400 * c.n), irrational(arb.exp, Fraction(-400 * self.n))),
            ]
        )
        return ours, lambda p: true

    def quantity(self, cell, d):
        of_law, of_samples, constant, scale = (ours(cell, d) for ours, _ in self.parts)
        return (cell.E(of_law) / 4 + of_samples) * constant * scale

    def truth(self, weights):
        of_law, of_samples, constant, scale = (
            true([Fraction(w, sum(weights)) for w in weights]) for _, true in self.parts
        )
        return (Fraction(of_law) / 4 + of_samples) * constant * scale


def judge_random_claim(seed):
    """Returns the verdicts of the checks and of the proof."""
    own = RandomClaim(seed)
    rng, at, n = own.rng, {"d": float(own.d)}, own.n
    grid = [weights for weights in product(range(11), repeat=own.m) if sum(weights) == 10]
    truths = {weights: own.truth(weights) for weights in rng.sample(grid, 11)}
    largest = max(truths.values())
    bound = largest + rng.choice([-1, 1, 1]) * (abs(largest) or 1) * Fraction(1, 10 ** rng.choice([1, 1, 8, 22]))

    def quantity(cell, d=0.5):
        return own.quantity(cell, d)

    def claim(cell, d=0.5):
        return own.quantity(cell, d) <= bound

    verdicts = []
    for weights in [max(truths, key=truths.get), *rng.sample(list(truths), 2)]:
        (row,) = rb.check(claim, own.law(weights), n=n, at=at).table.itertuples()
        assert Fraction(row.left_low) <= truths[weights] <= Fraction(row.left_high), (seed, weights)
        assert row.verdict == "unresolved" or (row.verdict == "violated") == (truths[weights] > bound), (seed, weights)
        verdicts.append(row.verdict)

    worst = rb.worst(quantity, own.law(), n=n, at=at, evaluations=400)
    assert worst.high == math.inf or largest <= Fraction(worst.high), seed
    assert worst.witness is None or Fraction(worst.low) <= own.truth(worst.witness["population"]["mass"]), seed

    proof = rb.prove(claim, own.law(), n=n, at=at, evaluations=400)
    if proof.verdict == "proved":
        assert largest <= bound and Fraction(worst.low) <= bound, seed
    elif proof.verdict == "refuted":
        assert own.truth(proof.counterexample["population"]["mass"]) > bound, seed
        assert rb.check(claim, **proof.counterexample).table["verdict"].item() == "violated", seed
    return [*verdicts, proof.verdict]


def test_check_worst_and_prove_agree_with_each_other_and_with_exact_arithmetic():
    first, count = int(os.environ.get("FIRST_SEED", "0")), int(os.environ.get("RANDOM_CLAIMS", "40"))
    verdicts = Counter(verdict for seed in range(first, first + count) for verdict in judge_random_claim(seed))
    print(verdicts)
    assert verdicts["unresolved"] < 0.15 * 3 * count
    assert min(verdicts["proved"], verdicts["refuted"], verdicts["holds"], verdicts["violated"]) >= count / 10
