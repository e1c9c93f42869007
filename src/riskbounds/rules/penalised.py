"""Structural risk minimisation: the model with the least sum of training error and penalty."""

from riskbounds.arrays import Floats, Ints

RULES = ("rademacher", "vc")
"""Each has a column ``penalty_<rule>`` in the penalty stage."""


def penalised_choice(train_error: Floats, penalty: Floats) -> Ints:
    """k̂ for each sample, with models along the last axis. A tie goes to the smaller model."""
    return (train_error + penalty).argmin(axis=-1) + 1
