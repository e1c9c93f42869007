"""What the atlas computes by a short cut, beside the definition worked out over every sample, sign and subset."""

from fractions import Fraction
from itertools import combinations, product
from math import comb, exp, log, prod, sqrt

import numpy as np
import pytest
from flint import fmpq

import riskbounds as rb
from riskbounds import atlas
from riskbounds.atlas.inclusion_graph import _oriented
from riskbounds.atlas.localisation import _fixed_point
from riskbounds.atlas.pac_bayes import xi
from riskbounds.atlas.sample_compression import _epsilon
from riskbounds.atlas.vectors import rademacher_average
from riskbounds.families.listed import vc_dimension
from riskbounds.formulas.quantity import Quantity
from riskbounds.populations.votes import wrong_votes

from on_one_law import limits, number

MASS, ETA, FUNCTIONS = [0.5, 0.3, 0.2], [0.1, 0.6, 1], [[0, 1, 1], [0, 0, 1], [1, 0, 0], [0, 0, 0]]
LAW, FAMILY = {"kind": "points", "mass": MASS, "eta": ETA}, {"name": "finite", "functions": FUNCTIONS}
ATOMS = {(x, y): MASS[x] * (ETA[x] if y else 1 - ETA[x]) for x in range(3) for y in (0, 1) if y or ETA[x] < 1}
L = np.array([sum(mass for (x, y), mass in ATOMS.items() if f[x] != y) for f in FUNCTIONS])


def samples(n):
    """The probability of each, and its losses."""
    for points in product(ATOMS, repeat=n):
        yield prod(map(ATOMS.get, points)), np.array([[int(f[x] != y) for x, y in points] for f in FUNCTIONS])


def mean(function, n):
    return sum(chance * function(losses) for chance, losses in samples(n))


def over_signs(vectors):
    return np.mean([(vectors @ signs).max() for signs in product((-1, 1), repeat=vectors.shape[1])]) / vectors.shape[1]


def tail(n, k, p):
    return sum(comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(min(k, n) + 1))


def sides(claim, n, **arguments):
    return rb.check(claim, LAW, FAMILY, n, **arguments).table[["left", "right"]].to_numpy()


