"""The statements of the lecture."""

from functools import partial
from typing import Annotated

from pydantic import Field

from riskbounds.verdicts.claim import claim

theorem = partial(claim, proved=True, on="classification")

Chance = Annotated[float, Field(ge=1e-6, lt=1)]
"""The config is held to the type of a free variable. A smaller δ would lose its digits in 1 − δ."""
