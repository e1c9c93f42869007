import csv

import pytest

from riskbounds.reporting.figures.panels import read_groups
from riskbounds.stages.storage.figure_data import write_csv
from riskbounds.stages.storage.store import write_rows
from riskbounds.support.spreadsheet import guarded, unguarded

FORMULA = "=SUM(A1) $^$"


@pytest.mark.parametrize("text", ["=1", "+a", "-2+3", "@x", "\t1", " =1", "'=1"])
def test_formulas_become_text(text):
    assert guarded(text) == f"'{text}" and unguarded(guarded(text)) == text


@pytest.mark.parametrize("text", ["", "-", "-1.5", "+1e-3", "-inf", "a=b", "'quoted'"])
def test_other_cells_stay(text):
    assert guarded(text) == unguarded(text) == text


def test_the_workflows_files_are_guarded_and_its_figures_are_not(tmp_path):
    write_rows(tmp_path / "rows.csv", ["feature", "x"], [[FORMULA, -1.5]])
    write_csv(tmp_path / "summary.csv", [{"feature": FORMULA, "x": [-1.5], "population": "-a", "family": "b"}])
    for name in ("rows.csv", "summary.csv"):
        assert list(csv.reader((tmp_path / name).read_text().splitlines()))[1][:2] == [f"'{FORMULA}", "-1.5"]
    (rows,) = read_groups(tmp_path / "summary.csv", [])
    assert list(rows.iloc[0])[:3] == [FORMULA, -1.5, "-a"]
