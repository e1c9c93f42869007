from pathlib import Path

import numpy as np
import pytest
import yaml

import riskbounds as rb
from riskbounds import families
from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.lecture.examples import EXAMPLES
from riskbounds.populations.config import CheckerboardConfig, CloudConfig, LineConfig, OutcomesConfig, PointsConfig
from riskbounds.populations.table_config import TableConfig
from riskbounds.stages.config.calls import Curves, Proof
from riskbounds.stages.config.schema import Config, ExampleCheck, Study
from riskbounds.stages.planning.code import imported_by
from riskbounds.stages.planning.plan import Plan
from riskbounds.support.options import Refused

from project import ROOT, TABLE, TINY, digests, full_config, kinds

STEPS, CLINIC = TINY["experiments"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    TABLE.to_csv(tmp_path / "my table.csv", index=False)
    monkeypatch.chdir(tmp_path)


def experiment(**changes):
    return {"experiments": [STEPS | changes, CLINIC]}


def population(name, **changes):
    return {"populations": TINY["populations"] | {name: TINY["populations"][name] | changes}}


def check(**changes):
    return {"checks": {"berry_esseen": [{"example": "two_point", "n": 10} | changes]}}


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({"replicats": 3}, "replicats = 3: unknown key; did you mean 'replicates'? allowed: inherit, title, "),
        ({"seed": "x"}, "seed = 'x': must be a valid integer"),
        ({"draws": 1}, "draws = 1: must be greater than or equal to 2"),
        ({"experiments": [{"population": "steps"}]}, "experiments[0].n = None: this key is required"),
        ({"experiments": [STEPS, STEPS]}, "experiments[1].n = 400: may appear only once"),
        (experiment(n=[10, 0]), "experiments[0].n[1] = 0: must be greater than or equal to 1"),
        (experiment(show_n=7), "show_n = 7: must be one of the sample sizes [400]"),
        (experiment(population="step"), "population = 'step': unknown population; did you mean 'steps'?"),
        (experiment(family="circles"), "family.name = 'circles': unknown family; allowed: "),
        (experiment(family={"name": "intervals", "k": 2}), "family.k = 2: unknown key; "),
        (experiment(n=[10**12]), "n = 1000000000000: with 4 models and 6 replicates this needs about "),
        (experiment(replicates=10**12), "GB of memory"),
        (experiment(family={"name": "intervals", "max_k": 10**11}), "GB of memory"),
        (experiment(family="prunings", bind_n=10**12), "bind_n = 1000000000000: needs about"),
        (experiment(family="boxes"), "does not fit steps: X has 1 features, but boxes takes 2"),
        (experiment(family={"name": "finite", "functions": [[0, 1]]}), "family.breaks = None: on a continuous law"),
        (experiment(family={"name": "trees", "max_depth": 6}), "steps; use bins="),
        ({"populations": {"steps": {"kind": "checkerboard", "squares": 13}}}, "squares = 13: must be at most side"),
        (experiment(n=10**9), "n = 1000000000: "),
        ({"replicates": 10**9}, "1,000,000,000 replicates this needs about"),
        ({"replicates": 10**9, "memory_gb": 10**6}, "steps would have more than 10,000 batches"),
        (check(n=10**9), "checks.berry_esseen[0].n = 1000000000: must be from"),
        ({"batch": 0}, "batch = 0: must be greater than"),
        ({"depends_on": "gone.txt"}, "depends_on[0] = 'gone.txt': no such file"),
        ({"memory_gb": 0.1}, "and 0.10 GB is allowed"),
        (population("steps", noise=1.5), "populations.steps.noise[0] = 1.5: must be from 0 to 1"),
        (population("steps", noise=[0.1, 0.2]), "one for each of the 4 pieces"),
        (population("steps", breaks=[0.5, 0.2, 0.7]), "breaks = [0.5, 0.2, 0.7]: must increase"),
        (population("steps", pieces=4), "either breaks or"),
        (population("steps", labels=[0, 1]), "a label for each of the 4 pieces"),
        (population("steps", kind="lime"), "kind = 'lime': unknown kind; did you mean 'line'?"),
        (population("clinic", path="gone.csv"), "populations.clinic.path = 'gone.csv': no such file"),
        (population("clinic", separator="ab"), "populations.clinic.separator = 'ab': must be tab, semicolon"),
        (population("clinic", encoding="base64"), "populations.clinic.encoding = 'base64': unknown encoding"),
        (population("clinic", target="il"), "populations.clinic.target = 'il': no such column"),
        (population("clinic", path=None, target=None, dataset="iris"), "dataset = 'iris': must be 'breast_cancer'"),
        (
            population("clinic", path=None, target=None, dataset="breast_cancer"),
            "does not fit clinic: X has 30 features",
        ),
        (experiment(rules=["calibrate"]), "rules[0].name = 'calibrate': unknown rule; did you mean 'calibrated'?"),
        (experiment(rules={"name": "holdout", "share": 1}), "experiments[0].rules[0].share = 1: must be less than 1"),
        (experiment(rules={"name": "mdl", "folds": 2}), "folds = 2: unknown key; allowed: none"),
        (experiment(rules=["mdl", "mdl"]), "rules = 'mdl': may appear only once"),
        (experiment(rules="cross_validation", n=[400, 9]), "at n = 9: it splits the rows into 10 parts"),
        (experiment(rules="holdout", n=4), "it would hold out 0 of the rows"),
        (experiment(rules=["vc", "pairwise"], family="histograms"), "rules[1] = 'pairwise': cannot apply to histo"),
        (
            experiment(rules="grm", family="boxes")
            | {"populations": {"steps": {"kind": "checkerboard"}, "clinic": TINY["populations"]["clinic"]}},
            "it counts label changes along a line, and the points have 2 features",
        ),
        (experiment(judged=False), "must have rules to compare"),
        (
            {"claims": "certificates", "checks": {"certificates": [STEPS]}},
            "certificates need a class that can be counted",
        ),
        ({"level": 0}, "level = 0: must be greater than"),
        ({"claims": ["vc_oracel"]}, "unknown claim; did you mean 'vc_oracle'?"),
        (experiment(k=5), "k = 5: must be at most 4"),
        (check(example="two_pint"), "checks.berry_esseen[0].example.name = 'two_pint': unknown example; did you"),
        (check(example="kolmogorov"), "serves only uniform_convergence"),
        (check(n=4), "checks.berry_esseen[0].n = 4: must be from 5 to"),
        (check(control={"c": 1}), "control = 'c': unknown constant; did you mean 'c0'?"),
        (check(at={"delta": 0.1}), "at = 'delta': unknown free variable; allowed: none"),
        ({"checks": {"pac_learning": [STEPS | {"at": {"delta": 2}}]}}, "at.delta[0] = 2.0: must be less than 1"),
        (check(as_printed="sigma"), "unknown version; did you mean 'no_sigma'?"),
        ({"checks": {"no_free_lunch": [STEPS]}}, "speaks only of the example random_target"),
        ({"checks": {"vc_oracle": [STEPS | {"replicates": 7}]}}, "replicates = 7: must be 6, as earlier for"),
        (population("clinic", sha256="0" * 64), "my table.csv is another file, with the SHA-256 "),
        (population("clinic", sha256="0" * 64, path="gone.csv"), "no such file; put the table with the SHA-256 000"),
        ({"populations": {"../up": {"kind": "line", "pieces": 2}}}, "populations = '../up': a name is"),
    ],
)
def test_refusals_are_one_line(changes, line):
    with pytest.raises(Refused) as error:
        Plan(full_config(**changes))
    assert line in str(error.value) and "\n" not in str(error.value)


