"""Draw the samples. Every family sees the same ones."""

from collections.abc import Iterator
from typing import Any

from riskbounds.populations.drawing import data_generator, draw
from riskbounds.stages.storage import laws, store
from riskbounds.stages.storage.samples import group_size, to_columns


def run(
    output: str,
    law: dict[str, Any],
    population: str,
    features: int,
    binary: bool,
    listed: bool,
    seed: int,
    n: list[int],
    replicates: list[list[int]],
) -> None:
    """``replicates`` has the start and the stop for each n. If the outcomes are ``listed``, two may be one example."""
    source: Any = laws.load(law)

    def rows(n: int, numbers: range) -> Iterator[dict[str, Any]]:
        for replicate in numbers:
            X, y = draw(source, population, n, seed, replicate)
            row = {"population": population, "n": n, "replicate": replicate} | to_columns(X, y, binary)
            if listed:
                row["outcome"] = source.draw_outcomes(n, data_generator(population, n, seed, replicate)).astype("int32")
            yield row

    def groups() -> Iterator[Iterator[dict[str, Any]]]:
        for size, (start, stop) in zip(n, replicates, strict=True):
            step = group_size(size, features)
            yield from (rows(size, range(first, min(first + step, stop))) for first in range(start, stop, step))

    store.write_groups(output, "data", groups())
