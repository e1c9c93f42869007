"""The record of a finished job, and the cache from which the results of an earlier study come back.

A record has the digest of the job's settings, and checksums of what it wrote and of what else it depended on. The
cache has a hard link to each result and record, under a name that starts with its checksum.
"""

import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from glob import escape
from pathlib import Path
from typing import Any

from riskbounds.support.files import CACHE, checksum, replacing, write_bytes
from riskbounds.support.tracking.dependencies import States, as_rows, from_rows, outdated

State = Callable[[str], str]


def state(path: str) -> str:
    """The checksum of a file. Empty if there is nothing to read."""
    try:
        return checksum(path)
    except OSError:
        return ""


def changed(checksums: Mapping[str, str], now: State = state) -> Iterator[str]:
    return (path for path, earlier in checksums.items() if now(path) != earlier)


def read(path: str | Path) -> dict[str, Any]:
    """Empty if it is missing or damaged, which costs only the job's time."""
    try:
        return json.loads(Path(path).read_bytes())
    except (OSError, ValueError):
        return {}


def dependencies(record: dict[str, Any]) -> States:
    """What the job's extensions depended on in the file system."""
    return from_rows(record.get("extensions_read", []))


def write(settings: dict[str, Any], extensions_read: States) -> None:
    """Record a job that has just finished."""
    record = {key: settings[key] for key in ("digest", "parts")}
    record["wrote"] = {path: checksum(path) for path in settings["output"]}
    record["read"] = {path: state(path) for path in settings["upstream"]}
    record["extensions_read"] = as_rows(extensions_read)
    write_bytes(settings["record"], json.dumps(record, indent=1, sort_keys=True).encode())


def keep(path: str, content: str) -> None:
    """Link the file into the cache, whoever wrote it, since Snakemake deletes a job's outputs before it runs."""
    if content and not ((kept := _kept(path, content)).exists() and kept.samefile(path)):
        _link(Path(path), kept)


def restore(settings: dict[str, Any]) -> bool:
    """Bring back what a job with these settings wrote, if the cache has all of it undamaged."""
    place = _kept(settings["record"], "")
    for path in sorted(place.parent.glob("?" * 16 + escape(place.name))):
        record = read(path)
        if record.get("digest") == settings["digest"] and _has_the_same_inputs(record):
            kept = {str(_kept(name, content)): content for name, content in record["wrote"].items()}
            if list(record["wrote"]) == sorted(settings["output"]) and not any(changed(kept)):
                for source, name in zip([*kept, str(path)], [*record["wrote"], settings["record"]], strict=True):
                    _link(Path(source), Path(name))
                return True
    return False


def _has_the_same_inputs(record: dict[str, Any]) -> bool:
    return not any(changed(record["read"])) and not any(outdated(dependencies(record)))


def _kept(path: str, content: str) -> Path:
    return Path(CACHE, Path(path).relative_to("results")).with_name(f"{content[:16]}.{Path(path).name}")


def _link(source: Path, target: Path) -> None:
    with replacing(target) as draft:
        try:
            os.link(source, draft)
        except OSError:  # some shared folders have no hard links
            shutil.copyfile(source, draft)
