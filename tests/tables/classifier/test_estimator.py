import pickle
import warnings
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import riskbounds as rb
from riskbounds.selection.catalogue import as_rule
from riskbounds.selection.certify import split
from riskbounds.selection.seen import TrainingSet
from riskbounds.tables.classifier.learning import generator


def clinic(n, seed=0):
    rng = np.random.default_rng(seed)
    age, town = rng.integers(18, 90, n).astype(float), rng.choice(["Ayr", "Bath", "Cork"], n)
    age[rng.random(n) < 0.2] = np.nan
    frame = pd.DataFrame({"age": age, "town": pd.Categorical(town), "noise": rng.random(n)})
    return frame, pd.Series(np.where(~(age <= 60) & (town != "Bath"), "ill", "well"))


@parametrize_with_checks([rb.SRMClassifier()])
def test_as_scikit_learn_expects(estimator, check):
    check(estimator)


@pytest.mark.parametrize("certificate", ["auto", "holdout", "counting", "rademacher", None])
def test_a_frame_with_text_categories_and_gaps(certificate):
    model, (frame, y) = rb.SRMClassifier(certificate=certificate).fit(*clinic(3000)), clinic(500, 1)
    assert model.k_ == 3 and (model.predict(frame[["noise", "town", "age"]]) == y).all()
    assert model.risk_bound_ is None if certificate is None else 0 < model.risk_bound_ < 0.2
    assert "[age > 60.5 or missing]" in model.describe() and "one of Ayr, Cork" in model.describe()
    assert (pickle.loads(pickle.dumps(model)).predict(frame) == y).all()
    assert set(model.predict(frame.assign(town="Derby"))) <= {"ill", "well"}
    with pytest.raises(ValueError, match="lacks 'age'"):
        model.predict(frame.drop(columns="age"))


@pytest.mark.parametrize("rule", ["calibrated", "rademacher", {"name": "cross_validation", "folds": 4}], ids=str)
@pytest.mark.parametrize(("family", "features"), [("intervals", 1), ("trees", 2), ("prunings", 2), ("boxes", 2)])
def test_without_a_certificate_it_is_the_exact_minimiser_on_every_row(family, features, rule):
    rng, family = np.random.default_rng(0), rb.family(family)
    X = rng.random((150, features))
    y = (np.sin(9 * X[:, 0]) > rng.normal(0, 0.4, 150)).astype(int)
    model, path = rb.SRMClassifier(family, rule, None).fit(X, y), rb.erm(family.bind(X, y), X, y)
    fresh = rng.random((500, features))
    assert (model.predict(fresh) == path.predict(fresh, model.k_)).all()
    assert model.train_error_ == path.errors[model.k_ - 1] / 150
    (rng := generator(0)).permutation(150)
    assert model.k_ == as_rule(rule).choose(TrainingSet(family, X, y), rng).k


@pytest.mark.parametrize("certificate", ["holdout", "counting", None])
@pytest.mark.parametrize(("family", "features"), [("prunings", 2), ("thresholds", 1), ("boxes", 2)])
def test_probabilities_are_the_shares_among_the_fitted_rows(family, features, certificate):
    rng, family = np.random.default_rng(0), rb.family(family)
    X = rng.random((400, features))
    y, certificate = rng.random(400) < X[:, 0], certificate if family.countable else None
    model = rb.SRMClassifier(family, certificate=certificate).fit(X, y)
    shares, (building, certified) = (
        model.predict_proba(X),
        split(400, 400 - model._learned.certified_rows, generator(0)),
    )
    assert (model.classes_[shares.argmax(axis=1)] == model.predict(X)).all() and np.allclose(shares.sum(axis=1), 1)
    fitted = certified if certificate == "counting" else building
    means = pd.Series(y[fitted]).groupby(shares[fitted, 1]).mean()
    assert len(means) > 1 and means.index.tolist() == pytest.approx(means.tolist())


def test_a_leaf_against_its_majority_still_agrees_with_predict():
    X, y = np.arange(8.0)[:, None], [0, 0, 0, 1, 1, 1, 0, 0]
    model = rb.SRMClassifier(rb.family("finite", functions=[[1, 0]], breaks=[2.5]), "no_penalty", None).fit(X, y)
    assert model.predict_proba(X).argmax(axis=1).tolist() == model.predict(X).tolist() == [1] * 3 + [0] * 5


