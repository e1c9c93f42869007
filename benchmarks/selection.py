"""The rule calibrated against cross-validation on intervals, on laws that it was not tuned on."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import random_laws
from scipy import stats
from timing import Rows, seconds

import riskbounds as rb
from riskbounds.families.base import Family
from riskbounds.populations.base import Law
from riskbounds.populations.line import Line
from riskbounds.samples.risks import true_risks
from riskbounds.selection.catalogue import as_rule
from riskbounds.selection.seen import TrainingSet

REFERENCE = Path(__file__).parents[1] / "tests/selection/selection_reference.csv"
RIVALS = {
    "calibrated": "calibrated",
    "baseline": {"name": "cross_validation", "folds": 3, "repeats": 16, "ties": "larger"},
    "cv10": "cross_validation",
}
OTHERS = {"one_rademacher": "scaled_rademacher", "no_penalty": "no_penalty", "theorem_2_2": "rademacher"}


def excess_risks(law: Law, family: Family, n: int, samples: int, rules: dict, seed: Iterable[int]) -> pd.DataFrame:
    """A row for each sample, and a column for each rule and for the sample's best k."""
    rng, rows, rules = np.random.default_rng(list(seed)), [], {name: as_rule(rule) for name, rule in rules.items()}
    for _ in range(samples):
        sample = TrainingSet(family, *law.sample(n, rng))
        excess = true_risks(law, sample.fixed, sample.fit[1]) - law.partition().bayes_risk
        rows.append({name: excess[rule.choose(sample, rng).k - 1] for name, rule in rules.items()})
        rows[-1]["best_k"] = excess.min()
    return pd.DataFrame(rows)


def paired(ratios: pd.Series) -> str:
    """The geometric mean, with Student's 95% interval over the laws."""
    logs = np.log(ratios)
    low, high = np.exp(stats.ttest_1samp(logs, 0).confidence_interval())
    return f"{np.exp(logs.mean()):.3f} [{low:.3f}, {high:.3f}]"


def measure() -> Rows:
    family = rb.family("intervals")
    X, y = _even(5, 0.2).sample(10_000, np.random.default_rng(0))
    fits = [
        lambda rule=rule: as_rule(rule).choose(TrainingSet(family, X, y), np.random.default_rng(0))
        for rule in RIVALS.values()
    ]
    ours, _, theirs = seconds(*fits, repeats=21)
    yield "Time at n = 10,000 ÷ 10-fold's", f"{ours / theirs:.1f}× ({ours * 1000:.0f} ms)", "≤ 6×"
    yield from _grid(family)
    yield from _uneven(family)


def _even(intervals: int, noise: float) -> Line:
    return Line(np.arange(1, 2 * intervals) / (2 * intervals), [noise, 1 - noise] * intervals)


def _grid(family: Family) -> Rows:
    means, distances, shares = {}, [], []
    for (intervals, noise, n), rows in pd.read_csv(REFERENCE).groupby(["target_intervals", "noise", "n"]):
        samples, seed = 500 if n <= 1000 else 100, [intervals, round(100 * noise), n, 1]
        found = excess_risks(_even(intervals, noise), family, n, samples, RIVALS | OTHERS, seed)
        means[f"{intervals} intervals, noise {noise:g}, n = {n:,}"] = found.mean()
        rows = rows.set_index("rule")
        distances.append((found.mean() - rows["mean_excess_risk"]) / np.hypot(found.sem(), rows["stderr"]))
        shares.append(found.mean() / rows["mean_excess_risk"])
    table, distances = pd.DataFrame(means).T, pd.DataFrame(distances)
    for name in RIVALS | OTHERS:
        ratios = table[name] / table["best_k"]
        figure = f"{stats.gmean(ratios):.3f}; {ratios.max():.2f} ({ratios.idxmax()})"
        yield f"28 settings, `{name}` ÷ best k: mean; worst", figure, "≤ 1.03; ≤ 1.25" * (name == "calibrated")
    yield "28 settings, `calibrated` ÷ `baseline`", paired(table["calibrated"] / table["baseline"]), ""
    for name in ("cv10", "one_rademacher", "no_penalty"):
        z = distances[name]
        figure = f"{z.mean():.2f}; {np.sqrt((z**2).mean()):.2f}; {z.abs().max():.1f}"
        yield f"`{name}` less the reference, in standard errors: mean; root mean square; largest", figure, "0; 1; ≤ 3"
        own = pd.DataFrame(shares)[name]
        figure = f"{stats.gmean(own):.3f}; {own[z.abs().idxmax()]:.3f}"
        yield f"`{name}` ÷ the reference: mean; in the setting that is furthest off", figure, "Within a few percent"


def _uneven(family: Family) -> Rows:
    laws = list(random_laws.uneven(random_laws.REPORTED, 64))
    table = pd.DataFrame(excess_risks(law, family, n, 60, RIVALS, [i, 1]).mean() for i, (_, law, n) in enumerate(laws))
    ours = table["calibrated"] / table["cv10"]
    yield "64 uneven laws, `calibrated` ÷ `cv10`", paired(ours), "≤ 0.94"
    yield "64 uneven laws, `baseline` ÷ `cv10`", paired(table["baseline"] / table["cv10"]), ""
    yield "64 uneven laws, `calibrated` ÷ `baseline`", paired(table["calibrated"] / table["baseline"]), "Below 1"
    worst = ", ".join(f"`{name}` {(table[name] / table['best_k']).max():.2f}" for name in RIVALS)
    yield "Their worst ÷ best k", worst, "Below `cv10`"
    kind, _, n = laws[ours.idxmax()]
    yield "Laws where it loses to `cv10`; its worst", f"{(ours > 1).sum()}; {ours.max():.2f} (`{kind}`, n = {n:,})", ""
    by_kind = ours.groupby([kind for kind, *_ in laws]).agg(stats.gmean)
    yield "÷ `cv10` by kind of law", ", ".join(f"`{kind}` {ratio:.3f}" for kind, ratio in by_kind.items()), ""
