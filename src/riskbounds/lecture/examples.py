"""Learning problems whose laws are known in closed form, at sizes that no enumeration reaches."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cache
from math import perm
from typing import Annotated, Any, ClassVar

import numpy as np
from flint import fmpq, fmpz
from pydantic import Field

from riskbounds.families.capacity import ModelCapacity
from riskbounds.families.walk import mean_distance
from riskbounds.formulas import leaves, means
from riskbounds.formulas.axes import ENTRIES, FUNCTIONS, Axis
from riskbounds.formulas.counting import all_counts
from riskbounds.formulas.exact import Number
from riskbounds.formulas.nodes import SAMPLES, Node
from riskbounds.formulas.on_law import OnLaw, Rigorous
from riskbounds.formulas.operations import ULP, Span
from riskbounds.formulas.probabilities import ExactWeights, Probabilities
from riskbounds.formulas.quantity import Quantity
from riskbounds.formulas.selecting import take_by_sample
from riskbounds.formulas.user_floats import fraction_meant, read
from riskbounds.populations.votes import wrong_votes
from riskbounds.samples.closed_form import ClosedForm, NotKnown
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.options import KEEPING_FRACTIONS, Count, Options, Real, Refused, named, require

Mass = Annotated[Real, Field(gt=0, lt=1), *KEEPING_FRACTIONS]


class Example(Options):
    name: ClassVar[str]
    family: ClassVar[str]
    claims: ClassVar[tuple[str, ...]]
    """The lecture's claims for which it knows enough."""

    @property
    def sizes(self) -> range:
        """The values of n that it takes."""
        return range(1, 2_000_001)

    @property
    def as_law(self) -> str:
        """What to write where samples are needed."""
        return "give a law and a family in its place"

    def problem(self, n: int, evaluator: type[OnLaw] = Rigorous) -> ClosedForm:
        """The example at one size. ``evaluator`` is the kind that is to work out its formulas."""
        sizes = self.sizes
        if n not in sizes:
            raise Refused(["n"], n, f"must be from {sizes[0]:,} to {sizes[-1]:,} for {self}")
        problem = self._problem(n)
        problem.evaluator = evaluator()
        return problem

    @abstractmethod
    def _problem(self, n: int) -> ClosedForm: ...

    def __str__(self) -> str:
        options = ", ".join(f"{key}={value}" for key, value in self.model_dump(exclude_none=True).items())
        return f"{self.name}({options})" if options else self.name


def _exactly(number: float) -> Quantity:
    return Quantity.of(fraction_meant(number))


def _all_labellings(points: int) -> ModelCapacity:
    return ModelCapacity.exactly(points, 1 << points)


def _binomial(n: int, p: Quantity, counts: Ints | None = None) -> tuple[Node, Quantity]:
    """The probabilities of a number of successes, and their share."""
    counts = all_counts(n, 2) if counts is None else counts
    masses = Quantity.of([p, 1 - p], ENTRIES).node
    chances = means.multinomial(masses, means.Counts(counts, np.arange(2)), Axis("samples", weighted=True))
    return chances, _whole(counts[:, 0], (0, n), chances) / n


def _given(logs: Floats, error: float, weights: ExactWeights) -> Node:
    """The probabilities with these logarithms, this relative error, and these exact values."""
    probabilities = Probabilities(logs, error, weights)
    return means.given_chances(lambda: probabilities, Axis("samples", weighted=True), len(logs))


def _whole(values: Any, range: Span, chances: Node) -> Quantity:
    """A variable on the samples that have these probabilities."""
    return Quantity(leaves.whole(values, range, chances.rows))


def _measured(x: Node, floor: float, ceiling: float) -> Quantity:
    """A moment or a quantile in closed form, with its range."""
    return Quantity(means.of_constant(x, floor, ceiling))


