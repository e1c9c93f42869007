"""The names that a user gives to curves and cases are shown as they are, and a wide bracket as a bracket."""

import json
import sys
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import riskbounds as rb
from riskbounds.reporting.figures.sheet import Sheet

from project import run_here

COIN, CONSTANTS = {"kind": "points", "eta": [0.3]}, {"name": "finite", "functions": [[0], [1]]}
NAMES = ["_hidden", "a_b", "delta"]


def mean_risk(cell):
    return cell.E(cell.risk)


def legend_of(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def test_each_curve_at_the_prompt_has_its_name_in_the_legend():
    axes = Figure().subplots()
    axes.plot([1, 2], [0.3, 0.3], label="_drawn before, and meant to be left out")
    rb.evaluate(dict.fromkeys(NAMES, mean_risk), COIN, CONSTANTS, n=[1, 2]).plot(axes)
    rb.worst(mean_risk, family=CONSTANTS, n=[1, 2]).plot(axes, label="_worst")
    assert legend_of(axes) == [*NAMES, "_worst"]


def test_each_case_at_the_prompt_keeps_its_name():
    def bounds(cell):
        for i, name in enumerate(NAMES):
            yield (mean_risk(cell) <= 0.7 + i / 10).where(name)

    axes = rb.check(bounds, COIN, CONSTANTS, n=[1, 2]).plot(Figure().subplots())
    assert {f"Upper bound, {name}" for name in NAMES} <= set(legend_of(axes))


@pytest.fixture
def legends(tmp_path, monkeypatch):
    """The entries of every legend that is saved."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    entries, save = set(), Sheet.save

    def saving(self, *paths):
        entries.update(text.get_text() for legend in self.figure.legends for text in legend.get_texts())
        save(self, *paths)

    monkeypatch.setattr(Sheet, "save", saving)
    return entries


def test_a_figure_has_the_names_alone_and_its_sentence_the_bracket(legends):
    law = {"kind": "outcomes", "x": [0, 0, 1, 1], "y": [0, 0.7, 0.2, 1], "mass": [1, 2, 3, 4]}
    family = {"name": "finite", "functions": [[0.2, 0.9], [0.5, 0.5], [0.8, 0.4]], "loss": "square"}
    curves = {"worst": {"_hidden": "mean_estimation_error"}, "evaluate": {"a_b": "mean_estimation_error"}}
    entry = {"name": "z", "population": law, "family": family, "n": [6, 8], "evaluations": 1} | curves
    run_here("quantities", claims=[], experiments=[], populations={}, quantities=[entry])
    assert legends == {"_hidden", "a_b", "Enclosure"}
    assert "0.0206 for “a_b” and in [0.03" in json.loads(Path("results/pictures/z.json").read_text())["finding"]


def test_the_report_and_the_papers_table_keep_a_cases_name(legends):
    claim = "@rb.claim\ndef mine(cell):\n    return (cell.E(cell.risk) <= 0.9).where('a_b')\n"
    Path("ext.py").write_text(f"import riskbounds as rb\n{claim}")
    checks = {"mine": [{"population": "coin", "family": CONSTANTS, "n": 2}]}
    run_here("report", extensions="ext.py", claims=[], experiments=[], populations={"coin": COIN}, checks=checks)
    assert "on coin, a_b" in Path("results/report.html").read_text()
    assert r"a\_\allowbreak{}b" in Path("results/paper/mine.cells.tex").read_text()
