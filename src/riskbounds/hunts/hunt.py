"""A whole hunt: its space, its search, and the confirmation of what that finds."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from random import Random

import numpy as np

from riskbounds.families import FAMILIES
from riskbounds.families.base import Family
from riskbounds.families.finite import Finite
from riskbounds.hunts.all_classes import judge_all
from riskbounds.hunts.confirming import Confirmer
from riskbounds.hunts.moves import Moves
from riskbounds.hunts.options import HuntOptions, space_of
from riskbounds.hunts.point import Point
from riskbounds.hunts.problems import Problems, family_of, law_of
from riskbounds.hunts.record import recorded
from riskbounds.hunts.result import HuntResult
from riskbounds.hunts.scoring import Hardness, Runs, Score, Scorer, passing_over, trouble
from riskbounds.hunts.search import CaseSearch, Task
from riskbounds.hunts.space import Case
from riskbounds.hunts.workers import Scoring, scoring, without_repeats
from riskbounds.populations.base import Law
from riskbounds.populations.config import KINDS
from riskbounds.samples.problem import Problem
from riskbounds.support.fingerprints import fingerprint
from riskbounds.support.options import Refused, require
from riskbounds.support.progress import progress, showing_progress
from riskbounds.support.ranges import Range
from riskbounds.support.tracking.watching import watching
from riskbounds.verdicts.claim import Claim

_LIBRARIES = ("riskbounds", "numpy", "scipy", "scikit-learn", "python-flint")
_MOST_COLUMNS = 64
_SAMPLED_N = 1000
"""How far a free n goes where no case is exact."""


class Hunt:
    """The search for a hard case of one claim.

    Making one raises ``Refused`` if the options do not fit the claim, or the space holds no learning problem.
    """

    def __init__(
        self,
        claim: Claim,
        options: HuntOptions,
        function: Callable[..., Case] | None,
        seed: int,
        level: float,
        vc_constant: float,
    ) -> None:
        require(["as_printed"], [options.as_printed] if options.as_printed else [], claim.errata, "version")
        claim = claim.errata[options.as_printed] if options.as_printed else claim
        self._claim = claim
        self._options = options
        self._level = level
        self.space = space = space_of(claim, options, function)
        require(["constant"], [options.constant] if options.constant else [], claim.constants, "constant")
        default = claim.parameters[options.constant].default if options.constant else 1
        has_positive_default = isinstance(default, int | float) and default > 0
        start = options.start or default
        if not (options.start or has_positive_default):
            raise Refused(["start"], None, f"{options.constant} has no positive default; give the value to search from")
        problems = Problems(space, options.draws, vc_constant)
        forecast = options.confirm / options.replicates / 2
        tested = {options.constant: options.refute} if options.constant and options.refute else {}
        self.scorer = Scorer(
            claim, problems, options.constant, start, options.replicates, forecast, level / 200, seed, tested
        )
        if not _may_be_exact(self.typical(0.5)) and space.free_n:
            space.n = Range(between=(1, _SAMPLED_N), whole=True, log=True)
        if not (space.ranges or space.free_law or space.free_class or isinstance(space.n, Range)):
            raise Refused(["n"], options.n, "the space has no range to search; give one as {between: [low, high]}")

    def typical(self, share: float) -> Runs:
        """Set up the case that has every number at this share of its range.

        If that is no learning problem, as with equal breaks, other shares are tried for the numbers that need not be
        whole.
        """
        space = self.space
        rng = Random(0)
        causes = []
        count = len(space.ranges)
        random_shares = np.random.default_rng(0).random((20, count))
        for shares in [np.full(count, share), np.linspace(0.1, 0.9, count), *random_shares]:
            numbers = tuple(span.at(share if span.whole else x) for span, x in zip(space.ranges, shares, strict=True))
            try:
                self._fit_free_parts(Point(numbers))
                point = Moves(space, rng).fresh()._replace(numbers=numbers)
                if isinstance(space.n, Range) and not space.free_n:
                    point = point._replace(n=int(space.n.at(share)))
                return self.scorer.runs(point, 2, 0)
            except (ValueError, ArithmeticError) as error:
                causes.append(trouble(error))
        where = "largest" if share == 1 else "middle"
        raise Refused(["claim"], self._claim.name, f"in the {where} case of the space, {causes[0]}")

    def _fit_free_parts(self, point: Point) -> None:
        """A free class lives on the given law, and a free law on the columns of a given matrix, in their setting."""
        space = self.space
        case = self.space.given_part(point)
        on = self._claim.on
        space.setting = on or "classification"
        columns = 0
        if space.free_class and not space.free_law:
            law = law_of(case["population"])
            space.setting = on or ("classification" if law.binary else "variable")
            columns = 0 if space.setting == "variable" else _columns_of(law, space.setting)
        elif space.free_law and "family" in case:
            family = family_of(case["family"])
            space.setting = _setting_of(family)
            if isinstance(family, Finite) and (family.losses or family.is_matrix) and family.breaks is None:
                space.points = len(family.rows[0])
                columns = 0 if space.setting == "regression" else space.points
        space.free_class &= space.setting != "variable"
        space.columns = range(columns, columns + 1) if columns else space.columns

    def run(self, cores: int = 1, record: Path | None = None) -> HuntResult:
        """Search, and confirm what is found. ``record`` is a file from which a search that was killed goes on."""
        options, scorer = self._options, self.scorer
        with watching(record is not None) as watch:
            scorer.weaker = self._direction() if options.constant else 1
            if options.all_classes:
                return judge_all(scorer, options, self._level)
            with scoring(scorer, cores, record is not None) as score:
                if record:
                    watch.note_mentions(self._claim, self.space)
                    search, by_ratio = recorded(self._searches, score, record, self._identity(), watch.states)
                else:
                    search, by_ratio = self._searches(score)
        with showing_progress(False), np.errstate(all="ignore"):
            findings = Confirmer(scorer, options, self._level).findings(search, by_ratio)
        if by_ratio:
            search.tally.trace += [(n, math.nan) for n, _ in by_ratio.tally.trace]
            search.tally.laws_in_ascents += by_ratio.tally.laws_in_ascents
        return HuntResult(scorer, str(self.space), findings, search.tally)

    def _searches(self, score: Scoring) -> tuple[CaseSearch, CaseSearch | None]:
        """Run the search, and a second one at the tested constant if the claim is not monotone in it.

        Sharpening the constant of such a claim does not lead to where it fails at the tested value.
        """

        def by_ratio(tasks: list[Task]) -> list[Score]:
            return score([task._replace(by_ratio=True) for task in tasks])

        if not self._options.constant:
            return self._search(without_repeats(score), stop_early=True), None
        first = self._search(score, stop_early=False)
        if not first.not_monotone:
            return first, None
        return first, self._search(without_repeats(by_ratio), stop_early=True)

    def _search(self, score: Scoring, stop_early: bool) -> CaseSearch:
        search = CaseSearch(self.space, self.scorer.seed, self._options.evaluations, score)
        for _ in progress(_Percent(search.run(stop_early)), f"Hunting {self._claim.name}", "%"):
            pass
        return search

    def _identity(self) -> str | None:
        """Return a fingerprint of all that the scores depend on, apart from files.

        The claim runs first, to import what it imports.
        """
        self.scorer.score(Moves(self.space, Random(0)).fresh(), 0)
        versions = list(map(version, _LIBRARIES))
        return fingerprint((self.scorer, self._options, KINDS.added(), FAMILIES.added(), versions)).digest

    def _direction(self) -> int:
        """Return 1 to move the constant upwards, or −1 if some cases get harder that way and none gets easier.

        Few cases can be afforded on replicates, so one of those counts only if the larger value violates the claim.
        """
        moves = Moves(self.space, Random(self.scorer.seed))
        falls = list[float]()
        tenth_of_budget = (self._options.evaluations or 3000) // 10
        for _ in range(min(max(tenth_of_budget, 10), 300)):
            with passing_over(), np.errstate(all="ignore"):
                runs = self.scorer.runs(moves.fresh(), 2, 0, rigorous=False)
                low, high = (runs.hardness(0.5, 100, self.scorer.constants(u)) for u in (-0.7, 0.7))
                self.space.second_law |= self.space.free_law and runs.reads_q
                telling = high and (high.violated or not runs.sampled)
                if low and high and telling and _fall(low, high):
                    falls.append(_fall(low, high))
            if len(falls) == 20 or max(falls, default=0) > 0:
                break
        return -1 if falls and max(falls) < 0 else 1


def _columns_of(law: Law, setting: str) -> int:
    """Return the number of columns of a free class on this law."""
    if setting == "losses" and law.support <= _MOST_COLUMNS and len(law.outcomes().y) <= _MOST_COLUMNS:
        return len(law.outcomes().y)
    if law.support > _MOST_COLUMNS or setting == "losses":
        raise ValueError(f"a free class needs a law on at most {_MOST_COLUMNS} points or outcomes; name a family")
    X = law.outcomes().X
    if not np.array_equal(X, np.arange(len(X))[:, None]):
        raise ValueError("without a family the law must be on the points 0, 1, 2, …; name a family")
    return len(X)


def _setting_of(family: Family) -> str:
    """Return the setting of a free law for this family. Under a real loss its labels are in [0, 1]."""
    if family.classifies or not isinstance(family, Finite):
        return "classification"
    if family.functions and family.loss == "zero_one":
        raise ValueError("a family of several classes needs a population, whose masses may be ranges")
    return "losses" if family.losses else "regression"


def _fall(low: Hardness, high: Hardness) -> float:
    """Return how much easier ``high`` is than ``low``, or 0 if they are alike.

    The guide jumps near 1 and at ties, so it serves only where there are no ratios.
    """
    fall = low.log_ratio - high.log_ratio
    if math.isfinite(fall):
        return fall if abs(fall) > 1e-9 else 0
    fall = low.guide - high.guide
    return fall if abs(fall) > 1e-6 else 0


def _may_be_exact(runs: Runs) -> bool:
    return not isinstance(runs.problem, Problem) or runs.problem.pair.discrete


@dataclass
class _Percent:
    """The shares of a search that are done, as a hundred steps."""

    shares: Iterator[float]

    def __len__(self) -> int:
        return 100

    def __iter__(self) -> Iterator[int]:
        shown = 0
        for share in self.shares:
            now = max(shown, int(100 * share))
            yield from range(shown, now)
            shown = now

    def __contains__(self, _: object) -> bool:
        return False
