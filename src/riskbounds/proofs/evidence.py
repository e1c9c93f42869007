"""What a search leaves for a proof file, and the results of such a file. ``recheck.py`` reads them."""

import json
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from math import ceil, isfinite, log10
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from riskbounds.formulas.nodes import Node
from riskbounds.proofs.laws import AllLaws, Weights
from riskbounds.proofs.steps import Step, Steps
from riskbounds.proofs.trees import Tree
from riskbounds.support.arrays import Ints
from riskbounds.support.files import write_bytes
from riskbounds.verdicts.tracing import Condition

FORMAT, VERSION = "riskbounds proof", 1
_DIGITS = 10
"""Of the ends of a bracket, unless its tolerance asks for more."""

Result = dict[str, Any]


class Covers(NamedTuple):
    """The trees of one upper bound: one for each operand of ``split``, or else just one."""

    trees: list[Tree]
    split: Node | None
    """A maximum or a minimum of the formula as it was traced."""


class Part(NamedTuple):
    """One inequality of a claim, or one branch of a quantity, with the evidence for its upper bound."""

    left: Node
    relation: str
    right: Node
    conditions: Sequence[Condition]
    covers: Covers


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

    write_bytes(path, (lines({"format": FORMAT, "version": VERSION, "results": list(results)}, 0) + "\n").encode())


def of_claim(laws: AllLaws, title: str, verdict: str, parts: Sequence[Part], law: Weights | None) -> Result:
    """A proof has its trees, and a refutation its law."""
    steps = Steps(laws.pair, laws.absolute)
    written = []
    for part in parts:
        sides = {"left": steps(part.left), "relation": part.relation, "right": steps(part.right)}
        written.append(_with_hypotheses(steps, part, sides, with_evidence=verdict == "proved"))
    return _result(laws, title, verdict, steps, {"parts": written} | ({"law": _masses(law)} if law else {}))


def of_supremum(
    laws: AllLaws, title: str, low: float, high: float, tolerance: float, parts: Sequence[Part], law: Weights | None
) -> Result:
    steps = Steps(laws.pair, laws.absolute)
    written = [_with_hypotheses(steps, part, {"left": steps(part.left)}, with_evidence=True) for part in parts]
    fields = _bracket(low, high, tolerance) | {"law": law and _masses(law), "parts": written}
    return _result(laws, title, "supremum", steps, fields)


def of_minimax(
    laws: AllLaws,
    title: str,
    bracket: tuple[float, float, float],
    actions: Node,
    prior: Sequence[tuple[Fraction, Weights]],
    rule: Ints,
    trees: list[Tree],
) -> Result:
    """``actions`` is their matrix of losses, and ``rule`` has their whole weights on each sample."""
    steps = Steps(laws.pair, laws.absolute)
    steps.sample_of_size(laws.n)
    best_risk = steps.extreme("min", *(steps.step("risk", function=f) for f in steps.model(laws.k)))
    losses = [steps.step("subtract", steps.step("risk", function=f), best_risk) for f in steps.functions(actions)]
    chances = [[[int(a), str(Fraction(int(row[a]), int(row.sum())))] for a in np.flatnonzero(row)] for row in rule]
    fields = _bracket(*bracket) | {
        "actions": losses,
        "prior": [{"weight": str(weight), "law": _masses(law)} for weight, law in prior],
        "rule": chances,
        "evidence": {"split": best_risk if len(trees) > 1 else None, "covers": [tree.as_cover() for tree in trees]},
    }
    return _result(laws, title, "minimax", steps, fields)


def _with_hypotheses(steps: Steps, part: Part, sides: dict[str, Any], with_evidence: bool) -> dict[str, Any]:
    events = [steps(event) if happens else steps.step("not", steps(event)) for event, happens in part.conditions]
    written = {"hypotheses": events} | sides
    if with_evidence:
        trees, split = part.covers
        written["evidence"] = {"split": split and steps(split), "covers": [tree.as_cover() for tree in trees]}
    return written


def _masses(weights: Weights) -> list[str]:
    return [str(Fraction(weight, sum(weights))) for weight in weights]


def _bracket(low: float, high: float, tolerance: float) -> dict[str, str]:
    """Its ends are rounded outwards to short decimals."""
    digits = max(_DIGITS, ceil(-log10(tolerance)) + 3)

    def rounded(end: float, rounding: str) -> str:
        return str(Fraction(Context(digits, rounding).plus(Decimal(end)))) if isfinite(end) else str(end)

    return {"low": rounded(low, ROUND_FLOOR), "high": rounded(high, ROUND_CEILING)}


_REFERENCES = ("left", "right", "split", "hypotheses", "actions")
"""The fields that hold a step, or a list of steps."""


def _holders(fields: dict[str, Any]) -> list[dict[str, Any]]:
    """The objects of a result that may refer to steps."""
    holders = [fields, *fields.get("parts", ())]
    return holders + [holder["evidence"] for holder in holders if "evidence" in holder]


def _result(laws: AllLaws, title: str, kind: str, steps: Steps, fields: dict[str, Any]) -> Result:
    """With the outcomes, and with all that the steps in ``fields`` need."""
    realizable = sorted({f for k in laws.ks for f in steps.model(k)}) if laws.realizable else None
    references = [(holder, key) for holder in _holders(fields) for key in _REFERENCES if holder.get(key) is not None]
    roots: list[Step] = [int(step) for holder, key in references for step in np.ravel(holder[key])]
    content, places = steps.content(roots)
    for holder, key in references:
        is_list = isinstance(holder[key], list)
        holder[key] = [places[step] for step in holder[key]] if is_list else places[holder[key]]
    return {"title": title, "kind": kind, "outcomes": laws.outcome_names, "realizable": realizable} | content | fields
