"""The one path from a problem to rows of the verdicts' table, for the workflow, ``rb.check`` and hunts."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any, NamedTuple

from riskbounds.formulas.answers import Answers
from riskbounds.formulas.quantity import Comparison
from riskbounds.samples.closed_form import AnyProblem
from riskbounds.samples.detail import Detail, in_enough_detail
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.claim import Claim
from riskbounds.verdicts.curves import judge_along
from riskbounds.verdicts.estimates import Estimates
from riskbounds.verdicts.forecast import needed
from riskbounds.verdicts.judge import Row, described
from riskbounds.verdicts.plain_floats import allowing_for_plain_floats, sides_of, with_other_roundings
from riskbounds.verdicts.premises import Premises
from riskbounds.verdicts.rates import fitted_rate
from riskbounds.verdicts.trace import Trace

Statement = Callable[[Cell], Iterable[Comparison]]

COLUMNS = {
    name: kind
    for kind, names in [
        ("string", "claim variant twin case population family"),
        ("int64", "n k"),
        ("string", "parameters convention"),
        ("float64", "left left_low left_high"),
        ("string", "relation"),
        ("float64", "right right_low right_high log_left log_right trivial ratio ratio_low ratio_high"),
        ("bool", "tie"),
        ("string", "method verdict witness"),
        ("int64", "replicates"),
        ("float64", "level replicates_needed draws_needed"),
        ("string", "rate_of"),
        ("float64", "rate rate_low rate_high stated_rate"),
        ("string", "along"),
        ("float64", "covers_from covers_to"),
        ("int64", "values_covered events"),
        ("float64", "least_bound largest_bound threshold quantile quantile_low quantile_high"),
    ]
    for name in names.split()
}
_OF_A_CURVE = ("claim", "variant", "twin", "case", "population", "family", "n", "k", "method", "replicates", "along")
_OF_A_POINT = """parameters witness verdict tie left left_low left_high relation right right_low right_high
log_left log_right events threshold quantile quantile_low quantile_high"""
CURVE_COLUMNS = {
    "row": "int64",
    **{name: COLUMNS[name] for name in _OF_A_CURVE},
    **{"at": "float64", "covered": "bool"},
    **{name: COLUMNS[name] for name in _OF_A_POINT.split()},
}


class Asserted(NamedTuple):
    """An inequality that a run of a claim has given."""

    inequality: Comparison
    sampled: bool
    """Whether it rests on replicates."""


def inequalities(
    statement: Statement,
    problem: AnyProblem,
    level: float,
    more: tuple[float, float] = (1, 1),
    details: dict[Hashable, Detail] | None = None,
    premises: Premises | None = None,
    answers: Answers | None = None,
) -> list[Asserted]:
    """What the statement asserts. It runs until its cells have enough detail.

    Unless ``answers`` are given, the problem's own evaluator tells the claim what it asks.
    """
    known_details = {} if details is None else details
    given_answers = answers or Answers(problem.evaluator)
    noted = premises or Premises()

    def run() -> list[Asserted]:
        trace = Trace(given_answers, Estimates(given_answers.law, level, more), known_details, noted)
        try:
            return [Asserted(inequality, trace.sampled) for inequality in statement(Cell(problem, trace))]
        finally:
            trace.close()

    return in_enough_detail(run, known_details)


def judge(
    statement: Statement,
    problem: AnyProblem,
    level: float = 0.001,
    forecast: bool = True,
    re_evaluate: bool = False,
    more: float = 1,
) -> list[Row]:
    """A row for each inequality. With ``forecast``, one that is unresolved says how many replicates would settle it."""
    premises = Premises()
    answers = Answers(problem.evaluator)
    run = partial(inequalities, statement, problem, level, details={}, premises=premises)
    asserted = run((more, 1), answers=answers)
    reruns = []
    if answers.has_rounded:
        reruns = with_other_roundings(
            lambda direction: run((more, 1), answers=Answers(problem.evaluator, direction)),
            asserted,
            lambda results: sides_of(result.inequality for result in results),
        )
    rows = []
    for place, (inequality, sampled) in enumerate(asserted):
        others = [rerun[place].inequality if len(rerun) == len(asserted) else None for rerun in reruns]
        row = allowing_for_plain_floats(described(inequality, re_evaluate), inequality, others, problem.n)
        row |= {"method": "monte_carlo" if sampled else "exact", "premises": premises}
        if sampled:
            row |= {"replicates": problem.replicates, "level": level}
        if sampled and forecast and row["verdict"] == "unresolved":
            row |= needed(lambda times, place=place: run(times)[place].inequality, problem)  # type: ignore[misc]
        rows.append(row)
    return rows


def verdict_rows(
    claim: Claim, problem: AnyProblem, level: float, variant: str, twin: str, arguments: dict[str, Any]
) -> list[Row]:
    """For one variant of a claim: the theorem, a control with other constants, or a version as printed."""
    statement = claim.errata[twin] if variant == "as_printed" else claim
    key = {"claim": claim.name, "variant": variant, "twin": twin, "at": str(arguments), "family": problem.family_name}
    key |= {name: getattr(problem, name) for name in ("population", "n", "k", "convention")}
    along = statement.curve(arguments)
    if along:
        arguments = {name: value for name, value in arguments.items() if name != along.name}
        rows = judge_along(partial(statement, **arguments), along, problem, level)
    else:
        rows = judge(partial(statement, **arguments), problem, level)
    points = [point for row in rows for point in row.get("points", ())]
    for row in rows + points:
        at = {along.name: row["at"]} | arguments if along else arguments
        free = [f"{name} = {_short(x, '.4g')}" for name, x in at.items() if name in statement.free_variables]
        row["parameters"] = row["parameters"] or ", ".join(free)
    return [row | key for row in rows]


def control_label(constants: dict[str, Any]) -> str:
    """The name of a control, from the constants that it changes."""
    return ", ".join(f"{name} = {_short(value, 'g')}" for name, value in constants.items())


def _short(value: Any, form: str) -> str:
    """A number in this format, and anything else as it prints."""
    if isinstance(value, int | float):
        return format(value, form)
    return str(value)


def finished(rows: list[Row]) -> list[Row]:
    """With the table's columns, and a rate for each series of the theorem's rows that differ only in n."""
    series = defaultdict(list)
    for row in rows:
        rate = row.pop("rate")
        if rate and row["variant"] == "theorem":
            shared = (row[name] for name in ("population", "family", "k", "convention", "at"))
            series[*shared, rate.name, rate.exponent].append((row, rate.quantity))
    for (*_, name, stated), members in series.items():
        slope = fitted_rate([row["n"] for row, _ in members], [quantity for _, quantity in members])
        if slope is not None:
            rate, low, high = (round(x, 10) + 0.0 for x in slope)
            for row, _ in members:
                row |= {"rate_of": name, "rate": rate, "rate_low": low, "rate_high": high, "stated_rate": stated}
    return [{name: row.get(name) for name in COLUMNS} for row in rows]


def curve_rows(rows: list[Row]) -> list[Row]:
    """A row for each value at which a claim was judged along a curve. ``row`` is the place of its verdict, from 0."""
    curves = []
    for place, row in enumerate(rows):
        shared = {"row": place} | {name: row.get(name) for name in _OF_A_CURVE}
        for point in sorted(row.get("points", ()), key=lambda point: -point["right"]):
            fields = shared | point
            curves.append({name: fields.get(name) for name in CURVE_COLUMNS})
    return curves
