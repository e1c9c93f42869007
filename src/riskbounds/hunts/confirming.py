"""From what a search has seen to what may be reported.

The search sees floats and estimates, and may be fooled by them. Only the engine can call a case a violation: an exact
one after an exact re-evaluation, and any other on replicates that the search has not seen.
"""

import math
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, repeat

from riskbounds.hunts.options import HuntOptions
from riskbounds.hunts.point import Point
from riskbounds.hunts.result import Findings, Judged
from riskbounds.hunts.scoring import HAIR, ROUNDING, STRONGEST, WEAKEST, Runs, Scorer, passing_over
from riskbounds.hunts.search import CaseSearch, Scored
from riskbounds.hunts.shrinking import shrunk, size
from riskbounds.support.seeds import derive_seed
from riskbounds.verdicts.rows import judge

_SUSPECTS, _NOISY_SHRINKS, _GRID = 20, 4, 127
_SAME_SCORE, _SIMPLIFYING_WORK = 1e-6, 50_000
_PLAY_OFF, _PLAY_OFF_WORK = 8, 200_000
_EXACT_GAPS, _SAMPLED_GAPS = (0.02, 0.04, 0.08, 0.16, 0.32, 0.7), (0.1, 0.3, 0.9, 2.7)
"""Between the logarithms of the values of a constant that are tried on a witness. The last gap is repeated."""


