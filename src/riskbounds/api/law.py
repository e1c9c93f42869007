"""``rb.law``, and a law from whatever stands for one."""

from copy import copy
from functools import cache
from typing import Any

from pydantic import ValidationError

from riskbounds.populations.base import Law
from riskbounds.populations.config import parse_population
from riskbounds.populations.maker import Maker
from riskbounds.support.options import Refused, choices, refusal
from riskbounds.support.sources import project


def law(kind: str, /, name: str | None = None, **options: Any) -> Law:
    """A law of this kind, with the same keys as a population in the config. Its ``name`` enters the seeds of a check.

    >>> law("line", pieces=5, noise=0.1)
    <law 'line' on [0, 1], with Bayes risk 0.1>
    """
    try:
        new_law = parse_population(options | {"kind": kind}).law()
    except ValidationError as error:
        raise refusal(error) from None
    new_law.name = kind if name is None else str(name)
    return new_law


def as_law(given: Any) -> Law:
    """From a law, its mapping, a function under ``rb.population``, or a name from the default config."""
    if isinstance(given, Law):
        return given
    if isinstance(given, Maker):
        return given()
    if isinstance(given, dict):
        options = dict(given)
        return law(options.pop("kind", None), **options)
    if not isinstance(given, str):
        raise Refused(["population"], given, "must come from rb.law, or be a mapping with the key kind")
    named = default_populations()
    if given not in named:
        raise Refused(["population"], given, f"unknown population; {choices(given, named)}")
    return as_law(named[given] | {"name": given})


@cache
def default_populations() -> dict[str, Any]:
    """The populations of the default config, by name."""
    import yaml

    return copy(yaml.safe_load((project() / "config/config.yaml").read_bytes())["populations"])
