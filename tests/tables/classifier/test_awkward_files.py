"""Small files that are easy to misread, through ``select``, and through earlier releases' models of them."""

import json
from itertools import product
from pathlib import Path

import pandas as pd
import pytest

from riskbounds.api.cli import main
from riskbounds.tables.classifier.saved import SavedModel

FILES, MODELS = Path(__file__).parents[1] / "files", Path(__file__).with_name("release_0_1")
MODELS_0_2 = MODELS.with_name("release_0_2")
MODELS_0_3 = MODELS.with_name("release_0_3")


@pytest.fixture
def select(tmp_path, monkeypatch):
    monkeypatch.setattr("riskbounds.reporting.figures.curve.draw", lambda path, *_: Path(path).touch())
    return lambda name, *flags: main(["select", str(FILES / name), "--out", str(tmp_path), "--target", *flags])


@pytest.mark.parametrize(
    ("name", "flags", "rows", "words"),
    [
        ("flats.csv", ["sold"], 200, "rooms > 3.5"),
        ("flats.csv", ["sold", "--kinds", "1=category"], 200, "rooms is 4+"),
        ("assay.csv", ["alarm"], 200, "counts as just beyond its number"),
        ("durations.xlsx", ["late"], 200, "'#SPILL!' in row 4 and 99 more: taken as missing"),
        ("orders.csv", ["late", "--missing"], 200, "market is NA"),
        ("pounds.csv", ["late"], 200, "The encoding is a guess; --encoding sets it"),
        ("pounds.csv", ["late", "--encoding", "cp1252"], 200, "£ low"),
        ("two_headers.csv", ["OUT"], 60, "Skipped line 2: a second header"),
        ("vouchers.csv", ["late"], 300, "In 'voucher', 'R.C. 57238' in line 3 and 87 more are no numbers"),
        ("prices.csv", ["late"], 600, "price > 401"),
        ("commute.csv", ["Do you cycle to work?"], 60, "No (31), Yes (29)"),
        ("strict.xlsx", ["flowers"], 60, "height > "),
    ],
)
def test_one_split_is_found(select, tmp_path, capsys, name, flags, rows, words):
    select(name, *flags, "--json")
    out, said = capsys.readouterr()
    found = json.loads(out)
    assert words in said and (found["rows"], found["k"], found["train_error"]) == (rows, 2, 0)
    main(["predict", str(tmp_path), str(FILES / name), "--with-rows"])
    wrong = [line for line in capsys.readouterr().out.splitlines()[1:] if len(set(line.split(",")[-2:])) > 1]
    assert len(wrong) == found["certified_errors"] <= 2


@pytest.mark.parametrize(
    ("name", "flags", "words"),
    [
        ("orders.csv", ["late"], "'NA' in line 5 and 62 more: taken as missing; if it is a value, set --missing"),
        ("readings.csv", ["high"], "Dropped (several numbers in a cell, which need a column each): pressure"),
        ("formulas.xlsx", ["returned"], "open the workbook in a spreadsheet program and save it): total"),
    ],
)
def test_what_is_lost_is_named(select, capsys, name, flags, words):
    select(name, *flags)
    assert words in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "target", "words"),
    [
        ("formulas.xlsx", "total", "'total' has formulas with no stored value"),
        ("plants.zip", "flowers", "if it is a zip archive, unpack it"),
        ("plants.arff", "flowers", "is ARFF"),
    ],
)
def test_refusals(select, capsys, name, target, words):
    with pytest.raises(SystemExit):
        select(name, target)
    assert words in capsys.readouterr().err


def test_months_give_one_cut_and_new_rows_may_be_written_otherwise(select, tmp_path, capsys):
    select("months.csv", "kept")
    said = capsys.readouterr().out
    assert "(k = 2)" in said and "1. joined ≤ 1984-12\n" in said and "errs on 0 of 68 rows" in said
    assert "the few that differ are all held out): award" in said and "empty" not in said
    for cells in (
        ["Dec-84", "Jan-12"],
        ["1939, May", "1985, Jan"],
        ["May 1984", "May 1995"],
        ["31.12.1984", "1.1.1985"],
    ):
        pd.DataFrame({"joined": cells}).to_csv(new := tmp_path / "new.csv", index=False)
        main(["predict", str(tmp_path), str(new)])
        assert capsys.readouterr().out.split() == ["prediction", "1", "0"]


