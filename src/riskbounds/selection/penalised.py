"""Structural risk minimisation: the model with the least sum of training error and penalty."""

from riskbounds.support.arrays import Floats, Ints, place_of_least

PENALISED = ("rademacher", "vc", "tight")
"""The rules of the oracle inequalities. Each has a column ``penalty_<rule>`` in the penalty stage."""


def penalised_choice(train_error: Floats, penalty: Floats) -> Ints:
    """k̂ for each sample."""
    return first_least(train_error + penalty)


def first_least(values: Floats) -> Ints:
    """The model, from 1, with the least value along the last axis. A tie, up to rounding, goes to the smaller."""
    return place_of_least(values) + 1
