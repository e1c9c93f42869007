"""The scikit-learn estimator."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pydantic import ValidationError
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import assert_all_finite, check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from riskbounds.families.base import Family
from riskbounds.support.arrays import Floats
from riskbounds.support.options import Refused, refusal
from riskbounds.tables.arrow_types import with_sound_types
from riskbounds.tables.classifier import wording
from riskbounds.tables.classifier.cautions import Caution, cautions
from riskbounds.tables.classifier.learning import Method, family_or_default, learn
from riskbounds.tables.classifier.new_rows import encode_new
from riskbounds.tables.encoding import Flaw, Frame, as_frame


class SRMClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn classifier for two classes that chooses its own size, and bounds its error on new rows.

    It minimises the training error exactly in each model of a family, and a rule chooses among the models. The bound
    assumes that old and new rows are independent draws from one law. It does not cover earlier steps of a pipeline, or
    a search over the parameters. Warnings come as ``rb.Caution``.

    Parameters
    ----------
    family : family, optional
        A result of ``rb.family``. The default is the prunings of a tree with 256 leaves and ``lookahead``. Its options
        are parameters too, such as ``family__max_leaves``.
    rule : str or dict
        The name of a selection rule, such as "calibrated", "cross_validation" or "rademacher", or a mapping of its
        ``name`` and options.
    certificate : str or None
        The kind of bound. "holdout" keeps 40% of the rows for it. "counting" and "rademacher" hold for all models at
        once, so the rows that give the bound also choose the model. "auto" takes "holdout" unless the class is very
        small. With None, every row is fitted and there is no bound.
    delta : float
        The largest probability that the bound is wrong.
    random_state : int, RandomState or None
        The seed of the splits of the rows and of the random signs.

    Attributes
    ----------
    k_ : int
        The chosen model. For trees it is the number of leaves.
    risk_bound_ : float or None
        The upper bound on the probability of an error on a new row.
    certificate_ : str or None
        The kind of that bound.
    train_error_ : float
        The share of errors on the rows that the classifier was fitted to.
    classes_ : array of shape (2,)
        The two labels.
    n_features_in_ : int
        The number of columns in ``fit``.
    feature_names_in_ : array of str
        Their names, if they had any.

    Examples
    --------
    >>> import riskbounds as rb
    >>> X, y = rb.law("line", breaks=[0.3, 0.7], noise=0.1).sample(1000)
    >>> model = rb.SRMClassifier().fit(X, y)
    >>> model.k_, model.certificate_, round(model.risk_bound_, 2)
    (3, 'holdout', 0.16)
    >>> model.predict([[0.1], [0.5]])
    array([0, 1])
    """

    def __init__(
        self,
        family: Family | None = None,
        rule: str | dict[str, Any] = "calibrated",
        certificate: str | None = "auto",
        delta: float = 0.05,
        random_state: Any = 0,
    ) -> None:
        self.family, self.rule, self.certificate = family, rule, certificate
        self.delta, self.random_state = delta, random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose a classifier, bound its error, and return the fitted estimator.

        ``X`` is an array or a data frame, which may have categories, text, dates and missing values. ``y`` has a label
        for each row, of two classes.
        """
        method, frame = self._method(), _checked(X)
        validate_data(self, frame if isinstance(X, pd.DataFrame) else X, y, skip_check_array=True)
        self.classes_, labels = _classes(y)
        check_consistent_length(frame, labels)
        with _refusals_for_pandas():
            learned, encoded, problems = learn(frame, labels, method, keep_numbers=True)
        self._learned = learned
        self.k_, self.risk_bound_ = learned.chosen.k, learned.chosen.bound
        self.certificate_, self.train_error_ = learned.certificate, learned.train_error
        dropped = (f"Dropped the column {name!r}: {reason}." for name, reason in learned.dropped.items())
        _warn([*dropped, *learned.encoding.notes, *_notes(problems, frame), *cautions(frame, encoded, labels, learned)])
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the class of each row of ``X``. Columns are found by name, if those in ``fit`` had names."""
        encoded = self._encoded(X)
        return self.classes_[self._learned.chosen.classifiers.predict(encoded, self.k_)]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return for each row of ``X`` the shares of ``classes_`` among the fitted rows in its leaf.

        The certificate does not cover them. The larger is always that of the class that ``predict`` gives. A classifier
        that is no tree has two leaves, the points that it gives each class.
        """
        encoded = self._encoded(X)
        ones = self._learned.probabilities(encoded)
        return np.column_stack([1 - ones, ones])

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters by name. With ``deep`` they include the family's options, as ``family__max_leaves``."""
        given: dict[str, Any] = super().get_params(deep=False)
        if deep and (self.family is None or isinstance(self.family, Family)):
            given |= {f"family__{name}": value for name, value in family_or_default(self.family)}
        return given

    def set_params(self, **params: Any) -> Self:
        """Set the ``params`` by name, and return the estimator.

        A family does not change, so ``family__max_leaves`` and the like put a new one in its place.
        """
        options = {name.removeprefix("family__"): params.pop(name) for name in [*params] if name.startswith("family__")}
        super().set_params(**params)
        if options and (changed := dict(family := family_or_default(self.family)) | options) != dict(family):
            if family.frozen:
                raise Refused(["family"], str(family), "is bound, so its options are fixed; set them before binding")
            try:
                self.family = type(family)(**changed)
            except ValidationError as error:
                raise refusal(error).under("family") from None
        return self

    def describe(self) -> str:
        """Return the classifier in words: as rules in the columns' own names, if it is a tree or a step function."""
        check_is_fitted(self, "k_")
        classifiers = self._learned.chosen.classifiers
        if (tree := classifiers.as_tree(self.k_)) is None:
            features = ", ".join(self._learned.encoding.features)
            return f"On the features {features}, and with 1 for {self.classes_[1]}:\n{classifiers.describe(self.k_)}"
        return "\n".join(wording.rules(tree, self._learned.encoding, self.classes_.tolist()))

    @property
    def _repr_html_(self) -> Callable[[], str]:
        """A fitted classifier shows its rules and its bound, in place of scikit-learn's diagram of the parameters."""
        diagram = super()._repr_html_  # an AttributeError if scikit-learn is set to show text
        if hasattr(self, "k_"):
            return self._summary_in_html
        return diagram

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """A notebook asks for this first."""
        forms = {"text/plain": repr(self)}
        if hasattr(self, "_repr_html_"):
            forms["text/html"] = self._repr_html_()
        return forms

    def _summary_in_html(self) -> str:
        from riskbounds.support.display import ROWS_SHOWN, as_html, left_out

        lines = self.describe().split("\n")
        rules = "\n".join(lines[:ROWS_SHOWN])
        more = left_out(len(lines) - ROWS_SHOWN, "line", ".describe()")
        table = [["k_", "train_error_"], [str(self.k_), f"{self.train_error_:.3g}"]]
        if self.risk_bound_ is not None:
            table[0] += ["risk_bound_", "certificate_"]
            table[1] += [wording.rounded_up(self.risk_bound_), str(self.certificate_)]
        return as_html(repr(self), table, rules, more)

    def _encoded(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "k_")
        frame, fitted = _checked(X), self._learned.encoding
        if not (isinstance(frame, pd.DataFrame) and hasattr(self, "feature_names_in_")):
            validate_data(self, X, skip_check_array=True, reset=False)
            frame = frame.set_axis(fitted.names, axis=1) if isinstance(frame, pd.DataFrame) else frame
        with _refusals_for_pandas():
            encoding, encoded, problems = (
                (fitted, *fitted.apply(frame)) if _is_plain(frame) else encode_new(fitted, frame)
            )
        _warn([*(note for note in encoding.notes if note not in fitted.notes), *_notes(problems, frame)], depth=4)
        return encoded

    def _method(self) -> Method:
        given = self.get_params(deep=False)
        state = given.pop("random_state")
        seed = state if isinstance(state, Integral) else check_random_state(state).randint(2**31 - 1)
        try:
            return Method(**given, seed=int(seed))
        except ValidationError as error:
            raise refusal(error) from None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def _is_plain(frame: Frame) -> bool:
    return isinstance(frame, np.ndarray) and frame.dtype.kind in "biuf" and bool(np.isfinite(frame).all())


