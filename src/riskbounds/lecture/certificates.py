"""The certificates of ``riskbounds select``, judged on populations whose risks are known."""

from riskbounds.lecture import Chance, theorem
from riskbounds.selection.certified import Certified
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.claim import Inequalities


@theorem(
    source="Certificates of select",
    statement=r"P\left(L(\hat f_{\hat k}) > \mathrm{bound}\right) \leq \delta",
    left="P(the bound is wrong)",
    everywhere=False,
    needs={"certificates": True, "lead": "certificates"},
)
def certificates(
    cell: Cell, delta: Chance = 0.05, *, holdout: float = 1, counting: float = 1, rademacher: float = 1
) -> Inequalities:
    """Each certificate is wrong with probability at most δ, although the class and the model are chosen from the
    same table. A control divides one certificate's margin above the measured error."""
    shrinks = {"holdout": holdout, "counting": counting, "rademacher": rademacher}
    for kind in [kind for kind, shrink in shrinks.items() if shrink != 1] or shrinks:
        risk, error, bound = (cell.of(Certified(kind, part, float(delta))) for part in ("risk", "error", "bound"))
        yield (cell.P(risk > error + (bound - error) / shrinks[kind]) <= delta).where(kind, δ=delta)
