"""``rb.minimax`` with a loss, a condition and each kind of actions: known values, false proof files, and bad input."""

import json
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from known_suprema import labellings

import riskbounds as rb
from riskbounds import recheck

STEPS, CUBE = labellings("00 01 11"), labellings("00 01 10 11")
NESTED = rb.family("finite", functions=[[0, 0], [1, 1], [0, 1], [1, 0]], members=[[0], [0, 1], [0, 1, 2, 3]])
THREE, UNIT = rb.law("outcomes", y=[0, 1, 2]), {"between": [0, 1]}


def square(cell, a):
    return (a - cell.p[1]) ** 2


def wrong_decision(cell, decision):
    distance = abs(cell.p - 1 / 3).sum() / 2
    return distance <= 0.05 if decision == "reject" else distance >= 0.35


def oracle(cell, action):
    return action @ cell.p - min(cell.at(k=k).best_risk + price for k, price in ((1, 0), (2, 0.08), (3, 0.12)))


def missing_mass(cell, a):
    return (a - (cell.pn == 0) @ cell.p) ** 2


# The arguments, and a bracket from independent linear programmes or from a closed form.
KNOWN = {
    "absolute": ({"n": 5, "actions": UNIT, "loss": lambda cell, a: abs(a - cell.p[1])}, 0.1309828, 0.1309850),
    "by max": ({"n": 2, "actions": UNIT, "loss": lambda c, a: max(a - c.p[1], c.p[1] - a)}, 0.1915998, 0.1916026),
    "kl": ({"n": 3, "actions": UNIT, "loss": lambda cell, a: rb.kl(cell.p[1], a)}, 0.1180738, 0.1180810),
    "bounded": (
        {"n": 5, "actions": UNIT, "loss": square, "where": lambda cell: cell.p[1] <= 0.2},
        0.0053411,
        0.0053412,
    ),
    "square": ({"n": 49, "actions": UNIT, "loss": square}, 1 / 256, 1 / 256),
    "tail": ({"family": STEPS, "n": 6, "loss": lambda c, a: a @ c.p - c.best_risk >= 0.2}, 0.390144, 0.390308),
    "massart": ({"family": CUBE, "n": 6, "where": lambda cell: cell.margin >= 0.6}, 0.081988, 0.082052),
    "oracle": ({"family": NESTED, "k": 3, "n": 4, "loss": oracle}, 0.058564, 0.058605),
    "test": ({"population": THREE, "n": 6, "actions": ["accept", "reject"], "loss": wrong_decision}, 0.29695, 0.29698),
    "missing mass": ({"population": THREE, "n": 3, "actions": UNIT, "loss": missing_mass}, 0.04229, 0.04234),
    "with a mean": ({"n": 1, "actions": [0.25, 0.75], "loss": lambda c, a: (a - c.E(c.pn[1])) ** 2}, 1 / 16, 1 / 16),
    "looked up": (
        {"population": THREE, "n": 8, "actions": UNIT, "loss": lambda c, a: ((c.pn - a) ** 2).sum()},
        2 / 3,
        2 / 3,
    ),
    "one law": ({"n": 2, "actions": [0, 1], "loss": square, "where": lambda c: 7 * c.p[1] == 2}, 4 / 49, 4 / 49),
}


@cache
def solved(name):
    return rb.minimax(**KNOWN[name][0])


def finding(name, path, change=lambda result: None):
    solved(name).save(path)
    content = json.loads(path.read_text())
    change(content["results"][0])
    path.write_text(json.dumps(content))
    return recheck.findings(path)[0]


@pytest.mark.parametrize("name", KNOWN)
def test_the_bracket_closes_on_the_known_value_and_is_confirmed(name, tmp_path):
    found, (_, low, high) = solved(name), KNOWN[name]
    assert found.low <= high * (1 + 1e-5) and low * (1 - 1e-5) <= found.high <= 1.001 * found.low
    assert finding(name, tmp_path / "x.json").status == "confirmed"


def test_the_rule_for_a_coin_is_that_of_hodges_and_lehmann():
    rule = rb.minimax(n=5, actions=UNIT, loss=square).rule
    assert np.allclose(rule["action"], (rule["1"] + 5**0.5 / 2) / (5 + 5**0.5), atol=0.01)


