"""The look that all figures share, and saving them so that the same table gives the same bytes."""

from collections.abc import Callable, Sequence
from pathlib import Path

import matplotlib.style
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from riskbounds.stages.files import replacing

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, SKY, GREEN, ORANGE, RED, PURPLE = "#0072B2", "#56B4E9", "#009E73", "#E69F00", "#D55E00", "#CC79A7"
GREY, PALE = "#555555", "#E4E4E4"

_STYLE = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
}
_UNDATED = {"pdf": {"CreationDate": None, "Creator": None, "Producer": None}, "png": {"Software": None}}
_TEXT = dict.fromkeys(["population", "family", "feature"], str)


def draw_panels(
    table: str,
    outputs: Sequence[str],
    panel: Callable[[Axes, pd.DataFrame], None],
    title: str,
    per_n: bool = False,
    columns: int = 2,
    height: float = 2.5,
) -> None:
    """A panel for each population and family, and if asked each n, with one title and one legend."""
    frame = pd.read_csv(table, converters=_TEXT, float_precision="round_trip")
    groups = frame.groupby(["population", "family", *["n"] * per_n], sort=False)
    columns = min(columns, len(groups))
    rows = -(-len(groups) // columns)
    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure(figsize=(7, 0.9 + height * rows), layout="constrained")
        figure.suptitle(title.replace("CONVENTION", frame["convention"].iloc[0]), fontsize=9.5)
        legend: dict[str, Artist] = {}
        for place, ((population, family, *n), group) in enumerate(groups, start=1):
            axes = figure.add_subplot(rows, columns, place)
            heading = f"{family} on {population}" + "".join(f", n = {size:,}" for size in n)
            axes.set_title(heading, loc="left", parse_math=False)
            panel(axes, group)
            handles, labels = axes.get_legend_handles_labels()
            legend |= dict(zip(labels, handles, strict=True))
        figure.legend(legend.values(), legend.keys(), loc="outside lower center", ncols=3, markerscale=1.2)
        for output in outputs:
            kind = Path(output).suffix[1:]
            with replacing(output) as draft:
                figure.savefig(draft, format=kind, metadata=_UNDATED[kind])
