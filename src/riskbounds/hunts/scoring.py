"""How hard one case is on a claim.

A score is the logarithm of the ratio of the two sides, or of how much weaker than its start a constant must be made.
Either way a positive score is a violation. The search is led by floating-point evaluations, and what it reports
rests on rigorous ones.
"""

import math
from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from numbers import Real
from traceback import walk_tb
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from riskbounds.formulas import matrices
from riskbounds.formulas.answers import Answers
from riskbounds.formulas.printing import logarithm
from riskbounds.formulas.quantity import Comparison
from riskbounds.hunts.climbing import Climb, climb, with_masses
from riskbounds.hunts.guide import ON_ONE_LAW, TIED, guide_of_ratio, guide_without_ratio, log_of_ratio
from riskbounds.hunts.point import Point
from riskbounds.hunts.problems import FEWER_DRAWS, Problems
from riskbounds.samples.closed_form import AnyProblem
from riskbounds.samples.problem import Problem, TooManySamples
from riskbounds.statistics import own
from riskbounds.support.options import refusal
from riskbounds.support.work import METER, Meter
from riskbounds.verdicts.claim import Claim, Misuse
from riskbounds.verdicts.judge import Sides, verdict, verdict_in_floats
from riskbounds.verdicts.rows import inequalities

TIE = 1e-11
"""Sides whose logarithms are no further apart count as equal, which violates only a strict inequality."""
STRONGEST, WEAKEST = math.log(1e-4), math.log(1e4)
"""How far a constant is moved from its start."""
ROUNDING = 1e-14
"""The floats' error for each point of a sample. A tie at large n is thus no suspect, which would be slow to settle."""
HAIR = 1e-7
"""How closely the score of a constant is located."""
_NOISE = 1e-6
_GOLDEN = (5**0.5 - 1) / 2
"""Its multiples spread the values that are tried from step to step evenly."""
_VALUE_DECIMALS, _GUIDE_DECIMALS = 11, 9
"""Scores are rounded, or their last bits, which depend on the processor, would rank cases that are equally hard."""
_DEPTHS = (25, 80, 250)
_CASE, _RUN, _RIGOROUS = 20, 10, 8
"""The work of setting up a case and of each run of the claim, and how many times dearer both are if it is rigorous.
Real losses double it."""


class Score(NamedTuple):
    """What one case has shown of the claim."""

    value: float = math.nan
    """NaN if the claim said nothing that could fail, or if the constant is no harder to meet than was asked."""
    guide: float = math.nan
    """What the search climbs. It orders the cases that have no value too. NaN if the claim is silent."""
    exact: bool = True
    work: float = 0
    """In steps of about ten microseconds."""
    trouble: str = ""
    """Why the case was passed over."""
    depth: int = 0
    """The order of magnitude of the sides, roughly. Far tails are searched apart from the rest."""
    suspect: bool = False
    """Whether the claim seems to fail at the constants that are tested."""
    not_monotone: bool = False
    """Whether a value of the constant that should be weaker was seen to be harder to meet."""
    overlooked: float = -math.inf
    """The logarithm of a larger ratio that the search does not climb, as its bound is vacuous or its sides tie."""
    reads_q: bool = False
    climb: Climb = Climb()
    """The ascent that came first, if any. If it has masses, the score is that of the case under them."""


class Hardness(NamedTuple):
    """How close one run of a claim comes to failing, at the inequality that is hardest to meet."""

    log_ratio: float
    guide: float
    violated: bool
    depth: int = 0
    suspect: bool = False
    """Whether some inequality is violated, or is strict and has sides that floats cannot tell apart."""
    largest: float = -math.inf
    """The largest logarithm of a ratio, over all inequalities, with the vacuous ones and the ties."""


_SILENT = Hardness(math.nan, math.nan, False)


