"""Give every labelled curve its entry in the legend. Matplotlib passes over a label that starts with an underscore."""

import re
from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes

_INVISIBLE = "\N{ZERO WIDTH SPACE}"
_UNLABELLED = re.compile(r"_nolegend_|_(child|container)\d+")


def draw_with_labels(draw: Callable[[Axes], None], axes: Axes) -> None:
    """Draw on the axes, and mark each new label that would be passed over. What was there before stays as it is."""
    earlier = set(map(id, _curves(axes)))
    draw(axes)
    for curve in _curves(axes):
        label = curve.get_label() or ""
        if id(curve) not in earlier and label.startswith("_") and not _UNLABELLED.fullmatch(label):
            curve.set_label(_INVISIBLE + label)


def legend_entries(axes: Axes) -> dict[str, Any]:
    """A handle for each distinct label."""
    handles, labels = axes.get_legend_handles_labels()
    return {label.removeprefix(_INVISIBLE): handle for handle, label in zip(handles, labels, strict=True)}


def _curves(axes: Axes) -> list[Any]:
    return [*axes.lines, *axes.collections, *axes.patches, *axes.containers]
