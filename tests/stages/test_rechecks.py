"""Each search over all laws leaves a proof file, and the run says what the separate checker makes of it."""

import json
import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pyarrow.parquet as pq
import pytest

from riskbounds import recheck
from riskbounds.proofs import evidence
from riskbounds.reporting.artifact.compare import compare
from riskbounds.stages import verify
from riskbounds.stages.planning.plan import Plan
from riskbounds.support.files import Failure
from riskbounds.support.options import Refused

from project import Project, full_config, jobs_of, run_here

CONSTANTS = {"name": "finite", "functions": [[0], [1]]}
THRESHOLDS = {"name": "finite", "functions": [[0, 0], [0, 1], [1, 1]]}
PROOF = {"claim": "symmetrization", "label": "<i>two</i> constants", "family": CONSTANTS, "n": [2, 3]}
CONTROL = PROOF | {"n": 2, "constants": {"factor": 0.5}}
LEFT_OPEN = {"claim": "symmetrization", "label": "thresholds", "family": THRESHOLDS, "n": 6, "evaluations": 1}
CURVES = {"name": "error", "label": "Constants", "family": CONSTANTS, "n": [1, 2]}
STUDY = {
    "experiments": [],
    "claims": [],
    "checks": {},
    "only_for_claims": [],
    "populations": {"coin": {"kind": "points", "eta": [0.25]}},
    "proofs": [PROOF, CONTROL],
    "quantities": [
        CURVES | {"population": "coin", "evaluate": {"ERM": "mean_estimation_error"}},
        CURVES | {"worst": {"At worst": "mean_estimation_error"}, "minimax": {"Best": "family"}},
    ],
}
SEARCHES = ("proofs/symmetrization", "worst/error", "minimax/error")
FALSE_EVIDENCE = """

_honest_save = save


def save(results, path):
    '''The last result gets a law that refutes nothing, or a bracket that is far too high.'''
    *others, last = results
    falsehood = {"low": "5", "high": "6"} if "low" in last else {"law": ["1", "0"]}
    _honest_save([*others, last | falsehood], path)
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("rechecks")):
        run_here("artifact", **STUDY, blind=True)
    return folder / "results"


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def false_evidence(empty_folder, monkeypatch):
    namespace = {"save": evidence.save}
    exec(FALSE_EVIDENCE, namespace)
    monkeypatch.setattr(evidence, "save", namespace["save"])


def titles(path):
    return [result["title"] for result in json.loads(path.read_text())["results"]]


def referees_command(archive, folder):
    """Run it as the page gives it, by an interpreter that sees no installed package. Returns the page too."""
    with ZipFile(archive) as files:
        files.extractall(folder)
    page = (folder / "REFEREE.md").read_text()
    (arguments,) = re.findall(r"^python3 (.*)", page, re.M)
    command = ["sh", "-c", f'"$0" -I -S {arguments}', sys.executable]
    return page, subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("name", [*SEARCHES, "proofs"])
def test_every_row_is_rechecked(results, name):
    table = pd.read_parquet(results / f"{name}.parquet")
    assert table["rechecked"].dtype == bool and table["rechecked"].all()
    if name != "proofs":
        assert pd.read_csv(results / f"{name}.csv")["rechecked"].all()
        assert len(titles(results / f"{name}.proof.json")) == len(table)


def test_a_title_names_its_row(results):
    last = titles(results / "proofs/symmetrization.proof.json")[-1]
    assert last == "symmetrization, <i>two</i> constants, n = 2, factor = 0.5 (row 3)"
    assert titles(results / "worst/error.proof.json")[0] == "At worst, Constants, n = 1 (row 1)"


def test_values_under_one_law_have_the_same_columns_and_are_no_failure(results):
    values, brackets = (pq.read_table(results / f"{kind}/error.parquet") for kind in ("evaluate", "worst"))
    assert values.schema.equals(brackets.schema) and values["rechecked"].to_pylist() == [False, False]
    report = (results / "report.html").read_text()
    assert "The checker has confirmed these 4 brackets." in report
    assert "The checker has confirmed these 3 results." in report
    assert set(re.findall(r'data-name="rechecked">(.*?)<', report)) == {"", "yes"}


@pytest.mark.usefixtures("empty_folder")
def test_an_open_result_is_marked_with_its_reason_and_fails_nothing(capfd, tmp_path):
    run_here("artifact", **STUDY | {"proofs": [PROOF, LEFT_OPEN], "quantities": []})
    table = pd.read_parquet("results/proofs.parquet")
    assert table["verdict"].tolist() == ["proved", "proved", "open"]
    assert table["rechecked"].tolist() == [True, True, False]
    reason = table["recheck_note"][2]
    summary = capfd.readouterr().out
    assert "2 rechecked, and 1 could not be confirmed" in summary
    assert f"1 in results/proofs/symmetrization.parquet: {reason}" in summary
    report = Path("results/report.html").read_text()
    assert f"could not confirm 1 of these 3 results: {reason}." in report and f">no: {reason}<" in report
    page, done = referees_command("results/artifact.zip", tmp_path / "unpacked")
    assert done.returncode == 2 and "exit status should be 2" in page


@pytest.mark.usefixtures("empty_folder")
def test_the_checkers_words_on_a_bracket_reach_the_report_as_text(monkeypatch):
    doubt = recheck.Finding(recheck.UNCONFIRMED, "there is no rule for <b>my_function</b>", [])
    caveat = recheck.Finding(recheck.CONFIRMED, "some laws are left out", [])
    monkeypatch.setattr("riskbounds.stages.recheck.findings", lambda path: [doubt, caveat])
    run_here("report", **STUDY | {"proofs": [], "quantities": [CURVES | {"minimax": {"Best": "family"}}]})
    assert pd.read_parquet("results/minimax/error.parquet")["rechecked"].tolist() == [False, True]
    report = Path("results/report.html").read_text()
    assert "could not confirm 1 of these 2 brackets: there is no rule for &lt;b&gt;my_function" in report
    assert "It adds that some laws are left out." in report and "<b>my_function" not in report


@pytest.mark.usefixtures("false_evidence")
@pytest.mark.parametrize(
    ("target", "changes", "name", "title"),
    [
        ("proofs", {}, "proofs/symmetrization", "factor = 0.5 (row 3)"),
        ("quantities", {}, "worst/error", "At worst, Constants, n = 2 (row 2)"),
        ("report", {"proofs": [], "quantities": [CURVES | {"minimax": {"Best": "family"}}]}, "minimax/error", "Best"),
    ],
)
def test_a_wrong_result_fails_each_run_and_reaches_no_table(target, changes, name, title):
    for _ in range(2):
        with pytest.raises(Failure, match=f"(?s)results/{name}.proof.json.*{re.escape(title)}.* is WRONG"):
            run_here(target, **STUDY | changes)
    assert not Path(f"results/{name}.parquet").exists() and not Path(f"results/{name}.csv").exists()


@pytest.mark.usefixtures("empty_folder")
@pytest.mark.parametrize("damage", ["cut short", "a result is missing"])
def test_a_damaged_file_fails_the_run(monkeypatch, damage):
    honest_save = evidence.save

    def save(results, path):
        honest_save(results[1:], path)
        if damage == "cut short":
            Path(path).write_bytes(Path(path).read_bytes()[:100])

    monkeypatch.setattr(evidence, "save", save)
    with pytest.raises(Failure, match=r"results/proofs/symmetrization\.proof\.json is damaged"):
        run_here("proofs", **STUDY)


def test_snakemake_fails_on_a_wrong_result_however_it_is_asked_for(tmp_path):
    project = Project(tmp_path)
    project.edit("proofs/evidence.py", FALSE_EVIDENCE)
    for target in ("proofs", "results/proofs/symmetrization.csv", "results/proofs/symmetrization.proof.json"):
        done = project.snakemake(target, **STUDY)
        assert done.returncode != 0, target
        assert "the checker rejects results/proofs/symmetrization.proof.json" in done.stderr
        assert "factor = 0.5 (row 3)' is WRONG" in done.stderr and "Traceback" not in done.stderr


def test_a_search_follows_the_checkers_rules_and_a_change_to_the_stage_repeats_only_the_recheck(tmp_path):
    project = Project(tmp_path)
    project.edit("recheck.py", "")
    project.run("proofs", **STUDY)
    project.edit("stages/recheck.py", "# another stage\n")
    assert project.run("proofs", **STUDY) == ["proofs", "recheck/proofs/symmetrization"]
    project.edit("recheck.py", "# another checker\n")
    assert project.run("proofs", **STUDY) == ["proofs", "proofs/symmetrization", "recheck/proofs/symmetrization"]


def test_rechecks_import_little():
    jobs = jobs_of(Plan(full_config(**STUDY)), "artifact")
    rechecks = [job for job in jobs if job.name.startswith("recheck/")]
    assert {job.name for job in rechecks} == {f"recheck/{name}" for name in SEARCHES}
    for job in rechecks:
        assert "riskbounds.recheck" in job.code.modules
        assert {name for name in job.code.modules if not name.startswith("riskbounds")} == {"numpy", "pyarrow"}
        assert not job.settings["needs_pandas"]


def test_the_referees_command_needs_nothing_installed(results, tmp_path):
    page, done = referees_command(results / "artifact.zip", tmp_path)
    assert done.returncode == 0 and done.stdout.count("\nCONFIRMED") == 7, done.stdout + done.stderr
    assert "7 rechecked, and 0 could not be confirmed" in page and "exit status should be 0" in page
    assert (tmp_path / "recheck.py").read_bytes() == Path(recheck.__file__).read_bytes()
    assert not (tmp_path / "results/unchecked").exists()


def test_a_blind_artifact_names_nobody(results):
    with ZipFile(results / "artifact.zip") as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert b"riskbounds authors" not in everything and str(results.parent).encode() not in everything


@pytest.mark.usefixtures("empty_folder")
def test_without_proof_files_the_referee_gets_no_command():
    run_here("artifact", **STUDY | {"proofs": [], "quantities": STUDY["quantities"][:1]})
    with ZipFile("results/artifact.zip") as archive:
        assert b"recheck" not in archive.read("REFEREE.md")
    assert "checker" not in Path("results/report.html").read_text().partition('id="config"')[0]


@pytest.mark.usefixtures("empty_folder")
def test_a_users_file_cannot_take_the_checkers_place():
    Path("recheck.py").write_text("")
    with pytest.raises(Refused, match=r"the artifact has a file recheck\.py of its own"):
        Plan(full_config(**STUDY, depends_on=["recheck.py"])).target("artifact")


def test_verify_computes_the_proof_files_again(results, capsys):
    with chdir(results.parent):
        verify.run(cores=2)
    assert "results/worst/error.proof.json: identical" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("change", "agrees"), [({}, True), ({"law": ["1", "0"]}, False), ({"high": "1"}, False), ({"steps": None}, False)]
)
def test_proof_files_with_other_bytes_are_compared_by_what_they_establish(results, tmp_path, change, agrees):
    recomputed, shipped = results / "worst/error.proof.json", tmp_path / "error.proof.json"
    content = json.loads(recomputed.read_text())
    content["results"][0] |= change
    shipped.write_text(json.dumps(content))
    assert compare(shipped, recomputed).agrees == agrees
