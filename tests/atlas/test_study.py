"""The atlas's study: its committed results, a part of it run afresh, and the faults that it must catch."""

import ast
import inspect
import sys
from pathlib import Path

import numpy as np
import pytest

import riskbounds as rb
from riskbounds import atlas
from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.stages.config.extensions import load_extensions
from riskbounds.stages.planning.plan import Plan

from atlas_findings import QUESTIONS, REASONS, THEOREMS, Findings, rows_of
from atlas_page import FOLDER, PAGES, TOPICS, on_page, written
from atlas_study import CONFIG, HUNTS, check_arguments, hunt_arguments, proof_arguments, reference
from project import ROOT, overlaid

STATEMENTS = [name for name in atlas.__all__ if name != "which_bound"]


@pytest.fixture(scope="module")
def verdicts():
    return reference("verdicts")


def test_the_config_plans_every_statement_with_a_hunt_on_a_constant():
    assert sorted(Plan(overlaid(ROOT / "config/atlas.yaml")).config.claims) == atlas.__all__
    assert sorted(hunt["claim"] for hunt in HUNTS.values() if "constant" in hunt) == STATEMENTS


def test_the_atlas_imports_only_the_public_interface():
    for path in Path(atlas.__file__).parent.glob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
        assert all(name.startswith("riskbounds.atlas.") for name in modules if "riskbounds" in name)
        assert not [node.attr for node in nodes if isinstance(node, ast.Attribute) and node.attr.startswith("_")]


def test_a_claim_of_the_user_takes_the_name_from_the_atlas(tmp_path):
    (path := tmp_path / "mine.py").write_text("import riskbounds as rb\n@rb.claim\ndef occam(cell): pass\n")
    try:
        load_extensions([str(path)])
        assert CLAIMS["occam"].source == "Conjecture"
    finally:
        load_extensions([])
    assert CLAIMS["occam"] is atlas.occam


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_cell_judged_afresh_agrees_with_the_reference_and_refutes_its_control(name, verdicts):
    check = next(check for check in CONFIG["checks"][name] if check.get("control"))
    refuted = verdicts.query("claim == @name and variant == 'control' and verdict == 'violated'").iloc[0]
    arguments = check_arguments(check) | {"n": int(refuted["n"])}
    assert "violated" in set(rb.check(name, **arguments, constants=check["control"]).table["verdict"])
    kept = verdicts.query("claim == @name and variant == 'theorem' and n == @refuted.n")
    kept = kept.query("population == @refuted.population and family == @refuted.family")
    table = rb.check(name, **arguments).table
    assert list(table["verdict"]) == list(kept["verdict"])
    for side in ("left", "right"):
        assert list(table[side]) == pytest.approx(list(kept[side]), rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("name", "arguments", "left", "right"),
    [
        ("bernstein", {"n": 10_000, "at": {"delta": 0.01}}, 0.0164, 0.01),
        ("agnostic_lower", {"n": 207}, 0.124, 1 / 8),
        ("compression", {"n": 12}, 1 - 2**-12, 0.05),
        ("margin_variance", {}, 1, 1 / 2),
        ("realizable_lower", {"n": 1}, 0, 0.01),
        ("hoeffding_kl", {}, 1, 0.05),
        ("split_kl", {}, 1, 0.05),
    ],
)
def test_a_misprint_has_its_exact_witness(name, arguments, left, right):
    check = next(check for check in CONFIG["checks"][name] if "as_printed" in check)
    (row,) = rb.check(name, **check_arguments(check) | arguments, as_printed=check["as_printed"]).table.itertuples()
    assert (row.verdict, row.method) == ("violated", "exact")
    assert (row.left, row.right) == pytest.approx((left, right), abs=5e-4 * (left < 0.5) + 1e-12)


@pytest.mark.parametrize(("name", "evaluations"), [("bernstein", None), ("compression", 100), ("margin_variance", 200)])
def test_a_hunt_finds_a_misprint_with_no_hint(name, evaluations):
    found = rb.hunt(name, as_printed=HUNTS[f"{name}_as_printed"]["as_printed"], evaluations=evaluations)
    assert "violated" in set(rb.check(name, **found.counterexample).table["verdict"])
    assert "violated" not in set(rb.check(name, **found.counterexample | {"as_printed": None}).table["verdict"])


