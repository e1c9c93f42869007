"""The first step: a file becomes a frame. Its first bytes tell its format, whatever its name."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from riskbounds.support.options import Refused
from riskbounds.tables.arrow_types import with_sound_types
from riskbounds.tables.layout import LIMITS, BadTable, Layout, check_limits
from riskbounds.tables.names import ROW_NAMES, find, is_position, tidy
from riskbounds.tables.text import read_text
from riskbounds.tables.workbook import read_workbook

_OTHER_FORMATS = {
    "compressed by xz or under another name than .gz or .bz2": rb"\x1f\x8b|\xfd7zXZ|BZh\d1AY",
    "ARFF": rb"(%.*\n|\s)*@relation\s",
    "JSON": rb'\s*(\[\s*[{[]|\{\s*")',
    "HTML or XML": rb"\s*<(\?xml|!doctype|html|table)",
}


class Worksheet(NamedTuple):
    frame: pd.DataFrame
    """Text, or the types of a Parquet file. The index holds the numbers of the lines or rows, and is named so."""
    notes: list[str]
    """Sentences on how the file was read."""
    layout: Layout
    """For an ``Encoding``: the one that was given, with the separator that was found and the names in the frame."""


def read(
    path: str | Path, layout: Layout | None = None, target: str | int | None = None, names: Sequence[str] = ()
) -> Worksheet:
    """The target and the names of other columns are hints for the sheet, the separator and the header."""
    layout = layout or Layout()
    expected, separator = [*names, *([] if target is None or is_position(target) else [str(target)])], layout.separator
    try:
        if not Path(path).is_file():
            raise BadTable("is a folder; give a file" if Path(path).is_dir() else "no such file")
        with pa.input_stream(str(Path(path).absolute())) as stream:  # unpacks .gz, .bz2 and .zst
            check_limits(size=len(data := stream.read(LIMITS["bytes"] + 1)))
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            frame, notes = read_workbook(data, layout, expected)
        elif layout.sheet is not None:
            raise Refused(["sheet"], layout.sheet, "the file is not a workbook, so it has no sheets")
        elif data.startswith(b"PAR1"):
            frame, notes = _read_parquet(data), ["Read as Parquet."]
        elif other := [name for name, start in _OTHER_FORMATS.items() if re.match(start, data, re.IGNORECASE)]:
            raise BadTable(f"is {other[0]}, which is not read; give CSV (also as .gz), a workbook or Parquet")
        else:
            frame, notes, separator = read_text(data, layout, expected)
        if frame.empty:
            raise BadTable("the table has no rows of data")
    except BadTable as error:
        raise Refused(["path"], str(path), str(error)) from None
    except (OSError, pa.ArrowException) as error:
        raise Refused(["path"], str(path), f"cannot be read: {error}") from None
    kinds = {find(name, list(frame.columns), "kinds"): kind for name, kind in layout.kinds.items()}
    return Worksheet(frame, notes, layout.model_copy(update={"separator": separator, "kinds": kinds}))


def _read_parquet(data: bytes) -> pd.DataFrame:
    """A named index of pandas comes first among the columns, and an unnamed one is left out."""
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(data))
    check_limits(file.metadata.num_rows, file.metadata.num_columns)
    frame = file.read(use_threads=False).to_pandas(types_mapper=pd.ArrowDtype)
    frame = frame.reset_index([name for name in frame.index.names if name is not None], allow_duplicates=True)
    frame.columns = tidy([str(name) or ROW_NAMES for name in frame.columns])
    return with_sound_types(frame).set_axis(pd.RangeIndex(1, len(frame) + 1, name="row"))
