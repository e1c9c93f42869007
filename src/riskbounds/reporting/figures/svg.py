"""A sheet as inline SVG for the report: a picture for each tile, so that a narrow screen can stack them."""

import io
import json
import re
from typing import Any
from xml.etree import ElementTree

from riskbounds.reporting.figures.sheet import Sheet
from riskbounds.support.files import write_bytes

_NUMBER = re.compile(r"(-?\d+\.\d\d)\d+")
_DEFINED = ("path", "clipPath")


def pictures(sheet: Sheet) -> dict[str, Any]:
    """``definitions`` has the glyphs, markers and clipping paths. Their names follow from their content."""
    sheet.figure.savefig(file := io.StringIO(), format="svg", metadata={"Date": None})
    text = re.sub(r"<!--.*?-->", "", file.getvalue(), flags=re.S)
    root = ElementTree.fromstring(re.sub(r' xmlns="[^"]*"', "", text).replace("xlink:href", "href"))
    definitions = {one.attrib["id"]: _markup(one) for part in root.iter("defs") for one in part if one.tag in _DEFINED}
    groups = {group.get("id"): group for group in root.iter("g")}
    tiles = [
        {
            "box": [round(72 * inches, 1) for inches in box],
            "content": "".join(_markup(groups[one]) for one in (name, f"{name}-legend") if one in groups),
        }
        for name, *box in sheet.tiles
    ]
    return {"definitions": definitions, "tiles": tiles}


def write(path: str, **content: Any) -> None:
    write_bytes(path, json.dumps(content, ensure_ascii=False).encode())


def _markup(element: ElementTree.Element) -> str:
    """On one line, to a hundredth of a point, and without groups that do nothing."""
    if element.tag == "defs":
        return ""
    inner = "".join(map(_markup, element))
    kept = {name: " ".join(value.split()) for name, value in element.items() if (element.tag, name) != ("g", "id")}
    if element.tag == "g" and not kept:
        return inner
    short = {name: value if "scale" in value else _NUMBER.sub(r"\1", value) for name, value in kept.items()}
    start = element.tag + "".join(f' {name}="{value}"' for name, value in short.items())
    return f"<{start}>{inner}</{element.tag}>" if inner else f"<{start}/>"
