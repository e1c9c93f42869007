"""What is known of a family on a law before any sample is drawn."""

from collections import Counter
from collections.abc import Callable, Hashable, MutableMapping
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from flint import fmpq

from riskbounds.families.base import Family
from riskbounds.families.finite import Finite, Variable
from riskbounds.families.labellings import Labellings, TooMany, labellings
from riskbounds.formulas.axes import ENTRIES, FUNCTIONS, OUTCOMES, Axis
from riskbounds.formulas.exact import Number
from riskbounds.formulas.matrices import Matrix
from riskbounds.formulas.meant import fractions_of
from riskbounds.formulas.operations import TINY, ULP, Span, widened
from riskbounds.formulas.probabilities import Multinomial, Probabilities
from riskbounds.formulas.quantity import IN_FLOATS, Quantity
from riskbounds.populations.base import Law, Outcomes, Partition
from riskbounds.samples.cache import Listing
from riskbounds.samples.losses import RealLosses, defining
from riskbounds.samples.risks import best_risks
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.lazy import cached_property
from riskbounds.support.options import Refused

_LEAST_MASS = 1e-290
_MOST_MEANT = 10_000
_UNIT = (0.0, 1.0)


class Support(NamedTuple):
    """The outcomes that can occur."""

    outcome: Ints
    part: Ints
    y: Any
    mass: Floats
    whole_mass: Any
    """The exact masses times ``Setting.denominator``, if there are any."""


