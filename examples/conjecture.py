"""A false conjecture, which a hunt refutes."""

import riskbounds as rb


@rb.claim(statement=r"E\,L(\hat f) - L^*_F \leq E\,R_n", left="Mean estimation error")
def one_rademacher(cell, *, factor=1.0):
    """The mean estimation error is at most the mean Rademacher complexity, without symmetrisation's factor 2."""
    return cell.E(cell.estimation_error) <= factor * cell.mean_rademacher
