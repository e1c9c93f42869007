import json
import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pydantic import ValidationError

from riskbounds.support.options import Refused
from riskbounds.tables.classifier.cautions import _time_column as time_column
from riskbounds.tables.classifier.conditions import conditions
from riskbounds.tables.classifier.new_rows import encode_new, for_file
from riskbounds.tables.encoding import Encoding
from riskbounds.tables.layout import Layout

INF = np.inf


def learn(layout=None, **columns):
    frame = pd.DataFrame(columns)
    return Encoding.learn(frame, np.arange(len(frame)) % 2, layout)


def values(cells, layout=None, **others):
    return learn(layout, x=cells, **others).apply(pd.DataFrame({"x": cells} | others))[0][:, 0].tolist()


@pytest.fixture(scope="module")
def mixed():
    rng, n = np.random.default_rng(0), 300
    frame = pd.DataFrame(
        {
            "age": pd.array(rng.choice([20, 30, 45, 60, None], n), "Int64"),
            "height": rng.normal(size=n).astype("float32"),
            "job": pd.Categorical(rng.choice(["admin", "services", "cook", None], n)),
            "member": rng.random(n) < 0.5,
            "date": pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(0, 200, n), "D"),
            "time": pd.Timestamp("2021-01-01", tz="Asia/Tokyo") + pd.to_timedelta(rng.integers(0, 10**6, n), "s"),
            "wait": pd.to_timedelta(rng.integers(0, 50, n), "s"),
            "price": [Decimal(int(cents)) / 100 for cents in rng.integers(0, 50, n)],
            7: rng.choice(np.array([1, "a", "b", (2, 3)], object), n),
        }
    )
    share = frame["job"].map({"admin": 0.1, "services": 0.3, "cook": 0.7}).astype(float).fillna(0.9)
    return frame, Encoding.learn(frame, (rng.random(n) < share).astype(int))


def test_apply_is_a_function_of_the_row(mixed):
    frame, encoding = mixed
    X, _ = encoding.apply(frame)
    assert X.shape == (300, 10) and np.isfinite(X).all() and encoding.sources[:3] == ["age", "age", "height"]
    assert X[:, 2].tolist() == frame["height"].tolist()
    for i in range(0, 300, 30):
        assert encoding.apply(frame.iloc[[i], ::-1])[0].tolist() == [X[i].tolist()]
    assert encoding.apply(frame[:0])[0].shape == (0, 10)


def test_any_later_value_is_taken_and_reported(mixed):
    frame, encoding = mixed
    later = pd.DataFrame({name: ["oops", None, "inf", "1e999"] for name in frame}, pd.Index([5, 6, 7, 8], name="line"))
    with pytest.raises(Refused, match="'oops' in line 5 and 2 more are no numbers"):
        encode_new(encoding, later)
    _, X, problems = encode_new(encoding, later, unused=encoding.kept)
    assert np.isfinite(X).all() and (X[:, 0] < 20).all() and (X[:, 1] > 60).all()
    assert X[0, 2] == np.sort(frame["height"])[149]
    found = {(one.column, one.fault): (one.cells, re.search(r"line \d", one.note)[0]) for one in problems}
    assert found["age", "unreadable"] == found["job", "unseen"] == found["date", "unreadable"] == (3, "line 5")
    assert found["height", "missing"] == (1, "line 6") and ("age", "missing") not in found
    with pytest.raises(Refused, match="lacks 'age', 'job'"):
        encoding.apply(frame.drop(columns=["age", "job"]))


@pytest.mark.parametrize(
    ("bounds", "phrase"),
    [
        ({0: (30, 45.5)}, "30 < age ≤ 45.5"),
        ({0: (-INF, 30)}, "age ≤ 30 or missing"),
        ({1: (-INF, 30)}, "age ≤ 30"),
        ({0: (-INF, 50), 1: (25, INF)}, "25 < age ≤ 50 or missing"),
        ({0: (-INF, 0)}, "age is missing"),
        ({0: (-INF, 30), 1: (40, INF)}, "age is missing"),
        ({1: (-INF, 100)}, "age is not missing"),
        ({2: (0.1 + 0.2, INF)}, "height > 0.30000000000000004"),
        ({3: (-INF, 2.5)}, "job is one of admin, services (or an unseen value)"),
        ({3: (2.5, INF)}, "job is cook or missing"),
        ({3: (3.5, INF)}, "job is missing"),
        ({4: (0.5, INF)}, "member is true"),
        ({5: (-INF, 18690.5)}, "date ≤ 2021-03-04"),
        ({6: (18690.49999999, INF)}, "time > 2021-03-04 11:59:59"),
    ],
)
def test_conditions_in_words(mixed, bounds, phrase):
    assert conditions(mixed[1], bounds) == [phrase]


