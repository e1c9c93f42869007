"""Run a claim on a law whose masses are left open, once for each way in which it may branch on them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from riskbounds.formulas.answers import Answers
from riskbounds.formulas.evaluators.floats import InFloats
from riskbounds.formulas.evaluators.text import Text
from riskbounds.formulas.nodes import Node, NoFloat
from riskbounds.formulas.on_law import OnLaw
from riskbounds.formulas.quantity import Comparison
from riskbounds.formulas.selecting import take_columns
from riskbounds.samples.problem import Problem
from riskbounds.verdicts.cell import Cell
from riskbounds.verdicts.premises import Premises
from riskbounds.verdicts.rows import Statement, inequalities

_MOST_RUNS = 64
_READS_THE_LAW = "{} branches on the law, so it cannot be bounded over all laws; write that part with np.where"
_RAN_OUT = (
    "`next` has found no item. Each `if` on the law is tried both ways, even where no law takes that path; "
    "give `next` a default, such as the last item"
)


class Condition(NamedTuple):
    """What a claim has branched on, and the branch that it took."""

    event: Node
    happens: bool


class Assertion(NamedTuple):
    """An inequality that the claim asserts of the laws that meet the conditions."""

    inequality: Comparison
    conditions: tuple[Condition, ...]


class Branching(Answers):
    """What depends on the law has no float. A question about the law gets the answer that this run is to explore."""

    explores = True

    def __init__(self, law: OnLaw, direction: int = 0) -> None:
        super().__init__(law, direction)
        self.path: list[bool] = []
        """The answers to the questions of this run, in their order."""
        self.conditions: list[Condition] = []
        """The questions that have been asked so far, with those answers."""

    def truths(self, event: Node) -> Any:
        """A question about the law is answered from ``path``, and with True if it is new."""
        if not event.depends_on_law:
            return super().truths(event)
        if self.running:
            raise TypeError(_READS_THE_LAW.format(f"the statistic or learner {self.running}"))
        if event.columns:  # a mask, of which each entry is a question
            return np.array([self.truths(take_columns(event, j, None)) for j in range(event.size)])
        if len(self.conditions) == len(self.path):
            self.path.append(True)
        if len(self.path) > _MOST_RUNS:
            raise ValueError(f"the claim branches on the law more than {_MOST_RUNS} times; write np.where")
        answer = self.path[len(self.conditions)]
        self.conditions.append(Condition(event, answer))
        return np.bool_(answer)

    def take_next_path(self) -> bool:
        """Turn the last True into False, and forget what followed it. False if every path has been taken."""
        while self.path and not self.path[-1]:
            self.path.pop()
        if self.path:
            self.path[-1] = False
        return bool(self.path)

    def floats(self, constant: Node) -> Any:
        _require_fixed(constant)
        return super().floats(constant)

    def fraction(self, constant: Node) -> Fraction | None:
        _require_fixed(constant)
        return super().fraction(constant)

    def text(self, x: Node, form: str) -> str:
        return Text()(x) if x.depends_on_law else super().text(x, form)

    def shown(self, x: Node) -> Any:
        return None if x.depends_on_law else super().shown(x)

    def settled(self, event: Node) -> Node:
        """A proof file needs the formula of every event."""
        return event


def _require_fixed(constant: Node) -> None:
    """Refuse to give the value of a constant that depends on the law."""
    if constant.depends_on_law:
        raise NoFloat(
            f"{Text()(constant)} depends on the law or on a range, so it has no float; use NumPy's functions, such "
            "as np.sqrt"
        )


def assertions(statement: Statement, problem: Problem, answers: Branching, premises: Premises) -> list[Assertion]:
    """Each inequality that the statement may assert, with the conditions on the law under which it does.

    The statement must ask the same questions whenever it gets the same answers, so that the paths cover every point.
    """
    asserted: dict[tuple[Any, ...], Assertion] = {}
    details: dict[Any, Any] = {}

    def run(cell: Cell) -> Iterator[Comparison]:
        answers.conditions = []
        for place, inequality in enumerate(statement(cell)):
            path_so_far = answers.path[: len(answers.conditions)]
            asserted[place, *path_so_far] = Assertion(inequality, tuple(answers.conditions))
            yield inequality

    for _ in range(_MOST_RUNS):
        try:
            inequalities(run, problem, 0.5, details=details, premises=premises, answers=answers)
        except RuntimeError as error:  # what a generator makes of a StopIteration
            if isinstance(error.__cause__, StopIteration):
                raise ValueError(_RAN_OUT) from error.__cause__
            raise
        if len(answers.conditions) < len(answers.path):
            raise TypeError(_READS_THE_LAW.format("a function that remembers its results"))
        if not answers.take_next_path():
            return list(asserted.values())
    raise ValueError(f"the claim takes more than {_MOST_RUNS} paths, as the law decides; write np.where")


def meets(conditions: Sequence[Condition], in_floats: InFloats) -> Any:
    """For each law of the evaluator, whether its floats meet all the conditions."""
    are_met = np.ones(1, bool)
    for event, happens in conditions:
        are_met = are_met & (in_floats(event)[:, 0, 0] == happens)
    return are_met


def formulas_of(asserted: list[Assertion]) -> list[Node]:
    """The sides of the inequalities, and the events of their conditions."""
    sides = [side.node for inequality, _ in asserted for side in (inequality.left, inequality.right)]
    return sides + [condition.event for _, conditions in asserted for condition in conditions]
