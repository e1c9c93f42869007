"""What the rigorous evaluator makes of a quantity. Each call starts afresh, so none depends on an earlier one."""

from riskbounds.formulas.on_law import Rigorous


def value(x):
    return Rigorous().value(x.node)


def limits(x):
    return Rigorous().limits(x.node)


def range_of(x):
    return Rigorous().range(x.node)


def number(x):
    """The exact value of one number."""
    return Rigorous().number(x.node)
