"""The options that settle an ambiguous or broken file, and the limits on its size."""

import io
import re
from typing import Annotated, Literal

from pydantic import Field, field_validator

from riskbounds.support.options import OneOrMore, Options

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
LIMITS = {"rows": 10_000_000, "columns": 10_000, "cells": 100_000_000, "bytes": 2_000_000_000}


class Layout(Options):
    """How a file is written. What is left at None is worked out from the file."""

    header: bool | None = Field(default=None, description="Whether a row names the columns.")
    separator: str | None = Field(
        default=None, description="What stands between fields: comma, semicolon, tab, bar, space, or any one character."
    )
    encoding: str | None = Field(default=None, description="The encoding of a text file, such as utf-8 or cp1252.")
    sheet: str | None = Field(default=None, description="The sheet of a workbook: its name, or its position from 1.")
    skip_bad_lines: bool = Field(
        default=False, description="Leave out broken lines and list them, instead of stopping."
    )
    decimal: Literal["point", "comma"] | None = Field(
        default=None, description="The decimal mark: point if 1,234 is over a thousand, comma if 1.234 is."
    )
    day_first: bool | None = Field(default=None, description="Whether 01/02/2024 is in February, and not in January.")
    kinds: dict[str, Literal["number", "date", "category"]] = Field(
        default={}, description="What some columns hold: number, date or category."
    )
    missing: Annotated[list[str], OneOrMore] | None = Field(
        default=None, description="All that counts as missing besides an empty cell, in place of NA, ? and the like."
    )

    @field_validator("separator")
    @classmethod
    def _one_character(cls, given: str | None) -> str | None:
        mark = given and (SEPARATORS | {"\\t": "\t"}).get(given, given)
        if mark is not None and not re.fullmatch(r"[\t !#-&(-~]", mark):
            raise ValueError(f"must be {', '.join(SEPARATORS)}, or one ASCII character other than a quote")
        return mark

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, given: str | None) -> str | None:
        try:
            io.TextIOWrapper(io.BytesIO(), "utf-8" if given is None else given)
        except LookupError:
            raise ValueError("unknown encoding; give one such as utf-8, utf-16, cp1252 or shift_jis") from None
        return given


class BadTable(ValueError):
    """What is wrong with a file as a whole. ``read`` refuses the path with it."""


def check_limits(rows: int = 0, columns: int = 0, size: int = 0) -> None:
    for what, count in {"columns": columns, "rows": rows, "cells": rows * columns, "bytes": size}.items():
        if count > LIMITS[what]:
            raise BadTable(f"has more than the limit of {LIMITS[what]:,} {what}; save a part as a file of its own")
