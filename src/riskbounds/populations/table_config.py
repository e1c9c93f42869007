"""The schema of a population that is a table. It is apart from the others since the table reader is slow to import."""

import sys
from pathlib import Path
from typing import Any, Literal

from pydantic import model_validator

from riskbounds.populations.table import TableLaw
from riskbounds.populations.table_source import TableSource
from riskbounds.support.files import checksum
from riskbounds.support.options import Refused


class TableConfig(TableSource):
    kind: Literal["table"]
    share: bool = False
    sha256: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _the_file_that_was_meant(cls, given: Any) -> Any:
        if isinstance(path := given.get("path"), str) and (wanted := given.get("sha256")) not in (None, "null"):
            if not Path(path).is_file():
                raise Refused(["path"], path, f"no such file; put the table with the SHA-256 {wanted} there")
            if (found := checksum(path)) != wanted:
                raise Refused(["sha256"], wanted, f"{path} is another file, with the SHA-256 {found}")
        return given

    def law(self) -> TableLaw:
        """What the reader did is said on standard error."""
        X, y, _, notes = self.read()
        for note in notes:
            print(f"Table {self.path or self.dataset}: {note}", file=sys.stderr)
        return TableLaw(X, y)
