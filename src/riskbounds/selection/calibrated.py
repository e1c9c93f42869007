"""Our own rule, a heuristic. ``docs/rules.md`` says what its constants were tuned on."""

from functools import partial

import numpy as np

from riskbounds.selection.base import rule
from riskbounds.selection.penalised import first_least
from riskbounds.selection.posterior import posterior_eta
from riskbounds.selection.resampling import cross_validation, too_few_rows
from riskbounds.selection.seen import RuleInput
from riskbounds.support.arrays import Floats

_FOLDS, _REPEATS = 3, 12
_ENOUGH_CELLS = 2_000_000
"""With several features, the splits are repeated only until they have covered so many rows × features."""


@rule(obstacle=partial(too_few_rows, folds=_FOLDS), solves=lambda: _FOLDS * _REPEATS)
def calibrated(seen: RuleInput) -> Floats:
    """Repeated cross-validation, averaged with a second opinion on this sample's own minimisers.

    Cross-validation tells how large a model pays on two thirds of the rows. On a line the second opinion is the
    posterior risk, which tells whether the very pieces that are added are real. Elsewhere it is the training error,
    with a small weight, which makes up for the rows that the folds lack.
    """
    if seen.X.shape[1] > 1:
        repeats = min(_REPEATS, -(-_ENOUGH_CELLS // seen.X.size))
        return (5 * cross_validation.function(seen, _FOLDS, repeats) + seen.train_error) / 6
    validated = cross_validation.function(seen, _FOLDS, _REPEATS)
    return (validated + _posterior_risk(seen, int(first_least(validated)))) / 2


def _posterior_risk(seen: RuleInput, pilot: int) -> Floats:
    """Its prior is fitted to the same labels as the minimisers, so a label change is charged ¾√noise errors."""
    shuffled = seen.rng.permutation(seen.n)  # or the order of the rows would count among equal points
    order = shuffled[seen.X[shuffled, 0].argsort(kind="stable")]
    X = seen.X[order]
    eta = posterior_eta(seen.y[order], seen.classifiers.predict(X, pilot))
    charge = 0.75 * np.sqrt(seen.train_error[pilot - 1]) * seen.classifiers.changes(X)
    return (eta.sum() - seen.classifiers.weigh(X, 2 * eta - 1) + charge) / seen.n
