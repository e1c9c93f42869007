from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer

from riskbounds.populations.config import parse_population
from riskbounds.populations.table_source import TableSource
from riskbounds.stages.planning.populations import load_law
from riskbounds.support.options import Refused

SHARED = Path(__file__).resolve().parents[3] / "shared"
PLAIN = "size,label,age\n1.5,no,30\n2.5,yes,40\n0.1,no,50\n"


def read(tmp_path, text, **options):
    (tmp_path / "t.csv").write_text(text)
    X, y, features, _ = TableSource(**{"path": str(tmp_path / "t.csv"), "target": "label"} | options).read()
    return X.tolist(), y.tolist(), features


def test_choosing_features_and_the_positive_class(tmp_path):
    assert read(tmp_path, PLAIN, features=["age"], positive="no") == ([[30], [40], [50]], [1, 0, 1], ["age"])
    assert read(tmp_path, "x,label\n1,10\n2,9\n")[1] == [1, 0]


def test_parquet_and_csv_agree_to_the_last_digit(tmp_path):
    frame = pd.DataFrame({"x": [1 / i for i in range(1, 200)], "label": [i % 3 == 0 for i in range(199)]})
    frame.to_parquet(tmp_path / "t.parquet")
    X, y, *_ = TableSource(path=str(tmp_path / "t.parquet"), target="label").read()
    assert (X.tolist(), y.tolist()) == read(tmp_path, frame.to_csv(index=False))[:2]
    assert X[:, 0].tolist() == frame["x"].tolist() and y.tolist() == frame["label"].tolist()


def test_breast_cancer():
    X, y, features, _ = TableSource(dataset="breast_cancer").read()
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
        (PLAIN.replace("yes", "no"), {}, "must have two classes"),
        (PLAIN.replace("2.5", "2,5"), {}, "line 3 has 4 fields"),
        ("x,label\n1,1\n2,1.0\n", {}, "must have two classes"),
        (PLAIN.replace("age", "label"), {}, "several columns have this name"),
        (PLAIN, {"features": ["sise"]}, "did you mean 'size'"),
        (PLAIN, {"sheet": 2}, "not a workbook"),
    ],
)
def test_refusals(tmp_path, text, options, cause):
    with pytest.raises(Refused, match=cause):
        read(tmp_path, text, **options)


def test_a_table_of_numbers_and_named_features_are_used_whole(tmp_path):
    text = "id,one,label\n" + "".join(f"{i},1,{i % 2}\n" for i in range(40))
    assert read(tmp_path, text)[0] == [[i, 1] for i in range(40)]
    assert read(tmp_path, text.replace(",1,", ",a,"), features=["id"])[2] == ["id"]


def test_kinds_and_missing_values_are_keys_of_a_population(tmp_path):
    text = "zip,age,label\n" + "10,-999.0,NA\n20,5,EU\n30,6,NA\n" * 4
    X, y, features = read(tmp_path, text, kinds={1: "category"}, missing=-999)
    assert features == ["zip (rank)", "age (missing low)", "age (missing high)"] and y[:3] == [1, 0, 1]
    assert X[0][2] > 6 and X[1][0] == 0


def test_the_plan_tells_what_it_left_out(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("id,x,c,y\n1,5,a,0\n2,lost,a,1\n3,7,a,\n4,8\n5,6,a,1\n")
    given = {"kind": "table", "path": str(tmp_path / "t.csv"), "target": 4, "skip_bad_lines": "true"}
    assert load_law("mine", parse_population(given)).features == ["x (missing low)", "x (missing high)"]
    told = capsys.readouterr().err
    for words in ("line 5: broken", "line 4: no label", "'lost' in line 3", "'id': identifier", "'c': constant"):
        assert words in told


@pytest.mark.skipif(not SHARED.is_dir(), reason="the real tables are not beside the repository")
@pytest.mark.parametrize(
    ("name", "options", "counts", "features"),
    [
        ("bank_additional.csv", {"target": "y"}, [1789, 211], 20),
        ("breast_cancer_kaggle.csv", {"target": "diagnosis"}, [357, 212], 31),
        ("breast_cancer_wisconsin.data", {"target": 11}, [458, 241], 11),
        ("hr_attrition.csv", {"target": "Attrition"}, [1233, 237], 30),
        ("algerian_fires.csv", {"target": "Classes", "skip_bad_lines": True}, [137, 106], 13),
        ("raisin.xlsx", {"target": "Class"}, [450, 450], 7),
    ],
)
def test_published_files(name, options, counts, features):
    X, y, *_ = TableSource(path=str(SHARED / "tables" / name), **options).read()
    assert (np.bincount(y).tolist(), X.shape[1]) == (counts, features)
