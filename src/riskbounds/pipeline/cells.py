"""The jobs of one cell: one family on one population at one sample size."""

import re
from dataclasses import dataclass
from typing import Any

from riskbounds.families.base import Family
from riskbounds.options import Refused
from riskbounds.pipeline import memory
from riskbounds.pipeline.config import Config, LineConfig, TableConfig
from riskbounds.pipeline.job import Job
from riskbounds.populations.base import Population
from riskbounds.populations.line import Line
from riskbounds.populations.table import Table
from riskbounds.tables import fingerprint


@dataclass(frozen=True, eq=False)
class Law:
    """A population, with what ``stages.laws`` needs to rebuild it."""

    population: Population
    features: list[str]
    recipe: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Cell:
    key: dict[str, Any]
    """The columns population, family and n."""
    family: Family
    features: list[str]
    shown: bool
    data: list[Job]
    erm: list[Job]
    penalty: list[Job]
    selection: Job


def load_law(name: str, config: LineConfig | TableConfig) -> Law:
    """A table is read here, so that a fault in it stops the run before any job."""
    population: Population
    recipe: dict[str, Any]
    if isinstance(config, LineConfig):
        recipe = {"arguments": {"breaks": config.inner, "eta": config.eta}}
        population, features = Line(**recipe["arguments"]), ["x"]
    else:
        try:
            X, y, features = config.read()
        except Refused as error:
            raise error.under("populations", name) from None
        source = {"source": config.model_dump(exclude={"kind"})}
        rows = Job("rows", name, "riskbounds.stages.rows", {"content": fingerprint(X, y)}, aside=source)
        population, recipe = Table(X, y), {"arguments": {}, "rows": rows}
    return Law(
        population,
        features,
        recipe | {"module": type(population).__module__, "class": type(population).__name__},
    )


def family_recipe(family: Family) -> dict[str, Any]:
    return {"name": family.name, "options": family.model_dump(exclude_defaults=True)}


def plan_cell(config: Config, index: int, law: Law, n: int, limit: int) -> Cell:
    """The cell of experiment ``index`` at size n, unless it needs more than ``limit`` megabytes."""
    experiment = config.experiments[index]
    population, family, features = experiment.population, experiment.family, len(law.features)
    replicates = experiment.replicates or config.replicates
    if family.features not in (None, features):
        allowed = f"needs {family.features} feature(s), but {population} has {features}; set its key features"
        raise Refused(["experiments", index, "family"], family.name, allowed)
    models = family.models(int(min(n, law.population.support)))
    megabytes = memory.job_megabytes(n, features, models, replicates, len(law.population.cells().X))
    if (needed := megabytes + memory.scheduler_megabytes(n, features, replicates)) > limit:
        raise Refused(
            ["experiments", index, "n"],
            n,
            f"with {models:,} models and {replicates:,} replicates this needs about "
            f"{needed / 1000:,.2f} GB of memory, and {limit / 1000:,.2f} GB is allowed; "
            "lower one of the three, or set memory_gb for a larger machine",
        )

    key = {"population": population, "family": str(family), "n": n}
    slug = re.sub(r"\W+", "-", str(family)).strip("-")
    law_code, family_code = law.recipe["module"], type(family).__module__
    fit = {"cell": key, "family": family_recipe(family), "models": models}
    price = {"seed": config.seed, "draws": experiment.draws or config.draws}
    price |= config.model_dump(include={"absolute", "vc_constant"})

    def job(step: str, name: str, arguments: dict[str, Any], *loads: str) -> Job:
        return Job(
            step, f"{population}/{name}", f"riskbounds.stages.{step}", arguments, loads, megabytes=megabytes
        )

    data, erm, penalty = [], [], []
    size = memory.batch_size(n, features)
    for start in range(0, replicates, size):
        stop = min(start + size, replicates)
        batch = f"n{n}.r{start}-{stop - 1}"
        draw = {
            "law": law.recipe,
            "population": population,
            "n": n,
            "seed": config.seed,
            "replicates": [start, stop],
        }
        data.append(job("data", batch, draw, law_code))
        erm.append(
            job("erm", f"{slug}.{batch}", fit | {"data": data[-1], "law": law.recipe}, law_code, family_code)
        )
        penalty.append(job("penalty", f"{slug}.{batch}", fit | price | {"data": data[-1]}, family_code))
    selection = job(
        "selection", f"{slug}.n{n}.r0-{replicates - 1}", {"cell": key, "erm": erm, "penalty": penalty}
    )
    shown = n == (experiment.show_n or max(experiment.n))
    return Cell(key, family, law.features, shown, data, erm, penalty, selection)
