"""A prior and a rule that a person can read, and that do almost as well as the game's. Nothing is proved here."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from riskbounds.proofs.game import Game, Prior
from riskbounds.proofs.risks import Rule, as_masses
from riskbounds.proofs.symmetries import Symmetry, orbit, symmetries, symmetrised
from riskbounds.support.arrays import Floats, Ints

_RADII = (0.3, 0.1, 0.03, 0.01, 0)
"""Laws are merged within such a distance, in units of the standard error of a sample."""
_SHIFTS = (0.03, 0.01, 3e-3, 1e-3, 1e-4, 1e-5)
"""A mass may move so far to become a short fraction."""
_DENOMINATORS = np.array([*range(1, 201), 500, 1000, 10**4, 10**5, 10**6])
_PARTS = (1, 2, 3, 4, 6, 10, 20, 100, 1000)
"""Chances are rounded to so many parts of the largest."""
_FINE, _MOST_LAWS, _JUMP = 10**9, 400, 0.1

_Weighted = list[tuple[float, Ints]]
"""Laws as whole weights. Each shares its weight in the prior evenly with its images."""


class Simplifier:
    """Its candidates come with the plainest first, and it takes the first that is good enough."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._risks = game.risks

    @cached_property
    def _symmetries(self) -> list[Symmetry]:
        return symmetries(self._risks, as_masses(self._game.prior.laws))

    def prior(self, least: float) -> Prior:
        """One whose Bayes risk is at least this: symmetric, with few laws, short masses and short weights."""
        found = self._game.prior
        orbits = [as_masses(orbit(law, self._symmetries)) for law in found.laws]
        for radius in _RADII:
            merged = self._merged(orbits, found.weights, radius)
            if self._spread(merged).risk >= least:
                break
        else:
            return found
        shorter = ([(weight, self._shortened(law, shift)) for weight, law in merged] for shift in _SHIFTS)
        prior = next((prior for prior in map(self._spread, shorter) if prior.risk >= least), self._spread(merged))
        rounded = (self._judged(prior.laws, _in_parts(prior.weights, parts)) for parts in _PARTS)
        return next((plainer for plainer in rounded if plainer.risk >= least), prior)

    def _merged(self, orbits: list[Floats], weights: Floats, radius: float) -> _Weighted:
        """The heaviest law takes in the images near it, unless a jump lies between them. Then the next does."""
        images = np.vstack(orbits)
        owners = np.repeat(np.arange(len(orbits)), list(map(len, orbits)))
        shares = weights[owners] / np.bincount(owners)[owners]
        is_left = np.ones(len(orbits), bool)
        merged = []
        for owner in np.argsort(-weights):
            if not is_left[owner]:
                continue
            law = orbits[owner][0]
            distances = np.sqrt(self._risks.n * ((np.sqrt(images) - np.sqrt(law)) ** 2).sum(axis=1))
            near = np.flatnonzero(is_left[owners] & (distances <= radius))
            near = near[self._are_alike(images[near], law) | (distances[near] == 0)]
            taken = np.unique(owners[near])
            is_left[taken] = False
            centre = np.average(images[near], axis=0, weights=shares[near])
            merged.append((weights[taken].sum(), np.rint(_FINE * centre).astype(np.int64)))
        return merged

    def _are_alike(self, laws: Floats, law: Floats) -> Ints:
        """Whether each of the laws counts, and is on the same side of every jump as this one."""
        risks = self._risks
        is_alike = risks.allows(laws)
        if risks.may_jump and not risks.is_range:
            losses = risks.unchecked_losses(np.vstack([law, laws]), risks.grid)
            is_alike &= (abs(losses[1:] - losses[0]) < _JUMP).all(axis=(1, 2))
        return is_alike

    def _shortened(self, law: Ints, shift: float) -> Ints:
        masses = as_masses(law)
        tried = np.rint(_DENOMINATORS[:, None] * masses).astype(np.int64)
        tried = tried[tried.sum(axis=1) == _DENOMINATORS]
        tried = tried[abs(as_masses(tried) - masses).max(axis=1) <= shift][:20]
        return np.vstack([tried[self._are_alike(as_masses(tried), masses)], law])[0]

    def _spread(self, weighted: _Weighted) -> Prior:
        totals: dict[tuple[int, ...], float] = {}
        for weight, law in weighted:
            images = orbit(law // np.gcd.reduce(law), self._symmetries)
            for image in map(tuple, images.tolist()):
                totals[image] = totals.get(image, 0) + weight / len(images)
        return self._judged(np.array(list(totals)), np.array(list(totals.values())))

    def _judged(self, laws: Ints, weights: Floats) -> Prior:
        laws, weights = laws[weights > 0], weights[weights > 0]
        if len(laws) > _MOST_LAWS or not self._risks.allows(as_masses(laws)).all():
            return Prior(-np.inf, laws, weights)
        return Prior(self._risks.bayes_actions(as_masses(laws), weights)[1], laws, weights)

    def rule(self, prior: Prior, most: float) -> Rule | None:
        """One whose worst case seems to be at most this: symmetric, with sure actions or short chances."""
        game = self._game
        hopeful = (rule for rule in self._rules(prior) if game.seen_risk(rule) <= most)
        return next((rule for rule in hopeful if game.worst_case(rule) <= most), None)

    def _rules(self, prior: Prior) -> Iterator[Rule]:
        """A list begins with the prior's Bayes rule, which breaks ties evenly."""
        risks = self._risks
        best = self._game.best.rule
        if risks.is_range:
            sure = symmetrised(self._game.with_mean_actions(best), self._symmetries, risks)
            for digits in range(risks.digits - 6, risks.digits + 1):
                yield Rule(np.clip(sure.actions.round(digits), *risks.ends), sure.chances)
            return
        laws = as_masses(prior.laws)
        joint = risks.chances(laws) * prior.weights[:, None]
        posterior = risks.posterior_losses(laws, joint, risks.grid) / joint.sum(axis=0)[:, None]
        yield Rule(risks.grid, as_masses(1.0 * (posterior <= posterior.min(axis=1, keepdims=True) + 1e-9)))
        even = symmetrised(best, self._symmetries, risks)
        yield from (Rule(even.actions, _in_parts(even.chances, parts)) for parts in _PARTS)
        yield even


def _in_parts(chances: Floats, parts: int) -> Floats:
    """Along the last axis. Equal chances stay equal."""
    return as_masses(np.rint((parts * chances / chances.max(axis=-1, keepdims=True)).round(9)))
