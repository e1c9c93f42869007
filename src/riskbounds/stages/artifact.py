"""Write the archive for a referee."""

from pathlib import Path
from typing import Any

from riskbounds.reporting import rechecks
from riskbounds.reporting.artifact import CHECKER, CONFIG, FORMAT_VERSION
from riskbounds.reporting.artifact.pack import credited, pack, referee_page
from riskbounds.reporting.artifact.undeclared import refuse_undeclared
from riskbounds.stages.running import records as job_records
from riskbounds.stages.storage import store
from riskbounds.support import sources as project
from riskbounds.support.files import replacing, unchanged


def run(
    output: str,
    results: list[str],
    sources: dict[str, str],
    tables: dict[str, tuple[str, bool]],
    inputs: dict[str, str],
    declared: list[str],
    records: list[str],
    rechecked: dict[str, list[str]],
    authors: list[str],
    blind: bool,
    **facts: Any,
) -> None:
    """``sources`` has each file's checksum, and ``tables`` each of the user's, with whether it is shared.

    ``records`` are those of the jobs that ran an extension, which may have read only the ``declared`` files.
    ``rechecked`` has the tables of the proof files, by their stage.
    """
    read = {dependency for path in records for dependency in job_records.dependencies(job_records.read(path))}
    refuse_undeclared(read, declared)
    found = project.sources()
    files = {name: unchanged(found[name], checksum) for name, checksum in sources.items()}
    files |= {name: unchanged(Path(inputs[name]), checksum) for name, (checksum, shared) in tables.items() if shared}
    files |= {path: content for path in results if (content := Path(path).read_bytes())}
    files[CONFIG] = files["results/config.yaml"]
    files[CHECKER] = files[f"src/riskbounds/{CHECKER}"]
    rechecked_tables = [store.read_table(path, stage) for stage, paths in rechecked.items() for path in paths]
    rows = [row for table in rechecked_tables for row in table.to_pylist()]
    facts["recheck_tally"] = rechecks.tally(rows) if rows else ""
    facts["all_confirmed"] = all(row["rechecked"] for row in rows)
    files["REFEREE.md"] = referee_page(tables=tables, format=FORMAT_VERSION, **facts)
    with replacing(output) as draft:
        pack(draft, files | credited(files, authors, blind, facts["title"]))
