"""Hunts over variables, real losses, regression and a second law."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from statements import real_tuning

import riskbounds as rb

from project import overlaid, run_here


def refuted(claim, **options):
    found = rb.hunt(claim, **{"evaluations": 300} | options)
    for case in (found.counterexample, found.witness):
        table = rb.check(claim, **case).table
        assert ("violated", "exact") in zip(table["verdict"], table["method"], strict=True)
    return found


def line(found, name):
    return (
        next(one for one in repr(found).splitlines() if one.startswith(f"  {name} ")).removeprefix(f"  {name}").split()
    )


def test_a_variable_on_many_outcomes():
    found = refuted(real_tuning.missing_mass, evaluations=1500)
    assert found.counterexample["population"]["mass"] == [1] * 6 and "family" not in found.counterexample
    assert line(found, "p") == ["1/6"] * 6 and found.value == pytest.approx(7 * (7 / 8) ** 7 / 1.9)


def test_values_between_0_and_1_are_searched():
    @rb.claim(on="variable")
    def bump(cell):
        return cell.E(cell.pn @ (cell.y**2 * (1 - cell.y))) <= 0.14

    found = refuted(bump)
    assert found.value == pytest.approx(4 / 27 / 0.14, rel=1e-3) and found.counterexample["population"]["y"] in (
        [0.6],
        [0.7],
    )


def test_losses_between_0_and_1_are_searched():
    @rb.claim(on="losses")
    def bump(cell):
        return cell.E(cell.train_error**2 * (1 - cell.train_error)) <= 0.14

    found = refuted(bump, n=1, evaluations=1000)
    assert found.value == pytest.approx(4 / 27 / 0.14, rel=1e-3) and line(found, "loss of f1") in (["0.6"], ["0.7"])


def test_regression_has_outcomes_that_share_a_point():
    @rb.claim(on="regression")
    def little_noise(cell):
        return cell.E(cell.bayes_risk) <= 0.24

    case = refuted(little_noise).counterexample
    assert case["population"] == {"kind": "outcomes", "x": [0, 0], "y": [0, 1], "mass": [1, 1]}
    assert case["family"]["loss"] == "square" and np.shape(case["family"]["functions"]) == (1, 1)


@pytest.mark.parametrize("on", [None, "variable", "losses", "regression"])
def test_the_second_law_is_searched_only_if_it_is_read(on):
    @rb.claim(on=on)
    def no_shift(cell):
        return cell.E(cell.losses_of() @ cell.q) <= cell.E(cell.risk) + 0.3 if cell.n > 1 else None

    @rb.claim(on=on)
    def low_risk(cell):
        return cell.E(cell.risk) <= 0.3

    found = refuted(no_shift, n=(1, 3))
    assert found.value > 3 and "any second law" in repr(found) and sum(map(Fraction, line(found, "q"))) == 1
    assert "second law" not in repr(refuted(low_risk, evaluations=50))


def test_masses_print_as_short_fractions_in_classification():
    def rare(cell):
        return cell.E(cell.risk) <= 0.14

    found = refuted(rare, population=None, family={"name": "finite", "functions": [[1, 0], [0, 0]]}, n=2)
    assert all(Fraction(share).denominator < 5 for share in line(found, "P(X = x)"))


def overfits(cell):
    return cell.E(cell.estimation_error) <= 0.05


ANY = {"between": [0, 1]}
EXAMPLES = {"kind": "outcomes", "x": [0, 0, 1], "y": [0, 0.7, 1]}


@pytest.mark.parametrize(
    ("on", "given"),
    [
        (None, {"family": {"name": "finite", "losses": [[0, 0.3, 1], [1, 0.3, 0]]}}),
        (None, {"family": {"name": "finite", "losses": ANY | {"shape": [2, 2]}}}),
        (None, {"family": {"name": "finite", "functions": [[0.2, 0.9], [0.9, 0.1]], "loss": "absolute"}}),
        (None, {"family": rb.family("finite", functions=[[0], [1]], loss=lambda a, y: max(a - y, 2 * (y - a)))}),
        ("losses", {"population": EXAMPLES}),
        ("losses", {"population": {"kind": "points", "eta": [0.4]}}),
        ("regression", {"population": EXAMPLES | {"mass": ANY | {"shape": 3}}}),
        (
            None,
            {
                "population": {"kind": "outcomes", "y": [0, 1, 2], "mass": ANY | {"shape": 3}},
                "family": {"name": "finite", "functions": [[0], [1], [2]]},
            },
        ),
    ],
)
def test_what_is_given_is_kept_and_the_rest_is_searched(on, given):
    case = refuted(rb.claim(overfits, on=on), n=(1, 3), evaluations=100, **given).counterexample
    for name, part in given.items():
        fixed = {key: own for key, own in part.items() if not isinstance(own, dict)} if isinstance(part, dict) else {}
        assert case[name] is part or fixed.items() <= case[name].items()


def test_a_given_law_with_real_values_needs_no_family():
    def spread(cell):
        return cell.Var(cell.train_error) <= 2 / cell.n

    found = refuted(spread, population={"kind": "outcomes", "y": [0.5, {"between": [0, 4]}]}, n=(1, 5), evaluations=100)
    assert found.value == pytest.approx(3.5**2 / 8) and "family" not in found.counterexample


def test_the_constant_of_a_variable():
    @rb.claim(on="variable")
    def popoviciu(cell, *, c=1.0):
        return cell.Var(cell.pn @ cell.y) <= c / cell.n

    found = rb.hunt(popoviciu, "c", evaluations=200)
    assert found.value == pytest.approx(0.25, rel=1e-5) and found.counterexample is None


@pytest.mark.parametrize(
    ("on", "options", "words"),
    [
        ("variable", {"all_classes": True}, "goes through classifiers"),
        (None, {"family": {"name": "finite", "functions": [[0], [2]]}}, "several classes needs a population"),
        ("variable", {"population": {"kind": "outcomes", "y": [0, 0.5]}, "n": 3}, "no range to search"),
        ("variable", {"family": "thresholds"}, "speaks of a variable"),
        ("regression", {"population": {"kind": "outcomes", "x": [0.5], "y": [1]}}, "name a family"),
    ],
)
def test_refusals(on, options, words):
    with pytest.raises(ValueError, match=words):
        rb.hunt(rb.claim(overfits, on=on), **options)


@pytest.mark.parametrize("on", ["variable", "losses", "regression"])
def test_a_hunt_of_the_config_writes_a_check_that_reproduces_it(on, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    body = "    return cell.E(cell.losses_of() @ cell.q) <= cell.E(cell.risk) + 0.3\n"
    Path("own.py").write_text(f"import riskbounds as rb\n@rb.claim(on={on!r})\ndef mine(cell):\n{body}")
    config = {"experiments": [], "claims": ["mine"], "checks": {}, "populations": {}, "extensions": "own.py"}
    run_here("hunt", **config, hunts=[{"claim": "mine", "evaluations": 100}])
    (row,) = pd.read_parquet("results/hunts.parquet").itertuples()
    assert row.verdict == "violated" and "test_mass" in yaml.safe_load(row.counterexample)["population"]
    run_here("mine", **overlaid("results/hunts/mine.yaml"))
    assert pd.read_parquet("results/verdicts.parquet")["verdict"].tolist() == ["violated"]
