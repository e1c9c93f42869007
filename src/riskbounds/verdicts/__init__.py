"""From an inequality to a verdict whose probability of error is controlled."""

VERDICTS = ("holds", "unresolved", "vacuous", "violated")

UNNAMED = "Left side"
"""What a claim's left side is called, if the claim does not say."""
CHANCE = 0.1
"""Every grid passes this bound, however few the replicates. Widths and rates are compared there."""
