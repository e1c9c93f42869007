"""``rb.law``: every kind against its definition, and the smooth line against closed forms and SciPy's quadrature."""

import math
from functools import cache
from itertools import combinations, pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import integrate, special, stats

import riskbounds as rb
from riskbounds.populations.drawing import draw

import naive
from on_one_law import value

# Finite laws


def on_atoms():
    law = rb.law("line", breaks=[0.2, 0.7], noise=[0.1, 0.2, 0.4], labels=[1, 0, 1], atoms=5)
    return law, [[0.1], [0.3], [0.5], [0.7], [0.9]], [1] * 5, [0.9, 0.2, 0.2, 0.6, 0.6]


def curve_on_atoms():
    x = np.array([0.125, 0.375, 0.625, 0.875])
    return rb.law("line", eta="logistic", atoms=4), x[:, None], [1] * 4, special.expit(10 * (x - 0.5))


def points():
    """A point without mass is no part of the law, and does not set its margin."""
    return rb.law("points", eta=[0.1, 0.5, 1, 0.7], mass=[1, 0, 2, 5]), [[0], [2], [3]], [1, 2, 5], [0.1, 1, 0.7]


def checkerboard():
    X = [[i, j] for i in range(4) for j in range(4)]
    eta = [0.15 if (i < 2) == (j < 2) else 0.85 for i, j in X]
    return rb.law("checkerboard", side=4, squares=2, noise=0.15), X, [1] * 16, eta


def cloud():
    law = rb.law("cloud", points=12, features=3, noise=0.2)
    X = np.unique(law.sample(1000)[0], axis=0)
    assert X.shape == (12, 3) and ((0 <= X) & (X < 1)).all()
    return law, X, [1] * 12, np.where((X[:, 0] > 1 / 3) & (X[:, 1] > 1 / 3), 0.8, 0.2)


@pytest.fixture(params=[on_atoms, curve_on_atoms, points, checkerboard, cloud, "table"])
def finite(request, tmp_path):
    """A law, and its points, masses and η by definition."""
    if request.param == "table":
        rows = ["1,5,0", "1,5,1", "1,5,1", "2,5,0", "2,7,1", "2,7,0", "2,7,0", "2,7,0", "3,6,1"]
        (path := tmp_path / "rows.csv").write_text("\n".join(["a,b,label", *rows]))
        made = rb.law("table", path=path, target="label"), [[1, 5], [2, 5], [2, 7], [3, 6]], [3, 1, 4, 1]
        law, X, mass, eta = *made, [2 / 3, 0, 1 / 4, 1]
    else:
        law, X, mass, eta = request.param()
    return law, np.array(X, dtype=float), np.divide(mass, sum(mass)), np.array(eta)


def test_a_finite_law_has_the_bayes_risk_and_margin_of_its_definition(finite):
    law, X, mass, eta = finite
    assert law.support == len(X)
    assert (law.bayes_risk, law.margin) == pytest.approx((mass @ np.minimum(eta, 1 - eta), abs(2 * eta - 1).min()))


def test_a_finite_law_is_sampled_from_its_definition(finite):
    law, X, mass, eta = finite
    drawn, y = law.sample(20_000, seed=0)
    counts = np.array([[((drawn == x).all(axis=1) & (y == label)).sum() for label in (0, 1)] for x in X])
    expected = 20_000 * mass[:, None] * np.c_[1 - eta, eta]
    assert counts[expected > 0].sum() == 20_000
    assert stats.chisquare(counts[expected > 0], expected[expected > 0]).pvalue > 1e-6


def test_a_seed_fixes_the_sample(finite):
    law, X, *_ = finite
    first, again, other = (np.column_stack(law.sample(50, seed=seed)) for seed in (3, np.random.default_rng(3), 4))
    assert first.shape == (50, X.shape[1] + 1)
    assert (first == again).all() and (first != other).any()
    assert [part.shape for part in law.sample(0)] == [(0, X.shape[1]), (0,)]


