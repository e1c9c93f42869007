"""Random claims on random small laws, and each operation on its own, against arithmetic that does not round."""

import math
import operator
import random
import re
from collections import Counter
from fractions import Fraction
from functools import cache, partial

import numpy as np
import pytest
import scipy.special
from flint import arb, ctx, fmpq

import riskbounds as rb
from riskbounds.formulas.leaves import table as tabled
from riskbounds.formulas.probabilities import Multinomial
from riskbounds.formulas.quantity import Quantity

import on_one_law
from ordered_samples import Problem, meant, unions_of_intervals

MASSES = [1, 1, 1, 2, 3, 0.1, 0.7, 1e-3, 1e-6, 1e-9, 1e-12, 3e-12, 0]
ETAS = [0, 0, 1, 1, 0.5, 0.5, 0.1, 0.25, 0.3, 0.9, 1e-6, 1e-12, 0.999999999999, 0.500000000001]
CONSTANTS = [0, 1, 2, 0.1, 0.25, 0.5, 0.3, 1e-12, 1e-14, 1e9, -1, Fraction(1, 3), Fraction(2, 3)]
RELATIONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]
GRID = 2**1500
"""An irrational number is rounded to this many binary places, and numbers that agree in half of them are equal."""


def ball(x):
    return arb(fmpq(x.numerator, x.denominator))


def real(function, *given):
    with ctx.workprec(2000):
        mantissa, exponent = function(*map(ball, map(Fraction, given))).mid().man_exp()
    return Fraction(round(int(mantissa) * Fraction(2) ** int(exponent) * GRID), GRID)


def gap(a, b):
    return 0 if abs(a - b) * 2**750 < 1 else a - b


def divergence(p, q):
    return sum((a * (a / b).log() for a, b in [(p, q), (1 - p, 1 - q)] if a != 0), arb(0))


def squashed(x):
    return abs(x) / (1 + abs(x))


def each(function):
    """For the package, and for fractions."""
    return function, function


UNARY = [
    *map(each, [operator.neg, abs, lambda x: x**2, lambda x: x**3, lambda x: 1 - x, lambda x: 1 / (1 + x * x)]),
    (lambda x: np.floor(6 * squashed(x)), lambda x: math.floor(6 * squashed(x) + Fraction(1, 2**750))),
    (lambda x: np.sqrt(abs(x)), lambda x: real(arb.sqrt, abs(gap(x, 0)))),
    (lambda x: np.exp(-3 * squashed(x)), lambda x: real(arb.exp, -3 * squashed(x))),
    (lambda x: np.log(1 + abs(x)), lambda x: real(arb.log1p, abs(x))),
    (lambda x: rb.kl(squashed(x), Fraction(1, 4)), lambda x: real(divergence, squashed(gap(x, 0)), Fraction(1, 4))),
]
BINARY = [
    *map(each, [operator.add, operator.sub, operator.sub, operator.mul, lambda a, b: a / (abs(b) + 1)]),
    (np.minimum, min),
    (np.maximum, max),
]


