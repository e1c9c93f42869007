"""What a hunt found, in numbers and in words."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from riskbounds.hunts.point import Point
from riskbounds.hunts.scoring import STRONGEST, WEAKEST, Score, Scorer
from riskbounds.hunts.shrinking import whole_weights
from riskbounds.hunts.space import Case
from riskbounds.verdicts.judge import Row
from riskbounds.verdicts.printed import OPPOSITE_SIGNS, SIGNS
from riskbounds.verdicts.rows import control_label
from riskbounds.verdicts.summary import distinguished


class Judged(NamedTuple):
    """A case with the engine's verdicts on it."""

    case: Case
    rows: list[Row]
    """One for each inequality."""
    exact: bool

    @property
    def row(self) -> Row | None:
        """The row of the inequality that is hardest to meet."""
        return max(self.rows, key=lambda row: (row["verdict"] == "violated", _ratio(row)), default=None)

    @property
    def verdict(self) -> str | None:
        row = self.row
        return row["verdict"] if row else None

    @property
    def violated(self) -> bool:
        return self.verdict == "violated"

    @property
    def ratio(self) -> float:
        row = self.row
        return _ratio(row) if row else math.nan


def _ratio(row: Row) -> float:
    """Return the ratio of the sides. An estimate counts with its lower limit, and only a violation exceeds 1."""
    ratio = row["ratio" if row["method"] == "exact" else "ratio_low"]
    if row["verdict"] != "violated":
        return min(ratio, 1.0)
    return ratio if ratio < 1e308 else math.inf


class Findings(NamedTuple):
    """What the engine has confirmed of a search."""

    score: float = math.nan
    value: float = math.nan
    """The largest ratio, or the weakest value of the constant that was seen to fail. NaN if the claim never spoke."""
    witness: Judged | None = None
    """The case that gives the value, judged at that value if it is a constant's."""
    as_stated: Judged | None = None
    """The hardest case, judged with the claim's own constants."""
    counterexample: Judged | None = None
    failing_values: int = 0
    """How many values of the constant were tried, from the strongest on, if the witness fails at each."""
    not_failing_at: float | None = None
    """Otherwise, a stronger value at which it does not."""
    informative_ratio: float | None = None
    """The largest ratio with a bound that says something, if the witness's does not."""


class Coverage(NamedTuple):
    """What is established of a space that was gone through case by case."""

    proved: bool
    """Whether every case was judged, exactly, and the claim holds in each."""
    words: str


@dataclass
class Tally:
    """The count of the cases that were tried."""

    trace: list[tuple[int, float]] = field(default_factory=list)
    """The n and the score of each."""
    informative: int = 0
    troubles: Counter[str] = field(default_factory=Counter)
    """Why some were passed over."""
    laws_in_ascents: int = 0
    """The laws that ascents have tried besides, in batches. One may be counted more than once."""

    def add(self, point: Point, score: Score) -> None:
        self.trace.append((point.n, score.value))
        self.informative += not math.isnan(score.guide)
        self.laws_in_ascents += score.climb.laws_tried
        if score.trouble:
            self.troubles[score.trouble] += 1


@dataclass(frozen=True, eq=False)
class HuntResult:
    """What a hunt has confirmed, with the count of what it tried."""

    scorer: Scorer
    space: str
    findings: Findings
    tally: Tally
    coverage: Coverage | None = None

    @property
    def proved(self) -> bool:
        return bool(self.coverage and self.coverage.proved)

    def as_value(self, score: float) -> float:
        """Return the value of the constant, or else the ratio of the sides, that a score stands for."""
        if self.scorer.constant:
            return self.scorer.value_of_constant(score if score >= STRONGEST or math.isnan(score) else -math.inf)
        return math.exp(score) if not score > 709 else math.inf

    @property
    def value(self) -> float:
        return self.findings.value

    @property
    def finding(self) -> str:
        """The outcome of the hunt, in a few sentences."""
        passed = self.tally.troubles.total()
        cases = f"{len(self.tally.trace):,} cases"
        first = next(iter(self.tally.troubles), "")
        skipped = f" {passed:,} cases could not be judged; in the first, {first}." if passed else ""
        if not self.tally.informative:
            return f"{self.scorer.claim.name} said nothing of any of the {cases} tried: {self.space}.{skipped}"
        what = f"counterexample to {control_label(self.scorer.tested) or 'the claim'}"
        if self.findings.counterexample:
            end = f"A {what} was found."
        elif self.coverage:
            end = f"There is no {what} among these {cases}. {self.coverage.words}"
        else:
            end = f"No {what} was found in {cases} of the space, which proves nothing."
            if self.tally.laws_in_ascents:
                end += f" Ascents tried {self.tally.laws_in_ascents:,} laws to choose some of these cases."
        return f"{self._value_in_words} {end}{skipped}"

    @property
    def _value_in_words(self) -> str:
        name = self.scorer.constant
        rising = self.scorer.weaker > 0
        findings = self.findings
        value = _rounded(findings.value, rising)
        last = f"{self.scorer.value_of_constant(STRONGEST):g}"
        if not name and math.isnan(findings.value):
            return "No case that the search met could be confirmed; rb.check on one of them gives the cause."
        if not name:
            size = f"at least {value}" if value.is_finite() else "infinite"
            words = f"The worst ratio is {size}"
            if findings.witness and findings.witness.verdict == "vacuous":
                words += ", where the bound is vacuous"
            other = findings.informative_ratio
            return words + ("." if other is None else f", and at least {_rounded(other, True)} where it is not.")
        if not findings.score >= STRONGEST:
            return f"No value of {name} {'down' if rising else 'up'} to {last} was seen to fail."
        if findings.not_failing_at is not None:
            stronger = f"{name} = {findings.not_failing_at:.5g}"
            return (
                f"The claim fails at {name} = {findings.value:.8g}, but that case was not seen to fail at {stronger}, "
                f"so no bound on {name} follows."
            )
        if findings.score >= WEAKEST:
            return f"The claim fails even at {name} = {value}."
        if not findings.failing_values:
            return f"The claim fails at {name} = {findings.value:.8g}."
        tried = f"one case fails at all {findings.failing_values} values that were tried from {last} to there"
        return f"{name} must be at {'least' if rising else 'most'} {value}: {tried}."


