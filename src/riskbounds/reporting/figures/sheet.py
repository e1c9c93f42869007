"""Lay panels out on one page. Every text is measured and wrapped, so none is cut off or runs into another."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.ticker import AutoLocator, FixedLocator

from riskbounds.reporting.figures.legends import draw_with_labels, legend_entries
from riskbounds.reporting.figures.style import ONE_COLUMN, label_decades, save, styled
from riskbounds.reporting.words import number

Panel = Callable[[Axes], None]
"""It draws on the axes, and gives them a title and labels. Whatever it labels goes into a legend below them."""

_PAD = 0.05
_UNHINTED = 1.03
"""Text is measured in whole pixels, and comes out about so much wider in a PDF file."""
_WIDEST_KEY = 4.2
"""Of the common legend, in inches. A phone would shrink a wider one until it cannot be read."""


class Look(NamedTuple):
    """An entry of the config's ``figures``, with the names of its settings in full."""

    settings: Sequence[str] = ()
    width: float | None = None
    height: float | None = None
    font: str | None = None
    font_size: float = 8


class Tile(NamedTuple):
    """A panel with its legend, or the common legend. In inches, from the page's top left corner."""

    name: str
    left: float
    top: float
    width: float
    height: float


@contextmanager
def sheet(panels: Sequence[Panel], look: Look, height: float = 1.7, one_legend: bool = False) -> Iterator["Sheet"]:
    """``height`` is that of the axes, unless the config gives one."""
    with styled(look.font, look.font_size, **{"text.parse_math": False}):
        yield Sheet(panels, look.height or height, one_legend)


