import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from riskbounds.hunts.scoring import Scorer
from riskbounds.stages.config.schema import HuntConfig
from riskbounds.stages.planning.plan import Plan
from riskbounds.support.options import Refused

from project import ROOT, full_config, overlaid, run_here

DEFAULT = {
    hunt.get("name", hunt["claim"]): hunt for hunt in yaml.safe_load((ROOT / "config/config.yaml").read_text())["hunts"]
}
COIN = {
    "claim": "coin",
    "population": {"kind": "line", "pieces": 1, "noise": {"between": [0.3, 0.5]}},
    "family": {"name": "intervals", "max_k": 1},
    "n": {"between": [2, 6]},
    "evaluations": 20,
    "replicates": 2,
    "confirm": 20,
    "draws": 2,
}


def config(hunt, **more):
    return {"experiments": [], "claims": [hunt["claim"]], "hunts": [hunt], "checks": {}, "populations": {}} | more


def found(hunt, **more):
    run_here("hunt", **config(hunt, **more))
    return pd.read_parquet("results/hunts.parquet").iloc[0]


def test_the_constant_of_two_functions():
    row = found(DEFAULT["erm_lower_bound"])
    case = yaml.safe_load(row["witness"])
    assert row["value"] == pytest.approx(0.170, abs=2e-4)
    assert case["example"]["gap"] * np.sqrt(case["n"]) == pytest.approx(0.752, abs=0.02)
    manual = (ROOT / "docs/hunts.md").read_text()
    words = {*row.index, *HuntConfig.model_fields, *pd.read_csv("results/figures/hunt_erm_lower_bound.csv")}
    assert [word for word in words - {"format_version"} if f"`{word}`" not in manual] == []


def test_the_constant_of_berry_and_esseen():
    assert 0.409 <= found(DEFAULT["berry_esseen"])["value"] <= (3 + np.sqrt(10)) / (6 * np.sqrt(2 * np.pi))
    row = pd.read_parquet("results/hunts.parquet").iloc[0]
    (check,) = yaml.safe_load(Path("results/hunts/berry_esseen.yaml").read_text())["checks"]["berry_esseen"]
    assert yaml.safe_load(row["witness"])["constants"] == check["control"] == {"c0": row["value"]}
    run_here("berry_esseen", **overlaid("results/hunts/berry_esseen.yaml"))
    assert pd.read_parquet("results/verdicts.parquet")["verdict"].tolist() == ["holds", "violated"]


def test_a_counterexample_is_as_small_as_can_be():
    row = found(DEFAULT["rademacher_variance"])
    case = yaml.safe_load(row["counterexample"])
    assert 0.95 <= row["value"] <= 1 and row["verdict"] == "holds"
    assert (case["n"], np.shape(case["family"]["functions"])) == (1, (2, 2))
    run_here("rademacher_variance", **overlaid("results/hunts/rademacher_variance.yaml"))
    theorem, control = pd.read_parquet("results/verdicts.parquet")["verdict"]
    assert theorem in ("holds", "vacuous") and control == "violated"


def coin(bound):
    """The risk of a fit to fair coins is ½, and the training error of few points varies much."""
    body = f"    return cell.P(cell.train_error <= 0.1) <= {bound}\n"
    Path("own.py").write_text(f"import riskbounds as rb\n@rb.claim\ndef coin(cell):\n{body}")
    return {"extensions": "own.py", "level": 0.2}


def test_the_search_cannot_manufacture_a_violation():
    """At n = 3 one interval fits all labellings but 101, so the claim is true with equality."""
    hunt = COIN | {"population": {"kind": "line", "pieces": 1, "noise": {"between": [0.4999999, 0.5]}}, "n": 3}
    rows = [found(hunt | {"confirm": 200}, **coin(7 / 8), seed=seed) for seed in range(3)]
    assert (pd.read_csv("results/figures/hunt_coin.csv")["score"] > 1).any()
    assert all(row["method"] == "monte_carlo" and pd.isna(row["counterexample"]) for row in rows)


