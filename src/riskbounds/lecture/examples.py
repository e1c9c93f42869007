"""Learning problems whose laws are known in closed form, at sizes that no enumeration reaches."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cache
from math import log, perm
from typing import Annotated, Any, ClassVar

import numpy as np
from flint import fmpq, fmpz
from pydantic import Field

from riskbounds.families.capacity import ModelCapacity
from riskbounds.families.walk import mean_distance
from riskbounds.formulas.axes import FUNCTIONS, Axis
from riskbounds.formulas.combining import stack
from riskbounds.formulas.counting import all_counts
from riskbounds.formulas.exact import Number
from riskbounds.formulas.floats import fraction_meant
from riskbounds.formulas.operations import ULP
from riskbounds.formulas.probabilities import Multinomial, Probabilities
from riskbounds.formulas.quantity import Quantity
from riskbounds.populations.votes import wrong_votes
from riskbounds.samples.samples import Detail, Statistic
from riskbounds.statistics.catalogue import OfAllSamples
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.options import KEEPING_FRACTIONS, Count, Options, Real, Refused, named, require
from riskbounds.verdicts.source import Source

Mass = Annotated[Real, Field(gt=0, lt=1), *KEEPING_FRACTIONS]


class NotKnown(ValueError):
    """An example has no closed form for what a claim asks."""


class ClosedForm(Source):
    """The source of one example at one n, and its samples. ``known`` has its constants and variables by name."""

    detail, k = Detail.COUNTS, 1

    def __init__(self, example: "Example", n: int, probabilities: Any, model: ModelCapacity, **known: Any) -> None:
        self.n, self.population, self.family = n, str(example), example.family
        self.example, self.probabilities, self.rows = example, probabilities, probabilities.rows
        self._known = {"discrete": True, "unseen_mass": Quantity.of(0), "capacities": [model]}
        self._known |= {"vc_dimension": float(model.dimension()[1]), "log_size": log(model.size()[1])} | known

    def constant(self, name: str) -> Any:
        if name not in self._known:
            known = ", ".join(sorted(self._known.keys() - {"discrete", "unseen_mass", "capacities"}))
            raise NotKnown(f"the example {self.example} has no closed form for {name}; it knows {known}")
        return self._known[name]

    def closed_form(self, name: str) -> Any:
        return self._known.get(name)

    def risks(self, k: int) -> Quantity:
        return self.constant("L")

    def samples(self, detail: Detail) -> "ClosedForm":
        return self

    def at(self, n: int, k: int | None) -> Source:
        if k != 1:
            raise NotKnown(f"the example {self.example} has one model")
        return self.example.source(n)

    def variable(self, statistic: Statistic, copy: int = 0) -> Quantity:
        if not isinstance(statistic, OfAllSamples):
            raise NotKnown(f"the example {self.example} has no samples for {statistic!r} to see; {self.example.as_law}")
        return self.constant(statistic.name)

    def training_errors(self, k: int) -> Quantity:
        return self.constant("Ln")

    def sup(self, function: Callable[[Quantity, Quantity], Any], k: int) -> Quantity:
        L, Ln = self.constant("L"), self.constant("Ln")
        return (0 * Ln + function(L, Ln)).max()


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

    def source(self, n: int) -> ClosedForm:
        if n not in (sizes := self.sizes):
            raise Refused(["n"], n, f"must be from {sizes[0]:,} to {sizes[-1]:,} for {self}")
        return self._source(n)

    @abstractmethod
    def _source(self, n: int) -> ClosedForm: ...

    def __str__(self) -> str:
        options = ", ".join(f"{key}={value}" for key, value in self.model_dump(exclude_none=True).items())
        return f"{self.name}({options})" if options else self.name


def _exactly(number: float) -> Quantity:
    return Quantity.of(fraction_meant(number))


def _all_labellings(points: int) -> ModelCapacity:
    return ModelCapacity.exactly(points, 1 << points)


def _binomial(n: int, p: Quantity, counts: Ints | None = None) -> tuple[Multinomial, Quantity]:
    """The law of a number of successes, and their share."""
    counts, q = all_counts(n, 2) if counts is None else counts, (1 - p).nearest()
    law = Multinomial(
        Axis("samples", weighted=True), counts, np.array([p.nearest().nominal, q.nominal]), lambda: [p.number, q.number]
    )
    return law, Quantity.whole(counts[:, 0], (0, n), law.rows) / n


class OneFunction(Example):
    """One function, whose loss is 1 with the probability ``risk``. Y is 0."""

    name, family, claims = "one_function", "one function", ("berry_esseen", "bounded_differences")
    risk: Mass

    @property
    def as_law(self) -> str:
        return f"in its place, give rb.law('points', eta=[{self.risk!r}]), rb.family('finite', functions=[[0]])"

    def _source(self, n: int) -> ClosedForm:
        law, Ln = _binomial(n, p := _exactly(self.risk))
        zero, gap = Quantity.whole(np.zeros(n + 1), (0, 0), law.rows), p - Ln
        known = {"train_error": Ln, "risk": (zero + p).with_range(p, 1), "drawn_rademacher": zero.with_range(-0.5, 0.5)}
        known |= {"deviation": gap.with_range(-1, 1), "absolute_deviation": abs(gap).with_range(0, 1)}
        known |= {"L": stack([p], FUNCTIONS), "Ln": stack([Ln], FUNCTIONS), "best_risk": p}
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

    def _source(self, n: int) -> ClosedForm:
        p: Any = Quantity.of(1) / 2 - (_exactly(self.gap) / 2 if self.gap else 1 / np.sqrt(Quantity.of(n)))
        counts, split = all_counts(n, 2), bool(self.even_ties) and n % 2 == 0
        counts = np.vstack([counts, counts[n // 2]]) if split else counts
        law, Ln = _binomial(n, p, counts)
        worse = (2 * counts[:, 0].astype(np.int64) > n) | (np.arange(len(counts)) > n)
        L, gap = stack([p, 1 - p], FUNCTIONS), abs(p - Ln)
        known = {"risk": L.taken(worse * 1, law.rows, None).with_range(p, 1), "train_error": np.minimum(Ln, 1 - Ln)}
        known |= {"deviation": gap.with_range(-1, 1), "absolute_deviation": gap.with_range(0, 1)}
        known |= {"L": L, "Ln": stack([Ln, 1 - Ln], FUNCTIONS), "best_risk": p}
        chances = _halved(law, [n // 2, n + 1]) if split else law
        return ClosedForm(self, n, chances, _all_labellings(1), **_NO_NOISE, **known)


def _halved(law: Probabilities, rows: list[int]) -> Probabilities:
    def exact(at: Ints) -> list[Number]:
        return [chance / law.scale / (1 + (row in rows)) for row, chance in zip(at, law.exact_at(at), strict=True)]

    return Probabilities(law.rows, law.logs - np.log(2) * np.isin(np.arange(len(law.logs)), rows), law.error, exact)


class Kolmogorov(Example):
    """Thresholds on a continuous law with Y = 0. Then sup |Lₙ − L| is Kolmogorov's statistic."""

    name, family, claims = "kolmogorov", "thresholds", ("uniform_convergence",)

    @property
    def sizes(self) -> range:
        return range(1, 30_001)

    def _source(self, n: int) -> ClosedForm:
        """n·Rₙ is the mean maximum of a simple random walk, which is (E|Sₙ| + E|Sₙ₊₁| − 1)/2 by reflection."""
        law, maximum = _KolmogorovLaw(n), (_mean_distance(n) + _mean_distance(n + 1) - 1) / 2
        known = {"absolute_deviation": law.supremum, "mean_rademacher": Quantity.exactly(maximum / n, (0, 0.5))}
        return ClosedForm(self, n, law, ModelCapacity.exactly(1), **_NO_NOISE, **known)


