"""Check a search's proof file by ``recheck.py``, and write the search's table with what has been confirmed.

A wrong result fails this job. So no table, figure or report can rest on it, and the next run fails in the same way.
"""

from riskbounds.recheck import CONFIRMED, DAMAGED, WRONG, Finding, findings
from riskbounds.stages.storage import store
from riskbounds.stages.storage.rechecks import with_rechecks
from riskbounds.support.files import BadFile, Failure


def run(output: list[str], stage: str, table: str, proof_file: str) -> None:
    """``table`` has a row for each result of ``proof_file``. It is written again as Parquet and as CSV."""
    unchecked = store.read_table(table, "unchecked")
    outcomes = findings(proof_file)
    _refuse_damaged(proof_file, outcomes, len(unchecked))
    _refuse_wrong(proof_file, outcomes)
    confirmed = [finding.status == CONFIRMED for finding in outcomes]
    notes = [finding.reason for finding in outcomes]
    store.write_with_csv(with_rechecks(unchecked, confirmed, notes), stage, *output)


def _refuse_damaged(proof_file: str, outcomes: list[Finding], rows: int) -> None:
    for finding in outcomes:
        if finding.status == DAMAGED:
            raise BadFile(f"{proof_file} is damaged: {finding.reason}")
    if len(outcomes) != rows:
        raise BadFile(f"{proof_file} is damaged: it has {len(outcomes)} result(s) for a table of {rows} row(s)")


def _refuse_wrong(proof_file: str, outcomes: list[Finding]) -> None:
    """The first line of a finding has the result's title."""
    faults = [f"{finding.lines[0]} is WRONG: {finding.reason}." for finding in outcomes if finding.status == WRONG]
    if faults:
        heading = f"the checker rejects {proof_file}."
        advice = f"`riskbounds recheck {proof_file}` prints each statement."
        raise Failure("\n".join([heading, *faults, advice]))
