"""``help`` says enough of every public name: its parameters, its result, and an example that a user can paste."""

import doctest
import inspect
import pydoc
import re

import pytest

import riskbounds as rb
from riskbounds.api.best_constant import BestConstant
from riskbounds.api.evaluate import Values
from riskbounds.api.hunt import Found
from riskbounds.api.minimax import Minimax
from riskbounds.api.prove import Proofs
from riskbounds.api.result import Result
from riskbounds.api.worst import Worst
from riskbounds.families.base import Family
from riskbounds.populations.base import Law
from riskbounds.samples.erm import Path
from riskbounds.selection.seen import RuleInput
from riskbounds.statistics.catalogue import built_in
from riskbounds.statistics.learner import Learner, UserLearner
from riskbounds.statistics.view import View
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.claim import Claim

FUNCTIONS = [name for name in rb.__all__ if inspect.isfunction(getattr(rb, name))]
WITH_PARAMETERS = [*FUNCTIONS, "SRMClassifier"]
WHOLLY_PUBLIC = [BestConstant, Cell, Found, Minimax, Path, Proofs, Result, Values, View, Worst]
PARTLY_PUBLIC = {
    Claim: ["as_printed"],
    Family: ["bind", "maximize"],
    Law: ["bayes_risk", "margin", "risk", "sample"],
    Learner: ["fit"],
    UserLearner: ["fit"],
    RuleInput: ["held_out_errors", "suprema"],
    rb.SRMClassifier: ["describe", "fit", "get_params", "predict", "predict_proba", "set_params"],
}
MEMBERS = [(owner, name) for owner in WHOLLY_PUBLIC for name in dir(owner) if not name.startswith("_")]
MEMBERS += [(owner, name) for owner, names in PARTLY_PUBLIC.items() for name in names]


def sections(name):
    """The text of each section of a public name's docstring, by its heading."""
    _, *parts = re.split(r"^(\w+)\n-{3,}\n", inspect.getdoc(getattr(rb, name)), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def entries(section):
    """The names that a section describes. Each starts a line, and has indented text below it."""
    return re.findall(r"^\**(\w+).*\n {4}\S", section, flags=re.MULTILINE)


@pytest.mark.parametrize("name", WITH_PARAMETERS)
def test_each_parameter_has_an_entry_in_the_order_of_the_signature(name):
    assert entries(sections(name)["Parameters"]) == list(inspect.signature(getattr(rb, name)).parameters)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_says_what_it_returns(name):
    assert len(entries(sections(name)["Returns"])) == 1


@pytest.mark.parametrize("name", rb.__all__)
def test_the_example_runs_at_a_fresh_prompt(name):
    """The doctests of a module see its private names, and leave out the learners that are objects."""
    example = doctest.DocTestParser().get_doctest(sections(name)["Examples"], {"__name__": "example"}, name, None, 0)
    assert any(f"rb.{name}" in step.source for step in example.examples)
    assert any(step.want for step in example.examples)
    assert doctest.DocTestRunner().run(example).failed == 0


@pytest.mark.parametrize("name", rb.__all__)
def test_help_prints_the_docstring_without_numpys_private_types(name):
    text = pydoc.render_doc(getattr(rb, name), renderer=pydoc.plaintext)
    assert ">>> import riskbounds as rb" in text
    assert "numpy._typing" not in text
    assert "numpy.dtype[" not in text


@pytest.mark.parametrize(("owner", "name"), MEMBERS)
def test_a_member_of_a_result_or_a_cell_has_a_docstring_that_names_its_parameters(owner, name):
    member = inspect.getattr_static(owner, name)
    if isinstance(member, str):  # the default of a field
        return
    assert member.__doc__
    if inspect.isfunction(member):
        _, *parameters = inspect.signature(member).parameters
        assert [parameter for parameter in parameters if f"``{parameter}``" not in member.__doc__] == []


def test_the_lists_of_what_a_cell_and_a_sample_have_are_true():
    of_a_cell = {*dir(Cell), *built_in(), "n", "k", "convention", "cell"}
    _, listed = sections("claim")["Notes"].split("\n\n", 1)
    assert set(re.findall(r"``(\w+)", listed)) <= of_a_cell
    assert [name for name in View._NAMES if f"``{name}``" not in rb.statistic.__doc__] == []
