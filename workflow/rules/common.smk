# Reads the config, plans the jobs, and lets each rule look up its own. docs/workflow.md explains how results stay fresh.
import atexit
import gc
import json
import logging
import os
import re
import shlex
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from snakemake import benchmark as benchmarking
from snakemake.settings.types import DeploymentMethod
from snakemake.utils import available_cpu_count

from riskbounds.support.files import Failure
from riskbounds.reporting.artifact import CONFIG
from riskbounds.stages.config import files as config_files
from riskbounds.stages.planning import code
from riskbounds.stages.planning.requests import megabytes_to_ask_for, minutes_to_ask_for
from riskbounds.stages.running.console import Console
from riskbounds.stages.running.lock import lock_folder

ON_NODE = not workflow.is_main_process  # a cluster's job reads the workflow again, and needs only its settings file
CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
MOST_MEGABYTES = float("inf")
MOST_SPACING = 4  # of the readings for a benchmark, since fewer jobs may run than --cores allows
SHOWN = workflow.output_settings
console = Console(terse=not (SHOWN.verbose or SHOWN.debug_dag or SHOWN.quiet))
targets, reached = {}, set()  # the targets that were asked for, and the jobs on the way to them


class Planned:
    """The jobs of one rule. With a job's wildcards filled in, ``name`` is that of its settings and its log."""

    def __init__(self, name):
        self.name, self.log, self.benchmark = name, f"results/logs/{name}.log", f"results/benchmarks/{name}.tsv"
        self.requests = {
            "mem_mb": lambda wildcards, attempt: megabytes_to_ask_for(self._read(wildcards), attempt, MOST_MEGABYTES),
            "runtime": lambda wildcards, attempt: minutes_to_ask_for(self._read(wildcards), attempt),
        }

    def settings(self, wildcards):
        """It is newer than the job's outputs if, and only if, they are out of date."""
        if ON_NODE:
            return f"results/settings/{self.name.format(**wildcards)}.json"
        job = self._job(wildcards)
        if job not in reached and workflow.dryrun and job in folder().causes and Path(job.record).exists():
            logger.info(f"{job.output} is out of date: {folder().causes[job]}")
        if job in folder().causes:
            with in_one_line("Config error", Refused):
                plan.calls.rehearse(job)
        reached.add(job)
        if job.kind in STAGES:
            remove_other_studies(job.kind)
        return folder().settings[job] if job in folder().causes else ancient(folder().settings[job])

    def reads(self, pattern):
        """The files of this pattern that the config gives the job: none, one or many."""
        matches = re.compile(re.sub(r"\\\{\w+\\\}", "[^/]+", re.escape(pattern))).fullmatch
        return lambda wildcards: list(filter(matches, self._read(wildcards)["input"]))

    def inputs(self, wildcards):
        """All the results that the job waits for."""
        return self._read(wildcards)["input"]

    def sources(self, wildcards):
        """The user's own file, as the config names it."""
        return self._read(wildcards)["sources"]

    def _job(self, wildcards):
        if (name := self.name.format(**wildcards)) not in plan.jobs:
            stop(f"Error: this config has no job {name}. snakemake --summary lists its files.")
        return plan.jobs[name]

    def _read(self, wildcards):
        return json.loads(Path(self.settings(wildcards)).read_bytes()) if ON_NODE else self._job(wildcards).settings


def stage(arguments):
    """The command `python -m riskbounds.stages`, which runs the script that the first argument names."""
    python = shlex.join(code.interpreter(CONDA)).replace("{", "{{").replace("}", "}}")
    return " ".join([python, "--record --threads {threads}", arguments])


def target(name):
    """The files of a stage or of a claim."""

    def files(wildcards):
        with in_one_line("Config error", Refused):
            paths = [str(path) for job in plan.target(name) for path in job.outputs]
        targets[name] = None
        if name in ("figures", "report", "artifact"):
            remove_other_studies("")
        return paths

    return files


def artifact_if_asked_for(wildcards):
    """Nothing is built for `verify`, unless the same command asks for the artifact."""
    asked = {"artifact", "results/artifact.zip"}.intersection(workflow.dag_settings.targets)
    return ["results/artifact.zip"] * bool(asked)


def caption(figure):
    return "" if ON_NODE else caption_of(figure)


def one_of(*prefixes):
    """A wildcard's constraint: the rest of the name of each planned job that starts so."""
    if ON_NODE:
        return ".+"
    names = (name.partition("/")[2] for name in plan.jobs if name.startswith(prefixes))
    return "|".join(map(re.escape, names)) or "(?!)"


@contextmanager
def in_one_line(heading, *errors):
    try:
        yield
    except (Failure, *errors) as error:
        stop(f"{heading}: {error}")


def stop(message):
    atexit.unregister(console.close)
    sys.exit(message)


def read_config():
    """The defaults, then an unpacked artifact's own config, then the user's. `module` would skip a configfile directive."""
    shipped = config_files.read(CONFIG) if Path(CONFIG).exists() else {}
    files = [config_files.read(path) for path in workflow.overwrite_configfiles or []]  # Snakemake passes over mistakes
    layers = [*files, workflow.config_settings.config] if workflow.modifier.is_main_snakefile() else [config]
    defaults = config_files.read(workflow.source_path("../../config/config.yaml"))
    settings, notes = config_files.over_defaults(defaults, config_files.merged(shipped, config), [shipped, *layers])
    sys.stderr.writelines(f"{note}\n" for note in notes)
    return settings


