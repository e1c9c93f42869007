"""Suprema over all laws and minimax rules, to 0.1%, and the same suprema beside SCIP. Times are processor time.

SCIP gets each polynomial ready made, with like terms merged, and only its solving is timed.
"""

import os
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from math import factorial, log, prod, sqrt
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyscipopt as scip
from reach import tail, thresholds
from timing import Rows

import riskbounds as rb
from riskbounds.formulas.counting import all_counts

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from known_suprema import ROWS, Z, agrees, bracket

LIMIT = 20
"""Seconds, for SCIP on one row."""


class Answer(NamedTuple):
    low: float
    high: float
    seconds: float


def ways(counts: Any) -> int:
    return factorial(sum(counts)) // prod(map(factorial, counts))


def simplex(m: int) -> tuple[Any, list[Any]]:
    model = scip.Model()
    model.hideOutput()
    p = [model.addVar(lb=0, ub=1) for _ in range(m)]
    model.addCons(scip.quicksum(p) == 1)
    return model, p


def term(coefficient: float, p: list[Any], powers: Any) -> Any:
    """SCIP does better with plain powers at a low degree. At a high one they mislead it, and logarithms do not."""
    if sum(powers) <= 30:
        return coefficient * prod(mass**power for mass, power in zip(p, powers, strict=True) if power)
    logs = sum(power * scip.log(mass) for mass, power in zip(p, powers, strict=True) if power)
    return (1 if coefficient > 0 else -1) * scip.exp(log(abs(coefficient)) + logs)


@contextmanager
def without_warnings() -> Iterator[None]:
    """SCIP's linear solver writes thousands of lines about its tolerances to standard error."""
    kept = os.dup(2)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def maximised(model: Any, objective: Any, seconds: float, floor: float = 0) -> Answer:
    """Values below the floor are of no interest."""
    value = model.addVar(lb=0, ub=1)
    model.addCons(value <= objective)
    model.setObjective(value, "maximize")
    model.setObjlimit(floor)
    model.setParams({"limits/gap": 1e-3, "limits/time": max(seconds, 0), "timing/clocktype": 1})
    start = time.process_time()
    with without_warnings():
        model.optimize()
    low = max(model.getObjVal(), floor) if model.getNSols() else floor
    return Answer(low, min(max(model.getDualbound(), low), 1), time.process_time() - start)


def erm_even_ties(functions: str, n: int) -> Answer:
    """One polynomial for each comparator. Each starts from the best value so far, with a share of the time left."""
    losses = np.array([[int(label) != y for label in labels for y in (0, 1)] for labels in functions.split()]) * 1
    m, found = losses.shape[1], Answer(0, 0, 0)
    for done, comparator in enumerate(losses):
        coefficients: Any = Counter()
        for counts in all_counts(n, m).tolist():
            errors = losses @ counts
            for j, excess in enumerate((losses[errors == errors.min()].mean(axis=0) - comparator).tolist()):
                coefficients[tuple(count + (i == j) for i, count in enumerate(counts))] += ways(counts) * excess
        model, p = simplex(m)
        risk = sum(term(coefficient, p, powers) for powers, coefficient in coefficients.items() if coefficient)
        own = maximised(model, risk, (LIMIT - found.seconds) / (len(losses) - done), found.low)
        found = Answer(own.low, max(found.high, own.high), found.seconds + own.seconds)
    return found


def wilson_miss(functions: str, n: int) -> Answer:
    """The ends of each interval are given in closed form, and two binary variables say whether p is beyond one."""
    (model, p), misses = simplex(2), []
    for k in range(n + 1):
        centre, radius = (k + Z**2 / 2) / (n + Z**2), Z * sqrt(k * (n - k) / n + Z**2 / 4) / (n + Z**2)
        below, above = model.addVar(vtype="B", ub=int(k > 0)), model.addVar(vtype="B", ub=int(k < n))
        misses.append(miss := model.addVar(lb=0, ub=1))
        model.addCons(p[1] <= 1 - below * (1 - centre + radius))
        model.addCons(p[1] >= above * (centre + radius))
        model.addCons(miss <= below + above)
        model.addCons(miss <= term(ways((n - k, k)), p, (n - k, k)))
    return maximised(model, scip.quicksum(misses), LIMIT)


