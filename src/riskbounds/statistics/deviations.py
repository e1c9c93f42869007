"""sup (L − Lₙ) and sup |L − Lₙ| over a model."""

from collections.abc import Callable
from typing import Any

import numpy as np

from riskbounds.formulas.quantity import Quantity
from riskbounds.samples.risks import largest_deviations
from riskbounds.samples.samples import Sample, Samples
from riskbounds.statistics.catalogue import OfAllSamples

_COLUMNS = ("sup_deviation", "sup_absolute_deviation")


def suprema(sample: Sample) -> dict[str, Any]:
    setting, models = sample.problem.setting, sample.problem.models
    (one_sided,), (two_sided,) = largest_deviations(
        setting.law, setting.family, models, sample.X, sample.y, sample.counts[None]
    )
    return dict(zip(_COLUMNS, (one_sided, two_sided), strict=True))


def suprema_of_several(samples: list[Sample]) -> list[dict[str, Any]]:
    """The same. Where the weights are whole, as on a table, one call of the solver serves all and rounds nothing."""
    setting, models = samples[0].problem.setting, samples[0].problem.models
    if setting.continuous or (np.append(setting.parts.weights, setting.parts.total) % 1).any():
        return list(map(suprema, samples))
    part, y = setting.atoms.part, setting.atoms.y
    counts = np.array([np.bincount(one.atoms, one.counts, len(y)) for one in samples], np.int64)
    found = largest_deviations(setting.law, setting.family, models, setting.parts.X[part], y, counts)
    return [dict(zip(_COLUMNS, pair, strict=True)) for pair in zip(*found, strict=True)]


@OfAllSamples
def deviation(samples: Samples) -> Quantity:
    """The deviations of the two constant functions cancel, so one of them is at least 0."""
    return _supremum(samples, lambda L, Ln: L - Ln, "sup_deviation", 0 if samples.problem.setting.has_constants else -1)


@OfAllSamples
def absolute_deviation(samples: Samples) -> Quantity:
    return _supremum(samples, lambda L, Ln: abs(L - Ln), "sup_absolute_deviation", 0)


def _supremum(samples: Samples, function: Callable[..., Any], column: str, floor: int) -> Quantity:
    problem, setting = samples.problem, samples.problem.setting

    def listed() -> Quantity | None:
        return problem.by_model(lambda k: samples.sup(function, k)) if all(map(setting.can_list, problem.ks)) else None

    if not setting.binary:
        return problem.by_model(lambda k: samples.sup(function, k))
    if samples.listed:
        return problem.by_model(lambda k: samples.sup(function, k)).with_range(floor, 1)
    value, error = samples.column(suprema, column), setting.rounding(problem.n)
    found = setting.solved(value, error, lambda: setting.denominator * problem.n, listed, samples.rows, problem.columns)
    return found.checked(column, floor, 1).zero_within_rounding()