def test_the_risk_of_any_classifier_on_a_finite_law_is_its_sum_over_the_points(finite):
    law, X, mass, eta = finite

    def labels(points):
        return points[:, 0] > np.median(X[:, 0])

    def chances(points):
        return 1 / (2 + points.sum(axis=1))

    fit = rb.erm(rb.family("trees", max_depth=2), *law.sample(30, seed=0))
    for classifier, f in [
        (labels, labels(X)),
        (lambda points: labels(points).astype(int).tolist(), labels(X)),
        (SimpleNamespace(predict=labels), labels(X)),
        (chances, chances(X)),
        (lambda points: chances(points)[:, None], chances(X)),
        (lambda points: 1, 1),
        *((fit.classifier(k), fit.predict(X, k)) for k in (1, 2, 4)),
    ]:
        assert law.risk(classifier) == pytest.approx(mass @ (f * (1 - eta) + (1 - f * 1) * eta), abs=1e-15)


def test_a_classifier_that_changes_its_input_does_not_change_the_law():
    def careless(X):
        X -= 1
        return X[:, 0] >= 0

    law = rb.law("points", eta=[0.1, 0.8])
    assert [law.risk(careless), law.risk(careless)] == pytest.approx([0.15, 0.15])


def test_a_step_function_gives_a_point_at_a_cut_to_its_left():
    law = rb.law("points", eta=[0, 0, 1])
    assert [law.risk(rb.step_function([cut], [0, 1])) for cut in (0.999, 1, 2)] == pytest.approx([1 / 3, 0, 1 / 3])


# The line in pieces

BREAKS, ETA = [0.2, 0.7], [0.9, 0.2, 0.6]
LINE = {"breaks": BREAKS, "noise": [0.1, 0.2, 0.4], "labels": [1, 0, 1]}


def test_the_line_has_the_bayes_risk_and_margin_of_its_pieces():
    law, equal = rb.law("line", **LINE), rb.law("line", pieces=4, noise=0.1)
    assert (law.bayes_risk, law.margin, equal.bayes_risk, equal.margin) == pytest.approx((0.24, 0.2, 0.1, 0.8))
    assert equal.risk(rb.step_function([0.25, 0.5, 0.75], [0, 1, 0, 1])) == pytest.approx(0.1)


def test_risks_on_the_line_are_sums_over_its_pieces():
    law, rng = rb.law("line", **LINE), np.random.default_rng(0)
    for count in range(8):
        cuts, values = np.sort(rng.uniform(-0.2, 1.2, count)), rng.integers(2, size=count + 1)
        expected = naive.line_risk(lambda x, c=cuts, v=values: v[np.searchsorted(c, x)], cuts, BREAKS, ETA)
        assert law.risk(rb.step_function(cuts, values)) == pytest.approx(expected, abs=1e-15)
    assert law.risk(rb.step_function([0.2], [0.25, 0])) == pytest.approx(0.2 * (0.025 + 0.675) + 0.1 + 0.18)


@pytest.mark.parametrize("name", ["thresholds", "intervals", "polynomials", "histograms", "finite_sets"])
def test_the_risk_of_a_fit_on_the_line_is_its_mean_loss_on_a_fine_grid(name):
    """The grid is off by at most one step at each of the few changes of label."""
    law, x = rb.law("line", **LINE), (np.arange(200_000) + 0.5) / 200_000
    fit, eta = rb.erm(rb.family(name), *law.sample(25, seed=0)), np.array(ETA)[np.searchsorted(BREAKS, x)]
    for k in range(1, min(3, len(fit.errors)) + 1):
        expected = np.where(fit.predict(x[:, None], k), 1 - eta, eta).mean()
        assert law.risk(fit.classifier(k)) == pytest.approx(expected, abs=3e-5)


