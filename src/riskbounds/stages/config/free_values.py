"""A population whose values are a range. It is no law, so only a search over all laws can use it."""

from typing import Any, Literal

from riskbounds.populations.config import parse_population
from riskbounds.support.options import Options
from riskbounds.support.ranges import Range, is_range

ONLY_OVER_ALL_LAWS = "its values are a range, so it is no single law; only `proofs` and `worst` can use it"


class FreeValuesConfig(Options):
    """``rb.prove`` checks the rest, in the rehearsal."""

    kind: Literal["outcomes"]
    y: Range
    test_mass: list[Any] | None = None

    def as_argument(self) -> dict[str, Any]:
        """As ``rb.prove`` and ``rb.worst`` take it."""
        return self.model_dump(exclude_defaults=True)


def parse_population_or_free_values(given: object) -> Any:
    if isinstance(given, dict) and given.get("kind") == "outcomes" and is_range(given.get("y")):
        return FreeValuesConfig.model_validate(given)
    return parse_population(given)
