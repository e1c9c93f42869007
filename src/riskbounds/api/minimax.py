"""``rb.minimax``: the best rule for the worst law on given outcomes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from riskbounds.api.actions import admitted_actions, are_functions
from riskbounds.api.all_laws import Request, relied_on, scope, searching
from riskbounds.api.evaluate import name_of
from riskbounds.api.procedure import Procedure
from riskbounds.api.quantifiers import interval_in_words
from riskbounds.api.worst import Brackets
from riskbounds.proofs.bayes import HUGE
from riskbounds.proofs.loss import Actions, traced
from riskbounds.proofs.minimax import LEAST_GAP, solved
from riskbounds.support.options import Refused

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from riskbounds.support.display import Block


class Minimax(Brackets):
    """What ``rb.minimax`` returns: a bracket on the minimax risk, with a prior and a rule that give its ends.

    Other rules and other priors may do as well.
    """

    _hidden = ("procedure",)

    def _of_each(self, name: str) -> Any:
        values = [getattr(row["procedure"], name) for row in self._rows]
        return values[0] if self._one else values

    @property
    def prior(self) -> Any:
        """Pairs of a weight, which is a fraction, and a law as ``rb.check`` takes it. Its Bayes risk is ``low``."""
        return self._of_each("prior")

    @property
    def rule(self) -> Any:
        """A data frame with the count of each outcome, an ``action`` and its ``probability``.

        A function is given by its index. The rule's mean loss is at most ``high`` under every law.
        """
        return self._of_each("rule")

    @property
    def learner(self) -> Any:
        """The same rule as a learner, if the actions are functions."""
        return self._of_each("learner")

    def plot_risk(self, ax: Axes | None = None, n: int | None = None) -> Axes:
        """Draw the rule's mean loss under each law on two or three outcomes, with the laws of the prior marked.

        ``ax`` is the Matplotlib axes to draw on, and ``n`` chooses among several sample sizes. The axes are returned.

        >>> import riskbounds as rb
        >>> constants = rb.family("finite", functions=[[0], [1]])
        >>> rb.minimax(constants, n=3).plot_risk().get_ylabel()
        'Mean loss'
        """
        sizes = [row["n"] for row in self._rows]
        if n not in sizes and (n is not None or len(sizes) > 1):
            raise Refused(["n"], n, f"must be one of the sample sizes {sizes}")
        return self._rows[sizes.index(n) if n else 0]["procedure"].plot(ax)

    def __repr__(self) -> str:
        if len(self._rows) > 1:
            return super().__repr__()
        return f"{super().__repr__()}\n\n{self._rows[0]['procedure']!r}"

    def _notes(self) -> list[str]:
        notes = super()._notes()
        if any(row["low"] > HUGE**0.5 and row["high"] > HUGE for row in self._rows):
            notes.append(f"An infinite loss counts as {HUGE:g} in low, so a low this large suggests an infinite value.")
        if any(row["procedure"].solution.upper.worst_case.may_be_undefined for row in self._rows):
            notes.append("The loss or the condition may have no value at some laws, of which high then says nothing.")
        if len(self._rows) > 1:
            notes.append("For each n, .rule has a rule that attains high, and .prior a prior for low.")
        return notes

    def _solution(self) -> list[Block]:
        if len(self._rows) > 1:
            return []
        return self._rows[0]["procedure"].blocks()


def minimax(
    family: Any = None,
    n: Any = None,
    population: Any = None,
    tolerance: float = 1e-3,
    realizable: bool = False,
    actions: Any = None,
    *,
    k: int | None = None,
    evaluations: int | None = None,
    loss: Callable[..., Any] | None = None,
    where: Callable[..., Any] | None = None,
) -> Minimax:
    """Find the best rule for the worst law on some outcomes, and bracket its mean loss, the minimax risk.

    A rule sees the sample and chooses an action, perhaps at random. By default it is a learner: the actions are the
    family's functions, and the loss is the estimation error.

    Parameters
    ----------
    family : family, dict or str, optional
        The class of functions that a learner competes with. It may be left out if there is a ``loss``, and ``actions``
        is a list or a range.
    n : int or list of int
        The sample sizes. At least one is required.
    population : law, dict or str, optional
        It supplies the outcomes, and its masses are ignored. Without it, the outcomes are the points of a ``finite``
        family with the labels 0 and 1, or the values 0 and 1 if there is no family.
    tolerance : float
        The relative width of the bracket at which the search stops.
    realizable : bool
        Whether to keep to the laws under which some function of the family has no loss.
    actions : matrix, family, list or dict, optional
        What a rule may choose, which decides what the loss gets as its ``action``.

        - Functions: the family's own by default, or else a matrix or a family with one model. ``action`` is then the
          function's loss on each outcome.
        - A list of numbers or names. ``action`` is the item.
        - A range ``{"between": [a, b]}``. ``action`` is any real number in it.
    k : int, optional
        The model, counted from 1. The default is model 4, or the last one of a shorter list.
    evaluations : int, optional
        The budget for each n, which counts the laws in all linear programmes and the regions of laws together. When it
        runs out, the bracket is wide but still right.
    loss : function, optional
        ``loss(cell, action)`` gives a number or an event, and may depend on the law and on the counts of the sample.
        For functions, the default is ``action @ cell.p - cell.best_risk``.
    where : function, optional
        A function from a cell to a condition on its law. Only the laws that meet it count.

    Returns
    -------
    Minimax
        The minimax risk lies between its ``low`` and ``high``. ``prior`` is a list of weights and laws, on average over
        which no rule does better than ``low``. ``rule`` is a data frame with the action on each sample, whose mean loss
        is at most ``high`` under every law, and ``learner`` is the same rule as a learner if the actions are functions.
        For a list of n, each of these is a list. ``table`` has a row for each n, ``plot()`` draws the brackets against
        n, ``plot_risk()`` draws the rule's mean loss, and ``save(path)`` writes a proof file.

    Examples
    --------
    The best choice between two constant classifiers, from one point:

    >>> import riskbounds as rb
    >>> found = rb.minimax(rb.family("finite", functions=[[0], [1]]), n=1)
    >>> round(found.low, 3), round(found.high, 3)
    (0.125, 0.125)

    The best estimate of a coin's bias under the square loss, after a 1 and after a 0:

    >>> found = rb.minimax(n=1, actions={"between": [0, 1]}, loss=lambda cell, a: (a - cell.p[1]) ** 2)
    >>> found.rule["action"].round(2).tolist()
    [0.75, 0.25]
    """
    if family is None and loss is not None and actions is not None and are_functions(actions):
        kinds = "a list of numbers or names, or a range {'between': [a, b]}"
        advice = "for other things, list their indices and look them up in the loss; functions need a family"
        raise Refused(["actions"], actions, f"must be {kinds}; {advice}")
    if family is None and are_functions(actions):
        advice = "or else a loss, with a list or a range of actions"
        raise Refused(["family"], family, f"give the functions that a learner is to compete with, {advice}")
    if loss is not None and not callable(loss):
        raise Refused(["loss"], loss, "must be a function loss(cell, action); the loss of a prediction is the family's")
    if where is not None and not callable(where):
        raise Refused(["where"], where, "must be a function from a cell to a condition on its law")
    request = Request.of(n, k=k, tolerance=tolerance, evaluations=evaluations, realizable=realizable)
    spaces = request.spaces(population, family)
    if spaces[0].values:
        raise Refused(["population", "y"], population["y"], "must be given values; a rule cannot see free ones")
    choices = [admitted_actions(laws, actions, loss is not None) for laws in spaces]
    rows = []
    for laws, (choice, functions) in zip(spaces, choices, strict=True):
        with searching("the minimax risk", laws) as gauge:
            problem = traced(laws, choice, loss, where)
            solution = solved(problem, request.tolerance, request.evaluations, gauge)
        procedure = Procedure(problem, choice, functions, solution, request.tolerance)
        low, high = solution.low, solution.high
        closed = high - low <= max(request.tolerance * abs(low), LEAST_GAP) < float("inf")
        row = {"n": laws.n, "low": low, "high": high, "closed": closed, "laws": len(solution.lower.prior)}
        rows.append(row | {"evaluations": solution.evaluations, "procedure": procedure, "evidence": procedure.evidence})
    among = "one of the family's functions" if actions is None else _in_words(choices[-1][0])
    subject = "estimation error of learners" if loss is None else f"{name_of(loss).replace('Value', 'loss')} of rules"
    title = f"The least worst-case mean {subject} that draw {among}, over {scope(spaces[-1], where)}"
    heading = "\n".join([title, *relied_on(spaces)])
    return Minimax(heading, "Minimax", rows, not isinstance(n, Iterable), scope=scope(spaces[-1], where))


def _in_words(actions: Actions) -> str:
    if actions.ends:
        return f"a number in {interval_in_words(actions.ends)}"
    return f"one of {len(actions.items) if actions.matrix is None else actions.matrix.shape[0]:,} actions"
