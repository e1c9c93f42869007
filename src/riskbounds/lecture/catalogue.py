"""Every claim, in the order of the lecture. Those of the atlas are found by name too."""

from importlib import import_module

from riskbounds.lecture import certificates, concentration, deviation, lower_bound, oracle, pac
from riskbounds.support.user_files import Catalogue
from riskbounds.verdicts.claim import Claim


def _is_claim(one: object) -> bool:
    return isinstance(one, Claim) and not one.is_version


_OWN = {
    one.name: one
    for module in (pac, lower_bound, concentration, deviation, oracle, certificates)
    for one in vars(module).values()
    if _is_claim(one)
}


def _atlas() -> dict[str, Claim]:
    atlas = import_module("riskbounds.atlas")
    return {name: getattr(atlas, name) for name in atlas.__all__}


CLAIMS = Catalogue(_OWN, _is_claim, _atlas)
