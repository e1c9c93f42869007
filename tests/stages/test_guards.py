"""A second run, a dry run, and other ways into the workflow."""

import fcntl
import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
import yaml

from riskbounds.stages.planning.plan import Plan
from riskbounds.stages.running.lock import lock_folder
from riskbounds.support.files import Failure

from project import ROOT, TINY, jobs_of, overlaid

FIT = "results/erm/steps/intervals-max_k-4.batch0.parquet"


def test_a_second_run_is_refused(project):
    before, settings = project.everything(), (project.folder / "results/settings/report.json").read_bytes()
    with (project.folder / "results/.lock").open("w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)
        done = project.snakemake(seed=1)
    assert done.returncode != 0 and "another run is working in this folder" in done.stderr.splitlines()[-1]
    assert (project.folder / "results/settings/report.json").read_bytes() == settings and project.everything() == before


def test_the_command_runs_in_the_current_folder_and_a_script_runs_by_hand(project):
    options = {"cwd": project.folder, "capture_output": True, "text": True}
    before = (fit := project.folder / FIT).read_bytes()
    fit.unlink()
    # A profile of the folder's own, and the lock that a killed run would leave under it.
    for path, text in {
        "profiles/default/config.yaml": "printshellcmds: true",
        ".snakemake/locks/0.output.lock": FIT,
    }.items():
        (project.folder / path).parent.mkdir(parents=True)
        (project.folder / path).write_text(text)
    command = [Path(sys.executable).with_name("riskbounds"), "run", "--configfile", "tiny.yaml", FIT]
    done = subprocess.run(command, **options)
    assert done.returncode == 0 and fit.read_bytes() == before, done.stderr
    (printed,) = re.findall(r"^Shell command: (.*-m riskbounds.stages .*)", done.stderr, re.M)
    (project.folder / "results/data/steps/batch0.parquet").rename(project.folder / "samples.parquet")
    by_hand = printed.replace(f"--output {FIT}", "--output fits.parquet")
    subprocess.run(by_hand.replace("results/data/steps/batch0", "samples"), shell=True, check=True, **options)
    assert (project.folder / "fits.parquet").read_bytes() == before
    assert "fits.parquet" not in (project.folder / FIT.replace("erm", "records/erm")).with_suffix(".json").read_text()


def test_a_paper_takes_a_figure_from_the_module_and_the_manual_adds_a_stage(project):
    rule, script = re.findall(r"```python\n(.*?)```", (ROOT / "docs/workflow.md").read_text(), re.S)
    (project.folder / "overfit.py").write_text(script)
    study, paper = TINY | {"level": 0.01}, "input: 'results/figures/vc_oracle.csv'\n    output: 'paper.csv'"
    (project.folder / "outer.smk").write_text(
        f"module bounds:\n    snakefile: {str(ROOT / 'workflow/Snakefile')!r}\n    config: {study!r}\n\n"
        f"use rule * from bounds as bounds_*\n\n{rule}\n"
        f"rule paper:\n    {paper}\n    shell: 'cp {{input}} {{output}}'\n"
    )
    (project.folder / "paper.csv").write_text("at the earlier level")
    own = "results/overfit/steps/intervals-max_k-4.batch0.csv"
    command, env = [*project.command()[:5], "-s", "outer.smk", "paper", own], project.env.copy()
    env["PATH"] = f"{Path(sys.executable).parent}:{env['PATH']}"
    done = subprocess.run(command, cwd=project.folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert pd.read_csv(project.folder / "paper.csv")["level"].max() == pytest.approx(0.01 / 4)
    fits = project.table("erm", "steps").query("k == 4")
    assert pd.read_csv(project.folder / own)["gap"].iloc[-1] == pytest.approx(
        (fits["risk"] - fits["train_error"]).mean()
    )


def test_each_job_has_a_log_and_a_benchmark(finished):
    def names(folder, suffix):
        return {path.relative_to(folder).with_suffix("") for path in folder.rglob(f"*.{suffix}")}

    results = finished.folder / "results"
    assert names(results / "logs", "log") == names(results / "benchmarks", "tsv") == names(results / "records", "json")


def test_the_conda_environment_has_the_locked_versions():
    pins = yaml.safe_load((ROOT / "workflow/envs/jobs.yaml").read_text())["dependencies"][-1]["pip"]
    assert set(pins) <= set((ROOT / "requirements.lock").read_text().split())


def test_a_dry_run_says_which_files_and_why_and_writes_nothing(project):
    def state():
        return {path: path.stat().st_mtime_ns for path in (project.folder / "results").rglob("*")}

    before, said = state(), project.snakemake("selection", "--dry-run", draws=50).stdout
    assert set(re.findall(r"^    output: results/(\w+)", said, re.M)) == {"penalty", "selection"}
    assert "results/penalty/clinic/intervals.batch0.parquet is out of date: draws changed" in said
    assert state() == before


def test_the_rules_declare_every_file_that_the_scripts_read_and_write(tmp_path):
    command = [sys.executable, "-m", "snakemake", "artifact", "--dry-run", "--directory", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    declared = {
        tuple(outputs.split(", ")): {path for path in inputs.split(", ") if path.startswith("results/")}
        for inputs, outputs in re.findall(r"^    input: (.*)\n    output: (.*)", done.stdout, re.M)
    }
    with chdir(tmp_path):
        jobs = jobs_of(Plan(overlaid(ROOT / "config/config.yaml")), "artifact")
    assert declared == {tuple(job.outputs): set(job.inputs) for job in jobs}


def test_the_live_slurm_jobs_of_a_killed_run_are_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    lock_folder("killed")
    (draft := Path("results/.riskbounds-1.table.part")).touch()
    with pytest.raises(Failure, match="squeue cannot tell whether its jobs named killed"):
        lock_folder("")
    (squeue := tmp_path / "squeue").write_text("#!/bin/sh\necho 40 other; echo 41 killed_1; echo 42 killed_1\n")
    squeue.chmod(0o755)
    with pytest.raises(Failure, match=r"the Slurm jobs 41, 42 .* scancel --name killed_1"):
        lock_folder("")
    assert draft.exists()
    squeue.write_text("#!/bin/sh\necho 40 other\n")
    lock_folder("")
    assert not draft.exists()
