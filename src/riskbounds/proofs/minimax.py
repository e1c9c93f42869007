"""A bracket on the least worst-case mean loss. A prior proves its lower end, and a rule its upper."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from riskbounds.formulas import leaves
from riskbounds.formulas.counting import placements
from riskbounds.proofs.bayes import BayesRisk, bayes_risk, surely_allowed
from riskbounds.proofs.domain import Weights, whole
from riskbounds.proofs.game import Game, Prior
from riskbounds.proofs.laws import AllLaws
from riskbounds.proofs.loss import Loss
from riskbounds.proofs.readable import Simplifier
from riskbounds.proofs.risks import Risks, Rule, as_masses
from riskbounds.proofs.worst_case import PARTS, ExactRule, WorstCase, supremum_of, worst_case
from riskbounds.samples.problem import ENUMERATE_UP_TO, TooManySamples
from riskbounds.support.arrays import Ints
from riskbounds.support.files import Failure
from riskbounds.support.progress import Gauge

_MOST_ENTRIES = 2e6
"""Of the table of a rule: samples × actions."""
MOST_SAMPLES_OF_A_RANGE = 2000
_USUAL_WORK, _USUAL_LAWS = 5e7, (2000, 30_000)
_MOST_SEARCHES = 8
_SHARE_OF_THE_BUDGET = 0.5
"""That of the game. The search for the rule's worst case has the rest."""
_GAME, _PLAINER, _RANGE, _SEARCH = 0.4, 0.15, 0.04, 0.2
"""Shares of the tolerance: the game's gap, what a plainer prior or rule may cost, and what the two bounds may lose."""
_LAWS_TO_DRAW, _REGIONS_TO_FIND_A_LAW = 2000, 20_000
LEAST_GAP = 1e-11


class LowerEnd(NamedTuple):
    """A prior, as pairs of a weight and a law, with its Bayes risk."""

    prior: list[tuple[Fraction, Weights]]
    risk: BayesRisk


class UpperEnd(NamedTuple):
    """A rule with its worst case."""

    rule: ExactRule
    worst_case: WorstCase


class Solution(NamedTuple):
    """The ends of the bracket, with what proves them."""

    lower: LowerEnd
    upper: UpperEnd
    evaluations: int

    @property
    def low(self) -> float:
        return self.lower.risk.low

    @property
    def high(self) -> float:
        return self.upper.worst_case.high


def admit(laws: AllLaws, actions: int | None) -> None:
    """Raise ``TooManySamples`` if the table of a rule would be too large. ``actions`` is None for a range."""
    samples = placements(laws.n, laws.m)
    if actions is None and samples > MOST_SAMPLES_OF_A_RANGE:
        raise TooManySamples(
            f"{laws.m} outcomes have {samples:,} samples at n = {laws.n:,}; with a range of actions at most "
            f"{MOST_SAMPLES_OF_A_RANGE:,} can be gone through, so take a smaller n, or fewer outcomes"
        )
    if actions and (samples > ENUMERATE_UP_TO or samples * actions > _MOST_ENTRIES):
        raise TooManySamples(
            f"a minimax learner on {laws.m} outcomes at n = {laws.n:,} chooses among {actions:,} actions on "
            f"each of {samples:,} samples; at most {ENUMERATE_UP_TO:,} samples and {_MOST_ENTRIES:,.0f} such pairs can "
            "be gone through, so take a smaller n, or fewer outcomes or actions"
        )


