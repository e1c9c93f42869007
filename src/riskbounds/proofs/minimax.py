"""A bracket on the least worst-case mean estimation error. A prior proves its lower end, and a learner its upper."""

from fractions import Fraction
from math import ceil, log10, nextafter
from typing import Any, NamedTuple

import numpy as np

from riskbounds.families.finite import Finite
from riskbounds.formulas.counting import all_counts, placements
from riskbounds.proofs.bernstein import multinomials
from riskbounds.proofs.cases import Cases
from riskbounds.proofs.domain import Weights, whole
from riskbounds.proofs.game import Game
from riskbounds.proofs.laws import AllLaws
from riskbounds.proofs.question import Question
from riskbounds.proofs.suprema import Bracket, supremum
from riskbounds.proofs.tabled import Tabled
from riskbounds.proofs.trees import Tree
from riskbounds.samples.problem import ENUMERATE_UP_TO, TooManySamples
from riskbounds.statistics.learner import Learner, learner
from riskbounds.statistics.outputs import losses_of_actions
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.files import Failure
from riskbounds.support.progress import Gauge
from riskbounds.verdicts.cell import Cell

_MOST_ENTRIES = 2e6
"""Of the table of a learner: samples × actions."""
_USUAL_WORK, _USUAL_LAWS = 5e7, (2000, 30_000)
_MOST_SEARCHES = 4
_SHARE_OF_THE_GAME = 0.5
"""Of the tolerance, and of the budget. The search for the learner's worst case has the rest."""
_PARTS = 10**9
"""The weights of the prior and of the learner are multiples of one part in so many."""
LEAST_GAP = 1e-11


class Solution(NamedTuple):
    """The ends of the bracket, with the prior and the learner that prove them."""

    low: float
    high: float
    prior: list[tuple[Fraction, Weights]]
    learner: Learner
    evaluations: int
    rule: Ints
    """The learner's whole weights of the actions, on each sample."""
    cases: Cases | Tree | None
    """Of the search for its worst case."""


def admit(laws: AllLaws, actions: Finite) -> None:
    """Raise ``TooManySamples`` if the table of a learner would be too large."""
    samples = placements(laws.n, laws.m)
    if samples > ENUMERATE_UP_TO or samples * len(actions.rows) > _MOST_ENTRIES:
        raise TooManySamples(
            f"a minimax learner on {laws.m} outcomes at n = {laws.n:,} chooses among {len(actions.rows):,} actions on "
            f"each of {samples:,} samples; at most {ENUMERATE_UP_TO:,} samples and {_MOST_ENTRIES:,.0f} such pairs can "
            "be gone through, so take a smaller n, or fewer outcomes or actions"
        )


