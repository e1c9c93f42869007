"""The loss of a decision problem and the condition on its laws, each traced once as a formula of the masses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from riskbounds.formulas import build, leaves
from riskbounds.formulas.axes import ENTRIES
from riskbounds.formulas.handles import NoFormula, as_node
from riskbounds.formulas.math_view import with_exact_math
from riskbounds.formulas.nodes import Free, Node, in_order
from riskbounds.formulas.quantity import Comparison, Quantity, is_event
from riskbounds.proofs import rewriting
from riskbounds.proofs.domain import Domain
from riskbounds.proofs.laws import AllLaws
from riskbounds.proofs.simplifying import Simplified
from riskbounds.support.options import Refused
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.tracing import Branching, Condition

_MOST_PATHS = 64
_OVER_SAMPLES = ("multinomial", "joint", "ever")


class Actions(NamedTuple):
    """What a rule chooses among. Just one of the three is given."""

    matrix: Quantity | None = None
    """A row for each function, with its loss on each outcome."""
    items: Sequence[Any] = ()
    ends: tuple[Fraction, Fraction] | None = None


class _Branch(NamedTuple):
    """What a function has returned on one path through its ``if``s on the law."""

    conditions: list[Condition]
    value: Node


@dataclass(frozen=True, eq=False)
class Loss:
    """``losses`` has a column for each action, or is a formula of the parameter ``action`` if they are a range."""

    laws: AllLaws
    formulas: Simplified
    losses: Node
    action: Node | None
    chances: Node
    """The probability of each sample, in the order of ``all_counts``."""
    conditions: list[Condition]
    """Only the laws that meet these count."""

    @property
    def ends(self) -> tuple[Fraction, Fraction]:
        """Of a range of actions."""
        assert self.action
        return self.action.detail.ends

    @property
    def domain(self) -> Domain:
        """The laws, and a range of actions."""
        return Domain([self.laws.pair.p.node, *filter(None, [self.action])], self.laws.faces)


def traced(laws: AllLaws, actions: Actions, loss: Callable[..., Any] | None, where: Callable[..., Any] | None) -> Loss:
    """Without a ``loss`` it is the estimation error, of all the functions at once."""
    action = leaves.parameter(Free("a", actions.ends)) if actions.ends else None

    def statement(cell: Cell) -> Iterator[Comparison]:
        _ = cell.pn  # a rule sees the count of each outcome
        conditions = _conditions(cell, where) if where else []
        losses = _losses(cell, actions, action, loss)
        for x in (losses, cell._samples.chances, *conditions):
            yield Comparison(Quantity(x), "<=", Quantity.of(np.inf))

    formulas, traces = laws.assertions(statement)
    if laws.pair.parameters:
        advice = "give the population a test_mass, since the game is over one law"
        raise ValueError(f"the loss or `where` reads cell.q, which is left free; {advice}")
    if len(traces) > 1:
        advice = "compute with it by the functions of NumPy, math or scipy.special"
        raise Refused(["loss"], loss, f"magnifies the rounding of a constant that has become a plain float; {advice}")
    losses, chances, *events = (assertion.inequality.left.node for assertion in traces[0])
    if losses.rows not in (None, chances.rows) or chances.detail.ordered:
        advice = "declare its statistics and learners symmetric, and take cell.E of anything of another sample"
        raise Refused(["loss"], loss, f"may depend on the counts of the cell's own sample only; {advice}")
    merged = partial(rewriting.merged, definitions=laws.pair.definitions, named=laws.pair.names)
    losses = merged(rewriting.with_extremes(merged(losses), {*laws.pair.definitions, *laws.pair.names}))
    if action:
        losses = rewriting.unfolded(losses, action)
        is_over_samples = any(x.kind in _OVER_SAMPLES for x in in_order([losses]))
        if is_over_samples or not rewriting.is_sample_by_sample(losses, action):
            raise Refused(["loss"], loss, "may take no mean over the samples, if the actions are a range")
    return Loss(laws, formulas, losses, action, chances, [Condition(event, True) for event in events])


def _losses(cell: Cell, actions: Actions, action: Node | None, loss: Callable[..., Any] | None) -> Node:
    if loss is None:
        return as_node(cell._handle(actions.matrix) @ cell.p - cell.best_risk)
    function = with_exact_math(loss)

    def one_number(given: Any) -> Node:
        returned = function(cell, given)
        try:
            x = as_node(returned)
        except NoFormula:
            raise Refused(["loss"], loss, f"must return a number or an event, not {returned!r:.60}") from None
        if x.columns:
            raise Refused(["loss"], loss, f"must return one number or one event, not {x.shape[1]} of them")
        return x

    def of_action(given: Any) -> Node:
        return _as_one_formula(_branches(cell, partial(one_number, given)))

    if action:
        return of_action(cell._handle(action))
    items = actions.items if actions.matrix is None else list(cell._handle(actions.matrix))
    return build.stack([of_action(item) for item in items], ENTRIES)


def _conditions(cell: Cell, where: Callable[..., Any]) -> list[Node]:
    """Events that all happen at just those laws that meet the condition."""

    def event() -> Node:
        returned = with_exact_math(where)(cell)
        if isinstance(returned, Quantity) and returned.node.rows:
            raise Refused(["where"], where, "may read the law alone, and not the sample")
        if not is_event(returned) or np.shape(returned):
            raise Refused(["where"], where, "must give one condition, such as cell.p.min() >= 0.1")
        return as_node(returned)

    alternatives = []
    for conditions, value in _branches(cell, event):
        if Condition(value, False) not in conditions:  # `a and b` returns a where a has failed
            alternatives.append([*(x if happens else build.opposite(x) for x, happens in conditions), value])
    if len(alternatives) == 1:
        return alternatives[0]
    conjunctions = [reduce(partial(build.apply, "minimum"), events) for events in alternatives]
    return [reduce(partial(build.apply, "maximum"), conjunctions, leaves.number(0))]


def _branches(cell: Cell, run: Callable[[], Node]) -> list[_Branch]:
    """Run a function on each path through its ``if``s on the law. The statement around it sees none of them."""
    answers = cell._answers
    assert isinstance(answers, Branching)
    branches: list[_Branch] = []
    while not branches or answers.take_next_path():
        if len(branches) == _MOST_PATHS:
            raise ValueError(f"the function takes more than {_MOST_PATHS} paths, as the law decides; write np.where")
        answers.conditions = []
        value = run()
        if len(answers.conditions) < len(answers.path):
            raise TypeError("a function that remembers its results branches on the law; write that part with np.where")
        branches.append(_Branch(answers.conditions, value))
    answers.conditions = []
    return branches


def _as_one_formula(branches: list[_Branch], depth: int = 0) -> Node:
    """These paths agree on their first ``depth`` questions, so the next question is the same on all of them."""
    conditions, value = branches[0]
    if len(conditions) == depth:
        return value
    then = [branch for branch in branches if branch.conditions[depth].happens]
    otherwise = [branch for branch in branches if not branch.conditions[depth].happens]
    values = _as_one_formula(then, depth + 1), _as_one_formula(otherwise, depth + 1)
    return build.where(conditions[depth].event, *values)
