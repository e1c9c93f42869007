"""Stored samples as atoms of their law, on which real losses are defined."""

from collections.abc import Iterator

import numpy as np

from riskbounds.populations.outcomes import OnOutcomes
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.problem import Problem
from riskbounds.samples.samples import Sample
from riskbounds.stages.storage.samples import Group


def label_column(pair: FamilyOnLaw) -> str:
    """The column of the data that tells the atoms at one point apart."""
    return "outcome" if isinstance(pair.law, OnOutcomes) else "y"


def with_atoms(problem: Problem, group: Group) -> Iterator[Sample]:
    """The group's labels are from ``label_column``."""
    pair = problem.pair
    for number, X, labels in group:
        by_number = label_column(pair) == "outcome"
        atoms = np.searchsorted(pair.atoms.outcome, labels) if by_number else pair.locate(X, labels)
        yield Sample(problem, number, X, pair.atoms.y[atoms], np.ones_like(labels), None, atoms)
