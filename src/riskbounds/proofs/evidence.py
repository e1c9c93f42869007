"""What a search leaves for a proof file, and the results of such a file. ``recheck.py`` reads them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from math import ceil, isfinite, log10
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from riskbounds import recheck
from riskbounds.formulas.nodes import Node
from riskbounds.proofs.bounding import Plane
from riskbounds.proofs.cases import Cases
from riskbounds.proofs.domain import Domain, Point, Weights
from riskbounds.proofs.given import written as as_fraction
from riskbounds.proofs.laws import AllLaws
from riskbounds.proofs.question import Question
from riskbounds.proofs.steps import Step, Steps
from riskbounds.proofs.trees import Tree
from riskbounds.support.files import write_bytes
from riskbounds.verdicts.tracing import Condition

_DIGITS = 10
"""Of the ends of a bracket, unless its tolerance asks for more."""

Result = dict[str, Any]


class Part(NamedTuple):
    """One inequality of a claim, or one branch of a quantity, with the evidence for its upper bound."""

    left: Node
    relation: str
    right: Node
    conditions: Sequence[Condition]
    cases: Cases | Tree | None
    """None if it follows from the form of its sides."""


class Stated(NamedTuple):
    """What a result is about."""

    title: str
    laws: AllLaws
    domain: Domain

    def steps(self) -> Steps:
        return Steps(self.laws.pair, self.laws.absolute, self.domain)


def save(results: Sequence[Result], path: str | Path) -> None:
    """One step, table or tree to a line, so that a person can read the file."""

    def lines(value: Any, depth: int) -> str:
        indent = "\n" + " " * depth
        if isinstance(value, dict) and depth < 3:
            items = [f"{json.dumps(key)}: {lines(item, depth + 1)}" for key, item in value.items()]
            return "{" + ",".join(f"{indent} {item}" for item in items) + indent + "}"
        if isinstance(value, list) and depth < 4 and value and isinstance(value[0], dict):
            return "[" + ",".join(f"{indent} {lines(item, depth + 1)}" for item in value) + indent + "]"
        return json.dumps(value, separators=(",", ":"))

    content = {"format": recheck.FORMAT, "version": recheck.VERSION, "results": list(results)}
    write_bytes(path, (lines(content, 0) + "\n").encode())


def follows_by_form(question: Question, part: Part) -> bool:
    """Whether the checker's rules of convexity and of signs give this inequality."""
    steps = Stated("", question.laws, question.domain).steps()
    sides = [steps(part.left), steps(part.right)]
    content, places = steps.content(sides)
    return recheck.follows_by_form(content, places[sides[0]], part.relation, places[sides[1]])


def of_claim(stated: Stated, verdict: str, parts: Sequence[Part], point: Point | None) -> Result:
    """A proof has its evidence, and a refutation its point."""
    steps = stated.steps()
    written = []
    for part in parts:
        sides = {"left": steps(part.left), "relation": part.relation, "right": steps(part.right)}
        written.append(_with_hypotheses(steps, part, sides, with_evidence=verdict == "proved"))
    return _result(stated, verdict, steps, {"parts": written} | _point(stated.domain, point))


def of_supremum(
    stated: Stated, bracket: tuple[float, float, float], parts: Sequence[Part], point: Point | None
) -> Result:
    """``bracket`` has the two ends and the tolerance."""
    steps = stated.steps()
    written = [_with_hypotheses(steps, part, {"left": steps(part.left)}, with_evidence=True) for part in parts]
    return _result(stated, "supremum", steps, _bracket(*bracket) | _point(stated.domain, point) | {"parts": written})


