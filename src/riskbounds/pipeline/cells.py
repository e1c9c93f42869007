"""The jobs of one cell: one family on one population at one sample size."""

import hashlib
import re
from functools import cached_property
from typing import Any

import numpy as np

from riskbounds.options import Refused
from riskbounds.pipeline import memory
from riskbounds.pipeline.config import Config, Experiment
from riskbounds.pipeline.job import Job
from riskbounds.pipeline.laws import Law


def _slug(label: str) -> str:
    """A family's label as part of a file name. A digest tells apart those that differ only in punctuation."""
    plain = re.sub(r"\W+", "-", label)
    return plain if plain == label else plain + hashlib.sha256(label.encode()).hexdigest()[:6]


class Cell:
    """Raises ``Refused``, with a key within the experiment, if the cell cannot run in ``limit`` megabytes."""

    def __init__(self, config: Config, experiment: Experiment, law: Law, n: int, limit: int) -> None:
        self.law, self.family, self.n = law, experiment.family, n
        self.key = {"population": law.name, "family": str(self.family), "n": n}
        self.shown = n == (experiment.show_n or max(experiment.n))
        self.family_module = type(self.family).__module__
        self.models = self.family.models(law.sizes(n, with_cells=False)[0])
        self._seed, self._bind_n = config.seed, experiment.bind_n
        self._slug = _slug(str(self.family))
        replicates, draws = experiment.replicates or config.replicates, experiment.draws or config.draws
        self._check_family(draws * (1 + config.absolute))
        self.megabytes = self._check_memory(replicates, limit)

        draw = {"law": law.recipe, "population": law.name, "n": n, "seed": config.seed}
        fit = {"cell": self.key, "family": self.family_recipe, "models": self.models}
        price = fit | {"draws": draws} | config.model_dump(include={"seed", "absolute", "vc_constant"})
        self.data: list[Job] = []
        self.erm: list[Job] = []
        self.penalty: list[Job] = []
        size = memory.batch_size(n, len(law.features))
        for start in range(0, replicates, size):
            stop = min(start + size, replicates)
            batch = f"n{n}.r{start}-{stop - 1}"
            data = self._job("data", batch, draw | {"replicates": [start, stop]}, law.module)
            name, code = f"{self._slug}.{batch}", self.family_module
            self.data.append(data)
            self.erm.append(self._job("erm", name, fit | {"data": data, "law": law.recipe}, law.module, code))
            self.penalty.append(self._job("penalty", name, price | {"data": data}, code))
        files = {"cell": self.key, "erm": self.erm, "penalty": self.penalty}
        self.selection = self._job("selection", f"{self._slug}.n{n}.r0-{replicates - 1}", files)

    @cached_property
    def family_recipe(self) -> dict[str, Any]:
        """What ``stages.models`` needs to rebuild the family, with the job that binds it if it needs one."""
        recipe = {"name": self.family.name, "options": self.family.model_dump(exclude_defaults=True)}
        if not self.family.unbound:
            return recipe
        rows = {"law": self.law.recipe, "population": self.law.name, "n": self._bind_n, "seed": self._seed}
        bind = self._job("bind", self._slug, rows | {"family": recipe}, self.law.module, self.family_module)
        return recipe | {"bound": bind}

    def _job(self, step: str, name: str, arguments: dict[str, Any], *loads: str) -> Job:
        module = f"riskbounds.stages.{step}"
        return Job(step, f"{self.law.name}/{name}", module, arguments, loads, megabytes=self.megabytes)

    def _check_family(self, draws: int) -> None:
        population = self.law.population
        try:
            if population.support == np.inf and not self.family.unbound:
                self.family.cuts()
            self.family.points(population.cells().X)
            self.family.admit(*self.law.sizes(self.n, with_cells=True), 1, "the exact risks over the population")
            self.family.admit(*self.law.sizes(self.n, with_cells=False), draws)
        except Refused as error:
            raise error.under("family") from None
        except ValueError as error:
            raise Refused(["family"], self.family.name, f"does not fit {self.law.name}: {error}") from None

    def _check_memory(self, replicates: int, limit: int) -> int:
        points, levels = self.law.sizes(self.n, with_cells=True)
        megabytes = memory.job_megabytes(self.family, self.n, self.models, replicates, points, levels)
        needed = megabytes + memory.scheduler_megabytes(self.n, len(levels), replicates)
        if needed > limit:
            allowed = (
                f"with {self.models:,} models and {replicates:,} replicates this needs about "
                f"{needed / 1000:,.2f} GB of memory, and {limit / 1000:,.2f} GB is allowed; "
                "lower one of the three, or set memory_gb for a larger machine"
            )
            raise Refused(["n"], self.n, allowed)
        if self.family.unbound:
            megabytes = max(megabytes, memory.job_megabytes(self.family, self._bind_n, 1, 1, 0, levels))
            if megabytes > limit:
                allowed = f"needs about {megabytes / 1000:,.2f} GB of memory, and {limit / 1000:,.2f} GB is allowed"
                raise Refused(["bind_n"], self._bind_n, allowed)
        return megabytes
