"""``rb.claim``: a function from a cell to the inequalities that a statement asserts there.

Its ordinary arguments are the statement's free variables, for which it must hold at every value. Its
keyword-only arguments are the statement's constants, and a control is a call with other values for them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from inspect import Parameter, Signature, cleandoc, signature
from math import isfinite
from typing import Any, NamedTuple, get_origin

from pydantic import TypeAdapter, ValidationError

from riskbounds.formulas.math_view import with_exact_math
from riskbounds.formulas.quantity import Comparison, Event, Quantity
from riskbounds.formulas.user_floats import fraction_meant
from riskbounds.support.options import Refused, refusal, require
from riskbounds.support.ranges import Range, from_pair, is_range
from riskbounds.support.user_files import place
from riskbounds.verdicts import UNNAMED
from riskbounds.verdicts.needs import Needs

Inequalities = Iterable[Comparison]
_UNSTATED = r"\mathrm{left} \leq \mathrm{right}"
SETTINGS = ("classification", "variable", "losses", "regression")


class Misuse(ValueError):
    """A claim returns what is no inequality."""


class Along(NamedTuple):
    """A free variable, and the range along which one verdict is to cover it."""

    name: str
    span: Range
    asked: bool
    """Whether all of the range was asked for. Of a claim's own ``along``, only what can be resolved is."""


