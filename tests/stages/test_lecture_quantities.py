"""The figures of the points that are needed and of the price of not knowing k, against plain arithmetic."""

import json
from math import ceil, comb, inf, log, sqrt
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.optimize import linprog
from scipy.stats import binom

from riskbounds.reporting.figures.points_needed import points_needed
from riskbounds.stages.planning.plan import Plan
from riskbounds.support.options import Refused

from project import ROOT, full_config, run_here

DEFAULTS = yaml.safe_load((ROOT / "config/config.yaml").read_text())["quantities"]
ETA = np.linspace(0, 1, 2001)
ALONE = {"experiments": [], "claims": [], "populations": {}}


def entries(name):
    return [entry | {"beside": None} for entry in DEFAULTS if entry["name"] == name]


def brackets(quantities):
    run_here("quantities", quantities=quantities, **ALONE)
    table = pd.concat(pd.read_csv(f"results/{kind}/{quantities[0]['name']}.csv") for kind in ("worst", "minimax"))
    assert table["rechecked"].all()
    return table


def test_the_points_needed_are_those_of_binomial_tails(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tails, theorem = entries("points_needed")
    sizes = range(1, 17)
    table = brackets(
        [tails | {"n": list(sizes), "points_needed": [0.2]}, theorem | {"at": {"epsilon": 0.3, "delta": 0.2}}]
    )
    erm = {n: binom.cdf(n // 2, n, 0.65) for n in sizes}
    best = {n: erm[n] - binom.pmf(n / 2, n, 0.65) / 2 for n in sizes}
    for name, truth in {"ERM": erm, "The best learner": best}.items():
        for row in table[table["name"] == name].itertuples():
            assert row.low - 1e-12 <= truth[row.n] <= row.high + 1e-12
    assert erm[7] <= 0.2 < erm[12]  # so the first n that suffices is not the answer
    counts = [1 + max(n for n in sizes if tail[n] > 0.2) for tail in (erm, best)]
    asked = ceil((4.92 + sqrt(2 * log(5))) ** 2 / 0.09)
    finding = json.loads(Path("results/pictures/points_needed.json").read_bytes())["finding"]
    assert f"is {counts[0]} for “ERM”, {counts[1]} for “The best learner” and {asked} for “Theorem 1.1”." in finding


@pytest.mark.parametrize(
    ("tails", "ends"),
    [
        ({1: (0.5, 0.5), 2: (0.1, 0.1), 3: (0.3, 0.3), 4: (0.25, 0.25), 5: (0.1, 0.1)}, (4, 4)),
        ({1: (0.5, 0.5), 2: (0.2, 0.3), 3: (0.1, 0.1)}, (2, 3)),
        ({1: (0.5, 0.5), 4: (0.1, 0.1), 8: (0.1, 0.1)}, (2, 8)),
        ({1: (0.1, 0.1), 2: (0.3, 0.3)}, (3, inf)),
        ({1: (0.1, 0.1)}, (1, 1)),
    ],
)
def test_a_count_says_no_more_than_the_brackets_do(tails, ends):
    assert points_needed([{"n": n, "low": low, "high": high} for n, (low, high) in tails.items()], 0.25) == ends


def plain_prices(n):
    """On a lattice of laws. A rule is its chance to answer 1 at each count of ones."""
    ones = np.arange(n + 1)
    chances, gain = binom.pmf(ones, n, ETA[:, None]), (1 - 2 * ETA)[:, None]
    bayes = np.minimum(ETA, 1 - ETA)

    def price(rule, promised):
        return (ETA + (chances * gain) @ rule - promised).max()

    r = price((np.sign(2 * ones - n) + 1) / 2, bayes)
    promised = np.minimum(ETA, bayes + r)
    rademacher = sum(comb(n, j) * abs(2 * j - n) for j in range(n + 1)) / 2**n / (2 * n)
    theorem = 3 * rademacher + 2 * sqrt(log(2) / n) + 18 * log(2) / n
    constraints = np.column_stack([chances * gain, -np.ones(len(ETA))])
    best = linprog([0] * (n + 1) + [1], constraints, promised - ETA, bounds=[(0, 1)] * (n + 1) + [(None, None)])
    return {
        "Minimax excess risk r₂": r,
        "The best learner": best.fun,
        "Penalty Rₙ": price((2 * ones - n) / n > rademacher, promised),
        "Rule of Theorem 2.2": price((2 * ones - n) / n > theorem, promised),
    }


def test_the_prices_are_those_on_a_lattice_of_laws(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = brackets([entry | {"n": [1, 4, 32]} for entry in entries("price_of_k")])
    truth = {n: plain_prices(n) for n in (1, 4, 32)}
    assert len(table) == 12
    for row in table.itertuples():
        assert row.low - 3e-5 <= truth[row.n][row.name] <= row.high + 3e-5
        assert row.high - row.low <= 0.005 * row.high


@pytest.mark.parametrize(
    ("change", "message"),
    [({"whole_list": True}, "no minimax curve"), ({"at": {"epsilon": {"between": [0.1, 0.3]}}}, "a loss takes values")],
)
def test_what_a_minimax_curve_cannot_take_is_refused(change, message):
    with pytest.raises(Refused, match=message):
        Plan(full_config(quantities=[entries("points_needed")[0] | change], **ALONE))
