"""A population of the config, loaded so that the plan can check it and size its jobs."""

import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from riskbounds.populations.base import Law, build
from riskbounds.populations.config import LawConfig
from riskbounds.populations.table import TableLaw
from riskbounds.populations.table_config import TableConfig
from riskbounds.populations.table_source import fingerprint
from riskbounds.stages.planning.job import Job
from riskbounds.support.arrays import Floats
from riskbounds.support.options import Refused
from riskbounds.support.user_files import PATHS, blame


@dataclass(frozen=True, eq=False)
class NamedLaw:
    name: str
    population: Law
    features: list[str]
    recipe: dict[str, Any]
    """What ``storage.laws`` needs to rebuild the population."""

    @property
    def module(self) -> str:
        return self.recipe["module"]

    @cached_property
    def _levels(self) -> list[int]:
        return [len(np.unique(column)) for column in _points(self.population).T]

    def sizes(self, n: int, with_cells: bool) -> tuple[int, list[int]]:
        """The most distinct points, and values of each feature, in a sample, alone or among the cells."""
        if self.population.support == np.inf:
            points = 2 * n + self._levels[0] if with_cells else n
            return points, [points]
        points = int(self.population.support if with_cells else min(n, self.population.support))
        return points, [min(points, size) for size in self._levels]


def _points(law: Law) -> Floats:
    return law.partition().X if law.binary else law.outcomes().X


def load_law(name: str, config: LawConfig | TableConfig) -> NamedLaw:
    """A table is read here, so that a fault in it stops the run before any job. Its notes go to standard error."""
    if isinstance(config, LawConfig):
        try:
            population = build(recipe := config.recipe())
        except Exception as error:
            raise Refused(["populations"], name, blame(error) or str(error)) from None
        columns = _points(population).shape[1]
        if recipe["module"] in PATHS:  # it may come from a file, and jobs that only read its samples must notice
            parts = population.partition()
            recipe["content"] = fingerprint(np.c_[parts.X, parts.ones, parts.zeros], np.zeros(0, np.int64))
        return NamedLaw(name, population, ["x"] if columns == 1 else [f"x{j + 1}" for j in range(columns)], recipe)
    options = config.model_dump(exclude={"kind", "share", "sha256"})
    try:
        X, y, features, notes = config.read()
    except Refused as error:
        raise error.under("populations", name) from None
    for note in notes:
        print(f"Table {name}: {note}", file=sys.stderr)
    content, sources = {"content": fingerprint(X, y)}, [config.path] if config.path else []
    rows = Job("rows", f"rows/{name}", content, own_arguments={"source": options}, sources=sources)
    recipe = {"module": TableLaw.__module__, "class": TableLaw.__name__, "arguments": {}, "rows": rows.output}
    return NamedLaw(name, TableLaw(X, y), features, recipe)
