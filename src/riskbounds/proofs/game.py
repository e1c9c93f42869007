"""The game of a learner against a law, in floats. It proposes a learner and a prior, and proves nothing of them."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array, csr_array, vstack
from scipy.special import gammaln

from riskbounds.formulas.counting import all_counts
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.parallel import interruptibly

_RANDOM_LAWS, _STARTS, _STEPS = 400, 24, 25
_IDLE_ROUNDS = 5
"""A law, or an action on a sample, leaves the programme when so many solutions in a row have given it no weight."""
_FRUITLESS_ROUNDS = 20
"""So many in a row that do not narrow the gap show that the solver's precision is reached."""
_SHARES = (1, 0.4, 0.15)
"""Of the programme's rule, in the mixtures with the best rule that are tried. Alone it swings from round to round."""
_NEGLIGIBLE, _TINY = 1e-9, 1e-300


class Prior(NamedTuple):
    """A mixture of laws, with its Bayes risk in floats."""

    risk: float
    laws: Ints
    """A row of whole weights for each. All rows have the same sum."""
    weights: Floats


class Strategy(NamedTuple):
    """A randomised learner, with its risk in floats."""

    risk: float
    """The largest that was found, which may be short of its worst case."""
    chances: Floats
    """Of each action, with a row for each sample."""


