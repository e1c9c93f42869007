import csv
import io
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from riskbounds.support.options import Refused
from riskbounds.tables import layout, text
from riskbounds.tables.cells import FORMULA
from riskbounds.tables.commands.terminal import as_flags
from riskbounds.tables.labels import split_labels
from riskbounds.tables.layout import Layout
from riskbounds.tables.sheet import read

ROWS = "".join(f"{i}.5,{i * 7 % 11},{'ab'[i % 2]}\n" for i in range(30))


@pytest.fixture
def load(tmp_path):
    def load(content, target=None, names=(), **options):
        (tmp_path / "t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(tmp_path / "t.csv", Layout(**options), target, names)

    return load


def workbook(cells):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for place, value in cells.items():
        book.active[place] = value
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("block", [50, 700, 10**6])
def test_lines_keep_their_numbers_in_any_blocks(load, monkeypatch, block):
    monkeypatch.setattr(text, "_BLOCK", block)
    rng, file, rows = np.random.default_rng(block), io.StringIO(), {}
    file.write("x,note,y\n")
    for i in range(1500):
        row = [str(i), str(rng.choice(["a", "b, c", 'd"e', "f\n\ng,h,i"], p=[0.8, 0.1, 0.08, 0.02])), "z"]
        file.write("\n" * (rng.random() < 0.02))
        rows[file.getvalue().count("\n") + 1] = row
        csv.writer(file, lineterminator="\n").writerow(row)
    frame = load(file.getvalue()).frame
    assert dict(zip(frame.index, frame.to_numpy().tolist(), strict=True)) == rows


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("seed", range(3))
def test_apostrophes_do_not_displace_double_quotes(load, separator, seed):
    rng = np.random.default_rng(seed)
    words = {"a": [f"a{separator}b", f"c{separator}d"], "b": ["'a'", "'b'", "c"], "y": ["yes", "no"]}
    table = pd.DataFrame({name: rng.choice(own, 30) for name, own in words.items()})
    frame = load(table.to_csv(index=False, header=False, sep=separator)).frame
    assert frame.to_numpy().tolist() == table.to_numpy().tolist()


@pytest.mark.parametrize("before", [1, 40])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1,5,2,a", "has 4 fields in place of 3"),
        ("1,2,a,", "has 4 fields in place of 3"),
        ("1.5,2", "has 2 fields in place of 3"),
        ('1.5,2,"a', "opens a quote"),
        ("1.5 2,,a", "seems to lack a separator"),
    ],
)
def test_a_broken_line_is_refused_or_skipped(load, line, cause, before):
    content, number = f"x,z,y\n{ROWS * before}{line}\n{ROWS}", 30 * before + 2
    with pytest.raises(Refused, match=f"line {number} {cause}") as error:
        load(content)
    assert error.value.key == ("skip_bad_lines",) and "--skip-bad-lines" in as_flags(error.value.allowed)
    sheet = load(content, skip_bad_lines=True)
    assert len(sheet.frame) == 30 * before + 30 and f"Skipped line {number}: broken." in sheet.notes


