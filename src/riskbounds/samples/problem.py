"""One family on one law at one sample size, seen through model k or through its whole list of models."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

import numpy as np

from riskbounds.families.base import Family, TooMuchWork
from riskbounds.families.capacity import ModelCapacity
from riskbounds.families.finite import Variable
from riskbounds.formulas import build
from riskbounds.formulas.axes import MODELS, Axis
from riskbounds.formulas.on_law import OnLaw
from riskbounds.formulas.quantity import Quantity
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.solved import solved
from riskbounds.support.arrays import Floats, as_integer
from riskbounds.support.lazy import cached_property

ENUMERATE_UP_TO = 25_000
_USUAL_MODEL = 4
_OPTIONS = ("seed", "replicates", "draws", "absolute", "enumerate_up_to", "vc_constant")


class TooManySamples(ValueError):
    """For a problem that is to be exact, or else left out."""


def usual_models(ks: list[int] | None, models: int) -> list[int]:
    """Those on which a claim about one model is judged. Where the list is too short, its last one stands in."""
    return list(dict.fromkeys(min(k, models) for k in ks or [_USUAL_MODEL]))


def options_of(config: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a problem that a config, or a call of ``rb.check``, gives under the same names."""
    return {name: config[name] for name in _OPTIONS}


def _nothing_stored(name: str) -> None:
    return None


