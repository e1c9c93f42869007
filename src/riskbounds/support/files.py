"""Write files so that a reader finds the old content or the new, never a part."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

CACHE = "results/cache"
DRAFTS = ".riskbounds-*.part"


class Failure(ValueError):
    """A fault that its message explains, with no need of a traceback."""


class BadFile(Failure):
    """A file that cannot be used. The message names it."""


@contextmanager
def replacing(path: str | Path, durable: bool = True) -> Iterator[Path]:
    """A hidden file beside ``path``, which takes its place if the block succeeds.

    Unless it is ``durable``, nothing waits for the disk, and a power cut may leave the file damaged.
    """
    final = Path(path)
    draft = final.with_name(f".riskbounds-{os.getpid()}.{final.name}.part")
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        if durable:
            with draft.open("rb") as written:
                os.fsync(written.fileno())
        draft.replace(final)
    except OSError as error:
        raise BadFile(f"cannot write {final}: {error.strerror or error}") from None
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(path: str | Path, content: bytes, durable: bool = True) -> None:
    with replacing(path, durable) as draft:
        draft.write_bytes(content)


def checksum(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def unchanged(path: Path, expected: str) -> bytes:
    """The content of a file that had this checksum when the run was planned."""
    if hashlib.sha256(content := path.read_bytes()).hexdigest() != expected:
        raise BadFile(f"{path} changed after the run began. Start it again.")
    return content