def test_with_the_tools_that_need_probabilities_and_nested_parameters():
    X = np.random.default_rng(0).normal(size=(300, 2))
    y = np.digitize(X[:, 0], [-0.5, 0.5])
    assert (OneVsRestClassifier(rb.SRMClassifier()).fit(X, y).predict_proba(X).argmax(axis=1) == y).mean() > 0.95
    search = GridSearchCV(rb.SRMClassifier(), {"family__max_leaves": [2, 4]}, scoring="roc_auc", cv=2).fit(X, y == 1)
    assert search.best_estimator_.get_params()["family__max_leaves"] == 4 and search.best_score_ > 0.95
    with pytest.raises(ValueError, match=r"family\.max_depth = 2: unknown key"):
        rb.SRMClassifier().set_params(family__max_depth=2)
    with pytest.raises(ValueError, match="is bound"):
        rb.SRMClassifier(rb.family("prunings").bind(X, y == 1)).set_params(family__max_leaves=2)


def test_descriptions_name_the_columns():
    X, y = pd.DataFrame({"x2": [0, 1, 0, 1] * 5, "age": [20, 20, 60, 60] * 5}), [0, 0, 1, 1] * 5
    assert rb.erm(rb.family("trees"), X, y).describe(2).startswith("if age ≤ 40")
    assert "x2, age" in rb.SRMClassifier(rb.family("boxes")).fit(X, y).describe()


def test_a_declared_category_is_no_number():
    rooms = np.random.default_rng(0).choice(["1", "2", "3", "4+", None], 400)
    X, y = pd.DataFrame({"rooms": pd.Categorical(rooms)}), rooms == "4+"
    assert rb.SRMClassifier().fit(X, y).score(X, y) == 1
    codes = np.random.default_rng(1).choice(np.arange(10_000, 10_040), 2000)
    assert rb.SRMClassifier().fit(pd.DataFrame({"postcode": pd.Categorical(codes)}), codes % 2).k_ == 2


def test_a_refusal_names_no_option_of_the_reader():
    model = rb.SRMClassifier().fit(pd.DataFrame({"x": np.linspace(0, 1, 100)}), np.arange(100) > 50)
    with pytest.raises(ValueError, match=r"too many to pass over; convert the column .* of pandas$"):
        model.predict(pd.DataFrame({"x": ["lost"] * 10}))