def _rounded(value: float, down: bool) -> Decimal:
    """Round to five digits, down or else up."""
    return Context(prec=5, rounding=ROUND_FLOOR if down else ROUND_CEILING).create_decimal(f"{value:.12g}")


def worked_out(judged: Judged) -> list[str]:
    """Write a case out in lines, as a person would check it."""
    table, lines = tabulated(judged)
    return [*_aligned(table), *lines]


def tabulated(judged: Judged) -> tuple[list[list[str]], list[str]]:
    """Return the table of a case's law and functions, which may be empty, and lines that say the rest."""
    case, row = judged.case, judged.row
    law = case.get("population")
    family = case.get("family")
    table, columns = _law_table(law) if isinstance(law, dict) else ([], None)
    law = None if table else law
    rows = _family_table(family, columns) if table else []
    if rows:
        table += rows
        assert isinstance(family, dict)
        models = ["{" + ", ".join(f"f{i + 1}" for i in members) + "}" for members in family.get("members") or []]
        loss = family.get("loss", "zero_one")
        words = [f"the models {', '.join(models)}"] if models else []
        if loss != "zero_one":
            words.append(f"under the loss {getattr(loss, '__name__', loss)}")
        family = ", ".join(words)
    lines = []
    for name, part in {"law": law, "example": case.get("example"), "family": family}.items():
        if part:
            lines.append(f"{name}: {part}")
    numbers = {name: case[name] for name in ("n", "k") if name in case} | case.get("at", {}) | case.get("constants", {})
    lines.append(", ".join(f"{name} = {_in_full(value)}" for name, value in numbers.items()))
    if row:
        lines.append(_sides(row, judged.exact))
    return table, lines


def _aligned(table: list[list[str]]) -> list[str]:
    """Join the entries of each line, padded so that they stand in columns."""
    widths = [max(map(len, column)) for column in zip_longest(*table, fillvalue="")]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in table]


def _in_full(x: Any) -> str:
    return repr(float(x)).removesuffix(".0")


def _law_table(law: Case) -> tuple[list[list[str]], Any]:
    """Return the lines of a law's table, and the point of each column. A law of another kind has no lines."""
    if law.get("kind") == "points":
        x = range(len(law["eta"]))
        lines = {
            "x": map(str, x),
            "P(X = x)": _shares(law.get("mass"), len(x)),
            "P(Y = 1 | x)": map(_in_full, law["eta"]),
        }
        return [[name, *entries] for name, entries in lines.items()], x
    parts = {name: law[name] for name in ("x", "y", "mass", "test_mass") if law.get(name) is not None}
    if law.get("kind") != "outcomes" or np.ndim(parts.get("x", 0)) > 1:
        return [], None
    count = len(next(iter(parts.values())))
    examples: dict[str, Any] = {name: list(map(_in_full, parts[name])) for name in ("x", "y") if name in parts}
    distinct = len(set(zip(*examples.values(), strict=True))) == count
    lines = {} if distinct else {"outcome": map(str, range(count))}
    lines |= examples
    lines |= {"p": _shares(parts.get("mass"), count)}
    lines |= {"q": _shares(parts["test_mass"], count)} if "test_mass" in parts else {}
    return [[name, *entries] for name, entries in lines.items()], parts.get("x", [0] * count)


def _family_table(family: Any, x: Any) -> list[list[str]]:
    """Return a line for each function of a matrix, with its predictions at these points or its losses."""
    if not isinstance(family, dict) or family["name"] != "finite" or "breaks" in family:
        return []
    if "losses" in family:
        return [[f"loss of f{i}", *map(_in_full, row)] for i, row in enumerate(family["losses"], 1)]
    if callable(family["functions"][0]):
        return []
    return [[f"f{i}(x)", *(_in_full(row[int(j)]) for j in x)] for i, row in enumerate(family["functions"], 1)]


def _shares(masses: Any, count: int) -> Iterator[str]:
    """Write the masses as fractions that sum to 1. Without masses, all are equal."""
    weights = whole_weights([1] * count if masses is None else masses)
    return (str(Fraction(weight, sum(weights))) for weight in weights)


def _sides(row: Row, exact: bool) -> str:
    """Write the two sides of a row, with their order and how that is known."""
    left, right = distinguished(row)
    sign = (OPPOSITE_SIGNS if row["verdict"] == "violated" else SIGNS)[row["relation"]]
    how = "exactly" if exact else f"on {row['replicates']:,} replicates, with the ratio at least {row['ratio_low']:.4g}"
    if row["verdict"] == "unresolved":
        words = f"left = {left} and right = {right}, which is unresolved"
        if not exact:
            words += f" {how}"
    else:
        words = f"left = {left} {sign} right = {right}, {how}"
    if row["case"]:
        words += f" ({row['case']})"
    return words
