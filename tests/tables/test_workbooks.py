"""Workbooks that are damaged, or whose XML is written in a less common way."""

import io
import re
import zipfile

import openpyxl
import pytest

from riskbounds.support.options import Refused
from riskbounds.tables import sheet_values
from riskbounds.tables.cells import FORMULA
from riskbounds.tables.sheet import read

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def load(tmp_path):
    def load(change=str, last="=A3", number_format="General", part=SHEET):
        book, file = openpyxl.Workbook(), io.BytesIO()
        for row in (["x", "y"], [1, 2], [3, last]):
            book.active.append(row)
        book.active["B3"].number_format = number_format
        book.save(file)
        with zipfile.ZipFile(file) as original, zipfile.ZipFile(tmp_path / "t.xlsx", "w") as archive:
            for name in original.namelist():
                archive.writestr(name, change(original.read(name).decode()) if name == part else original.read(name))
        return read(tmp_path / "t.xlsx", target="y").frame.to_dict("list")

    return load


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: re.sub(r"<(/?)(\w)", r"<\1x:\2", xml).replace("xmlns=", "xmlns:x="),
        lambda xml: xml.replace("><", ">\n  <").replace("<v>\n  </v>", "<v></v>"),
        lambda xml: xml.replace('"', "'"),
        lambda xml: re.sub(r' r="\w+"', "", xml),
        lambda xml: xml.replace("<f>A3</f>", "<!-- a sum --><f><![CDATA[A3<4]]></f>"),
        lambda xml: re.sub("><f>A3</f>.*?(?=</c>)", ' t="str"><f>A3</f>', xml),
    ],
    ids=["prefix", "indented", "apostrophes", "no places", "comment", "text"],
)
def test_a_formula_without_a_value_is_found_in_any_valid_xml(load, change):
    assert load(change) == {"x": ["1", "3"], "y": ["2", FORMULA]}


@pytest.mark.parametrize(
    "damage",
    [
        {"last": 1e12, "number_format": "[h]:mm:ss"},
        {"last": -1e300, "number_format": "yyyy-mm-dd"},
        {"change": lambda xml: xml.replace('r="B3"', 'r="ZZZZZZZZZZZZ99999999999"')},
        {"change": lambda xml: xml.replace('r="B3"', 'r="XFD1048576"')},
        {"change": lambda xml: xml[: xml.index("</f>")]},
        {"change": lambda xml: "<", "part": "_rels/.rels"},
    ],
)
def test_a_damaged_workbook_gets_a_message(load, damage):
    with pytest.raises(Refused, match=r"cannot be read as a workbook|more than the limit"):
        print(load(**damage))


def test_a_reader_that_is_killed_does_not_end_this_process(load, tmp_path, monkeypatch):
    (tmp_path / "killed.py").write_text("import signal\nsignal.raise_signal(signal.SIGTERM)\n")
    monkeypatch.setattr(sheet_values, "__file__", str(tmp_path / "killed.py"))
    with pytest.raises(Refused, match="the reader ended with the status"):
        load()