def test_a_violation_on_replicates_is_confirmed_and_shrunk():
    row = found(COIN, **coin(0.3))
    assert row["verdict"] == "violated" and 1 < row["value"] < 1 / 0.3
    assert yaml.safe_load(row["counterexample"])["n"] == 2


def test_a_right_side_of_zero():
    body = "    yield cell.E(cell.risk) <= 0\n    yield cell.largest(cell.risk) <= 0\n"
    Path("own.py").write_text(f"import riskbounds as rb\n@rb.claim\ndef coin(cell):\n{body}")
    assert found(COIN, extensions="own.py")["value"] == np.inf
    run_here("coin", **overlaid("results/hunts/coin.yaml"))
    assert pd.read_parquet("results/verdicts.parquet")["verdict"].tolist() == ["violated"] * 2


def own(body, arguments="", **hunt):
    head = f"import numpy as np, riskbounds as rb\n@rb.claim\ndef mine(cell{arguments}):\n"
    Path("own.py").write_text(f"{head}    return {body}\n")
    return found({"claim": "mine", "evaluations": 200} | hunt, extensions="own.py")


def test_rounding_refutes_no_theorem():
    row = own("cell.E(cell.risk) - cell.best_risk - cell.E(cell.estimation_error) <= 0")
    assert pd.isna(row["counterexample"])


def test_negative_sides_lead_the_search_the_right_way():
    turned = own("-2 * cell.mean_rademacher <= -cell.E(cell.estimation_error)")
    assert 0.5 < turned["value"] <= 1 and turned["verdict"] == "holds"


def test_a_constant_that_multiplies_zero_is_not_needed():
    row = own("cell.E(cell.risk) <= cell.E(cell.risk) + c * 0", ", *, c=2.0", constant="c")
    assert row["value"] == 0 and row["finding"].startswith("No value of c down to 0.0002")


def test_a_constant_that_runs_the_other_way():
    row = own(
        "cell.E(cell.risk) <= 0.6 - c / 2", ", *, c=1.0", constant="c", **COIN | {"claim": "mine", "evaluations": 20}
    )
    assert "c must be at most" in row["finding"] and 0.2 <= row["value"] < 0.5 and row["verdict"] == "violated"


def test_cases_that_cannot_be_judged_are_counted():
    law = {"kind": "line", "breaks": {"between": [0.1, 0.9], "shape": 2}, "noise": 0.3}
    row = own("cell.E(cell.risk) <= 0.6", **COIN | {"claim": "mine", "population": law, "evaluations": 30})
    assert re.search(r"\d+ cases could not be judged; in the first, .*breaks", row["finding"])
    row = own("cell.E(cell.risk) <= (np.nan if cell.n == 1 else 0.4 + 0.1 * cell.n)")
    assert "the right side is NaN" in row["finding"] and yaml.safe_load(row["witness"])["n"] > 1


def test_a_claim_that_fails_at_any_constant_says_so():
    row = own("cell.mean_deviation >= c * cell.mean_rademacher", ", *, c=1.0", constant="c", start=3)
    assert "fails even at c = 0.0003" in row["finding"]
    run_here("figures", **overlaid("results/hunts/mine.yaml"))
    assert Path("results/hunts/mine.yaml").exists()


def test_a_counterexample_stays_in_its_space():
    law = {"kind": "points", "mass": [0.37, 0.63], "eta": {"between": [0.21, 0.29], "shape": 2}}
    family = {"name": "finite", "functions": [[0, 0], [0, 1]]}
    case = yaml.safe_load(own("cell.E(cell.risk) <= 0.1", population=law, family=family)["counterexample"])
    assert case["family"] == family and case["population"]["mass"] == law["mass"]
    assert all(0.21 <= eta <= 0.29 for eta in case["population"]["eta"])


def test_the_written_config_has_the_model_that_was_hunted():
    family = {"name": "intervals", "max_k": 6}
    own("cell.E(cell.risk) <= 0.9 - 0.89 * (cell.k == 6)", **COIN | {"claim": "mine", "family": family, "n": 20})
    run_here("mine", **overlaid("results/hunts/mine.yaml"))
    assert pd.read_parquet("results/verdicts.parquet")["verdict"].tolist() == ["violated"]


