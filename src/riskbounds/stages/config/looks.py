"""What the config says of figures: the labels of settings, and each figure's settings, size and font."""

from typing import Annotated

from pydantic import AfterValidator, Field

from riskbounds.support.options import OneOrMore, Options, Real, choices

Text = Annotated[str, Field(pattern=r"^[^\x00-\x1f]*\S[^\x00-\x1f]*$", max_length=200)]


def _installed(font: str) -> str:
    from matplotlib.font_manager import fontManager

    if font not in (names := ["sans-serif", "serif", "monospace", *sorted(fontManager.get_font_names())]):
        raise ValueError(f"Matplotlib has no such font; {choices(font, names)}")
    return font


class FigureConfig(Options):
    settings: Annotated[list[str], OneOrMore, Field(max_length=12)] = Field(default=[])
    width: Annotated[Real, Field(ge=2, le=20)] | None = None
    height: Annotated[Real, Field(ge=0.8, le=10)] | None = None
    font: Annotated[str, AfterValidator(_installed)] | None = None
    font_size: Annotated[Real, Field(ge=5, le=20)] = 8
