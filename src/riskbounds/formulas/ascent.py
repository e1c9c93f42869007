"""An ascent over the laws on some outcomes, a batch at a time. It guides searches, and no verdict rests on it.

It is an evolution strategy on the logarithms of the masses. It only compares scores, so they may jump. Each round
changes the best few laws in three ways:

- A random step, of any size, in some of the masses.
- A multiple of the difference between two of these laws. That follows a ridge, or the edge of an event.
- One mass is set to 0, to another mass or to a random value. That reaches faces, corners and ties, and leaves them.

``ascend`` looks for the one best law. ``ascend_each`` takes each of many laws to a local maximum, as a game needs.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.work import charge

_KEPT = 8
"""The number of laws that go on from round to round."""
_PATIENCE, _GAIN = 4, 1e-7
"""The ascent ends after so many rounds in a row in which the best score has gained less than this."""
_LEAST_LOG, _LOG_OF_ZERO = np.log(1e-9), -1000.0
"""A mass below 10⁻⁹ of the largest is 0. A finite number stands for its logarithm, so that differences are numbers."""
_DECIMALS = 9
"""Scores are rounded, or their last bits, which depend on the processor, would rank laws that are equally good."""
_MICROSECONDS_TO_START, _MICROSECONDS_OF_A_ROUND, _MICROSECONDS_OF_A_MASS = 200, 60, 0.08
_PROBE, _CLEARANCE = 1e-8, 1e-7
"""The step of a difference quotient, and the distance that is kept from a wall, so that no such step crosses one."""
_JUMP = 1e-4
"""A score that changes by more in one such step has jumped."""
_STRIDES = np.array([3, 1, 0.3, 0.08])
_STRIDES_AT_WALLS = np.array([4, 2, 1, 1, 0.5, 0.2, 0.06, 1, 0.3])
_SHAKEN, _MOST_BENDS, _SHARE_OF_WALLS = 2, 4, 0.75
"""The last few strides at walls are in a shaken direction. Each heeds a share of the walls, as some are harmless."""


class Summit(NamedTuple):
    """Where an ascent has ended."""

    law: Floats
    score: float
    """−∞ if no law that was tried has a score."""
    laws_tried: int


class _Laws(NamedTuple):
    """Each array has a row for each law."""

    logs: Floats
    """The logarithm of each mass over the largest."""
    allowed: Any
    """Whether each outcome belongs to the law's face."""


class _Changes(NamedTuple):
    """The random numbers of one round, with an entry or a row for each new law."""

    parent: Floats
    """A share of the way from the best law that is kept to the worst. So are ``towards`` and ``away_from``."""
    towards: Floats
    away_from: Floats
    stride: Floats
    """The multiple of the difference between those two."""
    step: Floats
    is_set: Any
    """Whether each mass is set anew: to the mass of the outcome ``copied``, times the exponential of ``offset``."""
    copied: Ints
    offset: Floats


def ascend(
    score: Callable[[Floats], Floats],
    starts: Floats,
    faces: Sequence[Sequence[int]],
    seed: int,
    rounds: int = 20,
    batch: int = 64,
) -> Summit:
    """Look for the law with the highest score. The result depends on the arguments alone.

    ``score`` takes a row of masses for each law, and gives a number for each, or NaN. ``faces`` are the sets of
    outcomes that a law may have mass on. ``starts`` has a row of weights for each law to try first, or no row.
    Those that lie on no face are left out. The first batch also has each face's centre and corners, and random laws.

    >>> summit = ascend(lambda laws: laws[:, 0] * laws[:, 1], np.empty((0, 3)), [range(3)], seed=0)
    >>> summit.law.round(3).tolist(), round(summit.score, 6)
    ([0.5, 0.5, 0.0], 0.25)
    """
    rng = np.random.default_rng(seed)
    outcomes = starts.shape[1]
    laws = _first_laws(starts, faces, batch, rng)
    laws_tried = len(laws.logs)
    kept, scores = _best(laws, _scores(score, laws))
    charge(_MICROSECONDS_TO_START)
    idle_rounds = 0
    for changes in _random_changes(rounds, batch, outcomes, rng):
        laws = _changed(kept, changes)
        to_beat = scores[0] + _GAIN
        both = _Laws(np.concatenate([kept.logs, laws.logs]), np.concatenate([kept.allowed, laws.allowed]))
        kept, scores = _best(both, np.concatenate([scores, _scores(score, laws)]))
        laws_tried += batch
        charge(_MICROSECONDS_OF_A_ROUND + _MICROSECONDS_OF_A_MASS * batch * outcomes)
        idle_rounds = 0 if scores[0] > to_beat else idle_rounds + 1
        if idle_rounds == _PATIENCE:
            break
    return Summit(_masses(kept)[0], float(scores[0]), laws_tried)


