"""``resume``: a record is replayed if the hunt is the same, and only then."""

import os
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

import riskbounds as rb
from riskbounds.hunts.scoring import Scorer


@pytest.fixture
def record(tmp_path):
    return tmp_path / "record"


def result(claim, **options):
    found = rb.hunt(claim, **{"evaluations": 100} | options)
    return found.value, found.witness, found.counterexample


def symmetrization(cell):
    return cell.E(cell.estimation_error) <= 2 * cell.mean_rademacher


_KILLED = """
import os, signal, sys, numpy as np, riskbounds as rb
from riskbounds.hunts.scoring import Scorer
def factor(n):
    return np.loadtxt("factor.txt")[()]
def claim(cell):
    return cell.E(cell.estimation_error) <= factor(cell.n) * cell.mean_rademacher
real, steps = Scorer.score, []
def score(self, point, step, *rest, **options):
    steps.append(step)
    if step == int(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)
    return real(self, point, step, *rest, **options)
Scorer.score = score
print(rb.hunt(claim, evaluations=100, resume="record").value, len(set(steps) & set(range(60))))
"""


def test_a_killed_hunt_goes_on_in_a_new_process(tmp_path, record):
    def run(last_step):
        command = [sys.executable, "-c", _KILLED, str(last_step)]
        return subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, check=False).stdout.split()

    (tmp_path / "factor.txt").write_text("2")
    assert run(60) == []
    with record.open("a") as file:
        file.write('["cut sho')
    value, repeated = map(float, run(-1))
    assert value == result(symmetrization)[0] and repeated < 30


@pytest.mark.parametrize("place", ["closure", "file", "cached file", "compiled reader", "new file", "environment"])
def test_after_a_change_the_result_is_that_of_a_fresh_hunt(place, tmp_path, record, monkeypatch):
    """The change is at large n only, which the hardest cases of the first hunt do not have."""
    values, file = {}, tmp_path / "factor.txt"
    factor = {
        "closure": lambda n: values["factor"] if n > 20 else 2,
        "file": lambda n: float(file.read_text()) if n > 20 else 2,
        "cached file": cache(lambda n: float(file.read_text()) if n > 20 else 2),
        "compiled reader": lambda n: float(pa.memory_map(str(file)).read()) if n > 20 else 2,
        "new file": lambda n: 0.02 if (tmp_path / f"{n > 20} 0.02").exists() else 2,
        "environment": lambda n: float(os.environ["FACTOR"]) if n > 20 else 2,
    }[place]

    def claim(cell):
        return cell.E(cell.estimation_error) <= factor(int(cell.n)) * cell.mean_rademacher

    for value in (200, 0.02):
        values["factor"] = value
        file.write_text(str(value))
        (tmp_path / f"True {value}").touch()
        monkeypatch.setenv("FACTOR", str(value))
        getattr(factor, "cache_clear", lambda: None)()
        resumed = result(claim, resume=record)
        assert resumed == result(claim) and (resumed[2] is None) == (value == 200)


def test_a_record_is_replayed_only_for_the_same_law_and_options(record, monkeypatch):
    real, steps = Scorer.score, []
    monkeypatch.setattr(Scorer, "score", lambda *given, **named: steps.append(given[2]) or real(*given, **named))
    monkeypatch.setattr("riskbounds.hunts.hunt.without_repeats", lambda score: score)  # so that each step is scored
    law, family = rb.law("points", eta=[0.2, 0.7]), rb.family("thresholds")

    def afresh(**change):
        steps.clear()
        result(symmetrization, resume=record, **{"population": law, "family": family, "n": (1, 9)} | change)
        return set(steps) == set(range(100))

    assert afresh() and not afresh()
    for change in [{"population": rb.law("points", eta=[0.2, 0.8])}, {"seed": 1}, {"draws": 9}, {"level": 0.1}]:
        assert afresh(**change) and afresh()


def test_what_cannot_be_pickled_is_never_reused(record):
    lock, factor = threading.Lock(), np.array([2.0])

    def claim(cell):
        with lock:
            return cell.E(cell.estimation_error) <= factor[0] * cell.mean_rademacher

    with pytest.warns(UserWarning, match="cannot be pickled"):
        assert result(claim, resume=record) == result(symmetrization)
    assert not record.exists()


@pytest.mark.parametrize("content", [b"x,y\n1,2\n", b'{"format_version": 2}\n', b"\xff\x00", b"\n"])
def test_another_file_is_left_as_it_is(content, record):
    record.write_bytes(content)
    with pytest.raises(ValueError, match="not the record of a hunt"):
        result(symmetrization, resume=record)
    assert record.read_bytes() == content
    with pytest.raises(ValueError, match="is not a file"):
        result(symmetrization, resume=Path(record).parent)
