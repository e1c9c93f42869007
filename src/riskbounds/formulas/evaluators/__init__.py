"""Each evaluator gives a formula one meaning, by one rule for each kind of node. The caller picks it."""