def _mean_distance(steps: int) -> Number:
    """Of a simple random walk from its start."""
    j = (steps + 1) // 2
    return fmpq(2 * j * fmpz.bin_uiui(2 * j, j), 4**j)


class _KolmogorovLaw:
    """It has no samples to sum over, and knows only the quantiles of the supremum."""

    def __init__(self, n: int) -> None:
        self._n, self.rows = n, Axis("samples", weighted=True)
        self.supremum = Quantity(np.full(1, np.nan), self._refuse, (0.0, 1.0), rows=self.rows)

    def _refuse(self, *_: Any) -> Any:
        raise NotKnown("the example kolmogorov knows only cell.quantile(cell.absolute_deviation, q)")

    mean = probability = variance = largest = _refuse

    def quantile(self, x: Quantity, q: Quantity) -> Quantity:
        from riskbounds.populations.kolmogorov import kolmogorov_quantile

        value = kolmogorov_quantile(self._n, q.nominal) if x is self.supremum else self._refuse()
        return Quantity.approximately(
            value, value * (1e-10 + 64 * ULP * self._n / min(q.nominal, 1 - q.nominal)), (0.0, 1.0)
        )


class Region(Example):
    """All labellings of a region without atoms. Each point that falls there adds 1/(2n) to Rₙ."""

    name, family = "region", "all labellings"
    claims = ("rademacher_variance", "rademacher_upper_tail", "rademacher_lower_tail")
    mass: Mass

    def _source(self, n: int) -> ClosedForm:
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

    def _source(self, n: int) -> ClosedForm:
        atoms, logs, chance = self._seen(n)
        law = Probabilities(
            Axis("samples", weighted=True), logs, 4096 * n * ULP, lambda at: [chance(int(j) + 1) for j in at]
        )
        unseen = Quantity.whole(atoms - np.arange(1, n + 1), (0, atoms), law.rows) / atoms
        at_one_atom, steps = _binomial(n, Quantity.of(1) / atoms)[0], np.arange(n + 1)
        distance = mean_distance(steps)

        def exact(at: Ints) -> list[Number]:
            return list(map(_mean_distance, at.tolist()))

        walk = Quantity(
            distance, (distance * (1 - 2 * n * ULP), distance * (1 + 2 * n * ULP)), exact=exact, rows=at_one_atom.rows
        )
        known = {
            "deviation": unseen.with_range(-1, 1),
            "absolute_deviation": unseen,
            "unseen_mass": 1 - Quantity.of(n) / atoms,
        }
        known["mean_rademacher"] = (atoms * at_one_atom.mean(walk) / (2 * n)).with_range(0, 0.5)
        return ClosedForm(self, n, law, **self._known(atoms) | known)


