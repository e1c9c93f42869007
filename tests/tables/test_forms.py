"""One table, saved in many forms, gives one matrix."""

import bz2
import csv
import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from riskbounds.tables import text
from riskbounds.tables.classifier.new_rows import for_file
from riskbounds.tables.encoding import Encoding
from riskbounds.tables.labels import split_labels
from riskbounds.tables.sheet import read

rng = np.random.default_rng(0)
N = 120
TABLE = pd.DataFrame(
    {
        "age": pd.array(np.where(rng.random(N) < 0.1, None, rng.integers(18, 80, N)), "Int64"),
        "income": rng.uniform(500, 90_000, N).round(2),
        "dose": rng.uniform(1, 9, N).round(3),
        "city": rng.choice(["Zürich", "São Paulo", "St. John's, NL", 'a "b"; c', None], N),
        "member": rng.random(N) < 0.5,
        "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, N), "D"),
        "seen": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 10**7, N), "s"),
        "churn": rng.choice(["yes", "no"], N),
    }
)
CSV = TABLE.to_csv(index=False)
HEADER, *LINES = CSV.splitlines(keepends=True)


def written(column, form, **options):
    return TABLE.assign(**{column: TABLE[column].map(form)}).to_csv(index=False, **options)


def excel(path):
    with path.open("wb") as file, pd.ExcelWriter(file, engine="openpyxl") as book:
        pd.DataFrame({"column": TABLE.columns, "meaning": "something"}).to_excel(book, sheet_name="About", index=False)
        TABLE.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
        book.sheets["Data"]["B1"] = "Customers"


FORMS = {
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r").rstrip(),
    **{name: CSV.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")},
    **{f"separator {mark!r}": TABLE.to_csv(index=False, sep=mark) for mark in ";\t| "},
    "all quoted": TABLE.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "single quotes": TABLE.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, quotechar="'"),
    "padded": TABLE.to_csv(index=False, sep="|").replace("|", ", ").replace("St. John's, NL", '"St. John\'s, NL"'),
    "sep line": "sep=^\n" + TABLE.to_csv(index=False, sep="^"),
    "titles": "Customers; all, 2024\nExported,2024-01-05\n\n# by the bank\n,,,,,,,\n" + CSV,
    "group names": "Person,,,,Account,,,\n" + CSV,
    "units": HEADER + "years,EUR,mg,,,,,\n" + "".join(LINES),
    "two headers": HEADER + "Age,Pay,Dose,Town,In club,Since,Last,Gone\n" + "".join(LINES),
    "t.csv.gz": gzip.compress(CSV.encode()),
    "t.csv.bz2": bz2.compress(CSV.encode("utf-16")),
    "numpy's header": "# " + CSV,
    "two parts": HEADER + "".join(LINES[:50]) + "\nPart 2,,,,,,,\n" + HEADER + "# note\n" + "".join(LINES[50:]),
    "total and footer": CSV + "Total,1,2,,,,,60\n\nSource: the bank\n",
    "no header": "".join(LINES),
    "trailing separators": CSV.replace("\n", ",\n"),
    "only the rows end in one": HEADER + "".join(LINES).replace("\n", ",\n"),
    "only the header ends in one": HEADER.replace("\n", ",\n") + "".join(LINES),
    "line breaks in cells": CSV.replace("São Paulo", '"São\nPaulo"'),
    "pandas' index": TABLE.to_csv(),
    "R's row names": TABLE.to_csv(index_label=False, sep=" ", na_rep="NA", quoting=csv.QUOTE_NONNUMERIC),
    "decimal comma": TABLE.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal comma": TABLE.to_csv(index=False, decimal=","),
    "thousands": written("income", "${:,}".format),
    "points": written("income", lambda x: f"{x:_}".replace(".", ",").replace("_", "."), sep=";", decimal=","),
    "spaces": written("income", lambda x: f"{x:_}".replace(".", ",").replace("_", "\u202f"), sep=";", decimal=","),
    "17 digits": TABLE.to_csv(index=False, float_format="%.17g"),
    **{f"missing as {word}": TABLE.to_csv(index=False, na_rep=word) for word in ("?", "#N/A", "NULL")},
    "TRUE": written("member", lambda value: str(value).upper()),
    "0 and 1": written("member", int),
    "labels": written("churn", lambda label: rng.choice([label, f" {label.upper()} "])),
    **{form: TABLE.to_csv(index=False, date_format=form) for form in ("%d.%m.%Y %X", "%m/%d/%y %I:%M:%S %p")},
    "month names": written("joined", lambda day: f"{day:%B %d, %Y}"),
    "zones": written("seen", lambda time: time.tz_localize("UTC").tz_convert("Asia/Kolkata").isoformat()),
    "parquet": lambda path: TABLE.astype({"city": "category"}).to_parquet(path),
    "xlsx": excel,
}


@pytest.fixture(scope="module")
def learnt():
    labels = split_labels(TABLE, "churn")
    encoding = Encoding.learn(labels.frame, labels.y)
    assert len(encoding.kept) == 7
    return encoding, encoding.apply(TABLE)[0], labels.y


@pytest.mark.parametrize("name", FORMS)
def test_the_form_does_not_matter(name, learnt, tmp_path, monkeypatch):
    monkeypatch.setattr(text, "_BLOCK", 2000)  # so that pyarrow reads a part
    path, form, (model, X, y) = tmp_path / (name if name.startswith("t.") else "table"), FORMS[name], learnt
    form(path) if callable(form) else path.write_bytes(form if isinstance(form, bytes) else form.encode())
    target = 8 if name == "no header" else "churn"
    sheet = read(path, target=target)
    labels = split_labels(sheet.frame, target)
    encoding = Encoding.learn(labels.frame, labels.y, sheet.layout)
    found, problems = encoding.apply(labels.frame)
    assert np.array_equal(found, X) and np.array_equal(labels.y, y)
    assert {problem.fault for problem in problems} <= {"unseen", "marked"}
    if target == "churn":
        assert encoding.kept == model.kept
        assert np.array_equal(for_file(model, labels.frame, sheet.layout).apply(labels.frame)[0], X)
        if name != "xlsx":
            assert read(path).frame.equals(sheet.frame)


@pytest.mark.parametrize("form", ["xls", "ods"])
def test_other_workbooks(form):
    def features(name):
        labels = split_labels(read(Path(__file__).with_name("files") / name).frame, "left")
        return Encoding.learn(labels.frame, labels.y).apply(labels.frame)[0]

    assert np.array_equal(features(f"customers.{form}"), features("customers.csv"))
