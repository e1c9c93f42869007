"""Every family through every stage, on a law and on a table, against enumeration."""

import numpy as np
import pandas as pd
import pytest

from riskbounds.stages.storage.models import load_family

import brute_force
import naive
from project import run_here

ROWS = pd.DataFrame(
    {"a": [0, 0, 1, 1, 2, 2, 3, 3, 3], "b": [0, 2, 1, 1, 2, 0, 3, 1, 3], "y": [0, 1, 1, 0, 1, 0, 0, 1, 0]}
)
BREAKS, ETA = [0.3, 0.75], [0.1, 1.0, 0.25]
POPULATIONS = {
    "NA": {"kind": "line", "breaks": BREAKS, "noise": [0.1, 0, 0.25]},  # a name that pandas takes for a gap
    "column": {"kind": "table", "path": "rows.csv", "target": "y", "features": ["a"]},
    "table": {"kind": "table", "path": "rows.csv", "target": "y"},
    "board": {"kind": "checkerboard", "side": 3, "squares": 3, "noise": 0.2},
}
ANYWHERE = [{"name": "trees"}, {"name": "trees", "max_depth": 3, "bins": 3}, {"name": "prunings", "max_leaves": 4}]
FINITE = {
    "name": "finite",
    "functions": [[0, 1, 0], [1, 1, 0], [0, 0, 1]],
    "breaks": [0.4, 1.5],
    "members": [[0, 1], [2]],
}
ON_LINE = ["thresholds", {"name": "polynomials", "max_k": 3}, {"name": "histograms", "max_k": 3}, FINITE, *ANYWHERE]
CASES = [
    *((population, family) for population in ("NA", "column") for family in ON_LINE),
    *((population, family) for population in ("table", "board") for family in ["boxes", "halfplanes", *ANYWHERE]),
    ("table", "finite_sets"),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    ROWS.to_csv(tmp_path / "rows.csv", index=False)
    monkeypatch.chdir(tmp_path)


def run(target, cases, n=3, **changes):
    """The bound family of the first case, after running every job."""
    experiments = [{"population": name, "family": family, "n": n, "bind_n": 30} for name, family in cases]
    done = run_here(target, populations=POPULATIONS, experiments=experiments, **{"replicates": 3} | changes)
    return load_family(next(arguments["family"] for name, arguments in done.items() if name.startswith("erm/")))


def atoms(population, family, X):
    """Points and their masses with labels 1 and 0, fine enough for this family and sample."""
    if population == "NA":
        edges = np.unique(np.clip([0, 1, *BREAKS, *family.cuts(), *X[:, 0]], 0, 1))
        points = (edges[:-1] + edges[1:]) / 2
        eta, mass = np.take(ETA, np.searchsorted(BREAKS, points)), np.diff(edges)
        return points[:, None], mass * eta, mass * (1 - eta)
    if population == "board":
        points = np.indices((3, 3)).reshape(2, 9).T
        eta = np.where(points.sum(axis=1) % 2, 0.8, 0.2)
        return points, eta / 9, (1 - eta) / 9
    return ROWS[["a", "b"][: X.shape[1]]].to_numpy(), ROWS["y"].to_numpy() / 9, (1 - ROWS["y"].to_numpy()) / 9


@pytest.mark.parametrize(("population", "options"), CASES, ids=str)
def test_the_stages_equal_enumeration(population, options):
    family = run("selection", [(population, options)])
    data, rows = (
        pd.read_parquet("results/data"),
        pd.read_parquet("results/erm").merge(pd.read_parquet("results/penalty")),
    )
    for replicate, models in rows.groupby("replicate"):
        sample = data[data["replicate"] == replicate]
        X, y = sample.filter(regex="^x").to_numpy(), sample["y"].to_numpy()
        points, ones, zeros = atoms(population, family, X)
        fitted = family.decode(models["minimiser"].tolist())
        for row, f in zip(models.itertuples(), brute_force.labellings(family, np.vstack([X, points])), strict=True):
            train, true = (f[:, :3] != y).mean(axis=1), f[:, 3:] @ zeros + (1 - f[:, 3:]) @ ones
            expected = train.min(), true.min(), (true - train).max()
            assert (row.train_error, row.best_risk, row.sup_deviation) == pytest.approx(expected, abs=1e-12)
            assert (fitted.predict(X, row.k) != y).mean() == row.train_error
            if population == "NA":
                risk = naive.line_risk(lambda x: fitted.predict(x[:, None], row.k), fitted.cuts(), BREAKS, ETA)  # noqa: B023
            else:
                risk = np.where(fitted.predict(points * 1.0, row.k), zeros, ones).sum()
            assert row.risk == pytest.approx(risk, abs=1e-12)
            assert row.rademacher == pytest.approx(naive.rademacher(f[:, :3], y), abs=5 * row.rademacher_stderr + 1e-12)


def test_finite_sets_learn_nothing_from_a_continuous_law():
    run("selection", [("NA", "finite_sets")], n=50)
    rows = pd.read_parquet("results/erm").merge(pd.read_parquet("results/penalty"))
    positives = pd.read_parquet("results/data").groupby("replicate")["y"].mean()
    chance = 0.3 * 0.1 + 0.45 + 0.25 * 0.25
    assert rows[["train_error", "risk", "best_risk", "sup_deviation", "rademacher"]].to_numpy() == pytest.approx(
        np.tile([0, chance, chance, chance, 0.5], (3, 1))
    )
    assert positives.nunique() > 1 and np.isinf(rows["penalty_vc"]).all()


def test_families_that_differ_in_a_sign_keep_their_own_files():
    run("erm", [("NA", {"name": "histograms", "range": [low, 1]}) for low in (-0.5, 0.5)])
    assert pd.read_parquet("results/erm")["family"].nunique() == 2


def test_a_class_is_bound_once_and_on_other_rows():
    family = run("selection", [("NA", "histograms")], n=[30, 40])
    assert not set(family.frozen[0]) & set(pd.read_parquet("results/data")["x1"])
    assert (pd.read_parquet("results/erm").groupby("k")["best_risk"].nunique() == 1).all()


@pytest.mark.parametrize(("n", "changes"), [([4, 60], {}), (1, {"replicates": 1, "absolute": True})])
def test_the_figures_show_every_family(n, changes):
    cases = [
        ("NA", "finite_sets"),
        ("column", {"name": "finite", "functions": [[0, 1, 1, 0]]}),
        ("board", "boxes"),
        ("table", "trees"),
    ]
    run("figures", cases, n, **changes)
    complexity, growth = (pd.read_csv(f"results/figures/{name}.csv") for name in ("complexity", "growth"))
    assert complexity["family"].nunique() == growth["family"].nunique() == 4
    signed = complexity.query("convention == 'signed'")
    assert (signed["rademacher"] <= signed[["sauer_massart", "chaining"]].min(axis=1)).all()
    assert (growth["labellings"] <= growth["sauer"]).all()
    exact = growth[growth["vc_exact"]]
    assert (exact["shattered"] == exact["vc_dimension"].clip(upper=10)).all()
    assert set(growth["k"][~growth["vc_exact"]]) == {4}
