"""What NumPy's functions do with quantities, and what to write in place of those that are refused."""

from typing import Any

import numpy as np

from riskbounds.formulas.combining import apply, as_quantities
from riskbounds.formulas.events import RELATIONS, Event, compared, where
from riskbounds.formulas.matrices import matmul
from riskbounds.formulas.operations import OPERATIONS, REWRITTEN
from riskbounds.formulas.quantity import Quantity

INSTEAD = (
    "write cell.E(x), cell.Var(x), cell.quantile(x, q) or cell.largest(x) over the samples, "
    "and x.sum(), x.min() or x.max() over the models"
)
INSTEAD_OF = {
    **dict.fromkeys(
        ["mean", "average", "nanmean"], "write cell.E(x) over the samples, or cell.pn @ x for a sample's mean"
    ),
    **dict.fromkeys(
        ["value", "item"],
        "a plain number would lose its limits; compute with the quantity itself, or print it with an f-string",
    ),
    **dict.fromkeys(["argmin", "argmax"], "write cell.weights_of() for the minimiser, or compare x with x.min()"),
    "var": "write cell.Var(x)",
    "std": "write np.sqrt(cell.Var(x))",
    **dict.fromkeys(["median", "quantile", "percentile"], "write cell.quantile(x, q), with q from 0 to 1"),
    **dict.fromkeys(["max", "amax"], "write cell.largest(x) over the samples, or x.max() over the models"),
    **dict.fromkeys(["min", "amin"], "write cell.least(x) over the samples, or x.min() over the models"),
    "sum": "write cell.E(x) over the samples, or x.sum() over the models",
}


def ufunc(function: np.ufunc, method: str, *given: Any, out: Any = None, **options: Any) -> Any:
    """``x += y`` makes a new quantity."""
    if method != "__call__" or options or (out and out[0] is not given[0]):
        raise TypeError(f"{function.__name__} takes quantities only in a plain call; {INSTEAD}")
    if (name := function.__name__) in OPERATIONS:
        return apply(OPERATIONS[name], *given)
    if name in RELATIONS:
        return compared(name, *given)
    if name == "matmul":
        return matmul(*given)
    if name in REWRITTEN:
        return REWRITTEN[name](*as_quantities(given))
    raise TypeError(f"{name} has no rigorous version for a cell's quantities; compute it inside an rb.statistic")


def array_function(name: str, given: Any, options: Any) -> Any:
    """Only what has one reading is allowed. NumPy would take the mean of a quantity, say, to be the quantity."""
    x = Quantity.of(given[0]) if given and isinstance(given[0], Quantity | Event) else None
    if name == "where" and len(given) == 3:
        return where(*given)
    if name == "dot" and len(given) == 2 and not options:
        return matmul(*given)
    if name == "clip" and len(given) == 3 and not options:
        raised = given[0] if given[1] is None else np.maximum(given[0], given[1])
        return raised if given[2] is None else np.minimum(raised, given[2])
    if x is not None and name in ("shape", "ndim", "size"):
        return getattr(np, name)(x.nominal, *given[1:], **options)
    if x is not None and name in ("max", "amax", "min", "amin", "sum", "cumsum") and x.columns:
        axis = given[1] if len(given) == 2 else options.get("axis")
        if len(given) + len(options) <= 1 + (axis is not None) and axis in (
            (-1, 1) if x.rows and name != "cumsum" else (None, -1, 1) if x.rows else (None, -1, 0)
        ):
            return getattr(x, name.removeprefix("a"))()
    raise TypeError(f"np.{name} would misread a quantity; {INSTEAD_OF.get(name, INSTEAD)}")