@dataclass(frozen=True, eq=False, repr=False)
class Claim:
    """A function from a cell to inequalities, with what is known of its source and of how to show it."""

    function: Callable[..., Any]
    source: str
    statement: str
    """As LaTeX that Matplotlib can set."""
    also: tuple[str, ...]
    """Further lines of the statement, for which the figure has no room."""
    left: str
    """What the left side is, for an axis."""
    right: str
    """What the right side is, for a legend. Empty if it is just the bound."""
    whole_list: bool
    """Whether it speaks of the list of models, and not of one."""
    example: str | None
    """The one example that it speaks of, if it is not general."""
    proved: bool
    """Whether a violation fails the run."""
    on: str | None = None
    """The one setting that it speaks of, if it is not general."""
    everywhere: bool = True
    """Whether the workflow judges it on every experiment, and not only in its own checks."""
    along: Along | None = None
    """How it is judged where no free variable is given."""
    needs: Needs = field(default_factory=Needs)
    is_version: bool = False
    """Whether it is another claim as printed somewhere."""
    errata: dict[str, Claim] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """The name of its function."""
        return self.function.__name__

    @property
    def caption(self) -> str:
        """The function's docstring, on one line."""
        return " ".join(cleandoc(self.function.__doc__ or "").split())

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Those of the function, after the cell."""
        return dict(list(signature(self.function, eval_str=True).parameters.items())[1:])

    @property
    def free_variables(self) -> dict[str, Any]:
        """Their names and types."""
        return self._types(Parameter.POSITIONAL_OR_KEYWORD)

    @property
    def constants(self) -> dict[str, Any]:
        """The names and types of its parameters that can be given only by keyword."""
        return self._types(Parameter.KEYWORD_ONLY)

    def _types(self, kind: Any) -> dict[str, Any]:
        """Of the parameters of this kind. One without an annotation is a float."""
        asked = (parameter for parameter in self.parameters.values() if parameter.kind is kind)
        return {
            parameter.name: float if parameter.annotation is parameter.empty else parameter.annotation
            for parameter in asked
        }

    def admit(self, at: Mapping[str, list[Any]], constants: Iterable[str]) -> None:
        """Refuse an unknown name, and a value that is not of the type that a free variable is declared to have."""
        require(["at"], at, self.free_variables, "free variable")
        require(["constants"], constants, self.constants, "constant")
        ranges = [name for name, values in at.items() if any(map(is_range, values))]
        if len(ranges) > 1:
            raise Refused(["at", ranges[1]], at[ranges[1]], f"only one variable may be a range, and {ranges[0]} is")
        for name, entries in at.items():
            values: list[Any] = []
            for entry in entries:
                values.extend(Range.of(entry, ("at", name)).between if is_range(entry) else [entry])
            kind = self.parameters[name].annotation
            if kind is not Parameter.empty:
                try:
                    TypeAdapter(list[kind]).validate_python(values)  # type: ignore[valid-type]
                except ValidationError as error:
                    raise refusal(error).under("at", name) from None

    def curve(self, arguments: Mapping[str, Any]) -> Along | None:
        """The free variable that is given a range or has one as its default, or else the claim's own ``along``."""
        defaults = {name: self.parameters[name].default for name in self.free_variables if name not in arguments}
        passed = {name: x for name, x in arguments.items() if name in self.free_variables}
        ranges = [name for name, x in passed.items() if is_range(x)]
        ranges += [name for name, x in defaults.items() if is_range(self._as_range(name, x))]
        if len(ranges) > 1:
            raise Refused(["at", ranges[1]], None, f"needs a value, since {ranges[0]} is a range already")
        if not ranges:
            return None if passed else self.along
        return Along(ranges[0], self._range(ranges[0], (defaults | passed)[ranges[0]]), True)

    def _as_range(self, name: str, value: Any) -> Any:
        """A tuple of numbers is read as a range, unless the variable is declared to be a tuple."""
        kind = self.free_variables[name]
        numbers = isinstance(value, tuple) and all(isinstance(end, int | float) for end in value)
        if numbers and tuple not in (kind, get_origin(kind)):
            return from_pair(value, kind is int)
        return value

    def _range(self, name: str, value: Any) -> Range:
        """The range of a free variable, which is one of whole numbers if that is declared an integer."""
        span = Range.of(self._as_range(name, value), ("at", name))
        if span.shape:
            raise Refused(["at", name, "shape"], span.shape, "a claim is judged along one number")
        if self.free_variables[name] is int:
            return span.model_copy(update={"whole": True})
        return span

    def as_printed(self, function: Callable[..., Any]) -> Claim:
        """Add a version of the claim as some source prints it. Use it as a decorator.

        ``function`` is written as a claim is. Its name then selects it, as in ``rb.check(claim, …, as_printed=name)``.
        The result is a claim too.
        """
        shared = {name: getattr(self, name) for name in ("left", "right", "whole_list", "example", "source", "on")}
        version = claim(function, **shared)
        self.errata[function.__name__.strip("_")] = version = replace(version, is_version=True)
        return version

    def __call__(self, cell: Any, *positional: Any, **arguments: Any) -> Iterator[Comparison]:
        """The inequalities that it asserts of the cell. Its numbers are handed over as constants of that cell."""
        if self.on and not cell._problem.is_of(self.on):
            return
        named = {}
        for name, value in (self._defaults(len(positional)) | arguments).items():
            named[name] = cell._handle(with_exact_math(self._meant(name, value)))
        function = with_exact_math(self.function)
        result = function(cell, *map(cell._handle, positional), **named)
        if result is None:
            return
        is_several = not isinstance(result, (Quantity, str)) and isinstance(result, Iterable)
        for asserted in result if is_several else [result]:
            self._require_inequality(asserted)
            asserted.answers = cell._answers
            yield from asserted.inequalities()

    def _defaults(self, skipped: int) -> dict[str, Any]:
        """The defaults of its parameters, without the first few."""
        parameters = list(self.parameters.values())[skipped:]
        return {parameter.name: parameter.default for parameter in parameters}

    def _require_inequality(self, asserted: Any) -> None:
        """Refuse anything but a comparison of two single numbers, and say what to write."""
        if isinstance(asserted, Comparison) and not (
            asserted.left.shape or asserted.right.shape or asserted.relation == "!="
        ):
            return
        way = "compare two numbers, one of them from cell.E, cell.P, cell.Var, cell.quantile or cell.largest"
        is_joined = isinstance(asserted, Event) and not isinstance(asserted, Comparison)
        if is_joined:
            way += "; yield each inequality on its own"
        raise Misuse(f"{place(self.function)} must {way}")

    def _meant(self, name: str, x: Any) -> Any:
        """A free variable of 3 · 0.05, as np.linspace gives, is the 0.15 that its row shows.

        A fraction in the place of a float, as a counterexample may have, becomes a constant as that float would.
        """
        is_free = name in self.parameters and self.parameters[name].kind is Parameter.POSITIONAL_OR_KEYWORD
        if is_free and type(x) is float and isfinite(x):
            return float(fraction_meant(x))
        if is_free and type(x) is Fraction and not isinstance(self.parameters[name].default, Fraction):
            return Quantity.of(x)
        return x

    def __repr__(self) -> str:
        """The types are left out, since one with bounds fills several lines."""
        parameters = signature(self.function).parameters.values()
        untyped = [parameter.replace(annotation=Parameter.empty) for parameter in parameters]
        return f"<claim {self.name}{Signature(untyped)}>"

    def _repr_html_(self) -> str:
        from riskbounds.support.display import as_html

        formulas = [self.statement, *self.also]
        facts = {
            "Source": self.source,
            "Statement, in LaTeX": "\n".join(formula for formula in formulas if formula != _UNSTATED),
            "Setting": self.on or self.example,
            "Free variables": self._with_defaults(self.free_variables),
            "Constants": self._with_defaults(self.constants),
            "Versions as printed": ", ".join(self.errata),
        }
        table = [["Claim", self.name], *([name, text] for name, text in facts.items() if text)]
        return as_html("", table, self.caption)

    def _with_defaults(self, names: Iterable[str]) -> str:
        return ", ".join(f"{name} = {self.parameters[name].default}" for name in names)


