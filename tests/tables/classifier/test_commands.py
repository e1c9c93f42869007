import io
import json
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from riskbounds.api.cli import _parser, main
from riskbounds.tables.classifier.saved import FORMAT_VERSION, SavedModel, _digest
from riskbounds.tables.commands import terminal
from riskbounds.tables.layout import Layout

from project import ROOT

SHARED = ROOT.parent / "shared/tables"


def customers(n=600, seed=0):
    rng = np.random.default_rng(seed)
    spent, town = rng.uniform(0, 3000, n).round(2), rng.choice(["Århus", "Bath", "=Cork"], n)
    spent[rng.random(n) < 0.1] = np.nan
    left = (~(spent <= 1500) & (town != "Bath")) ^ (rng.random(n) < 0.03)
    columns = {"id": np.arange(n), "spent": spent, "town": town, "plan": "basic", "left": np.where(left, "yes", "no")}
    return pd.DataFrame(columns)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    customers().to_csv("t.csv", index=False)


@pytest.fixture
def run(capsys):
    def call(line, *more):
        try:
            main([*line.split(), *map(str, more)])
        except SystemExit as end:
            assert end.code
            return capsys.readouterr().err
        return capsys.readouterr().out

    return call


def predictions(run, line):
    return pd.read_csv(io.StringIO(run(f"predict {line}")))["prediction"]


def test_the_report_and_the_saved_model(run):
    words, found = run("select t.csv --target left"), json.loads(run("select t.csv --target 5 --json"))
    assert "Dropped (identifier): id" in words and re.search(r"spent > 1[45]\d\d(\.\d+)? or missing", words)
    said = float(re.search(r"With probability 95%, the error on new rows is at most ([\d.]+)%", words)[1])
    assert 0 <= said / 100 - found["risk_bound"] < 1e-3 and "Always guessing" in words and "Warning" not in words
    assert (found["rows"], found["k"], found["features"]) == (600, 3, ["spent", "town"])
    assert found["class_counts"] == customers()["left"].value_counts().to_dict()
    assert sorted(path.name for path in Path("t-model").iterdir()) == ["model.json", "selection.png"]
    wrong = predictions(run, "t-model t.csv") != customers()["left"]
    assert wrong.sum() == round(found["train_error"] * found["fitted_rows"]) + found["certified_errors"]


def test_one_table_in_many_forms_gives_one_model(run):
    frame = customers()
    frame.to_csv("a.csv", sep=";", decimal=",", index=False, encoding="cp1252", lineterminator="\r\n", na_rep="N/A")
    frame.to_csv("b.tsv", sep="\t", encoding="utf-16")
    Path("c.txt").write_text("sep=|\nCustomers\n\n" + frame.to_csv(sep="|", index=False, quoting=1), "utf-8-sig")
    frame.replace("=Cork", "Cork").to_excel("d.xlsx", index=False)
    frame.to_parquet("e.parquet")
    seen = set()
    for name in ("t.csv", "a.csv", "b.tsv", "c.txt", "d.xlsx", "e.parquet"):
        bound = json.loads(run(f"select {name} --target left --json --out {name}.out"))["risk_bound"]
        seen.add((bound, SavedModel.load(Path(f"{name}.out/model.json"))[0].tree))
        assert name == "d.xlsx" or predictions(run, f"t.csv.out {name}").equals(predictions(run, f"{name}.out t.csv"))
    assert len(seen) == 1


def test_predict_finds_columns_by_name(run):
    run("select t.csv --target left")
    Path("new.csv").write_text("town,extra,Spent\n=Cork,@x,\nBath,1,2900\nDerby,2,10\nÅrhus,3,2000\n", "utf-8")
    assert predictions(run, "t-model/model.json new.csv").tolist() == ["yes", "no", "no", "yes"]
    assert run("predict t-model new.csv --with-rows").splitlines()[1] == "'=Cork,'@x,,yes"
    Path("new.csv").write_text("town,extra\nBath,1\n")
    assert "the table lacks 'spent'" in run("predict t-model new.csv")


def test_predict_needs_only_the_columns_of_the_rules(run):
    customers().assign(luck=np.random.default_rng(1).random(600)).to_csv("more.csv", index=False)
    assert "luck" in json.loads(run("select more.csv --target left --json"))["features"]
    assert predictions(run, "more-model t.csv").equals(predictions(run, "more-model more.csv"))


def test_what_is_not_read_in_full_is_explained(run):
    frame = customers().assign(
        born=[f"5/20/{i % 90 + 10}" for i in range(600)], weight=[f"{i} {['kg', 'lb'][i % 2]}" for i in range(600)]
    )
    frame.assign(tick=frame["left"].map({"yes": "x"})).to_csv("t.csv", index=False)
    words = run("select t.csv --target left --ignore tick")
    assert "from 1969 to 2068" in words and "must be written plainly): weight" in words
    assert "(no cell is a number): town" in run("select t.csv --target left --kinds town=number")
    assert "364 rows without a label" in run("select t.csv --target tick")


