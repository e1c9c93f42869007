"""``rb.prove``: a claim on all laws on given outcomes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from riskbounds.api.all_laws import (
    Request,
    Saved,
    arguments,
    masses,
    point_in_words,
    relied_on,
    scope,
    searching,
    why_open,
)
from riskbounds.api.check import as_claim
from riskbounds.api.quantifiers import admit, choice_of, entries_of, restricted
from riskbounds.proofs import evidence
from riskbounds.proofs.question import Question
from riskbounds.proofs.slack import Slack
from riskbounds.proofs.suprema import Conclusion, proof
from riskbounds.proofs.told_apart import outcomes_told_apart
from riskbounds.support.options import Refused, require
from riskbounds.verdicts.judge import Row
from riskbounds.verdicts.printed import SIGNS
from riskbounds.verdicts.summary import distinguished

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLUMNS = ["n", "parameters", "verdict", "vacuous", "low", "high", "masses", "evaluations"]
_COLUMNS += ["outcomes", "slack", "slack_at"]


@dataclass(frozen=True, eq=False, repr=False)
class Proofs(Saved):
    """What ``rb.prove`` returns: a verdict over all laws, for each n and each value of the free variables."""

    name: str
    scope: str
    """The laws and the class, in words."""
    _rows: list[Row]
    _notes: list[str]

    @property
    def verdict(self) -> str:
        """The verdict on all n and values together: "proved", "refuted" or "open"."""
        return next(
            verdict for verdict in ("refuted", "open", "proved") if any(row["verdict"] == verdict for row in self._rows)
        )

    @property
    def counterexample(self) -> dict[str, Any] | None:
        """The arguments of ``rb.check`` at which the claim is violated, or None."""
        return next((row["arguments"] for row in self._rows if row["verdict"] == "refuted"), None)

    @property
    def low(self) -> float:
        """The most by which the side that is said to be smaller passes the other lies between ``low`` and ``high``."""
        return float(max(row["low"] for row in self._rows))

    @property
    def high(self) -> float:
        """The upper end of the bracket that starts at ``low``."""
        return float(max(row["high"] for row in self._rows))

    @property
    def remaining(self) -> Any:
        """The simplices of laws that are still open, shaped (simplices, vertices, outcomes)."""
        return np.concatenate([row["remaining"] for row in self._rows])

    @property
    def slack(self) -> float | None:
        """The least ratio of the larger side to the smaller that a search finds, over all rows of ``table``.

        Only laws at which both sides are positive and the bound is not vacuous count. It is None if none is found.
        """
        return min((row["slack"] for row in self._rows if row["slack"]), default=None)

    @cached_property
    def table(self) -> Any:
        """A data frame with a row for each n and each value of the free variables at which the claim says something."""
        import pandas as pd

        rows = [row | {"outcomes": row["count_outcomes"]()} for row in self._rows]
        return pd.DataFrame(rows, columns=_COLUMNS).astype({"slack": float})

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the bracket on the largest excess of the smaller side over the larger, against n.

        ``ax`` is the Matplotlib axes to draw on; without it there is a new figure. The axes are returned.
        """
        from riskbounds.reporting.figures.sides import on_axes

        def draw(axes: Axes) -> None:
            for (verdict, values), rows in self.table.groupby(["verdict", "parameters"], sort=False):
                low = rows["low"].where(np.isfinite(rows["low"]), rows["high"])
                label = ", ".join(filter(None, [verdict.capitalize(), values]))
                axes.errorbar(rows["n"], low, [0 * low, rows["high"] - low], fmt="o", capsize=3, label=label)
            axes.axhline(0, color="black", linewidth=0.8)
            axes.locator_params(axis="x", integer=True)
            axes.set(xlabel="Sample size n", ylabel="Largest excess over the bound")

        return on_axes(draw, ax)

    def _proof_results(self) -> list[evidence.Result]:
        return [row["evidence"]() for row in self._rows]

    def __bool__(self) -> bool:
        raise TypeError("a result has no truth value; look at found.verdict")

    def __repr__(self) -> str:
        shown = [row for row in self._rows if row["verdict"] == self.verdict]
        places = []
        for parameters in dict.fromkeys(row["parameters"] for row in shown):
            sizes = ", ".join(str(row["n"]) for row in shown if row["parameters"] == parameters)
            places.append(f"n = {sizes}, {parameters}" if parameters else f"n = {sizes}")
        lines = [f"{self.name} is {self.verdict} at {'; '.join(places)}, over {self.scope}."]
        if self.verdict == "refuted":
            lines.append(
                f"At n = {shown[0]['n']} and {shown[0]['point']}, it says {shown[0]['sides']}, which is false."
            )
        elif self.verdict == "open":
            lines += self._why_open(shown)
        elif vacuous := [str(row["n"]) for row in shown if row["vacuous"]]:
            lines.append(
                f"At n = {', '.join(dict.fromkeys(vacuous))} it is vacuous or silent on each law that was tried."
            )
        if self.verdict == "proved":
            if any(row["conditional"] for row in shown):
                lines.append("It is proved only where its hypotheses hold.")
            if any(row["partial"] for row in shown):
                lines.append("It may have no value at some laws or in part of a range, which are then left out.")
            lines += self._notes
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from riskbounds.support.display import ROWS_SHOWN, as_html, left_out

        title, *notes = repr(self).split("\n")
        if self.slack:
            notes.append(f"The least slack that was found is {self.slack:.3g}.")
        if len(self._rows) == 1:
            return as_html(title, *notes)
        columns = {"n": "n", "at": "parameters", "verdict": "verdict", "masses of a counterexample": "masses"}
        rows = self._rows[:ROWS_SHOWN]
        shown = {name: key for name, key in columns.items() if any(row[key] for row in rows)}
        table = [list(shown)]
        for row in rows:
            table.append([str(row[key]) for key in shown.values()])
        return as_html(title, *notes, table, left_out(len(self._rows) - ROWS_SHOWN, "row", ".table"))

    def _why_open(self, rows: list[Row]) -> list[str]:
        worst = max(rows, key=lambda row: row["high"])
        bracket = f"The largest excess of a side over its bound is between {self.low:.3g} and {self.high:.3g}."
        return [bracket, *worst["why_open"]]


