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
    """Make a kind of law on finitely many points from a function. Use it as a decorator.

    In an extension of the workflow, the function's name becomes a ``kind`` of population.

    Parameters
    ----------
    function : function
        It returns the points X and each one's P(Y = 1 | X), and then their masses unless all are equal. Its arguments
        need defaults, and become options. It is called more than once, so any randomness in it needs a fixed seed.

    Returns
    -------
    callable
        Call it, with any of the function's arguments by name, to get a law like those of ``rb.law``.

    Examples
    --------
    >>> import riskbounds as rb
    >>> @rb.population
    ... def xor(noise=0.1):
    ...     X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    ...     return X, [noise, 1 - noise, 1 - noise, noise]
    >>> xor(noise=0.2)
    <law 'xor' on 4 points, with Bayes risk 0.2>
    """
    return population if function is None else Maker(function, options_of(function, 0))
