"""Where to cut a region. Any cut is valid, so all this only saves work.

A cut is a row: a factor, two of its vertices, and the whole weight of each in the new vertex. A region that cannot be
cut has the weights 0.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from riskbounds.formulas.counting import all_counts
from riskbounds.proofs.bernstein import Degree, by_factor, corners, shifted
from riskbounds.proofs.on_regions import Edges, OnRegions, UpperBounds
from riskbounds.proofs.regions import Regions, Simplices
from riskbounds.support.arrays import Floats, Ints

_FEW_EDGES, _MOST_COLUMNS, _LARGEST_CUT = 3, 12, 2**40
_TURN = 6
"""One in so many cuts of a factor is at its longest edge."""
_SHARE_OF_FUNCTIONS, _SHARE_OF_LENGTH = 0.2, 0.05
"""What the change in a function's argument and the length of an edge count for, beside the change in an event's."""


def halves(on_regions: OnRegions, kept: Any, used: Sequence[int], bounds: UpperBounds, bar: float) -> Ints:
    """For the regions that are kept, a cut near the middle of an edge. ``bounds`` are theirs.

    Among several factors it is the edge with the most gain. But a factor in which the bound is an exact polynomial
    comes first if its bend keeps the bound above the bar, and the longest edge is cut where none has a gain.
    """
    regions, sizes = on_regions.regions[kept], on_regions.sizes
    if list(used) == [0]:
        in_masses = regions.laws.halves(_bends(bounds.bounds, bounds.degree[0], sizes[0]))
        return np.column_stack([np.zeros(len(regions), np.int64), in_masses])
    rows = np.arange(len(regions))
    of_edges = _gains(on_regions, kept)
    # The axes are the factors that are used, and the regions.
    cuts = np.array([_best_halves(regions.factors[place], of_edges[place]) for place in used])
    can_be_cut = cuts[..., 2] > 0
    gains = can_be_cut * [of_edges[place].max(axis=(1, 2)) for place in used]
    longest = can_be_cut * [regions.factors[place].lengths.max(axis=(1, 2)) for place in used]
    is_exact = ~np.isin(used, list(on_regions.curved))[:, None]
    bent = longest * is_exact * [_is_bent(bounds, place, sizes, bar) for place in used]
    chosen = np.where(gains.any(axis=0), gains.argmax(axis=0), longest.argmax(axis=0))
    chosen = np.where(bent.any(axis=0), bent.argmax(axis=0), chosen)
    return np.column_stack([np.take(used, chosen), cuts[chosen, rows]])


def _best_halves(simplices: Simplices, gains: Floats) -> Ints:
    """Now and then the longest edge is cut whatever its gain. Otherwise a region might flatten around it for ever."""
    is_turn_of_longest = simplices.depths % _TURN == _TURN - 1
    return simplices.halves(np.where(is_turn_of_longest[:, None, None], 0, gains))


def _gains(on_regions: OnRegions, kept: Any) -> list[Floats]:
    """For each factor, region and edge: mainly, how much the arguments of the undecided events change along it.

    Those of the functions count too, since a root or a quotient may hide a change behind a constant bound. So does the
    edge's length, so that every factor in which the bound loses something is cut in the end.
    """
    sizes = on_regions.sizes
    of_events = _changes(on_regions.undecided, sizes, kept)
    of_functions = _changes(on_regions.arguments, sizes, kept)
    gains = [
        events + _SHARE_OF_FUNCTIONS * functions for events, functions in zip(of_events, of_functions, strict=True)
    ]
    for place in on_regions.curved:
        gains[place] += _SHARE_OF_LENGTH * np.sqrt(on_regions.regions.factors[place].lengths[kept])
    return gains


def _is_bent(bounds: UpperBounds, place: int, sizes: Degree, bar: float) -> Any:
    """For each region, whether half of its excess would go if only the values at this factor's vertices counted."""
    if bounds.degree[place] < 2:
        return np.zeros(bounds.bounds.shape[2], bool)
    high = bounds.bounds[:, 0].max(axis=0)
    low = np.maximum(bar, -bounds.bounds[corners(bounds.degree, sizes).ravel(), 1].min(axis=0))
    vertices = corners((bounds.degree[place],), (sizes[place],))
    at_vertices = by_factor(bounds.bounds[:, 0], bounds.degree, sizes).take(vertices, axis=place)
    with np.errstate(invalid="ignore"):
        return 2 * at_vertices.max(axis=tuple(range(len(sizes)))) < high + low


