"""The columns of the tables of proofs and of quantities."""

from typing import Any

import pyarrow as pa

_SETTING = dict.fromkeys(["label", "population", "family"], "string") | {"realizable": "bool", "n": "int64"}
_POINT = dict.fromkeys(["masses", "values", "test_masses", "at"], "string")
_SCHEMAS = {
    "quantities": {"name": "string"}
    | _SETTING
    | {"k": "int64", "parameters": "string", "value": "float64", "low": "float64", "high": "float64"}
    | {"method": "string", "scope": "string"}
    | _POINT,
    "proofs": dict.fromkeys(["claim", "variant", "twin", "best_constant"], "string")
    | _SETTING
    | {"parameters": "string", "scope": "string", "verdict": "string", "vacuous": "bool"}
    | {"outcomes": "int64", "slack": "float64", "slack_at": "string"}
    | _POINT
    | {"evaluations": "int64", "finding": "string"},
}


def as_table(rows: list[dict[str, Any]], stage: str) -> pa.Table:
    """With the columns of ``proofs`` or of ``quantities``, less those that a recheck adds. A missing one is null."""
    schema = pa.schema((name, pa.type_for_alias(kind)) for name, kind in _SCHEMAS[stage].items())
    return pa.Table.from_pylist(rows, schema)
