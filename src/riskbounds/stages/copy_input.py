"""Copy a user's table or extension to where ``results/config.yaml`` names it."""

from pathlib import Path

from riskbounds.support.files import unchanged, write_bytes


def run(output: str, source: str, content: str) -> None:
    write_bytes(output, unchanged(Path(source), content))
