"""Meet the limits of ``rb.prove``, ``rb.worst`` and ``rb.minimax`` before the first job, and not within their own.

Which n can be afforded depends on what a claim asks of its cell, so the claim is traced, and no law is searched.
"""

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

from riskbounds.api.actions import admitted_actions
from riskbounds.api.all_laws import Request
from riskbounds.api.evaluate import as_statement, name_of
from riskbounds.api.quantifiers import Choice, choice_of, entries_of, restricted
from riskbounds.families.finite import Variable
from riskbounds.populations.base import Law
from riskbounds.proofs.laws import AllLaws
from riskbounds.proofs.loss import traced as traced_loss
from riskbounds.proofs.question import Question
from riskbounds.samples.problem import TooManySamples
from riskbounds.stages.config.calls import Call, Decision
from riskbounds.support.options import Refused
from riskbounds.support.work import METER, Meter
from riskbounds.verdicts.claim import Claim, claim

_MOST_NANOSECONDS = 200_000_000

Population = Law | dict[str, Any] | None
"""A mapping has free values."""


def rehearse_proof(call: Call, law: Population, statement: Claim, constants: dict[str, float]) -> None:
    """Raise ``Refused``, with a key within the entry, if the claim cannot be bounded over all laws."""
    for choice in _choices(statement, call.at):
        traced = restricted(partial(statement, **choice.values, **constants), call.where)
        _rehearse(
            call, law, statement.whole_list, partial(_trace, partial(Question, statement=traced, ranges=choice.ranges))
        )


def _choices(statement: Claim, at: dict[str, list[Any]]) -> list[Choice]:
    """The first for each set of variables that have ranges. The others ask the same of the cell."""
    entries = {name: entries_of(statement, name, given) for name, given in at.items() if name in statement.parameters}
    first_choices: dict[tuple[str, ...], Choice] = {}
    for chosen in product(*entries.values()):
        choice = choice_of(statement, dict(zip(entries, chosen, strict=True)))
        first_choices.setdefault(tuple(choice.ranges), choice)
    return list(first_choices.values())


def rehearse_worst(call: Call, law: Population, quantity: Callable[..., Any], whole_list: bool) -> None:
    """The same for the supremum of a quantity."""
    rehearse_proof(call, law, claim(as_statement(name_of(quantity), quantity), whole_list=whole_list), {})


def rehearse_minimax(call: Call, law: Law | None, decision: Decision) -> None:
    """The same for the best rule with these actions and this loss."""

    def begin(laws: AllLaws) -> None:
        actions, _ = admitted_actions(laws, decision.actions, decision.loss is not None)
        traced_loss(laws, actions, decision.loss, call.where)

    _rehearse(call, law, False, partial(_trace, begin))


def _rehearse(call: Call, law: Population, whole_list: bool, begin: Callable[[AllLaws], object]) -> None:
    family = None if isinstance(call.family, Variable) else call.family

    def is_too_large(n: int) -> bool:
        try:
            (laws,) = Request.of(n, k=call.k, realizable=call.realizable).spaces(law, family, whole_list)
            _ = laws.faces
            begin(laws)
        except TooManySamples:
            return True
        except Refused:
            raise
        except Exception:  # it is no limit; the job meets it again, and reports it with the user's line
            return False
        return False

    if not is_too_large(max(call.n)):
        return
    largest = bisect_left(range(1, max(call.n)), True, key=is_too_large)
    allowed = f"the largest n that can be bounded is {largest:,}" if largest else "no n can be bounded"
    advice = "take fewer outcomes, or declare a learner or statistic symmetric"
    raise Refused(["n"], max(call.n), f"there are too many samples; {allowed} over all laws here. For more, {advice}")


def _trace(begin: Callable[[AllLaws], object], laws: AllLaws) -> None:
    """A limit is checked before the work that it guards, so the trace stops where that work would take long."""
    token = METER.set(_Budget())
    try:
        with suppress(_Spent):
            begin(laws)
    finally:
        METER.reset(token)


class _Spent(BaseException):
    """It passes through the handlers of a user's errors."""


class _Budget(Meter):
    def __setattr__(self, name: str, nanoseconds: int) -> None:
        if nanoseconds > _MOST_NANOSECONDS:
            raise _Spent
        super().__setattr__(name, nanoseconds)