@dataclass(eq=False)
class Scorer:
    """Scores the points of a space on one claim."""

    claim: Claim
    problems: Problems
    constant: str | None
    start: float
    replicates: int
    forecast: float
    """Replicates are scored by the limits that so many times as many would have."""
    level: float
    seed: int
    tested: dict[str, float]
    """The constant to which a counterexample is wanted, unless it is to the claim as stated."""
    weaker: int = 1
    """1 if the claim tends to get weaker as the constant grows, and −1 if stronger."""

    def value_of_constant(self, score: float) -> float:
        """Return the start, made weaker by the factor exp(score)."""
        return self.start * math.exp(self.weaker * score)

    @property
    def tested_value(self) -> Any:
        """The value of the constant to which a counterexample is wanted."""
        return self.tested.get(str(self.constant), self.claim.parameters[str(self.constant)].default)

    @property
    def tested_score(self) -> float:
        """The score from which a case violates what is tested. Infinite for a constant that is not positive."""
        if not self.constant:
            return TIE
        value = self.tested_value
        if not (isinstance(value, Real) and float(value) > 0):
            return math.inf
        return self.weaker * math.log(float(value) / self.start)

    def score(
        self,
        point: Point,
        step: int,
        bar: float = -math.inf,
        rigorous: bool = False,
        by_ratio: bool = False,
        climbs: bool = False,
    ) -> Score:
        """Score one case. The least constant is worked out only if its score is above ``bar``, and ``by_ratio`` keeps
        the constant fixed.

        With ``climbs``, an ascent first replaces the law of the case.
        """
        if not climbs:
            return self._score(point, step, bar, rigorous, by_ratio)
        constants = self.tested
        if self.constant and not by_ratio:  # a law beats the bar if it violates the claim at that value
            constants = self.constants(max(bar, STRONGEST))
        ascent = climb(self.claim, self.problems, point, constants, abs(self.seed) + step)
        if ascent.masses:
            point = with_masses(point, ascent.masses, self.problems.space.setting)
        return self._score(point, step, bar, rigorous, by_ratio)._replace(climb=ascent)

    def _score(self, point: Point, step: int, bar: float, rigorous: bool, by_ratio: bool) -> Score:
        """Score the case under its own law. One that cannot be judged gets a score without a value."""
        runs = None
        try:
            with np.errstate(all="ignore"):
                runs = self.runs(point, self.replicates, self.seed + step, rigorous)
                if self.constant and not by_ratio:
                    score = self._of_constant(runs, step, bar + 10**-_GUIDE_DECIMALS)
                else:
                    score = self._of_ratio(runs)
            value = score.value if rigorous else round(score.value, _VALUE_DECIMALS)
            guide = round(score.guide, _GUIDE_DECIMALS)
            return score._replace(value=value, guide=guide, exact=not runs.sampled, reads_q=runs.reads_q)
        except TooManySamples:
            return Score(work=runs.work if runs else _CASE)
        except Exception as error:
            if runs is None:
                return Score(work=_CASE, trouble=trouble(error))
            return Score(work=runs.work, trouble=trouble(error), reads_q=runs.reads_q)

    def _of_ratio(self, runs: "Runs") -> Score:
        """Score a case by the ratio of the sides, at the constants that are tested."""
        hardness = runs.hardness(self.level, self.forecast, self.tested) or _SILENT
        value = hardness.log_ratio
        if runs.rigorous and not hardness.violated:
            value = min(value, 0)
        overlooks_a_ratio = hardness.largest <= _NOISE and not hardness.largest <= value
        score = Score(value, hardness.guide, work=runs.work, depth=hardness.depth, suspect=hardness.suspect)
        if overlooks_a_ratio:
            return score._replace(overlooked=round(hardness.largest, _GUIDE_DECIMALS))
        return score

    def _of_constant(self, runs: "Runs", step: int, bar: float) -> Score:
        """Score a case by the weakest value of the constant at which the claim fails.

        The claim need not be monotone. So floats also try the value that is tested and, until some value has failed, a
        stronger one that changes from case to case.
        """
        measured = dict[float, Hardness]()
        tested = self.tested_score

        def hardness(u: float) -> Hardness | None:
            at_u = runs.hardness(self.level, self.forecast, self.tested if u == tested else self.constants(u))
            measured[u] = at_u or _SILENT
            return at_u

        value, guide = critical(hardness, bar, 50 if runs.rigorous else 10)
        work = runs.work
        top = tested if 0 < tested < WEAKEST else 0
        roving = STRONGEST + (top - STRONGEST) * (step * _GOLDEN % 1)
        has_failed = not math.isnan(value)
        if runs.rigorous:
            others = [] if has_failed else [tested]
        elif has_failed or bar >= STRONGEST:
            others = [tested]
        else:
            others = [tested, roving]
        for u in others:
            with passing_over():
                at_u = measured.get(u) or hardness(u)
                if at_u and at_u.violated and bar < u < math.inf and not value >= u:
                    value, guide = critical(hardness, u, 10)
        rising = [measured[u] for u in sorted(measured) if u < math.inf]
        not_monotone = any(weaker.largest > stronger.largest + _NOISE for stronger, weaker in pairwise(rising))
        return Score(value, guide, work=work, suspect=measured.get(tested, _SILENT).suspect, not_monotone=not_monotone)

    def constants(self, score: float) -> dict[str, float]:
        """Return the keyword argument that gives the constant its value at this score."""
        return {str(self.constant): self.value_of_constant(score)}

    def runs(self, point: Point, replicates: int, seed: int, rigorous: bool = True) -> "Runs":
        """Set up the problem of a point, on which the claim can then be run several times."""
        problem, case = self.problems.of(point, replicates, seed, rigorous)
        return Runs(self.claim, problem, case, rigorous)


