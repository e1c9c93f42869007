"""``rb.hunt``: search for the case that is hardest on a claim."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from os import PathLike
from pathlib import Path
from types import FunctionType
from typing import Any

from pydantic import ValidationError

from riskbounds.api.check import as_claim, as_family, is_example
from riskbounds.api.law import as_law
from riskbounds.hunts.hunt import Hunt
from riskbounds.hunts.options import HuntOptions
from riskbounds.hunts.result import HuntResult, Judged, tabulated, worked_out
from riskbounds.hunts.space import Case
from riskbounds.selection.penalties import VC_CONSTANT
from riskbounds.support.arrays import as_integer
from riskbounds.support.options import Refused, refusal
from riskbounds.support.progress import showing_progress
from riskbounds.support.ranges import from_pair


@dataclass(frozen=True, eq=False, repr=False)
class Found:
    """What ``rb.hunt`` returns: the hardest case that it met, and the smallest counterexample.

    A case is a mapping of the arguments of ``rb.check``.
    """

    _result: HuntResult

    @property
    def value(self) -> float:
        """The largest ratio of the two sides, or the weakest value of the constant at which the claim fails."""
        return self._result.value

    @property
    def witness(self) -> Case | None:
        """The case that gives the value. Its ``constants`` has that value, if it is a constant's."""
        return _arguments(self._result.findings.witness)

    @property
    def counterexample(self) -> Case | None:
        """The smallest case that was found to violate the claim, or None."""
        return _arguments(self._result.findings.counterexample)

    @property
    def evaluations(self) -> int:
        """The number of evaluations that the search made."""
        return len(self._result.tally.trace)

    @property
    def passed_over(self) -> int:
        """The number of cases in which the claim was undefined, or a statistic or learner raised an error."""
        return self._result.tally.troubles.total()

    @property
    def proved(self) -> bool:
        """Whether every case of the space was judged, exactly, and the claim holds in each."""
        return self._result.proved

    def __repr__(self) -> str:
        lines = [self._finding()]
        for title, judged in self._cases().items():
            lines += ["", title, *(f"  {line}" for line in worked_out(judged))]
        if self._searched():
            lines += ["", self._searched()]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from riskbounds.support.display import Block, Heading, as_html

        blocks: list[Block] = []
        for title, judged in self._cases().items():
            table, lines = tabulated(judged)
            blocks += [Heading(title), table, *lines]
        return as_html(self._finding(), *blocks, self._searched())

    def _finding(self) -> str:
        result = self._result
        if result.tally.informative:
            return f"{result.scorer.claim.name}: {result.finding}"
        return result.finding

    def _cases(self) -> dict[str, Judged]:
        """The cases to show, by their headings."""
        witness = self._result.findings.witness
        counterexample = self._result.findings.counterexample
        cases = {}
        if counterexample:
            cases["The smallest counterexample:"] = counterexample
        if witness and (not counterexample or witness.case != counterexample.case):
            is_largest = witness.violated and not self._result.scorer.constant
            cases["The largest violation:" if is_largest else "The hardest case:"] = witness
        return cases

    def _searched(self) -> str:
        """A sentence on the space. It is empty if the finding names the space already."""
        result = self._result
        if result.tally.informative and not result.proved:
            return f"Searched: {result.space}."
        return ""


def _arguments(judged: Judged | None) -> Case | None:
    return judged and {"population" if name == "example" else name: part for name, part in judged.case.items()}


