"""A study of one's own, and config files with mistakes."""

import os
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

from riskbounds.api import cli
from riskbounds.stages.config import files as config_files
from riskbounds.stages.planning.plan import Plan
from riskbounds.support.options import Refused

from project import ROOT, overlaid, run_here

DEFAULTS = config_files.read(ROOT / "config/config.yaml")
STUDY = {
    "claims": ["symmetrization"],
    "replicates": 5,
    "draws": 8,
    "populations": {"one_interval": {"kind": "line", "breaks": [0.2, 0.5]}},
    "experiments": [{"population": name, "family": "thresholds", "n": 40} for name in ("one_interval", "uneven")],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("no", [False, "false"])
def test_a_study_that_inherits_nothing_is_its_file_alone(no):
    config, notes = config_files.over_defaults(DEFAULTS, STUDY | {"inherit": no})
    assert not notes and config["strict"]
    run_here("verdicts", **config)
    rows = pd.read_parquet("results/verdicts.parquet")
    assert set(rows["population"]) == {"one_interval", "uneven"} and set(rows["variant"]) == {"theorem"}
    assert not config["hunts"] and set(pd.read_parquet("results/erm/one_interval")["bayes_risk"]) == {0}


def test_its_own_controls_must_still_be_refuted():
    checks = {"berry_esseen": [{"example": "two_point", "n": 100, "control": {"c0": 0.46}}]}
    Path("study.yaml").write_text(yaml.safe_dump({"inherit": False, "claims": ["berry_esseen"], "checks": checks}))
    with pytest.raises(SystemExit, match="is not refuted"):
        run_here("verdicts", **overlaid("study.yaml"))


def test_what_has_no_effect_is_told_before_the_first_job():
    study = {"inherit": False, "claims": "certificates", "checks": {"berry_esseen": [{"example": "two_point", "n": 9}]}}
    assert Plan(config_files.over_defaults(DEFAULTS, study)[0]).warnings() == [
        "Left out, as their claims are not among `claims`: the checks of berry_esseen.",
        "No experiment or check bears on certificates.",
    ]


def test_a_missing_control_is_refused_in_the_plan_of_a_target_that_judges():
    plan = Plan(config_files.over_defaults(DEFAULTS, STUDY | {"checks": {"symmetrization": []}, "hunts": []})[0])
    assert plan.target("erm")
    with pytest.raises(Refused, match=r"symmetrization has no control; .* inherit: false"):
        plan.target("report")


def test_inherited_keys_are_named():
    config, (note,) = config_files.over_defaults(DEFAULTS, STUDY)
    assert "populations.one_interval inherits noise = 0.1 from" in note
    assert config["populations"]["one_interval"] == {"kind": "line", "breaks": [0.2, 0.5], "noise": 0.1}


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("seed: 1\nhunts: []\nseed: 2\n", "bad.yaml, line 3: the key seed is repeated; it stands in line 1 too"),
        ("hunts:\n  - {n: 1, n: 2}\n", "bad.yaml, line 2: the key n is repeated; it stands in line 2 too"),
        ("experiments:\n\t- {n: 30}\n", "bad.yaml, line 2: a tab cannot indent; use spaces"),
        ("seed: 1\npopulations: &a {p: *a}\n", "bad.yaml, line 2: this value holds itself"),
        ("- seed\n", "bad.yaml, line 1: a config is a mapping of keys to values"),
        (None, "cannot read bad.yaml: No such file or directory"),
    ],
)
def test_a_bad_file_takes_one_line(text, line):
    if text:
        Path("bad.yaml").write_text(text)
    with pytest.raises(SystemExit) as stop:
        cli.main(["run", "-n", "--configfile", "bad.yaml"])
    assert stop.value.code == f"Config error: {line}"


def test_a_file_of_comments_is_the_default_run(monkeypatch):
    def command(*arguments):
        monkeypatch.setattr(os, "execv", lambda _, words: sys.exit(words))
        with pytest.raises(SystemExit) as stop:
            cli.main(["run", *arguments])
        return stop.value.code

    Path("comments.yaml").write_text("# only a comment\n")
    assert command("-n", "--configfile", "comments.yaml") == command("-n")
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert command("-n").startswith(f"Error: cannot write in {Path.cwd()}. Use --directory")
