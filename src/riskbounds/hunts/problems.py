"""A case of a hunt as a learning problem."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, TypeGuard

import numpy as np

from riskbounds import families
from riskbounds.families.base import Family
from riskbounds.families.finite import Finite, Variable
from riskbounds.formulas.counting import placements
from riskbounds.formulas.on_law import Rigorous, Rough
from riskbounds.hunts.point import Point, Rows
from riskbounds.hunts.random_points import LEAST_MASS
from riskbounds.hunts.reuse import Reused, frozen
from riskbounds.hunts.space import LARGEST_N, Case, Space
from riskbounds.lecture.examples import as_example
from riskbounds.populations.base import Law, Outcomes, Partition
from riskbounds.populations.config import parse_population
from riskbounds.populations.lattice import Weighted
from riskbounds.populations.outcomes import OnOutcomes
from riskbounds.samples.any_law import FamilyOnAnyLaw
from riskbounds.samples.closed_form import AnyProblem
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.problem import ENUMERATE_UP_TO, Problem
from riskbounds.support.arrays import LARGEST_SAMPLE, Floats, Ints, as_integer
from riskbounds.support.lazy import cached_property
from riskbounds.support.options import Refused
from riskbounds.support.ranges import Range

_MOST_POINTS_REUSED, _FEW_SAMPLES = 64, 500
FEWER_DRAWS = 10
"""A floating-point evaluation makes so many times fewer sign draws, and forecasts the limits that all would give."""


class _UncheckedPoints(Weighted):
    """The points 0, 1, 2, …, from numbers that need no checking."""

    name = "points"

    def __init__(self, mass: tuple[float, ...], eta: tuple[float, ...]) -> None:
        X, point, y = _first_points(len(mass))
        total = sum(mass)
        pairs = zip(mass, eta, strict=True)
        masses = np.array([weight * share for weight, mean in pairs for share in (1 - mean, mean)])
        self._parts = Partition(X, masses[1::2], masses[::2], total)
        self._outcomes = Outcomes(X, point, y, masses / total, None, y)
        self.support = len(mass)

    def outcomes(self, cuts: Floats | None = None) -> Outcomes:
        return self._outcomes


class _UncheckedOutcomes(OnOutcomes):
    """Outcomes at whole points, from numbers that need no checking."""

    name = "outcomes"

    def __init__(self, kind: str, mass: Any, x: Any = None, y: Any = None, test_mass: Any = None) -> None:
        labels = np.array(y or range(len(mass)), np.float64)
        points = sorted(set(x or [0]))
        self.binary = {0, 1}.issuperset(y or range(len(mass)))
        self._outcomes = Outcomes(
            np.array(points, np.float64)[:, None],
            np.array(list(map(points.index, x or [0] * len(mass)))),
            labels.astype(np.int64) if self.binary or not y else labels,
            np.divide(mass, sum(mass)),
            None,
            labels,
            test_mass and np.array(test_mass),
        )

    @cached_property
    def _parts(self) -> Partition:
        """Its masses are floats, with no fractions behind them."""
        return replace(super()._parts, fractions=None)


class _PooledOnAnyLaw(FamilyOnAnyLaw):
    """Floats, unlike the bounds of a proof, can do with samples that pool the outcomes on which all losses agree."""

    least_detail = FamilyOnLaw.least_detail


def _unchecked_law(point: Point, setting: str) -> Law:
    """Make the free law of a point, in floats alone."""
    if setting == "classification" and not point.test_mass:
        return _UncheckedPoints(point.mass, point.eta)
    return _UncheckedOutcomes(**point.population(setting))


def _is_plainly_on_points(population: Any) -> bool:
    """Tell whether this is surely a valid population of the kind ``points``, with some mass on each of a few points."""
    if not isinstance(population, dict) or population.get("kind") != "points":
        return False
    eta = population.get("eta")
    if population.keys() - {"kind", "eta", "mass"} or not _are_plain_numbers(eta):
        return False
    mass = population.get("mass", [1] * len(eta))
    if not _are_plain_numbers(mass) or not 0 < len(eta) == len(mass) <= _MOST_POINTS_REUSED:
        return False
    return all(0 <= mean <= 1 for mean in eta) and all(LEAST_MASS <= weight <= 1 / LEAST_MASS for weight in mass)


def _are_plain_numbers(values: Any) -> TypeGuard[list[float]]:
    return isinstance(values, list) and all(type(value) in (int, float) for value in values)


@cache
def _first_points(count: int) -> tuple[Floats, Ints, Ints]:
    """Return the points 0, 1, 2, …, with the point and the label of each of their outcomes."""
    point, y = np.divmod(np.arange(2 * count), 2)
    return np.arange(count, dtype=np.float64)[:, None], point, y


_ANY_MATRIX = {
    "classification": Finite(functions=((0,),), exact_vc=True),
    "losses": Finite(losses=((0,),)),
    "regression": Finite(functions=((0,),), loss="square"),
}
_VARIABLE = Variable()


@lru_cache(maxsize=4096)
def _unchecked_family(rows: Rows, sizes: tuple[int, ...], setting: str) -> Finite:
    """Make the free class of a point, from a matrix that needs no checking."""
    members = Point(functions=rows, sizes=sizes).members
    return _ANY_MATRIX[setting].model_copy(
        update={"losses" if setting == "losses" else "functions": rows, "members": members}
    )


def law_of(given: Any) -> Law:
    """Return the law that a case's ``population`` stands for."""
    if isinstance(given, Law):
        return given
    law = parse_population(given).law()
    law.name = given["kind"]
    return law


