"""Cells whose constants and variables are given as columns, so that the engine is tested without a solver."""

import numpy as np

from riskbounds.formulas import exact, leaves, means
from riskbounds.formulas.answers import Answers
from riskbounds.formulas.axes import MODELS, Axis
from riskbounds.formulas.nodes import FLOAT
from riskbounds.formulas.on_law import Rigorous
from riskbounds.formulas.probabilities import Probabilities
from riskbounds.formulas.quantity import Quantity
from riskbounds.formulas.user_floats import read, read_limits
from riskbounds.samples.detail import Detail
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.estimates import Estimates
from riskbounds.verdicts.trace import Trace

_RANGES = {"deviation": (-1, 1), "drawn_rademacher": (-0.5, 0.5)}
_OF_ANY_PROBLEM = {"discrete": True, "unseen_mass": Quantity.of(0), "span": (0.0, 1.0)}


class Given:
    """A problem and its samples. A list runs over the samples, and a list of lists over samples and models.

    With the column ``probability`` they are all the samples that can occur. Without it they are replicates, on each of
    which ``signs`` sign vectors were drawn.
    """

    population, family_name, convention = "a law", "a family", "signed"
    vc_constant = parts = chances = given_samples = None
    has_family = classifies = True

    def __init__(self, n=50, k=1, signs=np.inf, **columns):
        self._columns = {name: np.reshape(x, (len(np.atleast_1d(x)), -1)) * 1.0 for name, x in columns.items()}
        self.n, self.k, self.key, self.draws, self.evaluator = n, k, (n, k), signs, Rigorous()
        self.rows, self._by_model = Axis("samples", weighted="probability" in columns), None if k else MODELS
        self.replicates = max(map(len, self._columns.values()), default=0)
        self.detail = Detail.COUNTS if self.rows.weighted else Detail.RANDOM
        self.kept, self.doubts = dict.fromkeys(Detail, self), {}
        if self.rows.weighted:
            logs = np.log(self._columns["probability"][:, 0])
            probabilities = Probabilities(logs, 2 * exact.ROUNDED, None)
            self.chances = means.given_chances(lambda: probabilities, self.rows, len(logs))

    def is_of(self, kind):
        return kind in ("classification", "losses")

    def on_law(self, name):
        return self

    @property
    def pair(self):
        return self

    def admit_statistic(self, name, is_built_in):
        pass

    def has_closed_form(self, name):
        return False

    def constant(self, name):
        if name in _OF_ANY_PROBLEM:
            return _OF_ANY_PROBLEM[name]
        if name == "worst_risk":
            return 1 - self.constant("bayes_risk")
        value = self._columns[name][0, 0] if name == "bayes_risk" else self.column(None, name)[0]
        return value if name == "vc_dimension" else Quantity.of(value, MODELS)

    def column(self, measure, name):
        return self._columns[name][:, self.k - 1] if self.k else self._columns[name]

    def variable(self, statistic, copy=0):
        values = self.column(None, statistic.name)

        def numbers(places, _):
            return list(map(read, values.flat[places]))

        found = Quantity(
            leaves.table(values, read_limits(values), leaves.ANYWHERE, numbers, self.rows, self._by_model, FLOAT)
        )
        if statistic.name == "risk":
            return found.with_range(self.constant("best_risk"), self.constant("worst_risk"))
        return found.with_range(*_RANGES.get(statistic.name, (0, 1)))

    def at(self, n, k):
        return Given(n, k, self.draws, **self._columns)


def cell_of(problem, level=0.001, more=(1, 1), estimates=Estimates):
    """The cell of a trace that has made no estimate yet."""
    law = problem.evaluator
    return Cell(problem, Trace(Answers(law), estimates(law, level, more), {}))


def unit(cell, values):
    """A variable of the cell from 0 to 1, with exactly these values."""
    values = np.asarray(values, dtype=float)
    columns = MODELS if values.ndim == 2 else None
    return Quantity(leaves.table(values, None, (0.0, 1.0), rows=cell._samples.rows, columns=columns))
