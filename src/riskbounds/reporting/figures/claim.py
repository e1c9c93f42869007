"""The figures of one claim: its lead figure, for one column of a paper and for two, and the grid of all its cells."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from riskbounds.reporting.figures import svg
from riskbounds.reporting.figures.cells import PanelGrid
from riskbounds.reporting.figures.lead import Evidence, Lead
from riskbounds.reporting.figures.sheet import Look, Sheet, sheet
from riskbounds.reporting.figures.style import ONE_COLUMN, TWO_COLUMNS
from riskbounds.reporting.report.latex import tabular
from riskbounds.reporting.report.tables import cells
from riskbounds.reporting.words import Labels, Row, with_settings
from riskbounds.stages.storage import store
from riskbounds.support.files import write_bytes
from riskbounds.verdicts.summary import of_variant, with_points


def run(
    output: list[str],
    verdicts: str,
    curves: str,
    leads: list[str],
    left: str,
    right: str,
    labels: Labels,
    look: dict[str, Any],
    tables: list[dict[str, Any]],
) -> None:
    """``leads`` are the modules to try for the lead figure."""
    pdf, png, narrow, wide, lead_csv, cells_pdf, cells_png, cells_tex, for_report = output
    points = store.read_table(curves, "curves").to_pylist()
    rows = with_points(store.read_table(verdicts, "verdicts").to_pylist(), points)
    rows, style = [row | {"right_name": right} for row in with_settings(rows, labels)], Look(**look)
    lead = choose(rows, leads, left, style, tables)
    with sheet(lead.panels, style) as page:
        page.arrange(ONE_COLUMN).save(narrow)
        if style.width:
            page.arrange(style.width).save(pdf)
        else:
            write_bytes(pdf, Path(narrow).read_bytes())
        page.save(png)
        alone = svg.pictures(page.arrange(ONE_COLUMN)) if len(lead.panels) == 1 else None
        page.arrange(TWO_COLUMNS).save(wide)
        pictures = {"lead": alone or svg.pictures(page)}
        store.write_rows(lead_csv, ["panel", "curve", "x", "y"], _points(page))
    write_bytes(cells_tex, tabular(cells(rows)).encode())
    grid = PanelGrid(rows, style.font_size)
    with sheet([grid if rows else _nothing], style._replace(height=None), grid.height) as page:
        page.arrange(TWO_COLUMNS).save(cells_pdf, cells_png)
        pictures["cells"] = svg.pictures(page)
    svg.write(for_report, pictures=pictures, caption=lead.caption, finding=lead.finding)


def choose(rows: list[Row], leads: list[str], left: str, look: Look, tables: list[dict[str, Any]]) -> Lead:
    shown = of_variant(rows, "theorem")
    if look.settings:
        shown = [row for name in look.settings for row in shown if row["setting"] == name]
    if not shown:
        return Lead([_nothing], "")
    evidence = Evidence(shown, left, bool(look.settings), tables)
    return next(filter(None, (import_module(module).lead(evidence) for module in leads)))


def _nothing(axes: Axes) -> None:
    axes.set(xticks=[], yticks=[], frame_on=False, title="The claim asserts nothing in these settings.")


def _points(page: Sheet) -> Iterator[list[Any]]:
    """Of each curve that has a name."""
    for place, axes in enumerate(page.axes, 1):
        for line in axes.lines:
            if not (name := str(line.get_label())).startswith("_child") and line.get_transform() == axes.transData:
                points = np.asarray(line.get_xydata()).tolist()
                yield from ([place, name, x, y] for x, y in points if not np.isnan(y))
