"""The tests and the tutorial's study at both ends of the versions that pyproject.toml allows.

uv finds or downloads the interpreters that the Makefile names, and installs the dependencies without the lock.
"""

import json
import os
import shutil
import subprocess
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from project import ROOT

pytestmark = pytest.mark.versions


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-10_000:] + done.stderr[-3000:]
    return done.stdout


def install(folder, python, resolution):
    """Make an environment with the package and what its tests need, and return the folder of its programs."""
    assert shutil.which("uv"), "make versions needs uv, which `pip install uv` provides"
    call("uv", "venv", "--python", python, folder)
    wanted = ["--editable", ".", "--requirements", "pyproject.toml", "--group", "test"]
    call(
        "uv", "pip", "install", "--python", folder, "--resolution", resolution, "--compile-bytecode", *wanted, cwd=ROOT
    )
    return folder / "bin"


@pytest.fixture(scope="module")
def lowest(tmp_path_factory):
    return install(tmp_path_factory.mktemp("lowest"), os.environ["OLDEST_PYTHON"], "lowest-direct")


@pytest.fixture(scope="module")
def newest(tmp_path_factory):
    return install(tmp_path_factory.mktemp("newest"), os.environ["NEWEST_PYTHON"], "highest")


@pytest.fixture(params=["lowest", "newest"])
def programs(request):
    return request.getfixturevalue(request.param)


def test_the_lowest_versions_are_the_declared_ones(lowest):
    """A bound that another package overrules would go untested."""
    listing = json.loads(call("uv", "pip", "list", "--format", "json", "--python", lowest / "python"))
    installed = {canonicalize_name(package["name"]): Version(package["version"]) for package in listing}
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for requirement in map(Requirement, declared):
        (bound,) = [Version(clause.version) for clause in requirement.specifier if clause.operator == ">="]
        assert installed[canonicalize_name(requirement.name)] == bound, requirement


def test_the_tutorials_study_ends_with_a_report(programs, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    call(programs / "riskbounds", "run", "--configfile", "examples/conjecture.yaml", cwd=tmp_path)
    assert "one_rademacher" in (tmp_path / "results/report.html").read_text(encoding="utf-8")


def test_the_tests_pass(programs, tmp_path):
    options = ["--quiet", "--tb=short", "--basetemp", tmp_path / "tests"]
    assert " passed" in call(programs / "python", "-m", "pytest", *options, cwd=ROOT)
