"""A target runs all that a study lists for it, is refused early if it cannot, and ends in the gate."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

from riskbounds.stages.config import files as config_files
from riskbounds.stages.planning.plan import Plan
from riskbounds.support.options import Refused

from project import ROOT, run_here

DEFAULTS = config_files.read(ROOT / "config/config.yaml")
CONSTANTS = {"name": "finite", "functions": [[0], [1]]}
THRESHOLDS = {"name": "finite", "functions": [[0, 0], [0, 1], [1, 1]]}
PROOF = {"claim": "symmetrization", "constants": {"factor": 0.1}, "family": CONSTANTS, "n": 2}
HUNT = {"claim": "rademacher_variance", "evaluations": 20}
CURVE = {"name": "z", "beside": "no_free_lunch", "family": CONSTANTS, "n": 2, "worst": {"ERM": "mean_risk"}}
REGRESSION = {"kind": "outcomes", "x": [0, 0, 1, 1], "y": [0, 0.7, 0.2, 1], "mass": [1, 2, 3, 4]}
EXTENSION = """
import riskbounds as rb

@rb.claim(proved=True)
def tiny_error(cell):
    return cell.E(cell.estimation_error) <= 0.001

@rb.statistic(range=(0, 1))
def first_label(s):
    return s.y[0]

def in_order(cell):
    return cell.E(cell.of(first_label))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("ext.py").write_text(EXTENSION)


def own(**study):
    return config_files.over_defaults(DEFAULTS, {"inherit": False} | study)[0]


def command(study, *arguments):
    Path("study.yaml").write_text(yaml.safe_dump({"inherit": False} | study))
    words = [Path(sys.executable).with_name("riskbounds"), "run", "--cores", "2", *arguments]
    return subprocess.run([*words, "--configfile", "study.yaml"], capture_output=True, text=True)


FALSE_THEOREM = {
    "extensions": ["ext.py"],
    "populations": {"coin": {"kind": "points", "eta": [0.3]}},
    "checks": {"tiny_error": [{"population": "coin", "family": CONSTANTS, "n": 2}]},
    "proofs": [{"claim": "tiny_error", "family": CONSTANTS, "n": 2}],
    "hunts": [{"claim": "tiny_error", "evaluations": 20}],
}


def test_a_file_is_made_and_the_run_fails_each_time():
    for target in ("results/verdicts.parquet", "join_verdicts"):
        done = command(FALSE_THEOREM, target)
        assert done.returncode != 0 and "tiny_error is VIOLATED" in done.stderr
        assert Path("results/verdicts.parquet").exists()


def test_every_result_that_rests_on_a_judgement_has_a_gate_for_just_that():
    plan = Plan(own(**FALSE_THEOREM))
    judged = {
        "report.html": "verdicts hunts proofs",
        "artifact.zip": "verdicts hunts proofs",
        "paper/verdicts.tex": "verdicts",
        "figures/tiny_error.png": "verdicts",
        "hunts/tiny_error.yaml": "hunts",
        "proofs/tiny_error.csv": "proofs",
    }
    for path, kinds in judged.items():
        assert plan.gate_for_files([f"results/{path}"]) == ["results/gate/requested-files.passed"]
        arguments = plan.jobs["gate/requested-files"].arguments
        assert [kind for kind in ("verdicts", "hunts", "proofs") if arguments[kind]] == kinds.split()
    assert plan.gate_for_files(["results/inputs/ext.py"]) == []


@pytest.mark.parametrize("more", [{}, {"claims": ["berry_esseen"]}, {"inherit": True, "claims": ["berry_esseen"]}])
def test_what_a_study_lists_runs_whatever_its_claims(more):
    plan = Plan(own(proofs=[PROOF], hunts=[HUNT], quantities=[CURVE], **more))
    assert {"proofs/symmetrization", "hunts/rademacher_variance", "figures/z"} <= plan.jobs.keys()
    assert "verdicts/symmetrization" not in plan.jobs


def test_the_report_has_a_claim_that_is_only_proved_or_hunted(capfd):
    run_here("report", **own(proofs=[PROOF], hunts=[HUNT | {"constant": "factor", "figure": False}]))
    assert pd.read_parquet("results/proofs.parquet")["verdict"].item() == "refuted"
    assert "or as printed: 1 refuted." in capfd.readouterr().out
    report = Path("results/report.html").read_text()
    assert 'id="symmetrization"' in report and 'id="rademacher_variance"' in report


