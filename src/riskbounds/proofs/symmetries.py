"""Permutations of the outcomes and the actions that seem, in floats, to leave a decision problem as it is."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from riskbounds.formulas.counting import position
from riskbounds.proofs.risks import Risks, Rule, as_masses
from riskbounds.support.arrays import Floats, Ints

_LAWS, _MOST_KEPT, _GENERATORS, _MOST_ENTRIES, _LARGEST_ORBIT = 12, 48, 8, 2e7, 400
_PARTS = 10_000


class Symmetry(NamedTuple):
    """The place to which it takes each outcome, each sample and each action of the grid."""

    outcomes: Ints
    samples: Ints
    actions: Ints


def symmetries(risks: Risks, known: Floats) -> list[Symmetry]:
    """Enough of them to give the others, as a rule. They are built outcome by outcome, and tried at ``known`` laws."""
    rng = np.random.default_rng(0)
    m = risks.m
    size = risks.loss.losses.shape[0] * risks.grid.size
    if _LAWS * min(_MOST_KEPT * m, m**m) * size > _MOST_ENTRIES:
        return []
    beginnings = np.empty((1, 0), np.int64)
    for length in range(1, m + 1):
        longer = np.array([[*start, j] for start in beginnings.tolist() for j in range(m) if j not in start])
        longer = np.vstack([np.arange(length), longer])
        drawn = _rounded(rng.dirichlet(np.ones(length), _LAWS))
        laws = np.einsum("lj,pjk->plk", drawn, np.eye(m)[longer]).reshape(-1, m)
        marks = np.sort(_mean_losses(risks, laws), axis=1).reshape(len(longer), -1)
        is_alike = np.isclose(marks[1:], marks[0], 1e-9, 1e-9).all(axis=1)
        beginnings = np.vstack([longer[0], rng.permutation(longer[1:][is_alike])[:_MOST_KEPT]])
    laws = np.vstack([known, _rounded(risks.random_laws(4 * _LAWS, rng))])
    found = [_completed(risks, outcomes, laws) for outcomes in beginnings[1:]]
    return [symmetry for symmetry in found if symmetry][:_GENERATORS]


def _rounded(laws: Floats) -> Floats:
    """A loss such as kl tells a mass of 1 from one just below it, and that would set a law apart from its image."""
    return as_masses(np.rint(_PARTS * laws))


def _mean_losses(risks: Risks, laws: Floats) -> Floats:
    """Laws × actions, with a fixed number under a law that does not count."""
    losses = risks.unchecked_losses(laws, risks.grid)
    means = np.einsum("ls,lsa->la", risks.chances(laws), losses) if losses.shape[1] > 1 else losses[:, 0]
    return np.where(risks.allows(laws)[:, None], np.nan_to_num(means), -7.0)


def _completed(risks: Risks, outcomes: Ints, laws: Floats) -> Symmetry | None:
    """With the permutation of the actions that goes with this one of the outcomes. A range can only be reversed."""
    sources = np.argsort(outcomes)
    mix = np.sqrt(np.arange(2, len(laws) + 2))
    before, after = _mean_losses(risks, laws), _mean_losses(risks, laws[:, sources])
    matched = np.empty(risks.grid.size, np.int64)
    matched[np.argsort((mix @ before).round(7), kind="stable")] = np.argsort((mix @ after).round(7), kind="stable")
    same = np.arange(risks.grid.size)
    for actions in (same, same[::-1]) if risks.is_range else (matched,):
        if np.allclose(before, after[:, actions], 1e-9, 1e-9):
            return Symmetry(outcomes, position(risks.counts[:, sources], risks.n), actions)
    return None


def orbit(law: Ints, generators: list[Symmetry]) -> Ints:
    """The law and its images, or the law alone if they are very many."""
    images = [tuple(law.tolist())]
    permutations = [symmetry.outcomes.tolist() for symmetry in generators]
    for image in images:
        images += sorted({tuple(image[j] for j in outcomes) for outcomes in permutations}.difference(images))
        if len(images) > _LARGEST_ORBIT:
            return law[None]
    return np.array(images)


def symmetrised(rule: Rule, generators: list[Symmetry], risks: Risks) -> Rule:
    """The mean of the rule's images, whose worst case is no larger. A rule on a range must have sure actions."""
    if not generators:
        return rule
    if risks.is_range:
        values = np.hstack([rule.actions, sum(risks.ends) - rule.actions])
        columns = [np.array([1, 0] if symmetry.actions[0] else [0, 1]) for symmetry in generators]
    else:
        values = rule.chances
        columns = [symmetry.actions for symmetry in generators]
    places = np.arange(values.size).reshape(values.shape)
    images = np.ravel([places[symmetry.samples][:, own] for symmetry, own in zip(generators, columns, strict=True)])
    edges = np.tile(places.ravel(), len(generators)), images
    _, labels = connected_components(coo_array((np.ones(len(images)), edges), shape=(values.size, values.size)))
    means = (np.bincount(labels, values.ravel()) / np.bincount(labels))[labels].reshape(values.shape)
    return Rule(means[:, :1], rule.chances) if risks.is_range else Rule(rule.actions, as_masses(means))