def _first_laws(starts: Floats, faces: Sequence[Sequence[int]], batch: int, rng: np.random.Generator) -> _Laws:
    """The starts, the centres, the corners, and a batch of random laws."""
    outcomes = starts.shape[1]
    on_face = np.zeros((len(faces), outcomes), bool)
    for row, face in zip(on_face, faces, strict=True):
        row[list(face)] = True
    corners = np.eye(outcomes)
    fixed_laws = np.concatenate([starts, on_face, corners])
    fits = ((fixed_laws[:, None] == 0) | on_face).all(axis=2)  # fixed laws × faces
    is_on_a_face = fits.any(axis=1)
    fixed_laws = fixed_laws[is_on_a_face]
    face_of_fixed = fits[is_on_a_face].argmax(axis=1)
    fixed_logs = np.log(fixed_laws, where=fixed_laws > 0, out=np.full(fixed_laws.shape, _LOG_OF_ZERO))

    spread = 10 ** rng.uniform(-0.5, 0.7, (batch, 1))
    random_logs = spread * rng.standard_normal((batch, outcomes))
    is_dropped = rng.random((batch, outcomes)) < rng.uniform(-0.3, 0.7, (batch, 1))
    random_logs[is_dropped] = _LOG_OF_ZERO

    face_of_law = np.concatenate([face_of_fixed, np.arange(batch) % len(faces)])
    return _normalised(np.concatenate([fixed_logs, random_logs]), on_face[face_of_law])


def _random_changes(rounds: int, batch: int, outcomes: int, rng: np.random.Generator) -> list[_Changes]:
    """Those of all rounds are drawn at once, which is quicker. Later rounds take finer steps as well."""
    parent, towards, away_from = rng.random((3, rounds, batch))
    kind, size, stride, how_set = rng.random((4, rounds, batch, 1))
    chosen, copied = rng.integers(outcomes, size=(2, rounds, batch))
    is_chosen = chosen[..., None] == np.arange(outcomes)

    finest = np.linspace(-2, -5, rounds)[:, None, None]
    step = 10 ** (0.5 + size * finest) * rng.standard_normal((rounds, batch, outcomes))
    step *= (kind < 0.2) | ((kind < 0.4) & is_chosen)
    stride = 1.3 * stride * ((kind >= 0.3) & (kind < 0.85))
    is_set = (kind >= 0.85) & is_chosen
    offset = np.where(how_set < 0.4, _LOG_OF_ZERO, np.where(how_set < 0.6, 0, -8 * size**2))
    parts = parent**3, towards**2, away_from, stride, step, is_set, copied, offset
    return [_Changes(*of_round) for of_round in zip(*parts, strict=True)]


def _changed(kept: _Laws, changes: _Changes) -> _Laws:
    """A batch of new laws. A mass of 0 stays 0 unless it is set anew."""
    count = len(kept.logs)
    parents = (count * changes.parent).astype(np.intp)
    towards = kept.logs[(count * changes.towards).astype(np.intp)]
    away_from = kept.logs[(count * changes.away_from).astype(np.intp)]
    difference = towards - away_from
    difference[abs(difference) > -_LEAST_LOG] = 0  # only one of the two has mass there
    logs = kept.logs[parents] + changes.step + changes.stride * difference
    copied = logs[np.arange(len(logs)), changes.copied, None]
    copied[copied < _LEAST_LOG] = 0  # the largest mass stands in for one that is 0
    logs = np.where(changes.is_set, copied + changes.offset, logs)
    return _normalised(logs, kept.allowed[parents])


def _normalised(logs: Floats, allowed: Any) -> _Laws:
    """With 0 as the largest logarithm, and no mass off the face."""
    logs = np.where(allowed, logs, -np.inf)
    logs -= logs.max(axis=1, keepdims=True)
    logs[logs < _LEAST_LOG] = _LOG_OF_ZERO
    return _Laws(logs, allowed)


def _masses(laws: _Laws) -> Floats:
    """A row of masses for each law, which sum to 1."""
    weights = np.exp(np.maximum(laws.logs, _LEAST_LOG)) * (laws.logs > _LOG_OF_ZERO)
    return weights / weights.sum(axis=1, keepdims=True)


def _scores(score: Callable[[Floats], Floats], laws: _Laws) -> Floats:
    """Rounded, and with −∞ for NaN."""
    with np.errstate(all="ignore"):
        return np.fmax(score(_masses(laws)).round(_DECIMALS), -np.inf)


def _best(laws: _Laws, scores: Floats) -> tuple[_Laws, Floats]:
    """The best few, from the best on. Of laws with the same score only the first is kept, so they stay apart."""
    _, order = np.unique(-scores, return_index=True)
    places = order[:_KEPT]
    return _Laws(laws.logs[places], laws.allowed[places]), scores[places]


