"""``rb.check``: the workflow's verdicts for one claim on one law and family."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sized
from functools import partial
from itertools import product
from operator import or_
from typing import Annotated, Any

from pydantic import Field, ValidationError

from riskbounds import families
from riskbounds.api.law import as_law
from riskbounds.api.result import Result
from riskbounds.families.base import Family
from riskbounds.families.finite import Variable
from riskbounds.lecture.examples import EXAMPLES, as_example
from riskbounds.populations.binding import bound
from riskbounds.samples.closed_form import AnyProblem
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.problem import ENUMERATE_UP_TO, Problem, options_of, usual_models
from riskbounds.selection.penalties import VC_CONSTANT
from riskbounds.support.arrays import as_given
from riskbounds.support.options import (
    Count,
    Integer,
    Options,
    Positive,
    Real,
    Refused,
    Replicates,
    SampleSize,
    named,
    refusal,
    require,
)
from riskbounds.support.progress import progress, showing_progress
from riskbounds.verdicts.claim import Claim
from riskbounds.verdicts.claim import claim as as_own_claim
from riskbounds.verdicts.rehearsal import rehearse
from riskbounds.verdicts.rows import control_label, curve_rows, finished, verdict_rows

_MOST_VALUES = 100_000


class _Arguments(Options):
    n: Annotated[list[SampleSize], Field(min_length=1)]
    k: Annotated[list[Count], Field(min_length=1)] | None
    replicates: Replicates
    level: Annotated[Real, Field(ge=1e-100, lt=1)]
    seed: Annotated[Integer, Field(ge=0)]
    draws: Annotated[Replicates, Field(ge=2)]
    absolute: bool
    bind_n: SampleSize
    enumerate_up_to: Annotated[Integer, Field(ge=0, le=200_000)]
    vc_constant: Positive


def check(
    claim: Any,
    population: Any,
    family: Any = None,
    n: Any = None,
    k: Any = None,
    at: Mapping[str, Any] | None = None,
    constants: Mapping[str, Any] | None = None,
    replicates: int = 200,
    level: float = 0.001,
    seed: int = 0,
    *,
    as_printed: str | None = None,
    draws: int = 1000,
    absolute: bool = False,
    bind_n: int = 1000,
    enumerate_up_to: int = ENUMERATE_UP_TO,
    vc_constant: float = VC_CONSTANT,
) -> Result:
    """Judge a claim: on all samples where they can be gone through, and else on replicates.

    ``n``, ``k`` and each value in ``at`` may be a list. A range in ``at``, ``{"between": [low, high]}``, gives one
    verdict along it. ``constants`` replaces some of the claim's own. An example in
    closed form may stand in place of the population, with no family. On a law, no family stands for one
    function, whose loss is y. The chance of any wrong verdict in the result
    is at most ``level``. The other arguments are as in the config.

    >>> check("symmetrization", {"kind": "points", "eta": [0.1, 0.8]}, "thresholds", n=4).table["verdict"].tolist()
    ['holds']
    """
    if n is None:
        raise Refused(["n"], n, "give the sample size, or a list of them")
    try:
        options = {"replicates": replicates, "level": level, "seed": seed, "draws": draws, "absolute": absolute}
        options |= {"bind_n": bind_n, "enumerate_up_to": enumerate_up_to, "vc_constant": vc_constant}
        arguments = _Arguments.model_validate(options | {"n": listed(n), "k": None if k is None else listed(k)})
    except ValidationError as error:
        raise refusal(error) from None
    checked_claim = as_claim(claim)
    constants = dict(constants or {})
    require(["as_printed"], [as_printed] if as_printed else [], checked_claim.errata, "version")
    statement = checked_claim.errata[as_printed] if as_printed else checked_claim
    values = {name: listed(x) for name, x in (at or {}).items()}
    statement.admit(values, constants)
    empty = [name for name, listed_values in values.items() if not listed_values]
    if empty:
        raise Refused(["at", empty[0]], [], "give a value, or a list of them")
    if as_printed:
        variant = ("as_printed", as_printed)
    else:
        variant = ("control" if constants else "theorem", control_label(constants))
    choices = list(product(*values.values()))
    cells = list(product(_problems(checked_claim, population, family, arguments), choices))

    def judged(free: tuple[Any, ...], problem: AnyProblem) -> list[Any]:
        parameters = dict(zip(values, free, strict=True)) | constants
        return verdict_rows(checked_claim, problem, arguments.level / len(cells), *variant, parameters)

    for problem, free in cells:
        rehearse(partial(judged, free), problem)
    rows = []
    with showing_progress():
        for problem, free in progress(cells, checked_claim.name, "cells"):
            try:
                rows += judged(free, problem)
            except Exception as error:
                error.add_note(f"while judging {checked_claim.name} for {problem}")
                raise
            if free is choices[-1]:
                problem.forget()
    doubts = [{"doubts": list(row["premises"].doubts)} for row in rows]
    return Result(checked_claim, list(map(or_, finished(rows), doubts)), curve_rows(rows))


def as_claim(given: Any) -> Claim:
    """From a function, decorated or not, or the name of one of the lecture's."""
    if isinstance(given, str):
        from riskbounds.lecture.catalogue import CLAIMS

        require(["claim"], [given], CLAIMS, "claim")
        return CLAIMS[given]
    if not callable(given):
        raise Refused(["claim"], given, "must be a function of a cell, or the name of a claim")
    return given if isinstance(given, Claim) else as_own_claim(given)


