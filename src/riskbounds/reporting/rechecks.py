"""What the checker of proof files has found of some rows of proofs or brackets, in words."""

from riskbounds.reporting.words import Row


def entry(row: Row) -> str:
    """For a table's column ``rechecked``."""
    answer = "yes" if row["rechecked"] else "no"
    if row["recheck_note"]:
        return f"{answer}: {row['recheck_note']}"
    return answer


def tally(rows: list[Row]) -> str:
    """For the summary of a run, and for the referee's page."""
    confirmed = sum(row["rechecked"] for row in rows)
    return f"Results over all laws: {confirmed:,} rechecked, and {len(rows) - confirmed:,} could not be confirmed."


def sentences(rows: list[Row], noun: str) -> str:
    """For the report, which calls each row by the ``noun``. Empty if there are no rows."""
    if not rows:
        return ""
    confirmed = [row for row in rows if row["rechecked"]]
    unconfirmed = [row for row in rows if not row["rechecked"]]
    words = []
    if confirmed:
        words.append(f"The checker has confirmed {_share(len(confirmed), len(rows), noun)}.")
    if caveats := _notes(confirmed):
        words.append(f"It adds that {caveats}.")
    if unconfirmed:
        share = _share(len(unconfirmed), len(rows), noun)
        words.append(f"The checker could not confirm {share}: {_notes(unconfirmed)}.")
    return " ".join(words)


def _share(count: int, total: int, noun: str) -> str:
    if total == 1:
        return f"this {noun}"
    if count == total:
        return f"these {total:,} {noun}s"
    return f"{count:,} of these {total:,} {noun}s"


def _notes(rows: list[Row]) -> str:
    """Each note once."""
    return "; ".join(dict.fromkeys(row["recheck_note"] for row in rows if row["recheck_note"]))
