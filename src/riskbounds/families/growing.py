"""Grow a decision tree greedily by entropy, always splitting the leaf that gains most.

Cross-validation grows dozens of trees, so each feature is sorted once and the nodes share the sorted lists, where
scikit-learn sorts again in every node. A tree takes O(pn (log n + depth)) time and 8pn bytes.

An entry of a list packs a point's rank (from bit 33), its label (bit 32) and its row (the low 32 bits).
"""

import numpy as np
from numpy.typing import NDArray

from riskbounds.families.compiled import kernel
from riskbounds.support.arrays import Floats, Ints

_ROW = 2**32 - 1
_TIE = 1e-9
_CANDIDATES, _CHANCE = 3, 4.0
"""Looking ahead compares so many features, and takes so much of a further split's gain, in nats, for chance."""
_MOST_CELLS = 1_000_000
"""Looking ahead takes about four times as long, so it is not done on more rows × features than this."""


def grow(X: Floats, y: Ints, leaves: int, lookahead: bool = False) -> Floats:
    """A tree as in ``tree_functions``, with up to so many leaves, all labelled 0. Ranks alone decide its splits."""
    lists, counts = np.empty(X.shape[::-1], np.int64), np.arange(len(X) + 1.0)
    for column, out in zip(X.T, lists, strict=True):
        order = (x := column.copy()).argsort()
        _pack(x[order], y[order], order, out)
    xlogx = counts * np.log(np.maximum(counts, 1))
    feature, below, above, offset = _grow(lists, leaves, xlogx, lookahead and X.size <= _MOST_CELLS).T
    thresholds = short_cuts(X[below, feature], X[above, feature])
    return np.column_stack([feature, np.where(offset, thresholds, 0), offset])


def short_cuts(low: Floats, high: Floats) -> Floats:
    """Cuts c with low ≤ c < high: the shortest decimal in the middle third of the gap, where floats have one.

    >>> short_cuts(np.array([3.0, 0.1234, 140.0]), np.array([4.0, 0.1291, 270.0])).tolist()
    [3.5, 0.126, 200.0]
    """
    middle, reach = low / 2 + high / 2, high / 6 - low / 6
    cuts = np.where((low <= middle) & (middle < high), middle, low)
    with np.errstate(all="ignore"):
        for coarser in (0, 1):
            power = np.floor(np.log10(2 * reach)) + coarser
            scale = 10.0 ** np.abs(power)
            short = np.where(power < 0, np.round(middle * scale) / scale, np.round(middle / scale) * scale)
            cuts = np.where((np.abs(short - middle) <= reach) & (low <= short) & (short < high), short + 0.0, cuts)
    return cuts


@kernel
def _pack(x: Floats, y: Ints, rows: Ints, out: Ints) -> None:
    rank = 0
    for i in range(len(x)):
        rank = rank if x[i] == x[rank] else i
        out[i] = (rank << 33) | (y[i] << 32) | rows[i]


@kernel
def _best_split(lists: Ints, start: int, stop: int, xlogx: Floats) -> tuple[float, int, int]:
    """The gain in entropy (−1 for none), the feature, and where its upper side starts. Ties go to the wider gap."""
    size, ones = stop - start, 0
    for i in range(start, stop):
        ones += (lists[0, i] >> 32) & 1
    if ones == 0 or ones == size:
        return -1.0, 0, 0
    least, feature, at, widest = np.inf, 0, 0, 0
    for j in range(len(lists)):
        seen = 0
        for i in range(start + 1, stop):
            seen += (lists[j, i - 1] >> 32) & 1
            gap = (lists[j, i] >> 33) - (lists[j, i - 1] >> 33)
            if gap > 0:
                lower, upper = i - start, stop - i
                entropy = xlogx[lower] - xlogx[seen] - xlogx[lower - seen]
                entropy += xlogx[upper] - xlogx[ones - seen] - xlogx[upper - ones + seen]
                if entropy < least - _TIE or (entropy < least + _TIE and gap > widest):
                    least, feature, at, widest = entropy, j, i, gap
    if not at:
        return -1.0, 0, 0
    return max(xlogx[size] - xlogx[ones] - xlogx[size - ones] - least, 0.0), feature, at


