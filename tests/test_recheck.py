"""The checker on files that were made false or damaged, and as a program of its own."""

import ast
import copy
import json
import random
import shutil
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

import riskbounds as rb
from riskbounds import recheck

STEPS = rb.family("finite", functions=[[0, 0], [0, 1], [1, 1]])


def on_the_face(cell):
    if cell.p[0] < 0.9:
        yield cell.P(cell.pn[1] - cell.p[1] >= 0.3) <= 0.2501


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    results = {
        "proof": rb.prove(on_the_face, rb.law("outcomes", y=[0, 0.5, 1]), n=4),
        "refutation": rb.prove(lambda cell: cell.Var(cell.pn[0]) <= 0.0499, n=5),
        "bracket": rb.worst(lambda cell: cell.E(cell.estimation_error), family=STEPS, n=4),
        "realizable": rb.worst(lambda cell: cell.E(cell.risk), family=STEPS, n=3, realizable=True),
        "minimax": rb.minimax(STEPS, n=2),
    }
    path = tmp_path_factory.mktemp("proofs") / "x.json"
    contents = {}
    for name, result in results.items():
        result.save(path)
        contents[name] = json.loads(path.read_text())
    return contents


def status_of(content, tmp_path):
    (tmp_path / "x.json").write_text(json.dumps(content))
    (finding,) = recheck.findings(tmp_path / "x.json")
    return finding.status


def test_the_files_as_they_were_written_are_confirmed(files, tmp_path):
    assert [status_of(content, tmp_path) for content in files.values()] == ["confirmed"] * len(files)


def covers(value):
    """All the covers in a result."""
    if isinstance(value, dict) and "trees" in value:
        return [value]
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [cover for item in items for cover in covers(item)]


def longest_tree(result):
    return max((tree for cover in covers(result) for tree in cover["trees"].values()), key=len)


def replace_number(result, old, new):
    (step,) = [step for step in result["steps"] if step.get("value") == old]
    step["value"] = new


def scale(holder, key, factor):
    holder[key] = str(Fraction(holder[key]) * Fraction(factor))


def leave_out_a_face(result):
    trees = covers(result)[0]["trees"]
    del trees[min(trees, key=len)]


