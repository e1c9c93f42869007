"""Write files so that a reader finds the old content or the new, never a part."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class BadFile(ValueError):
    """A file that cannot be used. The message names it."""


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A hidden file beside ``path``, which takes its place if the block succeeds."""
    final = Path(path)
    final.parent.mkdir(parents=True, exist_ok=True)
    draft = final.with_name(f".{os.getpid()}.{final.name}.part")
    try:
        yield draft
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(final)
    finally:
        draft.unlink(missing_ok=True)
