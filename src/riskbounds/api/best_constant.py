"""``rb.best_constant``: a value of a claim's constant that is proved, and one close to it that is refuted."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_UP, Context, Decimal
from math import isfinite, sqrt
from numbers import Real
from typing import Any

from riskbounds.api.all_laws import Saved
from riskbounds.api.check import as_claim, check
from riskbounds.api.prove import Proofs, prove
from riskbounds.proofs import evidence
from riskbounds.support.options import Refused, require

_FACTORS = (2, 8, 64, 1024, 10**6)
"""The default is multiplied and divided by these, until a value of each kind is found."""
_MOST_ATTEMPTS, _MOST_OPEN = 60, 3


@dataclass(frozen=True, eq=False, repr=False)
class BestConstant(Saved):
    """What ``rb.best_constant`` returns. It claims nothing of other values than its two."""

    name: str
    """That of the constant."""
    tolerance: float
    _attempts: dict[float, Proofs]
    proved: float | None
    """A value at which the claim is proved, or None if none was found."""
    refuted: float | None
    """A value at which it is refuted, or None."""

    @property
    def closed(self) -> bool:
        """Whether there are both values, and they are within the tolerance of each other."""
        return (
            self.proved is not None
            and self.refuted is not None
            and _are_close(self.proved, self.refuted, self.tolerance)
        )

    @property
    def counterexample(self) -> dict[str, Any] | None:
        """The arguments of ``rb.check`` at which the claim is violated with the value ``refuted``."""
        return None if self.refuted is None else self._attempts[self.refuted].counterexample

    @property
    def table(self) -> Any:
        """A data frame with each value that was tried, and its verdict."""
        import pandas as pd

        tried = sorted(self._attempts)
        return pd.DataFrame({self.name: tried, "verdict": [self._attempts[value].verdict for value in tried]})

    def _proof_results(self) -> list[evidence.Result]:
        """Those of the proof, and those of the refutation's counterexamples."""
        ends = [self._attempts[value] for value in (self.proved, self.refuted) if value is not None]
        if not ends:
            raise ValueError(f"no value of {self.name} was proved or refuted, so there is nothing to save")
        return [result for found in ends for result in found._proof_results() if result["kind"] == found.verdict]

    def __repr__(self) -> str:
        lines = [repr(self._attempts[value]) for value in (self.proved, self.refuted) if value is not None]
        for kind, value in (("proved", self.proved), ("refuted", self.refuted)):
            if value is None:
                tried = f"{min(self._attempts):g} to {max(self._attempts):g}"
                lines.append(f"No value of {self.name} was {kind}, of the {len(self._attempts)} tried from {tried}.")
        left_open = [found for found in self._attempts.values() if found.verdict == "open"]
        if left_open and not self.closed:
            lines.append(repr(left_open[-1]))
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from riskbounds.support.display import as_html

        ends = {"proved": self.proved, "refuted": self.refuted}
        found = [f"{verdict} at {self.name} = {value}" for verdict, value in ends.items() if value is not None]
        title = f"The claim is {', and '.join(found)}." if found else ""
        return as_html(title, *repr(self).split("\n"))


def best_constant(
    claim: Any,
    constant: str,
    population: Any = None,
    family: Any = None,
    n: Any = None,
    at: Mapping[str, Any] | None = None,
    tolerance: float = 0.01,
    *,
    constants: Mapping[str, Any] | None = None,
    **options: Any,
) -> BestConstant:
    """Find how far one constant of a claim can be pushed, over all laws on the population's outcomes.

    Parameters
    ----------
    claim : function or str
        A function from a cell to inequalities, or the name of a claim of the lecture or the atlas.
    constant : str
        The name of one of the claim's keyword-only arguments. The search starts from its default, or from its value in
        ``constants``, and keeps its sign.
    population : law, dict or str, optional
        It supplies the outcomes, as in ``rb.prove``. Without it, they are the points of a ``finite`` family with the
        labels 0 and 1, or the values 0 and 1 if there is no family.
    family : family, dict or str, optional
        The class of functions, as in ``rb.prove``. Without a family there is one function, whose loss is y.
    n : int or list of int
        The sample sizes. A value of the constant is proved only if the claim is proved at all of them.
    at : dict, optional
        For free variables of the claim, a value, a list of values, or a range ``{"between": [a, b]}``.
    tolerance : float
        The relative distance between a proved and a refuted value at which the search stops.
    constants : dict, optional
        Values that replace the defaults of the claim's keyword-only arguments.
    **options
        Further arguments of ``rb.prove``, such as ``realizable``, ``where``, ``k`` and ``evaluations``.

    Returns
    -------
    BestConstant
        It has a value that is ``proved`` and one that is ``refuted``, either of which may be None, and claims nothing
        of other values. ``closed`` says whether the two are within the tolerance of each other. ``counterexample`` has
        the arguments of ``rb.check`` that refute the second, ``table`` lists every value that was tried, and
        ``save(path)`` writes a proof file.

    Examples
    --------
    The variance of the mean of n coin tosses is at most 1/4n:

    >>> import riskbounds as rb
    >>> def variance(cell, *, c=1):
    ...     return cell.Var(cell.pn @ cell.y) <= c / cell.n
    >>> found = rb.best_constant(variance, "c", n=5)
    >>> found.refuted < 0.25 <= found.proved, found.closed
    (True, True)
    """
    statement = as_claim(claim)
    require(["constant"], [constant], statement.constants, "constant")
    if not isinstance(tolerance, Real) or not 1e-9 <= tolerance < 1:
        raise Refused(["tolerance"], tolerance, "must be a number from 1e-9 to below 1")
    constants = dict(constants or {})
    start = constants.get(constant, statement.parameters[constant].default)
    if not isinstance(start, Real) or isinstance(start, bool) or not start or not isfinite(start):
        raise Refused(["constants", constant], start, "the search starts from a number other than 0; give one here")

    def attempt(value: float) -> Proofs:
        return prove(statement, population, family, n, at, constants | {constant: value}, **options)

    def is_violated(case: dict[str, Any], value: float) -> bool:
        table = check(statement, **case | {"constants": constants | {constant: value}}).table
        return bool((table["verdict"] == "violated").any())

    search = _Search(attempt, is_violated, tolerance)
    search.run(float(start))
    return BestConstant(constant, tolerance, search.attempts, search.proved, search.refuted)