def _notes(problems: list[Flaw], frame: Frame) -> list[str]:
    """Unseen categories are to be expected, unless they are most of a column."""
    return [one.note for one in problems if one.fault != "unseen" or 2 * one.cells > len(frame)]


def _for_pandas(message: str) -> str:
    """The estimator has none of the reader's options, since a data frame has types."""
    return re.sub(r"set `.*?(?=\.?$)", "convert the column to numbers, dates or a category of pandas", message)


@contextmanager
def _refusals_for_pandas() -> Iterator[None]:
    try:
        yield
    except Refused as error:
        if "set `" not in error.allowed:
            raise
        raise ValueError(_for_pandas(error.allowed)) from None


def _checked(X: Any) -> Frame:
    if isinstance(X, pd.DataFrame) and X.size:
        named = X.columns.has_duplicates or any(isinstance(name, str) for name in X.columns)
        return with_sound_types(as_frame(X) if named else X)
    return check_array(
        np.array(X, dtype=object) if isinstance(X, list) and _has_text(X) else X, dtype=None, ensure_all_finite=False
    )


def _has_text(rows: list[Any]) -> bool:
    """NumPy would turn the numbers beside it into text too."""
    return np.asarray(rows).dtype.kind in "SU"


def _classes(y: Any) -> tuple[NDArray[Any], NDArray[np.int64]]:
    y = column_or_1d(y.to_numpy() if isinstance(y, pd.Series) else y, warn=True)
    if len(missing := np.flatnonzero(pd.isna(y))):
        raise ValueError(f"y has {len(missing):,} missing labels (NaN), the first in row {missing[0]}; drop those rows")
    y = np.array(y.tolist()) if y.dtype == object and not isinstance(y[0], str) else y
    assert_all_finite(y, input_name="y")
    check_classification_targets(y)
    classes, labels = np.unique(y, return_inverse=True)
    if len(classes) != 2:
        found = "only one class" if len(classes) == 1 else f"{len(classes)} classes"
        raise ValueError(f"Only binary classification is supported. y has {found}: {classes[:8].tolist()}")
    return classes, labels


def _warn(messages: Iterable[str], depth: int = 3) -> None:
    for message in messages:
        warnings.warn(_for_pandas(message), Caution, stacklevel=depth)
