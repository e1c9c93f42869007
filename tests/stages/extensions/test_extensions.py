import re
import runpy
import subprocess
import sys
from itertools import product
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import yaml

import riskbounds as rb
from riskbounds.families import _NAMES
from riskbounds.stages.planning.plan import Plan
from riskbounds.support.options import Refused

from project import ROOT, digests, full_config, kinds, overlaid, run_here

HEAD = "import riskbounds as rb\n"


def test_every_kind_of_extension_reaches_the_artifact():
    config = overlaid("examples/everything.yaml", replicates=8)
    run_here("artifact", **config)
    verdicts = pd.read_parquet("results/verdicts.parquet")
    assert set(verdicts.query("variant == 'theorem'")["verdict"]) <= {"holds", "vacuous"}
    assert verdicts.query("variant == 'control'")["verdict"].tolist() == ["violated"]
    (hunt,) = pd.read_parquet("results/hunts.parquet").itertuples()
    assert hunt.value == pytest.approx(0.5 / np.sqrt(np.log(2) / 2)) and "proves nothing" in hunt.finding
    fits = pd.read_parquet("results/erm/words").query("family == 'few_points'")
    mass = 1 / np.arange(1, 31) / (1 / np.arange(1, 31)).sum()
    assert fits.query("k == 2")["best_risk"].to_numpy() == pytest.approx(0.1 + 0.8 * mass[[8, 15, 24]].sum())
    assert "schwarz" in set(pd.read_csv("results/figures/rules.csv")["rule"])
    with ZipFile("results/artifact.zip") as archive:
        assert archive.read("results/inputs/schwarz.py") == Path("examples/schwarz.py").read_bytes()
        assert {"results/figures/massart.pdf", "results/hunts/massart.yaml"} <= set(archive.namelist())
        assert b'id="massart"' in archive.read("results/report.html") and b'id="hunts"' in archive.read(
            "results/report.html"
        )
    assert digests(overlaid("results/config.yaml")) == digests(config)


@pytest.mark.parametrize(
    ("file", "steps"),
    [
        ("massart", {"verdicts", "hunts", "figures"}),
        ("schwarz", {"choice", "selection", "summaries", "figures"}),
    ],
)
def test_an_edit_reruns_only_what_depends_on_it(file, steps):
    before = digests(config := overlaid("examples/everything.yaml"))
    with Path(f"examples/{file}.py").open("a") as text:
        text.write("# edited\n")
    assert kinds(digests(config) - before) == steps


def test_the_tutorial_refutes_its_conjecture_and_the_run_succeeds():
    config = Path("examples/conjecture.yaml").read_text().partition("\n")[2]
    assert config in (ROOT / "docs/tutorial.md").read_text()
    command = [sys.executable, "-m", "snakemake", "hunt", "--cores", "2", "--snakefile", ROOT / "Snakefile"]
    done = subprocess.run(
        [*command, "--configfile", "examples/conjecture.yaml"], capture_output=True, text=True, check=True
    )
    assert re.search(r"Hunt one_rademacher: .*A counterexample to the claim was found", done.stdout)
    run_here("one_rademacher", **overlaid("results/hunts/one_rademacher.yaml"))
    (row,) = pd.read_parquet("results/verdicts.parquet").itertuples()
    assert (row.verdict, row.method, row.n) == ("violated", "exact", 1)


