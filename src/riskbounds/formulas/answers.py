"""What a claim learns of its formulas while it runs: the truth value for an ``if``, or the float of a constant."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from riskbounds.formulas import build, exact
from riskbounds.formulas.leaves import is_users_float, table
from riskbounds.formulas.nodes import Node, Undefined
from riskbounds.formulas.on_law import OnLaw, Rigorous
from riskbounds.formulas.printing import formatted

_FEW = 64


class Answers:
    """Those of one law, for one run of a claim. A search over laws answers in its own way.

    With a ``direction``, each constant that no float holds leaves as a float just below or above its nearest.
    """

    running = ""
    """The name of the user's statistic or learner that is being called, if any."""
    explores = False
    """Whether each question about the law gets both answers in turn, even if no law gives them all together."""

    def __init__(self, law: OnLaw | None = None, direction: int = 0) -> None:
        self.law = Rigorous() if law is None else law
        self._direction = direction
        self.has_rounded = False
        """Whether a constant has left the claim as a float that may not hold it."""

    @contextmanager
    def calling(self, name: str) -> Iterator[None]:
        """While a statistic or a learner runs."""
        before, self.running = self.running, name
        try:
            yield
        finally:
            self.running = before

    def truths(self, event: Node) -> Any:
        """For each entry of an event that has no samples. Constants that cannot be told apart count as equal."""
        if event.is_constant:
            return self.law.value(event) == 1
        low, high = self.law.limits(event)
        if np.all(low == high):
            return low == 1
        numbers = self.law.enclosures.exact.all(event)
        if not all(map(exact.is_whole, numbers)):
            raise Undefined("the claim branches on a comparison that is not known closely enough to be decided")
        return np.reshape([number == 1 for number in numbers], event.plain_shape)[()]

    def floats(self, constant: Node) -> Any:
        """The nearest floats. The claim computes with them on its own, and may magnify their rounding."""
        nearest = np.array(self.law.nearest(constant), np.float64)
        if not self.law.is_rigorous or self.running or is_users_float(constant):
            return nearest[()]
        is_rounded = self._is_rounded(constant, nearest)
        self.has_rounded = self.has_rounded or bool(is_rounded.any())
        if not self._direction:
            return nearest[()]
        steps = 1.0 + nearest.view(np.uint64) % 3  # they differ, so that a difference moves too
        return np.where(is_rounded, nearest + self._direction * steps * np.spacing(abs(nearest)), nearest)[()]

    def _is_rounded(self, constant: Node, nearest: Any) -> Any:
        """Which entries may differ from their nearest floats. A few in doubt are compared exactly."""
        low, high = self.law.limits(constant)
        may_be = np.array((low != high) & np.isfinite(nearest))
        places = np.flatnonzero(may_be)
        if 0 < len(places) <= _FEW:
            numbers = self.law.enclosures.exact.at(constant, places)
            values = nearest.flat[places]
            held = [exact.are_equal(number, exact.between(x, x)) for number, x in zip(numbers, values, strict=True)]
            may_be.flat[places[held]] = False
        return may_be

    def fraction(self, constant: Node) -> Fraction | None:
        """The exact value of one constant, if it is rational."""
        if not self.law.is_rigorous:
            value = self.floats(constant)
            return Fraction(value) if np.isfinite(value) else None
        number = self.law.enclosures.exact.number(build.as_written(constant))
        if type(number) is fmpq:
            return Fraction(int(number.p), int(number.q))
        return None

    def text(self, x: Node, form: str) -> str:
        """The formula as a message shows it, with its numbers in this format."""
        return formatted(self.law, x, form)

    def shown(self, x: Node) -> Any:
        """A number for a label, on which nothing rests."""
        return self.law.value(x)

    def settled(self, event: Node) -> Node:
        """The same event on this law, as a table of few bytes. Its formula and its arrays can then be dropped."""
        low, high = self.law.limits(event)
        happens = np.asarray(self.law.value(event))
        if np.isnan(happens).any():
            raise Undefined("a variable is NaN on some sample")
        limits = None if np.all(low == high) else (np.asarray(low, bool), np.asarray(high, bool))
        return table(happens.astype(bool), limits, (0.0, 1.0), rows=event.rows, rests_on=event.rests_on)
