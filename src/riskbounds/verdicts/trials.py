"""The one path from a source of samples to rows of the verdicts' table, for the workflow, ``rb.check`` and hunts."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any

from riskbounds.formulas.events import Comparison
from riskbounds.formulas.floats import noting_floats
from riskbounds.samples.samples import Detail, in_enough_detail
from riskbounds.verdicts.cell import Cell, Trial
from riskbounds.verdicts.claim import Claim
from riskbounds.verdicts.curves import judge_along
from riskbounds.verdicts.estimates import Estimates
from riskbounds.verdicts.forecast import needed
from riskbounds.verdicts.judge import Row, described
from riskbounds.verdicts.plain_floats import allowing_for_plain_floats, with_other_roundings
from riskbounds.verdicts.premises import Premises
from riskbounds.verdicts.rates import fitted_rate
from riskbounds.verdicts.source import Source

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


def inequalities(
    statement: Statement,
    source: Source,
    level: float,
    more: tuple[float, float] = (1, 1),
    details: dict[Hashable, Detail] | None = None,
    premises: Premises | None = None,
) -> list[tuple[Comparison, bool]]:
    """What the statement asserts, and whether each rests on replicates. It runs until its cells have enough detail."""
    details = {} if details is None else details
    premises = Premises() if premises is None else premises

    def run() -> list[tuple[Comparison, bool]]:
        trial = Trial(Estimates(level, more), details, premises=premises)
        try:
            return [(one, trial.sampled) for one in statement(Cell(source, trial))]
        finally:
            trial.cells.clear()  # they refer to the trial, and that cycle would keep their arrays

    return in_enough_detail(run, details)


def judge(
    statement: Statement,
    source: Source,
    level: float = 0.001,
    forecast: bool = True,
    re_evaluate: bool = False,
    more: float = 1,
) -> list[Row]:
    """A row for each inequality. With ``forecast``, one that is unresolved says how many replicates would settle it."""
    premises, rows = Premises(), []
    run = partial(inequalities, statement, source, level, details={}, premises=premises)
    with noting_floats() as floats:
        asserted = run((more, 1))
    reruns = list(with_other_roundings(partial(run, (more, 1)), floats))
    for position, (inequality, sampled) in enumerate(asserted):
        others = [rerun[position][0] if len(rerun) == len(asserted) else None for rerun in reruns]
        row = allowing_for_plain_floats(described(inequality, re_evaluate), inequality, others, source.n)
        row |= {"method": "monte_carlo" if sampled else "exact", "premises": premises}
        rows.append(row)
        if sampled:
            row |= {"replicates": source.replicates, "level": level}
        if sampled and forecast and row["verdict"] == "unresolved":
            row |= needed(lambda more, at=position: run(more)[at][0], source)  # type: ignore[misc]
    return rows


def verdict_rows(
    claim: Claim, source: Source, level: float, variant: str, twin: str, arguments: dict[str, Any]
) -> list[Row]:
    """For one variant of a claim: the theorem, a control with other constants, or a version as printed."""
    statement = claim.errata[twin] if variant == "as_printed" else claim
    key = {name: getattr(source, name) for name in ("population", "family", "n", "k", "convention")}
    key |= {"claim": claim.name, "variant": variant, "twin": twin, "at": str(arguments)}
    if along := statement.curve(arguments):
        arguments = {name: value for name, value in arguments.items() if name != along.name}
        rows = judge_along(partial(statement, **arguments), along, source, level)
    else:
        rows = judge(partial(statement, **arguments), source, level)
    for one in (one for row in rows for one in (row, *row.get("points", ()))):
        at = {along.name: one["at"]} | arguments if along else arguments
        free = (f"{name} = {_short(x, '.4g')}" for name, x in at.items() if name in statement.free_variables)
        one["parameters"] = one["parameters"] or ", ".join(free)
    return [row | key for row in rows]


def control_label(constants: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {_short(value, 'g')}" for name, value in constants.items())


def _short(value: Any, form: str) -> str:
    return format(value, form) if isinstance(value, int | float) else str(value)


def finished(rows: list[Row]) -> list[Row]:
    """With the table's columns, and a rate for each series of the theorem's rows that differ only in n."""
    series = defaultdict(list)
    for row in rows:
        if (rate := row.pop("rate")) and row["variant"] == "theorem":
            shared = (row[name] for name in ("population", "family", "k", "convention", "at"))
            series[*shared, rate.name, rate.exponent].append((row, rate.quantity))
    for (*_, name, stated), members in series.items():
        slope = fitted_rate([row["n"] for row, _ in members], [quantity.refined() for _, quantity in members])
        if slope is not None:
            ends = slope.limits if slope.estimated else (slope.nominal, slope.nominal)
            rate, low, high = (round(float(x), 10) + 0.0 for x in (slope.nominal, *ends))
            for row, _ in members:
                row |= {"rate_of": name, "rate": rate, "rate_low": low, "rate_high": high, "stated_rate": stated}
    return [{name: row.get(name) for name in COLUMNS} for row in rows]


def curve_rows(rows: list[Row]) -> list[Row]:
    """A row for each value at which a claim was judged along a curve. ``row`` is the place of its verdict, from 0."""
    return [
        {
            name: ({"row": place} | {key: row.get(key) for key in _OF_A_CURVE} | point).get(name)
            for name in CURVE_COLUMNS
        }
        for place, row in enumerate(rows)
        for point in sorted(row.get("points", ()), key=lambda point: -point["right"])
    ]
