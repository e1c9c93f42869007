from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import random_laws

import riskbounds as rb
from riskbounds.populations.line import Line
from riskbounds.samples.risks import true_risks
from riskbounds.selection.catalogue import as_rule
from riskbounds.selection.penalised import first_least, penalised_choice
from riskbounds.selection.seen import TrainingSet

# Mean excess risks over 500 samples, computed independently of this package.
REFERENCE = pd.read_csv(Path(__file__).with_name("selection_reference.csv"))
SETTINGS = REFERENCE.groupby(["target_intervals", "noise", "n"])
AS_THERE = {
    "theorem_2_2": "rademacher",
    "one_rademacher": "scaled_rademacher",
    "no_penalty": "no_penalty",
    "cv10": "cross_validation",
}


def even(intervals, noise):
    return Line(np.arange(1, 2 * intervals) / (2 * intervals), [noise, 1 - noise] * intervals)


def excess_risks(line, n, samples, rules, seed):
    family, rng, rows = rb.family("intervals"), np.random.default_rng(seed), []
    known, rules = rb.rademacher(family, np.arange(n)), {name: as_rule(rule) for name, rule in rules.items()}
    for _ in range(samples):
        sample = TrainingSet(family, *line.sample(n, rng), rademacher=known)
        excess = true_risks(line, family, sample.fit[1]) - line.partition().bayes_risk
        rows.append({name: excess[rule.choose(sample, rng).k - 1] for name, rule in rules.items()})
        rows[-1]["best_k"] = excess.min()
    return pd.DataFrame(rows)


@pytest.mark.parametrize(("intervals", "noise", "n"), SETTINGS.groups)
def test_reference_excess_risks(intervals, noise, n):
    samples = 100 if n <= 1000 else 30
    found = excess_risks(even(intervals, noise), n, samples, AS_THERE, [intervals, n])
    for row in SETTINGS.get_group((intervals, noise, n)).itertuples():
        error = row.stderr * np.sqrt(1 + 500 / samples)
        assert found[row.rule].mean() == pytest.approx(row.mean_excess_risk, abs=4.5 * error, rel=0)


def test_mdl_drops_suddenly_on_a_hundred_pieces():
    rules = {name: name for name in ("mdl", "grm", "rademacher")}
    before, after = (excess_risks(even(50, 0.2), n, 10, rules, n).mean() / 0.6 for n in (2000, 3000))
    assert before["mdl"] == pytest.approx(0.219, abs=0.02) and before["grm"] == pytest.approx(0.105, abs=0.015)
    assert after["mdl"] < 1.1 * after["best_k"] and after["rademacher"] > 0.48


def test_calibrated_beats_cross_validation_on_laws_that_it_was_not_tuned_on():
    rules, laws = {"ours": "calibrated", "cv10": "cross_validation"}, random_laws.uneven(random_laws.REPORTED, 48)
    means = pd.DataFrame(excess_risks(law, 500, 8, rules, i).mean() for i, (_, law, _) in enumerate(laws))
    gain = np.log(means["cv10"] / means["ours"])
    assert gain.mean() > 2 * gain.sem()


def test_a_tie_goes_to_the_smaller_model():
    assert penalised_choice(np.array([[0.75, 0.25, 0.0]]), np.array([0.0, 0.25, 0.5])).tolist() == [2]
    assert first_least(np.array([0.1 + 0.2, 0.3])) == 1
