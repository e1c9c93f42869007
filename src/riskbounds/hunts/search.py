"""The search. It keeps the best case of each shape and each range of n, and changes these at random.

Cases are proposed a generation at a time and taken in in order, so the result does not depend on the number of cores.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter
from random import Random
from typing import NamedTuple

from riskbounds.hunts.climbing import Climb, with_masses
from riskbounds.hunts.moves import Moves
from riskbounds.hunts.point import Point
from riskbounds.hunts.result import Tally
from riskbounds.hunts.scoring import TIE, Score
from riskbounds.hunts.space import Space
from riskbounds.support.ranges import Range

USUAL_WORK, USUAL_EVALUATIONS = 1_000_000, 40_000
"""Unless it is given a number of evaluations, a search ends at the first of these."""
USUAL_SECONDS = USUAL_WORK / 100_000
_AFTERWARDS = 60_000
"""It then also ends after this much more work once it has a counterexample."""
_POLISHING = 0.7
"""From this share of the budget on, the search stays with its best cases."""
_ISLANDS = 3
"""A space with one shape of class is searched in so many parts, which do not mix."""
_DEEPER = (1, 20, 60, 200)
"""In a far tail a case is ranked by its exponent, not by the factor in front."""
_SHARE_OF_ASCENTS, _SHARE_IF_ONLY_THE_LAW = 0.25, 0.6
"""Of the work of a search with a free law; and of one in which nothing but the masses is free."""
_WORK_OF_AN_ASCENT = 600
_CASES_FOR_AN_ASCENT = 8
"""At least. Work that is reused is charged again, so an ascent may be dearer beside a case than it counts as."""
_GAIN = 1e-3
"""A smaller improvement does not count as progress."""
_NOISE, _MOST_NOISE = 1e-8, 1e-6
"""The score up to which a case in floats is taken for rounding: at first, and at most."""
_CLEARLY = 0.2
"""Once there is a violation, only a case that beats it by so much is verified at once."""
_LAST_CHECKS = 30

Niche = tuple[int, ...]
Scored = tuple[Point, float]


class Task(NamedTuple):
    """The arguments of one call of ``Scorer.score``."""

    point: Point
    step: int
    bar: float
    rigorous: bool = False
    by_ratio: bool = False
    climbs: bool = False


@dataclass
class _Ascents:
    """The account of a search's ascents, which keeps them to a share of its work."""

    share: float
    work: float = 0
    begun: int = 0
    traced: int = 0

    def affordable(self, all_work: float, cases: int) -> int:
        """Return how many may begin now. The share falls as the claim proves to be one that cannot be traced."""
        share = self.share * (self.traced + 1) / (self.begun + 1)
        usual_work = (self.work + _WORK_OF_AN_ASCENT) / (self.begun + 1)
        by_work = (share * all_work - self.work) / usual_work
        return int(min(by_work, cases / _CASES_FOR_AN_ASCENT - self.begun))

    def add(self, climb: Climb) -> None:
        self.work += climb.work
        self.begun += 1
        self.traced += climb.laws_tried > 0


@dataclass(eq=False, slots=True)
class _Elite:
    """The best case of one niche."""

    point: Point
    score: Score
    before: Point | None
    """What it is a change of."""
    island: int
    patience: int
    mark: float
    """Its guide when it last made progress."""
    rank: float
    """The lowest comes first."""
    cost: float
    failures: int = 0