def test_the_default_constant_covers_the_chaining_sum():
    radii = 0.04 * 0.05 ** np.arange(30)
    chain = np.append(0.5, radii[:-1]) @ np.sqrt(2 * np.log(4 * np.e**2 / radii**2))
    assert 2 * chain <= full_config()["vc_constant"] < 2 * chain + 0.01


def test_every_family_and_option_is_documented():
    manual = (ROOT / "docs/families.md").read_text()
    classes = [type(rb.family(name, **{"functions": [[0]]} if name == "finite" else {})) for name in families._NAMES]
    assert [word for cls in classes for word in (cls.name, *cls.model_fields) if f"`{word}`" not in manual] == []


def test_every_claim_is_run_by_default_and_documented():
    assert yaml.safe_load((ROOT / "config/config.yaml").read_text())["claims"] == list(CLAIMS)
    manual, errata = ((ROOT / f"docs/{page}.md").read_text() for page in ("claims", "errata"))
    for name, claim in CLAIMS.items():
        (row,) = [line for line in manual.split("for `at`")[1].split("\n\n")[0].splitlines() if f"`{name}`" in line]
        assert all(f"`{word}" in row for word in (*claim.free_variables, *claim.constants, *claim.errata))
        assert all(f"(`{version}`)" in errata for version in claim.errata)
    assert all(f"| `{name}` |" in manual for name in EXAMPLES)


