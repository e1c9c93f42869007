"""The jobs that call ``rb.prove``, ``rb.evaluate``, ``rb.worst`` and ``rb.minimax``, their rechecks and figures."""

from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from math import inf
from typing import Any, NamedTuple

from riskbounds.families.base import Family
from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.stages.config.calls import Call, Curves
from riskbounds.stages.config.free_values import FreeValuesConfig
from riskbounds.stages.config.schema import Config, Experiment
from riskbounds.stages.planning import durations
from riskbounds.stages.planning.cells import Cells, Pair, PlannedCell
from riskbounds.stages.planning.figures import OVERVIEW_FILES, figure_job
from riskbounds.stages.planning.job import Job
from riskbounds.stages.planning.looks import Looks
from riskbounds.stages.planning.populations import NamedLaw, load_law
from riskbounds.stages.planning.rechecks import recheck_job
from riskbounds.stages.planning.user_inputs import UserInputs
from riskbounds.stages.storage.models import family_modules, family_recipe, function_recipe
from riskbounds.statistics.catalogue import MODULES
from riskbounds.support.options import Refused

_SEARCH_MEGABYTES = 1000


class _Rehearsal(NamedTuple):
    """A call of ``rehearsal.rehearse_KIND``. That module is slow to import, and an idle run does not need it."""

    key: tuple[str, int]
    """The place of the entry in the config."""
    kind: str
    call: Call
    arguments: tuple[Any, ...]


