"""What release 0.2 stored for a small study still opens. ``results.zip`` has the Parquet files that its run left."""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

from riskbounds.reporting.artifact.compare import compare
from riskbounds.stages.storage import store

from project import STAGES, overlaid, run_here

STORED = Path(__file__).with_name("0.2")


@pytest.fixture
def results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.unpack_archive(STORED / "results.zip")
    return Path("results")


def test_its_tables_open_whole(results):
    table = store.read_table("results/verdicts.parquet", "verdicts").to_pandas()
    pd.testing.assert_frame_equal(table, pd.read_parquet("results/verdicts.parquet"))
    assert list(table["complement"]) == [True] * 4 + [False] and list(table["left"][:2]) == [0.25, 0.5]
    for stage in STAGES:
        (path,) = results.glob(f"{stage}/*/*.parquet")
        assert store.read_table(str(path), stage).equals(pq.read_table(path))


def test_a_run_in_its_folder_gives_the_same_numbers_and_leaves_no_row_twice(results):
    old = {name: pd.read_parquet(results / name) for name in (*STAGES, "verdicts.parquet")}
    run_here("report", **overlaid(STORED / "study.yaml", replicates=4))
    for stage in STAGES:
        new = pd.read_parquet(results / stage)
        assert len(new) == len(old[stage]) * 4 // 3
        if stage != "selection":  # whose oracle model follows from all the replicates
            pd.testing.assert_frame_equal(new.query("replicate < 3")[old[stage].columns], old[stage])
    tables = (old["verdicts.parquet"], pd.read_parquet(results / "verdicts.parquet"))
    before, after = (table.query("claim == 'no_free_lunch'") for table in tables)
    names = ["n", "case", "left", "relation", "right", "verdict"]
    pd.testing.assert_frame_equal(after[names], before[names])
    assert list(after["trivial"]) == list(1 - before["trivial"]) and "complement" not in after


def test_its_unpacked_artifact_verifies(tmp_path):
    shutil.unpack_archive(STORED / "artifact.zip", tmp_path)
    command = [Path(sys.executable).with_name("riskbounds"), "run", "verify", "--cores", "1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "Verified" in done.stdout, done.stdout + done.stderr


def test_a_small_side_in_format_1_is_compared_to_all_its_digits(tmp_path):
    for name, side in {"a.csv": 1e-22, "b.csv": 2e-22}.items():
        (tmp_path / name).write_text(f"lhs,complement\n{side},False\n")
    assert not compare(tmp_path / "a.csv", tmp_path / "b.csv").agrees