def test_every_key_is_documented():
    manual = (ROOT / "config/README.md").read_text()
    keys = {
        key
        for model in (Config, Study, LineConfig, TableConfig, CheckerboardConfig, CloudConfig, PointsConfig)
        for key in model.model_fields
    }
    keys |= {key for model in (ExampleCheck, OutcomesConfig, Proof, Curves) for key in model.model_fields}
    assert [key for key in keys if f"`{key}`" not in manual] == []


@pytest.mark.parametrize(
    ("changes", "steps"),
    [
        ({"memory_gb": 100, "seed": "2015", "vc_constant": "492e-2"}, set()),
        (experiment(family=STEPS["family"] | {"work_limit": 1e15}) | {"memory_gb": "null"}, set()),
        ({"authors": "Us"}, set()),
        ({"level": 0.01}, {"verdicts"}),
        ({"draws": 50}, {"penalty", "selection"}),
        (experiment(rules="mdl"), {"choice", "selection"}),
        ({"absolute": True}, {"penalty", "selection"}),
        ({"vc_constant": 1}, {"penalty", "selection"}),
        (experiment(family="intervals"), {"erm", "penalty", "selection"}),
        (population("steps", noise=0.3), {"data", "erm", "penalty", "selection"}),
    ],
)
def test_a_setting_bears_only_on_what_depends_on_it(changes, steps):
    later = {"summaries", "figures", *["verdicts"] * ("choice" not in steps)} if steps else set()
    assert kinds(digests(full_config(**changes)) - digests(full_config())) == steps | later


def test_more_replicates_keep_the_full_batches():
    before, after = (digests(full_config(replicates=count, batch=4), "selection") for count in (9, 13))
    assert {name.rpartition("batch")[2] for name, _ in after - before if "batch" in name} == {"2", "3"}


def test_a_population_takes_the_least_batch_and_draws_each_sample_once():
    plan = Plan(full_config(experiments=[STEPS, STEPS | {"family": "intervals", "replicates": 9, "batch": 4}]))
    assert [job.own_arguments["replicates"] for job in plan.target("data")] == [[[0, 4]], [[4, 8]], [[8, 9]]]
    assert [job.arguments["replicates"] for job in plan.target("erm") if "max_k" in job.name] == [[[0, 4]], [[4, 6]]]


@pytest.mark.parametrize("module", ["stages.selection", "selection.penalties"])
def test_penalties_and_rules_cannot_reach_a_population(module):
    assert not [name for name in imported_by(f"riskbounds.{module}") if "populations" in name]


@pytest.mark.parametrize("name", ["berry_esseen", "certificates", "pac_learning", "rademacher_variance", "vc_oracle"])
def test_a_claim_is_planned_by_what_it_declares_and_not_by_its_name(name):
    Path("mine.py").write_text(
        "from dataclasses import replace\n"
        "from riskbounds.lecture.catalogue import CLAIMS\n"
        "def mine(cell): pass\n"
        f"twin = replace(CLAIMS[{name!r}], function=mine)\n"
    )
    checks = [{"population": "steps", "family": {"name": "histograms", "max_k": 2}, "n": [3, 400]}]
    plan = Plan(full_config(extensions=["mine.py"], claims=[name], checks={name: checks, "mine": checks}))
    for kind, keys in {"verdicts": ["cells"], "figures": ["leads", "tables"]}.items():
        original, twin = (plan.jobs[f"{kind}/{claim}"].arguments for claim in (name, "mine"))
        assert [original[key] for key in keys] == [twin[key] for key in keys]