def test_a_rare_value_is_not_called_empty_in_a_refusal(select, capsys):
    with pytest.raises(SystemExit):
        select("months.csv", "kept", "--features", "award", "--kinds", "award=category")
    assert "no column can be used: 'award' (nearly the same in every row" in capsys.readouterr().err


def test_predict_stops_at_much_text_among_numbers(select, tmp_path, capsys):
    select("assay.csv", "alarm")
    pd.DataFrame({"level": ["high"] * 5 + [">10"], "rack": "lost"}).to_csv(new := tmp_path / "new.csv", index=False)
    with pytest.raises(SystemExit):
        main(["predict", str(tmp_path), str(new)])
    assert "'high' in line 2 and 4 more are no numbers" in capsys.readouterr().err
    for flags in (["--kinds", "level=number"], ["--missing", "high"]):
        main(["predict", str(tmp_path), str(new), *flags])
        assert capsys.readouterr().out.split() == ["prediction", *["no"] * 5, "yes"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("customers.csv", None),
        ("flats.csv", "bounds or durations in 'rooms'"),
        ("assay.csv", "bounds or durations in 'level'"),
        ("durations.xlsx", "bounds or durations in 'wait'"),
        ("formulas.xlsx", "formulas in 'total'"),
        ("orders.csv", "'' and 'na' in 'market'"),
        ("pounds.csv", "'Ł low'"),
        ("two_headers.csv", "second header"),
    ],
)
def test_a_model_of_release_0_1_predicts_as_it_did_and_warns_of_what_it_misread(capsys, name, words):
    path = MODELS / f"{Path(name).stem}.json"
    main(["predict", str(path), str(FILES / name)])
    out, said = capsys.readouterr()
    before = json.loads((MODELS / "predictions.json").read_text())[name]
    assert "".join(str(int(label in ("yes", "1"))) for label in out.splitlines()[1:]) == before
    assert (words in said and "fit again" in said) if words else "fit again" not in said


@pytest.mark.parametrize(
    ("folder", "name", "before"),
    [
        pytest.param(folder, name, before, id=f"{folder.name}-{name}")
        for folder in (MODELS_0_2, MODELS_0_3)
        for name, before in json.loads((folder / "predictions.json").read_text()).items()
    ],
)
def test_a_model_of_release_0_2_or_0_3_predicts_as_it_did(capsys, folder, name, before):
    main(["predict", str(folder / f"{Path(name).stem}.json"), str(FILES / name)])
    labels = capsys.readouterr().out.lower().splitlines()[1:]
    assert "".join(str(int(label in ("yes", "1"))) for label in labels) == before


def test_a_guessed_code_page_changes_neither_the_bound_nor_a_prediction(select, tmp_path, capsys):
    (utf_8 := tmp_path / "prices.csv").write_text((FILES / "prices.csv").read_text("cp1252"), "utf-8")
    found = set()
    for training, new in product([FILES / "prices.csv", utf_8], repeat=2):
        select(training, "late", "--json")
        bound = json.loads(capsys.readouterr().out)["risk_bound"]
        main(["predict", str(tmp_path), str(new)])
        found.add((bound, capsys.readouterr().out))
    assert len(found) == 1 and bound < 0.02


@pytest.mark.parametrize(("folder", "expected"), [(MODELS, 1), (MODELS_0_2, 2)])
def test_earlier_versions_of_the_format_open_whole(folder, expected):
    (model, version), saved = SavedModel.load(path := folder / "customers.json"), json.loads(path.read_bytes())
    assert version == expected and model.model_dump(mode="json", exclude_unset=True) == {
        key: saved[key] for key in [*saved][3:]
    }
