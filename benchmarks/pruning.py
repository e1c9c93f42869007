"""The rule calibrated against 10-fold cross-validation on prunings, with real tables as populations."""

from pathlib import Path

import numpy as np
import pandas as pd
from selection import RIVALS, excess_risks, paired
from timing import Rows

import riskbounds as rb
from riskbounds.populations.table import TableLaw


def measure(data: Path) -> Rows:
    frames = {path.stem: pd.read_csv(path) for path in sorted(data.glob("*.csv"))}
    laws = {
        name: TableLaw(frame.drop(columns="label").to_numpy(float), frame["label"].to_numpy())
        for name, frame in frames.items()
    }
    family, rules = rb.family("prunings"), {name: RIVALS[name] for name in ("calibrated", "cv10")}
    for where in ("1,000 separate rows", "the sample itself"):
        ratios = {}
        for i, (name, law) in enumerate(laws.items()):
            for n in (100, 300, 1000, 3000):
                rng, found = np.random.default_rng([i, n]), []
                for tree in range(10):
                    grown = family if where == "the sample itself" else family.bind(*law.sample(1000, rng))
                    found.append(excess_risks(law, grown, n, 5, rules, [i, n, tree]))
                means = pd.concat(found).mean()
                ratios[f"`{name}`, n = {n:,}"] = means["calibrated"] / means["cv10"]
        found = pd.Series(ratios)
        yield f"`calibrated` ÷ `cv10`, the tree grown on {where}", paired(found), "≤ 1"
        yield "Its worst", f"{found.max():.2f} ({found.idxmax()})", ""
