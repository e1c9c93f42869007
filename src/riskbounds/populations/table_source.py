"""A table as a population of the workflow: a user's file, or a data set that comes with scikit-learn."""

import hashlib
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, StrictBool, model_validator

from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.datasets import breast_cancer
from riskbounds.support.options import Refused
from riskbounds.tables.cells import as_cells
from riskbounds.tables.encoding import Encoding
from riskbounds.tables.labels import split_labels
from riskbounds.tables.layout import Layout
from riskbounds.tables.names import find, quoted
from riskbounds.tables.numerals import numbers
from riskbounds.tables.sheet import Worksheet, read


class Content(NamedTuple):
    X: Floats
    y: Ints
    features: list[str]
    notes: list[str]
    """How the file was read, and all that was dropped, skipped or filled in."""


class TableSource(Layout):
    """Where a table is, and which of its columns are used."""

    path: str | None = None
    dataset: Literal["breast_cancer"] | None = None
    target: str | None = None
    features: Annotated[list[str], Field(min_length=1)] | None = None
    positive: StrictBool | str | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.path is None) == (self.dataset is None):
            raise Refused(["path"], self.path, "give either a path or a dataset")
        if self.path is not None and not Path(self.path).is_file():
            raise Refused(["path"], self.path, "no such file; give its path from the working directory")
        if self.path is not None and self.target is None:
            raise Refused(["target"], None, "name the column that holds the labels")
        return self

    def read(self) -> Content:
        """The numbers that ``features`` names are kept however they look, as is a table with a number in every cell."""
        sheet = Worksheet(breast_cancer(), [], self) if self.path is None else read(self.path, self, self.target)
        labels = split_labels(sheet.frame, self.target or "diagnosis", self.positive, self.missing)
        named = [find(name, list(sheet.frame.columns), "features") for name in self.features or []]
        if labels.target in named or len(set(named)) < len(named):
            raise Refused(["features"], self.features, "must name columns other than the target, each once")
        frame = labels.frame[named] if named else labels.frame
        whole = named or not any(np.isnan(numbers(as_cells(cells), "point")).any() for _, cells in frame.items())
        encoding = Encoding.learn(frame, labels.y, sheet.layout, keep=set(frame.columns) if whole else ())
        X, problems = encoding.apply(frame)
        notes = [*sheet.notes, *labels.notes, *encoding.notes, *(problem.note for problem in problems)]
        notes += [f"Dropped {quoted(name)}: {reason}." for name, reason in encoding.dropped.items()]
        return Content(X, labels.y, encoding.features, notes)


def fingerprint(X: Floats, y: Ints) -> str:
    """A digest of the content that is used, whatever file holds it."""
    return hashlib.sha256(repr(X.shape).encode() + X.astype("<f8").tobytes() + y.astype("u1").tobytes()).hexdigest()
