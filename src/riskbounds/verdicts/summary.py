"""The verdicts of a run in one table, and what among them makes it fail."""

from typing import Any

from riskbounds.verdicts import VERDICTS, printed

Rows = list[dict[str, Any]]

HEADER = ("claim", *VERDICTS, "tightest", "control", "as printed")
_ALIGNMENTS = "<>>>>><<"


def lines(claims: dict[str, Rows]) -> list[list[Any]]:
    """One line for each claim, with the columns of ``HEADER``."""
    table = []
    for claim, rows in claims.items():
        theorem = of_variant(rows, "theorem")
        versions = refuted_versions(rows, "as_printed")
        closest = tightest(rows)
        counts = [sum(row["verdict"] == verdict for row in theorem) for verdict in VERDICTS]
        if not of_variant(rows, "control"):
            control = "none"
        elif _standing(rows):
            control = "NOT REFUTED"
        else:
            control = "refuted"
        errata = f"{sum(versions.values())} of {len(versions)} violated" if versions else ""
        table.append([claim, *counts, closest and printed.ratio(closest), control, errata])
    return table


def summary(claims: dict[str, Rows]) -> str:
    """The table as text, with its columns aligned."""
    words = [["" if x is None else str(x) for x in line] for line in lines(claims)]
    widths = [max(map(len, column)) for column in zip(HEADER, *words, strict=True)]
    texts = []
    for line in [HEADER, *words]:
        padded = map("{:{}{}}".format, line, _ALIGNMENTS, widths)
        texts.append("  ".join(padded).rstrip())
    return "\n".join(texts)


def tightest(rows: Rows) -> dict[str, Any] | None:
    """The theorem's cell with the largest ratio, of those that are not vacuous."""
    telling = (row for row in of_variant(rows, "theorem") if row["verdict"] != "vacuous")
    return max(telling, key=lambda row: row["ratio"], default=None)


def is_lower_bound(row: dict[str, Any]) -> bool:
    """Whether the row's claim bounds its left side from below."""
    return ">" in row["relation"]


def distinguished(row: dict[str, Any]) -> tuple[str, str]:
    """Both sides, with the digits and notes that make them agree with the verdict."""
    left, right = printed.sides(row, 6)
    return str(left), str(right)


def violation(rows: Rows) -> str | None:
    """Where the claim itself is violated, if it is."""
    violated = [row for row in of_variant(rows, "theorem") if row["verdict"] == "violated"]
    if not violated:
        return None
    row = max(violated, key=lambda row: row["ratio"])
    left, right = distinguished(row)
    return (
        f"VIOLATED in {len(violated)} cell(s), most for {row['family']} on {row['population']}, "
        f"n = {row['n']}: {left} {printed.OPPOSITE_SIGNS[row['relation']]} {right}"
    )


def failures(claim: str, rows: Rows, strict: bool) -> list[str]:
    """One message for a violation and, if ``strict``, for a missing control or each that is not refuted."""
    where = violation(rows)
    lines = [f"{claim} is {where}"] if where else []
    if strict and not of_variant(rows, "control"):
        lines.append(f"{claim} has no control; add one under checks, or set strict: false")
    advice = "give it more replicates, or set strict: false"
    return lines + [f"{claim}: the control {twin} is not refuted; {advice}" for twin in _standing(rows) if strict]


def with_points(rows: Rows, points: Rows) -> Rows:
    """A claim's verdicts, each with the ``points`` of its curve."""
    verdicts: Rows = [row | {"points": []} for row in rows]
    for point in points:
        verdicts[point["row"]]["points"].append(point)
    return verdicts


def of_variant(rows: Rows, variant: str) -> Rows:
    """The rows of the theorem, of its controls, or of its versions as printed."""
    return [row for row in rows if row["variant"] == variant]


def refuted_versions(rows: Rows, variant: str) -> dict[str, bool]:
    """Whether each twin is violated in some cell."""
    versions = of_variant(rows, variant)
    return {
        row["twin"]: any(other["twin"] == row["twin"] and other["verdict"] == "violated" for other in versions)
        for row in versions
    }


def _standing(rows: Rows) -> list[str]:
    """The controls that are violated in no cell."""
    return [twin for twin, refuted in refuted_versions(rows, "control").items() if not refuted]