def solved(laws: AllLaws, actions: Finite, tolerance: float, evaluations: int | None, gauge: Gauge) -> Solution:
    """The game is played until it seems to be solved. If the search then finds a worse law, it goes on with that."""
    assert laws.k
    pair = laws.pair
    of_actions = losses_of_actions(actions, pair).matrix
    of_functions = pair.loss(laws.k)
    faces = np.array([np.isin(np.arange(laws.m), face) for face in laws.faces])
    total = 10 ** ceil(log10(3 * laws.n / np.sqrt(tolerance)))
    game = Game(pair.values(of_actions), pair.values(of_functions), faces, laws.n, total)
    usual = np.clip(_USUAL_WORK / placements(laws.n, laws.m), *_USUAL_LAWS)
    budget = int(_SHARE_OF_THE_GAME * evaluations if evaluations else usual)
    regions = 0
    tried = list[tuple[Bracket, Learner, Ints]]()

    def is_within(share: float, low: float, high: float) -> bool:
        return high - low <= share * max(tolerance * abs(low), LEAST_GAP * game.scale)

    for _ in range(_MOST_SEARCHES):
        while not is_within(_SHARE_OF_THE_GAME, game.prior.risk, game.rule.risk):
            gauge.share = _SHARE_OF_THE_GAME * game.evaluations / max(budget, 1)
            if game.evaluations + len(game) > budget or not game.play():
                break
        seems_solved = is_within(_SHARE_OF_THE_GAME, game.prior.risk, game.rule.risk)
        table = _in_parts(game.rule.chances)
        rule = learner(Tabled(laws.outcomes, laws.n, actions, table), symmetric=True)
        left = evaluations and max(evaluations - game.evaluations - regions, 1)
        worst_case = _worst_case(laws, rule, 0.95 * (1 - _SHARE_OF_THE_GAME) * tolerance, left)
        regions += worst_case.evaluations
        tried.append((worst_case, rule, table))
        if is_within(1, game.prior.risk, worst_case.high) or not (seems_solved and worst_case.witness):
            break
        game.learn(np.array([weight / sum(worst_case.witness[0]) for weight in worst_case.witness[0]]))
        spent = evaluations and game.evaluations + regions + len(game) >= evaluations
        if spent or is_within(_SHARE_OF_THE_GAME, game.prior.risk, game.rule.risk):
            break
    weights = _in_parts(game.prior.weights)
    low = bayes_risk(game.prior.laws, weights, laws.n, pair.limits(of_actions)[0], pair.limits(of_functions)[1])
    worst_case, rule, table = min(tried, key=lambda attempt: attempt[0].high)
    high = worst_case.high
    if low > high:
        raise Failure(f"the Bayes risk {low} of a prior is above the worst case {high} of a learner")
    prior = [
        (Fraction(weight, int(weights.sum())), whole(list(map(Fraction, law))))
        for weight, law in zip(weights.tolist(), game.prior.laws.tolist(), strict=True)
        if weight
    ]
    cases = worst_case.parts[0].cases
    return Solution(low, high, sorted(prior, reverse=True), rule, game.evaluations + regions, table, cases)


def _worst_case(laws: AllLaws, rule: Learner, tolerance: float, evaluations: int | None) -> Bracket:
    def statement(cell: Cell) -> Any:
        yield cell.E(cell.risk_of(rule)) - cell.best_risk <= np.inf

    return supremum(Question(laws, statement), tolerance, evaluations, Gauge())


def _in_parts(chances: Floats) -> Ints:
    parts = np.rint(chances * _PARTS).astype(np.int64)
    return parts // np.gcd.reduce(parts, axis=-1, keepdims=True)


def bayes_risk(laws: Ints, weights: Ints, n: int, actions: Floats, functions: Floats) -> float:
    """The least mean estimation error under a prior, rounded down. The rows of ``laws`` have one sum.

    It is worked out in integers, from lower limits of the actions' losses and upper limits of the functions'.
    """
    counts = all_counts(n, laws.shape[1])
    masses = laws.astype(object)
    shares = weights.astype(object)
    joint = np.zeros(counts.shape, object)
    for share, law in zip(shares, masses, strict=True):
        powers = law[:, None] ** np.arange(n + 1, dtype=object)
        joint += np.outer(powers[np.arange(len(law)), counts].prod(axis=1), share * law)
    action_losses, below = _whole(actions)
    function_losses, above = _whole(functions)
    total = masses[0].sum()
    risk = Fraction(multinomials(counts) @ (joint @ action_losses.T).min(axis=1), below * total**n)
    exact = (risk - Fraction(shares @ (masses @ function_losses.T).min(axis=1), above)) / (total * shares.sum())
    if float(exact) <= exact:
        return float(exact)
    return nextafter(float(exact), -np.inf)


def _whole(losses: Floats) -> tuple[Any, int]:
    """As integers over a denominator."""
    fractions = list(map(Fraction, losses.ravel().tolist()))
    common = max(loss.denominator for loss in fractions)
    return np.array([int(loss * common) for loss in fractions], dtype=object).reshape(losses.shape), common