@dataclass(eq=False)
class Problem:
    """A family on a law, with n, k and the options for its samples. Without k, it is about the whole list of models."""

    pair: FamilyOnLaw
    n: int
    k: int | None
    population: str = "law"
    """The law's name, which enters the seeds."""
    seed: int = 0
    replicates: int = 200
    draws: int = 1000
    absolute: bool = False
    enumerate_up_to: int = ENUMERATE_UP_TO
    vc_constant: float | None = None
    stored: Callable[[str], Floats | None] = _nothing_stored
    """A column of the stages' tables, shaped (replicates, models), if the workflow has it."""
    exact_only: bool = False
    key: Hashable = None
    """What its needs of detail are noted under, if not under n and k."""
    parts: Any = None
    """Those that it is one of, if it was split off."""
    kept: dict[Hashable, Any] = field(default_factory=dict)
    """Its samples, and the problems at other sizes, from one run of a claim to the next."""

    def __post_init__(self) -> None:
        self.key = self.key or (self.n, self.k)
        if self.pair.evaluator.is_rigorous and not self.pair.family.unbound:
            self.pair.family.verify(self.pair.X)

    def changed(self, **changes: Any) -> "Problem":
        """Another problem, for which the workflow has no columns."""
        return replace(self, stored=_nothing_stored, kept={}, **changes)

    def at(self, n: int, k: int | None) -> "Problem":
        """The same family and law at another size, or through another model."""
        if (n, k) not in self.kept:
            model = k and as_integer(k, "k", 1, self.pair.family.models(2**62))
            self.kept[n, k] = self.changed(n=n, k=model, key=None, parts=None)
        return self.kept[n, k]

    def forget(self) -> None:
        """Free its samples. They refer to it, so they would stay until the next collection of garbage."""
        for other in self.kept.values():
            if isinstance(other, Problem):
                other.forget()
        self.kept.clear()

    def affords(self, draws: int) -> bool:
        """Whether so many solves on a sample surely stay within the family's work limit."""
        pair = self.pair
        points = int(min(self.n, pair.law.support))
        levels = [points] if pair.continuous else [min(points, len(np.unique(x))) for x in pair.X.T]
        try:
            pair.family.admit(points, levels, draws)
        except TooMuchWork:
            return False
        return True

    def admit_replicates(self) -> None:
        """In place of samples that are too many to go through."""
        if self.exact_only:
            raise TooManySamples(f"there are too many samples at n = {self.n:,} to go through them all")

    # The models

    @cached_property
    def models(self) -> int:
        """An endless list stops where it saturates."""
        distinct_points = int(min(self.n, self.pair.law.support))
        return max(self.pair.family.models(distinct_points), self.k or 1)

    @property
    def ks(self) -> range:
        """The numbers of the models that the problem is about."""
        if self.k:
            return range(self.k, self.k + 1)
        return range(1, self.models + 1)

    @property
    def columns(self) -> Axis | None:
        """The axis of the models, or None if the problem is about one model."""
        return None if self.k else MODELS

    @cached_property
    def family(self) -> Family:
        """With the same list of models on any part of a sample."""
        family = self.pair.family
        if family.models(1) == family.models(2**62):
            return family
        return family.first(self.models)

    def of_its_models(self, values: Floats) -> Floats:
        """From a value for each model, along the last axis."""
        return values[..., self.k - 1][()] if self.k else values

    def by_model(self, quantity: Callable[[int], Quantity]) -> Quantity:
        """That of model k, or those of all models side by side."""
        if self.k:
            return quantity(self.k)
        return Quantity(build.stack([quantity(k).node for k in self.ks]))

    def if_listed(self, quantity: Callable[[int], Quantity]) -> Quantity | None:
        """The same, if the functions of each model can be listed at little cost."""
        if all(map(self.pair.can_list, self.ks)):
            return self.by_model(quantity)
        return None

    @property
    def most_rademacher(self) -> float:
        """The upper bound on Rₙ that the range of the losses gives."""
        low, high = self.pair.span
        return max(-low, high) if self.absolute else (high - low) / 2

    # What a cell asks of it, and of an example in closed form

    @property
    def given_samples(self) -> None:
        """It has none: its samples are listed or drawn, as the claim needs them."""

    def on_law(self, name: str) -> "Problem":
        """Itself, for the cell's attribute with this name, which needs a law and a family."""
        return self

    def has_closed_form(self, name: str) -> bool:
        """Whether ``constant`` gives what a cell would otherwise work out from the samples."""
        return False

    @property
    def has_family(self) -> bool:
        """Whether a class was given. If not, the class is the one function whose loss is y."""
        return not isinstance(self.pair.family, Variable)

    @property
    def classifies(self) -> bool:
        """Whether its functions have the values 0 and 1."""
        return self.pair.family.classifies

    @property
    def evaluator(self) -> OnLaw:
        return self.pair.evaluator

    @property
    def convention(self) -> str:
        """Which form of Rₙ is meant: "absolute" or "signed"."""
        return "absolute" if self.absolute else "signed"

    @property
    def family_name(self) -> str:
        return str(self.pair.family)

    @cached_property
    def identity(self) -> str:
        """No other problem has it."""
        return uuid4().hex

    def is_of(self, kind: str) -> bool:
        """Whether a claim with this ``on`` speaks of it."""
        return self.pair.is_of(kind)

    def risks(self, k: int) -> Quantity:
        """L of each function of model k."""
        return self.pair.risks(k)

    def constant(self, name: str) -> Any:
        """One of its own properties below, or one of the pair's."""
        is_own = name in ("best_risk", "unseen_mass", "vc_dimension", "log_size", "capacities")
        return getattr(self if is_own else self.pair, name)

    @cached_property
    def best_risk(self) -> Quantity:
        """The least true risk in each of the problem's models."""
        pair = self.pair

        def least_risk(k: int) -> Quantity:
            return pair.risks(k).min()

        if pair.given or not pair.has_solver:
            best = self.by_model(least_risk)
        else:
            stored = self.stored("best_risk")
            values = self.of_its_models(pair.best_risks(self.models) if stored is None else stored[0])
            unkept = self.changed()  # the formula must not keep the samples alive
            best = solved(
                values,
                pair.rounding(),
                lambda: pair.best_denominator,
                lambda: unkept.if_listed(least_risk),
                columns=self.columns,
            )
        return Quantity(build.snapped(best.node))

    @property
    def unseen_mass(self) -> Quantity:
        """The mass that every sample of this size misses, if the models shatter the whole population."""
        return self.pair.unseen_mass(self.n)

    @cached_property
    def _sizes(self) -> dict[str, Floats]:
        """The family's bounds on the size of each of the problem's models, by name."""
        sizes = self.pair.family.constants(self.models, self.pair.X.shape[1])
        return {name: self.of_its_models(np.asarray(values, dtype=np.float64)) for name, values in sizes.items()}

    @property
    def vc_dimension(self) -> Floats:
        """An upper bound."""
        return self._sizes["vc_dimension"]

    @property
    def log_size(self) -> Floats:
        """An upper bound on the logarithm of the number of functions."""
        return self._sizes["log_size"]

    @cached_property
    def capacities(self) -> list[ModelCapacity]:
        """Of model k, or of each model."""
        family, X = self.pair.family, self.pair.X
        bounds = np.broadcast(self.vc_dimension, self.log_size)
        return [family.capacity(k, X).at_most(*sizes) for k, sizes in zip(self.ks, bounds, strict=True)]

    def __str__(self) -> str:
        return f"{self.family_name} on {self.population}, n = {self.n}" + (f", k = {self.k}" if self.k else "")
