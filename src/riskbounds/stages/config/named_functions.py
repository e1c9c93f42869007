"""The functions that ``quantities`` can name without an extension."""

from collections.abc import Callable
from typing import Any

from riskbounds.atlas import confidence_bounds
from riskbounds.lecture import quantities
from riskbounds.stages import price

Named = dict[str, Callable[..., Any]]


def _by_name(*functions: Callable[..., Any]) -> Named:
    return {function.__name__: function for function in functions}


QUANTITIES = _by_name(
    quantities.mean_risk,
    quantities.mean_estimation_error,
    quantities.mean_deviation,
    quantities.mean_rademacher,
    quantities.estimation_bound,
    quantities.estimation_tail,
    quantities.pac_sample_size,
    price.price_of_theorem_penalty,
    price.price_of_rademacher_penalty,
    confidence_bounds.miss_of_hoeffding,
    confidence_bounds.miss_of_kl,
    confidence_bounds.miss_of_empirical_bernstein,
    confidence_bounds.miss_of_anderson,
    confidence_bounds.miss_of_betting,
    confidence_bounds.miss_of_gaffke,
    confidence_bounds.width_of_hoeffding,
    confidence_bounds.width_of_kl,
    confidence_bounds.width_of_empirical_bernstein,
    confidence_bounds.width_of_anderson,
    confidence_bounds.width_of_betting,
    confidence_bounds.width_of_gaffke,
)
ACTION_LOSSES = _by_name(quantities.misses_by_epsilon, price.price_of_action)
