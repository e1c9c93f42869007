"""Collect what the user's code depends on while it runs. The workflow's jobs and a hunt's record both do so."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any
from urllib.parse import unquote, urlparse

from riskbounds.support.tracking.callers import CallSite, call_by_user
from riskbounds.support.tracking.dependencies import Dependency, States, Use, is_generated
from riskbounds.support.tracking.hooks import listening
from riskbounds.support.tracking.mentions import Mentions
from riskbounds.support.user_files import is_users

_NOT_DATA = ("/dev/", "/proc/", "/sys/")
_PYTHON_FOLDERS = (f"{sys.prefix}/share", f"{sys.base_prefix}/share")
"""Of the environment, and of the Python that it was made from. Conda keeps its time zones there."""
_SYSTEM_FOLDERS = ("/etc", "/usr/lib", "/usr/share", "/Library", "/System", *_PYTHON_FOLDERS)
"""Time zones, fonts and the like are tracked, but are no data of a study."""
_KERNEL_CACHES = (".nbc", ".nbi")

_watches: list["Watch"] = []


@contextmanager
def watching(wanted: bool = True) -> Iterator["Watch"]:
    """Watch the user's code within the block. Unless it is ``wanted``, the watch stays empty and costs nothing."""
    watch = Watch()
    if not wanted:
        yield watch
        return
    _watches.append(watch)
    try:
        with listening(watch.hear):
            yield watch
    finally:
        _watches.remove(watch)
    watch.allow_for_writes()


def adopt(states: States) -> None:
    """Take over what the code has used in another process, as if it had done so here."""
    for watch in list(_watches):
        for dependency, state in states.items():
            watch.states.setdefault(dependency, state)


