"""One feature column never stops ``select``, the estimator or a table population."""

import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import riskbounds as rb
from riskbounds.api.cli import main
from riskbounds.populations.table_source import TableSource

RNG = np.random.default_rng(0)
WEIGHT = RNG.integers(10, size=100)
LATE = WEIGHT > 5


def either(first, second, kind=None):
    return pa.array([(first, second)[i] for i in RNG.integers(2, size=100)], kind)


def text(cell):
    return pa.array(map(cell, range(100)), pa.string())


TEXTS = {
    "tickets": (text(lambda i: f"{'PC ' * (i % 4 == 0)}{i * 7919 % 10**5}"), "are no numbers"),
    "words among dates": (text(lambda i: f"{1900 + i}-01-01" if i % 5 else "never"), "are no dates"),
    "day or month": (text(lambda i: f"0{i % 9 + 1}/0{i % 7 + 1}/2020"), "can have the day or the month first"),
    "both orders": (text(lambda i: ["13/01/2020", "01/13/2020", "01/02/2020"][i % 3]), "can have the day or"),
    "decimals or thousands": (text(lambda i: f"{i + 1},250"), "can have decimals or thousands"),
    "huge integers": (text(lambda i: "9" * 400 + str(i)), "identifier"),
    "huge durations": (text(lambda i: "9" * 5000 + ":00:00" if i == 3 else "1:00:00"), "cannot be read"),
    "a long cell": (text(lambda i: "so on " * 30_000 if i == 3 else "ab"[i % 2]), ""),
}
TYPES = {
    "views": either("a", "b", pa.string_view()),
    "bad UTF-8": either(b"\xff", b"a").view(pa.string()),
    "unknown zone": either(0, 10**9, pa.timestamp("ms", "Mars/Olympus")),
    "endless dates": either(0, 2**31 - 1, pa.date32()),
    "lists of endless times": either([2**62], [1], pa.list_(pa.timestamp("ms"))),
    "structs": either({"a": 1}, {"a": 2}),
    "decimals": either(Decimal("1.234"), Decimal("5.678")),
    "extremes": either(-1.7e308, 1.7e308),
}


@pytest.mark.parametrize("name", [*TEXTS, *TYPES])
def test_select_goes_on_and_names_the_column(name, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("riskbounds.reporting.figures.curve.draw", lambda path, *_: Path(path).touch())
    cells, words = TEXTS.get(name) or (TYPES[name], "")
    table, path = pa.table({"odd": cells, "weight": WEIGHT, "late": LATE}), str(tmp_path / "table")
    pq.write_table(table, path) if name in TYPES else table.to_pandas().to_csv(path, sep="\t", index=False)
    main(["select", path, "--target", "late", "--out", str(tmp_path), "--json"])
    out, said = capsys.readouterr()
    found = json.loads(out)
    assert "odd" in [*found["features"], *found["dropped"]] and words in said and found["certified_errors"] == 0
    main(["predict", str(tmp_path), path, "--with-rows"])
    assert [line.endswith("True") for line in capsys.readouterr().out.splitlines()[1:]] == LATE.tolist()
    _, _, features, notes = TableSource(path=path, target="late", features=["odd", "weight"]).read()
    assert "weight" in features and "odd" in " ".join([*features, *notes])


@pytest.mark.filterwarnings("ignore::riskbounds.Caution")
@pytest.mark.parametrize(
    "cells",
    [
        *(pd.arrays.ArrowExtensionArray(cells) for cells in [*(one for one, _ in TEXTS.values()), *TYPES.values()]),
        pd.Series([10**5000, 1] * 50, dtype=object),
        pd.Series(["\ud800", "a"] * 50, dtype=object),
        np.arange(100, dtype=">f8") % 3,
    ],
    ids=[*TEXTS, *TYPES, "5,000 digits", "surrogates", "big-endian"],
)
def test_the_estimator_goes_on(cells):
    X = pd.DataFrame({"odd": cells, "weight": WEIGHT})
    assert rb.SRMClassifier().fit(X, LATE).score(X, LATE) == 1


@pytest.mark.filterwarnings("ignore::riskbounds.Caution")
@pytest.mark.parametrize("names", [["a", "a"], [0, 0], ["a", 1]])
def test_names_of_any_kind(names):
    X = pd.DataFrame(np.c_[np.arange(100) % 3, WEIGHT], columns=names)
    assert rb.SRMClassifier().fit(X, LATE).score(X, LATE) == 1
