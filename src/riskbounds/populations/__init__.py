"""Laws of (X, Y) that can be sampled, and whose risks are finite sums."""
