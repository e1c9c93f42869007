"""The jobs of the figures. One works out a CSV file and another draws it, so restyling computes nothing."""

from collections.abc import Iterator
from typing import Any

from riskbounds.claims.oracle import ORACLE_INEQUALITIES
from riskbounds.pipeline.cells import Cell, family_recipe
from riskbounds.pipeline.job import Job


def plan_figures(cells: list[Cell]) -> Iterator[Job]:
    megabytes = max(cell.selection.megabytes for cell in cells)

    def figure(
        name: str, kind: str, sources: list[dict[str, Any]], loads: tuple[str, ...] = (), **options: str
    ) -> list[Job]:
        arguments = {"cells": sources, **options}
        table = Job(
            "summary",
            name,
            f"riskbounds.stages.{kind}_table",
            arguments,
            loads,
            suffixes=("csv",),
            megabytes=megabytes,
        )
        drawing = Job(
            "figures",
            name,
            f"riskbounds.figures.{kind}",
            {"table": table, **options},
            suffixes=("pdf", "png"),
            megabytes=megabytes,
        )
        return [table, drawing]

    for rule in ORACLE_INEQUALITIES:
        yield from figure(f"{rule}_oracle", "oracle", [_results(cell) for cell in cells], rule=rule)
    yield from figure("srm", "srm", [_results(cell) for cell in cells if cell.shown])
    if on_line := [cell for cell in cells if cell.shown and len(cell.features) == 1]:
        loads = tuple(type(cell.family).__module__ for cell in on_line)
        yield from figure("classifier", "classifier", [_first_fit(cell) for cell in on_line], loads)


def _results(cell: Cell) -> dict[str, Any]:
    return {"cell": cell.key, "erm": cell.erm, "penalty": cell.penalty, "selection": cell.selection}


def _first_fit(cell: Cell) -> dict[str, Any]:
    files = {"data": cell.data[0], "erm": cell.erm[0], "selection": cell.selection}
    return {"cell": cell.key, "family": family_recipe(cell.family), "feature": cell.features[0]} | files