def test_a_mistake_in_the_claim_is_not_hidden_by_the_optimiser():
    Path("own.py").write_text("import riskbounds as rb\n@rb.claim\ndef coin(cell):\n    return cell.n <= 3\n")
    with pytest.raises(ValueError, match=r"coin \(own.py, line 2\) must compare"):
        found(COIN, extensions="own.py")


def test_a_killed_hunt_resumes(monkeypatch):
    hunt, real, calls = DEFAULT["erm_lower_bound"] | {"evaluations": 60}, Scorer.score, []

    def score(self, point, step, *rest, **options):
        calls.append(step)
        if step == 40 and calls.count(40) == 1:
            raise KeyboardInterrupt
        return real(self, point, step, *rest, **options)

    monkeypatch.setattr(Scorer, "score", score)
    with pytest.raises(KeyboardInterrupt):
        found(hunt)
    (log,) = Path("results/cache").glob("*.progress")
    with log.open("a") as file:
        file.write("[40, 0.0")
    resumed = found(hunt)
    again = [step for step in calls if step][40:]
    assert again[-20:] == [*range(40, 60)] and len(again) <= 26 and not log.exists()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert found(hunt).equals(resumed)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"n": {"between": [10, 10**7]}}, "hunts[0].minutes = 5: 120 evaluations may take about"),
        ({"evaluations": 9}, "a space of 4 numbers needs about 40 or more"),
        ({"n": {"between": [9, 3]}}, "hunts[0].n.between = [9.0, 3.0]: must be a lower and a higher"),
        ({"n": [1, 2, 3]}, "must be one number, or a range"),
        ({"constant": "faktor"}, "did you mean 'factor'?"),
        ({"refute": 2}, "start and refute are values of a constant"),
        ({"family": "boxes"}, "in the middle case of the space, X has 1 features"),
        ({"family": "prunings"}, "needs a class that is fixed"),
        ({"population": {"kind": "line", "pieces": 2}, "family": "intervals", "n": 9}, "no range to search"),
        ({"claim": "erm_lower_bound"}, "speaks only of the example two_point"),
    ],
)
def test_refusals(change, words):
    with pytest.raises(Refused) as error:
        Plan(full_config(**config(DEFAULT["rademacher_oracle"] | change)))
    assert words in str(error.value)


def test_a_hunt_that_meets_no_case_fails_no_other():
    body = "@rb.claim\ndef silent(cell):\n    pass\n@rb.claim\ndef false(cell):\n    return cell.E(cell.risk) <= 0.5\n"
    Path("own.py").write_text(f"import riskbounds as rb\n{body}")
    hunts = [{"claim": name, "evaluations": 40} for name in ("silent", "false")]
    run_here("report", **config(hunts[0], extensions="own.py") | {"hunts": hunts})
    silent, false = pd.read_parquet("results/hunts.parquet").itertuples()
    assert "said nothing of any of the 40 cases tried: any law" in silent.finding and false.verdict == "violated"


def test_a_space_from_an_extension_with_a_free_variable():
    Path("own.py").write_text(
        "import riskbounds as rb\n"
        "def coins(p=(0.1, 0.5)):\n"
        "    return {'population': {'kind': 'points', 'eta': [p]}, 'family': {'name': 'finite', 'functions': [[0]]}}\n"
        "@rb.claim\ndef tail(cell, t=0.5):\n    return cell.P(cell.train_error >= t) <= 0.3\n"
    )
    hunt = {"claim": "tail", "space": "coins", "n": 2, "at": {"t": {"between": [0.3, 0.9]}}, "evaluations": 100}
    assert found(hunt, extensions="own.py")["value"] == pytest.approx(0.75 / 0.3)
    run_here("tail", **overlaid("results/hunts/tail.yaml"))
    assert pd.read_parquet("results/verdicts.parquet")["verdict"].tolist() == ["violated"]
