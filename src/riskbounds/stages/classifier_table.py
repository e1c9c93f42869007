"""The first sample of some cells on the line, and the classifier that Theorem 2.2's rule picks there."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from riskbounds import families
from riskbounds.stages import store
from riskbounds.stages.srm_table import first_choice


def run(output: str, cells: list[dict[str, Any]]) -> None:
    store.write_csv(output, (part for files in cells for part in _parts(**files)))


def _parts(
    cell: dict[str, Any], family: dict[str, Any], feature: str, data: str, erm: str, selection: str
) -> Iterator[dict[str, Any]]:
    sample = store.read_replicate(data, "data", ["x1", "y"])
    choice = first_choice(selection)
    k, x = choice["k"], sample["x1"]
    numbers = store.read_replicate(erm, "erm", ["minimiser"])["minimiser"]
    classifiers = families.family(family["name"], **family["options"]).decode(list(numbers[:k]))
    edges = np.unique(np.clip(np.concatenate([[-np.inf, np.inf], classifiers.cuts()]), x.min(), x.max()))
    start, end = (edges[:-1], edges[1:]) if len(edges) > 1 else (edges, edges)
    shared = cell | {"convention": choice["convention"], "k": k, "feature": feature}
    yield shared | {"element": "point", "x": x, "x_end": x, "label": sample["y"]}
    labels = classifiers.predict((start / 2 + end / 2)[:, None], k)
    yield shared | {"element": "classifier", "x": start, "x_end": end, "label": labels}