def test_all_classifiers_get_the_majority_vote_and_four_equal_laws():
    found = rb.minimax(CUBE, n=3)
    assert [weight for weight, _ in found.prior] == [Fraction(1, 4)] * 4
    for *counts, action, probability in found.rule.itertuples(index=False):
        leads = np.diff(np.reshape(counts, (2, 2))).ravel()
        assert probability == np.prod((1 + np.sign(leads) * (2 * np.array(divmod(action, 2)) - 1)) / 2)
    assert "1 or 3, evenly" in repr(found)


def test_the_risk_is_drawn_on_a_line_and_on_a_triangle():
    assert np.nanmax(solved("bounded").plot_risk().lines[0].get_ydata()) == pytest.approx(0.00534, rel=2e-3)
    assert len(solved("test").plot_risk().collections[-1].get_offsets()) == len(solved("test").prior)
    with pytest.raises(ValueError, match="no line and no triangle"):
        solved("tail").plot_risk()


def test_the_checker_prints_the_condition_and_the_range(tmp_path):
    text = "\n".join(finding("bounded", tmp_path / "x.json").lines)
    assert "count at which p(1) <= 1/5" in text and "a is a number from 0 to 1" in text and "Action a loses" in text


def scale(result, factor, *keys):
    for key in keys:
        numbers = [str(Fraction(x) * Fraction(factor)) for x in np.ravel(result[key])]
        result[key] = numbers if key == "floors" else numbers[0]


FALSE = {
    "a higher lower end": ("bounded", lambda r: scale(r, "1.002", "low"), "wrong"),
    "higher floors": ("kl", lambda r: scale(r, "1.002", "low", "floors"), "wrong"),
    "a lower upper end": ("kl", lambda r: scale(r, "0.998", "high"), "wrong"),
    "a wider range": ("bounded", lambda r: r["parameters"][0].update(between=["1/2", "1"]), "wrong"),
    "an action outside": ("bounded", lambda r: r["rule"].__setitem__(0, [["11/10", "1"]]), "wrong"),
    "a law outside": ("bounded", lambda r: r["prior"][0].update(law=["1/2", "1/2"]), "wrong"),
    "no condition": ("bounded", lambda r: r.update(hypotheses=[]), "wrong"),
    "a law without the margin": ("massart", lambda r: r["prior"][0].update(law=["1/4"] * 4), "wrong"),
    "a lower tail": ("tail", lambda r: scale(r, "0.998", "high"), "wrong"),
    "a condition on the action": ("bounded", lambda r: r.update(hypotheses=r["actions"]), "damaged"),
    "a missing floor": ("kl", lambda r: r["floors"].pop(), "damaged"),
    "a stray field": ("test", lambda r: r.update(where="p(0) > 0"), "damaged"),
}


@pytest.mark.parametrize("change", FALSE)
def test_a_false_file_is_not_confirmed(change, tmp_path):
    name, alter, status = FALSE[change]
    assert finding(name, tmp_path / "x.json", alter).status == status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"loss": None}, "give a function"),
        ({"loss": "square"}, "must be a function"),
        ({"loss": lambda cell, a: None}, "must return a number"),
        ({"loss": lambda cell, a: a - cell.p}, "one number"),
        ({"loss": lambda cell, a: np.sqrt(a - cell.p[1])}, "no value at the masses"),
        ({"loss": lambda cell, a: cell.E(abs(a - cell.pn[1]))}, "no mean"),
        ({"where": lambda cell: cell.p[1] > 2}, "no law"),
        ({"where": lambda cell: cell.pn[1] > 0}, "law alone"),
        ({"actions": {"between": [0, np.inf]}}, "finite"),
        ({"actions": range(300)}, "at most 256"),
        ({"n": 2000}, "at most 2,000"),
    ],
)
def test_what_cannot_work_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        rb.minimax(**{"n": 2, "actions": UNIT, "loss": square} | arguments)


def test_a_symmetric_loss_that_is_infinite_at_the_ends_gets_a_symmetric_rule():
    coin = rb.law("outcomes", y=[0, 1])
    best = rb.minimax(population=coin, n=5, actions={"between": [0, 1]}, loss=lambda cell, a: rb.kl(cell.p[1], a))
    actions = best.rule["action"].to_numpy()
    assert actions + actions[::-1] == pytest.approx(1)
