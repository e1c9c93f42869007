"""A rule in exact numbers, and an upper bound on its mean loss over all laws."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from riskbounds.formulas import build, leaves, means
from riskbounds.formulas.axes import ENTRIES, Axis
from riskbounds.formulas.nodes import ACTION, Node
from riskbounds.formulas.selecting import take_by_sample
from riskbounds.proofs import rewriting
from riskbounds.proofs.bounding import Goal
from riskbounds.proofs.cases import Cases, Splitter
from riskbounds.proofs.domain import Candidate, Domain, near
from riskbounds.proofs.loss import Loss
from riskbounds.proofs.risks import Risks, Rule, without_unused
from riskbounds.proofs.suprema import USUAL_WORK, highest_region
from riskbounds.proofs.trees import Tree
from riskbounds.support.arrays import Ints

PARTS = 2**6 * 3**3 * 5**4 * 7 * 11
"""The chances of a rule are rounded to so many parts of the largest. Short fractions stay as they are."""
_LARGEST_WEIGHT = 2**40


class ExactRule(NamedTuple):
    """On each sample, some actions with whole weights. Both are samples × places."""

    actions: Any
    """Their numbers in a list, or fractions of a range."""
    weights: Ints

    @classmethod
    def of(cls, rule: Rule, risks: Risks) -> "ExactRule":
        """The nearest one to a rule in floats."""
        parts = np.rint(PARTS * rule.chances / rule.chances.max(axis=1, keepdims=True))
        actions, parts = without_unused(Rule(rule.actions, parts))
        weights = parts.astype(np.int64)
        weights //= np.gcd.reduce(weights, axis=1, keepdims=True)
        if not risks.is_range:
            return cls(actions, weights)
        low, high = risks.loss.ends
        unit = 10 ** max(risks.digits, 0)

        def as_fraction(action: float) -> Fraction:
            decimal = Fraction(round(Fraction(action) * unit), unit)
            nearest = decimal if float(decimal) == action else Fraction(action).limit_denominator(unit)
            return min(max(nearest, low), high)

        return cls(np.frompyfunc(as_fraction, 1, 1)(actions), weights)

    def chances(self) -> list[dict[Any, Fraction]]:
        """For each sample, the probability of each action that has one, in rising order."""
        rows = []
        for actions, weights in zip(self.actions.tolist(), self.weights.tolist(), strict=True):
            totals: dict[Any, int] = {}
            for action, weight in sorted(zip(actions, weights, strict=True)):
                totals[action] = totals.get(action, 0) + weight
            rows.append({action: Fraction(total, sum(weights)) for action, total in totals.items() if total})
        return rows


class WorstCase(NamedTuple):
    """No law that counts gives the rule a larger mean loss than ``high``. It is −∞ if no law counts."""

    high: float
    cases: Cases | Tree
    evaluations: int
    is_exceeded: bool
    """Whether some law is known to give more than was hoped for."""
    suspects: Ints
    """Whole weights of laws near the worst that were seen. They need not count."""
    may_be_undefined: bool
    """Whether the bounds have reached beyond the domain of a function, or to a pole."""


def worst_case(loss: Loss, rule: ExactRule, hoped: float, gap: float | None, evaluations: int | None) -> WorstCase:
    """The search ends at the bound that is hoped for.

    If a law gives more than that, it ends within ``gap`` of the worst law, or at once if there is no gap.
    """
    return supremum_of(loss, _mean_loss(loss, rule), hoped, gap, evaluations)


def supremum_of(loss: Loss, x: Node, hoped: float, gap: float | None, evaluations: int | None) -> WorstCase:
    """The same for any formula of the masses."""
    domain = Domain([loss.laws.pair.p.node], loss.laws.faces)
    splitter = Splitter(loss.formulas, domain, loss.conditions, Goal())
    cases = splitter.split(x)
    searches = splitter.searches
    while True:
        best = max(filter(None, (search.best for search in searches)), key=lambda best: best.value, default=None)
        attained = best.value if best else -np.inf
        spent = sum(search.evaluations for search in searches)
        is_spent = spent >= evaluations if evaluations else sum(search.work for search in searches) >= USUAL_WORK
        if is_spent or (gap is None and attained > hoped):
            break
        bar = max(hoped, attained + (gap or 0))
        left = evaluations - spent if evaluations else np.inf
        if not any(search.refine(bar, left) for search in sorted(searches, key=lambda search: -search.high)):
            break
    candidates = [search.best for search in searches if search.best and search.best.value >= min(hoped, attained)]
    candidates += [highest_region(search) for search in searches if len(search.highs) and search.high > hoped]
    high = max(search.high for search in searches)
    may_be_undefined = any(search.may_be_undefined for search in searches)
    return WorstCase(high, cases, spent, attained > hoped, _laws_near(candidates, loss.laws.m), may_be_undefined)


def _laws_near(candidates: list[Candidate], m: int) -> Ints:
    laws = [law for candidate in candidates for (law,) in near(candidate)]
    shortened = [law if sum(law) < _LARGEST_WEIGHT else [10**9 * w // sum(law) for w in law] for law in laws]
    return np.array(shortened, np.int64).reshape(-1, m)


def _mean_loss(loss: Loss, rule: ExactRule) -> Node:
    """E Σ chance · loss over the rule's actions. A term that they all share is taken out, as the chances sum to 1."""
    rows = loss.chances.rows
    assert rows
    own, shared = rewriting.less_a_shared_term(loss.losses)
    if loss.action is None:
        of_actions = take_by_sample(own, rule.actions, rows, ENTRIES)
    else:
        if shared in rewriting.above(loss.action, loss.losses):
            own, shared = loss.losses, None
        places = [rewriting.with_action(own, loss.action, _table(column, rows)) for column in rule.actions.T]
        of_actions = build.stack(places, ENTRIES)
    weights = leaves.whole(rule.weights, None, rows, ENTRIES)
    chances = build.apply("divide", weights, build.reduced("sum", weights))
    mean = means.mean(build.reduced("sum", build.apply("multiply", chances, of_actions)), loss.chances)
    return mean if shared is None else build.apply("subtract", mean, shared)


def _table(fractions: Any, rows: Axis) -> Node:
    """The action of a rule, as the variable that has these exact values."""
    floats = fractions.astype(np.float64)
    is_exact = fractions == floats.astype(object)
    low, high = (np.where(is_exact, floats, np.nextafter(floats, end))[:, None] for end in (-np.inf, np.inf))

    def numbers(places: Ints, _: Any) -> list[fmpq]:
        return [fmpq(x.numerator, x.denominator) for x in fractions[places]]

    return leaves.table(floats, (low, high), None, numbers, rows, rests_on=ACTION)
