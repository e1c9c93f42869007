"""Every column of a real run, worked out again from the samples by brute force."""

import re

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from numpy import log, pi, sqrt
from numpy.testing import assert_allclose

import naive
from project import BREAKS, ETA, ROOT, STAGES, TABLE

ROWS, LABELS = TABLE.iloc[:, 0].to_numpy(), (TABLE["ill"] == "y").to_numpy()
BOTH = pytest.mark.parametrize("population", ["steps", "clinic"])


def samples(project, population, stage):
    pairs = zip(*(project.table(name, population).groupby("replicate") for name in ("data", stage)), strict=True)
    return [(data["x1"].to_numpy(), data["y"].to_numpy(), rows) for (_, data), (_, rows) in pairs]


def stored(fits, k):
    """The minimiser in model k, read as the manual says."""
    flips = np.stack(fits["minimiser"][:k].tolist())
    return lambda x: ((flips[:, :1] < x) & (x <= flips[:, 1:])).sum(axis=0) % 2


def test_erm_on_the_line(finished):
    found = samples(finished, "steps", "erm")
    assert len({x[0] for x, _, _ in found}) == 6
    for x, y, fits in found:
        assert fits["errors"].tolist() == (y.sum() - naive.interval_recurrence(x, 2 * y - 1, 4)).tolist()
        assert_allclose(fits["best_risk"], [0.24, 0.04, 0.04, 0.04])
        assert_allclose(fits[["bayes_risk", "excess_range"]], [[0.04, 0.92]] * 4)
        assert (fits["sup_deviation"] > fits["risk"] - fits["train_error"]).all()
        for row in fits.itertuples():
            f, cuts = stored(fits, row.k), np.concatenate(fits["minimiser"].tolist())
            assert row.train_error == (f(x) != y).mean()
            assert row.risk == pytest.approx(naive.line_risk(f, cuts, BREAKS, ETA))


def test_erm_on_a_table(finished):
    for x, y, fits in samples(finished, "clinic", "erm"):
        assert fits["k"].tolist() == [1, 2, 3, 4]
        for row in fits.itertuples():
            f = naive.interval_labellings(np.append(ROWS, x), row.k)
            true, train = (f[:, :12] != LABELS).mean(axis=1), (f[:, 12:] != y).mean(axis=1)
            assert (row.train_error, row.best_risk, row.bayes_risk) == (train.min(), true.min(), 2 / 12)
            assert row.risk == (stored(fits, row.k)(ROWS) != LABELS).mean()
            assert row.sup_deviation == pytest.approx((true - train).max())


def test_rademacher_is_constant_on_the_line_and_varies_on_a_table(finished):
    assert (finished.table("penalty", "steps")[["draws", "rademacher_stderr"]] == 0).all(axis=None)
    truths = set()
    for x, y, prices in samples(finished, "clinic", "penalty"):
        truth = [naive.rademacher(naive.interval_labellings(x, k), y) for k in prices["k"]]
        assert (abs(prices["rademacher"] - truth) < 5 * prices["rademacher_stderr"] + 1e-12).all()
        truths.add(truth[0])
    assert len(truths) > 1


@BOTH
def test_penalties_and_selection(finished, population):
    rows = finished.table("erm", population).merge(finished.table("penalty", population))
    n, k = rows["n"], rows["k"]
    assert_allclose(rows["penalty_rademacher"], 3 * rows["rademacher"] + 2 * sqrt(log(k) / n) + 18 * log(k) / n)
    assert_allclose(rows["penalty_vc"], 4.92 * sqrt(2 * k / n) + 2 * sqrt(log(k) / n))
    assert_allclose(rows["penalty_tight"], 2 * rows["rademacher"] + 2 * sqrt(401 / 400 * log(k) / n))
    rows["excess"] = rows["risk"] - rows["bayes_risk"]
    choices = finished.table("selection", population)
    assert len(choices) == 18
    for choice in choices.itertuples():
        own = rows[rows["replicate"] == choice.replicate].set_index("k")
        assert choice.k == (own["train_error"] + own[f"penalty_{choice.rule}"]).idxmin()
        assert choice.best_k == own["excess"].idxmin()
        assert choice.oracle_k == rows.groupby("k")["excess"].mean().idxmin()
        excess = own["excess"][[choice.k, choice.best_k, choice.oracle_k]].tolist()
        assert excess == [choice.excess_risk, choice.best_excess_risk, choice.oracle_excess_risk]