def family_of(given: Any) -> Family:
    """Return the family that a case's ``family`` stands for. Without one there is one function, whose loss is y."""
    if given is None:
        family: Family = _VARIABLE
    elif isinstance(given, Family):
        family = given
    else:
        family = families.from_config(given)
    if family.unbound:
        raise Refused(["family"], str(family), "a hunt needs a class that is fixed by its options")
    return family


@dataclass(eq=False)
class Problems:
    """Makes the learning problem of each point of a space."""

    space: Space
    draws: int
    vc_constant: float

    @cached_property
    def exact_only(self) -> bool:
        """Where the law, the class or n is free there are enough exact cases, so all others are left out."""
        return self.space.free_law or self.space.free_class or self.space.free_n

    @property
    def _limit_in_floats(self) -> int:
        """The most samples that are enumerated. A search keeps to quick cases, if there are enough of them."""
        if not self.exact_only:
            return ENUMERATE_UP_TO
        n = self.space.n
        return int(max(LARGEST_N, n.between[1] if isinstance(n, Range) else n or 0)) // 100 + 1

    def of(self, point: Point, replicates: int, seed: int, rigorous: bool = True) -> tuple[AnyProblem, Case]:
        """Return the problem of a point with its case, of which floats leave out a free law and class.

        Raises a ``ValueError`` if it is no learning problem.
        """
        case = self.space.case(point) if rigorous else self.space.given_part(point)
        n = point.n or as_integer(case["n"], "n", 1, LARGEST_SAMPLE)
        if "example" in case:
            return as_example(case["example"]).problem(n, Rigorous if rigorous else Rough), case
        if rigorous:
            pair = FamilyOnLaw(law_of(case["population"]), family_of(case.get("family")))
            pair.admit()
        else:
            pair = self._pair_in_floats(point, case, n)
        return self._problem(pair, case, n, replicates, seed), case

    def on_any_law(self, point: Point) -> tuple[Problem, Case]:
        """Return the problem and the case for a free law whose masses are left open.

        A label that the point's law rules out may get mass only if the samples are then still few.
        """
        case = self.space.given_part(point)
        n = point.n or as_integer(case["n"], "n", 1, LARGEST_SAMPLE)
        if self.space.setting == "classification" and placements(n, 2 * point.columns) <= _FEW_SAMPLES:
            point = point._replace(eta=(0.5,) * point.columns, test_eta=point.test_eta or point.eta)
        pair = self._pair_in_floats(point, case, n, _PooledOnAnyLaw)
        return self._problem(pair, case, n, replicates=0, seed=0), case

    def _problem(self, pair: FamilyOnLaw, case: Case, n: int, replicates: int, seed: int) -> Problem:
        """Make the problem of this pair, and note the model in the case if there is a choice."""
        rigorous = pair.evaluator.is_rigorous
        models = pair.family.models(int(min(n, pair.law.support)))
        k = None if self.space.whole_list else min(case.get("k") or models, models)
        if k and (models > 1 or "k" in case):
            case["k"] = k
        return Problem(
            pair,
            n,
            k,
            pair.law.name,
            seed,
            replicates,
            draws=self.draws if rigorous else max(self.draws // FEWER_DRAWS, 2),
            enumerate_up_to=ENUMERATE_UP_TO if rigorous else self._limit_in_floats,
            vc_constant=self.vc_constant,
            exact_only=self.exact_only and pair.discrete,
        )

    def _pair_in_floats(self, point: Point, case: Case, n: int, kind: type[FamilyOnLaw] = FamilyOnLaw) -> FamilyOnLaw:
        """Make the pair of a case, with what earlier cases found of this class on these outcomes."""
        law = self._law_in_floats(point, case)
        key: Hashable
        if point.functions:
            key = point.rows, point.sizes, self.space.setting
            family: Family = _unchecked_family(*key)
        else:
            key = "the only one" if self.space.has_fixed_family else frozen(case.get("family"))
            family = self._reused.family(key, case.get("family"), family_of)
        if law.support > _MOST_POINTS_REUSED:
            pair = kind(law, family, evaluator=Rough)
            pair.admit()
            return pair
        pair = kind(law, family, None, self._reused.caches((key, _outcomes_of(law)), n), Rough)
        if not (point.mass and point.functions):
            pair.cache("family").once("admitted", pair.admit)
        return pair

    def _law_in_floats(self, point: Point, case: Case) -> Law:
        """Return the law of a case. Floats need no exact masses, which are dear to work out for each new law."""
        if point.mass:
            return _unchecked_law(point, self.space.setting)
        population = case["population"]
        if self.space.has_fixed_population:
            return self._reused.law(population, law_of)
        if _is_plainly_on_points(population):
            eta = tuple(population["eta"])
            return _UncheckedPoints(tuple(population.get("mass", [1] * len(eta))), eta)
        return law_of(population)

    @cached_property
    def _reused(self) -> Reused:
        return Reused()


def _outcomes_of(law: Law) -> Hashable:
    """Make a key that is equal for laws on the same outcomes, whatever their masses."""
    if type(law) is _UncheckedPoints:
        return law.support
    outcomes = law.outcomes()
    return outcomes.X.shape, outcomes.X.tobytes(), outcomes.point.tobytes(), tuple(outcomes.y.tolist())
