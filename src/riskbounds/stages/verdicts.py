"""Judge one claim in all its cells."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from riskbounds.lecture.examples import EXAMPLES
from riskbounds.samples.closed_form import AnyProblem
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.problem import Problem, options_of
from riskbounds.stages.storage import laws, store
from riskbounds.stages.storage.models import load_family
from riskbounds.stages.storage.verdicts import CURVE_SCHEMA, as_table, find_claim
from riskbounds.support.arrays import Floats
from riskbounds.support.files import Failure
from riskbounds.verdicts.claim import Claim
from riskbounds.verdicts.judge import Row
from riskbounds.verdicts.rows import curve_rows, finished, verdict_rows


def run(output: list[str], module: str, claim: str, level: float, cells: list[dict[str, Any]]) -> None:
    """``level`` is for each trial: one variant of the claim, on one model of one cell.

    The outputs are the verdicts as Parquet and as CSV, and so the curves.
    """
    judged, pair_of = find_claim(module, claim), cache(_pair)
    rows = [row for cell in cells for row in _rows(judged, level, _problems(cell["source"], pair_of), cell)]
    store.write_with_csv(as_table(finished(rows)), "verdicts", *output[:2])
    store.write_with_csv(as_table(curve_rows(rows), CURVE_SCHEMA), "curves", *output[2:])


def _rows(claim: Claim, level: float, of_model: Callable[[Any], AnyProblem], cell: dict[str, Any]) -> Iterator[Row]:
    """A cell that is ``exact`` has no share of the level."""
    for trial in cell["trials"]:
        problem = of_model(trial["k"])
        try:
            rows = verdict_rows(claim, problem, level, trial["variant"], trial["twin"], trial["arguments"])
        except Failure:
            raise
        except (ValueError, ArithmeticError) as error:
            raise Failure(f"{claim.name} cannot be judged for {problem}: {error}") from None
        assert not cell["exact"] or all(row["method"] == "exact" for row in rows)
        yield from rows
    for trial in cell["trials"]:
        of_model(trial["k"]).forget()


def _problems(cell: dict[str, Any], pair_of: Callable[[str], FamilyOnLaw]) -> Callable[[int | None], AnyProblem]:
    """For each k. They share the columns that they read, and work out for themselves what the tables lack."""
    if "example" in cell:
        return cache(lambda k: EXAMPLES[cell["example"]](**cell["options"]).problem(cell["n"]))
    pair, n = pair_of(json.dumps([cell["law"], cell["family"]])), cell["n"]

    @cache
    def stored(name: str) -> Floats | None:
        for stage, paths in cell["files"].items():
            if name in store.columns(paths[0]):
                return store.read_grid(paths[:1] if name == "best_risk" else paths, stage, n, [name])[name]
        return None

    return cache(lambda k: Problem(pair, n, k, cell["population"], stored=stored, **options_of(cell)))


def _pair(recipes: str) -> FamilyOnLaw:
    law, family = json.loads(recipes)
    return FamilyOnLaw(
        laws.load(law), load_family(family), load_family({key: family[key] for key in ("name", "options")})
    )
