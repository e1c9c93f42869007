"""Whatever is done to quantities, the limits and the range of the result contain the true value."""

import operator

import numpy as np
import pytest

from riskbounds.formulas.axes import MODELS
from riskbounds.formulas.leaves import interval
from riskbounds.formulas.on_law import Rigorous
from riskbounds.formulas.quantity import Quantity

from on_one_law import limits, value

OPERATIONS = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "maximum": np.maximum,
    "minimum": np.minimum,
    "negative": lambda x, y: -x,
    "absolute": lambda x, y: abs(x),
    "exp": lambda x, y: np.exp(x),
    "sqrt": lambda x, y: np.sqrt(x),
    "log": lambda x, y: np.log(x),
    "square": lambda x, y: x**2,
    "inverse square": lambda x, y: x**-2.0,
    "cube": lambda x, y: x**3,
    "inverse cube": lambda x, y: x**-3.0,
    "floor": lambda x, y: np.floor(x),
    "ceil": lambda x, y: np.ceil(x),
    "tanh": lambda x, y: np.tanh(x),
    "log1p": lambda x, y: np.log1p(x),
    "arcsin": lambda x, y: np.arcsin(x),
    "cosh": lambda x, y: np.cosh(x),
    "hypot": np.hypot,
    "logaddexp": np.logaddexp,
    "power": lambda x, y: abs(x) ** y,
    "numbers": lambda x, y: 1 - 3 / x,
    "negated divisor": lambda x, y: x / -abs(y),
    "tail bound": lambda x, y: np.exp(-(x**2) / (2 * (abs(y) + abs(x) / 3))),
}


def box(rng, size=4000):
    """A quantity, and points within its limits. Many limits are 0 or equal, and some ranges have no end."""
    ends = np.where(rng.random((5, size)) < 0.5, rng.integers(-2, 3, (5, size)), rng.normal(size=(5, size)))
    floor, low, middle, high, ceiling = np.sort(ends, axis=0)
    floor[rng.random(size) < 0.2], ceiling[rng.random(size) < 0.2] = -np.inf, np.inf
    points = np.clip(low + (high - low) * rng.uniform(-0.3, 1.3, (20, size)), low, high)
    return Quantity(interval(middle, (low, high), (floor, ceiling), MODELS)), points


def inside(points, span):
    slack = 1e-12 * (1 + np.abs(points))
    return (span[0] <= points + slack) & (points - slack <= span[1])


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_limits_and_the_range_contain_the_true_value(name):
    rng, operation = np.random.default_rng(0), OPERATIONS[name]
    (x, xs), (y, ys) = box(rng), box(rng)
    result = operation(x, y)
    with np.errstate(all="ignore"):
        truth = operation(xs, ys)
        np.testing.assert_allclose(value(result), operation(value(x), value(y)), rtol=1e-14, atol=1e-15)
        defined = np.isfinite(truth)
        assert defined.mean() > 0.3
        assert inside(truth, limits(result))[defined].all()
        assert inside(truth, Rigorous().ranges.each_column(result.node))[defined].all()


def between(low, high):
    return Quantity(interval((low + high) / 2, (float(low), float(high)), (-10.0, 10.0)))


@pytest.mark.parametrize(
    ("result", "ends"),
    [
        (between(1, 2) - between(0, 5), (-4, 2)),
        (between(-1, 2) * between(-3, 1), (-6, 3)),
        (between(1, 2) / between(4, 8), (0.125, 0.5)),
        (between(1, 2) / between(0, 4), (0.25, np.inf)),
        (between(1, 2) / between(-1, 4), (-np.inf, np.inf)),
        (between(-3, 2) ** 2, (0, 9)),
        (between(-3, 2) ** 3, (-27, 8)),
        (abs(between(-3, -2)), (2, 3)),
        (np.sqrt(between(-1, 4)), (0, 2)),
        (between(-1, 4).within(0, 3), (0, 3)),
        (Quantity(interval([2.0, 3.0], ([1.0, 0.0], [4.0, 5.0]), (0, 9), MODELS)).min(), (0, 4)),
    ],
)
def test_the_limits_are_no_wider_than_rounding_makes_them(result, ends):
    low, high = limits(result)
    assert low <= ends[0] <= ends[1] <= high
    assert (low, high) == pytest.approx(ends, rel=1e-14, abs=1e-300)


@pytest.mark.parametrize(
    "misuse",
    [np.spacing, np.sum, float, bool, np.mean, lambda x: x >> 2, lambda x: bool(x == 1), lambda x: bool(x <= 1)],
)
def test_what_cannot_carry_limits_is_refused(misuse):
    with pytest.raises(TypeError):
        misuse(between(-1, 2))


def test_adding_in_place_makes_a_new_quantity():
    total = first = between(1, 2)
    total += between(3, 5)
    assert (limits(first), limits(total)) == ((1, 2), pytest.approx((4, 7)))


def test_a_chained_comparison_and_the_builtin_min_are_refused():
    with pytest.raises(TypeError, match="no truth value"):
        _ = 0 <= between(1, 2) <= 3
    with pytest.raises(TypeError, match="no truth value"):
        min(between(1, 2), 3)


@pytest.mark.parametrize("number", [1.0, np.float64(1), np.ones(())])
def test_a_number_on_the_left_of_a_comparison_moves_to_the_right(number):
    x = between(2, 4)
    found = [number <= x, number < x, number >= x, number > x]
    assert [one.relation for one in found] == [">=", ">", "<=", "<"]
    assert all(one.left is x and value(one.right) == 1 for one in found)
