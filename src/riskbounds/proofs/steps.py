"""A traced formula as the steps of a proof file: one for each column of each node. See docs/proof-files.md."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from riskbounds.formulas.axes import Axis
from riskbounds.formulas.nodes import STATISTIC, Node, bare, in_order
from riskbounds.formulas.operations import OPERATIONS
from riskbounds.formulas.selecting import grid_of
from riskbounds.proofs.domain import Domain
from riskbounds.proofs.given import Entry, Given
from riskbounds.samples.any_law import FamilyOnAnyLaw
from riskbounds.samples.definitions import Definition, SampleName

Step = int
"""Its place in the file's list."""

_SAME = {"subtract", "divide", "power", "negative", "floor", "sqrt", "exp", "log", "xlogy", "kl", "binomial_tail"}
_RENAMED = {"absolute": "abs", "entr": "entropy"} | {name: name for name in _SAME}
_EVENTS = ("<", "<=", "==", ">=", ">", "and", "or", "not")
_ALWAYS_FINITE = ("mass", "parameter", "share", "loss", "risk", "training_error", *_EVENTS)


class Steps:
    """It collects the steps, and the losses, models, samples and tables that they refer to."""

    def __init__(self, pair: FamilyOnAnyLaw, absolute: bool, domain: Domain) -> None:
        self._pair = pair
        self._absolute = absolute
        self._domain = domain
        self._m = len(pair.outcomes.y)
        self._parameters = list(map(self._described, domain.parameters[1:]))
        self._given = Given({*OPERATIONS, "kl_inverse", *(parameter["name"] for parameter in self._parameters)})
        self._steps: list[dict[str, Any]] = []
        self._places: dict[str, Step] = {}
        self._columns: dict[tuple[Node, bool], list[Step]] = {}
        self._losses: list[list[Entry]] = []
        self._functions: dict[str, int] = {}
        self._models: dict[int, list[int]] = {}
        self._samples: dict[tuple[Any, int], int] = {}
        self._ordered: set[int] = set()
        self._owners: dict[Node, str] = {}

    def content(self, roots: list[Step]) -> tuple[dict[str, Any], dict[Step, Step]]:
        """The fields of a result with only the steps that these need, and the new place of each such step."""
        needed = set(roots)
        for place in reversed(range(len(self._steps))):
            if place in needed:
                needed.update(self._steps[place].get("of", ()))
        places = {old: new for new, old in enumerate(sorted(needed))}
        steps = [dict(self._steps[old]) for old in places]
        for step in steps:
            if "of" in step:
                step["of"] = [places[operand] for operand in step["of"]]
        samples = [{"n": n, "ordered": s in self._ordered} for (_, n), s in self._samples.items()]
        fields = {"outcomes": [""] * self._m, "parameters": self._parameters}
        fields |= {"losses": self._losses, "models": list(self._models.values()), "samples": samples}
        return fields | self._given.content(steps) | {"steps": steps}, places

    def _described(self, parameter: Node) -> dict[str, Any]:
        name, ends = parameter.detail
        if parameter.columns is None and name in ("q", "y"):  # a free variable, beside the second law or the values
            name += "_"
        if not ends:
            return {"name": name, "kind": "law"}
        kind = "number" if parameter.columns is None else "sorted values" if self._domain.is_sorted else "values"
        return {"name": name, "kind": kind, "between": list(map(str, ends))}

    # Steps

    def step(self, operation: str, *operands: Step, **fields: Any) -> Step:
        """Equal steps are written once."""
        step = {"op": operation, **fields} | ({"of": list(operands)} if operands else {})
        place = self._places.setdefault(repr(step), len(self._steps))
        if place == len(self._steps):
            self._steps.append(step)
        return place

    def number(self, value: int | Fraction | str) -> Step:
        return self.step("number", value=str(value))

    def _is(self, step: Step, *operations: str) -> bool:
        return self._steps[step]["op"] in operations

    def _equals(self, step: Step, value: str) -> bool:
        return bool(self._steps[step] == {"op": "number", "value": value})

    def _sum(self, *terms: Step) -> Step:
        kept = [term for term in terms if not self._equals(term, "0")]
        if len(kept) < 2:
            return kept[0] if kept else self.number(0)
        return self.step("add", *kept)

    def _times(self, a: Step, b: Step) -> Step:
        """A factor of 1 is left out, and one of 0 takes a finite factor with it."""
        for factor, other in ((a, b), (b, a)):
            if self._equals(factor, "1"):
                return other
            if self._equals(factor, "0") and self._is(other, *_ALWAYS_FINITE):
                return factor
        return self.step("multiply", a, b)

    def extreme(self, kind: str, *operands: Step) -> Step:
        """The "max" or "min". Of events it is "or" or "and", and of a ≥ b and a ≤ b it is a = b."""
        if len(operands) == 1:
            return operands[0]
        if not all(self._is(operand, *_EVENTS) for operand in operands):
            return self.step(kind, *operands)
        first, second, *others = (self._steps[operand] for operand in operands)
        if kind == "min" and not others and (first["op"], second["op"]) == ("<=", ">=") and first["of"] == second["of"]:
            return self.step("==", *first["of"])
        return self.step("or" if kind == "max" else "and", *operands)

    # Nodes

    def __call__(self, x: Node) -> Step:
        """Of a node that is one number."""
        (step,) = self.of_columns(x)
        return step

    def of_columns(self, x: Node) -> list[Step]:
        """One for each column of a whole formula."""
        below = list(in_order([x], enters=lambda node: node not in self._pair.definitions))
        self._note_owners(x)
        for node in below:  # from the far end, to spare Python's stack
            if node.depth > 100 and not node.rests_on & STATISTIC and hasattr(self, "_rule_" + node.kind):
                self.columns(node, False)
        return list(self.columns(x, False))

    def _note_owners(self, x: Node) -> None:
        """A table is named after the user's statistic or learner that it is part of."""
        for node in in_order([x]):
            if node in self._pair.names:
                for below in in_order([node]):
                    self._owners.setdefault(below, str(self._pair.names[node]))

    def columns(self, x: Node, in_event: bool) -> list[Step]:
        """A step for each column. ``in_event`` says that a statistic's float is read as an event reads it."""
        key = x, in_event and bool(x.rests_on & STATISTIC)
        if key not in self._columns:
            definition = self._pair.definitions.get(x)
            if definition:
                self._columns[key] = getattr(self, "_defined_" + definition.kind)(definition, *key)
            else:
                self._columns[key] = getattr(self, "_rule_" + x.kind)(*key)
        return self._columns[key]

    def _entrywise(self, x: Node, in_event: bool, build: Callable[..., Step]) -> list[Step]:
        operands = [self.columns(operand, in_event) for operand in x.operands]
        return [build(*(steps[j % len(steps)] for steps in operands)) for j in range(x.shape[1])]

    def _rule_table(self, x: Node, in_event: bool) -> list[Step]:
        entries = self._given.entries(x, in_event)
        owner = self._owners.get(x)
        steps = []
        for j, column in enumerate(zip(*entries, strict=True)):
            is_one_number = isinstance(column[0], str) and len(set(map(repr, column))) == 1
            if is_one_number and not (x.rows and owner):
                steps.append(self.number(column[0]))
            elif x.rows:
                name = owner or "table"
                steps.append(self._table(f"{name}[{j}]" if x.columns else name, list(column), x.rows))
            else:
                steps.append(self._table(repr(float(self._given.floats(x)[0, j])), list(column), None))
        return steps

    def _table(self, name: str, values: list[Entry], rows: Axis | None) -> Step:
        if rows is None:
            return self.step("table", table=self._given.table(name, values, None, False))
        sample = self.sample(rows)
        is_ordered = self._name_of(rows).is_ordered
        if is_ordered:
            self._ordered.add(sample)
        return self.step("table", table=self._given.table(name, values, sample, is_ordered))

    def _rule_masses(self, x: Node, _: bool) -> list[Step]:
        return [self.step("mass", outcome=j) for j in range(self._m)]

    def _rule_parameter(self, x: Node, _: bool) -> list[Step]:
        parameter = list(self._domain.parameters).index(x) - 1
        return [self.step("parameter", parameter=parameter, entry=j) for j in range(x.size)]

    def _rule_bounded(self, x: Node, in_event: bool) -> list[Step]:
        """These keep the value on each sample. They only say where it lies, or store it in another way."""
        return self.columns(x.operands[0], in_event)

    _rule_ranged = _rule_pooled = _rule_lookup = _rule_bounded

    def _rule_as_written(self, x: Node, _: bool) -> list[Step]:
        return self.columns(x.operands[0], True)

    def _rule_apply(self, x: Node, in_event: bool) -> list[Step]:
        name = x.detail.name
        builders: dict[str, Callable[..., Step]] = {
            "add": self._sum,
            "multiply": self._times,
            "maximum": lambda *operands: self.extreme("max", *operands),
            "minimum": lambda *operands: self.extreme("min", *operands),
        }
        if name in builders:
            return self._entrywise(x, in_event, builders[name])
        if name == "power" and not self._given.is_rational(x.operands[1]):
            return self._entrywise(x, in_event, self._as_real_power)
        if name in _RENAMED:
            return self._entrywise(x, in_event, lambda *operands: self.step(_RENAMED[name], *operands))
        may_be_whole = name in ("log2", "log10") and self._given.has_exact_value(x)
        if hasattr(self, "_as_" + name) and not may_be_whole:
            return self._entrywise(x, in_event, getattr(self, "_as_" + name))
        function = self._given.function(x, in_event)
        return self._entrywise(x, in_event, lambda *operands: self.step("given", *operands, given=function))

    def _rule_exceeds(self, x: Node, in_event: bool) -> list[Step]:
        equal = "=" * x.detail.weak
        if x.detail.first_is_left:
            return self._entrywise(x, in_event, lambda above, below: self.step(">" + equal, above, below))
        return self._entrywise(x, in_event, lambda above, below: self.step("<" + equal, below, above))

    def _rule_opposite(self, x: Node, in_event: bool) -> list[Step]:
        return self._entrywise(x, in_event, lambda event: self.step("not", event))

    def _rule_where(self, x: Node, in_event: bool) -> list[Step]:
        def chosen(event: Step, then: Step, otherwise: Step) -> Step:
            if self._is(event, "number"):
                return otherwise if self._equals(event, "0") else then
            return self.step("if", event, then, otherwise)

        return self._entrywise(x, in_event, chosen)

    def _rule_take(self, x: Node, in_event: bool) -> list[Step]:
        """An index of rows only brings the same sample onto another axis. One that differs by sample is a table."""
        places = x.detail.columns
        if places is not None and len(places) > 1:
            return self._rule_table(x, in_event)
        steps = self.columns(x.operands[0], in_event)
        return steps if places is None else [steps[j] for j in places[0]]

    def _rule_stack(self, x: Node, in_event: bool) -> list[Step]:
        return [self.columns(part, in_event)[0] for part in x.operands]

    def _rule_sum(self, x: Node, in_event: bool) -> list[Step]:
        return [self._sum(*self.columns(x.operands[0], in_event))]

    def _rule_max(self, x: Node, in_event: bool) -> list[Step]:
        return [self.extreme(x.kind, *self.columns(x.operands[0], in_event))]

    _rule_min = _rule_max

    def _rule_product(self, x: Node, in_event: bool) -> list[Step]:
        vector, matrix = (self.columns(operand, in_event) for operand in x.operands)
        columns = ([matrix[place] for place in column] for column in grid_of(x.operands[1]).T)
        return [self._sum(*map(self._times, vector, column)) for column in columns]

    def _rule_choice(self, x: Node, in_event: bool) -> list[Step]:
        criteria, values = (self.columns(operand, in_event) for operand in x.operands)
        value = values[-1]
        for k in reversed(
            range(len(criteria) - 1)
        ):  # the first least criterion is the first that no later one undercuts
            is_chosen = self.step("<=", criteria[k], self.extreme("min", *criteria[k + 1 :]))
            value = self.step("if", is_chosen, values[k], value)
        return [value]

    def _rule_mean(self, x: Node, in_event: bool) -> list[Step]:
        return self._means(x.operands[0], in_event)

    _rule_probability = _rule_mean

    def _means(self, variable: Node, in_event: bool) -> list[Step]:
        """The variable of ``ever`` is a chance given the last sample. The file has only its mean."""
        chance = bare(variable)
        if chance.kind == "ever":
            return [self.step("ever", *(self.columns(event, in_event)[0] for event in chance.operands))]
        if chance.kind == "opposite" and any(below.kind == "ever" for below in in_order([chance], enters=_is_unary)):
            return [self.step("subtract", self.number(1), *self._means(chance.operands[0], in_event))]
        return [self.step("mean", step) for step in self.columns(variable, in_event)]

    def _rule_variance(self, x: Node, in_event: bool) -> list[Step]:
        return [self.step("variance", *self.columns(x.operands[1], in_event))]

    def _rule_quantile(self, x: Node, in_event: bool) -> list[Step]:
        variable, _, level = x.operands
        return [self.step("quantile", *self.columns(variable, in_event), *self.columns(level, in_event))]

    def _rule_largest(self, x: Node, in_event: bool) -> list[Step]:
        return [self.step("largest", self.extreme("max", *self.columns(x.operands[0], in_event)))]

    # Functions that are written with exp, log and sqrt

    def _as_real_power(self, base: Step, exponent: Step) -> Step:
        return self.step("exp", self.step("multiply", exponent, self.step("log", base)))

    def _as_log2(self, x: Step) -> Step:
        return self.step("divide", self.step("log", x), self.step("log", self.number(2)))

    def _as_log10(self, x: Step) -> Step:
        return self.step("divide", self.step("log", x), self.step("log", self.number(10)))

    def _as_expm1(self, x: Step) -> Step:
        return self.step("subtract", self.step("exp", x), self.number(1))

    def _as_log1p(self, x: Step) -> Step:
        return self.step("log", self._sum(self.number(1), x))

    def _as_sinh(self, x: Step) -> Step:
        difference = self.step("subtract", self.step("exp", x), self.step("exp", self.step("negative", x)))
        return self.step("divide", difference, self.number(2))

    def _as_tanh(self, x: Step) -> Step:
        below = self._sum(self.number(1), self.step("exp", self._times(self.number(2), x)))
        return self.step("subtract", self.number(1), self.step("divide", self.number(2), below))

    def _as_arcsinh(self, x: Step) -> Step:
        root = self.step("sqrt", self._sum(self.number(1), self.step("power", x, self.number(2))))
        return self.step("log", self._sum(x, root))

    def _as_arctanh(self, x: Step) -> Step:
        difference = self.step("subtract", self._as_log1p(x), self._as_log1p(self.step("negative", x)))
        return self.step("divide", difference, self.number(2))

    # The class and the sample

    def functions(self, matrix: Node) -> list[int]:
        """The number of each row of a matrix of losses. Rows that are exactly equal are one function."""
        rows = np.array(self._given.entries(matrix, False)[0] + [None], dtype=object)[:-1].reshape(-1, self._m).tolist()
        numbers = []
        for place, row in enumerate(rows):
            is_exact = all(isinstance(entry, str) for entry in row)
            key = repr(row) if is_exact else f"{row} at {place}"
            numbers.append(self._functions.setdefault(key, len(self._losses)))
            if numbers[-1] == len(self._losses):
                self._losses.append(row)
        return numbers

    def model(self, k: int | None) -> list[int]:
        assert k
        if k not in self._models:
            self._models[k] = self.functions(self._pair.loss(k).node)
        return self._models[k]

    def _place_of_model(self, k: int | None) -> int:
        self.model(k)
        return list(self._models).index(k or 1)

    def _name_of(self, rows: Axis | None) -> SampleName:
        name = self._pair.names[rows] if rows else None
        assert isinstance(name, SampleName)
        return name

    def sample(self, rows: Axis | None) -> int:
        key, n, _ = self._name_of(rows)
        return self.sample_of_size(n, key)

    def sample_of_size(self, n: int, key: Any = None) -> int:
        return self._samples.setdefault((key, n), len(self._samples))

    def _defined_loss(self, meant: Definition, *_: Any) -> list[Step]:
        return [self.step("loss", function=f, outcome=j) for f in self.model(meant.k) for j in range(self._m)]

    def _defined_risk(self, meant: Definition, *_: Any) -> list[Step]:
        return [self.step("risk", function=f) for f in self.model(meant.k)]

    def _defined_share(self, meant: Definition, *_: Any) -> list[Step]:
        return [self.step("share", sample=self.sample(meant.rows), outcome=j) for j in range(self._m)]

    def _defined_training_error(self, meant: Definition, *_: Any) -> list[Step]:
        return [self.step("training_error", sample=self.sample(meant.rows), function=f) for f in self.model(meant.k)]

    def _least(self, meant: Definition) -> Step:
        return self.extreme("min", *self._defined_training_error(meant))

    def _defined_least_training_error(self, meant: Definition, x: Node, _: bool) -> list[Step]:
        return [self._least(meant._replace(k=k)) for k in _models_of(meant, x)]

    def _defined_is_minimiser(self, meant: Definition, *_: Any) -> list[Step]:
        return [self.step("<=", Ln, self._least(meant)) for Ln in self._defined_training_error(meant)]

    def _defined_errors_beyond_least(self, meant: Definition, *_: Any) -> list[Step]:
        n = self.number(self._name_of(meant.rows).n)
        gaps = [self.step("subtract", Ln, self._least(meant)) for Ln in self._defined_training_error(meant)]
        return [self._times(n, gap) for gap in gaps]

    def _erm(self, meant: Definition) -> Step:
        """Among given functions it is the first minimiser. Any other family's solver has its own way with ties."""
        fields = {"sample": self.sample(meant.rows), "model": self._place_of_model(meant.k)}
        if self._pair.given:
            return self.step("erm", **fields)
        choices = self._table("the solver's minimiser", list(map(str, meant.choices.tolist())), meant.rows)
        return self.step("erm", choices, **fields)

    def _defined_is_erm(self, meant: Definition, x: Node, _: bool) -> list[Step]:
        return [self.step("==", self._erm(meant), self.number(place)) for place in range(x.shape[1])]

    def _defined_of_erm(self, meant: Definition, x: Node, in_event: bool) -> list[Step]:
        assert meant.operand
        options = self.columns(meant.operand, in_event)
        width = x.shape[1]
        return [self.step("pick", self._erm(meant), *options[j::width]) for j in range(width)]

    def _defined_rademacher(self, meant: Definition, x: Node, _: bool) -> list[Step]:
        fields = {"sample": self.sample(meant.rows), "absolute": self._absolute}
        return [self.step("rademacher", model=self._place_of_model(k), **fields) for k in _models_of(meant, x)]

    def _defined_leave_one_out(self, meant: Definition, _: Node, in_event: bool) -> list[Step]:
        assert meant.operand
        losses = self.columns(meant.operand, in_event)
        sample = self.sample(meant.rows)
        if self._name_of(meant.rows).is_ordered:
            self._ordered.add(sample)
        return [self.step("leave_one_out", *losses, sample=sample)]


def _models_of(meant: Definition, x: Node) -> range:
    """Without k, each column is of one model."""
    return range(meant.k, meant.k + 1) if meant.k else range(1, x.shape[1] + 1)


def _is_unary(x: Node) -> bool:
    return len(x.operands) == 1
