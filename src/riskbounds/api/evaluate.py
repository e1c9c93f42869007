"""``rb.evaluate``: the values of some quantities, where there is no inequality to judge."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, wraps
from math import inf
from typing import TYPE_CHECKING, Any

from riskbounds.api.check import check
from riskbounds.api.result import doubts_of
from riskbounds.formulas.printing import are_apart
from riskbounds.formulas.quantity import Comparison, Event, Quantity
from riskbounds.support.options import Refused
from riskbounds.support.ranges import is_range
from riskbounds.support.user_files import place
from riskbounds.verdicts.claim import Claim, Misuse, claim
from riskbounds.verdicts.judge import Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLUMNS = {"case": "name", "n": "n", "k": "k", "parameters": "parameters"}
_COLUMNS |= {"left": "value", "left_low": "low", "left_high": "high", "method": "method"}
_NO_VALUE = "No quantity has a value here."


@dataclass(frozen=True, eq=False, repr=False)
class Values:
    """What ``rb.evaluate`` returns: the value of each quantity on each cell, with a lower and an upper end."""

    _rows: list[Row]

    @cached_property
    def table(self) -> Any:
        """A data frame with a row for each quantity and cell. Each ``value`` comes with its ``low`` and ``high``."""
        import pandas as pd

        return pd.DataFrame(self._rows, columns=list(_COLUMNS)).rename(columns=_COLUMNS)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw a named curve for each quantity, against n or a free variable.

        ``ax`` is the Matplotlib axes to draw on; without it there is a new figure. The axes are returned.
        """
        from riskbounds.reporting.figures.sides import plot_values

        if not self._rows:
            raise ValueError("no quantity has a value here, so there is nothing to draw")
        return plot_values(self._rows, ax)

    def __repr__(self) -> str:
        if not self._rows:
            return _NO_VALUE
        text = self._shown_columns().to_string(index=False, float_format="{:.6g}".format)
        return "\n".join([text, *self._doubts()])

    def _repr_html_(self) -> str:
        from riskbounds.support.display import as_html, of_frame

        if not self._rows:
            return as_html(_NO_VALUE)
        return as_html("", *of_frame(self._shown_columns()), *self._doubts())

    def _shown_columns(self) -> Any:
        """The table, without its empty columns."""
        table = self.table
        return table.loc[:, table.fillna("").ne("").any()]

    def _doubts(self) -> list[str]:
        """Sentences on the roundings that may have left an exact value with a wide enclosure."""
        wide = [row for row in self._rows if are_apart(row["left_low"], row["left_high"]) and row["method"] == "exact"]
        return doubts_of(wide)


def evaluate(
    quantities: Callable[..., Any] | Mapping[str, Callable[..., Any]],
    population: Any,
    family: Any = None,
    n: Any = None,
    k: Any = None,
    at: Mapping[str, Any] | None = None,
    constants: Mapping[str, Any] | None = None,
    replicates: int = 200,
    level: float = 0.001,
    seed: int = 0,
    *,
    whole_list: bool = False,
    **options: Any,
) -> Values:
    """Compute means, probabilities and other quantities on one law, where there is no inequality to judge.

    Parameters
    ----------
    quantities : function or dict
        A function from a cell to one number, such as ``cell.E`` or ``cell.P`` gives, or a mapping from names to such
        functions. ``help(rb.claim)`` says what a cell has.
    population : law, dict or str
        The law of the data: a result of ``rb.law``, a mapping with its ``kind`` and options, or the name of a
        population of the default config or of an example in closed form.
    family : family, dict or str, optional
        The list of models: a result of ``rb.family``, its name, or a mapping with its ``name`` and options. Without a
        family there is one function, whose loss is y.
    n : int or list of int
        The sample sizes. At least one is required.
    k : int or list of int, optional
        The models, counted from 1. The default is model 4, or the last one of a shorter list.
    at : dict, optional
        For further arguments of the functions, a value or a list of values, but no range. Each function gets those that
        it takes.
    constants : dict, optional
        Values for the functions' keyword-only arguments.
    replicates : int
        The number of simulated samples, where the samples cannot be enumerated.
    level : float
        The largest probability that any true value lies outside its interval.
    seed : int
        The seed of the simulated samples and of the random signs.
    whole_list : bool
        Whether the cell holds all models of the family at once, as ``cell.excess_risk`` needs.
    **options
        ``draws``, ``absolute``, ``bind_n``, ``enumerate_up_to`` and ``vc_constant``, as in ``rb.check``.

    Returns
    -------
    Values
        Its ``table`` is a data frame with a row for each quantity at each n, k and value of ``at``. A row has the
        ``value``, and the ends ``low`` and ``high`` of an interval around it. That interval encloses the rounding error
        if the ``method`` is "exact", and is otherwise a confidence interval. ``plot()`` draws a curve for each
        quantity.

    Examples
    --------
    The mean risk of ERM over thresholds, with a sample of size 3:

    >>> import riskbounds as rb
    >>> law = rb.law("points", eta=[0.2, 0.9])
    >>> rb.evaluate({"ERM": lambda cell: cell.E(cell.risk)}, law, "thresholds", n=3)
    name  n  k    value      low     high method
     ERM  3  1 0.300825 0.300825 0.300825  exact
    """
    named = quantities if isinstance(quantities, Mapping) else {name_of(quantities): quantities}
    if not named or not all(callable(function) and not isinstance(function, Claim) for function in named.values()):
        raise Refused(["quantities"], quantities, "must be a function from a cell to a number, or a mapping to such")
    if not 0 < level < 1:
        raise Refused(["level"], level, "must be between 0 and 1")
    claims = [claim(as_statement(str(name), function), whole_list=whole_list) for name, function in named.items()]
    rows = []
    for statement in claims:
        arguments: dict[str, Any] = {}
        for key, values in {"at": at or {}, "constants": constants or {}}.items():
            unknown = {name for name in values if not any(name in other.parameters for other in claims)}
            arguments[key] = {name: x for name, x in values.items() if name in statement.parameters or name in unknown}
        ranges = [name for name, x in arguments["at"].items() if is_range(x)] or statement.curve(arguments["at"])
        if ranges:
            raise Refused(["at", ranges[0]], at and at.get(ranges[0]), "must be a value, or a list of them")
        arguments |= {"replicates": replicates, "level": level / len(claims), "seed": seed}
        rows += check(statement, population, family, n, k, **arguments, **options)._rows
    return Values(rows)


def name_of(function: Any) -> str:
    """The function's name, or "Value" for a lambda or anything else without one."""
    name = getattr(function, "__name__", "")
    if name.isidentifier():
        return name
    return "Value"


def as_statement(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """The claim that the quantity is at most ∞. Its row has the value and the limits as its left side."""

    @wraps(function)
    def statement(cell: Any, **arguments: Any) -> Any:
        value = function(cell, **arguments)
        if value is None:
            return None
        if isinstance(value, Event) or Quantity.of(value).shape:
            raise Misuse(f"{place(function)} must return one number, such as cell.E or cell.P gives")
        return Comparison(Quantity.of(value), "<=", Quantity.of(inf)).where(name)

    return statement
