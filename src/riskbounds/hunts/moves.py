"""Small or large changes to a point of a space."""

import math
from collections.abc import Callable
from random import Random

from riskbounds.hunts.point import MOST_FUNCTIONS, Numbers, Point, replaced
from riskbounds.hunts.random_points import FEW_SAMPLES, RandomPoints, chance, scaled
from riskbounds.hunts.space import Space
from riskbounds.support.ranges import Range


class Moves(RandomPoints):
    """Random changes to a point, each kind with a weight that depends on what the space leaves free."""

    def __init__(self, space: Space, rng: Random, finest: float = -3.5) -> None:
        """The smallest steps are of about 10 to the power ``finest``."""
        super().__init__(space, rng)
        self._finest = finest
        varying_n = isinstance(space.n, Range)
        any_size = len(space.columns) > 1 and (space.free_law or space.free_class)
        weights: dict[Callable[[Point], Point], float] = {
            self._number: 4 * bool(space.ranges),
            self._all_numbers: 2 * (len(space.ranges) > 1),
            self._sample_size: 2 * varying_n,
            self._along_with_n: 3 * varying_n,
            self._to_an_end: 3 * (varying_n and not space.free_n and not space.free_law),
            self._mass: 3 * space.free_law,
            self._noise: 3 * (space.free_law and space.setting != "losses"),
            self._whole_law: 2 * space.free_law,
            self._special_value: 1.5 * space.free_law,
            self._class: 2.5 * space.free_class,
            self._point: 1.2 * any_size,
            self._models: 0.7 * (space.free_class and space.whole_list),
            self._values: 3 * (space.free_class and self._real),
            self._regrouped: 0.7 * (space.free_law and space.setting == "regression"),
        }
        self._moves = list(weights)
        self._weights = list(weights.values())

    def changed(self, point: Point, before: Point | None) -> Point:
        """Return another point near this one.

        ``before`` is what the point itself was a change of. The step from there may be worth going on with.
        """
        rng = self.rng
        for _ in range(20):
            if before and rng.random() < 0.2 and self._alike(before, point):
                new = self._onwards(before, point)
            else:
                new = point
                for move in rng.choices(self._moves, self._weights, k=1 + (rng.random() < 0.25)):
                    new = self._second_law(new) if self.space.second_law and rng.random() < 0.25 else move(new)
            most_samples = 3 * max(self._samples(point), FEW_SAMPLES)
            new = self._affordable(new.tidied(), most_samples)
            if new != point:
                return new
        return self.fresh()

    def _alike(self, a: Point, b: Point) -> bool:
        """Tell whether two points differ only in numbers that can move by degrees."""
        same_class = len(a.functions) == len(b.functions) if self._real else a.functions == b.functions
        return same_class and a.columns == b.columns and len(a.test_mass) == len(b.test_mass)

    def _step(self) -> float:
        """Draw a step of any size, since the search must both roam and settle."""
        return self.rng.gauss() * 10 ** self.rng.triangular(self._finest, 0.5, -0.4)

    def _onwards(self, before: Point, point: Point) -> Point:
        """Go on in the direction of the step from ``before`` to the point."""
        times = 2 ** self.rng.uniform(-1.5, 2)
        ranges = self.space.ranges

        def further(old: float, new: float) -> float:
            return new if old == new else new + times * (new - old)

        numbers = (
            span.at(further(span.share(a), span.share(b))) if a != b else b
            for span, a, b in zip(ranges, before.numbers, point.numbers, strict=True)
        )

        def masses(old: Numbers, new: Numbers) -> Numbers:
            return scaled([b * min(max(b / a, 1e-3), 1e3) ** times for a, b in zip(old, new, strict=True)])

        def values(old: Numbers, new: Numbers) -> Numbers:
            return tuple(
                _shifted(b, times * (_odds(b) - _odds(a))) if 0 < a < 1 and 0 < b < 1 else b
                for a, b in zip(old, new, strict=True)
            )

        new = point._replace(
            numbers=tuple(numbers),
            mass=masses(before.mass, point.mass),
            test_mass=masses(before.test_mass, point.test_mass),
            eta=values(before.eta, point.eta),
            functions=tuple(map(values, before.functions, point.functions)) if self._real else point.functions,
        )
        if before.n != point.n:
            return self._with_n(new, point.n * (point.n / before.n) ** times)
        return new

    def _number(self, point: Point) -> Point:
        """Move the number of one range."""
        j = self.rng.randrange(len(point.numbers))
        span = self.space.ranges[j]
        value = point.numbers[j]
        if self.rng.random() < 0.05:
            new = span.at(self.rng.choice([0, 0.5, 1]))
        else:
            new = span.at(span.share(value) + self._step() / 3)
        if new == value and span.whole:
            new = span.inside(value + self.rng.choice([-1, 1]))
        return point._replace(numbers=replaced(point.numbers, j, new))

    def _all_numbers(self, point: Point) -> Point:
        """Move the numbers of all ranges, by steps of a similar size."""
        size = self._step() / 3
        pairs = zip(self.space.ranges, point.numbers, strict=True)
        return point._replace(
            numbers=tuple(span.at(span.share(value) + size * self.rng.gauss()) for span, value in pairs)
        )

    def _sample_size(self, point: Point) -> Point:
        return self._stepped_n(point, self._step())

    def _stepped_n(self, point: Point, step: float) -> Point:
        """Take a step in log n, which changes n by at least 1 if its range allows."""
        n = point.n * math.exp(step)
        return self._with_n(point, n if abs(n - point.n) >= 1 else point.n + math.copysign(1, step))

    def _along_with_n(self, point: Point) -> Point:
        """Change n so that rare events keep their expected number, or gaps their size in standard deviations."""
        rng = self.rng
        new = self._stepped_n(point, self.rng.gauss(0, 0.7))
        factor, kind = point.n / new.n, rng.random()
        mass = list(point.mass)
        eta = list(point.eta)
        heaviest = max(point.mass, default=1)
        if kind < 0.5:
            mass = [weight * factor if weight < heaviest else weight for weight in mass]
        if 0.3 < kind < 0.65:
            eta = [_with_scaled_noise(mean, factor) for mean in eta]
        if 0.65 < kind < 0.85:
            eta = [0.5 + (mean - 0.5) * factor**0.5 if 0 < mean < 1 else mean for mean in eta]
        if 0.75 < kind < 0.92:
            mass = [heaviest * (weight / heaviest) ** factor**0.5 for weight in mass]
        numbers = (
            span.inside(value * factor ** rng.choice([0, 0.5, 1, -1, 0.5, 0]))
            for span, value in zip(self.space.ranges, point.numbers, strict=True)
        )
        return new._replace(numbers=tuple(numbers), mass=scaled(mass), eta=tuple(map(chance, eta)))

    def _to_an_end(self, point: Point) -> Point:
        """Move n to an end of its range, where bounds are often tightest. Whole numbers may grow in proportion."""
        assert isinstance(self.space.n, Range)
        low, high = self.space.n.between
        end = high if self.rng.random() < 0.8 else low
        new = self._with_n(point, end)
        if new.n == point.n:
            return self._number(point) if point.numbers else point
        numbers = (
            span.inside(value * new.n / point.n)
            if span.whole and value > span.between[0] and self.rng.random() < 0.6
            else value
            for span, value in zip(self.space.ranges, point.numbers, strict=True)
        )
        return new._replace(numbers=tuple(numbers))

    def _mass(self, point: Point) -> Point:
        """Change one mass. Equal masses may move together."""
        j = self.rng.randrange(point.columns)
        value = point.mass[j]
        factor = math.exp(2 * self._step())
        together = self.rng.random() < 0.3
        masses = list(point.mass)
        for i, mass in enumerate(point.mass):
            if i == j or (together and mass == value):
                masses[i] = mass * factor
        return point._replace(mass=scaled(masses))

    def _noise(self, point: Point) -> Point:
        return point._replace(eta=self._moved(point.eta))

    def _values(self, point: Point) -> Point:
        """Change the real predictions or losses of one function, or of all."""
        rows, count = point.functions, point.columns
        if self.rng.random() < 0.6:
            i = self.rng.randrange(len(rows))
            return point._replace(functions=replaced(rows, i, self._moved(rows[i])))
        flat = self._moved(sum(rows, ()))
        return point.having("functions", (flat[start : start + count] for start in range(0, len(flat), count)))

    def _moved(self, values: Numbers) -> Numbers:
        """Change one of some numbers in [0, 1]. Those as far from 0 or 1 may move together."""
        rng = self.rng
        j = rng.randrange(len(values))
        value, step = values[j], 2 * self._step()
        if value in (0, 1):
            goes_anywhere = self._real and rng.random() < 0.6
            distance = rng.random() if goes_anywhere else 10 ** -rng.uniform(0.3, 5)
            new = abs(value - distance)
        elif self._real and rng.random() < 0.15:
            new = rng.choice([0, 0.5, 1, round(value)])
        elif rng.random() < 0.8 or value == 0.5:
            new = _shifted(value, step)
        else:
            new = 0.5 + (value - 0.5) * math.exp(step)
        if rng.random() < 0.7:
            return replaced(values, j, chance(new))

        def moved_along(other: float) -> float:
            if other == value:
                return new
            is_mirrored = abs(other + value - 1) < 1e-7
            return 1 - new if is_mirrored else other

        return tuple(chance(moved_along(other)) for other in values)

    def _second_law(self, point: Point) -> Point:
        """Change the second law as the first is changed. In classification it may keep the first one's η."""
        rng, kind = self.rng, self.rng.random()
        second = point._replace(mass=point.test_mass or point.mass, eta=point.test_eta or point.eta)
        if not self._real and kind < 0.35:
            return point._replace(test_mass=second.mass, test_eta=self._moved(second.eta) if kind < 0.3 else ())
        if kind > 0.9:
            return point.having("test_mass", rng.sample(rng.choice([point.mass, second.mass]), point.columns))
        return point._replace(test_mass=rng.choice([self._mass, self._whole_law])(second).mass)

    def _regrouped(self, point: Point) -> Point:
        """Move an outcome to another point."""
        j = self.rng.randrange(point.columns)
        points = min(max(point.x) + 2, self.space.points)
        return point._replace(x=replaced(point.x, j, self.rng.randrange(points)))

    def _whole_law(self, point: Point) -> Point:
        """Move all masses, and each η other than 0 and 1, by steps of a similar size."""
        size, gauss = self._step(), self.rng.gauss
        eta = tuple(mean if mean in (0, 1) else _shifted(mean, size * gauss()) for mean in point.eta)
        return point._replace(mass=scaled([mass * math.exp(size * gauss()) for mass in point.mass]), eta=eta)

    def _special_value(self, point: Point) -> Point:
        """Make masses or noises equal, or set one η to a value such as 0, ½ or 1."""
        rng, kind = self.rng, self.rng.random()
        i = rng.randrange(point.columns)
        j = rng.randrange(point.columns)
        kind *= 1 if point.eta else 0.3
        if kind < 0.22:
            return point._replace(mass=scaled(list(replaced(point.mass, j, point.mass[i]))))
        if kind < 0.3:
            return point._replace(mass=(1.0,) * point.columns)
        if kind < 0.4:  # the same noise everywhere
            noise = min(point.eta[i], 1 - point.eta[i])
            return point._replace(eta=tuple(chance(abs((eta > 0.5) - noise)) for eta in point.eta))
        value = rng.choice([0, 0.5, 1, round(point.eta[j]), round(point.eta[j]), 1 - point.eta[j], point.eta[i]])
        return point._replace(eta=replaced(point.eta, j, chance(value)))

    def _class(self, point: Point) -> Point:
        """Change, add, drop or move a function. Their order counts too, since it settles ties."""
        rng = self.rng
        rows = list(point.functions)
        kind = self.rng.random()
        i = rng.randrange(len(rows))
        j = rng.randrange(point.columns)
        near = replaced(rows[i], j, _opposite(rows[i][j]))
        if kind < 0.35:
            rows[i] = near
        elif kind < 0.6:
            place = rng.randint(0, len(rows))
            opposite = tuple(map(_opposite, rows[i]))
            rows.insert(place, rng.choice([near, near, self._row(point.columns), opposite]))
        elif kind < 0.65:  # every function takes both values at one point
            rows = [replaced(row, j, value) for row in rows for value in (row[j], _opposite(row[j]))]
        elif kind < 0.85:
            rows = rows[:i] + rows[i + 1 :] or rows
        else:
            rows.insert(rng.randint(0, len(rows) - 1), rows.pop(i))
        return point._replace(functions=tuple(dict.fromkeys(rows))[:MOST_FUNCTIONS])

    def _point(self, point: Point) -> Point:
        """Drop a column, merge it into another, or add one."""
        rng = self.rng
        j = self.rng.randrange(point.columns)
        kind = rng.random()
        if kind < 0.5 and point.columns - 1 not in self.space.columns:
            return point
        if kind < 0.5:
            if self._real and point.mass and kind < 0.3:
                return point.merged(j, (j + rng.randrange(1, point.columns)) % point.columns)
            return point.without_column(j)
        if point.columns + 1 not in self.space.columns:
            return point
        return self._with_copy_of(point, j)

    def _with_copy_of(self, point: Point, j: int) -> Point:
        """Add a copy of column j, which one function or all may tell from the original."""
        rng = self.rng
        kind = rng.random()
        rows = [(*row, row[j]) for row in point.functions]
        if kind < 0.35:
            rows = [(*row[:-1], rng.getrandbits(1)) for row in rows]
        elif rows:
            usual = rng.choice(rows)[j]
            odd = [(*row[:-1], usual) for row in rows]
            twins = [(*row[:j], usual, *row[j + 1 :]) for row in rows]
            if kind < 0.7:
                rows = [row for pair in zip(odd, twins, strict=True) for row in pair]
            else:
                rows = [(*row[:-1], value) for row in rows for value in (row[j], _opposite(row[j]))]
        distinct_rows = list(dict.fromkeys(rows))[:MOST_FUNCTIONS]
        new = point.with_columns([*range(point.columns), j]).having("functions", distinct_rows)
        if point.x and rng.random() < 0.6:
            new = new._replace(x=(*point.x, min(max(point.x) + 1, self.space.points - 1)))
        if not point.mass or rng.random() < 0.6:
            return new
        mass = 10 ** -rng.uniform(0, 3)
        eta = self._fresh_value() if self._real else chance(self._fresh_noise())
        return new._replace(mass=scaled([*point.mass, mass]), eta=point.eta and (*point.eta, eta))

    def _models(self, point: Point) -> Point:
        """Add or remove one of the nested models."""
        size = self.rng.randint(1, len(point.functions))
        return point.having("sizes", sorted(set(point.sizes) ^ {size}))


def _with_scaled_noise(eta: float, factor: float) -> float:
    """Multiply the distance of an η from 0 or 1 by the factor, if it is near there. Any other η stays."""
    if eta < 0.3:
        return eta * factor
    if eta > 0.7:
        return 1 - (1 - eta) * factor
    return eta


def _opposite(value: float) -> float:
    return 1 - value if value in (0, 1) else chance(1 - value)


def _odds(eta: float) -> float:
    """Return the logarithm of the odds."""
    return math.log(eta / (1 - eta))


def _shifted(eta: float, step: float) -> float:
    """Add a step to the logarithm of the odds."""
    return chance(1 / (1 + math.exp(min(-_odds(eta) - step, 50))))
