"""``math.log`` is as good as ``np.log``, however a claim gets at it; and other ways out of exactness are noticed."""

import functools
import math
import math as m
import sys
from dataclasses import dataclass
from fractions import Fraction
from math import exp as raised
from numbers import Integral
from types import ModuleType
from typing import NamedTuple

import numba
import numpy as np
import pytest
import scipy.stats

import riskbounds as rb

ONE = rb.family("finite", functions=[[0]])


def helper(t):
    return 1 - math.exp(-t)


def recursive(t, depth=2):
    return recursive(t, depth - 1) if depth else helper(t)


def importing(t):
    from math import exp

    return 1 - exp(-t)


def closing():
    exp = math.exp
    return lambda t: 1 - exp(-t)


def with_a_class(t):
    class Local:
        exp = math.exp

    return 1 - Local.exp(-t)


class Base:
    def exp(self, x):
        return math.exp(x)


class Bound(Base):
    def __call__(self, t):
        return 1 - super(Bound, self).__getattribute__("exp")(-t)  # noqa: UP008

    @staticmethod
    def static(t):
        return helper(t)


@dataclass(frozen=True)
class Holder:
    function: object


class Pair(NamedTuple):
    name: str
    function: object


BOUND, HOLDER, PAIRS, TABLE = Bound(), Holder(helper), [Pair("a", helper)], {"a": lambda t: 1 - math.exp(-t)}
CACHED, PARTIAL = functools.cache(helper), functools.partial(recursive, depth=1)
MODULE = sys.modules["bounds_of_a_user"] = ModuleType("bounds_of_a_user")
exec("import math\ndef bound(t):\n    return 1 - math.exp(-t)", vars(MODULE))

WAYS = {
    "the module": lambda t: 1 - math.exp(-t),
    "the module by another name": lambda t: 1 - m.exp(-t),
    "the function by another name": lambda t: 1 - raised(-t),
    "a helper": helper,
    "a recursive helper": recursive,
    "an import": importing,
    "a closure": closing(),
    "a default": lambda t, exp=math.exp: 1 - exp(-t),
    "a keyword's default": lambda t, *, exp=math.exp: 1 - exp(-t),
    "a comprehension": lambda t: sum([1 - math.exp(-x) for x in [t]]),
    "a local class": with_a_class,
    "an object": lambda t: BOUND(t),
    "a new object": lambda t: Bound()(t),
    "a method": BOUND.__call__,
    "a static method": lambda t: Bound.static(t),
    "an attribute": lambda t: HOLDER.function(t),
    "a list": lambda t: next(function(t) for _, function in PAIRS),
    "a dictionary": lambda t: TABLE["a"](t),
    "a cache": lambda t: CACHED(t),
    "a partial": lambda t: PARTIAL(t),
    "another module": lambda t: MODULE.bound(t),
    "a power": lambda t: 1 - math.pow(math.exp(t / t), -t),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_cancellation_in_math_proves_nothing_false(way):
    """1 − exp(−t) is a little less than t, and its float is a little more."""
    function = WAYS[way]
    CACHED(1e-10)

    def claim(cell, t=1e-10, *, c=1):
        return cell.E(cell.pn[1]) * math.sqrt(t) <= c * math.sqrt(function(t))

    assert rb.prove(claim, n=2).verdict == "refuted"
    assert rb.prove(claim, n=2, constants={"c": 1.000000001}).verdict == "proved"


def test_the_logarithm_of_a_risk_near_zero_violates_no_theorem():
    def claim(cell):
        if 0 < cell.best_risk < 1:
            return cell.E(cell.train_error) / -math.log(1 - cell.best_risk) <= 1
        return None

    assert rb.check(claim, rb.law("points", eta=[1e-12]), ONE, n=5).table["verdict"].item() == "holds"
    laws = {"kind": "points", "eta": {"between": [1e-13, 0.5], "log": True, "shape": [1]}}
    assert rb.hunt(claim, population=laws, family=ONE, n=5, evaluations=200).counterexample is None


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *((name, [0.3]) for name in ["exp", "exp2", "expm1", "log", "log1p", "log2", "log10", "sqrt", "cbrt", "fabs"]),
        *((name, [0.3]) for name in ["sinh", "cosh", "tanh", "asin", "acos", "atan", "asinh", "atanh", "erf", "erfc"]),
        *((name, [x]) for name in ["lgamma", "gamma", "floor", "ceil", "trunc", "sin"] for x in (2.5, -2.5, 6)),
        *[("acosh", [1.5]), ("pow", [2, -3]), ("hypot", [0.3, 0.4, 2]), ("log", [1000, 10]), ("log", [0.3, 3])],
        *[("comb", [70, 35]), ("log", [10**400]), ("sqrt", [10**30]), ("factorial", [5]), ("isqrt", [17])],
    ],
)
def test_each_function_keeps_its_value_and_its_type(name, arguments):
    seen = []
    rb.check(
        lambda cell, x=(*arguments, 0, 0): seen.append(getattr(math, name)(*x[:-2])), rb.law("outcomes", y=[0]), n=1
    )
    expected = getattr(math, name)(*arguments)
    assert float(seen[0]) == pytest.approx(expected, rel=1e-14)
    assert isinstance(seen[0], Integral) == (type(expected) is int)


