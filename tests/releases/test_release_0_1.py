"""A study with every family and every claim is run afresh, and must give what release 0.1 gave."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from riskbounds.families import _NAMES
from riskbounds.lecture.catalogue import CLAIMS

from project import STAGES, overlaid, run_here

STORED = Path(__file__).with_name("0.1")


def tables(results):
    found = {
        stage: pd.concat(map(pd.read_parquet, sorted(results.glob(f"{stage}/*/*.parquet"))), ignore_index=True)
        for stage in STAGES
    }
    return found | {"verdicts": pd.read_parquet(results / "verdicts.parquet")}


def in_format_2(old):
    """Format 1 has a lower bound x ≥ b as 1 − x ≤ 1 − b."""
    columns = {"trivial": ("trivial", "trivial")}
    for side, name in {"left": "lhs", "right": "rhs"}.items():
        ends = [("", ""), ("_low", "_high"), ("_high", "_low")]
        columns |= {side + end: (name + end, name + other) for end, other in ends}
    return old.assign(**{new: old[a].mask(old["complement"], 1 - old[b]) for new, (a, b) in columns.items()})


@pytest.fixture(scope="module")
def afresh(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("afresh"))
        run_here("verdicts", **overlaid(STORED / "study.yaml"))
    return tables(folder / "results")


def test_the_same_seed_gives_the_same_samples_minimisers_sign_draws_choices_and_verdicts(afresh):
    for stage in STAGES:
        old, new = pd.read_parquet(STORED / f"{stage}.parquet"), afresh[stage]
        key = [name for name in ("population", "family", "n") if name in old]
        if stage == "data":  # which now has the samples of the certificates too
            new = new.merge(old[key].drop_duplicates())
        old, new = (table.sort_values(key, kind="stable", ignore_index=True) for table in (old, new))
        pd.testing.assert_frame_equal(new[old.columns], old, rtol=1e-12, atol=1e-14, check_exact=stage == "data")
    old, new = in_format_2(pd.read_parquet(STORED / "verdicts.parquet")), afresh["verdicts"]
    assert {name.partition("(")[0] for name in old["family"]} >= set(_NAMES) and set(old["claim"]) == set(CLAIMS)
    # Release 0.1 judged a tail at one threshold, which is now a curve.
    on_curve, new = new.dropna(subset="along"), new[new["along"].isna()].reset_index(drop=True)
    key = ["claim", "variant", "twin", "population", "family", "n", "k"]
    assert "violated" not in set(on_curve.query("variant == 'theorem'")["verdict"])
    old = old[~old.set_index(key).index.isin(on_curve.set_index(key).index)].reset_index(drop=True)
    pd.testing.assert_frame_equal(new[key], old[key])
    same = new["method"] == old["method"]
    # It called a bound vacuous by an estimate alone, even if the few replicates here did not show that it holds.
    unproven = (old["verdict"] == "vacuous") & (new["verdict"] == "unresolved") & (new["method"] == "monte_carlo")
    assert unproven.sum() <= 2
    old.loc[unproven, "verdict"] = "unresolved"
    words = ["case", "parameters", "verdict"]
    pd.testing.assert_frame_equal(new.loc[same, words], old.loc[same, words])
    for side in ("left", "left_low", "left_high", "right", "right_low", "right_high", "trivial"):
        np.testing.assert_allclose(new.loc[same, side], old.loc[same, side], rtol=1e-7, atol=1e-9, err_msg=side)
    # A few cells that it sampled are now summed over, and must lie within the limits that it gave.
    old, new = old[~same], new[~same]
    assert set(new["method"]) == {"exact"} and len(new) < 30
    for side in ("left", "right"):
        inside = new[side].between(old[f"{side}_low"] - 1e-12, old[f"{side}_high"] + 1e-12)
        assert inside[old["case"] != "computed samples"].all()
    assert not {"holds", "violated"} <= {*old["verdict"], *new["verdict"]}
