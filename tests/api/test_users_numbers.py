"""Random claims that mix users' floats, fractions, cancellation, closures, ties and strict relations.

The truth is what the user meant, in fractions. A verdict may be unresolved, but never wrong.
"""

import math
import operator
import random
import re
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, ctx, fmpq

import riskbounds as rb
from riskbounds.formulas.user_floats import fraction_meant

from ordered_samples import Problem

RELATIONS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
ETAS = [Fraction(x) for x in ("0", "1", "1/2", "1/2", "3/10", "12/19", "1/3", "6/7", "8231/12347", "1e-12")]
MASSES = [Fraction(x) for x in ("1", "1", "2", "1/3", "7/10", "1e-9", "1e-20")]
THRESHOLDS = [Fraction(x) for x in ("0", "1/2", "1/3", "1/4", "3/10", "2/3", "1")]
SETTINGS = {}
"""A global that the claims change between two uses of one function."""


def irrational(function, x):
    """To 2,000 bits."""
    with ctx.workprec(2000):
        mantissa, exponent = function(arb(fmpq(x.numerator, x.denominator))).mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def mean_loss(s):
    return Fraction(int(s.losses[0].sum()), s.n)


def shifted(s):
    return mean_loss(s) - SETTINGS["shift"]


class Case:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        points, self.n = rng.randint(1, 2), rng.randint(1, 4)
        self.functions = [tuple(rng.randint(0, 1) for _ in range(points)) for _ in range(rng.randint(1, 3))]
        mass, eta = ([rng.choice(values) for _ in range(points)] for values in (MASSES, ETAS))
        self.problem = Problem(mass, eta, [self.functions])
        given = {"mass": mass, "eta": [rng.choice([x, float(x)]) for x in eta]}
        self.law = rb.law("points", **given)
        self.story = f"{seed}: {given}, {self.functions}, n = {self.n}"

    def number(self, x):
        """As a user might give it."""
        return self.rng.choice([x, float(x), 1 - float(1 - x), 3 * float(x / 3), np.float64(x)])

    def variable(self):
        """A function of a cell, and one of a sample."""
        L, Ln, F, shift = self.problem.L, self.problem.Ln, self.functions, self.rng.choice(THRESHOLDS)
        declared = {"range": (-1, 1), "symmetric": self.rng.random() < 0.7}

        def own(function):
            return lambda cell: cell.of(rb.statistic(function, **declared))

        def through_a_global(cell):
            SETTINGS["shift"] = shift / 2
            cell.of(statistic := rb.statistic(shifted, **declared))
            SETTINGS["shift"] = shift
            return cell.of(statistic)

        def through_a_closure(cell):
            chance = [0.25]
            learner = rb.learner(lambda s: lambda X: np.full(len(X), chance[0]))
            cell.risk_of(learner)
            chance[0] = float(shift)
            found = cell.risk_of(learner)
            chance[0] = 0.75
            return found

        def excess(sample):
            return L(min(F, key=lambda f: Ln(f, sample))) - min(map(L, F))

        return self.rng.choice(
            [
                (own(lambda s: s.L[s.Ln.argmin()] - s.L.min()), excess),
                (lambda cell: cell.estimation_error, excess),
                (own(lambda s: (s.L - s.Ln).max()), lambda sample: max(L(f) - Ln(f, sample) for f in F)),
                (own(lambda s: (1e3 + s.Ln[0]) - 1e3 - float(shift)), lambda sample: Ln(F[0], sample) - shift),
                (own(lambda s: np.float32(s.Ln[0])), lambda sample: Ln(F[0], sample)),
                (own(mean_loss), lambda sample: Ln(F[0], sample)),
                (own(lambda s: int(s.losses[0].all())), lambda sample: Fraction(Ln(F[0], sample) == 1)),
                (through_a_global, lambda sample: Ln(F[0], sample) - shift),
                (through_a_closure, lambda sample: L((shift,) * len(F[0]))),
            ]
        )

    def side(self):
        """A function of a cell, and its true value."""
        (ours, true), rng = self.variable(), self.rng
        law = Counter()
        for sample, chance in self.problem.samples(self.n).items():
            law[true(sample)] += chance
        relation, t = rng.choice(list(RELATIONS.values())), rng.choice(THRESHOLDS)
        mean, given = sum(x * chance for x, chance in law.items()), self.number(t)
        tiny, median = irrational(arb.exp, Fraction(-200)), sorted(law)
        median = next(x for x in median if 2 * sum(law[y] for y in law if y <= x) >= 1)
        return rng.choice(
            [
                (lambda cell: cell.E(ours(cell)), mean),
                (lambda cell: cell.E(ours(cell)) - given, mean - t),
                (lambda cell: cell.P(relation(ours(cell), given)), sum(law[x] for x in law if relation(x, t))),
                (lambda cell: cell.P(relation(ours(cell), t)), sum(law[x] for x in law if relation(x, t))),
                (lambda cell: cell.largest(ours(cell)), max(law)),
                (lambda cell: cell.quantile(ours(cell), 0.5), median),
                (lambda cell: cell.Var(ours(cell)), sum((x - mean) ** 2 * chance for x, chance in law.items())),
                (lambda cell: cell.E(ours(cell) + np.exp(0 * cell.n - 200)), mean + tiny),
                (lambda cell: np.sqrt(2 + cell.E(ours(cell))), irrational(arb.sqrt, 2 + mean)),
            ]
        )


