"""The arguments that ``rb.worst``, ``rb.prove`` and ``rb.minimax`` share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, ValidationError

from riskbounds.api.check import as_family, is_list, listed
from riskbounds.api.law import as_law
from riskbounds.api.quantifiers import free_values, interval_in_words
from riskbounds.families.base import Family
from riskbounds.families.finite import Finite, Variable
from riskbounds.populations.base import Outcomes
from riskbounds.populations.outcomes import OnOutcomes
from riskbounds.proofs import evidence
from riskbounds.proofs.bounding import Search
from riskbounds.proofs.causes import BUDGET, cause
from riskbounds.proofs.domain import Point
from riskbounds.proofs.laws import AllLaws, Case
from riskbounds.proofs.question import Question
from riskbounds.samples.problem import TooManySamples, usual_models
from riskbounds.support.options import Count, Options, Real, Refused, SampleSize, refusal
from riskbounds.support.progress import Gauge, showing_progress, spending

_FLOATS_SHOWN, _DOUBTS_SHOWN = 8, 2


class Saved(ABC):
    """A result that comes with its evidence."""

    @abstractmethod
    def _proof_results(self) -> list[evidence.Result]:
        """Those of its proof file: one for each row of its table."""

    def save(self, path: str | Path) -> None:
        """Write the statement and its evidence as a proof file, for ``recheck.py`` or ``riskbounds recheck``.

        ``path`` names the file, which is JSON and by custom ends in ``.proof.json``. It has one result for each row of
        ``table``.
        """
        evidence.save(self._proof_results(), path)


class Request(Options):
    """The checked options of a search over all laws."""

    n: Annotated[list[SampleSize], Field(min_length=1)]
    k: Count | None = None
    tolerance: Annotated[Real, Field(ge=1e-12, le=1)] = 1e-3
    evaluations: Count | None = None
    realizable: bool = False
    absolute: bool = False

    @classmethod
    def of(cls, n: Any, **options: Any) -> "Request":
        if n is None:
            raise Refused(["n"], n, "give the sample size, or a list of them")
        try:
            return cls.model_validate(options | {"n": listed(n)})
        except ValidationError as error:
            raise refusal(error) from None

    def spaces(self, population: Any, family: Any, whole_list: bool = False) -> list[AllLaws]:
        """One for each n. Any that is too large is refused before the first is searched."""
        fixed_family = as_family(family)
        if fixed_family.unbound:
            raise Refused(["family"], str(fixed_family), "must be a class that is fixed by its options")
        if self.k and (whole_list or self.k > fixed_family.models(2**62)):
            raise Refused(["k"], self.k, "must be one of the models, in a claim about one model")
        free = free_values(population)
        if free and (family is not None or self.realizable):
            raise Refused(["population", "y"], population["y"], "free values are those of a variable, without a family")
        outcomes, values = free or (_outcomes(population, fixed_family), None)
        k = self.k
        if whole_list:
            k = None
        elif not k:
            points = min(max(self.n), len(outcomes.X))
            k = usual_models(None, fixed_family.models(points))[0]
        is_private = getattr(population, "is_private", False)
        return [
            AllLaws(outcomes, fixed_family, n, k, self.realizable, self.absolute, values, is_private) for n in self.n
        ]


def _outcomes(population: Any, family: Family) -> Outcomes:
    if population is not None:
        law = as_law(population)
        if law.support == np.inf:
            raise Refused(["population"], law, "must have finitely many outcomes; give the line atoms")
        return law.outcomes()
    if isinstance(family, Finite) and family.losses:
        return OnOutcomes(mass=[1] * len(family.losses[0])).outcomes()
    if isinstance(family, Variable):
        return OnOutcomes([0, 1]).outcomes()
    if not isinstance(family, Finite) or not family.is_matrix:
        raise Refused(["population"], None, f"{family} has no points of its own; give a law, for its outcomes")
    if family.loss == "zero_one" and not family.classifies:
        raise Refused(["population"], None, f"{family} has more classes than 0 and 1; give a law, for its outcomes")
    points = [*family.breaks, family.breaks[-1] + 1] if family.breaks else range(len(family.functions[0]))
    return OnOutcomes([0, 1] * len(points), np.repeat(points, 2)).outcomes()


def arguments(question: Question, point: Point, family: Any, at: Mapping[str, Any]) -> dict[str, Any]:
    """Those of ``rb.check`` and ``rb.evaluate`` for one point. ``at`` has the free variables that have one value."""
    laws = question.laws
    located = question.located(point)
    case: dict[str, Any] = {"population": laws.population(located.case)}
    if family is not None:
        case["family"] = family
    case["n"] = laws.n
    if laws.k and laws.family.models(2**62) > 1:
        case["k"] = laws.k
    if laws.absolute:
        case["absolute"] = True
    values = {name: x for name, x in at.items() if x is not None} | located.at
    if values:  # a tuple or a list would be read as several values
        case["at"] = {name: [x] if is_list(x) else x for name, x in values.items()}
    return case


def masses(weights: Sequence[int] | None) -> str:
    """The law with these weights, written as fractions. It is empty if there are none."""
    if weights:
        return ", ".join(str(Fraction(weight, sum(weights))) for weight in weights)
    return ""


def point_in_words(question: Question, point: Point) -> str:
    """The masses, and whatever else was left open."""
    case, at = question.located(point)
    words = [f"the masses {masses(case.masses)}"]
    if case.values:
        words.append(f"the values {', '.join(map(str, case.values))}")
    if case.test_masses:
        words.append(f"q = {masses(case.test_masses)}")
    return "; ".join([*words, *(f"{name} = {x}" for name, x in at.items())])


def scope(laws: AllLaws, where: Any = None) -> str:
    """The laws and the class, in words."""
    population = laws.population(Case([1] * laws.m))
    words = "all realizable laws" if laws.realizable else "all laws"
    if laws.values:
        words += f" on at most {laws.m} value{'s' * (laws.m > 1)} in {interval_in_words(laws.values)}"
    elif laws.is_private:
        words += f" on the outcomes {', '.join(laws.outcome_names)} of data that is not shared"
    else:
        words += f" on the outcomes {'(x, y)' if 'x' in population else 'y'} = {', '.join(laws.outcome_names)}"
    if where is not None:
        name = getattr(where, "__name__", "")
        words += f" that meet the condition {name if name.isidentifier() else 'in `where`'}"
    if laws.pair.has_shown_q and laws.outcomes.test_mass is not None:
        words += ", with q fixed" if laws.is_private else f", with q fixed at {masses(population['test_mass'])}"
    elif laws.pair.has_shown_q:
        words += ", with every second law q on the same outcomes"
    if laws.absolute:
        words += ", with the absolute Rₙ"
    model = f"model {laws.k} of " if laws.k and laws.family.models(2**62) > 1 else ""
    if isinstance(laws.family, Variable):
        return words
    return f"{words}, for {model}{laws.family}"


def relied_on(spaces: Sequence[AllLaws]) -> list[str]:
    """Sentences on what was taken on trust."""
    names = dict.fromkeys(name for laws in spaces for name in laws.premises.symmetric)
    floats = list(dict.fromkeys(x for laws in spaces for x in laws.premises.floats))
    sentences = []
    if any(laws.premises.has_default_class for laws in spaces):
        sentences.append("No family was given, so the class is the one function whose loss is y.")
    if names:
        sentences.append(f"It relies on the declared symmetry of {', '.join(names)}.")
    if floats and any(laws.is_private for laws in spaces):  # they may be values of its outcomes
        sentences.append("It takes as given, to 12 digits, the floats that were computed outside it.")
    elif floats:
        shown = ", ".join(map(repr, floats[:_FLOATS_SHOWN]))
        more = f" and {len(floats) - _FLOATS_SHOWN:,} more" if len(floats) > _FLOATS_SHOWN else ""
        sentences.append(f"It takes as given, to 12 digits, the floats that were computed outside it: {shown}{more}.")
    return sentences


def doubts(spaces: Sequence[AllLaws]) -> list[str]:
    """Sentences on the roundings that may have kept a result open."""
    return list(dict.fromkeys(doubt for laws in spaces for doubt in laws.premises.doubts))[:_DOUBTS_SHOWN]


def why_open(question: Question, remaining: Sequence[Search], proving: bool) -> list[str]:
    """Sentences on what has kept a result open."""
    found = cause(question, remaining, proving, partial(point_in_words, question))
    return [*doubts([question.laws]), *([] if found == BUDGET and doubts([question.laws]) else [found])]


@contextmanager
def searching(name: str, laws: AllLaws) -> Iterator[Gauge]:
    """Show the progress of a search, and add to any error what was being bounded."""
    try:
        with showing_progress(), spending(f"All laws at n = {laws.n:,}") as gauge:
            yield gauge
    except TooManySamples as error:
        advice = "take a smaller n or fewer outcomes, or declare a learner or statistic symmetric"
        raise TooManySamples(f"{error}; {advice}") from None
    except Exception as error:
        error.add_note(f"while bounding {name} over {scope(laws)}, n = {laws.n}")
        if isinstance(error, TypeError | IndexError):
            error.add_note(
                "Over all laws, what depends on the law or on a range is no plain number. Write it with cell.p, "
                "outside any statistic, and with the functions of NumPy, math or scipy.special, such as np.where and "
                "scipy.special.ndtr for the normal distribution function."
            )
        raise
