"""The CSV files behind the figures. The format version is a column."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from riskbounds.stages.storage.store import FORMAT_VERSION
from riskbounds.support.files import replacing
from riskbounds.support.spreadsheet import guarded


def write_csv(path: str, parts: Iterable[Mapping[str, Any] | pd.DataFrame]) -> None:
    frame = pd.concat(pd.DataFrame(part) for part in parts).assign(format_version=FORMAT_VERSION)
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        frame[name] = frame[name].astype(object).map(guarded)
    with replacing(path) as draft:
        frame.to_csv(draft, index=False, lineterminator="\n")
