import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer

from riskbounds.options import Refused
from riskbounds.tables import TableSource

PLAIN = "size,label,age\n1.5,no,30\n2.5,yes,40\n0.1,no,50\n"


def read(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    X, y, features = TableSource(**{"path": str(tmp_path / "t.csv"), "target": "label"} | options).read()
    return X.tolist(), y.tolist(), features


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PLAIN, "utf-8"),
        (PLAIN.replace(",", ";").replace("\n", "\r\n"), "utf-8-sig"),
        (PLAIN.replace(",", "\t"), "utf-16"),
        ("\n" + PLAIN.replace(",", " , ") + ",,\n\n", "utf-8"),
        (PLAIN.replace("no", '"no"').replace("size", '"size"'), "utf-8"),
    ],
)
def test_usual_forms(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == ([[1.5, 30], [2.5, 40], [0.1, 50]], [0, 1, 0], ["size", "age"])


def test_choosing_features_and_the_positive_class(tmp_path):
    assert read(tmp_path, PLAIN, features=["age"], positive="no") == ([[30], [40], [50]], [1, 0, 1], ["age"])
    assert read(tmp_path, "x,label\n1,10\n2,9\n")[1] == [1, 0]


def test_parquet_and_csv_agree_to_the_last_digit(tmp_path):
    frame = pd.DataFrame({"x": [1 / i for i in range(1, 200)], "label": [i % 3 == 0 for i in range(199)]})
    frame.to_parquet(tmp_path / "t.parquet")
    X, y, _ = TableSource(path=str(tmp_path / "t.parquet"), target="label").read()
    assert (X.tolist(), y.tolist()) == read(tmp_path, frame.to_csv(index=False))[:2]
    assert X[:, 0].tolist() == frame["x"].tolist() and y.tolist() == frame["label"].tolist()


def test_breast_cancer():
    X, y, features = TableSource(dataset="breast_cancer").read()
    data = load_breast_cancer()
    assert (X.tolist(), features) == (data.data.tolist(), data.feature_names.tolist())
    assert y.tolist() == (data.target_names[data.target] == "malignant").tolist()


@pytest.mark.parametrize(
    ("labels", "positive", "y"),
    [
        (["no", "Yes"], None, [0, 1]),
        (["no", "yes"], False, [1, 0]),
        (["TRUE", "FALSE"], True, [1, 0]),
        (["0.0", "1.0"], 0, [1, 0]),
        (["1", "1.0", "-1"], None, [1, 1, 0]),
    ],
)
def test_which_label_counts_as_one(tmp_path, labels, positive, y):
    assert read(tmp_path, "x,label\n" + "".join(f"1,{label}\n" for label in labels), positive=positive)[1] == y


def test_a_named_index_in_parquet_is_a_column(tmp_path):
    pd.DataFrame({"x": [3, 5], "z": [1, 2], "y": [0, 1]}).set_index("x").to_parquet(tmp_path / "t.parquet")
    assert TableSource(path=str(tmp_path / "t.parquet"), target="y").read()[2] == ["x", "z"]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "no rows"),
        (PLAIN, {"target": "lable"}, "did you mean 'label'"),
        (PLAIN, {"features": ["label"]}, "other than the target"),
        (PLAIN, {"positive": "maybe"}, r"'no' \(2\), 'yes' \(1\)"),
        (PLAIN + "1,maybe,2\n", {}, "has 3"),
        (PLAIN.replace("yes", "no"), {}, "has 1"),
        (PLAIN.replace("yes", "NA"), {}, "line 3 has no label"),
        (PLAIN.replace("2.5", ""), {}, "'size': line 3 holds ''"),
        (PLAIN.replace("2.5", "inf"), {}, "line 3 holds 'inf'"),
        (PLAIN.replace("2.5", '"2,5"'), {}, "line 3 holds '2,5'"),
        (PLAIN.replace("2.5", "2,5"), {}, "line 3 has 4 fields"),
        (PLAIN.upper(), {}, "did you mean 'LABEL'"),
        ("x,label\n1,1\n2,1.0\n", {}, "has 1"),
        (f"x,label\n{10**22},0\n{10**22 + 1},1\n", {}, "equal as 64-bit floats"),
        (PLAIN.replace("age", "size"), {}, "2 columns have this name"),
    ],
)
def test_refusals(tmp_path, text, options, cause):
    with pytest.raises(Refused, match=cause):
        read(tmp_path, text, **options)
