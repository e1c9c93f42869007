"""The value at the model that a criterion chooses, on each sample."""

import numpy as np

from riskbounds.formulas import exact
from riskbounds.formulas.quantity import IN_FLOATS, Quantity
from riskbounds.selection.penalised import first_least


def at_first_least(criterion: Quantity, values: Quantity) -> Quantity:
    """A tie goes to the smaller model. Where the choice stays open, the limits cover every model that it could be."""
    rows, models = criterion.shape
    if criterion.over_laws:
        found = values[-1]
        for k in reversed(range(models - 1)):
            found = np.where(criterion[k] <= criterion[k + 1 :].min(), values[k], found)
        return found
    chosen, possible = first_least(criterion.defined("the penalty")) - 1, np.zeros((rows, 1), bool)
    if criterion.estimated or not IN_FLOATS.get():
        low, high = criterion.limits
        possible = (low <= high.min(axis=1, keepdims=True)) & ((low < np.inf) | (np.arange(models) == 0))
        chosen = np.where(possible[np.arange(rows), chosen], chosen, possible.argmax(axis=1))
    for row in np.flatnonzero(possible.sum(axis=1) > 1) if not criterion.estimated else ():
        places = np.flatnonzero(possible[row])
        numbers = criterion.as_written().exact_at(row * models + places)
        tied = [i for i, x in enumerate(numbers) if not any(exact.compare(x, other) > 0 for other in numbers)]
        blurred = not all(i == tied[0] or exact.are_equal(numbers[i], numbers[tied[0]]) for i in tied)
        chosen[row], possible[row] = places[tied[0]], False
        possible[row, places[tied if blurred else tied[:1]]] = True
    found = values.taken((np.arange(rows), chosen), values.rows, None)
    if not (possible.sum(axis=1) > 1).any() and not criterion.estimated:
        return found
    if values.over_laws:
        raise ValueError("the penalty leaves the choice of a model open on some sample; let it be an int or a Fraction")
    limits = (
        values.limits[0].min(axis=1, where=possible, initial=np.inf),
        values.limits[1].max(axis=1, where=possible, initial=-np.inf),
    )
    return Quantity(found.nominal, limits, found.range, rows=values.rows, estimated=criterion.estimated)
