"""A model and its certificate in the user's own terms."""

from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, Context

import numpy as np

from riskbounds.support.arrays import Floats
from riskbounds.tables.classifier.conditions import Bounds, conditions
from riskbounds.tables.classifier.learning import Learned
from riskbounds.tables.encoding import Encoding


def rules(tree: Floats, encoding: Encoding, classes: Sequence[object]) -> list[str]:
    """A line for each leaf of the class that has fewer. No two can apply to one row."""
    leaves: tuple[list[Bounds], list[Bounds]] = ([], [])
    for label, bounds in _leaves(tree):
        leaves[label].append(bounds)
    label = int(len(leaves[1]) <= len(leaves[0]))
    if not leaves[label]:
        return [f"Always predict {classes[1 - label]}"]
    lines = [f"  {i}. {_all_of(conditions(encoding, bounds))}" for i, bounds in enumerate(leaves[label], start=1)]
    head = f"Predict {classes[label]} if" + " one of these holds" * (len(lines) > 1)
    return [f"{head}:", *lines, f"Otherwise predict {classes[1 - label]}"]


def _all_of(phrases: list[str]) -> str:
    return " and ".join(f"[{one}]" if phrases[1:] and (" or " in one or ", " in one) else one for one in phrases)


def _leaves(tree: Floats) -> Iterator[tuple[int, Bounds]]:
    todo: list[tuple[int, Bounds]] = [(0, {})]
    while todo:
        node, bounds = todo.pop()
        feature, value, offset = tree[node].tolist()
        if feature < 0:
            yield int(value), bounds
            continue
        low, high = bounds.get(j := int(feature), (-np.inf, np.inf))
        todo.append((node + int(offset), bounds | {j: (max(low, value), high)}))
        todo.append((node + 1, bounds | {j: (low, min(high, value))}))


def certificate(learned: Learned, delta: float, guessing: float) -> list[str]:
    chosen, rows = learned.chosen, learned.certified_rows
    baseline = f"Always guessing the larger class errs on {100 * guessing:.3g}% of this table."
    if chosen.bound is None:
        return [
            f"No certificate was asked for. The training error, {learned.train_error:.2%}, is too hopeful.",
            baseline,
        ]
    how = {
        "holdout": "that were held out from everything else",
        "counting": "on which it was chosen, and the bound pays for every function that it could have been",
        "rademacher": "on which it was chosen, and the bound pays for the Rademacher complexity of its class",
    }[str(learned.certificate)]
    sure = Context(prec=60).subtract(100, 100 * Context(prec=12).create_decimal(delta)).normalize(Context(prec=60))
    return [
        f"With probability {sure:f}%, the error on new rows is at most {rounded_up(100 * chosen.bound)}%.",
        baseline,
        f"The model errs on {chosen.errors:,} of {rows:,} rows {how} ({learned.certificate}).",
        "This assumes that the rows, and the new ones, are independent draws from one source.",
    ]


def rounded_up(value: float) -> str:
    """To three digits, and never below the value.

    >>> rounded_up(7.8001), rounded_up(100.0), rounded_up(0.0012341)
    ('7.81', '100', '0.00124')
    """
    return f"{Context(prec=3, rounding=ROUND_CEILING).create_decimal(value):f}"
