"""Where a cell gets its constants and its samples: from a law and a family, or from an example in closed form."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from uuid import uuid4

from riskbounds.formulas.quantity import Quantity
from riskbounds.samples.enumeration import Enumeration
from riskbounds.samples.family_on_law import Setting
from riskbounds.samples.problem import Problem
from riskbounds.samples.replicates import Replicates
from riskbounds.samples.samples import Detail, Samples
from riskbounds.samples.stopping import admit_paths, can_list_all_sizes
from riskbounds.selection.penalties import VC_CONSTANT
from riskbounds.support.arrays import as_integer
from riskbounds.support.lazy import cached_property

ENUMERATE_UP_TO = 25_000
_USUAL_MODEL = 4


def usual_models(ks: list[int] | None, models: int) -> list[int]:
    """Those on which a claim about one model is judged. Where the list is too short, its last one stands in."""
    return list(dict.fromkeys(min(k, models) for k in ks or [_USUAL_MODEL]))


class Source(ABC):
    n: int
    k: int | None
    population: str
    family: str
    convention = "signed"
    vc_constant = VC_CONSTANT
    replicates, draws = 0, 0
    span = (0.0, 1.0)
    """The least and the largest loss."""

    @property
    def key(self) -> Hashable:
        """What its needs of detail are noted under."""
        return self.n, self.k

    @cached_property
    def identity(self) -> str:
        """No other source has it."""
        return uuid4().hex

    def is_of(self, kind: str) -> bool:
        """Whether a claim with this ``on`` speaks of it."""
        return kind in ("classification", "losses")

    @property
    def worst_risk(self) -> Quantity:
        """No function has more."""
        return 1 - self.constant("bayes_risk")

    @abstractmethod
    def constant(self, name: str) -> Any:
        """A quantity for ``best_risk``, ``bayes_risk`` and ``margin``, and a plain value for the other names."""

    @abstractmethod
    def samples(self, detail: Detail) -> Any:
        """In the least detail that is no less than this, and can be afforded."""

    @abstractmethod
    def at(self, n: int, k: int | None) -> "Source": ...

    @abstractmethod
    def risks(self, k: int) -> Quantity:
        """L of each function of the model."""

    def closed_form(self, name: str) -> Any:
        """A moment that needs no samples, if there is one of that name."""
        return None

    def __str__(self) -> str:
        return f"{self.family} on {self.population}, n = {self.n}" + (f", k = {self.k}" if self.k else "")


@dataclass(eq=False)
class FromLaw(Source):
    problem: Problem
    replicates: int = 200
    enumerate_up_to: int = ENUMERATE_UP_TO
    vc_constant: float = VC_CONSTANT
    _samples: dict[Detail, Samples] = field(default_factory=dict, init=False)
    _others: dict[tuple[int, int | None], Source] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.n, self.k, self.population = self.problem.n, self.problem.k, self.problem.population
        self.convention, self.draws = "absolute" if self.problem.absolute else "signed", self.problem.draws

    @property
    def family(self) -> str:  # type: ignore[override]
        return str(self.problem.setting.family)

    @property
    def span(self) -> tuple[float, float]:  # type: ignore[override]
        return self.problem.setting.span

    @property
    def key(self) -> Hashable:
        return self.problem.cell

    def paths(self, detail: Detail) -> Samples:
        """The samples at the last size. They are listed only if those of all sizes can be."""
        samples = self.samples(max(detail, Detail.LOSSES if self.k else Detail.COUNTS))
        is_counted = samples.detail != Detail.ORDERED
        if isinstance(samples, Enumeration) and is_counted and not can_list_all_sizes(samples, self.enumerate_up_to):
            self.problem.admit_replicates()
            samples = self.samples(Detail.RANDOM)
        if samples.detail == Detail.RANDOM:
            admit_paths(samples)
        return samples

    def is_of(self, kind: str) -> bool:
        return self.problem.setting.is_of(kind)

    @property
    def worst_risk(self) -> Quantity:
        return self.problem.setting.worst_risk

    def constant(self, name: str) -> Quantity | Any:
        problem, setting = self.problem, self.problem.setting
        if name in ("vc_dimension", "log_size"):
            return problem.sizes[name]
        if name == "capacities":
            return problem.capacities
        if name == "unseen_mass":
            return setting.unseen_mass(self.n)
        return problem.best_risk if name == "best_risk" else getattr(setting, name)

    def risks(self, k: int) -> Quantity:
        return self.problem.setting.risks(k)

    def samples(self, detail: Detail) -> Samples:
        if detail not in self._samples:
            if detail == Detail.RANDOM:
                if self.problem.setting.over_laws:
                    raise ValueError("a learner or statistic that draws at random has no exact value; use rb.mixture")
                self._samples[detail] = Replicates(self.problem, range(self.replicates))
            else:
                found = Enumeration.of(self.problem, detail, self.enumerate_up_to)
                if not found and detail > Detail.LOSSES:
                    self.problem.admit_replicates()
                self._samples[detail] = found or self.samples(Detail.RANDOM if detail else Detail.COUNTS)
        return self._samples[detail]

    def at(self, n: int, k: int | None) -> Source:
        if (n, k) not in self._others:
            problem = self.problem
            k = k and as_integer(k, "k", 1, problem.setting.family.models(2**62))
            self._others[n, k] = replace(self, problem=problem.changed(n=n, k=k, cell=None, parts=None))
        return self._others[n, k]

    def on(self, samples: Samples) -> "FromLaw":
        """The source that has these samples, whatever detail is asked for."""
        found = replace(self, problem=samples.problem)
        found._samples = dict.fromkeys(Detail, samples)
        return found


class Sampling(NamedTuple):
    """How the samples of a law are had. A check, a hunt and the workflow all make their sources with it."""

    seed: int
    replicates: int
    draws: int
    absolute: bool
    enumerate_up_to: int
    vc_constant: float

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Sampling":
        return cls(*(options[name] for name in cls._fields))

    def source(self, setting: Setting, n: int, k: int | None, population: str, **more: Any) -> FromLaw:
        """``more`` has further fields of the problem."""
        problem = Problem(setting, n, k, population, self.seed, self.draws, self.absolute, **more)
        return FromLaw(problem, self.replicates, self.enumerate_up_to, self.vc_constant)