@BOTH
@pytest.mark.parametrize("rule", ["rademacher", "vc"])
def test_both_sides_of_the_oracle_inequalities(finished, population, rule):
    rows = finished.table("erm", population).merge(finished.table("penalty", population))
    m = rows.groupby("k", as_index=False).mean(numeric_only=True)
    n, k = m["n"], m["k"]
    price = {"rademacher": 5 * m["rademacher"] + 18 * log(k) / n + 18 / n, "vc": 2 * 4.92 * sqrt(2 * k / n)}[rule]
    right = (m["best_risk"] - m["bayes_risk"] + price + 2 * sqrt(log(k) / n) + sqrt(2 * pi / n)).min()
    left = finished.table("selection", population).query("rule == @rule")["excess_risk"]
    row = finished.figure(f"{rule}_oracle").set_index("population").loc[population]
    assert (row["left"], row["right"]) == pytest.approx((left.mean(), right))
    assert row["left_low"] <= row["left"] < row["left_high"] and row["left"] < row["right"]
    assert (row["verdict"] == "vacuous") == (population == "clinic" or rule == "vc")
    overview = finished.figure("oracle").set_index(["population", "rule"]).loc[population, rule]
    assert (overview["left"], overview["right"]) == pytest.approx((row["left"], row["right"]))


@BOTH
def test_the_pictures_show_the_first_sample(finished, population):
    x, y, fits = samples(finished, population, "erm")[0]
    choice = finished.table("selection", population).query("rule == 'rademacher'").iloc[0]
    srm = finished.figure("srm").query("population == @population")
    assert_allclose(srm["bayes_risk"] + srm["approximation_error"] + srm["estimation_error"], fits["risk"])
    assert srm["k"][srm["chosen"]].tolist() == [choice["k"]] == [srm["k"][srm["criterion"].idxmin()]]
    assert srm["k"][srm["oracle"]].tolist() == [choice["oracle_k"]]
    drawn = dict(iter(finished.figure("classifier").query("population == @population").groupby("element")))
    assert_allclose(drawn["point"][["x", "label"]], np.c_[x, y])
    middles = drawn["classifier"][["x", "x_end"]].mean(axis=1).to_numpy()
    assert drawn["classifier"]["label"].tolist() == stored(fits, choice["k"])(middles).tolist()


def test_every_file_has_a_version_and_the_documented_columns(finished):
    sections = re.split(r"^#+ ", (ROOT / "docs/results.md").read_text(), flags=re.M)[1:]

    def documented(name):
        text = "".join(part for part in sections if f"`{name}`" in part.splitlines()[0] or part.startswith("Shared"))
        return {column for cell in re.findall(r"^\| (.*?) \|", text, re.M) for column in re.findall(r"`(\w+)`", cell)}

    for stage in STAGES:
        schema = pq.read_schema(next((finished.folder / "results" / stage).rglob("*.parquet")))
        assert schema.metadata[b"riskbounds.format_version"] == b"4"
        assert set(schema.names) <= documented(stage)
        assert set(pd.read_parquet(finished.folder / "results" / stage)["population"]) == {"steps", "clinic"}
    files = finished.files()
    verdicts = pq.read_schema(finished.folder / "results/verdicts.parquet")
    assert verdicts.metadata[b"riskbounds.format_version"] == b"4"
    for name in ("vc_oracle", "oracle", "srm", "classifier", "complexity", "growth"):
        assert set(finished.figure(name).columns) <= documented("verdicts" if name == "vc_oracle" else name)
        assert files[f"figures/{name}.pdf"].startswith(b"%PDF") and files[f"figures/{name}.png"][1:4] == b"PNG"
