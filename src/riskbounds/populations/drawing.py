"""The samples that a seed and a population's name stand for."""

import numpy as np

from riskbounds.populations.base import Law
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.seeds import generator


def data_generator(population: str, n: int, seed: int, replicate: int) -> np.random.Generator:
    return generator(seed, "data", population, n, replicate)


def draw(law: Law, population: str, n: int, seed: int, replicate: int) -> tuple[Floats, Ints]:
    return law.sample(n, data_generator(population, n, seed, replicate))
