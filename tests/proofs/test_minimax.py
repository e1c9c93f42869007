"""``rb.minimax``: its prior and its learner against brute force, the learner in use, and what is refused."""

import pickle
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

import numpy as np
import pytest
from known_suprema import labellings

import riskbounds as rb
from riskbounds.proofs import game

STEPS = labellings("00 01 11")
PAIRS = [(0, 0), (0, 1), (1, 0), (1, 1)]
THIRD, HALF = Fraction(1, 3), Fraction(1, 2)


def lopsided(prediction, label):
    return abs(prediction - label) * (3 if prediction < label else 1)


LOSSES = {"zero_one": lambda a, y: int(a != y), "square": lambda a, y: (a - y) ** 2, lopsided: lopsided}

# The functions, the actions, the loss, the outcomes, and whether the laws are realizable.
CASES = {
    "proper": ([[0, 0], [0, 1], [1, 1]], None, "zero_one", PAIRS, False),
    "realizable": ([[0, 0], [0, 1], [1, 1]], None, "zero_one", PAIRS, True),
    "improper": ([[0, 1], [1, 0]], [[0, 0], [0, 1], [1, 1]], "zero_one", PAIRS, False),
    "classes": ([[0], [1], [2]], None, "zero_one", [(0, 2), (0, 0), (0, 1)], False),
    "square": ([[0], [1]], [[0], [THIRD], [1]], "square", [(0, 0), (0, HALF), (0, 1)], False),
    "own loss": ([[0, 1], [HALF, 0]], [[0, 1], [THIRD, THIRD], [HALF, 0]], lopsided, [(1, 1), (0, 0), (1, 0)], False),
}
N = 3


def law(outcomes, mass=None):
    x, y = zip(*outcomes, strict=True)
    return rb.law("outcomes", x=x, y=y, mass=mass or [1] * len(x))


def family_of(case):
    return rb.family("finite", functions=CASES[case][0], loss=CASES[case][2])


@cache
def solved(case):
    _, actions, _, outcomes, realizable = CASES[case]
    return rb.minimax(family_of(case), N, law(outcomes), realizable=realizable, actions=actions)


def matrices(case):
    functions, actions, loss, outcomes, _ = CASES[case]
    return (
        np.array([[LOSSES[loss](f[x], y) for x, y in outcomes] for f in own], dtype=object)
        for own in (functions, actions or functions)
    )


def bayes_risk(case, prior):
    functions, actions = matrices(case)
    laws = [(weight, np.array(own["mass"]) * Fraction(1, sum(own["mass"]))) for weight, own in prior]
    return sum(
        min(sum(weight * prod(p[list(sample)]) * (actions @ p - min(functions @ p)) for weight, p in laws))
        for sample in product(range(actions.shape[1]), repeat=N)
    )


def errors_of(case, learner, laws):
    """The mean estimation error under each law, from the learner's fit to every sequence."""
    functions, actions = (own.astype(float) for own in matrices(case))
    outcomes, found = CASES[case][3], -(laws @ functions.T).min(axis=1)
    for sample in product(range(len(outcomes)), repeat=N):
        X, y = zip(*(outcomes[j] for j in sample), strict=True)
        weights = learner.fit(X, y, family_of(case)).weights
        found += laws[:, sample].prod(axis=1) * (laws @ (weights @ actions)) / weights.sum()
    return found


def error(learner):
    return lambda cell: cell.E(cell.risk_of(learner)) - cell.best_risk


def value(quantity, *arguments, **options):
    return rb.evaluate(quantity, *arguments, **options).table["value"].item()


@pytest.mark.parametrize("case", CASES)
def test_the_lower_end_is_the_bayes_risk_of_the_prior(case):
    found, (functions, _) = solved(case), matrices(case)
    assert sum(weight for weight, _ in found.prior) == 1
    assert 0 <= bayes_risk(case, found.prior) - Fraction(found.low) < 1e-13
    assert not CASES[case][4] or all(min(functions @ own["mass"]) == 0 for _, own in found.prior)


@pytest.mark.parametrize("case", CASES)
def test_the_upper_end_is_the_worst_case_of_the_learner(case):
    found, (functions, _) = solved(case), matrices(case)
    grid = [own for own in product(range(21), repeat=functions.shape[1]) if sum(own) == 20]
    laws = np.array(grid + [own["mass"] for _, own in found.prior])
    laws = laws[(laws @ functions.T).min(axis=1) == 0] if CASES[case][4] else laws
    largest = errors_of(case, found.learner, laws / laws.sum(axis=1, keepdims=True)).max()
    assert found.low - 1e-12 <= largest <= found.high <= found.low + 1e-3 * abs(found.low)


@pytest.mark.parametrize("case", CASES)
def test_a_stored_learner_works_on_a_law_that_leaves_outcomes_out(case):
    learner, outcomes = pickle.loads(pickle.dumps(solved(case).learner)), CASES[case][3]
    mass = [0] * (len(outcomes) - 2) + [1, 3]
    (expected,) = errors_of(case, learner, np.array([mass]) / 4)
    for population in (law(outcomes, mass), law(outcomes[:-3:-1], [3, 1])):
        assert value(error(learner), population, family_of(case), N) == pytest.approx(expected, abs=1e-12)
    sampled = rb.evaluate(error(learner), population, family_of(case), N, enumerate_up_to=0, replicates=30).table
    assert sampled["low"].item() <= expected <= sampled["high"].item()


