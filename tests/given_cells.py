"""Cells whose constants and variables are given as columns, so that the engine is tested without a solver."""

from types import SimpleNamespace

import numpy as np

from riskbounds.formulas import exact
from riskbounds.formulas.axes import MODELS, Axis
from riskbounds.formulas.floats import read, read_limits
from riskbounds.formulas.probabilities import Probabilities
from riskbounds.formulas.quantity import Quantity
from riskbounds.samples.samples import Detail
from riskbounds.verdicts.cell import Cell, Trial
from riskbounds.verdicts.estimates import Estimates
from riskbounds.verdicts.source import Source

_RANGES = {"deviation": (-1, 1), "drawn_rademacher": (-0.5, 0.5)}


class Given(Source):
    """A source and its samples. A list runs over the samples, and a list of lists over samples and models.

    With the column ``probability`` they are all the samples that can occur. Without it they are replicates, on each of
    which ``signs`` sign vectors were drawn.
    """

    population, family = "a law", "a family"

    def __init__(self, n=50, k=1, signs=np.inf, **columns):
        self._columns = {name: np.reshape(x, (len(np.atleast_1d(x)), -1)) * 1.0 for name, x in columns.items()}
        self.n, self.k, self.draws, self.problem = n, k, signs, SimpleNamespace(draws=signs)
        self.rows, self._by_model = Axis("samples"), None if k else MODELS
        self.replicates = max(map(len, self._columns.values()), default=0)
        self.detail = Detail.COUNTS if "probability" in columns else Detail.RANDOM
        if "probability" in columns:
            chances = self._columns["probability"][:, 0]
            self.probabilities = Probabilities(self.rows, np.log(chances), 2 * exact.ROUNDED, None)

    def constant(self, name):
        if name in ("discrete", "unseen_mass"):
            return True if name == "discrete" else Quantity.of(0)
        value = self._columns[name][0, 0] if name == "bayes_risk" else self.column(None, name)[0]
        return value if name == "vc_dimension" else Quantity.of(value)

    def samples(self, detail):
        return self

    def column(self, measure, name):
        return self._columns[name][:, self.k - 1] if self.k else self._columns[name]

    def variable(self, statistic, copy=0):
        values = self.column(None, statistic.name)

        def numbers(at):
            return list(map(read, values.flat[at]))

        found = Quantity(
            values, read_limits(values), exact=numbers, from_floats=True, rows=self.rows, columns=self._by_model
        )
        if statistic.name == "risk":
            return found.with_range(self.constant("best_risk"), 1 - self.constant("bayes_risk"))
        return found.with_range(*_RANGES.get(statistic.name, (0, 1)))

    def at(self, n, k):
        return Given(n, k, self.draws, **self._columns)

    def risks(self, k):
        raise NotImplementedError


def cell_of(source, level=0.001, more=(1, 1)):
    """The cell of a trial that has made no estimate yet."""
    return Cell(source, Trial(Estimates(level, more), {}))


def unit(cell, values):
    """A variable of the cell from 0 to 1, with exactly these values."""
    values = np.asarray(values, dtype=float)
    columns = MODELS if values.ndim == 2 else None
    return Quantity(values, (values, values), (0.0, 1.0), rows=cell._samples.rows, columns=columns)
