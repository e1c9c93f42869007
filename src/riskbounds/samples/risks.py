"""True risks, as finite sums over a population's parts: L(f) = P(Y = 1) − E (2η − 1) f."""

import numpy as np

from riskbounds.families.base import Classifiers, Family
from riskbounds.populations.base import Law, Partition
from riskbounds.support.arrays import Floats, Ints


def true_risks(law: Law, family: Family, classifiers: Classifiers) -> Floats:
    """L(f) for each of the classifiers."""
    cuts = np.empty(0) if law.support < np.inf else classifiers.cuts()  # only a continuous law is cut
    parts, w = _parts(law, family, cuts)
    return parts.risk(classifiers.weigh(parts.X, w))


def best_risks(law: Law, family: Family, models: int) -> Floats:
    """L*ₖ, the least risk in each model."""
    parts, w = _parts(law, family, np.empty(0))
    return parts.risk(family.solver(parts.X, models).maxima(w[None])[0])


def largest_deviations(
    law: Law, family: Family, models: int, X: Floats, y: Ints, counts: Ints | None = None, times: int = 1
) -> tuple[Floats, Floats]:
    """sup (L − Lₙ) and sup |L − Lₙ| over each model, for each sample that a row of ``counts`` makes of the points.

    The weights are the sample's signed mass less the population's. Both are scaled by n · total, which keeps a
    table's weights whole. ``times`` multiplies Lₙ.
    """
    counts = np.ones((1, len(y)), np.int64) if counts is None else counts
    n = counts[0].sum()
    parts, mass = _parts(law, family, X[:, 0])
    counts = times * counts
    of_sample = counts * (2.0 * y - 1) * parts.total
    of_law = np.tile(-n * mass, (len(counts), 1))
    w = np.hstack([of_sample, of_law])
    constant = n * parts.ones.sum() - parts.total * (counts @ y)[:, None]
    solver = family.solver(np.concatenate([X, parts.X]), models)
    over, under = np.split(solver.maxima(np.vstack([w, -w])), 2)
    scale = n * parts.total
    one_sided = over + constant
    two_sided = np.maximum(one_sided, under - constant)
    return one_sided / scale, two_sided / scale


def _parts(law: Law, family: Family, cuts: Floats) -> tuple[Partition, Floats]:
    """The parts, and the weight that a function of the family gains by being 1 at each."""
    if family.unbound:
        raise ValueError(f"risks need a fixed class: bind {family} first")
    if law.support < np.inf:
        return law.partition(), law.partition().weights
    parts = law.partition(np.concatenate([family.cuts(), cuts]))
    return parts, parts.weights * (not family.negligible)
