"""Checked arrays from what a caller passes, and a few steps on arrays that several packages share."""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bits = NDArray[np.uint64]

LARGEST_SAMPLE, MOST_REPLICATES = 10**8, 10**7
TIE = 1e-13
"""Scores that differ by no more than this count as equal."""


def as_features(X: ArrayLike) -> Floats:
    """Points as an array of shape (n, features); shape (n,) is one feature."""
    given = _numbers(X, "X")
    if given.ndim not in (1, 2) or 0 in given.shape[1:]:
        raise ValueError(f"X has shape {given.shape}; it must be (n, features), or (n,) for one feature")
    given = given[:, None] if given.ndim == 1 else given
    points = given.astype(np.float64, copy=False)
    # Large integers lose digits, and beside a column of floats they have lost them already.
    wide = given.dtype.itemsize > 8 or max(points.max(initial=0), -points.min(initial=0)) >= 2**53
    if wide and getattr(X, "dtype", object) != np.float64:
        exact = np.array(X.astype(object) if hasattr(X, "astype") else X, dtype=object).reshape(points.shape)
        if any(len(set(before)) != len(set(after)) for before, after in zip(exact.T, points.T, strict=True)):
            raise ValueError("X has distinct values that are equal as 64-bit floats; subtract an offset first")
    return points


def as_labels(y: ArrayLike, n: int) -> Ints:
    """The n labels, each 0 or 1."""
    given = np.asarray(y)
    if given.shape != (n,):
        raise ValueError(f"y has shape {given.shape}, but X has {n} rows; it must be ({n},)")
    if given.dtype.kind == "f" or (given.dtype == object and not all(isinstance(label, str) for label in given)):
        given = _numbers(given, "y")
    if not all(value in (0, 1) for value in set(given.tolist())):
        classes = sorted(set(given.tolist()), key=str)
        if len(classes) > 2:
            raise ValueError(f"y has {len(classes)} classes; at most two are allowed, coded 0 and 1")
        raise ValueError(f"y has the labels {classes}; code them 0 and 1, as in y == {classes[-1]!r}")
    return given.astype(np.int64)


def as_weights(w: ArrayLike, n: int) -> Floats:
    """Real weights of shape (n,) or (draws, n)."""
    weights = np.ascontiguousarray(_numbers(w, "w"), dtype=np.float64)
    if np.ndim(w) not in (1, 2) or weights.shape[-1] != n:
        raise ValueError(f"w has shape {np.shape(w)}, but X has {n} rows; it must be ({n},) or (draws, {n})")
    largest = max(float(weights.max(initial=0)), -float(weights.min(initial=0)))
    if 8 * largest * n == np.inf:
        raise ValueError(f"w holds a weight of size {largest:g}, so its sums may overflow; rescale it")
    return weights


def as_given(numbers: Any) -> Any:
    """A copy as an array of Python's numbers. A float of single precision is the decimal that it prints as."""
    single = getattr(numbers, "dtype", None) in (np.float16, np.float32)
    numbers = np.asarray(numbers).astype(str).astype(np.float64) if single else numbers
    return np.array(numbers.tolist() if isinstance(numbers, np.generic) else numbers, dtype=object)


def counting_floats(largest: int) -> type[np.floating]:
    """The fastest floats that hold every whole number up to this one."""
    return np.float32 if largest < 2**24 else np.float64


def as_integer(value: object, name: str, least: int, most: float = np.inf) -> int:
    """A whole number from ``least`` to ``most``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        allowed = f"of at least {least}" if most == np.inf else f"from {least} to {most:,}"
        raise ValueError(f"{name} = {value!r}; it must be a whole number {allowed}")
    return int(value)


def _numbers(values: ArrayLike, name: str) -> NDArray[np.number]:
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries; drop or fill them first")
    try:
        given = np.asarray(values)
        if given.dtype == object:
            given = np.array(given.tolist())
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths") from None
    if given.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, none missing, not values of type {given.dtype}")
    if not np.isfinite(given).all():
        place = np.argwhere(~np.isfinite(given))[0].tolist()
        what = "NaN" if np.isnan(given[tuple(place)]) else "infinity"
        raise ValueError(f"{name} holds {what} at {place}; every value must be finite")
    return given


def place_of_least(values: Floats) -> Ints:
    """Along the last axis, from 0. Values that rounding alone has set apart are a tie, which goes to the first."""
    least = values.min(axis=-1, keepdims=True)
    return (values <= least + TIE).argmax(axis=-1)


class Groups(NamedTuple):
    """Rows, sorted by their labels 0, 1, …. Those with the label j stand in ``order`` from ``starts[j]`` on."""

    order: Ints
    starts: Ints

    def rows(self, label: int) -> Ints:
        """Those that have this label."""
        is_last = label + 1 == len(self.starts)
        end = len(self.order) if is_last else self.starts[label + 1]
        return self.order[self.starts[label] : end]

    def reduced(self, function: np.ufunc, values: Floats, axis: int = 0) -> Floats:
        """The sum or the extreme within each group, along the axis of the rows."""
        return function.reduceat(values.take(self.order, axis), self.starts, axis)


def grouped(labels: Ints) -> Groups:
    """The rows of each label. Every label up to the largest must occur."""
    order = np.argsort(labels, kind="stable")
    starts = np.searchsorted(labels[order], np.arange(labels.max() + 1))
    return Groups(order, starts)


def row_hashes(X: Floats) -> NDArray[np.uint64]:
    """Rows that are equal as 32-bit floats have one hash, so a change of the type does not hide a row."""
    with np.errstate(over="ignore"):
        words = (X.astype(np.float32) + 0).view(np.uint32)  # adding 0 turns −0 into 0
    exponents = np.arange(X.shape[1], dtype=np.uint64)[::-1]
    return np.einsum("ij,j->i", words, np.uint64(0x9E3779B97F4A7C15) ** exponents)  # modulo 2⁶⁴