def solved(loss: Loss, tolerance: float, evaluations: int | None, gauge: Gauge) -> Solution:
    """The game is played until it seems to be solved. If the search then finds a worse law, it goes on with that."""
    risks = Risks(loss)
    game = Game(risks, _first_laws(risks), tolerance)
    simplifier = Simplifier(game)
    usual = np.clip(_USUAL_WORK / len(risks.counts), *_USUAL_LAWS)
    budget = int(_SHARE_OF_THE_BUDGET * evaluations if evaluations else usual)
    lower_ends: list[LowerEnd] = []
    upper_ends: list[UpperEnd] = []

    def allowance() -> float:
        """The width of a closed bracket, in the game's units."""
        return max(tolerance * abs(game.prior.risk), LEAST_GAP * min(1, 1 / risks.scale))

    def seems_solved() -> bool:
        return game.best.risk - game.prior.risk <= _GAME * allowance()

    def spent() -> int:
        return game.evaluations + sum(end.worst_case.evaluations for end in upper_ends)

    def search(rule: Rule, hoped: float, gap: float | None) -> WorstCase:
        exact = ExactRule.of(rule, risks)
        left = evaluations and max(evaluations - spent(), 1)
        upper_ends.append(UpperEnd(exact, worst_case(loss, exact, hoped, gap, left)))
        return upper_ends[-1].worst_case

    for attempt in range(1, _MOST_SEARCHES + 1):
        while not seems_solved():
            gauge.share = _SHARE_OF_THE_BUDGET * game.evaluations / max(budget, 1)
            if game.evaluations + len(game) > budget or not game.play():
                break
        width = allowance() * risks.scale
        is_last = attempt == _MOST_SEARCHES or not seems_solved()
        prior = simplifier.prior(game.prior.risk - _PLAINER * allowance())
        lower_ends.append(_lower_end(loss, prior, _RANGE * width))
        if lower_ends[-1].risk.low < (game.prior.risk - 2 * _PLAINER * allowance()) * risks.scale:
            lower_ends.append(_lower_end(loss, game.prior, _RANGE * width))
        low = max(end.risk.low for end in lower_ends)
        hoped = max(low, game.prior.risk * risks.scale - 0.4 * width) + 0.98 * width
        rule = simplifier.rule(prior, game.prior.risk + (_GAME + _PLAINER) * allowance()) if seems_solved() else None
        if rule is not None:
            found = search(rule, hoped, None)
            if not found.is_exceeded:
                break
            game.learn(found.suspects)
            if not is_last and not seems_solved():
                continue
        found = search(game.best.rule, hoped, _SEARCH * width if is_last else None)
        if is_last or not found.is_exceeded:
            break
        game.learn(found.suspects)
    if all(end.worst_case.high == np.inf for end in upper_ends):
        constant = min(_constant_rules(risks), key=game.seen_risk)
        search(constant, hoped, _SEARCH * width)
    lower = max(lower_ends, key=lambda end: end.risk.low)
    upper = min(upper_ends, key=lambda end: end.worst_case.high)
    solution = Solution(lower, upper, spent())
    if solution.low > solution.high:
        raise Failure(f"the Bayes risk {solution.low} of a prior is above the worst case {solution.high} of a rule")
    return solution


def _constant_rules(risks: Risks) -> Iterator[Rule]:
    """Those that ignore the sample. Floats may miss an infinite loss on a rare sample, but not one on every sample."""
    sure = np.ones((len(risks.counts), 1))
    for action in risks.grid[0]:
        yield Rule(action * sure, sure) if risks.is_range else Rule(risks.grid, sure * (risks.grid == action))


def _first_laws(risks: Risks) -> Ints:
    """Some laws that count: corners and centres, else random ones, and else what a search of all laws finds."""
    loss = risks.loss
    laws = np.vstack([np.eye(risks.m, dtype=np.int64), risks.faces])
    if loss.conditions:
        drawn = np.rint(1000 * risks.random_laws(_LAWS_TO_DRAW, np.random.default_rng(0))).astype(np.int64)
        laws = np.vstack([laws, drawn[risks.allows(as_masses(drawn))][: 4 * risks.m]])
    laws = laws[surely_allowed(loss, laws) & risks.allows(as_masses(laws))]
    if len(laws):
        return laws
    found = supremum_of(loss, leaves.number(1), 0, None, _REGIONS_TO_FIND_A_LAW)
    if found.high == -np.inf:
        raise ValueError("no law on these outcomes meets the condition in `where`")
    laws = found.suspects[surely_allowed(loss, found.suspects) & risks.allows(as_masses(found.suspects))]
    if not len(laws):
        raise ValueError("no law was found that meets the condition in `where`; leave it more room")
    return laws


def _lower_end(loss: Loss, prior: Prior, slack: float) -> LowerEnd:
    """Floats may have let in a law that does not count. It is left out."""
    parts = np.rint(PARTS * prior.weights / prior.weights.max()).astype(np.int64) * surely_allowed(loss, prior.laws)
    laws = prior.laws[parts > 0] if parts.any() else _first_laws(Risks(loss))[:1]
    kept = parts[parts > 0].tolist() or [1]
    weights = [Fraction(part, sum(kept)) for part in kept]
    in_lowest_terms = [whole(list(map(Fraction, law))) for law in laws.tolist()]
    pairs = sorted(zip(weights, in_lowest_terms, strict=True), reverse=True)
    return LowerEnd(pairs, bayes_risk(loss, laws, weights, slack))
