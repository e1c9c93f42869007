"""From a user's table to a model: what the estimator and the commands ``select`` and ``predict`` share."""
