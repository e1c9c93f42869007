"""The atlas's titles, and its two tables: statements with their constants, and where each bound starts to speak."""

from typing import Any

from riskbounds.reporting.words import Row, number
from riskbounds.verdicts.summary import Rows, of_variant

TITLES = {
    "hoeffding": "Hoeffding's inequality",
    "chernoff_kl": "Chernoff's bound",
    "bernstein": "Bernstein's inequality",
    "slud": "Slud's inequality",
    "binomial_mean": "A binomial exceeds its mean",
    "test_set": "Test set bound",
    "finite_class": "Union of Hoeffding bounds",
    "consistent_finite": "Finite class, no errors",
    "occam": "Occam's razor",
    "massart_noise": "Fast rate under a margin",
    "holdout_selection": "Hold-out selection",
    "sauer_shelah": "Sauer–Shelah lemma",
    "massart_lemma": "Massart's lemma",
    "haussler_packing": "Haussler's packing bound",
    "vc_entropy": "VC entropy",
    "vc_inequality": "VC inequality",
    "consistent_vc": "VC class, no errors",
    "supremum_variance": "Variance of the supremum",
    "bousquet": "Bousquet's inequality",
    "klein_rio": "Klein and Rio's lower tail",
    "local_rademacher": "Local Rademacher bound",
    "lugosi_wegkamp": "Localised penalties",
    "realizable_lower": "Lower bound without noise",
    "agnostic_lower": "Lower bound with noise",
    "pac_bayes_kl": "PAC-Bayes-kl",
    "catoni": "Catoni's bound",
    "pac_bayes_lambda": "PAC-Bayes-λ",
    "c_bound": "C-bound",
    "margin_variance": "Variance of the margin",
    "compression": "Sample compression",
    "campi_garatti": "Campi and Garatti's bound",
    "one_inclusion": "One-inclusion predictor",
    "minimax_excess": "Minimax excess risk",
    "dkw": "Dvoretzky–Kiefer–Wolfowitz inequality",
    "binomial_reaches_mean": "A binomial reaches its mean",
    "kl_moment": "Exponential moment of kl",
    "vc_rademacher": "Rₙ of a VC class",
    "hoeffding_kl": "Hoeffding's kl limits",
    "bennett": "Bennett's inequality",
    "bernstein_variance": "Bernstein's inequality for a variable",
    "maurer_pontil": "Maurer and Pontil's bound",
    "sample_deviation": "The sample's standard deviation",
    "audibert_munos_szepesvari": "Audibert, Munos and Szepesvári's bound",
    "kearns_saul": "Kearns and Saul's inequality",
    "bentkus": "Bentkus's inequality",
    "betting_wealth": "Wealth of the best bet",
    "unexpected_bernstein": "Unexpected Bernstein inequality",
    "split_kl": "Split-kl inequality",
    "weissman": "Weissman's inequality",
    "bretagnolle_huber_carol": "Bretagnolle–Huber–Carol inequality",
    "empirical_variation": "Mean distance of the empirical law",
    "mardia": "Mardia's inequality",
    "agrawal": "Agrawal's inequality",
    "laplace_kl": "Laplace's rule under log loss",
    "laplace_chi_square": "Laplace's rule under χ² loss",
    "missing_mass_mean": "Mean missing mass",
    "missing_mass_tails": "Tails of the missing mass",
    "good_turing_bias": "Bias of the Good–Turing estimate",
    "good_turing_upper": "Good–Turing upper limit",
    "split_conformal": "Split conformal prediction",
    "conformal_training_conditional": "Conformal coverage given the sample",
    "weighted_conformal": "Weighted conformal prediction",
    "pac_bayes_kl_bounded": "PAC-Bayes-kl for bounded losses",
    "pac_bayes_kl_anytime": "PAC-Bayes-kl at all sample sizes",
    "pac_bayes_fast_rate": "PAC-Bayes with a fast rate",
    "pac_bayes_split_kl": "PAC-Bayes-split-kl",
    "pac_bayes_empirical_bernstein": "PAC-Bayes empirical Bernstein bound",
    "pac_bayes_variance": "PAC-Bayes bound on the variance",
    "pac_bayes_multinomial": "PAC-Bayes for a multinomial",
    "tandem": "Tandem bound",
    "xu_raginsky": "Xu and Raginsky's bound",
    "bu_zou_veeravalli": "Bu, Zou and Veeravalli's bound",
    "cmi_bounds": "Bounds by conditional mutual information",
    "cmi_interpolating": "Conditional mutual information, no errors",
    "q_aggregation": "Q-aggregation",
    "star_geometry": "Geometry of the star estimator",
    "natarajan": "Natarajan's lemma",
    "reject_hinge": "Hinge loss with rejection",
    "le_cam": "Le Cam's method",
    "bretagnolle_huber": "Bretagnolle–Huber inequality",
    "assouad": "Assouad's lemma",
    "fano": "Fano's inequality",
    "unseen_labels": "No free lunch, by unseen labels",
    "noisy_lower": "Lower bound on the excess risk",
    "stringer": "Stringer's bound",
    "which_bound": "Which bound should I use?",
}
"""Where the name itself will not do."""

CONSTANTS = ["statement", "source", "verdict", "closest ratio", "constant", "not refuted", "sharp"]
FIRST_SIZES = ["setting", "bound", "below 1 from n", "below ½ from n", "at the largest n"]


def constants(
    sources: dict[str, str], claims: dict[str, Rows], hunts: Rows, sharp: dict[str, float]
) -> list[list[Any]]:
    """A line for each hunt on a constant. The closest ratio is over the claim's cells and the hunt's hardest case."""
    body = []
    for hunt in (one for one in hunts if one["constant"] and not one["as_printed"]):
        name, cases = hunt["claim"], [*of_variant(claims[hunt["claim"]], "theorem"), hunt]
        verdicts = {row["verdict"] for row in cases}
        verdict = next((one for one in ("violated", "holds", "unresolved", "vacuous") if one in verdicts), "")
        closest = max((row["ratio"] for row in cases if row["verdict"] not in ("vacuous", None)), default=None)
        constant = f"{hunt['constant']} = {number(hunt['start'], 4)}"
        body.append([name, sources[name], verdict, closest, constant, hunt["value"], sharp.get(hunt["name"])])
    return body


def first_sizes(rows: Rows) -> list[list[Any]]:
    """For each setting of ``which_bound``, the best bound first."""
    series: dict[str, dict[str, Rows]] = {}
    for row in sorted(of_variant(rows, "theorem"), key=lambda row: row["n"]):
        series.setdefault(row["setting"], {}).setdefault(row["case"], []).append(row)
    return [
        [setting, name, _below(1, own), _below(0.5, own), own[-1]["right"]]
        for setting, bounds in series.items()
        for name, own in sorted(bounds.items(), key=lambda item: item[1][-1]["right"])
    ]


def _below(level: float, rows: list[Row]) -> int | None:
    """The least n from which the bound stays below the level."""
    above = max((row["n"] for row in rows if row["right"] >= level), default=0)
    return min((row["n"] for row in rows if row["n"] > above), default=None)
