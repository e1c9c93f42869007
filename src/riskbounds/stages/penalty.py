"""Measure Rₙ on every sample, and price each model. No value here depends on the masses of the population."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from riskbounds.selection.penalties import rademacher_penalty, tight_penalty, vc_penalty
from riskbounds.stages.storage.models import load_family
from riskbounds.stages.storage.samples import Group, write_for_samples
from riskbounds.statistics.rademacher import Rademacher, of_real_losses, on_replicate, sign_seed


def run(
    output: str, family: dict[str, Any], seed: int, vc_constant: float, law: dict[str, Any] | None = None, **given: Any
) -> None:
    """The ``law`` is given only with real losses, for the outcomes on which they are defined."""
    fitted, width = load_family(family), 1.0
    if law:
        from riskbounds.samples.family_on_law import FamilyOnLaw
        from riskbounds.samples.problem import Problem
        from riskbounds.stages.atoms import label_column, with_atoms
        from riskbounds.stages.storage import laws

        pair = FamilyOnLaw(laws.load(law), fitted)
        losses = pair.real.floats[:, pair.atoms.outcome]
        width, given["label"] = max(1, np.ptp(losses)), label_column(pair)  # the theorems are for losses in [0, 1]

    def measured(group: Group, n: int, models: int, draws: int, absolute: bool) -> Iterator[Rademacher]:
        signs = [sign_seed(seed, given["key"]["population"], n, replicate) for replicate, _, _ in group]
        if law:
            for sample, own in zip(with_atoms(Problem(pair, n, None), group), signs, strict=True):
                yield of_real_losses(pair.real.family.lists, losses, sample.atoms, draws, own, absolute)
        else:
            for (_, X, y), own in zip(group, signs, strict=True):
                yield on_replicate(fitted, models, X, y, draws, own, absolute)

    def rows(group: Group, n: int, models: int, draws: int, absolute: bool) -> Iterator[dict[str, Any]]:
        features = group[0][1].shape[1]
        vc_dimension, vc_exact = fitted.dimensions(models, features)
        if law:
            vc_dimension, vc_exact = np.full(models, np.nan), np.zeros(models, bool)
        log_size = fitted.constants(models, features)["log_size"]
        for (replicate, _, _), r in zip(group, measured(group, n, models, draws, absolute), strict=True):
            yield {
                "replicate": replicate,
                "k": np.arange(1, models + 1),
                "convention": r.convention,
                "rademacher": r.mean,
                "rademacher_stderr": r.stderr,
                "draws": r.draws,
                "vc_dimension": vc_dimension,
                "log_size": log_size,
                "vc_exact": vc_exact,
                "vc_constant": vc_constant,
                "penalty_rademacher": width * rademacher_penalty(n, r.mean / width),
                "penalty_vc": vc_penalty(n, vc_dimension, vc_constant),
                "penalty_tight": width * tight_penalty(n, r.mean / width, draws),
            }

    write_for_samples(output, "penalty", rows, **given)