def of_minimax(
    stated: Stated,
    bracket: tuple[float, float, float],
    chances: Node,
    losses: Node,
    conditions: Sequence[Condition],
    prior: Sequence[tuple[Fraction, Weights]],
    floors: Sequence[float],
    rule: Sequence[Mapping[Any, Fraction]],
    cases: Cases | Tree,
) -> Result:
    """``losses`` has a column for each action, unless they are a range, which is the domain's second parameter.

    For each sample, ``floors`` bounds its share of the Bayes risk, and ``rule`` has the chance of each action.
    """
    steps = stated.steps()
    steps.sample(chances.rows)
    is_range = len(stated.domain.parameters) > 1
    fields = _bracket(*bracket) | {
        "hypotheses": [steps(event) for event, _ in conditions],
        "actions": steps.of_columns(losses),
        "prior": [{"weight": str(weight), "law": _masses(law)} for weight, law in prior],
        "floors": list(map(as_fraction, floors)) if is_range else [],
        "rule": [[[str(a) if is_range else a, str(chance)] for a, chance in row.items()] for row in rule],
        "evidence": _evidence(steps, cases),
    }
    return _result(stated, "minimax", steps, fields)


def _with_hypotheses(steps: Steps, part: Part, sides: dict[str, Any], with_evidence: bool) -> dict[str, Any]:
    events = [steps(event) if happens else steps.step("not", steps(event)) for event, happens in part.conditions]
    return {"hypotheses": events} | sides | ({"evidence": _evidence(steps, part.cases)} if with_evidence else {})


def _evidence(steps: Steps, cases: Cases | Tree | None) -> dict[str, Any]:
    if cases is None:
        return {"by": "form"}
    if isinstance(cases, Tree):
        return {"by": "regions"} | cases.as_cover()
    branches = [_evidence(steps, branch) for branch in cases.branches]
    if isinstance(cases.on, Plane):
        return {"by": "plane", "slopes": list(cases.on.slopes), "or_zero": cases.on.or_zero, "cases": branches}
    return {"by": "operand", "step": steps(cases.on), "cases": branches}


def _point(domain: Domain, point: Point | None) -> dict[str, Any]:
    """The law, and the entries of each further parameter."""
    if point is None:
        return {}
    law, *others = (list(map(str, columns)) for columns in domain.values(point).values())
    return {"law": law, "at": others}


def _masses(weights: Weights) -> list[str]:
    return [str(Fraction(weight, sum(weights))) for weight in weights]


def _bracket(low: float, high: float, tolerance: float) -> dict[str, str]:
    """Its ends are rounded outwards to short decimals."""
    digits = max(_DIGITS, ceil(-log10(tolerance)) + 3)

    def rounded(end: float, rounding: str) -> str:
        return str(Fraction(Context(digits, rounding).plus(Decimal(end)))) if isfinite(end) else str(end)

    return {"low": rounded(low, ROUND_FLOOR), "high": rounded(high, ROUND_CEILING)}


_REFERENCES = ("left", "right", "step", "hypotheses", "actions")
"""The fields that hold a step, or a list of steps."""


def _holders(fields: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The objects of a result that may refer to steps."""
    yield fields
    for inner in (*fields.get("parts", ()), *fields.get("cases", ()), *filter(None, [fields.get("evidence")])):
        yield from _holders(inner)


def _result(stated: Stated, kind: str, steps: Steps, fields: dict[str, Any]) -> Result:
    """With the outcomes, and with all that the steps in ``fields`` need."""
    laws = stated.laws
    realizable = sorted({f for k in laws.ks for f in steps.model(k)}) if laws.realizable else None
    references = [(holder, key) for holder in _holders(fields) for key in _REFERENCES if holder.get(key) is not None]
    roots: list[Step] = [int(step) for holder, key in references for step in np.ravel(holder[key])]
    content, places = steps.content(roots)
    for holder, key in references:
        is_list = isinstance(holder[key], list)
        holder[key] = [places[step] for step in holder[key]] if is_list else places[holder[key]]
    content["outcomes"] = laws.outcome_names
    return {"title": stated.title, "kind": kind, "realizable": realizable} | content | fields
