"""The fixed class that a seed and a population's name stand for."""

from riskbounds.families.base import Family
from riskbounds.populations.base import Law
from riskbounds.support.seeds import generator


def bound(family: Family, law: Law, population: str, n: int, seed: int) -> Family:
    """A class that depends on data is fixed on rows of its own, so every n and every replicate speak of one class."""
    return family.bind(*law.sample(n, generator(seed, "bind", population, n))) if family.unbound else family
