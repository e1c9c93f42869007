"""What a search varies, and the law and the class that it stands for in each setting."""

from decimal import Decimal
from typing import Any, NamedTuple

from riskbounds.families.listed import vc_dimension
from riskbounds.support.ranges import short

MOST_POINTS, MOST_FUNCTIONS = 8, 16

Numbers = tuple[float, ...]
Rows = tuple[Numbers, ...]

_OF_EACH_COLUMN = ("mass", "eta", "x", "test_mass", "test_eta")


class Point(NamedTuple):
    """A table with a column for each point in classification, and for each outcome in the other settings.

    A part is empty if the setting has none, or if the space does not leave it free.
    """

    numbers: Numbers = ()
    """One for each of the space's ranges."""
    n: int = 0
    mass: Numbers = ()
    eta: Numbers = ()
    """The mean of Y. On an outcome that is its value or label."""
    functions: Rows = ()
    """The predictions of each, or its losses."""
    sizes: tuple[int, ...] = ()
    """For a claim about the whole list: each model but the last holds so many of the first functions."""
    x: tuple[int, ...] = ()
    """In regression, the point of each outcome."""
    test_mass: Numbers = ()
    """The second law, if it differs from the first."""
    test_eta: Numbers = ()
    """In classification, the second law's η, if it differs too."""

    @property
    def columns(self) -> int:
        return len(self.mass) or (len(self.functions[0]) if self.functions else 0)

    @property
    def members(self) -> list[list[int]] | None:
        """The functions of each nested model, by their places, or None if there is only one model."""
        count = len(self.functions)
        sizes = sorted({size for size in self.sizes if size < count})
        if sizes:
            return [list(range(size)) for size in [*sizes, count]]
        return None

    def having(self, name: str, values: Any) -> "Point":
        """Return a copy in which the part of this name has these values."""
        return self._replace(**{name: tuple(values)})  # type: ignore[arg-type]

    def with_columns(self, columns: list[int]) -> "Point":
        """Return a copy with these columns of each part, in this order."""

        def chosen(row: Any) -> Any:
            return tuple([row[j] for j in columns]) if row else ()

        parts = {name: chosen(getattr(self, name)) for name in _OF_EACH_COLUMN}
        return self._replace(functions=tuple(map(chosen, self.functions)), **parts)

    def without_column(self, j: int) -> "Point":
        return self.with_columns([i for i in range(self.columns) if i != j]).tidied()

    def merged(self, j: int, into: int) -> "Point":
        """Return a copy without column j, whose masses go to another column."""
        point = self
        for name in ("mass", "test_mass"):
            masses = getattr(self, name)
            if masses:
                point = point.having(name, replaced(masses, into, short(masses[into] + masses[j])))
        return point.without_column(j)

    def tidied(self) -> "Point":
        """Return a copy with distinct functions, one prediction of each at each point, and the points in order."""
        rows, x = self.functions, self.x
        if x and rows:
            firsts = [x.index(point) for point in x]
            points = list(dict.fromkeys(x))
            rows = tuple([tuple([row[j] for j in firsts]) for row in rows])
            x = tuple(map(points.index, x))
        return self._replace(functions=tuple(dict.fromkeys(rows))[:MOST_FUNCTIONS], x=x)

    def population(self, setting: str) -> dict[str, Any]:
        """Return the law, as the mapping that a case holds."""
        if setting != "classification":
            parts = {"x": self.x, "y": self.eta, "mass": self.mass, "test_mass": self.test_mass}
        elif self.test_mass:
            parts = {"x": tuple([j // 2 for j in range(2 * self.columns)]), "y": (0, 1) * self.columns}
            parts["mass"] = _by_label(self.mass, self.eta)
            parts["test_mass"] = _by_label(self.test_mass, self.test_eta or self.eta)
        else:
            return {"kind": "points", "mass": list(self.mass), "eta": list(self.eta)}
        return {"kind": "outcomes"} | {name: list(values) for name, values in parts.items() if values}

    @property
    def rows(self) -> Rows:
        """The family's matrix. In regression it has a column for each point, and not for each outcome."""
        if not self.x:
            return self.functions
        firsts = [self.x.index(point) for point in range(max(self.x) + 1)]
        return tuple([tuple([row[j] for j in firsts]) for row in self.functions])

    def family(self, setting: str) -> dict[str, Any]:
        """Return the class, as the mapping that a case holds."""
        matrix_name = "losses" if setting == "losses" else "functions"
        family: dict[str, Any] = {"name": "finite", matrix_name: list(map(list, self.rows))}
        if setting == "regression":
            family["loss"] = "square"
        members = self.members
        if members:
            family["members"] = members
        models: Any = [self.functions[: len(model)] for model in members] if members else [self.functions]
        if setting == "classification" and any(map(_shatters_less_than_its_size_allows, models)):
            return family | {"exact_vc": True}
        return family


def _shatters_less_than_its_size_allows(model: Any) -> bool:
    """Tell whether the VC dimension is below the bound ⌊log₂ |model|⌋."""
    return vc_dimension(model) < len(set(model)).bit_length() - 1


def _by_label(mass: Numbers, eta: Numbers) -> Numbers:
    """Return the masses of the outcomes (0, 0), (0, 1), (1, 0), … Products of short decimals stay short."""
    pairs = ((Decimal(repr(weight)), Decimal(repr(chance))) for weight, chance in zip(mass, eta, strict=True))
    return tuple([float(weight * share) for weight, chance in pairs for share in (1 - chance, chance)])


def replaced(values: Any, j: int, value: Any) -> Any:
    """Return a tuple of the values, with this one in place j."""
    return (*values[:j], value, *values[j + 1 :])