class Watch:
    """A state is taken when a path is first used, so a file that is edited while the code runs is out of date."""

    def __init__(self) -> None:
        self.states: States = {}
        self._start = Path.cwd()
        self._noted: set[Dependency] = set()
        self._written: set[Path] = set()
        self._replaced: set[Path] = set()

    def note_mentions(self, *roots: object) -> None:
        """Note the files that these modules or functions name."""
        mentions = Mentions(roots)
        for use, path, pattern in mentions.dependencies():
            if not is_generated(Path(path)) and _absolute(path) not in self._written:
                self._note(use, path, pattern, is_fixed=path in mentions.literals)

    def allow_for_writes(self) -> None:
        """What the code has written itself does not put its result out of date."""
        for dependency in list(self.states):
            path = _absolute(self._start / dependency.path)
            if dependency.use == Use.MENTION and path in self._written:
                del self.states[dependency]
            elif any(written.is_relative_to(path) for written in self._written):
                self.states[dependency] = dependency._replace(path=str(path)).state()

    def hear(self, event: str, arguments: tuple[Any, ...], frame: FrameType | None) -> None:
        """Take one event of ``hooks``. A path that the system cannot take is left to the user's own call to refuse."""
        with suppress(OSError, TypeError, ValueError):
            if event == "import":
                self._note(Use.FILE, os.fsdecode(arguments[1]))  # only a compiled module's import has a path
            elif event == "open" and (source := _source_file(os.fsdecode(arguments[0]))):
                self._note(Use.FILE, source)
            elif call := call_by_user(frame):
                self._hear_user(event, arguments, call)

    def _hear_user(self, event: str, arguments: tuple[Any, ...], call: CallSite) -> None:
        match event:
            case "open":
                self._opened(os.fsdecode(arguments[0]), arguments[2], call)
            case "os.rename":
                self._written.add(_absolute(os.fsdecode(arguments[1])))
            case "sqlite3.connect":
                database = _without_scheme(os.fsdecode(arguments[0]))
                self._note(Use.FILE, database)
                self._note(Use.MENTION, f"{database}-wal")  # it holds the latest changes while another process writes
            case "glob.glob/2":
                self._matched(os.fsdecode(arguments[2] or "."), os.fsdecode(arguments[0]), call)
            case "pathlib.Path.glob":
                self._matched(str(arguments[0]), str(arguments[1]), call)
            case "pathlib.Path.rglob":
                self._matched(str(arguments[0]), f"**/{arguments[1]}", call)
            case "os.system":
                self._ran([arguments[0]])
            case "subprocess.Popen":
                self._ran(arguments[1])
            case "os.listdir" | "os.scandir" if not call.is_globbing:
                self._matched(os.fsdecode(arguments[0] or "."), "*", call)
            case "os.access" | "os.fspath" | "os.lstat" | "os.stat" if not call.is_globbing:
                self._looked_at(_without_scheme(os.fsdecode(arguments[0])), event, call)

    def _opened(self, path: str, flags: int, call: CallSite) -> None:
        if flags & (os.O_TRUNC | os.O_EXCL):
            self._replaced.add(_absolute(path))
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._written.add(_absolute(path))
        if flags & os.O_WRONLY or path.endswith(_KERNEL_CACHES):
            return
        # Elsewhere a library opens files of its own, such as fonts and time zones.
        is_data = call.is_direct or _absolute(path).is_relative_to(self._start) or _was_given(path, call)
        self._note(Use.FILE if is_data else Use.MENTION, path)

    def _matched(self, folder: str, pattern: str, call: CallSite) -> None:
        if not (call.is_direct or _was_given(os.path.join(folder, pattern), call)):
            return
        parts = Path(pattern).parts
        fixed = next((i for i, part in enumerate(parts) if set(part) & set("*?[")), len(parts) - 1)
        base = Path(folder, *parts[:fixed])
        if not is_generated(base):
            self._note(Use.FILE, str(base))
            self._note(Use.NAMES, str(base), "/".join(parts[fixed:]))

    def _looked_at(self, path: str, event: str, call: CallSite) -> None:
        place = _absolute(path)
        if self._start.is_relative_to(place) or is_generated(place):
            return
        if not (call.is_direct or _was_given(path, call)):
            return
        if call.enters_installed_library and call.writes:
            self._written.add(place)
        elif call.enters_installed_library:
            self._note(Use.TREE if place.is_dir() else Use.FILE, path)
        else:  # Python's own modules call fspath on any part of a path, and are heard again if they read it
            self._note(Use.MENTION if event == "os.fspath" else Use.FILE, path)

    def _ran(self, command: list[Any]) -> None:
        for argument in map(os.fsdecode, command):
            for word in {argument, *argument.split()}:
                self._note(Use.MENTION, word)

    def _note(self, use: Use, path: str, pattern: str = "", is_fixed: bool = False) -> None:
        """A path is recorded from the working directory, which may move. An absolute one may stay where it is, so it
        is recorded in both ways if it lies outside, or if it ``is_fixed`` in the code.
        """
        place = _absolute(path)
        if not place.is_relative_to(self._start) and any(map(place.is_relative_to, _SYSTEM_FOLDERS)):
            use = Use.MENTION
        dependency = Dependency(use, str(place), pattern)
        if dependency in self._noted and not is_fixed:
            return
        self._noted.add(dependency)
        if place in self._replaced or not is_users(str(place)) or str(place).startswith(_NOT_DATA):
            return
        spellings = [os.path.relpath(place, self._start)]
        if is_fixed or (Path(path).is_absolute() and not place.is_relative_to(self._start)):
            spellings.append(str(place))
        state = dependency.state()
        for spelling in spellings:
            self.states.setdefault(dependency._replace(path=spelling), state)


def _absolute(path: str | Path) -> Path:
    """Links stay as they are, since one may be pointed elsewhere. Only ``..`` needs them to be followed."""
    place = Path(os.path.expanduser(path)).absolute()
    if ".." not in place.parts:
        return place
    after_last = len(place.parts) - place.parts[::-1].index("..")
    return Path(*place.parts[:after_last]).resolve().joinpath(*place.parts[after_last:])


def _was_given(path: str, call: CallSite) -> bool:
    """Whether the user has handed a library this path, or a folder that holds it."""
    place = _absolute(path)
    for argument in call.arguments():
        if "\0" not in argument:
            given = _absolute(_without_scheme(argument))
            if place.is_relative_to(given) and not Path.cwd().is_relative_to(given):
                return True
    return False


def _without_scheme(path: str) -> str:
    """SQLite and pyarrow also take a URI."""
    return unquote(urlparse(path).path) if path.startswith("file:") else path


def _source_file(path: str) -> str | None:
    """The Python file that is read, itself or as bytecode."""
    if path.endswith(f".{sys.implementation.cache_tag}.pyc") and "__pycache__" in path:
        return source_from_cache(path)
    return path if path.endswith(".py") else None
