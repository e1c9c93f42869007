"""An overview: a panel for each setting, or for as many as fit one page."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.scale import FuncScale

from riskbounds.reporting.figures import svg
from riskbounds.reporting.figures.sheet import Look, sheet
from riskbounds.reporting.figures.style import ONE_COLUMN, TWO_COLUMNS
from riskbounds.reporting.words import Labels, setting_names
from riskbounds.support.spreadsheet import unguarded

_TEXT = dict.fromkeys(["population", "family", "feature"], str)


def read_groups(table: str, labels: Labels, also_by: Sequence[str] = ()) -> list[pd.DataFrame]:
    """The rows of each panel, with the name of their ``setting``."""
    frame = pd.read_csv(table, dtype=_TEXT, keep_default_na=False, na_values=[""])
    for name in frame.columns.intersection(list(_TEXT)):
        frame[name] = frame[name].map(unguarded, na_action="ignore")
    cells = list(zip(frame["population"], frame["family"], frame.get("n", [None] * len(frame)), strict=True))
    frame["setting"] = list(map(setting_names(cells, labels).get, cells))
    return [group for _, group in frame.groupby(["setting", *also_by], sort=False, dropna=False)]


def draw_panels(
    output: Sequence[str],
    groups: list[pd.DataFrame],
    panel: Callable[[Axes, pd.DataFrame], None],
    look: dict[str, Any],
    most: int = 6,
    columns: int = 2,
    height: float = 1.6,
) -> None:
    """The first groups, or those that the config picks. A third file is for the first alone, in a paper's column."""
    (pdf, png, *narrow, for_report), style = output, Look(**look)
    picked = [group for name in style.settings for group in groups if group["setting"].iloc[0] == name]
    panels = [partial(_titled, panel, group) for group in picked or groups[:most]]
    with sheet(panels, style, height, one_legend=True) as page:
        width = style.width or (TWO_COLUMNS if panels[1:] or columns == 1 else ONE_COLUMN)
        page.arrange(width, 0.94 * TWO_COLUMNS / columns).save(pdf, png)
        svg.write(for_report, pictures={"lead": svg.pictures(page)}, left_out=len(groups) - len(panels))
    for path in narrow:
        with sheet(panels[:1], style, height) as page:
            page.arrange(ONE_COLUMN).save(path)


def varied(groups: list[pd.DataFrame], column: str = "family") -> list[pd.DataFrame]:
    """In the same order, but with each kind of family, or each population, once before any comes again."""
    kinds = [group[column].iloc[0].partition("(")[0] for group in groups]
    return [groups[i] for i in sorted(range(len(groups)), key=lambda i: kinds[:i].count(kinds[i]))]


def _titled(panel: Callable[[Axes, pd.DataFrame], None], rows: pd.DataFrame, axes: Axes) -> None:
    first = rows.iloc[0]
    sample = f", n = {first['n']:,}" if "n" in rows and rows["n"].nunique() == 1 else ""
    axes.set_title(first["setting"] + sample + ", absolute Rₙ" * (first.get("convention") == "absolute"))
    panel(axes, rows)


def ratio_axis(axes: Axes, which: str, ratios: pd.Series) -> None:
    """A scale that opens up the ratios near 1, and still has room for 100."""
    low, high = np.nanmin([*ratios, 1]), np.nanmax([*ratios, 1.3])
    spread, undo = lambda r: np.arcsinh((r - 1) / 0.2), lambda s: 1 + 0.2 * np.sinh(s)
    limits = undo(spread(np.array([low, high])) + np.array([-0.2, 0.3]))
    ticks = [1, 1.2, 1.5, 2, 3, 5] if high < 4 else [1, 1.5, 3, 10, 30] if high < 40 else [1, 2, 10, 100, 1000]
    axes.set(**{f"{which}scale": FuncScale(None, (spread, undo))})
    getattr(axes, f"set_{which}ticks")(ticks, [f"{tick:,g}" for tick in ticks])
    axes.set(**{f"{which}lim": tuple(limits)})


def model_axis(axes: Axes, k: pd.Series) -> None:
    axes.set(xscale="log" if len(k) > 12 else "linear", xlabel="Model k")
    if len(k) <= 12:
        axes.set_xticks(k)


def model_name(rows: pd.DataFrame) -> str:
    """The model of these rows, and whether its VC dimension is exact or an upper bound."""
    first = rows.iloc[0]
    return f"k = {first['k']}: V {'=' if first['vc_exact'] else '≤'} {first['vc_dimension']:g}".replace("inf", "∞")


def own_legend(axes: Axes, handles: Sequence[Any], names: Sequence[str], corner: str) -> None:
    """Inside the axes, for what differs from panel to panel."""
    options: dict[str, Any] = {"borderpad": 0.1, "borderaxespad": 0.3, "handlelength": 1, "labelspacing": 0.15}
    axes.legend(handles, names, loc=corner, **options)  # type: ignore[call-overload]
