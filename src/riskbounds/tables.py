"""Read a table with two classes: a CSV or Parquet file, or a data set that comes with scikit-learn."""

import csv
import hashlib
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, StrictBool, model_validator

from riskbounds.arrays import Floats, Ints, as_features
from riskbounds.datasets import breast_cancer
from riskbounds.options import Options, Refused, choices

_TEXT = (".csv", ".tsv", ".txt")
_TRUTH = {True: ("true", "yes", "on"), False: ("false", "no", "off")}
_MISSING = {"", "?", "#n/a", "<na>", "n/a", "na", "nan", "null"}


class TableSource(Options):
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
            raise Refused(["path"], self.path, "no such file; give a CSV or Parquet file, from the working directory")
        if self.path is not None and self.target is None:
            raise Refused(["target"], None, "name the column that holds the labels")
        return self

    def read(self) -> tuple[Floats, Ints, list[str]]:
        """X, y and the names of the features. No row is dropped and no value is guessed."""
        frame, target = self._frame(), self.target or "diagnosis"
        if frame.empty:
            raise Refused(["path"], self.path, "the table has no rows; at least one is needed")
        y = self._labels(_column(frame, "target", target))
        features = self.features or [name for name in frame.columns if name != target]
        if target in features or not features:
            raise Refused(["features"], features, "must name one or more columns other than the target")
        return np.hstack([_numbers(_column(frame, "features", name)) for name in features]), y, features

    def _frame(self) -> pd.DataFrame:
        if self.path is None:
            return breast_cancer()
        path = Path(self.path)
        if path.suffix.lower() not in (*_TEXT, ".parquet"):
            raise Refused(["path"], self.path, f"must end in {', '.join(_TEXT)} or .parquet")
        try:
            if path.suffix.lower() in _TEXT:
                return _read_text(path, target=str(self.target))
            with path.open("rb") as file:
                frame = pd.read_parquet(file)
            frame = frame.reset_index(drop=None in frame.index.names).rename(columns=str)
            return frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="row"))
        except UnicodeError:
            raise Refused(["path"], self.path, "is not UTF-8 text; save it as UTF-8") from None
        except (OSError, ValueError, csv.Error) as error:
            raise Refused(["path"], self.path, f"cannot be read: {error}") from None

    def _labels(self, column: pd.Series) -> Ints:
        text = column.astype(str).str.strip()
        if (missing := column.isna() | text.str.lower().isin(_MISSING)).any():
            raise Refused(["target"], column.name, f"{_first(missing)} has no label; every row needs one")
        labels = text.map({label: _label(label) for label in text.unique()})
        counts = labels.value_counts()
        found = ", ".join(f"{label!r} ({count})" for label, count in counts.head(6).items())
        if len(counts) != 2:
            raise Refused(["target"], column.name, f"must have two classes, but has {len(counts)}: {found}")
        classes = counts.index.tolist()
        if self.positive is None:
            chosen = [
                max(classes, key=lambda label: (1, label.casefold(), label) if isinstance(label, str) else (0, label))
            ]
        elif isinstance(self.positive, bool):  # YAML reads a bare yes, on or true as a truth value
            chosen = [label for label in classes if str(label).lower() in _TRUTH[self.positive]]
        else:
            chosen = [label for label in classes if label == _label(self.positive)]
        if len(chosen) != 1:
            raise Refused(["positive"], self.positive, f"must be one of the labels {found}")
        return (labels == chosen[0]).to_numpy(dtype=np.int64)


def _label(text: str) -> str | float:
    """Labels that are numbers count by their value, so 1 and 1.0 are one class."""
    try:
        return float(text)
    except ValueError:
        return text


def fingerprint(X: Floats, y: Ints) -> str:
    """A digest of the content that is used, whatever file holds it."""
    return hashlib.sha256(repr(X.shape).encode() + X.astype("<f8").tobytes() + y.astype("u1").tobytes()).hexdigest()


def _read_text(path: Path, target: str) -> pd.DataFrame:
    """Every field as text, indexed by line number. The separator is the one that sets the target apart."""
    with path.open("rb") as raw:
        encoding = "utf-16" if raw.read(2) in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    with path.open(encoding=encoding, newline="") as file:
        first = next((line for line in file if line.strip()), "")

        def fit(separator: str) -> tuple[bool, int]:
            names = next(csv.reader([first], delimiter=separator, skipinitialspace=True), [])
            return target in map(str.strip, names), len(names)

        file.seek(0)
        reader = csv.reader(file, delimiter=max(",;\t|", key=fit), skipinitialspace=True, strict=True)
        lines = {reader.line_num: row for row in reader if any(map(str.strip, row))}  # noqa: B035
    header = [name.strip() for name in lines.pop(min(lines))] if lines else []
    for number, row in lines.items():
        if len(row) != len(header):
            raise ValueError(f"line {number} has {len(row)} fields, but the first line, the header, has {len(header)}")
    return pd.DataFrame(list(lines.values()), pd.Index(list(lines), name="line"), header, dtype=object)


def _column(frame: pd.DataFrame, key: str, name: str) -> pd.Series:
    copies = list(frame.columns).count(name)
    if copies > 1:
        raise Refused([key], name, f"{copies} columns have this name; it must be unique")
    if not copies:
        raise Refused([key], name, f"no such column in the header; {choices(name, frame.columns)}")
    return frame[name]


def _numbers(column: pd.Series) -> Floats:
    numbers = pd.to_numeric(column, errors="coerce")
    bad = column.isna() | ~np.isfinite(numbers.to_numpy(dtype=np.float64, na_value=np.nan))
    if bad.any():
        problem = f"{_first(bad)} holds {str(column[bad].iloc[0])!r}"
        raise Refused(["features"], column.name, f"{problem}; every value must be a finite number, such as 1234.5")
    if column.dtype.kind == "O" and numbers.dtype.kind not in "iu":
        numbers = column.map(float)  # pandas' own parser can be off in the last digit
        if numbers.nunique() < column.nunique() and numbers.nunique() < len(
            {Decimal(str(value).strip()) for value in column.unique()}
        ):
            allowed = "has distinct values that are equal as 64-bit floats; round them, or subtract an offset"
            raise Refused(["features"], column.name, allowed)
    try:
        return as_features(numbers.to_numpy())
    except ValueError as error:
        raise Refused(["features"], column.name, str(error)) from None


def _first(flags: pd.Series) -> str:
    return f"{flags.index.name} {flags.idxmax()}"