class Setting:
    """``family`` is a fixed class. ``unbound`` is what it was bound from.

    Settings with the same family and outcomes may be given the same ``listings``, whatever their masses.
    """

    over_laws = False
    """Whether the masses are left open."""
    running = ""
    """The name of a user's statistic, while that is being called."""

    def __init__(
        self,
        law: Law,
        family: Family,
        unbound: Family | None = None,
        listings: MutableMapping[Hashable, Listing] | None = None,
    ) -> None:
        self.law, self.family, self.unbound = law, family, unbound or family
        self.continuous = law.support == np.inf
        self.binary = law.binary and family.classifies
        """Whether it is classification into 0 and 1, which the solvers serve."""
        self.listings = WeakValueDictionary() if listings is None else listings
        self._of_family = self.listing("family")
        self._kept = Listing()

    def listing(self, key: Hashable) -> Listing:
        return self.listings.get(key) or self.listings.setdefault(key, Listing())

    def admit(self) -> None:
        """Refuse a family that is not defined on the law's outcomes."""
        self.family.points(self.X)
        if not self.binary:
            _ = self.real.matrix

    def is_of(self, kind: str) -> bool:
        """Whether a claim with this ``on`` speaks of it."""
        if self.binary or kind == "classification":
            return self.binary and kind in ("classification", "losses")
        if kind == "regression":
            square = self.real.family.loss == "square"
            return square and _are_in_unit(self.labels) and _are_in_unit(self.real.predictions.flat)
        return (kind == "losses" or isinstance(self.family, Variable)) and _are_in_unit(self.real.matrix.flat)

    # The law

    @cached_property
    def parts(self) -> Partition:
        return self.law.partition(self.family.cuts() if self.continuous else None)

    @cached_property
    def outcomes(self) -> Outcomes:
        return self.law.outcomes(self.family.cuts() if self.continuous else None)

    @cached_property
    def X(self) -> Floats:
        """The points, or one in each part of the line."""
        return self.parts.X if self.law.binary else self.outcomes.X

    def finite(self) -> "Setting":
        """Itself, for what runs over the outcomes."""
        if self.continuous:
            raise ValueError("a continuous law has no list of outcomes; give the line atoms")
        return self

    @cached_property
    def labels(self) -> Quantity:
        return defining(self.outcomes.labels, OUTCOMES)

    @cached_property
    def exact_labels(self) -> Any:
        return fractions_of(self.labels)

    @cached_property
    def has_rounded_labels(self) -> bool:
        """Whether some label is not its float, as 3/10 is not."""
        pairs = zip(self.labels.nominal.tolist(), self.exact_labels, strict=True)
        return any(fmpq(*value.as_integer_ratio()) != number for value, number in pairs)

    @cached_property
    def meant_by_float(self) -> dict[float, fmpq]:
        """The label or the point that a float stands for. It is left out if it could stand for two."""
        if self.continuous or len(self.outcomes.y) > _MOST_MEANT:
            return {}
        pairs = set(zip(self.labels.nominal.tolist(), self.exact_labels, strict=True))
        if self.X.shape[1] == 1:
            pairs |= set(zip(self.X[:, 0].tolist(), fractions_of(defining(self.X[:, 0], ENTRIES)), strict=True))
        meanings = Counter(value for value, _ in pairs)
        return {value: number for value, number in pairs if meanings[value] == 1}

    @cached_property
    def p(self) -> Quantity:
        """The mass of each outcome."""
        mass = self.outcomes.mass
        if IN_FLOATS.get() or self.outcomes.exact is None:
            return Quantity.approximately(mass, self.rounding(), (mass, mass), None, OUTCOMES)
        return _shares(self.outcomes.exact)

    @cached_property
    def q(self) -> Quantity:
        """The second law, or else the first."""
        return self.p if self.outcomes.test_mass is None else _shares(self.outcomes.test_mass)

    @cached_property
    def given(self) -> bool:
        """Whether the functions are given one by one."""
        return self.family.given

    @cached_property
    def discrete(self) -> bool:
        """Whether every function is constant on each part."""
        return not self.continuous or self.given or len(self.family.cuts()) > 0

    @cached_property
    def denominator(self) -> int:
        """That of the mass of every outcome, or 0 if there is none."""
        return int(self.outcomes.exact.sum()) if self.discrete and self.outcomes.exact is not None else 0

    @property
    def best_denominator(self) -> int:
        """That of L*ₖ. On the line nothing is gained by a cut inside a part."""
        return self.parts.exact.total if self.parts.exact else 0

    @cached_property
    def atoms(self) -> Support:
        own = self.outcomes
        if IN_FLOATS.get() or own.exact is None:
            (some,) = own.mass.nonzero()
            return Support(some, own.point[some], own.y[some], own.mass[some], None)
        (some,) = own.exact.nonzero()
        mass = (own.exact[some] / own.exact.sum()).astype(np.float64)
        if mass.min() < _LEAST_MASS:
            raise ValueError(f"a pair (x, y) has a probability below {_LEAST_MASS:g}, which is the least allowed")
        return Support(some, own.point[some], own.y[some], mass, own.exact[some])

    @cached_property
    def support(self) -> Hashable:
        """Which outcomes can occur, and in which arithmetic. Nothing else of the masses enters a listing."""
        return self.atoms.outcome.tobytes(), IN_FLOATS.get()

    def probabilities(self, rows: Axis, counts: Ints, kinds: Ints, ordered: bool) -> Probabilities:
        """Of samples with these counts of each kind of atom."""
        masses = np.asarray(np.bincount(kinds, self.atoms.mass), np.float64)

        def exact() -> list[fmpq]:
            whole = self.atoms.whole_mass
            return [fmpq(int(whole[kinds == kind].sum()), self.denominator) for kind in range(len(masses))]

        found = Multinomial(rows, counts, masses, None if self.atoms.whole_mass is None else exact, ordered)
        found.error += sum(counts[0].tolist()) * (2 * self.law.accuracy / min(masses.tolist()) + ULP * len(kinds))
        return found

    def locate(self, X: Floats, y: Ints) -> Ints:
        """The atom of each point of a sample."""
        if self.continuous:
            part = np.searchsorted(self._inner_edges, X[:, 0])
        else:
            keys, order = self._sorted_points
            part = order[np.searchsorted(keys, _as_keys(X))]
        order = np.argsort(pairs := 2 * self.atoms.part + self.atoms.y)  # a law may list its outcomes in any order
        return order[np.searchsorted(pairs, 2 * part + y, sorter=order)]

    @cached_property
    def _inner_edges(self) -> Floats:
        return self.law.edges(self.family.cuts())[1:-1]  # type: ignore[attr-defined]

    @cached_property
    def _sorted_points(self) -> tuple[Any, Ints]:
        order = np.argsort(keys := _as_keys(self.X))
        return keys[order], order

    # The functions, one by one

    @cached_property
    def real(self) -> RealLosses:
        """The losses, unless the setting is binary."""
        if not isinstance(self.family, Finite):
            raise Refused(["family"], str(self.family), "takes the labels 0 and 1; for others, use a finite family")
        family = self.family
        return self._of_family.once(
            ("real", IN_FLOATS.get()), lambda: RealLosses(family, self.X, self.outcomes.point, self.labels)
        )

    @property
    def loss_denominator(self) -> int:
        """``losses`` are whole numbers, to be divided by this. If it is 0 they are floats, and rounded."""
        return 1 if self.binary else self.real.denominator

    @cached_property
    def span(self) -> tuple[float, float]:
        """The least and the largest loss of the family."""
        if self.binary:
            return _UNIT
        losses = self.real.matrix.flat.nominal
        return float(losses.min()), float(losses.max())

    def labellings(self, k: int, give_up: Callable[[Labellings], bool] | None = None) -> Labellings:
        if not self.discrete:
            raise TooMany(f"{self.family} has infinitely many functions under a continuous law; give the line atoms")
        return self._of_family.once(("labellings", k), lambda: labellings(self.family, self.X, k, give_up))

    def losses(self, k: int) -> Any:
        """A row for each function of model k, and a column for each atom."""

        def on_atoms() -> Any:
            if self.binary:
                return self.labellings(k).take(self.atoms.part, axis=1) != self.atoms.y
            return self.real.numbers[self.real.family.lists[k - 1]].take(self.atoms.outcome, axis=1)

        return self._of_family.once(("losses", k, self.support), on_atoms)

    def loss(self, k: int) -> Matrix:
        """The same on every outcome, for arithmetic."""
        if self.binary:
            return _whole_matrix(self.labellings(k).take(self.outcomes.point, axis=1) != self.outcomes.y)
        return self._of_model(self.real.matrix, k)

    def predictions(self, k: int) -> Matrix:
        if self.binary:
            return _whole_matrix(self.labellings(k).take(self.outcomes.point, axis=1))
        return self._of_model(self.real.predictions, k)

    def _of_model(self, matrix: Matrix, k: int) -> Matrix:
        return matrix[self.real.family.lists[k - 1]] if self.real.family.members else matrix

    def loss_of(self, predictions: Quantity) -> Quantity:
        """On each outcome. In a binary setting a prediction is the probability of a 1."""
        if self.binary:
            return np.where(self.outcomes.y == 1, 1 - predictions, predictions).with_range(0, 1)  # type: ignore[attr-defined]
        return self.real.of(predictions, self.labels)

    def can_list(self, k: int, give_up: Callable[[Labellings], bool] = lambda found: len(found) > 4096) -> bool:
        """Whether they can be listed at little cost. The answer is the same if they have been listed already."""
        try:
            return self.given or (len(self.X) <= 64 and not give_up(self.labellings(k, give_up)))
        except TooMany:
            return False

    def risks(self, k: int) -> Quantity:
        """L of each function of model k."""
        return self._kept.once(("risks", k), lambda: self._risks(k))

    def _risks(self, k: int) -> Quantity:
        if not self.binary:
            return self.loss(k) @ self.p
        losses, mass, whole_mass = self.losses(k), self.atoms.mass, self.atoms.whole_mass
        value = np.minimum(np.add.reduce(losses * mass, axis=1), 1)

        def exact(at: Ints) -> list[Number]:
            return [fmpq(int(whole_mass[row].sum()), self.denominator) for row in losses[at]]

        def limits() -> Any:
            low, high = widened((value, value), ULP * (1 + len(mass)))
            return np.maximum(low - self.law.accuracy, 0), np.minimum(high + self.law.accuracy, 1)

        return Quantity(value, limits, (value, value), None if whole_mass is None else exact, None, FUNCTIONS)

    @cached_property
    def worst_risk(self) -> Quantity:
        """No function has more. In a binary setting it is the risk of the Bayes rule's opposite."""
        return 1 - self.bayes_risk if self.binary else (self.real.matrix @ self.p).max()

    # Values from the solver

    def rounding(self, n: int = 0) -> float:
        """A bound on the error of a risk, or of a supremum over a sample of n points, as a solver computes it."""
        return 8 * ULP * (8 + len(self.X) + n) + 2 * self.law.accuracy

    def solved(
        self,
        value: Any,
        error: float,
        denominator: Callable[[], int],
        otherwise: Callable[[], Quantity | None],
        rows: Axis | None = None,
        columns: Axis | None = None,
    ) -> Quantity:
        """Floats with an error bound. The exact re-evaluation rounds them to multiples of 1/denominator if those are
        further apart than the error, and else takes what ``otherwise`` gives, if anything.
        """
        second: list[Quantity] = []

        def look() -> Quantity:
            if not second and 0 < (common := denominator()) < 0.25 / error:
                second.append(Quantity.whole(np.rint(value * common), _UNIT, rows, columns) / common)
            elif not second:
                other = otherwise()
                second.append(Quantity.approximately(value, error, _UNIT, rows, columns) if other is None else other)
            return second[0]

        def limits() -> Any:
            return value - error, value + error

        return Quantity(value, limits, (value, value), lambda at: look().exact_at(at), rows, columns)

    def best_risks(self, models: int) -> Floats:
        return self._kept.once(("best risks", models), lambda: best_risks(self.law, self.family, models))

    @cached_property
    def bayes_risk(self) -> Quantity:
        if not self.binary:
            return self.real.bayes_risk(self.p).nearest()
        parts = self.law.partition()
        if IN_FLOATS.get() or not parts.exact:
            return Quantity.approximately(parts.bayes_risk, self.rounding(), (parts.bayes_risk, parts.bayes_risk))
        return Quantity.exactly(fmpq(int(np.minimum(parts.exact.ones, parts.exact.zeros).sum()), parts.exact.total))

    @cached_property
    def margin(self) -> Quantity:
        if IN_FLOATS.get() or not (exact := self.law.partition().exact):
            return Quantity.approximately(margin := self.law.margin, self.rounding(), (margin, margin))
        masses = {pair for pair in zip(exact.ones, exact.zeros, strict=True) if any(pair)}
        return Quantity.exactly(min(fmpq(abs(ones - zeros), ones + zeros) for ones, zeros in masses))

    # Facts that the lecture's claims ask about

    @property
    def has_constants(self) -> bool:
        """Whether every model holds both constant functions."""
        return self.family.has_constants or (self.family.shatters_all and not self.continuous)

    def unseen_mass(self, n: int) -> Quantity:
        """What even the n heaviest points leave out, if the models shatter the whole population."""
        if not self.family.shatters_all or self.continuous:
            return Quantity.of(int(self.family.shatters_all))
        masses = self.parts.exact
        assert masses
        return Quantity.exactly(fmpq(sum(sorted(masses.ones + masses.zeros)[:-n]), masses.total))


def _shares(whole: Any) -> Quantity:
    value = (whole / (total := whole.sum())).astype(np.float64)

    def exact(at: Ints) -> list[Number]:
        return [fmpq(int(one), int(total)) for one in whole[at]]

    def limits() -> Span:
        low, high = widened((value, value), ULP)
        may_underflow = (value < TINY) & (whole != 0)
        return np.where(may_underflow, 0.0, low), np.where(may_underflow, 2 * TINY, high)

    return Quantity(value, limits, (value, value), exact, None, OUTCOMES)


def _whole_matrix(values: Labellings) -> Matrix:
    flat = values.ravel().astype(np.float64)
    return Matrix(Quantity.whole(flat, (flat, flat), None, ENTRIES), (FUNCTIONS, OUTCOMES), values.shape)


def _are_in_unit(x: Quantity) -> bool:
    if x.nominal.min() > 1e-9 and x.nominal.max() < 1 - 1e-9:
        return True
    return bool(((x >= 0) & (x <= 1)).quantity.limits[0].all())


def _as_keys(X: Floats) -> Any:
    """Each row as one value that can be sorted. Adding 0 turns −0 into 0."""
    return np.ascontiguousarray(X + 0.0).view(f"V{8 * X.shape[1]}")[:, 0]