def erm_tail(points: int, n: int, epsilon: float) -> Answer:
    """A binary variable for each function says that its risk is ε above another's. Then its chance counts."""
    losses = np.array([[label != y for label in labels for y in (0, 1)] for labels in thresholds(points)]) * 1
    (model, p), samples = simplex(2 * points), all_counts(n, 2 * points)
    risks = [scip.quicksum(loss * mass for loss, mass in zip(row, p, strict=True)) for row in losses.tolist()]
    is_best = [model.addVar(vtype="B") for _ in risks]
    least = model.addVar(lb=0, ub=1)
    model.addCons(scip.quicksum(is_best) == 1)
    counted = []
    for f, risk in enumerate(risks):
        is_bad, chance = model.addVar(vtype="B"), model.addVar(lb=0, ub=1)
        model.addCons(least >= risk - (1 - is_best[f]))
        model.addCons(risk - least >= epsilon - (1 + epsilon) * (1 - is_bad))
        chosen = samples[(samples @ losses.T).argmin(axis=1) == f].tolist()
        model.addCons(chance <= scip.quicksum(term(ways(counts), p, counts) for counts in chosen))
        model.addCons(chance <= is_bad)
        counted.append(chance)
    return maximised(model, scip.quicksum(counted), LIMIT)


def tails() -> Rows:
    """The supremum of P(estimation error > 0.2), for thresholds on a few points."""
    for points, n in [(2, 2), (2, 6), (3, 5), (4, 4)]:
        start = time.process_time()
        family = rb.family("finite", functions=thresholds(points))
        found = rb.worst(tail, family=family, n=n)
        ours = time.process_time() - start
        if n > 2:  # the first has imported and compiled the code
            what = f"A tail on {points} points, n = {n}"
            yield what, f"[{found.low:.6f}, {found.high:.6f}] in {ours:.2f} s", "≤ 2 s"
            yield f"{what}, against SCIP", beside(ours, erm_tail(points, n, 0.2), found.low, found.high), ""


PEERS = {"erm_even_ties": erm_even_ties, "wilson_miss": wilson_miss}


def beside(ours: float, theirs: Answer, low: float, high: float) -> str:
    """SCIP's own tolerances are 10⁻⁶ on each constraint, so its bracket is given some room."""
    reached = f"[{theirs.low:.6f}, {theirs.high:.6f}] in {theirs.seconds:.1f} s"
    if theirs.high < low - 1e-4 or theirs.low > high + 1e-4:
        return f"SCIP is wrong, with {reached}"
    return f"{'over ' * (theirs.high > 1.0011 * theirs.low)}{theirs.seconds / ours:,.0f}× (SCIP {reached})"


def measure() -> Rows:
    for quantity in (*PEERS, "minimax"):
        bracket(quantity, "0 1", 2)  # imports and compiled code
    for quantity, functions, n, low, high in ROWS:
        start = time.process_time()
        found = bracket(quantity, functions, n)
        ours, what = time.process_time() - start, f"`{quantity}`, functions {functions}, n = {n}"
        assert agrees(found, low, high)
        target = 20 if quantity == "minimax" else 2 if len(functions.split()[0]) <= 2 else 30
        yield what, f"[{found.low:.6f}, {found.high:.6f}] in {ours:.2f} s", f"≤ {target} s"
        if quantity not in PEERS:
            continue
        try:
            theirs = PEERS[quantity](functions, n)
        except Exception as error:  # PySCIPOpt has no class of its own for a solver that breaks down
            yield f"{what}, against SCIP", f"No answer: {error}", ""
        else:
            yield f"{what}, against SCIP", beside(ours, theirs, low, high), "≥ 20×" if theirs.seconds > 1 else ""
    yield from tails()
