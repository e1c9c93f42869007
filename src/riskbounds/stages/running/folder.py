"""Tell Snakemake which results are out of date, and keep the files of other studies out of the way.

Each job has a settings file as an input. Where the job's record does not bear out its outputs, that file is written
anew, so that Snakemake finds it newer than they are. This needs nothing from ``.snakemake/``.
"""

import json
import os
import re
import time
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path

from riskbounds.stages.planning.job import Job
from riskbounds.stages.running import records
from riskbounds.stages.storage import store
from riskbounds.stages.storage.samples import name_columns
from riskbounds.support.files import write_bytes
from riskbounds.support.tracking.dependencies import Dependency, outdated

STAGES = {"data", "erm", "penalty", "choice", "selection", "certificate", "verdicts"}
"""The kinds of job whose folders hold one study alone."""
_TABLE = re.compile(r"(.+\.)?(batch\d+|n\d+\.r\d+-\d+)\.parquet")
_MAY_BE_IN_USE = re.compile(r"results/inputs/.*|.*\.yaml")
"""Results that a config may be, or name."""


class Folder:
    """Unless the run is ``real``, nothing under ``results/`` is written. ``forced`` says which jobs must compute."""

    def __init__(self, jobs: Collection[Job], real: bool, forced: Callable[[Job], bool] = lambda job: False) -> None:
        self._jobs, self._state = jobs, cache(records.state)
        self._dependency_state = cache(Dependency.state)
        self._outputs = {path for job in jobs for path in (*job.outputs, job.record)}
        self.causes = {job: cause for job in jobs if (cause := self._cause(job))}
        """Why each job that is out of date is so."""
        self.settings = {job: self._prepare(job, forced(job)) if real else self._pretend(job) for job in jobs}

    def remove_others(self, kind: str) -> None:
        """Move to the cache what the jobs of one kind wrote for other studies, or those of all kinds if it is empty."""
        for path in sorted(map(str, Path("results/records", kind).rglob("*.json"))):
            if path not in self._outputs and (record := records.read(path)):
                ours = record["wrote"].keys() - records.changed(record["wrote"], self._state) - self._outputs
                self._put_away(*(name for name in ours if not _MAY_BE_IN_USE.fullmatch(name)), path)
        for table in [path for stage in STAGES if kind in ("", stage) for path in Path("results", stage).glob("*/*")]:
            if str(table) not in self._outputs and _TABLE.fullmatch(table.name) and store.is_ours(table):
                self._put_away(str(table))  # it has no record, and would be read with the others
        if kind in ("", "data"):
            drawn = (job.arguments for job in self._jobs if job.kind == "data")
            name_columns([(one["features"], one["binary"], one["listed"]) for one in drawn])

    def remove_outdated(self, kinds: Collection[str]) -> None:
        """For a run that is about to start, and may not come to all of them. The cache has them already."""
        for job in self.causes:
            for path in job.outputs if job.kind in STAGES & {*kinds} else ():
                Path(path).unlink(missing_ok=True)

    def _cause(self, job: Job) -> str:
        if not (record := records.read(job.record)):
            return "it has no record"
        if record["digest"] != job.digest:
            parts = [name for name in job.parts | record["parts"] if job.parts.get(name) != record["parts"].get(name)]
            return f"{', '.join(parts)} changed"
        if dependency := next(outdated(records.dependencies(record), self._dependency_state), None):
            return f"{dependency} changed"
        path = next(records.changed(record["read"] | record["wrote"], self._state), None)
        return f"{path} {'changed' if self._state(path) else 'is missing'}" if path else ""

    def _prepare(self, job: Job, forced: bool) -> str:
        for path in (*job.outputs, job.record):
            records.keep(path, self._state(path))
        settings, now = job.settings | {"forced": forced}, time.time()
        if job in self.causes:
            settings["planned"] = now  # Snakemake passes over a newer input whose checksum it knows
            for path in job.outputs:
                if self._state(path) and Path(path).stat().st_mtime > now - 1:  # as after a copy from another clock
                    os.utime(path, (now - 60, now - 60))
        if records.read(job.settings_file) != settings:
            _write(job.settings_file, settings)
        return job.settings_file

    def _pretend(self, job: Job) -> str:
        if job not in self.causes and Path(job.settings_file).exists():
            return job.settings_file
        path, now = f".snakemake/planned/{job.name}.json", time.time()
        _write(
            path, job.settings | {"forced": False, "planned": now}
        )  # after --touch, Snakemake knows the last checksum
        newest = max((Path(output).stat().st_mtime for output in job.outputs if self._state(output)), default=0)
        if newest > now - 1:
            os.utime(path, (newest + 1, newest + 1))
        return path

    def _put_away(self, *paths: str) -> None:
        for path in paths:
            records.keep(path, self._state(path))
            Path(path).unlink(missing_ok=True)
            if not any(Path(path).parent.iterdir()):
                Path(path).parent.rmdir()


def keep_users_files(jobs: Collection[Job]) -> None:
    """Link into the cache whatever stands in the place of a job's output, and is not what the job wrote."""
    for job in jobs:
        wrote = records.read(job.record).get("wrote", {})
        for path in job.outputs:
            content = records.state(path)
            if content != wrote.get(path):
                records.keep(path, content)


def _write(path: str, settings: dict[str, object]) -> None:
    """No job starts until all settings are written. The next run writes a damaged file anew."""
    write_bytes(path, json.dumps(settings, indent=1).encode(), durable=False)
