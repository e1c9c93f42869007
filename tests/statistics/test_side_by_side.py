import numpy as np
import pytest

import riskbounds as rb
from riskbounds.populations.table import TableLaw
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.problem import Problem
from riskbounds.samples.samples import Sample
from riskbounds.statistics.deviations import suprema, suprema_of_several


@pytest.mark.parametrize("n", [5, 2000])
@pytest.mark.parametrize(
    "options",
    [{"name": "trees"}, {"name": "trees", "max_depth": 3, "bins": 4}, {"name": "boxes"}, {"name": "finite_sets"}],
    ids=str,
)
def test_side_by_side_the_suprema_are_those_of_each_sample_to_the_bit(options, n):
    rng = np.random.default_rng(0)
    law = TableLaw(rng.integers(7, size=(60, 2)).astype(float), rng.integers(2, size=60))
    family = rb.family(options["name"], **dict(list(options.items())[1:])).bind(law.X)
    problem = Problem(FamilyOnLaw(law, family), n, None)
    samples = [Sample(problem, i, *law.sample(n, i), np.ones(n, np.int64)) for i in range(19)]
    np.testing.assert_equal(suprema_of_several(samples), list(map(suprema, samples)))


@pytest.mark.parametrize("options", [{"max_depth": 2}, {"max_depth": 3}, {"max_depth": 3, "bins": 4}], ids=str)
@pytest.mark.parametrize(("n", "values"), [(25, 4), (200, 4), (200, 40)])
def test_trees_that_share_their_roots_are_the_same_trees(options, n, values):
    rng = np.random.default_rng(0)
    law = TableLaw(rng.integers(values, size=(40, 3)).astype(float), rng.integers(2, size=40))
    family, samples = rb.family("trees", **options).bind(law.X), [law.sample(n, seed) for seed in range(19)]
    problems = [(family.solver(X), 2.0 * y - 1) for X, y in samples]
    alone = [solver.maximizers(w).encode() for solver, w in problems]
    family.prepare(problems)
    assert all(solver._prepared for solver, _ in problems)
    np.testing.assert_equal([solver.maximizers(w).encode() for solver, w in problems], alone)
    assert not any(solver._prepared for solver, _ in problems)
