"""A new family, from its solver alone, and a new population to try it on."""

import numpy as np

import riskbounds as rb


@rb.solver(models=4, features=1, vc_dimension=lambda k: k, nested=True)
def few_points(X, w, k):
    """Model k holds the sets of at most k points. The best set has the k points of largest positive weight."""
    heaviest = np.argsort(-w, kind="stable")[:k]
    chosen = X[heaviest[w[heaviest] > 0], 0]
    return lambda X: (X[:, :1] == chosen).any(axis=1)


@rb.population
def zipf(points=30, noise=0.2):
    """Point j has a mass in proportion to 1/j, and the label 1 if j is a square."""
    j = np.arange(1, points + 1)
    return j, np.where(np.sqrt(j) % 1 == 0, 1 - noise, noise), 1 / j
