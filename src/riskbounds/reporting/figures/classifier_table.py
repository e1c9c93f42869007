"""The first sample of some cells on the line, and the classifier that Theorem 2.2's rule picks there."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from riskbounds.reporting.figures.srm_table import first_choice
from riskbounds.stages.storage import store
from riskbounds.stages.storage.figure_data import write_csv
from riskbounds.stages.storage.models import load_family


def run(output: str, cells: list[dict[str, Any]]) -> None:
    write_csv(output, (part for files in cells for part in _parts(**files)))


def _parts(
    cell: dict[str, Any], family: dict[str, Any], feature: str, data: str, erm: str, selection: str
) -> Iterator[dict[str, Any]]:
    sample = store.read_replicate(data, "data", cell["n"], ["x1", "y"])
    choice = first_choice(selection, cell["n"])
    k, x = choice["k"], sample["x1"]
    numbers = store.read_replicate(erm, "erm", cell["n"], ["minimiser"])["minimiser"]
    classifiers = load_family(family).decode(list(numbers[:k]))
    edges = np.unique([-np.inf, *classifiers.cuts(), np.inf])
    low, high, margin = x.min(), x.max(), 0.02 * np.ptp(x) or 0.5
    # A step is a stretch between two cuts that reaches into the sample, or a cut on which a point lies.
    steps = [(a, b) for a, b in pairwise(edges) if a < high and b > low] + [(c, c) for c in np.intersect1d(edges, x)]
    inside = [low if a == -np.inf else high if b == np.inf else a / 2 + b / 2 for a, b in sorted(steps)]
    start, end = np.clip(sorted(steps), low - margin, high + margin).T
    shared = cell | {"convention": choice["convention"], "k": k, "feature": feature}
    yield shared | {"element": "point", "x": x, "x_end": x, "label": sample["y"]}
    yield shared | {"element": "classifier", "x": start, "x_end": end, "label": classifiers.predict(np.c_[inside], k)}
