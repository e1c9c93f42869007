"""A study of one claim, from its config to a paper."""

import html
import re
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest
import yaml

from riskbounds.stages.config import files as config_files
from riskbounds.stages.planning.plan import Plan
from riskbounds.support.options import Refused

from project import ROOT, run_here

DEFAULTS = config_files.read(ROOT / "config/config.yaml")
LABEL = r"<b>50% of $x$ & δ ≤ Rₙ \input{y}"
STUDY = {
    "inherit": False,
    "title": "On <i>means</i> & #1",
    "source": "Our draft",
    "claims": ["symmetrization"],
    "experiments": [
        {"population": "four_atoms", "family": "thresholds", "n": [2, 4], "label": LABEL},
        {"population": "four_atoms", "family": {"name": "intervals", "max_k": 2}, "n": 3},
    ],
    "figures": {"all": {"font": "serif"}, "symmetrization": {"settings": [LABEL], "width": 5}},
}


def config(**changes):
    return config_files.over_defaults(DEFAULTS, STUDY | changes)[0]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("study"))
        run_here("artifact", **config())
        return Path("results").resolve()


def test_it_has_only_what_was_asked_for(results):
    assert {path.name.partition(".")[0] for path in (results / "figures").iterdir()} == {"symmetrization"}
    assert {path.name for path in results.glob("paper/*.tex") if path.stat().st_size} == {
        "symmetrization.cells.tex",
        "verdicts.tex",
        "rates.tex",
    }
    with ZipFile(results / "artifact.zip") as archive:
        assert all(entry.file_size for entry in archive.infolist() if entry.filename.startswith("results/"))
        referee, citation = (archive.read(name).decode() for name in ("REFEREE.md", "CITATION.cff"))
    page = (results / "report.html").read_text()
    prose = page + referee.replace("`src/riskbounds/lecture/`", "")  # the folder that has the claim's code
    assert not re.search(r"(?i)lecture|Zhivotovskiy|Theorem \d|errat", prose)
    assert f"<h1>{html.escape(STUDY['title'])}</h1>" in page and "Our draft" in page and "Our draft" in referee
    assert "<b>" not in page and LABEL in html.unescape(page) and yaml.safe_load(citation)["title"] == STUDY["title"]


def test_the_config_picks_the_settings_size_and_font(results):
    content = (results / "figures/symmetrization.pdf").read_bytes()
    assert b"/MediaBox [ 0 0 360 " in content and b"DejaVuSerif" in content
    drawn, rows = (pd.read_csv(results / f"figures/symmetrization.{end}") for end in ("lead.csv", "csv"))
    assert list(drawn["y"]) == [*rows["left"][:2], *rows["right"][:2]] and len(rows) == 3


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_paper_with_its_figure_and_table_compiles(results, tmp_path):
    shutil.copytree(results / "paper", tmp_path, dirs_exist_ok=True)
    (tmp_path / "t.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\usepackage[margin=0.75in]{geometry}\begin{document}"
        r"\includegraphics{symmetrization.1col.pdf}\par\input{symmetrization.cells.tex}\end{document}"
    )
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, capture_output=True, text=True, input=""
    )
    assert run.returncode == 0 and "Overfull" not in run.stdout, run.stdout
    assert (tmp_path / "symmetrization.cells.tex").read_text().count(r"\\") == 1 + 3


def test_a_table_that_has_lost_its_rows_is_emptied(results, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(results, "results", symlinks=True)
    run_here("report", **config(experiments=STUDY["experiments"][1:], figures={}))
    assert [path.read_bytes() for path in Path("results/paper").glob("rates.*")] == [b"", b""]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"figures": {"symetrization": {}}}, "did you mean 'symmetrization'"),
        ({"figures": {"symmetrization": {"settings": "four_atom"}}}, "did you mean 'four_atoms'"),
        ({"figures": {"all": {"settings": "four_atoms"}}}, "one figure at a time"),
        ({"figures": {"all": {"font": "No Such Font"}}}, "no such font"),
        ({"experiments": [one | {"label": "A"} for one in STUDY["experiments"]]}, "another setting has that label"),
    ],
)
def test_a_mistake_is_refused_before_the_first_job(changes, message):
    with pytest.raises(Refused, match=message):
        Plan(config(**changes))
