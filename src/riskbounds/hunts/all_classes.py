"""Judge a claim on every class of functions on up to four equally likely points with fair labels.

Renaming the points, swapping the labels at some of them and reordering the functions leave the law as it is, and with
it the joint distribution of the cell's *invariants*. So where a claim reads nothing else, one class stands for its
whole orbit. Where it does, the orbit's other members are judged too, as far as the budget goes.
"""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, wraps
from itertools import accumulate, permutations, product
from typing import Any

import numpy as np

from riskbounds.hunts.confirming import Confirmer
from riskbounds.hunts.options import HuntOptions
from riskbounds.hunts.point import Point
from riskbounds.hunts.result import Coverage, Findings, HuntResult, Judged, Tally
from riskbounds.hunts.scoring import TIE, Score, Scorer, trouble
from riskbounds.hunts.search import Scored
from riskbounds.hunts.space import Space
from riskbounds.support.arrays import Ints
from riskbounds.support.progress import progress
from riskbounds.support.ranges import Range

Class = tuple[tuple[int, ...], ...]

_MOST_POINTS, _USUAL_SIZES, _USUAL_REARRANGED = 4, range(1, 5), 3000
_RISKS = {"risk", "risk_of", "estimation_error", "excess_risk", "L", "best_risk", "bayes_risk", "approximation_error"}
"""Fair labels make these constant."""
_INVARIANTS = (_RISKS - {"risk_of"}) | {
    *("n", "k", "at", "family", "convention", "margin", "vc_constant", "most_rademacher", "samples"),
    *("V", "log_size", "growth", "V_bound", "log_size_bound", "growth_bound"),
    *("train_error", "deviation", "absolute_deviation", "rademacher", "drawn_rademacher"),
    *("mean_deviation", "mean_rademacher", "rademacher_variance"),
    *("E", "P", "Var", "quantile", "largest", "least"),
}


@cache
def _orbits(points: int) -> Ints:
    """Return the least member of the orbit of each set of functions. A set is a number, with a bit for each."""
    rows = _functions(points)
    least = np.arange(2 ** len(rows))
    members = (least[:, None] >> np.arange(len(rows)) & 1).astype(np.float32)
    for order, flips in product(permutations(range(points)), rows):
        images = [rows.index(tuple(row[j] ^ flip for j, flip in zip(order, flips, strict=True))) for row in rows]
        least = np.minimum(least, members @ np.exp2(images, dtype=np.float32))
    return least.astype(np.int64)


def _functions(points: int) -> list[tuple[int, ...]]:
    """List all labellings of so many points."""
    return list(product((0, 1), repeat=points))


def _members(points: int, bits: int) -> Class:
    """Return the class that a set of bits stands for."""
    return tuple(row for i, row in enumerate(_functions(points)) if bits >> i & 1)


def classes(points: int) -> list[Class]:
    """Return one class of each orbit, the smallest first."""
    return sorted((_members(points, bits) for bits in np.unique(_orbits(points))[1:].tolist()), key=len)


def _orbit(functions: Class) -> int:
    """Return the number that names the orbit of a class."""
    points = len(functions[0])
    rows = _functions(points)
    return int(_orbits(points)[sum(1 << rows.index(row) for row in functions)])


class _Watched:
    """A cell that notes which of its attributes are read."""

    def __init__(self, cell: Any, read: set[str]) -> None:
        self.__cell, self.__read = cell, read

    def at(self, *arguments: Any, **options: Any) -> "_Watched":
        return _Watched(self.__cell.at(*arguments, **options), self.__read)

    def __getattr__(self, name: str) -> Any:
        self.__read.add(name)
        return getattr(self.__cell, name)


