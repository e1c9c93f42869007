"""The report: one HTML file that needs nothing else."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from riskbounds.reporting.figures.captions import CELLS, HUNT, OVERVIEWS
from riskbounds.reporting.figures.style import styled
from riskbounds.reporting.report import atlas, findings, lecture, proofs, tables
from riskbounds.reporting.report.formula import typeset
from riskbounds.reporting.words import values
from riskbounds.verdicts.printed import ratio
from riskbounds.verdicts.summary import Rows, of_variant, refuted_versions

_NOTATION = [
    (
        r"L\b|L_n",
        r"L,\ L_n",
        "The risk of a function, which is its mean loss on a new point; and its training error, which is its mean "
        "loss on a sample of n independent points.",
    ),
    (
        r"L\^",
        r"L^*,\ L^*_k,\ L^*_F",
        "The Bayes risk, which is the least of any classifier; and the least risk in model k, or in the class F.",
    ),
    (
        r"\\hat ?\{?f",
        r"\hat f,\ \hat f_k",
        "A classifier with the least training error in the class, or in model k. To take it is empirical risk "
        "minimisation, ERM.",
    ),
    (r"\bV", "V", "The VC dimension: the most points that the class can shatter, that is, label in every way."),
    ("S_k", "S_k", "The largest deviation in model k: the most by which a risk exceeds its training error."),
    (
        "R_n",
        r"R_n = E_\sigma \sup_f \frac{1}{n}\Sigma_i\, \sigma_i\,\ell_i(f)",
        "The Rademacher complexity: how well the losses ℓ of a model can follow independent random signs σ on the "
        "sample. This is its signed form; the absolute form has an absolute value inside the supremum.",
    ),
    ("Q_", r"Q_{1-\delta}", "The quantile that a variable exceeds with probability at most δ."),
    (r"\\Phi", r"\Phi", "The distribution function of the standard normal law."),
]
"""A pattern that finds a symbol in a statement, the symbol, and its meaning."""


def render(
    rows: dict[str, Rows], figures: dict[str, Any], claims: dict[str, Any], config: str, follows: bool, **facts: Any
) -> str:
    """The rows have the names of their settings. ``follows`` says whether the report follows the lecture."""
    loader = FileSystemLoader(Path(__file__).parent)
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters.update(typeset=typeset, text=tables.text, ratio=ratio, values=values, title=lecture.title)
    settings, theorem = yaml.safe_load(config), [row for own in rows.values() for row in of_variant(own, "theorem")]
    sections = {name: _section(name, claim, rows[name], follows) for name, claim in claims.items()}
    for name, section in sections.items():
        section["proofs"] = proofs.sentences([row for row in facts["proofs"] if row["claim"] == name])
    curves = {name: one | {"table": _as_table(one["table"])} for name, one in figures.items() if "table" in one}
    formulas = " ".join(line for section in sections.values() for line in section["lines"])
    pictures = [picture for figure in figures.values() for picture in figure["pictures"].values()]
    with styled():
        return templates.get_template("report.html.j2").render(
            facts,
            title=facts["title"] or (lecture.TITLE if follows else "Claims checked by computation"),
            source=facts["source"] or lecture.SOURCE * follows,
            follows=follows,
            claims=sections,
            notation=[one[1:] for one in _NOTATION if follows or re.search(one[0], formulas)],
            summary=tables.readable(tables.verdicts(rows)),
            constants=_constants(claims, rows, [] if follows else facts["hunts"], facts.get("sharp", {})),
            counts=Counter(row["verdict"] for row in theorem),
            exact=sum(row["method"] == "exact" for row in theorem),
            ties=any(row["tie"] for own in rows.values() for row in own),
            figures=figures,
            curves=curves,
            proved=proofs.table(facts["proofs"]),
            definitions={name: markup for picture in pictures for name, markup in picture["definitions"].items()},
            captions={"cells": CELLS, "hunt": HUNT},
            overviews={name: words for name, words in OVERVIEWS.items() if name in figures},
            printed=facts.get("printed", {}),
            config=config,
            settings=settings,
        )


def _as_table(rows: Rows) -> tables.PrintedTable:
    return tables.PrintedTable(list(rows[0]) if rows else [], [list(row.values()) for row in rows]).without()


def _constants(claims: dict[str, Any], rows: dict[str, Rows], hunts: Rows, sharp: dict[str, float]) -> Any:
    """The table, and the claim of each line."""
    body = atlas.constants({name: claim["source"] for name, claim in claims.items()}, rows, hunts, sharp)
    lines = [[lecture.title(name), *rest] for name, *rest in body]
    return tables.PrintedTable(atlas.CONSTANTS, lines).without(), [name for name, *_ in body]


def _first_sizes(name: str, rows: Rows) -> tables.PrintedTable | None:
    if name != "which_bound":
        return None
    body = [[setting, lecture.title(bound), *rest] for setting, bound, *rest in atlas.first_sizes(rows)]
    return tables.PrintedTable(atlas.FIRST_SIZES, body)


def _section(name: str, claim: dict[str, Any], rows: Rows, follows: bool) -> dict[str, Any]:
    known, theorem = lecture.STATEMENTS.get(name), of_variant(rows, "theorem")
    lines = [line for line in (claim["statement"], *claim["also"]) if line != r"\mathrm{left} \leq \mathrm{right}"]
    found = [findings.closeness(rows), findings.reach(rows)] if theorem else []
    return claim | {
        "part": known.part if known and follows else "own",
        "source": "" if known and not follows else claim["source"],
        "lines": lines,
        "why": known.why if known else "",
        "violated": any(row["verdict"] == "violated" for row in theorem),
        "tally": findings.tally(rows) if theorem else "",
        "found": " ".join(found),
        "conventions": sorted({row["convention"] for row in theorem}) if "R_n" in "".join(lines) else [],
        "first_sizes": _first_sizes(name, rows),
        "needed": findings.replicates_needed(rows),
        "control": findings.controls(rows),
        "errata": [
            (*lecture.erratum(name, version), version, findings.as_printed(rows, version))
            for version in refuted_versions(rows, "as_printed")
        ],
        "tables": {
            "Cells": tables.cells(rows),
            "Fitted powers of n": tables.powers(rows),
            "Controls": tables.readable(tables.controls({name: rows})).without("claim"),
        },
    }
