"""Every job of a run, and the answers that the Snakemake rules need."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from riskbounds.complexity.rademacher import measure
from riskbounds.options import Refused
from riskbounds.pipeline import memory, publish
from riskbounds.pipeline.cells import Cell
from riskbounds.pipeline.config import parse
from riskbounds.pipeline.figures import plan_figures
from riskbounds.pipeline.job import Job
from riskbounds.pipeline.laws import load_law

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
        self._cells = []
        for index, experiment in enumerate(config.experiments):
            law = laws[experiment.population]
            try:
                self._cells += [Cell(config, experiment, law, n, self.megabytes) for n in sorted(experiment.n)]
            except Refused as error:
                raise error.under("experiments", index) from None
        # Experiments share their samples. Where one has fewer replicates, its short last batch is not shown.
        batches = sorted(
            (job for cell in self._cells for job in cell.data), key=lambda job: job.arguments["replicates"]
        )
        self._folders = {
            "data": list({job.name.rpartition("-")[0]: job for job in batches}.values()),
            "erm": [job for cell in self._cells for job in cell.erm],
            "penalty": [job for cell in self._cells for job in cell.penalty],
            "selection": [cell.selection for cell in self._cells],
            "figures": list(plan_figures(self._cells, config.seed)),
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
        pending = (
            cell for cell in self._cells if not all(Path(job.outputs[0]).exists() for job in cell.erm + cell.penalty)
        )
        for cell in {cell.family.name: cell for cell in pending}.values():
            X, y = cell.law.population.sample(300, np.random.default_rng(0))
            family = cell.family.model_copy(update={"work_limit": np.inf}).bind(X, y)
            # A solver may choose its kernel by whether the features have many values or few.
            for points in (X[:24], np.where(X[0] < X, X.max(axis=0), X.min(axis=0))):
                solver = family.first(3).solver(points)
                solver.maximizers(np.ones(solver.n))
                solver.maxima(np.ones((1, solver.n)))
                measure(solver, None, draws=16, seed=0, absolute=False)

    def _add(self, job: Job) -> None:
        if (job.step, job.stem) not in self._jobs:
            self._jobs[job.step, job.stem] = job
            for needed in job.inputs:
                self._add(needed)
