"""Points of a space at random, with few enough samples to enumerate."""

from functools import lru_cache
from itertools import product
from random import Random

from riskbounds.formulas.counting import placements
from riskbounds.hunts.point import MOST_FUNCTIONS, Numbers, Point, Rows
from riskbounds.hunts.space import Space
from riskbounds.support.ranges import Range, short

LEAST_MASS = 1e-9
"""The least mass and noise, apart from 0."""
FEW_SAMPLES, _MOST_SAMPLES = 60, 100_001


class RandomPoints:
    """Draws fresh points of a space."""

    def __init__(self, space: Space, rng: Random) -> None:
        self.space, self.rng = space, rng
        self._real = space.setting != "classification"

    def fresh(self) -> Point:
        """Draw a point. Most are small, and many have the exact values on which extremal cases sit."""
        rng, space = self.rng, self.space
        point = Point(tuple(span.at(self._fresh_share()) for span in space.ranges))
        further_columns = int(rng.expovariate(0.55) + 0.9 * self._real)
        columns = space.columns[min(further_columns, len(space.columns) - 1)]
        if space.free_class:
            functions = self._fresh_class(columns)
            point = point._replace(functions=functions)
            if space.whole_list:
                models = min(len(functions) - 1, rng.randint(1, 2))
                point = point.having("sizes", rng.sample(range(1, len(functions)), models))
        if space.free_law:
            point = self._fresh_law(point, columns)
        point = point.tidied()
        if not isinstance(space.n, Range):
            return point._replace(n=space.n or 0)
        n = int(space.n.at(rng.random() ** 2 if space.free_n else self._fresh_share()))
        return self._affordable(point._replace(n=n), FEW_SAMPLES / max(rng.random(), 0.004))

    def _fresh_law(self, point: Point, columns: int) -> Point:
        """Give the point a random law, whose labels often follow one of its functions."""
        rng, space = self.rng, self.space
        target = rng.choice(point.functions) if point.functions and rng.random() < 0.6 else self._row(columns)
        point = point._replace(mass=self._fresh_masses(columns))
        if space.setting != "losses":
            point = point._replace(eta=target if self._real and rng.random() < 0.5 else self._fresh_eta(target))
        if space.setting == "regression":
            points = rng.randint(1, min(columns, space.points))
            point = point.having("x", (j % points for j in range(columns)))
        if space.second_law:
            return point.having("test_mass", rng.sample(self._fresh_masses(columns), columns))
        return point

    def _fresh_share(self) -> float:
        """Draw a share of a range. It may overshoot, since extremal cases often lie at the ends."""
        return self.rng.uniform(-0.15, 1.3)

    def _row(self, columns: int) -> Numbers:
        """Draw a row of labels, predictions or losses. Bounds are often tightest where these are 0 and 1."""
        if self._real and self.rng.random() < 0.35:
            return tuple(self._fresh_value() for _ in range(columns))
        return tuple(self.rng.getrandbits(1) for _ in range(columns))

    def _fresh_value(self) -> float:
        return chance(abs(self.rng.getrandbits(1) - self._fresh_noise()))

    def _fresh_class(self, points: int) -> Rows:
        """Draw one function, all labellings, single points, thresholds, or a few random functions."""
        rng, kind = self.rng, self.rng.random()
        if kind < 0.15:
            return (self._row(points),)
        if kind < 0.25:
            rows: list[Numbers] = list(product((0, 1), repeat=points))
        elif kind < 0.35:  # single points, or thresholds
            sets = rng.random() < 0.5
            rows = [
                tuple(int(j == i if sets else j >= i) for j in range(points))
                for i in range(points + rng.getrandbits(1))
            ]
        else:
            rows = list(dict.fromkeys(self._row(points) for _ in range(2 + int(rng.expovariate(0.5)))))
        rng.shuffle(rows)
        return tuple(rows[:MOST_FUNCTIONS])

    def _fresh_masses(self, points: int) -> tuple[float, ...]:
        """Draw masses that are equal, or equal but for one, or spread over orders of magnitude."""
        rng = self.rng
        kind = rng.random()
        small = 10 ** -rng.uniform(0, 3)
        if kind < 0.4:
            return tuple(1.0 if kind < 0.25 or not j else short(small) for j in range(points))
        return scaled([10 ** -(rng.random() * (1 if kind < 0.7 else 4)) for _ in range(points)])

    def _fresh_eta(self, target: Numbers) -> tuple[float, ...]:
        """Draw an η that follows the target, with no noise, the same noise everywhere, or its own at each point."""
        kind = self.rng.random()
        shared = self._fresh_noise()

        def noise() -> float:
            if kind < 0.25:
                return 0
            return shared if kind < 0.5 else self._fresh_noise()

        return tuple(chance(abs(label - noise())) for label in target)

    def _fresh_noise(self) -> float:
        """Draw a chance that a label is flipped. It is often 0 or ½, or near one of them."""
        rng, kind = self.rng, self.rng.random()
        if kind < 0.25:
            return 0 if kind < 0.15 else 0.5
        if kind < 0.65:
            return rng.random()
        if kind < 0.85:
            return 10 ** -rng.uniform(0.3, 4)
        return 0.5 - 10 ** -rng.uniform(0.5, 2.5)

    def _with_n(self, point: Point, n: float) -> Point:
        """Return the point with the nearest n that the space allows."""
        assert isinstance(self.space.n, Range)
        return point._replace(n=int(self.space.n.inside(n)))

    def _affordable(self, point: Point, samples: float) -> Point:
        """Lower n until there are about so many samples, as far as the space allows."""
        while point.mass and isinstance(self.space.n, Range) and self._samples(point) > min(samples, _MOST_SAMPLES):
            lower = self._with_n(point, int(0.8 * point.n))
            if lower.n == point.n:
                break
            point = lower
        return point

    def _samples(self, point: Point) -> float:
        """Count the samples of a free law. In classification, outcomes on which all losses agree are pooled."""
        if self._real:
            return placements(point.n, len(point.mass)) if point.mass else 0
        if not point.functions:
            if point.mass:
                return placements(point.n, sum(1 + (0 < eta < 1) for eta in point.eta))
            return 0
        kinds = set[int]()  # for each possible outcome, the set of the classifiers that err on it
        for (ones, zeros), eta in zip(_patterns(point.functions), point.eta, strict=False):
            if eta != 1:
                kinds.add(ones)
            if eta != 0:
                kinds.add(zeros)
        return placements(point.n, len(kinds) or 1)


@lru_cache(maxsize=4096)
def _patterns(functions: Rows) -> list[tuple[int, int]]:
    """Return at each point the sets of the classifiers that are 1 and of those that are 0, with a bit for each."""
    ones = [sum(int(value) << i for i, value in enumerate(column)) for column in zip(*functions, strict=True)]
    return [(bits, 2 ** len(functions) - 1 - bits) for bits in ones]


def scaled(masses: list[float]) -> tuple[float, ...]:
    """Scale the masses so that the largest is 1, as short decimals of at least ``LEAST_MASS``."""
    largest = max(masses, default=1)
    return tuple([short(max(mass / largest, LEAST_MASS)) for mass in masses])


def chance(eta: float) -> float:
    """Return a short decimal in [0, 1] near this number. Below ``LEAST_MASS`` it is 0."""
    return 0.0 if eta < LEAST_MASS else min(short(eta), 1.0)
