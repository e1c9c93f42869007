"""Months are dates however they are written, and text that only looks like them is not."""

import numpy as np
import pandas as pd
import pytest

from riskbounds.support.options import Refused
from riskbounds.tables.classifier.cautions import _time_column as time_column
from riskbounds.tables.classifier.conditions import conditions
from riskbounds.tables.classifier.new_rows import encode_new
from riskbounds.tables.encoding import Encoding
from riskbounds.tables.layout import Layout


def months(first, last, step=7):
    return pd.date_range(first, last, freq=f"{step}MS")


def as_numbers(dates):
    return (100 * dates.year + dates.month).tolist()


def learn(cells, **options):
    """A second column keeps the table usable if the first is dropped."""
    labels = np.arange(len(cells)) % 2
    return Encoding.learn(pd.DataFrame({"x": cells, "other": labels}), labels, Layout(**options))


def read(encoding, cells, **options):
    return encode_new(encoding, pd.DataFrame({"x": cells, "other": 0}), Layout(**options))[1][:, 0].tolist()


SHORT_FORMS = ["%b-%y", "%b %y", "%b '%y", "%B/%y", "%b%y", "%y-%b", "%m/%y"]
LONG_FORMS = ["%B %Y", "%b. %Y", "%B, %Y", "%b-%Y", "%b%Y", "%Y, %B", "%Y %b", "%Y-%b"]
LONG_FORMS += ["%Y-%m", "%Y/%m", "%YM%m", "%m/%Y", "%m-%Y", "%m.%Y"]


@pytest.mark.parametrize("form", SHORT_FORMS + LONG_FORMS)
def test_a_month_in_any_form(form):
    dates = months("1971", "2024")
    encoding = learn(dates.strftime(form))
    assert encoding.features[0] == "x (YYYYMM)"
    for cells in (dates.strftime(form), dates.strftime(form).str.upper(), dates + pd.Timedelta(days=20)):
        assert read(encoding, cells) == as_numbers(dates)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["3/2019", "2019-4", "Sept 2019", "2019m10"], [201903, 201904, 201909, 201910]),
        (["2019Q1", "Q2 2019", "2019-q4"], [201901, 201904, 201910]),
        (["May-95", "Jan-00", "5-May", "12-Dec"], [199505, 200001, 200505, 201212]),
        (["1939 May", "1940 May"], [193905, 194005]),
        (["May '12", "Jun '03"], [201205, 200306]),
        (pd.period_range("2019-11", periods=3, freq="M"), [201911, 201912, 202001]),
    ],
)
def test_other_spellings(cells, expected):
    assert read(learn(cells), cells) == expected


@pytest.mark.parametrize("form", ["%b-%y", "%d %b %y"])
@pytest.mark.parametrize(
    ("first", "last", "years"),
    [
        ("1969", "2035", "1969 to 2068"),
        ("1955", "1990", "1945 to 2044"),
        ("1946", "2008", "1936 to 2035"),
        ("1950", "1965", "1940 to 2039"),
    ],
)
def test_years_of_two_digits_do_not_break_at_1969(form, first, last, years):
    dates = months(first, last)
    encoding = learn(dates.strftime(form))
    assert read(encoding, dates.strftime(form)) == read(encoding, dates)
    assert read(encoding, dates[:1].strftime(form)) == read(encoding, dates[:1])
    assert years in encoding.notes[0]


def test_years_of_four_digits_in_training_give_new_rows_their_century():
    assert read(learn(months("1930", "1960").strftime("%Y-%m")), ["May-39"]) == [193905]
    assert read(learn(months("2030", "2060").strftime("%Y-%m")), ["May-39"]) == [203905]


def test_a_month_among_days_is_its_first_day():
    cells = ["1970-01-15", "Feb 1970", "1970-03"]
    assert read(learn(cells), cells) == [14, 31, 59]


DAYS = pd.date_range("2021-01-01", periods=60, freq="5D")


@pytest.mark.parametrize(
    ("cells", "words", "as_month"),
    [
        (DAYS.strftime("%b-%d"), "a day with no year", 200101),
        (DAYS.strftime("%d-%b"), "a day with no year", 200101),
        (pd.date_range("2021", periods=24, freq="SMS").strftime("%b-%d"), "a day with no year", 200101),
        (DAYS.strftime("%m/%d"), "a day with no year", 200101),
        ([f"{year}-{year - 1999:02}" for year in range(2003, 2012)], "two successive years", 200304),
    ],
)
def test_what_may_be_no_month_is_named_and_not_guessed(cells, words, as_month):
    reason = learn(cells).dropped["x"]
    assert words in reason and "set `kinds` to date" in reason
    repeated = learn([*cells] * 4)
    assert repeated.features[0] == "x (rank)" and words in repeated.notes[0]
    assert read(learn(cells, kinds={"x": "date"}), cells)[0] == as_month


@pytest.mark.parametrize(("first", "last", "step"), [("2019", "2020", 1), ("2015", "2024", 7), ("2001", "2025", 3)])
def test_months_of_successive_years_are_no_days(first, last, step):
    dates = months(first, last, step)
    assert read(learn(dates.strftime("%b-%y")), dates.strftime("%b-%y")) == as_numbers(dates)


def test_new_rows_of_a_column_of_days_are_not_guessed_to_be_months():
    encoding = learn(DAYS)
    with pytest.raises(Refused, match="'12-May' can be a month of a year, or a day"):
        read(encoding, ["12-May"])
    assert read(encoding, ["12-May"], kinds={"x": "date"}) == read(encoding, ["2012-05-01"])


@pytest.mark.parametrize(
    ("cells", "feature"),
    [
        (["1.1987", "1.2019", "1.2050"], "x"),
        (["2019.03", "2019.11"], "x"),
        (["10/40", "11/40", "12/40"], "x (rank)"),
        (["1/400", "1/1600", "1/2000"], "x (rank)"),
        ([f"2019-{week:02}" for week in range(1, 21)], "x (rank)"),
        ([f"{year}-{year - 1999:02}" for year in range(2000, 2020)], "x (rank)"),
        (["Jan-95", "Feb-95", "Apr-95", "Mai-95"], "x (rank)"),
        (["May", "June"], "x (rank)"),
    ],
)
def test_lookalikes_are_no_months(cells, feature):
    assert learn(cells * 10).features[0] == feature


@pytest.mark.parametrize(("bound", "month"), [(198456.5, "1984-12"), (198500.5, "1984-12"), (198501.5, "1985-01")])
def test_a_cut_is_shown_as_the_last_month_below_it(bound, month):
    assert conditions(learn(["May 1980", "May 1990"]), {0: (-np.inf, bound)}) == [f"x ≤ {month}"]


def test_rows_in_order_of_their_months_are_a_time_series():
    assert time_column(pd.DataFrame({"x": months("1950", "1990").strftime("%b-%y")})) == "x"


@pytest.mark.parametrize("tick", ["yes", "x", "1", "TRUE", "May 1995"])
def test_one_value_and_blanks_tell_rows_apart(tick):
    ticked, blank = read(learn([tick, "", "", ""] * 10), [tick, ""])
    assert ticked != blank
