"""The summary tables, which the report and the paper share, and the words for a row of the verdicts."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from riskbounds.reporting.report.lecture import erratum, title
from riskbounds.reporting.words import Row, number, part, series_name, values
from riskbounds.verdicts.printed import SIGNS, Printed, sides
from riskbounds.verdicts.summary import HEADER, Rows, is_lower_bound, lines, of_variant, refuted_versions


class PrintedTable(NamedTuple):
    header: list[str]
    rows: list[list[Any]]

    @property
    def numeric(self) -> list[bool]:
        return [any(isinstance(row[i], int | float | Printed) for row in self.rows) for i in range(len(self.header))]

    @property
    def in_full(self) -> list[list[Any]]:
        """The rows with all digits, and no notes."""
        return [[entry.value if isinstance(entry, Printed) else entry for entry in row] for row in self.rows]

    def without(self, *names: str) -> "PrintedTable":
        """Nor does it have the columns that are empty."""
        filled = [any(row[i] not in (None, "") for row in self.rows) for i in range(len(self.header))]
        kept = [i for i, name in enumerate(self.header) if filled[i] and name not in names]
        return PrintedTable([self.header[i] for i in kept], [[row[i] for i in kept] for row in self.rows])


def text(value: object) -> str:
    """A table's entry, for the eye."""
    if isinstance(value, Printed):
        return number(value.rounded, value.digits) + value.note
    if isinstance(value, float):
        return number(value, 4)
    return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def cell(row: Row) -> str:
    return f"{series_name(row)}, n = {row['n']:,}" + (f", {values(row['parameters'])}" if row["parameters"] else "")


def _at(row: Row) -> str:
    """The free variables. A row of a curve shows one value, and speaks of a range."""
    if row["covers_from"] is None:
        return values(row["parameters"])
    covered = f"of {row['along']} from {number(row['covers_from'], 4)} to {number(row['covers_to'], 4)}"
    return values(", ".join(filter(None, [row["parameters"], covered])))


def readable(table: PrintedTable) -> PrintedTable:
    """With words for the names of claims and their versions, which the CSV files keep."""

    def in_words(row: dict[str, Any]) -> dict[str, Any]:
        version = row.get("version", "")
        words = values(version) if " = " in version else erratum(row["claim"], version)[0]
        return row | {"claim": title(row["claim"])} | ({"version": words} if version else {})

    return PrintedTable(
        table.header, [[*in_words(dict(zip(table.header, row, strict=True))).values()] for row in table.rows]
    ).without()


def cells(rows: Rows) -> PrintedTable:
    """A row for each cell of the theorem. The limits are those of the truth."""
    theorem, body = of_variant(rows, "theorem"), []
    for row in theorem:
        (truth, bound), low, high = sides(row, 4), row["left_low"], row["left_high"]
        where = [", ".join(filter(None, [row["setting"], part(row)])), row["n"], row["k"], _at(row)]
        limits = (
            f"[{number(low, 2, 'down')}, {number(high, 2, 'up')}]" if row["method"] != "exact" and low < high else ""
        )
        body.append([*where, truth, limits, SIGNS[row["relation"]], bound, row["verdict"]])
    kinds = {"lower bound" if is_lower_bound(row) else "upper bound" for row in theorem}
    header = [
        "setting",
        "n",
        "k",
        "at",
        "truth",
        "limits",
        "should be",
        "bound" if len(kinds) != 1 else min(kinds),
        "verdict",
    ]
    is_plain = len(kinds) == 1 and all("=" in row["relation"] for row in theorem)
    return PrintedTable(header, body).without(*["should be"] * is_plain, *["k"] * all(row["k"] == 1 for row in theorem))


def powers(rows: Rows) -> PrintedTable:
    """Every fitted rate of one claim."""
    fitted = {(series_name(row), row["rate_of"], row["rate"]): row for row in rows if row["rate_of"]}
    body = [[*key, *_limits_of_rate(row), row["stated_rate"]] for key, row in fitted.items()]
    return PrintedTable(["setting", "quantity", "fitted", "low", "high", "stated"], body).without()


def worst_cell(rows: Rows, variant: str, twin: str) -> Row:
    """The one that goes most against a control, or a version as printed."""
    own = (row for row in of_variant(rows, variant) if row["twin"] == twin)
    return max(own, key=lambda row: (row["verdict"] == "violated", row["verdict"] != "vacuous", row["ratio"]))


def verdicts(claims: dict[str, Rows]) -> PrintedTable:
    return PrintedTable(list(HEADER), lines(claims))


def controls(claims: dict[str, Rows]) -> PrintedTable:
    return _versions(claims, "control")


def errata(claims: dict[str, Rows]) -> PrintedTable:
    return _versions(claims, "as_printed")


def rates(claims: dict[str, Rows]) -> PrintedTable:
    """For each quantity and stated rate, the series with finite limits that spans the most sample sizes."""
    found: dict[tuple[str, str, float], dict[tuple[str, float], Rows]] = defaultdict(lambda: defaultdict(list))
    for row in (row for rows in claims.values() for row in rows if row["rate_of"]):
        found[row["claim"], row["rate_of"], row["stated_rate"]][series_name(row), row["rate"]].append(row)
    body = []
    for (claim, quantity, stated), candidates in found.items():
        rows = max(candidates.values(), key=_reach)
        row, sizes = rows[0], [one["n"] for one in rows]
        words = f"{quantity}: {series_name(row)}, n = {min(sizes):,} to {max(sizes):,}"
        body.append([claim, words, stated, row["rate"], *_limits_of_rate(row)])
    return PrintedTable(["claim", "quantity", "stated", "fitted", "low", "high"], body)


def _limits_of_rate(row: Row) -> list[float | None]:
    return [row["rate_low"], row["rate_high"]] if row["rate_low"] < row["rate_high"] else [None, None]


def _reach(rows: Rows) -> tuple[bool, float, float]:
    sizes, width = [row["n"] for row in rows], rows[0]["rate_high"] - rows[0]["rate_low"]
    return width < float("inf"), max(sizes) / min(sizes), -width


def _versions(claims: dict[str, Rows], variant: str) -> PrintedTable:
    """Each twin in the cell that goes most against it."""
    body = []
    for claim, rows in claims.items():
        for twin in refuted_versions(rows, variant):
            row = worst_cell(rows, variant, twin)
            where = cell(row) + (f"; {row['witness']}" if row["witness"] and variant == "as_printed" else "")
            truth, bound = sides(row, 4)
            body.append([claim, twin, where, truth, SIGNS[row["relation"]], bound, row["verdict"]])
    return PrintedTable(["claim", "version", "cell", "truth", "should be", "bound", "verdict"], body)


TABLES: dict[str, Callable[[dict[str, Rows]], PrintedTable]] = {
    one.__name__: one for one in (verdicts, controls, errata, rates)
}
