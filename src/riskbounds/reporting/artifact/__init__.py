"""The archive for a referee, and the check that its results can be computed again."""

CHECKSUMS, CONFIG = "SHA256SUMS", "config/artifact.yaml"
FORMAT_VERSION = 4
"""Of the archive. Its tables state their own."""
