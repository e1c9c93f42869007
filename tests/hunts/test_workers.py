"""``cores``: the result is that of one core, and no worker outlives its parent."""

import subprocess
import sys
import threading
from functools import cache

import psutil
import pytest
from sklearn.neighbors import KNeighborsClassifier

import riskbounds as rb
from riskbounds.support import user_files


def test_the_result_is_the_same_on_two_cores_after_openmp_has_run():
    nearest = rb.learner(KNeighborsClassifier(1))

    @cache
    def factor(n):
        return 1 if n == 1 else factor(n - 1) + 0.5

    def near_bayes(cell):
        return cell.E(cell.risk_of(nearest)) <= factor(int(cell.n)) * cell.bayes_risk + 1

    rb.check(near_bayes, rb.law("points", eta=[0.2, 0.9]), "thresholds", n=2)
    one, two = (rb.hunt(near_bayes, family="thresholds", n=2, evaluations=6, cores=cores) for cores in (1, 2))
    assert repr(one) == repr(two) and str(one._result.tally.trace) == str(two._result.tally.trace)


_SCRIPT = """
import os, time, riskbounds as rb
parent = os.getpid()
def claim(cell):
    if os.getpid() != parent:
        print("working", flush=True)
        time.sleep(600)
    return cell.E(cell.risk) <= 1
rb.hunt(claim, cores=2)
"""


def test_workers_end_when_a_script_without_a_main_guard_is_killed(tmp_path):
    (tmp_path / "script.py").write_text(_SCRIPT)
    with subprocess.Popen([sys.executable, "script.py"], cwd=tmp_path, stdout=subprocess.PIPE) as parent:
        first, children = parent.stdout.readline(), psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
        reader = threading.Thread(target=parent.stdout.read, daemon=True)  # it ends when no child holds the pipe
        reader.start()
        reader.join(60)
        if outlived := reader.is_alive():
            for child in filter(psutil.Process.is_running, children):
                child.kill()
    assert first.startswith(b"working") and len(children) >= 2 and not outlived


def test_workers_know_the_claims_and_laws_of_an_extension(tmp_path, monkeypatch):
    (tmp_path / "own.py").write_text(
        "import riskbounds as rb\n"
        "@rb.population\ndef biased(p=0.5):\n    return [0, 1], [p, 0.2]\n"
        "@rb.claim\ndef mine(cell):\n    return cell.E(cell.risk) <= 0.3\n"
    )
    monkeypatch.setattr(sys, "path", [*sys.path])
    claim, law = user_files.load(str(tmp_path / "own.py")).mine, {"kind": "biased", "p": {"between": [0, 1]}}
    try:
        one, two = (rb.hunt(claim, None, law, "thresholds", 2, evaluations=30, cores=cores) for cores in (1, 2))
    finally:
        user_files.PATHS.clear()
    assert repr(one) == repr(two) and two.counterexample and not two.passed_over


def test_a_claim_that_cannot_be_sent_is_refused():
    lock = threading.Lock()

    def locked(cell):
        with lock:
            return cell.E(cell.risk) <= 1

    with pytest.raises(ValueError, match=r"cores = 2: locked.* cannot be sent to another process.*lock"):
        rb.hunt(locked, cores=2)


def test_a_mistake_in_the_claim_is_raised_as_on_one_core():
    with pytest.raises(AttributeError, match="did you mean 'risk'"):
        rb.hunt(lambda cell: cell.E(cell.riks) <= 1, cores=2)
