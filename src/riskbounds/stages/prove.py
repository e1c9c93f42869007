"""Prove or refute claims for all laws on some outcomes, by ``rb.prove``."""

from typing import Any

from riskbounds.api.prove import prove
from riskbounds.stages.calls import Rows
from riskbounds.stages.searches import rows_with_proofs, write
from riskbounds.stages.storage.verdicts import find_claim
from riskbounds.verdicts.rows import control_label


def run(output: list[str], calls: list[dict[str, Any]]) -> None:
    write(output, "proofs", _rows, calls)


def _rows(claim: list[str], **given: Any) -> Rows:
    found = prove(find_claim(*claim), **given)
    variant = "as_printed" if given["as_printed"] else "control" if given["constants"] else "theorem"
    shared = {"claim": claim[1], "variant": variant, "twin": given["as_printed"] or control_label(given["constants"])}
    return (row | shared | {"scope": found.scope, "finding": repr(found)} for row in rows_with_proofs(found))