# Bad input


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("lines", {}, "unknown kind.*line"),
        ("line", {}, "either breaks or a number of equal pieces"),
        ("line", {"pieces": 2, "breaks": [0.5]}, "either breaks or a number of equal pieces"),
        ("line", {"pieces": 0}, "pieces.*from 1"),
        ("line", {"pieces": 2, "noize": 0.1}, "noize"),
        ("line", {"pieces": 2, "noise": 1.5}, "noise.*from 0 to 1"),
        ("line", {"pieces": 2, "noise": math.nan}, "noise"),
        ("line", {"pieces": 3, "noise": [0.1, 0.2]}, "one for each of the 3 pieces"),
        ("line", {"pieces": 3, "labels": [0, 1]}, "a label for each of the 3 pieces"),
        ("line", {"breaks": [0.7, 0.2]}, "must increase"),
        ("line", {"breaks": [0.5, 1]}, "strictly between 0 and 1"),
        ("line", {"pieces": 2, "atoms": 0}, "atoms"),
        ("line", {"eta": "logistic", "noise": 0.1}, "noise.*a line with eta has no"),
        ("line", {"eta": "logistik"}, "eta.*logistic"),
        ("line", {"eta": 0.3}, "eta"),
        ("line", {"eta": {"name": "tsybakov", "alpha": 0}}, "alpha"),
        ("line", {"eta": {"name": "logistic", "alpha": 1}}, "alpha"),
        ("line", {"eta": {"name": "logistic", "center": 1}}, "center"),
        ("line", {"eta": lambda x: 2 * x}, "eta must be from 0 to 1, but is 1"),
        ("line", {"eta": lambda x: x - 1, "atoms": 2}, r"eta must be from 0 to 1, but is -0\.75 at x = 0\.25"),
        ("line", {"eta": lambda x: np.where(x < 0.5, x, np.nan)}, "but is nan"),
        ("line", {"eta": lambda x: (1 + np.sin(1e9 * x)) / 2}, "too rough"),
        ("points", {}, "eta"),
        ("points", {"eta": []}, "eta"),
        ("points", {"eta": [0.5, -0.1]}, "eta.*from 0 to 1"),
        ("points", {"eta": [0.5, 0.1], "mass": [1, 2, 3]}, "there are 2 points"),
        ("points", {"eta": [0.5, 0.1], "mass": [1, -1]}, "mass"),
        ("points", {"eta": [0.5, 0.1], "mass": [0, 0]}, "not all 0"),
        ("checkerboard", {"side": 3, "squares": 4}, "at most side"),
        ("cloud", {"features": 1}, "features.*from 2"),
        ("table", {}, "either a path or a dataset"),
        ("table", {"path": "no such table.csv", "target": "y"}, "no such file"),
    ],
)
def test_a_bad_law_is_refused_by_name(kind, options, message):
    with pytest.raises(ValueError, match=message):
        rb.law(kind, **options)


def test_arrays_and_tuples_stand_for_lists():
    assert rb.law("points", eta=np.array([0.1, 0.8]), mass=(3, 1)).bayes_risk == pytest.approx(0.125)


@pytest.mark.parametrize(("n", "seed", "name"), [(-1, 0, "n"), (2.5, 0, "n"), (3, -1, "seed"), (3, "a", "seed")])
def test_a_bad_size_or_seed_is_refused(n, seed, name):
    with pytest.raises(ValueError, match=rf"^{name}\b"):
        rb.law("line", pieces=2).sample(n, seed)


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        ([0, 1, 1], "a function of X, or has a method predict"),
        (lambda X: [0, 1], "one number for each of the 3 rows"),
        (lambda X: np.full((3, 2), 0.5), "one number for each of the 3 rows"),
        (lambda X: ["a", "b", "a"], "one number for each of the 3 rows"),
        (lambda X: None, "one number for each of the 3 rows"),
        (lambda X: X[:, 0], r"gives 2 at x = \[2\.0\]"),
        (lambda X: [-1, 1, 1], "gives -1"),
        (lambda X: [0, np.nan, 1], "gives nan"),
    ],
)
def test_a_bad_classifier_is_refused(classifier, message):
    with pytest.raises(ValueError, match=message):
        rb.law("points", eta=[0.1, 0.5, 0.9]).risk(classifier)


