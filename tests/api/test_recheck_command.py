"""``riskbounds recheck`` is ``python recheck.py``."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import riskbounds as rb
from riskbounds import recheck

COMMAND = Path(sys.executable).with_name("riskbounds")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proof files")
    rb.worst(lambda cell: cell.Var(cell.pn @ cell.y), n=2).save(folder / "right.json")
    content = json.loads((folder / "right.json").read_text())
    content["results"][0] |= {"low": "5", "high": "6"}
    (folder / "wrong.json").write_text(json.dumps(content))
    return folder


def outcome(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize(
    ("files", "status"), [(["right.json"], 0), (["right.json", "wrong.json"], 1), (["missing.json"], 3), ([], 3)]
)
def test_it_prints_and_ends_as_the_file_does(folder, files, status):
    of_command = outcome(folder, COMMAND, "recheck", *files)
    assert of_command == outcome(folder, sys.executable, "-I", "-S", recheck.__file__, *files)
    assert of_command[0] == status


def test_it_starts_without_the_libraries(folder):
    status, _, imports = outcome(folder, sys.executable, "-X", "importtime", COMMAND, "recheck", "right.json")
    imported = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert status == 0 and "riskbounds.recheck" in imported
    assert imported.isdisjoint({"numpy", "pandas", "pyarrow", "pydantic", "yaml"})
