"""The processor time and peak memory of ``riskbounds select`` on large CSV files of 20 columns.

The baseline reads the file with pandas, and grows one scikit-learn tree of as many leaves as the command may use.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from timing import Rows

SELECT = [Path(sys.executable).with_name("riskbounds"), "select", "t.csv", "--target", "y"]
ONE_TREE = """
import pandas as pd
from sklearn.tree import DecisionTreeClassifier
rows = pd.read_csv("t.csv").sample(frac=0.7, random_state=0)
DecisionTreeClassifier(max_leaf_nodes=256).fit(rows.drop(columns="y"), rows["y"])
"""


def write(path: Path, n: int, mixed: bool) -> None:
    rng = np.random.default_rng(0)
    columns = {f"x{j}": rng.normal(size=n) for j in range(20)}
    y = columns["x0"] * columns["x1"] + columns["x2"] + rng.normal(size=n) > 0
    if mixed:
        columns |= {f"x{j}": pa.array(columns[f"x{j}"].round(4), mask=rng.random(n) < j % 2 / 20) for j in range(14)}
        columns |= {f"x{j}": rng.choice([f"level {i}" for i in range(30)], n) for j in range(14, 19)}
        columns["x19"] = rng.integers(15_000, 19_000, n).astype("datetime64[D]")
    pyarrow.csv.write_csv(pa.table(columns | {"y": y}), path)


def cost(command: list, n: int, mixed: bool) -> tuple[float, float]:
    """Processor seconds and gigabytes. Another process writes the file, since a child starts at its parent's peak."""
    with tempfile.TemporaryDirectory() as folder:
        writer = multiprocessing.get_context("spawn").Process(target=write, args=(Path(folder, "t.csv"), n, mixed))
        writer.start()
        writer.join()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{command[0]} failed")
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9


def measure() -> Rows:
    cost(SELECT, 1000, False)  # compiles the kernels
    for mixed, kind in enumerate(["numbers of 17 digits", "numbers with gaps, categories and dates"]):
        (few, _), (seconds, peak) = (cost(SELECT, n, bool(mixed)) for n in (100_000, 1_000_000))
        yield f"1,000,000 rows of {kind}", f"{seconds:.0f} s, {peak:.2f} GB", "≤ 60 s, ≤ 2 GB"
        yield "Against 100,000 rows", f"{seconds / few:.1f}× the time", "About 10× or less"
    seconds, peak = cost([sys.executable, "-c", ONE_TREE], 1_000_000, False)
    yield "The baseline on 1,000,000 rows of numbers", f"{seconds:.0f} s, {peak:.2f} GB", ""
