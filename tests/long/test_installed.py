"""The package as a user gets it: installed by pip, and run in a folder that is no checkout."""

import os
import subprocess
import sys
from zipfile import ZipFile

import pytest

from riskbounds.support.sources import sources

from project import ROOT

pytestmark = pytest.mark.installed


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    venv = tmp_path_factory.mktemp("venv")
    call(sys.executable, "-m", "venv", venv)
    return venv / "bin"


def wheel(folder):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """Of a repository with the files as they are now, committed or not."""
    git = ["git", "--git-dir", folder / ".git", "--work-tree", ROOT, "-c", "user.name=test", "-c", "user.email="]
    call("git", "init", folder)
    call(*git, "add", "--all", cwd=ROOT)
    call(*git, "commit", "--no-gpg-sign", "--message", "test", cwd=ROOT)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_quick_run_ends_with_a_report(source, programs, tmp_path):
    call(programs / "python", "-m", "pip", "uninstall", "--yes", "riskbounds")
    call(programs / "python", "-m", "pip", "install", source(tmp_path / "source"))
    (study := tmp_path / "my study").mkdir()
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    call(programs / "riskbounds", "run", "artifact", "--configfile", "config/quick.yaml", cwd=study, env=env)
    assert "none is violated" in (study / "results/report.html").read_text(encoding="utf-8")
    with ZipFile(study / "results/artifact.zip") as archive:
        assert all(archive.read(name) == path.read_bytes() for name, path in sources().items())
