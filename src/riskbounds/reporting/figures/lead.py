"""What a lead figure is made from, and what it gives.

A module that makes one has a function ``lead(evidence)``. It returns a ``Lead``, or None if the rows do not suit it.
A claim tries the module that its ``needs`` name, and then ``tail`` and ``sides``. The last suits any rows.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from riskbounds.reporting.figures.sheet import Panel
from riskbounds.reporting.words import Row
from riskbounds.support.arrays import Floats


class Evidence(NamedTuple):
    rows: list[Row]
    """The theorem's rows of the verdicts, each with its ``setting`` and ``right_name``. There is at least one."""
    left: str
    """What the left side is."""
    picked: bool
    """Whether the config picked these settings, so that all should be shown, in the order of the rows."""
    tables: list[dict[str, Any]]
    """For a figure that asks for a stage: the population, family, n and ``files`` of some cells."""


class Lead(NamedTuple):
    panels: Sequence[Panel]
    caption: str
    """What is drawn, for a reader who sees nothing else."""
    finding: str = ""
    """A sentence for the report, with numbers from the figure."""


def grouped(rows: Iterable[Row], key: Callable[[Row], Hashable]) -> list[list[Row]]:
    """In the order of their first rows. Each group is sorted by n."""
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return [sorted(group, key=lambda row: row["n"]) for group in groups.values()]


def columns(rows: list[Row], *names: str) -> Floats:
    return np.array([[row[name] for row in rows] for name in names], dtype=np.float64)


def sizes(rows: list[Row]) -> int:
    return len({row["n"] for row in rows})
