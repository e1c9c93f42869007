"""A claim is a formula: nodes, the handles that build them, and the evaluators that work them out on one law."""