def test_the_learner_works_in_a_check_and_over_all_laws():
    found, family = solved("square"), family_of("square")
    worst = rb.worst(error(found.learner), law(CASES["square"][3]), family, N)
    assert found.low <= worst.high and worst.low <= found.high
    for bound, verdict in ((found.high, "holds"), (0.99 * found.low, "violated")):
        checked = rb.check(lambda cell, bound=bound: error(found.learner)(cell) <= bound, **worst.witness)
        assert checked.table["verdict"].tolist() == [verdict]


def test_the_learner_has_weights_only_over_functions_of_the_model():
    population, proper = law(PAIRS, [1, 2, 3, 4]), solved("proper").learner
    risk = value(lambda cell: cell.E(cell.risk_of(proper)), population, STEPS, N)
    for quantity in (
        lambda cell: cell.E(cell.weights_of(proper) @ cell.L),
        lambda cell: cell.E(abs(cell.predictions_of(proper) - cell.y) @ cell.p),
    ):
        assert value(quantity, population, labellings("11 10 00 01 00"), N) == pytest.approx(risk)
    with pytest.raises(ValueError, match="not in the model"):
        value(lambda cell: cell.E(cell.weights_of(proper)[0]), population, labellings("00 11"), N)


def test_a_family_with_a_solver_and_a_matrix_of_losses_give_the_same():
    _, losses = matrices("proper")
    points, by_losses = rb.law("points", eta=[0.3, 0.6]), rb.family("finite", losses=losses.tolist())
    for family, population, outcomes in (
        ("thresholds", points, points),
        (by_losses, None, rb.law("outcomes", mass=[1, 0, 2, 3])),
    ):
        found = rb.minimax(family, N, population)
        assert found.low <= solved("proper").high and solved("proper").low <= found.high <= 1.001 * found.low
        assert 0 < value(error(found.learner), outcomes, family, N) <= found.high


def test_the_learner_refuses_another_n_and_other_outcomes():
    quantity = error(solved("proper").learner)
    with pytest.raises(ValueError, match="is for n = 3, not 4"):
        value(quantity, law(PAIRS), STEPS, 4)
    with pytest.raises(ValueError, match=r"made for other (outcomes|points)"):
        value(quantity, rb.law("points", eta=[0.5] * 3), "thresholds", N)
    with pytest.raises(ValueError, match=r"other outcomes, without \(x, y\) = \(0, 0.25\)"):
        value(error(solved("square").learner), law([(0, 0), (0, 0.25)]), family_of("square"), N)


@pytest.mark.parametrize("evaluations", [1, 200])
def test_a_small_budget_gives_a_wide_bracket_that_is_right(evaluations):
    found, full = rb.minimax(STEPS, N, evaluations=evaluations), solved("proper")
    assert found.low <= bayes_risk("proper", found.prior) <= full.high and full.low <= found.high
    assert "wider than the tolerance" in repr(found) and found.table["evaluations"].item() <= max(evaluations, 3)


def test_a_worse_law_that_the_ascent_misses_is_found_by_the_search(monkeypatch):
    worst_laws = game.Game._worst_laws

    def short_sighted(self, rules, *more):
        return worst_laws(self, rules, *more) if seen else ([0.0] * len(rules), self.prior.laws[:1])

    seen, learn = [], game.Game.learn
    monkeypatch.setattr(game.Game, "_worst_laws", short_sighted)
    monkeypatch.setattr(game.Game, "learn", lambda self, own: (seen.append(own), learn(self, own)))
    found = rb.minimax(STEPS, N)
    assert seen and solved("proper").low <= found.high <= 1.001 * found.low


def test_a_list_of_n_has_a_table_and_a_plot():
    found = rb.minimax(labellings("0 1"), [1, 3])
    assert found.table["n"].tolist() == [1, 3] and found.table["high"].tolist() == found.high
    assert [learner.function.n for learner in found.learner] == [1, 3] and len(found.prior) == 2
    assert found.plot().lines


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"family": None}, "give the functions"),
        ({"n": 0}, "n"),
        ({"n": [2, 60]}, "39,711 samples"),
        ({"tolerance": 0}, "tolerance"),
        ({"family": "thresholds"}, "no points of its own"),
        ({"population": law([*PAIRS, (0, 0)])}, "each outcome .* once"),
        ({"actions": [[0, 1, 1]]}, "actions = .* 2 columns"),
        ({"actions": [[0.5, 1]]}, "actions = .* whole numbers"),
        ({"actions": []}, "actions = .* matrix"),
        ({"actions": "intervals"}, "actions = .* not a list of models"),
        ({"actions": rb.family("finite", losses=[[0, 1, 0, 1]])}, "actions = .* matrix of losses"),
        ({"actions": rb.family("finite", functions=[[0, 1]], loss="square")}, "actions = .* the family's loss"),
    ],
)
def test_what_cannot_work_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        rb.minimax(**{"family": STEPS, "n": 2} | arguments)
