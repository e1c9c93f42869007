"""Numbers as people write them. Every one is rounded once, to the nearest float."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riskbounds.support.arrays import Floats
from riskbounds.tables.cells import NO_VALUE, Cells, as_text, distinct, flags, is_numeric, is_text, plain
from riskbounds.tables.units import CURRENCIES, is_sign, same_unit, split_unit

BOUND = r"^[<>≤≥]=? ?|\+$"
DURATION = r"^(?:(-?\d{1,30}) days?,? \+?)?(\d{1,30}):([0-5]\d):([0-5]\d)(?:\.(\d{1,30}))?$"
TRUTHS = {"false": "0", "true": "1"}
_MARKS = {"point": (".", ", '"), "comma": (",", ". '"), None: (".", " '")}
"""The decimal mark, and the marks that may stand between thousands."""


def numbers(cells: Cells, notation: str | None = None, unit: str | None = None) -> Floats:
    """NaN for a cell that is no finite number.

    The notation, point or comma, matters only for cells that can be read both ways. With none, 1.234 has a decimal
    point and 1,234 is not read. A number in another unit than the given one is not read either. With no ``unit``, any
    currency or per cent sign may stand beside it.

    >>> numbers(pa.chunked_array([["1.234", "1.5", "(1 000,25 €)", "7%", "NA"]]), "comma").tolist()
    [1234.0, 1.5, -1000.25, 0.07, nan]
    >>> numbers(pa.chunked_array([["<2", "4+", "1 day, 0:01:00"]])).tolist()
    [1.9999999999999998, 4.000000000000001, 86460.0]
    """
    bare = not unit or is_sign(unit)
    if is_numeric(cells) or (is_text(cells) and notation != "comma" and bare):
        with suppress(pa.ArrowInvalid):
            return _floats(cells)
    text = as_text(cells, NO_VALUE)
    values = _written(text, notation) if bare else np.full(len(text), np.nan)
    if (rest := np.isnan(values) & flags(text.is_valid())).any():
        values[rest] = choose(*readings(text.filter(rest), unit), {"point": 0, "comma": 1}.get(notation or ""))
    return values


def readings(text: Cells, unit: str | None = None) -> tuple[Floats, Floats]:
    """With a decimal point, and with a decimal comma."""
    words, codes = distinct(text)
    bare = pa.chunked_array([[_bare(word, unit) for word in words]], pa.string())
    sides = np.array([(-1 if word[0] in "<≤" else 1) if re.search(BOUND, word) else 0 for word in words])
    first, second = (np.nextafter(x := _written(bare, way), x + sides * (np.abs(x) + 1)) for way in ("point", "comma"))
    return first[codes], second[codes]


def choose(first: Floats, second: Floats, preferred: int | None) -> Floats:
    """The only reading of each cell, or the preferred one where there are two."""
    either = np.nan if preferred is None else (first, second)[preferred]
    return np.where(np.abs(first - second) > 0, either, np.fmax(first, second))


def _bare(word: str, unit: str | None) -> str:
    """Without its unit or inequality sign, with the minus in front, and a duration in seconds."""
    if found := ":" in word and re.match(DURATION, word):
        days, hours, minutes, seconds, fraction = (int(part or 0) for part in found.groups())
        digits = len(found[5] or "")
        return f"{(((24 * days + hours) * 60 + minutes) * 60 + seconds) * 10**digits + fraction}e-{digits}"
    own, rest = split_unit(word)
    if own and not (is_sign(own) if unit is None else same_unit(own, unit)):
        return ""
    if not own and unit and not is_sign(unit) and word != "0":
        return ""
    if own and own not in "%％" and rest.isascii() and rest[0].isdigit() and rest[-1].isdigit():
        return rest
    word = word if own in ("%", "％") else rest
    word = plain(word) if not word.isascii() else word.lower()
    word = re.sub(rf" ?[{CURRENCIES}] ?|{BOUND}" if unit is None else BOUND, "", TRUTHS.get(word, word))
    if word.endswith((")", "-")):
        word = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", word)
    return word[:-1].rstrip() + "e-2" if word.endswith("%") else word


def _written(text: Cells, notation: str | None) -> Floats:
    mark, groups = _MARKS[notation]
    if mark == "." or not pc.any(pc.match_substring(text, ".")).as_py():
        with suppress(pa.ArrowInvalid):
            return _floats(text if mark == "." else pc.replace_substring(text, mark, "."))
    lakhs = r"(,\d\d)*" * ("," in groups)
    whole = rf"(\d+|[1-9]\d?\d?{lakhs}([{groups}]\d\d\d)+)"
    pattern = rf"^[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?$"
    text = pc.if_else(pc.match_substring_regex(text, pattern), text, None)
    for old, new in (dict.fromkeys(groups, "") | {mark: "."}).items():
        text = pc.replace_substring(text, old, new)
    return _floats(text)


def _floats(cells: Cells) -> Floats:
    values = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return np.where(np.isfinite(values), values, np.nan)
