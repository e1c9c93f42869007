"""The statistics that a cell has as attributes: every one that a module of this package defines."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

from riskbounds.formulas.quantity import Quantity
from riskbounds.samples.samples import Samples, Statistic
from riskbounds.statistics.learner import Learner

_FOLDER = str(Path(__file__).parent)
MODULES = tuple(f"riskbounds.statistics.{module.name}" for module in pkgutil.iter_modules([_FOLDER]))


@dataclass(eq=False)
class OfAllSamples(Statistic):
    """A statistic that is worked out for all samples at once. It serves as a decorator."""

    function: Callable[[Samples], Quantity]
    is_built_in = True

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.function.__name__

    def variable(self, samples: Samples, copy: int) -> Quantity:
        return self.function(samples)


@cache
def built_in() -> dict[str, Statistic]:
    """Return the built-in statistics by their names."""
    defined = (value for name in MODULES for value in vars(import_module(name)).values())
    return {value.name: value for value in defined if isinstance(value, Statistic) and not isinstance(value, Learner)}
