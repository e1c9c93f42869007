"""``rb.worst``: the supremum of a quantity over all laws on given outcomes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from functools import cached_property, partial
from math import isfinite
from typing import TYPE_CHECKING, Any, ClassVar

from riskbounds.api.all_laws import Request, Saved, arguments, masses, relied_on, scope, searching, why_open
from riskbounds.api.evaluate import as_statement, name_of
from riskbounds.api.quantifiers import admit, choice_of, restricted
from riskbounds.proofs import evidence
from riskbounds.proofs.question import Question
from riskbounds.proofs.suprema import supremum
from riskbounds.support.options import Refused
from riskbounds.verdicts.claim import Claim, claim
from riskbounds.verdicts.judge import Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from riskbounds.support.display import Block

_USUAL_DIGITS, _MOST_DIGITS = 6, 17


@dataclass(frozen=True, eq=False, repr=False)
class Brackets(Saved):
    """A bracket for each n. For a list of n, ``low``, ``high`` and the other results are lists too."""

    _title: str
    _name: str
    _rows: list[Row]
    _one: bool
    """Whether n was one number."""
    _causes: Sequence[str] = ()
    """Of the brackets that are not closed."""
    scope: str = ""
    """The laws and the class, in words."""
    _hidden: ClassVar[tuple[str, ...]] = ("arguments",)

    def _each(self, column: str) -> Any:
        if self._one:
            return self._rows[0][column]
        return [row[column] for row in self._rows]

    @property
    def low(self) -> Any:
        """The lower end of the bracket."""
        return self._each("low")

    @property
    def high(self) -> Any:
        """The upper end of the bracket."""
        return self._each("high")

    @cached_property
    def table(self) -> Any:
        """A data frame with a row for each n."""
        import pandas as pd

        return pd.DataFrame(self._rows).drop(columns=[*self._hidden, "evidence"])

    def plot(self, ax: Axes | None = None, label: str | None = None) -> Axes:
        """Draw the brackets against n.

        ``ax`` is the Matplotlib axes to draw on; without it there is a new figure. ``label`` names the curve, so that
        several results can share the axes. The axes are returned.
        """
        from riskbounds.reporting.figures.sides import plot_values

        shared = {
            "case": label or self._name,
            "k": None,
            "parameters": "",
            "method": "exact",
            "verdict": "holds",
            "relation": "<=",
        }
        ends = ({"left": row["low"], "left_low": row["low"], "left_high": row["high"]} for row in self._rows)
        return plot_values(
            [shared | {"n": row["n"]} | bracket for row, bracket in zip(self._rows, ends, strict=True)], ax
        )

    def _proof_results(self) -> list[evidence.Result]:
        return [row["evidence"]() for row in self._rows]

    def __repr__(self) -> str:
        return "\n".join([self._title, self._printed_table().to_string(index=False), *self._notes()])

    def _repr_html_(self) -> str:
        from riskbounds.support.display import as_html, of_frame

        title, *premises = self._title.split("\n")
        return as_html(title, *premises, *of_frame(self._printed_table()), *self._notes(), *self._solution())

    def _printed_table(self) -> Any:
        """The table, with the ends of each bracket as text."""
        lows, highs = zip(*map(_printed_ends, self._rows), strict=True)
        return self.table.assign(low=lows, high=highs)

    def _notes(self) -> list[str]:
        """The sentences that follow the table."""
        if self.table["closed"].all():
            return []
        return ["A bracket that is not closed is right, but wider than the tolerance.", *self._causes]

    def _solution(self) -> list[Block]:
        """What gives the ends of the bracket, if the table does not show it."""
        return []


def _printed_ends(row: Row) -> tuple[str, str]:
    """Rounded outwards. A bracket that is not closed gets enough digits to show its width."""
    low, high = row["low"], row["high"]
    size = max(abs(low), abs(high))
    digits = _USUAL_DIGITS
    while not row["closed"] and digits < _MOST_DIGITS and high - low < size * 10.0 ** (2 - digits):
        digits += 1
    return _rounded(low, digits, ROUND_FLOOR), _rounded(high, digits, ROUND_CEILING)


def _rounded(end: float, digits: int, rounding: str) -> str:
    if not isfinite(end):
        return str(end)
    context = Context(digits, rounding)
    rounded = context.create_decimal_from_float(float(end)).normalize(context)
    return f"{rounded:f}" if -5 < rounded.adjusted() < digits else f"{rounded:e}"


class Worst(Brackets):
    """What ``rb.worst`` returns: a bracket on the supremum, with a law that gives its lower end."""

    @property
    def witness(self) -> Any:
        """The arguments of ``rb.evaluate`` that give ``low``."""
        return self._each("arguments")


def worst(
    quantity: Callable[..., Any],
    population: Any = None,
    family: Any = None,
    n: Any = None,
    tolerance: float = 1e-3,
    realizable: bool = False,
    *,
    k: int | None = None,
    at: Mapping[str, Any] | None = None,
    evaluations: int | None = None,
    whole_list: bool = False,
    absolute: bool = False,
    where: Callable[..., Any] | None = None,
) -> Worst:
    """Bracket the supremum of a quantity over all laws on the population's outcomes, and find a law that comes close.

    Parameters
    ----------
    quantity : function
        A function from a cell to one number, such as ``cell.E`` or ``cell.P`` gives. ``help(rb.claim)`` says what a
        cell has.
    population : law, dict or str, optional
        It supplies the outcomes, of which there may be up to 12, and its masses are ignored. Without it, the outcomes
        are the points of a ``finite`` family with the labels 0 and 1, or the values 0 and 1 if there is no family. With
        ``{"kind": "outcomes", "y": {"between": [0, 1], "shape": [3]}}`` they are any three values in that range.
    family : family, dict or str, optional
        The class of functions, which must not depend on data. Without a family there is one function, whose loss is y.
    n : int or list of int
        The sample sizes. At least one is required.
    tolerance : float
        The relative width of the bracket at which the search stops.
    realizable : bool
        Whether to keep to the laws under which some function of the family has no loss.
    k : int, optional
        The model, counted from 1. The default is model 4, or the last one of a shorter list.
    at : dict, optional
        For further arguments of the quantity, a value, or a range ``{"between": [a, b]}`` over which the supremum is
        taken too.
    evaluations : int, optional
        The largest number of regions of laws to bound, for each n. By default a search ends after about a minute's
        work. When the budget runs out, the bracket is wide but still right.
    whole_list : bool
        Whether the cell holds all models of the family at once, as ``cell.excess_risk`` needs.
    absolute : bool
        Whether Rₙ has an absolute value inside its supremum.
    where : function, optional
        A function from a cell to a condition on its law. Only the laws that meet it count.

    Returns
    -------
    Worst
        The supremum lies between its ``low`` and ``high``, and ``witness`` has the arguments of ``rb.evaluate`` that
        give ``low``. For a list of n, each of these is a list. ``table`` has a row for each n, which says whether the
        bracket has ``closed`` to the tolerance. ``plot()`` draws the brackets against n, and ``save(path)`` writes a
        proof file.

    Examples
    --------
    The mean of five coin tosses varies most if the coin is fair:

    >>> import riskbounds as rb
    >>> found = rb.worst(lambda cell: cell.Var(cell.pn @ cell.y), n=5)
    >>> round(found.low, 4), round(found.high, 3)
    (0.05, 0.05)
    >>> found.witness["population"]["mass"]
    [1, 1]
    """
    if not callable(quantity) or isinstance(quantity, Claim):
        raise Refused(["quantity"], quantity, "must be a function from a cell to a number; for a claim, use rb.prove")
    request = Request.of(n, k=k, tolerance=tolerance, evaluations=evaluations, realizable=realizable, absolute=absolute)
    name = name_of(quantity)
    statement = claim(as_statement(name, quantity), whole_list=whole_list)
    admit(statement, {key: [entry] for key, entry in (at or {}).items()}, [])
    choice = choice_of(statement, at or {})
    spaces = request.spaces(population, family, whole_list)
    rows = []
    causes: list[str] = []
    for laws in spaces:
        with searching(name, laws) as gauge:
            question = Question(laws, restricted(partial(statement, **choice.values), where), choice.ranges)
            low, high, witness, spent, parts, remaining = supremum(
                question, request.tolerance, request.evaluations, gauge
            )
            closed = high - low <= max(request.tolerance * abs(low), 1e-11) < float("inf")
            if not closed and not causes:
                causes = why_open(question, remaining, proving=False)
        if high == -float("inf"):
            cause = "; perhaps no law meets it" if where else ""
            raise ValueError(f"{name} has no value for any of {scope(laws, where)}, at n = {laws.n}{cause}")
        case = witness and arguments(question, witness, family, choice.values)
        if case and whole_list:
            case["whole_list"] = True
        title = ", ".join([name, f"n = {laws.n}", *choice.words(statement.free_variables)])
        stated = evidence.Stated(title, laws, question.domain)
        saved = partial(evidence.of_supremum, stated, (low, high, request.tolerance), parts, witness)
        row = {
            "n": laws.n,
            "low": low,
            "high": high,
            "closed": closed,
            "masses": masses(witness[0] if witness else None),
        }
        rows.append(row | {"evaluations": spent, "arguments": case, "evidence": saved})
    what = "the quantity" if name == "Value" else name
    covered = " and ".join([*choice.words(choice.ranges), scope(spaces[-1], where)])
    title = "\n".join([f"The supremum of {what} over {covered}", *relied_on(spaces)])
    return Worst(title, name, rows, not isinstance(n, Iterable), causes, scope(spaces[-1], where))