@pytest.mark.parametrize("name", ["dkw", "kl_moment"])
def test_a_hunt_finds_a_sharp_constant_again_and_does_not_pass_it(name):
    found = rb.hunt(**hunt_arguments(name))
    assert found.value == pytest.approx(HUNTS[name]["sharp"], rel=0.01) and not found.counterexample


def test_the_limit_of_the_minimax_constant_does_not_serve_at_small_n():
    def needed(V, margin, n):
        row = rb.check("minimax_excess", {"name": "noisy_points", "V": V, "margin": margin}, n=n).table
        return row["left"].item() / (V / n) ** 0.5

    assert needed(1, 0.5, 2) == pytest.approx(2**0.5 / 8) and 2**0.5 / 8 > 0.17
    assert needed(64, 1 - 1e-9, 32) == pytest.approx((63 / 64) ** 32 / 8**0.5)


def test_unions_of_intervals_need_a_larger_constant_than_thresholds():
    mean = rb.rademacher(rb.family("intervals", max_k=10), range(2000), draws=10**6)
    assert mean.draws == 0 and mean.mean[-1] / (20 / 2000) ** 0.5 > 0.9


def test_the_control_of_desymmetrization_fails_only_where_its_constant_is_nearly_attained():
    check = CONFIG["checks"]["desymmetrization"][0]
    table = rb.check("desymmetrization", **check_arguments(check), constants=check["control"]).table
    assert table.query("verdict != 'holds'")[["case", "n", "verdict"]].values.tolist() == [
        ["upper bound", 100, "violated"]
    ]


@pytest.mark.parametrize(
    "name", ["chernoff_kl", "bernstein", "test_set", "massart_noise", "massart_lemma", "bousquet", "c_bound"]
)
def test_a_halved_constant_is_caught(name):
    half = getattr(atlas, name).parameters[HUNTS[name]["constant"]].default / 2
    found = rb.hunt(**hunt_arguments(name), refute=half)
    assert "violated" in set(rb.check(name, **found.counterexample).table["verdict"])


@pytest.mark.parametrize(
    ("name", "hypothesis"),
    [
        ("binomial_mean", "least_mean / cell.n <= cell.best_risk < 1"),
        ("consistent_finite", "cell.best_risk == 0"),
        ("consistent_vc", "cell.best_risk == 0"),
        ("massart_noise", "cell.approximation_error == 0"),
        ("stable_compression", "cell.best_risk == 0"),
        ("one_inclusion", "cell.best_risk == 0"),
    ],
)
def test_a_dropped_hypothesis_is_caught(name, hypothesis):
    claim = mistaken(name, hypothesis, "True")
    assert rb.hunt(**hunt_arguments(name) | {"claim": claim, "constant": None, "evaluations": 200}).counterexample


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("maurer_pontil", " + C * rate", ""),
        ("agrawal", "n * epsilon > shape > 0", "shape > 0"),
        ("missing_mass_mean", "/ cell.n", "/ (cell.n + 2)"),
        ("weighted_conformal", "w + seen @", "seen @"),
        ("domain_divergence", " + (cell.L + target).min()", ""),
    ],
)
def test_a_slip_of_transcription_is_caught_with_no_hint(name, right, wrong):
    assert rb.hunt(mistaken(name, right, wrong), evaluations=400).counterexample


def test_risk_control_without_monotone_losses_is_caught_on_small_samples():
    claim = mistaken("conformal_risk_control", "monotone and ", "")
    assert rb.hunt(claim, n={"between": [1, 4]}, at={"alpha": 0.5}, evaluations=3000).counterexample


def mistaken(name, right, wrong):
    function = getattr(atlas, name).function
    source, names = inspect.getsource(function), dict(vars(sys.modules[function.__module__]))
    assert source.count(right) == 1
    exec(source.replace(right, wrong), names)
    return names[name]


