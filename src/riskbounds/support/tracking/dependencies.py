"""What a result may depend on in the file system, and how to tell whether that has changed."""

import glob
import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from riskbounds.support.files import checksum

_FOLDERS_OF_TOOLS = {"__pycache__", ".git", ".ipynb_checkpoints", ".snakemake"}


class Use(StrEnum):
    """How the code has used a path."""

    FILE = "file"
    """It has opened the path, or asked whether it exists. Of a folder, only its existence counts."""
    TREE = "tree"
    """It has handed a folder to a library, which may read every file in it."""
    NAMES = "names"
    """It has listed the names in a folder that match a pattern."""
    MENTION = "mention"
    """It holds the name of a file, or a pattern for some in a folder, but was not seen to read them."""


class Dependency(NamedTuple):
    """A path with its use. With a ``pattern``, the path is the folder in which that is matched."""

    use: Use
    path: str
    pattern: str = ""

    def paths(self) -> list[Path]:
        """The files and folders that it stands for now."""
        if self.use == Use.TREE:
            return files_under(self.path)
        if not self.pattern:
            return [Path(self.path)] if os.path.exists(self.path) else []
        names = glob.glob(self.pattern, root_dir=self.path, recursive=True, include_hidden=True)
        matches = sorted(Path(self.path, name) for name in names)
        return [path for path in matches if not is_generated(path)]

    def state(self) -> str:
        """A digest that changes if the code could notice a difference. It is empty if nothing is there."""
        paths = self.paths()
        if self.use == Use.MENTION:  # an empty file holds nothing to read, and SQLite's journals come and go
            paths = [path for path in paths if path.is_file() and path.stat().st_size]
        if not paths:
            return ""
        names = [os.path.relpath(path, self.path) for path in paths]
        contents = [] if self.use == Use.NAMES else [_content(path) for path in paths]
        return hashlib.sha256(ascii([names, contents]).encode()).hexdigest()

    def __str__(self) -> str:
        return str(Path(self.path, self.pattern))


States = dict[Dependency, str]
"""The state of each dependency when the code first used it."""


def as_rows(states: States) -> list[list[str]]:
    """The form that a JSON record holds."""
    return sorted([*dependency, state] for dependency, state in states.items())


def from_rows(rows: Iterable[list[str]]) -> States:
    """The inverse of ``as_rows``."""
    return {Dependency(Use(use), path, pattern): state for use, path, pattern, state in rows}


def outdated(states: States, state_now: Callable[[Dependency], str] = Dependency.state) -> Iterator[Dependency]:
    """The dependencies that are no longer as they were."""
    return (dependency for dependency, state in states.items() if state_now(dependency) != state)


def files_under(path: str | Path) -> list[Path]:
    """The file itself, or all the files in a folder and in its folders."""
    if Path(path).is_file():
        return [Path(path)]
    files = []
    for folder, subfolders, names in os.walk(path, followlinks=True):
        subfolders[:] = [name for name in subfolders if not is_generated(Path(folder, name))]
        files += [Path(folder, name) for name in names]
    return sorted(file for file in files if file.is_file())


def is_generated(path: Path) -> bool:
    """Whether the workflow, Python or Git writes there. ``results/inputs/`` holds the user's own files."""
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    if _FOLDERS_OF_TOOLS.intersection(path.parts):
        return True
    return path.is_relative_to("results") and not path.is_relative_to("results/inputs") and _holds_a_run()


def _holds_a_run() -> bool:
    """At a prompt, ``results`` may be a folder like any other."""
    return Path("results/settings").is_dir()


def _content(path: Path) -> str:
    if not path.is_file():
        return "no regular file"
    try:
        return checksum(path)
    except OSError:
        return "unreadable"
