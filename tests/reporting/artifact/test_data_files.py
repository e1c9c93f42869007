"""An artifact has the files that its extensions read, where they look for them, and none that is withheld."""

import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest
import yaml

from riskbounds.stages.planning import code
from riskbounds.stages.planning.plan import Plan
from riskbounds.support.files import Failure
from riskbounds.support.options import Refused

from project import overlaid, run_here

SECRET = "0.123454321"
PROOF = {"claim": "small_error", "family": {"name": "finite", "functions": [[0], [1]]}, "n": 2}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "study").mkdir()
    monkeypatch.chdir(tmp_path / "study")
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield
    sys.modules.pop("my_helper", None)
    code.forget()


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def study(head, bound="BOUND", place="ext.py", **keys):
    """Write an extension whose claim has this bound, and return the config."""
    start = "from pathlib import Path\nimport riskbounds as rb\nHERE = Path(__file__).resolve().parent\n"
    start += "def number(path):\n    return float(Path(path).read_text())\n"
    claim = f"@rb.claim\ndef small_error(cell):\n    return cell.E(cell.estimation_error) <= {bound}\n"
    config = {"inherit": False, "extensions": [place], "proofs": [PROOF]} | keys
    write({place: f"{start}{head}\n{claim}", "study.yaml": yaml.safe_dump(config)})
    return overlaid("study.yaml")


def unzipped():
    with ZipFile("results/artifact.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    ("place", "path", "file", "declared"),
    [
        ("ext.py", "HERE / 'c.txt'", "c.txt", "c.txt"),
        ("code/ext.py", "'c.txt'", "c.txt", "{cwd}/c.txt"),
        ("code/ext.py", "HERE.parent / 'data/deep/c.txt'", "data/deep/c.txt", "data"),
        ("../code/ext.py", "HERE / 'c.txt'", "../code/c.txt", "../code/c.txt"),
    ],
)
def test_a_declared_file_is_where_the_extension_looks(tmp_path, monkeypatch, place, path, file, declared):
    write({file: "0.001"})
    config = study(f"BOUND = number({path})", place=place, depends_on=declared.format(cwd=Path.cwd()))
    run_here("artifact", **config)
    assert not [name for name, content in unzipped().items() if str(tmp_path).encode() in content]
    with ZipFile("results/artifact.zip") as archive:
        archive.extractall(tmp_path / "far/unpacked")
    Path(file).unlink()
    monkeypatch.chdir(tmp_path / "far/unpacked")
    run_here("proofs", **overlaid("config/artifact.yaml"))
    assert pd.read_parquet("results/proofs.parquet")["verdict"].item() == "refuted"


def test_a_withheld_file_is_nowhere_but_is_named_and_the_author_can_verify():
    write({"data/open.txt": "0.9", "data/secret.txt": SECRET, "../private.txt": SECRET})
    write({"code/my_helper.py": "from pathlib import Path\nOPEN = Path(__file__).parents[1] / 'data/open.txt'\n"})
    Path("data/link.txt").symlink_to("secret.txt")
    head = "from my_helper import OPEN\nBOUND = max(map(number, [OPEN, 'data/link.txt', '../private.txt']))"
    config = study(head, place="code/ext.py", depends_on="data", withhold=["data/secret.txt", "../private.txt"])
    run_here("artifact", **config)
    files = unzipped()
    assert files["data/open.txt"] == b"0.9" and SECRET.encode() not in b"".join(files.values())
    assert b"`data/secret.txt`" in files["REFEREE.md"] and b"`../private.txt`" in files["REFEREE.md"]
    command = [Path(sys.executable).with_name("riskbounds"), "run", "verify", "--cores", "2"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "Verified" in done.stdout, done.stdout + done.stderr

    write({"../private.txt": "0.95"})
    assert "proofs/small_error" in run_here("proofs", **config)


def test_the_samples_of_a_population_from_a_withheld_file_are_not_drawn():
    write({"secret.txt": SECRET})
    head = "@rb.population\ndef mine():\n    return [0, number('secret.txt')], [0.2, 0.9]"
    keys = {"populations": {"p": {"kind": "mine"}}, "figures": {"classifier": {}}, "withhold": "secret.txt"}
    plan = Plan(study(head, "1", experiments=[{"population": "p", "family": "thresholds", "n": 5}], **keys))
    assert "figures/classifier" in plan.jobs
    assert not [path for path in plan.jobs["artifact"].arguments["results"] if "classifier" in path]


def test_a_table_that_is_not_shared_stays_out_of_a_folder_that_is():
    write({"data/c.txt": "0.9", "data/patients.csv": "age,ill\n1,y\n2,n\n"})
    table = {"kind": "table", "path": "data/patients.csv", "target": "ill"}
    plan = Plan(study("BOUND = number('data/c.txt')", depends_on="data", populations={"p": table}))
    shipped = [place for place, (_, shared) in plan.jobs["artifact"].arguments["tables"].items() if shared]
    assert shipped == ["ext.py", "data/c.txt"]


REFUSAL = r"^an extension reads c\.txt, [^\n]* depends_on [^\n]* withhold [^\n]*$"


def test_an_undeclared_file_that_is_read_on_import_is_refused_before_any_job():
    write({"c.txt": "0.9"})
    plan = Plan(study("BOUND = number(HERE / 'c.txt')"))
    assert plan.target("report")
    with pytest.raises(Failure, match=REFUSAL):
        plan.target("artifact")
    with pytest.raises(Failure, match=REFUSAL):
        plan.gate_for_files(["results/artifact.zip"])


def test_one_that_a_claim_reads_is_refused_too_and_one_that_is_only_named_is_not():
    write({"c.txt": "0.9", "paper.pdf": "text"})
    with pytest.raises(Failure, match=REFUSAL):
        run_here("artifact", **study("SOURCE = 'paper.pdf'", "number('c.txt')"))
    assert not Path("results/artifact.zip").exists()


@pytest.mark.parametrize(
    ("path", "declared", "words"),
    [
        ("'../c.txt'", "../c.txt", "lies outside the working directory"),
        ("'{cwd}/c.txt'", "c.txt", "does not lead into an unpacked artifact"),
        ("'README.md'", "README.md", "the artifact has a file README.md of its own"),
        ("'results/c.txt'", "results/c.txt", "move it out of that folder"),
        ("'c.txt'", ".", "holds the whole working directory"),
    ],
)
def test_a_file_that_cannot_be_shipped_to_its_place_is_refused(path, declared, words):
    write(dict.fromkeys(["c.txt", "../c.txt", "README.md", "results/c.txt"], "0.9"))
    config = study(f"BOUND = number({path.format(cwd=Path.cwd())})", depends_on=declared)
    with pytest.raises(Refused, match=words):
        Plan(config).target("artifact")
