"""An enclosure on a region holds the engine's own value at laws inside it."""

import random
from fractions import Fraction
from math import prod

import numpy as np
import pytest

import riskbounds as rb
from riskbounds.api.all_laws import Request
from riskbounds.formulas.counting import all_counts
from riskbounds.proofs.bernstein import multinomials
from riskbounds.proofs.laws import whole
from riskbounds.proofs.on_regions import InFractions, OnRegions
from riskbounds.proofs.regions import Regions

even = rb.learner(lambda s: rb.mixture(s.Ln == s.Ln.min()))
first_label = rb.statistic(lambda s: Fraction(s.y[0]).limit_denominator(10))


def held_out(cell):
    a, b = cell.split(2, 1)
    return cell.E((a.losses_of() @ b.pn - a.risk) ** 2) + cell.P(b.Ln[0] > a.train_error)


QUANTITIES = {
    "excess": lambda c: c.E(c.risk_of(even) - c.best_risk),
    "symmetrization": lambda c: c.mean_deviation - 2 * c.mean_rademacher,
    "tail": lambda c: c.P(c.absolute_deviation > 0.25) - c.P(c.estimation_error >= Fraction(1, 6)),
    "tie": lambda c: c.P(c.L[0] == c.Ln[0]) + c.P(~(c.risk > c.best_risk)),
    "about the mean": lambda c: c.P(c.deviation >= c.mean_deviation + 0.1),
    "variance": lambda c: c.Var(c.risk) - c.Var(c.deviation),
    "roots": lambda c: c.E(np.sqrt(c.risk) - np.exp(-3 * c.deviation)) * np.log(1.5 + c.L[-1]),
    "ratio": lambda c: c.E((c.deviation - 0.2) / (0.1 + c.risk)) + (0.3 + c.p[0]) ** -1.5,
    "divergence": lambda c: c.E(rb.kl(c.Ln, 0.1 + 0.8 * c.L).sum() + rb.kl_inverse(c.risk, 0.1)),
    "entropy": lambda c: c.E(c.pn[0] + 0.1) * np.log(c.E(c.pn[0] + 0.1)) + np.tanh(c.bayes_risk),
    "choice": lambda c: c.E(np.where(c.L[0] > c.Ln[0], c.L[1] ** 3, -c.risk)),
    "largest": lambda c: c.largest(c.deviation) + c.least(c.train_error),
    "quantile": lambda c: c.quantile(c.deviation, 0.7),
    "missing mass": lambda c: c.E(((c.pn == 0) @ c.p - (c.pn == 1 / 3).sum() / 3) ** 2),
    "matrix": lambda c: c.E(((c.loss - c.L[:, None]) ** 2 @ c.pn).max()),
    "order": lambda c: c.E(c.of(first_label) * c.risk_of(rb.worst_erm) + c.leave_one_out()),
    "gibbs": lambda c: c.E(c.risk_of(rb.gibbs(0.7))),
    "parts": held_out,
    "ever": lambda c: c.P(c.ever(lambda now: now.L[0] - now.Ln[0] > 0.3)),
}
SPACES = [
    (None, rb.family("finite", functions=[[0, 0], [0, 1], [1, 1]])),
    (rb.law("outcomes", y=[0, 0.3, 1]), rb.family("finite", functions=[[0.2], [0.7]], loss="square")),
]


def random_regions(m, rng):
    """Faces, halves, uneven cuts and the cuts themselves, at several depths."""
    regions, found = Regions.faces(m, [range(m), range(m), rng.sample(range(m), 2), [rng.randrange(m)]]), []
    for _ in range(9):
        found.append(regions)
        cuts = regions.halves(None)
        regions, cuts = regions[cuts[:, 2] > 0], cuts[cuts[:, 2] > 0]
        cuts[:, 2] *= rng.choice([1, 1, 3])
        children = regions.split(cuts, with_faces=True)
        regions = children[[rng.randrange(2 * len(regions)), rng.randrange(len(children)), 0]]
    return Regions.joined(found)


def ends_at(enclosure, region, shares):
    """The lower and the upper polynomial at a mixture of the vertices, in fractions."""
    counts = all_counts(enclosure.degree, len(shares))
    basis = [
        ways * prod(map(pow, shares, row)) for ways, row in zip(multinomials(counts), counts.tolist(), strict=True)
    ]
    above, opposite = (
        np.inf if np.inf in own.tolist() else sum(b * exactly(c) for b, c in zip(basis, own, strict=True))
        for own in enclosure.bounds[:, :, min(region, enclosure.bounds.shape[2] - 1), 0, 0].T
    )
    return -opposite, above


def exactly(number):
    return Fraction(number) if isinstance(number, float) else Fraction(int(number.p), int(number.q))


@pytest.mark.parametrize("space", range(2))
@pytest.mark.parametrize("name", QUANTITIES)
def test_an_enclosure_holds_the_value_and_is_that_value_at_a_single_law(name, space):
    rng, (laws,) = random.Random(f"{name} {space}"), Request.of(3).spaces(*SPACES[space])

    def statement(cell):
        return [QUANTITIES[name](cell) <= np.inf]

    simplified, (((inequality, _),),) = laws.assertions(statement)
    formula, regions, widths = simplified(inequality.left.node), random_regions(laws.m, rng), []
    floats = OnRegions(simplified, regions, {})(formula)
    for i, vertices in enumerate(regions.vertices.tolist()):
        shares = [rng.choice([1, 2, 1000]) for _ in vertices]
        shares = [Fraction(one, sum(shares)) for one in shares]
        masses = sum(
            share * np.array([Fraction(w, sum(own)) for w in own]) for share, own in zip(shares, vertices, strict=True)
        )
        (row,) = laws.judged(statement, whole(masses))
        ends = [ends_at(floats, i, shares)]
        if i % 9 == 8:
            ends.append(ends_at(InFractions(simplified, regions[i : i + 1], {})(formula), 0, shares))
        assert all(low <= row["left_high"] and row["left_low"] <= high for low, high in ends)
        widths.append(ends[0][1] - ends[0][0])
    assert min(widths) < 1e-9
