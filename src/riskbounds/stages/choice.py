"""Let the rules of a comparison choose on every sample. This stage never sees the population."""

from collections.abc import Iterator
from typing import Any

from riskbounds.selection.catalogue import as_rule
from riskbounds.selection.seen import TrainingSet
from riskbounds.stages.storage import store
from riskbounds.stages.storage.models import load_family
from riskbounds.stages.storage.samples import Group, write_for_samples
from riskbounds.statistics.rademacher import Rademacher
from riskbounds.support.seeds import generator

_COLUMNS = ["replicate", "rademacher", "rademacher_stderr", "draws", "convention"]


def run(output: str, penalties: str, family: dict[str, Any], seed: int, vc_constant: float, **given: Any) -> None:
    fitted = load_family(family)

    def rows(group: Group, n: int, models: int, draws: int, rules: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        by_label = {str(rule): rule for rule in map(as_rule, rules)}
        grids = store.grids([penalties], "penalty", n, _COLUMNS)
        r = next(grid for grid in grids if grid.pop("replicate")[0, 0] == group[0][0])
        for (replicate, X, y), mean, stderr, drawn, convention in zip(group, *r.values(), strict=True):
            sample = TrainingSet(
                fitted, X, y, models, draws, vc_constant, Rademacher(mean, stderr, drawn[0], convention[0])
            )
            name = (given["key"]["population"], n, replicate)
            choices = [rule.choose(sample, generator(seed, "rule", label, *name)) for label, rule in by_label.items()]
            yield {
                "replicate": replicate,
                "rule": list(by_label),
                "k": [choice.k for choice in choices],
                "solver_calls": [choice.solver_calls for choice in choices],
            }

    write_for_samples(output, "choice", rows, **given)