def test_json_is_exact_and_checked(mixed):
    _, encoding = mixed
    assert Encoding.model_validate_json(encoding.model_dump_json()) == encoding
    for place, change in [
        (0, {"median": 1e9}),
        (0, {"high": INF}),
        (0, {"name": "job"}),
        (0, {"more": 1}),
        (2, {"levels": ["a", "b"]}),
        (2, {"levels": ["a", "A", None]}),
    ]:
        saved = json.loads(encoding.model_dump_json())
        saved["columns"][place] |= change
        with pytest.raises(ValidationError):
            Encoding.model_validate_json(json.dumps(saved))


def test_a_numeric_array_maps_to_itself():
    X, y = np.c_[np.arange(50.0), np.ones(50), np.linspace(0, 1e300, 50)], np.arange(50) % 2
    assert Encoding.learn(X, y, keep_numbers=True).apply(X)[0] is X
    X[0, 0], X[:, 1] = np.nan, np.nan
    features, _ = Encoding.learn(X, y, keep_numbers=True).apply(X)
    assert features.shape == (50, 5) and np.isfinite(features).all()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("n", [100, 2000])
def test_identifiers_go_and_measurements_stay_in_any_half(seed, n):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "first": np.arange(n) + 1000,
            "PatientID": rng.integers(0, 10**9, n),
            "code": [f"A{i:x}z" for i in range(n)],
            "remark": [f"seen on visit {i}" for i in range(n)],
            "same": "a",
            "none": None,
            "amount paid": rng.integers(0, 10**9, n),
            "count": rng.integers(0, 2 * n, n),
            "body mass index": rng.normal(size=n),
            "year": np.arange(n),
            "shop id": rng.integers(0, 5, n),
        }
    ).sample(frac=0.5, random_state=seed)
    dropped = Encoding.learn(frame, rng.integers(0, 2, len(frame))).dropped
    others = {"remark": "free text", "same": "constant", "none": "empty"}
    assert dropped == dict.fromkeys(["first", "PatientID", "code"], "identifier") | others


def test_a_bound_lies_just_beyond_its_number():
    found = values(["-1,5", "<0,5", "0,5", "≥ 0,5", "4", "4+", "<=10", "10", ">10"])
    assert (np.diff(found) > 0).all() and found == pytest.approx([-1.5, 0.5, 0.5, 0.5, 4, 4, 10, 10, 10], rel=1e-15)


def test_words_among_few_numbers_make_categories():
    encoding = learn(doors=["2", "3", "4", "5more"] * 30)
    assert set(encoding.levels) == {"2", "3", "4", "5more"} and "so all are categories" in encoding.notes[0]


@pytest.mark.parametrize("cells", [[f"{i}.5" for i in range(90)], [f"{1900 + i}-01-01" for i in range(90)]])
def test_many_words_among_many_values_are_missing_and_named(cells):
    frame = pd.DataFrame({"x": (column := cells + ["refused"] * 10)})
    _, (problem,) = learn(x=column).apply(frame)
    assert re.search(r"'refused' in row 90 and 9 more .* taken as missing.* `kinds`", problem.note)
    blank, kind = values(cells + [""] * 10), "date" if "-" in cells[0] else "number"
    assert values(column) == blank
    assert values(column, Layout(missing=["Refused"])) == values(column, Layout(kinds={"x": kind})) == blank
    assert learn(Layout(kinds={"x": "category"}), x=column).levels == ["refused"]
    assert values([*cells, "refused"]) == values([*cells, ""])


def test_a_number_that_stands_for_a_missing_value():
    blank = values([1.5, None, 2.5])
    for cells in ([1.5, -99, 2.5], ["1.5", "-99.00", "2.5"]):
        assert values(cells, Layout(missing=["-99"])) == blank


