"""Each rule against its definition, worked out over every labelling of a few points."""

from itertools import product

import numpy as np
import pytest

import riskbounds as rb
from riskbounds.selection.base import Circumstances
from riskbounds.selection.bounds import defeats, lagrangian_bound, steepest_fall
from riskbounds.selection.catalogue import RULES, as_rule
from riskbounds.selection.penalised import first_least, penalised_choice
from riskbounds.selection.posterior import smooth
from riskbounds.selection.seen import RuleInput, TrainingSet
from riskbounds.stages.planning.code import imported_by
from riskbounds.support.options import Refused

from project import ROOT

INTERVALS = rb.family("intervals")
FAMILIES = [
    (INTERVALS, 1),
    (rb.family("polynomials", max_k=4), 1),
    (rb.family("histograms"), 1),
    (rb.family("thresholds"), 1),
    (rb.family("finite_sets"), 1),
    (rb.family("finite", functions=[[0, 1], [1, 0], [1, 1]], breaks=[4], members=[[0], [1, 2]]), 1),
    (rb.family("trees", bins=4), 3),
    (rb.family("prunings", max_leaves=8), 3),
    (rb.family("prunings", max_leaves=8), 1),
    (rb.family("boxes"), 2),
]


def small(seed, n=9):
    """A sample on the line, and for each model the losses of all its functions."""
    y = np.random.default_rng(seed).integers(2, size=n)
    labellings = np.array(list(product([0, 1], repeat=n)))
    runs = (np.diff(labellings, prepend=0) == 1).sum(axis=1)
    return TrainingSet(INTERVALS, np.arange(n)[:, None] * 1.0, y), [labellings[runs <= k] != y for k in range(1, 6)]


def scores(rule, sample, seed=0):
    return as_rule(rule).choose(sample, np.random.default_rng(seed)).scores


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize(("family", "features"), FAMILIES, ids=str)
def test_every_rule_on_every_family(name, family, features):
    rng = np.random.default_rng(0)
    X, rule = rng.integers(9, size=(24, features)) * 1.0, RULES[name]
    try:
        rule.check(Circumstances(family, 24, features))
    except Refused:
        assert (name == "pairwise" and not family.nested) or (name in ("grm", "mdl") and features > 1)
        return
    for y in (rng.integers(2, size=24), np.zeros(24, int))[: 1 + (features == 1)]:
        first, again = (rule.choose(TrainingSet(family, X, y, draws=8), np.random.default_rng(1)) for _ in range(2))
        errors = rb.erm(family.bind(X, y), X, y).errors
        assert first.scores.tolist() == again.scores.tolist() and not np.isnan(first.scores).any()
        assert errors[first.k - 1] == errors[first_least(first.scores) - 1]
        assert first.solver_calls - 1 - rule.solves in (0, 8)


@pytest.mark.parametrize("seed", range(30))
def test_thresholds_that_are_differences_give_penalisation(seed):
    rng = np.random.default_rng(seed)
    error, penalty = np.sort(rng.integers(9, size=12))[::-1] / 10, rng.integers(9, size=12) / 10
    assert first_least(defeats(error, lambda i: penalty - penalty[i])) == penalised_choice(error, penalty)


