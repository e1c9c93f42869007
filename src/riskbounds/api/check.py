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
    """Judge a claim on one law: exactly where the samples can be enumerated, and otherwise on simulated samples.

    Parameters
    ----------
    claim : function or str
        A function from a cell to inequalities, with or without ``rb.claim``, or the name of a claim of the lecture or
        the atlas. ``help(rb.claim)`` says what a cell has.
    population : law, dict or str
        The law of the data: a result of ``rb.law``, a mapping with its ``kind`` and options, or the name of a
        population of the default config. An example in closed form, such as ``"two_point"``, may stand here too, and
        then takes no family.
    family : family, dict or str, optional
        The list of models: a result of ``rb.family``, its name, or a mapping with its ``name`` and options. Without a
        family there is one function, whose loss is y, which suits a claim about a bounded variable.
    n : int or list of int
        The sample sizes. At least one is required.
    k : int or list of int, optional
        The models, counted from 1. The default is model 4, or the last one of a shorter list. A claim about the whole
        list takes none.
    at : dict, optional
        For free variables of the claim, a value or a list of values. One variable may have a range,
        ``{"between": [low, high]}``, which gives one verdict along a grid of its values.
    constants : dict, optional
        Values that replace the defaults of the claim's keyword-only arguments.
    replicates : int
        The number of simulated samples, where the samples cannot be enumerated.
    level : float
        The largest probability that any verdict of the result is wrong.
    seed : int
        The seed of the simulated samples and of the random signs.
    as_printed : str, optional
        The name of a version of the claim, made with its ``as_printed``, to judge in its place.
    draws : int
        The number of sign vectors from which Rₙ is estimated on each simulated sample.
    absolute : bool
        Whether Rₙ has an absolute value inside its supremum.
    bind_n : int
        The number of separate points on which a family that depends on data fixes its bins or its tree.
    enumerate_up_to : int
        The largest number of samples that are enumerated, from 0 to 200,000. Sums over a class whose functions are
        listed go 100 times as far.
    vc_constant : float
        The constant C of the penalty C√(Vₖ/n).

    Returns
    -------
    Result
        Its ``table`` is a data frame with a row for each inequality at each n, k and value of the free variables. A row
        has the sides ``left`` and ``right``, and a ``verdict``: "holds", "vacuous" (it holds trivially), "violated" or
        "unresolved". ``curves`` has the values along a range, and ``plot()`` draws both sides.

    Examples
    --------
    >>> import numpy as np
    >>> import riskbounds as rb
    >>> def hoeffding(cell, t=0.2):
    ...     deviation = cell.pn @ cell.y - cell.p @ cell.y
    ...     return cell.P(deviation >= t) <= np.exp(-2 * cell.n * t**2)
    >>> coin = rb.law("outcomes", y=[0, 1], name="coin")
    >>> rb.check(hoeffding, coin, n=[10, 20])
    hoeffding, for the variable y on coin
    n   k  left          right     verdict  samples
    10  1  0.171875   ≤  0.449329  holds    all
    20  1  0.0576591  ≤  0.201897  holds    all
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