def as_family(given: Any) -> Family:
    """Without one, there is one function, whose loss is y."""
    if given is None:
        return Variable()
    if isinstance(given, type) and issubclass(given, Family):  # from rb.solver
        return given()
    try:
        if isinstance(given, Family):
            return given
        return families.from_config(given)
    except Refused as error:
        raise error.under("family") from None


def is_example(population: Any) -> bool:
    """Whether the population names an example in closed form."""
    if not isinstance(population, str | dict):
        return False
    name, options = named(population)
    return "kind" not in options and name in EXAMPLES


def listed(given: Any) -> list[Any]:
    """One value or several, as a list without repeats."""
    if isinstance(given, Sized) and getattr(given, "ndim", True) and len(given) > _MOST_VALUES:
        raise ValueError(f"a list has {len(given):,} values; there must be at most {_MOST_VALUES:,}")
    values = list(given) if is_list(given) else [given]
    values = [as_given(value).item() if getattr(value, "shape", None) in ((), (1,)) else value for value in values]
    return list({_key(value): value for value in values}.values())


def is_list(given: Any) -> bool:
    """Whether it holds several values."""
    return isinstance(given, Iterable) and getattr(given, "ndim", 1) > 0 and not isinstance(given, str | Mapping)


def _key(value: Any) -> Hashable:
    """Equal for a value that is listed twice."""
    if is_list(value):
        return tuple(map(_key, value))
    return repr(value) if isinstance(value, Mapping) else value


def _problems(claim: Claim, population: Any, family: Any, arguments: _Arguments) -> list[AnyProblem]:
    if claim.example and not (is_example(population) and named(population)[0] == claim.example):
        raise Refused(["population"], population, f"{claim.name} speaks only of the example {claim.example}")
    if is_example(population):
        if family is not None or arguments.k not in (None, [1]) or claim.whole_list or arguments.absolute:
            raise Refused(["population"], population, "an example has its own family, with one model and signed Rₙ")
        try:
            return list(map(as_example(population).problem, arguments.n))
        except ValidationError as error:
            raise refusal(error).under("population") from None
    law = as_law(population)
    unbound = as_family(family)
    if arguments.k and claim.whole_list:
        raise Refused(["k"], arguments.k, f"{claim.name} speaks of the whole list of models")
    if arguments.k and max(arguments.k) > (most := unbound.models(2**62)):
        raise Refused(["k"], max(arguments.k), f"must be at most {most}, the number of models")
    pair = FamilyOnLaw(law, bound(unbound, law, law.name, arguments.bind_n, arguments.seed), unbound)
    pair.admit()
    problems: list[AnyProblem] = []
    for n in arguments.n:
        models = pair.family.models(int(min(n, law.support)))
        ks = [None] if claim.whole_list else usual_models(arguments.k, models)
        problems += [Problem(pair, n, k, law.name, **options_of(dict(arguments))) for k in ks]
    return problems
