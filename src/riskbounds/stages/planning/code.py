"""The code that a module runs: the files that it imports, ours or a user's, and the versions of the libraries."""

import ast
import hashlib
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import NamedTuple

from riskbounds.support.files import checksum
from riskbounds.support.user_files import PATHS, is_users

PINNED: dict[str, str] = {}
"""The versions that jobs have in place of this process's, as in a conda environment."""
DECLARED: list[str] = []
"""The files that the config says its extensions depend on."""
PACKAGES = Path(__file__).parents[3]

_DISTRIBUTIONS = {"PIL": "pillow", "flint": "python-flint", "sklearn": "scikit-learn", "yaml": "pyyaml"}
_WORDING = tuple(
    f"riskbounds.{name}"
    for name in ("formulas.printing", "support.display", "support.progress", "reporting", "support.spreadsheet")
)
_installed, _checksum = cache(packages_distributions), cache(checksum)


class Code(NamedTuple):
    modules: frozenset[str]
    checksums: dict[str, str]
    """By path. The job checks them, in case one is edited during the run."""
    digest: str
    """It covers the versions of the libraries too, and does not depend on where the files are."""


@cache
def run_by(modules: frozenset[str], numbers_only: bool) -> Code:
    names = frozenset().union(*(imported_by(module, _WORDING if numbers_only else ()) for module in modules))
    files = {name: str(path) for name in names if (path := source(name))}
    files |= {path: path for path in DECLARED if names & PATHS.keys()}
    found = {name: _checksum(files[name]) if name in files else _library_version(name) for name in {*names, *files}}
    digest = hashlib.sha256(ascii(sorted(found.items())).encode()).hexdigest()[:16]
    return Code(names, {path: found[name] for name, path in sorted(files.items())}, digest)


@cache
def imported_by(module: str, without: tuple[str, ...] = ()) -> frozenset[str]:
    """The module, and all that it imports, directly or not. A library stands by its top name."""
    found, todo = set(), [module]
    while todo:
        if (name := todo.pop()) not in found and not name.startswith(without):
            found.add(name)
            todo += direct_imports(name)
    return frozenset(found)


@cache
def direct_imports(module: str) -> list[str]:
    if not (path := source(module)):
        return []
    package, names = module if path.stem == "__init__" else module.rpartition(".")[0], []
    files = filter(Path.is_file, (path, path.with_suffix(".pyi")))  # a stub lists what is imported lazily
    for node in (node for file in files for node in _import_statements(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif package or not node.level:
            parent = resolve_name("." * node.level + (node.module or ""), package)
            names += [member if source(member := f"{parent}.{alias.name}") else parent for alias in node.names]
    if package and not module.startswith("riskbounds"):  # a user's package may do anything as it is imported
        names.append(module.rpartition(".")[0] or package)
    tops = (name.partition(".")[0] for name in names)
    return [name if source(name) else top for name, top in zip(names, tops, strict=True) if _counts(name, top)]


@cache
def source(module: str) -> Path | None:
    """None for a library, and for a name that is no module."""
    if module in PATHS:
        return Path(PATHS[module])
    if not (folder := _folder(module.partition(".")[0])):
        return None
    path = folder.joinpath(*module.split("."))
    files = (path / "__init__.py", path.with_suffix(".py"))
    return next((file for file in files if file.is_file() and _spelled_so(file, path)), None)


def helper_modules() -> dict[str, Path]:
    """The user's files that the extensions import, by their paths from the folder in which Python found them."""
    names = frozenset().union(*map(imported_by, PATHS)) - PATHS.keys()
    found = ((source(name), _folder(name.partition(".")[0])) for name in sorted(names))
    return {path.relative_to(root).as_posix(): path for path, root in found if path and root and root != PACKAGES}


def interpreter(conda: bool) -> list[str]:
    """The command that runs a script. In a conda environment, this package is the one thing that comes from outside."""
    if not conda:
        return [sys.executable, "-Xutf8", "-m", "riskbounds.stages"]
    start = "import runpy, sys; sys.path.append(sys.argv.pop(1)); "
    return [
        "python",
        "-Xutf8",
        "-c",
        start + "runpy.run_module('riskbounds.stages', run_name='__main__')",
        str(PACKAGES),
    ]


def forget() -> None:
    """Look at the files afresh, as for another config."""
    for function in (run_by, imported_by, direct_imports, source, _folder, _checksum):
        function.cache_clear()


def _counts(name: str, top: str) -> bool:
    return bool(source(name) or (top not in sys.stdlib_module_names and _library_version(top)))


def _spelled_so(file: Path, path: Path) -> bool:
    """On a file system that ignores case, the class ``Table`` must not pass for the module ``table``."""
    return any(other.name in (path.name, file.name) for other in path.parent.iterdir() if other.stem == path.name)


@cache
def _folder(top: str) -> Path | None:
    """Where a top-level module is found, unless it is a library. One that ``pip install -e`` put there is none."""
    if top == "riskbounds":
        return PACKAGES
    if top in sys.stdlib_module_names or top == "__main__" or not (spec := find_spec(top)):
        return None
    place = next(iter(spec.submodule_search_locations or [str(spec.origin)]))
    return Path(place).parent if is_users(place) else None


def _library_version(top: str) -> str:
    """Empty if it is none."""
    return PINNED.get(_DISTRIBUTIONS.get(top, top).replace("_", "-")) or _installed_version(top)


@cache
def _installed_version(top: str) -> str:
    try:
        return "" if top == "riskbounds" else version(_DISTRIBUTIONS.get(top, top))
    except PackageNotFoundError:
        return " ".join(sorted(map(version, _installed().get(top, []))))


@cache
def _import_statements(text: bytes) -> list[ast.Import | ast.ImportFrom]:
    return [node for node in _statements(ast.parse(text).body) if isinstance(node, ast.Import | ast.ImportFrom)]


def _statements(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        yield node
        for part in ("body", "orelse", "handlers", "finalbody", "cases"):
            yield from _statements(getattr(node, part, ()))
