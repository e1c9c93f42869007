"""A function is the same only if its code, its closure and the globals that it reads are."""

import copy
import functools
import importlib
import pickle
import random
import subprocess
import sys
import threading

import numpy as np
import pytest

from riskbounds.support.fingerprints import fingerprint, pickled

HELPERS = """
import dataclasses, functools
import numpy as np
@dataclasses.dataclass
class Scale:
    factor: int = {factor}
@functools.cache
def cached(): return {cached}
NAMES = {{"a", "b", "c", "d"}}
def width(n): return Scale().factor * cached() * np.sqrt(n) * len(NAMES) * ("a" in {{"a", "x", "y"}})
"""


@pytest.fixture
def helpers(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def write(above="", factor=2, cached=1):
        (tmp_path / "helpers_of_a_user.py").write_text(above + HELPERS.format(factor=factor, cached=cached))
        sys.modules.pop("helpers_of_a_user", None)
        return importlib.import_module("helpers_of_a_user")

    yield write
    del sys.modules["helpers_of_a_user"]


def imports_it_itself():
    import helpers_of_a_user

    return helpers_of_a_user.width(1)


@pytest.mark.parametrize(
    "reach",
    [
        lambda module: module.width,
        lambda module: lambda: module.width(4),
        lambda module: functools.partial(module.width, 4),
        lambda module: imports_it_itself,
    ],
)
def test_an_edit_to_a_helper_changes_the_digest_and_a_comment_does_not(helpers, reach):
    edits = [{}, {"above": "# a comment\n"}, {"factor": 3}, {"cached": 5}]
    first, commented, *others = (fingerprint(reach(helpers(**edit))).digest for edit in edits)
    assert first and first == commented and len({first, *others}) == 3


def test_the_digest_is_the_same_in_another_process(helpers, tmp_path):
    helpers()
    code = "import helpers_of_a_user as h, riskbounds.support.fingerprints as f; print(f.fingerprint(h.width).digest)"
    seen = {subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) for _ in range(2)}
    assert len(seen) == 1 and "None" not in seen.pop()


def test_a_pickle_needs_no_module_of_the_user(helpers):
    module = helpers()
    stored = pickled(module.Scale)
    helpers(factor=7)
    assert b"factor" in stored and pickle.loads(stored)().factor == 2


def test_generators_are_found_beyond_what_cannot_be_pickled():
    held = [threading.Lock(), np.random.default_rng(0), np.random.RandomState(0), random.Random(0)]
    found = fingerprint(lambda: held)
    assert found.digest is None and len(found.generators) == 3


NOTEBOOK_CELLS = {
    "a function": "def width(n): return 3 / n",
    "a function in a function": "def width(n): return sum(map(lambda i: 3 / i, range(1, n)))",
    "a class": "class Width:\n    def __call__(self, n):\n        self.last = n\n        return 3 / n\nwidth = Width()",
    "a class in a function": "def width(n):\n    class C:\n        a = 2\n        b = 3\n    return C.b / n",
    "an abstract class": "import abc\nclass Base(abc.ABC):\n    c: int = 3\ndef width(n): return Base.c / n",
    "an enumeration": "import enum\nclass Level(enum.Enum):\n    LOW = 3\ndef width(n): return Level.LOW.value / n",
    "a named tuple": "import typing\nclass Pair(typing.NamedTuple):\n    c: int = 3\ndef width(n): return Pair().c / n",
    "a type variable": "import typing\nT = typing.TypeVar('T')\ndef width(n: T) -> T: return 3 / n",
}


def run_cell(source, number=1, blank_lines=0):
    """The `width` that a notebook's cell defines. Each run of a cell has a file name of its own."""
    namespace = {"__name__": "__main__"}
    exec(compile("\n" * blank_lines + source, f"<cell {number}>", "exec"), namespace)
    return namespace["width"]


def digest_of(given):
    """In a list, so that no remembered fingerprint is taken."""
    return fingerprint([given]).digest


@pytest.mark.parametrize("source", NOTEBOOK_CELLS.values(), ids=NOTEBOOK_CELLS)
def test_what_a_cell_says_counts_and_not_where_it_stands(source):
    places = enumerate([0, 0, 1, 2, 300])
    (digest,) = {digest_of(run_cell(source, number, blank_lines)) for number, blank_lines in places}
    edited = digest_of(run_cell(source.replace("3", "4")))
    assert digest and edited and edited != digest


def test_what_python_caches_in_a_class_does_not_count():
    kind = run_cell("class width:\n    c: int = 3")
    before = digest_of(kind)
    copy.copy(kind())
    assert kind.__annotations__ == {"c": int}
    assert digest_of(kind) == before


def test_the_annotations_of_a_class_count():
    assert digest_of(run_cell("class width:\n    c: int")) != digest_of(run_cell("class width:\n    d: int"))


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated at once")
@pytest.mark.parametrize(
    "source",
    [
        "def width(n: OnlyForTypeCheckers, *, c=3): return c / n if n > 1 else width(2)",
        "class Width:\n    c: OnlyForTypeCheckers = 3\ndef width(n): return Width.c / 2",
    ],
)
def test_an_annotation_may_name_what_is_not_defined(source):
    width = run_cell(source)
    assert digest_of(width) not in (None, digest_of(run_cell(source.replace("3", "4"))))
    assert pickle.loads(pickled(width))(1) == 1.5
