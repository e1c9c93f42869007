import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import riskbounds as rb
from riskbounds.api.cli import main
from riskbounds.families.growing import grow, short_cuts
from riskbounds.families.tree_functions import DecisionTrees, route
from riskbounds.selection.binomial_tail import upper_limit
from riskbounds.selection.certify import KINDS, building_rows, split
from riskbounds.tables.classifier.learning import generator

from project import run_here


@pytest.mark.parametrize(
    ("errors", "n", "log_delta"), list(product([0, 7, 900], [1000, 10**6], [-0.1, -3, -150, -900]))
)
def test_the_limit_leaves_a_tail_of_delta(errors, n, log_delta):
    (limit,) = upper_limit(np.array([errors]), n, log_delta)
    tail = np.logaddexp.reduce(stats.binom.logpmf(np.arange(errors + 1), n, limit))
    assert tail == pytest.approx(log_delta, rel=1e-6) if log_delta > -200 else log_delta - 12 < tail < log_delta + 0.01


@pytest.mark.parametrize(
    "family",
    [
        rb.family("prunings", max_leaves=6),
        rb.family("trees", bins=3),
        rb.family("histograms", max_k=4),
        rb.family("finite", functions=[[0, 1], [1, 0], [1, 1]], breaks=[0.5], members=[[0], [0, 1, 2]]),
    ],
    ids=str,
)
def test_no_model_has_more_functions_than_are_counted(family):
    rng, features = np.random.default_rng(0), 1 + (family.name in ("prunings", "trees"))
    X = rng.random((12, features))
    bound = family.bind(X, rng.integers(2, size=12))
    labellings = rb.growth(bound, X)
    assert (labellings <= np.exp(bound.log_sizes(len(labellings), features)) + 1e-6).all()


def test_each_bound_is_its_formula():
    rng = np.random.default_rng(0)
    X = rng.random((2000, 1))
    y = ((X[:, 0] > 0.5) ^ (rng.random(2000) < 0.1)).astype(int)
    family = rb.family("histograms", max_k=3, range=[0, 1])
    found = {kind: rb.SRMClassifier(family, certificate=kind).fit(X, y) for kind in KINDS}
    wrong, share = found["counting"].predict(X) != y, 0.05 * (1 / 6) / (1 / 2 + 1 / 6 + 1 / 12)
    _, held_out = split(2000, 1200, generator(0))
    R = rb.rademacher(family, X).mean[1]
    assert {kind: model.risk_bound_ for kind, model in found.items()} == pytest.approx(
        {
            "holdout": stats.binomtest(wrong[held_out].sum(), 800, alternative="less").proportion_ci(0.95).high,
            "counting": stats.binomtest(wrong.sum(), 2000, alternative="less").proportion_ci(1 - share / 4).high,
            "rademacher": wrong.mean() + 2 * R + np.sqrt(2 * 1.005 * np.log(1 / share) / 2000),
        }
    )


