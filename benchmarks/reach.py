"""The sizes that a search over all laws decides with its default budget, as docs/all-laws.md lists them."""

import time
from collections.abc import Callable
from functools import partial

from timing import Rows

import riskbounds as rb
from riskbounds import atlas

TAIL_RANGE = {"t": {"between": [0.5, 5]}}


def excess(cell):
    return cell.E(cell.estimation_error)


def tail(cell):
    return cell.P(cell.estimation_error > 0.2)


def shift(cell):
    return cell.E(cell.losses_of() @ cell.q) <= cell.E(cell.risk) + abs(cell.q - cell.p).sum() / 2 + 0.2


def thresholds(points: int) -> list[list[int]]:
    return [[int(i >= j) for i in range(points)] for j in range(points + 1)]


def worst_of_thresholds(quantity, outcomes: int, n: int) -> str:
    steps = rb.family("finite", functions=thresholds(outcomes // 2))
    found = rb.worst(quantity, family=steps, n=n)
    return "closed" if found.high - found.low <= 0.001 * found.high else f"open, [{found.low:.4f}, {found.high:.4f}]"


def on_a_grid(outcomes: int, n: int) -> str:
    values = rb.law("outcomes", y=[step / (outcomes - 1) for step in range(outcomes)])
    return rb.prove(atlas.bernstein_variance, values, n=n, at=TAIL_RANGE).verdict


def on_free_values(outcomes: int, n: int) -> str:
    values = {"kind": "outcomes", "y": {"between": [0, 1], "shape": [outcomes]}}
    return rb.prove(atlas.bernstein_variance, values, n=n, at=TAIL_RANGE).verdict


def under_a_second_law(outcomes: int, n: int) -> str:
    family = rb.family("finite", losses=[[0, 1, 0, 0.5][:outcomes], [1, 0, 0.5, 1][:outcomes]])
    return rb.prove(shift, family=family, n=n).verdict


SEARCHES: dict[str, tuple[Callable[[int, int], str], list[tuple[int, int]]]] = {
    "ERM's worst mean excess risk": (partial(worst_of_thresholds, excess), [(4, 60), (8, 10), (10, 5), (12, 3)]),
    "The worst tail of ERM's excess risk": (partial(worst_of_thresholds, tail), [(4, 60), (6, 14), (8, 7), (10, 3)]),
    "Bernstein for a range of t": (on_a_grid, [(2, 200), (5, 6), (6, 6)]),
    "The same with free values": (on_free_values, [(2, 20), (2, 40), (2, 100), (3, 3)]),
    "A bound under any second law": (under_a_second_law, [(2, 100), (3, 10), (4, 5)]),
}
"""Each search, with its numbers of outcomes and its values of n."""


def measure() -> Rows:
    for name, (search, sizes) in SEARCHES.items():
        search(2, 2)  # imports and compiled code
        for outcomes, n in sizes:
            start = time.process_time()
            result = search(outcomes, n)
            yield f"{name}, {outcomes} outcomes, n = {n}", f"{result} in {time.process_time() - start:.1f} s", ""
