"""Certify a classifier in each of the three ways on every sample, and work out its true risk."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.problem import Problem
from riskbounds.samples.samples import Sample
from riskbounds.selection.certified import attempts
from riskbounds.stages.storage import laws
from riskbounds.stages.storage.models import load_family
from riskbounds.stages.storage.samples import Group, write_for_samples


def run(output: str, law: dict[str, Any], family: dict[str, Any], delta: float, seed: int, **given: Any) -> None:
    pair = FamilyOnLaw(laws.load(law), load_family(family))

    def rows(group: Group, n: int) -> Iterator[dict[str, Any]]:
        problem = Problem(pair, n, 1, given["key"]["population"], seed)
        for replicate, X, y in group:
            found = attempts(delta, Sample(problem, replicate, X, y, np.ones_like(y)))
            yield {"replicate": replicate, "k": np.ones(1, np.int64)} | found

    write_for_samples(output, "certificate", rows, **given)