def test_auto_counts_only_a_very_small_fixed_class():
    X, y = np.arange(50.0)[:, None], np.arange(50) > 20
    small, large = (rb.family("histograms", max_k=k, range=[0, 50]) for k in (2, 9))
    kinds = [rb.SRMClassifier(family).fit(X, y).certificate_ for family in (small, large, None)]
    assert kinds == ["counting", "holdout", "holdout"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_class_is_the_same_whatever_the_certified_rows_hold(kind):
    def table(seed):
        rng = np.random.default_rng(seed)
        columns = {
            "a": rng.normal(size=200),
            "b": rng.choice(list("pqrs"), 200),
            "c": "same",
            "y": rng.random(200) < 0.4,
        }
        return pd.DataFrame(columns)

    frame, other = table(0), table(1).assign(c="else", a=np.nan)
    _, certified = split(200, building_rows(kind, rb.family("prunings"), 200, False), generator(0))
    changed = frame.copy()
    changed.iloc[certified] = other.iloc[certified]
    first, second = (
        rb.SRMClassifier(certificate=kind).fit(one.drop(columns="y"), one["y"]) for one in (frame, changed)
    )
    assert first._learned.encoding == second._learned.encoding
    assert first._learned.chosen.family == second._learned.chosen.family
    assert kind != "holdout" or first.describe() == second.describe()


CLAIM = {
    "claims": ["certificates"],
    "populations": {"steps": {"kind": "cloud", "features": 6, "noise": 0.5}},
    "experiments": [{"population": "steps", "family": "trees", "n": 5, "judged": False, "rules": "no_penalty"}],
}


def verdicts(**check):
    cell = {"population": "steps", "family": "prunings", "n": 40, "replicates": 200, "at": {"delta": 0.3}} | check
    run_here("certificates", **CLAIM, checks={"certificates": [cell]})
    return pd.read_parquet("results/verdicts.parquet").set_index(["twin", "case"])["verdict"]


def test_the_claim_holds_and_a_narrower_margin_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = verdicts(control={"rademacher": 1000})
    assert found["", "rademacher"] == found["", "counting"] == "holds" and found["", "holdout"] != "violated"
    assert found["rademacher = 1000", "rademacher"] == "violated"


def test_the_claim_catches_rows_that_are_used_twice(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("riskbounds.selection.certify.split", lambda n, *_: [np.arange(n)] * 2)
    with pytest.raises((SystemExit, ValueError)):
        verdicts()
    found = pd.read_parquet("results/verdicts.parquet").set_index("case")["verdict"]
    assert found["holdout"] == found["counting"] == "violated"


@pytest.mark.parametrize("seed", range(10))
def test_each_split_of_the_grown_tree_is_the_best_by_entropy(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(7, size=(60, 3)) / 10, rng.integers(2, size=60)

    def entropy(groups):
        counts = (np.bincount(y[groups == g]) for g in set(groups))
        return sum(own.sum() * special.entr(own / own.sum()).sum() for own in counts)

    for leaves in range(1, 8):
        before, after = (route(grow(X, y, size), X) for size in (leaves, leaves + 1))
        cuts = product(set(before), range(3), np.arange(7) / 10)
        best = min(entropy(np.where((before == leaf) & (X[:, j] <= t), -1, before)) for leaf, j, t in cuts)
        assert entropy(after) == pytest.approx(best) and len(set(after)) == leaves + 1


def test_short_cuts_part_their_neighbours():
    rng = np.random.default_rng(0)
    low = rng.normal(size=5000) * 10.0 ** rng.integers(-320, 307, 5000)
    high = np.maximum(low + np.abs(low) * 10.0 ** rng.uniform(-17, 0, 5000), np.nextafter(low, np.inf))
    assert ((low <= short_cuts(low, high)) & (short_cuts(low, high) < high)).all()


@pytest.mark.parametrize("name", ["intervals", "polynomials", "histograms", "thresholds"])
def test_a_step_function_as_a_tree(name):
    rng = np.random.default_rng(0)
    for _ in range(10):
        X, y = rng.integers(15, size=(25, 1)) * 1.0, rng.integers(2, size=25)
        fitted, grid = rb.erm(rb.family(name), X, y)._classifiers, np.arange(-2, 17, 0.25)[:, None]
        for k in range(1, len(fitted) + 1):
            assert (DecisionTrees([fitted.as_tree(k)]).predict(grid, 1) == fitted.predict(grid, k)).all()


def test_looking_ahead_finds_a_split_that_pays_only_with_the_next():
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(400, 3)) * 1.0
    y = (X[:, 0] != X[:, 1]).astype(int)
    X[:, 2] = y ^ (rng.random(400) < 0.3)
    errors = [rb.erm(rb.family("prunings", lookahead=way).bind(X, y), X, y).errors[3] for way in (False, True)]
    assert errors[0] > 0 == errors[1]


@pytest.mark.parametrize("seed", range(10))
def test_looking_ahead_takes_the_best_of_three_roots(seed):
    rng = np.random.default_rng(seed)
    X = rng.random((200, 5))
    y = (X[:, 0] > 0.4) ^ (X[:, 1] > 0.6) ^ (rng.random(200) < 0.1)

    def entropy(rows):
        return rows.sum() * stats.entropy(np.bincount(y[rows]))

    def stump(rows, features):
        low = route(grow(X[rows][:, features], y[rows].astype(int), 2), X[:, features]) == 1
        sides = [side for side in (rows & low, rows & ~low) if side.any()]
        return entropy(rows) - sum(map(entropy, sides)), sides

    roots = {j: stump(np.ones(200, bool), [j]) for j in range(5)}
    totals = {
        j: roots[j][0] + sum(max(stump(side, range(5))[0] - 4, 0) for side in roots[j][1])
        for j in sorted(roots, key=lambda j: -roots[j][0])[:3]
    }
    assert grow(X, y.astype(int), 8, lookahead=True)[0, 0] == max(totals, key=totals.get)


def test_a_noisy_table_gets_a_small_tree_and_not_the_constant():
    def leaves(seed):
        rng = np.random.default_rng(seed)
        X = rng.integers(2, size=(1000, 6))
        y = rng.random(1000) < 0.3 + 0.35 * (X[:, :3].all(axis=1) - 0.125)
        return rb.SRMClassifier(random_state=seed).fit(X, y).k_

    assert np.median([leaves(seed) for seed in range(9)]) == 4


def test_select_certifies_999_errors_above_their_rate(tmp_path):
    """SciPy's inverse of the beta function is far too low at 999 errors in 10,090 rows."""
    x = np.arange(25_225) % 2
    y, (_, held_out) = x.copy(), split(len(x), len(x) - 10_090, generator(0))
    y[held_out[:999]] ^= 1
    pd.DataFrame({"x": x, "y": y}).to_csv(tmp_path / "rows.csv", index=False)
    main(["select", str(tmp_path / "rows.csv"), "--target", "y", "--out", str(tmp_path)])
    summary = json.loads((tmp_path / "model.json").read_text())["summary"]
    assert (summary["certified_errors"], summary["certified_rows"]) == (999, 10_090)
    assert stats.binom.cdf(999, 10_090, summary["risk_bound"]) == pytest.approx(0.05)
