"""What to write in the place of what a quantity refuses."""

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
    "max": "write cell.largest(x) over the samples, or x.max() over the models",
    "min": "write cell.least(x) over the samples, or x.min() over the models",
    "sum": "write cell.E(x) over the samples, or x.sum() over the models",
}
NEEDS_PLAIN_NUMBERS = "A function that needs plain numbers, as those of scipy.stats do, belongs inside an rb.statistic"
NO_TRUTH_VALUE = (
    "a comparison of variables or estimates has no truth value: return it from the claim, or pass it to "
    "cell.P or np.where; write &, | and ~ for and, or and not, and (a < x) & (x < b) for a < x < b"
)
NO_INDEX = "a variable cannot be an index; for a sum over some outcomes, write event @ cell.p"
