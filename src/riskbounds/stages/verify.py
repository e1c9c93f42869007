"""Check the shipped files, compute the results again from nothing, and compare. Only a scratch folder is written."""

import os
import shutil
import subprocess
import sys
import zlib
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from riskbounds.reporting.artifact import CHECKSUMS, CONFIG
from riskbounds.reporting.artifact.compare import TABLES, compare
from riskbounds.stages.config import files as config_files
from riskbounds.support.files import BadFile, checksum
from riskbounds.support.tracking.dependencies import files_under

_ARCHIVE, _INPUTS = "results/artifact.zip", "results/inputs"


def run(cores: int) -> None:
    """In an unpacked archive, the shipped files are those here. Elsewhere they are the zip's, and its results here."""
    with TemporaryDirectory() as scratch:
        shipped = Path() if Path(CONFIG).exists() else _unpacked(Path(), Path(scratch, "zip"))
        sums = _checksums(shipped)
        files = {name: (shipped / name, name) for name in sums}
        if shipped != Path():
            files = {f"{_ARCHIVE}:{name}": file for name, file in files.items()}
            here = (name for name in sums if name.startswith("results/") and Path(name).exists())
            files |= {name: (Path(name), name) for name in here if checksum(name) != sums[name]}
        failed = [label for label, (path, name) in files.items() if not path.is_file() or checksum(path) != sums[name]]
        for label in failed:
            _say(f"{label}: {'does not match its checksum' if files[label][0].is_file() else 'is missing'}")
        _say(f"{len(files) - len(failed)} of {len(files)} files match their checksums. Computing the results again…")
        again = _recompute(shipped, [name for name in sums if not name.startswith("results/")], Path(scratch), cores)
        again = _unpacked(again, Path(scratch, "again"))
        failed += [label for label, (path, name) in files.items() if not _agrees(label, path, name, again / name)]
        failed += [f"{name} (not in {CHECKSUMS})" for name in _checksums(again) if name not in sums]
    if failed:
        raise BadFile(f"verify failed for {', '.join(dict.fromkeys(failed))}")
    _say("Verified: every table and the report's text were computed again, and agree with the shipped ones.")


def _unpacked(source: Path, folder: Path) -> Path:
    if not (source / _ARCHIVE).exists():
        raise BadFile(f"there is no {_ARCHIVE} to verify. The target artifact makes it.")
    try:
        with ZipFile(source / _ARCHIVE) as archive:
            archive.extractall(folder)
    except (OSError, BadZipFile, zlib.error, EOFError) as error:
        raise BadFile(f"cannot unpack {_ARCHIVE}: {error}") from None
    return folder


def _checksums(folder: Path) -> dict[str, str]:
    path = folder / CHECKSUMS
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines() if path.is_file() else []
    sums = {name: value for value, _, name in (line.partition("  ") for line in lines)}
    if CONFIG not in sums or any(not name or name[0] == "/" or ".." in PurePosixPath(name).parts for name in sums):
        raise BadFile(f"{CHECKSUMS} is missing or damaged")
    return sums


def _recompute(shipped: Path, sources: list[str], scratch: Path, cores: int) -> Path:
    """With the shipped sources, in a folder that is returned. The gate is left out, since a violated theorem is a
    result like any other.
    """
    withheld = _withheld_files(shipped)
    steps_up = max((file.parts.count("..") for file in withheld), default=0)  # their copies stay in the scratch folder
    folder = scratch.joinpath(*["run"] * (1 + steps_up))
    copies = {name: shipped / name for name in sources} | {str(file): file for file in withheld}
    for name, source in copies.items():
        if source.is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / name)
    for root in (Path(), shipped):
        if (root / _INPUTS).is_dir():
            shutil.copytree(root / _INPUTS, folder / _INPUTS, dirs_exist_ok=True)
    env = {name: value for name, value in os.environ.items() if not name.startswith("SNAKEMAKE_")}
    command = [sys.executable, "-m", "snakemake", "artifact", "--cores", str(cores), "--omit-from", "gate"]
    with (scratch / "log").open("wb") as log:
        done = subprocess.run(
            command, cwd=folder, env=env | {"PYTHONPATH": str(folder / "src")}, stdout=log, stderr=log
        )
    if done.returncode:
        raise BadFile(
            f"the results could not be computed again:\n{(scratch / 'log').read_text(errors='replace')[-3000:]}"
        )
    return folder


def _withheld_files(shipped: Path) -> list[Path]:
    """They are taken from the working directory. One with an absolute path needs no copy."""
    files = []
    for path in config_files.read(shipped / CONFIG).get("withhold", []):
        if not Path(path).exists():
            raise BadFile(f"{path} is withheld from the artifact. Get it from the authors, and put it at that path.")
        if not Path(path).is_absolute():
            files += files_under(path)
    return files


def _agrees(label: str, path: Path, name: str, recomputed: Path) -> bool:
    """A picture shows a table, and its bytes depend on the versions of the libraries."""
    if not name.startswith("results/") or name.startswith(_INPUTS) or not path.is_file():
        return True
    if not recomputed.is_file():
        _say(f"{label}: DIFFERENT: the run does not make it")
        return False
    if not name.endswith(TABLES):
        if checksum(path) != checksum(recomputed):
            _say(f"{label}: a picture, with other bytes than the one drawn here")
        return True
    outcome = compare(path, recomputed)
    _say(f"{label}: {outcome.words}")
    return outcome.agrees


def _say(line: str) -> None:
    """On the screen, and in the log."""
    for stream in (sys.stdout, sys.stderr):
        print(line, file=stream, flush=True)
