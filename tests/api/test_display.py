"""Every result shows well at a prompt and in a notebook, and a user's text stays text."""

import subprocess
import sys
from functools import cache
from typing import Annotated
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from pydantic import Field
from sklearn import config_context

import riskbounds as rb

TEXT = r"<i>$a$ & \(b\)"
"""It would be markup to a browser, and two formulas to MathJax."""
STEPS = rb.family("finite", functions=[[0, 0], [0, 1], [1, 1]])
LAW = rb.law("points", eta=[0.2, 0.9], name=TEXT)
X, Y = rb.law("line", pieces=3, noise=0.1).sample(300)


def variance(cell, *, c=1):
    return (cell.Var(cell.pn @ cell.y) <= c / cell.n).where(TEXT)


def fast_rate(cell):
    return (cell.E(cell.estimation_error) <= 0.1 / cell.n).where(TEXT)


def mean_risk(cell):
    return cell.E(cell.risk)


def wrong_name(cell, action):
    return cell.p[int(action == TEXT)]


def two_points(noise=0.1):
    return [0, 1], [noise, 1 - noise]


def nowhere(X, w, k):
    return lambda Z: np.zeros(len(Z))


WITH_TEXT = {
    "check": lambda: rb.check(fast_rate, LAW, STEPS, n=[1, 2]),
    "evaluate": lambda: rb.evaluate({TEXT: mean_risk}, LAW, STEPS, n=[1, 2]),
    "hunt": lambda: rb.hunt(fast_rate, evaluations=20),
    "minimax": lambda: rb.minimax(n=1, actions=[TEXT, "other"], loss=wrong_name),
    "claim": lambda: rb.claim(variance, source=TEXT, statement=TEXT),
    "law": lambda: rb.law("outcomes", y=[0, 1], name=TEXT),
    "erm": lambda: rb.erm(rb.family("trees"), pd.DataFrame({TEXT: X[:, 0]}), Y),
    "classifier": lambda: rb.SRMClassifier().fit(pd.DataFrame({TEXT: X[:, 0]}), Y),
}
WITH_HTML = WITH_TEXT | {
    "silent check": lambda: rb.check(lambda cell: None, LAW, STEPS, n=1),
    "no value": lambda: rb.evaluate(lambda cell: None, LAW, STEPS, n=1),
    "many values": lambda: rb.evaluate(lambda cell, t=0: cell.n + t, LAW, STEPS, n=1, at={"t": range(61)}),
    "one proof": lambda: rb.prove(variance, n=2),
    "proofs": lambda: rb.prove(lambda cell: cell.Var(cell.pn @ cell.y) <= 0.2, n=[1, 2]),
    "worst": lambda: rb.worst(mean_risk, family=STEPS, n=[1, 2]),
    "several minimax": lambda: rb.minimax(STEPS, n=[1, 2]),
    "best constant": lambda: rb.best_constant(variance, "c", n=2),
    "long path": lambda: rb.erm(rb.family("intervals"), X, Y),
    "path of a real loss": lambda: rb.erm(rb.family("finite", functions=[[0.2], [0.5]], loss="square"), [0], [0.3]),
    "rademacher": lambda: rb.rademacher(rb.family("intervals"), X),
    "one draw": lambda: rb.rademacher(rb.family("trees"), X, draws=1),
    "many outcomes": lambda: rb.law("outcomes", y=range(1000)),
    "law in the plane": lambda: rb.law("checkerboard", side=2),
    "atoms": lambda: rb.law("line", pieces=2, atoms=4),
    "large matrix": lambda: rb.family("finite", functions=np.eye(100)),
    "losses": lambda: rb.family("finite", losses=[[0, 0.5], [1, 0]], members=[[0], [0, 1]]),
    "no certificate": lambda: rb.SRMClassifier(certificate=None).fit(X, Y),
}
RESULTS = WITH_HTML | {
    "line": lambda: rb.law("line", pieces=2),
    "family": lambda: rb.family("trees", max_depth=3),
    "callables": lambda: rb.family("finite", functions=[lambda X: X[:, 0]], loss=lambda a, y: a != y),
    "solver": lambda: rb.solver(nowhere)(),
    "population": lambda: rb.population(two_points),
    "rule": lambda: rb.rule(lambda seen: seen.train_error),
    "statistic": lambda: rb.statistic(lambda s: s.n),
    "learner": lambda: rb.learner(lambda s: [0, 1]),
    "gibbs": rb.gibbs,
    "worst_erm": lambda: rb.worst_erm,
    "mixture": lambda: rb.mixture(np.ones(500)),
    "step function": lambda: rb.step_function(range(500), np.zeros(501)),
    "function with cuts": lambda: rb.step_function([0.5], lambda X: X[:, 0] > 0.5),
}


@cache
def result(name):
    return RESULTS[name]()


def parsed(shown):
    """Parsing fails unless every element is closed, and all text is escaped."""
    return ElementTree.fromstring(shown._repr_html_())


