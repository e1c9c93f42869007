"""A user's function together with its closure and the globals that it reads: as a digest, and as bytes.

cloudpickle goes through all of these. It would record only the name of what an importable module defines, so the
users' own modules are registered with it for as long as it runs.
"""

import dis
import hashlib
import inspect
import io
import pickle
import random
import sys
import threading
from collections.abc import Hashable
from copy import copy
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple, TypeVar

import cloudpickle
import numpy as np

from riskbounds.support.user_files import is_users_module

_REGISTRY = threading.RLock()
_FIRST_LINE = "__firstlineno__"
_BOOKKEEPING = {_FIRST_LINE, "__static_attributes__", "__slotnames__", "__annotations_cache__", "__classdictcell__"}
"""What Python itself writes into a class: its line, and what it derives from the rest, in part on first use."""


class Fingerprint(NamedTuple):
    digest: str | None
    """The same in every process. None if something that it refers to cannot be pickled, so that nothing is reused."""
    generators: list[Any]
    """The random generators that it can reach."""
    names: set[str]
    """Of the functions that it can reach, and of the globals and attributes in the user's code among those."""


_REMEMBERED: dict[Hashable, Fingerprint] = {}
_MOST_REMEMBERED = 256


def fingerprint(given: object) -> Fingerprint:
    """That of a function which reaches only constants, libraries and other such functions is computed once."""
    try:
        state = _constant_state(given, depth=8)
    except (_MayChange, ValueError):  # a cell of a closure may be empty
        return _computed(given)
    if (found := _REMEMBERED.get(state)) is None:
        if len(_REMEMBERED) >= _MOST_REMEMBERED:
            _REMEMBERED.clear()
        found = _REMEMBERED[state] = _computed(given)
    return found


class _MayChange(Exception):
    pass


def _constant_state(one: Any, depth: int) -> Hashable:
    """Equal only for things that compute the same."""
    if one is None or (kind := type(one)) in (bool, int, float, str):
        return repr(one)
    if kind is np.ufunc or (kind is ModuleType and not _users_module(one.__name__)):
        return one
    if kind is tuple and depth:
        return tuple([_constant_state(part, depth - 1) for part in one])
    if kind is not FunctionType or not depth or one.__dict__ or one.__kwdefaults__:
        raise _MayChange
    if any(map(_users_module, sys.modules.keys() & (names := _names(one.__code__)))):
        raise _MayChange
    read = [(name, one.__globals__[name]) for name in names if name in one.__globals__]
    closure = [cell.cell_contents for cell in one.__closure__ or ()]
    return one.__code__, _constant_state((one.__name__, one.__defaults__, *closure, *read), depth)


@lru_cache(maxsize=_MOST_REMEMBERED)
def _names(code: CodeType) -> tuple[str, ...]:
    """Of the globals, attributes and imports in it, and in the functions that it defines."""
    inner = (name for one in code.co_consts if isinstance(one, CodeType) for name in _names(one))
    return tuple(sorted({*code.co_names, *inner}))


def _computed(given: object) -> Fingerprint:
    pickler = _Digesting()
    try:
        pickler.dump(given)
    except Exception:  # a user's __reduce__ may raise anything
        pickler.complete = False
    return Fingerprint(pickler.hash.hexdigest() if pickler.complete else None, pickler.generators, pickler.names)


def pickled(given: object) -> bytes:
    """For ``pickle.loads`` in a process that cannot import the user's modules. Raises if it cannot be pickled."""
    _ByValue(file := io.BytesIO()).dump(given)
    return file.getvalue()


def _users_module(name: object) -> ModuleType | None:
    return sys.modules[str(name)] if is_users_module(name) else None


def _cached(function: Any, options: dict[str, Any]) -> Any:
    return lru_cache(**options)(function)