class Sheet:
    def __init__(self, panels: Sequence[Panel], height: float, one_legend: bool) -> None:
        self.figure, self.tiles = Figure(), list[Tile]()
        self._renderer, self._height, self._one_legend = FigureCanvasAgg(self.figure).get_renderer(), height, one_legend
        self.axes = [self.figure.add_axes((0, 0, 1, 1), gid=f"tile-{i}") for i in range(len(panels))]
        for axes, panel in zip(self.axes, panels, strict=True):
            draw_with_labels(panel, axes)
            _fix_ticks(axes)
        self._texts = [(axes.get_title(), axes.get_xlabel(), axes.get_ylabel()) for axes in self.axes]
        self._shape: tuple[float, int] | None = None

    def save(self, *paths: str) -> None:
        for path in paths:
            save([self.figure], path)

    def arrange(self, width: float, narrowest: float = ONE_COLUMN) -> "Sheet":
        """In as many columns as fit."""
        columns = max(1, min(len(self.axes), int(width / narrowest)))
        if self._shape == (width, columns):
            return self
        self._shape, self.tiles, step, top = (width, columns), [], width / columns, 0.0
        self.figure.legends.clear()
        self.figure.set_size_inches(width, 1)
        margins = [self._margins(axes, step, *texts) for axes, texts in zip(self.axes, self._texts, strict=True)]
        left, right = (max(own[side] for own in margins) for side in (0, 1))
        boxes, legends = [], []
        for first in range(0, len(self.axes), columns):
            row = range(first, min(first + columns, len(self.axes)))
            above, below = (max(margins[i][side] for i in row) for side in (2, 3))
            end = top + above + self._height + below
            own = [None if self._one_legend else self._legend([self.axes[i]], step, f"tile-{i}") for i in row]
            bottom = end + max(map(self._tall, own)) + _PAD
            for i, legend in zip(row, own, strict=True):
                x = step * (i - first + (columns - len(row)) / 2)
                boxes.append((x + left, top + above, max(step - left - right, 0.3)))
                self.axes[i].title.set_x((_PAD - left) / boxes[-1][2])
                self.tiles.append(Tile(f"tile-{i}", x, top, step, bottom - top))
                legends.append((legend, x + step / 2, end))
            top = bottom
        if self._one_legend and (legend := self._legend(self.axes, min(width, _WIDEST_KEY), "key")):
            legends.append((legend, width / 2, top))
            wide = legend.get_window_extent(self._renderer).width / self.figure.dpi + 2 * _PAD
            self.tiles.append(Tile("key", (width - wide) / 2, top, wide, self._tall(legend) + _PAD))
            top += self.tiles[-1].height
        self.figure.set_size_inches(width, top)
        for axes, (x, y, wide) in zip(self.axes, boxes, strict=True):
            axes.set_position((x / width, 1 - (y + self._height) / top, wide / width, self._height / top))
        for legend, x, y in legends:
            if legend:
                legend.set_bbox_to_anchor((x / width, 1 - y / top))
        return self

    def _margins(self, axes: Axes, width: float, title: str, x_name: str, y_name: str) -> list[float]:
        """What its texts need to the left and right of the axes, and above and below."""
        font = axes.xaxis.label.get_fontproperties()
        axes.set_title(self.wrapped(title, width - 2 * _PAD, font), ha="left")
        axes.set_ylabel(self.wrapped(y_name, self._height + 0.04, font))
        axes.set_position((0, 0, 0.75 * width / self.figure.get_figwidth(), self._height))
        for inset in axes.child_axes:
            inset.apply_aspect(inset.get_axes_locator()(inset, self._renderer))
        parts = [one.yaxis.get_tightbbox(self._renderer) for one in (axes, *axes.child_axes)]
        inner, dpi = axes.bbox.frozen(), self.figure.dpi
        left = _UNHINTED * max([0, *(inner.x0 - box.x0 for box in parts if box)]) / dpi + _PAD
        axes.set_xlabel(self.wrapped(x_name, width - left - _PAD, font))
        parts = [one.xaxis.get_tightbbox(self._renderer, for_layout_only=True) for one in (axes, *axes.child_axes)]
        right = max([0, *(box.x1 - inner.x1 for box in parts if box)]) / dpi + 2 * _PAD
        below = max([0, *(inner.y0 - box.y0 for box in parts if box)]) / dpi + _PAD
        above = (axes.title.get_window_extent(self._renderer).y1 - inner.y1) / dpi if title else _PAD
        return [left, right, above + _PAD, below]

    def _legend(self, panels: Sequence[Axes], width: float, name: str) -> Legend | None:
        entries: dict[str, Any] = {}
        every: list[Any] = [one for panel in panels for one in (panel, *panel.child_axes[::-1])]
        for axes in every:
            entries |= legend_entries(axes)
        if not entries:
            return None
        font = FontProperties(size=float(panels[0].xaxis.label.get_fontsize()) * 7 / 8)
        em, room = font.get_size_in_points() / 72, width - 2 * _PAD
        labels = [self.wrapped(label, room - 2.5 * em, font) for label in entries]
        widths = [max(self._wide(line, font) for line in label.split("\n")) + 3.7 * em for label in labels]
        fitting = (count for count in range(min(len(labels), 5), 1, -1) if _columns(widths, count) <= room + 1.2 * em)
        options: dict[str, Any] = {"loc": "upper center", "ncols": next(fitting, 1), "borderpad": 0, "borderaxespad": 0}
        (legend := self.figure.legend(list(entries.values()), labels, **options)).set_gid(f"{name}-legend")
        return legend

    def _tall(self, legend: Legend | None) -> float:
        return legend.get_window_extent(self._renderer).height / self.figure.dpi + _PAD if legend else 0

    def _wide(self, line: str, font: FontProperties) -> float:
        return self._renderer.get_text_width_height_descent(line, font, False)[0] / self.figure.dpi

    def wrapped(self, text: str, width: float, font: FontProperties) -> str:
        """An equation such as n = 10 stays on one line, and a word that fills more than a line is split."""
        lines = []
        for rest in text.replace(" = ", "\xa0=\xa0").split("\n"):
            while len(rest) > 1 and (wide := self._wide(rest, font)) > width:
                end = min(int(len(rest) * width / wide) + 4, len(rest) - 1)
                while (end := rest.rfind(" ", 0, end + 1) if " " in rest[1 : end + 1] else end) > 1:
                    if self._wide(rest[:end], font) <= width:
                        break
                    end -= 1
                lines.append(rest[: max(end, 1)])
                rest = rest[max(end, 1) :].lstrip()
            lines.append(rest)
        return "\n".join(lines).replace("\xa0", " ")


def _columns(widths: list[float], count: int) -> float:
    """The width of a legend. Matplotlib fills it column by column, and the first ones take the remainder."""
    size, longer = divmod(len(widths), count)
    starts = [i * size + min(i, longer) for i in range(count + 1)]
    return sum(max(widths[starts[i] : starts[i + 1]]) for i in range(count))


def _fix_ticks(axes: Axes) -> None:
    """So that they do not change with the size of the axes, after those were measured."""
    for axis in (axes.xaxis, axes.yaxis):
        locator = axis.get_major_locator()
        if axis.get_scale() == "log" and not isinstance(locator, FixedLocator):
            label_decades(axis)
        elif isinstance(locator, AutoLocator):
            locator.set_params(nbins=5)
            axis.set_major_formatter(lambda value, _: number(value, 6))
