"""What a formula runs over: the samples of a cell, its models, its functions or its outcomes."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Axis:
    """What an array runs over. The samples of each cell are an axis of their own."""

    name: str
    weighted: bool = False
    """Whether these are all the samples, each with its probability."""
    parts: Any = None
    """The independent parts that these samples are of, if any. They can bring two such axes onto one."""


MODELS, FUNCTIONS, OUTCOMES = Axis("models"), Axis("functions"), Axis("outcomes")
ENTRIES = Axis("entries")
"""That of a plain array. It stands for whatever the other operand runs over."""
COPIES = Axis("copies")
"""That along which the one row or column of a matrix is repeated to fit another operand."""


@dataclass(frozen=True, eq=False)
class Pairs(Axis):
    """The entries of a matrix, row after row."""

    axes: tuple[Axis, Axis] = (ENTRIES, ENTRIES)
    shape: tuple[int, int] = (1, 1)


def pairs(axes: tuple[Axis, Axis], shape: tuple[int, ...]) -> Pairs:
    """The single axis that runs over the entries of a matrix with these axes and this shape."""
    height, width = shape
    return Pairs("entries", axes=axes, shape=(height, width))


class Mismatch(TypeError):
    """Quantities that run over different things."""
