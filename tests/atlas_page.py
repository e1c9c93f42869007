"""Write the generated parts of the atlas's pages from its claims and reference results: ``python tests/atlas_page.py``.

Each part between <!-- NAME --> and <!-- end --> is what the function of that name gives.
"""

import inspect
import re
from collections import defaultdict
from functools import cache, partial
from math import inf

import riskbounds as rb
from riskbounds.reporting.report.atlas import first_sizes
from riskbounds.reporting.report.lecture import title
from riskbounds.reporting.report.proofs import sizes
from riskbounds.reporting.words import listed, number, values

import atlas_bounds_page
from atlas_findings import CLOSE, QUESTIONS, THEOREMS, constant_of, rows_of
from atlas_study import CONFIG
from project import ROOT

FOLDER = ROOT / "docs/atlas"
PAGES = [ROOT / "docs/atlas.md", *sorted(FOLDER.glob("*.md"))]
TOPICS = {
    "means": ["bounded_variables", "one_function", "binomial_reaches_mean", "kl_moment"],
    "empirical-law": ["multinomial", "dkw", "missing_mass"],
    "conformal": ["conformal", "shift"],
    "classes": ["finite_classes", "counting", "vc_bounds", "sample_compression", "abstention"],
    "rademacher": ["rademacher_averages", "vc_rademacher", "supremum", "localisation"],
    "pac-bayes": ["pac_bayes", "pac_bayes_losses"],
    "learners": ["information", "stability", "aggregation"],
    "lower-bounds": ["indistinguishable", "lower_bounds", "minimax_excess"],
    "open-questions": ["open_questions"],
}
"""For each page, the modules whose statements it has, and single statements of other modules."""


def on_page(topic):
    def belongs(findings, entry):
        return entry in (findings.name, findings.claim.function.__module__.rpartition(".")[2])

    return [findings for entry in TOPICS[topic] for findings in THEOREMS + QUESTIONS if belongs(findings, entry)]


def table(header, lines):
    def shown(x):
        return number(x, 4) if isinstance(x, float) else f"{x:,}" if isinstance(x, int) else x or ""

    return "\n".join(f"| {' | '.join(map(shown, line))} |" for line in [header, ["---"] * len(header), *lines])


# The front page


def count(test, statements=THEOREMS):
    return sum(bool(test(findings)) for findings in statements)


def topics():
    def line(topic):
        heading = (FOLDER / f"{topic}.md").read_text().splitlines()[0].removeprefix("# ")
        statements = on_page(topic)
        proved, close = count(lambda one: one.proofs, statements), count(lambda one: one.is_close, statements)
        return [f"[{heading}](atlas/{topic}.md)", len(statements), proved, close]

    return table(
        ["Topic", "Statements", "Proved on a small space", f"With a slack of at most {CLOSE}"], map(line, TOPICS)
    )


def summary():
    proved, close = count(lambda one: one.proofs), count(lambda one: one.is_close)
    from_memory = count(lambda one: one.claim.source.startswith("After "))
    unopened = count(lambda one: "not opened" in one.claim.source)
    return "\n".join(
        [
            f"There are {len(THEOREMS)} theorems and {len(QUESTIONS)} open questions. Of the theorems:",
            "",
            f"- **{count(lambda one: one.is_sound)}** hold on some law, are violated on none that was tried, and "
            "have a control that is refuted.",
            f"- **{proved}** have a rechecked proof for all laws on a small space, where they are not vacuous. "
            f"Each of the other {len(THEOREMS) - proved} comes with the reason why it has none.",
            f"- **{close}** of those proofs have a slack of at most {CLOSE}. The other {proved - close} show little, "
            f"and {count(lambda one: one.proofs and (one.slack or inf) > 1e12)} of them have a slack above 10¹², or "
            "none that could be found.",
            f"- **{count(lambda one: one.is_close_beyond_a_coin)}** have such a close proof on three outcomes or more, "
            "at some n above 5.",
            f"- **{count(lambda one: one.has_wide_range)}** are proved for every value of a free variable, such as δ, "
            "in a range whose ends differ at least fivefold, and at both ends of which they say something.",
            f"- **{count(lambda one: one.has_free_values)}** are proved for all laws on any two values in [0, 1].",
            f"- **{unopened}** come from a [source](atlas/sources.md) that we did not open. We compared "
            f"{unopened - from_memory} of those with a text that quotes them, and {from_memory} are from memory.",
            f"- **{count(lambda one: one.claim.source == 'Proved in the manual')}** are our own, and are proved "
            "on their pages. The wording of one open question is ours too.",
        ]
    )


def risk_bounds():
    rows = [row | {"setting": row["population"]} for row in rows_of("verdicts") if row["claim"] == "which_bound"]
    header = ["Population", "Bound", "Below 1 from n", "Below ½ from n", "At n = 10,000"]
    return table(header, [[f"`{setting}`", f"`{name}`", *rest] for setting, name, *rest in first_sizes(rows)])


# The page of a topic


def overview(topic):
    def line(findings):
        name = f"[{title(findings.name)}](#{findings.name})"
        if not findings.proofs:
            return [name, "No proof", "", ""]
        closest = min(findings.proofs, key=lambda row: (row["slack"] or inf, -row["outcomes"]))
        reach = f"{counted(closest['outcomes'], 'outcome')}, n = {closest['n']:,}"
        also = ["a range"] * findings.has_wide_range + ["any two values"] * findings.has_free_values
        return [name, reach, slack_of(closest), listed(also).capitalize()]

    return table(["Statement", "Closest proof", "Its slack", "Its proofs cover"], map(line, on_page(topic)))


