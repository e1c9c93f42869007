"""Notice that a user's function draws random numbers other than from ``s.rng``."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from riskbounds.support.fingerprints import fingerprint
from riskbounds.support.user_files import place

_MAKERS = {"default_rng", "Generator", "RandomState", "Random", "SystemRandom", "secrets", "urandom", "seed", "uuid4"}


class GeneratorWatch:
    """Watches the global generators, and those that a function can reach."""

    def __init__(self, function: Callable[..., Any]) -> None:
        traced = fingerprint(function)
        self._function = function
        self._generators = [random, np.random.get_bit_generator(), *traced.generators]  # type: ignore[attr-defined]
        self._before = self._states()
        self.may_make_generators = bool(traced.names & _MAKERS)
        """Whether those have seeds shows only if the function is called again."""

    def refuse_if_moved(self) -> None:
        """Raise an error if a watched generator has changed its state since the watch began."""
        if self._states() != self._before:
            raise ValueError(
                f"{place(self._function)} draws from a global random generator or its own; draw from s.rng"
            )

    def _states(self) -> list[Any]:
        return [_state(generator) for generator in self._generators]


def _state(generator: Any) -> Any:
    """Return a value that changes whenever the generator draws. That of the system's generator is never the same."""
    if isinstance(generator, random.SystemRandom):
        return object()
    if not isinstance(generator, np.random.BitGenerator):
        return generator.getstate()
    parts = generator.state["state"].values()
    return [np.asarray(part).tolist() for part in parts], getattr(generator.seed_seq, "n_children_spawned", 0)
