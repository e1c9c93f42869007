"""``rb.rule``: a selection rule."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from riskbounds.selection import base


def rule(function: Callable[..., Any] | None = None, /, *, theorem: str = "") -> Any:
    """Make a rule for model selection from a function that scores the models. Use it as a decorator.

    Parameters
    ----------
    function : function
        ``function(seen)`` returns a score for each model, and the least score wins. Further arguments need defaults,
        and become options. ``seen`` has what a learner can see:

        - ``X``, ``y`` and ``n`` are the sample, and ``rng`` is a random generator.
        - ``k``, ``train_error``, ``V`` and ``rademacher`` are arrays with an entry for each model.
        - ``suprema(v)`` gives each model's sup Σ vᵢ lossᵢ, for each row of v.
        - ``held_out_errors(mask)`` gives each model's errors on the masked rows, when it is fitted to the others.
    theorem : str
        The theorem that covers the rule, if there is one.

    Returns
    -------
    Rule
        A rule for the workflow. Put it in a file that the config lists under ``extensions``, and give its name among
        the ``rules`` of an experiment.

    Examples
    --------
    >>> import riskbounds as rb
    >>> @rb.rule
    ... def akaike(seen, factor=1.0):
    ...     return seen.train_error + factor * seen.V / seen.n
    >>> akaike
    <rule akaike>
    """
    return partial(rule, theorem=theorem) if function is None else base.rule(theorem)(function)
