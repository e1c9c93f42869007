"""``rb.population``: a law on finitely many points."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np

from riskbounds.populations.lattice import Weighted
from riskbounds.support.options import Options, options_of
from riskbounds.support.user_files import place


@dataclass(frozen=True, eq=False, repr=False)
class Maker:
    """What ``rb.population`` returns. Calling it with the function's options gives the law."""

    function: Callable[..., Any]
    options: type[Options]

    def __call__(self, **options: Any) -> Weighted:
        given = self.function(**options)
        try:
            law = Weighted(*given)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{place(self.function)} must return X, eta, or X, eta, mass: {error}") from None
        if not all(map(np.array_equal, given, self.function(**options))):
            raise ValueError(f"{place(self.function)} gives another law at each call; fix its seed")
        law.name = self.function.__name__
        return law

    def __repr__(self) -> str:
        return f"<population {self.function.__name__}{signature(self.function)}>"


def population(function: Callable[..., Any] | None = None, /) -> Any:
    """Decorates a function that returns the points X, each one's P(Y = 1 | X), and their masses unless all are equal.

    Its arguments are options. It is called again in each job, so any randomness in it needs a fixed seed.
    """
    return population if function is None else Maker(function, options_of(function, 0))