CHANGES = {
    "a bound past the truth": ("proof", lambda r: replace_number(r, "2501/10000", "24/100")),
    "another threshold": ("proof", lambda r: replace_number(r, "3/10", "1/4")),
    "a smaller sample": ("proof", lambda r: r["samples"][0].update(n=2)),
    "the opposite relation": ("proof", lambda r: r["parts"][0].update(relation=">=")),
    "a leaf left out": ("proof", lambda r: longest_tree(r).pop()),
    "a face left out": ("proof", leave_out_a_face),
    "a realizable face left out": ("realizable", leave_out_a_face),
    "a closed cover called open": ("bracket", lambda r: covers(r)[0].update(open=[True])),
    "a cut outside its simplex": ("bracket", lambda r: longest_tree(r)[0].__setitem__(4, -1)),
    "a cut at a vertex": ("bracket", lambda r: longest_tree(r)[0].__setitem__(4, 0)),
    "a cut of no edge": ("bracket", lambda r: longest_tree(r)[0].__setitem__(1, 7)),
    "an upper end too low": ("bracket", lambda r: scale(r, "high", "0.99")),
    "a lower end too high": ("bracket", lambda r: scale(r, "low", "1.01")),
    "a changed loss": ("bracket", lambda r: r["losses"][1].__setitem__(2, "3")),
    "a bound that the law meets": ("refutation", lambda r: replace_number(r, "499/10000", "1/20")),
    "a law that does not sum to 1": ("refutation", lambda r: r.update(law=["1/2", "2/3"])),
    "a negative mass": ("refutation", lambda r: r.update(law=["3/2", "-1/2"])),
    "a law that is not realizable": ("realizable", lambda r: r.update(law=["1/4"] * 4, low="0")),
    "a prior that does not sum to 1": ("minimax", lambda r: scale(r["prior"][0], "weight", "1.5")),
    "a rule that does not sum to 1": ("minimax", lambda r: r["rule"].__setitem__(0, [[0, "1/2"]])),
    "a negative probability": ("minimax", lambda r: r["rule"].__setitem__(0, [[0, "2"], [1, "-1"]])),
    "another rule": ("minimax", lambda r: r.update(rule=[[[0, "1"]]] * len(r["rule"]))),
    "a minimax value too high": ("minimax", lambda r: scale(r, "low", "1.01")),
    "a minimax value too low": ("minimax", lambda r: scale(r, "high", "0.99")),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_file_that_was_made_false_is_wrong(name, files, tmp_path):
    which, change = CHANGES[name]
    content = copy.deepcopy(files[which])
    change(content["results"][0])
    assert status_of(content, tmp_path) == "wrong"


def test_the_checker_cuts_further_where_a_tree_stops_early(files, tmp_path):
    content = copy.deepcopy(files["bracket"])
    longest_tree(content["results"][0])[:] = [None]
    assert status_of(content, tmp_path) == "confirmed"


def damaged(value, rng):
    """With one item somewhere replaced or removed."""
    if not isinstance(value, dict | list) or not value or rng.random() < 0.08:
        return rng.choice([None, -1, 1.5, True, "", "x\ny", "1e999999999", [], {}, [[]], 10**30, "__class__"])
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    changed = copy.copy(value)
    if rng.random() < 0.1:
        del changed[key]
    else:
        changed[key] = damaged(value[key], rng)
    return changed


def test_a_damaged_file_gets_one_line_and_no_traceback(files, tmp_path, capsys):
    rng = random.Random(0)
    whole = json.dumps(files["refutation"])
    contents = ["", whole[:200], "[" * 10**5, "\x00", whole.replace('"version": 1', '"version": 2')]
    for text in contents:
        (tmp_path / "x.json").write_text(text)
        assert recheck.main([str(tmp_path / "x.json")]) == 3
        assert capsys.readouterr().out.count("\n") == 1
    assert recheck.main([str(tmp_path / "absent.json")]) == 3
    capsys.readouterr()
    statuses = []
    for _ in range(300):
        content = rng.choice([files["refutation"], files["minimax"], files["realizable"]])
        (tmp_path / "x.json").write_text(json.dumps(content | {"results": [damaged(content["results"][0], rng)]}))
        statuses.append(recheck.main([str(tmp_path / "x.json")]))
        assert (capsys.readouterr().out.count("\n") == 1) == (statuses[-1] == 3)
    assert statuses.count(3) > 100


def test_a_name_cannot_pass_for_a_line_of_the_printout(tmp_path):
    def first(s):
        return int(s.counts[0])

    first.__name__ = "x\nCONFIRMED.\x1b[2J"
    statistic = rb.statistic(first, symmetric=True)
    rb.prove(lambda cell: cell.E(cell.of(statistic)) <= 0.5, n=1).save(tmp_path / "x.json")
    (finding,) = recheck.findings(tmp_path / "x.json")
    assert any("CONFIRMED" in line for line in finding.lines) and all(map(str.isprintable, finding.lines))


def test_a_copy_runs_alone_and_only_confirmed_has_the_status_0(tmp_path):
    shutil.copy(recheck.__file__, tmp_path)
    rb.prove(lambda cell: np.sqrt(cell.p[0]) <= cell.p[0] + 0.2501, n=1).save(tmp_path / "true.json")
    rb.prove(lambda cell: np.sqrt(cell.p[0]) <= cell.p[0] + 0.2501, n=1, evaluations=1).save(tmp_path / "open.json")
    (tmp_path / "false.json").write_text((tmp_path / "true.json").read_text().replace("2501/10000", "2499/10000"))

    def run(*names):
        command = [sys.executable, "-I", "-S", "recheck.py", *names]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert "sqrt(p(0)) <= p(0) + 2501/10000" in run("true.json").stdout
    runs = [["true.json"], ["false.json"], ["open.json"], ["true.json", "open.json"], []]
    assert [run(*names).returncode for names in runs] == [0, 1, 2, 2, 3]


def test_it_is_written_for_python_3_9_and_its_standard_library():
    with open(recheck.__file__, encoding="utf-8") as file:  # noqa: PTH123
        nodes = list(ast.walk(ast.parse(file.read(), feature_version=(3, 9))))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [name.name for node in nodes if isinstance(node, ast.Import) for name in node.names]
    assert {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names


def by_hand(left, relation, right, **fields):
    """A result on two outcomes. A formula is a number, or a tuple of an operation, its operands and any fields."""
    steps = []

    def step(formula):
        operation, *operands = formula if isinstance(formula, tuple) else ("number", {"value": str(formula)})
        own = operands.pop() if operands and isinstance(operands[-1], dict) else {}
        steps.append({"op": operation, "of": list(map(step, operands))} | own)
        return len(steps) - 1

    evidence = {"by": "regions", "open": [False], "trees": {"0 1": [None]}}
    part = {"hypotheses": [], "left": step(left), "relation": relation, "right": step(right), "evidence": evidence}
    result = dict.fromkeys(["parameters", "losses", "models", "samples", "tables", "functions"], ())
    result |= {
        "title": "",
        "kind": "proved",
        "outcomes": ["a", "b"],
        "realizable": None,
        "steps": steps,
        "parts": [part],
    }
    return {"format": recheck.FORMAT, "version": recheck.VERSION, "results": [result | fields]}


P = ("mass", {"outcome": 0})
REFUTED = {"kind": "refuted", "law": ["1", "0"]}
NAN_ROW = {"functions": [{"name": "f", "rows": [["nan", "100"], [["0", "1"], ["-9", "9"]]]}]}


@pytest.mark.parametrize(
    ("content", "status"),
    [
        (by_hand(("max", P, 0), "<=", 1), "confirmed"),
        (by_hand(("max", P, 0, {"outcome": 1}), "<=", 1), "damaged"),
        (by_hand(("exp", ("add",)), "<=", 1), "damaged"),
        (by_hand(P, "\n\ud800", 1, kind="open"), "damaged"),
        (by_hand(("given", "1/2", {"given": 0}), ">=", 100, **NAN_ROW), "damaged"),
        (by_hand(("power", -1, 100001), ">=", 0), "could not confirm"),
        (by_hand(("power", -1, ("divide", ("log", 8), ("log", 2))), ">=", 0), "could not confirm"),
        (by_hand(("power", ("power", 3, 100000), 100000), ">=", 0), "could not confirm"),
        (by_hand(("power", ("subtract", P, 1), 7), ">=", 0), "wrong"),
        (by_hand(("kl", 1, ("add", P, 2)), ">=", 0), "could not confirm"),
        (by_hand(("kl", 1, 2), "<", 0, **REFUTED), "could not confirm"),
        (by_hand(("xlogy", 0, -1), ">", 0, **REFUTED), "could not confirm"),
        (by_hand(("divide", 0, 0), "<=", 0), "could not confirm"),
        (by_hand(("add", ("divide", 1, P), 1), ">", ("divide", 1, P)), "could not confirm"),
    ],
)
def test_files_that_were_written_to_mislead(content, status, tmp_path):
    assert status_of(content, tmp_path) == status
