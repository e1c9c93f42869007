"""Copy the used columns of a table, so that later jobs neither parse it nor see it change."""

from typing import Any

from riskbounds.populations.table_source import TableSource, fingerprint
from riskbounds.stages.storage import store
from riskbounds.stages.storage.samples import to_columns
from riskbounds.support.files import BadFile


def run(output: str, source: dict[str, Any], content: str) -> None:
    options = TableSource(**source)
    X, y, *_ = options.read()
    if fingerprint(X, y) != content:
        raise BadFile(f"{options.path or options.dataset} changed after the run began. Start it again.")
    store.write(output, "rows", [to_columns(X, y)])
