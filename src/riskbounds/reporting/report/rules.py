"""The report's summary of the comparison of rules."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import geometric_mean

from riskbounds.reporting.report.tables import PrintedTable
from riskbounds.reporting.words import capital, rule_words, values, words

_HEADER = ["rule", "cells", "÷ best k", "worst", "÷ oracle", "remainder", "ahead", "behind", "solver calls"]
_CHOICES = {
    "rademacher": "The penalty is 3Rₙ and terms in log k",
    "vc": "The penalty is C√(V/n) and a term in log k",
    "tight": "The penalty is 2Rₙ, from drawn signs, and a term in log k",
    "discrepancy": "The penalty is the largest gap between the errors on two halves of the sample, and a term in log k",
    "pairwise": "The least k that no larger model beats by more than its margin",
    "scaled_rademacher": "The penalty is a multiple of Rₙ, by default 1",
    "no_penalty": "The least training error",
    "slope": "The penalty is twice the multiple of Rₙ at which the chosen complexity drops most",
    "bootstrap": "The penalty is the largest deviation, estimated on resamples",
    "localised_upper_bound": "The penalty comes from a bound on Rₙ of the functions with a small training error",
    "holdout": "The least error on a held-out part of the sample",
    "cross_validation": "The least error on held-out folds",
    "grm": "Guaranteed risk minimisation: the penalty grows with the fit's changes of label",
    "mdl": "Minimum description length: the shortest code for the fit and its errors",
    "calibrated": "Repeated cross-validation, averaged with a second score",
}

Cells = list[dict[str, str]]


def rules(rows: Iterable[dict[str, str]]) -> dict[str, PrintedTable]:
    """From the rows of the figure's CSV file: a table for each family and rival, and a ``glossary``."""
    groups: dict[str, dict[str, Cells]] = defaultdict(lambda: defaultdict(list))
    glossary = {}
    for row in rows:
        rule = capital(rule_words(row["rule"]))
        groups[f"{capital(words(row['family']))}, against {rule_words(row['rival'])}"][rule].append(row)
        choice = _CHOICES.get(row["rule"].partition("(")[0])
        theorem = values(row["theorem"]) if choice else row["theorem"]  # that of a user's rule is the user's text
        glossary[rule] = [rule, choice, theorem or "None"]
    tables = {title: PrintedTable(_HEADER, [_line(*pair) for pair in own.items()]) for title, own in groups.items()}
    return tables | {"glossary": PrintedTable(["rule", "choice", "theorem"], [*glossary.values()]).without()}


def _line(rule: str, cells: Cells) -> list[object]:
    def numbers(column: str) -> list[float]:
        return [float(cell[column]) for cell in cells if cell[column]]

    best, oracle = (
        geometric_mean(own) if (own := numbers(name)) and min(own) > 0 else None
        for name in ("over_best", "over_oracle")
    )
    ahead, behind = (
        sum(high < 0 for high in numbers("difference_high")),
        sum(low > 0 for low in numbers("difference_low")),
    )
    worst, calls = max(numbers("over_best"), default=None), round(sum(numbers("solver_calls")) / len(cells))
    return [rule, len(cells), best, worst, oracle, max(numbers("remainder")), ahead, behind, calls]
