"""The files that a user's code names. A compiled library can read one without Python's knowledge."""

import dis
import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType

from riskbounds.support.tracking.dependencies import Dependency, Use, is_generated
from riskbounds.support.user_files import is_users

_WATCHED_LIBRARIES = {"h5py", "matplotlib", "numba", "numpy", "pandas", "pyarrow", "riskbounds", "scipy", "sklearn"}
_WATCHED_LIBRARIES |= {"mpmath", "sympy", "tqdm", "yaml"}
"""``watching`` sees every file that these read for the user."""
_UNWATCHED_STANDARD_MODULES = {"ctypes", "dbm", "multiprocessing", "shelve", "subprocess"}
_LONGEST_TEXT, _LARGEST_CONTAINER = 4096, 1000
_SUFFIX = re.compile(r"\.[A-Za-z]\w{0,9}$")
_QUOTED = re.compile(r"""['"]([^'"\n]+)['"]""")
_WORD = re.compile(r"""[^\s'"(),;=]+""")


class Mentions:
    """The strings that some modules or functions can reach, also through the user's other modules and functions."""

    def __init__(self, roots: Iterable[object]) -> None:
        self.literals: set[str] = set()
        """Those that are written in the code."""
        self._values: set[str] = set()
        self._folders = {Path.cwd()}
        self._has_unwatched_reader = False
        self._visited: dict[int, object] = {}
        pending = list(roots)
        while pending:
            thing = pending.pop()
            if id(thing) not in self._visited:
                self._visited[id(thing)] = thing
                pending += self._visit(thing)

    def dependencies(self) -> Iterator[Dependency]:
        """Each string is tried as a path from the working directory, and from the folder of each file of code."""
        texts = self.literals | self._values
        texts |= {name for text in texts for name in _QUOTED.findall(text)}  # as in a statement of SQL
        for text in sorted(texts):
            for folder in self._folders:
                yield from self._as_file(folder, text)
        if self._has_unwatched_reader:
            yield from self._as_parts_of_paths(texts)

    def _as_file(self, folder: Path, text: str) -> Iterator[Dependency]:
        path = os.path.join(folder, os.path.expanduser(text))
        if os.path.isfile(path):
            # Where a reader cannot be watched, a file that the code names is taken to be read.
            yield Dependency(Use.FILE if self._has_unwatched_reader else Use.MENTION, path)
        elif _SUFFIX.search(text):
            yield Dependency(Use.MENTION, path)

    def _as_parts_of_paths(self, texts: set[str]) -> Iterator[Dependency]:
        """The code may put a name together, as in ``f"data/bound_{n}.nc"``, or hand over a folder or a command."""
        words = {word for text in texts for word in _WORD.findall(text)}
        names = {word for word in words if _SUFFIX.search(word)}
        starts = {text for text in texts if not _SUFFIX.search(text)} | {word for word in words - names if "/" in word}
        endings = {word for word in names if word[0] in "._-" and "/" not in word}
        for base in self._folders:
            for name in names:
                yield Dependency(Use.MENTION, str(base), name)
            for ending in endings:
                yield Dependency(Use.MENTION, str(base), f"*{ending}")
            for start in starts:
                for folder in (base / start, (base / start).parent):
                    if self._is_data_folder(folder, base):
                        yield Dependency(Use.MENTION, str(folder), "**")

    def _is_data_folder(self, folder: Path, base: Path) -> bool:
        if not os.path.isdir(folder) or is_generated(folder):
            return False
        folder = folder.resolve()
        return folder.is_relative_to(base) and not any(code.is_relative_to(folder) for code in self._folders)

    def _visit(self, thing: object) -> list[object]:
        """Take what the thing says, and return the things that it refers to."""
        if isinstance(thing, str | bytes | PurePath):
            self._values.update(_as_text(thing))
            return []
        if isinstance(thing, ModuleType):
            return self._visit_module(thing)
        if isinstance(thing, FunctionType):
            return self._visit_function(thing)
        if isinstance(thing, CodeType):
            return self._visit_code(thing)
        if isinstance(thing, partial):
            return [thing.func, thing.args, thing.keywords]
        if isinstance(thing, dict):
            thing = list(thing.values())
        if isinstance(thing, list | tuple | set | frozenset):
            return list(thing) if len(thing) <= _LARGEST_CONTAINER else []
        return self._visit_object(thing)

    def _visit_module(self, module: ModuleType) -> list[object]:
        if not _is_users_module(module.__name__):
            self._note_library(module.__name__)
            return []
        file = Path(str(module.__file__))
        variables = [value for name, value in vars(module).items() if not name.startswith("__")]
        return [compile(file.read_bytes(), file, "exec", dont_inherit=True), *variables]

    def _visit_function(self, function: FunctionType) -> list[object]:
        code = function.__code__
        if not is_users(code.co_filename) or code.co_filename.startswith("<frozen"):
            return self._visit_object(function)
        names = {name for part in _with_inner_code(code) for name in part.co_names}
        variables = [value for name, value in function.__globals__.items() if name in names and name != "__file__"]
        for cell in function.__closure__ or ():
            try:
                variables.append(cell.cell_contents)
            except ValueError:  # the variable has no value yet
                continue
        return [code, function.__defaults__, function.__kwdefaults__, *variables]

    def _visit_code(self, code: CodeType) -> list[object]:
        if not code.co_filename.startswith("<"):
            self._folders.add(Path(code.co_filename).resolve().parent)
        imported: list[object] = []
        for part in _with_inner_code(code):
            self.literals.update(text for constant in part.co_consts for text in _as_text(constant))
            for name in (step.argval for step in dis.get_instructions(part) if step.opname == "IMPORT_NAME"):
                if _is_users_module(name):
                    imported.append(sys.modules[name])
                elif name:
                    self._note_library(name)
        return imported

    def _visit_object(self, thing: object) -> list[object]:
        """A user's object may hold paths. A claim, a statistic or a cache holds the user's function."""
        kind = thing if isinstance(thing, type | FunctionType) else type(thing)
        attributes = getattr(thing, "__dict__", {})
        if kind.__module__ == "__main__" or _is_users_module(kind.__module__):
            return [kind, *(value for name, value in attributes.items() if name != "__doc__")]
        self._note_library(kind.__module__ or "builtins")
        return [attributes[name] for name in ("function", "__wrapped__") if name in attributes]

    def _note_library(self, module: str) -> None:
        top = module.partition(".")[0]
        if top in sys.stdlib_module_names:
            self._has_unwatched_reader |= top in _UNWATCHED_STANDARD_MODULES
        else:
            self._has_unwatched_reader |= top not in _WATCHED_LIBRARIES


def _as_text(value: object) -> list[str]:
    """The strings in a constant that are short enough to be, or to hold, a path."""
    if isinstance(value, tuple | frozenset):
        return [text for part in value for text in _as_text(part)]
    if not isinstance(value, str | bytes | PurePath):
        return []
    text = os.fsdecode(value)
    return [text] if 0 < len(text) <= _LONGEST_TEXT and "\0" not in text else []


def _with_inner_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner_code(constant)


def _is_users_module(name: str) -> bool:
    file = getattr(sys.modules.get(name), "__file__", None)
    return isinstance(file, str) and file.endswith(".py") and is_users(file) and Path(file).is_file()
