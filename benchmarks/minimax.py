"""``rb.minimax`` beside a plain linear programme on a lattice of laws. Times are processor time.

The programme's value is a lower bound, and its rule's risk on a finer lattice is all but an upper bound.
"""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import eye_array, kron
from scipy.stats import multinomial

import riskbounds as rb
from riskbounds.formulas.counting import all_counts

FORMS = {
    "excess": lambda risk, best: risk - best,
    "square": lambda risk, best: (risk - best) ** 2,
    "tail": lambda risk, best: risk - best >= 0.125,
}


def on_lattice(losses: Any, form: str, n: int, parts: int) -> Any:
    """Laws × samples × actions: the probability of the sample times the loss."""
    m = losses.shape[1]
    weights = all_counts(parts, m).astype(np.int64)
    risks = weights @ losses.T / parts
    values = FORMS[form](risks, risks.min(axis=1, keepdims=True))
    chances = np.array([multinomial.pmf(all_counts(n, m), n, law) for law in weights / parts])
    return chances[:, :, None] * values[:, None]


def plain(losses: Any, form: str, n: int, parts: int) -> tuple[float, Any, float]:
    """The value on the lattice, the rule, and the solver's seconds. Powers of 2 keep the losses exact."""
    terms = on_lattice(losses, form, n, parts)
    laws, samples, actions = terms.shape
    sums = np.column_stack([kron(eye_array(samples), np.ones((1, actions))).toarray(), np.zeros(samples)])
    risks = np.column_stack([terms.reshape(laws, -1), -np.ones(laws)])
    start = time.process_time()
    solution = linprog(np.eye(samples * actions + 1)[-1], risks, np.zeros(laws), sums, np.ones(samples))
    return solution.fun, solution.x[:-1].reshape(samples, actions), time.process_time() - start


def ours(losses: Any, form: str, n: int, tolerance: float = 1e-3) -> tuple[Any, float]:
    def loss(cell: Any, action: Any) -> Any:
        return FORMS[form](action @ cell.p, cell.best_risk)

    start = time.process_time()
    found = rb.minimax(rb.family("finite", losses=losses.tolist()), n, tolerance=tolerance, loss=loss)
    return found, time.process_time() - start


def measure() -> Iterator[tuple[str, str, str]]:
    rng = np.random.default_rng(0)
    closed = contradicted = 0
    for case in range(50):
        losses = rng.integers(5, size=(rng.integers(2, 5), rng.integers(2, 5))) / 4
        form, n = list(FORMS)[case % 3], int(rng.integers(1, 6))
        found, _ = ours(losses, form, n)
        low, rule, _ = plain(losses, form, n, 16)
        high = (on_lattice(losses, form, n, {2: 1024, 3: 64, 4: 16}[losses.shape[1]]) * rule).sum(axis=(1, 2)).max()
        masses = np.array([law["mass"] for _, law in found.prior])
        masses = masses / masses.sum(axis=1, keepdims=True)
        risks = masses @ losses.T
        chances = np.array([multinomial.pmf(all_counts(n, losses.shape[1]), n, law) for law in masses])
        at_prior = (chances @ rule * FORMS[form](risks + 1e-13, risks.min(axis=1, keepdims=True))).sum(axis=1).max()
        closed += bool(found.table["closed"].item())
        contradicted += bool(low > found.high + 1e-7 or found.low > max(high, at_prior) + 1e-7)
    yield "50 random problems", f"{closed} closed, {contradicted} contradicted", "≥ 45 closed, none contradicted"
    thresholds = np.array([[0, 1, 0, 1], [0, 1, 1, 0], [1, 0, 1, 0]])
    for form, n in (("excess", 4), ("square", 4), ("excess", 6), ("tail", 8)):
        found, seconds = ours(thresholds, form, n)
        for parts in (16, 32, 48, 64):  # until the lattice is as accurate
            low, _, theirs = plain(thresholds, form, n, parts)
            if low >= 0.999 * found.low:
                break
        figure = f"{theirs / seconds:.1f}× ({theirs:.1f} s; the lattice is {1 - low / found.low:.2%} short)"
        yield f"Thresholds, {form}, n = {n}, against the lattice", figure, "≥ 10×" if theirs > 1 else ""