class Confirmer:
    """Judges the cases of a search.

    The j-th judgement on replicates has fresh ones, and the share 1/(j(j + 1)) of the level.
    """

    def __init__(self, scorer: Scorer, options: HuntOptions, level: float) -> None:
        self._scorer = scorer
        self._options = options
        self._level = level
        self._turn = 1

    def findings(self, search: CaseSearch, by_ratio: CaseSearch | None = None) -> Findings:
        """Confirm what a search has seen. ``by_ratio`` has searched at a fixed constant.

        The result is never worse than the best exact case.
        """
        scorer, counterexample = self._scorer, None
        best = search.best_exact
        small = self._smallest_violation(search, by_ratio)
        if small:
            counterexample = self.judged(small, scorer.tested, re_evaluate=True)
            bar = scorer.tested_score - 10 * HAIR if scorer.tested_score < math.inf else -math.inf
            score_of_small = scorer.score(small, 0, bar, rigorous=True).value
            if score_of_small > (best[1] if best else -math.inf):
                best = small, score_of_small  # shrinking has made it worse still
        findings = self.of_exact_case(*self._simplified(*best)) if best else Findings()
        sampled = self._best_sampled(search)
        if sampled and not sampled[1] <= findings.score:
            with passing_over():
                limit = self._lower_limit(*sampled)
                findings = findings if limit.score <= findings.score else limit
                if not counterexample and limit.score >= scorer.tested_score:
                    counterexample = self._shrunk_on_replicates(sampled[0])
        suspects = [point for point, score in search.sampled_cases if scorer.constant and score.suspect]
        if suspects and not counterexample:  # the hardest case for the constant need not fail at the tested value
            counterexample = self._shrunk_on_replicates(suspects[-1])
        if not findings.witness and search.nearest:
            with passing_over():
                findings = self.of_exact_case(search.nearest[0], -math.inf)
        return self.completed(findings, counterexample, search.best_overlooked)

    def completed(self, found: Findings, counterexample: Judged | None, overlooked: Scored | None) -> Findings:
        """Add the counterexample, and make the witness no easier than that or than the best overlooked case."""
        scorer = self._scorer
        if overlooked and not overlooked[1] <= found.score + HAIR:
            with passing_over():
                judged = self.judged(overlooked[0])
                other = _of_ratio(judged)
                if not other.value <= found.value:
                    informative = judged.verdict == "vacuous" and found.witness and found.witness.verdict != "vacuous"
                    found = other._replace(informative_ratio=found.value if informative else None)
        if not (counterexample and counterexample.violated):
            return found
        if not scorer.constant and not (found.witness and found.witness.violated):
            found = _of_ratio(counterexample)
        elif scorer.constant and found.score < scorer.tested_score - 20 * HAIR < math.inf:
            found = Findings(scorer.tested_score, scorer.tested_value, counterexample, found.as_stated)
        if not scorer.tested and not (found.as_stated and found.as_stated.violated):
            found = found._replace(as_stated=counterexample)
        return found._replace(counterexample=counterexample)

    def judged(self, point: Point, constants: dict[str, float] | None = None, re_evaluate: bool = False) -> Judged:
        """Return the engine's verdicts on a case. Only an exact judgement uses up none of the level."""
        runs, seed, level = self._fresh(point)
        self._turn += 1  # also if it raises, which may depend on the replicates
        judged = self._judge(runs, seed, level, constants or {}, re_evaluate)
        self._turn -= judged.exact
        return judged

    def _fresh(self, point: Point) -> tuple[Runs, int, float]:
        """Set a case up with the seed and the level of the next turn, and return all three."""
        seed = derive_seed(self._scorer.seed, "confirm", self._turn) % 2**31
        j = self._turn
        return self._scorer.runs(point, self._options.confirm, seed), seed, self._level / (j * (j + 1))

    def _judge(self, runs: Runs, seed: int, level: float, constants: dict[str, float], re_evaluate: bool) -> Judged:
        """Judge a case, and record with it all that ``rb.check`` needs to give the same verdicts."""
        rows = judge(runs.statement(constants), runs.problem, level, forecast=False, re_evaluate=re_evaluate)
        case = runs.case | ({"constants": constants} if constants else {})
        exact = all(row["method"] == "exact" for row in rows)
        if self._options.as_printed:
            case["as_printed"] = self._options.as_printed
        if not exact:
            case |= {"replicates": self._options.confirm, "seed": seed, "draws": self._options.draws, "level": level}
        rows = [row | {"rate": None} for row in rows]  # a rate would keep the arrays of the whole cell
        return Judged(case, rows, exact)

    def _of_constant(self, score: float, witness: Judged, as_stated: Judged, runs: Runs) -> Findings:
        """Try stronger values of the constant on the witness's samples, since it need not fail at those."""
        scorer, failed = self._scorer, 1
        findings = Findings(score, witness.case["constants"][scorer.constant], witness, as_stated)
        for u in _rungs(score, _EXACT_GAPS if witness.exact else _SAMPLED_GAPS):
            with passing_over():
                hardness = runs.hardness(witness.case.get("level", 0.5), 1, scorer.constants(u), not witness.exact)
                if not (hardness and hardness.violated):
                    return findings._replace(not_failing_at=scorer.value_of_constant(u))
                failed += 1
        return findings._replace(failing_values=failed)

    def _short(self, score: float) -> dict[str, float]:
        """Return the constant at this score, in as many digits as a hair leaves it."""
        return {name: float(f"{value:.8g}") for name, value in self._scorer.constants(score).items()}

    # Exact cases

    def of_exact_case(self, point: Point, score: float) -> Findings:
        """Confirm an exact case. The value of a constant is one at which the engine finds the claim violated."""
        scorer = self._scorer
        as_stated = self.judged(point)
        if not scorer.constant:
            return _of_ratio(as_stated)
        if score >= STRONGEST:
            a_hair_stronger = score - HAIR if score < WEAKEST else score
            for constants in (self._short(a_hair_stronger), scorer.constants(score)):
                witness = self.judged(point, constants)
                if witness.violated:
                    return self._of_constant(score, witness, as_stated, scorer.runs(point, 2, 0))
        return Findings(-math.inf, scorer.value_of_constant(-math.inf), as_stated, as_stated)

    def _simplified(self, point: Point, score: float) -> Scored:
        """Make the hardest case on a free law as simple as leaves its score the same to six digits."""
        scorer, work = self._scorer, list[float]()
        if not point.mass or score == -math.inf:
            return point, score
        bar = max(score - _SAME_SCORE, scorer.tested_score if score > scorer.tested_score else -math.inf)

        def is_as_hard(other: Point) -> bool:
            if sum(work) > _SIMPLIFYING_WORK:
                return False
            rough = scorer.score(other, 0, bar)
            work.append(rough.work)
            return rough.exact and rough.value >= bar

        simple = shrunk(scorer.problems.space, point, is_as_hard)
        if simple == point:
            return point, score
        rigorous = scorer.score(simple, 0, bar, rigorous=True)
        if rigorous.exact and rigorous.value >= bar:
            return (simple, rigorous.value)
        return (point, score)

    def _smallest_violation(self, search: CaseSearch, by_ratio: CaseSearch | None) -> Point | None:
        """Find a small exact case that violates what is tested, and shrink it."""
        bar = self._scorer.tested_score
        beyond = [point for point, score in search.exact_cases.values() if score > bar + ROUNDING * point.n]
        tried = sorted(beyond, key=size)[:_SUSPECTS]
        if search.best_exact:
            tried.append(search.best_exact[0])
        for each_search in filter(None, (search, by_ratio)):
            tried += sorted(each_search.suspects, key=lambda point: (point.n, size(point)))[:_SUSPECTS]
        if by_ratio and by_ratio.best_exact:
            tried.append(by_ratio.best_exact[0])
        smallest = next(filter(self._fails, dict.fromkeys(tried)), None)
        return smallest and shrunk(self._scorer.problems.space, smallest, self._fails)

    def _fails(self, point: Point) -> bool:
        """Tell whether a case violates what is tested, exactly. Floats come first, since most cases do not."""
        with passing_over():
            rough = self._scorer.runs(point, 2, 0, rigorous=False)
            hardness = rough.hardness(0.5, 1, self._scorer.tested)
            if not hardness or rough.sampled or not (hardness.violated or hardness.suspect):
                return False
            runs = self._scorer.runs(point, 2, 0)
            hardness = runs.hardness(0.5, 1, self._scorer.tested)
            return bool(hardness and hardness.violated and not runs.sampled)
        return False

    # Cases on replicates

    def _best_sampled(self, search: CaseSearch) -> tuple[Point, float] | None:
        """Choose the hardest case on replicates.

        The best of many estimates is biased, so the best few are scored again on more replicates, if that is cheap.
        """
        few = sorted(search.sampled_cases, key=lambda case: (-case[1].value, case[0].n))[:_PLAY_OFF]
        times = self._scorer.forecast
        if times > 1 and sum(score.work for _, score in few) * times < _PLAY_OFF_WORK:
            again = replace(self._scorer, replicates=round(self._scorer.replicates * times), forecast=1)
            scored = [(point, again.score(point, len(search.tally.trace) + i)) for i, (point, _) in enumerate(few)]
            few = [(point, score) for point, score in scored if not math.isnan(score.value)] or few
        return max(((point, score.value) for point, score in few), key=lambda case: case[1], default=None)

    def _lower_limit(self, point: Point, estimate: float) -> Findings:
        """Judge a case on fresh replicates, and find a lower confidence limit for its score.

        The values of a constant on a fixed grid share the level. Floats find the last one that fails, and only that
        one need be judged rigorously.
        """
        runs, seed, level = self._fresh(point)
        self._turn += 1
        judged = self._judge(runs, seed, level / (4 if self._scorer.constant else 1), {}, False)
        if not self._scorer.constant:
            return _of_ratio(judged)
        step = 1.6 * math.exp(min(estimate, WEAKEST)) / _GRID

        def holds(place: int, in_floats: bool = False) -> bool:
            hardness = runs.hardness(0.75 * level / _GRID, 1, self._short(math.log(place * step)), in_floats)
            return not (hardness and hardness.violated)

        last = bisect(range(1, _GRID + 1), False, key=lambda place: holds(place, in_floats=True))
        while last and math.log(last * step) >= STRONGEST:
            score = math.log(last * step)
            witness = self._judge(runs, seed, 0.75 * level / _GRID, self._short(score), False)
            if witness.violated:
                return self._of_constant(score, witness, judged, runs)
            last = bisect(range(1, last), False, key=holds)
        return Findings(-math.inf, self._scorer.value_of_constant(-math.inf), judged, judged)

    def _shrunk_on_replicates(self, point: Point) -> Judged | None:
        """Confirm and shrink a violation on replicates. Each step needs fresh ones, so only a few are tried."""
        violations, tries = list[Judged](), count()

        def fails(other: Point) -> bool:
            if next(tries) > _NOISY_SHRINKS:
                return False
            with passing_over():
                judged = self.judged(other, self._scorer.tested)
                if judged.violated:
                    violations.append(judged)
                    return True
            return False

        if fails(point):
            shrunk(self._scorer.problems.space, point, fails)
        return violations[-1] if violations else None


def _of_ratio(judged: Judged) -> Findings:
    """Make the findings whose value is the ratio of the sides in this case."""
    value = judged.ratio
    return Findings(math.log(value) if value > 0 else -math.inf, value, judged, judged)


def _rungs(score: float, gaps: tuple[float, ...]) -> Iterator[float]:
    """Yield scores with these gaps, from below the given one down to the strongest."""
    for gap in chain(gaps, repeat(gaps[-1])):
        if score <= STRONGEST:
            return
        score = max(score - gap, STRONGEST)
        yield score