@pytest.mark.parametrize("options", [{"pieces": 2}, {"eta": "logistic"}])
def test_a_continuous_law_refuses_a_classifier_whose_cuts_it_does_not_know(options):
    with pytest.raises(ValueError, match="only for a step function"):
        rb.law("line", **options).risk(lambda X: X[:, 0] > 0.5)


@pytest.mark.parametrize(
    ("cuts", "values", "message"),
    [([0.7, 0.3], [0, 1, 0], "do not fall"), ([np.nan], [0, 1], "do not fall"), ([0.5], [0], "2 pieces")],
)
def test_a_bad_step_function_is_refused(cuts, values, message):
    with pytest.raises(ValueError, match=message):
        rb.step_function(cuts, values)


# The smooth line

ACCURACY = 1e-11


def tsybakov(alpha, center=0.5):
    def eta(x):
        return 0.5 + math.copysign(abs((x - center) / max(center, 1 - center)) ** (1 / alpha), x - center) / 2

    return {"name": "tsybakov", "alpha": alpha, "center": center}, eta, [center], 0


def own(eta, places, margin):
    return eta, eta, places, margin


# What rb.law is given; η of one number; the places where it crosses ½, bends or jumps; and the margin.
CURVES = {
    "logistic": ("logistic", lambda x: special.expit(10 * (x - 0.5)), [0.5], 0),
    "steep": ({"name": "logistic", "slope": 300, "center": 0.3}, lambda x: special.expit(300 * (x - 0.3)), [0.3], 0),
    "flat at the crossing": tsybakov(0.5),
    "vertical at the crossing": tsybakov(3, 0.37),
    "several crossings": own(lambda x: 0.5 + 0.4 * np.sin(17 * x), [j * math.pi / 17 for j in range(1, 6)], 0),
    "close crossings": own(lambda x: 0.5 + (x - 0.4) * (x - 0.401), [0.4, 0.401], 0),
    "touching a half": own(lambda x: 0.5 + (x - 0.41) ** 2, [0.41], 0),
    "no crossing": own(lambda x: 0.6 + (x - 0.41) ** 2, [], 0.2),
    "kink": own(lambda x: 0.55 + abs(x - 1 / 3) / 2, [1 / 3], 0.1),
    "jump": own(lambda x: np.where(x < 1 / 3, 0.1 + x / 2, 0.9 - x / 4), [1 / 3], 0.3),
    "scalars with a branch": own(lambda x: 0.2 if x < 0.6 else x, [0.6], 0.2),
    "scalars by math": own(lambda x: math.sqrt(x), [0.25], 0),
    "constant": own(lambda x: 0.3, [], 0.4),
}
EACH_CURVE = pytest.mark.parametrize("name", CURVES)


@cache
def smooth(name):
    return rb.law("line", eta=CURVES[name][0])


def integrals(name, cuts):
    """The edges of the parts between the cuts and the curve's own places, and ∫ η over each part."""
    _, eta, places, _ = CURVES[name]
    edges = np.unique([0, 1, *places, *cuts])
    return edges, np.array(
        [integrate.quad(eta, a, b, epsabs=1e-13, epsrel=0, limit=200)[0] for a, b in pairwise(edges)]
    )


def risk_by_quadrature(name, cuts, predict):
    edges, ones = integrals(name, cuts)
    f = predict((edges[1:] + edges[:-1])[:, None] / 2)
    return f @ (np.diff(edges) - ones) + (1 - f) @ ones


@pytest.mark.parametrize(
    ("eta", "risk"),
    [
        ("logistic", (math.log(2) - math.log1p(math.exp(-5))) / 5),
        ({"name": "logistic", "slope": 1e6}, 2 * math.log(2) / 1e6),
        ("tsybakov", 1 / 4),
        (lambda x: (1 + (2 * x - 1) ** 9) / 2, 9 / 20),
        *(({"name": "tsybakov", "alpha": alpha}, 1 / (2 + 2 * alpha)) for alpha in (0.05, 0.5, 2, 20)),
    ],
)
def test_rising_curves_have_their_bayes_risks_in_closed_form(eta, risk):
    law = rb.law("line", eta=eta)
    assert law.accuracy == ACCURACY
    assert [law.bayes_risk, law.risk(rb.step_function([0.5], [0, 1]))] == pytest.approx([risk] * 2, abs=ACCURACY)


