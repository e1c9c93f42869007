"""No result is stale under a fresh digest: helper modules, libraries, and compiled kernels."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest
from scipy.stats import binom

from riskbounds.stages import __main__ as runner
from riskbounds.stages.planning import code
from riskbounds.stages.planning.plan import Plan
from riskbounds.support.files import BadFile
from riskbounds.support.user_files import PATHS

from project import ROOT, TINY, digests, full_config, jobs_of, kinds, overlaid, run_here

STUDY = {
    "populations": {"mine": {"kind": "steps"}},
    "experiments": [{"population": "mine", "family": "thresholds", "n": 20, "judged": False, "rules": "vc"}],
    "claims": [],
    "extensions": "own/ext.py",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield
    PATHS.clear()
    code.forget()
    for name in ("my_settings", "my_settings.noise", "method_a", "method_b", "my_package"):
        sys.modules.pop(name, None)


def set_noise(noise):
    """An extension whose noise comes through a package and a relative import. It is read as by a new process."""
    Path("own/my_settings").mkdir(parents=True, exist_ok=True)
    Path("own/ext.py").write_text(
        "import riskbounds as rb\nfrom my_settings import NOISE\n"
        "@rb.population\ndef steps():\n    return [0, 1], [NOISE, 1 - NOISE]\n"
    )
    Path("own/my_settings/__init__.py").write_text("from .noise import NOISE\n")
    Path("own/my_settings/noise.py").write_text(f"NOISE = {noise}\n")
    for name in ("my_settings", "my_settings.noise"):
        sys.modules.pop(name, None)


def test_a_helper_module_counts_and_is_packed(tmp_path, monkeypatch):
    for noise, target in [(0.15, "erm"), (0.45, "artifact")]:
        set_noise(noise)
        run_here(target, **STUDY)
        assert pd.read_parquet("results/erm")["bayes_risk"].to_numpy() == pytest.approx(noise)
    with ZipFile("results/artifact.zip") as archive:
        archive.extractall("unpacked")
    set_noise(0.25)
    sys.path.remove(str(tmp_path / "own"))
    sys.path.remove(str(tmp_path))
    monkeypatch.chdir("unpacked")
    run_here("erm", **overlaid("config/artifact.yaml"))
    assert pd.read_parquet("results/erm")["bayes_risk"].to_numpy() == pytest.approx(0.45)


def test_a_job_refuses_code_that_changed_after_it_was_planned():
    set_noise(0.1)
    settings = jobs_of(Plan(full_config(**STUDY)), "data")[0].settings
    set_noise(0.2)
    with pytest.raises(BadFile, match=r"noise\.py changed after the run began"):
        runner.run_and_record(settings | {"forced": False})
    assert not Path("results").exists()


@pytest.mark.parametrize(("library", "spared"), [("numba", {"data"}), ("matplotlib", {"data", "erm", "verdicts"})])
def test_a_librarys_version_bears_on_what_imports_it(monkeypatch, library, spared):
    config = full_config(experiments=TINY["experiments"][:1], populations={"steps": TINY["populations"]["steps"]})
    before = digests(config)
    monkeypatch.setitem(code.PINNED, library, "another")
    changed = kinds(digests(config) - before)
    assert "figures" in changed and not changed & spared and ("erm" in changed) == (library == "numba")


COIN = {
    "claims": [],
    "populations": {"coin": {"kind": "points", "eta": [0.3]}},
    "experiments": [{"population": "coin", "family": {"name": "finite", "functions": [[0], [1]]}, "n": 5}],
    "extensions": "ext.py",
}


def verdicts(**changes):
    """With the kinds of job that were computed. Modules are read as by a new process."""
    sys.modules.pop("my_package", None)
    done = run_here("verdicts", **COIN | changes)
    return pd.read_parquet("results/verdicts.parquet").set_index("claim"), kinds(done) - {"gate"}


def bounded_by(bound, head=""):
    Path("ext.py").write_text(
        f"import riskbounds as rb\n{head}\n@rb.claim\ndef mine(cell):\n    return cell.E(cell.train_error) <= {bound}\n"
    )


def test_learners_of_one_name_in_two_helpers_keep_their_own_numbers():
    for name, cut in [("a", 0.5), ("b", 0.1)]:
        Path(f"method_{name}.py").write_text(
            "import numpy as np, riskbounds as rb\n@rb.learner(symmetric=True)\ndef fit(s):\n"
            f"    label = int(s.y.mean() > {cut})\n    return lambda X: np.full(len(X), label)\n"
        )
    claim = "@rb.claim\ndef {0}_is_good(cell):\n    return cell.E(cell.risk_of(method_{0}.fit)) <= 0.45\n"
    Path("ext.py").write_text("import riskbounds as rb, method_a, method_b\n" + claim.format("a") + claim.format("b"))
    rows, _ = verdicts()
    assert rows["left"].tolist() == pytest.approx([0.3 + 0.4 * binom.sf(most, 5, 0.3) for most in (2, 0)])
    assert rows["verdict"].tolist() == ["holds", "violated"]


@pytest.mark.parametrize(
    ("bound", "head", "file", "text", "more"),
    [
        ("float(Path('b.txt').read_text())", "from pathlib import Path", "b.txt", "{}", {}),
        ("BOUND", "import numpy\nBOUND = float(numpy.loadtxt('b.txt'))", "b.txt", "{}", {}),
        ("float(pd.read_csv('b.csv').b[0])", "import pandas as pd", "b.csv", "b\n{}\n", {}),
        ("float(min(os.listdir('bounds')))", "import os", "bounds/{}", "", {}),
        ("importlib.import_module('my_package').B", "import importlib", "my_package.py", "B = {}", {}),
        ("float(pa.OSFile('b.txt').read())", "import pyarrow as pa", "b.txt", "{}", {"depends_on": "b.txt"}),
        ("float(pa.OSFile('b.txt').read())", "import pyarrow as pa", "b.txt", "{}", {}),
    ],
    ids=["opened", "on import", "by a library", "listed", "imported by name", "declared", "compiled"],
)
def test_what_an_extension_reads_is_tracked(bound, head, file, text, more):
    Path("bounds").mkdir()
    bounded_by(bound, head)
    for value, verdict in [(0.875, "holds"), (0.1, "violated")]:
        Path(file.format(value)).write_text(text.format(value))
        rows, done = verdicts(**more)
        assert (rows["right"].item(), rows["verdict"].item()) == (value, verdict)
    assert done == {"verdicts"} and verdicts(**more)[1] == set()


def test_a_package_that_is_installed_for_editing_is_tracked(tmp_path):
    """As ``pip install -e`` leaves it: its metadata among the libraries, and its code elsewhere on the path."""
    (metadata := Path("site-packages/my_package-1.0.dist-info")).mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: my_package\nVersion: 1.0\n")
    Path("checkout/my_package").mkdir(parents=True)
    sys.path += [str(tmp_path / "site-packages"), str(tmp_path / "checkout")]
    bounded_by("my_package.B", "import my_package")
    for value in (0.875, 0.1):
        Path("checkout/my_package/__init__.py").write_text(f"B = {value}")
        assert verdicts()[0]["right"].item() == value
    assert list(code.helper_modules()) == ["my_package/__init__.py"]


def test_a_law_from_a_file_reaches_the_stage_that_never_sees_the_law():
    Path("ext.py").write_text(
        "import numpy, riskbounds as rb\n@rb.population\ndef steps():\n    return numpy.loadtxt('x.txt'), 0.5\n"
    )
    found = []
    for points in ("1 1", "1 2 3 4 5"):
        Path("x.txt").write_text(points)
        run_here("penalty", **STUDY | {"extensions": "ext.py"})
        found.append(pd.read_parquet("results/penalty")["rademacher"].mean())
    assert found[0] < found[1]


def test_kernels_follow_an_edit_elsewhere_and_survive_a_crowd(tmp_path):
    package = tmp_path / "riskbounds"
    for name in ("__init__.py", "families/__init__.py"):
        (package / name).parent.mkdir(exist_ok=True)
        (package / name).touch()
    shutil.copy(ROOT / "src/riskbounds/families/compiled.py", package / "families")
    head = "from riskbounds.families.compiled import kernel\n"
    (package / "outer.py").write_text(
        f"{head}from riskbounds.inner import step\n@kernel\ndef f(x):\n    return step(x)\n"
    )

    def crowd(addend, *values):
        (package / "inner.py").write_text(f"{head}@kernel\ndef step(x):\n    return x + {addend}\n")
        script = "from riskbounds.outer import f; print(f({}), len(f.stats.cache_hits))"
        env = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
        commands = ([sys.executable, "-B", "-c", script.format(value)] for value in values)
        running = [subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) for command in commands]
        return sorted(process.communicate()[0].strip() for process in running)

    assert crowd(1, 1, 1, 0.5) == ["1.5 0", "2 0", "2 1"]
    assert crowd(1, 0.5) == ["1.5 1"]
    assert crowd(2, 1) == ["3 0"]
