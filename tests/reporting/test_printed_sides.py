"""Wherever two sides stand beside a verdict, their digits agree with it."""

import math
import operator
import random
import re
from decimal import Decimal

import pytest

from riskbounds.reporting.report import findings, latex, tables
from riskbounds.verdicts.rows import COLUMNS
from riskbounds.verdicts.summary import distinguished, summary, violation

RELATIONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}
LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")


def row(left, relation, right, verdict, **more):
    found = dict.fromkeys(COLUMNS) | {"left": left, "left_low": left, "left_high": left, "right": right, "ratio": 1.0}
    found |= {f"log_{side}": math.log(found[side]) if found[side] > 0 else math.nan for side in ("left", "right")}
    found |= {"relation": relation, "verdict": verdict, "tie": False, "variant": "theorem", "method": "exact", "n": 5}
    return found | {"setting": "A", "case": "", "parameters": "", "twin": ""} | more


def everywhere(one):
    """The sides as the prompt, the report and a LaTeX table print them."""
    table = tables.cells([one])
    place = table.header.index("truth")
    places = (place, place + 1 + ("should be" in table.header))
    line = latex.tabular(table).splitlines()[4].split(" & ")
    return [
        distinguished(one),
        [tables.text(table.rows[0][i]) for i in places],
        [line[i].replace("$", "").replace(r"\raggedright ", "") for i in places],
        re.search("(?:value|estimate) is (.*) against .* bound of (.*)", findings.comparison(one)).groups(),
    ]


def read(text):
    number = re.sub(r"^(-?)10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", r"\g<1>1e", text.partition(" (")[0].replace("−", "-"))
    return Decimal(re.sub(r"·10| \\cdot 10\^\{", "e", number).rstrip("}").translate(LOWERED)), "larger" in text


def test_printed_sides_never_contradict_their_verdict():
    rng = random.Random(0)
    for _ in range(500):
        left = rng.choice([0.5, 1.0, 0.12345, rng.random(), -rng.random()]) * 10.0 ** rng.choice([0, 0, -7, 9, -300])
        right = rng.choice([left, math.nextafter(left, 2), left * (1 + rng.gauss(0, 10 ** -rng.uniform(0, 16)))])
        relation = rng.choice(list(RELATIONS))
        holds = RELATIONS[relation](left, right) if left != right else rng.random() < 0.5
        for pair in everywhere(row(left, relation, right, "holds" if holds else "violated")):
            assert RELATIONS[relation](*map(read, pair)) == holds, (pair, relation)


def test_sides_that_no_float_holds_are_told_apart_by_their_logarithms():
    for pair in everywhere(row(0.0, "<=", 0.0, "violated", log_left=-3e6, log_right=-3e6 - 1e-8)):
        assert read(pair[0]) > read(pair[1]) > (0, True)


def test_a_tie_is_marked():
    assert all(list(pair) == ["0.5", "0.5 (a tie)"] for pair in everywhere(row(0.5, "<=", 0.5, "holds", tie=True)))


@pytest.mark.parametrize(
    ("relation", "words"), [("<", "0.5 ≥ 0.5"), (">", "0.5 ≤ 0.5"), ("<=", "0.5 (larger in later digits) > 0.5")]
)
def test_the_message_of_a_violation_is_true(relation, words):
    assert violation([row(0.5, relation, 0.5, "violated")]).endswith(f": {words}")


def test_a_strict_relation_is_shown_as_one():
    strict = row(0.5, "<", 0.5, "violated")
    assert "<" in tables.cells([strict]).rows[0] and "a strict upper bound" in findings.comparison(strict)
    assert "<" in tables.controls({"mine": [strict | {"variant": "control"}]}).rows[0]


def test_the_ratio_of_a_violation_is_not_shown_as_1():
    assert " 1.000001 " in summary({"mine": [row(1.000001, "<=", 1.0, "violated", ratio=1.000001)]})


def test_a_row_of_a_curve_names_the_values_that_it_covers():
    one = row(0.1, "<=", 0.2, "holds", along="eps", covers_from=0.126, covers_to=0.152, parameters="eps = 0.13")
    assert "ε = 0.13, of ε from 0.126 to 0.152" in tables.cells([one]).rows[0]
