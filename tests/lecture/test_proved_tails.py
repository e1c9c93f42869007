"""The default run proves each tail over a range in which it says something."""

import pytest
import yaml

import riskbounds as rb

from project import ROOT

ENTRIES = [entry for entry in yaml.safe_load((ROOT / "config/config.yaml").read_text())["proofs"] if "at" in entry]
TAILS = [
    (claim, entry)
    for entry in ENTRIES
    for claim in (entry["claim"] if isinstance(entry["claim"], list) else [entry["claim"]])
]
SHARES = (0.001, 0.03, 0.1, 0.3, 0.5)


@pytest.mark.parametrize(("claim", "entry"), TAILS, ids=[claim for claim, _ in TAILS])
def test_the_bound_is_below_one_and_the_event_is_possible_throughout(claim, entry):
    """Both sides fall along the range, so its ends decide."""
    ((name, span),) = entry["at"].items()
    low, high = span["between"]
    outcomes = entry.get("population", {"kind": "outcomes", "y": [0, 1]})

    def table(share, value):
        law = outcomes | {"mass": [share, 1 - share]}
        return rb.check(claim, law, entry["family"], entry["n"], at={name: value}).table.set_index("n")

    assert (table(0.5, low)["right"] < 1).all()
    assert (sum(table(share, high)["left"] for share in SHARES) > 0).all()
