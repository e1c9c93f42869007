"""A table as LaTeX, for the package booktabs."""

import re
import unicodedata
from string import ascii_letters, digits

from riskbounds.reporting.report.tables import PrintedTable, text
from riskbounds.verdicts.printed import Printed

_LONG, _MOST_LINES = 20, 48
_WORDS = {char: f"\\{char}" for char in "#$%&{}"} | {"_": r"\_\allowbreak{}", "[": "{[}", "]": "{]}", "*": "{*}"}
_WORDS |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", '"': r"\texttt{\char34}"}
_COMMANDS = "infty leq geq neq approx surd to cdot times ell in varepsilon alpha beta gamma delta zeta eta theta iota "
_COMMANDS += "kappa lambda mu nu xi pi rho sigma tau upsilon varphi chi psi omega "
_COMMANDS += "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
_SYMBOLS = "∞≤≥≠≈√→·×ℓ∈εαβγδζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
_MATHS = {"<": "<", ">": ">", "|": "|", "−": "-", "⁻": "{}^-", "∓": r"\mp"}
_MATHS |= {char: f"\\{name}" for char, name in zip(_SYMBOLS, _COMMANDS.split(), strict=True)}
_MATHS |= {
    char: ("{}_" if "sub" in unicodedata.decomposition(char) else "{}^") + plain
    for char in ("²", "³", "¹", "ᵢ", "ⱼ", *map(chr, range(0x2070, 0x209D)))
    if (plain := unicodedata.normalize("NFKC", char)) in ascii_letters + digits
}
_ESCAPES = str.maketrans(_WORDS | {char: f"${maths}$" for char, maths in _MATHS.items()})


def escape(words: str) -> str:
    return re.sub(r"[\x00-\x20\x7f]+", " ", words).translate(_ESCAPES).replace("$$", "${}$")


def tabular(table: PrintedTable) -> str:
    """A column of long entries wraps. A long table is several, between which a page may end. An empty one is none."""
    longest = [max((len(text(row[i])) for row in table.rows), default=0) for i in range(len(table.header))]
    wraps = [length > _LONG and not numeric for length, numeric in zip(longest, table.numeric, strict=True)]
    share = round((0.42 if len(table.header) > 6 else 0.56) / max(sum(wraps), 1.8), 2)
    kinds = [
        "r" if numeric else rf"p{{{share}\linewidth}}" if wrap else "l"
        for numeric, wrap in zip(table.numeric, wraps, strict=True)
    ]
    pieces: list[list[str]] = []
    height = _MOST_LINES
    for row in table.rows:
        lines = max(
            (1 + int(len(text(value)) / (90 * share)) for value, wrap in zip(row, wraps, strict=True) if wrap),
            default=1,
        )
        if (height := height + lines) > _MOST_LINES:
            pieces.append([])
            height = lines
        entries = (
            rf"\raggedright {_entry(value)}" if wrap else _entry(value) for value, wrap in zip(row, wraps, strict=True)
        )
        pieces[-1].append(" & ".join(entries) + (r" \tabularnewline" if wraps[-1] else r" \\"))
    start = [
        rf"\begin{{tabular}}{{{''.join(kinds)}}}",
        r"\toprule",
        " & ".join(map(escape, table.header)) + r" \\",
        r"\midrule",
    ]
    return "\n\\noindent\n".join("\n".join([*start, *body, r"\bottomrule", r"\end{tabular}", ""]) for body in pieces)


def _entry(value: object) -> str:
    if isinstance(value, float | Printed):
        shown = value if isinstance(value, Printed) else Printed(value, 4)
        number = re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", str(shown).removesuffix(shown.note))
        return "$" + number.replace("inf", r"\infty") + f"${shown.note}"
    return escape(text(value))
