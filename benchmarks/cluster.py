"""What paper.yaml would cost on a cluster, from a few replicates of each of its cells.

A stage's job takes the time of its first replicate, plus the others at the measured rate. A search over all laws and
its recheck are timed whole, since the plan's estimate for them is their budget. The plan's jobs, each with its start
and its submission, are then dealt to the cores as their inputs are finished.
"""

import re
import tempfile
import time
from contextlib import chdir
from itertools import chain
from pathlib import Path

import numba
import numpy as np
from timing import Rows, makespan

from riskbounds.stages.__main__ import run
from riskbounds.stages.config import files
from riskbounds.stages.planning.job import Job, with_upstream
from riskbounds.stages.planning.plan import Plan
from riskbounds.stages.planning.requests import minutes_to_ask_for

ROOT = Path(__file__).parents[1]
STAGES = ("data", "erm", "penalty", "choice", "certificate")
SEARCHES = ("proofs", "worst", "minimax", "recheck")
PRIORITIES = {"rows": 4, "data": 3, "bind": 3} | dict.fromkeys(STAGES[1:], 2)
PRIORITIES |= dict.fromkeys(("selection", "verdicts", "hunts", *SEARCHES), 1)
SUBMISSION, START = 7.0, 2.0
"""Seconds from sbatch to a job's command, and from there to its work."""


def plan_of(replicates: int | None) -> Plan:
    defaults, paper = (files.read(ROOT / f"config/{name}.yaml") for name in ("config", "paper"))
    config = files.merged(defaults, paper | {"memory_gb": 64})
    if replicates:
        for part in (config, *(check for check in chain(*config["checks"].values()) if "family" in check)):
            part["replicates"] = replicates
    return Plan(config)


def without_batch(job: Job) -> str:
    return re.sub(r"batch\d+$", "", job.name)


def clock(replicates: int) -> dict[str, float]:
    """The processor time of each stage's job and of each search, in an empty folder."""
    timed = [job for job in plan_of(replicates).jobs.values() if job.kind in STAGES + SEARCHES]
    times = {}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for job in with_upstream(timed):
            settings, start = job.settings, time.process_time()
            run(settings)
            times[without_batch(job)] = time.process_time() - start
    return times


def measure() -> Rows:
    numba.set_num_threads(1)
    clock(1)  # compiles
    one, three = clock(1), clock(3)

    def measured(job: Job) -> float:
        if job.kind in SEARCHES:
            return one[job.name]
        if job.kind not in STAGES:
            return job.seconds
        first, each = one[name := without_batch(job)], max(three[name] - one[name], 0) / 2
        return first + each * (max(stop - start for start, stop in job.settings["arguments"]["replicates"]) - 1)

    jobs = with_upstream(plan_of(None).target("report"))
    needs, first = {job: job.upstream for job in jobs}, {job: PRIORITIES.get(job.kind, 0) for job in jobs}
    seconds = {job: SUBMISSION + START + measured(job) for job in jobs}
    total = sum(seconds.values())
    yield "Jobs", f"{len(jobs):,}", ""
    yield "Core-hours", f"{total / 3600:.1f}", ""
    yield "Of that, submitting and starting", f"{(SUBMISSION + START) * len(jobs) / total:.0%}", ""
    for cores, most in ((100, 12), (1000, 8)):
        yield f"On {cores:,} cores", f"{makespan(needs, seconds, cores, first) / 60:.1f} min", f"≤ {most} min"
    yield "The longest job", f"{max(seconds.values()):.0f} s, {max(jobs, key=seconds.get).name}", ""
    shares = [seconds[job] / 60 / minutes_to_ask_for(vars(job), attempt=1) for job in jobs]
    yield "A job's time ÷ its request: median, most", "{:.2f}, {:.2f}".format(*np.quantile(shares, [0.5, 1])), "≤ 1"
    yield "The longest request", f"{max(minutes_to_ask_for(vars(job), attempt=1) for job in jobs)} min", "≤ 60 min"
