"""Real losses, parts and stopping, against sums in fractions over all ordered samples."""

import math
import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.special import betaln

import riskbounds as rb
from riskbounds.verdicts.claim import SETTINGS

LOSSES = {
    "square": lambda a, y: (a - y) ** 2,
    "absolute": lambda a, y: abs(a - y),
    "zero_one": lambda a, y: int(a != y),
    "own": lambda a, y: 2 * max(y - a, 0) - a / 3,
}


class Problem:
    """A random law and family. ``loss`` has a row for each function, in fractions."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        m, count = rng.randint(2, 4), rng.randint(1, 3)
        self.kind, self.n = [*LOSSES, "matrix"][seed % 5], rng.randint(2, 4)
        scale = rng.choice([2, 3, 10, 10**6 + 3])

        def number():
            return Fraction(rng.randint(0, 2)) if self.kind == "zero_one" else Fraction(rng.randint(-1, scale), scale)

        self.x, self.y = [rng.randint(0, 1) for _ in range(m)], [number() for _ in range(m)]
        mass, other = ([rng.choice([0, 1, 2, 7]) for _ in range(m - 1)] + [1] for _ in range(2))
        self.p, self.q = ([Fraction(one, sum(own)) for one in own] for own in (mass, other))
        as_given = float if scale < 100 else Fraction
        self.law = rb.law("outcomes", x=self.x, y=list(map(as_given, self.y)), mass=mass, test_mass=other)
        rows = [[number() for _ in range(m if self.kind == "matrix" else 2)] for _ in range(count)]
        given = [list(map(as_given, row)) for row in rows]
        if self.kind == "matrix":
            self.loss, self.family = rows, rb.family("finite", losses=given)
        else:
            own = LOSSES[self.kind]
            self.loss = [[own(row[x], y) for x, y in zip(self.x, self.y, strict=True)] for row in rows]
            self.family = rb.family("finite", functions=given, loss=own if self.kind == "own" else self.kind)
        self.L = [self.mean(row, self.p) for row in self.loss]

    @staticmethod
    def mean(row, masses):
        return sum(a * b for a, b in zip(row, masses, strict=True))

    def E(self, function, n=None):
        possible = [j for j, mass in enumerate(self.p) if mass]
        return sum(math.prod(self.p[j] for j in z) * function(z) for z in product(possible, repeat=n or self.n))

    def Ln(self, z):
        return [Fraction(sum(row[j] for j in z), len(z)) for row in self.loss]

    def erm(self, z):
        return (own := self.Ln(z)).index(min(own))

    def even(self, z):
        """The losses of ERM with even ties."""
        best = [row for row, own in zip(self.loss, self.Ln(z), strict=True) if own == min(self.Ln(z))]
        return [Fraction(sum(column), len(best)) for column in zip(*best, strict=True)]

    def rademacher(self, z, size=lambda x: x):
        signs = product((-1, 1), repeat=len(z))
        total = sum(max(size(self.mean([row[j] for j in z], own)) for row in self.loss) for own in signs)
        return Fraction(total, len(z) << len(z))

    def assert_equals(self, quantity, truth, **options):
        """The value, its limits, and the verdicts at it and a hair away."""
        hair = Fraction(1, 10**30)

        def claim(cell):
            x = quantity(cell)
            return [x <= truth, x >= truth, x < truth, x <= truth - hair, x >= truth + hair]

        table = rb.check(claim, self.law, self.family, n=self.n, **options).table
        assert set(table["method"]) == {"exact"}
        assert table["verdict"].replace("vacuous", "holds").tolist() == ["holds"] * 2 + ["violated"] * 3
        assert Fraction(table["left_low"][0]) <= truth <= Fraction(table["left_high"][0])
        assert table["left"][0] == pytest.approx(float(truth), abs=1e-12)


@rb.learner
def even_ties(s):
    return rb.mixture(np.isclose(s.Ln, s.Ln.min(), rtol=0, atol=1e-14))


@rb.learner
def best_on_the_first_point(s):
    return rb.mixture(np.arange(len(s.Ln)) == s.losses[:, 0].argmin())


@pytest.mark.parametrize("seed", range(20))
def test_the_variables_of_a_cell(seed):
    own = Problem(seed)
    E, L, n, t = own.E, own.L, own.n, own.L[0] - own.Ln([len(own.p) - 1])[0] / 2

    def deviation(z):
        return max(a - b for a, b in zip(L, own.Ln(z), strict=True))

    def left_out(z, losses):
        return sum(losses(z[:i] + z[i + 1 :])[z[i]] for i in range(n)) / Fraction(n)

    def first(z):
        return min(own.loss, key=lambda row: row[z[0]])

    def spread(z):
        return max(sum((row[j] - mean) ** 2 for j in z) / n for row, mean in zip(own.loss, own.Ln(z), strict=True))

    for quantity, truth in [
        (lambda c: c.E(c.estimation_error), E(lambda z: L[own.erm(z)]) - min(L)),
        (lambda c: c.E(c.train_error), E(lambda z: min(own.Ln(z)))),
        (lambda c: c.P(c.deviation >= t), E(lambda z: deviation(z) >= t)),
        (lambda c: c.mean_rademacher, E(own.rademacher)),
        (lambda c: c.E(c.losses_of() @ c.q), E(lambda z: own.mean(own.loss[own.erm(z)], own.q))),
        (lambda c: c.E(c.risk_of(even_ties)), E(lambda z: own.mean(own.even(z), own.p))),
        (lambda c: c.E(c.weights_of()[0]), E(lambda z: own.erm(z) == 0)),
        (lambda c: c.E(c.leave_one_out(even_ties) ** 2), E(lambda z: left_out(z, own.even) ** 2)),
        (lambda c: c.E(c.leave_one_out(best_on_the_first_point) ** 2), E(lambda z: left_out(z, first) ** 2)),
        (lambda c: c.E((c.pn == 0) @ c.p), E(lambda z: sum(mass for j, mass in enumerate(own.p) if j not in z))),
        (lambda c: c.E(((c.loss - c.Ln[:, None]) ** 2 @ c.pn).max()), E(spread)),
        (lambda c: c.E((c.loss @ c.p).max()), max(L)),
    ]:
        own.assert_equals(quantity, truth)
    own.assert_equals(lambda c: c.mean_rademacher, E(lambda z: own.rademacher(z, abs)), absolute=True)


@pytest.mark.parametrize("seed", range(20, 40))
def test_parts_and_stopping(seed):
    own = Problem(seed)
    L, t = own.L, own.L[0] - own.Ln([len(own.p) - 1] * 2 + [0])[0]

    def held_out(cell):
        a, b, c = cell.split(2, 1, 2)
        return cell.E((a.losses_of() @ b.pn - c.risk) * a.train_error + np.maximum(b.Ln[0], c.Ln[-1]) * b.risk)

    def true_held_out(z):
        a, b, c = z[:2], z[2:3], z[3:]
        gap = own.loss[own.erm(a)][b[0]] - L[own.erm(c)]
        return gap * min(own.Ln(a)) + max(own.Ln(b)[0], own.Ln(c)[-1]) * L[own.erm(b)]

    def ever(event):
        return own.E(lambda z: any(event(z[:size]) for size in range(1, own.n + 1)))

    own.assert_equals(held_out, own.E(true_held_out, 5))
    crossing = ever(lambda z: len(z) > 1 and L[0] - own.Ln(z)[0] >= t)
    own.assert_equals(lambda c: c.P(c.ever(lambda now: now.n > 1 and now.L[0] - now.Ln[0] >= t)), crossing)
    own.assert_equals(lambda c: c.P(~c.ever(lambda now: now.pn[0] > 0.5)), 1 - ever(lambda z: 2 * z.count(0) > len(z)))
    last = rb.statistic(lambda s: int(s.X[-1, 0]))
    own.assert_equals(
        lambda c: c.P(c.ever(lambda now: now.of(last) < now.n - 1)), ever(lambda z: own.x[z[-1]] < len(z) - 1)
    )


@pytest.mark.parametrize("seed", range(40, 45))
def test_replicates_cover_the_exact_values(seed):
    own = Problem(seed)

    def vote(cell):
        a, b = cell.split(3, 3)
        return cell.E(a.losses_of() @ b.pn)

    quantities = {
        "risk": lambda cell: cell.E(cell.risk_of(even_ties)),
        "deviation": lambda cell: cell.mean_deviation,
        "Rademacher": lambda cell: cell.mean_rademacher,
        "left out": lambda cell: cell.E(cell.leave_one_out()),
        "left out in order": lambda cell: cell.E(cell.leave_one_out(best_on_the_first_point)),
        "parts": vote,
        "ever": lambda cell: cell.P(cell.ever(lambda now: now.pn[0] > 0.6)),
    }
    exact = rb.evaluate(quantities, own.law, own.family, n=5).table
    sampled = rb.evaluate(quantities, own.law, own.family, n=5, enumerate_up_to=0, replicates=300, draws=20).table
    assert (set(exact["method"]), set(sampled["method"])) == ({"exact"}, {"monte_carlo"})
    assert ((sampled["low"] <= exact["high"]) & (exact["low"] <= sampled["high"])).all()
    assert (sampled["high"] - sampled["low"]).max() <= 0.3 * max(1, np.ptp(np.array(own.loss, float)))


def test_a_list_of_models_under_square_loss():
    law = rb.law("outcomes", y=[0, 0.5, 1], mass=[2, 5, 3])
    family = rb.family("finite", functions=[[0], [1], [0.5]], loss="square", members=[[0], [0, 1], [0, 1, 2]])
    y, p, models = [0, Fraction(1, 2), 1], [Fraction(1, 5), Fraction(1, 2), Fraction(3, 10)], [[0], [0, 1], [0, 1, 0.5]]
    mean = Problem.mean(y, p)

    def excess(z):
        scored = [
            (sum((Fraction(a) - y[j]) ** 2 for j in z) / 3 + Fraction(k, 8), k, place, Fraction(a))
            for k, model in enumerate(models)
            for place, a in enumerate(model)
        ]
        return (min(scored)[-1] - mean) ** 2

    truth = sum(math.prod(p[j] for j in z) * excess(z) for z in product(range(3), repeat=3))
    found = rb.evaluate(lambda cell: cell.E(cell.excess_risk([0, 0.125, 0.25])), law, family, n=3, whole_list=True)
    assert found.table["value"][0] == pytest.approx(float(truth), rel=1e-12)


def test_a_loss_that_is_irrational_gives_a_tie_and_no_violation():
    family = rb.family("finite", functions=[[0.3], [0.6]], loss=lambda a, y: -np.log(a if y else 1 - a))

    def central(cell):
        return cell.E(np.exp(cell.n * (cell.Ln[0] - cell.Ln[1]))) <= 1

    table = rb.check(central, rb.law("outcomes", y=[0, 1], mass=[7, 3]), family, n=3).table
    assert table[["verdict", "tie"]].values.tolist() == [["holds", True]]


def test_outcomes_of_no_mass_keep_their_place_and_never_occur():
    law, family = rb.law("points", eta=[0.25, 1, 0.5], mass=[1, 0, 1]), rb.family("thresholds")
    seen = {}

    def look(cell):
        seen.update(p=cell.p.tolist(), x=cell.x.tolist(), y=cell.y.tolist(), shape=cell.loss.shape)
        return cell.largest(cell.pn[2] + cell.pn[3])

    assert rb.evaluate(look, law, family, n=30).table["value"].tolist() == [0]
    assert seen == {"p": [3 / 8, 1 / 8, 0, 0, 1 / 4, 1 / 4], "x": [0, 0, 1, 1, 2, 2], "y": [0, 1] * 3, "shape": (4, 6)}


@pytest.mark.parametrize(
    ("law", "family", "speaks"),
    [
        ({"y": [0, 1], "x": [0, 1]}, {"functions": [[0, 1]]}, {"classification", "losses"}),
        ({"y": [0, 0.5]}, None, {"variable", "losses"}),
        ({"y": [0, 2]}, None, set()),
        ({"y": [0, 1]}, {"functions": [[0.5]], "loss": "square"}, {"regression", "losses"}),
        ({"y": [0, 1, 2]}, {"functions": [[2]]}, {"losses"}),
        ({"mass": [1, 1]}, {"losses": [[0, 1.5]]}, set()),
    ],
)
def test_a_claim_says_nothing_outside_its_setting(law, family, speaks):
    law, family = rb.law("outcomes", **law), family and rb.family("finite", **family)
    claims = {on: rb.claim(lambda cell: cell.E(cell.risk) <= 0.1, on=on) for on in SETTINGS}
    assert {on for on, claim in claims.items() if len(rb.check(claim, law, family, n=2).table)} == speaks
    assert bool(len(rb.check("hoeffding", law, family, n=2).table)) == ("classification" in speaks)


def test_erm_and_rademacher_take_a_real_loss():
    family = rb.family("finite", functions=[[0.1], [0.3], [0.9]], loss="square")
    path = rb.erm(family, [0, 0], [0.1, 0.3])
    assert (path.errors.tolist(), path.predict([0], 1).tolist()) == ([pytest.approx(0.04)], [0.1])
    losses = (np.array([[0.1], [0.3], [0.9]]) - [0.1, 0.3, 0.3]) ** 2
    truth = np.mean([(losses @ signs).max() / 3 for signs in product((-1, 1), repeat=3)])
    assert rb.rademacher(family, [0, 0, 0], [0.1, 0.3, 0.3]).mean == pytest.approx([truth])


SQUARE = rb.family("finite", functions=[[0], [1]], loss="square")


@pytest.mark.parametrize(
    ("quantity", "family", "words"),
    [
        (lambda c: c.E(c.pn @ c.L), SQUARE, "3 outcomes with one over 2 functions"),
        (lambda c: c.E(c.split(2)[0].risk + c.risk), SQUARE, "different cells"),
        (lambda c: c.P(c.ever(lambda now: now.risk > 0) & (c.risk > 0)), SQUARE, "cell.P alone"),
        (lambda c: c.P(c.ever(lambda now: c.risk > 0)), SQUARE, "the points so far"),
        (lambda c: c.E(c.risk_of(lambda s: rb.mixture([1, 1, 1]))), SQUARE, "3 weights, for 2 functions"),
        (lambda c: c.E(c.weights_of(lambda s: 0.5)[0]), SQUARE, "those of no function"),
        (lambda c: c.E(c.risk_of(lambda s: 0.5)), rb.family("finite", losses=[[0, 1, 1]]), "returns rb.mixture"),
        (lambda c: c.E(c.risk), rb.family("finite", losses=[[0, 1]]), "each of the law's 3 outcomes"),
        (lambda c: c.E(c.risk), "thresholds", "takes the labels 0 and 1"),
        (lambda c: c.E(c.split(2, 2)[0].at(n=3).risk), SQUARE, "cannot be seen otherwise"),
        (lambda c: (own := c.split(2, 2))[0].E(own[0].risk * own[1].risk), SQUARE, "the cell that was split"),
        (lambda c: c.E(c.p[c.pn == 0].sum()), SQUARE, "event @ cell.p"),
        (lambda c: c.V, SQUARE, "values 0 and 1"),
    ],
)
def test_misuse_is_named(quantity, family, words):
    with pytest.raises((TypeError, ValueError), match=words):
        rb.evaluate(quantity, rb.law("outcomes", y=[0, 0.5, 1]), family, n=3)


def test_on_replicates_no_range_is_assumed_for_real_predictions():
    """The exact mean is 0.386, from samples so rare that the replicates seldom have one."""
    law = rb.law("outcomes", x=[0, 0.01, 1], y=[0.3, 0.7, 0.5])
    family = rb.family("finite", functions=[lambda X: 0 * X[:, 0]], loss="square")

    def line(s):
        return np.linalg.lstsq(np.c_[s.X, 0 * s.X + 1], s.y)[0] @ [[0, 0.01, 1], [1, 1, 1]]

    found = rb.check(lambda cell: cell.E(cell.risk_of(line)) <= 0.1, law, family, n=18)
    assert found.table["verdict"].tolist() == ["unresolved"] and "needs a range" in repr(found)
    law, options = rb.law("outcomes", y=[0, 1]), {"n": 3, "enumerate_up_to": 0}
    with pytest.raises(ValueError, match=r"a loss of 9, outside its range \[0, 1\]"):
        rb.evaluate(lambda cell: cell.E(cell.risk_of(rb.learner(lambda s: 3, range=(0, 1)))), law, SQUARE, **options)
    far = rb.learner(lambda s: 3, range=(0, 9))
    assert rb.evaluate(lambda cell: cell.E(cell.risk_of(far)), law, SQUARE, **options).table["high"][0] < 7


def value(quantity, law, family=None, n=5):
    return rb.evaluate(quantity, law, family, n).table["value"][0]


def test_outer_products_follow_numpy():
    law, losses = rb.law("outcomes", mass=[2, 5, 3]), np.array([[0, 0.5, 1], [0.75, 0.25, 0], [1, 0, 0.5]])
    family, p = rb.family("finite", losses=losses), np.array([0.2, 0.5, 0.3])
    for form in [
        lambda loss, Ln, pn: (Ln[:, None] - Ln[None, :]).max(),
        lambda loss, Ln, pn: (pn[:, None] * pn * loss.max()).sum(),
        lambda loss, Ln, pn: ((loss @ loss.T) * Ln).sum(axis=1)[0],
        lambda loss, Ln, pn: np.where(Ln[:, None] > Ln, Ln[:, None], 2).min(axis=0)[1],
        lambda loss, Ln, pn: ((loss * pn - Ln[:, None]) ** 2).mean(axis=1)[2] + np.cumsum(pn)[1] + pn.dot(loss[0]),
    ]:
        shares = {z: np.bincount(z, minlength=3) / 2 for z in product(range(3), repeat=2)}
        truth = sum(p[list(z)].prod() * form(losses, losses @ pn, pn) for z, pn in shares.items())
        assert value(lambda c, form=form: c.E(form(c.loss, c.Ln, c.pn)), law, family, n=2) == pytest.approx(truth)


def test_a_long_chain_of_operations_makes_no_tie_and_no_crash():
    law = rb.law("outcomes", y=[0, 0.5, 1], mass=[2, 5, 3])

    def surely(cell):
        x = (mean := cell.pn @ cell.y) + np.exp(-cell.n * (1 + mean))
        return cell.P(sum([mean] * 40, x) > 41 * mean)

    assert rb.evaluate(surely, law, n=50).table["high"][0] == 1
    series = value(lambda c: c.E(sum((c.pn / 2) ** j / j for j in range(1, 60)).sum()), law, n=20)
    assert series == pytest.approx(value(lambda c: c.E(-np.log(1 - c.pn / 2).sum()), law, n=20))


def test_a_learner_sees_exact_ties_among_rounded_losses():
    family = rb.family("finite", functions=[[0.3219], [0.6781]], loss="square")
    even = rb.learner(lambda s: rb.mixture(s.Ln == s.Ln.min()))
    assert value(lambda c: c.E(c.weights_of(even)[0]), rb.law("outcomes", y=[0, 1]), family, n=2) == pytest.approx(0.5)


def test_the_bayes_risk_under_a_loss_of_ones_own():
    law = rb.law("points", eta=[0.1, 0.5])
    family = rb.family("finite", functions=[[0, 0], [2, 2]], loss=lambda a, y: 0.3 if a == 2 else a != y)
    assert value(lambda cell: cell.bayes_risk, law, family) == pytest.approx(0.2)
    with pytest.raises(ValueError, match="not known under a loss of your own"):
        value(lambda cell: cell.bayes_risk, law, rb.family("finite", functions=[[0.5, 0.5]], loss=lambda a, y: a * y))


def test_a_divergence_may_be_written_as_a_product():
    law = rb.law("outcomes", mass=[1, 1, 0])
    assert value(lambda c: c.E(c.pn @ np.log(c.pn / c.p)), law, n=2) == pytest.approx(np.log(2) / 2)


def test_a_mixture_martingale_may_be_written_with_the_beta_function():
    """Its mean is 1, and the logarithm of its gamma functions is irrational."""

    def martingale(cell):
        k = cell.n * cell.pn
        return cell.E(np.exp(betaln(k[0] + 0.5, k[1] + 2) - betaln(0.5 + 0 * cell.p[0], 2) - k @ np.log(cell.p))) <= 1

    table = rb.check(martingale, rb.law("outcomes", mass=[1, 2]), n=4).table
    assert table[["verdict", "tie"]].values.tolist() == [["holds", True]]
