"""Report each use of a path in this process, by Python's audit events and by the functions that raise none.

A library that opens a file in compiled code, such as pyarrow or h5py, first passes the path to ``os.fspath`` or
``os.stat``. So do ``os.path.exists`` and ``Path.exists``. These functions are wrapped for as long as anyone listens.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import FrameType
from typing import Any

Listener = Callable[[str, tuple[Any, ...], FrameType | None], None]
"""It gets the name of an event, its arguments, and the frame in which it arose."""

_AUDITED = {"open", "import", "os.listdir", "os.scandir", "os.rename", "sqlite3.connect", "subprocess.Popen"}
_AUDITED |= {"os.system", "glob.glob/2", "pathlib.Path.glob", "pathlib.Path.rglob"}
_WRAPPED = ("access", "fspath", "lstat", "stat")

_listeners: list[Listener] = []
_lock = threading.Lock()
_this_thread = threading.local()


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Call the listener on each event, in whichever thread it arises."""
    with _lock:
        if not _listeners:
            for name, wrapper in _wrappers().items():
                wrapper.function = getattr(os, name)
                setattr(os, name, wrapper)
        _listeners.append(listener)
    try:
        yield
    finally:
        with _lock:
            _listeners.remove(listener)
            if not _listeners:
                for name, wrapper in _wrappers().items():
                    setattr(os, name, wrapper.function)


class _Reporting:
    """A function of ``os`` that reports its path. A module that has imported it may keep it, at no harm."""

    def __init__(self, name: str) -> None:
        self.__name__, self.function = name, getattr(os, name)

    def __call__(self, path: Any, *arguments: Any, **options: Any) -> Any:
        if _listeners and options.get("dir_fd") is None:
            _report(f"os.{self.__name__}", (path,), sys._getframe().f_back)
        return self.function(path, *arguments, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        return _function_of_os, (self.__name__,)


def _function_of_os(name: str) -> Any:
    return getattr(os, name)


@cache
def _wrappers() -> dict[str, _Reporting]:
    """The first call also adds the audit hook, which cannot be removed."""
    sys.addaudithook(_audit)
    wrappers = {name: _Reporting(name) for name in _WRAPPED}
    for supported in (os.supports_dir_fd, os.supports_effective_ids, os.supports_fd, os.supports_follow_symlinks):
        supported.update([wrapper for wrapper in wrappers.values() if wrapper.function in supported])
    return wrappers


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if _listeners and event in _AUDITED:
        _report(event, arguments, sys._getframe().f_back)


def _report(event: str, arguments: tuple[Any, ...], frame: FrameType | None) -> None:
    """A listener uses paths itself, and must not hear of that."""
    if getattr(_this_thread, "reporting", False):
        return
    _this_thread.reporting = True
    try:
        for listener in list(_listeners):
            listener(event, arguments, frame)
    finally:
        _this_thread.reporting = False
