"""Families of models, by name. Each is imported on first use, since most bring compiled kernels."""

from importlib import import_module
from typing import Any

from pydantic import ValidationError

from riskbounds.families.base import Family
from riskbounds.support.options import Refused, choices, named, refusal
from riskbounds.support.user_files import Catalogue

_NAMES = (
    "boxes",
    "finite",
    "finite_sets",
    "halfplanes",
    "histograms",
    "intervals",
    "polynomials",
    "prunings",
    "thresholds",
    "trees",
)
FAMILIES = Catalogue[Any](dict.fromkeys(_NAMES), lambda one: isinstance(one, type(Family)) and hasattr(one, "function"))


def family(name: str, /, **options: Any) -> Family:
    """Make a family: a list of models F₁, F₂, …, with an exact solver for each.

    Parameters
    ----------
    name : str
        The family, which decides what options it takes. Their defaults are in brackets.

        - ``"finite"`` has the given ``functions``: a matrix with a row for each function and a column for each x = 0,
          1, …, or a list of functions of X. ``loss`` is "zero_one", "square", "absolute", or a function of a prediction
          and a label. In place of both, ``losses`` may give each function's loss on each outcome. ``members`` lists the
          functions of each model, numbered from 0. ``breaks`` cuts the line into a piece for each column, and
          ``exact_vc`` makes penalties use the exact VC dimension.
        - ``"thresholds"`` has the functions that are 1 where x > t, and both constants.
        - ``"intervals"`` has the unions of at most k intervals as model k, up to ``max_k`` (all).
        - ``"polynomials"`` has the signs of polynomials of degree at most k, up to ``max_k`` (10).
        - ``"histograms"`` has the labellings of k equal bins of a ``range``, up to ``max_k`` (10). With ``dyadic``,
          model k has 2ᵏ bins.
        - ``"boxes"`` and ``"halfplanes"`` have the axis-parallel boxes and the halfplanes of the plane.
        - ``"trees"`` has the decision trees with at most k leaves, up to ``max_depth`` (2). With ``bins``, each feature
          is cut only at its quantiles.
        - ``"prunings"`` has the subtrees with at most k leaves of one tree, which is grown to ``max_leaves`` (64). With
          ``lookahead``, its growth looks one split ahead.
        - ``"finite_sets"`` has all finite sets.
    **options
        The options of the family, which are the same in the config. Every family also takes ``work_limit`` (10¹²), the
        number of steps above which a call of its solver is refused.

    Returns
    -------
    Family
        A family to pass to ``rb.check``, ``rb.erm`` and the other functions. ``maximize(X, w)`` gives each model's
        maximum of Σ wᵢ f(xᵢ), and ``bind(X, y)`` fixes a class that depends on data.

    Examples
    --------
    >>> import riskbounds as rb
    >>> intervals = rb.family("intervals", max_k=2)
    >>> intervals
    <family intervals(max_k=2)>
    >>> intervals.maximize([1, 2, 3], [2.0, -5.0, 1.0])
    array([2., 3.])
    """
    if not isinstance(name, str) or name not in FAMILIES:
        raise Refused(["name"], name, f"unknown family; {choices(name, FAMILIES)}")
    try:
        cls = FAMILIES[name] or getattr(import_module(f"{__name__}.{name}"), name.title().replace("_", ""))
        return cls(**options)
    except ValidationError as error:
        raise refusal(error) from None


def from_config(given: object) -> Family:
    """From a name, or a mapping of ``name`` and options."""
    name, options = named(given)
    return family(name, **options)
