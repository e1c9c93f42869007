"""End a run with the summary of its verdicts. Only success writes the output, so a failure is never forgotten."""

import sys
from collections import Counter
from typing import Any

from riskbounds.reporting import rechecks
from riskbounds.stages.storage import store
from riskbounds.support.files import write_bytes
from riskbounds.verdicts.summary import failures, summary, violation


def run(
    output: str,
    verdicts: dict[str, str],
    hunts: list[str],
    proofs: list[str],
    brackets: list[str],
    proved: list[str],
    strict: list[str],
    after: list[str],
) -> None:
    """Only a claim that is ``proved`` can fail the run. The controls of those in ``strict`` must be refuted.

    ``brackets`` has the tables of worst cases and minimax values, and ``after`` the files that it waits for.
    """
    rows = store.read_verdicts(verdicts)
    failed = [line for claim in rows if claim in proved for line in failures(claim, rows[claim], claim in strict)]
    lines = [summary(rows)] if rows else []
    lines += [
        f"{claim} is false: {where}" for claim in rows if claim not in proved and (where := violation(rows[claim]))
    ]
    for hunt in _rows(hunts, "hunts"):
        lines += [
            f"Hunt {hunt['name']}: {hunt['finding']}",
            *[f"    {hunt['counterexample']}"] * bool(hunt["counterexample"]),
        ]
        if hunt["claim"] in proved and hunt["verdict"] == "violated" and not hunt["as_printed"]:
            failed.append(f"{hunt['claim']} is VIOLATED: results/hunts/{hunt['name']}.yaml reproduces it")
    attempts = _rows(proofs, "proofs")
    if theorems := [row for row in attempts if row["variant"] == "theorem"]:
        lines.append(_tally(theorems))
    if variants := Counter(
        row["verdict"] for row in attempts if row["variant"] != "theorem" and not row["best_constant"]
    ):
        counts = ", ".join(f"{count} {verdict}" for verdict, count in variants.items())
        lines.append(f"Cases over all laws with other constants, or as printed: {counts}.")
    lines += dict.fromkeys(
        f"Best constant {row['best_constant']}: {row['finding']}" for row in attempts if row["best_constant"]
    )
    lines += _rechecks({"proofs": proofs, "quantities": brackets})
    for claim, row in {row["claim"]: row for row in reversed(attempts) if _is_refuted(row)}.items():
        (failed if claim in proved else lines).append(row["finding"].replace(" is refuted ", " is REFUTED ", 1))
    sys.stdout.buffer.write("\n".join(["", *lines, "", ""]).encode())
    if failed:
        evidence = _evidence({"verdicts": list(verdicts.values()), "hunts": hunts, "proofs": proofs}, after)
        sys.exit("\n".join([*failed, f"The evidence is in {' and '.join(evidence)}."]))
    write_bytes(output, b"")


def _rows(paths: list[str], stage: str) -> list[dict[str, Any]]:
    return [row for path in paths for row in store.read_table(path, stage).to_pylist()]


def _rechecks(tables: dict[str, list[str]]) -> list[str]:
    """``tables`` has the paths by their stage. None of their results is wrong, or its recheck would have failed."""
    rows_by_table = {path: _rows([path], stage) for stage, paths in tables.items() for path in paths}
    if not rows_by_table:
        return []
    lines = [rechecks.tally([row for rows in rows_by_table.values() for row in rows])]
    for path, rows in rows_by_table.items():
        reasons = Counter(row["recheck_note"] for row in rows if not row["rechecked"])
        lines += [f"    {count} in {path}: {reason}." for reason, count in reasons.items()]
    return lines


def _evidence(tables: dict[str, list[str]], made: list[str]) -> list[str]:
    """The table of a whole stage, where the run has made it, stands for the stage's own tables."""
    evidence = []
    for stage, paths in tables.items():
        joined = f"results/{stage}.parquet"
        evidence += [joined] if joined in made else paths
    return evidence


def _is_refuted(row: dict[str, Any]) -> bool:
    return row["variant"] == "theorem" and row["verdict"] == "refuted"


def _keeps_to_some_laws(row: dict[str, Any]) -> bool:
    return row["verdict"] == "proved" and (row["realizable"] or " that meet the condition " in row["scope"])


def _tally(rows: list[dict[str, Any]]) -> str:
    tried, proved = ({row["claim"] for row in rows if every or row["verdict"] == "proved"} for every in (True, False))
    left_open = dict.fromkeys(row["claim"] for row in rows if row["verdict"] == "open")
    line = f"Claims proved for all laws on some outcomes: {len(proved)} of the {len(tried)} tried."
    conditional = dict.fromkeys(row["claim"] for row in rows if _keeps_to_some_laws(row))
    if conditional:
        line += f" Some cases keep to the laws that meet a condition, of {', '.join(conditional)}."
    return line + f" Some cases stay open, of {', '.join(left_open)}." * bool(left_open)
