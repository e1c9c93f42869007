"""Write the tables of docs/atlas.md from the claims and the reference results: ``python tests/atlas_page.py``."""

import re
from collections import defaultdict

import riskbounds as rb
from riskbounds import atlas
from riskbounds.reporting.report.atlas import first_sizes
from riskbounds.reporting.report.proofs import sizes
from riskbounds.reporting.words import number, values

from atlas_study import CONFIG, HUNTS, reference
from project import ROOT

PAGE = ROOT / "docs/atlas.md"
TOPICS = {
    "One classifier": ["one_function"],
    "Finite classes": ["finite_classes"],
    "Counting, and VC bounds": ["counting", "vc_bounds"],
    "Rademacher averages, and the supremum": ["rademacher_averages", "supremum", "localisation"],
    "Compression": ["sample_compression"],
    "Best constants": ["sharp_constants"],
    "Bounded variables": ["bounded_variables"],
    "The empirical law": ["multinomial"],
    "Missing mass": ["missing_mass"],
    "PAC-Bayes, and majority votes": ["pac_bayes", "pac_bayes_losses"],
    "Information": ["information"],
    "Stability": ["stability"],
    "Aggregation and fast rates": ["aggregation"],
    "Several classes, and abstention": ["abstention"],
    "Conformal prediction": ["conformal"],
    "Shift": ["shift"],
    "Lower bounds": ["lower_bounds", "indistinguishable"],
}
_HEADER = ["Statement", "Source", "Constant", "Not refuted", "Proved", "Best constant there"]


def records(table):
    return table.astype(object).where(table.notna(), None).to_dict("records")


def claims_in(modules):
    claims = [getattr(atlas, name) for name in CONFIG["claims"]]
    return [claim for module in modules for claim in claims if claim.function.__module__.endswith(f".{module}")]


def table(header, lines):
    def shown(x):
        return number(x, 4) if isinstance(x, float) else f"{x:,}" if isinstance(x, int) else x or ""

    return "\n".join(f"| {' | '.join(map(shown, line))} |" for line in [header, ["---"] * len(header), *lines])


