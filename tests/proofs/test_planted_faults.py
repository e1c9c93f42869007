"""An unsound change in the prover makes it prove a false claim. The checker must find each such proof wrong."""

import inspect
import textwrap

import numpy as np
import pytest

import riskbounds as rb
from riskbounds import recheck
from riskbounds.proofs import bernstein, bounding, cases, curved, on_regions, simplifying, suprema, terms
from riskbounds.proofs.laws import AllLaws
from riskbounds.statistics import complexity, minimiser

STEPS = rb.family("finite", functions=[[0, 0], [0, 1], [1, 1]])
CONSTANTS = rb.family("finite", functions=[[0], [1]])


def opposite_parts(cell):
    a, b = cell.split(cell.n, cell.n)
    return cell.P(abs(a.pn @ cell.y - b.pn @ cell.y) >= 1) <= np.exp(-1.5 * cell.n)


def fourth_moment(cell):
    return cell.E((cell.Ln[0] - cell.L[0]) ** (4 * cell.loss.max())) <= 0.015


def beyond_a_third(cell):
    if cell.p[0] > 0.3:
        yield cell.p[0] <= 0.5


def ever_ahead(cell):
    return cell.P(cell.ever(lambda now: now.pn[1] - now.p[1] >= 0.5)) <= 0.2


# Each has the function, the text in it and what replaces that, a false claim, and the arguments of rb.prove.
FAULTS = {
    "a weight underflows": (
        (bernstein.Sums, "applied", "self.floats.min() < _LEAST_WEIGHT", "False"),
        opposite_parts,
        {"n": 560, "evaluations": 12},
    ),
    "an exponent is truncated": (
        (simplifying.Simplified, "_small_whole_number", "int(value)", "int(self.constants.rough.value(x))"),
        fourth_moment,
        {
            "population": rb.law("outcomes", y=[0.2, 0.7]),
            "family": rb.family("finite", functions=[[0.2]], loss="absolute"),
            "n": 3,
        },
    ),
    "faces are left out": (
        (bounding, "_roots", "if is_open[place]", "if False"),
        lambda cell: (cell.p[0] > 0) * 1 >= 1,
        {},
    ),
    "a strict inequality is taken for a weak one": (
        (bounding.Search, "_is_proved", "not self._goal.strict", "True"),
        lambda cell: cell.Var(cell.pn[0]) > 0,
        {},
    ),
    "an event forgets its edge": (
        (on_regions.OnRegions, "_signs", "0 if weak else 1", "1"),
        lambda cell: (cell.p[0] >= 0.3) * 1 + (cell.p[0] <= 0.3) <= 1,
        {},
    ),
    "a hypothesis is turned round": (
        (cases.Splitter, "_as_planes", "plane if happens else plane.opposite", "plane.opposite"),
        beyond_a_third,
        {},
    ),
    "a concave function is bounded by its chord": (
        (curved, "by_lines", "1.01 * np.maximum(above[1] - np.minimum(below[0], below[2]), 0)", "-1"),
        lambda cell: np.sqrt(cell.p[0]) <= cell.p[0] + 0.24,
        {},
    ),
    "a maximum is taken for its first operand": (
        (on_regions.OnRegions, "_maximum", "np.maximum(first[:, 0], second[:, 0])", "first[:, 0]"),
        lambda cell: cell.E(abs(cell.pn[0] - cell.p[0] - 1)) <= 0.9,
        {},
    ),
    "only the corners of a polynomial count": (
        (bounding.Search, "_evaluated", "_is_proved(bounds[:, 0],", "_is_proved(bounds[[0, -1], 0],"),
        lambda cell: cell.Var(cell.pn[0]) <= 0.049,
        {},
    ),
    "the ways of a sample are not counted": (
        (terms.TermsOf, "rule_multinomial", "if x.detail.ordered", "if True"),
        lambda cell: cell.P(cell.pn[0] == 0.4) <= 0.3,
        {},
    ),
    "ever looks at the last size alone": (
        (on_regions.OnRegions, "rule_ever", "raised(earlier)", "0 * earlier"),
        ever_ahead,
        {},
    ),
    "a realizable face is left out": (
        (AllLaws, "faces", "for face in sorted(faces) if", "for face in sorted(faces)[:1] if"),
        lambda cell: cell.L[0] <= 0.5,
        {"family": CONSTANTS, "realizable": True},
    ),
    "Rₙ is halved": (
        (complexity, "_from_losses", "values = values / common", "values = values / common / 2"),
        lambda cell: cell.E(cell.rademacher) <= 0.15,
        {"family": STEPS},
    ),
    "ERM takes the last minimiser": (
        (minimiser, "_minimisers", "minimal.argmax(axis=0)", "len(minimal) - 1 - minimal[::-1].argmax(axis=0)"),
        lambda cell: cell.E(cell.risk * (cell.pn[1] == 0.5) * cell.p[1]) <= 0.135,
        {"family": CONSTANTS, "n": 2},
    ),
}


def plant(monkeypatch, owner, name, old, new):
    original = inspect.getattr_static(owner, name)
    function = getattr(original, "func", original)
    source = textwrap.dedent(inspect.getsource(function))
    assert old in source
    defined = {}
    exec(source.replace(old, new), function.__globals__, defined)
    if hasattr(defined[name], "__set_name__"):
        defined[name].__set_name__(owner, name)
    monkeypatch.setattr(owner, name, defined[name])


@pytest.mark.parametrize("name", FAULTS)
def test_the_false_proof_is_wrong(name, monkeypatch, tmp_path):
    fault, claim, arguments = FAULTS[name]
    arguments = {"n": 5} | arguments
    assert rb.prove(claim, **arguments).verdict == "refuted"
    plant(monkeypatch, *fault)
    monkeypatch.setattr(suprema, "_spot_check", lambda *_: False)  # the prover's own safeguard would stop some of them
    monkeypatch.setattr(AllLaws, "judged", lambda *_: [])
    found = rb.prove(claim, **arguments)
    assert found.verdict == "proved"
    found.save(tmp_path / "false.proof.json")
    assert [finding.status for finding in recheck.findings(tmp_path / "false.proof.json")] == ["wrong"]
