"""A learning problem and its samples: all counts, all sequences, independent parts, paths, or replicates."""
