"""Quantities and a loss that a config can name without an extension."""

from numpy import ceil, log, sqrt

from riskbounds.formulas.quantity import Quantity
from riskbounds.verdicts.cell import Cell


def mean_risk(cell: Cell) -> Quantity:
    return cell.E(cell.risk)


def mean_estimation_error(cell: Cell) -> Quantity:
    return cell.E(cell.estimation_error)


def mean_deviation(cell: Cell) -> Quantity:
    return cell.mean_deviation


def mean_rademacher(cell: Cell) -> Quantity:
    return cell.mean_rademacher


def estimation_bound(cell: Cell) -> Quantity:
    """The bound on ERM's mean estimation error that the proof of Theorem 1.1 gives for every law."""
    return cell.E(4.92 * sqrt(cell.V_bound / cell.n))


def estimation_tail(cell: Cell, epsilon: float = 0.1) -> Quantity:
    return cell.P(cell.estimation_error > epsilon)


def misses_by_epsilon(cell: Cell, action: Quantity, epsilon: float = 0.1) -> Quantity:
    """The loss for ``rb.minimax`` whose mean is a learner's ``estimation_tail``."""
    return action @ cell.p - cell.best_risk > epsilon


def pac_sample_size(cell: Cell, epsilon: float = 0.1, delta: float = 0.1) -> Quantity:
    """The number of points that Theorem 1.1 asks for. It does not depend on the cell's n."""
    return cell.E(ceil((4.92 * sqrt(cell.V_bound) + sqrt(2 * log(1 / delta))) ** 2 / epsilon**2))