@pytest.mark.parametrize(
    ("content", "hints", "columns", "rows"),
    [
        ("b;a\n1,5;x\n", {"names": ["a", "b"]}, ["b", "a"], 1),
        ("city\nNew York\n", {"names": ["city"]}, ["city"], 1),
        ("dose\n1,5\n2,5\n", {"names": ["dose"]}, ["dose"], 2),
        ("a,b,c\n,,x\n", {"names": ["a", "b"]}, ["a", "b", "c"], 1),
        ("red,big\n", {"names": ["column 1", "column 2"]}, ["column 1", "column 2"], 1),
        ("1,2,\n", {}, ["column 1", "column 2", "column 3"], 1),
        ("1,5;2,5;a\n3,5;4,5;b\n", {}, ["column 1", "column 2", "column 3"], 2),
        ("x,o,won\no,o,lost\nx,x,lost\no,x,won\n", {}, ["column 1", "column 2", "column 3"], 4),
        ("p,q,end\nx,o,won\no,o,lost\nx,x,lost\no,x,won\n", {}, ["p", "q", "end"], 4),
        ("2019,2020,y\n" + ROWS, {"target": "y"}, ["2019", "2020", "y"], 30),
        ("0,1,2\n" + ROWS, {}, ["0", "1", "2"], 30),
        ("x,z,y\n" + ROWS, {"target": "a"}, ["x", "z", "y"], 30),
        ("x,z,y\n" + ROWS, {"header": False}, ["column 1", "column 2", "column 3"], 31),
        (ROWS, {"header": True}, ["0.5", "0", "a"], 29),
        ("A title\n" + ROWS, {}, ["column 1", "column 2", "column 3"], 30),
        ("?,?,a\n" + ROWS, {}, ["column 1", "column 2", "column 3"], 31),
        ("x,z,y\n,,a\n" + ROWS, {}, ["x", "z", "y"], 31),
        ("x,z,y\nlost,lost,a\n" + ROWS, {}, ["x", "z", "y"], 31),
        ("x,z,y\n$,,\n" + ROWS, {}, ["x", "z", "y"], 30),
        ("Ł5,Ł6,a\nŁ7,Ł8,b\nŁ1,Ł2,c\n", {}, ["column 1", "column 2", "column 3"], 3),
        ("#,z,y\n" + ROWS, {}, ["#", "z", "y"], 30),
        ("colour,y\n#ff0000,a\n#00ff00,b\n#ff0000,b\n", {"target": "y"}, ["colour", "y"], 3),
        ("x,x,\n" + ROWS, {}, ["x", "x (2)", "column 3"], 30),
        ("  x    z y\n  1.5  2 a\n 11.5 12 b\n", {}, ["x", "z", "y"], 2),
    ],
)
def test_headers(load, content, hints, columns, rows):
    frame = load(content, **hints).frame
    assert (list(frame.columns), len(frame)) == (columns, rows)


