"""Run the script of one rule. Its arguments are in a settings file, and --NAME PATH replaces one of them."""

import json
import os
import sys
from argparse import ArgumentParser
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import Any

from riskbounds.stages.running import overhead, records
from riskbounds.support.files import CACHE, BadFile, Failure
from riskbounds.support.tracking.dependencies import States
from riskbounds.support.tracking.watching import watching
from riskbounds.support.user_files import PATHS, blame, load


def main() -> None:
    parser = ArgumentParser(prog="python -m riskbounds.stages", description=__doc__, allow_abbrev=False)
    parser.add_argument("script", help="a module of riskbounds.stages, such as erm")
    parser.add_argument("settings", type=Path, nargs="?", help="a file under results/settings/; verify has none")
    parser.add_argument("--output", nargs="+", help="where to write; default: as in the workflow")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--record", action="store_true", help="use the cache and leave a record, unless paths change")
    given, rest = parser.parse_known_args()
    # A matrix product may round differently on another number of threads.
    os.environ.update(NUMBA_NUM_THREADS=str(given.threads), OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    overhead.spare_memory_management()
    try:
        if given.script == "verify":
            import_module("riskbounds.stages.verify").run(given.threads)
        else:
            settings = _read(given.settings or parser.error("the settings file is required"), given.script)
            paths = ArgumentParser(f"{parser.prog} {given.script}", add_help=False, allow_abbrev=False)
            for name, value in settings["arguments"].items():
                if isinstance(value, str):
                    paths.add_argument(f"--{name}", default=value)
            arguments = settings["arguments"] | vars(paths.parse_args(rest))
            own = settings | {"arguments": arguments, "output": given.output or settings["output"]}
            with overhead.quick_exit(wanted=not settings["extensions"]):
                overhead.spare_imports(settings)
                (run_and_record if given.record and own == settings else run)(own, given.threads)
    except Exception as error:
        if not (words := _explained(error)):
            raise
        message = f"Error: {words}\n".encode(errors="backslashreplace")
        try:
            os.write(sys.stderr.fileno(), message)
        except OSError:  # the log is on the disk that is full
            os.write(sys.stdout.fileno(), message)
        sys.exit(1)


def run(settings: dict[str, Any], cores: int = 1) -> States:
    """Load the job's extensions and run its script. Returns what the extensions depend on in the file system."""
    with watching(bool(settings["extensions"])) as watch:
        modules = [load(path) for path in settings["extensions"]]
        watch.note_mentions(*modules)
        _run_script(settings, cores)
        watch.note_mentions(*modules)  # they may have imported more, or computed further paths
    return watch.states


def _run_script(settings: dict[str, Any], cores: int) -> None:
    """A script that can use several cores, or go on after it was killed, asks for ``cores`` or ``progress``."""
    function, output = import_module(f"riskbounds.stages.{settings['script']}").run, settings["output"]
    offered = {"cores": cores, "progress": Path(CACHE, f"{settings['digest']}.progress")}
    asked = offered.keys() & signature(function).parameters
    function(output if output[1:] else output[0], **settings["arguments"], **{name: offered[name] for name in asked})


def run_and_record(settings: dict[str, Any], cores: int = 1) -> bool:
    """Returns whether anything was computed."""
    if not settings["forced"] and settings["script"] != "gate" and records.restore(settings):  # the gate prints
        return False
    _check_code(settings)
    dependencies = run(settings, cores)
    _check_code(settings)
    records.write(settings, dependencies)
    return True


def _read(path: Path, script: str) -> dict[str, Any]:
    try:
        settings = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise BadFile(f"cannot read {path}: {error}. A run of the workflow writes it.") from None
    if settings["script"] != script:
        raise Failure(f"{path} is for the script {settings['script']}, not {script}")
    return settings


def _check_code(settings: dict[str, Any]) -> None:
    for path in records.changed(settings["code"]):
        raise BadFile(f"{path} changed after the run began. Start it again.")


def _explained(error: Exception) -> str | None:
    """A fault of a user's file or of a table takes one line. Only our own need a traceback."""
    about_a_result = isinstance(error, ValueError) and any(f"({path}, line " in str(error) for path in PATHS.values())
    return blame(error) or (str(error) if isinstance(error, Failure) or about_a_result else None)


if __name__ == "__main__":
    main()