@EACH_CURVE
def test_the_bayes_risk_of_a_curve_is_its_integral(name):
    edges, ones = integrals(name, [])
    assert smooth(name).bayes_risk == pytest.approx(np.minimum(ones, np.diff(edges) - ones).sum(), abs=ACCURACY)


@EACH_CURVE
def test_the_margin_of_a_curve_is_its_least_distance_from_a_half(name):
    assert smooth(name).margin == pytest.approx(CURVES[name][3], abs=ACCURACY)


@EACH_CURVE
def test_risks_under_a_curve_are_its_integrals(name):
    law, rng = smooth(name), np.random.default_rng(0)
    for values in (rng.integers(2, size=7), rng.random(4), [0], [1]):
        f = rb.step_function(np.sort(rng.random(len(values) - 1)), values)
        assert law.risk(f) == pytest.approx(risk_by_quadrature(name, f.cuts, f), abs=ACCURACY)
    X, y = law.sample(20, seed=0)
    f = rb.erm(rb.family("intervals"), X, y).classifier(2)
    assert law.risk(f) == pytest.approx(risk_by_quadrature(name, np.clip(f.cuts, 0, 1), f.predict), abs=ACCURACY)


def every_union(name, x, y, k):
    """L and Lₙ of each union of at most k intervals that end on a grid, at the curve's places, or beside a point."""
    edges, ones = integrals(name, [*np.linspace(0, 1, 7), *x])
    gain = np.append(0, np.cumsum(np.diff(edges) - 2 * ones))
    ends = [(edge, side) for edge in range(len(edges)) for side in (0, 1) if not side or edges[edge] in x]
    before = np.array([(1 - 2 * y) @ ((x <= edges[edge]) if side else (x < edges[edge])) for edge, side in ends])
    both = np.c_[gain[[edge for edge, _ in ends]], before / len(y)]
    sums = [np.zeros((1, 2))]
    for count in range(1, k + 1):
        chosen = both[np.array(list(combinations(range(len(ends)), 2 * count)))]
        sums.append(chosen[:, 1::2].sum(axis=1) - chosen[:, ::2].sum(axis=1))
    return (np.concatenate(sums) + np.array([ones.sum(), y.mean()])).T


@EACH_CURVE
@pytest.mark.parametrize("k", [1, 2])
def test_the_best_risk_and_the_suprema_under_a_curve_against_every_placing_of_cuts(name, k):
    law, found = smooth(name), {}

    def claim(cell):
        found.update(best=float(cell.best_risk), one=value(cell.deviation), two=value(cell.absolute_deviation))

    rb.check(claim, law, "intervals", n=5, k=k, replicates=2)
    for replicate in range(2):
        X, y = draw(law, law.name, 5, 0, replicate)
        L, Ln = every_union(name, X[:, 0], y, k)
        own = [found["best"], found["one"][replicate], found["two"][replicate]]
        assert own == pytest.approx([L.min(), (L - Ln).max(), abs(L - Ln).max()], abs=ACCURACY)


@pytest.mark.parametrize("name", ["logistic", "flat at the crossing", "several crossings", "scalars with a branch"])
def test_a_curve_is_sampled_from_its_law(name):
    (X, y), (edges, ones) = smooth(name).sample(50_000, seed=0), integrals(name, np.arange(1, 8) / 8)
    counts = np.bincount(2 * np.searchsorted(edges[1:-1], X[:, 0]) + y, minlength=2 * len(ones))
    assert stats.chisquare(counts, 50_000 * np.c_[np.diff(edges) - ones, ones].ravel()).pvalue > 1e-6
    assert stats.kstest(X[:, 0], "uniform").pvalue > 1e-6
