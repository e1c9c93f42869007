"""Run a user's file as a module, find what it defines, and trace an error back to its line."""

import hashlib
import re
import sys
import sysconfig
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
"""Asked for now, since ``is_users`` is called within imports, and so may be while ``sysconfig`` is half loaded."""

PATHS: dict[str, str] = {}
"""The files of the present config, by the names of their modules. A name holds a digest of the content."""


def load(path: str) -> ModuleType:
    """It may import the modules beside it, and those in the working directory."""
    source = Path(path).read_bytes()
    name = (
        f"riskbounds_extension_{re.sub(r'[^0-9A-Za-z]', '_', Path(path).stem)}_{hashlib.sha256(source).hexdigest()[:8]}"
    )
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = PATHS[name] = path
    sys.path += [str(folder) for folder in (Path(path).parent.resolve(), Path.cwd()) if str(folder) not in sys.path]
    usual, sys.dont_write_bytecode = sys.dont_write_bytecode, True  # bytecode can miss an edit within one second
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    finally:
        sys.dont_write_bytecode = usual
    return module


@cache
def is_own(file: str) -> bool:
    """Whether it belongs to this package."""
    return Path(file).is_relative_to(Path(__file__).parents[1])


@cache
def is_users(file: str) -> bool:
    """Whether it belongs neither to this package, nor to Python, nor to an installed library."""
    installed = {"site-packages", "dist-packages"} & set(Path(file).parts)
    return not (installed or is_own(file) or Path(file).is_relative_to(_STANDARD_LIBRARY))


def is_users_module(name: object) -> bool:
    """Whether the module of this name is a user's file, or a prompt."""
    module = sys.modules.get(name) if isinstance(name, str) else None
    file = getattr(module, "__file__", None)
    if file:
        return file.endswith(".py") and is_users(file)
    return module is not None and getattr(module, "__spec__", True) is None


def blame(error: BaseException | None) -> str | None:
    """The error with its file and line, if it or its cause arose in a user's file."""
    while error:
        frames = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
        frames += [(str(error.filename), error.lineno or 1)] if isinstance(error, SyntaxError) else []
        if own := [(file, line) for file, line in frames if file in PATHS.values()]:
            words = error.msg if isinstance(error, SyntaxError) else error
            return f"{own[-1][0]}, line {own[-1][1]}: {type(error).__name__}: {words}"
        error = error.__context__
    return None


def place(function: Callable[..., Any]) -> str:
    """For a complaint about what a function returns."""
    name, code = getattr(function, "__name__", type(function).__name__), getattr(function, "__code__", None)
    return f"{name} ({code.co_filename}, line {code.co_firstlineno})" if code else name


class Catalogue(Mapping[str, T], Generic[T]):
    """Our own things of one kind by name, and then those of the loaded files. Each has the user's ``function``.

    Those in ``reserve`` are not listed, and are found under a name that no user's file has taken.
    """

    def __init__(
        self, own: Mapping[str, T], is_one: Callable[[object], bool], reserve: Callable[[], dict[str, T]] = dict
    ) -> None:
        self.own, self._is_one, self.reserve = own, is_one, reserve

    def added(self) -> list[tuple[str, Any]]:
        found = ((name, one) for name in PATHS for one in vars(sys.modules[name]).values() if self._is_one(one))
        defined = {id(one): one for name, one in found if one.function.__module__ == name}
        return [(one.function.__name__, one) for one in defined.values()]

    def __getitem__(self, name: str) -> T:
        if name in self.own:
            return self.own[name]
        return added[name] if name in (added := dict(self.added())) else self.reserve()[name]

    def __iter__(self) -> Iterator[str]:
        return iter([*self.own, *dict(self.added())])

    def __len__(self) -> int:
        return len(list(iter(self)))
