"""From an inequality to a verdict whose probability of error is controlled."""

VERDICTS = ("holds", "unresolved", "vacuous", "violated")
