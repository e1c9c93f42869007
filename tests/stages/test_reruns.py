"""What the real workflow runs again. Each test starts from a copy without Snakemake's records."""

import os
import re
import shlex
import shutil
import time

import pytest

from riskbounds.stages.planning import code

from project import ROOT, TABLE, TINY, Project, digests, full_config, kinds

STEPS, CLINIC = TINY["experiments"]
FITS = ["erm/clinic/intervals.batch0", "erm/steps/intervals-max_k-4.batch0"]


def modified(path):
    return path.stat().st_mtime_ns


def test_nothing_to_do(project):
    done = project.snakemake()
    assert done.stderr.splitlines()[-2:] == [
        "Nothing to be done.",
        f"The report is {project.folder}/results/report.html",
    ]


def test_the_readme_forces_one_stage_and_one_fit(project):
    stage, fit = re.findall(r"^snakemake --cores 8 (.*--force[^#\n]*)", (ROOT / "README.md").read_text(), re.M)
    before = project.files()
    assert project.run(*shlex.split(stage)) == FITS
    assert project.run(*shlex.split(fit.replace("one_interval", "clinic"))) == FITS[:1]
    assert project.files() == before and project.here("report") == []


def test_a_new_seed_and_back_whatever_the_files_ages(project):
    before, ahead = project.everything(), time.time() + 3600
    for path in (project.folder / "results/data").rglob("*.parquet"):
        os.utime(path, (ahead, ahead))
    done = project.snakemake("data", seed=1)
    assert "Note: the report, and other files that this target does not make, are out of date." in done.stderr
    changed = {name for name, content in project.everything().items() if content != before[name]}
    assert changed == {"data/clinic/batch0.parquet", "data/steps/batch0.parquet"}
    shutil.rmtree(project.folder / ".snakemake")
    assert project.run() == []
    assert project.everything() == before


def test_another_study_takes_the_folders_and_destroys_nothing(project):
    mine = ["mine/.video.mp4.part", "erm/steps/n5.r0-1.parquet", "figures/vc_oracle.png", "figures/mine.pdf"]
    before = project.everything()
    for path in (project.folder / "results" / name for name in mine):
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    (draft := project.folder / "results/.riskbounds-1.report.html.part").write_text("ours")
    project.run(claims=[], experiments=[])
    left = project.everything()
    assert all(left[name] == b"mine" for name in mine) and not draft.exists()
    assert not [name for name in left.keys() - mine if re.search("verdicts.parquet|oracle|srm|batch", name)]

    assert project.here("report") == ["figures/vc_oracle"]
    assert project.everything() == dict.fromkeys(mine, b"mine") | before
    (kept,) = (project.folder / "results/cache/figures").glob("*.vc_oracle.png")
    assert kept.read_text() == "mine"


def test_a_table_counts_by_its_content(project):
    TABLE.assign(unused=0).to_csv(project.folder / "renamed.csv", index=False, sep=";")
    clinic = {"kind": "table", "path": "renamed.csv", "target": "ill", "features": [TABLE.columns[0]]}
    assert project.here("report", populations=TINY["populations"] | {"clinic": clinic}) == ["rows/clinic"]
    TABLE[:-1].to_csv(project.folder / "my table.csv", index=False)
    assert project.here("erm") == ["data/clinic/batch0", FITS[0], "rows/clinic"]
    assert project.table("erm", "clinic")["bayes_risk"][0] == 2 / 11


def test_restyling_refits_nothing(project):
    before = project.files()
    project.edit("reporting/figures/srm.py", "\nRED = 'black'\n")
    assert project.run("figures") == ["figures/srm"]
    changed = {name for name, content in project.files().items() if content != before[name]}
    assert changed == {"figures/srm.pdf", "figures/srm.png"}


@pytest.mark.parametrize(
    ("module", "stages"),
    [
        ("selection/penalties.py", {"penalty", "selection"}),
        ("statistics/deviations.py", {"erm", "selection"}),
        ("families/interval_kernels.py", {"erm", "penalty", "selection"}),
        ("lecture/oracle.py", set()),
        ("formulas/printing.py", set()),
        ("reporting/words.py", set()),
    ],
)
def test_code_bears_on_the_stages_that_use_it(monkeypatch, module, stages):
    config = full_config(experiments=[STEPS], populations={"steps": TINY["populations"]["steps"]})
    before, real = digests(config), code._checksum

    def edited(path):
        return real(path) + "edited" * path.endswith(f"/riskbounds/{module}")

    edited.cache_clear = real.cache_clear
    monkeypatch.setattr(code, "_checksum", edited)
    changed = kinds(digests(config) - before)
    assert changed - {"verdicts", "summaries", "figures"} == stages and "figures" in changed


def test_a_failed_run_shows_its_cause_once_and_loses_nothing(project):
    before = project.everything()
    project.edit("stages/penalty.py", "\nraise RuntimeError('planted')\n")
    said = project.snakemake("penalty", seed=1).stderr
    said = re.sub(r"(\d of 5 jobs are done\.\n)+$", "", said)  # a job that was running may end after the failure
    assert said.count("RuntimeError: planted") == 1 and "The rule run_penalty failed" in said
    assert len(said.partition("Traceback")[0].splitlines()) < 10 and said.endswith("RuntimeError: planted\n")
    assert not list(project.folder.glob("results/penalty/*/*")), "those of the other seed must not stay"
    assert project.here("report") == [] and project.everything() == before


def test_a_file_that_is_deleted_or_damaged_comes_back_by_its_path(project):
    before, results = project.everything(), project.folder / "results"
    steps, clinic = (results / f"{name}.parquet" for name in FITS[::-1])
    (results / "paper/vc_oracle.1col.pdf").unlink()
    steps.write_bytes(clinic.read_bytes())
    assert project.run("results/paper/vc_oracle.1col.pdf") == [FITS[1], "figures/vc_oracle"]
    assert project.everything() == before


def test_a_damaged_file_in_the_cache_is_computed_again(project):
    before = project.files()
    project.here("data", seed=1)
    (kept,) = project.folder.glob("results/cache/data/steps/*")
    kept.write_bytes(kept.read_bytes()[:-1])
    assert project.here("data") == ["data/steps/batch0"] and project.files() == before


def test_results_do_not_depend_on_order_or_other_replicates(finished, tmp_path):
    other = Project(tmp_path)
    other.here("penalty", experiments=[CLINIC, STEPS | {"replicates": 201}])
    for stage in ("data", "penalty"):
        for population in ("steps", "clinic"):
            assert other.table(stage, population).query("replicate < 6").equals(finished.table(stage, population))


def test_a_bad_config_stops_with_one_line_and_touches_nothing(project):
    before = project.files(modified)
    done = project.snakemake(experiments=[STEPS | {"n": [0]}])
    greetings = ("Using workflow specific profile", "Config file ")
    lines = [line for line in (done.stdout + done.stderr).splitlines() if not line.startswith(greetings)]
    assert lines == ["Config error: experiments[0].n[0] = 0: must be greater than or equal to 1"]
    assert done.returncode != 0 and project.files(modified) == before
