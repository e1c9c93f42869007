"""The report and the paper's files, read as their readers would."""

import html
import json
import os
import re
import shlex
import shutil
import subprocess
from types import SimpleNamespace
from zipfile import ZipFile

import pandas as pd
import pyarrow.parquet as pq
import pytest
from docutils.core import publish_parts
from jinja2 import Template

from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.reporting.report import latex, lecture, tables
from riskbounds.reporting.report.formula import typeset
from riskbounds.reporting.words import with_settings
from riskbounds.verdicts.rows import COLUMNS

from project import ROOT, TABLE, TINY, run_here

NASTY = "<script>alert(1)</script> & $_^%#{\\input{x}~"
PROBE = """<iframe src="report.html" style="width: 360px; height: 700px; border: 0"></iframe>
<pre id="found"></pre><script>
onload = () => { const page = frames[0].document, all = name => [...page.querySelectorAll(name)];
  all("details").forEach(one => one.open = true);
  found.textContent = JSON.stringify({
    spill: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    hidden: all(".scroll, .lead").filter(one => one.scrollWidth > one.clientWidth).length,
    pictures: all(".lead svg").map(one => one.getBoundingClientRect().width / one.viewBox.baseVal.width),
    formulas: all(".formula svg").map(one => one.getBoundingClientRect().right),
    fetched: frames[0].performance.getEntriesByType("resource").length,
    deadLinks: all("a, use").filter(one => !page.querySelector(one.getAttribute("href"))).length }) }
</script>"""


@pytest.fixture
def page(finished):
    return (finished.folder / "results/report.html").read_text(encoding="utf-8")


def test_it_opens_with_the_verdicts_and_ends_with_the_config(finished, page):
    rows = pd.read_parquet(finished.folder / "results/verdicts.parquet")
    first = re.search(r"<tbody>(.*?)</tbody>", page, re.S)[1]
    shown = [[re.sub("<.*?>", "", cell) for cell in line.split("</td>")] for line in first.strip().splitlines()]
    counts = pd.crosstab(rows["claim"], rows["verdict"]).reindex(columns=["holds", "unresolved", "vacuous", "violated"])
    assert [line[:5] for line in shown] == [
        [lecture.title(name), *map("{:.0f}".format, row)] for name, row in counts.fillna(0).iterrows()
    ]
    assert float(shown[0][5]) == pytest.approx(rows.query("verdict != 'vacuous'")["ratio"].max(), rel=1e-3)
    end = html.unescape(page.rpartition("<section")[2])
    assert (finished.folder / "results/config.yaml").read_text(encoding="utf-8") in end
    assert f"pandas {pd.__version__}" in end and "seed 2015" in end
    assert not re.search(r'(src|href)="(?!data:|#)', page)


def test_its_words_hold_no_identifier(page):
    words = html.unescape(re.sub(r"(?s)<(pre|code|style)>.*?</\1>|<[^>]*>", " ", page))
    assert "Contents" in page and "Rademacher complexity: how well" in words and not re.findall(r"\S*_\S*", words)