def is_real_run():
    """Not known before the graph is built, since --dag and --summary read the workflow in the same way."""
    return bool(workflow.executor_plugin) and not (workflow.dryrun or workflow.touch)


@cache
def folder():
    """A real run takes the lock, and writes the settings files."""
    with in_one_line("Error"):
        if is_real_run():
            lock_folder(name_slurm_jobs(workflow.executor_settings))
            lift_rate_limit(workflow.scheduling_settings)
            space_out_benchmarks()
        return Folder(plan.jobs.values(), is_real_run(), is_forced)


def before(command, prepare):
    """Snakemake knows its targets only after it has read the workflow, and has no handler for that moment."""
    method = getattr(workflow, command)

    def prepared(*arguments, **options):
        with in_one_line("Config error", Refused):
            prepare(*arguments, **options)
        return method(*arguments, **options)

    setattr(workflow, command, prepared)


def prepare_run(*arguments, **options):
    """Say what the config leaves out, and let a result that is asked for by its path or its rule end in a gate."""
    for line in plan.warnings():
        logger.warning(line)
    asked = workflow.dag_settings
    paths = {os.path.relpath(name) for name in asked.targets if not workflow.is_rule(name)}
    paths |= {path for name in asked.targets if workflow.is_rule(name) for path in workflow.get_rule(name).output}
    gates = plan.gate_for_files(set(map(str, paths)))
    if any(one.is_producer(gate) for gate in gates for one in workflow.rules):  # a module's user may leave the rule out
        asked.targets = {*asked.targets, *gates}


def prepare_deletion(only_temp=False, dryrun=False):
    """--delete-all-output would also delete a file of the user's that stands in a result's place."""
    if not (only_temp or dryrun):
        lock_folder("")
        keep_users_files(plan.jobs.values())


def name_slurm_jobs(slurm):
    """So that the next run can find them, if this one is killed."""
    if not hasattr(slurm, "jobname_prefix"):
        return ""
    slurm.jobname_prefix = f"{slurm.jobname_prefix or 'riskbounds'}-{digest(str(Path.cwd()))[:8]}"
    return slurm.jobname_prefix


def lift_rate_limit(scheduling):
    """Snakemake's default, 100 jobs a second, never binds on one machine. Yet each finished job would leave a timer that
    schedules all waiting jobs again every second, which takes a fifth of the default run's processor time."""
    limit = scheduling.max_jobs_per_timespan
    if workflow.local_exec and limit and (limit.max_jobs, limit.timespan) == (100, 1):
        scheduling.max_jobs_per_timespan = None


def space_out_benchmarks():
    """Snakemake reads each job's memory twice a second. Where more jobs run than there are cores, each takes longer,
    and so is read less often: still twice for each second of its own work."""
    if workflow.local_exec and workflow.resource_settings.cores:
        jobs_per_core = workflow.resource_settings.cores / available_cpu_count()
        benchmarking.BENCHMARK_INTERVAL_SHORT = 0.5 * min(max(jobs_per_core, 1), MOST_SPACING)


def is_forced(job):
    """Such a job must compute, and not take its result from the cache."""
    asked = workflow.dag_settings
    names = {*asked.forcerun, *(asked.targets if asked.forcetargets else ())}
    by_rule = any(one.name in names and one.is_producer(job.output) for one in workflow.rules)
    return asked.forceall or by_rule or not {os.path.relpath(name) for name in names}.isdisjoint(job.outputs)


@cache
def remove_other_studies(kind):
    if is_real_run():
        with in_one_line("Error"):
            folder().remove_others(kind)


def remove_outdated_tables():
    if reached and is_real_run():
        folder().remove_outdated({job.kind for job in reached})


def last_words(here):
    """Snakemake has left the working directory by now."""
    page = plan.jobs["report"]
    if reached and page not in reached and page in folder().causes and (here / page.output).exists():
        yield "Note: the report, and other files that this target does not make, are out of date."
    for words, path in map(whereabouts, targets or ["report"] * (page in reached)):
        if (here / path).exists():
            yield f"{words} {here / path}"


def shorten_output():
    for handler in logger.handlers:
        if isinstance(handler, logging.StreamHandler) and not isinstance(handler, logging.FileHandler):
            handler.addFilter(console)
    atexit.register(console.close, last_words(Path.cwd()))


if not ON_NODE:
    gc.set_threshold(100_000)  # the imports and the plan make many objects, and no garbage
    atexit.register(gc.freeze)  # or the last collection would go through all of them
    from riskbounds.support.options import Refused
    from riskbounds.stages.planning.figures import caption_of
    from riskbounds.stages.planning.job import digest
    from riskbounds.stages.planning.plan import Plan, whereabouts
    from riskbounds.stages.running.folder import STAGES, Folder, keep_users_files

    if CONDA:
        pins = config_files.read(workflow.source_path("../envs/jobs.yaml"))["dependencies"][-1]["pip"]
        code.PINNED.update(pin.split("==") for pin in pins)
    with in_one_line("Config error", Refused):
        plan = Plan(read_config())
    MOST_MEGABYTES = plan.megabytes
    before("execute", prepare_run)
    before("delete_output", prepare_deletion)
    if workflow.modifier.is_main_snakefile() and not SHOWN.dryrun:
        shorten_output()
    if "mem_mb" not in workflow.global_resources:  # jobs that fit one by one must also fit side by side
        workflow.register_resource("mem_mb", plan.megabytes)
