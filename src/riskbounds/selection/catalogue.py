"""The rules, by name."""

from riskbounds.selection import bounds, calibrated, label_changes, resampling
from riskbounds.selection.base import Rule
from riskbounds.support.options import named, require
from riskbounds.support.user_files import Catalogue

_OWN = {
    one.name: one
    for module in (bounds, resampling, label_changes, calibrated)
    for one in vars(module).values()
    if isinstance(one, Rule)
}
RULES = Catalogue(_OWN, lambda one: isinstance(one, Rule))


def as_rule(given: object) -> Rule:
    """From a name, or a mapping of ``name`` and options."""
    name, options = named(given)
    require(["name"], [name], RULES, "rule")
    return RULES[name].with_options(options)
