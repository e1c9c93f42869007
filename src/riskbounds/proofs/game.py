"""The game of a rule against a law, in floats. It proposes a rule and a prior, and proves nothing of them."""

from functools import partial
from math import ceil, log10
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array, csr_array, vstack

from riskbounds.formulas.ascent import ascend_each
from riskbounds.proofs.risks import Risks, Rule, as_masses, without_unused
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.parallel import interruptibly

_RANDOM_LAWS, _STARTS, _STEPS = 300, 12, 5
_FIRST_LAWS = 24
_IDLE_ROUNDS = 5
"""A law, or an action on a sample, leaves the programme when so many solutions in a row have given it no weight."""
_FRUITLESS_ROUNDS = 20
"""So many in a row that do not narrow the gap show that the solver's precision is reached."""
_PATIENCE = 3
_SHARES = (1, 0.3)
"""Of the programme's rule, in the mixtures with the best rule that are tried. Alone it swings from round to round."""
_NEGLIGIBLE, _ROUNDING_OF_AN_ACTION = 1e-9, 1e-6
_PARTS_AT_A_JUMP = 10**9
"""The masses of a law are rounded to so many parts if the loss may jump, which keeps it on its side of a wall."""


class Prior(NamedTuple):
    """A mixture of laws, with its Bayes risk in floats."""

    risk: float
    laws: Ints
    """A row of whole weights for each."""
    weights: Floats


class Strategy(NamedTuple):
    """A randomised rule, with its risk in floats."""

    risk: float
    """The largest that was found, which may be short of its worst case."""
    rule: Rule