def prove(
    claim: Any,
    population: Any = None,
    family: Any = None,
    n: Any = None,
    at: Mapping[str, Any] | None = None,
    constants: Mapping[str, Any] | None = None,
    realizable: bool = False,
    *,
    k: int | None = None,
    as_printed: str | None = None,
    evaluations: int | None = None,
    absolute: bool = False,
    where: Callable[..., Any] | None = None,
) -> Proofs:
    """Prove a claim for all laws on the population's outcomes, or refute it, at each of the given sample sizes.

    A proof covers only these outcomes, this class, these n, and these values of the free variables.

    Parameters
    ----------
    claim : function or str
        A function from a cell to inequalities, with or without ``rb.claim``, or the name of a claim of the lecture or
        the atlas. ``help(rb.claim)`` says what a cell has.
    population : law, dict or str, optional
        It supplies the outcomes, of which there may be up to 12, and its masses are ignored. Without it, the outcomes
        are the points of a ``finite`` family with the labels 0 and 1, or the values 0 and 1 if there is no family. With
        ``{"kind": "outcomes", "y": {"between": [0, 1], "shape": [3]}}`` they are any three values in that range. If the
        claim reads ``cell.q`` and the population has no ``test_mass``, that second law runs over all laws too.
    family : family, dict or str, optional
        The class of functions, which must not depend on data. Without a family there is one function, whose loss is y,
        which suits a claim about a bounded variable.
    n : int or list of int
        The sample sizes. At least one is required, and its samples must be few enough to enumerate.
    at : dict, optional
        For free variables of the claim, a value, a list of values, or a range ``{"between": [a, b]}``. A proof covers
        every value of a range, and up to four variables may have one. A variable that is left out has its default.
    constants : dict, optional
        Values that replace the defaults of the claim's keyword-only arguments.
    realizable : bool
        Whether to keep to the laws under which some function of the family has no loss.
    k : int, optional
        The model, counted from 1. The default is model 4, or the last one of a shorter list.
    as_printed : str, optional
        The name of a version of the claim, made with its ``as_printed``, to prove in its place.
    evaluations : int, optional
        The largest number of regions of laws to bound, for each n and value. By default a search ends after about a
        minute's work.
    absolute : bool
        Whether Rₙ has an absolute value inside its supremum.
    where : function, optional
        A function from a cell to a condition on its law. Only the laws that meet it count.

    Returns
    -------
    Proofs
        Its ``verdict`` is "proved", "refuted" or "open".

        - If the claim is proved, ``slack`` says how close its sides come: it is the least ratio of the larger to the
          smaller that a search finds.
        - If it is refuted, ``counterexample`` has the arguments of ``rb.check`` that show a violation.
        - If it is open, printing the result gives the cause. The largest excess of a side over its bound lies between
          ``low`` and ``high``, and ``remaining`` has the regions of laws that are undecided.

        ``table`` has a row for each n and value, ``plot()`` draws the largest excess against n, and ``save(path)``
        writes a proof file, which ``riskbounds recheck`` checks.

    Examples
    --------
    Hoeffding's inequality on three values, and a version whose exponent is too large:

    >>> import numpy as np
    >>> import riskbounds as rb
    >>> def hoeffding(cell, t=0.2, *, c=2):
    ...     deviation = cell.pn @ cell.y - cell.p @ cell.y
    ...     return cell.P(deviation >= t) <= np.exp(-c * cell.n * t**2)
    >>> values = rb.law("outcomes", y=[0, 0.5, 1])
    >>> rb.prove(hoeffding, values, n=[5, 10])
    hoeffding is proved at n = 5, 10, t = 0.2, over all laws on the outcomes y = 0, 0.5, 1.
    >>> found = rb.prove(hoeffding, values, n=5, constants={"c": 6})
    >>> found.verdict
    'refuted'
    >>> rb.check(hoeffding, **found.counterexample).table["verdict"].item()
    'violated'
    """
    request = Request.of(n, k=k, evaluations=evaluations, realizable=realizable, absolute=absolute)
    checked_claim = as_claim(claim)
    constants = dict(constants or {})
    require(["as_printed"], [as_printed] if as_printed else [], checked_claim.errata, "version")
    statement = checked_claim.errata[as_printed] if as_printed else checked_claim
    entries = {key: entries_of(statement, key, given) for key, given in (at or {}).items()}
    admit(statement, entries, constants)
    if statement.example:
        allowed = f"speaks only of the example {statement.example}, and not of all laws"
        raise Refused(["claim"], checked_claim.name, allowed)
    name = f"{checked_claim.name} ({as_printed})" if as_printed else checked_claim.name
    options = {key: x for key, x in {"constants": constants, "as_printed": as_printed}.items() if x}
    spaces = request.spaces(population, family, statement.whole_list)
    choices = [choice_of(statement, dict(zip(entries, chosen, strict=True))) for chosen in product(*entries.values())]
    rows = []
    for laws, choice in product(spaces, choices):
        with searching(checked_claim.name, laws) as gauge:
            question = Question(
                laws, restricted(partial(statement, **choice.values, **constants), where), choice.ranges
            )
            conclusion = proof(question, request.evaluations, gauge)
            row = _described(question, conclusion)
        words = [*choice.words(statement.free_variables), *(f"{key} = {x}" for key, x in constants.items())]
        row |= {"n": laws.n, "parameters": ", ".join(words), "arguments": None}
        point = conclusion.counterexample
        if point:
            row["arguments"] = arguments(question, point, family, choice.defaults | choice.values) | options
        stated = evidence.Stated(", ".join([name, f"n = {laws.n}", *words]), laws, question.domain)
        row["evidence"] = partial(evidence.of_claim, stated, conclusion.verdict, conclusion.parts, point)
        if conclusion.verdict:
            rows.append(row)
    covered = scope(spaces[-1], where)
    if not rows:
        cause = "; perhaps no law meets it" if where else ""
        raise ValueError(f"{checked_claim.name} asserts nothing of {covered}, so there is nothing to prove{cause}")
    return Proofs(name, covered, rows, relied_on(spaces))


