"""Rademacher complexity of the loss class, given the sample: Rₙ = E sup (1/n) Σ σᵢ lossᵢ(f)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from riskbounds.families.base import Family, Solver, as_family
from riskbounds.samples.erm import losses_on_sample
from riskbounds.statistics.signs import chances, enumerate_signs
from riskbounds.support.arrays import MOST_REPLICATES, Bits, Floats, Ints, as_integer, as_labels
from riskbounds.support.parallel import map_chunks
from riskbounds.support.seeds import derive_seed

_ROWS = 2**14
# The samples of a job share a formula for Rₙ. Counting on a fixed number of them, not the actual one,
# keeps a replicate's result the same however many others there are.
_REUSE = 10


@dataclass(frozen=True, eq=False, repr=False)
class Rademacher:
    """What ``rb.rademacher`` returns: Rₙ for each model, F₁ first."""

    mean: Floats
    stderr: Floats
    """The standard error due to the signs: 0 for an exact value, NaN after a single draw."""
    draws: int
    """How many sign vectors were drawn; 0 for an exact value."""
    convention: str
    """``"signed"`` or ``"absolute"``."""

    def __repr__(self) -> str:
        from riskbounds.support.display import as_text

        return as_text(*self._blocks())

    def _repr_html_(self) -> str:
        from riskbounds.support.display import as_html

        return as_html(*self._blocks())

    def _blocks(self) -> tuple[str, list[list[str]], str]:
        """A title, a table of the first models, and a sentence on the others."""
        from riskbounds.support.display import MODELS_SHOWN, left_out

        table = [["k", "mean", "stderr"]]
        for j, mean in enumerate(self.mean[:MODELS_SHOWN]):
            table.append([str(j + 1), f"{mean:.6g}", f"{self.stderr[j]:.2g}"])
        method = f"from {self.draws:,} draw{'s' * (self.draws > 1)} of the signs" if self.draws else "exactly"
        note = left_out(len(self.mean) - MODELS_SHOWN, "model", ".mean")
        return f"The {self.convention} Rademacher complexity of each model, {method}", table, note


def rademacher(
    family: Family, X: ArrayLike, y: ArrayLike | None = None, draws: int = 200, seed: int = 0, absolute: bool = False
) -> Rademacher:
    """Compute the Rademacher complexity Rₙ = E sup (1/n) Σ σᵢ lossᵢ(f) of each model, on a given sample.

    Every supremum is exact. So is the mean over the signs σ if the family has a formula that is no dearer than the
    draws, or if there are no more sign vectors than ``draws``, counting those that differ only among equal points as
    one.

    Parameters
    ----------
    family : family
        A result of ``rb.family``.
    X : array of shape (n, features) or (n,)
        The points.
    y : array of shape (n,), optional
        Their labels. Real losses and ``absolute=True`` need them. Under 0-1 loss the signed form does not depend on
        them.
    draws : int
        The number of sign vectors to draw.
    seed : int
        The seed of the signs.
    absolute : bool
        Whether the supremum is of the absolute value of the sum.

    Returns
    -------
    Rademacher
        Its ``mean`` has Rₙ for each model, F₁ first, and ``stderr`` the standard error that is due to the signs.
        ``draws`` is the number of sign vectors that were drawn, which is 0 for an exact value. ``convention`` is
        "signed" or "absolute".

    Examples
    --------
    >>> import riskbounds as rb
    >>> complexity = rb.rademacher(rb.family("intervals"), [1, 2, 3, 4])
    >>> complexity.mean, complexity.draws
    (array([0.421875, 0.5     ]), 0)
    """
    points = as_family(family).points(X)
    if not family.classifies:
        draws = as_integer(draws, "draws", 1, MOST_REPLICATES)
        seed = as_integer(seed, "seed", 0)
        losses, outcomes = losses_on_sample(family, points, y)
        return of_real_losses(losses.family.lists, losses.floats, outcomes, draws, seed, absolute)
    fixed = family.bind(points)
    labels = None if y is None else as_labels(y, len(points))
    solver = fixed.solver(points)
    draws = as_integer(draws, "draws", 1, MOST_REPLICATES)
    seed = as_integer(seed, "seed", 0)
    if absolute and labels is None:
        raise ValueError("absolute=True needs y: unlike the signed form, it depends on the labels")
    exact = over_few_signs(
        fixed, solver, points, np.zeros(len(points), np.int64) if labels is None else labels, draws, absolute
    )
    return exact or measure(solver, labels, draws, seed, absolute)


def sign_seed(root: int, population: str, n: int, replicate: int) -> int:
    return derive_seed(root, "signs", population, n, replicate)


def on_replicate(family: Family, models: int, X: Floats, y: Ints, draws: int, seed: int, absolute: bool) -> Rademacher:
    """The same for one of many samples, which share the work of a formula."""
    solver = family.solver(X, models)
    exact = over_few_signs(family, solver, X, y, draws, absolute)
    if exact:
        return exact
    r = measure(solver, y, draws, seed, absolute, _REUSE)
    if not absolute:  # a single function has no supremum to gain from, so its draws are pure noise
        single = family.dimensions(models, X.shape[1]).values == 0
        r.mean[single] = r.stderr[single] = 0
    return r


def of_real_losses(
    models: list[list[int]], losses: Floats, outcomes: Ints, draws: int, seed: int, absolute: bool
) -> Rademacher:
    """For a sample of these columns of the matrix. The signed form is taken on losses that are scaled to [0, 1]."""
    from riskbounds.families.finite import LossesByOutcome

    low, width = (0, 1) if absolute else (losses.min(), np.ptp(losses) or 1)
    family = LossesByOutcome.model_construct(functions=tuple(map(tuple, (losses - low) / width)), members=models)
    scaled = on_replicate(family, len(models), outcomes[:, None].astype(float), 0 * outcomes, draws, seed, absolute)
    return replace(scaled, mean=scaled.mean * width, stderr=scaled.stderr * width)


def over_few_signs(family: Family, solver: Solver, X: Floats, y: Ints, draws: int, absolute: bool) -> Rademacher | None:
    """Over all sign vectors, if that takes no more solves than the draws would."""
    if len(solver.groups) > np.log2(draws):
        return None
    _, first, counts = np.unique(2 * solver.groups.index + y * absolute, return_index=True, return_counts=True)
    if np.prod(counts + 1.0) > draws:
        return None
    exact = all_signs(family.solver(X[first], solver.models), y[first], counts, absolute)
    return Rademacher(exact, np.zeros(solver.models), 0, "absolute" if absolute else "signed")


def all_signs(solver: Solver, y: Ints, counts: Ints, absolute: bool) -> Floats:
    """The exact Rₙ of a sample that holds point i of the solver counts[i] times. It solves Π (countsᵢ + 1) problems.

    Signs and their opposites are equally likely, so each is taken with its opposite, and no term is negative.
    """
    patterns = prod((counts + 1).tolist())
    half = (patterns + 1) // 2  # the later patterns are the opposites of these
    total = np.zeros(solver.models)
    for start in range(0, half, _ROWS):
        stop = min(start + _ROWS, half)
        signs = enumerate_signs(counts[None], chances, start, stop)
        if stop == half and patterns % 2:
            signs.weights[-1] /= 2  # all its sums are 0, so it is its own opposite
        sums = np.ascontiguousarray(signs.sums.T, dtype=np.float64)
        pairs = 2 * absolute_maxima(solver, y, sums) if absolute else solver.maxima(sums) + solver.maxima(-sums)
        total += (signs.weights[:, None] * pairs).sum(axis=0)
    return total / counts.sum()


def measure(solver: Solver, y: Ints | None, draws: int, seed: int, absolute: bool, reuse: int = 1) -> Rademacher:
    """``rademacher`` on checked input. A formula, once worked out, will serve ``reuse`` samples."""
    if absolute:
        assert y is not None
        return Rademacher(*_average(partial(absolute_suprema, solver, y), solver, draws, seed), draws, "absolute")
    exact = solver.exact_rademacher(draws * reuse)
    if exact is not None:
        return Rademacher(exact, np.zeros_like(exact), 0, "signed")
    return Rademacher(*_average(partial(signed_suprema, solver), solver, draws, seed), draws, "signed")


def signed_suprema(solver: Solver, bits: Bits) -> Floats:
    """sup Σ σᵢ(lossᵢ − ½) for each draw.

    lossᵢ − ½ = (1 − 2yᵢ)(f(xᵢ) − ½), and σᵢ(1 − 2yᵢ) are random signs again, so the labels drop out.
    Subtracting ½ keeps the mean and lowers the variance.
    """
    total = 2.0 * np.bitwise_count(bits).sum(axis=1, keepdims=True) - solver.n
    return solver.sign_maxima(bits) - total / 2


def absolute_suprema(solver: Solver, y: Ints, bits: Bits) -> Floats:
    return absolute_maxima(solver, y, unpack_signs(bits, solver.n))


def absolute_maxima(solver: Solver, y: Ints, signs: Floats) -> Floats:
    """sup |Σ σᵢ lossᵢ| for each row of signs."""
    return np.maximum(loss_maxima(solver, y, signs), loss_maxima(solver, y, -signs))


def loss_maxima(solver: Solver, y: Ints, v: Floats) -> Floats:
    """sup Σ vᵢ lossᵢ for each row of v, where lossᵢ = yᵢ + (1 − 2yᵢ) f(xᵢ)."""
    return solver.maxima(v * (1 - 2 * y)) + v[:, y == 1].sum(axis=1, keepdims=True)


def sign_bits(seed: int, n: int, start: int, stop: int) -> Bits:
    """Draws start, …, stop − 1 of the seed's sequence: n bits in each row, and zeros after them."""
    words = -(-n // 64)
    bits = np.random.PCG64(seed).advance(start * words).random_raw((stop - start, words))
    bits[:, -1] >>= np.uint64(64 * words - n)
    return bits


def unpack_signs(bits: Bits, n: int) -> Floats:
    """The first n bits of each row as ±1, lowest bit first; a set bit is +1."""
    octets = bits.astype("<u8", copy=False).view(np.uint8)
    return 2.0 * np.unpackbits(octets, axis=1, count=n, bitorder="little") - 1.0


def _average(suprema: Callable[[Bits], Floats], solver: Solver, draws: int, seed: int) -> tuple[Floats, Floats]:
    n = solver.n

    def moments(start: int, stop: int) -> tuple[int, Floats, Floats]:
        values = suprema(sign_bits(seed, n, start, stop))
        return stop - start, values.sum(axis=0), values.var(axis=0) * (stop - start)

    chunks = map_chunks(moments, draws, solver.admit(draws))
    count, total, squares = next(chunks)
    for more, their_total, their_squares in chunks:
        shift = their_total / more - total / count
        squares = squares + their_squares + shift**2 * count * more / (count + more)
        count = count + more
        total = total + their_total
    stderr = np.sqrt(squares / (draws * (draws - 1))) if draws > 1 else np.full_like(total, np.nan)
    return total / (draws * n), stderr / n
