"""Check the theorems of statistical learning theory by exact computation.

Only the names in ``__all__`` are public.
"""

from riskbounds.complexity.erm import erm
from riskbounds.complexity.rademacher import rademacher
from riskbounds.complexity.shattering import growth, shattered_set, shatters
from riskbounds.families import family

__all__ = ["erm", "family", "growth", "rademacher", "shattered_set", "shatters"]
