"""The labels and the look of each figure, from what the config says."""

from collections.abc import Sequence
from typing import Any

from riskbounds.reporting.words import Labels, setting_names
from riskbounds.stages.config.schema import Config
from riskbounds.support.options import Refused, require

Key = tuple[str, str, int]
"""A cell's population, family and n."""


class Looks:
    """Gives each figure's job its part of the config."""

    def __init__(self, config: Config) -> None:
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
