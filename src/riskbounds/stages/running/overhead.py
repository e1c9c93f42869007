"""Spare a job's process the work that Python and the libraries do by default, and that no job needs.

Most jobs are short, so that starting and ending take much of their time. Nothing here bears on a result.
"""

import atexit
import ctypes
import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import LazyLoader
from typing import Any

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3

_SELDOM_USED = ("numpy.f2py", "numpy.testing", "numpy.ma", "numpy.polynomial")
"""SciPy imports every part of NumPy, and these take longer than ``scipy.special`` itself."""
_REMOTE_FILE_SYSTEMS = ("pyarrow._azurefs", "pyarrow._gcsfs", "pyarrow._hdfs", "pyarrow._s3fs")


def spare_memory_management() -> None:
    """The usual settings of the collector and of malloc cost a job several percent of its time."""
    modules = 0

    def pass_over_imports(phase: str, _: object) -> None:
        nonlocal modules
        if phase == "start" and modules != len(sys.modules):  # they make many objects and no garbage
            modules = len(sys.modules)
            gc.freeze()

    gc.set_threshold(5000)
    gc.callbacks.append(pass_over_imports)
    mallopt = getattr(ctypes.CDLL(None), "mallopt", None) if sys.platform == "linux" else None
    if mallopt:
        mallopt(_M_MMAP_THRESHOLD, 2**24)  # a freed array's pages serve the next, and do not go back to the system
        mallopt(_M_TRIM_THRESHOLD, 2**25)


def spare_imports(settings: dict[str, Any]) -> None:
    """Call it before the job imports anything. A user's code finds the libraries as they always are."""
    if settings["extensions"]:
        return
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"  # it would look for them in every installed package
    sys.meta_path.insert(0, _OnFirstUse())
    unneeded = _REMOTE_FILE_SYSTEMS if settings["needs_pandas"] else (*_REMOTE_FILE_SYSTEMS, "pandas")
    sys.meta_path.insert(0, _Without(unneeded))
    if any(path.endswith(".pdf") for path in settings["output"]):
        _spare_matplotlibs_help()


@contextmanager
def quick_exit(wanted: bool) -> Iterator[None]:
    """If the block succeeds, the process ends after its threads and exit handlers, without freeing object by object.

    A file that is still open would lose its last bytes, so this is not for a user's code.
    """
    succeeded = False

    def leave() -> None:
        if succeeded and wanted:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(0)

    atexit.register(leave)  # before those of the libraries, so that it runs after them
    yield
    succeeded = True
    gc.freeze()  # the last collection would take longer than many a job


def _spare_matplotlibs_help() -> None:
    """As each class of artists is defined, Matplotlib tabulates its properties for the docstrings and signatures."""
    from matplotlib import artist

    artist.kwdoc = lambda artist: ""
    artist.Artist._update_set_signature_and_docstring = classmethod(lambda cls: None)  # type: ignore[attr-defined]


class _OnFirstUse:
    """The modules that are seldom used run when an attribute of theirs is first asked for."""

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        if name not in _SELDOM_USED:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.loader:
            spec.loader = LazyLoader(spec.loader)
        return spec


class _Without:
    """pyarrow imports these modules if it can. pandas alone takes longer than many a job."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def find_spec(self, name: str, *_: object) -> None:
        if name in self._names:
            raise ModuleNotFoundError(f"this job's code does not import {name}", name=name)
