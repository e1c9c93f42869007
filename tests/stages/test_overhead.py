"""What a job's process imports, and that its quick exit loses nothing."""

import json
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from project import TINY, run_here

PLAIN_JOB = {"extensions": [], "needs_pandas": False, "output": ["table.parquet"]}
LIST_MODULES = """
import sys
from riskbounds.stages.__main__ import main
main()
print(*sys.modules)
"""


def python(code, *arguments, folder=None):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    with chdir(folder):
        populations = {"steps": TINY["populations"]["steps"]}
        claims = ["penalty_tail"]
        experiments = TINY["experiments"][:1]
        run_here("penalty_tail", populations=populations, experiments=experiments, claims=claims, checks={})
    return folder


def modules_of(folder, job):
    """Run the job again in a process of its own, where it must write the same bytes."""
    path = folder / f"results/settings/{job}.json"
    settings = json.loads(path.read_bytes())
    outputs = [folder / name for name in settings["output"]]
    before = list(map(Path.read_bytes, outputs))
    for output in outputs:
        output.unlink()
    done = python(LIST_MODULES, settings["script"], str(path), folder=folder)
    assert done.returncode == 0, done.stderr
    assert list(map(Path.read_bytes, outputs)) == before
    return set(done.stdout.split())


def test_drawing_a_claim_imports_nothing_that_judges_it(study):
    modules = modules_of(study, "figures/penalty_tail")
    assert "riskbounds.reporting.figures.tail" in modules
    assert not modules & {"riskbounds.formulas", "pydantic", "flint", "numba", "pandas", "pyarrow._s3fs"}


def test_scipy_brings_only_the_parts_of_numpy_that_it_uses(study):
    modules = modules_of(study, "verdicts/penalty_tail")
    assert "scipy.special" in modules
    assert not modules & {"numpy.f2py.f2py2e", "numpy.testing._private", "unittest", "pandas", "matplotlib"}


def test_the_other_parts_of_numpy_come_on_first_use():
    code = f"""
from riskbounds.stages.running import overhead
overhead.spare_imports({PLAIN_JOB})
import numpy as np, scipy.special
from numpy.polynomial.legendre import leggauss
np.testing.assert_allclose(leggauss(3)[1].sum(), np.ma.masked_invalid([2, np.nan]).sum())
"""
    done = python(code)
    assert done.returncode == 0, done.stderr


def test_a_users_code_finds_the_libraries_as_they_always_are():
    code = f"""
import sys
from riskbounds.stages.running import overhead
finders = list(sys.meta_path)
overhead.spare_imports({PLAIN_JOB | {"extensions": ["mine.py"], "output": ["figure.pdf"]}})
assert sys.meta_path == finders and "matplotlib" not in sys.modules
"""
    done = python(code)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("last_step", "status"), [("pass", 0), ("sys.exit(3)", 3), ("1 / 0", 1)])
def test_a_quick_exit_keeps_the_status_and_the_output_and_waits_for_threads_and_handlers(last_step, status):
    code = f"""
import atexit, sys, threading
from riskbounds.stages.running import overhead
sys.stdout.reconfigure(write_through=False)
with overhead.quick_exit(wanted=True):
    atexit.register(print, "handler")
    threading.Timer(0.1, print, ["thread"]).start()
    {last_step}
"""
    done = python(code)
    assert (done.returncode, done.stdout.split()) == (status, ["thread", "handler"])


def test_a_file_that_a_users_code_leaves_open_is_written_in_full(tmp_path):
    code = """
from riskbounds.stages.running import overhead
with overhead.quick_exit(wanted=False):
    notes = open("notes.txt", "w")
    notes.write("last words")
"""
    python(code, folder=tmp_path)
    assert (tmp_path / "notes.txt").read_text() == "last words"
