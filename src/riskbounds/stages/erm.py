"""Fit every model to every sample, and work out the true risks."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.losses import UnknownBayesRisk
from riskbounds.samples.problem import Problem
from riskbounds.samples.replicates import Subsamples
from riskbounds.samples.samples import Sample, Statistic
from riskbounds.stages.atoms import label_column, with_atoms
from riskbounds.stages.storage import laws, store
from riskbounds.stages.storage.models import load_family
from riskbounds.stages.storage.samples import Group, write_for_samples
from riskbounds.statistics.deviations import absolute_deviation, deviation, suprema_of_several
from riskbounds.statistics.minimiser import fit, minimisers, risk, train_error
from riskbounds.support.arrays import Floats

_TOGETHER, _MOST_WEIGHTS = 64, 2**18
"""How many samples are solved side by side, and a limit on the size of that call."""


def run(output: str, law: dict[str, Any], family: dict[str, Any], **given: Any) -> None:
    pair = FamilyOnLaw(laws.load(law), load_family(family))
    if pair.binary:
        _by_the_solver(output, pair, **given)
    else:
        write_for_samples(output, "erm", partial(_with_real_losses, pair), label=label_column(pair), **given)


def _by_the_solver(output: str, pair: FamilyOnLaw, **given: Any) -> None:
    parts = pair.law.partition()
    excess_range = parts.excess_range

    def rows(group: Group, n: int, models: int) -> Iterator[dict[str, Any]]:
        problem = Problem(pair, n, None)
        samples = (Sample(problem, number, X, y, np.ones_like(y)) for number, X, y in group)
        while block := list(islice(samples, max(1, min(_TOGETHER, _MOST_WEIGHTS // (len(parts.X) + models))))):
            if not pair.continuous:
                pair.family.prepare((one.solver, 2.0 * one.y - 1) for one in block)
            for suprema in suprema_of_several(block):
                yield row(block.pop(0), n, models) | suprema

    def row(sample: Sample, n: int, models: int) -> dict[str, Any]:
        fitted = fit(sample)
        return {
            "replicate": sample.number,
            "k": np.arange(1, models + 1),
            "minimiser": store.lists(sample.fit[1].encode()),
            "errors": fitted["errors"],
            "train_error": fitted["errors"] / n,
            "risk": fitted["risk"],
            "best_risk": pair.best_risks(models),
            "bayes_risk": parts.bayes_risk,
            "excess_range": excess_range,
        }

    write_for_samples(output, "erm", rows, **given)


def _bayes_risk_and_excess_range(pair: FamilyOnLaw) -> tuple[float, float]:
    """Both are NaN where the Bayes risk is not known. A claim that asks for it is refused when it does."""
    try:
        return float(pair.bayes_risk), float(pair.values(pair.worst_risk - pair.bayes_risk))
    except UnknownBayesRisk:
        return np.nan, np.nan


def _with_real_losses(pair: FamilyOnLaw, group: Group, n: int, models: int) -> Iterator[dict[str, Any]]:
    problem = Problem(pair, n, None)
    given, ks = list(with_atoms(problem, group)), problem.ks
    bayes_risk, excess_range = _bayes_risk_and_excess_range(pair)
    entries = max(len(pair.atoms.y), sum(map(len, pair.real.family.lists)))
    for block in np.array_split(np.arange(len(given)), min(len(given), 1 + len(given) * entries // _MOST_WEIGHTS)):
        samples = Subsamples(problem, len(block), lambda i, block=block: (given[block[i]], slice(None)))  # type: ignore[misc]
        picks = [np.take(pair.real.family.lists[k - 1], minimisers(samples, k, {})) for k in ks]

        def column(statistic: Statistic, samples: Subsamples = samples) -> Floats:
            return pair.values(samples.variable(statistic)).ravel()

        yield {
            "replicate": np.repeat([given[i].number for i in block], models),
            "k": np.tile(ks, len(block)),
            "minimiser": store.lists(np.transpose(picks).reshape(-1, 1)),
            "errors": pa.nulls(len(block) * models, pa.int64()),
            "train_error": column(train_error),
            "risk": column(risk),
            "best_risk": np.tile(pair.values(problem.best_risk), len(block)),
            "bayes_risk": bayes_risk,
            "excess_range": excess_range,
            "sup_deviation": column(deviation),
            "sup_absolute_deviation": column(absolute_deviation),
        }
