"""The tables that jobs exchange. A Parquet file states its stage and format version in its metadata.

A table of a stage has several sample sizes. Each row group has one, so that a reader need not hold them all.
"""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from riskbounds.stages.storage.columns import as_table
from riskbounds.stages.storage.rechecks import not_rechecked
from riskbounds.support.files import BadFile, replacing, write_bytes
from riskbounds.support.spreadsheet import guarded

FORMAT_VERSION = 4
_FIRST_FORMAT_WITH_RECHECKS = 4

Columns = dict[str, NDArray[Any]]
Parts = Iterable[Mapping[str, Any]]
_MANY = (np.ndarray, list, pa.Array)


def write(path: str, stage: str, parts: Parts) -> None:
    """Stack the parts into one table. A single value fills its part's column."""
    write_groups(path, stage, [parts])


def write_groups(path: str, stage: str, groups: Iterable[Parts]) -> None:
    write_tables(path, stage, (_stacked(list(parts)) for parts in groups))


def write_tables(path: str, stage: str, tables: Iterable[pa.Table]) -> None:
    """Each makes a row group."""
    first = next(rest := iter(tables))
    options: dict[str, Any] = {"compression": "zstd", "write_page_checksum": True, "dictionary_pagesize_limit": 2**14}
    with (
        replacing(path) as draft,
        draft.open("wb") as file,
        pq.ParquetWriter(file, first.schema, store_schema=False, **options) as writer,
    ):
        writer.add_key_value_metadata(_metadata(stage, FORMAT_VERSION))
        for table in chain([first], rest):
            table = table if table.schema == first.schema else table.cast(first.schema)
            writer.write_table(table.combine_chunks(), len(table) or None)  # or the bytes would show the chunks


def lists(rows: Sequence[NDArray[np.float64]] | NDArray[Any]) -> pa.Array:
    """A column with a list of numbers in each row."""
    if isinstance(rows, np.ndarray):
        ends, numbers = np.arange(len(rows) + 1) * rows.shape[1], rows.ravel()
    else:
        ends, numbers = np.cumsum([0, *map(len, rows)]), np.concatenate(rows)
    return pa.ListArray.from_arrays(ends.astype(np.int32), numbers.astype(np.float64))


