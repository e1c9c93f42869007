"""What the proofs of a run come to: a table, and sentences for each claim."""

from collections import defaultdict
from itertools import groupby

from riskbounds.reporting import rechecks
from riskbounds.reporting.report.lecture import erratum, title
from riskbounds.reporting.report.tables import PrintedTable
from riskbounds.reporting.words import Row, listed, number, scope_words, values
from riskbounds.verdicts.summary import Rows

_VERBS = {"proved": "is proved for", "open": "was neither proved nor refuted for", "refuted": "is refuted among"}
_SUBJECTS = {"theorem": "It", "control": "With {}, it", "as_printed": "The version “{}”"}


def table(rows: Rows) -> tuple[PrintedTable, list[str]]:
    """With the claim of each line."""
    body, claims = [], []
    for own in _alike(rows, "rechecked", "recheck_note"):
        row = own[0]
        where = [_scope(row), sizes(own), _at(row)]
        finding = [row["verdict"], _least_slack(own), _vacuous(own), rechecks.entry(row)]
        body.append([title(row["claim"]), _version(row), *where, *finding])
        claims.append(row["claim"])
    header = ["claim", "version", "laws", "n", "at", "verdict", "slack", "vacuous at n", "rechecked"]
    return PrintedTable(header, body).without(), claims


def sentences(rows: Rows) -> str:
    """Of one claim. A sentence does not repeat the laws of the one before."""
    attempts = [row for row in rows if not row["best_constant"]]
    searches = defaultdict(list)
    for row in rows:
        if row["best_constant"]:
            searches[row["finding"]].append(row)
    found = [*_verdicts(attempts), *map(_best_constant, searches.values())]
    if rows:
        found.append(rechecks.sentences(rows, "result"))
    return " ".join(found)


def _best_constant(rows: Rows) -> str:
    """The rows are those of one search."""
    name = values(rows[0]["best_constant"])
    verdicts = {row["verdict"] for row in rows}
    missing = [f"No value was found at which it is {kind}." for kind in ("proved", "refuted") if kind not in verdicts]
    opening = f"The best value of the constant “{name}” was sought."
    return " ".join([opening, *_verdicts(rows), *missing, "Nothing is claimed of other values."])


def _verdicts(rows: Rows) -> list[str]:
    found, last = [], ""
    for own in _alike(rows):
        row, scope = own[0], _scope(own[0])
        subject, laws = _SUBJECTS[row["variant"]].format(_version(row)), "the same laws" if scope == last else scope
        at, last = f", with {_at(row)}" * bool(_at(row)), scope
        found.append(f"{subject} {_VERBS[row['verdict']]} {laws}, at n = {sizes(own)}{at}.")
        found += [f"At n = {_vacuous(own)} the bound is vacuous on each law that was tried."] * bool(_vacuous(own))
    return found


def _alike(rows: Rows, *further_columns: str) -> list[Rows]:
    """The rows that have the same statement and verdict at different n, and agree in the further columns too."""
    columns = ("claim", "twin", "scope", "parameters", "verdict", *further_columns)
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return list(groups.values())


def _least_slack(rows: Rows) -> str:
    slacks = [row["slack"] for row in rows if row["slack"] is not None]
    return number(min(slacks)) if slacks else ""


def _vacuous(rows: Rows) -> str:
    return sizes([row for row in rows if row["vacuous"] and row["verdict"] == "proved"])


def _at(row: Row) -> str:
    """The free variables, without the constants of a control."""
    parameters = row["parameters"]
    if row["variant"] == "control":
        first_constant = row["twin"].partition(" = ")[0]
        parameters = f", {parameters}".partition(f", {first_constant} = ")[0].removeprefix(", ")
    return values(parameters)


def _version(row: Row) -> str:
    return erratum(row["claim"], row["twin"])[0] if row["variant"] == "as_printed" else values(row["twin"])


def _scope(row: Row) -> str:
    """The label, if there is one, names the class."""
    return scope_words(row, row["label"])


def sizes(rows: Rows) -> str:
    """Three or more in a row are a range."""
    every, parts = sorted({row["n"] for row in rows}), list[str]()
    for _, run in groupby(every, lambda n: n - every.index(n)):
        own = [f"{n:,}" for n in run]
        parts += [f"{own[0]} to {own[-1]}"] if len(own) > 2 else own
    return listed(parts)