def hunt(
    claim: Any,
    constant: str | None = None,
    population: Any = None,
    family: Any = None,
    n: Any = None,
    at: Mapping[str, Any] | None = None,
    evaluations: int | None = None,
    seed: int = 0,
    *,
    space: Callable[..., Case] | None = None,
    level: float = 0.001,
    cores: int = 1,
    resume: str | PathLike[str] | None = None,
    **options: Any,
) -> Found:
    """Search laws, classes and sample sizes for a counterexample to a claim, or for the case that is hardest on it.

    What is left out is searched, in the setting of the claim's ``on``: any law on up to 8 points or outcomes, a second
    law if the claim reads ``cell.q``, any class of up to 16 functions, and any n that keeps the case exact. Finding no
    counterexample proves nothing; for a proof, use ``rb.prove``.

    Parameters
    ----------
    claim : function or str
        A function from a cell to inequalities, or the name of a claim of the lecture or the atlas.
    constant : str, optional
        The name of one of the claim's keyword-only arguments. The hunt then looks for the weakest value of it at which
        the claim fails. Otherwise it maximises the ratio of the two sides.
    population : law, dict or str, optional
        The law, as in ``rb.check``. In a mapping, any number may be a range ``{"between": [low, high]}``. The further
        keys ``whole``, ``log`` and ``shape`` keep it whole, search it on a logarithmic scale, and make an array of such
        numbers.
    family : family, dict or str, optional
        The list of models, as in ``rb.check``. It must not depend on data.
    n : int or (int, int), optional
        The sample size, or the ends of its range.
    at : dict, optional
        For free variables of the claim, a value or a range ``(low, high)``. A variable that is left out is searched if
        its default is a range or its type has bounds.
    evaluations : int, optional
        The number of cases to try. By default a hunt stops soon after a counterexample, and otherwise after a fixed
        amount of work, which takes up to about a minute.
    seed : int
        The seed of the search. It gives the same result on any number of cores.
    space : function, optional
        A space of your own: a function from numbers, whose defaults are ranges, to a mapping of ``population``,
        ``family``, ``n``, ``k`` and ``at``.
    level : float
        The largest probability of a wrong finding, where cases are judged on simulated samples.
    cores : int
        The number of processes that search.
    resume : str or path, optional
        A file in which the search is recorded. The same call goes on from there after an interruption.
    **options
        - ``k`` is the model, by default the last.
        - ``as_printed`` names a version of the claim to hunt in its place.
        - ``start`` is the value of the constant to search from, and ``refute`` a value to which a counterexample is
          wanted.
        - ``all_classes=True`` goes through every class of classifiers on up to four equally likely points with fair
          labels, in place of a search.
        - ``replicates`` (8), ``confirm`` (200) and ``draws`` (200) serve where no case is exact. They are the numbers
          of samples in the search, of samples in a confirmation, and of sign vectors on each.

    Returns
    -------
    Found
        Its ``value`` is the largest ratio of the sides, or the weakest value of the constant that failed. ``witness``
        is the case that gives this value, and ``counterexample`` the smallest violation that was found, or None. Both
        are mappings of the arguments of ``rb.check``. ``evaluations`` counts the cases that were tried, and
        ``passed_over`` those that could not be judged. ``proved`` can be true only with ``all_classes``.

    Examples
    --------
    A false guess at the estimation error of ERM, and its counterexample:

    >>> import riskbounds as rb
    >>> def fast_rate(cell):
    ...     return cell.E(cell.estimation_error) <= 0.1 / cell.n
    >>> found = rb.hunt(fast_rate, evaluations=20)
    >>> found.value > 1
    True
    >>> rb.check(fast_rate, **found.counterexample).table["verdict"].item()
    'violated'
    """
    if isinstance(population, FunctionType) and space is None:
        space, population = population, None
    if not isinstance(level, int | float) or not 0 < level < 1:
        raise Refused(["level"], level, "must be between 0 and 1")
    fields = _case({"population": population, "family": family}) | {"n": from_pair(n, whole=True)}
    fields |= {"at": {name: from_pair(value) for name, value in (at or {}).items()}}
    try:
        parsed = HuntOptions.model_validate(fields | {"constant": constant, "evaluations": evaluations} | options)
    except ValidationError as error:
        raise refusal(error) from None
    search = Hunt(
        as_claim(claim), parsed, space and _making_cases(space), as_integer(seed, "seed", 0), level, VC_CONSTANT
    )
    with showing_progress():
        return Found(search.run(as_integer(cores, "cores", 1), None if resume is None else Path(resume)))


def _case(parts: Case) -> Case:
    """With an example under its own key, and an object for anything but a mapping, which may hold ranges."""
    case = {name: part for name, part in parts.items() if part is not None}
    population = case.get("population")
    if is_example(population):
        case["example"] = case.pop("population")
    elif population is not None and not isinstance(population, dict):
        case["population"] = as_law(population)
    if not isinstance(case.get("family", ""), dict | str):
        case["family"] = as_family(case["family"])
    return case


def _making_cases(space: Callable[..., Case]) -> Callable[..., Case]:
    @wraps(space)
    def cases(**numbers: Any) -> Case:
        made = space(**numbers)
        if isinstance(made, dict):
            return _case(made)
        return made

    return cases
