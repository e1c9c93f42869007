"""The rule and the prior that ``rb.minimax`` has found at one n: as tables, as a learner, in words and in a plot."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from riskbounds.families.finite import Finite
from riskbounds.proofs import evidence
from riskbounds.proofs.laws import Case
from riskbounds.proofs.loss import Actions, Loss
from riskbounds.proofs.minimax import Solution
from riskbounds.proofs.risks import Risks, Rule, as_masses
from riskbounds.proofs.tabled import Tabled
from riskbounds.statistics.learner import Learner, learner

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from riskbounds.support.display import Block

_SAMPLES_SHOWN, _LAWS_SHOWN, _ACTIONS_SHOWN = 24, 12, 8
_LARGEST_PLAIN_TERM = 200
_WIDTH_OF_A_PLACE, _WIDTH_OF_A_CHANCE = 27, 9
"""The most characters of an exact number. A mass or an action may lie beside a jump, where its last digit counts."""
_DIGITS_OF_A_PLACE, _DIGITS_OF_A_CHANCE = 15, 6
"""Of one that is rounded."""
_ROUNDED = "≈"


@dataclass(frozen=True, eq=False, repr=False)
class Procedure:
    """``functions`` are the actions, if they are functions."""

    loss: Loss
    actions: Actions
    functions: Finite | None
    solution: Solution
    tolerance: float

    @cached_property
    def _chances(self) -> list[dict[Any, Fraction]]:
        return self.solution.upper.rule.chances()

    @property
    def _counts(self) -> list[list[int]]:
        return self.loss.chances.detail.counts.tolist()

    def _shown(self, action: Any) -> Any:
        """As the user knows it."""
        if self.actions.ends:
            return float(action)
        return self.actions.items[action] if self.actions.items else action

    @cached_property
    def prior(self) -> list[tuple[Fraction, dict[str, Any]]]:
        return [(weight, self.loss.laws.population(Case(law))) for weight, law in self.solution.lower.prior]

    @cached_property
    def rule(self) -> Any:
        import pandas as pd

        rows = []
        for counts, chances in zip(self._counts, self._chances, strict=True):
            rows += [[*counts, self._shown(action), float(chance)] for action, chance in chances.items()]
        return pd.DataFrame(rows, columns=[*self.loss.laws.outcome_names, "action", "probability"])

    @cached_property
    def learner(self) -> Learner:
        if self.functions is None:
            raise ValueError(
                "the actions are no functions, so there is no learner; .rule has the action on each sample"
            )
        actions, weights = self.solution.upper.rule
        table = np.zeros((len(weights), len(self.functions.rows)), np.int64)
        np.add.at(table, (np.arange(len(table))[:, None], actions), weights)
        laws = self.loss.laws
        return learner(Tabled(laws.outcomes, laws.n, self.functions, table), symmetric=True)

    def evidence(self) -> evidence.Result:
        """Its result in a proof file."""
        loss = self.loss
        lower, upper, _ = self.solution
        stated = evidence.Stated(f"minimax, n = {loss.laws.n}", loss.laws, loss.domain)
        bracket = self.solution.low, self.solution.high, self.tolerance
        problem = loss.chances, loss.losses, loss.conditions
        floors = lower.risk.floors.tolist()
        return evidence.of_minimax(
            stated, bracket, *problem, lower.prior, floors, self._chances, upper.worst_case.cases
        )

    def plot(self, ax: "Axes | None") -> "Axes":
        from riskbounds.reporting.figures.risk import plot_risk

        laws = self.loss.laws
        if laws.m not in (2, 3):
            raise ValueError(f"the laws on {laws.m} outcomes lie on no line and no triangle; see .rule and .prior")
        risks = Risks(self.loss)
        actions, weights = self.solution.upper.rule
        if risks.is_range:
            rule = Rule(actions.astype(np.float64), as_masses(weights))
        else:
            rule = Rule(risks.grid, np.zeros((len(weights), risks.grid.size)))
            np.add.at(rule.chances, (np.arange(len(weights))[:, None], actions), as_masses(weights))
        prior = [(float(weight), as_masses(np.array(law))) for weight, law in self.solution.lower.prior]
        return plot_risk(lambda masses: risks(rule, masses), prior, self.solution.low, laws.outcome_names, ax)

    def __repr__(self) -> str:
        lines = []
        for block in self.blocks():
            lines += [block] if isinstance(block, str) else _table(block)
        return "\n".join(lines)

    def blocks(self) -> list["Block"]:
        """The rule and the prior as tables, with the sentences around them."""
        names = self.loss.laws.outcome_names
        samples = [
            [*map(str, counts), self._in_words(chances)]
            for counts, chances in zip(self._counts[:_SAMPLES_SHOWN], self._chances, strict=False)
        ]
        laws = [
            [*(_place(Fraction(part, sum(law))) for part in law), _chance(weight)]
            for weight, law in self.solution.lower.prior
        ]
        laws_shown = laws[:_LAWS_SHOWN]
        functions = self._functions_in_words()
        blocks: list[Block] = [
            "One rule whose worst case is at most high, by the count of each outcome. Others may do as well.",
            [[*names, "action"], *samples],
        ]
        if len(self._chances) > _SAMPLES_SHOWN:
            blocks.append(f"… and {len(self._chances) - _SAMPLES_SHOWN:,} more samples, which .rule lists.")
        blocks += functions
        blocks += ["", "A prior under which no rule does better than low, by the mass of each outcome."]
        blocks.append([[*names, "weight"], *laws_shown])
        if len(laws) > _LAWS_SHOWN:
            blocks.append(f"… and {len(laws) - _LAWS_SHOWN:,} more laws, which .prior lists.")
        if any(_ROUNDED in text for text in chain(names, functions, *samples, *laws_shown)):
            blocks.append(f"{_ROUNDED} marks a rounded number. Compute with .prior and .rule, and not with these.")
        return blocks

    def _in_words(self, chances: dict[Any, Fraction]) -> str:
        names = [_place(action) if self.actions.ends else str(self._shown(action)) for action in chances]
        if len(set(chances.values())) == 1:
            return " or ".join(names) + ", evenly" * (len(names) > 1)
        return ", ".join(f"{name} ({_chance(chance)})" for name, chance in zip(names, chances.values(), strict=True))

    def _functions_in_words(self) -> list[str]:
        """What the indices stand for, if they are few."""
        if self.functions is None or len(self.functions.rows) > _ACTIONS_SHOWN:
            return []
        rows = self.functions.losses or [function.values for function in self.functions.functions]
        listed = "; ".join(f"{index}: {' '.join(_entry(float(x)) for x in row)}" for index, row in enumerate(rows))
        return [f"The actions have the {'losses' if self.functions.losses else 'values'} {listed}."]


def _place(number: Fraction) -> str:
    """A mass, or an action of a range."""
    return _written(number, _WIDTH_OF_A_PLACE, _DIGITS_OF_A_PLACE)


def _chance(number: Fraction) -> str:
    """That of an action, or the weight of a law."""
    return _written(number, _WIDTH_OF_A_CHANCE, _DIGITS_OF_A_CHANCE)


def _written(number: Fraction, width: int, digits: int) -> str:
    """Exactly, as a fraction or a decimal, if that fits the width. Otherwise to so many digits, with a mark."""
    forms = [str(number)]
    decimal = f"{Decimal(number.numerator) / number.denominator:g}"
    is_plain_fraction = max(abs(number.numerator), number.denominator) <= _LARGEST_PLAIN_TERM
    if Fraction(decimal) == number and not is_plain_fraction:
        forms.insert(0, decimal)
    return next((form for form in forms if len(form) <= width), f"{_ROUNDED}{float(number):.{digits}g}")


def _entry(value: float) -> str:
    """A value or a loss of a function."""
    text = f"{value:g}"
    return text if float(text) == value else _ROUNDED + text


def _table(rows: list[list[str]]) -> list[str]:
    """The last column is set to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([*map(str.rjust, row[:-1], widths), row[-1]]) for row in rows]
