"""Lₙ(f̂ₖ) and L(f̂ₖ), for the minimiser that the family's solver returns."""

from typing import Any

import numpy as np
from flint import fmpq

from riskbounds.formulas import leaves
from riskbounds.formulas.exact import Number
from riskbounds.formulas.quantity import Quantity
from riskbounds.formulas.selecting import take_by_sample
from riskbounds.populations.line import OnLine
from riskbounds.samples.detail import Detail
from riskbounds.samples.risks import true_risks
from riskbounds.samples.samples import Sample, Samples
from riskbounds.samples.solved import solved
from riskbounds.statistics.catalogue import OfAllSamples
from riskbounds.support.arrays import Ints
from riskbounds.support.files import Failure


def fit(sample: Sample) -> dict[str, Any]:
    """The number of training errors and the true risk of each model's empirical risk minimiser."""
    pair = sample.problem.pair
    errors, classifiers = sample.fit
    risks = true_risks(pair.law, pair.family, classifiers)
    if (risks < pair.best_risks(sample.problem.models) - 2 * pair.rounding(sample.problem.n)).any():
        raise Failure(f"the solver of {pair.family} is not exact: a fit to a sample beats its best on the population")
    return {"errors": errors, "risk": risks}


@OfAllSamples
def train_error(samples: Samples) -> Quantity:
    """The least empirical risk in the model."""
    problem = samples.problem
    n = samples.problem.n
    if not problem.pair.binary:
        return problem.by_model(lambda k: samples.training_errors(k).min())
    if samples.listed:
        errors = problem.by_model(lambda k: samples.whole(samples.errors(k).min(axis=0), (0, n)))
    else:
        errors = samples.whole(samples.column(fit, "errors"), (0, n), problem.columns)
        errors = samples.checked(errors, "errors", 0, n)
    return samples.defined(errors / n, "least_training_error", problem.k).with_range(0, 1)


@OfAllSamples
def risk(samples: Samples) -> Quantity:
    """The true risk of the model's empirical risk minimiser."""
    problem = samples.problem
    pair = samples.problem.pair
    span = (lambda: problem.best_risk), (lambda: pair.worst_risk)
    fits: dict[int, Sample] = {}

    def of_model(k: int) -> Quantity:
        L = pair.risks(k).node
        choices = minimisers(samples, k, fits)
        chosen = Quantity(take_by_sample(L, choices, samples.rows))
        return samples.defined(chosen, "of_erm", k, operand=L, choices=choices)

    if samples.listed:
        return problem.by_model(of_model).with_range(*span)
    values = samples.column(fit, "risk")
    error = pair.rounding(problem.n * pair.continuous)

    def refitted(places: Ints, _: Any) -> list[Number]:
        rows, columns = np.divmod(places, len(problem.ks))
        return [_exact_risk(samples.sample(i), problem.ks[j]) for i, j in zip(rows, columns, strict=True)]

    def exactly() -> Quantity | None:
        if not pair.parts.exact:
            return None
        return Quantity(leaves.table(values, None, None, refitted, samples.rows, problem.columns))

    risks = solved(values, error, lambda: pair.denominator, exactly, samples.rows, problem.columns)
    return samples.checked(risks, "risk", *span)


def minimisers(samples: Samples, k: int, fits: dict[int, Sample]) -> Ints:
    """The place of f̂ₖ among the listed functions. ``fits`` keeps the solver's work for the other models."""
    return samples.cache.once(("minimisers", k), lambda: _minimisers(samples, k, fits))


def _minimisers(samples: Samples, k: int, fits: dict[int, Sample]) -> Ints:
    """Given functions take the first. Among others only a tie needs the solver."""
    minimal = samples.minimal(k)
    pair = samples.problem.pair
    first = minimal.argmax(axis=0)
    if pair.given:
        return first
    tied = np.flatnonzero(minimal.sum(axis=0) > 1)
    if not len(tied):
        return first
    samples.require(Detail.COUNTS)
    places = {row.tobytes(): place for place, row in enumerate(pair.labellings(k))}
    for i in samples.each("ERM", tied):
        classifiers = (fits.get(i) or fits.setdefault(i, samples.sample(i))).minimisers
        place = places.get((classifiers.predict(pair.X, k) == 1).tobytes())
        if place is None or not minimal[place, i]:
            raise Failure(f"the solver of {pair.family} is not exact: its fit is no minimiser in model {k}")
        first[i] = place
    return first


def _exact_risk(sample: Sample, k: int) -> Number:
    pair = sample.problem.pair
    parts = sample.problem.pair.parts
    if pair.continuous and pair.family.negligible:
        ones = np.zeros(len(parts.X), bool)
    elif isinstance(pair.law, OnLine):
        law = pair.law
        edges = law.edges(np.concatenate([pair.family.cuts(), sample.minimisers.cuts()]))
        ones = sample.minimisers.predict(law.partition(edges).X, k) == 1
        turns = edges[1:-1][ones[1:] != ones[:-1]]  # most cuts are other models', and each fraction is dear
        parts = law.partition(turns)
        ones = ones[np.searchsorted(edges, law.edges(turns)[:-1])]
    else:
        ones = sample.minimisers.predict(parts.X, k) == 1
    assert parts.exact
    return fmpq(int(np.where(ones, parts.exact.zeros, parts.exact.ones).sum()), parts.exact.total)
