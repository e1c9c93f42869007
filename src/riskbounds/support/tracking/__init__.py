"""Find the files that a user's code reads, since a checksum or a fingerprint of the code does not cover them."""
