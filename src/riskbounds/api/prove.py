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
from riskbounds.proofs.domain import Candidate, Point
from riskbounds.proofs.question import Question
from riskbounds.proofs.slack import least_slack, outcomes_told_apart
from riskbounds.proofs.suprema import Conclusion, proof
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
        """Of all n and values together: "proved", "refuted" or "open"."""
        return next(
            verdict for verdict in ("refuted", "open", "proved") if any(row["verdict"] == verdict for row in self._rows)
        )

    @property
    def counterexample(self) -> dict[str, Any] | None:
        """The arguments of ``rb.check`` at which the claim is violated."""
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
        slacks = self.table["slack"].dropna()
        return float(slacks.min()) if len(slacks) else None

    @cached_property
    def table(self) -> Any:
        """A data frame with a row for each n and each value of the free variables at which the claim says something."""
        import pandas as pd

        rows = [row | row["reach"]() for row in self._rows]
        return pd.DataFrame(rows, columns=_COLUMNS).astype({"slack": float})

    def plot(self, ax: Axes | None = None) -> Axes:
        """The bracket on the largest excess of the smaller side over the larger, against n."""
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
            lines.append(f"At n = {shown[0]['n']} and {shown[0]['point']}, it says {shown[0]['sides']}.")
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
        """The slack takes a search of its own, so it is left to ``table``."""
        from riskbounds.support.display import ROWS_SHOWN, as_html, left_out

        title, *notes = repr(self).split("\n")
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
    """Prove a claim for all laws on the population's outcomes, or refute it, at each of these n.

    ``claim`` is a function from a cell to inequalities, or the name of one of ours. ``population`` gives the outcomes.
    Without one, they are all pairs of a point of the ``family`` and a label 0 or 1. With
    ``{"kind": "outcomes", "y": {"between": [0, 1], "shape": [3]}}`` they are any three values in that range. If the
    claim reads ``cell.q`` and the population has no ``test_mass``, that runs over all laws too.

    ``at`` gives each free variable a value, a list of them, or a range ``{"between": [a, b]}``. One that it leaves out
    has its default. ``constants`` gives values to keyword-only arguments. ``realizable`` keeps to the laws under which
    some function has no loss, and ``where`` to those at which a function of the cell is true. ``evaluations`` limits
    the regions, for each n and value; by default a search ends after about a minute's work.

    The result has a ``verdict``, which is "proved", "refuted" or "open", and a ``counterexample`` for ``rb.check``.
    Its ``save`` writes a proof file.

    >>> prove("symmetrization", family={"name": "finite", "functions": [[0, 0], [0, 1], [1, 1]]}, n=4).verdict
    'proved'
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
    row["reach"] = partial(_reach, question, conclusion.closest, point)
    return row | {"masses": masses(point[0] if point else None), "point": point and point_in_words(question, point)}


def _reach(question: Question, closest: list[Candidate], counterexample: Point | None) -> Row:
    """The columns that say how much a verdict shows. They take a search of their own, so only a table has them."""
    slack = None if counterexample else least_slack(question, closest)
    if slack is None:
        return {"outcomes": outcomes_told_apart(question, counterexample), "slack": None, "slack_at": ""}
    outcomes = outcomes_told_apart(question, slack.point)
    return {"outcomes": outcomes, "slack": slack.ratio, "slack_at": point_in_words(question, slack.point)}
