"""The tables of docs/atlas/confidence-bounds.md, from the reference table of the atlas's quantities.

``python tests/atlas_bounds_page.py results`` renews that table and the page's figure from a run of the atlas.
"""

import shutil
import sys
from fractions import Fraction
from math import ceil, floor
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from project import ROOT

PAGE = ROOT / "docs/atlas/confidence-bounds.md"
REFERENCE = ROOT / "results/reference/atlas_quantities.parquet"
TABLES_OF_A_RUN = ["worst/confidence_miss", "worst/confidence_width", "evaluate/confidence_width"]
BOUNDS = ["Gaffke", "kl", "Betting", "Anderson", "Hoeffding", "Empirical Bernstein"]

# The two quantities share the table, and are told apart by how the labels of their panels begin.
MISS, WORST_WIDTH = "All laws on ", "The worst law on "


def worst_cases(prefix):
    rows = pd.read_parquet(REFERENCE).query("method == 'all_laws'")
    rows = rows[rows["label"].str.startswith(prefix)]
    assert rows["rechecked"].all(), "the page says that every bracket was rechecked"
    return rows.assign(label=rows["label"].str.removeprefix(prefix))


def single_laws():
    return pd.read_parquet(REFERENCE).query("method == 'exact'")


def bracket(low, high):
    """Two fractions, rounded outwards to four decimals."""
    return f"[{floor(low * 10_000) / 10_000:.4f}, {ceil(high * 10_000) / 10_000:.4f}]"


def table(first_column, rows, entry):
    """A line for each label and n, and a column for each bound."""
    header = [first_column, "n", *BOUNDS]
    lines = [header, ["---"] * len(header)]
    for (label, n), alike in rows.groupby(["label", "n"], sort=False):
        by_bound = alike.set_index("name")
        lines.append([label, str(n), *(entry(by_bound.loc[name]) for name in BOUNDS)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def worst_coverage():
    return table("Values", worst_cases(MISS), lambda row: bracket(1 - Fraction(row.high), 1 - Fraction(row.low)))


def laws_of_worst_coverage():
    """Where no miss was found, the law of the table says nothing."""
    return table("Values", worst_cases(MISS), lambda row: row.masses if row.low > 0 else "None found")


def worst_width():
    return table("Values", worst_cases(WORST_WIDTH), lambda row: bracket(Fraction(row.low), Fraction(row.high)))


def width_under_one_law():
    return table("Law", single_laws(), lambda row: f"{row.value:.3f}")


PARTS = {part.__name__: part for part in (worst_coverage, laws_of_worst_coverage, worst_width, width_under_one_law)}


def renew(results):
    tables = [pq.read_table(results / f"{name}.parquet") for name in TABLES_OF_A_RUN]
    pq.write_table(pa.concat_tables(tables), REFERENCE)
    shutil.copyfile(results / "figures/confidence_width.png", PAGE.with_name("confidence_width.png"))


if __name__ == "__main__":
    renew(Path(sys.argv[1]))