def test_a_studys_checks_run_if_it_lists_no_claims():
    assert "verdicts/berry_esseen" in Plan(own(checks={"berry_esseen": [{"example": "two_point", "n": 9}]})).jobs


def test_claims_that_come_later_select_from_a_studys_lists():
    layers = [{"inherit": False, "proofs": [PROOF], "hunts": [HUNT]}, {"claims": ["rademacher_variance"]}]
    plan = Plan(config_files.over_defaults(DEFAULTS, layers[0] | layers[1], layers)[0])
    assert "hunts" in plan.jobs and "proofs" not in plan.jobs
    assert plan.warnings() == ["Left out, as their claims are not among `claims`: the proofs of symmetrization."]


def test_a_dry_run_refuses_a_proof_that_is_too_large():
    done = command({"proofs": [{"claim": "symmetrization", "family": THRESHOLDS, "n": [2, 147]}]}, "--dry-run")
    assert done.returncode != 0
    assert "proofs[0].n = 147: there are too many samples; the largest n that can be bounded is 146 " in done.stderr


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"worst": {"A": "in_order"}, "n": 20}, r"quantities\[0\]\.n = 20: .* is 7 "),
        ({"minimax": {"A": "family"}, "n": 60}, r"quantities\[0\]\.n = 60: .* is 51 "),
        ({"worst": {"A": "mean_risk"}, "k": 2}, r"quantities\[0\]\.k = 2"),
        ({"worst": {"A": "mean_risk"}, "population": "one_interval"}, "finitely many outcomes"),
        ({"worst": {"A": "mean_risk"}, "family": {"name": "finite", "functions": [[0] * 7]}}, "at most 12 outcomes"),
    ],
)
def test_other_limits_are_met_before_the_job_too(entry, words):
    plan = Plan(own(extensions=["ext.py"], quantities=[{"name": "z", "family": THRESHOLDS, "n": 2} | entry]))
    with pytest.raises(Refused, match=words):
        plan.calls.rehearse(plan.target("quantities")[0])


@pytest.mark.parametrize("inherit", [True, False])
@pytest.mark.parametrize(
    ("change", "population"),
    [
        ({"noise": 0.2}, {"kind": "line", "breaks": [0.3, 0.7], "noise": 0.2}),
        ({"pieces": 4}, {"kind": "line", "pieces": 4, "noise": 0.1}),
        ({"eta": {"name": "logistic"}}, {"kind": "line", "eta": {"name": "logistic"}}),
        ({"kind": "points", "eta": [0.1]}, {"kind": "points", "eta": [0.1]}),
    ],
)
def test_a_built_in_population_can_be_changed(inherit, change, population):
    assert own(inherit=inherit, populations={"one_interval": change})["populations"]["one_interval"] == population


def test_a_loss_of_ones_own_needs_no_bayes_risk():
    Path("ext.py").write_text("def pinball(a, y):\n    return max(0.3 * (y - a), 0.7 * (a - y))\n")
    family = {"name": "finite", "functions": [[0.2, 0.9], [0.5, 0.5]], "members": [[0], [1]], "loss": "pinball"}
    study = {"extensions": ["ext.py"], "populations": {"p": REGRESSION}, "figures": {"srm": {}}, "replicates": 4}
    run_here("report", **own(experiments=[{"population": "p", "family": family, "n": 6}], **study))
    fits, choices = pd.read_parquet("results/erm"), pd.read_parquet("results/selection")
    assert fits["bayes_risk"].isna().all() and choices["excess_risk"].isna().all()
    assert set(choices["best_k"]) == {fits["k"][fits["risk"].idxmin()]} == {2}


SAMPLES = {"experiments": [{"population": "one_interval", "family": "thresholds", "n": 5}], "replicates": 2}
DATA = Path("results/data/one_interval/batch0.parquet")


def test_after_touch_a_dry_run_and_a_real_run_agree():
    run_here("data", **own(**SAMPLES))
    before, changed = DATA.read_bytes(), SAMPLES | {"seed": 1}
    assert command(changed, "data", "--touch").returncode == 0 and DATA.read_bytes() == before
    assert f"output: {DATA}" in command(changed, "data", "--dry-run").stdout
    assert command(changed, "data").returncode == 0 and DATA.read_bytes() != before


def test_deleting_all_output_keeps_a_file_of_the_users():
    run_here("data", **own(**SAMPLES))
    DATA.write_text("mine")
    assert command(SAMPLES, "data", "--delete-all-output").returncode == 0 and not DATA.exists()
    assert [path.read_text() for path in Path("results/cache/data").rglob("*.parquet")] == ["mine"]
