"""Check the theorems of statistical learning theory by exact computation.

Only the names in ``__all__`` are public.
"""

from riskbounds.complexity.erm import erm
from riskbounds.complexity.rademacher import rademacher
from riskbounds.families import family

__all__ = ["erm", "family", "rademacher"]
