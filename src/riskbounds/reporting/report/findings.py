"""What the verdicts of one claim come to, in sentences."""

from collections import Counter, defaultdict
from statistics import median_low

from riskbounds.reporting.report.tables import text, worst_cell
from riskbounds.reporting.words import Row, listed, number, series_name, values
from riskbounds.verdicts import VERDICTS
from riskbounds.verdicts.printed import sides
from riskbounds.verdicts.summary import Rows, is_lower_bound, of_variant, refuted_versions, tightest


def tally(rows: Rows) -> str:
    theorem = of_variant(rows, "theorem")
    counts, exact = Counter(row["verdict"] for row in theorem), sum(row["method"] == "exact" for row in theorem)
    verbs = {one: one if one == "holds" else f"is {one}" for one in VERDICTS if counts[one]}
    if len(theorem) == 1:
        return f"It {verbs[theorem[0]['verdict']]} in the one {'exact ' * exact}cell that was judged."
    how = "all" if exact == len(theorem) else f"{exact:,}" if exact else "none"
    found = listed([f"{verb} in {counts[one]:,}" for one, verb in verbs.items()])
    return f"It was judged in {len(theorem):,} cells, {how} of them exact. It {found}."


def closeness(rows: Rows) -> str:
    theorem = of_variant(rows, "theorem")
    if violated := [row for row in theorem if row["verdict"] == "violated"]:
        return f"The largest violation is for {comparison(tightest(violated) or violated[0])}."
    if not (row := tightest(rows)):
        return "The bound is vacuous in every cell."
    ratios = [one["ratio"] for one in theorem if one["verdict"] != "vacuous" and 0 < one["ratio"] < float("inf")]
    if not ratios:
        return "Wherever the bound is not vacuous, the smaller side is at most 0."
    factor = number(times := 1 / median_low(ratios), 2 if times > 2 else 4)
    typical = f" The bound is typically {factor} times the true value."
    if any(map(is_lower_bound, theorem)):
        typical = f" The larger side is typically {factor} times the smaller."
    return f"The bound is tightest for {comparison(row)}." + typical * (len(ratios) > 2)


def comparison(row: Row) -> str:
    (truth, bound), kind = map(text, sides(row, 3)), "lower" if is_lower_bound(row) else "upper"
    kind = f"a strict {kind}" if "=" not in row["relation"] else "a lower" if kind == "lower" else "an upper"
    value = "the true value" if row["method"] == "exact" else "the estimate"
    at = f" and {values(row['parameters'])}" * bool(row["parameters"])
    return f"“{series_name(row)}” at n = {row['n']:,}{at}, where {value} is {truth} against {kind} bound of {bound}"


def reach(rows: Rows) -> str:
    """From which n the bound says anything, in the settings where it does not always."""
    series = defaultdict(list)
    for row in of_variant(rows, "theorem"):
        series[series_name(row)].append(row)
    starts = []
    for own in series.values():
        telling = [row["n"] for row in own if row["verdict"] != "vacuous"]
        if telling and min(telling) > min(row["n"] for row in own):
            starts.append(min(telling))
    if not starts:
        return ""
    where, first, last = "one setting" if len(starts) == 1 else f"{len(starts)} settings", min(starts), max(starts)
    then = f"from n = {first:,} in some, and only from n = {last:,} in others" if first < last else f"at n = {last:,}"
    return f"In {where} the bound is vacuous for small samples. It is informative {then}."


def controls(rows: Rows) -> str:
    refuted = refuted_versions(rows, "control")
    lists = {out: " and with ".join(values(twin) for twin in refuted if refuted[twin] == out) for out in (True, False)}
    words = {True: "As a control, the same check refutes it with {}.", False: "It is NOT refuted with {}."}
    return " ".join(words[out].format(twins) for out, twins in lists.items() if twins)


def as_printed(rows: Rows, version: str) -> str:
    row = worst_cell(rows, "as_printed", version)
    if row["verdict"] != "violated":
        return "No cell of this run violates it."
    return f"As printed, it fails for {comparison(row)}" + (f" ({row['witness']})." if row["witness"] else ".")


def replicates_needed(rows: Rows) -> int | None:
    """About how many would settle half of what is unresolved."""
    unresolved = (row for row in of_variant(rows, "theorem") if row["verdict"] == "unresolved")
    needed = sorted(row["replicates_needed"] or float("inf") for row in unresolved)
    return int(middle) if needed and (middle := needed[len(needed) // 2]) < float("inf") else None