def _annotations(owner: Any) -> dict[str, Any]:
    """Of a function or a class. From Python 3.14 they may name what is not defined, and are then given as text."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format, get_annotations

        try:
            return get_annotations(owner)
        except NameError:
            return get_annotations(owner, format=Format.STRING)
    return inspect.get_annotations(owner)


def _with_settled_annotations(function: Any) -> FunctionType:
    """A copy of a function, whose annotations need not be evaluated."""
    twin = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    for name in ("__name__", "__qualname__", "__module__", "__doc__", "__defaults__", "__kwdefaults__", "__dict__"):
        setattr(twin, name, getattr(function, name))
    twin.__annotations__ = _annotations(function)
    return twin


class _ByValue(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, one: Any) -> Any:
        if hasattr(type(one), "cache_info"):  # functools.cache pickles only a name
            return _cached, (one.__wrapped__, one.cache_parameters())
        if not isinstance(one, ModuleType | FunctionType | type):
            return NotImplemented
        module = _users_module(one.__name__ if isinstance(one, ModuleType) else one.__module__)
        with _REGISTRY:
            if unregistered := module and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
            try:
                reduce = self.dispatch_table[ModuleType] if isinstance(one, ModuleType) else super().reducer_override
                return reduce(one)
            except NameError:  # cloudpickle has evaluated a function's annotations
                return reduce(_with_settled_annotations(one))
            finally:
                if unregistered:
                    cloudpickle.unregister_pickle_by_value(module)


def _without_cached_properties(one: Any) -> Any:
    """One of our laws or families is the same before and after it was used."""
    kind = type(one)
    if not kind.__module__.startswith("riskbounds.") or hasattr(kind, "_fingerprint"):
        return one
    cached = [
        name for name in getattr(one, "__dict__", ()) if type(getattr(kind, name, 0)).__name__ == "cached_property"
    ]
    bare = copy(one) if cached else one
    for name in cached:
        del vars(bare)[name]
    return bare


def _class_content(kind: type, reduced: tuple[Any, ...]) -> tuple[Any, ...]:
    """What cloudpickle keeps of a class, without the random name that it gives and without Python's bookkeeping."""
    _, arguments, *state = reduced
    if not state:  # a built-in type, such as that of None
        return arguments
    skeleton = [part for part in arguments if not isinstance(part, str)]
    attributes, _ = state[0]
    written = {name: value for name, value in attributes.items() if name not in _BOOKKEEPING}
    written["__annotations__"] = _annotations(kind)
    return skeleton, sorted(written.items())


def _class_body(code: CodeType) -> list[tuple[str, Any]]:
    """The instructions of a class statement, without the one that loads its line number (from Python 3.13)."""
    instructions = [one for one in dis.get_instructions(code) if one.opname != "EXTENDED_ARG"]
    steps = []
    for instruction, following in pairwise(instructions):
        if following.argval != _FIRST_LINE:
            steps.append((instruction.opname, instruction.argval))
    return steps


class _Digesting(_ByValue):
    """Its stream is never loaded. It leaves out what differs between processes, and goes on past what has no pickle."""

    def __init__(self) -> None:
        self.hash, self.complete, self.generators, self.names = hashlib.sha256(), True, list[Any](), set[str]()
        super().__init__(SimpleNamespace(write=self.hash.update))

    def persistent_id(self, one: Any) -> Any:
        """Neither the order of a set counts, nor whether equal strings are one object."""
        if type(one) is str:
            return one.encode(errors="surrogatepass")
        return [type(one), *sorted(one, key=repr)] if type(one) in (set, frozenset) else None

    def reducer_override(self, one: Any) -> Any:
        if isinstance(one, random.Random | np.random.BitGenerator):
            self.generators.append(one)
        if callable(one):
            self.names.add(str(getattr(one, "__name__", "")))
        if isinstance(one, CodeType):
            self.names.update(one.co_names)
            imported = filter(None, map(_users_module, one.co_names))
            return tuple, (), (self._without_position(one), *imported)
        if isinstance(one, TypeVar):  # cloudpickle gives each a random name
            return tuple, (), (one.__name__,)
        if (reduced := super().reducer_override(one)) is not NotImplemented:
            if isinstance(one, type):
                return tuple, (), _class_content(one, reduced)
            return reduced
        one = _without_cached_properties(one)
        if isinstance(one, FunctionType | type) or type(one) in self.dispatch_table:
            return NotImplemented
        try:
            if hasattr(type(one), "_fingerprint"):  # one of ours says what identifies it
                return tuple, (), one._fingerprint()
            return one.__reduce_ex__(pickle.HIGHEST_PROTOCOL)
        except Exception:
            self.complete = False
            return tuple, ()

    def _without_position(self, code: CodeType) -> Any:
        """What code does, whatever the file, the notebook's cell or the line in which it stands."""
        is_class_body = not code.co_flags & inspect.CO_NEWLOCALS
        if is_class_body and _FIRST_LINE in code.co_names:
            return _class_body(code), code.co_exceptiontable
        placeless = code.replace(co_filename="", co_firstlineno=1, co_linetable=b"")
        return self.dispatch_table[CodeType](placeless)
