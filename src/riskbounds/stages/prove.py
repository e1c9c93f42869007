"""Prove or refute claims for all laws on some outcomes, by ``rb.prove`` and ``rb.best_constant``."""

from collections.abc import Iterator
from typing import Any

from riskbounds.api.best_constant import best_constant as search_constant
from riskbounds.api.prove import Proofs, prove
from riskbounds.stages.calls import Row, Rows
from riskbounds.stages.searches import rows_with_proofs, write
from riskbounds.stages.storage.verdicts import find_claim
from riskbounds.verdicts.claim import Claim


def run(output: list[str], calls: list[dict[str, Any]]) -> None:
    write(output, "proofs", _rows, calls)


def _rows(claim: list[str], best_constant: str | None, tolerance: float, **given: Any) -> Rows:
    statement = find_claim(*claim)
    if best_constant:
        rows = _rows_of_best_constant(statement, best_constant, tolerance, given)
    else:
        rows = _rows_of_attempt(prove(statement, **given), given["as_printed"], given["constants"])
    return (row | {"claim": claim[1]} for row in rows)


def _rows_of_attempt(attempt: Proofs, as_printed: str | None, constants: dict[str, float]) -> Iterator[Row]:
    variant = "theorem"
    if as_printed:
        variant = "as_printed"
    elif constants:
        variant = "control"
    shared = {"variant": variant, "twin": as_printed or _in_full(constants), "finding": repr(attempt)}
    return (row | shared for row in rows_with_proofs(attempt))


def _rows_of_best_constant(statement: Claim, name: str, tolerance: float, given: dict[str, Any]) -> Iterator[Row]:
    """Those that establish the proved value and the refuted one. If there is neither, those that stayed open at first.

    The search starts from the claim as it stands. A counterexample to that is not lost, since it may fail the run.
    """
    best = search_constant(statement, name, tolerance=tolerance, **given)
    as_printed, constants = given["as_printed"], given["constants"]
    start, first_attempt = next(iter(best._attempts.items()))
    if first_attempt.verdict == "refuted" and not as_printed and not constants:
        yield from (row for row in _rows_of_attempt(first_attempt, None, {}) if row["verdict"] == "refuted")
    values = [value for value in (best.proved, best.refuted) if value is not None]
    for value in values or [start]:
        attempt = best._attempts[value]
        for row in _rows_of_attempt(attempt, as_printed, constants | {name: value}):
            if row["verdict"] == attempt.verdict:
                yield row | {"best_constant": name, "finding": repr(best)}


def _in_full(constants: dict[str, float]) -> str:
    """With every digit, since a value that is proved and one that is refuted may be very close."""
    return ", ".join(f"{name} = {value}".removesuffix(".0") for name, value in constants.items())