def _described(question: Question, conclusion: Conclusion) -> Row:
    row = {
        name: getattr(conclusion, name)
        for name in ("verdict", "vacuous", "partial", "conditional", "low", "high", "evaluations")
    }
    violated = next((judged for judged in conclusion.rows if judged["verdict"] == "violated"), None)
    row["sides"] = violated and f" {SIGNS[violated['relation']]} ".join(distinguished(violated))
    m = question.laws.m
    remaining = conclusion.remaining
    row["remaining"] = np.concatenate([np.empty((0, m, m)), *(search.regions.laws.masses for search in remaining)])
    row["why_open"] = remaining and why_open(question, remaining, proving=True)
    point = conclusion.counterexample
    slack = conclusion.slack
    row["slack"] = slack and slack.ratio
    row["slack_at"] = _slack_in_words(question, slack) if slack else ""
    row["count_outcomes"] = partial(outcomes_told_apart, question, slack.point if slack else point)
    return row | {"masses": masses(point[0] if point else None), "point": point and point_in_words(question, point)}


def _slack_in_words(question: Question, slack: Slack) -> str:
    """With both sides, since a probability that is near a bound of almost 1 shows little."""
    verdict = slack.verdict
    sides = f"{verdict['left']:.3g} {SIGNS[verdict['relation']]} {verdict['right']:.3g}"
    return f"{point_in_words(question, slack.point)}, where it says {sides}"
