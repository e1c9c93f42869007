"""How much memory a job needs.

The byte counts are round figures above the peaks that ``benchmarks/workflow.py`` measures.
"""

from contextlib import suppress
from pathlib import Path

import psutil

from riskbounds.families.base import Family
from riskbounds.stages.storage.samples import group_size

_INTERPRETER = 400e6
_THREADS = 2
_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def job_megabytes(family: Family, n: int, models: int, replicates: int, points: int, levels: list[int]) -> int:
    """An upper estimate for any job of a cell, whose solvers see so many distinct points and values."""
    features = len(levels)
    group = min(replicates, group_size(n, features))
    samples = group * n * (60 + 30 * features)
    solver = (n + points) * (150 + 80 * features) + 600 * models
    draws = _THREADS * (40 * n * family.side_by_side + family.space(points, levels))
    tables = group * (100 * models + 24 * family.encoded_size(min(n, points), features)) + 500 * replicates
    return int(_INTERPRETER + samples + solver + draws + tables) // 10**6 + 1


def verdict_megabytes(replicates: int, models: int, whole_list: bool) -> int:
    """A claim holds a cell's columns whole, and one about the list of models also computes with them."""
    return int(_INTERPRETER + replicates * (1000 + models * (450 if whole_list else 50))) // 10**6 + 1


def example_megabytes(n: int) -> int:
    """A law in closed form has about n values."""
    return int(_INTERPRETER + 600 * n) // 10**6 + 1


def machine_megabytes() -> int:
    """The memory of this machine, or of this container if that is less."""
    limits = [psutil.virtual_memory().total]
    for path in _LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    return min(limits) // 10**6
