"""The job that ends a run: it prints the summary, and fails if the evidence is against a theorem."""

from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.stages.config.schema import Config
from riskbounds.stages.planning.job import Job, with_upstream
from riskbounds.stages.planning.rechecks import rechecked_tables
from riskbounds.support.options import Refused


def gate_after(name: str, jobs: list[Job], config: Config) -> list[Job]:
    """The gate for all the verdicts, hunts, proofs and brackets that these jobs make or rest on. Empty if none.

    It waits for all the jobs, so that their files are there if it fails.
    """
    needed = with_upstream(jobs)
    verdicts = {job.arguments["claim"]: job.output for job in needed if job.script == "verdicts"}
    hunts = [job.output for job in needed if job.script == "hunt"]
    rechecked = rechecked_tables(needed)
    if not (verdicts or hunts or any(rechecked.values())):
        return []
    theorems = [claim for claim in config.all_claims if CLAIMS[claim].proved]
    controlled = [claim for claim in theorems if claim in verdicts and _has_control(claim, config)]
    arguments = {
        "verdicts": verdicts,
        "hunts": hunts,
        "proofs": rechecked["proofs"],
        "brackets": rechecked["quantities"],
        "proved": theorems,
        "strict": controlled if config.strict else [],
        "after": [job.output for job in jobs],
    }
    return [Job("gate", f"gate/{name}", arguments, [f"gate/{name}.passed"])]


def require_controls(gate: Job, config: Config) -> None:
    """A strict run needs a control for each theorem that it judges, unless the study inherits no checks."""
    if not (config.strict and config.inherit):
        return
    for claim in gate.arguments["verdicts"]:
        if CLAIMS[claim].proved and not _has_control(claim, config):
            advice = "add one under checks, or set strict: false, or make this a study of its own with inherit: false"
            raise Refused(["strict"], True, f"{claim} has no control; {advice}")


def _has_control(claim: str, config: Config) -> bool:
    return any(check.control for check in config.checks.get(claim, []))
