"""What a claim of the lecture or the atlas tells the workflow, which then need not know it by its name."""

from collections.abc import Sequence
from typing import NamedTuple


class Needs(NamedTuple):
    """The defaults suit any claim, and are those of a user's."""

    tables: Sequence[str] | None = None
    """The stages, of ``erm`` and ``penalty``, whose tables hold all that it asks of a replicate.

    It then waits for no others, and takes no share of the level in a cell that is small enough to be exact.
    None if it may ask for anything.
    """
    certificates: bool = False
    """Whether it reads the certificates that the workflow makes for each value of its free variable ``delta``."""
    rule: str | None = None
    """The penalised rule whose oracle inequality it is. Its figure then shows the choices of the rules."""
    lead: str | None = None
    """The module of ``reporting.figures.leads`` that draws its lead figure, if it has one of its own."""