@kernel
def _partition(
    lists: Ints, start: int, stop: int, feature: int, at: int, upper: NDArray[np.uint8], spare: Ints
) -> None:
    """Move the entries of a split's upper side to the end of the node, in every list and in their order."""
    for i in range(start, stop):
        upper[lists[feature, i] & _ROW] = i >= at
    for j in range(len(lists)):
        kept, moved = start, 0
        for i in range(start, stop):
            lists[j, kept] = spare[moved] = entry = lists[j, i]
            kept, moved = kept + 1 - upper[entry & _ROW], moved + upper[entry & _ROW]
        for i in range(moved):
            lists[j, kept + i] = spare[i]


@kernel
def _look_ahead(lists: Ints, feature: int, xlogx: Floats, upper: NDArray[np.uint8], spare: Ints) -> tuple[int, int]:
    """Of the best splits of a few features, the one that gains most together with one more split on each side.

    The lists are one node's. ``feature`` has its best split, and wins a tie.
    """
    start, stop = np.int64(0), lists.shape[1]
    gains, cuts, most, j = np.empty(len(lists)), np.empty(len(lists), np.int64), -1.0, feature
    for i in range(len(lists)):
        gains[i], _, cuts[i] = _best_split(lists[i : i + 1], start, stop, xlogx)
    for _ in range(_CANDIDATES):
        if gains[j] < 0:
            break
        parted, total = lists.copy(), gains[j]
        _partition(parted, start, stop, j, cuts[j], upper, spare)
        total += max(_best_split(parted, start, cuts[j], xlogx)[0] - _CHANCE, 0.0)
        total += max(_best_split(parted, cuts[j], stop, xlogx)[0] - _CHANCE, 0.0)
        if total > most + _TIE:
            most, feature = total, j
        gains[j] = -1
        j = int(gains.argmax())
    return feature, cuts[feature]


@kernel
def _grow(lists: Ints, leaves: int, xlogx: Floats, lookahead: bool) -> Ints:
    """For each node, parents first: its feature or −1, the rows on either side of its cut, and its offset."""
    n, most = lists.shape[1], 2 * leaves - 1
    start, stop, feature, at, child, below, above, size, place = np.zeros((9, most), np.int64)
    gain, upper, spare = np.full(most, -1.0), np.zeros(n, np.uint8), np.empty(n + 1, np.int64)
    stop[0], searched, count = n, 0, 1
    while count < most:
        for node in range(searched, count):
            gain[node], feature[node], at[node] = _best_split(lists, start[node], stop[node], xlogx)
        node, searched = int(gain.argmax()), count
        if gain[node] < 0:
            break
        if lookahead:
            part = lists[:, start[node] : stop[node]].copy()
            feature[node], cut = _look_ahead(part, feature[node], xlogx, upper, spare)
            at[node] = start[node] + cut
        own, cut = lists[feature[node]], at[node]
        gain[node], child[node], below[node], above[node] = -1, count, own[cut - 1] & _ROW, own[cut] & _ROW
        start[count], stop[count], start[count + 1], stop[count + 1] = start[node], cut, cut, stop[node]
        count += 2
        _partition(lists, start[node], stop[node], feature[node], cut, upper, spare)
    for node in range(count - 1, -1, -1):
        size[node] = 1 + (size[child[node]] + size[child[node] + 1] if child[node] else 0)
    out = np.zeros((count, 4), np.int64)
    for node in range(count):
        row, first = out[place[node]], child[node]
        row[0] = -1
        if first:
            place[first], place[first + 1] = place[node] + 1, place[node] + 1 + size[first]
            row[0], row[1], row[2], row[3] = feature[node], below[node], above[node], 1 + size[first]
    return out
