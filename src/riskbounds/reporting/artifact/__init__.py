"""The archive for a referee, and the check that its results can be computed again."""

CHECKSUMS, CONFIG = "SHA256SUMS", "config/artifact.yaml"
CHECKER = "recheck.py"
"""The checker of proof files, which the archive has at its root as well as among its sources."""
FORMAT_VERSION = 4
"""Of the archive. Its tables state their own."""
