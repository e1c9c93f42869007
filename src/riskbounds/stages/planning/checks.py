"""Which variants of which claim are judged in which cell, and the job that does it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from riskbounds.samples.problem import usual_models
from riskbounds.stages.config.schema import Check, Config, ExampleCheck, Experiment
from riskbounds.stages.planning import durations, memory
from riskbounds.stages.planning.cells import Cells, PlannedCell
from riskbounds.stages.planning.job import Job
from riskbounds.statistics.catalogue import MODULES
from riskbounds.support.options import Refused
from riskbounds.support.ranges import is_range
from riskbounds.verdicts.claim import Claim
from riskbounds.verdicts.needs import Needs
from riskbounds.verdicts.rows import control_label

_USUAL_DELTA = 0.05
_ALL_TABLES = ("erm", "penalty")

Trial = dict[str, Any]


@dataclass
class _Judged:
    """One cell of one claim, or one example at one size."""

    source: dict[str, Any]
    exact: bool
    """Whether it surely needs no replicates."""
    cell: PlannedCell | None = None
    reads: list[str] = field(default_factory=list)
    """Keys of the cell's ``files``."""
    trials: dict[str, Trial] = field(default_factory=dict)


class Trials:
    """The claim's own checks, and the theorem on every experiment. A trial that is asked for twice is run once."""

    def __init__(self, claim: Claim, config: Config, cells: Cells) -> None:
        self._claim, self._config, self._cells = claim, config, cells
        self._megabytes, self._seconds = memory.verdict_megabytes(1, 1, False), 0.1
        self._judged: dict[object, _Judged] = {}
        self.silent: dict[str, None] = {}
        """The settings among its own checks of which it says nothing."""
        for index, check in enumerate(config.checks.get(claim.name, [])):
            if isinstance(check, ExampleCheck):
                example = {"example": check.example.name, "options": check.example.model_dump()}
                for n in check.n:
                    self._megabytes = max(self._megabytes, memory.example_megabytes(n))
                    self._seconds += durations.example_seconds(n)
                    self._add((check.example, n), _Judged(example | {"n": n}, True), _variants(claim, check), [1])
            else:
                self._add_cells(check, _variants(claim, check), "checks", claim.name, index)
        for index, experiment in enumerate(config.experiments if claim.everywhere else []):
            if experiment.judged:
                self._add_cells(experiment, _variants(claim, Check()), "experiments", index)
        self.sampled = sum(len(one.trials) for one in self._judged.values() if not one.exact)
        """How many of them may rest on replicates."""

    def job(self, level: float) -> Job:
        """Once the stages' jobs are made."""
        name, module, judged = self._claim.name, self._claim.function.__module__, self._judged.values()
        cells = [{"source": _source(one), "trials": list(one.trials.values()), "exact": one.exact} for one in judged]
        return Job(
            "verdicts",
            f"verdicts/{name}",
            {"module": module, "claim": name, "level": level, "cells": cells},
            [f"verdicts/{name}.parquet", f"figures/{name}.csv", f"curves/{name}.parquet", f"figures/{name}.curves.csv"],
            [module, *MODULES, *(name for one in judged if one.cell for name in one.cell.pair.modules)],
            megabytes=self._megabytes,
            seconds=self._seconds,
        )

    def _add_cells(self, experiment: Experiment, variants: list[Trial], *key: str | int) -> None:
        claim, needs = self._claim, self._claim.needs
        shared = {name: getattr(self._config, name) for name in ("seed", "enumerate_up_to", "vc_constant")}
        for cell in self._cells.of(experiment, *key):
            if claim.on and not cell.pair.on_law.is_of(claim.on):
                self.silent |= {cell.pair.name: None} if isinstance(experiment, Check) else {}
                continue
            source = cell.key | cell.effort | shared | {"law": cell.law.recipe}
            if needs.certificates:
                self._add_cost(cell, cell.replicates, *key)
                self._add_certified(cell, source, variants, *key)
                continue
            enumerated = _is_enumerated(needs, cell)
            self._add_cost(cell, 1 if enumerated else cell.replicates, *key)
            tables = _tables_to_read(needs, cell)
            if tables or needs.rule:
                cell.tabulated = True
            # A claim that may ask for anything may need replicates even where the samples can be enumerated.
            exact = enumerated and needs.tables is not None
            models = [None] if claim.whole_list else usual_models(experiment.k, cell.models)
            self._add(cell, _Judged(source, exact, cell, tables), variants, models)

    def _add_cost(self, cell: PlannedCell, replicates: int, *key: str | int) -> None:
        claim = self._claim
        needed = memory.verdict_megabytes(replicates, cell.models, claim.whole_list)
        if needed > self._cells.megabytes:
            allowed = f"{claim.name} needs about {needed / 1000:,.2f} GB of memory; lower max_k or replicates"
            raise Refused([*key, "n"], cell.n, allowed)
        self._megabytes = max(self._megabytes, needed)
        self._seconds += durations.verdict_seconds(replicates * cell.models, claim.whole_list)

    def _add_certified(self, cell: PlannedCell, source: dict[str, Any], variants: list[Trial], *key: str | int) -> None:
        """Each δ gives other bounds, and may give other classifiers. The class is bound anew within each sample."""
        source = source | {"family": cell.pair.unbound, "enumerate_up_to": 0, "absolute": False}
        for variant in variants:
            if is_range(delta := variant["arguments"].setdefault("delta", _USUAL_DELTA)):
                raise Refused([*key, "at", "delta"], delta, "each δ needs its own certificates; give a list of values")
            if not cell.family.countable or cell.n < 2:
                allowed = "certificates need a class that can be counted, and n ≥ 2"
                raise Refused([*key, "family"], str(cell.family), allowed)
            cell.deltas.append(delta)
            self._add((cell, delta), _Judged(source, False, cell, [f"certificate.delta{delta}"]), [variant], [1])

    def _add(self, key: object, judged: _Judged, variants: list[Trial], models: list[Any]) -> None:
        trials = self._judged.setdefault(key, judged).trials
        for k, variant in product(models, variants):
            statement = self._claim.errata[variant["twin"]] if variant["variant"] == "as_printed" else self._claim
            self._seconds += durations.CURVE_SECONDS * bool(statement.curve(variant["arguments"]))
            trials[json.dumps([k, variant], sort_keys=True)] = variant | {"k": k}