@dataclass(eq=False)
class _Survey:
    """What the cases that were judged have shown."""

    scorer: Scorer
    confirmer: Confirmer
    tally: Tally = field(default_factory=Tally)
    best: Scored | None = None
    nearest: Scored | None = None
    overlooked: Scored | None = None
    counterexample: Judged | None = None
    rows: list[dict[str, Any]] = field(default_factory=list)

    def judge(self, point: Point) -> None:
        """Judge one case, and keep it if it is the first counterexample or the hardest so far."""
        scorer = self.scorer
        record = self.best[1] if self.best else -math.inf
        try:
            judged = self.confirmer.judged(point, scorer.tested)
        except Exception as error:
            self.tally.add(point, Score(trouble=trouble(error)))
            return
        self.rows += judged.rows
        if judged.violated and not self.counterexample:
            self.counterexample = self.confirmer.judged(point, scorer.tested, re_evaluate=True)
        rough = scorer.score(point, len(self.tally.trace), record)
        self.tally.add(point, rough)
        if rough.exact and rough.value > record + 1000 * TIE:
            score = scorer.score(point, 0, max(record, rough.value - 0.05), rigorous=True).value
            self.best = (point, score) if score > record else self.best
        if judged.rows and (not self.nearest or rough.guide > self.nearest[1]):
            self.nearest = point, rough.guide
        largest_ratio = math.exp(self.overlooked[1]) if self.overlooked else 0
        if not scorer.constant and judged.rows and judged.ratio > largest_ratio:
            self.overlooked = point, math.log(judged.ratio)

    @property
    def findings(self) -> Findings:
        best = self.best or (self.nearest and (self.nearest[0], -math.inf))
        findings = self.confirmer.of_exact_case(*best) if best else Findings()
        return self.confirmer.completed(findings, self.counterexample, self.overlooked)

    @property
    def unsettled(self) -> str:
        """Why the cases that were judged are no proof, if they are not."""
        causes = {
            "some cases could not be judged": self.tally.troubles,
            "some cases were judged on replicates": any(row["method"] != "exact" for row in self.rows),
            "some cases are unresolved": any(row["verdict"] == "unresolved" for row in self.rows),
            "some irrational sides agree to all digits that were computed": any(row["tie"] for row in self.rows),
        }
        return " and ".join(cause for cause, applies in causes.items() if applies)

    @property
    def trivial(self) -> str:
        """Why no case could have failed, if that is so."""
        zero = [row["left"] == 0 and not row["log_left"] > -math.inf for row in self.rows]
        if all(zero):
            return "The left side is 0 in every case"
        if all(row["verdict"] == "vacuous" or is_zero for row, is_zero in zip(self.rows, zero, strict=True)):
            or_zero = ", or the left side is 0," if any(zero) else ""
            return f"The bound is vacuous{or_zero} in every case"
        return ""


def judge_all(scorer: Scorer, options: HuntOptions, level: float) -> HuntResult:
    """Judge every class, the smallest first. ``evaluations`` is the budget for those beyond one of each orbit."""
    read = set[str]()
    ever_read = set[str]()
    function = scorer.claim.function
    watched = wraps(function)(lambda cell, *positional, **named: function(_Watched(cell, read), *positional, **named))
    scorer = replace(scorer, claim=replace(scorer.claim, function=watched))
    survey = _Survey(scorer, Confirmer(scorer, options, level))
    sizes = _sizes(scorer.problems.space)
    title = scorer.claim.name
    open_orbits: dict[Class, list[int]] = {}
    kinds = [functions for points in range(1, _MOST_POINTS + 1) for functions in classes(points)]
    for functions, n in progress(list(product(kinds, sizes)), f"Every class, for {title}", "cases"):
        read.clear()
        survey.judge(_case(functions, n))
        ever_read |= read
        if read - _INVARIANTS:
            open_orbits.setdefault(functions, []).append(n)
    shapes, left_out = _affordable(open_orbits, options.evaluations or _USUAL_REARRANGED)
    for point in progress(list(_rearranged(open_orbits, shapes)), f"Other arrangements, for {title}", "cases"):
        if survey.counterexample:
            break
        survey.judge(point)
    space = _space(scorer, sizes)
    coverage = _coverage(survey, space, ever_read, left_out)
    return HuntResult(scorer, space, survey.findings, survey.tally, coverage)