def judge_random_claim(seed):
    """Returns the verdicts."""
    side, truth = (case := Case(seed)).side()
    truth, rng = Fraction(truth), case.rng
    gaps = [0, *(rng.choice([-1, 1]) * Fraction(1, 10**digits) for digits in (3, 11, 14, 17, 30, 100))]
    bounds = [truth + gap * rng.choice([1, abs(truth)]) for gap in gaps if gap or truth.denominator < 2**1000]
    asked = [(sign, bound, case.number(bound)) for bound in bounds for sign in rng.sample(list(RELATIONS), 2)]

    def claim(cell):
        x = side(cell)
        return [RELATIONS[sign](x, given) for sign, _, given in asked]

    result = rb.check(claim, case.law, rb.family("finite", functions=case.functions), case.n)
    for (sign, bound, given), row, line in zip(asked, result.table.itertuples(), repr(result).split("\n")[2:]):  # noqa: B905
        story, right = f"{case.story}: {line}; the truth is {float(truth)}", RELATIONS[sign](truth, bound)
        slack = Fraction(1, 2**1900) * (truth.denominator > 2**1000)
        assert row.left_low <= truth + slack and truth - slack <= row.left_high, story
        assert row.left_low <= row.left <= row.left_high, story
        if row.verdict == "violated":
            assert not right, story
        elif row.verdict != "unresolved":  # a float that is a simple fraction cannot be told from that fraction
            assert right or (isinstance(given, float) and row.left == row.right), story
        if row.verdict != "unresolved" and "(" not in line:
            left, right = map(Decimal, re.search(r"(\S+)(?: \[.*?\])? +[<≤>≥] +(\S+)", line).groups())
            assert RELATIONS[sign](left, right) == (row.verdict != "violated"), story
    return result.table["verdict"].tolist()


@pytest.mark.parametrize("first", [0, 100])
def test_no_verdict_is_wrong_no_limits_miss_and_no_row_contradicts_itself(first):
    verdicts = Counter(verdict for seed in range(first, first + 100) for verdict in judge_random_claim(seed))
    assert verdicts["unresolved"] < 2 / 3 * verdicts.total()  # most of the gaps are below a float's error


@pytest.mark.parametrize("n", [7, 19, 100, 12347, 1_999_993])
def test_every_share_of_n_is_read_as_that_fraction(n):
    counts = range(n) if n <= 100 else random.Random(n).sample(range(n), 300)
    assert all(fraction_meant(m / n) == Fraction(m, n) for m in counts)
    assert n > 20_000 or all(fraction_meant(1 - m / n) == 1 - Fraction(m, n) for m in counts)
    assert fraction_meant(math.pi / 4) == Fraction(repr(math.pi / 4))