class Game:
    """Each round solves the game on a few laws and a few actions for each sample, and adds both sides' best replies.

    ``actions`` and ``functions`` are matrices of losses. A row of ``faces`` says which outcomes a law may have mass on.
    The masses of the laws are multiples of 1/``total``.
    """

    def __init__(self, actions: Floats, functions: Floats, faces: Any, n: int, total: int) -> None:
        least = functions.min(axis=0)
        self.scale = max(abs(actions - least).max(), (functions - least).max()) or 1.0
        self._actions = (actions - least) / self.scale
        self._functions = (functions - least) / self.scale
        self._faces = faces
        self._n = n
        self._total = total
        self._rng = np.random.default_rng(0)
        self._counts = all_counts(n, faces.shape[1]).astype(np.float64)
        self._log_ways = gammaln(n + 1) - gammaln(self._counts + 1).sum(axis=1)
        self._laws = np.empty((0, faces.shape[1]), np.int64)
        self._idle = np.empty(0, np.int64)
        self._add(np.vstack([np.eye(faces.shape[1])[faces.any(axis=0)], faces, self._random(_STARTS)]))
        self._unused = np.full((len(self._counts), len(actions)), _IDLE_ROUNDS)
        self.prior = self._reply_to(np.full(len(self._laws), 1 / len(self._laws)))
        self.rule = Strategy(np.inf, self._bayes_rule)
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
        gap = self.rule.risk - self.prior.risk
        self._unused = np.where(chances > 0, 0, self._unused + 1)
        self.prior = max(self.prior, self._reply_to(weights), key=lambda prior: prior.risk)
        suspects = self._laws[weights > 0] / self._total
        self._idle = np.where(weights > 0, 0, self._idle + 1)
        kept = self._idle < _IDLE_ROUNDS
        self._laws = self._laws[kept]
        self._idle = self._idle[kept]
        for share in _SHARES if self.rule.risk < np.inf else (1,):
            mixed = share * chances + (1 - share) * self.rule.chances
            risks, laws = self._worst_laws(mixed, suspects)
            self.rule = min(self.rule, Strategy(risks.max() * self.scale, mixed), key=lambda rule: rule.risk)
            self._add(laws[self._risks(chances @ self._actions, laws)[0] > value + _NEGLIGIBLE])
        narrowed = self.rule.risk - self.prior.risk < gap - _NEGLIGIBLE * self.scale
        self._fruitless = 0 if narrowed else self._fruitless + 1
        return self._fruitless < _FRUITLESS_ROUNDS

    def learn(self, law: Floats) -> None:
        """Of a law on which the best rule does worse than was thought."""
        risks, laws = self._ascended(self.rule.chances @ self._actions, law[None])
        self.rule = Strategy(max(self.rule.risk, risks[0] * self.scale), self.rule.chances)
        self._add(laws)

    def _add(self, laws: Floats) -> None:
        ends = np.rint(np.cumsum(laws / laws.sum(axis=1, keepdims=True), axis=1) * self._total).astype(np.int64)
        joined = np.vstack([self._laws, np.diff(ends, axis=1, prepend=0)])
        self._laws = joined[np.sort(np.unique(joined, axis=0, return_index=True)[1])]
        self._idle = np.pad(self._idle, (0, len(self._laws) - len(self._idle)))

    def _random(self, count: int) -> Floats:
        """From Jeffreys' prior on each face."""
        faces = self._faces[self._rng.integers(len(self._faces), size=count)]
        weights = self._rng.normal(size=faces.shape) ** 2 * faces
        return weights / weights.sum(axis=1, keepdims=True)

    def _log_chances(self, laws: Floats) -> Floats:
        """Of each sample, with a row for each law."""
        return np.log(np.maximum(laws, _TINY)) @ self._counts.T + self._log_ways

    def _chances(self, laws: Floats) -> Floats:
        return np.exp(np.maximum(self._log_chances(laws), -200))

    def _regrets(self, laws: Floats) -> Floats:
        """Of each action, with a row for each law."""
        return laws @ self._actions.T - (laws @ self._functions.T).min(axis=1, keepdims=True)

    def _reply_to(self, weights: Floats) -> Prior:
        """Offer each sample its Bayes action. Laws without weight decide where the others are all but impossible."""
        laws = self._laws / self._total
        chances = self._chances(laws).T
        regrets = self._regrets(laws)
        self._bayes = (chances * (weights + _NEGLIGIBLE**2) @ regrets).argmin(axis=1)
        self._unused[np.arange(len(chances)), self._bayes] = 0
        risk = (chances * weights @ regrets).min(axis=1).sum() * self.scale
        return Prior(risk, self._laws[weights > 0], weights[weights > 0])

    @property
    def _bayes_rule(self) -> Floats:
        return 1.0 * (self._bayes[:, None] == np.arange(len(self._actions)))

    def _solved(self) -> tuple[float, Floats, Floats] | None:
        """The value, the rule and the prior, or None if rounding defeats both of the solver's methods.

        The variables are the chance of each action that is offered in place of the last Bayes action, and the value.
        """
        laws = self._laws / self._total
        usual = self._bayes_rule
        chances = self._chances(laws)
        regrets = self._regrets(laws)
        sample, action = np.nonzero((self._unused < _IDLE_ROUNDS) & (usual == 0))
        changes = chances[:, sample] * (regrets[:, action] - regrets[:, self._bayes[sample]])
        risks = csr_array(np.column_stack([changes * (abs(changes) > _NEGLIGIBLE), -np.ones(len(laws))]))
        open_, row = np.unique(sample, return_inverse=True)
        sums = coo_array((np.ones(len(row)), (row, np.arange(len(row)))), shape=(len(open_), len(row) + 1))
        programme = {
            "c": np.append(np.zeros(len(row)), 1),
            "A_ub": vstack([risks, sums]),
            "b_ub": np.append(-(chances * regrets[:, self._bayes]).sum(axis=1), np.ones(len(open_))),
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

    def _worst_laws(self, rule: Floats, suspects: Floats) -> tuple[Floats, Floats]:
        """Distinct local maxima of the rule's risk: near the suspects, and near the worst of some random laws."""
        losses = rule @ self._actions
        random = self._random(_RANDOM_LAWS)
        order = np.argsort(-self._risks(losses, random)[0])
        inside = self._faces[((suspects > 0) @ ~self._faces.T).argmin(axis=1)]
        starts = np.vstack([suspects + inside * 0.01 / self._n, random[order[:_STARTS]], random[: _STARTS // 2]])
        risks, laws = self._ascended(losses, starts / starts.sum(axis=1, keepdims=True))
        order = np.argsort(-risks)
        roots = np.sqrt(laws[order])
        distinct = order[~np.tril(self._n * (1 - roots @ roots.T) < 1e-3, -1).any(axis=1)]
        return risks[distinct], laws[distinct]

    def _risks(self, losses: Floats, laws: Floats) -> tuple[Floats, Floats]:
        """Of a rule with these losses on each sample and outcome; and the slopes in the square roots of the masses."""
        chances = self._chances(laws)
        best = self._functions[(laws @ self._functions.T).argmin(axis=1)]
        terms = chances * (laws @ losses.T - (laws * best).sum(axis=1, keepdims=True))
        risks = terms.sum(axis=1)
        slopes = terms @ self._counts + laws * (chances @ losses - best - (self._n + 1) * risks[:, None])
        return risks, 2 * slopes * (laws > 0) / np.sqrt(np.maximum(laws, 1e-30))

    def _ascended(self, losses: Floats, laws: Floats) -> tuple[Floats, Floats]:
        """By Barzilai and Borwein's steps on the sphere of the square roots, where a face is no boundary."""
        roots = np.sqrt(laws)
        risks, slopes = self._risks(losses, laws)
        steps = np.full(len(laws), 0.3 / np.sqrt(self._n))
        for _ in range(_STEPS):
            tried = roots + steps[:, None] * slopes
            tried /= np.linalg.norm(tried, axis=1, keepdims=True)
            tried_risks, tried_slopes = self._risks(losses, tried**2)
            tried_slopes *= np.sign(tried)
            moved = tried - roots
            better = tried_risks >= risks
            bend = (moved * (slopes - tried_slopes)).sum(axis=1)
            secant = np.where(bend > 1e-30, (moved**2).sum(axis=1) / np.maximum(bend, 1e-30), 4 * steps)
            steps = np.where(better, np.minimum(secant, 1e6), steps / 4)
            roots[better], risks[better], slopes[better] = tried[better], tried_risks[better], tried_slopes[better]
        return risks, roots**2
