"""Families of models, by name. Each is imported on first use, since most bring compiled kernels."""

from importlib import import_module
from typing import Any

from pydantic import ValidationError

from riskbounds.families.base import Family
from riskbounds.options import Refused, choices, refusal

_CLASSES = {"intervals": "intervals.Intervals"}


def family(name: str, /, **options: Any) -> Family:
    """The family called ``name``, with the same options as in the config.

    >>> family("intervals", max_k=2).maximize([1, 2, 3], [2.0, -5.0, 1.0])
    array([2., 3.])
    """
    if not isinstance(name, str) or name not in _CLASSES:
        raise Refused(["name"], name, f"unknown family; {choices(name, _CLASSES)}")
    module, _, title = _CLASSES[name].rpartition(".")
    try:
        return getattr(import_module(f"{__name__}.{module}"), title)(**options)
    except ValidationError as error:
        raise refusal(error) from None