class _Search:
    """A proof is dear close to the best value, and a counterexample is cheap.

    So each counterexample is pushed as far as its own law allows, and the next proof is tried one tolerance beyond.
    """

    def __init__(
        self, attempt: Callable[[float], Proofs], is_violated: Callable[[dict[str, Any], float], bool], tolerance: float
    ) -> None:
        self._attempt = attempt
        self._is_violated = is_violated
        self._tolerance = tolerance
        self.attempts: dict[float, Proofs] = {}
        self.proved: float | None = None
        self.refuted: float | None = None

    def _tried(self, value: float) -> str:
        if value not in self.attempts:
            self.attempts[value] = self._attempt(value)
        verdict = self.attempts[value].verdict
        if verdict == "proved":
            self.proved = value
        elif verdict == "refuted":
            self.refuted = value
        return verdict

    @property
    def _is_spent(self) -> bool:
        left_open = sum(found.verdict == "open" for found in self.attempts.values())
        return left_open >= _MOST_OPEN or len(self.attempts) >= _MOST_ATTEMPTS

    def run(self, start: float) -> None:
        for value in _outwards(start):
            self._tried(value)
            if self._is_spent or None not in (self.proved, self.refuted):
                break
        if self.proved is None or self.refuted is None:
            return
        self.proved, self.refuted = self._closest_pair()
        stride = 0.9 * self._tolerance
        while not self._is_spent and not _are_close(self.proved, self.refuted, self._tolerance):
            proved, refuted = self.proved, self.refuted
            edge = self._pushed(refuted, proved)
            if edge != refuted and self._tried(edge) == "refuted" and _are_close(proved, edge, self._tolerance):
                break
            middle = _between(self.refuted, proved)
            beyond = _shortest(self.refuted, self.refuted * (1 + stride) ** (1 if abs(proved) > abs(refuted) else -1))
            is_inside = min(self.refuted, proved) < beyond < max(self.refuted, proved)
            verdict = self._tried(beyond if is_inside and len(self.attempts) % 4 else middle)
            if verdict == "open":
                stride *= 4
            elif verdict == "proved" and stride > self._tolerance:
                break

    def _closest_pair(self) -> tuple[float, float]:
        proved, refuted = (
            [value for value, found in self.attempts.items() if found.verdict == kind] for kind in ("proved", "refuted")
        )
        return min(
            ((a, b) for a in proved for b in refuted), key=lambda pair: max(pair[0] / pair[1], pair[1] / pair[0])
        )

    def _pushed(self, refuted: float, proved: float) -> float:
        """The value closest to the proved one at which the same counterexample still fails, by bisection."""
        case = self.attempts[refuted].counterexample
        assert case
        while not _are_close(refuted, proved, self._tolerance / 20):
            middle = _between(refuted, proved)
            if self._is_violated(case, middle):
                refuted = middle
            else:
                proved = middle
        return refuted


def _outwards(start: float) -> Iterator[float]:
    yield start
    for factor in _FACTORS:
        yield from (float(f"{start * factor:.10g}"), float(f"{start / factor:.10g}"))


def _are_close(a: float, b: float, tolerance: float) -> bool:
    return abs(a - b) <= tolerance * min(abs(a), abs(b))


def _between(a: float, b: float) -> float:
    """A short decimal near the geometric mean of two numbers of one sign."""
    return _shortest(a, a * sqrt(b / a))


def _shortest(origin: float, target: float) -> float:
    """The decimal with the fewest digits that lies in the last fifth of the way from the origin to the target."""
    rounding = ROUND_DOWN if abs(target) > abs(origin) else ROUND_UP
    rounded = (float(Context(digits, rounding).plus(Decimal(target))) for digits in range(1, 18))
    return next(value for value in rounded if abs(value - target) <= abs(target - origin) / 5)