class OneFunction(Example):
    """One function, whose loss is 1 with the probability ``risk``. Y is 0."""

    name, family, claims = "one_function", "one function", ("berry_esseen", "bounded_differences")
    risk: Mass

    @property
    def as_law(self) -> str:
        return f"in its place, give rb.law('points', eta=[{self.risk!r}]), rb.family('finite', functions=[[0]])"

    def _problem(self, n: int) -> ClosedForm:
        p = _exactly(self.risk)
        law, Ln = _binomial(n, p)
        zero, gap = _whole(np.zeros(n + 1), (0, 0), law), p - Ln
        known = {"train_error": Ln, "risk": (zero + p).with_range(p, 1), "drawn_rademacher": zero.with_range(-0.5, 0.5)}
        known |= {"deviation": gap.with_range(-1, 1), "absolute_deviation": abs(gap).with_range(0, 1)}
        known |= {"L": Quantity.of([p], FUNCTIONS), "Ln": Quantity.of([Ln], FUNCTIONS), "best_risk": p}
        return ClosedForm(self, n, law, _all_labellings(0), **_NO_NOISE, **known)


class TwoPoint(Example):
    """The lecture's example: Y = 0, and two opposite functions of risks ½ ∓ 1/√n. A tie goes to the better one.

    ``gap`` gives another difference between the risks, and ``even_ties`` lets a coin settle a tie.
    """

    name, family = "two_point", "two functions"
    claims = ("erm_lower_bound", "berry_esseen", "erm_deviation", "pac_learning", "uniform_convergence")
    gap: Mass | None = None
    even_ties: bool | None = None

    @property
    def sizes(self) -> range:
        return super().sizes[4:]

    def _problem(self, n: int) -> ClosedForm:
        p: Any = Quantity.of(1) / 2 - (_exactly(self.gap) / 2 if self.gap else 1 / np.sqrt(Quantity.of(n)))
        counts, split = all_counts(n, 2), bool(self.even_ties) and n % 2 == 0
        counts = np.vstack([counts, counts[n // 2]]) if split else counts
        law, Ln = _binomial(n, p, counts)
        worse = (2 * counts[:, 0].astype(np.int64) > n) | (np.arange(len(counts)) > n)
        L, gap = Quantity.of([p, 1 - p], FUNCTIONS), abs(p - Ln)
        assert law.rows
        risk = Quantity(take_by_sample(L.node, worse * 1, law.rows))
        known = {"risk": risk.with_range(p, 1), "train_error": np.minimum(Ln, 1 - Ln)}
        known |= {"deviation": gap.with_range(-1, 1), "absolute_deviation": gap.with_range(0, 1)}
        known |= {"L": L, "Ln": Quantity.of([Ln, 1 - Ln], FUNCTIONS), "best_risk": p}
        chances = _halved(law, [n // 2, n + 1]) if split else law
        return ClosedForm(self, n, chances, _all_labellings(1), **_NO_NOISE, **known)


def _halved(chances: Node, rows: list[int]) -> Node:
    """The same, with half the probability in these rows."""

    @cache
    def probabilities() -> Probabilities:
        whole = Rigorous().enclosures.chances(chances)

        def weights(places: Ints, bits: int) -> list[Number]:
            weighted = zip(places, whole.weights(places, bits), strict=True)
            return [weight / whole.scale / (2 if row in rows else 1) for row, weight in weighted]

        is_halved = np.isin(np.arange(len(whole.logs)), rows)
        return Probabilities(whole.logs - np.log(2) * is_halved, whole.error, weights)

    assert chances.rows
    return means.given_chances(probabilities, chances.rows, chances.shape[0])


class Kolmogorov(Example):
    """Thresholds on a continuous law with Y = 0. Then sup |Lₙ − L| is Kolmogorov's statistic."""

    name, family, claims = "kolmogorov", "thresholds", ("uniform_convergence",)

    @property
    def sizes(self) -> range:
        return range(1, 30_001)

    def _problem(self, n: int) -> ClosedForm:
        """n·Rₙ is the mean maximum of a simple random walk, which is (E|Sₙ| + E|Sₙ₊₁| − 1)/2 by reflection."""
        maximum = (_mean_distance(n) + _mean_distance(n + 1) - 1) / 2
        chances = means.given_chances(_refuse, Axis("samples", weighted=True), 1)
        supremum = leaves.table(np.full(1, np.nan), _refuse, (0.0, 1.0), rows=chances.rows)

        def quantile(x: Node, q: float) -> Quantity:
            from riskbounds.populations.kolmogorov import kolmogorov_quantile

            value = kolmogorov_quantile(n, q) if x is supremum else _refuse()
            error = value * (1e-10 + 64 * ULP * n / min(q, 1 - q))
            return Quantity(leaves.approximately(value, error, (0.0, 1.0), rests_on=SAMPLES))

        known = {"absolute_deviation": Quantity(supremum), "quantile": quantile}
        known["mean_rademacher"] = _measured(leaves.exactly(maximum / n), 0, 0.5)
        return ClosedForm(self, n, chances, ModelCapacity.exactly(1), **_NO_NOISE, **known)


def _refuse() -> Any:
    """Kolmogorov's statistic has no samples to sum over."""
    raise NotKnown("the example kolmogorov knows only cell.quantile(cell.absolute_deviation, q)")


def _mean_distance(steps: int) -> Number:
    """Of a simple random walk from its start."""
    j = (steps + 1) // 2
    return fmpq(2 * j * fmpz.bin_uiui(2 * j, j), 4**j)


class Region(Example):
    """All labellings of a region without atoms. Each point that falls there adds 1/(2n) to Rₙ."""

    name, family = "region", "all labellings"
    claims = ("rademacher_variance", "rademacher_upper_tail", "rademacher_lower_tail")
    mass: Mass

    def _problem(self, n: int) -> ClosedForm:
        law, inside = _binomial(n, _exactly(self.mass))
        rademacher = (inside / 2).with_range(-0.5, 0.5)
        return ClosedForm(self, n, law, ModelCapacity.exactly(np.inf), drawn_rademacher=rademacher)


class _OnAtoms(Example):
    """A uniform law without noise on so many atoms, by default 2n."""

    family = "all labellings"
    atoms: Annotated[Count, Field(ge=2, le=6000)] | None = None

    @property
    def sizes(self) -> range:
        return range(1, (self.atoms or 6000) // 2 + 1)

    def _seen(self, n: int) -> tuple[int, Floats, Callable[[int], Number]]:
        """The number of atoms; and the logarithm of the chance that a sample has 1, …, n of them, and the chance."""
        atoms = self.atoms or 2 * n
        logs, hit = np.append(0, np.full(n - 1, -np.inf)), np.arange(1, n + 1) / atoms
        for _ in range(n - 1):
            logs = np.logaddexp(logs + np.log(hit), np.append(-np.inf, (logs + np.log1p(-hit))[:-1]))
        return atoms, logs, cache(lambda j: fmpq(fmpz.stirling_s2(n, j) * perm(atoms, j), atoms**n))

    def _known(self, atoms: int) -> dict[str, Any]:
        """The atoms may be as many as n asks for, so the claims about an infinite V are given no finite bound."""
        return {"model": _all_labellings(atoms), "vc_dimension": np.inf, "best_risk": Quantity.of(0)} | _NO_NOISE


class Shattered(_OnAtoms):
    """The worst function errs exactly on the unseen atoms, so either deviation is their mass."""

    name, claims = "shattered", ("uniform_convergence", "symmetrization")

    def _problem(self, n: int) -> ClosedForm:
        atoms, logs, chance = self._seen(n)
        law = _given(logs, 4096 * n * ULP, lambda rows, _: [chance(int(j) + 1) for j in rows])
        unseen = _whole(atoms - np.arange(1, n + 1), (0, atoms), law) / atoms
        at_one_atom, _ = _binomial(n, Quantity.of(1) / atoms)
        distances = mean_distance(np.arange(n + 1))

        def exact(steps: Ints, _: Any) -> list[Number]:
            return list(map(_mean_distance, steps.tolist()))

        limits = distances * (1 - 2 * n * ULP), distances * (1 + 2 * n * ULP)
        walk = leaves.table(distances, limits, exact=exact, rows=at_one_atom.rows)
        known = {
            "deviation": unseen.with_range(-1, 1),
            "absolute_deviation": unseen,
            "unseen_mass": 1 - Quantity.of(n) / atoms,
        }
        known["mean_rademacher"] = (atoms * Quantity(means.mean(walk, at_one_atom)) / (2 * n)).with_range(0, 0.5)
        return ClosedForm(self, n, law, **self._known(atoms) | known)


class RandomTarget(_OnAtoms):
    """Every learner that fits its sample errs on each unseen atom with probability ½, and no learner does better."""

    name, claims = "random_target", ("no_free_lunch",)

    def _problem(self, n: int) -> ClosedForm:
        from scipy.special import gammaln

        atoms, seen, chance = self._seen(n)
        logs, factorials = np.full(atoms, -np.inf), gammaln(np.arange(1, atoms + 1))
        for unseen, start in zip(range(atoms - 1, 0, -1), seen, strict=False):
            own = start + factorials[unseen] - factorials[: unseen + 1] - factorials[unseen::-1] - unseen * np.log(2)
            logs[: unseen + 1] = np.logaddexp(logs[: unseen + 1], own)

        def exact(at: Ints, _: int) -> list[Number]:
            terms = [(atoms - j, chance(j) / 2 ** (atoms - j)) for j in range(1, n + 1)]
            return [sum(share * fmpz.bin_uiui(unseen, errors) for unseen, share in terms) for errors in at.tolist()]

        law = _given(logs, 4096 * atoms * ULP, exact)
        risk = _whole(np.arange(atoms), (0, atoms), law) / atoms
        return ClosedForm(self, n, law, risk=risk, **self._known(atoms))


class _Voted(Example):
    """V shattered points with a uniformly random target, and its Bayes learner: at each point a majority vote, with
    a coin for a tie. These are the laws of the minimax lower bounds."""

    family, claims = "all labellings", ()
    V: Annotated[Count, Field(le=320)]

    @property
    def sizes(self) -> range:
        return range(1, 5001)

    def _voted(self, n: int, points: int, mass: Number, margin: Number) -> ClosedForm:
        chances = {wrong: chance for wrong, chance in enumerate(wrong_votes(n, points, mass, margin)) if chance > 0}
        balls, logs = list(chances.values()), np.array([float(one.log()) for one in chances.values()])
        law = _given(logs, 4 * ULP * (1 - logs.min()), lambda rows, _: [balls[j] for j in rows])
        bayes, wrong = Quantity(leaves.exactly((1 - margin) / 2)), _whole(list(chances), (0, points), law)
        risk = bayes + wrong * Quantity(leaves.exactly(mass * margin))
        known = {"bayes_risk": bayes, "best_risk": bayes, "risk": risk, "margin": Quantity(leaves.exactly(margin))}
        return ClosedForm(self, n, law, _all_labellings(self.V), **known)


class RarePoints(_Voted):
    """No noise. V − 1 points have the mass 1/4n each, or share all of it; the last has the rest and a known label."""

    name = "rare_points"

    def _problem(self, n: int) -> ClosedForm:
        return self._voted(n, self.V - 1, fmpq(1, max(4 * n, self.V - 1)), fmpq(1))


class NoisyPoints(_Voted):
    """The points are equally likely, and each has the target's label with the probability (1 + margin)/2."""

    name = "noisy_points"
    margin: Mass

    def _problem(self, n: int) -> ClosedForm:
        return self._voted(n, self.V, fmpq(1, self.V), read(fraction_meant(self.margin)))


_NO_NOISE: dict[str, Any] = {"bayes_risk": Quantity.of(0), "margin": Quantity.of(1)}
EXAMPLES: dict[str, type[Example]] = {
    cls.name: cls
    for cls in (Kolmogorov, NoisyPoints, OneFunction, RandomTarget, RarePoints, Region, Shattered, TwoPoint)
}


def as_example(given: object) -> Example:
    name, options = named(given)
    require(["name"], [name], EXAMPLES, "example")
    return EXAMPLES[name].model_validate(options)
