"""A number with the same sign or unit in every cell is a number, in any code page."""

import numpy as np
import pandas as pd
import pytest

from riskbounds.support.options import Refused
from riskbounds.tables.classifier.new_rows import encode_new
from riskbounds.tables.encoding import Encoding
from riskbounds.tables.layout import Layout
from riskbounds.tables.sheet import read

NUMBERS = (np.arange(60) - 9) * 1.25
FORMS = ["£{}", "{} €", "{}\N{NO-BREAK SPACE}€", "¥{}", "{}°C", "{} µg", "{} m²", "{} kg", "R$ {}", "CHF {}", "{} km/h"]


def column(form):
    return pd.DataFrame({"x": [form.format(x) for x in NUMBERS]})


def learn(frame, layout=None):
    return Encoding.learn(frame, np.arange(len(frame)) % 2, layout)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("guess", ["cp1252", "cp1250", "cp1251", "mac_roman"])
def test_the_code_page_of_neither_file_matters(form, guess):
    right, guessed = column(form), column(form.encode("cp1252").decode(guess))
    for first, second in ((right, guessed), (guessed, right), (guessed, guessed)):
        _, X, problems = encode_new(learn(first), second)
        assert X[:, 0].tolist() == NUMBERS.tolist() and not problems


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("rows", [1, 3, 60])
def test_whatever_chardet_makes_of_a_file(tmp_path, form, rows):
    column(form)[:rows].assign(y="no").to_csv(tmp_path / "t.csv", index=False, encoding="cp1252")
    sheet = read(tmp_path / "t.csv", names=["x"])
    assert encode_new(learn(column(form)), sheet.frame, sheet.layout)[1][:, 0].tolist() == NUMBERS[:rows].tolist()


@pytest.mark.parametrize(
    ("before", "after"),
    [("£{}", "€{}"), ("Ł{}", "${}"), ("{} kg", "{} lb"), ("{} m", "{} ms"), ("{} mW", "{} MW"), ("${}", "{}%")],
)
def test_another_unit_is_never_taken_for_the_same(before, after):
    model = learn(column(before))
    with pytest.raises(Refused, match="in training; write its numbers in that unit"):
        encode_new(model, column(after)[:1])
    (problem,) = encode_new(model, pd.concat([column(before), column(after)[:1]]))[2]
    assert (problem.fault, problem.cells) == ("unreadable", 1)


@pytest.mark.parametrize(("before", "after"), [("{}%", "{}"), ("{}", "{}%")])
def test_a_percent_sign_in_one_file_alone_is_refused(before, after):
    with pytest.raises(Refused, match="in plain numbers"):
        encode_new(learn(column(before)), column(after))


@pytest.mark.parametrize(("before", "after"), [("{} kg", "{}"), ("£{}", "{}"), ("{}", "${}")])
def test_a_unit_that_only_one_file_has_is_named(before, after):
    there, X, _ = encode_new(learn(column(before)), column(after))
    assert X[:, 0].tolist() == NUMBERS.tolist() and "lack" in there.notes[-1]


def test_a_unit_is_not_put_on_numbers_that_had_none():
    with pytest.raises(Refused, match="are no numbers"):
        encode_new(learn(column("{}")), column("{} lb"))


def test_plurals_zeros_and_missing_values():
    frame = pd.DataFrame({"x": ["0", "1 year", "2 years", "3years", "-99 years", "n/a"] * 10})
    model = learn(frame, Layout(missing=["-99", "n/a"]))
    X, problems = model.apply(frame)
    assert X[:4, 0].tolist() == [0, 1, 2, 3] and (X[4:6, 0] < -99).all() and not problems


@pytest.mark.parametrize("forms", [("{} kg", "{} lb"), ("{}k", "{}"), ("A{:.0f}", "A{:.0f}")])
def test_mixed_units_and_codes_are_not_read_on_one_scale(forms):
    frame = pd.DataFrame({"x": [forms[i % 2].format(x) for i, x in enumerate(NUMBERS)], "z": NUMBERS})
    model = learn(frame)
    assert "x" in model.dropped or [problem.cells for problem in model.apply(frame)[1]] == [30]


def test_names_and_categories_in_another_code_page():
    right = pd.DataFrame({"año": ["Århus", "Bath", "Coruña"] * 10})
    guessed = pd.DataFrame({"ańo": ["Ĺrhus", "Bath", "Coruńa"] * 10})
    for first, second in ((right, guessed), (guessed, right)):
        there, X, _ = encode_new(model := learn(first), second)
        assert X.tolist() == model.apply(first)[0].tolist() and "another code page" in there.notes[0]
