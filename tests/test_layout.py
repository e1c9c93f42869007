"""Imports run one way, and the public names are the documented ones."""

import riskbounds as rb
from riskbounds.stages.planning.code import direct_imports

from project import ROOT

LAYERS = """
arrays lazy options ranges parallel files spreadsheet datasets sources user_files fingerprints seeds progress work
tracking arithmetic tables families populations statistics selection engine atlas claims hunts search storage
reporting prompt stages tabular cli
""".split()  # noqa: SIM905


def test_a_module_imports_only_from_its_own_layer_and_those_before():
    package, upward = ROOT / "src/riskbounds", []
    for path in set(package.rglob("*.py")) - {package / "__init__.py"}:
        parts = path.relative_to(package).with_suffix("").parts
        for name in direct_imports(".".join(["riskbounds", *parts]).removesuffix(".__init__")):
            if name.startswith("riskbounds.") and LAYERS.index(name.split(".")[1]) > LAYERS.index(parts[0]):
                upward.append((path.name, name))
    assert upward == []


def test_every_public_name_is_in_the_reference():
    manual = (ROOT / "docs/api.md").read_text()
    assert [name for name in rb.__all__ if f"`rb.{name}" not in manual or not getattr(rb, name).__doc__] == []
