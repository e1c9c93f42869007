"""The command ``riskbounds``. Each subcommand imports its own libraries, so that ``recheck`` starts without any."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from riskbounds.support.sources import project

_RUN = """run the workflow in the current folder. All further arguments go to Snakemake, with --cores all unless given.
config/NAME.yaml and profiles/NAME stand for the packaged ones if this folder has none"""
_RECHECK = "check proof files in exact arithmetic, as python recheck.py does. The exit status is 0 if all is confirmed"
_SELECT = "choose a small model for a column with two classes, certify its error, and save it"
_PREDICT = "apply a saved model, and write a prediction for each row to standard output as CSV"
_TABLE = "a CSV or other delimited file, a workbook, or a Parquet file"


def main(arguments: list[str] | None = None) -> None:
    """Run the command line, on ``sys.argv`` unless other arguments are passed."""
    words = sys.argv[1:] if arguments is None else arguments
    if words[:1] == ["run"] and not {"-h", "--help"} & set(words):
        _run(words[1:])
    if words[:1] == ["recheck"]:
        from riskbounds.recheck import main as recheck

        sys.exit(recheck(words[1:]))
    _parse_and_run(words)


def _parse_and_run(words: list[str]) -> None:
    """Print the help or the version, or run a command on a table."""
    from pydantic import ValidationError

    from riskbounds.support.options import refusal
    from riskbounds.tables.commands.terminal import as_flags, say
    from riskbounds.tables.layout import Layout

    parsed = _parser(Layout.model_fields).parse_args(words)
    for stream in (sys.stdout, sys.stderr):  # the rules hold ≤, and labels may hold anything
        getattr(stream, "reconfigure", dict)(encoding="utf-8", errors="backslashreplace")
    try:
        options = {name: value for name in Layout.model_fields if (value := getattr(parsed, name)) is not None}
        layout = Layout.model_validate(options | {"kinds": dict(parsed.kinds or ())})
        import_module(f"riskbounds.tables.commands.{parsed.command}").run(parsed, layout)
    except ValueError as error:
        reason = refusal(error) if isinstance(error, ValidationError) else error
        say([f"Error: {as_flags(_worded(reason))}"], sys.stderr)
        sys.exit(1)
    except BrokenPipeError:  # as after | head
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _worded(error: ValueError) -> str:
    from riskbounds.support.options import Refused

    if not isinstance(error, Refused):
        return str(error)
    key, *inner = error.key or ("",)
    if key == "path":
        return f"{error.value}: {error.allowed}"
    if key in ("columns", "work_limit") or error.value in (None, []) or error.value is False:
        return error.allowed
    return " ".join([f"--{key}".replace("_", "-"), *map(str, inner), f"{error.value!r}: {error.allowed}"])


def _parser(layout: dict[str, Any]) -> argparse.ArgumentParser:
    from importlib.metadata import version

    parser = argparse.ArgumentParser(prog="riskbounds", description="Check learning theory by exact computation.")
    parser.add_argument("--version", action="version", version=f"riskbounds {version('riskbounds')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    usage = "riskbounds run [SNAKEMAKE ARGUMENTS]"
    commands.add_parser("run", help=_RUN, description=_RUN, usage=usage, allow_abbrev=False)
    commands.add_parser("recheck", help=_RECHECK)

    select = commands.add_parser("select", help=_SELECT, description=_SELECT, allow_abbrev=False)
    add = select.add_argument
    add("file", type=Path, metavar="FILE", help=_TABLE)
    add("--target", required=True, metavar="COLUMN", help="the column to predict: its name, or its position from 1")
    add("--positive", metavar="LABEL", help="with more than two classes, the one to tell from the rest")
    add("--features", action="extend", nargs="+", default=[], metavar="COLUMN", help="use only these columns")
    add("--ignore", action="extend", nargs="+", default=[], metavar="COLUMN", help="leave out these columns")
    add("--out", type=Path, metavar="DIR", help="where to save; default: the file's stem and -model, in this folder")
    add("--json", action="store_true", help="write one JSON object to standard output, and the rest to standard error")
    add("--family", type=_setting, help="as in the config, such as '{name: trees, max_depth: 3, bins: 16}'")
    add("--rule", type=_setting, default="calibrated", help="a selection rule, as in the config; default: calibrated")
    kinds = "auto (default), holdout, counting, rademacher, or none to fit on every row"
    add("--certificate", type=lambda word: None if word.lower() == "none" else word, default="auto", help=kinds)
    add("--delta", default=0.05, help="the probability with which the bound may be wrong; default: 0.05")
    add("--seed", default=0, help="for the splits of the rows; default: 0. Trying several voids the certificate")

    predict = commands.add_parser("predict", help=_PREDICT, description=_PREDICT, allow_abbrev=False)
    predict.add_argument("model", type=Path, metavar="MODEL", help="a model.json, or its folder")
    predict.add_argument("file", type=Path, metavar="FILE", help=_TABLE)
    predict.add_argument("--with-rows", action="store_true", help="write the file's own columns before the prediction")

    actions: dict[object, Any] = {bool: "store_true", bool | None: argparse.BooleanOptionalAction}
    lists: dict[str, dict[str, Any]] = {
        "kinds": {"action": "extend", "nargs": "+", "type": _kind, "metavar": "COLUMN=KIND"},
        "missing": {"action": "extend", "nargs": "*", "metavar": "WORD"},
    }
    for command in (select, predict):
        group = command.add_argument_group("how the file is written, where that cannot be worked out")
        for name, field in layout.items():
            how = lists.get(name) or {"action": actions.get(field.annotation, "store")}
            group.add_argument(f"--{name.replace('_', '-')}", default=None, help=field.description, **how)
    return parser


def _kind(text: str) -> tuple[str, str]:
    name, _, kind = text.rpartition("=")
    if not name:
        raise argparse.ArgumentTypeError(f"{text!r} must be a column and its kind, such as postcode=category")
    return name, kind


def _setting(text: str) -> object:
    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        raise argparse.ArgumentTypeError("must be a name, or a mapping such as '{name: NAME, OPTION: VALUE}'") from None


def _run(arguments: list[str]) -> NoReturn:
    """Snakemake takes this process's place, and so its signals and its exit code."""
    from riskbounds.stages.config import files as config_files
    from riskbounds.support.files import BadFile

    cores = [] if any(word.startswith(("--profile", "--executor")) for word in arguments) else ["--cores", "all"]
    parser = argparse.ArgumentParser(prog="riskbounds run", add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=[])
    parser.add_argument("--directory", "-d", type=Path, default=Path())
    parsed, rest = parser.parse_known_args([_packaged(word) for word in arguments])
    # Snakemake would take a target that follows a config file for another file.
    targets = [word for word in parsed.configfile[1:] if _is_target(word)]
    try:
        files = [path for path in parsed.configfile if path not in targets and config_files.read(path)]
    except BadFile as error:
        sys.exit(f"Config error: {error}")
    folder = next(path for path in (parsed.directory.resolve(), *parsed.directory.resolve().parents) if path.exists())
    if not os.access(folder, os.W_OK):
        sys.exit(f"Error: cannot write in {folder}. Use --directory to name a folder for the results.")
    # As flags, because a profiles/default in this folder would take the place of ours.
    profile = config_files.read(project() / "profiles/default/config.yaml")
    command = [sys.executable, "-m", "snakemake", *targets, *cores]
    if files:
        command += ["--configfile", *files]
    command += [f"--{key}" if value is True else f"--{key}={value}" for key, value in profile.items()]
    command += ["--directory", str(parsed.directory), "--snakefile", str(project() / "Snakefile")]
    os.execv(sys.executable, command + rest)


def _is_target(word: str) -> bool:
    result = word.startswith("results/") and not word.endswith(".yaml")
    return result or (word.isidentifier() and not Path(word).is_file())


def _packaged(argument: str) -> str:
    flag, equals, path = argument.rpartition("=")
    ours = path.startswith(("config/", "profiles/")) and not Path(path).exists() and (project() / path).exists()
    if ours and flag[:2] in ("", "--"):
        return f"{flag}{equals}{project() / path}"
    return argument
