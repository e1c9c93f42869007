"""About how long a job takes on one core. That sets what it asks of a cluster, and what the referee is told.

The rates are round figures from ``benchmarks/cluster.py``.
"""

from math import ceil

from riskbounds.families.base import Family

START = 2.0
"""Seconds for the interpreter and its imports."""
_STEP = 2e-9


def data_seconds(n: int, features: int) -> float:
    """For one replicate, as are the next two."""
    return 2e-4 + 6e-8 * n * features


def erm_seconds(
    family: Family, n: int, models: int, sample: tuple[int, list[int]], joint: tuple[int, list[int]]
) -> float:
    """``sample`` and ``joint`` are the sizes of the sample, alone and with the population's cells."""
    steps = family.work(*sample) + family.work(*joint) * ceil(2 / family.side_by_side)
    return 1e-3 + 2e-7 * (n + joint[0]) * len(sample[1]) + 2e-6 * models + 3e-5 * min(models, 100) + _STEP * steps


def penalty_seconds(family: Family, n: int, models: int, sample: tuple[int, list[int]], draws: int) -> float:
    """``draws`` is 0 where a formula takes their place."""
    draw = 1e-6 + 2e-10 * n + 1e-8 * sample[0] + 4e-8 * min(models, sample[0])
    steps = family.work(*sample) * ceil(draws / family.side_by_side)
    return 1e-3 + 1e-7 * n * len(sample[1]) + 2e-5 * min(models, 100) + draws * draw + _STEP * steps


def choice_seconds(family: Family, n: int, sample: tuple[int, list[int]], solves: list[int]) -> float:
    """``solves`` has the calls of each rule. Most are fits to a fold."""
    return 3e-4 * len(solves) + sum(solves) * (
        1e-4 + 6e-8 * n + 4e-9 * n * len(sample[1]) + _STEP * family.work(*sample)
    )


def certificate_seconds(family: Family, n: int, sample: tuple[int, list[int]], parts: int) -> float:
    """Three fits with their true risks, and the sign draws of one."""
    draws = 2e-4 + 4e-8 * n + _STEP * family.work(*sample) * ceil(200 / family.side_by_side)
    return 2e-3 + 3e-7 * n * len(sample[1]) + 1e-7 * parts + 3 * _STEP * family.work(*sample) + draws


def table_seconds(rows: int) -> float:
    """For a job that reads so many rows of the stages' tables."""
    return 5e-7 * rows


SEARCH_SECONDS = 10.0
"""For a search over all laws at one n. It cannot be foreseen, and most take much less."""

EVALUATION_SECONDS = 0.001
"""For each evaluation of a search whose budget is too small to last so long."""

ATTEMPTS_FOR_A_CONSTANT = 6
"""About as many searches find its best value."""

CURVE_SECONDS = 0.04
"""What a trial takes beyond that of one value, if it is judged along a free variable."""


def verdict_seconds(rows: int, whole_list: bool) -> float:
    """For one claim in one cell."""
    return 0.015 + table_seconds(rows) * (1 if whole_list else 0.2)


def example_seconds(n: int) -> float:
    return 0.02 + 4e-6 * n


def summary_seconds(figure: str, rows: list[int]) -> float:
    """``rows`` has the size of each cell's tables."""
    return sum(0.3 if figure == "growth" else 0.02 + table_seconds(own) / 2 for own in rows)


def drawing_seconds(panels: int) -> float:
    return 0.3 + 0.1 * panels
