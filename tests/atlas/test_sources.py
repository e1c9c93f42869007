"""The pages of the sources and the misprints cover the claims."""

import re

from riskbounds import atlas

from project import ROOT

CLAIMS = [getattr(atlas, name) for name in atlas.__all__]


def opened_by_work():
    text = (ROOT / "docs/atlas/sources.md").read_text()
    return dict(re.findall(r"^\| \[(.+?)\]\(https://[^\s()]+\) \| .+ \| (.+) \|$", text, flags=re.MULTILINE))


def test_every_work_that_a_claim_names_has_a_link():
    works = sorted(opened_by_work(), key=len, reverse=True)
    for claim in CLAIMS:
        unlinked = re.sub("|".join(map(re.escape, works)), "", claim.source)
        assert not re.search(r"\b(19|20)\d\d\b", unlinked), claim.source


def test_a_claim_says_not_opened_only_of_a_work_that_was_not():
    unopened = [work for work, edition in opened_by_work().items() if edition == "No"]
    for claim in CLAIMS:
        if "not opened" in claim.source:
            assert any(work in claim.source for work in unopened), claim.source


def test_each_printed_version_stands_in_one_row_that_names_its_text():
    text = (ROOT / "docs/atlas/misprints.md").read_text()
    rows = [line for line in text.splitlines() if line.endswith("` |")]
    versions = [(claim, name) for claim in CLAIMS for name in claim.errata]
    assert (len(rows), len(versions)) == (10, 12), "the page says ten slips and twelve versions"
    for claim, name in versions:
        (row,) = [row for row in rows if f"`{claim.name}`, `{name}`" in row]
        first_work = re.match(r".*?\d{4}", claim.errata[name].source)[0]
        assert row.split(" | ")[1].startswith(first_work)
