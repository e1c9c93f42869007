"""Every job of a study, and what each target asks for. It follows from the config alone."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.reporting.artifact.undeclared import refuse_undeclared
from riskbounds.stages.config.schema import parse
from riskbounds.stages.planning import memory
from riskbounds.stages.planning.calls import Calls
from riskbounds.stages.planning.cells import Cells, Pair
from riskbounds.stages.planning.checks import Trials
from riskbounds.stages.planning.documents import Documents
from riskbounds.stages.planning.figures import claim_figure, comparison_figures, overview_figures
from riskbounds.stages.planning.gates import gate_after, require_controls
from riskbounds.stages.planning.hunts import hunt_jobs
from riskbounds.stages.planning.job import Job, with_upstream
from riskbounds.stages.planning.rechecks import rechecks_of
from riskbounds.stages.planning.tables import table_jobs
from riskbounds.stages.planning.user_inputs import UserInputs
from riskbounds.support.tracking.watching import watching

_STAGES = {"data": "data", "erm": "data erm", "penalty": "data penalty", "selection": "data erm penalty selection"}
"""The folders under ``results/`` that each of these targets brings up to date."""
_FILES = "requested-files"
"""The target that the results make up which a command names by their paths. No claim can have this name."""
_WHERE = {
    "hunt": ("The hunts' figures are in", "figures"),
    "proofs": ("The proofs are in", "proofs.parquet"),
    "quantities": ("The figures are in", "figures"),
    "verdicts": ("The verdicts are in", "verdicts.parquet"),
    "figures": ("The figures are in", "figures"),
    "report": ("The report is", "report.html"),
    "artifact": ("The artifact is", "artifact.zip"),
} | {stage: ("The tables are in", stage) for stage in _STAGES}


class Plan:
    """Raises ``Refused`` for a config that cannot run."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        with watching(bool(given["extensions"])) as watch:
            self.config = config = parse(given)
        self._read_on_import, self._inputs = watch.states, UserInputs(config)
        self.megabytes = int(config.memory_gb * 1000) if config.memory_gb else memory.machine_megabytes()
        cells = Cells(config, self.megabytes)
        shown = {cell: one for i, one in enumerate(config.experiments) for cell in cells.of(one, "experiments", i)}
        trials = {name: Trials(CLAIMS[name], config, cells) for name in config.claims}
        tables = list(table_jobs(config, cells))
        level = config.level / max(sum(one.sampled for one in trials.values()), 1)  # split evenly among the trials
        verdicts = {name: one.job(level) for name, one in trials.items()}
        every = {"stage": "verdicts", "tables": [job.output for job in verdicts.values()]}
        joined = [Job("join", "verdicts", every)] if verdicts else []
        drawings = {name: claim_figure(name, job, config, cells) for name, job in verdicts.items()}
        overviews = [*overview_figures(config, [cell for cell in shown if shown[cell].judged], verdicts)]
        overviews += comparison_figures(config, [cell for cell in shown if cell.rules])
        hunts = hunt_jobs(config, self._inputs.extensions, self.megabytes)
        self.calls = calls = Calls(config, cells, self._inputs)
        proofs, quantities = calls.proofs(), list(calls.quantities())
        results = [*verdicts.values(), *joined, *drawings.values(), *overviews, *hunts, *proofs, *quantities]
        self._left_out = _left_out(list(dict.fromkeys(cell.pair for cell in shown)), trials)
        documents = Documents(given, config, self._inputs, {job.name: job for job in results}, self._left_out)
        report = [*results, *documents.copies, documents.tables, documents.report]

        self._targets = {name: [job for job in tables if job.script in own.split()] for name, own in _STAGES.items()}
        for name, job in verdicts.items():
            self._add_gated(name, [job, drawings[name], *joined * (len(verdicts) == 1)])
        self._add_gated("hunt", [*hunts, *(job for job in documents.copies if hunts and job.name.endswith(".py"))])
        self._add_gated("proofs", proofs)
        self._add_gated("quantities", quantities)
        later = {"verdicts": [*verdicts.values(), *joined], "figures": results, "report": report}
        for name, jobs in (later | {"artifact": [*report, documents.artifact]}).items():
            self._add_gated(name, jobs)
            self._targets[name] += self._targets["selection"]
        self.jobs = {job.name: job for job in with_upstream(job for own in self._targets.values() for job in own)}

    def target(self, name: str) -> list[Job]:
        """The jobs of a target. Raises ``Refused`` or ``Failure`` for what stands in the way of this one alone."""
        jobs = self._targets[name]
        for job in jobs:
            if job.kind == "gate":
                require_controls(job, self.config)
            elif job.kind == "artifact":
                self._inputs.check()
                refuse_undeclared(self._read_on_import, job.arguments["declared"])
        return jobs

    def gate_for_files(self, paths: Collection[str]) -> list[str]:
        """Plan a gate for results that are asked for by their paths, and return its file, if they need one."""
        asked = [job for job in self.jobs.values() if not set(job.outputs).isdisjoint(paths)]
        self._add_gated(_FILES, [*asked, *rechecks_of(asked, self.jobs.values())])
        gates = [job for job in self.target(_FILES) if job.name == f"gate/{_FILES}"]
        self.jobs |= {job.name: job for job in gates}
        return [str(job.output) for job in gates]

    def warnings(self) -> list[str]:
        """Of parts of the config that have no effect."""
        config, claims = self.config, self.config.claims
        hunts = [hunt.title for hunt in config.hunts if not config.runs("hunts", hunt.claim)]
        unused = [f"the hunts {', '.join(hunts)}"] * bool(hunts)
        unproved = [name for proof in config.proofs for name in proof.claim if not config.runs("proofs", name)]
        unused += [f"the proofs of {', '.join(dict.fromkeys(unproved))}"] * bool(unproved)
        figures = [one.name for one in config.quantities if f"figures/{one.name}" not in self.jobs]
        unused += [f"the quantities {', '.join(dict.fromkeys(figures))}"] * bool(figures)
        unchecked = [name for name, checks in config.checks.items() if checks and name not in claims]
        unused += [f"the checks of {', '.join(unchecked)}"] * bool(unchecked)
        lines = [f"Left out, as their claims are not among `claims`: {'; '.join(unused)}."] * bool(unused)
        if undrawn := [name for name in config.figures if name != "all" and f"figures/{name}" not in self.jobs]:
            lines.append(f"Nothing in this config gives the figures {', '.join(undrawn)}.")
        hunted = {hunt.claim for hunt in config.hunts}.union(*(proof.claim for proof in config.proofs))
        if idle := [one for one in claims if not (self.jobs[f"verdicts/{one}"].arguments["cells"] or one in hunted)]:
            lines.append(f"No experiment or check bears on {', '.join(idle)}.")
        return lines + self._left_out

    def _add_gated(self, target: str, jobs: list[Job]) -> None:
        self._targets[target] = [*jobs, *gate_after(target, jobs, self.config)]


def _left_out(pairs: list[Pair], trials: dict[str, Trials]) -> list[str]:
    """What the run does not do for settings other than classification. ``pairs`` are those of the experiments."""
    lines = [f"{name} says nothing of {', '.join(one.silent)}." for name, one in trials.items() if one.silent]
    if real := [pair.name for pair in pairs if pair.learns and not pair.on_law.binary]:
        lines.append(f"The VC penalty and the overviews other than srm are about 0-1 loss, and omit {', '.join(real)}.")
    if variables := [pair.law.name for pair in pairs if not pair.learns]:
        lines.append(f"Claims are judged on {', '.join(variables)}, but without a family nothing is fitted there.")
    return lines


def whereabouts(target: str) -> tuple[str, Path]:
    """The words that lead to a target's result, and its path."""
    words, name = _WHERE.get(target, ("The figure is", f"figures/{target}.pdf"))
    return words, Path("results", name)