def rows(shown):
    return [["".join(entry.itertext()) for entry in row] for row in parsed(shown).iter("tr")]


@pytest.mark.parametrize("name", RESULTS)
def test_the_text_is_short_and_shows_no_address_or_array(name):
    text = repr(result(name))
    assert len(text.splitlines()) <= 70
    assert max(map(len, text.splitlines())) <= 250
    assert [word for word in (" at 0x", "array(", "DataFrame", "work_limit") if word in text] == []


@pytest.mark.parametrize("name", WITH_HTML)
def test_the_html_is_one_element_with_tables_of_a_readable_size(name):
    page = parsed(result(name))
    assert {"tex2jax_ignore", "mathjax_ignore"} <= set(page.get("class").split())
    assert "".join(page.itertext())
    for table in page.iter("table"):
        lengths = [len(row) for row in table.iter("tr")]
        assert len(lengths) <= 61
        assert len(set(lengths)) == 1
        assert lengths[0] <= 18


@pytest.mark.parametrize("name", WITH_TEXT)
def test_a_users_text_is_neither_markup_nor_a_formula(name):
    page = parsed(result(name))
    pieces = list(page.itertext())
    assert "<i>$a$ & " in "".join(pieces)
    assert not list(page.iter("i"))
    assert {piece for piece in pieces if "$" in piece or "\\" in piece} <= {"$", "\\"}


def test_a_bracket_is_rounded_outwards_in_a_notebook_too():
    found = result("worst")
    header, first, _ = rows(found)
    assert header[:3] == ["n", "low", "high"]
    assert float(first[1]) <= found.low[0] <= found.high[0] <= float(first[2])


def test_several_proofs_show_the_verdict_of_each():
    header, refuted, proved = rows(result("proofs"))
    assert header == ["n", "verdict", "masses of a counterexample"]
    assert (refuted[:2], proved) == (["1", "refuted"], ["2", "proved", ""])


def test_a_minimax_result_shows_its_bracket_its_rule_and_its_prior():
    tables = parsed(result("minimax")).iter("table")
    assert [table.find("thead/tr")[-1].text for table in tables] == ["evaluations", "action", "weight"]


def test_a_claim_shows_its_defaults_without_their_types():
    def tail(cell: object, t: Annotated[float, Field(gt=0)] = 0.5, *, c: float = 2) -> None:
        return None

    assert repr(rb.claim(tail)) == "<claim tail(cell, t=0.5, *, c=2)>"
    assert rows(rb.claim(tail))[-2:] == [["Free variables", "t = 0.5"], ["Constants", "c = 2"]]


def test_a_law_shows_its_outcomes_with_both_masses():
    law = rb.law("outcomes", x=[0, 2], y=[0.5, 1], mass=[1, 3], test_mass=[1, 0])
    assert rows(law) == [["outcome", "x", "y", "p", "q"], ["0", "0", "0.5", "0.25", "1"], ["1", "2", "1", "0.75", "0"]]


def test_a_law_of_data_that_is_not_shared_shows_no_outcomes():
    law = rb.law("outcomes", y=[3, 4])
    law.is_private = True
    assert law._repr_html_() is None


def test_a_family_shows_its_matrix_and_its_models():
    assert rows(result("losses"))[1:] == [["0", "0", "0.5", "1, 2"], ["1", "1", "0", "2"]]


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("many values", "1 more row is in .table."),
        ("long path", "140 more models are in .errors."),
        ("rademacher", "140 more models are in .mean."),
        ("many outcomes", "970 more outcomes are not shown."),
        ("large matrix", "84 more columns are not shown."),
    ],
)
def test_a_table_that_is_cut_says_so(name, sentence):
    assert sentence in result(name)._repr_html_()


def test_a_classifier_shows_its_bound_once_it_is_fitted_and_heeds_scikit_learns_setting():
    model = result("classifier")
    shown = dict(zip(*rows(model), strict=True))
    assert float(shown["risk_bound_"]) >= model.risk_bound_
    assert model._repr_mimebundle_()["text/html"] == model._repr_html_()
    assert "sk-" in rb.SRMClassifier()._repr_mimebundle_()["text/html"]
    with config_context(display="text"):
        assert model._repr_mimebundle_() == {"text/plain": "SRMClassifier()"}


def test_a_solver_is_checked_again_with_other_options():
    @rb.solver
    def constants(X, w, k, sign=1):
        return lambda Z: np.full(len(Z), sign * w.sum() > 0)

    rb.check(fast_rate, LAW, constants(), n=1)
    with pytest.raises(ValueError, match="is not exact"):
        rb.check(fast_rate, LAW, constants(sign=-1), n=1)


def test_nothing_imports_the_display_before_a_result_is_shown():
    code = "import sys, riskbounds as rb; [getattr(rb, name) for name in rb.__all__]; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "riskbounds.support.display" not in modules
