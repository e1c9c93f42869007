"""Which jobs a config gives, and that no result depends on its batches."""

import re
from pathlib import Path

import pandas as pd
import pytest

from riskbounds.stages.planning.plan import Plan
from riskbounds.stages.planning.requests import minutes_to_ask_for
from riskbounds.stages.storage import samples

from project import ROOT, STAGES, TABLE, TINY, jobs_of, kinds, overlaid, run_here

STEPS, CLINIC = TINY["experiments"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    TABLE.to_csv(tmp_path / "my table.csv", index=False)
    monkeypatch.chdir(tmp_path)


def test_the_default_run_has_few_jobs_and_a_claim_waits_only_for_the_stages_that_it_reads():
    plan = Plan(overlaid(ROOT / "config/config.yaml"))
    assert len(jobs_of(plan, "report")) <= 250
    waits = {name: kinds(job.name for job in jobs_of(plan, name)) for name in plan.config.claims}
    stages = {name: own & {"erm", "penalty", "certificate"} for name, own in waits.items()}
    assert (stages["berry_esseen"], stages["erm_deviation"]) == (set(), {"erm"})
    assert (stages["rademacher_variance"], stages["certificates"]) == ({"penalty"}, {"certificate"})


def test_every_request_of_the_paper_fits_a_partition_of_one_hour():
    jobs = Plan(overlaid(ROOT / "config/paper.yaml", memory_gb=64)).jobs.values()
    assert max(minutes_to_ask_for(vars(job), attempt=1) for job in jobs) <= 30
    assert max(minutes_to_ask_for(vars(job), attempt=3) for job in jobs) <= 60


def test_batches_and_row_groups_change_no_row(tmp_path, monkeypatch):
    trees = CLINIC | {"family": "trees", "n": [20, 40], "rules": ["holdout", "tight"]}
    config = {"experiments": [STEPS | {"rules": "calibrated"}, trees], "replicates": 7, "claims": ["symmetrization"]}
    found = []
    for name, batch, group in [("whole", 7, 7), ("split", 3, 2)]:
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        TABLE.to_csv("my table.csv", index=False)
        monkeypatch.setattr("riskbounds.stages.data.group_size", lambda *_, size=group: size)
        run_here("verdicts", **config, checks={}, batch=batch)
        tables = [pd.read_parquet(f"results/{stage}").map(str) for stage in (*STAGES[1:], "verdicts.parquet")]
        found.append([table.sort_values(list(table), ignore_index=True) for table in tables])
    assert len(list(Path("results/choice").rglob("*.parquet"))) == 6
    assert [len(group) for group in samples.read_samples("results/data/clinic/batch1.parquet", 20, 3, 6)] == [2, 1]
    for whole, split in zip(*found, strict=True):
        pd.testing.assert_frame_equal(whole, split)


def test_the_folder_of_samples_is_read_with_every_feature():
    board = {"population": "wide", "family": "boxes", "n": 5}
    run_here("data", populations=TINY["populations"] | {"wide": {"kind": "checkerboard"}}, experiments=[STEPS, board])
    whole = pd.read_parquet("results/data")
    assert whole.query("population == 'wide'").reset_index(drop=True).equals(pd.read_parquet("results/data/wide"))
    assert whole.query("population == 'steps'")["x2"].isna().sum() == 6 * 400
    run_here("data")
    assert "x2" not in pd.read_parquet("results/data")


def test_a_size_for_one_family_refits_no_other():
    other = STEPS | {"family": "thresholds", "n": 20}
    run_here("selection", experiments=[STEPS, other])
    done = run_here("selection", experiments=[STEPS, other | {"n": [10, 20], "replicates": 8}])
    assert {name.split("/")[2].partition(".")[0] for name in done} == {"batch0", "thresholds"}


def test_the_readmes_picture_names_rules_that_exist():
    text = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
    shown = re.findall(r"<br/>(\w+)", (ROOT / "docs/rulegraph.dot").read_text())
    assert shown and set(shown) <= set(re.findall(r"rule (\w+):", text))
