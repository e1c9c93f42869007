"""One family on one law at one sample size, seen through model k or through its whole list of models."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from riskbounds.families.base import Family, TooMuchWork
from riskbounds.families.capacity import ModelCapacity
from riskbounds.formulas.axes import MODELS, Axis
from riskbounds.formulas.combining import stack
from riskbounds.formulas.quantity import IN_FLOATS, Quantity
from riskbounds.samples.family_on_law import Setting
from riskbounds.support.arrays import Floats
from riskbounds.support.lazy import cached_property


class TooManySamples(ValueError):
    """For a problem that is to be exact, or else left out."""


@dataclass(eq=False)
class Problem:
    setting: Setting
    n: int
    k: int | None
    population: str = "law"
    """The law's name, which enters the seeds."""
    seed: int = 0
    draws: int = 1000
    absolute: bool = False
    stored: Callable[[str], Floats | None] = field(default=lambda name: None)
    """A column of the stages' tables, shaped (replicates, models), if the workflow has it."""
    exact_only: bool = False
    cell: Hashable = None
    """What its needs of detail are noted under, if not under n and k."""
    parts: Any = None
    """Those that it is one of, if it was split off."""

    def __post_init__(self) -> None:
        self.cell = self.cell or (self.n, self.k)
        if not (IN_FLOATS.get() or self.setting.family.unbound):
            self.setting.family.verify(self.setting.X)

    def changed(self, **changes: Any) -> "Problem":
        """Another problem, for which the workflow has no columns."""
        return replace(self, stored=lambda name: None, **changes)

    def affords(self, draws: int) -> bool:
        """Whether so many solves on a sample surely stay within the family's work limit."""
        setting, points = self.setting, int(min(self.n, self.setting.law.support))
        levels = [points] if setting.continuous else [min(points, len(np.unique(x))) for x in setting.X.T]
        try:
            setting.family.admit(points, levels, draws)
        except TooMuchWork:
            return False
        return True

    def admit_replicates(self) -> None:
        """In place of samples that are too many to go through."""
        if self.exact_only:
            raise TooManySamples(f"there are too many samples at n = {self.n:,} to go through them all")

    @cached_property
    def models(self) -> int:
        """An endless list stops where it saturates."""
        return max(self.setting.family.models(int(min(self.n, self.setting.law.support))), self.k or 1)

    @property
    def most_rademacher(self) -> float:
        low, high = self.setting.span
        return max(-low, high) if self.absolute else (high - low) / 2

    @property
    def ks(self) -> range:
        return range(self.k, self.k + 1) if self.k else range(1, self.models + 1)

    @property
    def columns(self) -> Axis | None:
        return None if self.k else MODELS

    @cached_property
    def family(self) -> Family:
        """With the same list of models on any part of a sample."""
        family = self.setting.family
        return family if family.models(1) == family.models(2**62) else family.first(self.models)

    def own(self, values: Floats) -> Floats:
        """From a value for each model, along the last axis."""
        return values[..., self.k - 1][()] if self.k else values

    def by_model(self, quantity: Callable[[int], Quantity]) -> Quantity:
        return quantity(self.k) if self.k else stack([quantity(k) for k in self.ks])

    @cached_property
    def best_risk(self) -> Quantity:
        setting = self.setting

        def listed() -> Quantity | None:
            return self.by_model(lambda k: setting.risks(k).min()) if all(map(setting.can_list, self.ks)) else None

        if setting.given or setting.over_laws:
            best = self.by_model(lambda k: setting.risks(k).min())
        else:
            stored = self.stored("best_risk")
            value = self.own(setting.best_risks(self.models) if stored is None else stored[0])
            best = setting.solved(
                value, setting.rounding(), lambda: setting.best_denominator, listed, None, self.columns
            )
        return best if IN_FLOATS.get() else best.zero_within_rounding()

    @cached_property
    def sizes(self) -> dict[str, Floats]:
        """Upper bounds on the VC dimension and on the logarithm of the size."""
        found = self.setting.family.constants(self.models, self.setting.X.shape[1])
        return {name: self.own(np.asarray(values, dtype=np.float64)) for name, values in found.items()}

    @cached_property
    def capacities(self) -> list[ModelCapacity]:
        """Of model k, or of each model."""
        family, X = self.setting.family, self.setting.X
        bounds = np.broadcast(self.sizes["vc_dimension"], self.sizes["log_size"])
        return [family.capacity(k, X).at_most(*own) for k, own in zip(self.ks, bounds, strict=True)]
