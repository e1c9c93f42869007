"""The jobs that turn the results into something to read: the paper's tables, the report and the artifact."""

import json
import platform
import re
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml

from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.populations.table_config import TableConfig
from riskbounds.reporting.figures.captions import OVERVIEWS
from riskbounds.reporting.report.tables import TABLES
from riskbounds.stages.config.schema import Config, Experiment
from riskbounds.stages.planning import durations
from riskbounds.stages.planning.code import PACKAGES
from riskbounds.stages.planning.job import Job, with_upstream
from riskbounds.stages.planning.rechecks import rechecked_tables
from riskbounds.stages.planning.user_inputs import INPUTS, UserInputs
from riskbounds.support.files import checksum
from riskbounds.support.sources import sources
from riskbounds.support.user_files import PATHS

_LIBRARIES = ("riskbounds", "snakemake", "numpy", "scipy", "numba", "pandas", "pyarrow", "matplotlib", "scikit-learn")
_NOT_OF_THE_STUDY = ("memory_gb", "authors", "blind")
_NOT_SHIPPED = re.compile(r"results/(\w+/.*\.parquet|pictures/.*)")
"""Other files of the artifact have their content."""


class Documents:
    """``results`` has the jobs of the verdicts, the figures and the hunts, by their names."""

    def __init__(
        self, given: Mapping[str, Any], config: Config, inputs: UserInputs, results: dict[str, Job], left_out: list[str]
    ) -> None:
        self._config, self._inputs, self._left_out = config, inputs, left_out
        checks = (check for claim in config.claims for check in config.checks.get(claim, []))
        self._used = {one.population for one in (*config.experiments, *checks) if isinstance(one, Experiment)}
        self._used |= {
            one.population for one in (*config.proofs, *config.quantities) if isinstance(one.population, str)
        }
        self._own = {
            name: (f"results/inputs/{name}{Path(table.path).suffix.lower()}", table)
            for name, table in config.populations.items()
            if name in self._used and isinstance(table, TableConfig) and table.path
        }
        self._files = inputs.files | {place: str(table.path) for place, table in self._own.values()}
        """The path of each of the user's files, by its place in the archive."""
        self._checksums = {place: checksum(path) for place, path in self._files.items()}
        self._private = {place for place, table in self._own.values() if not table.share}
        self._private |= {place for place, path in self._files.items() if inputs.is_withheld(path)}
        self.copies = [_copy(place, path) for place, path in self._files.items() if _is_copy(place, path)]

        private = tuple(f"results/data/{name}/" for name, law in config.populations.items() if inputs.is_private(law))
        telling = (name for name, job in results.items() if any(path.startswith(private) for path in job.inputs))
        withheld = [name.partition("/")[2] for name in telling]  # the figures that show rows of such a table
        hidden = {f"{kind}/{name}" for kind in ("summaries", "figures") for name in withheld}
        self._results = {name: job for name, job in results.items() if name not in hidden}
        self._figures = {name[8:]: job for name, job in self._results.items() if name.startswith("figures/")}
        follows = config.inherit and any(name in CLAIMS.own for name in config.claims)
        self._heading = {"follows": follows, "title": config.title, "source": config.source, "withheld": withheld}
        self._rows = {
            "verdicts": {name: results[f"verdicts/{name}"].output for name in config.claims},
            "labels": {name: self._figures[name].arguments["labels"] for name in config.claims},
        }
        writes = [f"paper/{name}.{kind}" for name in TABLES for kind in ("tex", "csv")]
        self.tables = Job("paper_tables", "paper_tables", self._rows, writes)
        self.report = self._report(self._shipped_config(given))
        self.artifact = self._artifact()

    def _report(self, config: str) -> Job:
        claims = {name: CLAIMS[name] for name in self._config.all_claims}
        words = ("source", "statement", "also", "caption", "proved")
        tables = {"hunts": "hunts", "proofs": "proofs", "comparison": "summaries/rules"}
        optional = {key: self._results.get(name) for key, name in tables.items()}
        arguments = {
            "claims": {name: {key: getattr(claim, key) for key in words} for name, claim in claims.items()},
            "printed": {name: {key: one.caption for key, one in claims[name].errata.items()} for name in claims},
            "sharp": {hunt.title: hunt.sharp for hunt in self._config.hunts},
            "pictures": {name: job.outputs[-1] for name, job in self._figures.items()},
            **{name: job and job.output for name, job in optional.items()},
            "config": config,
            "left_out": self._left_out,
            "versions": {"Python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
            "template": checksum(PACKAGES / "riskbounds/reporting/report/report.html.j2"),
        }
        writes = ["report.html", "config.yaml"]
        return Job("report", "report", arguments | self._rows | self._heading, writes, seconds=3)

    def _artifact(self) -> Job:
        outputs = (path for job in (*self._results.values(), self.tables, self.report) for path in job.outputs)
        figures = self._figures
        extension_jobs = [job for job in with_upstream(self._results.values()) if job.code.modules & PATHS.keys()]
        whole = _cost([job for name, job in figures.items() if not name.startswith("hunt_")])
        private_rechecks = [job for job in self._results.values() if _rechecks_private_outcomes(job)]
        private_proofs = [job.arguments["proof_file"] for job in private_rechecks]
        arguments = {
            "results": [path for path in outputs if not _NOT_SHIPPED.fullmatch(path) and path not in private_proofs],
            "withheld_proofs": private_proofs,
            "claims": self._config.claims,
            "quantities": [one.name for one in self._config.quantities],
            "proofs": "proofs" in self._results,
            "rechecked": rechecked_tables(job for job in self._results.values() if job not in private_rechecks),
            "costs": {name: whole if name in OVERVIEWS else _cost([job]) for name, job in figures.items()},
            "total": _cost([self.report]),
            "tables": {place: (content, place not in self._private) for place, content in self._checksums.items()},
            "inputs": self._files,
            "declared": list(self._inputs.files.values()),
            "records": [job.record for job in extension_jobs],
            "sources": {name: checksum(path) for name, path in sources().items() if name not in self._private},
            "built_in": any(name in CLAIMS.own for name in self._config.claims),
            "authors": self._config.authors,
            "blind": self._config.blind,
        }
        return Job("artifact", "artifact", arguments | self._heading, ["artifact.zip"])

    def _shipped_config(self, given: Mapping[str, Any]) -> str:
        """What, laid over the default config, gives this run on any machine."""
        plain = {key: value for key, value in json.loads(json.dumps(given)).items() if key not in _NOT_OF_THE_STUDY}
        plain["populations"] = {name: law for name, law in plain["populations"].items() if name in self._used}
        plain["checks"] = {claim: plain["checks"].get(claim, []) for claim in self._config.claims}
        plain |= self._inputs.config_entries()
        plain["hunts"] = [hunt for hunt in plain["hunts"] if self._config.runs("hunts", hunt["claim"])]
        for name, (place, _) in self._own.items():
            plain["populations"][name] |= {"path": place, "sha256": self._checksums[place]}
        return yaml.safe_dump(plain, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100)


def _rechecks_private_outcomes(job: Job) -> bool:
    """No proof file can hide them: its losses tell their labels and their order, and its formula may hold values."""
    if job.script != "recheck":
        return False
    (search,) = job.upstream
    return any(call["population"] and call["population"]["private"] for call in search.arguments["calls"])


def _is_copy(place: str, path: str) -> bool:
    return Path(place).is_relative_to(INPUTS) and Path(place).resolve() != Path(path).resolve()


def _copy(place: str, path: str) -> Job:
    name = place.removeprefix("results/")
    return Job("copy_input", name, {"source": path, "content": checksum(path)}, [name], sources=[path])


def _cost(jobs: list[Job]) -> dict[str, float]:
    """Of making these from nothing."""
    needed = with_upstream(jobs)
    seconds = sum(durations.START + job.seconds for job in needed)
    return {"seconds": round(seconds), "megabytes": max((job.megabytes for job in needed), default=0)}
