"""Write the report, and the config that it shows."""

import csv
import json
from pathlib import Path
from typing import Any

from riskbounds.reporting.report.page import render
from riskbounds.reporting.report.rules import rules
from riskbounds.reporting.words import Labels, with_settings
from riskbounds.stages.storage import store
from riskbounds.support.files import write_bytes


def run(
    output: list[str],
    verdicts: dict[str, str],
    labels: dict[str, Labels],
    pictures: dict[str, str],
    comparison: str | None,
    hunts: str | None,
    proofs: str | None,
    config: str,
    **facts: Any,
) -> None:
    rows = {claim: with_settings(own, labels[claim]) for claim, own in store.read_verdicts(verdicts).items()}
    rows |= {claim: [] for claim in facts["claims"] if claim not in rows}  # it is only hunted or proved
    drawn = {name: json.loads(Path(path).read_bytes()) for name, path in pictures.items()}
    facts["rules"] = rules(csv.DictReader(Path(comparison).read_text("utf-8").splitlines())) if comparison else {}
    facts["hunts"] = store.read_table(hunts, "hunts").to_pylist() if hunts else []
    facts["proofs"] = store.read_table(proofs, "proofs").to_pylist() if proofs else []
    write_bytes(output[0], render(rows, drawn, config=config, **facts).encode())
    write_bytes(output[1], config.encode())