@pytest.mark.parametrize("name", ["hoeffding", "haussler_packing", "missing_mass_tails", "bagging_stability"])
def test_a_statement_is_proved_afresh_and_its_best_constant_bracketed(name):
    entries = [proof_arguments(entry) for entry in CONFIG["proofs"] if entry["claim"] == name]
    found = [rb.prove(**entry) for entry in entries]
    assert [one.verdict for one in found] == ["proved", "proved", "refuted"]
    assert found[0].slack == pytest.approx(Findings(name).slack, rel=0.01)


def test_every_theorem_is_sound_and_has_a_proof_or_a_reason():
    assert len(THEOREMS) >= 90 and all(findings.is_sound for findings in THEOREMS)
    assert set(REASONS) == {one.name for one in THEOREMS if not one.proofs and not one.claim.example}
    assert all(row["rechecked"] for row in rows_of("proofs") if row["verdict"] != "open")


@pytest.mark.parametrize("name", ["betting_wealth", "compression", "desymmetrization"])
def test_a_statement_that_is_said_to_read_the_law_is_refused_for_that(name):
    with pytest.raises(TypeError, match="reads the law"):
        rb.prove(name, family=rb.family("finite", functions=[[0], [1]]), n=2)


def test_enough_proofs_are_close_and_have_the_theorems_own_quantifiers():
    assert sum(findings.is_close_beyond_a_coin for findings in THEOREMS) >= 35
    assert sum(findings.has_wide_range for findings in THEOREMS) >= 25
    assert sum(findings.has_free_values for findings in THEOREMS) >= 8


@pytest.mark.parametrize("findings", THEOREMS, ids=lambda findings: findings.name)
def test_a_control_moves_its_constant_tenfold_only_to_pass_what_the_hunt_refutes(findings):
    name, stated, refuted = (findings.hunt[key] for key in ("constant", "start", "value"))
    values = [control[name] for control in findings.controls if name in control]
    assert any(stated / 10 < value < stated * 10 or value == pytest.approx(refuted, rel=0.1) for value in values)


def test_each_statement_is_on_one_page():
    on_pages = sorted(findings.name for topic in TOPICS for findings in on_page(topic))
    assert on_pages == sorted(findings.name for findings in THEOREMS + QUESTIONS) == STATEMENTS


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_pages_are_those_of_the_reference(page):
    assert written(page) == page.read_text(), "run make reference"


def test_the_pages_give_the_closest_constants_that_are_known():
    assert "`C` = 5 is proved, and 5.01 is refuted" in (FOLDER / "learners.md").read_text()
    assert Findings("growth_bound").nearest_refuted == 0.5 > Findings("growth_bound").hunt["value"]
    assert Findings("maurer_pontil").nearest_refuted == 0.71 > Findings("maurer_pontil").hunt["value"]


def test_each_misprint_is_violated_and_has_a_row():
    versions = [(name, version) for name in STATEMENTS for version in getattr(atlas, name).errata]
    printed = (row for row in rows_of("verdicts") if row["variant"] == "as_printed" and row["verdict"] == "violated")
    assert {(row["claim"], row["twin"]) for row in printed} == set(versions)
    page = (FOLDER / "misprints.md").read_text()
    assert [version for name, version in versions if f"`{name}`, `{version}`" not in page] == []


def test_bentkus_takes_a_range_of_t():
    assert rb.prove(atlas.bentkus, n=4, at={"t": {"between": [0.1, 0.3]}}, constants={"C": 0.5}).verdict == "refuted"


@pytest.mark.parametrize("findings", [one for one in THEOREMS if one.has_wide_range], ids=lambda one: one.name)
def test_a_statement_says_something_at_both_ends_of_its_range(findings):
    for entry in (one for one in CONFIG["proofs"] if findings.name in np.ravel(one["claim"])):
        for name, given in entry.get("at", {}).items():
            if isinstance(given, dict):
                at_ends = {"claim": findings.name, "at": entry["at"] | {name: given["between"]}, "evaluations": 1}
                assert rb.prove(**proof_arguments(entry | at_ends)).table["slack"].notna().all()
