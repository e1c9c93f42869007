"""``rb.rule``: a selection rule."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from riskbounds.selection import base


def rule(function: Callable[..., Any] | None = None, /, *, theorem: str = "") -> Any:
    """Decorates a function from what a learner can see to a score for each model. Further arguments are options.

    ``theorem`` says what covers the rule, if anything does.
    """
    return partial(rule, theorem=theorem) if function is None else base.rule(theorem)(function)
