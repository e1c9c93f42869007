"""Signs that a certificate does not mean what it seems to. They look at all rows, and change nothing."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from riskbounds.selection.certify import guessing_error
from riskbounds.support.arrays import Floats, Ints
from riskbounds.tables.cells import as_cells
from riskbounds.tables.classifier.learning import Learned
from riskbounds.tables.classifier.wording import rounded_up
from riskbounds.tables.dates import days
from riskbounds.tables.encoding import Frame
from riskbounds.tables.names import listed, quoted
from riskbounds.tables.notation import survey

_ROWS = 50_000
_NEEDS = "The certificate holds only for independent rows."


class Caution(UserWarning):
    """The warning that ``rb.SRMClassifier`` gives where the table or the result deserves a look.

    It says, for example, that a column was dropped, that one column gives the label away, that the rows seem to be
    dependent, or that the bound is no better than guessing. It is a ``UserWarning``, and changes nothing in the fit.

    Examples
    --------
    To turn these warnings into errors:

    >>> import warnings
    >>> import riskbounds as rb
    >>> X, y = rb.law("line", pieces=1, noise=0.5).sample(50)
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", rb.Caution)
    ...     rb.SRMClassifier().fit(X, y)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    riskbounds...Caution: The bound, ..., is no better than guessing the larger class, ...
    """


def cautions(frame: Frame, X: Floats, y: Ints, learned: Learned) -> Iterator[str]:
    sources, bound, guessing = learned.encoding.sources, learned.chosen.bound, guessing_error(y)
    if len(learned.encoding.kept) > 1 and (leaks := dict.fromkeys(sources[j] for j in _leaks(X, y))):
        yield (
            f"The label can be read off {listed(map(quoted, leaks))} alone. If that is not known at the time of a "
            "prediction, leave it out."
        )
    if bound is None:
        return
    if learned.bound_anew:
        yield "The family may have been bound on these rows, so it was bound anew on a part that is not certified."
    if bound >= guessing:
        said = rounded_up(100 * bound)
        yield f"The bound, {said}%, is no better than guessing the larger class, which errs on {100 * guessing:.3g}%."
    elif np.ptp(learned.chosen.classifiers.predict(X, learned.chosen.k)) == 0:
        yield "The model predicts one class for every row, so it is no better than guessing the larger class."
    columns = [X[:, sources.index(name)] for name in learned.encoding.kept]
    if (share := _repeated(columns)) > 0.1 + _repeated(columns, mixed=True):
        yield f"{share:.0%} of the rows are duplicates of others, and so may be dependent. {_NEEDS}"
    if isinstance(frame, pd.DataFrame) and (dated := _time_column(frame.select_dtypes(exclude="number"))):
        yield f"The rows are in order of {quoted(dated)}: a time series, whose rows may be dependent. {_NEEDS}"
    elif drifting := dict.fromkeys(sources[j] for j in _drifting(X[:_ROWS], y[:_ROWS])):
        yield f"Neighbouring rows are alike in {listed(map(quoted, drifting))}, as in a time series. {_NEEDS}"


def _leaks(X: Floats, y: Ints) -> Iterator[int]:
    """The features on which one threshold removes 98% of the errors of guessing."""
    step = -(-len(y) // _ROWS)
    X, y = X[::step], y[::step]
    ones, zeros = y.sum(), len(y) - y.sum()
    for j, x in enumerate(X.T if min(ones, zeros) >= 10 else []):
        order = x.argsort()
        gains = np.cumsum(2 * y[order] - 1)[:-1][x[order[1:]] > x[order[:-1]]]
        if min(ones - gains.max(initial=0), zeros + gains.min(initial=0)) <= 0.02 * min(ones, zeros):
            yield j


def _repeated(columns: list[Floats], mixed: bool = False) -> float:
    """The share of rows that repeat an earlier one. ``mixed`` shuffles each column first, to show what chance gives."""
    rng, keys = np.random.default_rng(0), np.zeros(len(columns[0]), np.uint64)
    for x in columns:
        keys = pd.util.hash_array(keys ^ (rng.permutation(x) if mixed else x + 0.0).view(np.uint64))
    return float((np.diff(np.sort(keys)) == 0).sum() / len(keys))


def _time_column(frame: pd.DataFrame) -> str | None:
    """The first column of dates that only rise or only fall along the rows."""
    for name, column in frame.items():
        start = survey(as_cells(column.iloc[:1000]))
        if start.kind in ("date", "month"):
            for notation in ("month_first", "day_first"):
                values = days(as_cells(column), notation, start.calendar)
                steps = np.diff(values[~np.isnan(values)])
                if np.count_nonzero(steps) >= 4 and (steps.min() >= 0 or steps.max() <= 0):
                    return str(name)
    return None


def _drifting(X: Floats, y: Ints) -> Iterator[int]:
    """The features that are autocorrelated within a class. A sorted one tells only how the file was saved."""
    for j, x in enumerate(X.T):
        high = x > np.quantile(x, 0.5, method="lower")
        rest = high - (np.bincount(y, high) / np.maximum(np.bincount(y), 1))[y]
        rises, falls = (x[1:] > x[:-1]).sum(), (x[1:] < x[:-1]).sum()
        if min(rises, falls) > 1 and rest[1:] @ rest[:-1] > max(0.5, 5 / np.sqrt(len(y))) * max(rest @ rest, 5):
            yield j