@pytest.mark.parametrize("seed", range(10))
def test_slope_heuristics_against_a_fine_grid(seed):
    rng = np.random.default_rng(seed)
    error, shape, kappas = np.sort(rng.random(15))[::-1], np.sort(rng.random(15)), np.geomspace(1e-3, 1e3, 100_000)
    path = shape[(error + kappas[:, None] * shape).argmin(axis=1)]
    assert steepest_fall(error, shape) == pytest.approx(kappas[np.diff(path).argmin()], rel=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_discrepancy_and_bootstrap(seed):
    sample, losses = small(seed)
    error, rng = np.array([own.mean(axis=1).min() for own in losses]), np.random.default_rng(0)
    sides = rng.permutation([1] * 4 + [-1] * 4 + [0])
    gaps = [(own[:, sides == 1].mean(axis=1) - own[:, sides == -1].mean(axis=1)).max() for own in losses]
    assert scores("discrepancy", sample) == pytest.approx(error + gaps + 3 * np.sqrt(np.log(range(1, 6)) / 8))
    rng = np.random.default_rng(0)
    resamples = [rng.integers(9, size=9) for _ in range(50)]
    gaps = [np.mean([(own.mean(axis=1) - own[:, rows].mean(axis=1)).max() for rows in resamples]) for own in losses]
    assert scores("bootstrap", sample) == pytest.approx(error + gaps)


@pytest.mark.parametrize("seed", range(10))
def test_the_lagrangian_bound_is_above_the_constrained_supremum(seed):
    sample, losses = small(seed)
    seen = RuleInput(sample, rng := np.random.default_rng(seed))
    signs, r = rng.choice([-1.0, 1.0], 9), seen.train_error + 0.12
    exact = np.array([(own[own.mean(axis=1) <= most] @ signs).max() / 9 for own, most in zip(losses, r, strict=True)])
    bound, free = lagrangian_bound(seen, signs, r), np.array([(own @ signs).max() / 9 for own in losses])
    assert (exact <= bound + 1e-12).all() and (bound <= free + 1e-12).all()
    assert bound[-1] <= r[-1] + 1e-12


@pytest.mark.parametrize(("family", "features"), FAMILIES, ids=str)
def test_cross_validation_against_fits_to_the_folds(family, features):
    rng = np.random.default_rng(0)
    X, y = rng.random((31, features)) * 9, rng.integers(2, size=31)
    found, rng = (
        scores({"name": "cross_validation", "folds": 3, "repeats": 2}, TrainingSet(family, X, y)),
        np.random.default_rng(0),
    )
    errors = np.zeros(len(found))
    for split in (rng.permutation(31) % 3 for _ in range(2)):
        for out in (split == fold for fold in range(3)):
            path = rb.erm(family.bind(X[~out], y[~out]), X[~out], y[~out])
            errors += [(path.predict(X[out], min(k + 1, len(path.errors))) != y[out]).sum() for k in range(len(found))]
    assert found == pytest.approx(errors / 62)


def test_the_larger_minimiser_of_cross_validation():
    sample = TrainingSet(INTERVALS, np.arange(40)[:, None] * 1.0, np.repeat([0, 1, 0, 1], 10))
    smaller, larger = (scores({"name": "cross_validation", "ties": ties}, sample) for ties in ("smaller", "larger"))
    assert (first_least(smaller), first_least(larger)) == (2, 20)


@pytest.mark.parametrize("family", [INTERVALS, rb.family("polynomials", max_k=8)], ids=str)
def test_grm_and_mdl(family):
    x, y = np.random.default_rng(0).permutation(20) * 1.0, np.random.default_rng(1).integers(2, size=20)
    path, sample = rb.erm(family, x, y), TrainingSet(family, x[:, None], y)

    def entropy(p):
        return -sum(q * np.log2(q) for q in (p, 1 - p) if q)

    for k, e in enumerate(path.errors / 20, start=1):
        d = np.count_nonzero(np.diff(path.predict(np.sort(x), k)))
        assert scores("grm", sample)[k - 1] == pytest.approx(e + d / 20 * (1 + np.sqrt(1 + e * 20 / d)))
        assert scores("mdl", sample)[k - 1] == pytest.approx(entropy(e) + entropy(d / 20) if d <= 10 else np.inf)


def test_the_posterior_against_every_path_of_the_chain():
    rng, y = np.random.default_rng(0), np.array([1, 0, 0, 1])
    levels, start, moves = rng.random(12), rng.dirichlet(np.ones(12)), rng.dirichlet(np.ones(12), 12)
    paths = np.array(list(product(range(12), repeat=4)))
    joint = (
        start[paths[:, 0]]
        * moves[paths[:, :-1], paths[:, 1:]].prod(axis=1)
        * np.abs(1 - y - levels[paths]).prod(axis=1)
    )
    eta, evidence, _ = smooth(y, levels, start, moves)
    assert eta == pytest.approx(joint @ levels[paths] / joint.sum()) and evidence == pytest.approx(np.log(joint.sum()))


def test_no_rule_can_reach_a_population():
    reached = imported_by("riskbounds.selection.catalogue") | imported_by("riskbounds.stages.choice")
    assert not [name for name in reached if "populations" in name or name.endswith(".risks")]


def test_every_rule_and_option_is_documented():
    lines = (ROOT / "docs/rules.md").read_text().splitlines()
    for name, rule in RULES.items():
        row = next(line for line in lines if line.startswith(f"| `{name}` |"))
        assert all(f"`{option}`" in row for option, _ in rule.options)
        assert row.endswith("| None |") == (not rule.theorem)
