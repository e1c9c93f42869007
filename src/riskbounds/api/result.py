"""What ``rb.check`` returns."""

from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

from riskbounds.formulas.exact import TIE_DIGITS
from riskbounds.formulas.printing import are_apart
from riskbounds.verdicts.claim import Claim
from riskbounds.verdicts.judge import Row
from riskbounds.verdicts.printed import SIGNS
from riskbounds.verdicts.summary import distinguished, with_points

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_ROWS = 60


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What ``rb.check`` returns: a verdict on each inequality of the claim, on each cell."""

    _claim: Claim
    _rows: list[Row]
    _points: list[Row]

    @cached_property
    def table(self) -> Any:
        """A data frame with a row for each inequality, and the columns of ``verdicts.parquet``."""
        from riskbounds.stages.storage.verdicts import as_table

        return as_table(self._rows).to_pandas(use_threads=False)

    @cached_property
    def curves(self) -> Any:
        """A data frame with a row for each value at which the claim was judged along a free variable."""
        from riskbounds.stages.storage.verdicts import CURVE_SCHEMA, as_table

        return as_table(self._points, CURVE_SCHEMA).to_pandas(use_threads=False)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the left side beside its bound, along its curve, against n, or against a free variable.

        ``ax`` is the Matplotlib axes to draw on; without it there is a new figure. The axes are returned.
        """
        from riskbounds.reporting.figures.tail import plot

        if not self._rows:
            raise ValueError(f"{self._claim.name} asserts nothing here, so there is nothing to draw")
        rows = [row | {"right_name": self._claim.right} for row in with_points(self._rows, self._points)]
        return plot(rows, self._claim.left, ax)

    def __bool__(self) -> bool:
        raise TypeError("a result has no truth value; look at result.table['verdict']")

    def __repr__(self) -> str:
        from riskbounds.support.display import as_text

        return as_text(self._title, self._lines(), *self._notes)

    def _repr_html_(self) -> str:
        from riskbounds.support.display import as_html

        return as_html(self._title, self._lines(), *self._notes)

    @property
    def _title(self) -> str:
        if not self._rows:
            return f"{self._claim.name} asserts nothing here."
        row = self._rows[0]
        version = f" ({row['twin']})" if row["twin"] else ""
        return f"{self._claim.name}{version}, for {row['family']} on {row['population']}"

    @property
    def _notes(self) -> list[str]:
        notes = [f"{len(self._rows) - _MOST_ROWS:,} more rows are in .table."] * (len(self._rows) > _MOST_ROWS)
        if any(row["along"] for row in self._rows):
            notes.append("A verdict along a range is of its grid of values, and shows the closest. All are in .curves.")
        if any(row["tie"] for row in self._rows):
            notes.append(
                f"The sides of a tie agree to at least {TIE_DIGITS} digits, but were not computed as fractions."
            )
        unresolved = [row for row in self._rows if row["verdict"] == "unresolved"]
        needed = [row["replicates_needed"] for row in unresolved if (row["replicates_needed"] or 1e99) < 1e99]
        if needed:
            notes.append(f"About {max(needed):,.0f} replicates would settle what is unresolved.")
        if any(row["replicates"] and inf in (row["left_high"], -row["left_low"]) for row in unresolved):
            notes.append("A mean over replicates needs a range on both sides: give rb.learner or rb.statistic one.")
        notes += doubts_of(unresolved)
        if any(row["method"] == "exact" and not row["tie"] for row in unresolved):
            notes.append(
                "An exact cell is unresolved if the rounding of a float, or a constant that is known only within "
                "limits, could decide it. An int or a Fraction is exact, in a claim and as a statistic's value."
            )
        return notes

    def _lines(self) -> list[list[str]]:
        """The header and the rows, without the columns that say nothing."""
        lines = [["n", "k", "case", "covers", "at", "left", " ", "right", "verdict", "samples"]]
        for row in self._rows[:_MOST_ROWS]:
            sides = []
            for name, text in zip(("left", "right"), distinguished(row), strict=True):
                low, high = row[f"{name}_low"], row[f"{name}_high"]
                sides.append(f"{text} [{low:.4g}, {high:.4g}]" if are_apart(low, high) else text)
            left, right = sides
            words = [f"{row['n']:,}", str(row["k"] or ""), row["case"], _covers(row), row["parameters"], left]
            words += [SIGNS[row["relation"]], right, row["verdict"]]
            lines.append([*words, f"{row['replicates']:,} replicates" if row["replicates"] else "all"])
        shown = [j for j in range(len(lines[0])) if any(line[j] for line in lines[1:])]
        return [[line[j] for j in shown] for line in lines]


def doubts_of(rows: list[Row]) -> list[str]:
    """Sentences on the roundings that may have left these rows open."""
    return list(dict.fromkeys(doubt for row in rows for doubt in row["doubts"]))[:2]


def _covers(row: Row) -> str:
    if not row["along"]:
        return ""
    return f"{row['values_covered']} of {row['along']} in [{row['covers_from']:g}, {row['covers_to']:g}]"
