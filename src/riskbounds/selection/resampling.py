"""Rules that split the sample or draw from it."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from riskbounds.selection.base import Circumstances, rule
from riskbounds.selection.seen import RuleInput
from riskbounds.support.arrays import TIE, Floats
from riskbounds.support.options import Count, Integer, Real


def _a_part_is_empty(known: Circumstances, share: float) -> str | None:
    held_out = round(share * known.n)
    return None if 0 < held_out < known.n else f"it would hold out {held_out} of the rows; both parts need some"


@rule(obstacle=_a_part_is_empty, solves=lambda **_: 1)
def holdout(seen: RuleInput, share: Annotated[Real, Field(gt=0, lt=1)] = 0.1) -> Floats:
    """The hold-out's own theorem is about the fit to the other rows. Here the chosen model is fitted to all."""
    size = round(share * seen.n)
    return seen.held_out_errors(seen.rng.permutation(seen.n) < size) / size


def too_few_rows(known: Circumstances, folds: int = 2, **_: object) -> str | None:
    return f"it splits the rows into {folds} parts, and there are fewer rows" if folds > known.n else None


@rule(obstacle=too_few_rows, solves=lambda folds, repeats, **_: folds * repeats)
def cross_validation(
    seen: RuleInput,
    folds: Annotated[Integer, Field(ge=2)] = 10,
    repeats: Count = 1,
    ties: Literal["smaller", "larger"] = "smaller",
) -> Floats:
    splits = (seen.rng.permutation(seen.n) % folds for _ in range(repeats))
    errors = sum(seen.held_out_errors(split == fold) for split in splits for fold in range(folds))
    return errors / (repeats * seen.n) - 2 * TIE * seen.k * (ties == "larger")


@rule("An oracle inequality with leading constant 1, by bounded differences", too_few_rows, lambda: 1)
def discrepancy(seen: RuleInput) -> Floats:
    """The most by which a function errs more on one half than on the other. Of an odd number, one row is in neither.

    Let Dₖ be that supremum and h = ⌊n/2⌋. By symmetrisation E Sₖ ≤ E Dₖ. One point moves Sₖ − Dₖ by at most 1/n + 1/h,
    so P(Sₖ ≥ Dₖ + t) ≤ exp(−4ht²/9). A sum over k, as in the proof of ``tight_oracle``, gives
    E L(f̂) ≤ minₖ (L*ₖ + E pen) + 3.1/√(2h).
    """
    half = seen.n // 2
    sides = np.zeros(seen.n)
    sides[:half], sides[half : 2 * half] = 1, -1
    seen.rng.shuffle(sides)
    return seen.train_error + seen.suprema(sides.reshape(1, -1))[0] / half + 3 * np.sqrt(np.log(seen.k) / (2 * half))


@rule(solves=lambda draws: draws)
def bootstrap(seen: RuleInput, draws: Count = 50) -> Floats:
    """The mean of the most by which a function errs more on the sample than on a resample."""
    n, together = seen.n, max(1, 2**20 // seen.n)
    total = np.zeros(len(seen.k))
    for start in range(0, draws, together):
        counts = [np.bincount(seen.rng.integers(n, size=n), minlength=n) for _ in range(min(together, draws - start))]
        total += seen.suprema(np.ones(n) - np.array(counts, dtype=np.float64)).sum(axis=0)
    return seen.train_error + total / (draws * n)
