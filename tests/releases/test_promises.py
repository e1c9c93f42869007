"""What users wrote for release 0.1 still runs, and what it stored still opens.

Its models are in ``tests/tables/classifier``.
"""

import doctest
import shutil
from pathlib import Path

import pandas as pd

from riskbounds.stages import verify
from riskbounds.stages.config.extensions import load_extensions
from riskbounds.stages.storage import store

from project import ROOT, overlaid, run_here

STORED = Path(__file__).with_name("0.1")


def test_its_examples_at_the_prompt_print_the_same():
    assert tuple(doctest.testfile(str(STORED / "examples.txt"), module_relative=False, encoding="utf-8")) == (0, 27)


def test_its_tutorial_still_refutes_the_conjecture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    try:
        run_here("hunt", **overlaid(STORED / "conjecture.yaml", extensions=[str(ROOT / "examples/conjecture.py")]))
    finally:
        load_extensions([])
    assert pd.read_parquet("results/hunts.parquet")["counterexample"].notna().tolist() == [True]


def test_its_artifact_verifies_and_the_tables_in_it_open(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("results").mkdir()
    shutil.copy(STORED / "artifact.zip", "results")
    verify.run(cores=1)
    assert "Verified" in capsys.readouterr().out
    shutil.unpack_archive("results/artifact.zip", "unpacked")
    verdicts = store.read_table("unpacked/results/verdicts.parquet", "verdicts").to_pandas()
    assert verdicts.query("variant == 'theorem'")["verdict"].tolist() == ["holds"] * 10
