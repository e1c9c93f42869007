"""Make a counterexample easy to check by hand: few points and functions, a small n, and short fractions."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from math import gcd, lcm

from riskbounds.formulas.user_floats import fraction_meant
from riskbounds.hunts.point import Numbers, Point, replaced
from riskbounds.hunts.space import Space
from riskbounds.support.ranges import Range

_DENOMINATORS = [*range(1, 13), 15, 16, *(first * 10**power for power in range(1, 9) for first in (2, 3, 5, 10))]


def size(point: Point) -> tuple[int, ...]:
    """Return a key that sorts cases by their number of columns and functions, and then by n."""
    return point.columns + len(point.functions), point.n


def shrunk(space: Space, point: Point, fails: Callable[[Point], bool]) -> Point:
    """Simplify a point greedily, within the space, for as long as it still ``fails``."""
    tried = {point}

    def newly_fails(other: Point) -> bool:
        new = other not in tried
        tried.add(other)
        return new and fails(other)

    while True:
        simpler = next(filter(newly_fails, _simpler(space, point)), None)
        if simpler is None:
            return point
        point = simpler


def _simpler(space: Space, point: Point) -> Iterator[Point]:
    """Yield the points that are one step simpler, with the steps that gain the most first."""
    rows = point.functions
    columns = range(point.columns)
    yield from (point._replace(functions=rows[:i] + rows[i + 1 :]) for i in reversed(range(len(rows))) if rows[1:])
    yield from (point.without_column(j) for j in columns if point.columns - 1 in space.columns)
    if point.mass and point.columns - 1 in space.columns:
        yield from (point.merged(j, into) for into, j in permutations(columns, 2))
    yield from (point._replace(test_mass=(), test_eta=()), point._replace(test_eta=()))
    yield from (point._replace(sizes=tuple(kept for kept in point.sizes if kept != gone)) for gone in point.sizes)
    for n in _lower(space.n, point.n) if isinstance(space.n, Range) else ():
        yield point._replace(n=int(n))
    for j, (span, value) in enumerate(zip(space.ranges, point.numbers, strict=True)):
        others = _lower(span, value) if span.whole else (x for x in _rounder(value) if span.inside(x) == x)
        yield from (point._replace(numbers=replaced(point.numbers, j, other)) for other in others)
    yield from _with_shorter_masses(point)
    for name in ("eta", "test_eta"):
        yield from (point.having(name, other) for other in _with_rounder_values(getattr(point, name)))
    for flat in _with_rounder_values(sum(rows, ())) if space.setting != "classification" else ():
        starts = range(0, len(flat), point.columns)
        yield point.having("functions", (flat[start : start + point.columns] for start in starts)).tidied()
    if point.eta and space.setting != "classification":
        yield point.with_columns(sorted(columns, key=lambda j: (point.x[j : j + 1], point.eta[j]))).tidied()


def _with_shorter_masses(point: Point) -> Iterator[Point]:
    """Yield the point with whole masses of a smaller sum, the smallest first. Only the second law may have a 0."""
    for name, least in (("mass", 1), ("test_mass", 0)):
        masses = getattr(point, name)
        if not masses:
            continue
        present = whole_weights(masses)
        total = sum(masses)
        rarest = round(total / min(filter(None, masses)))
        shorter = set[tuple[int, ...]]()
        for denominator in {*_DENOMINATORS, rarest, 2 * rarest, 3 * rarest}:
            rounded = whole_weights([max(round(mass / total * denominator), least) for mass in masses])
            if 0 < sum(rounded) < sum(present):
                shorter.add(rounded)
        for weights in sorted(shorter, key=lambda weights: (sum(weights), weights)):
            yield point.having(name, weights)
        if present != masses and sum(present) <= 10**6:
            yield point.having(name, present)


def whole_weights(masses: Sequence[float]) -> tuple[int, ...]:
    """Return whole numbers in the same proportions, and in lowest terms."""
    fractions = [mass if isinstance(mass, int) else fraction_meant(mass) for mass in masses]
    common = lcm(*(fraction.denominator for fraction in fractions))
    whole = [int(fraction * common) for fraction in fractions]
    divisor = gcd(*whole) or 1
    return tuple([weight // divisor for weight in whole])


def _with_rounder_values(values: Numbers) -> Iterator[Numbers]:
    """Yield these numbers in [0, 1] with one of them rounder. Equal ones are rounded together first."""
    for j, value in enumerate(values):
        for other in (x for x in _rounder(value) if x <= 1) if value else ():
            yield tuple(other if old == value else old for old in values)
            yield replaced(values, j, other)


def _lower(span: Range, value: float) -> Iterator[float]:
    """Yield a few lower values within the range."""
    low = span.between[0]
    tries = [low, float(f"{value:.1g}"), (low + value) // 2, value - (value - low) // 8, value - 2, value - 1]
    return (other for other in dict.fromkeys(map(span.inside, tries)) if other < value)


def _rounder(value: float) -> Iterator[float]:
    """Yield numbers near this one with fewer digits, the fewest first."""
    for other in [float(round(value)), 1.0, 0.5, *(x for digits in range(1, 8) for x in _neighbours(value, digits))]:
        if _digits(other) < _digits(value):
            yield other


def _neighbours(value: float, digits: int) -> list[float]:
    """Return the nearest number with so many digits, and the next one on the other side."""
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    nearest = float(f"{mantissa}e{exponent}")
    step = 10.0 ** (int(exponent) - digits + 1)
    return [nearest, float(f"{nearest + (step if nearest < value else -step):.{digits}g}")]


def _digits(value: float) -> float:
    """Count the significant digits. 0, 1 and ½ count as simpler than any other number."""
    mantissa, _ = f"{abs(value):.9e}".split("e")
    digits = len(mantissa.rstrip("0")) - 1  # without the point
    return {0: 0, 1: 0.3, 0.5: 0.6}.get(value, digits)
