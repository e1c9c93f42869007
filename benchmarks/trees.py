"""Optimal trees against pycontree and pystreed, and prunings against scikit-learn, on one thread.

A peer's draw is one fit to random labels. Each optimal fit of a peer is also checked against ours.
"""

from functools import partial
from pathlib import Path
from typing import Any

import numba
import numpy as np
import pandas as pd
from pycontree import ConTree
from pystreed import STreeDClassifier
from sklearn.tree import DecisionTreeClassifier
from timing import Rows, seconds

import riskbounds as rb

DRAWS = 64


def errors(peer: Any, X: np.ndarray, y: np.ndarray) -> int:
    return int((peer().fit(X, y).predict(X) != y).sum())


def draw_ratio(family: Any, peer: Any, X: np.ndarray, optimal: bool = True) -> str:
    labels = iter(np.random.default_rng(0).integers(2, size=(4, len(X))))
    y = next(labels)
    assert not optimal or rb.erm(family, X, y).errors[-1] == errors(peer, X, y)
    rb.rademacher(family, X, draws=16)
    ours, theirs = seconds(
        partial(rb.rademacher, family, X, draws=DRAWS), lambda: peer().fit(X, next(labels)), repeats=3
    )
    return f"{theirs / ours * DRAWS:,.0f}× ({ours / DRAWS * 1e3:.2g} ms)"


def measure(folder: Path) -> Rows:
    numba.set_num_threads(1)
    frames = {path.stem: pd.read_csv(path) for path in sorted(folder.glob("*.csv"))}
    data = {
        name: (frame.drop(columns="label").to_numpy(float), frame["label"].to_numpy()) for name, frame in frames.items()
    }
    rng, two, three = np.random.default_rng(1), rb.family("trees", max_depth=2), rb.family("trees", max_depth=3)
    contree, streed = partial(ConTree, max_depth=2), partial(STreeDClassifier, max_depth=3, cost_complexity=0)

    yield (
        "Depth 2, 10,000 × 10 of `magic`, against pycontree",
        draw_ratio(two, contree, data["magic"][0][:10_000]),
        "≥ 30×",
    )
    binary = {
        "`tic_tac_toe`": data["tic_tac_toe"][0],
        "5,000 × 50 fair bits": rng.random((5000, 50)) < 0.5,
        "5,000 × 150 fair bits": rng.random((5000, 150)) < 0.5,
        "5,000 × 150 bits, a tenth set": rng.random((5000, 150)) < 0.1,
    }
    for name, X in binary.items():
        yield f"Depth 3, {name}, against pystreed", draw_ratio(three, streed, X.astype(int)), "≥ 30×"

    skin = rng.permutation(data["skin"][0])
    for name, X in {"`skin`": skin, "10 normal features": rng.normal(size=(120_000, 10))}.items():
        family = rb.family("prunings", max_leaves=256).bind(X[-20_000:], rng.integers(2, size=20_000))
        assert len(family.tree) == 511
        ratio = draw_ratio(family, partial(DecisionTreeClassifier, max_leaf_nodes=256), X[:100_000], optimal=False)
        yield f"Prunings of 256 leaves, 100,000 rows of {name}, against scikit-learn", ratio, "≥ 100×"

    ratios = []
    for name, (X, y) in data.items():
        assert rb.erm(two, X, y).errors[-1] == errors(contree, X, y)
        ours, theirs = seconds(partial(rb.erm, two, X, y), lambda X=X, y=y: contree().fit(X, y))
        ratios.append(theirs / ours)
        yield (
            f"One fit at depth 2, `{name}`",
            f"{ratios[-1]:.2f}× ({ours * 1e3:.0f} ms, pycontree {theirs * 1e3:.0f} ms)",
            "",
        )
    yield "One fit at depth 2, geometric mean", f"{np.exp(np.log(ratios).mean()):.2f}×", "≥ 1×"
