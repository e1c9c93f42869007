from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import riskbounds as rb
from riskbounds.complexity.erm import minimise
from riskbounds.complexity.risks import true_risks
from riskbounds.populations.line import Line
from riskbounds.rules.penalised import first_least, penalised_choice
from riskbounds.rules.penalties import rademacher_penalty

# Mean excess risks over 500 samples, computed independently of this package.
REFERENCE = pd.read_csv(Path(__file__).with_name("selection_reference.csv"))
SETTINGS = REFERENCE.groupby(["target_intervals", "noise", "n"])


@pytest.mark.parametrize(("intervals", "noise", "n"), SETTINGS.groups)
def test_reference_excess_risks(intervals, noise, n):
    family, rng, samples = rb.family("intervals"), np.random.default_rng([intervals, n]), 200
    line = Line(np.arange(1, 2 * intervals) / (2 * intervals), [noise, 1 - noise] * intervals)
    penalty = rademacher_penalty(n, rb.rademacher(family, np.arange(n)).mean)
    found = {"best_k": [], "theorem_2_2": []}
    for _ in range(samples):
        errors, fitted = minimise(family, *line.sample(n, rng))
        excess = true_risks(line, family, fitted) - noise
        found["best_k"].append(excess.min())
        found["theorem_2_2"].append(excess[penalised_choice(errors / n, penalty) - 1])
    for row in SETTINGS.get_group((intervals, noise, n)).itertuples():
        error = np.hypot(row.stderr, np.std(found[row.rule], ddof=1) / np.sqrt(samples))
        assert np.mean(found[row.rule]) == pytest.approx(row.mean_excess_risk, abs=4.5 * error, rel=0)


def test_a_tie_goes_to_the_smaller_model():
    assert penalised_choice(np.array([[0.75, 0.25, 0.0]]), np.array([0.0, 0.25, 0.5])).tolist() == [2]
    assert first_least(np.array([0.1 + 0.2, 0.3])) == 1
