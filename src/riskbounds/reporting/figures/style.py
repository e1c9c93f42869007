"""The look that all figures share, and saving them so that the same table gives the same bytes.

Labels are Unicode, as in Lₙ. Matplotlib's formulas would set a subscript below 7 points, and are slow.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from fontTools import subset
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, NullLocator
from numpy.typing import ArrayLike
from PIL import Image

from riskbounds.reporting.words import number
from riskbounds.support.files import replacing

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, SKY, GREEN, ORANGE, RED, PURPLE = "#0072B2", "#56B4E9", "#009E73", "#E69F00", "#D55E00", "#CC79A7"
GREY, PALE = "#555555", "#E4E4E4"
COLOURS = (BLUE, RED, GREEN, PURPLE, ORANGE, SKY)
MARKERS = "osD^vP"
"""They tell the curves apart in black and white."""

ONE_COLUMN, TWO_COLUMNS = 3.3, 7.0
"""Widths in inches."""

_DPI = 200
_FONT = "DejaVu Sans"
_STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.titlesize": "medium",
    "axes.titley": 1.0,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.2,
    "legend.frameon": False,
    "legend.labelspacing": 0.25,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "pdf.fonttype": 42,
    "svg.hashsalt": "riskbounds",
    "figure.dpi": _DPI,
}


def styled(font: str | None = None, font_size: float = 8, **more: Any) -> AbstractContextManager[None]:
    """Ticks and legends are an eighth smaller than ``font_size``. A symbol that the font lacks comes from DejaVu."""
    small = dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], font_size * 7 / 8)
    fonts = {"font.size": font_size, "font.family": list(dict.fromkeys([font or _FONT, _FONT]))}
    return matplotlib.style.context(["default", _STYLE | small | fonts | more])


def save(pages: Sequence[Figure], output: str) -> None:
    """As PDF, or as PNG with the pages one below the other."""
    with replacing(output) as draft:
        if output.endswith(".pdf"):
            with (
                _lean_fonts(),
                PdfPages(draft, metadata=dict.fromkeys(["CreationDate", "Creator", "Producer"])) as file,
            ):
                for page in pages:
                    file.savefig(page)
        else:
            canvases = [
                page.canvas if isinstance(page.canvas, FigureCanvasAgg) else FigureCanvasAgg(page) for page in pages
            ]
            for canvas in canvases:
                canvas.draw()
            pixels = np.concatenate([np.asarray(canvas.buffer_rgba())[..., :3] for canvas in canvases])
            Image.fromarray(pixels).save(draft, "png", dpi=(_DPI, _DPI), compress_level=3)


@contextmanager
def _lean_fonts() -> Iterator[None]:
    """A PDF file places each glyph itself. Subsetting the fonts' layout tables would take much of a figure's time."""
    usual = subset.load_font

    def load_font(*arguments: Any, **options: Any) -> Any:
        font = usual(*arguments, **options)
        for table in {"GDEF", "GPOS", "GSUB", "MATH", "kern"}.intersection(font.keys()):
            del font[table]
        return font

    subset.load_font = load_font
    try:
        yield
    finally:
        subset.load_font = usual


def label_decades(axis: Axis) -> None:
    """Matplotlib's own logarithmic ticks would take most of the figure's time."""
    low, high = sorted(axis.get_view_interval())
    powers = np.arange(np.floor(np.log10(low)), np.log10(high) + 1)
    steps = range(1, 10) if high < 4 * low else [1, 2, 5] if high < 15 * low else [1, 3] if high < 150 * low else [1]
    ticks = np.outer(10**powers, steps).ravel()
    ticks = ticks[(low <= ticks) & (ticks <= high)]
    ticks = (
        ticks[:: -(-len(ticks) // 6)]
        if len(ticks) > 1
        else np.array([float(f"{x:.2g}") for x in np.geomspace(low, high, 5)[1:4]])
    )
    axis.set_major_locator(FixedLocator(list(ticks)))
    axis.set_major_formatter(lambda value, _: number(value))
    axis.set_minor_locator(NullLocator())


def says_nothing(axes: Axes, trivial: float, lower_bound: bool = False) -> None:
    """Shade the values that no truth can take, if some are in view. Call it once the limits are set."""
    low, high = axes.get_ylim()
    if low < trivial < high:
        axes.axhspan(
            trivial, low if lower_bound else high, color=PALE, lw=0, zorder=0, label="A bound here says nothing"
        )
        axes.set_ylim(low, high)


def draw_bound(axes: Axes, x: ArrayLike, bound: ArrayLike, label: str, colour: str = "black") -> None:
    """Dashed, or as a stroke if it has only one finite value."""
    axes.plot(x, bound, "_--" if np.isfinite(bound).sum() == 1 else "--", color=colour, lw=1, ms=12, label=label)


def draw_band(
    axes: Axes, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, label: str = "Confidence limits"
) -> None:
    """Call it once the limits of the axes are set. A band whose lower end is out of view would fill the panel, so
    there only its upper end is drawn. One that would hide behind its curve is left out."""
    (bottom, top), low, high = axes.get_ylim(), np.asarray(low), np.asarray(high)
    closed = (low >= bottom) | (len(low) == 1)
    ends, scaled = np.clip([low, high], bottom, top), axes.yaxis.get_transform().transform
    if (closed & (scaled(ends[1]) - scaled(ends[0]) > 0.01 * np.ptp(scaled([bottom, top])))).any():
        axes.fill_between(
            x, ends[0], ends[1], closed.tolist(), color=colour, alpha=0.18, lw=6 * (len(low) == 1), label=label
        )
    if (~closed & (high > bottom)).any():
        axes.plot(x, high, color=colour, alpha=0.6, lw=0.6, zorder=1.2, label="Upper confidence limit")
