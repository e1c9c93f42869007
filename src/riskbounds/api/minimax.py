"""``rb.minimax``: the best learner for the worst law on given outcomes."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from pydantic import ValidationError

from riskbounds import families
from riskbounds.api.all_laws import Request, scope, searching
from riskbounds.api.check import as_family
from riskbounds.api.worst import Brackets
from riskbounds.families.base import Family
from riskbounds.families.finite import Finite
from riskbounds.proofs import evidence
from riskbounds.proofs.domain import Domain
from riskbounds.proofs.laws import AllLaws, Case
from riskbounds.proofs.minimax import LEAST_GAP, admit, solved
from riskbounds.proofs.tabled import examples, on_points
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.statistics.outputs import losses_of_actions
from riskbounds.support.options import Refused


class Minimax(Brackets):
    """What ``rb.minimax`` returns: a bracket on the minimax risk, with a prior and a learner that give its ends."""

    _hidden = ("prior", "learner")

    @property
    def prior(self) -> Any:
        """Pairs of a weight, which is a fraction, and a law as ``rb.check`` takes it. Its Bayes risk is ``low``."""
        return self._each("prior")

    @property
    def learner(self) -> Any:
        """Its mean estimation error is at most ``high`` under every law."""
        return self._each("learner")


def minimax(
    family: Any,
    n: Any,
    population: Any = None,
    tolerance: float = 1e-3,
    realizable: bool = False,
    actions: Any = None,
    *,
    k: int | None = None,
    evaluations: int | None = None,
) -> Minimax:
    """Bracket the least, over all learners, of the largest E L(learner) − min L(f) over all laws on some outcomes.

    The minimum is over the family. A learner draws one of ``actions``: a family with one model, or a matrix with a row
    for each function, under the family's loss. By default they are the family's own functions. ``evaluations`` limits
    the laws in all linear programmes and the regions of laws together, for each n. The rest is as in ``rb.worst``.

    >>> found = minimax({"name": "finite", "functions": [[0], [1]]}, n=1)
    >>> round(found.low, 3), round(found.high, 3)
    (0.125, 0.125)
    """
    if family is None:
        raise Refused(["family"], family, "give the functions that a learner is to compete with")
    request = Request.of(n, k=k, tolerance=tolerance, evaluations=evaluations, realizable=realizable)
    spaces = request.spaces(population, family)
    rows = []
    choices = [admitted_actions(laws, actions) for laws in spaces]
    for laws, choice in zip(spaces, choices, strict=True):
        with searching("the minimax risk", laws) as gauge:
            solution = solved(laws, choice, request.tolerance, request.evaluations, gauge)
        low, high, prior, learner, spent, rule, cases = solution
        losses = losses_of_actions(choice, laws.pair).matrix.node
        bracket = low, high, request.tolerance
        stated = evidence.Stated(f"minimax, n = {laws.n}", laws, Domain([laws.pair.p.node], laws.faces))
        saved = partial(evidence.of_minimax, stated, bracket, losses, prior, rule, cases)
        closed = high - low <= max(request.tolerance * abs(low), LEAST_GAP)
        rows.append(
            {"n": laws.n, "low": low, "high": high, "closed": closed, "laws": len(prior), "evaluations": spent}
            | {
                "prior": [(weight, laws.population(Case(law))) for weight, law in prior],
                "learner": learner,
                "evidence": saved,
            }
        )
    among = "the family's functions" if actions is None else f"{len(choices[-1].rows):,} actions"
    title = f"The minimax mean estimation error of learners that draw one of {among}, over {scope(spaces[-1])}"
    return Minimax(title, "Minimax", rows, not isinstance(n, Iterable), scope=scope(spaces[-1]))


def admitted_actions(laws: AllLaws, given: Any) -> Finite:
    """The learner's actions, unless the game with them cannot be played or is too large."""
    actions = _actions(laws, given)
    _require_distinct(laws, actions)
    admit(laws, actions)
    return actions


def _actions(laws: AllLaws, actions: Any) -> Finite:
    """By their values at the points, or else by their losses."""
    if actions is None:
        return _listed(laws.family, laws, laws.k or 1)
    try:
        action_family = _as_family(actions, laws.family)
        if action_family.unbound or action_family.models(2**62) > 1:
            raise ValueError("must be one fixed class, not a list of models")
        if _has_losses(action_family) != _has_losses(laws.family):
            raise ValueError("must be a matrix of losses if the family is one, and else functions")
        if getattr(action_family, "loss", "zero_one") not in ("zero_one", getattr(laws.family, "loss", "zero_one")):
            raise ValueError("must have the family's loss")
        listed_actions = _listed(action_family, laws, 1)
        _ = losses_of_actions(listed_actions, laws.pair).matrix
    except (Refused, ValidationError) as error:
        raise Refused(["actions"], actions, f"are no functions under the family's loss: {error}") from None
    except ValueError as error:
        raise Refused(["actions"], actions, str(error)) from None
    return listed_actions


def _as_family(actions: Any, family: Family) -> Family:
    if isinstance(actions, Family | str | Mapping | type):
        return as_family(actions)
    if _has_losses(family):
        return families.family("finite", losses=actions)
    loss = getattr(family, "loss", "zero_one")
    action_family = families.family("finite", functions=actions, loss=loss)
    if (
        isinstance(family, Finite)
        and family.is_matrix
        and isinstance(action_family, Finite)
        and action_family.is_matrix
    ):
        if len(action_family.functions[0]) != len(family.functions[0]):
            raise ValueError(f"must have {len(family.functions[0])} columns, as the family has")
        return families.family("finite", functions=actions, loss=loss, breaks=family.breaks)
    return action_family


def _has_losses(family: Family) -> bool:
    return isinstance(family, Finite) and bool(family.losses)


def _listed(family: Family, laws: AllLaws, k: int) -> Finite:
    X = family.points(laws.outcomes.X)
    if not isinstance(family, Finite):
        return on_points(FamilyOnLaw(laws.pair.law, family).labellings(k).astype(np.int64), X)
    if family.losses:
        return Finite(losses=tuple(family.losses[j] for j in family.lists[k - 1]))
    return on_points(family.predictions(X, family.lists[k - 1]), X)


def _require_distinct(laws: AllLaws, actions: Finite) -> None:
    outcomes = laws.outcomes
    if not actions.losses and len(set(examples(outcomes.X[outcomes.point], outcomes.y))) < laws.m:
        raise Refused(["population"], laws.population(Case([1] * laws.m)), "must list each outcome (x, y) once")
