"""Hunts with no hints on statements whose truth is known, beside a random search. Times are processor time."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from unittest.mock import patch

import numpy as np
from timing import Rows

import riskbounds as rb
from riskbounds.hunts import search

SEEDS, SECONDS = (0, 1, 2), 20
STEPS = rb.family("finite", functions=[[0, 0, 0], [0, 0, 1], [0, 1, 1], [1, 1, 1]])


def of_erm(cell):
    return cell.E(cell.estimation_error) <= 1 / cell.n**0.5


@rb.learner(symmetric=True)
def majority(s):
    votes = np.bincount(s.X[:, 0].astype(int), 2 * s.y - 1, 3)
    return lambda X: 1 * (votes[X[:, 0].astype(int)] > 0)


def of_a_learner(cell):
    return cell.E(cell.risk_of(majority)) - cell.bayes_risk <= 1 / cell.n**0.5


def hunted(claim, seed: int) -> tuple[bool, float]:
    """Whether it was refuted, by a case that ``rb.check`` confirms, and the processor time of the hunt."""
    start = time.process_time()
    case = rb.hunt(claim, seed=seed).counterexample
    seconds = time.process_time() - start
    if case:
        assert "violated" in set(rb.check(claim, **case).table.query("method == 'exact'")["verdict"])
    return case is not None, seconds


@contextmanager
def at_random() -> Iterator[None]:
    """The same space, budget and evaluator, but every case is drawn afresh, and no law is improved by an ascent."""
    with (
        patch.object(search.CaseSearch, "_parents", lambda _, count, done: [None] * count),
        patch.object(search, "_share_of_ascents", lambda space: 0),
    ):
        yield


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
    with at_random():
        by_chance = [hunted(claim, SEEDS[0]) for claim, _ in statements.FALSE]
    found_by_chance = sum(found and seconds <= SECONDS for found, seconds in by_chance)
    yield "The same by a random search, with one seed", f"{found_by_chance} of {len(by_chance)}", ""
    refuted = sum(hunted(claim, 0)[0] for claim in statements.TRUE)
    yield f"Tight true statements of `{name}` that were refuted", f"{refuted} of {len(statements.TRUE)}", "None"


def laws_a_second_in_a_hunt(claim) -> float:
    """Its cases and the laws that its ascents try, with repeats."""
    rb.hunt(claim, family=STEPS, n=6, evaluations=20)
    start = time.process_time()
    found = rb.hunt(claim, family=STEPS, n=6, evaluations=2000)
    return (found.evaluations + found._result.tally.laws_in_ascents) / (time.process_time() - start)


def laws_a_second_in_a_loop(claim, count: int = 200) -> float:
    rng = np.random.default_rng(0)
    start = time.process_time()
    for _ in range(count):
        rb.check(claim, rb.law("points", mass=rng.dirichlet(np.ones(3)), eta=rng.random(3)), STEPS, n=6)
    return count / (time.process_time() - start)


def measure() -> Rows:
    for name, claim in {"ERM": of_erm, "a learner in Python": of_a_learner}.items():
        in_a_hunt, in_a_loop = laws_a_second_in_a_hunt(claim), laws_a_second_in_a_loop(claim)
        figure = f"{in_a_hunt:,.0f}, or {in_a_hunt / in_a_loop:,.0f}× a loop of `rb.check` ({in_a_loop:,.0f})"
        yield f"Laws a second for one class and n, with {name}", figure, ""
    for name in ("reported", "real_reported"):
        yield from refutations(name)
