"""A long call shows progress, stops at Ctrl-C and keeps to its memory."""

import os
import signal
import subprocess
import sys
import tracemalloc

import pytest

import riskbounds as rb

STEPS = "rb.family('finite', functions=[[0, 0], [0, 1], [1, 1]])"
HOEFFDING = "lambda c: c.P(c.pn @ c.y - c.p @ c.y >= 0.02) <= 0.01"


@pytest.mark.parametrize("call", [f"rb.minimax({STEPS}, n=50)", f"rb.prove({HOEFFDING}, n=6324)"])
def test_a_long_search_shows_progress_and_ends_at_an_interrupt(call):
    command = [sys.executable, "-c", f"import riskbounds as rb; {call}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=listen_to_interrupts) as process:
        shown = b""
        while shown.count(b"of the budget") < 2 and process.poll() is None:
            shown += os.read(process.stderr.fileno(), 1000)
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.communicate()[1]
    assert b"All laws at n = " in shown and process.returncode == -signal.SIGINT


def test_an_abandoned_call_returns_before_the_interpreter_closes():
    script = """
import os, signal, time
from riskbounds.support.parallel import interruptibly
def work():
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(0.5)
    print("returned")
interruptibly(work)
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, preexec_fn=listen_to_interrupts)
    assert ended.stdout == b"returned\n" and ended.returncode == -signal.SIGINT


def listen_to_interrupts():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def crossing(cell):
    return cell.P(cell.ever(lambda now: now.pn @ now.y > 0.75))


def test_too_many_points_for_ever_are_refused_before_any_is_drawn():
    with pytest.raises(ValueError, match="n × replicates 100,000,000"):
        rb.evaluate(crossing, rb.law("outcomes", y=[0, 0.5, 1]), n=10**6)


def test_ever_keeps_few_bytes_for_each_point_of_a_replicate():
    law, peaks = rb.law("outcomes", y=[0, 0.5, 1]), []
    for n in (10, 100, 500):
        tracemalloc.start()
        rb.evaluate(crossing, law, n=n, replicates=2000, enumerate_up_to=0)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] - peaks[1] < 3 * 2000 * 400
