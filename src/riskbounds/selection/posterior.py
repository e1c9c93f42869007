"""A posterior mean of η = P(Y = 1 | X) at the sorted points, when η is a hidden Markov chain along them.

Two priors compete by their evidence. Under the first, η jumps to a fresh level at any point with one fixed
chance, which suits pieces of any length and noise that varies. Under the second, two levels take turns in pieces
of about one length each.
"""

import numpy as np
from numba import njit
from scipy.special import expit

from riskbounds.families.compiled import kernel
from riskbounds.support.arrays import Floats, Ints

_STATES = 12
"""Of either chain. The compiler needs it as a constant to unroll the passes."""
_LEVELS = np.sin(np.pi / 2 * (np.arange(_STATES) + 0.5) / _STATES) ** 2
_EM_STEPS = 8
_PHASES = _STATES // 2
_LOG_ODDS_OF_TURNS = -3


def posterior_eta(y: Ints, pilot: Ints) -> Floats:
    """``pilot`` is a first guess of the best labels. It sets the scale of the pieces."""
    changes = int(np.count_nonzero(np.diff(pilot))) + 1
    (free, evidence), (regular, rival) = _jumps(y, changes), _turns(y, pilot, changes)
    weight = expit(evidence - rival - _LOG_ODDS_OF_TURNS)
    return weight * free + (1 - weight) * regular


def _jumps(y: Ints, changes: int) -> tuple[Floats, float]:
    """The chance of a jump and the law of the fresh level are fitted by EM."""
    chance, law = min(0.5, 2 * changes / len(y)), np.full(_STATES, 1 / _STATES)
    for _ in range(_EM_STEPS):
        eta, evidence, ratios = smooth(y, _LEVELS, law, (1 - chance) * np.eye(_STATES) + chance * law)
        jumps = chance * law * ratios
        chance, law = min(0.6, (jumps.sum() + 1) / len(y)), (jumps + 0.3) / (jumps + 0.3).sum()
    return eta, evidence


def _turns(y: Ints, pilot: Ints, changes: int) -> tuple[Floats, float]:
    """The pilot's two error rates and mean lengths. A piece passes through several phases, so lengths vary less."""
    points = np.bincount(pilot, minlength=2) + 1
    levels = np.repeat((np.bincount(pilot, y, minlength=2) + 0.5) / points, _PHASES)
    onward = np.repeat(np.minimum(0.9, _PHASES * changes / 2 / points), _PHASES)
    moves = np.diag(1 - onward) + np.roll(np.diag(onward), 1, axis=1)
    return smooth(y, levels, 1 / onward / (1 / onward).sum(), moves)[:2]


@kernel
def smooth(y: Ints, levels: Floats, start: Floats, moves: Floats) -> tuple[Floats, float, Floats]:
    """The forward and backward passes, for a chain whose state s has η = levels[s].

    Returns the posterior mean of η at each point, the log likelihood, and for each state the sum over the points of
    P(labels from here on | this state here) / P(labels from here on | labels before).
    """
    n, states = len(y), _STATES
    chances, back, later = np.empty((2, states)), np.empty((states, states)), np.empty(states)
    prior, given, evidence = np.zeros((n + 1, states)), np.empty(states), 0.0
    for s in range(states):  # operations on whole arrays would take seconds to compile
        chances[0, s], chances[1, s], prior[0, s], later[s] = 1 - levels[s], levels[s], start[s], 1
        for t in range(states):
            back[t, s] = moves[s, t]
    for i in range(n):
        total = 0.0
        for s in range(states):
            given[s] = prior[i, s] * chances[y[i], s]
            total += given[s]
        evidence += np.log(total)
        _step(given, 1 / total, moves, prior[i + 1])
    eta, ratios = np.zeros(n), np.zeros(states)
    for i in range(n - 1, -1, -1):
        total = 0.0
        for s in range(states):
            given[s] = later[s] * chances[y[i], s]
            total += prior[i, s] * given[s]
            eta[i] += prior[i, s] * given[s] * levels[s]
        eta[i] /= total
        for s in range(states):
            ratios[s] += given[s] / total
        _step(given, 1 / total, back, later)
    return eta, evidence, ratios


@njit(nogil=True, inline="always")
def _step(vector: Floats, scale: float, matrix: Floats, out: Floats) -> None:
    """out = scale · vector @ matrix, four columns at a time so that the sums do not wait for each other."""
    for j in range(0, _STATES, 4):
        a = b = c = d = 0.0
        for s in range(_STATES):
            row, weight = matrix[s], vector[s]
            a, b, c, d = a + weight * row[j], b + weight * row[j + 1], c + weight * row[j + 2], d + weight * row[j + 3]
        out[j], out[j + 1], out[j + 2], out[j + 3] = scale * a, scale * b, scale * c, scale * d
