"""Run one hunt. Its scores are written down as they come, so a hunt that was killed goes on where it was."""

from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import yaml

from riskbounds.hunts.hunt import Hunt
from riskbounds.hunts.options import HuntOptions
from riskbounds.hunts.result import HuntResult, Judged
from riskbounds.stages.storage import store
from riskbounds.stages.storage.verdicts import find_claim
from riskbounds.support.files import Failure, write_bytes
from riskbounds.support.seeds import derive_seed

SCHEMA = pa.schema(
    (name, kind)
    for kind, names in [
        (pa.string(), "name claim constant"),
        (pa.float64(), "value start ratio ratio_low ratio_high refute"),
        (pa.string(), "witness method verdict counterexample finding space"),
        (pa.int64(), "evaluations informative replicates"),
        (pa.float64(), "level"),
        (pa.int64(), "passed_over"),
        (pa.bool_(), "proved"),
        (pa.string(), "as_printed"),
    ]
    for name in names.split()
)
_OF_A_CHECK = ("population", "example", "family", "n", "k", "at", "constants", "as_printed")


def run(
    output: list[str],
    name: str,
    module: str,
    claim: str,
    options: dict[str, Any],
    function: list[str] | None,
    extensions: list[str],
    seed: int,
    level: float,
    vc_constant: float,
    cores: int,
    progress: Path,
) -> None:
    """``function`` has the module and the name of the function that makes the space, if there is one."""
    given = HuntOptions.model_validate(options)
    space = getattr(import_module(function[0]), function[1]) if function else None
    hunt = Hunt(find_claim(module, claim), given, space, derive_seed(seed, "hunt", name), level, vc_constant)
    result = hunt.run(cores, progress)
    witness, constant = result.findings.witness, given.constant
    row: dict[str, Any] = {"name": name, "claim": claim, "constant": constant, "refute": given.refute}
    stated = result.findings.as_stated and result.findings.as_stated.row
    row |= {key: stated[key] for key in ("ratio", "ratio_low", "ratio_high", "verdict") if stated}
    row |= {
        "value": result.value,
        "start": hunt.scorer.start if constant else None,
        "witness": witness and _line(_check(witness)),
        "method": witness and ("exact" if witness.exact else "monte_carlo"),
        "counterexample": result.findings.counterexample and _line(_check(result.findings.counterexample)),
        "finding": result.finding,
        "space": _line(hunt.space.given | {"searched": result.space}),
        "evaluations": len(result.tally.trace),
        "informative": result.tally.informative,
        "passed_over": result.tally.troubles.total(),
        "proved": result.proved,
        "as_printed": given.as_printed,
    }
    row |= {"replicates": given.confirm, "level": level} if witness and not witness.exact else {}
    store.write_tables(output[0], "hunts", [pa.Table.from_pylist([row], SCHEMA)])
    trace = ([i, n, result.as_value(score)] for i, (n, score) in enumerate(result.tally.trace, 1))
    store.write_rows(output[1], ["evaluation", "n", "score"], trace)
    write_bytes(output[2], _config(name, claim, given, result, extensions, vc_constant).encode())
    progress.unlink(missing_ok=True)


def _check(judged: Judged) -> dict[str, Any]:
    return {key: _plain(judged.case[key]) for key in _OF_A_CHECK if key in judged.case}


def _plain(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _plain(one) for key, one in part.items()}
    if isinstance(part, list | tuple | np.ndarray):
        return list(map(_plain, part))
    if not isinstance(part, int | float | str | np.generic | None):
        raise Failure(f"a space in the workflow must give its laws and families as mappings, not as {part!r:.80}")
    return part.item() if isinstance(part, np.generic) else part


def _config(
    name: str, claim: str, options: HuntOptions, result: HuntResult, extensions: list[str], vc_constant: float
) -> str:
    """The counterexample, or else the winner, as a check. The constant at which it fails is the control."""
    judged = result.findings.counterexample or result.findings.witness
    config: dict[str, Any] = {"extensions": extensions} if extensions else {}
    check = _check(judged) if judged else {}
    if "population" in check:
        config["populations"], check["population"] = {f"hunt_{name}": check["population"]}, f"hunt_{name}"
        check |= {"replicates": 4 * options.confirm, "draws": options.draws, "absolute": False}
    if "constants" in check:
        check["control"] = check.pop("constants")
    config |= {"vc_constant": vc_constant, "strict": False, "experiments": [], "hunts": [], "claims": [claim]}
    config["checks"] = {claim: [check] if judged else []}
    text = yaml.safe_dump(config, sort_keys=False, default_flow_style=None, width=100)
    return f"# snakemake --cores 8 {claim} --configfile results/hunts/{name}.yaml\n{text}"


def _line(value: object) -> str:
    return yaml.safe_dump(value, sort_keys=False, default_flow_style=True, width=2**30, allow_unicode=True).strip()
