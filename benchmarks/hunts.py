"""Hunts with no hints on statements whose truth is known, and their speed beside release 0.3."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import Rows

import riskbounds as rb

SEEDS, SECONDS, REPEATS = (0, 1, 2), 20, 3
ROOT, RELEASE = Path(__file__).parents[1], "b792eac"

_RATES = """
import time, numpy as np, riskbounds as rb
def with_rademacher(cell):
    return cell.E(cell.estimation_error) <= 2 * cell.mean_rademacher
def without(cell):
    return cell.E(cell.estimation_error) <= 1 / cell.n**0.5
@rb.learner(symmetric=True)
def majority(s):
    votes = np.bincount(s.X[:, 0].astype(int), 2 * s.y - 1, 3)
    return lambda X: 1 * (votes[X[:, 0].astype(int)] > 0)
def of_a_learner(cell):
    return cell.E(cell.risk_of(majority)) - cell.bayes_risk <= 1 / cell.n**0.5
def rates(claim, cases, **space):
    rb.hunt(claim, evaluations=20, **space)
    start = time.process_time()
    found = rb.hunt(claim, evaluations=cases, **space)
    seconds = time.process_time() - start
    in_ascents = getattr(found._result.tally, "laws_in_ascents", 0)
    return cases / seconds, (cases + in_ascents) / seconds
steps = {"name": "finite", "functions": [[0, 0, 0], [0, 0, 1], [0, 1, 1], [1, 1, 1]]}
print(
    *rates(with_rademacher, 5000),
    *rates(without, 5000),
    *rates(without, 2000, family=steps, n=6),
    *rates(of_a_learner, 2000, family=steps, n=6),
    *rates(without, 2000, family="thresholds", population=LAWS, n=6),
    *rates(without, 2000, family=steps, population=LAWS, n=6),
)
"""
_LAWS = {"kind": "points", "mass": {"between": [0.01, 1], "shape": 3}, "eta": {"between": [0, 1], "shape": 3}}
_LAWS_A_SECOND = {
    "the default space, with Rₙ": "",
    "the default space, without Rₙ": "",
    "one class and n": "≥ 10×",
    "one class and n, with a learner in Python": "≥ 10×",
}
"""The first hunts of ``_RATES``, with their targets. The last two have ranges for a law, and so no ascents."""
_DEFAULT = """
import time, yaml, pandas as pd, riskbounds as rb
from project import ROOT, run_here
x, family = range(20_000), rb.family("intervals", max_k=2)
rb.erm(family, x, [0] * len(x)), rb.rademacher(family, x), rb.rademacher(family, x[:50])
config = yaml.safe_load((ROOT / "config/config.yaml").read_text()) | {"experiments": [], "checks": {}, "strict": False}
start = time.process_time()
run_here("hunt", **config)
print(time.process_time() - start, *pd.read_parquet("results/hunts.parquet")["value"])
"""


def hunted(claim, seed: int) -> tuple[bool, float]:
    """Whether it was refuted, by a case that ``rb.check`` confirms, and the processor time of the hunt."""
    start = time.process_time()
    case = rb.hunt(claim, seed=seed).counterexample
    seconds = time.process_time() - start
    if case:
        assert "violated" in set(rb.check(claim, **case).table.query("method == 'exact'")["verdict"])
    return case is not None, seconds


def refutations(name: str) -> Rows:
    statements = import_module(f"statements.{name}")
    runs = {(claim.name, seed): hunted(claim, seed) for claim, _ in statements.FALSE for seed in SEEDS}
    missed = [
        f"`{claim}` ({seed})" for (claim, seed), (found, seconds) in runs.items() if not found or seconds > SECONDS
    ]
    times = [seconds for found, seconds in runs.values() if found]
    share = f"{len(runs) - len(missed)} of {len(runs)}, in {np.median(times):.1f} s at the median"
    share += f" and {max(times):.1f} s at most"
    yield f"False statements of `{name}`, each with {len(SEEDS)} seeds, refuted within {SECONDS} s", share, "≥ 90%"
    yield "Missed, with the seed", ", ".join(missed) or "None", ""
    refuted = sum(hunted(claim, 0)[0] for claim in statements.TRUE)
    yield f"Tight true statements of `{name}` that were refuted", f"{refuted} of {len(statements.TRUE)}", "None"


@contextmanager
def checkouts() -> Iterator[tuple[Path, Path]]:
    """This one and release 0.3, which needs the repository's history."""
    with TemporaryDirectory() as old:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True)
        subprocess.run(["tar", "-x", "-C", old], input=archive.stdout, check=True)
        yield ROOT, Path(old)


def printed(code: str, checkout: Path) -> list[float]:
    env = os.environ | {"PYTHONPATH": f"{checkout}/src:{checkout}/tests", "NUMBA_NUM_THREADS": "1"}
    with TemporaryDirectory() as folder:
        done = subprocess.run([sys.executable, "-c", code], cwd=folder, env=env, stdout=subprocess.PIPE, check=True)
    return list(map(float, done.stdout.splitlines()[-1].split()))


def rates(new: Path, old: Path) -> Rows:
    code = f"LAWS = {_LAWS}{_RATES}"
    medians = np.median([[printed(code, new), printed(code, old)] for _ in range(REPEATS)], axis=0)
    (cases, laws), (old_cases, _) = (release.reshape(-1, 2).T for release in medians)
    for i, (space, target) in enumerate(_LAWS_A_SECOND.items()):
        yield f"Laws a second on {space}", f"{laws[i] / old_cases[i]:.1f}× release 0.3 ({laws[i]:,.0f})", target
        yield "Of those, cases", f"{cases[i] / old_cases[i]:.2f}× release 0.3 ({cases[i]:,.0f})", ""
    yield "Cases a second without ascents", f"{cases[5] / old_cases[5]:.2f}× release 0.3 ({cases[5]:,.0f})", "≥ 1×"
    slower = f"{cases[5] / cases[4]:.1f}× ({old_cases[5] / old_cases[4]:.1f}× in release 0.3)"
    yield (
        "The time of a case with `thresholds` on a finite law, over that of the same class as `finite`",
        slower,
        "≤ 2×",
    )


def default_hunts(new: Path, old: Path) -> Rows:
    (ours, *values), (theirs, *earlier) = printed(_DEFAULT, new), printed(_DEFAULT, old)
    yield "The six default hunts", f"{ours:.0f} s, {ours / theirs:.2f}× release 0.3", "≤ 1×"
    yield "Their values", ", ".join(map("{:.6g} ({:.6g})".format, values, earlier)), "As in brackets, to five digits"


def measure() -> Rows:
    with checkouts() as both:
        yield from rates(*both)
        yield from default_hunts(*both)
    for name in ("reported", "tuning", "real_reported", "real_tuning"):
        yield from refutations(name)