class Calls:
    """Each job makes the calls of one function that stand under one name."""

    def __init__(self, config: Config, cells: Cells, inputs: UserInputs) -> None:
        self._config, self._cells, self._inputs = config, cells, inputs
        self._calls: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._imports: dict[str, list[str]] = defaultdict(list)
        self._seconds: dict[str, float] = defaultdict(float)
        self._megabytes: dict[str, int] = defaultdict(int)
        self._figures: dict[str, list[Curves]] = defaultdict(list)
        self._rehearsals: dict[str, list[_Rehearsal]] = defaultdict(list)
        for i, proof in enumerate(config.proofs):
            for claim in (name for name in proof.claim if config.runs("proofs", name)):
                module, job = CLAIMS[claim].function.__module__, f"proofs/{proof.name or proof.claim[0]}"
                own: dict[str, Any] = {"claim": [module, claim]}
                own |= {"constants": proof.constants, "as_printed": proof.as_printed}
                own |= {"best_constant": proof.best_constant, "tolerance": proof.tolerance}
                self._add_search(job, proof, own, module)
                statement = CLAIMS[claim].errata[proof.as_printed] if proof.as_printed else CLAIMS[claim]
                self._rehearsals[job].append(_Rehearsal(("proofs", i), "proof", proof, (statement, proof.constants)))
        shown = {i: one for i, one in enumerate(config.quantities) if self._is_wanted(one.name)}
        level = config.level / max(sum(bool(one.evaluate) for one in shown.values()), 1)
        for i, entry in shown.items():
            self._figures[entry.name].append(entry)
            try:
                self._add_curves(i, entry, level)
            except Refused as error:
                raise error.under("quantities", i) from None

    def proofs(self) -> list[Job]:
        """The last has the table of all."""
        searches = [self._search("prove", name) for name in self._calls if name.startswith("proofs/")]
        if not searches:
            return []
        rechecks = [recheck_job(search) for search in searches]
        joined = Job("join", "proofs", {"stage": "proofs", "tables": [job.output for job in rechecks]})
        return [*searches, *rechecks, joined]

    def quantities(self) -> Iterator[Job]:
        for name, entries in self._figures.items():
            kinds = [kind for kind in ("worst", "minimax") if f"{kind}/{name}" in self._calls]
            searches = [self._search(kind, f"{kind}/{name}") for kind in kinds]
            jobs = [*self._evaluations(f"evaluate/{name}"), *map(recheck_job, searches)]
            yield from (*searches, *jobs)
            arguments = {
                "tables": [job.output for job in jobs],
                "dashed": [curve for entry in entries for curve in entry.dashed],
                "look": Looks(self._config).of(name)["look"],
            } | {key: _first(entries, key) for key in ("title", "beside", "caption", "axis", "rate", "points_needed")}
            if arguments["beside"] not in self._config.all_claims:
                arguments["beside"] = None
            yield figure_job(f"figures/{name}", "quantities", arguments, OVERVIEW_FILES, durations.drawing_seconds(2))

    def rehearse(self, job: Job) -> None:
        """Raise ``Refused`` if the job would meet a limit. This takes time, so it is for a job that is about to run."""
        for key, kind, call, arguments in self._rehearsals.pop(job.name, []):
            rehearse = getattr(import_module("riskbounds.stages.planning.rehearsal"), f"rehearse_{kind}")
            try:
                rehearse(call, self._argument(call.population), *arguments)
            except Refused as error:
                raise error.under(*key) from None

    def _is_wanted(self, name: str) -> bool:
        """A figure that stands beside a claim goes with it."""
        beside = _first([one for one in self._config.quantities if one.name == name], "beside")
        return beside is None or self._config.runs("quantities", beside)

    def _add_curves(self, index: int, entry: Curves, level: float) -> None:
        config, key = self._config, ("quantities", index)
        if entry.evaluate:
            functions = {curve: function_recipe(one) for curve, one in entry.evaluate.items()}
            own = {name: getattr(config, name) for name in ("seed", "draws", "enumerate_up_to", "vc_constant")}
            own |= {"quantities": functions, "replicates": entry.replicates or config.replicates, "level": level}
            own["whole_list"] = entry.whole_list
            job = f"evaluate/{entry.name}"
            self._add(job, entry, own, *(module for module, _ in functions.values()))
            for cell in self._checked_cells(entry):
                self._seconds[job] += cell.replicates * (len(functions) * cell.seconds("erm") + cell.seconds("penalty"))
                self._megabytes[job] = max(self._megabytes[job], cell.megabytes)
        for curve, function in entry.worst.items():
            own = {"curve": curve, "quantity": function_recipe(function), "tolerance": entry.tolerance}
            own["whole_list"] = entry.whole_list
            self._add_search(f"worst/{entry.name}", entry, own, function.__module__)
            self._rehearsals[f"worst/{entry.name}"].append(
                _Rehearsal(key, "worst", entry, (function, entry.whole_list))
            )
        for curve, decision in entry.minimax.items():
            own = {"curve": curve, "actions": decision.actions, "loss": None, "tolerance": entry.tolerance}
            own["at"] = {name: listed for name, listed in entry.at.items() if name in decision.arguments}
            imports = []
            if isinstance(decision.actions, Family):
                own["actions"] = family_recipe(decision.actions)
                imports += family_modules(decision.actions)
            if decision.loss:
                own["loss"] = function_recipe(decision.loss)
                imports.append(decision.loss.__module__)
            self._add_search(f"minimax/{entry.name}", entry, own, *imports)
            self._rehearsals[f"minimax/{entry.name}"].append(_Rehearsal(key, "minimax", entry, (decision,)))

    def _checked_cells(self, entry: Curves) -> list[PlannedCell]:
        """As those of an experiment are, though they share no files with one."""
        law = self._law(entry.population)
        alike = Experiment.model_construct(
            population=law.name, family=entry.family, n=entry.n, replicates=entry.replicates
        )
        pair = Pair(law, alike, self._config.seed, [])
        return [PlannedCell(self._config, alike, pair, n, self._cells.megabytes) for n in entry.n]

    def _add_search(self, job: str, call: Call, own: dict[str, Any], *imports: str) -> None:
        budget = {"evaluations": call.evaluations} if call.evaluations else {}
        self._add(job, call, own | budget | {"realizable": call.realizable}, *imports)
        if call.where:
            self._calls[job][-1]["where"] = function_recipe(call.where)
            self._imports[job].append(call.where.__module__)
        attempts = durations.ATTEMPTS_FOR_A_CONSTANT if own.get("best_constant") else 1
        seconds = min(durations.SEARCH_SECONDS, (call.evaluations or inf) * durations.EVALUATION_SECONDS)
        self._seconds[job] += attempts * len(call.n) * seconds
        self._megabytes[job] = min(_SEARCH_MEGABYTES, self._cells.megabytes)

    def _add(self, job: str, call: Call, own: dict[str, Any], *imports: str) -> None:
        population = self._described(call.population)
        shared: dict[str, Any] = {"population": population}
        shared["family"] = family_recipe(call.family)
        shared |= {key: getattr(call, key) for key in ("label", "n", "k")}
        shared |= {} if job.startswith("minimax/") else {"at": call.at, "absolute": self._config.absolute}
        self._calls[job].append(shared | own)
        self._imports[job] += [*imports, *family_modules(call.family)]
        if population and "law" in population:
            self._imports[job].append(population["law"]["module"])

    def _described(self, population: Any) -> dict[str, Any] | None:
        """In plain data, from which the job rebuilds it."""
        if population is None:
            return None
        definition = self._config.definition(population)
        name = population if isinstance(population, str) else definition.kind
        described = {"name": name, "private": self._inputs.is_private(definition)}
        if isinstance(definition, FreeValuesConfig):
            return described | {"free_values": definition.as_argument()}
        return described | {"law": self._law(population).recipe}

    def _argument(self, population: Any) -> Any:
        """As ``rb.prove`` takes it."""
        definition = self._config.definition(population)
        if isinstance(definition, FreeValuesConfig):
            return definition.as_argument()
        return None if population is None else self._law(population).population

    def _law(self, given: Any) -> NamedLaw:
        return self._cells.law(given) if isinstance(given, str) else load_law(given.kind, given)

    def _evaluations(self, name: str) -> list[Job]:
        """The job of this name, if there is one."""
        if name not in self._calls:
            return []
        return [self._job("evaluate", name, [f"{name}.parquet", f"{name}.csv"])]

    def _search(self, script: str, name: str) -> Job:
        return self._job(script, name, [f"unchecked/{name}.parquet", f"{name}.proof.json"])

    def _job(self, script: str, name: str, writes: list[str]) -> Job:
        imports = [*self._imports[name], *MODULES]
        costs: dict[str, Any] = {"megabytes": self._megabytes[name], "seconds": self._seconds[name]}
        return Job(script, name, {"calls": self._calls[name]}, writes, imports, **costs)


def _first(entries: list[Curves], key: str) -> Any:
    """What bears on a whole figure need stand in only one of its entries."""
    return next((value for entry in entries if (value := getattr(entry, key)) is not None), None)
