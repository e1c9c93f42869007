"""The formulas that ``rb`` offers, for plain numbers and for a cell's quantities."""

from typing import Any

import numpy as np

from riskbounds.formulas.binomial import BINOMIAL_TAIL
from riskbounds.formulas.exact import ROUNDED
from riskbounds.formulas.handles import needs_formula
from riskbounds.formulas.kl import KL, KL_INVERSE
from riskbounds.formulas.operations import INF, Operation
from riskbounds.formulas.quantity import Quantity, applied


def kl(p: Any, q: Any) -> Any:
    """Compute the Kullback–Leibler divergence between two Bernoulli laws, with natural logarithms.

    Parameters
    ----------
    p : float, array or quantity of a cell
        The mean of the first law, from 0 to 1.
    q : float, array or quantity of a cell
        The mean of the second law, from 0 to 1.

    Returns
    -------
    float, array or quantity of a cell
        kl(p‖q) = p log(p/q) + (1 − p) log((1 − p)/(1 − q)), with 0 log 0 = 0. It is infinite if q is 0 or 1 and p is
        not the same.

    Examples
    --------
    >>> import riskbounds as rb
    >>> round(float(rb.kl(0.5, 0.25)), 6)
    0.143841
    """
    return _call(KL, {"p": (p, 0, 1), "q": (q, 0, 1)})


def kl_inverse(p: Any, c: Any) -> Any:
    """Invert the Bernoulli divergence in its second argument, as Chernoff's and PAC-Bayes bounds do.

    Parameters
    ----------
    p : float, array or quantity of a cell
        The observed mean, from 0 to 1.
    c : float, array or quantity of a cell
        The bound on the divergence, at least 0.

    Returns
    -------
    float, array or quantity of a cell
        The largest q with kl(p‖q) ≤ c.

    Examples
    --------
    A 95% upper confidence bound on a risk, after no error on 100 points:

    >>> import numpy as np
    >>> import riskbounds as rb
    >>> round(float(rb.kl_inverse(0, np.log(1 / 0.05) / 100)), 6)
    0.029513
    """
    return _call(KL_INVERSE, {"p": (p, 0, 1), "c": (c, 0, INF)})


def binomial_tail(n: Any, k: Any, p: Any) -> Any:
    """Compute the lower tail of a binomial law.

    Parameters
    ----------
    n : int, array or quantity of a cell
        The number of trials.
    k : int, array or quantity of a cell
        The largest number of successes that counts. It must be whole.
    p : float, array or quantity of a cell
        The probability of a success, from 0 to 1.

    Returns
    -------
    float, array or quantity of a cell
        P(Bin(n, p) ≤ k). It is below δ exactly when p exceeds Clopper and Pearson's upper limit, so a claim can use it
        in place of ``rb.binomial_limit``.

    Examples
    --------
    >>> import riskbounds as rb
    >>> round(float(rb.binomial_tail(100, 10, 0.163718)), 5)
    0.05
    """
    tail = _call(BINOMIAL_TAIL, {"n": (n, 0, INF), "k": (k, -INF, INF), "p": (p, 0, 1)})
    if not isinstance(tail, Quantity) and np.isnan(tail).any():
        raise ValueError("binomial_tail takes whole numbers for n and k")
    return tail


def _call(operation: Operation, arguments: dict[str, tuple[Any, float, float]]) -> Any:
    """Each argument comes with the ends of its range. A quantity outside them gives NaN when it is worked out."""
    operands = [value for value, _, _ in arguments.values()]
    for name, (value, least, most) in arguments.items():
        if not isinstance(value, Quantity) and not (isinstance(value, list) and needs_formula(value)):
            _require_range(name, np.asarray(value, np.float64), least, most)
    if needs_formula(operands):
        return applied(operation, *operands)
    with np.errstate(all="ignore"):
        return operation.on_floats(*(np.asarray(value, np.float64) for value in operands))


def _require_range(name: str, values: Any, least: float, most: float) -> None:
    """A sum of masses may pass 1 by its rounding."""
    stray = ~((values >= least) & (values <= most * (1 + ROUNDED)))
    if stray.any():
        if least < 0:
            allowed = "a number"
        elif most == 1:
            allowed = "from 0 to 1"
        else:
            allowed = "at least 0"
        raise ValueError(f"{name} = {values[stray][0]}; it must be {allowed}")
