"""What the committed results of the atlas show of each statement, and why some statements have no proof."""

import re
from dataclasses import dataclass
from functools import cache, cached_property

from riskbounds import atlas

from atlas_study import CONFIG, HUNTS, reference

CLOSE = 10
"""The largest slack at which a proof counts as close."""

_READS_THE_LAW = "One of its statistics is Python code that reads the law, and a proof cannot bound such code."
_INSEPARABLE = ", and no bound on the laws nearby separates them."
_VANISHING = "Both sides vanish where one outcome has all the mass" + _INSEPARABLE
_INFINITE_KL = "A divergence in it grows without end as a mass tends to 0, and no bound on the laws nearby is finite."
REASONS = {
    "chernoff_kl": "It is an equality at every law with k = 0, which bounds that allow for rounding cannot confirm.",
    "slud": "The sides meet as L tends to ½, and the exponent grows without end as L tends to 0.",
    "test_set": "The left side comes arbitrarily close to δ, just beyond each of the confidence limits.",
    "kl_moment": _INFINITE_KL,
    "hoeffding_kl": "On a coin, the left side comes arbitrarily close to δ.",
    "bennett": "Both sides tend to 0 with the variance" + _INSEPARABLE,
    "kearns_saul": "A coin attains it, and its right side is 0/0 at μ = ½.",
    "unexpected_bernstein": "It is an equality where X is always 0.",
    "betting_wealth": _READS_THE_LAW,
    "weissman": "Its φ(s) is 0/0 at s = ½, and no bound on the laws nearby is finite.",
    "method_of_types": _INFINITE_KL,
    "agrawal": _INFINITE_KL,
    "laplace_kl": "A point mass attains it, and bounds on a logarithm are never exact.",
    "massart_noise": "Its bound is divided by the margin h, and no bound on the laws near h = 0 is finite.",
    "vc_entropy": "All sides vanish where the functions agree on every point that has mass" + _INSEPARABLE,
    "relative_deviation": "It is proved only at a size where it is vacuous. Elsewhere the 0/0 at L = 0 keeps it open.",
    "compression": _READS_THE_LAW,
    "natarajan": "It speaks of the class alone, so there is nothing to prove over laws.",
    "desymmetrization": _READS_THE_LAW,
    "lugosi_wegkamp": "Its proof at n = 4 is vacuous. Its penalty is above 1 until n is in the hundreds.",
    "pac_bayes_kl": _INFINITE_KL,
    "pac_bayes_lambda": "Its divergence is 0/0 at L = 0, and no bound on the laws nearby is finite.",
    "c_bound": "Both sides vanish where the margin is a positive constant" + _INSEPARABLE,
    "pac_bayes_split_kl": _INFINITE_KL,
    "pac_bayes_variance": "Its first line is an equality where one outcome has all the mass.",
    "xu_raginsky": _VANISHING,
    "bu_zou_veeravalli": _VANISHING,
    "cmi_bounds": _VANISHING,
    "cmi_interpolating": _VANISHING,
    "le_cam": "It is an equality at every law, which bounds that allow for rounding cannot confirm.",
    "bretagnolle_huber": "Both sides of its second line vanish at P = Q" + _INSEPARABLE,
    "fano": "The uniform law attains it, and bounds on a logarithm are never exact.",
}


@cache
def rows_of(table):
    rows = reference(table)
    return rows.astype(object).where(rows.notna(), None).to_dict("records")


@dataclass
class Findings:
    name: str

    @property
    def claim(self):
        return getattr(atlas, self.name)

    @cached_property
    def hunt(self):
        return next(row for row in rows_of("hunts") if row["name"] == self.name)

    @cached_property
    def attempts(self):
        """Its rows of the table of proofs."""
        return [row for row in rows_of("proofs") if row["claim"] == self.name]

    @cached_property
    def proofs(self):
        """The attempts that prove it as it stands, were rechecked, and are not vacuous."""
        as_stated = (row for row in self.attempts if row["variant"] == "theorem" and row["verdict"] == "proved")
        return [row for row in as_stated if row["rechecked"] and not row["vacuous"]]

    @property
    def is_sound(self):
        """Whether it holds somewhere, is violated nowhere and has a refuted control."""
        seen = {(row["variant"], row["verdict"]) for row in rows_of("verdicts") if row["claim"] == self.name}
        is_violated = ("theorem", "violated") in seen or self.hunt["counterexample"]
        return {("theorem", "holds"), ("control", "violated")} <= seen and not is_violated

    @property
    def slack(self):
        return min((row["slack"] for row in self.proofs if row["slack"]), default=None)

    @property
    def is_close(self):
        return self.slack is not None and self.slack <= CLOSE

    @property
    def is_close_beyond_a_coin(self):
        """Whether one and the same proof has three outcomes or more, n > 5 and a small slack."""
        return any(row["outcomes"] >= 3 and row["n"] > 5 and 0 < (row["slack"] or 0) <= CLOSE for row in self.proofs)

    @property
    def has_wide_range(self):
        """Whether it is proved over a range of a free variable whose ends differ at least fivefold."""
        ranges = (ends for row in self.proofs for ends in re.findall(r"in \[(.+?), (.+?)\]", row["parameters"]))
        return any(float(high) >= 5 * float(low) for low, high in ranges)

    @property
    def has_free_values(self):
        return any("at most 2 values in [0, 1]" in row["scope"] for row in self.proofs)

    @property
    def reason(self):
        """Why it has no proof."""
        if self.claim.example:
            return "It speaks of the laws of one example, and not of all laws."
        return REASONS[self.name]

    @property
    def controls(self):
        """The constants that each of its controls changes, with their values."""
        controls = [check["control"] for check in CONFIG["checks"][self.name] if check.get("control")]
        return [control for place, control in enumerate(controls) if control not in controls[:place]]

    @property
    def sharp_value(self):
        return HUNTS[self.name].get("sharp")

    @property
    def nearest_refuted(self):
        """Of the hunt's constant: the value nearest to the stated one that a hunt, a proof or a check refutes."""
        refuted = [constant_of(row) for row in self.attempts if row["verdict"] == "refuted"]
        refuted += [change for control in self.controls for change in control.items()]
        values = [self.hunt["value"], *(value for name, value in refuted if name == self.hunt["constant"])]
        return min(values, key=lambda value: abs(value - self.hunt["start"]))


def constant_of(attempt):
    """The name and the value of the constant that it changes."""
    name, value = attempt["twin"].split(" = ")
    return name, float(value)


QUESTIONS = [Findings(name) for name in CONFIG["claims"] if name != "which_bound" and not getattr(atlas, name).proved]
THEOREMS = [Findings(name) for name in CONFIG["claims"] if name != "which_bound" and getattr(atlas, name).proved]
