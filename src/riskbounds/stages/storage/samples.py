"""Samples as the columns of a table."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from riskbounds.stages.storage import store
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.files import BadFile

_ALL_COLUMNS = "results/data/+columns.parquet"

Group = list[tuple[int, Floats, Ints]]
"""The number, X and labels of some samples of one size."""


def group_size(n: int, features: int) -> int:
    """How many samples are in memory at a time. They make a row group of the data, and of each table made from it."""
    return max(1, min(2000, 2_000_000 // (n * features)))


def to_columns(X: Floats, y: Any, binary: bool = True) -> dict[str, Any]:
    return {"y": y.astype(np.int8 if binary else np.float64)} | {f"x{j + 1}": X[:, j] for j in range(X.shape[1])}


def from_columns(table: store.Columns, label: str = "y") -> tuple[Floats, Ints]:
    return np.column_stack([table[name] for name in table if name.startswith("x")]), table[label].astype(np.int64)


def name_columns(shapes: Collection[tuple[int, bool, bool]]) -> None:
    """pandas takes a folder's columns from its first file, so one without rows comes first if populations differ.

    Each population has its number of features, whether its labels are 0 and 1, and whether it lists its outcomes.
    """
    if len(set(shapes)) > 1:
        features, binary, listed = zip(*shapes, strict=True)
        columns = to_columns(np.empty((0, max(features))), np.empty(0), all(binary))
        columns |= {"outcome": np.empty(0, np.int32)} if any(listed) else {}
        store.write(_ALL_COLUMNS, "data", [{"population": "", "n": 0, "replicate": 0} | columns])
    else:
        Path(_ALL_COLUMNS).unlink(missing_ok=True)


def read_samples(path: str, n: int, start: int, stop: int, label: str = "y") -> Iterator[Group]:
    columns = [name for name in store.columns(path) if name[0] in "rx" or name == label]
    for table in store.groups([path], "data", n, columns):
        numbers, (X, y) = table["replicate"][::n].tolist(), from_columns(table, label)
        samples = zip(numbers, np.split(X, len(numbers)), np.split(y, len(numbers)), strict=True)
        yield [sample for sample in samples if start <= sample[0] < stop]
        if numbers[-1] + 1 >= stop:
            return
    raise BadFile(f"{path} lacks some of the replicates {start} to {stop - 1} at n = {n}")


def write_for_samples(
    output: str,
    stage: str,
    rows: Callable[..., Iterable[dict[str, Any]]],
    samples: str,
    key: dict[str, str],
    replicates: list[list[int]],
    label: str = "y",
    **each: list[Any],
) -> None:
    """Write what ``rows`` gives for each group of a file of samples.

    ``replicates`` has a start and a stop for each sample size. ``each`` has the sizes, and further arguments for each.
    ``label`` is the column that serves as the labels.
    """

    def groups() -> Iterator[list[dict[str, Any]]]:
        for (start, stop), *values in zip(replicates, *each.values(), strict=True):
            own = dict(zip(each, values, strict=True))
            for group in read_samples(samples, own["n"], start, stop, label):
                yield [key | {"n": own["n"]} | row for row in rows(group, **own)]

    store.write_groups(output, stage, groups())
