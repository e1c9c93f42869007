"""Every job of a run, and the answers that the Snakemake rules need."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from riskbounds.complexity.erm import erm
from riskbounds.complexity.rademacher import rademacher
from riskbounds.pipeline import memory, publish
from riskbounds.pipeline.cells import load_law, plan_cell
from riskbounds.pipeline.config import parse
from riskbounds.pipeline.figures import plan_figures
from riskbounds.pipeline.job import Job

_FOLDERS = {
    "data": ["data"],
    "erm": ["data", "erm"],
    "penalty": ["data", "penalty"],
    "selection": ["data", "erm", "penalty", "selection"],
    "figures": ["data", "erm", "penalty", "selection", "figures"],
}
"""The folders under ``results/`` that each target brings up to date."""


class Plan:
    """Raises ``Refused`` for a config that cannot run, before any file is touched."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        config = parse(given)
        self.megabytes = int(config.memory_gb * 1000) if config.memory_gb else memory.machine_megabytes()
        used = dict.fromkeys(experiment.population for experiment in config.experiments)
        laws = {name: load_law(name, config.populations[name]) for name in used}
        self._cells = [
            plan_cell(config, index, laws[experiment.population], n, self.megabytes)
            for index, experiment in enumerate(config.experiments)
            for n in sorted(experiment.n)
        ]
        # Experiments share their samples. Where one has fewer replicates, its short last batch is not shown.
        batches = sorted(
            (job for cell in self._cells for job in cell.data), key=lambda job: job.arguments["replicates"]
        )
        self._folders = {
            "data": list({job.name.rpartition("-")[0]: job for job in batches}.values()),
            "erm": [job for cell in self._cells for job in cell.erm],
            "penalty": [job for cell in self._cells for job in cell.penalty],
            "selection": [cell.selection for cell in self._cells],
            "figures": list(plan_figures(self._cells)),
        }
        self._jobs: dict[tuple[str, str], Job] = {}

    def target(self, stage: str) -> list[str]:
        """The marker of the stage's folders. One that no longer tells the truth is removed here."""
        jobs = [(folder, job) for folder in _FOLDERS[stage] for job in self._folders[folder]]
        copies = {
            f"results/{folder}/{job.name}.{suffix}": cached
            for folder, job in jobs
            for suffix, cached in zip(job.suffixes, job.outputs, strict=True)
        }
        arguments = {"copies": copies, "after": [job for _, job in jobs]}
        marker = Job("published", stage, publish.__name__, arguments, suffixes=("done",))
        if not publish.is_current(copies):
            Path(marker.outputs[0]).unlink(missing_ok=True)
        self._add(marker)
        return marker.outputs

    def job(self, step: str, stem: str) -> Job:
        return self._jobs[step, stem]

    def compile_kernels(self) -> None:
        """Fill numba's cache once, or else every job of the first wave would compile for itself."""
        for family, features in {(cell.family, len(cell.features)) for cell in self._cells}:
            X = np.repeat([[0.0], [1.0], [1.0]], features, axis=1)
            erm(family, X, [0, 1, 0])
            family.maximize(X, np.ones(3))
            rademacher(family, X, draws=2)
            rademacher(family, X[:2], draws=2)

    def _add(self, job: Job) -> None:
        if (job.step, job.stem) not in self._jobs:
            self._jobs[job.step, job.stem] = job
            for needed in job.inputs:
                self._add(needed)