def statements(topic):
    return "\n\n".join(map(entry, on_page(topic)))


def entry(findings):
    claim = findings.claim
    opening = " ".join(inspect.getdoc(claim.function).split())
    formulas = [f"```math\n{formula}\n```" for formula in (claim.statement, *claim.also)]
    points = [f"**Source.** {linked(claim.source)}.", constant(findings), *proofs(findings), *best_constants(findings)]
    return "\n\n".join([f"### {claim.name}", opening, *formulas, "\n".join(f"- {point}" for point in points)])


@cache
def links():
    """By the words with which the claims name each work."""
    return dict(re.findall(r"^\| \[(.+?)\]\((\S+)\)", (FOLDER / "sources.md").read_text(), flags=re.MULTILINE))


def linked(source):
    if source == "Proved in the manual":
        return "It is our own, and is [proved below](#our-own-proofs)"
    works = "|".join(map(re.escape, sorted(links(), key=len, reverse=True)))
    text, found = re.subn(works, lambda work: f"[{work[0]}]({links()[work[0]]})", source)
    assert found, f"docs/atlas/sources.md has no work of {source!r}"
    return text


def constant(findings):
    name, stated = findings.hunt["constant"], findings.hunt["start"]
    words = f"**Constant.** `{name}` is {number(stated, 4)}"
    if findings.sharp_value and number(findings.sharp_value, 4) == number(stated, 4):
        words += ", which is known to be sharp"
    elif findings.sharp_value:
        words += f", and {number(findings.sharp_value, 4)} is known to be sharp"
    refuted = findings.nearest_refuted
    words += ". On the laws of its example, it" if findings.claim.example else ". Counterexamples show that it"
    if refuted < stated:
        words += f" must be at least {number(refuted, 4, 'down')}."
    else:
        words += f" can be at most {number(refuted, 4, 'up')}."
    controls = [", ".join(f"`{key}` = {value}" for key, value in control.items()) for control in findings.controls]
    return f"{words} {'The control is' if len(controls) == 1 else 'The controls are'} {listed(controls)}."


def proofs(findings):
    groups = defaultdict(list)
    for row in findings.proofs:
        groups[row["scope"], row["parameters"]].append(row)
    for rows in groups.values():
        closest = min(rows, key=lambda row: row["slack"] or inf)
        told_apart = counted(max(row["outcomes"] for row in rows), "outcome")
        yield f"**Proved** for {place(rows)}. It tells {told_apart} apart. {slack_in_words(closest, len(rows) > 1)}"
    if not findings.proofs:
        words = f"**No proof.** {findings.reason}"
        for row in (row for row in findings.attempts if row["verdict"] == "open"):
            words += f" A search over {place([row])}, stays open. {slack_in_words(row)}"
        yield words


def best_constants(findings):
    """A value that is refuted beside the nearest that is proved, on the same laws at the same values."""
    for refuted in (row for row in findings.attempts if row["verdict"] == "refuted"):
        name, value = constant_of(refuted)
        proved = [
            constant_of(row)[1] if row["twin"] else findings.claim.parameters[name].default
            for row in findings.attempts
            if row["verdict"] == "proved" and row["rechecked"] and place([row]) == place([refuted])
        ]
        words = f"`{name}` = {value:g} is refuted"
        if proved:
            words = f"`{name}` = {min(proved, key=lambda end: abs(end - value)):g} is proved, and {value:g} is refuted"
        yield f"**On one space,** {words}. That is for {place([refuted])}."


def place(rows):
    """The laws, the class, the sizes and the free variables of rows that differ only in n."""
    row = rows[0]
    laws, _, family = row["scope"].partition(", for ")
    changed = row["twin"].partition(" = ")[0]
    free = re.sub(rf"(^|, ){changed} = [^,]+$", "", row["parameters"]) if changed else row["parameters"]
    parts = [laws, family and f"for {classes().get(family, f'`{family}`')}", f"at n = {sizes(rows)}"]
    return ", ".join(filter(None, [*parts, free and f"with {values(free)}"]))


@cache
def classes():
    """The finite classes of the config in words, by the names that the tables give them."""
    in_words = {}
    for family in (one["family"] for one in CONFIG["proofs"] if isinstance(one.get("family"), dict)):
        options = {key: x for key, x in family.items() if key != "name"}
        if family["name"] == "finite":
            kind = "functions" if "functions" in options else "losses"
            loss = f" under the {options['loss']} loss" if "loss" in options else ""
            in_words[str(rb.family("finite", **options))] = f"the {kind} `{options[kind]}`{loss}"
    return in_words


def slack_of(row):
    return number(row["slack"], 3) if row["slack"] else "None found"


def slack_in_words(row, with_size=False):
    if not row["slack"]:
        return "No law was found at which both sides are positive."
    size = f"n = {row['n']:,} and " * with_size
    return f"The slack is {slack_of(row)}, at {size}{values(row['slack_at'])}."


def counted(how_many, noun):
    return f"{how_many} {noun}{'s' * (how_many != 1)}"


def written(page):
    """The text that the page should have."""
    parts = {part.__name__: part for part in (topics, summary, risk_bounds)} | atlas_bounds_page.PARTS
    parts |= {part.__name__: partial(part, page.stem) for part in (overview, statements)}

    def renewed(match):
        return f"<!-- {match[1]} -->\n\n{parts[match[1]]()}\n\n<!-- end -->"

    return re.sub(r"<!-- (\w+) -->.*?<!-- end -->", renewed, page.read_text(), flags=re.DOTALL)


if __name__ == "__main__":
    for one_page in PAGES:
        one_page.write_text(written(one_page))
