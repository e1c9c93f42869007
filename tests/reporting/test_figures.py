"""Lead figures show the numbers of the tables, and any figure can be read at its printed size."""

import re
from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from scipy import stats

import riskbounds as rb
from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.reporting.figures import hunt
from riskbounds.reporting.figures.cells import PanelGrid
from riskbounds.reporting.figures.claim import choose
from riskbounds.reporting.figures.leads.two_functions import scaled_excess
from riskbounds.reporting.figures.sheet import Look, sheet
from riskbounds.reporting.figures.style import draw_band
from riskbounds.reporting.words import number, setting_names, with_settings
from riskbounds.stages.hunt import SCHEMA
from riskbounds.stages.planning.figures import leads_of
from riskbounds.stages.storage import store

LINE, POINTS = rb.law("line", breaks=[0.3, 0.7]), rb.law("points", eta=[0.1, 0.8, 0.4])
LONG = "A label with $math$, <tags> and far more words than one line holds, " + "x" * 70
CHECKS = {
    "uniform_convergence": (LINE, "intervals", [30, 300], {"k": [1, 4], "replicates": 20}),
    "pac_learning": (LINE, "intervals", [30, 100, 300], {"k": 1, "replicates": 20, "at": {"delta": 0.1}}),
    "no_free_lunch": ({"name": "random_target", "atoms": 20}, None, [1, 5, 10], {}),
    "erm_lower_bound": ("two_point", None, [100, 1000], {}),
    "berry_esseen": ({"name": "one_function", "risk": 0.25}, None, [10, 100], {}),
    "erm_deviation": ("two_point", None, [11, 101], {}),
}


def rows_of(claim, population, family, n, options, label=None):
    rows = rb.check(claim, population, family, n, **options)._rows
    return with_settings(rows, [[rows[0]["population"], rows[0]["family"], 0, label]] if label else [])


def curves(claim):
    rows = rows_of(claim, *CHECKS[claim])
    lead, found = choose(rows, leads_of(CLAIMS[claim]), CLAIMS[claim].left, Look(), []), []
    for panel in lead.panels:
        panel(axes := Figure().subplots())
        found.append({line.get_label(): line.get_xydata().T for line in axes.lines})
    return rows, found


def assert_legible(page, least_size=7):
    """Of the texts that are really drawn, none is small, cut off or on top of another."""
    drawn, draw = [], Text.draw
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", lambda text, renderer: (drawn.append(text), draw(text, renderer)))
        page.figure.canvas.draw()
    boxes = {text: text.get_window_extent() for text in drawn if text.get_text() and text.get_visible()}
    assert len(boxes) > 5 and min(text.get_fontsize() for text in boxes) >= least_size
    assert [text for text, box in boxes.items() if page.figure.bbox.count_contains(box.corners()) < 4] == []
    assert [(a, b) for a, b in combinations(boxes, 2) if boxes[a].padded(-1).overlaps(boxes[b].padded(-1))] == []
    assert not [text for text in boxes if re.search("[_…]", text.get_text())]
    return "".join(text.get_text() for text in boxes)


@pytest.mark.parametrize("claim", CHECKS)
def test_a_lead_figure_is_legible_in_one_column_and_in_two(claim):
    lead = choose(rows_of(claim, *CHECKS[claim]), leads_of(CLAIMS[claim]), CLAIMS[claim].left, Look(), [])
    assert bool(lead.finding) == (claim != "erm_deviation")
    with sheet(lead.panels, Look()) as page:
        for width in (3.3, 7):
            assert_legible(page.arrange(width))


@pytest.mark.parametrize("look", [Look(), Look(font="STIXGeneral", font_size=12, height=2.5)])
def test_a_long_label_is_wrapped_and_stays_text(look):
    rows = rows_of("symmetrization", POINTS, "thresholds", [2, 4], {}, LONG)
    grid = PanelGrid(rows, look.font_size)
    leads = leads_of(CLAIMS["symmetrization"])
    for panels, width in ((choose(rows, leads, LONG[:60], look, []).panels, 3.3), ([grid], 7)):
        with sheet(panels, look, 1.7) as page:
            assert "".join(LONG.split()) in "".join(assert_legible(page.arrange(width), look.font_size * 7 / 8).split())


def test_the_curve_of_no_free_lunch_passes_through_the_judged_cells():
    _, (drawn,) = curves("no_free_lunch")
    share, risk = drawn["Judged cells"]
    assert list(share) == [0.05, 0.25, 0.5] and np.interp(share, *drawn["The best learner"]) == pytest.approx(risk)


@pytest.mark.parametrize("n", [25, 100])
def test_the_excess_of_two_functions_is_the_engines(n):
    example = {"name": "two_point", "gap": 0.8 / n**0.5, "even_ties": True}
    mean = rb.check(lambda cell: cell.E(cell.estimation_error) <= 1, example, None, n).table["left"].item()
    assert scaled_excess(n, np.array(0.8)) == pytest.approx(mean * n**0.5)


def test_the_staircase_marks_the_distance_that_was_judged():
    rows, (staircase, distance) = curves("berry_esseen")
    assert np.ptp(staircase["Largest distance"][1]) == pytest.approx(rows[0]["left"])
    assert staircase["Binomial"][1][2:-1:2] == pytest.approx(stats.binom.cdf(range(11), 10, 0.25))
    assert distance["Largest distance"][1] == pytest.approx([row["left"] * row["n"] ** 0.5 for row in rows])