def _case(functions: Class, n: int) -> Point:
    """Make the point of a class on equally likely points with fair labels."""
    return Point((), n, (1.0,) * len(functions[0]), (0.5,) * len(functions[0]), functions)


def _affordable(orbits: dict[Class, list[int]], budget: int) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Split the shapes, as numbers of points and functions, into those whose orbits the budget covers and the rest."""
    costs = Counter[tuple[int, int]]()
    for functions, sizes in orbits.items():
        points = len(functions[0])
        sets = int(np.count_nonzero(_orbits(points) == _orbit(functions)))
        costs[points, len(functions)] += (sets * math.factorial(len(functions)) - 1) * len(sizes)
    shapes = sorted(costs, key=costs.__getitem__)
    count = bisect(list(accumulate(costs[shape] for shape in shapes)), budget)
    return sorted(shapes[:count]), shapes[count:]


def _rearranged(orbits: dict[Class, list[int]], shapes: list[tuple[int, int]]) -> Iterator[Point]:
    """Yield the members of these orbits that have these shapes and were not judged yet."""
    for points, count in shapes:
        for functions in permutations(_functions(points), count):
            judged = _members(points, _orbit(functions))
            if judged != functions:
                yield from (_case(functions, n) for n in orbits.get(judged, ()))


def _coverage(survey: _Survey, space: str, read: set[str], left_out: list[tuple[int, int]]) -> Coverage:
    """Say whether the cases that were judged are a proof, and if not then why."""
    trivial = survey.trivial
    if trivial and read & _RISKS:
        return Coverage(False, f"{trivial}, and fair labels give every classifier the risk ½, so that proves nothing.")
    remark = f" {trivial}." if trivial else ""
    unsettled = survey.unsettled
    if unsettled:
        return Coverage(False, f"That is no proof, since {unsettled}.{remark}")
    declared = sorted({name for row in survey.rows for name in row["premises"].symmetric})
    if declared:
        remark += f" It relies on the declaration symmetric=True of {', '.join(declared)}."
    if not left_out:
        proved = bool(survey.rows) and not survey.counterexample
        return Coverage(proved, f"That is a proof for this space: {space}.{remark}")
    most = {
        points: min(count for its_points, count in left_out if its_points == points) - 1
        for points, _ in sorted(left_out)
    }
    limits = ", ".join(f"more than {count} on {points} point{'s' * (points > 1)}" for points, count in most.items())
    names = ", ".join(f"cell.{name}" for name in sorted(read - _INVARIANTS))
    return Coverage(
        False,
        f"That is no proof for all classes: {names} may depend on the order of the points or functions, or on which "
        f"label is which, and the budget does not cover all arrangements of so many functions: {limits}. "
        f"For the smaller classes it is a proof.{remark}",
    )


def _space(scorer: Scorer, sizes: range) -> str:
    """Describe the space that was gone through."""
    claim = scorer.claim
    words = f"all classes on up to {_MOST_POINTS} equally likely points with fair labels"
    if claim.whole_list:
        words += ", each as the only model"
    words += f"; n = {sizes[0]}"
    if len(sizes) > 1:
        words += f" to {sizes[-1]}"
    values = {name: parameter.default for name, parameter in claim.parameters.items()}
    values |= scorer.problems.space.given.get("at", {}) | scorer.tested
    return words + "".join(f"; {name} = {x}" for name, x in values.items())


def _sizes(space: Space) -> range:
    """Return the values of n at which every class is judged."""
    low, high = space.n.between if isinstance(space.n, Range) else (space.n or 1, space.n or 1)
    return _USUAL_SIZES if space.free_n else range(int(low), int(high) + 1)
