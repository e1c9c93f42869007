"""More answers than two: several classes, or a refusal to predict."""

from itertools import combinations, product
from typing import Annotated, Any

import numpy as np
from numpy import log
from pydantic import Field

from riskbounds.atlas.common import REALIZABLE, UML, Cell, Delta, Inequalities, of_outcomes


def _points(cell: Cell) -> Any:
    """A row for each distinct x, with a 1 for each of its outcomes."""
    point = np.unique(np.asarray(cell.x), axis=0, return_inverse=True)[1].ravel()
    return 1 * (point == np.arange(point.max() + 1)[:, None])


def natarajan_dimension(functions: Any) -> int:
    """The most points on which the class has two functions that differ everywhere, and all their combinations."""

    def shattered(points: tuple[int, ...]) -> bool:
        rows = set(map(tuple, functions[:, points].tolist()))
        choices = (list(zip(f, g, strict=True)) for f, g in combinations(rows, 2))
        return any(all(a != b for a, b in own) and rows.issuperset(product(*own)) for own in choices)

    size = 0
    while any(map(shattered, combinations(range(functions.shape[1]), size + 1))):
        size += 1
    return size


@of_outcomes(
    source=f"{UML}, Lemma 29.4",
    statement=r"|F| \leq |X|^d\,k^{2d} \quad\mathrm{for}\ k\ \mathrm{classes\ and\ the\ Natarajan\ dimension}\ d",
    left="Number of functions",
)
def natarajan(cell: Cell, *, exponent: float = 2) -> Inequalities:
    """Sauer's lemma for several classes. X is the law's points, and the classes are the values that the functions
    take there. The masses and the sample size play no part."""
    functions = np.unique(np.asarray(cell.predictions)[:, _points(cell).argmax(axis=1)], axis=0)
    d, classes = natarajan_dimension(functions), len(np.unique(functions))
    yield cell.E(len(functions)) <= functions.shape[1] ** d * classes ** (exponent * d)


@of_outcomes(
    on="classification",
    source="El-Yaniv and Wiener 2010, Theorem 8",
    statement=r"P\left(\mathrm{coverage} < 1 - (\min(|F|, |X|)\log 2 + \log(1/\delta))/n\right) \leq \delta",
    also=(rf"{REALIZABLE}, \ \mathrm{{predicting\ only\ where\ all\ functions\ with}}\ L_n = 0\ \mathrm{{agree}}",),
    left="P(the bound fails)",
)
def selective_coverage(cell: Cell, delta: Delta = 0.05, *, factor: float = 1) -> Inequalities:
    """A classifier that never errs need refuse only a mass of order 1/n: that on which some consistent function
    errs. factor multiplies the log 2."""
    if cell.best_risk == 0:
        refused = ((cell.Ln == 0) @ cell.loss > 0) @ cell.p
        size = min(len(cell.L), len(_points(cell)))
        yield cell.P(refused > (factor * size * log(2) + log(1 / delta)) / cell.n) <= delta


@of_outcomes(
    on="classification",
    source="Bartlett and Wegkamp 2008, Theorem 2",
    statement=r"L_{d,t}(f) - L^*_d \leq c\,(L_\varphi(f) - L^*_\varphi), \quad c = d/t\ \mathrm{for}\ t \leq 1/2, \quad"
    r" c = 1\ \mathrm{for}\ 1/2 \leq t \leq 1 - d",
    also=(
        r"\mathrm{if}\ f\ \mathrm{refuses\ where}\ |f| \leq t,\ \mathrm{at\ a\ cost}\ 0 < d < 1/2",
        r"\varphi(z) = \max(0,\ 1 - z,\ 1 - z(1 - d)/d)",
    ),
    left="Excess risk",
)
def reject_hinge(
    cell: Cell,
    score: Annotated[float, Field(ge=-2, le=2)] = 0.5,
    d: Annotated[float, Field(ge=0.01, lt=0.5)] = 0.2,
    t: Annotated[float, Field(ge=0.01, le=1)] = 0.4,
    *,
    factor: float = 1,
) -> Inequalities:
    """A hinge with a second kink bounds the excess risk of a classifier that may refuse. Both sides are sums over the
    points, so it is enough to judge a constant f, the score. The family and the sample size play no part."""
    if t <= 1 - d:
        ones, zeros = (_points(cell) * np.asarray(cell.y == label) @ cell.p for label in (1, 0))

        def excess(loss: Any) -> Any:
            """At each point, one of the scores −1, 0 and 1 is best for either loss."""
            first, second, third, own = (ones * loss(z) + zeros * loss(-z) for z in (-1, 0, 1, score))
            return (own - np.minimum(np.minimum(first, second), third)).sum()

        left = excess(lambda z: 1 if z < -t else d if z <= t else 0)
        right = excess(lambda z: max(0, 1 - z, 1 - z * (1 - d) / d))
        yield cell.E(left) <= factor * (d / t if t <= 0.5 else 1) * right