class Game:
    """Each round solves the game on a few laws and a few actions for each sample, and adds both sides' best replies.

    ``first_laws`` are whole weights of some laws that count. All risks are in units of ``risks.scale``.
    """

    def __init__(self, risks: Risks, first_laws: Ints, tolerance: float) -> None:
        self.risks = risks
        self._rng = np.random.default_rng(0)
        self._parts = _PARTS_AT_A_JUMP if risks.may_jump else 10 ** ceil(log10(3 * risks.n / np.sqrt(tolerance)))
        self._laws = np.unique(first_laws, axis=0)
        self._idle = np.zeros(len(self._laws), np.int64)
        self._add(self._rounded(risks.random_laws(_FIRST_LAWS, self._rng)))
        risks.take_scale_from(as_masses(self._laws))
        samples = len(risks.counts)
        self._menu = np.full((samples, 1), risks.ends[0]) if risks.is_range else risks.grid
        """The actions that each sample has been offered."""
        self._unused = np.full((samples, self._menu.shape[1]), _IDLE_ROUNDS)
        self.prior = self._reply_to(np.full(len(self._laws), 1 / len(self._laws)))
        self.best = Strategy(np.inf, Rule(self._menu.copy(), self._bayes_chances))
        self._fruitless = 0
        self.evaluations = 0
        """The laws of all its programmes."""

    def __len__(self) -> int:
        return len(self._laws)

    def play(self) -> bool:
        """One round, which keeps the best prior and rule so far. False if no more is to be gained."""
        self.evaluations += len(self._laws)
        solution = self._solved()
        if solution is None:
            return False
        value, chances, weights = solution
        rule = without_unused(Rule(self._menu, chances)) if self.risks.is_range else Rule(self._menu, chances)
        gap = self.best.risk - self.prior.risk
        ageing = int(self._fruitless < _PATIENCE)  # a programme that forgets may go round in circles
        self._unused = np.where(chances > 0, 0, self._unused + ageing)
        self.prior = max(self.prior, self._reply_to(weights), key=lambda prior: prior.risk)
        suspects = as_masses(self._laws[weights > 0])
        self._idle = np.where(weights > 0, 0, self._idle + ageing)
        kept = self._idle < _IDLE_ROUNDS
        self._laws = self._laws[kept]
        self._idle = self._idle[kept]
        rules = self._rules_to_try(rule)
        worst_cases, laws = self._worst_laws(rules, suspects)
        self.best = min(self.best, *map(Strategy, worst_cases, rules), key=lambda strategy: strategy.risk)
        self._add(laws[self.risks(rule, as_masses(laws)) > value + _NEGLIGIBLE])
        narrowed = self.best.risk - self.prior.risk < gap - _NEGLIGIBLE
        self._fruitless = 0 if narrowed else self._fruitless + 1
        return self._fruitless < _FRUITLESS_ROUNDS

    def learn(self, laws: Ints) -> None:
        """Of laws near which the best rule may do worse than was thought."""
        self._add(laws)
        rule = self.best.rule
        suspects = as_masses(np.vstack([laws, self.prior.laws]))
        (worst_case,), summits = self._worst_laws([rule], suspects, 4 * _STEPS)
        self.best = Strategy(max(self.best.risk, worst_case), rule)
        self._add(summits)
        self._fruitless = 0

    def worst_case(self, rule: Rule) -> float:
        """The largest risk of a rule that an ascent finds."""
        return self._worst_laws([rule], as_masses(self.prior.laws), 2 * _STEPS)[0][0]

    def seen_risk(self, rule: Rule) -> float:
        """The largest risk of a rule under the laws of the programme and of the prior."""
        return float(self.risks(rule, as_masses(np.vstack([self._laws, self.prior.laws]))).max())

    def _rounded(self, laws: Floats) -> Ints:
        return np.rint(laws * self._parts).astype(np.int64)

    def _add(self, laws: Ints) -> None:
        joined = np.vstack([self._laws, laws[self.risks.allows(as_masses(laws))]])
        self._laws = joined[np.sort(np.unique(joined, axis=0, return_index=True)[1])]
        self._idle = np.pad(self._idle, (0, len(self._laws) - len(self._idle)))

    # The rule's side

    def _reply_to(self, weights: Floats) -> Prior:
        """Offer each sample its Bayes action. Laws without weight decide where the others are all but impossible."""
        actions, risk = self.risks.bayes_actions(as_masses(self._laws), weights + _NEGLIGIBLE**2)
        self._bayes = self._places_for(actions) if self.risks.is_range else actions
        self._unused[np.arange(len(actions)), self._bayes] = 0
        return Prior(risk, self._laws[weights > 0], weights[weights > 0])

    def _places_for(self, actions: Floats) -> Ints:
        """Put an action of a range on each sample's menu, in the place of one that has gone unused."""
        if self._unused.max(axis=1).min() < _IDLE_ROUNDS:
            self._menu = np.pad(self._menu, ((0, 0), (0, 1)), mode="edge")
            self._unused = np.pad(self._unused, ((0, 0), (0, 1)), constant_values=_IDLE_ROUNDS)
        is_offered = self._menu == actions[:, None]
        places = np.where(is_offered.any(axis=1), is_offered.argmax(axis=1), self._unused.argmax(axis=1))
        self._menu[np.arange(len(actions)), places] = actions
        return places

    @property
    def _bayes_chances(self) -> Floats:
        return 1.0 * (self._bayes[:, None] == np.arange(self._menu.shape[1]))

    def _rules_to_try(self, rule: Rule) -> list[Rule]:
        """The programme's rule, and a mixture of it with the best. In a range, a mean action may do better."""
        best = self.best.rule
        shares = _SHARES if self.best.risk < np.inf else (1,)
        if not self.risks.is_range:
            return [Rule(rule.actions, share * rule.chances + (1 - share) * best.chances) for share in shares]
        sure = self.with_mean_actions(rule)
        if self.seen_risk(sure) > self.seen_risk(rule) + _ROUNDING_OF_AN_ACTION:
            return [rule]
        earlier = self.with_mean_actions(best).actions
        mixtures = (self.risks.within_range(share * sure.actions + (1 - share) * earlier) for share in shares)
        rules = [Rule(actions, sure.chances) for actions in mixtures]
        return [rule, *rules] if self._fruitless else rules

    def with_mean_actions(self, rule: Rule) -> Rule:
        """The rule that surely takes this one's mean action. If the loss is convex in the action, it is no worse."""
        means = (rule.actions * rule.chances).sum(axis=1, keepdims=True)
        return Rule(self.risks.within_range(means), np.ones(means.shape))

    def _solved(self) -> tuple[float, Floats, Floats] | None:
        """The value, the chances on the menu and the prior, or None if rounding defeats both of the solver's methods.

        The variables are the chance of each action that is offered in place of the last Bayes action, and the value.
        """
        laws = as_masses(self._laws)
        usual = self._bayes_chances
        chances = self.risks.chances(laws)
        losses = np.broadcast_to(self.risks.losses(laws, self._menu), (len(laws), *usual.shape))
        usual_losses = losses[:, np.arange(len(usual)), self._bayes]
        sample, action = np.nonzero((self._unused < _IDLE_ROUNDS) & (usual == 0))
        changes = chances[:, sample] * (losses[:, sample, action] - usual_losses[:, sample])
        risks = csr_array(np.column_stack([changes * (abs(changes) > _NEGLIGIBLE), -np.ones(len(laws))]))
        open_, row = np.unique(sample, return_inverse=True)
        sums = coo_array((np.ones(len(row)), (row, np.arange(len(row)))), shape=(len(open_), len(row) + 1))
        programme = {
            "c": np.append(np.zeros(len(row)), 1),
            "A_ub": vstack([risks, sums]),
            "b_ub": np.append(-(chances * usual_losses).sum(axis=1), np.ones(len(open_))),
            "bounds": np.vstack([np.tile([0, 1], (len(row), 1)), [-np.inf, np.inf]]),
        }
        solve = partial(linprog, **programme, options={"presolve": False})
        attempts = (interruptibly(partial(solve, method=method)) for method in ("highs-ds", "highs-ipm"))
        solution = next((attempt for attempt in attempts if attempt.success), None)
        if solution is None:
            return None
        rule = np.zeros(usual.shape)
        rule[sample, action] = np.maximum(solution.x[:-1], 0)
        rule += usual * np.maximum(1 - rule.sum(axis=1, keepdims=True), 0)
        weights = np.maximum(-solution.ineqlin.marginals[: len(laws)], 0)
        return solution.fun, rule / rule.sum(axis=1, keepdims=True), weights / weights.sum()

    # The law's side

    def _worst_laws(self, rules: list[Rule], suspects: Floats, steps: int = _STEPS) -> tuple[list[float], Ints]:
        """The largest risk found for each rule, and distinct local maxima of those risks.

        The ascent starts from the suspects, and from the worst of some random laws and of the programme's.
        """
        risks = self.risks
        others = np.vstack([risks.random_laws(_RANDOM_LAWS, self._rng), as_masses(self._laws)])
        others = others[risks.allows(others)]
        starts = []
        for rule in rules:
            order = np.argsort(-risks(rule, others))
            is_random = order < len(others) - len(self._laws)
            worst = [*order[is_random][:_STARTS], *order[~is_random][: _STARTS // 2]]
            starts.append(np.vstack([suspects, others[worst], others[: _STARTS // 2]]))

        def score(tried: Floats) -> Floats:
            of_rules = tried.reshape(len(rules), -1, risks.m)
            return np.concatenate(list(map(risks, rules, of_rules))).reshape(tried.shape[:2])

        laws = np.vstack(starts)
        is_off_face = (laws > 0) @ ~risks.faces.T
        faces = risks.faces[(is_off_face + self._rng.random(is_off_face.shape)).argmin(axis=1)]
        walls = np.vstack(list(map(risks.walls, rules if risks.is_range else rules[:1]))) if risks.may_jump else None
        with np.errstate(invalid="ignore"):
            laws, scores = ascend_each(score, laws, faces, walls, 0.3 / np.sqrt(risks.n), steps, self._rng)
        scores = scores.reshape(len(rules), -1)
        summits = [self._distinct(*of_rule) for of_rule in zip(np.split(laws, len(rules)), scores, strict=True)]
        return scores.max(axis=1).tolist(), self._rounded(np.vstack(summits))

    def _distinct(self, laws: Floats, scores: Floats) -> Floats:
        """Without those that are close to a better one."""
        laws = laws[np.argsort(-scores)]
        roots = np.sqrt(laws)
        return laws[~np.tril(self.risks.n * (1 - roots @ roots.T) < 1e-3, -1).any(axis=1)]
