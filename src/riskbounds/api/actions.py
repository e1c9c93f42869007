"""What a rule of ``rb.minimax`` may choose among: functions, the items of a list, or the numbers of a range."""

from collections.abc import Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from pydantic import ValidationError

from riskbounds import families
from riskbounds.api.check import as_family
from riskbounds.api.quantifiers import _ends
from riskbounds.families.base import Family
from riskbounds.families.finite import Finite
from riskbounds.proofs.laws import AllLaws, Case
from riskbounds.proofs.loss import Actions
from riskbounds.proofs.minimax import admit
from riskbounds.proofs.tabled import examples, on_points
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.statistics.outputs import losses_of_actions
from riskbounds.support.options import Refused
from riskbounds.support.ranges import is_range

MOST_TRACED = 256
"""Of the actions of a list, if a loss is given. It is traced once for each."""


def are_functions(given: Any) -> bool:
    """Whether these actions are functions, and neither a range nor a list of numbers or names."""
    if isinstance(given, list | tuple | range) or (isinstance(given, np.ndarray) and given.ndim):
        return not len(given) or not all(isinstance(item, Real | Decimal | str | np.bool_) for item in given)
    return not is_range(given)


def admitted_actions(laws: AllLaws, given: Any, has_loss: bool = False) -> tuple[Actions, Finite | None]:
    """The actions, also as a family if they are functions, unless the game cannot be played or is too large."""
    functions = None
    if are_functions(given):
        functions = _actions(laws, given)
        _require_distinct(laws, functions)
        count = len(functions.rows)
        admit(laws, count)
        actions = Actions(matrix=losses_of_actions(functions, laws.pair).matrix)
    elif not has_loss:
        raise Refused(["loss"], None, "give a function loss(cell, action), since these actions are no functions")
    elif is_range(given):
        admit(laws, None)
        return _range(given), None
    else:
        count = len(given)
        admit(laws, count)
        actions = Actions(items=given.tolist() if isinstance(given, np.ndarray) else list(given))
    if has_loss and count > MOST_TRACED:
        advice = "for real numbers, write {'between': [a, b]}"
        raise Refused(["actions"], count, f"a loss is traced for at most {MOST_TRACED} actions; {advice}")
    return actions, functions


def _range(given: Mapping[str, Any]) -> Actions:
    if given.get("shape") or given.get("whole"):
        raise Refused(["actions"], given, "must be a range of single real numbers; give whole numbers as a list")
    low, high = _ends(given, ("actions",))
    if high - low <= 1e-6 * max(abs(low), abs(high)):
        raise Refused(["actions"], given, "must have ends that differ in their first six digits; else give a list")
    return Actions(ends=(low, high))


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
