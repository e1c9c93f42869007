"""The jobs of the stages: data for each population, and the others for each family on it, over all sample sizes."""

from collections.abc import Iterator
from typing import Any

from riskbounds.populations.outcomes import OnOutcomes
from riskbounds.stages.config.schema import Config
from riskbounds.stages.planning import durations
from riskbounds.stages.planning.cells import Cells, Pair, PlannedCell
from riskbounds.stages.planning.job import Job
from riskbounds.stages.planning.populations import NamedLaw


def table_jobs(config: Config, cells: Cells) -> Iterator[Job]:
    """Each cell is told of the files that hold its rows."""
    for name, law in cells.laws.items():
        used = [cell for cell in cells if cell.law is law and (cell.tabulated or cell.deltas)]
        size, pairs = cells.batch.get(name, config.batch), list(dict.fromkeys(cell.pair for cell in used))
        for number, first in enumerate(range(0, max((cell.replicates for cell in used), default=0), size)):
            batch = {cell: range(first, min(first + size, cell.replicates)) for cell in used if cell.replicates > first}
            yield (data := _data(config, law, number, batch))
            for pair in pairs:
                yield from _on_samples(config, pair, number, {c: batch[c] for c in batch if c.pair is pair}, data)
        for pair in pairs:
            if tabulated := [cell for cell in used if cell.pair is pair and cell.tabulated]:
                yield _selection(pair, tabulated)


def _data(config: Config, law: NamedLaw, number: int, batch: dict[PlannedCell, range]) -> Job:
    """A sample does not depend on which others are in its file, so one more size refits no other family."""
    longest = {cell.n: batch[cell] for cell in sorted(batch, key=lambda cell: (cell.n, cell.replicates))}
    job = Job(
        "data",
        f"data/{law.name}/batch{number}",
        {"law": law.recipe, "population": law.name, "features": len(law.features), "seed": config.seed}
        | {"binary": law.population.binary, "listed": isinstance(law.population, OnOutcomes)},
        imports=[law.module],
        own_arguments={"n": list(longest), "replicates": [[part.start, part.stop] for part in longest.values()]},
        megabytes=max(cell.megabytes for cell in batch),
        seconds=sum(len(part) * durations.data_seconds(n, len(law.features)) for n, part in longest.items()),
    )
    for cell in batch:
        cell.files.setdefault("data", []).append(job.output)
    return job


def _on_samples(config: Config, pair: Pair, number: int, batch: dict[PlannedCell, range], data: Job) -> Iterator[Job]:
    def job(
        script: str, cells: list[PlannedCell], imports: list[str], each: str, suffix: str = "", **arguments: Any
    ) -> Job:
        """``each`` names the arguments that have a value for each cell."""
        arguments = {"samples": data.output, "key": pair.key} | arguments
        arguments |= {name: [getattr(cell, name) for cell in cells] for name in ("n", *each.split())}
        arguments["replicates"] = [[batch[cell].start, batch[cell].stop] for cell in cells]
        made = Job(script, f"{script}/{pair.name}{suffix}.batch{number}", arguments, imports=imports)
        made.megabytes = max(cell.megabytes for cell in cells)
        made.seconds = sum(len(batch[cell]) * cell.seconds(script) for cell in cells)
        for cell in cells:
            cell.files.setdefault(script + suffix, []).append(made.output)
        return made

    seed, law, both, family_only = config.seed, pair.law.recipe, list(pair.modules), list(pair.modules[1:])
    if cells := [cell for cell in batch if cell.tabulated]:
        shared: dict[str, Any] = {"family": pair.recipe, "seed": seed, "vc_constant": config.vc_constant}
        yield job("erm", cells, both, "models", law=law, family=pair.recipe)
        if pair.on_law.binary:
            yield (penalty := job("penalty", cells, family_only, "models draws absolute", **shared))
        else:
            yield (penalty := job("penalty", cells, both, "models draws absolute", law=law, **shared))
        if cells := [cell for cell in cells if cell.rules]:
            rules = [[rule.recipe for rule in cell.rules] for cell in cells]
            imports = family_only + [rule.function.__module__ for cell in cells for rule in cell.rules]
            yield job("choice", cells, imports, "models draws", penalties=penalty.output, rules=rules, **shared)
    for delta in sorted({delta for cell in batch for delta in cell.deltas}):
        cells = [cell for cell in batch if delta in cell.deltas]
        yield job(
            "certificate", cells, both, "", f".delta{delta}", law=law, family=pair.unbound, delta=delta, seed=seed
        )


def _selection(pair: Pair, cells: list[PlannedCell]) -> Job:
    files = {stage: [cell.files.get(stage, []) for cell in cells] for stage in ("erm", "penalty", "choice")}
    job = Job("selection", f"selection/{pair.name}", {"key": pair.key, "n": [cell.n for cell in cells]} | files)
    job.megabytes = max(cell.megabytes for cell in cells)
    job.seconds = sum(durations.table_seconds(cell.replicates * cell.models) for cell in cells)
    for cell in cells:
        cell.files["selection"] = job.outputs
    return job