def claim(
    function: Callable[..., Any] | None = None,
    /,
    *,
    on: str | None = None,
    statement: str = "",
    left: str = UNNAMED,
    right: str = "",
    whole_list: bool = False,
    proved: bool = False,
    source: str = "",
    also: tuple[str, ...] = (),
    example: str | None = None,
    everywhere: bool = True,
    along: Mapping[str, Any] | None = None,
    needs: Mapping[str, Any] | None = None,
) -> Any:
    """Make a claim from a function that states a theorem. Use it as a decorator, with or without options.

    ``rb.check``, ``rb.hunt`` and ``rb.prove`` also take a plain function, so the decorator is needed only for its
    options and in the workflow.

    Parameters
    ----------
    function : function
        It takes a cell, which is one learning problem. It returns an inequality or an equality, yields several, or
        returns None where its hypotheses fail. Further arguments need defaults. The ordinary ones are its free
        variables, which ``at`` sets, and the keyword-only ones are its constants. Its docstring is the caption of its
        figure.
    on : str, optional
        The one setting that it speaks of, which is also where a hunt looks: "classification" (0-1 loss and the labels 0
        and 1), "variable" (no family, and values in [0, 1]), "losses" (any losses in [0, 1]) or "regression" (square
        loss, with labels and predictions in [0, 1]).
    statement : str
        The formula in LaTeX, for figures and the report.
    left : str
        The name of the left side in a figure.
    right : str
        The name of the right side in a figure.
    whole_list : bool
        Whether it speaks of all models at once. Then ``cell.k`` is None, and values have an entry for each model.
    proved : bool
        Whether it is said to be a theorem. In the workflow it then needs a control, which is a false variant that must
        be refuted, and a violation fails the run.
    source : str
        Where the statement stands, as a citation.
    also : tuple of str
        Further lines of the statement, in LaTeX.
    example : str, optional
        The name of the one example in closed form that it speaks of.
    everywhere : bool
        Whether the workflow judges it on every experiment, and not only in its own checks.
    along : dict, optional
        A range for one free variable, as in ``{"t": (0.01, 1)}``. The claim is judged along it wherever ``at`` gives no
        values.
    needs : dict, optional
        Only for the claims of this package: what the workflow must compute before it can judge them.

    Returns
    -------
    Claim
        A claim for ``rb.check``, ``rb.hunt``, ``rb.prove`` and ``rb.best_constant``. Its method ``as_printed``
        decorates a version of it as some source prints it.

    Notes
    -----
    A cell has constants, random variables with a value on each sample, and methods that turn a variable into a number.
    They combine by arithmetic, ``@``, indexing and most of NumPy's functions. Comparing variables gives an event, and
    events combine with ``&``, ``|`` and ``~``. Inside a claim, ``help(cell)`` describes each of these:

    - The problem: the sample size ``n``, the model ``k``, and ``at(n, k)`` for the cell at another size or model.
    - From variables to numbers: ``E(x)``, ``P(event)``, ``Var(x)``, ``quantile(x, q)``, ``largest(x)`` and
      ``least(x)``.
    - Over the outcomes of a finite law: their points ``x``, values ``y`` and masses ``p``, a second law ``q``, and the
      sample's shares ``pn``. So ``cell.pn @ cell.y`` is the sample mean, and ``cell.p @ cell.y`` the true mean.
    - Over the functions of the model: their risks ``L``, their training errors ``Ln``, the matrices ``loss`` and
      ``predictions``, and ``sup(function)`` for the supremum of a function of L and Lₙ.
    - The least risks: ``bayes_risk``, ``best_risk`` in the model, and their difference ``approximation_error``.
      ``margin`` is the least |2η − 1|.
    - The size of the model: the VC dimension ``V``, ``log_size`` and ``growth(m)``.
    - ERM: its ``train_error``, ``risk`` and ``estimation_error``, and ``excess_risk(penalty)`` over the whole list.
    - Uniform deviations: ``deviation`` is sup (L − Lₙ), ``absolute_deviation`` is sup |L − Lₙ|, and ``rademacher`` is
      Rₙ.
    - Your own variables: ``of(statistic)``, and ``risk_of``, ``losses_of``, ``predictions_of``, ``weights_of`` and
      ``leave_one_out`` of a learner.
    - Other samples: ``split(n1, n2)`` gives independent ones, and ``ever(event)`` looks at every size up to n.

    Examples
    --------
    Chebyshev's inequality for the mean of a variable in [0, 1], with a free variable t and a constant c:

    >>> import riskbounds as rb
    >>> @rb.claim(on="variable", source="Chebyshev")
    ... def chebyshev(cell, t=0.3, *, c=0.25):
    ...     deviation = cell.pn @ cell.y - cell.p @ cell.y
    ...     return cell.P(abs(deviation) >= t) <= c / (cell.n * t**2)
    >>> coin = rb.law("outcomes", y=[0, 1])
    >>> rb.check(chebyshev, coin, n=10).table["verdict"].item()
    'holds'
    >>> rb.check(chebyshev, coin, n=10, constants={"c": 0.05}).table["verdict"].item()
    'violated'
    """
    require(["on"], [] if on is None else [on], SETTINGS, "setting")
    options: dict[str, Any] = {"left": left, "whole_list": whole_list, "proved": proved, "example": example, "on": on}
    options |= {"also": (also,) if isinstance(also, str) else tuple(also), "everywhere": everywhere and not example}
    if function is None:
        return partial(claim, statement=statement, source=source, right=right, along=along, needs=needs, **options)
    if not hasattr(function, "__name__") or not callable(function):
        raise TypeError(f"rb.claim decorates a function, not {function!r:.80}; name its options, as in statement='…'")
    parameters = list(signature(function).parameters.values())
    if not parameters:
        raise TypeError(f"{function.__name__} must take at least 1 argument(s)")
    for parameter in parameters[1:]:
        if parameter.default is parameter.empty:
            raise TypeError(f"the argument {parameter.name} of {function.__name__} needs a default")
    source = source or ("Own theorem" if proved else "Conjecture")
    options["needs"] = Needs(**(needs or {}))
    made = Claim(function, source, statement or _UNSTATED, right=right, **options)
    if along is None:
        return made
    if not isinstance(along, Mapping) or len(along) != 1:
        raise Refused(["along"], along, "must give one free variable a range, as in {'t': (0.001, 1)}")
    require(["along"], along, made.free_variables, "free variable")
    ((name, span),) = along.items()
    return replace(made, along=Along(name, made._range(name, span), False))