@dataclass(eq=False)
class Runs:
    """Runs of a claim on one case, which share its samples."""

    claim: Claim
    problem: AnyProblem
    case: dict[str, Any]
    rigorous: bool
    sampled: bool = False
    runs: int = 0
    _details: dict[Any, Any] = field(default_factory=dict)
    _meter: Meter = field(default_factory=Meter)

    @property
    def work(self) -> float:
        """What the runs so far have cost, in steps of about ten microseconds."""
        real = isinstance(self.problem, Problem) and not self.problem.pair.binary
        overhead = (_CASE + _RUN * self.runs) * (1 + real) * (_RIGOROUS if self.rigorous else 1)
        in_closed_form = 0 if isinstance(self.problem, Problem) else self.problem.n / 50
        return overhead + (in_closed_form + self._meter.nanoseconds / 10_000) * (1 + self.rigorous)

    @property
    def reads_q(self) -> bool:
        """Whether the claim has read the second law."""
        return isinstance(self.problem, Problem) and self.problem.pair.has_shown_q

    def statement(self, constants: dict[str, float]) -> Any:
        """Return the claim as a function of a cell alone, with the case's free variables and these constants."""
        return partial(self.claim, **self.case.get("at", {}) | constants)

    def hardness(
        self, level: float, forecast: float, constants: dict[str, float], in_floats: bool = False
    ) -> Hardness | None:
        """Run the claim once, and return None if it asserts nothing.

        With ``in_floats``, floats alone decide, even on rigorous samples.
        """
        self.runs += 1
        more = forecast, 1 if self.rigorous else FEWER_DRAWS
        answers = Answers(self.problem.evaluator.rough if in_floats else self.problem.evaluator)
        token = METER.set(self._meter)
        try:
            asserted = inequalities(
                self.statement(constants), self.problem, level, more, self._details, answers=answers
            )
            measured = [_hardness(inequality, self.problem.n) for inequality, _ in asserted]
        finally:
            METER.reset(token)
        self.sampled |= any(sampled for _, sampled in asserted)
        if len(measured) < 2:
            return measured[0] if measured else None
        hardest = max(measured, key=lambda each: (each.violated, not math.isnan(each.log_ratio), each.guide))
        return hardest._replace(
            suspect=any(hardness.suspect for hardness in measured),
            largest=max(hardness.largest for hardness in measured),
        )