def test_in_a_pipeline():
    X = np.random.default_rng(0).normal(size=(400, 4))
    assert cross_val_score(make_pipeline(StandardScaler(), rb.SRMClassifier()), X, X[:, 2] > 0.3, cv=3).min() > 0.9


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"delta": 1}, "delta = 1: must be less than 1"),
        ({"certificate": "best"}, "certificate = 'best': must be 'auto'"),
        ({"rule": "cv"}, "unknown rule"),
        ({"rule": "grm"}, "counts label changes along a line"),
        ({"family": rb.family("trees"), "certificate": "counting"}, "has infinitely many functions"),
        ({"family": rb.family("intervals")}, "3 features, but intervals takes 1"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(ValueError, match=words):
        rb.SRMClassifier(**options).fit(*clinic(50))


def test_a_missing_label_is_refused():
    frame, y = clinic(50)
    with pytest.raises(ValueError, match=r"missing labels .* row 7"):
        rb.SRMClassifier().fit(frame, y.mask(y.index == 7))


def cautions(frame, y):
    with warnings.catch_warnings(record=True, action="always") as caught:
        rb.SRMClassifier().fit(frame, y)
    return " ".join(str(one.message) for one in caught)


def test_cautions():
    frame, y = clinic(600)
    rng, by_class, by_noise = np.random.default_rng(0), y.argsort(kind="stable"), frame["noise"].argsort()
    for rows in (frame.index, by_class, by_noise):
        assert cautions(frame.iloc[rows], y.iloc[rows]) == ""
    assert cautions(frame[["town"]].assign(old=~(frame["age"] <= 60)), y) == ""
    assert "no better than guessing" in cautions(frame, rng.permutation(y))
    assert "read off 'bill'" in cautions(frame.assign(bill=(y == "ill") * rng.random(600)), y)
    assert "50% of the rows are duplicates" in cautions(pd.concat([frame, frame]), pd.concat([y, y]))
    assert "alike in 'level'" in cautions(frame.assign(level=rng.normal(size=600).cumsum()), y)
    assert "in order of 'day'" in cautions(frame.assign(day=pd.date_range("2020-01-01", periods=600)), y)


def test_useless_categories_do_not_flatter_the_folds():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({f"c{j}": rng.integers(100, size=3000).astype(str) for j in range(5)}).map("v{}".format)
    X["x"] = rng.random(3000)
    assert rb.SRMClassifier(certificate=None).fit(X, (X["x"] > 0.5) ^ (rng.random(3000) < 0.3)).k_ <= 4


def test_a_weak_signal_is_not_given_up_for_size():
    rng = np.random.default_rng(0)
    X = rng.random((50_000, 1))
    assert rb.SRMClassifier().fit(X, (20 * X[:, 0] % 2 > 1) ^ (rng.random(50_000) < 0.4)).risk_bound_ < 0.44


def test_a_score_that_is_no_risk_forecasts_no_bound():
    rng = np.random.default_rng(0)
    X = rng.random((3000, 1))
    y = (6 * X[:, 0] % 2 > 1) ^ (rng.random(3000) < 0.2)
    assert rb.SRMClassifier(rb.family("intervals"), "mdl").fit(X, y).k_ == 3


@pytest.mark.parametrize("kind", ["holdout", "counting", "rademacher"])
def test_a_family_that_has_seen_the_rows_is_bound_anew(kind):
    """The labels are fair coins, so a bound below ½ is wrong."""
    rng, family = np.random.default_rng(0), rb.family("prunings", max_leaves=64)
    X, y = rng.random((300, 10)), rng.integers(2, size=300)
    with pytest.warns(rb.Caution) as said:
        model = rb.SRMClassifier(family.bind(X, y), certificate=kind).fit(X[::-1].astype("float32"), y[::-1])
        fresh = rb.SRMClassifier(family, certificate=kind).fit(X[::-1].astype("float32"), y[::-1])
    assert model.risk_bound_ == fresh.risk_bound_ > 0.5 and "bound anew" in str(said[0].message)


@pytest.mark.filterwarnings("error")
def test_a_family_that_was_bound_on_other_rows_is_used():
    X = np.random.default_rng(0).random((400, 1))
    family = rb.family("prunings", max_leaves=2).bind(X[:20], X[:20, 0] > 0.5)
    model = rb.SRMClassifier(family, certificate="counting").fit(X[20:], X[20:, 0] > 0.5)
    assert model._learned.chosen.family == family and model._learned.certified_rows == 380


def test_without_building_rows_a_missing_number_is_told_from_zero():
    X = np.tile([[np.nan], [0], [-1], [1]], (100, 1))
    with pytest.warns(rb.Caution, match="taken as lower than every number"):
        model = rb.SRMClassifier(rb.family("trees", max_depth=1), certificate="rademacher").fit(X, np.isnan(X[:, 0]))
    assert model.train_error_ == 0 and "column 1 is missing" in model.describe()


def test_noise_gives_no_rules():
    rngs = map(np.random.default_rng, range(9))
    assert np.median([rb.SRMClassifier().fit(r.normal(size=(1500, 5)), r.integers(2, size=1500)).k_ for r in rngs]) == 1


@pytest.mark.parametrize(
    ("before", "after", "labels", "words"),
    [
        (["15/01/2024", "15/11/2024"], ["12/01/2024", "12/25/2024"], [1, 1], "month first"),
        (["1,25", "7,50"], ["1.250", "7.5"], [0, 1], None),
        (["1,25", "7,50"], ["1,250", "7,500"], [0, 1], None),
        (["no", "yes"], [True, False], [0, 0], "unseen"),
    ],
)
def test_new_rows_in_another_notation(before, after, labels, words):
    model = rb.SRMClassifier().fit(pd.DataFrame({"c": before * 100}), [0, 1] * 100)
    with pytest.warns(rb.Caution, match=words) if words else nullcontext():
        assert model.predict(pd.DataFrame({"c": after})).tolist() == labels
