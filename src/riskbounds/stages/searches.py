"""What the scripts that search over all laws share. Each writes a proof file, and a table that awaits its recheck."""

from collections.abc import Callable
from typing import Any

from riskbounds.api.all_laws import masses
from riskbounds.api.prove import Proofs
from riskbounds.api.worst import Brackets
from riskbounds.proofs import evidence
from riskbounds.stages.calls import Row, Rows, rows_of_calls
from riskbounds.stages.storage import store
from riskbounds.stages.storage.columns import as_table


def write(output: list[str], stage: str, rows_of_call: Callable[..., Rows], calls: list[dict[str, Any]]) -> None:
    """The proof file has a result for each row of the table, in the same order."""
    table_path, proof_file = output
    rows = rows_of_calls(rows_of_call, calls)
    results = [row["proof"] | {"title": _title(row, number)} for number, row in enumerate(rows, start=1)]
    evidence.save(results, proof_file)
    store.write_tables(table_path, "unchecked", [as_table(rows, stage)])


def rows_with_proofs(search: Proofs | Brackets) -> Rows:
    """The rows of its table, each with its result for the proof file under the key ``proof``."""
    records = search.table.to_dict("records")
    for record, row, proof in zip(records, search._rows, search._proof_results(), strict=True):
        yield record | _point(row.get("arguments"), proof) | {"scope": search.scope, "proof": proof}


def _point(arguments: dict[str, Any] | None, proof: evidence.Result) -> Row:
    """What a counterexample or a worst case has besides its masses, in exact numbers.

    ``arguments`` are those of ``rb.check``. Values that are not free are left out, as they may be a user's data.
    """
    if not arguments:
        return {}
    population = arguments["population"]
    point = {"at": ", ".join(f"{name} = {value}" for name, value in arguments.get("at", {}).items())}
    free_kinds = {parameter["kind"] for parameter in proof["parameters"]}
    if free_kinds & {"values", "sorted values"}:
        point["values"] = ", ".join(map(str, population["y"]))
    if "law" in free_kinds:
        point["test_masses"] = masses(population["test_mass"])
    return point


def brackets(search: Brackets, curve: str, parameters: str = "") -> Rows:
    """From ``rb.worst`` or ``rb.minimax``. The value is the lower end, which a law or a prior attains."""
    shared = {"name": curve, "parameters": parameters, "method": "all_laws"}
    return (row | shared | {"value": row["low"]} for row in rows_with_proofs(search))


def _title(row: Row, number: int) -> str:
    """Two entries of the config may agree in all that is named here, so the title has the row's number too."""
    subject = row.get("claim") or row["name"]
    if row.get("variant") == "as_printed":
        subject += f" ({row['twin']})"
    setting = row["label"] or " on ".join(filter(None, [row["family"], row["population"]]))
    parts = [subject, setting, f"n = {row['n']}", row["parameters"]]
    return f"{', '.join(filter(None, parts))} (row {number})"
