"""What a claim sees of its class: numbers where they are known, and else intervals, which decide only as a whole."""

import math

import numpy as np
import pytest

import riskbounds as rb

from on_one_law import limits

FAIR = rb.law("points", eta=[0.5] * 8)
SINGLETONS = np.eye(8, dtype=int)


def single_points(vc_dimension=np.inf):
    """V is 1, of which a cell can know only that it is from 1 to what is declared."""

    @rb.solver(features=1, vc_dimension=vc_dimension)
    def single_point(X, w, k):
        return lambda Z: (Z[:, 0] == X[w.argmax(), 0]) & (w.max() > 0)

    return single_point()


def verdict(statement, family, law=FAIR):
    return rb.check(rb.claim(statement), law, family, n=2).table["verdict"].item()


def seen(read, *problem, n=2, whole_list=False):
    found = []

    @rb.claim(whole_list=whole_list)
    def reading(cell):
        found.append(read(cell))
        return cell.E(0) <= 1

    rb.check(reading, *problem, n=n)
    return found[0]


@pytest.mark.parametrize("exact_vc", [False, True])
def test_v_is_the_dimension_and_not_the_bound(exact_vc):
    family = rb.family("finite", functions=SINGLETONS, exact_vc=exact_vc)
    assert verdict(lambda cell: cell.mean_rademacher >= 0.3 * np.sqrt(cell.V / cell.n), family) == "holds"
    assert verdict(lambda cell: cell.mean_rademacher <= 0.4 * np.sqrt(cell.V / cell.n), family) == "violated"
    found = seen(lambda cell: (range(cell.V), cell.growth(3), cell.V_bound, cell.growth_bound(3)), FAIR, family)
    assert found == ((range(1), 4, 1, 4) if exact_vc else (range(1), 4, 3, 8))


def test_the_domain_is_the_class_s_own_and_not_the_law_s():
    family = rb.family("finite", functions=[[0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1], [0, 1, 1]])
    found = seen(lambda cell: (cell.V, cell.growth(2), np.exp(cell.log_size)), rb.law("points", eta=[0.5]), family)
    assert found == (2, 4, 4)


def test_log_size_remembers_its_exact_value_beyond_the_range_of_floats():
    family = rb.family("histograms", max_k=4, dyadic=True, range=(0, 8))
    assert seen(lambda cell: np.exp(cell.log_size) - 2**16, FAIR, family) == 0
    assert seen(lambda cell: cell.log_size, {"name": "shattered", "atoms": 3000}) == pytest.approx(3000 * math.log(2))


@pytest.mark.parametrize(
    ("example", "V", "size", "growth"),
    [
        ({"name": "one_function", "risk": 0.5}, 0, 1, 1),
        ("two_point", 1, 2, 2),
        ("kolmogorov", 1, math.inf, 21),
        ({"name": "region", "mass": 0.5}, math.inf, math.inf, 2**20),
        ("shattered", 10, 2**10, 2**10),
        ({"name": "random_target", "atoms": 30}, 30, 2**30, 2**20),
        ({"name": "rare_points", "V": 3}, 3, 8, 8),
        ({"name": "noisy_points", "V": 4, "margin": 0.1}, 4, 16, 16),
    ],
)
def test_examples(example, V, size, growth):
    found = seen(lambda cell: (cell.V, cell.log_size, cell.growth(20)), example, n=5)
    assert found == (V, pytest.approx(math.log(size)), growth)


def test_a_whole_list_has_a_value_or_an_interval_for_each_model():
    def read(cell):
        return cell.V, cell.log_size, cell.growth(6)

    found = seen(read, FAIR, rb.family("polynomials", max_k=3), whole_list=True)
    assert [one.tolist() for one in found] == [[2, 3, 4], [math.inf] * 3, [12, 32, 52]]
    V, log_size, growth = seen(read, {"kind": "cloud", "points": 5, "features": 2}, "trees", whole_list=True)
    assert limits(V)[0].tolist() == [1, 3, 4, 6]
    assert (limits(V)[0] == limits(V)[1]).tolist() == [True, True, False, False]
    assert (log_size.tolist(), limits(growth)[0][:2].tolist()) == ([math.log(2), *[math.inf] * 3], [2, 22])


