"""The jobs that recheck the proof files of searches over all laws."""

from collections.abc import Iterable

from riskbounds.stages.planning.job import Job


def recheck_job(search: Job) -> Job:
    """It writes the table that has the search's name. It loads no extension, and none of the search's code."""
    table, proof_file = search.outputs
    stage = "proofs" if search.script == "prove" else "quantities"
    arguments = {"stage": stage, "table": table, "proof_file": proof_file}
    writes = [f"{search.name}.parquet", f"{search.name}.csv"]
    return Job(
        "recheck", f"recheck/{search.name}", arguments, writes, megabytes=search.megabytes, seconds=search.seconds
    )


def rechecked_tables(jobs: Iterable[Job]) -> dict[str, list[str]]:
    """The tables that the rechecks among these jobs write, by their stage."""
    tables: dict[str, list[str]] = {"proofs": [], "quantities": []}
    for job in jobs:
        if job.script == "recheck":
            tables[job.arguments["stage"]].append(job.output)
    return tables


def rechecks_of(searches: list[Job], jobs: Iterable[Job]) -> list[Job]:
    """Those of the jobs that recheck one of the searches."""
    return [job for job in jobs if job.script == "recheck" and job.upstream[0] in searches]
