"""LaTeX as inline SVG. The glyphs are outlines, so a formula needs no font, script or network."""

import re
from functools import lru_cache

import numpy as np
from markupsafe import Markup
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from riskbounds.reporting.report.mathtext import NEW_LINE, parts

_EM = text_to_path.FONT_SCALE
_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}
_CUTS = {r"\leq", r"\geq", r"\quad", r"\qquad", "+"}


def typeset(latex: str) -> Markup:
    """Pieces that a narrow screen can wrap, on one baseline. A ValueError says why a formula cannot be set."""
    font = get_font(findfont("STIXGeneral"))  # it supplies what Computer Modern lacks
    if missing := [char for char in latex if not (char.isascii() or char.isspace() or font.get_char_index(ord(char)))]:
        raise ValueError(f"its font has no {missing[0]}")
    try:
        pieces = Markup(" ").join(Markup("<br>") if one == NEW_LINE else _outline(one) for one in _pieces(latex))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    return Markup('<span class="formula" role="math" aria-label="{}">{}</span>').format(latex, pieces)


def _pieces(latex: str) -> list[str]:
    """Cut before each relation, sum and wide space that stands outside all brackets, and between words."""
    pieces, depth = [""], 0
    for part in parts(latex):
        if part == NEW_LINE:
            pieces += [NEW_LINE, ""]
            continue
        is_word = part.startswith(r"\text{") and pieces[-1].endswith(r"\ ")
        if not depth and (is_word or (part.strip() in _CUTS and not _is_letter(pieces[-1]))):
            pieces.append("")
        depth += (part in ("(", "[", r"\{")) - (part in (")", "]", r"\}"))
        pieces[-1] += r"+\," if part == "+" and not depth else part
    return [piece for piece in pieces if not re.fullmatch(r"(\\q?quad|\s)*", piece)]


def _is_letter(piece: str) -> bool:
    """A single letter stays with the relation that follows it."""
    return bool(re.fullmatch(r"(\\q?quad)?\s*\w\s*", piece))


@lru_cache(maxsize=4096)
def _outline(latex: str) -> Markup:
    """Many formulas have pieces in common, such as their hypotheses."""
    try:
        vertices, codes = text_to_path.get_text_path(FontProperties(math_fontfamily="cm"), f"${latex} $", ismath=True)
    except ValueError as error:
        cause = re.sub(r"^Parse\w*: |, found .*|\s*\(at char.*", "", str(error).strip().splitlines()[-1])
        raise ValueError(f"{cause}, in {latex.strip()}") from None
    if not len(vertices):
        return Markup()
    steps = "".join(
        _COMMANDS[code] + " ".join(str(round(value)) for value in points.tolist()) if code in _COMMANDS else "Z"
        for points, code in Path(vertices, codes).iter_segments(simplify=False)
    )
    (_, bottom), (right, top) = np.min(vertices, axis=0) - 2, np.max(vertices, axis=0) + 4
    box = f"0 {-top:.0f} {right:.0f} {top - bottom:.0f}"
    style = f"width:{right / _EM:.2f}em;vertical-align:{bottom / _EM:.2f}em"
    return Markup('<svg viewBox="{}" style="{}"><path transform="scale(1 -1)" d="{}"/></svg>').format(box, style, steps)
