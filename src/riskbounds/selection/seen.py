"""What a learner can see. A rule gets this and nothing else, and it holds no population and no true risk."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from riskbounds.families.base import Classifiers, Family, Solver
from riskbounds.samples.erm import minimise_counted
from riskbounds.selection.penalties import VC_CONSTANT
from riskbounds.statistics.rademacher import Rademacher, loss_maxima, measure
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.lazy import cached_property
from riskbounds.support.parallel import map_chunks


@dataclass(eq=False)
class TrainingSet:
    """Labelled points and a family, with the work that all rules share. An unbound family is bound on these rows."""

    family: Family
    X: Floats
    y: Ints
    models: int | None = None
    draws: int = 200
    vc_constant: float = VC_CONSTANT
    rademacher: Rademacher | None = None
    """Given where it is known, and else measured when a rule first asks."""
    on_refit: Callable[[], None] = lambda: None
    """Called after each fit to a part of the rows, to show progress."""
    recode: Callable[[NDArray[np.bool_]], Floats] | None = None
    """If X was made with the help of y: X as it would be from the labels of some of the rows alone."""

    @cached_property
    def fixed(self) -> Family:
        return self.family.bind(self.X, self.y) if self.family.unbound else self.family

    @cached_property
    def solver(self) -> Solver:
        return self.fixed.solver(self.X, self.models)

    @cached_property
    def fit(self) -> tuple[Ints, Classifiers]:
        return minimise_counted(self.solver, self.X, self.y, np.ones_like(self.y))

    def smallest_alike(self, k: int) -> int:
        """Among nested models, the first that fits as well as model k. Its minimiser is one of model k too."""
        errors, _ = self.fit
        return int((errors == errors[k - 1]).argmax()) + 1 if self.family.nested else k


@dataclass(eq=False)
class RuleInput:
    """One rule's view of a sample. Arrays run over the models, from k = 1."""

    _sample: TrainingSet
    rng: np.random.Generator
    _calls: int = field(default=1, init=False)
    _held_rows: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        sample = self._sample
        self.X, self.y, self.n = sample.X, sample.y, len(sample.y)
        self.draws, self.vc_constant = sample.draws, sample.vc_constant
        errors, self.classifiers = sample.fit
        self.train_error, self.k = errors / self.n, np.arange(1, len(errors) + 1)
        self._held_errors = np.zeros(len(errors))

    @cached_property
    def V(self) -> Floats:
        return self._sample.fixed.dimensions(len(self.k), self.X.shape[1]).values

    @cached_property
    def rademacher(self) -> Floats:
        """Rₙ by a formula, or else as a mean over ``draws`` vectors of signs."""
        sample = self._sample
        sample.rademacher = r = sample.rademacher or measure(
            sample.solver, None, self.draws, int(self.rng.integers(2**63)), absolute=False
        )
        self._calls += r.draws * (1 + (r.convention == "absolute"))
        return r.mean

    def suprema(self, v: Floats) -> Floats:
        """Return sup Σ vᵢ lossᵢ(f) over each model, for each row of ``v``, which has the shape (rows, n)."""
        solver, self._calls = self._sample.solver, self._calls + len(v)
        chunks = map_chunks(lambda a, b: loss_maxima(solver, self.y, v[a:b]), len(v), solver.admit(len(v)))
        return np.concatenate(list(chunks))

    def held_out_errors(self, held_out: NDArray[np.bool_]) -> Floats:
        """Return each model's number of errors on the rows of the mask ``held_out``, when it is fitted to the others.

        The fit knows nothing of the held-out rows, not even where they are: it cuts midway between its own points, and
        an unbound family is bound anew.
        """
        whole = recode(~held_out) if (recode := self._sample.recode) else self.X
        (X, y), rest = ([part.compress(rows, axis=0) for part in (whole, self.y)] for rows in (held_out, ~held_out))
        solver, self._calls = TrainingSet(self._sample.family, rest[0], rest[1], len(self.k)).solver, self._calls + 1
        fitted = solver.maximizers(2.0 * rest[1] - 1)
        self._sample.on_refit()
        errors = y.sum() - fitted.weigh(X, 2.0 * y - 1)
        self._held_errors, self._held_rows = self._held_errors + errors, self._held_rows + len(y)
        return errors

    @property
    def validated(self) -> Floats | None:
        return self._held_errors / self._held_rows if self._held_rows else None

    @property
    def solver_calls(self) -> int:
        """Weight vectors solved for so far, the sample's own fit included. Each serves all models."""
        return self._calls
