"""What the scripts that call a public function share: its arguments from plain data, and its rows as a table."""

from collections.abc import Callable, Iterable
from typing import Any

import pyarrow as pa

from riskbounds.stages.storage import laws
from riskbounds.stages.storage.models import load_family
from riskbounds.support.files import Failure

Row = dict[str, Any]
Rows = Iterable[Row]

_SETTING = dict.fromkeys(["label", "population", "family"], "string") | {"realizable": "bool", "n": "int64"}
_SCHEMAS = {
    "quantities": {"name": "string"}
    | _SETTING
    | {"k": "int64", "parameters": "string", "value": "float64", "low": "float64", "high": "float64"}
    | {"method": "string", "masses": "string"},
    "proofs": dict.fromkeys(["claim", "variant", "twin"], "string")
    | _SETTING
    | {"parameters": "string", "scope": "string", "verdict": "string", "vacuous": "bool"}
    | {"masses": "string", "evaluations": "int64", "finding": "string"},
}


def rows_of_calls(rows_of_call: Callable[..., Rows], calls: list[dict[str, Any]]) -> list[Row]:
    """``rows_of_call`` gets the arguments of each call, with its law and its family rebuilt."""
    rows = []
    for call in calls:
        law, family = call["population"] and laws.load(call["population"]["law"]), load_family(call["family"])
        if law:
            law.name = call["population"]["name"]
        setting = {"population": law and law.name, "family": str(family), "realizable": call.get("realizable", False)}
        given = call | {"population": law, "family": family if call["family"]["name"] else None}
        setting["label"] = given.pop("label")
        try:
            rows += [setting | row for row in rows_of_call(**given)]
        except (ValueError, ArithmeticError) as error:
            what = call["claim"][1] if "claim" in call else call.get("curve") or ", ".join(call["quantities"])
            raise Failure(f"{what}, for {family}{f' on {law.name}' if law else ''}: {error}") from None
    return rows


def as_table(rows: list[Row], stage: str) -> pa.Table:
    """With the columns of ``proofs`` or of ``quantities``, less those that a recheck adds."""
    schema = pa.schema((name, pa.type_for_alias(kind)) for name, kind in _SCHEMAS[stage].items())
    return pa.Table.from_pylist(rows, schema)
