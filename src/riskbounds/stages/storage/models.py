"""A family as plain data, and how a job rebuilds it."""

from importlib import import_module
from typing import Any

import numpy as np

from riskbounds import families
from riskbounds.families.base import Family
from riskbounds.families.finite import Finite, Variable
from riskbounds.stages.storage import store


def family_recipe(family: Family) -> dict[str, Any]:
    """Plain data. A loss of the user's stands by its module and its name."""
    if isinstance(family, Variable):
        return {"name": None, "options": {}}
    options = family.model_dump(exclude_defaults=True)
    if isinstance(family, Finite) and callable(family.loss):
        return {"name": family.name, "options": options | {"loss": function_recipe(family.loss)}}
    return {"name": family.name, "options": options}


def family_modules(family: Family) -> list[str]:
    """Those that a job imports by name to rebuild it."""
    own_loss = isinstance(family, Finite) and callable(family.loss)
    return [type(family).__module__, *([family.loss.__module__] if own_loss else [])]  # type: ignore[attr-defined]


def function_recipe(function: Any) -> list[str]:
    """Its module, and the name that it has there."""
    named = vars(import_module(function.__module__)).items()
    return [function.__module__, next(name for name, one in named if one is function)]


def load_function(module: str, name: str) -> Any:
    return getattr(import_module(module), name)


def load_family(recipe: dict[str, Any]) -> Family:
    """The class as it was bound, if it had to be. The work limit was applied when the config was read."""
    if recipe["name"] is None:
        return Variable()
    options = recipe["options"]
    if recipe["name"] == Finite.name and isinstance(options.get("loss"), list):
        options = options | {"loss": load_function(*options["loss"])}
    family = families.family(recipe["name"], **options, work_limit=np.inf)
    return family.thaw(list(store.read(recipe["bound"], "bind", ["part"])["part"])) if "bound" in recipe else family
