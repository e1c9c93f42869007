"""Rows of verdicts as a table, and how a job finds its claim."""

from importlib import import_module
from typing import Any

import pyarrow as pa

from riskbounds.verdicts.claim import Claim
from riskbounds.verdicts.rows import COLUMNS, CURVE_COLUMNS

SCHEMA = pa.schema((name, pa.type_for_alias(kind)) for name, kind in COLUMNS.items())
CURVE_SCHEMA = pa.schema((name, pa.type_for_alias(kind)) for name, kind in CURVE_COLUMNS.items())


def as_table(rows: list[dict[str, Any]], schema: pa.Schema = SCHEMA) -> pa.Table:
    return pa.Table.from_pylist(rows, schema)


def find_claim(module: str, name: str) -> Claim:
    """By the name of its function, which need not be that of a variable."""
    found = (one for one in vars(import_module(module)).values() if isinstance(one, Claim) and not one.is_version)
    return next(one for one in found if one.name == name)
