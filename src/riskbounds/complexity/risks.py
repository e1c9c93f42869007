"""True risks, as finite sums over a population's cells: L(f) = P(Y = 1) − E (2η − 1) f."""

import numpy as np

from riskbounds.arrays import Floats, Ints
from riskbounds.families.base import Classifiers, Family
from riskbounds.populations.base import Population


def true_risks(population: Population, classifiers: Classifiers) -> Floats:
    """L(f) for each of the classifiers."""
    cells = population.cells(classifiers.cuts())
    return cells.risk(classifiers.weigh(cells.X, cells.weights))


def best_risks(population: Population, family: Family, models: int) -> Floats:
    """L*ₖ, the least risk in each model."""
    cells = population.cells()
    return cells.risk(family.solver(cells.X, models).maxima(cells.weights[None])[0])


def largest_deviations(population: Population, family: Family, models: int, X: Floats, y: Ints) -> Floats:
    """Sₖ = sup (L − Lₙ) over each model: the weights are the sample's signed mass less the population's.

    Both masses are scaled by n · total, which keeps a table's weights whole.
    """
    n, cells = len(y), population.cells(X[:, 0])
    w = np.concatenate([(2.0 * y - 1) * cells.total, -n * cells.weights])
    maxima = family.solver(np.concatenate([X, cells.X]), models).maxima(w[None])[0]
    return (maxima + n * cells.ones.sum() - cells.total * y.sum()) / (n * cells.total)
