"""Columns that no model should use."""

import re

import numpy as np
import pyarrow.compute as pc

from riskbounds.support.arrays import Floats
from riskbounds.tables.cells import Cells

_THINGS = (
    "account|application|case|client|customer|employee|invoice|item|loan|member|order|passenger|patient|person|phone"
    "|policy|product|record|row|sample|serial|student|subject|ticket|transaction|user|s|sl|sr"
)
_IDENTIFIER = re.compile(
    rf"(.* )?(id|uuid|guid|identifier)|id .*|({_THINGS}) ?(id|no|nr|num|number|code|code number|key)"
    r"|index|idx|key|no|nr|row|row ?names?|unnamed( 0)?|"
)
_MEASURE = re.compile(r"(.* )?(age|year|day|week|month|time)s?( .*)?")
_UNREAD = {
    r"^\d[\d.,]* ?[-–/x×] ?\d[\d.,]*$": "several numbers in a cell, which need a column each",
    r"^-?\d[\d.,]*((:\d\d)+( ?[aApP][mM])?| [^\d ]{1,6}|[a-z°]{1,3}|°[CF])$": (
        "times of day, or numbers in several units, which must be written plainly"
    ),
}


def unfit_numbers(name: str, values: Floats, dated: bool) -> str | None:
    """Why these numbers or dates, not finite where missing, should be dropped.

    Whole numbers are an identifier if they are named like one and nearly all differ, or if they all differ although
    they lie so close that measurements would give seven ties or more. Neither test needs every row, or their order.
    """
    known = values[np.isfinite(values)]
    if not len(known):
        return "empty"
    if known.min() == known.max() and len(known) == len(values):
        return "constant"
    if dated or (known % 1).any():
        return None
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
    n, different, span = len(known), len(np.unique(known)), float(known.max()) - float(known.min()) + 1
    named = _IDENTIFIER.fullmatch(words) and different >= max(3, 0.8 * n)
    dense = different == n and span <= 4 * n and n * (n - 1) >= 14 * span and not _MEASURE.fullmatch(words)
    return "identifier" if named or dense else None


def unfit_text(text: Cells) -> str | None:
    """Why this text, with null for missing, should be dropped: in most of its cells it says something new."""
    given, different = text.drop_null(), pc.count_distinct(text).as_py()
    if not len(given):
        return "empty"
    if different < len(given) and different <= max(20, len(given) / 2):
        return None
    if len(given) <= 20 and 2 * len(given) < len(text):  # a few remarks, whose presence may tell something
        return None
    for pattern, reason in _UNREAD.items():
        if pc.mean(pc.match_substring_regex(given, pattern)).as_py() > 0.9:
            return reason
    return "free text" if pc.mean(pc.count_substring(given, " ")).as_py() >= 2 else "identifier"
