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
    """The family called ``name``, with the same options as in the config.

    >>> family("intervals", max_k=2).maximize([1, 2, 3], [2.0, -5.0, 1.0])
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
