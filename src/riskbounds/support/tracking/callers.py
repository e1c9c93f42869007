"""Work out from the stack whether the user's code has asked for a path, and through what."""

import inspect
import os
import sys
from collections.abc import Iterator
from pathlib import PurePath
from types import FrameType
from typing import NamedTuple

from riskbounds.support.user_files import is_own, is_users

_PATH_MODULES = {"genericpath", "glob", "os", "pathlib", "posixpath"}
_OWN_READERS = "riskbounds.tables."
_WRITERS = ("dump", "save", "to_", "write")


class CallSite(NamedTuple):
    """The frames between the user's code and the use of a path. The last is of the function that the user called."""

    frames: list[FrameType]

    @property
    def is_direct(self) -> bool:
        """Whether it goes through nothing but Python's own functions for paths."""
        return all(_package(frame) in _PATH_MODULES for frame in self.frames)

    @property
    def is_globbing(self) -> bool:
        """Whether the path is only looked at to match a pattern."""
        in_path_modules = [frame for frame in self.frames if _package(frame) in _PATH_MODULES]
        return any(_package(frame) == "glob" or frame.f_code.co_name in ("glob", "rglob") for frame in in_path_modules)

    @property
    def enters_installed_library(self) -> bool:
        """Such a library may have compiled code, which reads what Python does not see."""
        return any(_package(frame) not in sys.stdlib_module_names for frame in self.frames)

    @property
    def writes(self) -> bool:
        """Whether the user has called a function such as ``to_parquet``."""
        return bool(self.frames) and self.frames[-1].f_code.co_name.startswith(_WRITERS)

    def arguments(self) -> Iterator[str]:
        """The strings and paths among the arguments of the called function, also within a list or a mapping."""
        parameters = inspect.getargvalues(self.frames[-1])
        for name in filter(None, [*parameters.args, parameters.varargs, parameters.keywords]):
            value = parameters.locals.get(name)
            if isinstance(value, dict):
                value = list(value.values())
            for part in value if isinstance(value, list | tuple) else [value]:
                if isinstance(part, str | bytes | PurePath | os.DirEntry):
                    yield os.fsdecode(part)


def call_by_user(frame: FrameType | None) -> CallSite | None:
    """None if the path is used by a search for modules, or by this package other than to read a user's table."""
    frames: list[FrameType] = []
    reads_a_table = False
    while frame is not None:
        file, module = frame.f_code.co_filename, _module(frame)
        if file == "<frozen importlib._bootstrap>":
            return None
        if is_own(file):
            reads_a_table |= module.startswith(_OWN_READERS)
            if not reads_a_table:
                return None
        elif (is_users(file) and not file.startswith("<frozen")) or module == "concurrent.futures.thread":
            return CallSite(frames)
        frames.append(frame)
        frame = frame.f_back
    return None


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _package(frame: FrameType) -> str:
    return _module(frame).partition(".")[0]
