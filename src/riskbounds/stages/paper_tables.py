"""Write the summary tables as LaTeX and as CSV."""

from riskbounds.reporting.report.latex import tabular
from riskbounds.reporting.report.tables import TABLES, readable
from riskbounds.reporting.words import Labels, with_settings
from riskbounds.stages.storage import store
from riskbounds.support.files import write_bytes


def run(output: list[str], verdicts: dict[str, str], labels: dict[str, Labels]) -> None:
    """The files of a table without rows are left empty."""
    rows = {claim: with_settings(own, labels[claim]) for claim, own in store.read_verdicts(verdicts).items()}
    for make, tex, csv in zip(TABLES.values(), output[::2], output[1::2], strict=True):
        table = make(rows)
        write_bytes(tex, tabular(readable(table)).encode())
        if table.rows:
            store.write_rows(csv, table.header, table.in_full)
        else:
            write_bytes(csv, b"")
