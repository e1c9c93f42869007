"""The quick and the default run from nothing, compilation included, in scratch folders.

With --against, another checkout's runs take turns with these, under this interpreter, and the ratios are printed.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from timing import Rows, makespan

ROOT = Path(__file__).parents[1]
CONFIGS = {"quick": "`quick.yaml`", "config": "The default run", "atlas": "`atlas.yaml`"}
USUAL = ("quick", "config")
EMPTY_JOBS = """
import sys
rule all:
    input: expand("{job}.done", job=range(config["count"] - 1))
rule empty:
    output: touch("{job}.done")
    shell: "{sys.executable:q} -c 'import numpy, pyarrow.parquet'"
"""


class Run(NamedTuple):
    wall: float
    processor: float
    jobs: int
    lines: int
    memory: float
    """Of the largest process, in GB."""
    disk: float
    on_eight: float
    """The wall time on 8 cores, from the jobs' times. These are true only if no core was shared."""


FIGURES = [
    ("wall time", "{:.0f} s", ""),
    ("processor time", "{:.0f} s", ""),
    ("jobs", "{:,}", "≤ 250"),
    ("lines of output", "{:,}", "≤ 100"),
    ("largest job", "{:.2f} GB", "≤ 1 GB"),
    ("disk", "{:.2f} GB", "≤ 0.5 GB"),
    ("scheduled on 8 cores", "{:.0f} s", ""),
]
"""For each field of a run: its name, its format, and its target."""


def scheduled(folder: Path, cores: int) -> float:
    """From the graph in Snakemake's log, and each job's benchmark."""
    log = "".join(path.read_text() for path in folder.glob(".snakemake/log/*"))
    blocks = (dict(re.findall(r"    (\w+): (.*)", block)) for block in re.findall(r"rule \w+:\n((?:    .*\n)+)", log))
    jobs = {job["benchmark"]: job for job in blocks if "benchmark" in job}
    maker = {path: name for name, job in jobs.items() for path in job["output"].split(", ")}
    needs = {
        name: {maker[one] for one in job.get("input", "").split(", ") if one in maker} for name, job in jobs.items()
    }
    seconds = {name: float((folder / name).read_text().splitlines()[1].split()[0]) for name in jobs}
    return makespan(needs, seconds, cores, {name: float(job.get("priority", 0)) for name, job in jobs.items()})


def snakemake(checkout: Path, config: str, scratch: Path, cores: int) -> Run:
    folder, output = scratch / "run", scratch / "output"
    command = [sys.executable, "-m", "snakemake", "--cores", str(cores), "--directory", str(folder)]
    command += ["--configfile", str(checkout / f"config/{config}.yaml")]
    env = os.environ | {"NUMBA_CACHE_DIR": str(scratch / "numba"), "PYTHONPATH": str(checkout / "src")}
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # it would tax each job, and so favour the run with fewer
    with output.open("wb") as file:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=checkout, env=env, stdout=file, stderr=file)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
    if status:
        sys.exit(f"{output.read_text()[-3000:]}\nThe run of {config}.yaml in {checkout} failed.")
    return Run(
        wall,
        usage.ru_utime + usage.ru_stime,
        sum(log.read_text().count("Finished job") for log in folder.glob(".snakemake/log/*")),
        len(output.read_bytes().splitlines()),
        usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9,
        sum({path.lstat().st_ino: path.lstat().st_size for path in folder.rglob("*")}.values()) / 1e9,
        scheduled(folder, 8),
    )


def empty_jobs(count: int, cores: int) -> float:
    """The wall time of a workflow with so many jobs, each of which only imports NumPy and the reader of Parquet."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Snakefile").write_text(EMPTY_JOBS)
        command = [sys.executable, "-m", "snakemake", "--cores", str(cores), "--config", f"count={count}"]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        return time.perf_counter() - start


def measure(
    against: Path | None = None, configs: tuple[str, ...] = USUAL, cores: int = 2, keep: Path | None = None
) -> Rows:
    for config in configs:
        name = CONFIGS[config]
        with tempfile.TemporaryDirectory() as scratch:
            theirs = against and snakemake(against.resolve(), config, Path(scratch), cores)
        with tempfile.TemporaryDirectory() as scratch:
            ours, idle = (snakemake(ROOT, config, Path(scratch), cores) for _ in range(2))
            if keep:
                shutil.move(Path(scratch, "run"), keep / config)
        for i, (what, form, target) in enumerate(FIGURES):
            other = f", against {form.format(theirs[i])}: {ours[i] / theirs[i]:.2f}×" if theirs else ""
            yield (
                f"{name}: {what}",
                form.format(ours[i]) + other,
                target * (config != "atlas" or what == "largest job"),
            )
        yield f"{name}: as many jobs that do nothing", f"{empty_jobs(ours.jobs, cores):.0f} s", ""
        yield f"{name}: a rerun with nothing to do", f"{idle.wall:.1f} s", "≤ 5 s"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="the folder of another release")
    parser.add_argument("--configs", nargs="+", choices=list(CONFIGS), default=USUAL)
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to leave the results of each config")
    given = parser.parse_args()
    if given.against and not (given.against / "Snakefile").is_file():
        parser.error(f"{given.against} is no checkout: it has no Snakefile")
    print("| What | Measured | Target |\n|---|---|---|")
    for row in measure(given.against, tuple(given.configs), given.cores, given.keep):
        print(f"| {' | '.join(row)} |", flush=True)
