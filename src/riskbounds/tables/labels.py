"""The second step: one column becomes labels 0 and 1."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from riskbounds.support.arrays import Ints
from riskbounds.support.options import Refused
from riskbounds.tables.cells import (
    DASHES,
    MISSING,
    as_cells,
    as_text,
    distinct,
    key,
    only_rows,
    refuse_formulas,
    spellings,
)
from riskbounds.tables.names import find, listed, places, quoted

_TRUTHS = {True: ("true", "yes", "on"), False: ("false", "no", "off")}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")


class Labels(NamedTuple):
    target: str
    """The name of the column."""
    names: list[str]
    """Of all the columns, the target among them."""
    y: Ints
    classes: tuple[str, str]
    """The names of 0 and of 1."""
    frame: pd.DataFrame
    """The other columns, in the rows that have a label."""
    notes: list[str]

    @property
    def counts(self) -> dict[str, int]:
        return dict(zip(self.classes, np.bincount(self.y).tolist(), strict=True))


def split_labels(
    frame: pd.DataFrame, target: str | int, positive: str | bool | None = None, missing: Sequence[str] | None = None
) -> Labels:
    """1 is the positive label: by default the larger number, or the last in the alphabet. All others are 0."""
    name, unit = find(target, list(frame.columns), "target"), frame.index.name or "row"
    refuse_formulas(frame[[name]])
    words, codes = distinct(as_text(as_cells(frame[name]), MISSING if missing is None else missing))
    groups = spellings(words, np.bincount(codes), _label)
    groups = {own: group for own, group in groups.items() if own not in ["", *map(_label, missing or ())]}
    if missing is None and len(real := {own: group for own, group in groups.items() if own not in DASHES}) >= 2:
        groups = real  # else a dash is a class, as it is beside +
    shown = {own: group.most_common(1)[0][0] for own, group in groups.items()}
    ranked = sorted(groups, key=lambda own: -groups[own].total())
    found = listed(f"{quoted(shown[own])} ({groups[own].total():,})" for own in ranked)
    if len(groups) < 2:
        blank = len(codes) - sum(group.total() for group in groups.values())
        way = f", and {blank:,} rows without a label; if those are a class, name it, or set `missing`" * bool(
            blank and groups
        )
        raise Refused(["target"], target, f"must have two classes, but {quoted(name)} has {found or 'no label'}{way}")
    if positive is None and len(groups) > 2:
        rarest = frame.index[np.argmax(np.array([_label(word) == ranked[-1] for word in words])[codes])]
        way = f"the rarest is first in {unit} {rarest}. Set `positive` to the one that is to be told from the rest"
        raise Refused(["positive"], None, f"{quoted(name)} has {len(groups):,} classes: {found}; {way}")
    if positive is None:
        chosen = [max(groups, key=lambda own: (0, float(own)) if _NUMBER.fullmatch(own) else (1, own))]
    else:  # YAML reads a bare yes, on or true as a truth value
        meant = _TRUTHS[positive] if isinstance(positive, bool) else [_label(positive)]
        chosen = [own for own in groups if own in meant]
    if len(chosen) != 1:
        raise Refused(["positive"], positive, f"must be one of the labels {found}")
    one, others = shown[chosen[0]], [shown[own] for own in ranked if own != chosen[0]]
    y = np.array([int(own == chosen[0]) if own in groups else -1 for own in map(_label, words)], np.int64)[codes]
    unlabelled, rest = frame.index[y < 0].tolist(), frame.drop(columns=name)
    notes = [f"The labels {listed(map(quoted, group))} are one class." for group in groups.values() if len(group) > 1]
    if len(others) > 1:
        notes.append(f"{quoted(one)} is told from the rest: {listed(map(quoted, others))}.")
    if unlabelled:
        notes.append(f"Skipped {places(unit, unlabelled)}: no label, or one that counts as `missing`.")
    classes = (others[0] if len(others) == 1 else f"not {one}", one)
    return Labels(name, list(frame.columns), y[y >= 0], classes, only_rows(rest, y >= 0), notes)


def _label(word: str) -> str:
    """Labels that are numbers count by their value, so 1, 01 and 1e0 are one class."""
    own = key(word)
    return repr(float(own) + 0.0) if _NUMBER.fullmatch(own) else own
