"""X uniform on [0, 1], with any η. Risks are integrals of a piecewise polynomial that follows η to rounding."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.polynomial import chebyshev
from pydantic import Field

from riskbounds.populations.base import Partition
from riskbounds.populations.lattice import Lattice
from riskbounds.populations.line import OnLine
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.options import Options, Positive, Real, named, require

_DEGREE, _MOST_PANELS = 16, 70_000
_FIRST_PANELS, _FIRST_PANELS_OF_A_FUNCTION = 512, 2**14
"""A named curve has no narrow bumps. The nodes on a user's function are at most 6·10⁻⁶ apart."""
_NODES = chebyshev.chebpts2(_DEGREE + 1)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_NODES, _DEGREE))
_RESOLVED, _NEGLIGIBLE = 1e-13, 1e-16
"""A panel is split until the last terms of its series are below the first, or its width times them below the second."""


class Curve(Options):
    """An η that the config can name. It rises through ½ at ``center``."""

    name: ClassVar[str]
    center: Annotated[Real, Field(gt=0, lt=1)] = 0.5


class Logistic(Curve):
    name = "logistic"
    slope: Positive = 10

    def __call__(self, x: Floats) -> Floats:
        return (1 + np.tanh(self.slope * (x - self.center) / 2)) / 2


class Tsybakov(Curve):
    """P(|2η − 1| ≤ t) is a constant times tᵅ for small t."""

    name = "tsybakov"
    alpha: Positive = 1

    def __call__(self, x: Floats) -> Floats:
        distance = (x - self.center) / max(self.center, 1 - self.center)
        return (1 + np.sign(distance) * np.abs(distance) ** (1 / self.alpha)) / 2


CURVES = {cls.name: cls for cls in (Logistic, Tsybakov)}


def as_curve(given: Any) -> Any:
    """From a function, a name, or a mapping of ``name`` and options."""
    if callable(given):
        return given
    name, options = named(given)
    require(["name"], [name], CURVES, "curve")
    return CURVES[name].model_validate(options)


def _values(eta: Callable[..., Any], x: Floats) -> Floats:
    """A function that takes only one number at a time is called for each."""
    try:
        values = np.broadcast_to(np.asarray(eta(x.ravel().copy()), dtype=np.float64), x.size)
    except (TypeError, ValueError):
        values = np.array([eta(one) for one in x.ravel().tolist()], dtype=np.float64)
    if (stray := ~(np.abs(values - 0.5) <= 0.5 + 1e-12)).any():
        raise ValueError(f"eta must be from 0 to 1, but is {values[stray][0]:g} at x = {x.ravel()[stray][0]:g}")
    return np.clip(values, 0, 1).reshape(x.shape)


class Smooth(OnLine):
    """Adaptive Chebyshev quadrature, which follows kinks and jumps.

    A user's function is not kept. The piecewise polynomial stands for it, in the samples as in the risks.
    """

    accuracy = 1e-11

    def __init__(self, eta: Any) -> None:
        function = as_curve(eta)
        self._curve: Any = function if isinstance(function, Curve) else None
        count = _FIRST_PANELS if self._curve else _FIRST_PANELS_OF_A_FUNCTION
        starts, widths, series = np.arange(count) / count, np.full(count, 1 / count), []
        while len(starts):
            terms = _values(function, starts[:, None] + widths[:, None] * (_NODES + 1) / 2) @ _TO_SERIES.T
            tail = np.abs(terms[:, -3:]).sum(axis=1)
            done = (tail <= _RESOLVED) | (tail * widths <= _NEGLIGIBLE)
            series.append(np.column_stack([starts, widths, tail, terms])[done])
            starts, widths = np.append(starts[~done], (starts + widths / 2)[~done]), np.tile(widths[~done] / 2, 2)
            if len(starts) + sum(map(len, series)) > _MOST_PANELS:
                raise ValueError(f"eta is too rough: {_MOST_PANELS:,} pieces do not integrate it to {self.accuracy:g}")
        panels = np.concatenate(series)
        panels = panels[np.argsort(panels[:, 0])]
        (self._starts, self._widths, self._tails), self._series = panels[:, :3].T, panels[:, 3:]
        self._integrals = chebyshev.chebint(self._series, lbnd=-1, axis=1) * self._widths[:, None] / 2
        self._before = np.append(0, np.cumsum(self._integrals.sum(axis=1)))
        offset = self._series - np.eye(1, _DEGREE + 1) / 2
        crossed = self._starts[1:][np.diff(offset[:, 0] > 0)]  # where η is too flat at ½ to have roots
        self._breaks = np.union1d(self._roots(offset, np.ones(len(offset), bool)), crossed)
        self._margin = 0.0 if self._curve else self._least_margin(function)

    def eta(self, x: Floats) -> Floats:
        return _values(self._curve, x) if self._curve else np.clip(self._on_panels(self._series, x)[1], 0, 1)

    def _on_panels(self, series: Floats, x: Floats) -> tuple[Ints, Floats]:
        """The panel of each point, and the value of that panel's series there."""
        panel = np.searchsorted(self._starts, x, side="right") - 1
        within = 2 * (x - self._starts[panel]) / self._widths[panel] - 1
        return panel, chebyshev.chebval(within, series[panel].T, tensor=False)

    def _roots(self, series: Floats, among: Any) -> Floats:
        """Of each panel's series. A spurious one does no harm."""
        rest, found = np.abs(series[:, 1:]).sum(axis=1), [np.empty(0)]
        for j in np.flatnonzero(among & (np.abs(series[:, 0]) <= rest + _RESOLVED) & (rest > _RESOLVED)):
            roots = chebyshev.chebroots(chebyshev.chebtrim(series[j], 1e-15))
            inside = np.clip(roots.real[(np.abs(roots.imag) < 1e-4) & (np.abs(roots.real) < 1.001)], -1, 1)
            found.append(self._starts[j] + self._widths[j] * (inside + 1) / 2)
        return np.concatenate(found)

    def partition(self, cuts: Floats | None = None) -> Partition:
        edges = self.edges(cuts)
        panel, within_panel = self._on_panels(self._integrals, edges)
        integral = self._before[panel] + within_panel
        mass = np.diff(edges)
        ones = np.clip(np.diff(integral), 0, mass)
        return Partition((edges[:-1] + mass / 2)[:, None], ones, mass - ones, 1.0)

    @property
    def margin(self) -> float:
        return self._margin

    def _least_margin(self, eta: Callable[..., Any]) -> float:
        """From the ends of the panels, the crossings and the turning points."""
        turns = self._roots(chebyshev.chebder(self._series, axis=1), self._tails <= _RESOLVED)
        x = np.concatenate([self._starts, [1], self._breaks, turns])
        for step in 10.0 ** -np.arange(5, 16):  # a kink lies inside a panel
            x = np.clip(x[np.abs(2 * _values(eta, x) - 1).argmin()] + step * np.arange(-20, 21), 0, 1)
        return float(np.abs(2 * _values(eta, x) - 1).min())


class SmoothAtoms(Lattice):
    """The midpoints of equal parts of [0, 1]."""

    def __init__(self, eta: Any, atoms: int) -> None:
        x = (np.arange(atoms) + 0.5) / atoms
        super().__init__(x[:, None], _values(as_curve(eta), x), piece=np.arange(atoms))
