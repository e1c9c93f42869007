"""The size, VC dimension and growth function of a model, and what the dimension says of signed Rₙ."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, exp, inf, log
from typing import Any, Self

import numpy as np

from riskbounds.families.listed import STEPS, Functions, search_dimension, search_labellings
from riskbounds.support.arrays import Floats, Ints

Between = tuple[Any, Any]
"""The least and the largest value that a count may have. Each is a whole number or infinite."""


@dataclass(frozen=True)
class ModelCapacity:
    """What is known of one model on its own domain, whatever the law.

    The fields hold what formulas give. The methods narrow that by the list of functions, and by what each of the
    three numbers says of the others.
    """

    dimension_between: Between = (0, inf)
    size_between: Between = (1, inf)
    growth_between: Callable[[int], Between] = lambda m: (1, inf)
    """It is asked only about more points than are known to be shattered."""
    list_functions: Callable[[], Functions | None] = lambda: None
    """Their values on some points, if they are few enough to list."""
    whole_domain: bool = True
    """Whether those points stand for the whole domain. If not, the list gives only lower bounds."""

    @classmethod
    def exactly(cls, dimension: Any, size: Any = inf, growth: Callable[[int], int] | None = None) -> Self:
        """Without ``growth``, the model has as many labellings as Sauer's lemma and its size allow."""
        count = growth or (lambda m: min(most_labellings(m, dimension), size))
        return cls((dimension, dimension), (size, size), lambda m: (own := count(m), own))

    def at_most(self, dimension: float, log_size: float) -> Self:
        """With these upper bounds too. The logarithm may have been rounded."""
        bits = log_size / log(2) + 1e-6
        size = int(exp(log_size + 1e-9)) if log_size < 700 else 1 << ceil(bits) if bits < inf else inf
        return replace(
            self,
            dimension_between=_both(self.dimension_between, (0, int(dimension) if dimension < inf else inf)),
            size_between=_both(self.size_between, (1, size)),
        )

    def dimension(self) -> Between:
        low, high = self.dimension_between
        if low < high and self._functions:
            low, high = self._with_list((low, high), search_dimension(self._functions, STEPS))
        if low > high:
            raise ValueError(f"the model shatters {low} points, but its VC dimension is said to be at most {high}")
        return low, high

    def size(self) -> Between:
        low, high = self.size_between
        if low < high and self._functions:
            low, high = self._with_list((low, high), (count := len(set(self._functions)), count))
        return (low, high) if self.dimension_between[1] else (1, 1)

    def growth(self, m: int) -> Between:
        """Until all functions are told apart, one more point can be chosen so as to give one more labelling."""
        shattered, most_shattered = self.dimension()
        if m <= shattered:
            return 1 << m, 1 << m
        low, high = self.growth_between(m)
        if low < high:
            fewest, most = self.size()
            least = min((1 << shattered) + m - shattered, fewest)
            low, high = _both((low, high), (least, min(most_labellings(m, most_shattered), most)))
        if low < high and self._functions:
            return self._with_list((low, high), search_labellings(self._functions, m, low, high, STEPS))
        return low, high

    @cached_property
    def _functions(self) -> Functions | None:
        return self.list_functions()

    def _with_list(self, known: Between, found: Between) -> Between:
        return _both(known, found if self.whole_domain else (found[0], inf))


def _both(first: Between, second: Between) -> Between:
    return max(first[0], second[0]), min(first[1], second[1])


def most_labellings(points: int, V: float, log_size: float = np.inf) -> int:
    """Of so many points: Σ C(points, i) over i ≤ V, or the number of functions if that is less."""
    total = term = 1
    for i in range(0 if V >= points else int(V)):
        term = term * (points - i) // (i + 1)
        total += term
    total = 1 << points if V >= points else total
    return min(total, int(np.exp(log_size) * (1 + 1e-12))) if log_size < 700 else total


def with_few_changes(points: int, changes: int) -> int:
    """The number of labellings of one or more points in a row that change their value at most so often."""
    return 2 * most_labellings(points - 1, changes)


def sauer(points: Ints, V: float) -> Floats:
    return np.array([most_labellings(count, V) for count in points.tolist()], dtype=np.float64)


def sauer_massart(n: int, V: Floats) -> Floats:
    """Massart's lemma on at most (en/V)ⱽ labellings."""
    V = np.minimum(V, n)
    return np.sqrt((V * (1 + np.log(n)) - V * np.log(np.maximum(V, 1))) / (2 * n))


def chaining(n: int, V: Floats) -> Floats:
    return 2.46 * np.sqrt(V / n)


def with_absolute_value(n: int, bound: Floats) -> Floats:
    """For any one f₀, sup |Z(f)| ≤ sup (Z(f) − Z(f₀)) + sup (Z(f₀) − Z(f)) + |Z(f₀)|."""
    return 2 * bound + 1 / np.sqrt(n)