def _hardness(inequality: Comparison, n: int) -> Hardness:
    """Measure how close one inequality comes to failing."""
    sides = Sides(inequality)
    law = sides.law
    rigorous = law.is_rigorous
    word = verdict(inequality) if rigorous else verdict_in_floats(sides, TIE)
    if rigorous:
        sides.refine()
    small, large = sides.floats()
    violated = word == "violated"
    if rigorous and min(small, large) >= 0 and not sides.is_estimated:
        log_ratio = logarithm(law, sides.small) - logarithm(law, sides.large)
    else:
        log_ratio = log_of_ratio(small, large, ON_ONE_LAW)
    look_equal = math.isclose(small, large, rel_tol=max(TIE, ROUNDING * n))
    suspect = sides.is_strict if look_equal else violated
    cannot_fail = sides.is_of_impossible_event and sides.is_upper_bound and large >= 0
    if cannot_fail or not log_ratio > -math.inf:
        log_ratio = math.nan if sides.is_of_impossible_event or small == large else -math.inf
        return Hardness(log_ratio, guide_without_ratio(small, ON_ONE_LAW), violated, 0, suspect)
    is_vacuous = word == "vacuous"
    is_chance = min(small, large) > 0.5 and sides.quick_range == (0, 1)  # the range matters only near 1
    guide = guide_of_ratio(small, large, log_ratio, is_vacuous, is_chance, TIE if rigorous else TIED, ON_ONE_LAW)
    if is_vacuous:
        return Hardness(math.nan, guide, False, 0, suspect, log_ratio)
    depth = bisect(_DEPTHS, -ON_ONE_LAW.log(abs(large)))
    return Hardness(log_ratio, guide, violated, depth, suspect, log_ratio)


def critical(hardness: Callable[[float], Hardness | None], bar: float, steps: int) -> tuple[float, float]:
    """Find how weak a constant can be made while the claim is still seen to fail, as a score and a guide.

    The first guess is that the bound is in proportion to it. Then it is bisection, or the secant where that does well.
    """
    low = max(bar, STRONGEST)
    first = hardness(low)
    if not first:
        return math.nan, math.nan
    if not first.violated:
        if bar >= STRONGEST:
            return math.nan, -math.inf
        usual = hardness(0)
        plays_no_part = not usual or not abs(first.guide - usual.guide) > 0.01
        return math.nan, 2 * STRONGEST + min(first.guide, 0) - 10 * plays_no_part
    high = math.inf
    above = first.log_ratio
    below = math.nan
    stride = 0.02
    for step in range(steps):
        if high < math.inf:
            secant = math.isfinite(above - below) and below < above and step % 3 == 2
            share = min(max(above / (above - below), 0.01), 0.99) if secant else 0.5
            u = low + (high - low) * share
        elif step == 0 and HAIR < above < WEAKEST - low:
            u = low + above - HAIR
        elif low > -3:
            stride *= 4
            u = min(low + stride, WEAKEST)
        else:
            u = low / 3
        at_u = hardness(u)
        if at_u and at_u.violated:
            if abs(at_u.log_ratio / HAIR - 1) < 0.1:
                return u + at_u.log_ratio, u + at_u.log_ratio
            low, above = u, at_u.log_ratio
        else:
            high = u
            below = at_u.log_ratio if at_u else math.nan
        if low >= WEAKEST or high - low < HAIR:
            break
    return low, low


@contextmanager
def passing_over() -> Iterator[None]:
    """Leave the block if its case cannot be judged. A mistake in the claim is still raised."""
    try:
        yield
    except Exception as error:
        trouble(error)


def trouble(error: Exception) -> str:
    """Say why a case is passed over. A mistake in the claim itself is raised again."""
    files = [frame.f_code.co_filename for frame, _ in walk_tb(error.__traceback__)]
    in_statistic = own.__file__ in files
    if isinstance(error, IndexError) and matrices.__file__ in files and "out of bounds" in str(error):
        return f"the claim asks for an outcome, a function or a model that the case does not have ({error})"
    if isinstance(error, Misuse) or not (in_statistic or isinstance(error, ValueError | ArithmeticError)):
        raise error
    words = str(refusal(error) if isinstance(error, ValidationError) else error)
    if isinstance(error, ValueError):
        return words
    return f"{type(error).__name__}: {words}"
