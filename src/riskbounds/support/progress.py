"""A progress bar on standard error, for work that turns out to be long."""

import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

T = TypeVar("T")

_SHOWN = ContextVar("shown", default=False)
_PATIENCE = 1.5
"""Seconds."""


@contextmanager
def showing_progress(shown: bool = True) -> Iterator[None]:
    token = _SHOWN.set(shown)
    try:
        yield
    finally:
        _SHOWN.reset(token)


@dataclass
class Gauge:
    share: float = 0.0
    """Of the budget that is spent."""


@contextmanager
def spending(what: str) -> Iterator[Gauge]:
    """For a search whose single steps may be long. A thread shows the gauge and the time, whatever the search is at."""
    gauge, has_ended = Gauge(), threading.Event()
    if not _SHOWN.get():
        yield gauge
        return

    def show() -> None:
        if has_ended.wait(_PATIENCE):
            return
        from tqdm import tqdm

        with tqdm(desc=what, total=100, leave=False, bar_format="{desc}: {n}% of the budget |{bar}| {elapsed}") as bar:
            while not has_ended.wait(_pause()):
                bar.n = min(int(100 * gauge.share), 100)
                bar.refresh()

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield gauge
    finally:
        has_ended.set()
        thread.join()


def _pause() -> float:
    """Between two updates of a bar. A log gets fewer."""
    return 0.1 if sys.stderr.isatty() else 2


def progress(items: Collection[T], what: str, unit: str) -> Iterator[T]:
    rest, end = iter(items), time.monotonic() + _PATIENCE
    for done, item in enumerate(rest if _SHOWN.get() else ()):
        if time.monotonic() > end:
            from tqdm import tqdm

            yield from tqdm(
                chain([item], rest), what, len(items), False, initial=done, unit=f" {unit}", mininterval=_pause()
            )
            return
        yield item
    yield from rest