class Case:
    """Each method makes a random expression, as its text, a function of a cell, and a function of (sample, k, f)."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        points = rng.randint(1, 3)
        self.kind, self.whole_list = rng.choice(["finite", "finite", "thresholds", "intervals"]), rng.random() < 0.4
        mass = [rng.choice(MASSES[: None if x and self.kind == "finite" else -1]) for x in range(points)]
        if self.kind == "finite":
            functions = [tuple(rng.randint(0, 1) for _ in range(points)) for _ in range(rng.randint(1, 4))]
            members = [rng.sample(range(len(functions)), rng.randint(1, len(functions))) for _ in range(3)]
            self.family = rb.family("finite", functions=functions, members=members)
            models = [[functions[j] for j in own] for own in members]
        elif self.kind == "thresholds":
            self.family = rb.family("thresholds")
            models = [[(0,) * j + (1,) * (points - j) for j in range(points + 1)]]
        else:
            self.family, models = rb.family("intervals", max_k=2), [unions_of_intervals(points, k) for k in (1, 2)]
        self.problem = Problem(mass, eta := [rng.choice(ETAS) for _ in mass], models)
        self.n = rng.randint(1, {1: 6, 2: 6, 3: 5, 4: 4}.get(len(self.problem.pairs), 3))
        self.ks = range(1, len(models) + 1)
        self.k, self.absolute = None if self.whole_list else rng.choice(self.ks), rng.random() < 0.5
        self.erm = cache(partial(self.problem.erm, self.family))
        self.text = f"mass {mass}, eta {eta}, {self.kind} {models}, n {self.n}, k {self.k}, absolute {self.absolute}"

    def leaf(self, scope):
        problem, rng = self.problem, self.rng
        L, Ln, F = problem.L, problem.Ln, lambda k: problem.models[k - 1]
        if rng.random() < 0.2:
            c = rng.choice(CONSTANTS)
            return repr(c), lambda cell, *_: cell.E(meant(c)), lambda *_: meant(c)
        if scope == "function":
            if rng.random() < 0.5:
                return "L", lambda cell, L, Ln: L, lambda s, k, f: L(f)
            return "Ln", lambda cell, L, Ln: Ln, lambda s, k, f: Ln(f, s)
        if scope == "list":
            return self.over_models()
        if rng.random() < 0.2:
            text, ours, true = self.expression("function", 2)
            return (
                f"sup({text})",
                lambda cell: cell.sup(partial(ours, cell)),
                cache(lambda s, k, _: max(true(s, k, f) for f in F(k))),
            )
        leaves = {
            "train_error": lambda s, k, _: min(Ln(f, s) for f in F(k)),
            "risk": lambda s, k, _: L(self.erm(s, k)),
            "estimation_error": lambda s, k, _: L(self.erm(s, k)) - min(map(L, F(k))),
            "deviation": lambda s, k, _: max(L(f) - Ln(f, s) for f in F(k)),
            "absolute_deviation": lambda s, k, _: max(abs(L(f) - Ln(f, s)) for f in F(k)),
            "rademacher": lambda s, k, _: problem.rademacher(F(k), s, self.absolute),
            "best_risk": lambda s, k, _: min(map(L, F(k))),
            "approximation_error": lambda s, k, _: min(map(L, F(k))) - problem.bayes_risk,
            "worst_erm": lambda s, k, _: L(max(F(k), key=lambda f: (-Ln(f, s), L(f)))),
        }
        name = rng.choice(list(leaves))
        return (
            name,
            lambda cell: cell.risk_of(rb.worst_erm) if name == "worst_erm" else 0 * cell.risk + getattr(cell, name),
            cache(leaves[name]),
        )

    def over_models(self):
        text, ours, true = self.expression("model", 1)
        way, j, problem = (
            self.rng.choice(["min", "max", "sum", "index", "excess"]),
            self.rng.choice(self.ks),
            self.problem,
        )
        if way == "excess":
            steps = [self.rng.choice(CONSTANTS) for _ in self.ks]
            weight = self.rng.randint(0, 1)

            def chosen(s, *_):
                sums = [
                    problem.Ln(self.erm(s, k), s) + weight * true(s, k, None) + meant(steps[k - 1]) for k in self.ks
                ]
                return problem.L(self.erm(s, 1 + [gap(x, min(sums)) for x in sums].index(0))) - problem.bayes_risk

            return (
                f"excess({weight} {text} + {steps})",
                lambda cell: cell.excess_risk(weight * ours(cell) + steps),
                chosen,
            )
        reduction = {"min": min, "max": max, "sum": sum, "index": lambda values: values[j - 1]}[way]
        taken = operator.itemgetter(j - 1) if way == "index" else operator.methodcaller(way)
        return (
            f"{way}{j}({text})",
            lambda cell: taken(ours(cell) + 0 * cell.train_error),
            lambda s, *_: reduction([true(s, k, None) for k in self.ks]),
        )

    @staticmethod
    def joined(name, on_quantities, on_fractions, *parts):
        texts, ours, true = zip(*parts, strict=True)
        return (
            f"{name}({', '.join(texts)})",
            lambda *given: on_quantities(*(one(*given) for one in ours)),
            lambda *given: Fraction(on_fractions(*(one(*given) for one in true))),
        )

    def expression(self, scope, depth):
        roll, part = self.rng.random(), partial(self.expression, scope, depth - 1)
        if not depth or roll < 0.25:
            return self.leaf(scope)
        if roll < 0.5:
            return self.joined(f"unary{(j := self.rng.randrange(len(UNARY)))}", *UNARY[j], part())
        if roll < 0.9:
            return self.joined(f"binary{(j := self.rng.randrange(len(BINARY)))}", *BINARY[j], part(), part())
        return self.joined("where", np.where, lambda e, a, b: a if e else b, self.event(scope, 0), part(), part())

    def event(self, scope, depth):
        roll, part = self.rng.random(), partial(self.event, scope, depth - 1)
        if not depth or roll < 0.5:
            relation, sides = self.rng.choice(RELATIONS), (self.expression(scope, depth) for _ in range(2))
            return self.joined(relation.__name__, relation, lambda a, b: relation(gap(a, b), 0), *sides)
        if roll < 0.65:
            return self.joined("not", operator.invert, operator.not_, part())
        name, *both = self.rng.choice(
            [("and", operator.and_, min), ("or", operator.or_, max), ("==", *each(operator.eq))]
        )
        return self.joined(name, *both, part(), part())

    def side(self):
        """Its text, its function of a cell, and its true value."""
        rng, scope = self.rng, "list" if self.whole_list else "model"
        way = rng.choice(["E", "E", "P", "P", "Var", "quantile", "largest", "least"])
        text, ours, true = self.event(scope, 2) if way == "P" else self.expression(scope, 2)
        n, law = rng.choice([self.n, self.n, max(1, self.n - 1)]), Counter()
        for sample, chance in self.problem.unordered(n).items():
            law[true(sample, self.k, None)] += chance
        values, mean = sorted(law), sum(value * chance for value, chance in law.items())
        below = np.cumsum([law[value] for value in values]).tolist()
        q = rng.choice([0.5, 0.95, 0.25, 1e-13, rng.choice(below), rng.choice(below) * (1 - Fraction(1, 10**40))])
        truth = {
            "Var": sum((value - mean) ** 2 * chance for value, chance in law.items()),
            "quantile": next(value for value, total in zip(values, below, strict=True) if total >= meant(q)),
            "largest": values[-1],
            "least": values[0],
        }.get(way, mean)

        def side(cell):
            return getattr(there := cell.at(n=n), way)(ours(there), *[q] * (way == "quantile"))

        return f"{way} at n = {n}, q = {float(q)}: {text}", side, Fraction(gap(truth, 0))


def judge_random_claim(seed):
    case = Case(seed)
    text, side, truth = case.side()
    hair = (abs(truth) or 1) * Fraction(1, 10 ** case.rng.choice([6, 12, 15, 17, 25, 40]))
    exactly = [truth] if truth.denominator < 2**700 else []

    @rb.claim(whole_list=case.whole_list)
    def claim(cell):
        x = side(cell)
        yield from (x <= truth - hair, x >= truth + hair, x <= truth + hair, x >= truth - hair)
        yield from (x == other for other in [*exactly, (x + 1) ** 2 - x * x - x - 1])

    table = rb.check(claim, case.problem.law, case.family, case.n, case.k, absolute=case.absolute).table
    verdicts, story = table["verdict"].replace("vacuous", "holds").tolist(), f"{seed}: {case.text}; {text}"
    assert set(table["method"]) == {"exact"}, story
    right = ["violated"] * 2 + ["holds"] * (len(table) - 2)
    assert table["left_low"][0] <= truth + Fraction(1, 2**740) and table["left_high"][0] >= truth - Fraction(
        1, 2**740
    ), story
    if "unresolved" in verdicts and re.search(r"unary(7|8|9|10)\(", text):  # irrational numbers may tie or cancel
        assert all(found in (own, "unresolved") for found, own in zip(verdicts, right, strict=True)), story
        return False
    assert verdicts == right, story
    assert table["left"][0] == pytest.approx(float(truth), rel=2e-7, abs=1e-320), story
    if truth > 0:
        assert table["log_left"][0] == pytest.approx(float(real(arb.log, truth)), abs=2e-7), story
    return True


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_no_verdict_is_wrong_at_the_truth_or_a_hair_from_it(first):
    assert sum(map(judge_random_claim, range(first, first + 50))) >= 46


def estimate_random_claim(seed):
    case = Case(seed)
    text, side, truth = case.side()

    @rb.claim(whole_list=case.whole_list)
    def claim(cell):
        x, hair = side(cell), Fraction(1, 10**100)
        return x <= truth + hair, x >= truth - hair

    options = {"absolute": case.absolute, "enumerate_up_to": 0, "replicates": 20, "level": 1e-6, "seed": seed}
    try:
        table = rb.check(claim, case.problem.law, case.family, case.n, case.k, **options).table
    except ValueError as error:  # the range of x * x may seem to reach −1, and then 1 / (1 + x * x) has none
        assert "without bounds" in str(error)
    else:
        assert "violated" not in set(table["verdict"]), f"{seed}: {case.text}; {text}"


def test_replicates_never_violate_the_truth():
    for seed in range(15):
        estimate_random_claim(seed)


def inverse_divergence(p, c):
    low, high = p, min(arb(1), 2 * p + 3 * c)
    for _ in range(300):
        middle = ((low + high) / 2).mid()
        low, high = (middle, high) if middle < 1 and divergence(p, middle) < c else (low, middle)
    return low.union(high)


def normal(x):
    return (-x / arb(2).sqrt()).erfc() / 2


def anywhere(rng):
    size = 10.0 ** rng.choice([0, 0, 0, 1, 2, -1, -8, -17, -160, -299, -310, 17, 160, 307])
    return rng.choice([-1, 1]) * rng.choice([1.0, rng.random(), 9 * rng.random()]) * size


def positive(rng):
    return abs(anywhere(rng))


def moderate(rng):
    return x if abs(x := anywhere(rng)) < 1e3 else moderate(rng)


def chance(rng):
    return rng.choice([rng.random(), 10 ** -rng.uniform(0, 300), 1 - 10 ** -rng.uniform(0, 15), 0.5, 0.5 + 2**-40])


def signed_chance(rng):
    return rng.choice([-1, 1]) * chance(rng)


def whole(rng):
    return float(rng.choice([-301, -3, -2, -1, 0, 1, 2, 3, 40, 301]))


OPERATIONS = [
    *((*each(f), anywhere, anywhere) for f in (operator.add, operator.sub, operator.mul, operator.truediv)),
    (np.power, operator.pow, positive, moderate),
    (np.power, operator.pow, anywhere, whole),
    (np.hypot, lambda x, y: (x * x + y * y).sqrt(), anywhere, anywhere),
    (np.logaddexp, lambda x, y: (x.exp() + y.exp()).log(), moderate, moderate),
    *((getattr(np, name), getattr(arb, name), moderate) for name in ("exp", "expm1", "sinh", "cosh", "tanh")),
    *((getattr(np, name), getattr(arb, name), positive) for name in ("sqrt", "log", "log1p")),
    (np.floor, arb.floor, anywhere),
    (np.ceil, arb.ceil, anywhere),
    (np.log2, lambda x: x.log() / arb(2).log(), positive),
    (np.cbrt, lambda x: x.sgn() * abs(x).root(3), anywhere),
    (np.arcsinh, arb.asinh, anywhere),
    (np.arccosh, arb.acosh, lambda rng: 1 + positive(rng)),
    (np.arctan, arb.atan, anywhere),
    (np.arctanh, arb.atanh, signed_chance),
    (np.arcsin, arb.asin, lambda rng: rng.choice([1.0, signed_chance(rng)])),
    (np.arccos, arb.acos, lambda rng: rng.choice([-1.0, signed_chance(rng)])),
    (scipy.special.erf, arb.erf, moderate),
    (scipy.special.erfc, arb.erfc, moderate),
    (scipy.special.ndtr, normal, moderate),
    (scipy.special.ndtri, lambda p: -arb(2).sqrt() * (2 * p).erfcinv(), chance),
    (scipy.special.expit, lambda x: 1 / (1 + (-x).exp()), moderate),
    (scipy.special.logit, lambda p: (p / (1 - p)).log(), chance),
    (scipy.special.xlogy, lambda x, y: x * y.log(), anywhere, positive),
    (rb.kl, divergence, lambda rng: rng.choice([0.0, 1.0, chance(rng), chance(rng)]), chance),
    (rb.kl_inverse, inverse_divergence, lambda rng: rng.choice([0.0, chance(rng), chance(rng)]), chance),
]


def without_rounding(x):
    """A fraction that a float holds, with that float as both its limits."""
    return Quantity(tabled(float(x), None, exact=lambda *_: [fmpq(x.numerator, x.denominator)]))


def judge_operation(place, seed):
    (ours, true, *domains), rng = OPERATIONS[place], random.Random(f"{place} {seed}")
    given = [Fraction(domain(rng)) for domain in domains]
    result, story = ours(*map(without_rounding, given)), f"{ours.__name__}{tuple(map(float, given))}"
    (low, high), number = on_one_law.limits(result), on_one_law.number(result)
    with ctx.workprec(4000):
        truth = true(*map(ball, given))
        assert not truth < float(low) and not truth > float(high), story
        assert truth.overlaps(arb(number)), story
        assert truth.contains(0) or arb(number).rel_accuracy_bits() > 190, story


@pytest.mark.parametrize("place", range(len(OPERATIONS)))
def test_the_limits_and_the_re_evaluation_of_an_operation_contain_the_truth(place):
    for seed in range(12):
        judge_operation(place, seed)


@pytest.mark.parametrize(
    ("ours", "true"),
    [
        (lambda x: np.log(x) ** 2, math.inf),
        (lambda x: np.log(x) ** 3, -math.inf),
        (lambda x: np.log(x) ** 0, 1),
        (lambda x: np.log(x) ** -1, 0),
        (lambda x: (x + 1) ** (1 / x), 1),
        (lambda x: np.exp(-1 / x), 0),
        (lambda x: x**x, 1),
        (lambda x: rb.kl(0.5, x), math.inf),
        (lambda x: rb.kl(x, x), 0),
        (lambda x: rb.kl_inverse(0.5, 1 / x), 1),
    ],
)
def test_floats_and_the_re_evaluation_agree_at_zero_and_infinity(ours, true):
    result = ours(Quantity.of(0))
    low, high = on_one_law.limits(result)
    assert low <= on_one_law.value(result) == true == float(on_one_law.number(result)) <= high


@pytest.mark.parametrize("n", [1, 7, 30, 31, 1000, 10**6])
def test_multinomial_weights_keep_their_stated_error(n):
    rng, generator = random.Random(n), np.random.default_rng(n)
    for _ in range(4):
        sizes = [meant(rng.choice([*MASSES[:-1], 1e-280])) for _ in range(rng.randint(2, 5))]
        masses = [size / sum(sizes) for size in sizes]
        floats = np.array(masses, dtype=np.float64)
        tilted = [floats * generator.lognormal(0, 20 / n**0.5, len(sizes)).clip(0.1, 10) + 2 / n for _ in range(20)]
        counts = np.array([generator.multinomial(n, one / one.sum()) for one in [floats, *tilted]])
        found = Multinomial(counts, floats, None)
        with ctx.workprec(200):
            for row, weight in zip(counts.tolist(), found.floats.tolist(), strict=True):
                terms = (ball(mass) ** count / arb.fac_ui(count) for mass, count in zip(masses, row, strict=True))
                truth = math.prod(terms) * arb.fac_ui(n)
                assert abs(truth - weight) <= truth * found.error + 1e-320
