"""Whatever a user writes is set as it is meant, or stays text, or is refused before the first job."""

import html
import random
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import riskbounds as rb
from riskbounds.reporting.report.formula import typeset
from riskbounds.stages.config.extensions import load_extensions
from riskbounds.support.options import Refused

from project import run_here

WORDS = "_$\\nosuch{ \\left|x\\right|_+$ 5% & <b>--> x = 1.2.3, \n\n \\"


def drawn(latex):
    return re.findall(r' d="([^"]*)"|<br>', typeset(latex))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"E\,(L - L^*_F)_+ \le R^+", r"E\,(L - L^{*}_{F})_{+} \leq R^{+}"),
        (r"\left\lvert a+b\right\rvert \ge \frac12", r"\left|a+b\right| \geq \frac{1}{2}"),
        (r"P\left\{ L \ge t\right\}", r"P\left\{L \geq t\right\}"),
        (r"\bigl(\mathbb E X\bigr) \Big.\Big|", r"(\mathbb{E}X)|"),
        (r"\underbrace{a+b} _\text{bias}", r"\underset{\mathrm{bias}}{\underline{a+b}}"),
        (r"{a+1 \over b}\hat f x^\frac12", r"\frac{a+1}{b}\hat{f}x^{\frac{1}{2}}"),
        (r"a \not\le b \not= c", r"a \nleq b \neq c"),
        (r"95% \& a < #", r"95\% & a<\#"),
        ("a +\n\tb", "a + b"),
        (r"$a \le b$", r"a \leq b"),
        (r"\[a\]", "a"),
        (r"\text{if $a$, \$3}", r"{\mathrm{if}\ a\text{,}\ \$3}"),
        (r"\begin{aligned}a\\b\end{aligned}", r"a \\ b"),
        (r"a \\ \,", "a \\\\"),
    ],
)
def test_ordinary_latex_is_set_as_it_is_meant(written, meant):
    assert drawn(written) == drawn(meant) and drawn(written)[0]


@pytest.mark.parametrize(
    ("latex", "count"), [(r"\left|a+b\right| \leq c_+ + d", 3), (r"\left\{L \geq t\right\}", 1), (r"\text{a + b*}", 1)]
)
def test_a_formula_is_cut_only_outside_brackets_and_scripts(latex, count):
    assert len(drawn(latex)) == count


def test_any_string_is_set_or_refused():
    tokens = r"a + \le _ ^ { } ( \left| \right| \frac \sqrt [ \text \, \\ & $ % \big \not \begin{cases} \end{cases} \ "
    rng, done = random.Random(0), 0
    for _ in range(400):
        with suppress(ValueError):
            done += bool(typeset("".join(rng.choices(tokens.split(" "), k=rng.randint(0, 5)))))
    assert 40 < done < 360


@pytest.fixture
def extension(tmp_path, monkeypatch):
    def write(options, label=""):
        lines = ["import riskbounds as rb", f"@rb.claim(**{options!r})", "def mine(cell):", f"    {WORDS!r}"]
        lines += [f"    return (cell.E(cell.risk) <= 0.01).where({label!r}, {label!r}, **{{{label!r}: 1}})"]
        Path("mine.py").write_text("\n".join(lines), encoding="utf-8")
        return ["mine.py"]

    monkeypatch.chdir(tmp_path)
    yield write
    load_extensions([])


@pytest.mark.parametrize("option", ["statement", "also"])
@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"a \leq \nosuch", r"Unknown symbol: \nosuch"),
        (r"\frac{a", "} is missing"),
        (r"\left(a", r"\right is missing"),
        ("a_", "_ lacks an argument"),
        ("5 $", "$ is missing"),
        ("\frac12", 'write the string as r"…"'),
        (r"\begin{tabular}a\end{tabular}", r"\begin{tabular}"),
        ("中", "its font has no 中"),
        pytest.param("{" * 999 + "}" * 999, "nested too deeply", id="deep"),
    ],
)
def test_what_cannot_be_set_is_refused_with_its_cause(extension, option, latex, cause):
    with pytest.raises(Refused, match=f"the statement of mine .*{re.escape(cause)}"):
        load_extensions(extension({option: latex}))


def test_all_other_words_stay_text_in_the_report_the_figures_and_the_tables(extension):
    options = {"statement": r"(L - L^*)_+ \le \left|a+b\right|", "also": r"\frac12", "left": WORDS, "source": WORDS}
    experiment = {"population": "four_atoms", "family": "thresholds", "n": [2, 3]}
    run_here(
        "report",
        extensions=extension(options, WORDS),
        inherit=False,
        claims=["mine"],
        checks={},
        populations={"four_atoms": {"kind": "line", "breaks": [0.5], "noise": 0.1, "atoms": 4}},
        experiments=[experiment],
    )
    page = Path("results/report.html").read_text(encoding="utf-8")
    assert "<b>" not in page and html.unescape(page).count(r"\left|x\right|_+$ 5% & <b>") >= 3
    table = Path("results/paper/mine.cells.tex").read_text(encoding="utf-8")
    assert r"5\% \&" in table and "\n\n" not in table
    if shutil.which("pdflatex"):
        Path("t.tex").write_text(rf"\documentclass{{book}}\usepackage{{booktabs}}\begin{{document}}{table}\stop")
        subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], capture_output=True, input=b"", check=True)


@pytest.mark.parametrize("along", [None, {"t": (0.01, 0.5)}])
def test_they_stay_text_in_a_plot(along):
    @rb.claim(left=WORDS, along=along)
    def mine(cell, t=0.1):
        for case in (WORDS, WORDS[1:]):
            yield (cell.P(cell.deviation > t) <= 1 - t).where(case, **{WORDS: t})

    axes = rb.check(mine, "two_point", n=[5, 9]).plot(Figure().subplots())
    axes.figure.draw_without_rendering()
    assert axes.get_ylabel() == WORDS


def test_a_number_can_name_a_case():
    result = rb.check(lambda cell: (cell.E(cell.risk) <= 0.9).where(2, 3), "two_point", n=5)
    assert result.table[["case", "witness"]].to_numpy().tolist() == [["2", "3"]]
