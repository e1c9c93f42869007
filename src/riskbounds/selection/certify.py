"""Split the rows, choose a classifier, and bound its risk.

The *building* rows may be used in any way. Whatever is made of them alone is fixed by the time that the *certified*
rows are looked at, and what is then still chosen is paid for in the bound.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from riskbounds.families.base import Classifiers, Family
from riskbounds.selection.base import Circumstances, Rule
from riskbounds.selection.binomial_tail import upper_limit
from riskbounds.selection.penalised import first_least
from riskbounds.selection.penalties import deviation_bound
from riskbounds.selection.seen import RuleInput, TrainingSet
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.options import Refused

Kind = Literal["holdout", "counting", "rademacher"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_HELD_OUT = 0.4
_MOST_LOST = 0.2
"""Of what the best bound gains over guessing, the share that a smaller model may give up."""


class Rows(NamedTuple):
    X: Floats
    y: Ints


@dataclass(frozen=True, eq=False)
class Chosen:
    family: Family
    """As it was bound."""
    classifiers: Classifiers
    k: int
    bound: float | None
    errors: int
    """Of the chosen classifier on the certified rows."""
    curves: dict[str, Floats]
    """By model: ``train_error``, the rule's ``score``, and the ``bound`` or for a hold-out any ``forecast``."""


def resolve(asked: Kind | Literal["auto"], family: Family, features: int, delta: float, fixed: bool) -> Kind:
    """The certificate to use, from sizes alone. ``fixed`` says that the class needs no building rows."""
    if asked == "counting" and not family.countable:
        way = "use prunings, histograms, finite, or trees with bins, or another certificate"
        raise Refused(["certificate"], asked, f"{family} has infinitely many functions; {way}")
    if asked != "auto":
        return asked
    if fixed and family.countable:
        log_deltas = _log_shares(family.models(1), delta) - family.log_sizes(family.models(1), features)
        if log_deltas.min() >= np.log(delta) / _HELD_OUT:  # then its margin on all rows is the narrower
            return "counting"
    return "holdout"


def building_rows(kind: Kind | None, family: Family, n: int, fixed: bool) -> int:
    """A class that is already bound needs only a few, for the encoding of the columns."""
    if kind is None or kind == "holdout":
        return n - (0 if kind is None else max(1, round(_HELD_OUT * n)))
    return 0 if fixed else n // 2 if family.unbound else max(min(n // 2, 100), n // 10)


def split(n: int, building: int, rng: np.random.Generator) -> list[Ints]:
    """The building rows and the certified ones. Labels play no part: a stratified split would tie the two together."""
    return [np.sort(part) for part in np.split(rng.permutation(n), [building])]


def certify(
    kind: Kind | None,
    family: Family,
    rule: Rule,
    delta: float,
    building: Rows,
    certified: Rows,
    rng: np.random.Generator,
    on_refit: Callable[[], None] = lambda: None,
    recode: Callable[[NDArray[np.bool_]], Floats] | None = None,
) -> Chosen:
    """A hold-out fits and chooses on the building rows. The other two only bind the class there.

    A certificate may take a smaller model than the rule's, where that costs its bound little or nothing.
    ``recode`` is as in ``TrainingSet``, for the building rows.
    """
    uniform = kind in ("counting", "rademacher")
    fitted = certified if uniform else building
    rule.check(Circumstances(family, *fitted.X.shape))
    family = family.bind(*building) if uniform and family.unbound else family
    sample = TrainingSet(family, *fitted, on_refit=on_refit, recode=None if uniform else recode)
    _admit(kind, rule, sample)
    (k, scores, _, validated), (errors, classifiers) = rule.choose(sample, rng), sample.fit
    curves, m = {"train_error": errors / len(fitted.y), "score": scores}, len(certified.y)
    if kind is None:
        return Chosen(sample.fixed, classifiers, k, None, 0, curves)
    sizes, guessing = np.arange(1, k + 1), guessing_error(fitted.y)
    if uniform:
        bounds = curves["bound"] = _uniform_bounds(kind, sample, delta, rng)
        k = sample.smallest_alike(_cheapest(bounds[:k] * sizes**0.04, bounds[:k], guessing, 1 / np.sqrt(m)))
    elif validated is not None:
        bounds = curves["forecast"] = upper_limit(validated * m, m, np.log(delta))
        # The training error makes up for the rows that the folds lack. Adding 4 makes the first few leaves cheap.
        costs = upper_limit((5 * validated + curves["train_error"])[:k] / 6 * m, m, np.log(delta)) * (sizes + 4) ** 0.1
        k = sample.smallest_alike(_cheapest(costs, bounds[:k], guessing, np.sqrt(guessing * (1 - guessing) / m)))
    wrong = int(np.count_nonzero(classifiers.predict(certified.X, k) != certified.y))
    bound = bounds[k - 1] if uniform else upper_limit(wrong, m, np.log(delta))
    return Chosen(sample.fixed, classifiers, k, min(float(bound), 1.0), wrong, curves)


def _admit(kind: Kind | None, rule: Rule, sample: TrainingSet) -> None:
    """Before the first fit, refuse draws that would pass the work limit, and a user's solver that is not exact."""
    asked = rule.function.__code__.co_names if hasattr(rule.function, "__code__") else ()
    signs = sample.draws if kind == "rademacher" or "rademacher" in asked else 1
    sample.solver.admit(max(signs, rule.solves if "suprema" in asked else 1))
    sample.fixed.verify(sample.X)


def guessing_error(y: Ints) -> float:
    return float(min(y.mean(), 1 - y.mean()))


def _cheapest(costs: Floats, bounds: Floats, guessing: float, least_slack: float) -> int:
    """The k of least cost, among those within ``slack`` of the least bound."""
    slack = max(_MOST_LOST * (guessing - bounds.min()), least_slack)
    return int(first_least(np.where(bounds <= bounds.min() + slack, costs, np.inf)))


def _uniform_bounds(kind: Kind, sample: TrainingSet, delta: float, rng: np.random.Generator) -> Floats:
    """For the minimiser of each model, a bound that holds for all functions of all models at once."""
    (errors, _), (n, features) = sample.fit, sample.X.shape
    log_deltas = _log_shares(sample.fixed.models(n), delta)[: len(errors)]
    if kind == "counting":
        return upper_limit(errors, n, log_deltas - sample.fixed.log_sizes(len(errors), features))
    return errors / n + deviation_bound(n, RuleInput(sample, rng).rademacher, sample.draws, np.exp(log_deltas))


def _log_shares(models: int, delta: float) -> Floats:
    """log δₖ, where δₖ is in proportion to 1/(k(k + 1)) and the sum is δ."""
    k = np.arange(1.0, models + 1)
    return np.log(delta * (1 + 1 / models) / (k * (k + 1)))