def test_a_proved_claim_fails_the_run():
    Path("own.py").write_text(
        HEAD + "@rb.claim(proved=True)\ndef mine(cell):\n    return cell.largest(cell.risk) <= 0.01\n"
    )
    config = overlaid("examples/conjecture.yaml", extensions="own.py", hunts=[], replicates=5, strict=False)
    with pytest.raises(SystemExit, match="mine is VIOLATED"):
        run_here("verdicts", **config)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x = (\n", "own.py, line 2: SyntaxError"),
        ("x = 1\nimport nothing_of_the_kind\n", "own.py, line 3: ModuleNotFoundError"),
        ("x = 1\n", "defines nothing"),
        (
            "@rb.claim\ndef mine(cell, t):\n    pass\n",
            "own.py, line 2: TypeError: the argument t of mine needs a default",
        ),
        ("@rb.claim\ndef report(cell):\n    pass\n", "a claim cannot be called report"),
        ("@rb.rule\ndef mdl(seen):\n    pass\n", "a rule cannot be called mdl"),
        ("@rb.claim(statement=r'\\frac{')\ndef mine(cell):\n    pass\n", "the statement of mine is not LaTeX"),
        ("@rb.population\ndef own():\n    return [1, 2], [0.5, 1 / 0]\n", "own.py, line 4: ZeroDivisionError"),
        ("@rb.population\ndef own():\n    return [1, 2], [0.5, 7]\n", "own (own.py, line 2) must return X, eta"),
        ("import random\n@rb.population()\ndef own():\n    return [1], [random.random()]\n", "fix its seed"),
    ],
)
def test_a_mistake_when_the_config_is_read(text, words):
    Path("own.py").write_text(HEAD + text)
    config = {
        "populations": {"p": {"kind": "own"}},
        "experiments": [{"population": "p", "family": "intervals", "n": 5}],
    }
    with pytest.raises(Refused) as error:
        Plan(full_config(extensions=["own.py"], **config))
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("text", "change", "step", "words"),
    [
        ("@rb.claim\ndef own(cell):\n    return cell.riks <= 1\n", {}, "verdicts", "own.py, line 4: AttributeError"),
        ("@rb.claim\ndef own(cell):\n    return cell.risk <= 1\n", {}, "verdicts", "own (own.py, line 2) must compare"),
        ("@rb.rule\ndef own(seen):\n    return 3\n", {"rules": "own"}, "choice", "own (own.py, line 2) must return a"),
        ("@rb.solver\ndef own(X, w, k):\n    return w > 0\n", {"family": "own"}, "erm", "own (own.py, line 2) must"),
    ],
)
def test_a_mistake_in_a_job_takes_one_line(text, change, step, words):
    Path("own.py").write_text(HEAD + text)
    experiment = {"population": "p", "family": "intervals", "n": 40} | change
    config = {
        "populations": {"p": {"kind": "points", "eta": [0.1, 0.8, 0.4]}},
        "experiments": [experiment],
        "claims": [],
    }
    with pytest.raises((AttributeError, ValueError)):
        run_here("figures", **config, extensions="own.py")
    (settings,) = Path("results/settings", step).rglob("*.json")
    command = [sys.executable, "-m", "riskbounds.stages", step, settings]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and words in done.stderr and done.stderr.count("\n") == 1


def test_a_solver_that_is_not_exact_writes_no_risks():
    body = "    return lambda Z: np.isin(Z[:, 0], X[w.astype(int) > 0])\n"
    Path("own.py").write_text(HEAD + f"import numpy as np\n@rb.solver\ndef own(X, w, k):\n{body}")
    config = {"populations": {"p": {"kind": "points", "eta": [0.1, 0.8]}}, "claims": [], "extensions": "own.py"}
    with pytest.raises(ValueError, match="the solver of own is not exact"):
        run_here("erm", **config, experiments=[{"population": "p", "family": "own", "n": 40}])


def test_a_family_from_a_solver_needs_a_finite_law():
    config = overlaid(
        "examples/everything.yaml", experiments=[{"population": "uneven", "family": "few_points", "n": 9}]
    )
    with pytest.raises(Refused, match="give the line atoms"):
        Plan(full_config(**config))


def sets_of_points(points, k):
    distinct, index = np.unique(points, return_inverse=True)
    return [np.array(row)[index.ravel()] for row in product([0, 1], repeat=len(distinct)) if sum(row) <= k]


def test_the_checker():
    good, X = runpy.run_path("examples/few_points.py")["few_points"], np.arange(20)
    rb.check_family(good(), X, sets_of_points, trials=8)

    def first_come(X, w, k):
        return lambda Z: np.isin(Z[:, 0], X[w > 0][:k])

    def timid(X, w, k):
        return good.function(X, w, 1)

    def whole(X, w, k):
        return good.function(X, w.astype(int), k)

    def stray(X, w, k):
        return lambda Z: good.function(X, w, k)(Z) | ~np.isin(Z[:, 0], X)

    rb.check_family(rb.solver(timid, models=2)(), X, trials=8)
    for family, listed, words in [
        (rb.solver(first_come, models=2), None, "the solver gives"),
        (rb.solver(timid, models=2), sets_of_points, "model 2, on the points"),
        (rb.solver(good.function, models=2, vc_dimension=1), None, "it shatters 2"),
        (rb.solver(whole), sets_of_points, "the solver gives"),
        (rb.solver(stray), sets_of_points, "outside the model"),
    ]:
        with pytest.raises(ValueError, match=words):
            rb.check_family(family(), X, listed)


@pytest.mark.parametrize("name", sorted(set(_NAMES) - {"finite", "prunings"}))
def test_our_own_families_pass_it(name):
    family = rb.family(name)
    rb.check_family(family, np.random.default_rng(0).integers(5, size=(30, family.features or 2)), trials=8)


def test_every_example_is_run():
    configs = [yaml.safe_load(path.read_text()) for path in Path("examples").glob("*.yaml")]
    assert {path for config in configs for path in config["extensions"]} == set(map(str, Path("examples").glob("*.py")))
