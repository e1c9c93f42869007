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
from riskbounds.proofs.domain import whole
from riskbounds.proofs.on_regions import InFractions, OnRegions, Shared
from riskbounds.proofs.question import Question
from riskbounds.proofs.regions import Regions
from riskbounds.proofs.trees import Tree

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


WITH_PARAMETERS = {
    "a tail": lambda c, t: c.P(c.pn @ c.y - c.p @ c.y >= t) - np.exp(-2 * c.n * t**2),
    "a variance": lambda c, t: c.E(np.sqrt(c.pn @ (c.y - c.pn @ c.y) ** 2 + abs(t))) + c.Var(c.pn @ c.y),
    "a high degree": lambda c, t: c.E((c.pn @ c.y - c.E(c.pn @ c.y) * t) ** 3) * (c.p @ c.y) ** 2,
    "a second law": lambda c, t: c.E(abs((c.q - c.pn) @ c.y)) + (c.q[0] > c.p[0]) + np.maximum(c.q[1], t),
    "events of one factor": lambda c, t: (t >= 0.2) + (c.y[0] == c.y[1]) * c.p[0] + (c.y[2] + t > 0.5),
    "the largest": lambda c, t: c.largest(c.deviation * t) + c.quantile(c.train_error, 0.6),
}
FREE_VALUES = {"kind": "outcomes", "y": {"between": [-0.3, 1], "shape": [3]}}


def random_regions(sizes, is_open, rng):
    """Faces, halves, uneven cuts and the cuts themselves, at several depths."""
    whole_root = tuple(tuple(range(m)) for m in sizes)
    faces = [tuple(tuple(sorted(rng.sample(range(m), size))) for m in sizes) for size in (2, 1)]
    roots = [whole_root, whole_root, *faces]
    regions, tree, found = Regions.faces(sizes, roots, is_open), Tree(sizes, roots, is_open), []
    for _ in range(9):
        found.append(regions)
        factor = rng.randrange(len(sizes))
        cuts = np.column_stack([np.full(len(regions), factor), regions.factors[factor].halves(None)])
        if cuts[:, 3].any():
            regions, cuts = regions[cuts[:, 3] > 0], cuts[cuts[:, 3] > 0]
            cuts[:, 3] *= rng.choice([1, 1, 3])
            children, _ = regions.split(cuts, tree)
            regions = children[[rng.randrange(2 * len(regions)), rng.randrange(len(children)), 0]]
    return Regions.joined(found)


def ends_at(enclosure, region, shares):
    """The lower and the upper polynomial at a mixture of each factor's vertices, in fractions."""
    basis = [1]
    for degree, own in zip(enclosure.degree, shares, strict=True):
        counts = all_counts(degree, len(own))
        terms = [
            ways * prod(map(pow, own, row)) for ways, row in zip(multinomials(counts), counts.tolist(), strict=True)
        ]
        basis = [a * b for a in basis for b in terms]
    above, opposite = (
        np.inf if np.inf in own.tolist() else sum(b * exactly(c) for b, c in zip(basis, own, strict=True))
        for own in enclosure.bounds[:, :, min(region, enclosure.bounds.shape[2] - 1), 0, 0].T
    )
    return -opposite, above


def exactly(number):
    return Fraction(number) if isinstance(number, float) else Fraction(int(number.p), int(number.q))


def assert_encloses(question, is_open, rng):
    """A point of a closed factor may lie on its boundary."""
    ((inequality, _),) = question.assertions
    formula, shared = question.formulas(inequality.left.node), Shared(question.formulas, question.domain, {})
    regions, widths = random_regions(question.domain.sizes, is_open, rng), []
    floats = OnRegions(shared, regions)(formula)
    for i in range(len(regions)):
        shares, point = [], []
        for vertices, opened in zip(regions.vertices_of(i), is_open, strict=True):
            parts = [rng.choice([1, 2, 1000] if opened or not v else [0, 1, 1000]) for v in range(len(vertices))]
            shares.append([Fraction(part, sum(parts)) for part in parts])
            laws = np.array([[Fraction(w, sum(own)) for w in own] for own in vertices.tolist()])
            point.append(whole(np.array(shares[-1]) @ laws))
        (row,) = question.rows(tuple(point))
        ends = [ends_at(floats, i, shares)]
        if i % 9 == 8:
            ends.append(ends_at(InFractions(shared, regions[i : i + 1])(formula), 0, shares))
        assert all(low <= row["left_high"] and row["left_low"] <= high for low, high in ends)
        widths.append(ends[0][1] - ends[0][0])
    assert min(widths) < 1e-9


@pytest.mark.parametrize("space", range(2))
@pytest.mark.parametrize("name", QUANTITIES)
def test_an_enclosure_holds_the_value_and_is_that_value_at_a_single_law(name, space):
    (laws,) = Request.of(3).spaces(*SPACES[space])
    question = Question(laws, lambda cell: [QUANTITIES[name](cell) <= np.inf])
    assert_encloses(question, [True], random.Random(f"{name} {space}"))


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize("name", WITH_PARAMETERS)
def test_so_it_does_with_free_values_a_range_and_a_second_law(name, is_open):
    (laws,) = Request.of(3).spaces(FREE_VALUES, None)
    statement = rb.claim(lambda cell, t=0.0: WITH_PARAMETERS[name](cell, t) <= np.inf)
    question = Question(laws, statement, {"t": (Fraction(-1, 10), Fraction(2, 3))})
    opened = [is_open or (name == "the largest" and not place) for place in range(len(question.domain.sizes))]
    assert_encloses(question, opened, random.Random(name))