def ascend_each(
    score: Callable[[Floats], Floats],
    starts: Floats,
    allowed: Any,
    walls: Floats | None,
    reach: float,
    rounds: int,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Take each of the ``starts`` uphill, and return the laws with their scores, which are −∞ for NaN.

    ``score`` takes starts × tries × masses, and gives starts × tries numbers of about the size 1. ``allowed`` has the
    outcomes that each law may have mass on. A row of ``walls`` has the values at the corners of a plane where the score
    may jump, and it is None if the score is continuous. ``reach`` is the length of a first step, in Fisher's metric.

    >>> starts, score = np.array([[0.9, 0.1]]), lambda laws: laws[..., 0] * laws[..., 1]
    >>> ascend_each(score, starts, starts > 0, None, 0.3, 20, np.random.default_rng(0))[0].round(2).tolist()
    [[0.5, 0.5]]
    """
    laws = starts.copy()
    each = np.arange(len(laws))
    scores = np.fmax(score(laws[:, None])[:, 0], -np.inf)
    lengths = np.full(len(laws), reach)
    strides = _STRIDES if walls is None else _STRIDES_AT_WALLS
    for _ in range(rounds):
        probes = (laws[:, None] + _PROBE * np.eye(laws.shape[1]) * allowed[..., None]) / (
            1 + _PROBE * allowed[..., None]
        )
        changes = score(probes) - scores[:, None]
        slopes = np.where(abs(changes) < _JUMP, changes / _PROBE, 0)
        roots = np.sqrt(laws + 0.05 * reach**2) * (allowed & ((laws > 0) | (slopes > 0)))
        tried = _stepped(laws, roots, slopes, lengths[:, None] * strides, walls, rng)
        tried_scores = np.fmax(score(tried), -np.inf)
        best = tried_scores.argmax(axis=1)
        is_better = tried_scores[each, best] > scores
        laws[is_better] = tried[each, best][is_better]
        scores[is_better] = tried_scores[each, best][is_better]
        lengths = np.minimum(lengths * np.where(is_better, strides[best], 0.2), 1)
    return laws, scores


def _stepped(
    laws: Floats, roots: Floats, slopes: Floats, lengths: Floats, walls: Floats | None, rng: np.random.Generator
) -> Floats:
    """The laws after a step of each length. A unit of a direction changes each mass by its entry of ``roots``."""
    roots = roots[:, None]
    across = _unit(roots)  # a step in this direction would change the sum of the masses
    directions = _unit(_without(roots * slopes[:, None], across))
    if walls is None:
        ends = laws[:, None] + lengths[..., None] * roots * directions
    else:
        directions = np.repeat(directions, lengths.shape[1], axis=1)
        shaken = directions[:, -_SHAKEN:]
        shaken += _unit(_without(rng.standard_normal(shaken.shape) * (roots > 0), across))
        ends = _along_walls(laws[:, None], roots, directions, lengths, walls, rng)
    ends = np.where(ends > _PROBE / 100, ends, 0)
    return ends / ends.sum(axis=2, keepdims=True)


def _along_walls(
    laws: Floats, roots: Floats, directions: Floats, lengths: Floats, walls: Floats, rng: np.random.Generator
) -> Floats:
    """The ends of paths that stop just short of a wall, or on a face, and then go on along it."""
    m = laws.shape[2]
    planes = np.vstack([np.eye(m), walls])
    is_wall = np.arange(len(planes)) >= m
    is_heeded = ~is_wall | (rng.random((*lengths.shape, len(planes))) < _SHARE_OF_WALLS)
    normals = [_unit(roots)]
    for _ in range(min(m - 1, _MOST_BENDS)):
        steps = roots * directions
        heights = laws @ planes.T
        rates = steps @ planes.T
        is_ahead = np.where(is_wall, heights * np.sign(rates) < 1e-11, rates < 0) & (abs(rates) > 1e-10) & is_heeded
        room = np.maximum(abs(heights) - _CLEARANCE * is_wall, 0)
        distances = np.divide(room, abs(rates), out=np.full(rates.shape, np.inf), where=is_ahead)
        gone = np.minimum(distances.min(axis=2), lengths)
        laws = laws + gone[..., None] * steps
        lengths = lengths - gone
        normal = roots * planes[distances.argmin(axis=2)]
        for earlier in normals:
            normal = _without(normal, earlier)
        normals.append(_unit(normal))
        directions = _unit(_without(directions, normals[-1]))
    return laws


def _unit(vectors: Floats) -> Floats:
    """Of the length 1 along the last axis. One that is 0 but for rounding becomes 0."""
    lengths = np.sqrt(np.einsum("...j,...j->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 1e-9, lengths, np.inf)


def _without(vectors: Floats, unit: Floats) -> Floats:
    """Less their part along a vector of the length 1."""
    return vectors - np.einsum("...j,...j->...", vectors, unit)[..., None] * unit
