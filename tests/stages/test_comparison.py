import html
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import riskbounds as rb
from riskbounds.reporting.figures.rules_table import ratio
from riskbounds.selection.catalogue import RULES, as_rule
from riskbounds.selection.seen import TrainingSet
from riskbounds.support.seeds import generator

from project import run_here

LISTED = ["cross_validation", "calibrated", {"name": "scaled_rademacher", "factor": 2}, "rademacher", "tight", "vc"]
STUDY = {"family": {"name": "intervals", "max_k": 9}, "n": [40, 120], "rules": LISTED, "judged": False}
CONFIG = {
    "populations": {
        name: {"kind": "line", "pieces": 4, "noise": noise} for name, noise in {"a": 0.1, "b": 0.3}.items()
    },
    "experiments": [STUDY | {"population": "a"}, STUDY | {"population": "b"}],
    "claims": [],
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("comparison"))
        run_here("report", **CONFIG)
    return folder / "results"


def test_the_workflow_chooses_as_the_rules_do(results):
    data, selection = pd.read_parquet(results / "data/b"), pd.read_parquet(results / "selection/b")
    risks = pd.read_parquet(results / "erm/b").set_index(["n", "replicate", "k"])["risk"]
    rules = {str(rule): rule for rule in map(as_rule, LISTED)}
    assert len(selection) == 2 * 6 * len(rules)
    for row in selection.itertuples():
        rows = data[(data["n"] == row.n) & (data["replicate"] == row.replicate)]
        sample = TrainingSet(
            rb.family("intervals", max_k=9), rows[["x1"]].to_numpy(), rows["y"].to_numpy(int), draws=400
        )
        choice = rules[row.rule].choose(sample, generator(2015, "rule", row.rule, "b", row.n, row.replicate))
        assert (row.k, row.solver_calls) == (choice.k, choice.solver_calls)
        assert row.excess_risk == pytest.approx(risks[row.n, row.replicate, row.k] - 0.3)


def test_the_summaries(results):
    selection = pd.read_parquet(results / "selection/b").query("n == 120").set_index("rule")
    ours, theirs = (selection.loc[rule, "excess_risk"].to_numpy() for rule in ("rademacher", "cross_validation"))
    tables = {name: pd.read_csv(results / f"figures/{name}.csv") for name in ("rules", "excess", "multiplier")}
    rows = tables["rules"].query("population == 'b' and n == 120").set_index("rule")
    row = rows.loc["rademacher"]
    assert [row["difference_low"], row["difference_high"]] == pytest.approx(
        list(stats.ttest_rel(ours, theirs).confidence_interval())
    )
    assert row["over_best"] == pytest.approx(ours.mean() / selection["best_excess_risk"].mean())
    assert row["over_oracle"] == pytest.approx(ours.mean() / selection["oracle_excess_risk"].mean())
    doubled = tables["multiplier"].query("population == 'b' and n == 120 and multiplier == 2")
    assert doubled["over_best"].item() == pytest.approx(rows.loc["scaled_rademacher(factor=2.0)", "over_best"])
    bar = tables["excess"].query("population == 'b' and n == 120 and rule == 'rademacher'").iloc[0]
    assert [bar["excess_risk_low"], bar["excess_risk_high"]] == pytest.approx(
        list(stats.ttest_1samp(ours, 0).confidence_interval())
    )
    assert sorted(set(tables["excess"].query("against == 'noise'")["noise"].round(9))) == [0.1, 0.3]
    assert RULES["vc"].theorem.replace("_", " ") in html.unescape((results / "report.html").read_text())
    manual = (Path(__file__).parents[2] / "docs/results.md").read_text()
    columns = {column.removesuffix("_low").removesuffix("_high") for table in tables.values() for column in table}
    assert [column for column in columns if f"`{column}`" not in manual] == []


def test_paired_intervals_cover():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        below = rng.exponential(size=100)
        found = ratio("r", below + rng.exponential(0.5, 100), below)
        covered += found["r_low"] <= 1.5 <= found["r_high"]
    assert 920 <= covered <= 970


def test_a_comparison_in_which_no_rule_errs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = STUDY | {"population": "a", "n": 30, "replicates": 1, "rules": "mdl"}
    run_here("report", **CONFIG | {"populations": {"a": {"kind": "line", "pieces": 1}}, "experiments": [study]})
    row = pd.read_csv("results/figures/rules.csv").iloc[0]
    assert row["excess_risk"] == 0 and np.isnan(row["over_best"])


def test_more_replicates_give_the_bytes_of_one_run(tmp_path, monkeypatch, results):
    monkeypatch.chdir(tmp_path)
    run_here("selection", **CONFIG, replicates=2)
    run_here("selection", **CONFIG)
    for path in Path("results/selection").rglob("*.parquet"):
        assert path.read_bytes() == (results.parent / path).read_bytes()
