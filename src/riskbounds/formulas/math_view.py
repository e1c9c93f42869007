"""Give a user's function its own view of ``math``, in which ``math.log`` is as good as ``np.log``.

Nothing is patched. The function is copied, and the copy finds a stand-in wherever the original finds ``math`` or one
of its functions: among its globals, in its closure and defaults, or by an import. The same goes for the helpers that
it reaches, through the user's modules, classes, objects and small containers. What does not lead to ``math`` is never
copied, and a copy shares all its state with the original.
"""

import builtins
import dis
import math
from abc import ABCMeta
from collections import UserDict, UserList
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache, partial
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple, TypeVar

from riskbounds.formulas.math_functions import MATH, STAND_INS
from riskbounds.support.user_files import is_users, is_users_module

T = TypeVar("T")

_LARGEST_CONTAINER = 256
"""A longer one holds data, and is not searched for functions."""
_ATOMS = {bool, int, float, str, type(None)}


def with_exact_math(function: T) -> T:
    """The function itself if it does not use ``math``, and else a copy for one run of a claim."""
    return _Views().of(function)


class _Code(NamedTuple):
    """What a function's code does, with that of the functions that it defines."""

    globals_read: frozenset[str]
    imports: bool
    assigns_globals: bool


@lru_cache(maxsize=1024)
def _described(code: CodeType) -> _Code:
    """Read it off the bytecode."""
    steps = list(dis.get_instructions(code))
    inner = [_described(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    names = frozenset(step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    operations = {step.opname for step in steps}
    return _Code(
        names.union(*(nested.globals_read for nested in inner)),
        "IMPORT_NAME" in operations or any(nested.imports for nested in inner),
        bool(operations & {"STORE_GLOBAL", "DELETE_GLOBAL"}) or any(nested.assigns_globals for nested in inner),
    )


def _sees_its_globals_anew(function: FunctionType) -> bool:
    """One that assigns a global keeps its namespace, since its copy's assignment would be lost."""
    code = function.__code__
    return is_users(code.co_filename) and not _described(code).assigns_globals


def _is_users_class(kind: type) -> bool:
    """Only a plain class can be given a subclass without harm."""
    return type(kind).__name__ in ("type", "ABCMeta") and is_users_module(kind.__module__)


def _attributes(kind: type) -> dict[str, Any]:
    """Those that the user has defined in a class or in its bases."""
    bases = filter(_is_users_class, reversed(kind.__mro__))
    return {name: value for base in bases for name, value in vars(base).items()}


def _cells(function: FunctionType) -> dict[int, Any]:
    """What its closure holds, by place. The class that ``super()`` reads must stay as it is."""
    contents = {}
    for place, name in enumerate(function.__code__.co_freevars):
        with suppress(ValueError):  # the cell is empty
            if name != "__class__":
                contents[place] = function.__closure__[place].cell_contents  # type: ignore[index]
    return contents


def _parts(value: Any) -> Iterable[Any]:
    """What a claim can get out of it, and could be given a view of."""
    kind = type(value)
    if kind is FunctionType:
        parts = [*_cells(value).values(), value.__defaults__, value.__kwdefaults__]
        if _sees_its_globals_anew(value):
            code = _described(value.__code__)
            parts += [value.__globals__.get(name) for name in code.globals_read]
            if code.imports:
                parts.append(math)
        return parts
    if kind in (list, dict, tuple) or (isinstance(value, tuple) and hasattr(kind, "_make")):
        if len(value) > _LARGEST_CONTAINER:
            return ()
        return value.values() if kind is dict else value
    if kind is ModuleType:
        return vars(value).values() if is_users_module(value.__name__) else ()
    if kind is MethodType:
        return value.__func__, value.__self__
    if kind is partial:
        return value.func, value.args, value.keywords
    if kind in (staticmethod, classmethod) or hasattr(kind, "cache_info"):
        return [value.__wrapped__]
    if kind is property:
        return [value.fget]
    if isinstance(value, type):
        return _attributes(value).values() if _is_users_class(value) else ()
    if _is_users_class(kind) and kind.__base__ and _has_only_a_dictionary(kind):
        return kind, *vars(value).values()
    return ()


def _has_only_a_dictionary(kind: Any) -> bool:
    """Whether its objects keep all their state in ``__dict__``."""
    return (
        kind.__new__ is object.__new__
        and not any(vars(base).get("__slots__") for base in kind.__mro__)
        and bool(kind.__dictoffset__)
    )


class _Views:
    """Each thing has one view for as long as this lives."""

    def __init__(self) -> None:
        self._views: dict[int, tuple[Any, Any]] = {}
        """By the identity of the original, which is kept alive beside its view."""

    def of(self, given: T) -> T:
        """Its view, or the thing itself if nothing in it leads to ``math``."""
        if type(given) in _ATOMS:
            return given
        if id(given) not in self._views:
            self._views[id(given)] = given, given  # for a circle of references
            if _leads_to_math(given):
                self._keep(given, self._made(given))
        return self._views[id(given)][1]

    def _keep(self, original: Any, view: Any) -> None:
        """Note the view of the original. A view is its own view."""
        self._views[id(original)] = original, view
        self._views[id(view)] = view, view

    def _made(self, original: Any) -> Any:
        """A new view, in the way that suits the type of the original."""
        kind = type(original)
        if original is math:
            return MATH
        if kind is BuiltinFunctionType:
            return STAND_INS[original]
        if kind is FunctionType:
            return self._function(original)
        if isinstance(original, tuple):
            return getattr(kind, "_make", tuple)(map(self.of, original))
        if kind in (list, dict):
            return (_List if kind is list else _Dictionary).over(original, self.of)
        if kind is ModuleType:
            return _Module(original, self.of)
        if kind is MethodType:
            return MethodType(self.of(original.__func__), self.of(original.__self__))
        if kind is partial:
            return partial(self.of(original.func), *self.of(original.args), **self.of(original.keywords))
        if kind in (staticmethod, classmethod):
            return kind(self.of(original.__wrapped__))
        if kind is property:
            return original.getter(self.of(original.fget))
        if hasattr(kind, "cache_info"):  # the original's cache holds plain floats
            return lru_cache(**original.cache_parameters())(self.of(original.__wrapped__))
        if isinstance(original, type):
            return self._class(original)
        return self._object(original)

    def _function(self, function: FunctionType) -> "_Function":
        """A copy with the same code, which sees views of its globals, its closure and its defaults."""
        namespace = _Globals(function.__globals__, self.of) if _sees_its_globals_anew(function) else None
        cells = list(function.__closure__ or ())
        changing = {place: value for place, value in _cells(function).items() if _leads_to_math(value)}
        for place in changing:
            cells[place] = CellType()
        copy = FunctionType(function.__code__, namespace or function.__globals__, function.__name__, None, tuple(cells))
        view = _Function(function, copy)
        self._keep(function, view)  # its closure may hold itself
        for place, value in changing.items():
            cells[place].cell_contents = self.of(value)
        copy.__defaults__ = self.of(function.__defaults__)
        copy.__kwdefaults__ = {name: self.of(value) for name, value in (function.__kwdefaults__ or {}).items()} or None
        for name in ("__dict__", "__qualname__", "__module__", "__doc__"):
            setattr(copy, name, getattr(function, name))
        return view

    def _class(self, kind: type) -> type:
        """A subclass, with views in the place of the attributes that lead to ``math``."""
        changing = {name: self.of(value) for name, value in _attributes(kind).items() if _leads_to_math(value)}
        return _subclass(kind, kind, changing)

    def _object(self, original: Any) -> Any:
        """An object of a subclass, with the same ``__dict__``."""
        view = self.of
        kind: Any = view(type(original))

        def attribute(twin: Any, name: str) -> Any:
            value = kind.__getattribute__(twin, name)
            return view(value) if name in vars(original) else value

        attributes: dict[str, Any] = {"__getattribute__": attribute}
        if type(original).__eq__ is object.__eq__:  # type: ignore[comparison-overlap]
            attributes["__eq__"] = lambda twin, other: other is original or other is twin
            attributes["__hash__"] = lambda _: hash(original)
        twin: Any = object.__new__(_subclass(kind, type(original), attributes))
        object.__setattr__(twin, "__dict__", vars(original))
        return twin


class _Function:
    """It runs the copy, and is otherwise the original: also as the key of a dictionary, and in a fingerprint."""

    def __init__(self, original: FunctionType, copy: FunctionType) -> None:
        vars(self).update(__wrapped__=original, _copy=copy, __doc__=original.__doc__, __module__=original.__module__)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._copy(*arguments, **options)

    def __get__(self, owner: Any, _: Any = None) -> Any:
        return self if owner is None else MethodType(self, owner)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.__wrapped__, name, value)

    def __eq__(self, other: object) -> bool:
        return (other.__wrapped__ if isinstance(other, _Function) else other) is self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __reduce__(self) -> Any:
        return _itself, (self.__wrapped__,)


class _Class(ABCMeta):
    """The view of a class answers for the original, and passes assignments on to it."""

    _original: type

    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, cls._original)

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in ("__abstractmethods__", "_abc_impl"):
            super().__setattr__(name, value)
        else:
            setattr(cls._original, name, value)

    def __eq__(cls, other: object) -> bool:
        return (other._original if isinstance(other, _Class) else other) is cls._original

    def __hash__(cls) -> int:
        return hash(cls._original)


def _subclass(base: type, original: type, attributes: dict[str, Any]) -> type:
    """Its objects report the original as their class, so that equal dataclasses stay equal."""
    names = {"__module__": original.__module__, "__qualname__": original.__qualname__, "__hash__": original.__hash__}
    identity = {"_original": original, "__class__": property(lambda _: original)}
    return _Class(original.__name__, (base,), names | identity | attributes)


def _leads_to_math(start: Any) -> bool:
    """Whether ``math``, or one of its functions that has a stand-in, can be reached from it."""
    pending, seen = [start], {}
    while pending:
        value = pending.pop()
        if type(value) in _ATOMS or id(value) in seen:
            continue
        if value is math or (type(value) is BuiltinFunctionType and value in STAND_INS):
            return True
        seen[id(value)] = value
        pending += _parts(value)
    return False


class _Globals(dict[str, Any]):
    """Python asks it for each global as that is read, so it never falls behind the user's namespace."""

    def __init__(self, namespace: dict[str, Any], view: Callable[[Any], Any]) -> None:
        self._namespace = namespace
        self._view = view
        fallback = _Builtins(vars(builtins), __import__=self._import)
        fallback.namespace = self
        super().__init__(__name__=namespace.get("__name__"), __builtins__=fallback)

    def __missing__(self, name: str) -> Any:
        return self._view(self._namespace[name])

    def __contains__(self, name: object) -> bool:
        return name in self._namespace

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self._namespace else default

    def _import(self, name: str, _: Any = None, *arguments: Any, **options: Any) -> Any:
        """An ``import`` inside the function gives a view too."""
        return self._view(builtins.__import__(name, self._namespace, *arguments, **options))


class _Builtins(dict[str, Any]):
    """The body of a class asks no subclass of dict for a global, but it does ask one for a builtin."""

    namespace: _Globals

    def __missing__(self, name: str) -> Any:
        return self.namespace[name]


class _Module:
    """A user's module. What is read from it is a view, and what is assigned goes to the module."""

    def __init__(self, module: ModuleType, view: Callable[[Any], Any]) -> None:
        vars(self).update(_module=module, _view=view)

    def __getattr__(self, name: str) -> Any:
        return self._view(getattr(self._module, name))

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._module, name, value)

    def __reduce__(self) -> Any:
        return _itself, (self._module,)


class _Container:
    """What is put into it goes into the original, and what is taken out is a view."""

    data: Any
    _view: Callable[[Any], Any] = staticmethod(lambda item: item)

    @classmethod
    def over(cls, container: Any, view: Callable[[Any], Any]) -> Any:
        """The view of this container. ``view`` gives that of an item."""
        made = cls()
        made.data, made._view = container, view
        return made

    def __getitem__(self, key: Any) -> Any:
        return self._view(self.data[key])

    def __reduce__(self) -> Any:
        return _itself, (self.data,)


class _Dictionary(_Container, UserDict[Any, Any]):
    pass


class _List(_Container, UserList[Any]):
    pass


def _itself(value: T) -> T:
    """A view is pickled as a call of this on its original."""
    return value