@pytest.mark.parametrize(
    ("declared", "C", "upper", "lower"),
    [
        (3, 0.15, "violated", "holds"),
        (3, 0.3, "unresolved", "unresolved"),
        (3, 0.45, "holds", "violated"),
        (1, 0.3, "violated", "holds"),
        (np.inf, 0.15, "unresolved", "unresolved"),
        (np.inf, 0.45, "holds", "violated"),
    ],
)
def test_an_interval_decides_only_as_a_whole(declared, C, upper, lower):
    """E Rₙ is 0.359375, and the claims compare E Rₙ/√V with C."""
    family = single_points(declared)
    assert seen(lambda cell: cell.V, FAIR, family).node.is_constant == (declared == 1)
    assert verdict(lambda cell: cell.mean_rademacher / np.sqrt(cell.V) <= C, family) == upper
    assert verdict(lambda cell: cell.mean_rademacher / np.sqrt(cell.V) >= C, family) == lower


@pytest.mark.parametrize("declared", [3, np.inf])
def test_a_bound_is_vacuous_if_its_whole_interval_is(declared):
    family = single_points(declared)
    assert verdict(lambda cell: cell.P(cell.train_error > 0) <= cell.V, family) == "vacuous"
    assert verdict(lambda cell: cell.P(cell.train_error > 0) <= 0.2 * cell.V, family) == "unresolved"


@pytest.mark.parametrize("declared", [3, np.inf])
def test_a_bound_is_not_vacuous_if_only_part_of_its_interval_is(declared):
    assert verdict(lambda cell: cell.P(cell.train_error > 0) <= 0.9 * cell.V, single_points(declared)) == "holds"


def test_an_event_on_an_interval_stays_open():
    assert verdict(lambda cell: cell.P(cell.train_error > 0.3 * cell.V) <= 0.2, single_points(3)) == "unresolved"


def test_an_interval_without_an_upper_end_may_be_infinite():
    assert verdict(lambda cell: cell.P(cell.V < np.inf) >= 0.5, single_points()) == "unresolved"


def test_a_false_declaration_is_refused():
    with pytest.raises(ValueError, match="shatter"):
        seen(lambda cell: cell.V, FAIR, single_points(0))


@pytest.mark.parametrize("declared", [3, 1000, np.inf])
def test_a_hunt_reports_only_what_the_whole_interval_refutes(declared):
    def hunt(statement):
        return rb.hunt(rb.claim(statement), family=single_points(declared), n=2, evaluations=30).counterexample

    assert not hunt(lambda cell: cell.mean_rademacher <= 0.25 * cell.V)
    assert hunt(lambda cell: cell.mean_rademacher >= 0.3 * cell.V)


def test_the_growth_function_is_attained_in_a_hunt():
    @rb.statistic(symmetric=True)
    def labellings(s):
        return len(np.unique(s.losses, axis=0))

    @rb.claim
    def attained(cell):
        return cell.largest(cell.of(labellings)) >= cell.growth(cell.n)

    found = rb.hunt(attained, population={"kind": "points", "eta": [0.5] * 4}, n=2, evaluations=100)
    assert not found.counterexample


@rb.solver(features=1)
def first_positive(X, w, k):
    """It is meant to take the best single point."""
    return lambda Z: np.isin(Z[:, 0], X[w > 0][:1])


def test_a_solver_that_is_not_exact_gets_no_verdict():
    with pytest.raises(ValueError, match=r"the solver gives .*, and enumeration"):
        rb.check("symmetrization", FAIR, first_positive(), n=3)


def test_a_solver_that_is_not_exact_is_not_hunted_on():
    claim, sizes = rb.claim(lambda cell: cell.mean_rademacher <= 0.1), {"between": [1, 3]}
    with pytest.raises(ValueError, match="is not exact"):
        rb.hunt(claim, population=FAIR, family=first_positive(), n=sizes, evaluations=5)