class RandomTarget(_OnAtoms):
    """Every learner that fits its sample errs on each unseen atom with probability ½, and no learner does better."""

    name, claims = "random_target", ("no_free_lunch",)

    def _source(self, n: int) -> ClosedForm:
        from scipy.special import gammaln

        atoms, seen, chance = self._seen(n)
        logs, factorials = np.full(atoms, -np.inf), gammaln(np.arange(1, atoms + 1))
        for unseen, start in zip(range(atoms - 1, 0, -1), seen, strict=False):
            own = start + factorials[unseen] - factorials[: unseen + 1] - factorials[unseen::-1] - unseen * np.log(2)
            logs[: unseen + 1] = np.logaddexp(logs[: unseen + 1], own)

        def exact(at: Ints) -> list[Number]:
            terms = [(atoms - j, chance(j) / 2 ** (atoms - j)) for j in range(1, n + 1)]
            return [sum(share * fmpz.bin_uiui(unseen, errors) for unseen, share in terms) for errors in at.tolist()]

        law = Probabilities(Axis("samples", weighted=True), logs, 4096 * atoms * ULP, exact)
        risk = Quantity.whole(np.arange(atoms), (0, atoms), law.rows) / atoms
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
        rows, error = Axis("samples", weighted=True), 4 * ULP * (1 - logs.min())
        law = Probabilities(rows, logs, error, lambda at: [balls[j] for j in at])
        bayes, wrong = Quantity.exactly((1 - margin) / 2), Quantity.whole(list(chances), (0, points), rows)
        known = {"bayes_risk": bayes, "best_risk": bayes, "risk": bayes + wrong * Quantity.exactly(mass * margin)}
        known |= {"margin": Quantity.exactly(margin)}
        return ClosedForm(self, n, law, _all_labellings(self.V), **known)


class RarePoints(_Voted):
    """No noise. V − 1 points have the mass 1/4n each, or share all of it; the last has the rest and a known label."""

    name = "rare_points"

    def _source(self, n: int) -> ClosedForm:
        return self._voted(n, self.V - 1, fmpq(1, max(4 * n, self.V - 1)), fmpq(1))


class NoisyPoints(_Voted):
    """The points are equally likely, and each has the target's label with the probability (1 + margin)/2."""

    name = "noisy_points"
    margin: Mass

    def _source(self, n: int) -> ClosedForm:
        return self._voted(n, self.V, fmpq(1, self.V), _exactly(self.margin).number)


_NO_NOISE: dict[str, Any] = {"bayes_risk": Quantity.of(0), "margin": Quantity.of(1)}
EXAMPLES: dict[str, type[Example]] = {
    cls.name: cls
    for cls in (Kolmogorov, NoisyPoints, OneFunction, RandomTarget, RarePoints, Region, Shattered, TwoPoint)
}


def as_example(given: object) -> Example:
    name, options = named(given)
    require(["name"], [name], EXAMPLES, "example")
    return EXAMPLES[name].model_validate(options)
