"""What the config says of figures: the labels of settings, and each figure's settings, size and font."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, Field

from riskbounds.reporting.words import Labels, setting_names
from riskbounds.support.options import OneOrMore, Options, Real, Refused, choices, require

if TYPE_CHECKING:
    from riskbounds.stages.config.schema import Config

Text = Annotated[str, Field(pattern=r"^[^\x00-\x1f]*\S[^\x00-\x1f]*$", max_length=200)]
Key = tuple[str, str, int]
"""A cell's population, family and n."""


def _installed(font: str) -> str:
    from matplotlib.font_manager import fontManager

    if font not in (names := ["sans-serif", "serif", "monospace", *sorted(fontManager.get_font_names())]):
        raise ValueError(f"Matplotlib has no such font; {choices(font, names)}")
    return font


class FigureConfig(Options):
    settings: Annotated[list[str], OneOrMore, Field(max_length=12)] = Field(default=[])
    width: Annotated[Real, Field(ge=2, le=20)] | None = None
    height: Annotated[Real, Field(ge=0.8, le=10)] | None = None
    font: Annotated[str, AfterValidator(_installed)] | None = None
    font_size: Annotated[Real, Field(ge=5, le=20)] = 8


class Looks:
    def __init__(self, config: "Config") -> None:
        self._config = config

    def labels(self, figure: str, cells: Sequence[Key]) -> Labels:
        """Those that bear on these cells. In a claim's figure, its checks come before the experiments."""
        settings, found = {key[:2] for key in cells}, dict[Key, str]()
        for place, entries in (
            (["checks", figure], self._config.checks.get(figure, [])),
            (["experiments"], self._config.experiments),
        ):
            own: dict[Key, str] = {}
            for i, entry in enumerate(entries):
                if not entry.label or entry.setting not in settings:
                    continue
                for key in ((*entry.setting, n) for n in entry.n):
                    if any(label == entry.label and other[:2] != key[:2] for other, label in (found | own).items()):
                        raise Refused([*place, i, "label"], entry.label, "another setting has that label")
                    if own.setdefault(key, entry.label) != entry.label:
                        raise Refused(
                            [*place, i, "label"], entry.label, f"must be {own[key]!r}, as earlier for this cell"
                        )
            found |= {key: label for key, label in own.items() if key not in found}
        return [[*key, label] for key, label in found.items()]

    def of(self, figure: str, cells: Sequence[Key] = ()) -> dict[str, Any]:
        """The arguments ``labels`` and ``look`` of a figure that has these cells to choose from."""
        given = self._config.figures
        labels, look = self.labels(figure, cells), dict[str, Any]()
        for name in ("all", figure):
            look |= given[name].model_dump(exclude_unset=True) if name in given else {}
        if wanted := look.get("settings"):
            known: dict[str, list[str]] = {}
            for (population, _, _), name in setting_names(cells, labels).items():
                for alias in (name, population.partition("(")[0]):
                    known.setdefault(alias, []).append(name)
            require(["figures", figure, "settings"], wanted, known, "label or population")
            look["settings"] = list(dict.fromkeys(name for alias in wanted for name in known[alias]))
        return {"labels": labels, "look": look}
