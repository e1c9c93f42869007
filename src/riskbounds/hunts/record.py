"""The record of a search, from which it goes on after a kill.

The search is deterministic, so the scores on record lead it back to where it stopped. The first line has the hunt's
fingerprint. Each other line has a digest of some tasks, their scores, and the states of newly read files.
"""

import hashlib
import json
import math
import os
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO, TypeVar

import numpy as np

from riskbounds.hunts.climbing import Climb
from riskbounds.hunts.scoring import Score
from riskbounds.hunts.search import Task
from riskbounds.hunts.workers import Scoring
from riskbounds.support.files import BadFile, write_bytes
from riskbounds.support.tracking.dependencies import Dependency, States, as_rows, from_rows, outdated
from riskbounds.support.tracking.watching import adopt

T = TypeVar("T")

_FORMAT = 4
_HEAD = re.compile(rb'\{"format_version": [1234], "hunt": "[0-9a-f]+"\}')


class _Outdated(Exception):
    """A score on record is not what the claim gives now."""


def recorded(search: Callable[[Scoring], T], score: Scoring, path: Path, identity: str | None, files: States) -> T:
    """Run a search with its scores on record. The record of any other hunt is replaced.

    ``files`` grows by those that the claim reads.
    """
    if identity is None:
        warnings.warn(
            f"The hunt is not recorded in {path}, and starts afresh: the claim or its space refers to something that "
            "cannot be pickled, so a change in it would not be noticed.",
            stacklevel=2,
        )
        return search(score)
    head = json.dumps({"format_version": _FORMAT, "hunt": identity}).encode()

    def run(scores: dict[str, list[Score]], known: States) -> T:
        adopt(known)  # a score that is replayed reads nothing
        if not scores:
            write_bytes(path.resolve(), head + b"\n")
        with path.open("a", buffering=1, encoding="utf-8") as file:
            return search(_Replay(score, file, scores, files, set(known)))

    try:
        return run(*_read(path, head))
    except _Outdated:
        return run({}, {})


@dataclass
class _Replay:
    """Scores tasks from the record where it has them, and else computes the scores and appends them."""

    score: Scoring
    file: TextIO
    scores: dict[str, list[Score]]
    files: States
    known: set[Dependency]
    """The files whose states are on record."""
    checked: set[tuple[int, int]] = field(default_factory=set)

    def __call__(self, tasks: list[Task]) -> list[Score]:
        """Score the tasks. Rigorous scores, and one of each size, are computed again: no fingerprint shows all."""
        key = hashlib.sha256(repr(tasks).encode()).hexdigest()[:16]
        old = self.scores.get(key)
        if old is not None:
            for task, score in zip(tasks, old, strict=True):
                size = task.point.columns, task.point.n.bit_length()
                if task.rigorous or (math.isfinite(score.value) and size not in self.checked):
                    self.checked.add(size)
                    if not _same(self.score([task])[0], score):
                        raise _Outdated
            return old
        scores = self.score(tasks)
        new = {dependency: state for dependency, state in self.files.items() if dependency not in self.known}
        print(json.dumps([key, scores, as_rows(new)]), file=self.file)
        self.known.update(new)
        return scores


def _same(a: Score, b: Score) -> bool:
    return np.allclose([a.value, a.guide], [b.value, b.guide], rtol=0, atol=1e-8, equal_nan=True)


def _as_score(row: list[Any]) -> Score:
    """Rebuild a score from the lists that JSON has made of it."""
    score = Score(*row)
    masses, laws_tried, work = score.climb
    return score._replace(climb=Climb(tuple(masses), laws_tried, work))


def _read(path: Path, head: bytes) -> tuple[dict[str, list[Score]], States]:
    """Return the scores that still stand, and the files that they rest on. A last line cut short is dropped."""
    if path.exists() and not path.is_file():
        raise BadFile(f"{path} is not a file. Name one for the record of the hunt.")
    content = path.read_bytes() if path.exists() else b""
    first, *lines = content.split(b"\n")
    if content and not _HEAD.fullmatch(first):
        raise BadFile(f"{path} is not the record of a hunt, and is left as it is. Name another file.")
    if first != head or not lines:
        return {}, {}
    try:
        entries = list(map(json.loads, lines[:-1]))
        scores = {key: list(map(_as_score, rows)) for key, rows, _ in entries}
        states = from_rows(row for *_, rows in entries for row in rows)
    except (ValueError, TypeError):
        raise BadFile(f"The record {path} is damaged. Delete it, or name another file.") from None
    if any(outdated(states)):
        return {}, {}
    os.truncate(path, content.rindex(b"\n") + 1)
    return scores, states
