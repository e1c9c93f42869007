"""Structural risk minimisation: the model with the least sum of training error and penalty."""

from riskbounds.support.arrays import Floats, Ints

PENALISED = ("rademacher", "vc", "tight")
"""The rules of the oracle inequalities. Each has a column ``penalty_<rule>`` in the penalty stage."""
TIE = 1e-13


def penalised_choice(train_error: Floats, penalty: Floats) -> Ints:
    """k̂ for each sample."""
    return first_least(train_error + penalty)


def first_least(values: Floats) -> Ints:
    """The model with the least value along the last axis. A tie, up to rounding, goes to the smaller model."""
    return (values <= values.min(axis=-1, keepdims=True) + TIE).argmax(axis=-1) + 1
