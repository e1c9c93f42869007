"""A harder law for the class, the n and the free variables of a case. The claim is traced once, for many laws."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from riskbounds.formulas.ascent import ascend
from riskbounds.formulas.evaluators.floats import InFloats, OnManyLaws
from riskbounds.formulas.evaluators.ranges import stated_range
from riskbounds.formulas.quantity import Comparison
from riskbounds.hunts.guide import ON_MANY_LAWS, TIED, guide_of_ratio, guide_without_ratio, log_of_ratio
from riskbounds.hunts.point import Numbers, Point
from riskbounds.hunts.problems import Problems
from riskbounds.hunts.random_points import LEAST_MASS, chance, scaled
from riskbounds.support.arrays import Floats
from riskbounds.support.work import METER, Meter, charge
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.claim import Claim
from riskbounds.verdicts.premises import Premises
from riskbounds.verdicts.tracing import Assertion, Branching, assertions, formulas_of, meets

_ROUNDS = 16
_MICROSECONDS_OF_A_BATCH, _MOST_MICROSECONDS_OF_A_LAW = 600, 150
_MICROSECONDS_OF_A_TRACE, _MICROSECONDS_OF_A_GUIDE = 250, 25


class Climb(NamedTuple):
    """What an ascent from a case has given."""

    masses: Numbers = ()
    """Of each outcome under the hardest law. Empty if there was no ascent, or the claim said nothing on any law."""
    laws_tried: int = 0
    work: float = 0
    """In steps of about ten microseconds."""


def climb(claim: Claim, problems: Problems, point: Point, constants: dict[str, float], seed: int) -> Climb:
    """Look for the law under which the ratio of the sides is largest, from that of the point."""
    meter = Meter()
    token = METER.set(meter)
    try:
        with np.errstate(all="ignore"):
            masses, laws_tried = _hardest_law(claim, problems, point, constants, seed)
    except Exception:  # The claim cannot be traced on any law. A mistake in it is raised when the case is scored.
        masses, laws_tried = (), 0
    finally:
        METER.reset(token)
    return Climb(masses, laws_tried, meter.nanoseconds / 10_000)


def with_masses(point: Point, masses: Numbers, setting: str) -> Point:
    """Return the same case under the law with these masses of the outcomes. A second law stays as it is."""
    if setting != "classification":
        return point._replace(mass=scaled(list(masses)))
    totals, etas = [], []
    for zeros, ones, old_eta in zip(masses[::2], masses[1::2], point.eta, strict=True):
        totals.append(zeros + ones)
        etas.append(chance(ones / (zeros + ones)) if zeros + ones else old_eta)
    if point.test_mass:
        point = point._replace(test_eta=point.test_eta or point.eta)
    return point._replace(mass=scaled(totals), eta=tuple(etas))


def _hardest_law(
    claim: Claim, problems: Problems, point: Point, constants: dict[str, float], seed: int
) -> tuple[Numbers, int]:
    """Trace the claim and ascend. Return the masses of the hardest law, and the number of laws that were tried."""
    charge(_MICROSECONDS_OF_A_TRACE)
    problem, case = problems.on_any_law(point)
    arguments = case.get("at", {}) | constants

    def statement(cell: Cell) -> Any:
        charge(_MICROSECONDS_OF_A_TRACE)
        return claim(cell, **arguments)

    asserted = assertions(statement, problem, Branching(problem.evaluator), Premises())
    formulas = OnManyLaws(formulas_of(asserted))
    if not asserted or formulas.microseconds_of_a_law > _MOST_MICROSECONDS_OF_A_LAW:
        return (), 0
    setting = problems.space.setting
    start = _masses_of_outcomes(point, setting)
    as_cases = _with_mass_on_each_column(start, 2 if setting == "classification" else 1)

    def guides(laws: Floats) -> Floats:
        return hardest_guides(asserted, formulas.on(as_cases(laws)), len(laws))

    batch = formulas.batch(_MICROSECONDS_OF_A_BATCH)
    summit = ascend(guides, start[None], [problem.pair.atoms.outcome.tolist()], seed, _ROUNDS, batch)
    if summit.score == -np.inf:
        return (), summit.laws_tried
    return tuple(summit.law.tolist()), summit.laws_tried


def _masses_of_outcomes(point: Point, setting: str) -> Floats:
    """In classification, each point has an outcome with the label 0, and then one with the label 1."""
    masses = np.divide(point.mass, sum(point.mass))
    if setting != "classification":
        return masses
    eta = np.array(point.eta)
    return np.column_stack([masses * (1 - eta), masses * eta]).ravel()


def _with_mass_on_each_column(start: Floats, outcomes_of_a_column: int) -> Callable[[Floats], Floats]:
    """Each column of a case has some mass. One that a law leaves out gets the least, shared as it is at the start."""
    by_column = start.reshape(-1, outcomes_of_a_column)
    least = (LEAST_MASS * by_column / by_column.sum(axis=1, keepdims=True)).ravel()
    column = np.arange(len(start)) // outcomes_of_a_column
    same_column = np.equal.outer(column, column).astype(np.float64)

    def as_cases(laws: Floats) -> Floats:
        weights = laws + least * (laws @ same_column == 0)
        return weights / weights.sum(axis=1, keepdims=True)

    return as_cases


def hardest_guides(asserted: list[Assertion], in_floats: InFloats, count: int) -> Floats:
    """Return on each law the guide of the inequality that is hardest to meet, or NaN where none is asserted."""
    hardest = np.full(count, np.nan)
    for inequality, conditions in asserted:
        charge(_MICROSECONDS_OF_A_GUIDE)
        guides = _guides(inequality, in_floats)
        if conditions:
            guides = np.where(meets(conditions, in_floats), guides, np.nan)
        hardest = np.fmax(hardest, guides)
    return hardest


def _guides(inequality: Comparison, in_floats: InFloats) -> Floats:
    """Return the guide of one inequality on each law. It is NaN where a side has no value."""
    left = in_floats(inequality.left.node)[:, 0, 0]
    right = in_floats(inequality.right.node)[:, 0, 0]
    floor, ceiling = stated_range(inequality.left.node)
    if "<" in inequality.relation:
        small = left
        large = right
        is_vacuous = right >= ceiling
    else:
        small = right
        large = left
        is_vacuous = right <= floor
    log_ratios = log_of_ratio(small, large, ON_MANY_LAWS)
    guides = guide_of_ratio(small, large, log_ratios, is_vacuous, (floor, ceiling) == (0, 1), TIED, ON_MANY_LAWS)
    has_ratio = log_ratios > -np.inf
    if has_ratio.all():
        return guides
    without_ratio = np.where(np.isnan(large), np.nan, guide_without_ratio(small, ON_MANY_LAWS))
    return np.where(has_ratio, guides, without_ratio)
