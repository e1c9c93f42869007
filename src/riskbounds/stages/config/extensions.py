"""Load the files that a config names, and refuse what would clash."""

import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from types import FunctionType
from typing import Any

from riskbounds.families import FAMILIES
from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.populations.config import KINDS
from riskbounds.reporting.figures.captions import OVERVIEWS
from riskbounds.reporting.report.tables import TABLES
from riskbounds.selection.catalogue import RULES
from riskbounds.stages.planning import code
from riskbounds.support import user_files
from riskbounds.support.options import Refused
from riskbounds.support.tracking.dependencies import files_under

_RULE_NAMES = """all default config data erm penalty selection figures report artifact verify hunt hunts gate pack bind
summarise draw_claim draw_hunt join_verdicts paper_tables write_report copy_table copy_input proofs join_proofs
quantities draw_quantities"""
_TAKEN = {*_RULE_NAMES.split(), *OVERVIEWS, *TABLES}


def is_taken(name: str) -> bool:
    """By a rule, a target or a file of the workflow."""
    return name in _TAKEN or name.startswith(("run_", "hunt_"))


def extension_functions() -> dict[str, Any]:
    found = (item for module in user_files.PATHS for item in vars(sys.modules[module]).items())
    return {name: one for name, one in found if isinstance(one, FunctionType) and one.__module__ in user_files.PATHS}


def declare_data(declared: Mapping[str, list[str]]) -> None:
    """Make every job of an extension depend on the files and folders under these keys of the config."""
    code.DECLARED.clear()
    for key, paths in declared.items():
        for i, path in enumerate(paths):
            if not (Path(path).is_file() or Path(path).is_dir()):
                raise Refused([key, i], path, "no such file or folder; give its path from the working directory")
            if Path.cwd().is_relative_to(Path(path).resolve()):
                raise Refused(
                    [key, i], path, "holds the whole working directory; name the files or folders of the data"
                )
            code.DECLARED.extend(map(str, files_under(path)))


def load_extensions(paths: list[str]) -> None:
    user_files.PATHS.clear()
    code.forget()
    catalogues: dict[str, user_files.Catalogue[Any]] = {
        "claim": CLAIMS,
        "rule": RULES,
        "population": KINDS,
        "family": FAMILIES,
    }
    for i, path in enumerate(paths):
        key: list[str | int] = ["extensions", i]
        before = sum(len(catalogue.added()) for catalogue in catalogues.values())
        if not Path(path).is_file() or Path(path).suffix != ".py":
            raise Refused(key, path, "no such Python file; give its path from the working directory")
        if Path(path).name in (Path(earlier).name for earlier in paths[:i]):
            raise Refused(key, path, "an earlier file has the same name")
        try:
            module = user_files.load(path)
        except (Exception, SystemExit) as error:
            raise Refused(key, path, user_files.blame(error) or str(error)) from None
        own = (getattr(one, "function", one) for one in vars(module).values() if callable(one))
        if before == sum(len(catalogue.added()) for catalogue in catalogues.values()) and not any(
            getattr(function, "__module__", None) == module.__name__ for function in own
        ):
            raise Refused(key, path, "defines nothing: no claim, statistic, learner, rule, population, family or space")
        for kind, catalogue in catalogues.items():
            for name, count in Counter(name for name, _ in catalogue.added()).items():
                reserved = kind == "claim" and is_taken(name)
                if count > 1 or name in catalogue.own or reserved or not name.isidentifier():
                    raise Refused(
                        key, path, f"a {kind} cannot be called {name}, which is taken; give the function another name"
                    )
        _check_statements(key, path)


def _check_statements(key: list[str | int], path: str) -> None:
    for name, claim in CLAIMS.added():
        from riskbounds.reporting.report.formula import typeset

        for line in (claim.statement, *claim.also):
            try:
                typeset(line)
            except (TypeError, ValueError) as error:
                raise Refused(key, path, f"the statement of {name} is not LaTeX that can be set: {error}") from None