def _changes(undecided: Sequence[tuple[Any, Degree]], sizes: Degree, kept: Any) -> list[Floats]:
    """For each factor, region and edge: by how much the arguments change along it."""
    count = int(kept.sum())
    changes = [np.zeros((count, m, m)) for m in sizes]
    for of_all, degree in undecided:
        coefficients = of_all[:, kept, :_MOST_COLUMNS]
        at_corners = np.nan_to_num(coefficients[corners(degree, sizes)], posinf=0, neginf=0)
        for place in np.flatnonzero(degree):
            by_vertex = np.moveaxis(at_corners, place, 0).reshape(sizes[place], -1, *coefficients.shape[1:])
            changes[place] += abs(by_vertex[:, None] - by_vertex).mean(axis=2).sum(axis=3).transpose(2, 0, 1)
    return changes


def _bends(bounds: Any, degree: int, m: int) -> Floats | None:
    """For each region and edge, how far the bend along that edge lifts the largest coefficient above the polynomial.

    It is 0 where the enclosure is wider than all the bends together, so that the region must shrink in every direction.
    """
    if degree < 2:
        return None
    rows = np.arange(bounds.shape[2])
    top = bounds[:, 0].argmax(axis=0)
    counts = all_counts(degree, m)[top]
    peak = bounds[top, 0, rows, None, None]
    with np.errstate(invalid="ignore"):
        drops = peak - bounds[shifted(degree, m)[top], 0, rows[:, None, None]]
        bends = (drops + drops.swapaxes(1, 2)) * counts[:, :, None] * counts[:, None] / degree
        all_bends = bends.sum(axis=(1, 2), keepdims=True)
        width = peak + bounds[top, 1, rows, None, None]
        return np.where(all_bends > width, bends, 0)


def along_edges(cuts: Ints, regions: Regions, edges: Sequence[Edges]) -> Ints:
    """The same cuts, but along the edge of an event or a kink where only a few cross a region.

    Halving alone stalls where the edges of several events coincide, since every region on them counts them all.
    """
    for place in sorted({edge.factor for edge in edges}) if len(regions) else ():
        values = np.concatenate([edge.values for edge in edges if edge.factor == place], axis=3)
        above, opposite = np.moveaxis(values, 1, 0)
        crosses = (above.max(axis=0) > 0.5) & (above.min(axis=0) < -0.5) & (above + opposite < 0.5).all(axis=0)
        region, entry = np.nonzero(crosses)
        planes = np.rint(above[:, region, entry].T).astype(np.int64)
        planes //= np.gcd.reduce(planes, axis=1, keepdims=True)
        marks = abs(planes @ np.sqrt(np.arange(2, 2 + planes.shape[1]) * np.pi))
        order = np.lexsort([marks, region])
        distinct = order[(np.diff(region[order], prepend=-1) != 0) | (np.diff(marks[order], prepend=-1) != 0)]
        edges_in_region = np.bincount(region[distinct], minlength=len(regions))
        distinct = distinct[edges_in_region[region[distinct]] <= _FEW_EDGES]
        _cut_along(cuts, place, regions.factors[place], region[distinct], planes[distinct])
    return cuts


def along_conditions(cuts: Ints, regions: Regions, values: Ints, bounds: UpperBounds) -> Ints:
    """The same cuts, but along a plane of the case where the largest coefficient is infinite or on its wrong side.

    ``values`` has those of the planes, as regions × vertices × planes. They are negative on the wrong side.
    """
    sizes = tuple(factor.vertices.shape[1] for factor in regions.factors)
    by_masses = by_factor(bounds.bounds[:, 0], bounds.degree, sizes).max(axis=tuple(range(1, len(sizes))))
    powers = all_counts(bounds.degree[0], sizes[0])[by_masses.argmax(axis=0)] + 0.01
    heights = values / regions.laws.totals[..., None]
    crosses = (values.max(axis=1) > 0) & (values.min(axis=1) < 0)
    with np.errstate(invalid="ignore", divide="ignore"):
        at_top = np.where(crosses, np.einsum("rv,rvk->rk", powers, heights) / np.ptp(heights, axis=1), np.inf)
    allowed = np.where(np.isinf(by_masses.max(axis=0)), np.inf, 0)
    region = np.flatnonzero(at_top.min(axis=1) < allowed)
    _cut_along(cuts, 0, regions.laws, region, values[region, :, at_top[region].argmin(axis=1)])
    return cuts


def _cut_along(cuts: Ints, place: int, simplices: Simplices, region: Ints, planes: Ints) -> None:
    """Give these regions the cut at which a plane, with these whole values at their vertices, is 0."""
    rows = np.arange(len(region))
    heights = planes / simplices.totals[region]
    i = heights.argmax(axis=1)
    j = heights.argmin(axis=1)
    weights = np.column_stack([-planes[rows, j], planes[rows, i]])
    weights //= np.gcd.reduce(weights, axis=1, keepdims=True)
    totals = np.column_stack([simplices.totals[region, i], simplices.totals[region, j]])
    is_small = (weights * 1.0 * totals).sum(axis=1) < _LARGEST_CUT
    cuts[region[is_small]] = np.column_stack([np.full(len(region), place), i, j, weights])[is_small]
