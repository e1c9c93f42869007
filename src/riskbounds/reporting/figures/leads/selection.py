"""An oracle inequality on a long list of models: the excess risks and the bound, and the k that is chosen."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from riskbounds.reporting.figures.lead import Evidence, Lead, columns, grouped, sizes
from riskbounds.reporting.figures.style import BLUE, GREEN, draw_band, draw_bound, says_nothing
from riskbounds.reporting.words import Row, number, rule_words
from riskbounds.stages.storage import store


def lead(evidence: Evidence) -> Lead | None:
    """Unless the config picks, of the setting in which the rule goes furthest into its list."""
    files = {(one["population"], one["family"], one["n"]): one["files"] for one in evidence.tables}
    rows = {key: row for row in evidence.rows if (key := (row["population"], row["family"], row["n"])) in files}
    every = grouped((row | _choices(row, files[key]) for key, row in rows.items()), lambda row: row["setting"])
    series = [own for own in every if sizes(own) > 1 and all(row["left"] > 0 for row in own)]
    if not series or (evidence.picked and len(series) < len({row["setting"] for row in evidence.rows})):
        return None
    if not evidence.picked:
        series = [max(series, key=lambda own: (own[-1]["k_median"], sizes(own)))]
    caption = (
        "First, the mean excess risk of the model that the penalty chooses, which must stay below the dashed bound. "
        "Its upper limit allows for rare bad samples that no replicate showed. "
        "The oracle model is the one with the least mean risk, which no rule can know. "
        "Second, the median k that is chosen, beside the oracle's."
    )
    return Lead([partial(panel, own) for own in series for panel in (_risks, _models)], caption, _finding(series[0]))


def _rule(row: Row) -> str:
    return row["claim"].removesuffix("_oracle")


def _choices(row: Row, path: str) -> dict[str, Any]:
    table = store.read(path, "selection", ["rule", "k", "oracle_k", "oracle_excess_risk"], row["n"])
    own = table["rule"] == _rule(row)
    low, middle, high = np.quantile(table["k"][own], [0.1, 0.5, 0.9], method="lower")
    oracle = {"oracle_k": table["oracle_k"][0], "oracle": table["oracle_excess_risk"][own].mean()}
    return oracle | {"k_low": low, "k_median": middle, "k_high": high}


def _finding(rows: list[Row]) -> str:
    last = rows[-1]
    missed = [row["n"] for row in rows if row["k_median"] != row["oracle_k"]]
    found = [row["n"] for row in rows if row["n"] > max(missed, default=0)]
    words = (
        f"In the figure, at n = {last['n']:,} the chosen model has the mean excess risk {number(last['left'], 2)}, the "
        f"oracle model {number(last['oracle'], 2)}, and the bound is {number(last['right'], 2)}"
    )
    return words + (f"; the median choice is the oracle's from n = {found[0]:,}." if found else ".")


def _risks(rows: list[Row], axes: Axes) -> None:
    n, truth, low, high, bound, oracle = columns(rows, "n", "left", "left_low", "left_high", "right", "oracle")
    axes.plot(n, truth, "o-", color=BLUE, label="Chosen model")
    axes.plot(n, np.where(oracle > 0, oracle, np.nan), "D:", color=GREEN, mfc="none", ms=4.2, label="Oracle model")
    draw_bound(axes, n, bound, "Upper bound" + " (infinite)" * bool(np.isinf(bound).all()))
    shown = np.concatenate([truth, oracle[oracle > 0], bound[np.isfinite(bound)]])
    axes.set(xscale="log", yscale="log", ylim=(shown.min() / 1.5, shown.max() * 1.5), title=rows[0]["setting"])
    axes.set(xlabel="Sample size n", ylabel="Mean excess risk")
    draw_band(axes, n, low, high, BLUE)
    says_nothing(axes, rows[0]["trivial"])


def _models(rows: list[Row], axes: Axes) -> None:
    n, low, middle, high, oracle = columns(rows, "n", "k_low", "k_median", "k_high", "oracle_k")
    axes.plot(n, middle, "o-", color=BLUE, label="Chosen model")
    axes.plot(n, oracle, "D:", color=GREEN, mfc="none", ms=4.2, label="Oracle model")
    axes.set(
        xscale="log",
        ylim=(0, 1.15 * max(high.max(), oracle.max())),
        title=f"The k that the {rule_words(_rule(rows[0]))} chooses",
    )
    axes.set(xlabel="Sample size n", ylabel="Model k")
    draw_band(axes, n, low, high, BLUE, "Middle 80% of the choices")
    axes.locator_params(axis="y", integer=True)
