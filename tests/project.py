"""A working directory with a tiny config, in which the tests run the real workflow."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pandas as pd
import yaml

from riskbounds.stages import __main__ as runner
from riskbounds.stages.config import files as config_files
from riskbounds.stages.planning.job import with_upstream
from riskbounds.stages.planning.plan import Plan
from riskbounds.stages.running.folder import STAGES as SWEPT
from riskbounds.stages.running.folder import Folder

ROOT = Path(__file__).parents[1]
STAGES = ("data", "erm", "penalty", "selection")
DOCUMENTS = ("gate/", "inputs/", "paper_tables", "report", "artifact")
BREAKS, ETA = [0.25, 0.5, 0.8], [0.0, 0.9, 0.05, 1.0]
TABLE = pd.DataFrame({"größe $^$": [1, 1, 2, 3, 3, 4, 5, 6, 6, 6, 7, 8], "ill": list("nyynnnyyynny")})
TINY = {
    "replicates": 6,
    "draws": 400,
    "claims": ["rademacher_oracle", "vc_oracle"],
    "checks": {"rademacher_oracle": [], "vc_oracle": []},
    "strict": False,
    "hunts": [],
    "proofs": [],
    "quantities": [],
    "populations": {
        "steps": {"kind": "line", "breaks": BREAKS, "noise": [0, 0.1, 0.05, 0]},
        "clinic": {"kind": "table", "path": "my table.csv", "target": "ill"},
    },
    "experiments": [
        {"population": "steps", "family": {"name": "intervals", "max_k": 4}, "n": [400]},
        {"population": "clinic", "family": "intervals", "n": [10]},
    ],
}


def full_config(**changes):
    return yaml.safe_load((ROOT / "config/config.yaml").read_text()) | TINY | changes


def overlaid(path, **changes):
    """The default config under a file's, as with --configfile."""
    defaults, study = map(config_files.read, (ROOT / "config/config.yaml", path))
    return config_files.over_defaults(defaults, study)[0] | changes


def jobs_of(plan, target):
    return with_upstream(plan.target(target))


def digests(config, target="figures"):
    return {(job.name, job.digest) for job in jobs_of(Plan(config), target) if job.kind != "gate"}


def kinds(names):
    return {(name if isinstance(name, str) else name[0]).partition("/")[0] for name in names}


def results_with_extension(folder, extension, target, study):
    """Run a study in this folder, with the extension as mine.py."""
    (folder / "mine.py").write_text(extension)
    with chdir(folder):
        run_here(target, **study)
    return folder / "results"


def run_here(target, **changes):
    """Bring a target up to date in this process and folder, which spares the start of Snakemake and of each job.

    Returns the arguments of each job that computed something, by its name.
    """
    jobs, done = jobs_of(plan := Plan(full_config(**changes)), target), {}
    folder = Folder(plan.jobs.values(), real=True)
    for kind in [""] if target in ("figures", "report", "artifact") else SWEPT & {job.kind for job in jobs}:
        folder.remove_others(kind)
    outdated = set()
    for job in jobs:
        if job in folder.causes or outdated.intersection(job.upstream):
            outdated.add(job)
            if runner.run_and_record(json.loads(Path(job.settings_file).read_bytes())):
                done[job.name] = job.arguments
    return done


class Project:
    def __init__(self, folder, like=None, name="un café à deux"):
        self.folder, self.env = folder / name, dict(os.environ)
        if like:  # without Snakemake's records, and without the cache
            shutil.copytree(like.folder, self.folder, ignore=shutil.ignore_patterns(".snakemake", "cache"))
        else:
            self.folder.mkdir(exist_ok=True)
            if not (table := self.folder / "my table.csv").exists():
                TABLE.to_csv(table, index=False)

    def command(self, *arguments, cores=2, **changes):
        config = self.folder / "tiny.yaml"
        config.write_text(yaml.safe_dump(TINY | changes))
        command = [sys.executable, "-m", "snakemake", "--cores", str(cores), *arguments]
        return [*command, "--directory", str(self.folder), "--configfile", str(config)]

    def snakemake(self, *arguments, **changes):
        command = self.command(*arguments, **changes)
        return subprocess.run(command, cwd=ROOT, env=self.env, capture_output=True, text=True, check=False)

    def run(self, *arguments, **changes):
        done = self.snakemake(*arguments, **changes)
        assert done.returncode == 0, done.stdout + done.stderr
        return self.computed()

    def computed(self):
        """The jobs that computed something. A run links every earlier record into the cache, so theirs stand out."""
        records = self.folder / "results/records"
        new = (path.relative_to(records).as_posix() for path in records.rglob("*.json") if path.stat().st_nlink == 1)
        return sorted(name.removesuffix(".json") for name in new if not name.startswith(DOCUMENTS))

    def here(self, target, **changes):
        """The same without Snakemake."""
        self.command(**changes)
        with chdir(self.folder):
            return sorted(name for name in run_here(target, **overlaid("tiny.yaml")) if not name.startswith(DOCUMENTS))

    def edit(self, module, addition):
        """From now on, run a copy of the package with something added to one file."""
        copy = self.folder / "source"
        if not copy.exists():
            shutil.copytree(ROOT / "src/riskbounds", copy / "riskbounds")
        self.env["PYTHONPATH"] = str(copy)
        with (copy / "riskbounds" / module).open("a") as file:
            file.write(addition)

    def disturb(self):
        """From now on, run in another time zone and locale, with other hashes and a stray style."""
        style = "font.size: 20\nfont.family: serif\nsavefig.bbox: tight\nfigure.dpi: 50\npdf.compression: 0\n"
        (self.folder / "matplotlibrc").write_text(style + "mathtext.default: bf\naxes.formatter.use_locale: True\n")
        self.env |= {"TZ": "ABC-14", "LC_ALL": "C", "PYTHONHASHSEED": "7", "SOURCE_DATE_EPOCH": "1000000000"}

    def table(self, stage, population):
        return pd.read_parquet(self.folder / "results" / stage / population)

    def figure(self, name):
        return pd.read_csv(self.folder / "results/figures" / f"{name}.csv")

    def files(self, read=Path.read_bytes):
        results = self.folder / "results"
        found = (path for stage in (*STAGES, "figures") for path in (results / stage).rglob("*.*"))
        return {path.relative_to(results).as_posix(): read(path) for path in found}

    def everything(self):
        """All that a run shows, hidden files included."""
        results = self.folder / "results"
        found = {path.relative_to(results): path for path in results.rglob("*") if path.is_file()}
        private = ("cache", "settings", "records", "gate", "logs", "benchmarks", ".lock")
        return {name.as_posix(): path.read_bytes() for name, path in found.items() if name.parts[0] not in private}
