"""Points that no function of a family can tell apart form a group, and only the sum of their weights matters."""

import threading
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from riskbounds.families.compiled import kernel
from riskbounds.families.ordering import argsort
from riskbounds.support.arrays import Bits, Floats, Ints
from riskbounds.support.lazy import cached_property


class Groups:
    """Points with equal keys, in the order of the keys."""

    def __init__(self, keys: NDArray[Any]) -> None:
        self.n, self.order = len(keys), argsort(keys)
        self._scratch = threading.local()
        ordered = keys[self.order]
        last = np.ones(self.n, bool)
        np.not_equal(ordered[1:], ordered[:-1], out=last[:-1])
        self.stops = last.nonzero()[0] + 1
        """Where each group ends among the sorted points."""
        self.values = ordered[last]

    def __len__(self) -> int:
        return len(self.stops)

    @property
    def sizes(self) -> Ints:
        sizes = self.stops.copy()
        sizes[1:] -= self.stops[:-1]
        return sizes

    @cached_property
    def index(self) -> Ints:
        """The group of each point."""
        return _index(self.order, self.stops)

    @cached_property
    def members(self) -> Ints:
        """One point of each group."""
        return self.order[self.stops - 1]

    def sums(self, w: Floats) -> Floats:
        """From shape (draws, n) to (draws, groups)."""
        return _sums(w, self.index, len(self))

    def sign_sums(self, bits: Bits) -> Floats:
        """The same for packed signs. They are exchangeable, so they are dealt to the points in sorted order.

        A thread's next call overwrites the result: fresh memory for each would cost more than the sums.
        """
        if len(getattr(self._scratch, "sums", ())) < len(bits):
            self._scratch.sums = np.empty((len(bits), len(self)))
        return _sign_sums(bits, self.stops, self._scratch.sums[: len(bits)])


def equal_rows(X: NDArray[Any]) -> Groups:
    """Groups of equal rows, in lexicographic order. The first few columns often tell all the rows apart."""
    groups = Groups(X[:, 0])
    for column in X.T[1:]:
        if (column != column[groups.members][groups.index]).any():
            levels = Groups(column)
            groups = Groups(groups.index * len(levels) + levels.index)
    return groups


def midpoints(below: Floats, above: Floats) -> Floats:
    """Cuts c with below ≤ c < above: the midpoint, unless it rounds up."""
    middle = below / 2 + above / 2
    return np.where((below <= middle) & (middle < above), middle, below)


def cuts_around(values: Floats) -> Floats:
    """For increasing values, cut j has j of them at or below it. The outer cuts are infinite."""
    return np.concatenate([[-np.inf], midpoints(values[:-1], values[1:]), [np.inf]])


def saturated(maxima: Floats, models: int) -> Floats:
    """With the last column repeated for the models that can do no better."""
    out = np.empty((len(maxima), models))
    out[:, : maxima.shape[1]], out[:, maxima.shape[1] :] = maxima, maxima[:, -1:]
    return out


@kernel
def _index(order: Ints, stops: Ints) -> Ints:
    index, group = np.empty(len(order), np.int64), 0
    for place in range(len(order)):
        index[order[place]] = group
        group += place + 1 == stops[group]
    return index


@kernel
def _sums(w: Floats, index: Ints, groups: int) -> Floats:
    out = np.zeros((len(w), groups))
    for draw in range(len(w)):
        for i in range(len(index)):
            out[draw, np.uint64(index[i])] += w[draw, i]
    return out


@intrinsic
def _popcount(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, args: builder.ctpop(args[0])


@kernel
def _sign_sums(bits: Bits, stops: Ints, out: Floats) -> Floats:
    before = np.zeros(bits.shape[1] + 1, np.int64)
    for draw in range(len(bits)):
        words = bits[draw]
        for j in range(len(words)):
            before[j + 1] = before[j] + _popcount(words[j])
        previous = 0
        for g in range(len(stops)):
            last = np.uint64(stops[g] - 1)
            at = last >> np.uint64(6)
            height = 2 * (before[at] + _popcount(words[at] << (~last & np.uint64(63)))) - stops[g]
            out[draw, g], previous = height - previous, height
    return out
