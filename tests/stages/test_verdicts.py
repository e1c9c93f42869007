"""Verdicts through the stages: exact cells against enumeration, planted faults, and the end of a run."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.populations import drawing
from riskbounds.samples import samples
from riskbounds.stages import penalty
from riskbounds.statistics import minimiser
from riskbounds.support.files import Failure
from riskbounds.support.options import Refused

import naive
from project import ROOT, run_here

DEFAULT = yaml.safe_load((ROOT / "config/config.yaml").read_text())
POPULATIONS = DEFAULT["populations"] | {"coin": {"kind": "line", "breaks": [0.5], "noise": [0.1, 0.3], "atoms": 2}}
INTERVALS = {"population": "five_intervals", "family": {"name": "intervals", "max_k": 6}, "n": 300}
SETS = {"population": "atoms_1000", "family": "finite_sets", "n": 20}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def judged(claims, experiment, checks=None, **changes):
    config = {"populations": POPULATIONS, "experiments": [experiment], "claims": claims, "checks": checks or {}}
    run_here("verdicts", **{"replicates": 200} | config | changes)
    return pd.read_parquet("results/verdicts.parquet")


def test_an_enumerated_cell_equals_a_sum_over_ordered_samples():
    cell = {"population": "coin", "family": "thresholds", "n": 4}
    rows = judged(["symmetrization", "rademacher_variance"], cell).set_index("claim")
    mass, functions = np.array([[0.45, 0.05], [0.15, 0.35]]), np.array([[0, 0], [0, 1], [1, 1]])
    risks, law = mass[[0, 1], 1 - functions].sum(axis=1), []
    for x, y in (np.transpose(sample) for sample in product(np.ndindex(2, 2), repeat=4)):
        deviation = (risks - (functions[:, x] != y).mean(axis=1)).max()
        law.append([mass[x, y].prod(), deviation, naive.rademacher(functions[:, x], y)])
    p, S, R = np.transpose(law)
    assert set(rows["method"]) == {"exact"}
    assert rows.loc["symmetrization", ["left", "right"]].tolist() == pytest.approx([p @ S, 2 * p @ R])
    variance = p @ (2 * R - 2 * p @ R) ** 2
    assert rows.loc["rademacher_variance", ["left", "right"]].tolist() == pytest.approx([variance, 2 * p @ R / 4])


@pytest.mark.parametrize("absolute", [False, True])
def test_limits_from_replicates_cover_the_enumerated_values(absolute):
    cell = {"population": "four_atoms", "family": "intervals", "k": 1, "n": 6, "absolute": absolute}
    claims = [
        name for name, claim in CLAIMS.items() if not claim.example and name not in ("tight_oracle", "certificates")
    ]
    tails = {name: [cell | {"at": {"epsilon": 0.1}}] for name in ("rademacher_upper_tail", "rademacher_lower_tail")}
    exact, sampled = judged(claims, cell, tails), judged(claims, cell, tails, enumerate_up_to=0, draws=16)
    assert set(exact["method"]) == {"exact"} and (sampled["method"] == "monte_carlo").sum() == len(sampled) - 1
    # A row shows its tightest model or threshold, which need not be the same in both.
    alike = (exact["claim"] != "erm_deviation") & (exact["parameters"] == sampled["parameters"])
    assert set(exact["claim"][alike]) == set(claims) - {"erm_deviation"}
    for side in ("left", "right"):
        assert exact[side].between(sampled[f"{side}_low"] - 1e-12, sampled[f"{side}_high"] + 1e-12)[alike].all()


@pytest.mark.parametrize("functions", [[[0, 1]], [[0, 1], [0, 1]]])
def test_a_single_function_violates_nothing(functions):
    cell = {
        "population": "all_zero",
        "family": {"name": "finite", "functions": functions, "breaks": [0.4]},
        "n": [1, 5],
    }
    checks = {"uniform_convergence": [cell | {"at": {"delta": 0.9}}]}
    rows = judged([name for name, claim in CLAIMS.items() if not claim.example], cell, checks)
    assert set(rows["verdict"]) == {"holds", "vacuous"}


def test_a_rate_is_fitted_over_rows_that_differ_only_in_n():
    checks = [
        {"example": "kolmogorov", "n": n, "at": {"delta": delta}} for n, delta in [([100, 1000], 0.01), (300, 0.5)]
    ]
    rows = judged(["uniform_convergence"], SETS, {"uniform_convergence": checks}, replicates=1)
    assert rows["rate"].dropna().tolist() == pytest.approx([-0.5, -0.5], abs=0.01)


def test_the_trials_of_a_run_share_its_level():
    checks = {"symmetrization": [SETS | {"control": {"factor": 1}}]}
    rows = judged(["symmetrization", "bounded_differences"], SETS | {"n": [10, 20]}, checks, level=0.01)
    assert len(rows) == 5 and rows["level"].sum() == pytest.approx(0.01)


def test_too_few_replicates_say_how_many_would_do():
    (row,) = judged(["bounded_differences"], INTERVALS, replicates=1).itertuples()
    assert row.verdict == "unresolved" and row.replicates_needed > 1
    (row,) = judged(["bounded_differences"], INTERVALS, replicates=40).itertuples()
    assert row.verdict == "unresolved"
    (row,) = judged(["bounded_differences"], INTERVALS, replicates=int(1.5 * row.replicates_needed)).itertuples()
    assert row.verdict == "holds"


def test_more_replicates_compute_only_the_new_batches(monkeypatch):
    judged(["symmetrization"], INTERVALS, replicates=5, batch=5)
    fits, real = [], samples.minimisers
    monkeypatch.setattr(samples, "minimisers", lambda *given: fits.append(1) or real(*given))
    judged(["symmetrization"], INTERVALS, replicates=8, batch=5)
    assert len(fits) == 3


def test_nan_is_an_error_that_names_the_cell(monkeypatch):
    monkeypatch.setattr(minimiser, "true_risks", lambda *_: np.full(6, np.nan))
    with pytest.raises(Failure, match=r"intervals\(max_k=6\) on five_intervals, n = 300, k = 4: risk is NaN"):
        judged(["erm_deviation"], INTERVALS)
    assert not Path("results/verdicts.parquet").exists()


def halve_rademacher(patch):
    real = penalty.on_replicate
    patch.setattr(penalty, "on_replicate", lambda *given: replace(r := real(*given), mean=r.mean / 2))


def fit_a_tenth_of_the_sample(patch):
    real = samples.minimisers
    patch.setattr(samples, "minimisers", lambda *given: real(*given[:2], given[2] * (np.arange(10000) < 30)))


def take_the_training_error_for_the_risk(patch):
    real, last = samples.errors_of, []
    patch.setattr(samples, "errors_of", lambda *given: last.append(real(*given)) or last[-1])
    patch.setattr(minimiser, "true_risks", lambda *_: last[-1] / 300)


def overstate_the_risk(patch):
    real = minimiser.true_risks
    patch.setattr(minimiser, "true_risks", lambda *given: real(*given) + 1)


def reuse_one_sample(patch):
    real = drawing.generator
    patch.setattr(drawing, "generator", lambda *name: real(*name[:-1], 0))


@pytest.mark.parametrize(
    ("fault", "claim", "cell", "message"),
    [
        (halve_rademacher, "symmetrization", SETS, "symmetrization is VIOLATED"),
        (fit_a_tenth_of_the_sample, "erm_deviation", INTERVALS | {"n": 10000}, "erm_deviation is VIOLATED"),
        (take_the_training_error_for_the_risk, "erm_deviation", INTERVALS, "beats its best on the population"),
        (overstate_the_risk, "erm_deviation", INTERVALS, "risk is .* which no sample can give"),
    ],
)
def test_a_planted_fault_fails_the_run(fault, claim, cell, message, tmp_path, monkeypatch):
    assert set(judged([claim], cell)["verdict"]) <= {"holds", "unresolved"}
    (tmp_path / "faulty").mkdir()
    monkeypatch.chdir(tmp_path / "faulty")
    fault(monkeypatch)
    with pytest.raises((SystemExit, Failure), match=message):
        judged([claim], cell)


def test_one_sample_for_every_replicate_misses_the_exact_mean(tmp_path, monkeypatch):
    cell = {"population": "coin", "family": "thresholds", "n": 4}

    def covered():
        (exact,), (row,) = (
            judged(["symmetrization"], cell, enumerate_up_to=most, replicates=1500).itertuples() for most in (99, 0)
        )
        return row.left_low <= exact.left <= row.left_high and row.right_low <= exact.right <= row.right_high

    assert covered()
    (tmp_path / "faulty").mkdir()
    monkeypatch.chdir(tmp_path / "faulty")
    reuse_one_sample(monkeypatch)
    assert not covered()


def test_strict_wants_each_control_refuted():
    def run(c0):
        checks = {"berry_esseen": [{"example": "two_point", "n": 100} | ({"control": {"c0": c0}} if c0 else {})]}
        return judged(["berry_esseen"], INTERVALS, checks, strict=True, replicates=2)

    assert run(0.4).query("variant == 'control'")["verdict"].tolist() == ["violated"]
    with pytest.raises(SystemExit, match=r"the control c0 = 0\.46 is not refuted"):
        run(0.46)
    with pytest.raises(Refused, match="berry_esseen has no control"):
        run(None)


def test_a_violated_theorem_fails_the_run_after_the_evidence_and_again(project):
    project.edit("lecture/lower_bound.py", "\nberry_esseen.function.__kwdefaults__['c0'] = 0.1\n")
    for _ in range(2):
        done = project.snakemake("berry_esseen", claims=["vc_oracle", "berry_esseen"])
        assert done.returncode != 0 and "tightest" in done.stdout
        assert (done.stdout + done.stderr).count("berry_esseen is VIOLATED") == 1
    rows = pd.read_parquet(project.folder / "results/verdicts/berry_esseen.parquet")
    assert not (project.folder / "results/verdicts.parquet").exists(), "it is of the earlier study"
    assert "violated" in set(rows["verdict"]) & set(project.figure("berry_esseen")["verdict"])


def test_a_run_of_one_claim_keeps_the_rows_of_the_others(project):
    before = (project.folder / "results/verdicts.parquet").read_bytes()
    assert project.here("vc_oracle") == []
    assert (project.folder / "results/verdicts.parquet").read_bytes() == before
