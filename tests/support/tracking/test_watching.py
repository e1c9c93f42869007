"""Whatever way an extension has of reading a file, a change in that file is noticed, and no other change is."""

import os
import pickle
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from riskbounds.support.tracking.dependencies import Use, outdated
from riskbounds.support.tracking.watching import watching
from riskbounds.support.user_files import load

HEAD = """
import glob, logging, os, sqlite3
from contextlib import closing
from pathlib import Path
import numpy as np, pandas as pd, pyarrow as pa, pyarrow.csv, pyarrow.dataset, pyarrow.feather, pyarrow.parquet
import riskbounds as rb

def computed(name):
    return name[::-1]

def query(path, **options):
    with closing(sqlite3.connect(path, **options)) as database:
        return database.execute("select b from t").fetchall()
"""
OPAQUE = """
import ctypes
def c_open(name):
    libc = ctypes.CDLL(None)
    libc.close(libc.open(name.encode(), 0))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "study").mkdir()
    monkeypatch.chdir(tmp_path / "study")
    monkeypatch.setattr(sys, "path", [*sys.path])


def write(name, value):
    path, table = Path(name), pd.DataFrame({"b": [value, 2, 3, 4], "y": list("abab")})
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".db":
        with closing(sqlite3.connect(path)) as database:
            table.to_sql("t", database, if_exists="replace")
    elif path.suffix == ".npy":
        np.save(path, value)
    else:
        getattr(table, {".parquet": "to_parquet", ".feather": "to_feather"}.get(path.suffix, "to_csv"))(path)


def watched(expression, head=HEAD, on_import=False, place="ext.py"):
    """What an extension depends on that evaluates the expression, as it is imported or within a function."""
    Path(place).parent.mkdir(exist_ok=True)
    Path(place).write_text(f"{head}\ndef read(k=1):\n    return {expression}\n" + "read()\n" * on_import)
    with watching() as watch:
        watch.note_mentions(module := load(place))
        if not on_import:
            module.read()
    return watch.states


def change_what_is_unrelated():
    for name in ("other.txt", "results/settings/job.json", "results/t.parquet", ".snakemake/log", "__pycache__/x.pyc"):
        write(name, 7)


READERS = {
    "pd.read_parquet({})": "b.parquet",
    "pd.read_feather({})": "b.feather",
    "pd.read_csv({})": "b.csv",
    "pa.parquet.read_table({})": "b.parquet",
    "pa.parquet.ParquetFile({}).read()": "b.parquet",
    "pa.parquet.read_table('file://' + os.getcwd() + '/' + {})": "b.parquet",
    "pa.dataset.dataset([{}]).to_table()": "b.parquet",
    "pa.feather.read_table({})": "b.feather",
    "pa.csv.read_csv({})": "b.csv",
    "pa.memory_map({}).read()": "b.csv",
    "pa.OSFile({}).read()": "../outside.csv",
    "np.load({}, mmap_mode='r')": "b.npy",
    "np.fromfile({}, 'u1')": "b.csv",
    "query({})": "b.db",
    "query('file:' + {} + '?mode=ro', uri=True)": "b.db",
    "os.path.getsize({})": "b.csv",
    "rb.law('table', path={}, target='y')": "b.csv",
}


@pytest.mark.parametrize("on_import", [True, False])
@pytest.mark.parametrize("reader", READERS)
def test_a_file_with_a_computed_path_is_tracked(reader, on_import):
    write(name := READERS[reader], 1)
    states = watched(reader.format(f"computed({name[::-1]!r})"), on_import=on_import)
    change_what_is_unrelated()
    assert not any(outdated(states))
    write(name, 5)
    assert name in map(str, outdated(states))


@pytest.mark.parametrize("changed", ["data/part=1/a.parquet", "data/part=2/new.parquet"])
@pytest.mark.parametrize("reader", ["pd.read_parquet", "pa.parquet.read_table", "pa.dataset.dataset"])
def test_a_folder_that_a_library_reads_is_tracked_whole(reader, changed):
    write("data/part=1/a.parquet", 1)
    states = watched(f"{reader}(computed('atad'))")
    change_what_is_unrelated()
    assert not any(outdated(states))
    write(changed, 5)
    assert any(outdated(states))


@pytest.mark.parametrize(
    ("expression", "appears"),
    [
        ("os.path.exists(f'local_{k}.json')", "local_1.json"),
        ("os.path.isfile(f'local_{k}.json')", "local_1.json"),
        ("os.access(f'local_{k}.json', os.R_OK)", "local_1.json"),
        ("Path(f'local_{k}').is_dir()", "local_1/a.csv"),
        ("(Path(__file__).parent / f'local_{k}.json').exists()", "code/local_1.json"),
        ("glob.glob('*.parquet')", "a.parquet"),
        ("glob.glob('**/*.parquet', recursive=True)", "deep/down/a.parquet"),
        ("glob.glob('*.csv', root_dir='code')", "code/a.csv"),
        ("list(Path().glob('bound_*'))", "bound_1"),
        ("list(Path().rglob('*.parquet'))", "deep/down/a.parquet"),
        ("list(Path('absent').glob('*'))", "absent/a.csv"),
        ("os.listdir('code')", "code/a.csv"),
        ("list(Path('code').iterdir())", "code/a.csv"),
        ("list(os.walk('code'))", "code/deep/a.csv"),
    ],
)
def test_a_file_that_appears_is_noticed(expression, appears):
    states = watched(expression, place="code/ext.py")
    change_what_is_unrelated()
    assert not any(outdated(states))
    write(appears, 1)
    assert any(outdated(states))


@pytest.mark.parametrize("expression", ["os.listdir()", "list(os.walk('.'))"])
def test_the_workflows_own_files_are_in_no_listing(expression):
    write("other.txt", 1)
    write("results/settings/first.json", 1)
    states = watched(expression)
    change_what_is_unrelated()
    assert not any(outdated(states))


@pytest.mark.parametrize(
    ("expression", "name"),
    [
        ("c_open('b.nc')", "b.nc"),
        ("c_open(str(Path(__file__).parent / 'b.nc'))", "code/b.nc"),
        ("c_open(f'bound_{k}.nc')", "bound_1.nc"),
        ("c_open(f'data/bound_{k}')", "data/bound_1"),
        ("""c_open(f"select * from 'b{k}.nc'".split("'")[1])""", "b1.nc"),
        ("c_open(PATH)", "bound.1"),
        ("""c_open("select * from 'b.nc'".split("'")[1])""", "b.nc"),
    ],
)
def test_a_reader_that_python_never_sees_is_tracked_by_the_names_in_the_code(expression, name):
    write(name, 1)
    states = watched(expression, f"{HEAD}{OPAQUE}PATH = computed('1.dnuob')", place="code/ext.py")
    change_what_is_unrelated()
    assert not any(outdated(states))
    write(name, 5)
    assert any(outdated(states))


@pytest.mark.parametrize(
    "expression",
    [
        "Path('log.txt').write_text(str(np.random.default_rng().random()))",
        "(log := logging.FileHandler('ext.log')).emit(logging.makeLogRecord({})), log.close()",
        "pd.DataFrame({'b': np.random.default_rng().random(3)}).to_parquet('out.parquet')",
        "np.save('scratch.npy', np.random.default_rng().random(3)), np.load('scratch.npy')",
    ],
)
def test_what_an_extension_writes_puts_nothing_out_of_date(expression):
    states = watched(expression)
    watched(expression)
    assert not any(outdated(states))


def test_a_time_zone_is_no_data_of_the_study():
    states = watched("pd.Timestamp('2020', tz='America/Lima')")
    assert {str(dependency) for dependency in states if dependency.use != Use.MENTION} == {"ext.py"}


def test_a_file_that_changes_while_the_code_runs_is_out_of_date():
    write("b.csv", 1)
    Path("ext.py").write_text(f"{HEAD}\npd.read_csv('b.csv')")
    with watching() as watch:
        load("ext.py")
        subprocess.run([sys.executable, "-c", "open('b.csv', 'w')"], check=True)
    assert "b.csv" in map(str, outdated(watch.states))


def test_a_copy_of_the_study_depends_on_its_own_files(tmp_path, monkeypatch):
    write("b.csv", 1)
    states = watched("pd.read_csv(Path(__file__).resolve().parent / computed('vsc.b'))")
    monkeypatch.chdir(shutil.copytree(".", tmp_path / "copy"))
    assert not any(outdated(states))
    write("b.csv", 5)
    assert any(outdated(states))


def test_the_functions_of_os_work_as_usual_and_are_put_back():
    usual = os.stat
    Path("link").symlink_to("nowhere")
    with watching():
        shutil.copy2("link", "copy", follow_symlinks=False)
        pickled = pickle.dumps(os.stat)
    assert os.stat is usual and pickle.loads(pickled) is usual and Path("copy").is_symlink()


def test_watching_never_calls_sysconfig():
    """From Python 3.13 on, it could be called within its own first call."""
    script = """
import sysconfig
from riskbounds.support.tracking.watching import watching
sysconfig.get_path = None
with watching() as watch:
    open("b.csv").close()
print(*watch.states)
"""
    write("b.csv", 1)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["b.csv"], done.stderr