def _possible_tables(needs: Needs) -> list[str]:
    """The stages whose tables a claim may read."""
    return list(_ALL_TABLES if needs.tables is None else needs.tables)


def _is_enumerated(needs: Needs, cell: PlannedCell) -> bool:
    """Whether all samples of the cell can be gone through, with their signs if the claim may ask for Rₙ."""
    with_signs = "penalty" in _possible_tables(needs)
    return cell.surely_exact[with_signs]


def _tables_to_read(needs: Needs, cell: PlannedCell) -> list[str]:
    """The stages that a claim waits for in this cell. What their tables lack, its job works out for itself."""
    if _is_enumerated(needs, cell):
        return []
    is_small = cell.surely_exact[False]
    if needs.tables is None and is_small and not cell.tabulated:
        return []  # a claim seldom asks for Rₙ of a small law, so no stage is run for that alone
    tables = _possible_tables(needs)
    if cell.binary:
        return tables
    # With other losses, the fits take one product of matrices.
    return ["penalty"] if tables and cell.tabulated else []


def _source(judged: _Judged) -> dict[str, Any]:
    """What the script needs to rebuild the cell."""
    if not (cell := judged.cell):
        return judged.source
    family = judged.source["family"] if cell.pair.unbound is judged.source["family"] else cell.pair.recipe
    return judged.source | {"family": family, "files": {key.partition(".")[0]: cell.files[key] for key in judged.reads}}


def _variants(claim: Claim, check: Check) -> list[Trial]:
    printed = (
        {
            "variant": "as_printed",
            "twin": name,
            "arguments": {x: at[x] for x in at if x in claim.errata[name].free_variables},
        }
        for name, at in product(check.as_printed, list(_free_values(check)))
    )
    return [*_with_constants(check), *printed]


def _free_values(check: Check) -> Iterator[dict[str, Any]]:
    return (dict(zip(check.at, values, strict=True)) for values in product(*check.at.values()))


def _with_constants(check: Check) -> Iterator[Trial]:
    for at in _free_values(check):
        yield {"variant": "theorem", "twin": "", "arguments": at}
        for constants in check.control:
            yield {"variant": "control", "twin": control_label(constants), "arguments": at | constants}