def test_a_learning_curve_is_the_quantile_of_the_excess_risk():
    population, family, n, _ = CHECKS["pac_learning"]
    quantiles = rb.check(
        lambda cell: cell.quantile(cell.estimation_error, 0.9) <= 1, population, family, n, k=1, replicates=20
    )
    sizes, drawn = next(iter(curves("pac_learning")[1][0].values()))
    assert list(sizes) == n and drawn == pytest.approx(quantiles.table["left"], rel=1e-3)


def test_the_sizes_that_the_theorem_asks_for_solve_its_formulas_over_one_range():
    options = {"replicates": 20, "at": {"delta": 0.1}}
    laws = {"Clean": rb.law("line", breaks=[0.4], noise=0), "Noisy": rb.law("line", breaks=[0.4], noise=0.3)}
    rows = [
        one
        for name, law in laws.items()
        for one in rows_of("pac_learning", law, "thresholds", [100, 300], options, name)
    ]
    choose(rows, leads_of(CLAIMS["pac_learning"]), "", Look(), []).panels[1](axes := Figure().subplots())
    (epsilon, clean), (same, noisy) = (line.get_xydata().T for line in axes.lines if "asks" in line.get_label())
    assert list(epsilon) == list(same) and clean.max() > 3000
    assert clean == pytest.approx(2 * np.log2(2 * 2 * np.e * clean / 0.1) / epsilon, rel=0.01)
    assert noisy == pytest.approx((4.92 + np.sqrt(2 * np.log(10))) ** 2 / epsilon**2, rel=0.01)


def test_a_lower_bound_is_drawn_as_one_and_a_violation_is_marked():
    result = rb.check(lambda cell: cell.E(cell.risk) >= 2 / cell.n, POINTS, "thresholds", [2, 16])
    axes = result.plot(Figure().subplots())
    legend = [text.get_text() for text in axes.get_legend().get_texts()]
    assert legend == ["Exact value", "Lower bound", "Violated", "A bound here says nothing"]
    assert list(result.table["verdict"]) == ["violated", "vacuous"]
    assert list(axes.lines[1].get_ydata()) == [1, 0.125] and axes.get_xscale() == axes.get_yscale() == "log"
    assert axes.collections[0].get_offsets().tolist() == [[2, result.table["left"][0]]]


@pytest.mark.parametrize(
    ("low", "legend"),
    [
        ([2, 2, 2], ["Confidence limits"]),
        ([2, 2, 0], ["Confidence limits", "Upper confidence limit"]),
        ([0, 0, 0], ["Upper confidence limit"]),
        ([4, 4, 4], []),
    ],
)
def test_a_band_is_in_the_legend_and_does_not_fill_the_panel(low, legend):
    axes = Figure().subplots(subplot_kw={"yscale": "log", "ylim": (1, 10)})
    draw_band(axes, [1, 2, 3], low, [4, 4, 4], "black")
    assert axes.get_legend_handles_labels()[1] == legend
    assert all(path.vertices[:, 1].min() == 2 for band in axes.collections for path in band.get_paths())


def test_each_value_of_a_free_variable_has_its_own_curve():
    def tail(cell, eps=0.1):
        return cell.P(cell.deviation > eps) <= np.exp(-eps)

    result = rb.check(tail, POINTS, "thresholds", [2, 4, 6], at={"eps": [0.1, 0.2]})
    lines = {line.get_label(): list(line.get_ydata()) for line in result.plot(Figure().subplots()).lines}
    assert lines["Exact value, ε = 0.2"] == list(result.table.query("parameters == 'eps = 0.2'")["left"])


@pytest.mark.parametrize("silent", [False, True])
def test_a_long_hunt_gives_a_small_figure_with_or_without_a_witness(tmp_path, silent):
    import pyarrow as pa

    rng, count = np.random.default_rng(0), 50_000
    row = {"name": "h", "value": np.nan if silent else 0.9, "finding": ""}
    store.write_tables(tmp_path / "h.parquet", "hunts", [pa.Table.from_pylist([row], SCHEMA)])
    trace = zip(
        range(1, count + 1), rng.integers(1, 999, count), rng.random(count) * (np.nan if silent else 0.9), strict=True
    )
    store.write_rows(tmp_path / "h.csv", ["evaluation", "n", "score"], trace)
    output = [str(tmp_path / f"figure.{end}") for end in ("pdf", "png", "json")]
    hunt.run(output, [tmp_path / "h.parquet", tmp_path / "h.csv"], {})
    dots = (tmp_path / "figure.json").read_text().count("#56b4e9")
    assert dots == 0 if silent else 1000 < dots < 6000


def test_a_few_large_values_do_not_flatten_a_hunts_figure():
    row = {"constant": None, "value": 5000.0, "start": None, "refute": None}
    trace = {"evaluation": np.arange(1.0, 5), "score": np.array([0, 0.5, 2, 5000])}
    hunt._panel(row, trace, "evaluation", axes := Figure().subplots())
    assert [label.get_text() for label in axes.get_yticklabels()] == ["0", "1", "10", "100", "1,000"]


def test_names_are_words_and_tell_classes_apart():
    families = ["finite(2 functions, 441807)", "finite(2 functions, 915b8c)", "histograms(max_k=3, range=(0.0, 1.0))"]
    assert list(setting_names([("all_zero", family, 5) for family in families], []).values()) == [
        "2 functions on all zero",
        "2 functions on all zero (class 2)",
        "Histograms (max k 3, range 0 to 1) on all zero",
    ]


def test_numbers_for_the_eye():
    shown = [number(x) for x in (9.115e-13, -0.5, 12345.0, 1e7, 0.0, np.inf)]
    assert shown == ["9.12·10⁻¹³", "−0.5", "12,300", "10⁷", "0", "∞"]
    assert (number(0.1201, 2, "up"), number(0.1299, 2, "down")) == ("0.13", "0.12")