class Page:
    def __init__(self):
        self.verdicts, self.proofs = reference("verdicts"), records(reference("proofs"))
        self.hunts = {row["name"]: row for row in records(reference("hunts"))}
        self.spaces = {scope: f"S{j}" for j, scope in enumerate(dict.fromkeys(row["scope"] for row in self.proofs), 1)}

    def sound(self):
        """The statements that hold somewhere, are violated nowhere and have a refuted control."""

        def having(variant, verdict):
            return set(self.verdicts.query("variant == @variant and verdict == @verdict")["claim"])

        found = (having("theorem", "holds") & having("control", "violated")) - having("theorem", "violated")
        found -= {row["claim"] for row in self.hunts.values() if row["counterexample"] and not row["as_printed"]}
        return found & {claim.name for modules in TOPICS.values() for claim in claims_in(modules)}

    def proved(self):
        """The same, if they are proved on a space where they are not vacuous."""
        rows = (row for row in self.proofs if row["variant"] == "theorem" and not row["vacuous"])
        return self.sound() & {row["claim"] for row in rows if row["verdict"] == "proved"}

    def misprints(self):
        return set(self.verdicts.query("variant == 'as_printed' and verdict == 'violated'")["twin"])

    def summary(self):
        return (
            f"Of its {sum(len(claims_in(modules)) for modules in TOPICS.values())} statements, {len(self.sound())} "
            f"hold in some cell, are violated in none, and have a control that is refuted. {len(self.proved())} are "
            f"proved for all laws on a small space where they are not vacuous. {len(self.misprints())} versions are "
            "[false as printed](#misprints)."
        )

    def statements(self):
        return "\n\n".join(f"### {topic}\n\n{self._table(modules)}" for topic, modules in TOPICS.items())

    def questions(self):
        return self._table(["open_questions"])

    def list_of_spaces(self):
        families = (one["family"] for one in CONFIG["proofs"] if isinstance(one.get("family"), dict))
        options = [{key: x for key, x in one.items() if key != "name"} for one in families if one["name"] == "finite"]
        finite = {str(rb.family("finite", **one)): ", ".join(f"{key}: {one[key]}" for key in one) for one in options}

        def line(scope):
            laws, _, family = scope.partition(", for ")
            return [self.spaces[scope], laws.replace("all", "All", 1), family and f"`{finite.get(family, family)}`"]

        return table(["Space", "Laws", "Class"], map(line, self.spaces))

    def bounds(self):
        rows = records(self.verdicts.query("claim == 'which_bound'"))
        lines = first_sizes([row | {"setting": row["population"]} for row in rows])
        header = ["Population", "Bound", "Below 1 from n", "Below ½ from n", "At n = 10,000"]
        return table(header, [[f"`{setting}`", f"`{name}`", *rest] for setting, name, *rest in lines])

    def _table(self, modules):
        return table(_HEADER, map(self._line, claims_in(modules)))

    def _line(self, claim):
        hunt, proofs = self.hunts[claim.name], [row for row in self.proofs if row["claim"] == claim.name]
        formulas = "".join(f"<br>$`{one}`$".replace("|", r"\vert ") for one in (claim.statement, *claim.also))
        constant, sharp = f"{hunt['constant']} = {number(hunt['start'], 4)}", HUNTS[claim.name].get("sharp")
        if sharp:
            constant += ", sharp" if number(sharp, 4) == number(hunt["start"], 4) else f"; {number(sharp, 4)} is sharp"
        name = f"`{claim.name}`" + f" ({claim.on})" * (claim.on not in (None, "classification"))
        not_refuted = self._not_refuted(hunt, proofs)
        return [name + formulas, claim.source, constant, not_refuted, self._proved(proofs), self._bracket(proofs)]

    def _not_refuted(self, hunt, proofs):
        """The hunt's value, unless a search over all laws has refuted one that is nearer to the stated constant."""
        twins = (
            row["twin"].split(" = ") for row in proofs if row["variant"] == "control" and row["verdict"] == "refuted"
        )
        refuted = [float(value) for name, value in twins if name == hunt["constant"]]
        return min([hunt["value"], *refuted], key=lambda value: abs(value - hunt["start"]))

    def _proved(self, proofs):
        groups = defaultdict(list)
        for row in (row for row in proofs if row["variant"] == "theorem" and row["verdict"] == "proved"):
            groups[row["scope"], row["parameters"], row["vacuous"]].append(row)
        return "<br>".join(
            ", ".join(filter(None, [f"{self.spaces[scope]}: n = {sizes(rows)}", values(at), "vacuous" * vacuous]))
            for (scope, at, vacuous), rows in groups.items()
        )

    def _bracket(self, proofs):
        """Between a value that is refuted and the nearest that is proved, on the same laws at the same values."""

        def place(row):
            constant = row["twin"].partition(" = ")[0]
            free = [value for value in row["parameters"].split(", ") if value and value.partition(" = ")[0] != constant]
            return row["scope"], row["n"], free

        found = []
        for refuted in (row for row in proofs if row["variant"] == "control" and row["verdict"] == "refuted"):
            name, value = refuted["twin"].split(" = ")
            stated = getattr(atlas, refuted["claim"]).parameters[name].default
            alike = (row["twin"] for row in proofs if row["verdict"] == "proved" and place(row) == place(refuted))
            ends = [float(twin.split(" = ")[1]) if twin else stated for twin in alike if not twin or name in twin]
            if ends:
                low, high = sorted([float(value), min(ends, key=lambda end: abs(end - float(value)))])
                where = f"{self.spaces[refuted['scope']]} at n = {refuted['n']:,}"
                found.append(f"{number(low, 4)} ≤ {name} ≤ {number(high, 4)} on {where}")
        return "<br>".join(found)


def written(text):
    """Each part between <!-- NAME --> and <!-- end --> is what the method of that name gives."""
    page = Page()

    def part(match):
        return f"<!-- {match[1]} -->\n\n{getattr(page, match[1])()}\n\n<!-- end -->"

    return re.sub(r"<!-- (\w+) -->.*?<!-- end -->", part, text, flags=re.DOTALL)


if __name__ == "__main__":
    PAGE.write_text(written(PAGE.read_text()))
