import getpass
import hashlib
import re
import socket
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

from riskbounds.reporting.artifact.compare import compare
from riskbounds.support.sources import sources

from project import ROOT, TINY, Project

CLINIC = TINY["populations"]["clinic"]


def unzipped(project):
    with ZipFile(project.folder / "results/artifact.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def in_folder(folder, *arguments):
    return subprocess.run(
        [sys.executable, "-m", "snakemake", "-c2", *arguments], cwd=folder, capture_output=True, text=True
    )


@pytest.fixture
def unpacked(finished, tmp_path):
    with ZipFile(finished.folder / "results/artifact.zip") as archive:
        archive.extractall(tmp_path / "unpacked")
    return tmp_path / "unpacked"


def test_it_holds_what_a_referee_needs(finished):
    files = unzipped(finished)
    sums = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    shown = {f"results/{name}": content for name, content in finished.everything().items()}
    assert all(shown[name] == content for name, content in files.items() if name.startswith("results/"))
    assert {"results/report.html", "results/verdicts.parquet", "CITATION.cff", "requirements.lock"} <= set(files)
    figures = {Path(name).name.partition(".")[0] for name in files if name.startswith("results/figures/")}
    assert (
        set(re.findall(r"^\| `(\w+)` \| `snakemake.*` \| \d+ \w+ \| .* GB", files["REFEREE.md"].decode(), re.M))
        == figures
    )


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs git")
def test_no_source_is_forgotten():
    tracked = subprocess.run(["git", "ls-files"], cwd=ROOT, capture_output=True, text=True, check=True).stdout.split()
    assert {name for name in tracked if not name.startswith((".", "tests/", "benchmarks/", "results/"))} <= set(
        sources()
    )


def test_a_users_table_stays_out_unless_it_is_shared(project):
    table, files = (project.folder / "my table.csv").read_bytes(), unzipped(project)
    assert table not in files.values() and not [
        name for name in files if "figures/classifier." in name and "results" in name
    ]
    assert hashlib.sha256(table).hexdigest().encode() in files["REFEREE.md"] + files["config/artifact.yaml"]
    assert b'id="classifier"' not in files["results/report.html"]
    shared = CLINIC | {"share": True, "path": str(project.folder / "my table.csv")}
    done = project.here("artifact", populations=TINY["populations"] | {"clinic": shared}, authors=["The study group"])
    assert done == ["rows/clinic"]
    files = unzipped(project)
    assert files["results/inputs/clinic.csv"] == table and "results/figures/classifier.csv" in files
    assert yaml.safe_load(files["CITATION.cff"])["authors"] == [{"name": "The study group"}]
    everything = b"".join(files.values())
    assert not [
        path for path in (project.folder, project.folder.name, ROOT, sys.prefix) if str(path).encode() in everything
    ]
    words = set(
        re.findall(r"[\w.-]+", " ".join(files[name].decode() for name in ("REFEREE.md", "results/config.yaml")))
    )
    assert not words & {getpass.getuser(), socket.gethostname()}


def test_blind_drops_the_authors(project):
    project.here("artifact", authors=["The study group"], blind=True)
    files = unzipped(project)
    assert not [name for name, content in files.items() if re.search(rb"study group|riskbounds authors", content)]
    assert b"Anonymous" in files["CITATION.cff"] and b"Anonymous" in files["LICENSE"]


def test_the_bytes_do_not_depend_on_cores_folder_zone_locale_or_style(finished, tmp_path):
    other = Project(tmp_path, name="other")
    other.disturb()
    other.run("artifact", cores=1)
    assert other.everything() == finished.everything()


def test_verify_in_the_unpacked_archive(finished, unpacked):
    assert "put the table with the SHA-256" in in_folder(unpacked, "verify").stderr
    (unpacked / "results/inputs").mkdir()
    (unpacked / "results/inputs/clinic.csv").write_bytes((finished.folder / "my table.csv").read_bytes())
    before = {path: path.stat().st_mtime_ns for path in unpacked.rglob("*.*") if ".snakemake" not in path.parts}
    run = in_folder(unpacked, "verify")
    assert run.returncode == 0, run.stdout + run.stderr
    assert "results/verdicts.parquet: identical" in run.stdout and "other bytes" not in run.stdout
    assert all(path.stat().st_mtime_ns == time for path, time in before.items())

    (unpacked / "SHA256SUMS").write_text("")
    assert "SHA256SUMS is missing or damaged" in in_folder(unpacked, "verify").stderr, "a second verify did nothing"


def test_verify_builds_nothing(project):
    (project.folder / "results/artifact.zip").unlink()
    before, run = project.everything(), project.snakemake("verify", seed=1)
    assert run.returncode != 0 and "there is no results/artifact.zip" in run.stderr and project.everything() == before


def forge_archive(project):
    """Change the report, and make the checksums hide that and leave out the verdicts."""
    files = unzipped(project)
    old = files["results/report.html"]
    files["results/report.html"] = new = old.replace(b"is at most 0.001", b"is at most 0.002")
    sums = files["SHA256SUMS"].decode().replace(hashlib.sha256(old).hexdigest(), hashlib.sha256(new).hexdigest())
    files["SHA256SUMS"] = re.sub(r".*results/verdicts.parquet\n", "", sums)
    (project.folder / "results/report.html").write_bytes(new)
    with ZipFile(project.folder / "results/artifact.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def test_verify_names_a_changed_digit_and_changes_that_the_checksums_hide(project):
    forge_archive(project)
    path = project.folder / "results/figures/vc_oracle.csv"
    header, first, *rest = path.read_text(encoding="utf-8").splitlines(keepends=True)
    value = pd.read_csv(path, dtype=str)["right"][0]
    changed = value[:4] + str((int(value[4]) + 1) % 10) + value[5:]
    path.write_text("".join([header, first.replace(value, changed, 1), *rest]), encoding="utf-8")
    before, run = project.everything(), project.snakemake("verify")
    forged = "results/artifact.zip:results/report.html, results/verdicts.parquet (not in SHA256SUMS)"
    assert run.returncode != 0 and f"verify failed for results/figures/vc_oracle.csv, {forged}\n" in run.stderr
    assert (
        f"vc_oracle.csv: DIFFERENT in 1 cell(s)\n    row 1, column right: '{changed}', recomputed '{value}'"
        in run.stdout
    )
    assert project.everything() == before


@pytest.mark.parametrize("suffix", [".parquet", ".csv"])
@pytest.mark.parametrize(
    ("change", "agrees", "words"),
    [
        (lambda t: t, True, "identical"),
        (lambda t: t.assign(x=t["x"] * (1 + 1e-12)), True, "equal within 1e-08"),
        (lambda t: t.assign(x=t["x"] * [1, 1, 1.0001]), False, "row 3, column x"),
        (lambda t: t.assign(x=t["x"].fillna(0)), False, "row 2, column x"),
        (lambda t: t.assign(word=["p = 0.4", "holds", "c"]), False, "row 1, column word"),
        (lambda t: t.assign(word=["p = 0.5", "violated", "c"]), False, "row 2, column word"),
        (lambda t: t.assign(left=2e-22), False, "row 1, column left"),
        (lambda t: t.assign(noise=2e-17), True, "row 1, column noise"),
        (lambda t: t[:2], False, "it has 2 rows, recomputed 3"),
        (lambda t: t[["x"]], False, "the columns are"),
    ],
)
def test_tables_are_compared_cell_by_cell(tmp_path, suffix, change, agrees, words):
    table = pd.DataFrame({"x": [0.25, None, 1e-5], "word": ["p = 0.5", "holds", "c"], "left": 1e-22, "noise": 0.0})
    paths = tmp_path / f"a{suffix}", tmp_path / f"b{suffix}"
    for path, frame in zip(paths, (change(table), table), strict=True):
        if suffix == ".csv":
            frame.to_csv(path, index=False)
        else:
            pq.write_table(pa.table(frame.to_dict("list")), path)
    outcome = compare(*paths)
    assert outcome.agrees == agrees and words in outcome.words
