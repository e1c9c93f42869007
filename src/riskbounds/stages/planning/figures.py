"""The jobs of the figures. One works out a CSV file and another draws it, so restyling computes nothing."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.populations.table_config import TableConfig
from riskbounds.reporting.figures.captions import HUNT, OVERVIEWS
from riskbounds.selection.penalised import PENALISED
from riskbounds.stages.config.schema import Config, ExampleCheck, Experiment
from riskbounds.stages.planning import durations
from riskbounds.stages.planning.cells import Cells, PlannedCell
from riskbounds.stages.planning.job import Job
from riskbounds.stages.planning.looks import Looks
from riskbounds.verdicts.claim import Claim

PACKAGE = "riskbounds.reporting.figures"
_FOR_ANY_CLAIM = ["tail", "sides"]
"""The modules to try for a lead figure, after the claim's own."""
_CLAIM_FILES = """figures/{}.pdf figures/{}.png paper/{}.1col.pdf paper/{}.2col.pdf figures/{}.lead.csv
figures/{}.cells.pdf figures/{}.cells.png paper/{}.cells.tex pictures/{}.json"""
OVERVIEW_FILES = "figures/{}.pdf figures/{}.png paper/{}.1col.pdf pictures/{}.json"


def figure_job(name: str, module: str, arguments: dict[str, Any], files: str, seconds: float, *imports: str) -> Job:
    """It runs a module of ``reporting.figures``. A drawing's last file has its pictures for the report."""
    writes, module = files.replace("{}", name.partition("/")[2]).split(), f"{PACKAGE}.{module}"
    return Job("figure", name, {"module": module} | arguments, writes, [module, *imports], seconds=seconds)


def claim_figure(name: str, verdicts: Job, config: Config, cells: Cells) -> Job:
    claim = CLAIMS[name]
    arguments = {"verdicts": verdicts.output, "curves": verdicts.outputs[2], "left": claim.left, "right": claim.right}
    arguments |= Looks(config).of(name, [(*one.setting, n) for one in _entries(config, name) for n in one.n])
    leads = leads_of(claim)
    more = {"leads": leads, "tables": _selections(config, name, cells) if claim.needs.rule else []}
    return figure_job(f"figures/{name}", "claim", arguments | more, _CLAIM_FILES, durations.drawing_seconds(9), *leads)


def leads_of(claim: Claim) -> list[str]:
    """The modules to try for its lead figure, in order."""
    special = [f"leads.{claim.needs.lead}"] if claim.needs.lead else []
    return [f"{PACKAGE}.{module}" for module in (*special, *_FOR_ANY_CLAIM)]


def caption_of(figure: str) -> str:
    """For Snakemake's own report."""
    return HUNT if figure == "hunt" else OVERVIEWS[figure][1] if figure in OVERVIEWS else CLAIMS[figure].caption


def _entries(config: Config, claim: str) -> list[ExampleCheck | Experiment]:
    """The checks and experiments on which a claim is judged."""
    everywhere = [one for one in config.experiments if one.judged and CLAIMS[claim].everywhere]
    return [*config.checks.get(claim, []), *everywhere]


def _selections(config: Config, claim: str, cells: Cells) -> list[dict[str, Any]]:
    """The choices of the rules on the longest lists of models, or on all if the config picks among them."""
    series = [cells.of(one) for one in _entries(config, claim) if isinstance(one, Experiment)]
    series = [own for own in series if own[0].binary]
    if not (claim in config.figures and config.figures[claim].settings):
        series = sorted((own for own in series if own[1:] and own[-1].models > 1), key=lambda own: -own[-1].models)[:3]
    return [cell.key | {"files": cell.files["selection"][0]} for own in series for cell in own]