def test_files_without_a_header(run, capsys):
    frame = customers()[["left", "spent", "town"]]
    frame.to_csv("all.csv", index=False, header=False)
    frame.drop(columns="left").to_csv("new.csv", index=False, header=False)
    frame.to_csv("named.csv", index=False)
    run("select all.csv --target 1 --no-header")
    assert (found := predictions(run, "all-model new.csv")).equals(predictions(run, "all-model all.csv"))
    assert len(found) == 600 and found.equals(predictions(run, "all-model named.csv"))
    frame[["spent"]].to_csv("short.csv", index=False, header=False)
    assert "Error: the table lacks column 3" in run("predict all-model short.csv")
    Path("new.csv").write_text("2000,Bath\n\n10,Bath\n")
    main(["predict", "all-model", "new.csv"])
    assert "2 predictions, and none for a blank" in capsys.readouterr().err


def test_an_earlier_model_is_kept(run):
    run("select t.csv --target left")
    first = Path("t-model/model.json").read_bytes()
    assert "earlier" not in run("select t.csv --target left")
    assert "no such column" in run("select t.csv --target right")
    assert "is now in t-model/earlier-1" in run("select t.csv --target left --seed 1")
    assert "is now in t-model/earlier-2" in run("select t.csv --target left --seed 2")
    assert Path("t-model/earlier-1/model.json").read_bytes() == first


def resealed(content, **changes):
    body = {key: value for key, value in content.items() if key not in ("format", "format_version", "sha256")} | changes
    return json.dumps(content | body | {"sha256": _digest(body)})


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda content: json.dumps(content)[:-40], "not valid JSON"),
        (lambda content: "[]", "is not a model"),
        (lambda content: json.dumps(content | {"format_version": FORMAT_VERSION + 1}), "from a newer release"),
        (lambda content: json.dumps(content | {"classes": ["yes", "no"]}), "does not match its checksum"),
        (lambda content: resealed(content, tree=[[0, 1.0, 9], [-1, 0, 0], [-1, 1, 0]]), "node 2 of the tree"),
        (lambda content: resealed(content, tree=[[7, 1.0, 2], [-1, 0, 0], [-1, 1, 0]]), "node 0 of the tree"),
        (lambda content: resealed(content, tree=[]), "lacks a node"),
    ],
)
def test_a_damaged_model(run, damage, words):
    Path("bad.json").write_text(damage(json.loads((Path(__file__).parent / "model_format_1.json").read_bytes())))
    assert words in run("predict bad.json t.csv")


def test_a_model_of_format_1_opens(run):
    Path("new.csv").write_text("spent,town\n2500,=Cork\n,Århus\n2500,Bath\n20,Århus\n", "utf-8")
    Path("old.json").write_bytes((Path(__file__).parent / "model_format_1.json").read_bytes())
    assert predictions(run, "old.json new.csv").tolist() == ["yes", "yes", "no", "no"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--target lefd", "did you mean 'left'?"),
        ("--target town", "--positive"),
        ("--target left --ignore spent town", "no column can be used: 'id' (identifier), 'plan' (constant)"),
        ("--target left --ignore left", "--ignore 'left': is the target"),
        ("--target left --delta 5", "--delta '5': must be less than 1"),
        ("--target left --family forests", "unknown family"),
        ("--target left --family boxes", "cannot be saved as rules"),
        ("--target left --out t.csv", "cannot save the model in t.csv"),
        ("--target left --kinds twon=category", "did you mean 'town'?"),
        ("--target left --kinds town=text", "--kinds town 'text': must be 'number', 'date' or 'category'"),
        ("--target left --separator ab", "--separator 'ab'"),
    ],
)
def test_refusals(run, flags, words):
    assert words in (said := run(f"select t.csv {flags}")) and said.startswith("Error: ") and said.count("\n") == 1
    assert not Path("t-model").exists()


def test_other_families_and_rules(run):
    assert re.search(
        r"1\. spent [>≤]", run("select t.csv --target left --features spent --family thresholds --rule grm")
    )
    line = "select t.csv --target left --certificate counting --json --family"
    assert json.loads(run(line, "{name: trees, bins: 8}"))["family"] == "trees(bins=8)"
    assert json.loads(run("select t.csv --target left --certificate none --json"))["fitted_rows"] == 600


def test_long_work_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr(terminal, "_PATIENCE", 0.001)
    with terminal.progress() as step:
        step("digging\x1b")
        while "digging\\x1b" not in capsys.readouterr().err:
            time.sleep(0.01)
    assert capsys.readouterr().out == ""


def test_the_installed_command():
    command = [Path(sys.executable).with_name("riskbounds"), "select", "t.csv", "--target", "left", "--json"]
    assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["certificate"] == "holdout"


def test_every_flag_and_key_is_documented(run):
    manual = (ROOT / "docs/select.md").read_text()
    commands = _parser({})._subparsers._group_actions[0].choices
    flags = {
        flag for name in ("select", "predict") for action in commands[name]._actions for flag in action.option_strings
    }
    words = (flags - {"-h", "--help"}) | set(json.loads(run("select t.csv --target left --json")))
    assert [word for word in words if f"`{word}" not in manual] == []
    assert all(f"`{name}`" in (ROOT / "docs/tables.md").read_text() for name in Layout.model_fields)


@pytest.mark.skipif(not SHARED.exists(), reason="needs files that are not shipped")
def test_a_published_file_with_a_broken_line(run):
    path = SHARED / "algerian_fires.csv"
    assert re.search("line 171 .* --skip-bad-lines", run("select --target Classes", path))
    found = json.loads(run("select --target Classes --skip-bad-lines --json", path))
    assert found["class_counts"] == {"fire": 137, "not fire": 106}
