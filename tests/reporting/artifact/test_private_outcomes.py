"""A result over all laws on the outcomes of a table tells nothing of its rows, unless the table is shared."""

import io
import re
from pathlib import Path
from zipfile import ZipFile

import pandas as pd

from project import run_here

SECRETS = ["71.2345", "83.4567"]
EXTENSION = """
import riskbounds as rb

@rb.statistic(range=(0, 100), symmetric=True)
def oldest(s):
    return s.X.max()

@rb.claim
def young(cell, *, limit=100):
    return cell.E(cell.of(oldest)) * cell.p[0] * cell.p[1] <= limit
"""
ON_THE_TABLE = {"population": "clinic", "family": "thresholds", "n": 2}
PRIVATE_FILES = {f"results/{name}.proof.json" for name in ("proofs/young", "worst/error", "minimax/error")}


def archive_of(tmp_path, monkeypatch, share):
    """The text of each file of the study. That of a Parquet file is compressed, so it is read as a table."""
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(EXTENSION)
    Path("clinic.csv").write_text(f"age,ill\n{SECRETS[0]},0\n{SECRETS[1]},1\n{SECRETS[1]},1\n")
    young = ON_THE_TABLE | {"claim": "young"}
    curves = {"name": "error", "worst": {"ERM": "mean_estimation_error"}, "minimax": {"Best": "family"}}
    run_here(
        "artifact",
        extensions=["mine.py"],
        experiments=[],
        claims=[],
        only_for_claims=[],
        populations={"clinic": {"kind": "table", "path": "clinic.csv", "target": "ill", "share": share}},
        proofs=[
            young,
            young | {"constants": {"limit": 1}},
            {"claim": "symmetrization", "family": {"name": "finite", "functions": [[0], [1]]}, "n": 2},
        ],
        quantities=[ON_THE_TABLE | curves],
    )
    texts = {}
    with ZipFile("results/artifact.zip") as archive:
        for name in archive.namelist():
            content = archive.read(name)
            if name.endswith(".parquet"):
                texts[name] = pd.read_parquet(io.BytesIO(content)).to_csv()
            else:
                texts[name] = content.decode(errors="replace")
    return texts


def telling(texts):
    return {name for name, text in texts.items() if any(secret in text for secret in SECRETS)}


def test_no_row_of_an_unshared_table_is_shipped(tmp_path, monkeypatch):
    texts = archive_of(tmp_path, monkeypatch, share=False)
    assert not telling(texts)
    assert {name for name in texts if name.endswith(".proof.json")} == {"results/proofs/symmetrization.proof.json"}
    assert all(f"The proof file `{name}` is left out" in texts["REFEREE.md"] for name in PRIVATE_FILES)
    assert "1 rechecked, and 0 could not" in texts["REFEREE.md"]
    assert re.search(r"the outcomes no\. 0, no\. 1[^<]* of data that is not shared", texts["results/report.html"])
    table = pd.read_parquet("results/proofs/young.parquet")
    assert table["verdict"].tolist() == ["proved", "refuted"] and table["rechecked"].all()


def test_a_shared_table_has_its_outcomes_named_and_its_proof_files_shipped(tmp_path, monkeypatch):
    texts = archive_of(tmp_path, monkeypatch, share=True)
    assert telling(texts) >= {*PRIVATE_FILES, "results/report.html", "results/proofs.parquet"}
    assert "is left out" not in texts["REFEREE.md"]
