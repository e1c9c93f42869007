"""The two columns in which a table of proofs or quantities says what the checker of proof files has found."""

from collections.abc import Sequence

import pyarrow as pa


def with_rechecks(table: pa.Table, confirmed: Sequence[bool], notes: Sequence[str]) -> pa.Table:
    """A note gives the reason why its row is not confirmed. For a confirmed row it is empty, or a caveat."""
    table = table.append_column("rechecked", pa.array(confirmed, pa.bool_()))
    return table.append_column("recheck_note", pa.array(notes, pa.string()))


def not_rechecked(table: pa.Table, reason: str) -> pa.Table:
    """For a table that has no proof file."""
    return with_rechecks(table, [False] * len(table), [reason] * len(table))