@pytest.mark.parametrize(
    ("top", "row", "target", "columns"),
    [
        ("Id,Rate,,Stay?\n,Cost,Speed,Response", "{i},{a},{b},{y}", 4, ["Id", "Cost", "Speed", "Stay?"]),
        ("Id,Rate,,Stay?\n,Cost,Speed,", "{i},{a},{b},{y}", None, ["Id", "Cost", "Speed", "Stay?"]),
        (
            "Id,Rate,,Stay?\n,Cost,Speed,Response",
            "{i},{a},{b},{y}",
            "Response",
            ["row names", "Cost", "Speed", "Response"],
        ),
        (
            "A poll\nUs,,Them,,Stay?\nCost,Speed,Cost,Taste,Response",
            "{a},{b},{b},{a},{y}",
            "Stay?",
            ["Us: Cost", "Speed", "Them: Cost", "Taste", "Stay?"],
        ),
        ("Id,Modes,,Stay?\n,Bus,Car,Response", "{i},Bus,Car,{y}", "Stay?", ["Id", "Bus", "Car", "Stay?"]),
        ("Id,A,B,C,Stay?\n,,,,Response", "{i},{a},{b},{a},{y}", "Stay?", ["Id", "A", "B", "C", "Stay?"]),
        ("Id,Rate,,Stay?\n,2021,2022,Response", "{i},{a},{b},{y}", "Stay?", ["Id", "2021", "2022", "Stay?"]),
        ("a,a,b\nmin,max,kind", "{a},{b},{y}", "b", ["min", "max", "b"]),
        ("Q1,Q2,Q3\nAge?,Size?,Stay?\n{Q1},{Q2},{Q3}", "{a},{b},{y}", "Q3", ["Q1", "Q2", "Q3"]),
        ("A poll,,,Page one\nId,Cost,Speed,Stay?", "{i},{a},{b},{y}", None, ["Id", "Cost", "Speed", "Stay?"]),
        ("A poll,,,\n,Cost,Speed,Stay?", "{i},{a},{b},{y}", None, ["row names", "Cost", "Speed", "Stay?"]),
    ],
)
def test_two_header_rows(load, top, row, target, columns):
    rows = [row.format(i=i + 500, a=i % 5, b=i % 7, y=["Yes", "No"][i % 2]) for i in range(30)]
    frame = load("\n".join([top, *rows]), target).frame
    assert (list(frame.columns), len(frame)) == (columns, 30)
    frame = load("\n".join([top, rows[0]]), names=columns).frame
    assert list(frame.columns) == columns and frame.iloc[-1].tolist() == rows[0].split(",")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["größe", "Besançon", "café"]),
        ("cp1252", ["price €", "a", "b"]),
        ("cp1251", ["город", "Москва", "Нижний Новгород"]),
        ("cp932", ["都市の名前", "東京です", "おおさか"]),
    ],
)
def test_code_pages(load, encoding, words):
    sheet = load("{},y\n{},0\n{},1\n".format(*words).encode(encoding), "y")
    assert [sheet.frame.columns[0], *sheet.frame.iloc[:, 0]] == words and "guess" in sheet.notes[0]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"\n \n", {}, "no rows"),
        (b"x,y\n", {}, "no rows"),
        (bytes(range(256)) * 9, {}, "is not a table"),
        (b"PAR1 and no more", {}, "cannot be read"),
        (b"PK\x03\x04 and no more", {}, "cannot be read as a workbook"),
        (b"\xd0\xcf\x11\xe0", {}, "with no password"),
        (b"\x1f\x8b", {}, "is compressed"),
        (b'[{"x": 1}]', {}, "is JSON"),
        (b"<html><table>", {}, "is HTML"),
        ("x,é\n1,2\n".encode("cp1252"), {"encoding": "utf-8"}, "the file is not utf-8"),
        (workbook({"A1": "x"}), {"sheet": "Shete"}, "did you mean 'Sheet'"),
        (workbook({"A1": "x", "XFD1048576": 1}), {}, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table(load, content, options, cause):
    with pytest.raises(Refused, match=cause):
        load(content, **options)


@pytest.mark.parametrize("form", ["csv", "parquet", "xlsx"])
@pytest.mark.parametrize("what", ["bytes", "rows", "columns", "cells"])
def test_limits(load, monkeypatch, form, what):
    frame, file = pd.read_csv(io.StringIO("x,z,y\n" + ROWS)), io.BytesIO()
    getattr(frame, "to_excel" if form == "xlsx" else f"to_{form}")(file, index=False)
    monkeypatch.setitem(layout.LIMITS, what, 2)
    with pytest.raises(Refused, match=f"limit of 2 {what}"):
        load(file.getvalue())


def test_a_late_accent_counts_for_the_encoding(load):
    assert load(f"x,z,y\n{ROWS * 1000}1,2,größe\n".encode("cp1252")).frame.iloc[-1, 2] == "größe"


@pytest.mark.parametrize(
    ("stored", "cell"),
    [
        ("><f>1</f><v/>", FORMULA),
        ("><f>1</f><v>0</v>", FORMULA),
        ("><f>1</f><v>2</v>", "2"),
        (' t="str"><f>1</f><v/>', ""),
    ],
)
def test_formulas_with_and_without_a_stored_value(load, stored, cell):
    original, file = zipfile.ZipFile(io.BytesIO(workbook({"Z2": "x", "AA2": "y", "Z3": 5, "AA3": "=1"}))), io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in original.namelist():
            archive.writestr(name, re.sub("><f>1</f>.*?(?=</c>)", stored, original.read(name).decode()))
    assert load(file.getvalue(), "y").frame.to_dict("list") == {"x": ["5"], "y": [cell]}


def test_a_workbook_is_measured_before_it_is_unpacked(load, monkeypatch):
    file = io.BytesIO(workbook({"A1": "x", "A2": 1}))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 10**6)
    monkeypatch.setitem(layout.LIMITS, "bytes", 10**5)
    with pytest.raises(Refused, match="limit of 100,000 bytes"):
        load(file.getvalue())


@pytest.mark.parametrize(
    ("column", "positive", "counts", "unlabelled"),
    [
        ([" Fire", "not fire ", "Fire", "FIRE", "NA"], None, {"Fire": 3, "not fire": 1}, [4]),
        ([2.0, 4.0, np.nan, 2.0], None, {"2": 2, "4": 1}, [2]),
        (["10.0", "9", "1e1", "-"], None, {"9": 1, "10": 2}, [3]),
        (["+", "-", "-"], "+", {"-": 2, "+": 1}, []),
        ([True, False, None], None, {"False": 1, "True": 1}, [2]),
        (["none", "mild", "Severe"], "severe", {"not Severe": 2, "Severe": 1}, []),
    ],
)
def test_labels(column, positive, counts, unlabelled):
    labels = split_labels(pd.DataFrame({"x": range(len(column)), "y": column}), 2, positive)
    assert list(labels.counts.items()) == list(counts.items())
    assert labels.frame["x"].tolist() == [i for i in range(len(column)) if i not in unlabelled]


def test_a_third_class_is_refused_with_its_line(load):
    with pytest.raises(Refused, match=r"'a' \(15\), 'b' \(15\), 'c' \(1\); the rarest is first in line 32") as error:
        split_labels(load(f"x,z,y\n{ROWS}1,2,c\n").frame, "y")
    assert "--positive" in as_flags(error.value.allowed)