def test_math_takes_what_depends_on_the_law_or_the_sample():
    found = rb.worst(lambda cell: cell.E(math.sqrt(cell.pn[1])) * math.exp(-2 * cell.p[1]), n=1)
    assert found.low <= 1 / (2 * math.e) <= found.high


COUNTER = 0


def test_nothing_is_patched_and_no_assignment_is_lost():
    real, settings = math.log, {"log": math.log}

    def count():
        global COUNTER
        COUNTER += 1
        return math.pi

    def claim(cell):
        settings["seen"] = repr(type(sys.modules["math"].log))
        before = COUNTER
        count()
        assert before + 1 == COUNTER
        return cell.E(cell.pn[1]) <= settings["log"](cell.n)

    assert rb.prove(claim, n=3).verdict == "proved"
    assert settings == {"log": real, "seen": repr(type(real))} and math.log is real and COUNTER > 0


@numba.njit
def compiled(x):
    return math.sqrt(x)


def test_a_compiled_helper_still_compiles():
    assert rb.prove(lambda cell: cell.E(cell.pn[1]) <= compiled(4.1) + math.log(cell.n), n=2).verdict == "proved"


def test_a_statistic_inside_the_claim_is_run_again_when_its_global_has_changed():
    def claim(cell, shift: int = 0):
        globals_of_the_test["COUNTER"] = int(shift)
        return cell.E(cell.of(lambda s: math.floor(s.y.sum() + COUNTER))) <= 0

    globals_of_the_test = globals()
    found = rb.check(claim, rb.law("outcomes", y=[0, 1]), n=2, at={"shift": [0, 5]})
    assert found.table["left"].tolist() == [1, 6]


ESCAPES = {
    "float": lambda x: -np.log(float(1 - x)),
    "an array": lambda x: -np.log(np.array([1 - x]))[0],
    "scipy.stats": lambda x: scipy.stats.expon.isf(1 - x),
}


@pytest.mark.parametrize("escape", ESCAPES)
@pytest.mark.parametrize("risk", [1e-12, 3e-15, 1e-20])
@pytest.mark.parametrize("options", [{}, {"enumerate_up_to": 0}, {"at": {"c": {"between": [1, 1.0000001]}}}])
def test_a_magnified_rounding_violates_nothing_however_far_apart_the_sides_are(escape, risk, options):
    def claim(cell, c=1):
        return cell.E(np.sqrt(cell.best_risk)) <= c * np.sqrt(abs(ESCAPES[escape](cell.best_risk)))

    assert (
        "violated" not in rb.check(claim, rb.law("points", eta=[risk]), ONE, n=5, **options).table["verdict"].tolist()
    )


@pytest.mark.parametrize("escape", ESCAPES)
def test_a_magnified_rounding_proves_nothing(escape):
    def side(cell, delta=1e-9):
        return cell.E(cell.pn[0]) * ESCAPES[escape](delta) / delta

    found = rb.prove(lambda cell, delta=1e-9: side(cell, delta) <= 1, n=2, evaluations=200)
    assert found.verdict == "open" and "its rounding has been magnified" in repr(found)
    bracket = rb.worst(side, n=2)
    assert bracket.low <= 1 + Fraction(1, 2 * 10**9) <= bracket.high


def test_a_magnified_threshold_decides_no_event():
    def claim(cell, delta=1e-9):
        return cell.P(cell.pn[0] >= ESCAPES["float"](delta) / delta) >= 0.2

    assert rb.check(claim, rb.law("outcomes", y=[0, 1]), n=2).table["verdict"].item() == "unresolved"


def test_a_proof_names_the_floats_that_it_takes_as_given():
    z = scipy.stats.norm.ppf(0.9)
    assert repr(float(z)) in repr(rb.prove(lambda cell: cell.E(cell.pn[0]) <= z, n=2))
    assert "as given" not in repr(rb.prove(lambda cell: cell.E(cell.pn[0]) <= 1.25 * math.log(cell.n), n=3))
