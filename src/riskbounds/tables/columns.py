"""How one column becomes features."""

import sys
from typing import Annotated, Literal, Self

import numpy as np
import pyarrow as pa
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

from riskbounds.support.arrays import Floats, Ints
from riskbounds.tables.cells import MISSING, NO_VALUE, Cells, Flags, as_text, distinct, each, flags, key, spellings
from riskbounds.tables.dates import Calendar, as_months, days
from riskbounds.tables.months import USUAL_FIRST_YEAR
from riskbounds.tables.names import listed, quoted
from riskbounds.tables.notation import Notation
from riskbounds.tables.numerals import numbers

MOST_CATEGORIES = 1000
LOWEST = -1e300
"""Stands for a missing number where no row may be looked at to choose another value."""
_SCALES = {"month": "YYYYMM", "date": "days since 1970", "time": "days since 1970"}
_SMOOTHING = 10
"""A category's share of ones is taken as if it had so many more rows, with the share of the whole table."""


class Saved(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Column(Saved):
    name: str
    missing: tuple[str, ...] | None = None
    """All that counts as missing besides an empty cell. None for the usual words."""
    kind: str

    @property
    def holds(self) -> str:
        """The kind, as the option ``kinds`` names it."""
        return {"truth": "number", "month": "date", "time": "date"}.get(self.kind, self.kind)


class Number(Column):
    """Numbers, truth values, months, days or seconds.

    With ``gaps`` there are two features, in which a missing value lies far below and far above all others. Those are
    then held within [low, high], so that a threshold outside that range sets apart exactly the missing ones.
    """

    kind: Literal["number", "truth", "month", "date", "time"]
    notation: Notation | None
    low: FiniteFloat = 0
    median: FiniteFloat = 0
    high: FiniteFloat = 0
    gaps: bool = False
    lenient: bool = False
    """Whether any number of cells that cannot be read are taken as missing in new rows too."""
    unit: str | None = None
    """The sign or unit beside the numbers, or "" for none. None if it was not recorded, and then any sign may be."""
    first_year: Annotated[int, Field(ge=1, le=USUAL_FIRST_YEAR)] = USUAL_FIRST_YEAR
    reads_months: bool = False
    """With ``first_year``, the calendar. The defaults are how releases up to 0.3, which saved neither, read dates."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if not self.low <= self.median <= self.high:
            raise ValueError("the median must lie between low and high")
        return self

    def fitted(self, values: Floats, gaps: bool) -> Self:
        known = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
        median = np.partition(known, middle := (len(known) - 1) // 2)[middle]
        kind = "time" if self.kind == "date" and (known % 1).any() else self.kind
        found = {"low": float(known.min()), "median": float(median), "high": float(known.max()), "kind": kind}
        return self.model_copy(update=found | {"gaps": gaps and not np.isfinite(values).all()})

    @property
    def features(self) -> list[str]:
        name = f"{self.name} ({_SCALES[self.kind]})" if self.kind in _SCALES else self.name
        return [f"{name} (missing low)", f"{name} (missing high)"] if self.gaps else [name]

    @property
    def calendar(self) -> Calendar:
        return Calendar(self.first_year, self.reads_months)

    @property
    def fills(self) -> list[float]:
        """For each feature, what stands for a missing value."""
        far = min(1000 * max(1, abs(self.low), abs(self.high)), sys.float_info.max)
        return [-far, far] if self.gaps else [self.median]

    def values(self, cells: Cells) -> Floats:
        """NaN where a cell cannot be read, and −∞ where its value is one that counts as missing."""
        dated = self.holds == "date"
        values = days(cells, self.notation, self.calendar) if dated else numbers(cells, self.notation, self.unit)
        if self.missing:
            words = pa.chunked_array([self.missing])
            marks = (
                days(words, self.notation, self.calendar)
                if dated
                else [numbers(words, self.notation, one) for one in (None, self.unit)]
            )
            values[np.isin(values, marks)] = -np.inf
        return as_months(values) if self.kind == "month" else values

    def encode(self, cells: Cells) -> tuple[list[Floats], dict[str, Flags]]:
        """The features, and by fault the cells that have it."""
        values = self.values(cells)
        absent, unreadable, marked = ~np.isfinite(values), np.isnan(values), np.isnan(values)
        rest = cells.filter(unreadable)
        unreadable[marked] = flags(as_text(rest, NO_VALUE if self.missing is None else self.missing).is_valid())
        marked[marked] = flags(as_text(rest).is_valid()) & (self.missing is None)
        values = np.floor(values) if self.kind == "date" else values
        values = values.clip(self.low, self.high) if self.gaps else values
        faults = {
            "unreadable": unreadable,
            "marked": marked & ~unreadable,
            "lowest" if self.median == LOWEST else "missing": absent & ~unreadable & (not self.gaps),
        }
        return [np.where(absent, fill, values) for fill in self.fills], faults


class Category(Column):
    """One feature: the place of the value among the levels, which are in order of their smoothed share of ones."""

    kind: Literal["category"] = "category"
    levels: Annotated[tuple[str | None, ...], Field(max_length=MOST_CATEGORIES + 2)]
    """The empty text stands for a missing value, and None for every value that is not listed."""
    pooled: bool
    """Whether some values were too rare to be listed."""

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        if self.levels.count(None) != 1 or len(self._ranks) != len(self.levels) - 1:
            raise ValueError("the levels must differ from each other, and one of them must be null")
        return self

    @classmethod
    def learn(cls, name: str, text: Cells, y: Ints, missing: tuple[str, ...] | None) -> tuple[Self, list[str]]:
        """Also gives notes on the values that were merged."""
        words, codes = distinct(text)
        groups = spellings(words, np.bincount(codes))
        least = min(max(2, len(y) // 100), 10)
        common = sorted((own for own in groups if own), key=lambda own: (-groups[own].total(), own))
        keys = sorted([own for own in common[:MOST_CATEGORIES] if groups[own].total() >= least] + [""] * ("" in groups))
        place = {own: i for i, own in enumerate(keys)}
        level = np.array([place.get(key(word), len(keys)) for word in words])[codes]
        order = by_share(level, y, len(keys) + 1)
        shown = [*(groups[own].most_common(1)[0][0] for own in keys), None]
        merged = [" = ".join(map(quoted, groups[own])) for own in keys if len(groups[own]) > 1]
        notes = [f"In {quoted(name)}, {listed(merged, 3)}."] if merged else []
        levels, pooled = tuple(shown[i] for i in order), bool((level == len(keys)).any())
        return cls(name=name, missing=missing, levels=levels, pooled=pooled), notes

    @property
    def features(self) -> list[str]:
        return [f"{self.name} (rank)"]

    def encode(self, cells: Cells) -> tuple[list[Floats], dict[str, Flags]]:
        ranks, other = self._ranks, self.levels.index(None)
        text = as_text(cells, MISSING if self.missing is None else self.missing)
        feature, marked = each(text, lambda word: ranks.get(key(word), other)), flags(text.is_null())
        marked[marked] = flags(as_text(cells.filter(marked), ()).is_valid()) & (self.missing is None)
        return [feature], {"marked": marked, "unseen": feature == other}

    @property
    def _ranks(self) -> dict[str, int]:
        return {key(level): rank for rank, level in enumerate(self.levels) if level is not None}


def by_share(level: Ints, y: Ints, levels: int) -> Ints:
    counts, ones = (np.bincount(level, weights, levels) for weights in (None, y))
    return np.argsort((ones + _SMOOTHING * y.mean()) / (counts + _SMOOTHING), kind="stable")
