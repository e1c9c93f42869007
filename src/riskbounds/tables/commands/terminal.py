"""What the commands say on the way."""

import re
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from riskbounds.tables.layout import Layout

_PATIENCE = 3
"""Seconds between two reports of progress."""


def as_flags(words: str) -> str:
    """A refusal or a note, with flags in place of config keys.

    >>> as_flags("set `skip_bad_lines`, or `header: false`")
    'set --skip-bad-lines, or --no-header'
    """
    keys = "|".join([*Layout.model_fields, "target", "positive"])

    def flag(match: re.Match[str]) -> str:
        name, value = match[1].replace("_", "-"), match[2]
        return f"--no-{name}" if value == "false" else f"--{name}" if value in (None, "true") else f"--{name} {value}"

    return re.sub(rf"`({keys})(?:: (\w+))?`", flag, words)


def say(lines: Iterable[str], file: TextIO) -> None:
    """A table's text may hold control characters, which a terminal would obey."""
    for line in lines:
        print("".join(c if c.isprintable() else repr(c)[1:-1] for c in line), file=file, flush=True)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A function that takes the present step. Short work says nothing."""
    steps, done, start = ["starting"], threading.Event(), time.monotonic()

    def report() -> None:
        while not done.wait(_PATIENCE):
            say([f"[{time.monotonic() - start:.0f} s] {steps[-1]}"], sys.stderr)

    (thread := threading.Thread(target=report, daemon=True)).start()
    try:
        yield steps.append
    finally:
        done.set()
        thread.join()
