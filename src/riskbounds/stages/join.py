"""Join the verdicts of all claims, or the rows of all hunts or proofs."""

import pyarrow as pa

from riskbounds.stages.storage import store


def run(output: str, stage: str, tables: list[str]) -> None:
    store.write_tables(output, stage, [pa.concat_tables(store.read_table(path, stage) for path in tables)])
