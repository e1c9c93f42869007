"""Measure Rₙ on every sample, and price each model. This stage never sees the population."""

from typing import Any

import numpy as np

from riskbounds.arrays import Floats, Ints
from riskbounds.complexity.rademacher import measure
from riskbounds.rules.penalties import rademacher_penalty, vc_penalty
from riskbounds.stages import store
from riskbounds.stages.models import load_family
from riskbounds.stages.samples import derive_seed, read_samples

# The samples of a job share a formula for Rₙ. Counting on a fixed number of them, not the actual one,
# keeps a replicate's result the same however many others there are.
_REUSE = 10


def run(
    output: str,
    data: str,
    cell: dict[str, Any],
    family: dict[str, Any],
    models: int,
    seed: int,
    draws: int,
    absolute: bool,
    vc_constant: float,
) -> None:
    fitted = load_family(family)
    samples = list(read_samples(data))
    n, (vc_dimension, vc_exact) = cell["n"], fitted.dimensions(models, samples[0][1].shape[1])

    def price(replicate: int, X: Floats, y: Ints) -> dict[str, Any]:
        signs = derive_seed(seed, "signs", cell["population"], n, replicate)
        r = measure(fitted.solver(X, models), y, draws, signs, absolute, _REUSE)
        if not absolute:  # a single function has no supremum to gain from, so its draws are pure noise
            r.mean[vc_dimension == 0] = r.stderr[vc_dimension == 0] = 0
        return cell | {
            "replicate": replicate,
            "k": np.arange(1, models + 1),
            "convention": r.convention,
            "rademacher": r.mean,
            "rademacher_stderr": r.stderr,
            "draws": r.draws,
            "vc_dimension": vc_dimension,
            "vc_exact": vc_exact,
            "vc_constant": vc_constant,
            "penalty_rademacher": rademacher_penalty(n, r.mean),
            "penalty_vc": vc_penalty(n, vc_dimension, vc_constant),
        }

    store.write(output, "penalty", (price(*sample) for sample in samples))
