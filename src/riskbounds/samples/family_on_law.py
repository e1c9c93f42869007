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
from riskbounds.formulas import leaves
from riskbounds.formulas.axes import ENTRIES, FUNCTIONS, OUTCOMES, Axis, pairs
from riskbounds.formulas.exact import Number
from riskbounds.formulas.nodes import LAW, Node
from riskbounds.formulas.on_law import OnLaw, Rigorous
from riskbounds.formulas.operations import TINY, ULP, Span, widened
from riskbounds.formulas.quantity import Quantity, where
from riskbounds.populations.base import Law, Outcomes, Partition
from riskbounds.samples.cache import Cache
from riskbounds.samples.definitions import Definition
from riskbounds.samples.detail import Detail
from riskbounds.samples.losses import RealLosses, defining
from riskbounds.samples.risks import best_risks
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.lazy import cached_property
from riskbounds.support.options import Refused

_LEAST_MASS = 1e-290
_MOST_MEANT = 10_000
_MOST_LISTED_POINTS, _MOST_LISTED_FUNCTIONS = 64, 4096
_UNIT = (0.0, 1.0)


class PossibleOutcomes(NamedTuple):
    """The outcomes that can occur."""

    outcome: Ints
    part: Ints
    y: Any
    mass: Floats
    whole_mass: Any
    """The exact masses times ``FamilyOnLaw.denominator``, if there are any."""


def _are_many(functions: Labellings) -> bool:
    return len(functions) > _MOST_LISTED_FUNCTIONS


