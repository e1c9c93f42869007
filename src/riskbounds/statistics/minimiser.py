"""Lₙ(f̂ₖ) and L(f̂ₖ), for the minimiser that the family's solver returns."""

from typing import Any

import numpy as np
from flint import fmpq

from riskbounds.formulas.exact import Number
from riskbounds.formulas.quantity import Quantity
from riskbounds.populations.line import OnLine
from riskbounds.samples.risks import true_risks
from riskbounds.samples.samples import Detail, Sample, Samples
from riskbounds.statistics.catalogue import OfAllSamples
from riskbounds.support.arrays import Ints
from riskbounds.support.files import Failure


def fit(sample: Sample) -> dict[str, Any]:
    setting, (errors, classifiers) = sample.problem.setting, sample.fit
    risks = true_risks(setting.law, setting.family, classifiers)
    if (risks < setting.best_risks(sample.problem.models) - 2 * setting.rounding(sample.problem.n)).any():
        raise Failure(
            f"the solver of {setting.family} is not exact: a fit to a sample beats its best on the population"
        )
    return {"errors": errors, "risk": risks}


@OfAllSamples
def train_error(samples: Samples) -> Quantity:
    problem = samples.problem
    if not problem.setting.binary:
        return problem.by_model(lambda k: samples.training_errors(k).min())
    if samples.listed:
        errors = problem.by_model(lambda k: Quantity.whole(samples.errors(k).min(axis=0), (0, problem.n), samples.rows))
    else:
        errors = Quantity.whole(samples.column(fit, "errors"), (0, problem.n), samples.rows, problem.columns)
        errors = errors.checked("errors", 0, problem.n)
    return (errors / problem.n).with_range(0, 1)


@OfAllSamples
def risk(samples: Samples) -> Quantity:
    problem, setting = samples.problem, samples.problem.setting
    span = (lambda: problem.best_risk), (lambda: setting.worst_risk)
    if samples.listed:
        fits: dict[int, Sample] = {}
        found = problem.by_model(lambda k: setting.risks(k).taken(minimisers(samples, k, fits), samples.rows, None))
        return found.with_range(*span)
    value, error = samples.column(fit, "risk"), setting.rounding(problem.n * setting.continuous)

    def refitted() -> Quantity | None:
        def exact(at: Ints) -> list[Number]:
            return [
                _exact_risk(samples.sample(i), problem.ks[j])
                for i, j in zip(*np.divmod(at, len(problem.ks)), strict=True)
            ]

        return Quantity(value, (value, value), exact=exact, rows=samples.rows) if setting.parts.exact else None

    found = setting.solved(value, error, lambda: setting.denominator, refitted, samples.rows, problem.columns)
    return found.checked("risk", *span)


def minimisers(samples: Samples, k: int, fits: dict[int, Sample]) -> Ints:
    """The place of f̂ₖ among the listed functions. ``fits`` keeps the solver's work for the other models."""
    return samples.listing.once(("minimisers", k), lambda: _minimisers(samples, k, fits))


def _minimisers(samples: Samples, k: int, fits: dict[int, Sample]) -> Ints:
    """Given functions take the first. Among others only a tie needs the solver."""
    minimal, setting = samples.minimal(k), samples.problem.setting
    first = minimal.argmax(axis=0)
    if setting.given or not len(tied := np.flatnonzero(minimal.sum(axis=0) > 1)):
        return first
    samples.require(Detail.COUNTS)
    places = {row.tobytes(): place for place, row in enumerate(setting.labellings(k))}
    for i in samples.each("ERM", tied):
        classifiers = (fits.get(i) or fits.setdefault(i, samples.sample(i))).minimisers
        place = places.get((classifiers.predict(setting.X, k) == 1).tobytes())
        if place is None or not minimal[place, i]:
            raise Failure(f"the solver of {setting.family} is not exact: its fit is no minimiser in model {k}")
        first[i] = place
    return first


def _exact_risk(sample: Sample, k: int) -> Number:
    setting, parts = sample.problem.setting, sample.problem.setting.parts
    if setting.continuous and setting.family.negligible:
        ones = np.zeros(len(parts.X), bool)
    elif isinstance(law := setting.law, OnLine):
        edges = law.edges(np.concatenate([setting.family.cuts(), sample.minimisers.cuts()]))
        ones = sample.minimisers.predict(law.partition(edges).X, k) == 1
        turns = edges[1:-1][ones[1:] != ones[:-1]]  # most cuts are other models', and each fraction is dear
        parts, ones = law.partition(turns), ones[np.searchsorted(edges, law.edges(turns)[:-1])]
    else:
        ones = sample.minimisers.predict(parts.X, k) == 1
    assert parts.exact
    return fmpq(int(np.where(ones, parts.exact.zeros, parts.exact.ones).sum()), parts.exact.total)
