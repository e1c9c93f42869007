"""Imports run one way, and the public names are the documented ones."""

from graphlib import TopologicalSorter

import riskbounds as rb
from riskbounds.stages.planning.code import direct_imports

from project import ROOT

LAYERS = """
recheck support formulas tables families populations samples statistics selection verdicts lecture atlas hunts proofs
stages.storage reporting tables.classifier tables.commands api stages api.cli
""".split()  # noqa: SIM905


def imports():
    """For each module, those of the package that it imports, also inside functions and under TYPE_CHECKING."""
    package, found = ROOT / "src/riskbounds", {}
    for path in set(package.rglob("*.py")) - {package / "__init__.py"}:
        module = ".".join(path.relative_to(package).with_suffix("").parts).removesuffix(".__init__")
        names = direct_imports(f"riskbounds.{module}")
        found[module] = [name.removeprefix("riskbounds.") for name in names if name.startswith("riskbounds.")]
    return found


def layer(module):
    return LAYERS.index(max((name for name in LAYERS if f"{module}.".startswith(f"{name}.")), key=len))


def test_a_module_imports_only_from_its_own_layer_and_those_before():
    assert [
        (module, name) for module, names in imports().items() for name in names if layer(name) > layer(module)
    ] == []


def test_no_files_import_each_other_in_a_circle():
    assert len(list(TopologicalSorter(imports()).static_order())) > 200


def test_every_public_name_is_in_the_reference():
    manual = (ROOT / "docs/api.md").read_text()
    assert [name for name in rb.__all__ if f"`rb.{name}" not in manual or not getattr(rb, name).__doc__] == []