@pytest.mark.parametrize("n", [1, 7, 300])
def test_the_limits_and_exact_values_of_a_binomial_tail_are_right(n):
    for k, p in product({-1, 0, 1, n // 3, n - 1, n}, [0, 1e-12, 0.03, 0.5, 0.999999, 1]):
        found, truth = rb.binomial_tail(n, k, Quantity.of(p)), tail(n, k, Fraction(str(p)))
        assert Fraction(float(limits(found)[0])) <= truth <= Fraction(float(limits(found)[1]))
        assert abs(number(found) - (truth := fmpq(*truth.as_integer_ratio()))) <= truth / 10**40
    with pytest.raises(ValueError, match="whole"):
        rb.binomial_tail(n, 0.5, 0.5)


@pytest.mark.parametrize(("n", "k", "p"), [(2491, 38, 0.2485), (1507, 30, 0.3793), (437, 35, 0.838)])
def test_a_binomial_tail_is_right_where_a_factor_of_its_terms_underflows(n, k, p):
    found, truth = rb.binomial_tail(n, k, Quantity.of(p)), tail(n, k, Fraction(str(p)))
    assert Fraction(float(limits(found)[0])) <= truth <= Fraction(float(limits(found)[1]))
    assert rb.binomial_tail(n, k, p) == pytest.approx(float(truth), rel=1e-9, abs=0)


def test_a_tail_that_equals_delta_is_no_failure_of_the_test_set_bound():
    coin = {"name": "one_function", "risk": 0.9}
    assert list(rb.check(atlas.test_set, coin, n=2, at={"delta": [0.01, 0.01000001]}).table["left"]) == pytest.approx(
        [0, 0.01]
    )


def test_a_rademacher_average_of_real_vectors_is_the_mean_over_all_signs():
    rng = np.random.default_rng(0)
    for _ in range(20):
        vectors = rng.choice([-1, 0, 0.5, 1], size=(rng.integers(1, 4), 7))
        assert rademacher_average(vectors) == pytest.approx(over_signs(vectors), abs=1e-14)


def test_the_counts_of_labellings_and_of_shattered_subsets():
    def count(losses, points):
        return len({tuple(row) for row in losses[:, list(points)]})

    def shattered(losses):
        return sum(count(losses, own) == 2**size for size in range(4) for own in combinations(range(3), size))

    ratios = [(count(losses, range(3)) / shattered(losses), shattered(losses) / 7) for _, losses in samples(3)]
    assert sides(atlas.sauer_shelah, 3)[:, 0] == pytest.approx(np.max(ratios, axis=0))
    assert sides(atlas.vc_entropy, 3)[1, 0] == pytest.approx(mean(lambda losses: np.log2(count(losses, range(3))), 3))


def test_the_centred_average_and_the_fixed_point():
    centred = mean(lambda losses: over_signs(np.vstack([losses - L[:, None], L[:, None] - losses])), 3)
    assert sides(atlas.desymmetrization, 3)[1, 1] == pytest.approx(2 * centred)
    local = {r: mean(lambda losses, r=r: over_signs(losses[L <= r]), 3) for r in L}
    roots = np.linspace(0, 0.5, 50_001)
    least = roots[np.all([np.sqrt(np.maximum(r, roots) * roots) >= R for r, R in local.items()], axis=0)][0]
    fixed_point = rb.claim(lambda cell: _fixed_point(cell) <= 1)
    assert sides(fixed_point, 3)[0, 0] == pytest.approx(least, abs=2e-5)


def test_occam_and_compression_fail_on_the_samples_on_which_their_definitions_do():
    prior = np.array([8, 4, 2, 1]) / 15

    def occam(losses):
        return any(tail(4, row.sum(), risk) < 0.9 * share for row, risk, share in zip(losses, L, prior, strict=True))

    def compression(losses):
        for kept in (list(own) for size in range(4) for own in combinations(range(4), size)):
            fit, m = losses[:, kept].sum(axis=1).argmin(), 4 - len(kept)
            if tail(4, np.delete(losses[fit], kept).sum(), L[fit]) < 0.9 / (4 * comb(4, m)):
                return True
        return False

    assert sides(atlas.occam, 4, at={"delta": 0.9, "decay": 0.5})[0, 0] == pytest.approx(chance := mean(occam, 4))
    printed = sides(atlas.compression, 4, at={"delta": 0.9}, as_printed="n_trials")[0, 0]
    assert printed == pytest.approx(mean(compression, 4)) and min(chance, printed) > 0


def test_a_pac_bayes_bound_fails_wherever_the_published_one_fails_for_some_posterior():
    n, delta = 4, 0.9
    rho = np.vstack([np.eye(4), np.random.default_rng(0).dirichlet([0.5] * 4, 200)])
    KL, risk = (rho * np.log(np.maximum(4 * rho, 1e-300))).sum(axis=1), rho @ L
    lam = np.linspace(0.05, 1.9, 38)[:, None]
    cost = (KL + log(0.3 / delta)) / n
    published = {
        "pac_bayes_kl": ({"factor": 0.3 / xi(n)}, lambda Ln: rb.kl(Ln, risk) > cost),
        "catoni": ({"C": 0.3}, lambda Ln: -np.log(1 - risk * (1 - exp(-1))) - Ln > cost),
        "pac_bayes_lambda": ({"C": 0.3 / sqrt(n)}, lambda Ln: risk > (Ln + cost / lam) / (1 - lam / 2)),
    }
    for name, (constants, fails) in published.items():
        chance = mean(lambda losses, fails=fails: fails(rho @ losses.mean(axis=1)).any(), n)
        assert 0 < chance <= sides(name, n, at={"delta": delta}, constants=constants)[0, 0] + 1e-12

    def averaged(losses):
        return np.mean(np.exp(n * rb.kl(losses.mean(axis=1), L))) > xi(n) / delta

    assert sides(atlas.pac_bayes_kl, n, at={"delta": delta})[0, 0] == pytest.approx(mean(averaged, n))
    assert xi(n) == pytest.approx(sum(comb(n, k) * (k / n) ** k * (1 - k / n) ** (n - k) for k in range(n + 1)))


def test_the_moments_of_the_margin():
    rho, mass = np.array([8, 4, 2, 1]) / 15, np.array(list(ATOMS.values()))
    votes = np.array([[2 * f[x] - 1 for x, _ in ATOMS] for f in FUNCTIONS])
    margins = votes * [2 * y - 1 for _, y in ATOMS]
    M = rho @ margins
    assert sides(atlas.c_bound, 5, at={"decay": 0.5})[0] == pytest.approx(
        [mass[M <= 0].sum(), 1 - (mass @ M) ** 2 / (mass @ M**2)]
    )
    for version, values in {None: margins, "without_the_label": votes}.items():
        covariances = np.cov(values, aweights=mass, bias=True) * (1 - np.eye(4))
        assert sides(atlas.margin_variance, 1, at={"decay": 0.5}, as_printed=version)[0] == pytest.approx(
            [mass @ M**2 - (mass @ M) ** 2, rho @ rho + rho @ covariances @ rho]
        )


@pytest.mark.parametrize(("n", "k"), [(1, 0), (5, 2), (200, 1)])
def test_campi_and_garatti_s_epsilon_solves_its_equation(n, k):
    epsilon = _epsilon(n, k, 0.05)
    assert 0.05 / n * sum(comb(m, k) / comb(n, k) * (1 - epsilon) ** (m - n) for m in range(k, n)) == pytest.approx(1)


def test_the_one_inclusion_graph_has_every_edge_once_and_no_out_degree_above_v():
    rng, points = np.random.default_rng(0), tuple((float(x),) for x in range(5))
    for size in (2, 5, 9, 20, 40):
        functions = tuple(map(tuple, rng.integers(2, size=(size, 5)).tolist()))
        graph = _oriented(rb.family("finite", functions=functions), 1, points)
        assert set(graph) == {sum(value << j for j, value in enumerate(row)) for row in functions}
        edges = sorted((min(v, head), max(v, head)) for v in graph for head in graph[v])
        assert edges == [(v, w) for v, w in combinations(sorted(graph), 2) if (v ^ w).bit_count() == 1]
        assert max(map(len, graph.values())) <= vc_dimension(functions)


@pytest.mark.parametrize(("n", "points", "mass", "margin"), [(4, 2, 1 / 2, 1 / 4), (3, 3, 1 / 8, 1), (2, 2, 1 / 2, 1)])
def test_the_law_of_the_wrong_votes(n, points, mass, margin):
    draws = {(x, vote): mass * (1 + vote * margin) / 2 for x in range(points) for vote in (-1, 1)}
    draws[points, 1] = 1 - points * mass
    truth = np.zeros(points + 1)
    for sample, coins in product(product(draws, repeat=n), product((-0.5, 0.5), repeat=points)):
        wrong = sum(sum(vote for at, vote in sample if at == x) + coins[x] < 0 for x in range(points))
        truth[wrong] += prod(map(draws.get, sample)) / 2**points
    found = wrong_votes(n, points, *(fmpq(*float(x).as_integer_ratio()) for x in (mass, margin)))
    assert list(map(float, found)) == pytest.approx(list(truth))


@pytest.mark.parametrize("n", [1, 4, 7])
def test_the_rademacher_complexity_of_thresholds_in_closed_form(n):
    (left,) = rb.check(atlas.vc_rademacher, "kolmogorov", n=n).table["left"]
    assert left == pytest.approx(over_signs(np.tril(np.ones((n + 1, n)), -1)))


def test_the_bounds_side_by_side_on_a_law_whose_samples_all_agree():
    """No function errs, so each bound has its value at Lₙ = 0."""
    law, family, n = {"kind": "points", "eta": [0]}, {"name": "finite", "functions": [[0]]}, 200
    table = rb.check(atlas.which_bound, law, family, n, replicates=50).table
    assert dict(zip(table["case"], table["right"], strict=True)) == pytest.approx(
        {
            "vc_inequality": sqrt(8 * log(80) / n),
            "relative_deviation": 4 * log(80) / n,
            "rademacher_bound": 3 * sqrt(log(40) / (2 * n)),
            "finite_class": sqrt(log(40) / (2 * n)),
            "pac_bayes_kl": 1 - (0.05 / xi(n)) ** (1 / n),
            "occam": 1 - 0.05 ** (1 / n),
            "test_set": 1 - 0.05 ** (2 / n),
        }
    )


def test_equal_losses_with_different_floats_are_one_value():
    """(0.2 − 0.7)² is (0.5 − 0)². The other losses are 0, 0.04 and 0.09."""
    from riskbounds.atlas.pac_bayes_losses import _values

    family = rb.family("finite", functions=[[0.2, 0.9], [0.5, 0.5]] * 11, loss="square")
    law = {"kind": "outcomes", "y": [0, 0.7, 0.2]}
    assert rb.evaluate(lambda cell: len(_values(cell)), law, family, n=4).table["value"][0] == 4
