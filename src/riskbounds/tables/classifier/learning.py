"""Encode a table, choose a classifier and certify it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field, PlainValidator

from riskbounds import families
from riskbounds.families.base import Family
from riskbounds.families.tree_functions import route
from riskbounds.selection.base import Rule
from riskbounds.selection.catalogue import as_rule
from riskbounds.selection.certify import Chosen, Kind, Rows, building_rows, certify, resolve, split
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.options import Integer, Options, Real, Refused
from riskbounds.tables.columns import LOWEST
from riskbounds.tables.encoding import Encoding, Flaw, Frame, NoUsableColumn, reasons_on_all_rows


def family_or_default(given: object) -> Family:
    if isinstance(given, Family):
        return given
    return families.from_config({"name": "prunings", "max_leaves": 256, "lookahead": True} if given is None else given)


class Method(Options):
    family: Annotated[Family, PlainValidator(family_or_default)]
    rule: Annotated[Rule, PlainValidator(as_rule)]
    certificate: Literal["auto", "holdout", "counting", "rademacher"] | None
    delta: Annotated[Real, Field(ge=1e-50, lt=1)]
    seed: Annotated[Integer, Field(ge=0)]


@dataclass(frozen=True, eq=False)
class Learned:
    encoding: Encoding
    chosen: Chosen
    certificate: Kind | None
    fitted_rows: int
    certified_rows: int
    shares: Floats
    """Of ones among the fitted rows, by region."""
    bound_anew: bool
    """Whether the family came bound, perhaps on the rows to be certified, and so its binding was not used."""
    dropped: dict[str, str]
    """By column, why the encoding leaves it out, in words that are true of all the rows."""

    def probabilities(self, X: Floats) -> Floats:
        return self.shares[_regions(self.chosen, X)]

    @property
    def train_error(self) -> float:
        return float(self.chosen.curves["train_error"][self.chosen.k - 1])


def generator(seed: int) -> np.random.Generator:
    """Not the seed's usual stream: a table that was simulated or shuffled with that one would depend on the split."""
    return np.random.default_rng([seed, *b"riskbounds"])


def learn(
    frame: Frame, y: Ints, method: Method, progress: Callable[[str], None] = lambda _: None, **reading: Any
) -> tuple[Learned, Floats, list[Flaw]]:
    """Also gives all the rows, encoded, and their problems.

    ``reading`` goes to ``Encoding.learn``, which sees no certified row.
    """
    family, (n, columns), rng = method.family, frame.shape, generator(method.seed)
    types = frame.dtypes if isinstance(frame, pd.DataFrame) else [frame.dtype]
    numeric = all(one.kind in "biuf" for one in types)
    anew = bool(method.certificate and family.frozen) and (not numeric or family.may_have_seen(_floats(frame)))
    family = family.without_binding() if anew else family
    fixed = reading.get("keep_numbers", False) and not family.unbound and numeric
    kind = method.certificate and resolve(method.certificate, family, columns, method.delta, fixed)
    if n < (least := 5 if kind else 1):
        raise Refused(["certificate"], method.certificate, f"needs {least} rows or more, and there are n_samples={n}")
    size = building_rows(kind, family, n, fixed)
    building, certified = split(n, size, rng)

    progress("encoding the columns")
    # A family that counts on its features' places cannot take a second one for a column with gaps.
    reading["gaps"] = family.features is None and not family.frozen and family.name != "finite"
    on_all_rows = partial(reasons_on_all_rows, frame=frame, layout=reading.get("layout"))
    try:
        encoding = Encoding.learn(*(_part(frame, y, building) if size else _no_rows(frame)), **reading)
    except NoUsableColumn as refusal:
        raise NoUsableColumn(on_all_rows(refusal.dropped)) from None
    dropped = on_all_rows(encoding.dropped)
    X, problems = encoding.apply(frame)
    encoding = encoding.tolerating(problems)
    if family.features not in (None, X.shape[1]):
        raise ValueError(
            f"the table has {X.shape[1]} features, but {family.name} takes {family.features}; give it only those"
        )

    progress("choosing a model")
    first, second = Rows(X[building], y[building]), Rows(X[certified], y[certified])
    del X  # memory peaks while the rule fits its folds, so the rows are put together again afterwards
    steps = (f"choosing a model: fit {i}" for i in count(1))
    hooks: dict[str, Any] = {"on_refit": lambda: progress(next(steps)), "recode": partial(encoding.reranked, *first)}
    chosen = certify(kind, family, method.rule, method.delta, first, second, rng, **hooks)
    X = np.empty((n, first.X.shape[1]))
    X[building], X[certified] = first.X, second.X
    fitted = first if kind in (None, "holdout") else second
    learned = Learned(encoding, chosen, kind, len(fitted.y), n - size, _shares(chosen, fitted), anew, dropped)
    return learned, X, problems


def _regions(chosen: Chosen, X: Floats) -> Ints:
    """The leaf of each point, or its predicted class if the classifier is no tree."""
    tree = chosen.classifiers.as_tree(chosen.k)
    return chosen.classifiers.predict(X, chosen.k) if tree is None else route(tree, X)


def _shares(chosen: Chosen, fitted: Rows) -> Floats:
    """In each region the share of ones, or ½ if it has no rows, held to the side of ½ that the region predicts."""
    tree = chosen.classifiers.as_tree(chosen.k)
    labels, regions = np.arange(2) if tree is None else tree[:, 1], _regions(chosen, fitted.X)
    rows, ones = (np.bincount(regions, weights, len(labels)) for weights in (None, fitted.y))
    shares = np.divide(ones, rows, out=np.full(len(labels), 0.5), where=rows > 0)
    return np.where(labels == 1, np.maximum(shares, 0.5 + 1e-9), np.minimum(shares, 0.5 - 1e-9))


def _part(frame: Frame, y: Ints, rows: Ints) -> tuple[Frame, Ints]:
    return frame.iloc[rows] if isinstance(frame, pd.DataFrame) else frame[rows], y[rows]


def _floats(frame: Frame) -> Floats:
    return frame.to_numpy(np.float64, na_value=np.nan) if isinstance(frame, pd.DataFrame) else frame


def _no_rows(frame: Frame) -> tuple[Frame, Ints]:
    """With no building rows, the encoding is learnt from a row that puts a missing number below all others."""
    row = np.full((1, frame.shape[1]), LOWEST)
    return pd.DataFrame(row, columns=frame.columns) if isinstance(frame, pd.DataFrame) else row, np.zeros(1, np.int64)
