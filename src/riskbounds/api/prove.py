"""``rb.prove``: a claim on all laws on given outcomes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from riskbounds.api.all_laws import Request, Saved, arguments, as_values, doubts, masses, relied_on, scope, searching
from riskbounds.api.check import as_claim, listed
from riskbounds.proofs import evidence
from riskbounds.proofs.suprema import Conclusion, proof
from riskbounds.support.options import Refused, require
from riskbounds.verdicts.judge import Row
from riskbounds.verdicts.printed import SIGNS
from riskbounds.verdicts.summary import distinguished

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLUMNS = ["n", "parameters", "verdict", "vacuous", "low", "high", "masses", "evaluations"]


@dataclass(frozen=True, eq=False, repr=False)
class Proofs(Saved):
    """What ``rb.prove`` returns: a verdict over all laws, for each n and each value of the free variables."""

    name: str
    scope: str
    """The laws and the class, in words."""
    _rows: list[Row]
    _notes: list[str]
    _doubts: list[str]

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

    @cached_property
    def table(self) -> Any:
        """A data frame with a row for each n and each value of the free variables at which the claim says something."""
        import pandas as pd

        return pd.DataFrame(self._rows, columns=_COLUMNS)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The bracket on the largest excess of the smaller side over the larger, against n."""
        from riskbounds.reporting.figures.sides import on_axes

        def draw(axes: "Axes") -> None:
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
            lines.append(f"At n = {shown[0]['n']} and the masses {shown[0]['masses']}, it says {shown[0]['sides']}.")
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
                lines.append("It may have no value at some laws, which are left out.")
            lines += self._notes
        return "\n".join(lines)

    def _why_open(self, rows: list[Row]) -> list[str]:
        left, highs = (np.concatenate([row[name] for row in rows]) for name in ("remaining", "highs"))
        share = max(float(abs(np.linalg.det(row["remaining"])).sum()) for row in rows)
        example = ", ".join(f"{mass:.4g}" for mass in left[highs.argmax()].mean(axis=0))
        lines = [f"The largest excess of a side over its bound is between {self.low:.3g} and {self.high:.3g}."]
        lines.append(f"The laws that remain are {share:.2g} of the simplex, and include the masses {example}.")
        if self._doubts:
            return [*lines, *self._doubts]
        if self.high < 1e-9 * max(1, abs(self.low)):
            return [*lines, "The sides are equal there, or nearly. Loosen the bound a little."]
        if share < 1e-9 or self.high == np.inf:
            return [*lines, "A term may be infinite or 0/0 there. Add a hypothesis, such as: if cell.p.min() >= 0.01."]
        return [*lines, "The budget ran out. More evaluations may decide it."]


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
) -> Proofs:
    """Prove a claim for all laws on the population's outcomes, or refute it, at these n and these values.

    Without a population, the outcomes are all pairs of a point of the family and a label 0 or 1. A free variable that
    ``at`` leaves out has its default. ``realizable`` keeps to the laws under which some function has no loss.
    ``evaluations`` limits the regions of laws, for each n and value.

    >>> prove("symmetrization", family={"name": "finite", "functions": [[0, 0], [0, 1], [1, 1]]}, n=4).verdict
    'proved'
    """
    request = Request.of(n, k=k, evaluations=evaluations, realizable=realizable, absolute=absolute)
    checked_claim = as_claim(claim)
    constants = dict(constants or {})
    require(["as_printed"], [as_printed] if as_printed else [], checked_claim.errata, "version")
    statement = checked_claim.errata[as_printed] if as_printed else checked_claim
    values = {key: listed(x) for key, x in (at or {}).items()}
    statement.admit(values, constants)
    if statement.example:
        raise Refused(
            ["claim"], checked_claim.name, f"speaks only of the example {statement.example}, and not of all laws"
        )
    defaults = {key: statement.parameters[key].default for key in statement.free_variables}
    name = f"{checked_claim.name} ({as_printed})" if as_printed else checked_claim.name
    rows = []
    spaces = request.spaces(population, family, statement.whole_list)
    choices = [dict(zip(values, choice, strict=True)) for choice in product(*values.values())]
    for laws, free in product(spaces, choices):
        along = statement.curve(free)
        if along and along is not statement.along:
            raise Refused(
                ["at", along.name],
                (defaults | free)[along.name],
                "a proof needs a value, or a list of them, and not a range",
            )
        with searching(checked_claim.name, laws) as gauge:
            conclusion = proof(laws, partial(statement, **free, **constants), request.evaluations, gauge)
        used = {key: x for key, x in (defaults | free).items() if x is not None}
        options = {"at": as_values(used), "constants": constants, "as_printed": as_printed}
        case = conclusion.counterexample and arguments(laws, conclusion.counterexample, family)
        row = {
            "n": laws.n,
            "parameters": ", ".join(f"{key} = {x}" for key, x in (used | constants).items()),
            **_described(conclusion, laws.m),
        }
        if case:
            case = case | {key: x for key, x in options.items() if x}
        title = ", ".join(filter(None, [name, f"n = {laws.n}", row["parameters"]]))
        found = conclusion.verdict, conclusion.parts, conclusion.counterexample
        row["evidence"] = partial(evidence.of_claim, laws, title, *found)
        if conclusion.verdict:
            rows.append(row | {"arguments": case})
    if not rows:
        raise ValueError(f"{checked_claim.name} asserts nothing of {scope(spaces[-1])}, so there is nothing to prove")
    return Proofs(name, scope(spaces[-1]), rows, relied_on(spaces), doubts(spaces))


def _described(conclusion: Conclusion, m: int) -> Row:
    row = {
        name: getattr(conclusion, name)
        for name in ("verdict", "vacuous", "partial", "conditional", "low", "high", "evaluations")
    }
    violated = next((judged for judged in conclusion.rows if judged["verdict"] == "violated"), None)
    row["sides"] = violated and f" {SIGNS[violated['relation']]} ".join(distinguished(violated))
    row["remaining"] = np.concatenate(
        [np.empty((0, m, m)), *(search.regions.masses for search in conclusion.remaining)]
    )
    row["highs"] = np.concatenate([[], *(search.highs for search in conclusion.remaining)])
    return row | {"masses": masses(conclusion.counterexample)}