def test_the_lead_figure_of_an_oracle_inequality_has_the_rules_choices(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("my table.csv", index=False)
    for target in ("vc_oracle", "selection"):
        run_here(target, experiments=[TINY["experiments"][0] | {"n": [40, 4000]}])
    drawn = pd.read_csv("results/figures/vc_oracle.lead.csv").groupby(["panel", "curve"])["y"].apply(list)
    choices = pd.read_parquet("results/selection").query("rule == 'vc'").groupby("n")
    assert drawn[1, "Chosen model"] == pytest.approx(list(choices["excess_risk"].mean()))
    assert drawn[1, "Oracle model"] == pytest.approx(list(choices["oracle_excess_risk"].mean()))
    assert drawn[2, "Chosen model"] == list(choices["k"].quantile(0.5, "lower")) == [1, 2]


def test_the_command_in_it_rebuilds_a_claim(project, page):
    figure = project.folder / "results/figures/vc_oracle.pdf"
    before = figure.read_bytes()
    figure.unlink()
    words = shlex.split(re.search(r"<pre>snakemake (.*vc_oracle.*)</pre>", page)[1])
    run = subprocess.run(
        [*project.command()[:3], "-s", ROOT / "Snakefile", *words], cwd=project.folder, capture_output=True
    )
    assert run.returncode == 0 and figure.read_bytes() == before
    assert project.computed() == ["figures/vc_oracle", "rows/clinic"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_it_fits_a_phone_and_prints_without_a_network(page, tmp_path):
    (tmp_path / "report.html").write_text(page, encoding="utf-8")
    (tmp_path / "probe.html").write_text(PROBE)
    flags = "headless disable-gpu no-first-run disable-background-networking disable-component-update disable-sync"
    command = ["chromium", *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path / 'profile'}"]
    command += ["--host-resolver-rules=MAP * ~NOTFOUND", "--allow-file-access-from-files"]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    options = {"capture_output": True, "text": True, "check": True, "timeout": 120}
    dom = subprocess.run([*command, "--dump-dom", (tmp_path / "probe.html").as_uri()], **options).stdout
    found = json.loads(re.search(r'id="found">(.*?)<', dom)[1])
    assert found["spill"] == found["hidden"] == found["fetched"] == found["deadLinks"] == 0
    assert len(found["pictures"]) > 10 and min(found["pictures"]) > 1  # pixels for each point
    assert len(found["formulas"]) > 10 and 0 < min(found["formulas"]) <= max(found["formulas"]) <= 360
    subprocess.run([*command, f"--print-to-pdf={tmp_path / 'p.pdf'}", (tmp_path / "report.html").as_uri()], **options)
    assert 4 <= len(re.findall(rb"/Type /Page\b", (tmp_path / "p.pdf").read_bytes())) <= 12


def test_names_from_a_users_file_stay_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.set_axis([NASTY, "ill"], axis=1).to_csv("my table.csv", index=False)
    clinic = TINY["populations"]["clinic"] | {"features": [NASTY], "share": True}
    run_here("report", populations={"clinic": clinic}, experiments=TINY["experiments"][1:], claims=[])
    page = (tmp_path / "results/report.html").read_text(encoding="utf-8")
    assert "<script" not in page and "<script>alert(1)</script>" in html.unescape(page)
    assert 'id="classifier"' in page and "judges no claim" in page


@pytest.mark.parametrize("claim", CLAIMS.values(), ids=CLAIMS)
def test_every_statement_can_be_typeset(claim):
    assert all(typeset(line).count(" d=") >= 2 for line in (claim.statement, *claim.also))


def test_figures_fit_a_papers_columns_with_embedded_fonts(finished):
    pdfs = [*finished.folder.glob("results/paper/*.pdf"), *finished.folder.glob("results/figures/*.pdf")]
    assert len(pdfs) == 18
    for path in pdfs:
        content = path.read_bytes()
        boxes = [(float(a) / 72, float(b) / 72) for a, b in re.findall(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", content)]
        ((wide, tall),), narrow = boxes, ".1col" in path.name or path.stem in CLAIMS
        assert wide == pytest.approx(3.3 if narrow else 7) and tall < 9.1
        assert (
            b"/Type3" not in content and b"/FontFile2" in content and b"/Image " not in content.replace(b"/ImageB", b"")
        )


def test_the_csv_tables_hold_the_numbers_in_full(finished):
    rows = pd.read_parquet(finished.folder / "results/verdicts.parquet").query("verdict != 'vacuous'")
    table = pd.read_csv(finished.folder / "results/paper/verdicts.csv")
    assert table["tightest"].max() == pytest.approx(rows["ratio"].max(), rel=1e-14) and set(
        table["format_version"]
    ) == {4}


def test_latex_is_escaped():
    table = tables.PrintedTable(["a_b", "x"], [["[50% & $1#]", 1.5e-12], ["\\input{δ}", float("inf")]])
    assert latex.tabular(table).splitlines()[2:6] == [
        r"a\_\allowbreak{}b & x \\",
        r"\midrule",
        r"{[}50\% \& \$1\#{]} & $1.5 \cdot 10^{-12}$ \\",
        r"\textbackslash{}input\{$\delta$\} & $\infty$ \\",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_default_runs_tables_compile_and_fit_a_page(tmp_path):
    reference = pq.read_table(ROOT / "results/reference/verdicts.parquet").to_pylist()
    reference = [dict.fromkeys(COLUMNS) | row for row in reference]
    rows = {name: with_settings([row for row in reference if row["claim"] == name], []) for name in CLAIMS}
    made = [
        *(tables.readable(make(rows)) for make in tables.TABLES.values()),
        *map(tables.cells, rows.values()),
        tables.PrintedTable(["name"], [[NASTY]]),
    ]
    body = "\n\n".join(rf"\noindent{latex.tabular(table)}" for table in made)
    start = (
        r"\documentclass{article}\usepackage{booktabs}\usepackage[margin=0.75in]{geometry}\begin{document}\footnotesize"
    )
    (tmp_path / "t.tex").write_text(start + "\n" + body + r"\end{document}", encoding="utf-8")
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, capture_output=True, text=True, input=""
    )
    assert run.returncode == 0 and "Overfull" not in run.stdout, run.stdout


def test_snakemakes_own_report_has_the_captions(project):
    project.run("--report", "own.zip")
    with ZipFile(project.folder / "own.zip") as archive:
        own = archive.read(
            next(name for name in archive.namelist() if name.endswith("/report.html") and "data" not in name)
        )
    assert b"nearly as good as the best trade" in own and b"Structural risk minimisation on one sample" in own


@pytest.mark.parametrize(
    "caption",
    [".. raw:: html\n\n   <script>x</script>", "- |f|_ of `a <b>`_, *c*, \\d, e_ and [1]_::", "A. Lₙ\n===", "/"],
)
def test_a_docstring_stays_text_in_snakemakes_own_report(caption):
    job = SimpleNamespace(params=SimpleNamespace(caption=caption))
    source = Template((ROOT / "workflow/report/figure.rst").read_text()).render(snakemake=job)
    body = publish_parts(source, writer="html")["body"]
    assert "<" not in (text := body.strip().removeprefix("<p>").removesuffix("</p>"))
    assert html.unescape(text) == " ".join(caption.split())


def test_snakemakes_own_report_on_one_claim(project):
    project.run("vc_oracle")
    done = project.snakemake("vc_oracle", "--report", "own.zip")
    assert done.returncode == 0 and "error" not in done.stderr.lower(), done.stderr
    with ZipFile(project.folder / "own.zip") as archive:
        assert [name.rpartition("/")[2] for name in archive.namelist() if name.endswith(".png")] in (
            ["vc_oracle.png", "vc_oracle.cells.png"],
            ["vc_oracle.cells.png", "vc_oracle.png"],
        )
