"""The first sample of some cells on the line, and the classifier that Theorem 2.2's rule picks there."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from riskbounds.stages import store
from riskbounds.stages.models import load_family
from riskbounds.stages.srm_table import first_choice
from riskbounds.stages.summary import write_csv


def run(output: str, cells: list[dict[str, Any]]) -> None:
    write_csv(output, (part for files in cells for part in _parts(**files)))


def _parts(
    cell: dict[str, Any], family: dict[str, Any], feature: str, data: str, erm: str, selection: str
) -> Iterator[dict[str, Any]]:
    sample = store.read_replicate(data, "data", ["x1", "y"])
    choice = first_choice(selection)
    k, x = choice["k"], sample["x1"]
    numbers = store.read_replicate(erm, "erm", ["minimiser"])["minimiser"]
    classifiers = load_family(family).decode(list(numbers[:k]))
    margin = 0.02 * (x.max() - x.min()) or 0.5
    cuts = np.concatenate([[-np.inf, np.inf], classifiers.cuts()])
    edges = np.unique(np.clip(cuts, x.min() - margin, x.max() + margin))
    # Each open stretch between cuts is a step, and so is a cut whose own label differs from that before it.
    start, end = edges.repeat(2)[1:-1][:-1], edges.repeat(2)[2:-1]
    labels = classifiers.predict((start / 2 + end / 2)[:, None], k)
    keep = (start < end) | (labels != np.roll(labels, 1))
    shared = cell | {"convention": choice["convention"], "k": k, "feature": feature}
    yield shared | {"element": "point", "x": x, "x_end": x, "label": sample["y"]}
    yield shared | {"element": "classifier", "x": start[keep], "x_end": end[keep], "label": labels[keep]}