def write_rows(path: str, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    """A CSV file, with the format version as its last column."""
    lines: list[list[Any]] = [[*header, "format_version"], *([*row, FORMAT_VERSION] for row in rows)]
    csv.writer(file := io.StringIO(), lineterminator="\n").writerows(map(guarded, line) for line in lines)
    write_bytes(path, file.getvalue().encode())


def write_with_csv(table: pa.Table, stage: str, parquet: str, as_csv: str) -> None:
    write_tables(parquet, stage, [table])
    write_rows(as_csv, table.schema.names, (row.values() for row in table.to_pylist()))


def read_verdicts(files: Mapping[str, str]) -> dict[str, list[dict[str, Any]]]:
    return {claim: read_table(path, "verdicts").to_pylist() for claim, path in files.items()}


def read(path: str, stage: str, columns: Sequence[str] | None = None, n: int | None = None) -> Columns:
    """Columns of a file that the given stage wrote: those named, or else all that hold numbers."""
    table = read_table(path, stage, columns, n)
    names = columns or [field.name for field in table.schema if pa.types.is_primitive(field.type)]
    return {name: table[name].to_numpy() for name in names}


def read_table(path: str, stage: str, columns: Sequence[str] | None = None, n: int | None = None) -> pa.Table:
    """The whole of it, or the rows of one sample size. Older proofs and quantities come as not rechecked."""
    with _opened(path, stage) as file:
        row_groups = _row_groups(file, n)
        if not _lacks_rechecks(file, stage):
            return file.read_row_groups(row_groups, columns, use_threads=False)
        rows = file.read_row_groups(row_groups, use_threads=False).to_pylist()
    table = not_rechecked(as_table(rows, stage), "it was computed by a release that wrote no proof files")
    return table if columns is None else table.select(columns)


def groups(paths: Sequence[str], stage: str, n: int, columns: Sequence[str]) -> Iterator[Columns]:
    """The rows of one sample size, a row group at a time."""
    for path in paths:
        with _opened(path, stage) as file:
            for i in _row_groups(file, n):
                yield _read_group(file, i, columns)


def grids(paths: Sequence[str], stage: str, n: int, columns: Sequence[str]) -> Iterator[Columns]:
    """The same for tables with a row for each replicate and model, in the shape (replicates, models)."""
    for path in paths:
        with _opened(path, stage) as file:
            for i in _row_groups(file, n):
                models = _statistics(file, i, "k").max
                yield {name: column.reshape(-1, models) for name, column in _read_group(file, i, columns).items()}


def read_grid(paths: Sequence[str], stage: str, n: int, columns: Sequence[str]) -> Columns:
    tables = list(grids(paths, stage, n, columns))
    return {name: np.concatenate([table[name] for table in tables]) for name in columns}


def read_replicate(path: str, stage: str, n: int, columns: Sequence[str]) -> Columns:
    """Columns of the file's first replicate."""
    table = next(groups([path], stage, n, ["replicate", *columns]))
    return {name: table[name][table["replicate"] == table["replicate"][0]] for name in columns}


def mean_by_model(paths: Sequence[str], stage: str, n: int, column: str) -> NDArray[np.float64]:
    """The mean of a column over the replicates."""
    total, count = np.zeros(1), 0
    for grid in grids(paths, stage, n, [column]):
        total, count = total + grid[column].sum(axis=0), count + len(grid[column])
    return total / count


def columns(path: str) -> list[str]:
    with _opened(path) as file:
        return file.schema_arrow.names


def is_ours(path: Path) -> bool:
    """Whether it is a table that the workflow wrote."""
    try:
        with _opened(path) as file:
            return b"riskbounds.stage" in (file.schema_arrow.metadata or {})
    except BadFile:
        return False


@contextmanager
def _opened(path: str | Path, stage: str | None = None) -> Iterator[pq.ParquetFile]:
    try:
        with Path(path).open("rb") as handle:
            file = pq.ParquetFile(handle, page_checksum_verification=True)
            known = (_metadata(stage or "", version) for version in range(1, FORMAT_VERSION + 1))
            if stage and file.schema_arrow.metadata not in known:
                raise ValueError(f"it is not a table of the {stage} stage in a format up to {FORMAT_VERSION}")
            yield file
    except (OSError, ValueError) as error:
        raise BadFile(f"cannot read {path}: {error}. Delete it, and it will be computed again.") from None


def _lacks_rechecks(file: pq.ParquetFile, stage: str) -> bool:
    if stage not in ("proofs", "quantities"):
        return False
    return int(file.schema_arrow.metadata[b"riskbounds.format_version"]) < _FIRST_FORMAT_WITH_RECHECKS


def _row_groups(file: pq.ParquetFile, n: int | None) -> list[int]:
    every = range(file.num_row_groups)
    if n is None:
        return list(every)
    found = [i for i in every if _statistics(file, i, "n").min == n]
    if not found:
        raise ValueError(f"it has no rows with n = {n}")
    return found


def _statistics(file: pq.ParquetFile, row_group: int, name: str) -> pq.Statistics:
    """The file's footer has each column's least and largest value, so that no row is read for them."""
    return file.metadata.row_group(row_group).column(file.schema.names.index(name)).statistics


def _read_group(file: pq.ParquetFile, row_group: int, columns: Sequence[str]) -> Columns:
    table = file.read_row_group(row_group, columns, use_threads=False)
    return {name: table[name].to_numpy() for name in columns}


def _metadata(stage: str, version: int) -> dict[bytes, bytes]:
    return {b"riskbounds.stage": stage.encode(), b"riskbounds.format_version": str(version).encode()}


def _stacked(parts: list[Mapping[str, Any]]) -> pa.Table:
    sizes = [len(next(value for value in part.values() if isinstance(value, _MANY))) for part in parts]
    return pa.table({name: _column([part[name] for part in parts], sizes) for name in parts[0]})


def _column(values: list[Any], sizes: list[int]) -> pa.Array:
    if isinstance(values[0], pa.Array):
        return pa.concat_arrays(values)
    if isinstance(values[0], list):
        return pa.array([entry for entries in values for entry in entries])
    if isinstance(values[0], np.ndarray):
        return pa.array(np.concatenate(values))
    if isinstance(values[0], str):  # which is much faster to write, and is read as plain text
        words, places = np.unique(values, return_inverse=True)
        return pa.DictionaryArray.from_arrays(np.repeat(places.astype(np.int32), sizes), words.tolist())
    return pa.array(np.repeat(values, sizes))
