"""Rules for the line that price a classifier by its number d of label changes, with its training error e."""

import numpy as np
from scipy.special import entr

from riskbounds.selection.base import Circumstances, rule
from riskbounds.selection.seen import RuleInput
from riskbounds.support.arrays import Floats


def _off_the_line(known: Circumstances) -> str | None:
    if known.features == 1:
        return None
    return f"it counts label changes along a line, and the points have {known.features} features"


@rule(obstacle=_off_the_line)
def grm(seen: RuleInput) -> Floats:
    """Guaranteed risk minimisation: e + (d/n)(1 + √(1 + en/d)). Its constants are not those of any bound."""
    e, share = seen.train_error, seen.classifiers.changes(seen.X) / seen.n
    return e + share + np.sqrt(share**2 + e * share)


@rule(obstacle=_off_the_line)
def mdl(seen: RuleInput) -> Floats:
    """Minimum description length: H(e) + H(d/n) over d ≤ n/2."""
    share = seen.classifiers.changes(seen.X) / seen.n
    return np.where(share <= 0.5, _entropy(seen.train_error) + _entropy(share), np.inf)


def _entropy(p: Floats) -> Floats:
    return (entr(p) + entr(1 - p)) / np.log(2)
