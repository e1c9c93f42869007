"""The examples of release 0.3 still run, and what it stored for a small study still opens.

``results.zip`` has the tables and records of that study's run.
"""

import doctest
import shutil
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

from riskbounds.stages import verify
from riskbounds.stages.storage import store

from project import overlaid, run_here

STORED = Path(__file__).with_name("0.3")
STAGE_OF_TABLE = {
    "results/proofs.parquet": "proofs",
    "results/proofs/symmetrization.parquet": "proofs",
    "results/evaluate/error.parquet": "quantities",
    "results/worst/error.parquet": "quantities",
    "results/minimax/error.parquet": "quantities",
}


@pytest.fixture(autouse=True)
def results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.unpack_archive(STORED / "results.zip")


@pytest.mark.parametrize(("path", "stage"), STAGE_OF_TABLE.items())
def test_its_proofs_and_quantities_open_whole_and_are_not_rechecked(path, stage):
    stored, table = pq.read_table(path), store.read_table(path, stage)
    assert stored.schema.metadata[b"riskbounds.format_version"] == b"3"
    assert table.select(stored.column_names).equals(stored)
    newer = table.drop_columns([*stored.column_names, "rechecked", "recheck_note"])
    assert all(column.null_count == len(table) for column in newer.columns)
    assert set(table["rechecked"].to_pylist()) == {False}
    assert all("no proof files" in note for note in table["recheck_note"].to_pylist())
    assert store.read_table(path, stage, ["rechecked", "n"]).equals(table.select(["rechecked", "n"]))


def test_its_verdicts_open_as_they_are():
    assert store.read_table("results/verdicts.parquet", "verdicts").equals(pq.read_table("results/verdicts.parquet"))


def test_a_run_in_its_folder_rechecks_the_same_results():
    old = {path: store.read_table(path, stage) for path, stage in STAGE_OF_TABLE.items()}
    run_here("figures", **overlaid(STORED / "study.yaml"))
    for path, stage in STAGE_OF_TABLE.items():
        new = store.read_table(path, stage)
        assert new.schema.equals(old[path].schema)
        assert set(new["rechecked"].to_pylist()) == {"evaluate" not in path}
        column = "verdict" if stage == "proofs" else "value"
        pd.testing.assert_series_equal(new[column].to_pandas(), old[path][column].to_pandas(), rtol=2e-3)


def test_its_artifact_verifies(capsys):
    shutil.copy(STORED / "artifact.zip", "results")
    verify.run(cores=1)
    assert "Verified" in capsys.readouterr().out


def test_its_examples_at_the_prompt_print_the_same():
    failed, attempted = doctest.testfile(str(STORED / "examples.txt"), module_relative=False, encoding="utf-8")
    assert not failed and attempted > 50