@pytest.mark.parametrize("arrow", [False, True])
def test_a_declared_category_keeps_its_levels(arrow):
    frame = pd.DataFrame({"x": pd.Categorical(["1", "2", "NA", None] * 5), "z": pd.Categorical([7, 8] * 10)})
    frame = pa.table(frame).to_pandas(types_mapper=pd.ArrowDtype) if arrow else frame
    encoding = Encoding.learn(frame, np.arange(20) % 2)
    assert sorted(encoding.levels) == ["1", "2", "7", "8", "NA"]
    assert len(set(encoding.apply(frame)[0][:, 0])) == 4


def test_no_usable_column():
    with pytest.raises(Refused, match=r"no column can be used: 'id' \(identifier\), 'c' \(constant\)"):
        learn(id=[1, 2, 3], c=["a"] * 3)


def test_categories_are_limited():
    encoding = learn(x=[f"c{i}" for i in range(1100) for _ in range(10)])
    assert len(encoding.columns[0].levels) == 1001 and encoding.columns[0].pooled


@pytest.mark.parametrize(
    ("cells", "layout", "others", "expected"),
    [
        (["1,234", "2,5"], {}, {}, [1.234, 2.5]),
        (["1,234", "2.5"], {}, {}, [1234, 2.5]),
        (["1.234", "2"], {}, {}, [1.234, 2]),
        (["1.234", "2"], {}, {"z": ["0,5", "1"]}, [1234, 2]),
        (["1,234", "2"], {"separator": ","}, {}, [1234, 2]),
        (["1,234", "2"], {"decimal": "comma"}, {}, [1.234, 2]),
        (["12,34,567", "1'000.5", "−3", "4-", "1.1%"], {}, {}, [1234567, 1000.5, -3, -4, 0.011]),
        (
            ["2 days, 1:00:00", "0 days 00:00:01.500000", "-1 day, 23:59:00", "26:00:00"],
            {},
            {},
            [176400, 1.5, -60, 93600],
        ),
        (["02/01/1970", "13/01/1970"], {}, {}, [1, 12]),
        (["02/01/1970", "01/01/1970"], {"day_first": False}, {}, [31, 0]),
    ],
)
def test_notations(cells, layout, others, expected):
    assert values(cells, Layout(**layout), **others) == expected


@pytest.mark.parametrize(
    ("cells", "separator", "key"),
    [
        (["7", "1,234"], "\t", "decimal"),
        (["7", "1.234"], ";", "decimal"),
        (["01/01/2024", "01/02/2024"], ",", "day_first"),
    ],
)
def test_an_ambiguous_column_is_dropped_with_the_option_that_keeps_it(cells, separator, key):
    reason = learn(Layout(separator=separator), x=cells, z=[1, 2]).dropped["x"]
    assert re.match(f"'{cells[1]}' in row 1 .* set `{key}", reason)
    option = {key: True if key == "day_first" else "comma"}
    assert learn(Layout(separator=separator, **option), x=cells).kept == ["x"]


def test_another_file_has_its_own_notation():
    model = learn(x=["1,5", "2,5"], day=["13/01/1970", "14/01/1970"])
    later = pd.DataFrame({"X": ["1.234"], "day": ["02/01/1970"], "unused": ["0.5"]})
    there = for_file(model, later)
    assert there.apply(later)[0].tolist() == [[1.234, 1]] and "as in training" in there.notes[0]
    with pytest.raises(Refused, match="decimal"):
        for_file(model, later[["X", "day"]], Layout(separator=";"))
    frame = for_file(model, later[["X", "day"]])
    assert frame.apply(later)[0].tolist() == [[1234, 1]] and any("set `decimal`" in note for note in frame.notes)


def test_numbered_columns_may_not_move():
    model = learn(**{"column 2": [1.5, 2.5], "column 3": [0, 0]})
    with pytest.raises(Refused, match="must stand where it did"):
        for_file(model, pd.DataFrame({"column 1": [1.5], "column 2": [0]}))


def test_time_series():
    frame = pd.DataFrame({"x": range(40), "day": pd.date_range("2020-01-01", periods=40).strftime("%d/%m/%Y")})
    assert time_column(frame) == time_column(frame[::-1]) == "day"
    assert time_column(frame.sample(frac=1, random_state=0)) is None