class FamilyOnLaw:
    """A fixed class and a law. A variable that holds one is called ``pair``.

    ``unbound`` is what the class was bound from. Pairs with the same family and outcomes may be given the same
    ``caches``, whatever their masses. ``evaluator`` is the kind that is to work out the formulas on this law.
    """

    def __init__(
        self,
        law: Law,
        family: Family,
        unbound: Family | None = None,
        caches: MutableMapping[Hashable, Cache] | None = None,
        evaluator: type[OnLaw] = Rigorous,
    ) -> None:
        self.law = law
        self.family = family
        self.unbound = unbound or family
        self.continuous = law.support == np.inf
        self.binary = law.binary and family.classifies
        """Whether it is classification into 0 and 1."""
        self.caches = WeakValueDictionary() if caches is None else caches
        self.evaluator = evaluator()
        self._of_family = self.cache("family")
        self._of_law = Cache()

    def cache(self, key: Hashable) -> Cache:
        """The cache under this key, which is made on first use."""
        return self.caches.get(key) or self.caches.setdefault(key, Cache())

    def values(self, x: Quantity) -> Any:
        """The floats of a formula on this law."""
        return np.reshape(self.evaluator.floats(x.node), x.shape)[()]

    def limits(self, x: Quantity) -> Span:
        """The evaluator's lower and upper ends for x, in the shape of x."""
        low, high = self.evaluator.limits(x.node)
        return np.reshape(low, x.shape)[()], np.reshape(high, x.shape)[()]

    def numbers(self, x: Quantity) -> Any:
        """The exact values of a constant, as an array of objects."""
        return np.array(self.evaluator.numbers(x.node), dtype=object).reshape(x.shape)

    def labels_of_rows(self, x: Node) -> Any:
        """Rows of floats that are equal wherever the variable is."""
        return self.evaluator.floats(x)

    def defined(self, x: Quantity, definition: Definition) -> Quantity:
        """The same quantity. Only a proof needs a note of what it means."""
        return x

    def admit_statistic(self, name: str, is_built_in: bool) -> None:
        """Refuse one that needs numbers which are left open. On one law there are none."""

    def note_name(self, key: Node | Axis, name: Hashable) -> None:
        """Of a user's statistic, or of the sample that an axis runs over. Only a proof needs it."""

    def shown_to(self, statistic: str) -> "FamilyOnLaw":
        """Itself, for a user's statistic that reads the law."""
        return self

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
            is_square = self.real.family.loss == "square"
            return is_square and self._are_in_unit(self.labels) and self._are_in_unit(self.real.predictions)
        return (kind == "losses" or isinstance(self.family, Variable)) and self._are_in_unit(self.real.matrix)

    def _are_in_unit(self, x: Quantity) -> bool:
        """Whether all entries surely lie in [0, 1]. Only those near an end need more than their floats."""
        values = self.values(x)
        if values.min() > 1e-9 and values.max() < 1 - 1e-9:
            return True
        surely, _ = self.limits((x >= 0) & (x <= 1))
        return bool(surely.all())

    @property
    def has_solver(self) -> bool:
        """Whether risks and suprema may come from the family's solver, in the place of a list of its functions."""
        return self.binary

    @property
    def least_detail(self) -> Detail:
        """Only whole numbers show which losses are equal."""
        return Detail.LOSSES if self.loss_denominator else Detail.COUNTS

    # The law

    @cached_property
    def parts(self) -> Partition:
        """The law's partition, which for a continuous law is also cut at the family's cuts."""
        return self.law.partition(self.family.cuts() if self.continuous else None)

    @cached_property
    def outcomes(self) -> Outcomes:
        return self.law.outcomes(self.family.cuts() if self.continuous else None)

    @cached_property
    def X(self) -> Floats:
        """The points, or one in each part of the line."""
        return self.parts.X if self.law.binary else self.outcomes.X

    def finite(self) -> "FamilyOnLaw":
        """Itself, for what runs over the outcomes."""
        if self.continuous:
            raise ValueError("a continuous law has no list of outcomes; give the line atoms")
        return self

    @cached_property
    def labels(self) -> Quantity:
        """The value or label of each outcome."""
        return defining(self.outcomes.labels, OUTCOMES)

    @cached_property
    def exact_labels(self) -> Any:
        return self.numbers(self.labels)

    @cached_property
    def has_rounded_labels(self) -> bool:
        """Whether some label is not its float, as 3/10 is not."""
        labels = zip(self.values(self.labels).tolist(), self.exact_labels, strict=True)
        return any(fmpq(*value.as_integer_ratio()) != number for value, number in labels)

    @cached_property
    def meant_by_float(self) -> dict[float, fmpq]:
        """The label or the point that a float stands for. It is left out if it could stand for two."""
        if self.continuous or len(self.outcomes.y) > _MOST_MEANT:
            return {}
        meanings = set(zip(self.values(self.labels).tolist(), self.exact_labels, strict=True))
        if self.X.shape[1] == 1:
            points = self.X[:, 0]
            meanings |= set(zip(points.tolist(), self.numbers(defining(points, ENTRIES)), strict=True))
        counts = Counter(value for value, _ in meanings)
        return {value: number for value, number in meanings if counts[value] == 1}

    @cached_property
    def p(self) -> Quantity:
        """The mass of each outcome."""
        outcomes = self.outcomes
        if outcomes.exact is None:
            value = leaves.approximately(outcomes.mass, self.rounding(), None, None, OUTCOMES)
        else:
            value = _shares(outcomes.exact)
        return Quantity(leaves.masses(len(outcomes.y), value))

    @cached_property
    def q(self) -> Quantity:
        """The second law, or else the first."""
        if self.outcomes.test_mass is None:
            return self.p
        return Quantity(_shares(self.outcomes.test_mass))

    @property
    def has_shown_q(self) -> bool:
        """Whether the second law, q, has been read."""
        return "q" in self.__dict__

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
        if self.discrete and self.outcomes.exact is not None:
            return int(self.outcomes.exact.sum())
        return 0

    @property
    def best_denominator(self) -> int:
        """That of L*ₖ. On the line nothing is gained by a cut inside a part."""
        return self.parts.exact.total if self.parts.exact else 0

    @cached_property
    def atoms(self) -> PossibleOutcomes:
        """The outcomes of positive mass."""
        outcomes = self.outcomes
        if outcomes.exact is None:
            (places,) = outcomes.mass.nonzero()
            return PossibleOutcomes(places, outcomes.point[places], outcomes.y[places], outcomes.mass[places], None)
        (places,) = outcomes.exact.nonzero()
        mass = (outcomes.exact[places] / outcomes.exact.sum()).astype(np.float64)
        if mass.min() < _LEAST_MASS:
            raise ValueError(f"a pair (x, y) has a probability below {_LEAST_MASS:g}, which is the least allowed")
        return PossibleOutcomes(places, outcomes.point[places], outcomes.y[places], mass, outcomes.exact[places])

    @cached_property
    def support(self) -> Hashable:
        """Which outcomes can occur, and for which evaluator. Nothing else of the masses enters a cache."""
        return self.atoms.outcome.tobytes(), type(self.evaluator)

    def locate(self, X: Floats, y: Ints) -> Ints:
        """The atom of each point of a sample."""
        if self.continuous:
            part = np.searchsorted(self._inner_edges, X[:, 0])
        else:
            keys, order = self._sorted_points
            part = order[np.searchsorted(keys, _as_keys(X))]
        return self._atom_by_code[2 * part + y]

    @cached_property
    def _atom_by_code(self) -> Ints:
        """The atom for each code, which is twice the part plus the label."""
        codes = 2 * self.atoms.part + self.atoms.y
        order = np.argsort(codes)  # a law may list its outcomes in any order
        return order[np.searchsorted(codes, np.arange(codes.max() + 1), sorter=order)]

    @cached_property
    def _inner_edges(self) -> Floats:
        """The places on the line at which one part ends and the next begins."""
        return self.law.edges(self.family.cuts())[1:-1]  # type: ignore[attr-defined]

    @cached_property
    def _sorted_points(self) -> tuple[Any, Ints]:
        """The keys of the points in their order, and the number of the point that has each."""
        keys = _as_keys(self.X)
        order = np.argsort(keys)
        return keys[order], order

    # The functions, one by one

    @cached_property
    def real(self) -> RealLosses:
        """The losses, unless it is classification into 0 and 1."""
        family = self.family
        kind = type(self.evaluator)
        if not isinstance(family, Finite):
            raise Refused(["family"], str(family), "takes the labels 0 and 1; for others, use a finite family")
        X = self.X
        point = self.outcomes.point
        labels = self.labels
        return self._of_family.once(("real", kind), lambda: RealLosses(family, X, point, labels, kind()))

    @property
    def loss_denominator(self) -> int:
        """``losses`` are whole numbers, to be divided by this. If it is 0 they are floats, and rounded."""
        return 1 if self.binary else self.real.denominator

    @cached_property
    def span(self) -> tuple[float, float]:
        """The least and the largest loss of the family."""
        if self.binary:
            return _UNIT
        return float(self.real.floats.min()), float(self.real.floats.max())

    def labellings(self, k: int, give_up: Callable[[Labellings], bool] | None = None) -> Labellings:
        """The ways in which model k labels the points. Raises ``TooMany`` if there are infinitely many functions."""
        if not self.discrete:
            raise TooMany(f"{self.family} has infinitely many functions under a continuous law; give the line atoms")
        return self._of_family.once(("labellings", k), lambda: labellings(self.family, self.X, k, give_up))

    def losses(self, k: int) -> Any:
        """An array with a row for each function of model k, and a column for each atom."""

        def on_atoms() -> Any:
            if self.binary:
                return self.labellings(k).take(self.atoms.part, axis=1) != self.atoms.y
            return self.real.numbers[self.real.family.lists[k - 1]].take(self.atoms.outcome, axis=1)

        return self._of_family.once(("losses", k, self.support), on_atoms)

    def loss(self, k: int) -> Quantity:
        """The same on every outcome, as a formula."""
        if self.binary:
            matrix = _whole_matrix(self.labellings(k).take(self.outcomes.point, axis=1) != self.outcomes.y)
        else:
            matrix = self._of_model(self.real.matrix, k)
        return self.defined(matrix, Definition("loss", k=k))

    def predictions(self, k: int) -> Quantity:
        """The prediction of each function of model k at each outcome."""
        if self.binary:
            return _whole_matrix(self.labellings(k).take(self.outcomes.point, axis=1))
        return self._of_model(self.real.predictions, k)

    def _of_model(self, matrix: Quantity, k: int) -> Quantity:
        """The rows that belong to the functions of model k."""
        if self.real.family.members:
            return matrix[self.real.family.lists[k - 1]]
        return matrix

    def loss_of(self, predictions: Quantity) -> Quantity:
        """On each outcome. With the labels 0 and 1, a prediction is the probability of a 1."""
        if self.binary:
            return where(self.outcomes.y == 1, 1 - predictions, predictions).with_range(0, 1)
        return self.real.of(predictions, self.labels)

    def can_list(self, k: int, give_up: Callable[[Labellings], bool] = _are_many) -> bool:
        """Whether they can be listed at little cost. The answer is the same if they have been listed already."""
        try:
            return self.given or (len(self.X) <= _MOST_LISTED_POINTS and not give_up(self.labellings(k, give_up)))
        except TooMany:
            return False

    def risks(self, k: int) -> Quantity:
        """L of each function of model k."""

        def computed() -> Quantity:
            if self.has_solver:
                return self._risks_of_classifiers(k)
            return self.defined(self.loss(k) @ self.p, Definition("risk", k=k))

        return self._of_law.once(("risks", k), computed)

    def nearest_risks(self, k: int) -> Floats:
        """Their floats, as closely as the evaluator has them."""
        return self._of_law.once(("nearest risks", k), lambda: self.evaluator.nearest(self.risks(k).node))

    def _risks_of_classifiers(self, k: int) -> Quantity:
        """Each is a sum of some masses."""
        losses = self.losses(k)
        mass = self.atoms.mass
        whole_mass = self.atoms.whole_mass
        denominator = self.denominator
        accuracy = self.law.accuracy
        risks = np.minimum(np.add.reduce(losses * mass, axis=1), 1)

        def numbers(places: Ints, _: Any) -> list[Number]:
            return [fmpq(int(whole_mass[errs].sum()), denominator) for errs in losses[places]]

        def limits() -> Span:
            low, high = widened((risks, risks), ULP * (1 + len(mass)))
            return np.maximum(low - accuracy, 0), np.minimum(high + accuracy, 1)

        exact = None if whole_mass is None else numbers
        return Quantity(leaves.table(risks, limits, None, exact, None, FUNCTIONS, LAW))

    @cached_property
    def worst_risk(self) -> Quantity:
        """No function has more. With the labels 0 and 1 it is the risk of the Bayes rule's opposite."""
        if self.binary:
            return 1 - self.bayes_risk
        return (self.real.matrix @ self.p).max()

    # Values from the solver

    def rounding(self, n: int = 0) -> float:
        """A bound on the error of a risk, or of a supremum over a sample of n points, as a solver computes it."""
        return 8 * ULP * (8 + len(self.X) + n) + 2 * self.law.accuracy

    def best_risks(self, models: int) -> Floats:
        """The least true risk in each of the first models, in floats."""
        return self._of_law.once(("best risks", models), lambda: best_risks(self.law, self.family, models))

    @cached_property
    def bayes_risk(self) -> Quantity:
        """The least risk of any predictor, which for classification is E min(η, 1 − η)."""
        if not self.binary:
            return self.real.bayes_risk(self.p)
        parts = self.law.partition()
        if not parts.exact:
            return Quantity(leaves.approximately(parts.bayes_risk, self.rounding(), None, rests_on=LAW))
        ones, zeros, total = parts.exact
        return Quantity(leaves.exactly(fmpq(int(np.minimum(ones, zeros).sum()), total), rests_on=LAW))

    @cached_property
    def margin(self) -> Quantity:
        """The least |2η − 1|."""
        exact = self.law.partition().exact
        if not exact:
            return Quantity(leaves.approximately(self.law.margin, self.rounding(), None, rests_on=LAW))
        masses = set(zip(exact.ones, exact.zeros, strict=True)) - {(0, 0)}
        margin = min(fmpq(abs(ones - zeros), ones + zeros) for ones, zeros in masses)
        return Quantity(leaves.exactly(margin, rests_on=LAW))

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
        unseen = sum(sorted(masses.ones + masses.zeros)[:-n])
        return Quantity(leaves.exactly(fmpq(unseen, masses.total), rests_on=LAW))


def _shares(whole: Any) -> Node:
    """The masses that are in proportion to these whole numbers."""
    total = whole.sum()
    masses = (whole / total).astype(np.float64)

    def numbers(places: Ints, _: Any) -> list[Number]:
        return [fmpq(int(weight), int(total)) for weight in whole[places]]

    def limits() -> Span:
        low, high = widened((masses, masses), ULP)
        may_underflow = (masses < TINY) & (whole != 0)
        return np.where(may_underflow, 0.0, low), np.where(may_underflow, 2 * TINY, high)

    return leaves.table(masses, limits, None, numbers, None, OUTCOMES)


def _whole_matrix(values: Labellings) -> Quantity:
    """Whole numbers with a row for each function and a column for each outcome, as a formula."""
    return Quantity(leaves.whole(values.ravel(), None, None, pairs((FUNCTIONS, OUTCOMES), values.shape)))


def _as_keys(X: Floats) -> Any:
    """Each row as one value that can be sorted. Adding 0 turns −0 into 0."""
    if X.shape[1] == 1:
        return X[:, 0]  # numbers compare several times faster than bytes
    return np.ascontiguousarray(X + 0.0).view(f"V{8 * X.shape[1]}")[:, 0]
