"""sup (L − Lₙ) and sup |L − Lₙ| over a model."""

from collections.abc import Callable
from typing import Any

import numpy as np

from riskbounds.formulas import build
from riskbounds.formulas.quantity import Quantity
from riskbounds.samples.risks import largest_deviations
from riskbounds.samples.samples import Sample, Samples
from riskbounds.samples.solved import solved
from riskbounds.statistics.catalogue import OfAllSamples

_COLUMNS = ("sup_deviation", "sup_absolute_deviation")


def suprema(sample: Sample) -> dict[str, Any]:
    """The largest one-sided and two-sided deviations of each model on this sample."""
    pair = sample.problem.pair
    models = sample.problem.models
    (one_sided,), (two_sided,) = largest_deviations(
        pair.law, pair.family, models, sample.X, sample.y, sample.counts[None]
    )
    return dict(zip(_COLUMNS, (one_sided, two_sided), strict=True))


def suprema_of_several(samples: list[Sample]) -> list[dict[str, Any]]:
    """The same. Where the weights are whole, as on a table, one call of the solver serves all and rounds nothing."""
    pair = samples[0].problem.pair
    models = samples[0].problem.models
    if pair.continuous or (np.append(pair.parts.weights, pair.parts.total) % 1).any():
        return list(map(suprema, samples))
    part, y = pair.atoms.part, pair.atoms.y
    counts = np.array([np.bincount(sample.atoms, sample.counts, len(y)) for sample in samples], np.int64)
    columns = largest_deviations(pair.law, pair.family, models, pair.parts.X[part], y, counts)
    return [dict(zip(_COLUMNS, row, strict=True)) for row in zip(*columns, strict=True)]


@OfAllSamples
def deviation(samples: Samples) -> Quantity:
    """The deviations of the two constant functions cancel, so one of them is at least 0."""
    return _supremum(samples, lambda L, Ln: L - Ln, "sup_deviation", 0 if samples.problem.pair.has_constants else -1)


@OfAllSamples
def absolute_deviation(samples: Samples) -> Quantity:
    """The supremum of |L − Lₙ| over the model."""
    return _supremum(samples, lambda L, Ln: abs(L - Ln), "sup_absolute_deviation", 0)


def _supremum(samples: Samples, function: Callable[..., Any], column: str, floor: int) -> Quantity:
    problem = samples.problem
    pair = samples.problem.pair

    def of_model(k: int) -> Quantity:
        return samples.sup(function, k)

    if not pair.binary:
        return problem.by_model(of_model)
    if samples.listed:
        return problem.by_model(of_model).with_range(floor, 1)
    supremum = solved(
        samples.column(suprema, column),
        pair.rounding(problem.n),
        lambda: pair.denominator * problem.n,
        lambda: problem.if_listed(of_model),
        samples.rows,
        problem.columns,
    )
    return Quantity(build.snapped(samples.checked(supremum, column, floor, 1).node))