class CaseSearch:
    """An evolutionary search over the cases of a space, which keeps the hardest ones for the confirmation."""

    def __init__(
        self, space: Space, seed: int, evaluations: int | None, score: Callable[[list[Task]], list[Score]]
    ) -> None:
        self._rng = Random(seed)
        self._space = space
        self._score = score
        self._evaluations = evaluations
        self._short = (evaluations or USUAL_EVALUATIONS) < 1000
        """A short search takes larger steps, and keeps fewer cases."""
        self._moves = Moves(space, self._rng, finest=-1.5 if self._short else -3.5)
        self._elites: dict[Niche, _Elite] = {}
        self._work = 0.0
        self._enough = float(USUAL_WORK)
        self._polishing = False
        self._ascents = _Ascents(_share_of_ascents(space))
        self._noise = _NOISE
        """Floating-point scores up to this have proved to be rounding, so such cases wait until the end."""
        self.exact_cases: dict[Niche, Scored] = {}
        """The hardest of each niche, in floating point."""
        self.best_exact: Scored | None = None
        """Its score is from the rigorous evaluation."""
        self.sampled_cases: list[tuple[Point, Score]] = []
        self.nearest: Scored | None = None
        """The case with the highest guide, for when none has a score."""
        self.suspects: dict[Point, None] = {}
        """The exact cases that seem to violate what is tested, in the order in which they were met."""
        self.best_overlooked: Scored | None = None
        self.not_monotone = False
        """Whether an exact case has shown that."""
        self.tally = Tally()

    def run(self, stop_early: bool) -> Iterator[float]:
        """Search, and yield the share that is done. ``stop_early`` ends it soon after a counterexample."""
        while self._done < 1:
            done = self._done
            yield done
            if done >= _POLISHING and not self._polishing:
                self._recall()
            self._generation(done)
            if stop_early and self._record > TIE:
                self._enough = min(self._enough, self._work + _AFTERWARDS)
        hardest_first = sorted(self.exact_cases.values(), key=lambda case: -case[1])
        for point, score in hardest_first[:_LAST_CHECKS]:
            if score > self._record + _NOISE or not self.best_exact:
                self._rigorous(point, score)

    @property
    def _done(self) -> float:
        if self._evaluations:
            return len(self.tally.trace) / self._evaluations
        return max(self._work / self._enough, len(self.tally.trace) / USUAL_EVALUATIONS)

    @property
    def _record(self) -> float:
        """The best score that the rigorous evaluation has given."""
        return self.best_exact[1] if self.best_exact else -math.inf

    def _generation(self, done: float) -> None:
        """Propose some cases, score them, and let each compete for its niche."""
        budget = self._evaluations or USUAL_EVALUATIONS
        spent = len(self.tally.trace)
        wanted = budget // 100 if self._evaluations else spent // 10
        are_cases_cheap = self._work < 200 * spent
        size = min(wanted, 32 if are_cases_cheap else 4)
        parents = self._parents(min(max(size, 2), budget - spent), done)
        ascents = self._ascents.affordable(self._work, spent)
        tasks, islands = list[Task](), list[int]()
        for step, parent in enumerate(parents, spent):
            point, island = self._child(parent)
            rival = self._elites.get((0, *self._shape(point), island))
            bar = rival.score.guide if rival else -math.inf
            tasks.append(Task(point, step, bar, climbs=len(tasks) < ascents))
            islands.append(island)
        scores = self._score(tasks)
        points = [self._scored_point(task, score) for task, score in zip(tasks, scores, strict=True)]
        self._verify(points, scores)
        for point, score, parent, island in zip(points, scores, parents, islands, strict=True):
            niche = (score.depth, *self._shape(point), island)
            self._record_case(point, score, niche)
            self._compete(point, score, parent, niche)

    def _child(self, parent: _Elite | None) -> tuple[Point, int]:
        """Return a change of the parent, or else a fresh case, with its island."""
        if parent:
            return self._moves.changed(parent.point, parent.before), parent.island
        point = self._moves.fresh()
        islands = 1 if self._short or point.functions else _ISLANDS
        return point, self._rng.randrange(islands)

    def _scored_point(self, task: Task, score: Score) -> Point:
        """Return the case that the score is of. An ascent, which is accounted for here, may have replaced its law."""
        if not task.climbs:
            return task.point
        self._ascents.add(score.climb)
        self._work += score.climb.work
        if not score.climb.masses:
            return task.point
        return with_masses(task.point, score.climb.masses, self._space.setting)

    def _shape(self, point: Point) -> tuple[int, ...]:
        """Describe a case by the size of its class, whether it has noise, and its range of n."""
        functions = len(point.functions)
        size_of_class = functions if functions < 4 else functions.bit_length() + 1
        shares = [self._space.ranges[j].share(point.numbers[j]) for j in self._space.of_family[:2]]
        thirds_of_options = [min(int(3 * share), 2) for share in shares]
        is_noisy = any(0 < eta < 1 for eta in point.eta)
        return point.columns, size_of_class, *thirds_of_options, is_noisy, self._range_of(point.n)

    def _range_of(self, n: int) -> int:
        """Number the range of n. Each spans a factor of 2, or of √2 for small n, or of 8 in a short search."""
        if self._short:
            return n.bit_length() // 3
        if n < 8:
            return (n * n).bit_length()
        return n.bit_length() + 3

    def _parents(self, count: int, done: float) -> list[_Elite | None]:
        """Draw parents by rank, and more often if they are cheap or have lately improved. None is a fresh start."""
        if not self._elites or done < (0.25 if self._short else 0.02):
            return [None] * count
        ranked = sorted(self._elites.values(), key=attrgetter("rank"))
        if self._polishing:
            greed = 1.6 + 1.5 * self._short
            fresh = 0.03
        else:
            greed = 0.7 + self._short
            fresh = 0.12
        weigh_cost = self._space.free_law or self._space.free_class
        weights = []
        for rank, elite in enumerate(ranked):
            expense = 1 + weigh_cost * elite.cost
            staleness = 1 + (3 * elite.failures / elite.patience) ** 2
            weights.append((rank + 2) ** -greed / expense / staleness)
        chosen = self._rng.choices(ranked, cum_weights=list(accumulate(weights)), k=count)
        return [None if self._rng.random() < fresh else elite for elite in chosen]

    def _verify(self, points: list[Point], scores: list[Score]) -> None:
        """Score a case again rigorously if it would be the first violation or a clear record, as rounding may do."""

        def worth_it(i: int) -> bool:
            bar = self._noise if self._record <= TIE else self._record + _CLEARLY
            return scores[i].exact and scores[i].value > bar

        candidates = [i for i in range(len(scores)) if worth_it(i)]
        for i in sorted(candidates, key=lambda i: -scores[i].value):
            if not worth_it(i):  # an earlier candidate has raised the bar
                continue
            rigorous = self._rigorous(points[i], scores[i].value)
            if not math.isclose(rigorous.value, scores[i].value, rel_tol=0.01):
                self._noise = max(self._noise, min(3 * scores[i].value, _MOST_NOISE))
                scores[i] = rigorous._replace(
                    work=scores[i].work, not_monotone=scores[i].not_monotone, climb=scores[i].climb
                )

    def _rigorous(self, point: Point, rough: float) -> Score:
        """Score a case rigorously, and keep it if it is the best so far. ``rough`` is its score in floats."""
        (score,) = self._score([Task(point, 0, rough - 0.05, rigorous=True)])
        self._work += score.work
        if score.exact and _beats(score.value, self.best_exact):
            self.best_exact = point, score.value
        self._note_overlooked(point, score)
        return score

    def _note_overlooked(self, point: Point, score: Score) -> None:
        if score.overlooked > -math.inf and _beats(score.overlooked, self.best_overlooked):
            self.best_overlooked = point, score.overlooked

    def _record_case(self, point: Point, score: Score, niche: Niche) -> None:
        """Count a case, and keep it wherever the confirmation may need it."""
        self.tally.add(point, score)
        self._work += score.work
        if score.exact and _beats(score.value, self.exact_cases.get(niche)):
            self.exact_cases[niche] = point, score.value
        if not score.exact and not math.isnan(score.value):
            self.sampled_cases.append((point, score))
        if _beats(score.guide, self.nearest):
            self.nearest = point, score.guide
        if score.exact and score.suspect:
            self.suspects[point] = None
        self._note_overlooked(point, score)
        self.not_monotone |= score.exact and score.not_monotone
        self._space.second_law |= self._space.free_law and score.reads_q

    def _compete(self, point: Point, score: Score, parent: _Elite | None, niche: Niche) -> None:
        """Let a case replace the best of its niche if its guide is higher."""
        held = self._elites.get(niche)
        if parent:
            parent.failures += 1
        if score.guide > (held.score.guide if held else -math.inf):
            new = _elite(point, score, parent.point if parent else None, niche)
            self._elites[niche] = new
            if held and score.guide < held.mark + _GAIN:
                new.failures = held.failures
                new.mark = held.mark
        elif held and held.failures > held.patience and not self._polishing:
            del self._elites[niche]  # it has settled, and makes room for a fresh start

    def _recall(self) -> None:
        """Begin the polishing. The best cases come back, also those that had made room."""
        self._polishing = True
        for niche, (point, score) in sorted(self.exact_cases.items(), key=lambda item: -item[1][1])[:10]:
            if niche not in self._elites or self._elites[niche].score.value < score:
                self._elites[niche] = _elite(point, Score(score, score, work=60, depth=niche[0]), None, niche)


def _share_of_ascents(space: Space) -> float:
    """Return the share of the work that goes to ascents, which move the masses and nothing else."""
    if not space.free_law:
        return 0
    has_free_labels = space.setting in ("variable", "regression")
    if space.free_class or space.ranges or isinstance(space.n, Range) or has_free_labels:
        return _SHARE_OF_ASCENTS
    return _SHARE_IF_ONLY_THE_LAW


def _elite(point: Point, score: Score, before: Point | None, niche: Niche) -> _Elite:
    free_numbers = len(point.numbers) + len(point.mass)
    patience = 25 + 12 * min(free_numbers, 8)
    rank = -score.guide / _DEEPER[score.depth]
    cost = (score.work / 60) ** 1.3
    return _Elite(point, score, before, niche[-1], patience, score.guide, rank, cost)


def _beats(score: float, best: Scored | None) -> bool:
    return score > best[1] if best else not math.isnan(score)
