"""The quantities that a config can name without an extension."""

from numpy import sqrt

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


QUANTITIES = {
    one.__name__: one for one in (mean_risk, mean_estimation_error, mean_deviation, mean_rademacher, estimation_bound)
}