def overview_figures(config: Config, cells: list[PlannedCell], verdicts: dict[str, Job]) -> Iterator[Job]:
    """Of the experiments that are judged. All but that of structural risk minimisation are about 0-1 loss."""
    fitted, cells = [cell for cell in cells if cell.shown and cell.tabulated], [cell for cell in cells if cell.binary]
    shown = [cell for cell in cells if cell.shown]
    # A family's complexity is shown on the first population that it is used on.
    first = {cell.key["family"]: cell for cell in reversed(shown)}
    examples = [cell for cell in shown if first[cell.key["family"]] is cell]
    sizes = [cell for cell in cells if first[cell.key["family"]].law is cell.law]
    on_line = [cell for cell in shown if len(cell.law.features) == 1 and cell.family.storable]

    by_rule = {CLAIMS[name].needs.rule: job.output for name, job in verdicts.items()}
    judged = {rule: by_rule[rule] for rule in PENALISED if rule in by_rule}
    if judged:
        yield from _overview(config, "oracle", cells, lambda cell: _files(cell, "selection"), verdicts=judged)
    lists = [cell for cell in fitted if cell.models > 1] or fitted
    stages = ("erm", "penalty", "selection")
    yield from _overview(config, "srm", lists, lambda cell: _files(cell, *stages, zero_one=cell.binary))
    yield from _overview(config, "complexity", sizes, lambda cell: _files(cell, "penalty", shown=cell in examples))
    yield from _overview(config, "growth", examples, _recipes, seed=config.seed)
    yield from _overview(config, "classifier", on_line, _first_fit)


def comparison_figures(config: Config, cells: list[PlannedCell]) -> Iterator[Job]:
    """Of the experiments that name selection rules."""
    yield from _overview(config, "rules", cells, _choices)
    yield from _overview(config, "excess", cells, _choices, noise=_noises(config, cells))
    yield from _overview(config, "multiplier", cells, lambda cell: _files(cell, "erm", "penalty"))


def _overview(
    config: Config, name: str, cells: list[PlannedCell], source: Callable[[PlannedCell], dict[str, Any]], **options: Any
) -> Iterator[Job]:
    """A study that inherits nothing gets only the overviews that it names, and the comparison of its rules."""
    if not cells or not (config.inherit or name in (*config.figures, "rules", "excess")):
        return
    sources = [source(cell) for cell in cells]
    imports = [module for cell in cells for module in cell.pair.modules if "family" in sources[0]]
    seconds = durations.summary_seconds(name, [cell.replicates * cell.models for cell in cells])
    arguments = {"cells": sources, **options}
    yield (table := figure_job(f"summaries/{name}", f"{name}_table", arguments, "figures/{}.csv", seconds, *imports))
    table.megabytes = max(cell.megabytes for cell in cells)
    seconds = durations.drawing_seconds(min(len({cell.pair for cell in cells}), 12))
    looks = Looks(config).of(name, [(cell.law.name, str(cell.family), cell.n) for cell in cells])
    yield figure_job(f"figures/{name}", name, {"table": table.output} | looks, OVERVIEW_FILES, seconds)


def _files(cell: PlannedCell, *stages: str, **more: Any) -> dict[str, Any]:
    """A stage has a file for each batch, and selection has one in all."""
    files = {stage: cell.files[stage][0] if stage == "selection" else cell.files[stage] for stage in stages}
    return {"cell": cell.key} | files | more


def _recipes(cell: PlannedCell) -> dict[str, Any]:
    return {"key": cell.pair.key, "law": cell.law.recipe, "family": cell.pair.recipe}


def _first_fit(cell: PlannedCell) -> dict[str, Any]:
    firsts = {stage: cell.files[stage][0] for stage in ("data", "erm")}
    return _files(cell, "selection", family=cell.pair.recipe, feature=cell.law.features[0], **firsts)


def _choices(cell: PlannedCell) -> dict[str, Any]:
    return _files(cell, "selection", shown=cell.shown, theorems=[[str(rule), rule.theorem] for rule in cell.rules])


def _noises(config: Config, cells: list[PlannedCell]) -> list[dict[str, Any]]:
    """Shown cells form a group if they differ in noise alone. The noise of a law is its Bayes risk."""
    alike = defaultdict(list)
    for cell in cells:
        law = config.populations[cell.law.name]
        if cell.shown and not isinstance(law, TableConfig):
            alike[json.dumps([law.model_dump(exclude={"noise"}), cell.key["family"], cell.n])].append(cell)
    groups = {
        cell: f"{group[0].law.name} to {group[-1].law.name}" for group in alike.values() for cell in group if group[1:]
    }
    return [{"noise": cell.law.population.partition().bayes_risk, "group": groups.get(cell, "")} for cell in cells]
