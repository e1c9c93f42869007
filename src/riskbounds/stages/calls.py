"""What the scripts that call a public function share: its arguments from plain data, and its rows."""

from collections.abc import Callable, Iterable
from typing import Any

from riskbounds.stages.storage import laws
from riskbounds.stages.storage.models import load_family, load_function
from riskbounds.support.files import Failure

Row = dict[str, Any]
Rows = Iterable[Row]


def rows_of_calls(rows_of_call: Callable[..., Rows], calls: list[dict[str, Any]]) -> list[Row]:
    """``rows_of_call`` gets the arguments of each call, with its law, its family and its ``where`` rebuilt."""
    rows = []
    for call in calls:
        population, family = call["population"], load_family(call["family"])
        name = population and population["name"]
        setting = {"population": name, "family": str(family), "realizable": call.get("realizable", False)}
        given = call | {"population": population and _rebuilt(population)}
        given["family"] = family if call["family"]["name"] else None
        if "where" in call:
            given["where"] = load_function(*call["where"])
        setting["label"] = given.pop("label")
        try:
            rows += [setting | row for row in rows_of_call(**given)]
        except (ValueError, ArithmeticError) as error:
            what = call["claim"][1] if "claim" in call else call.get("curve") or ", ".join(call["quantities"])
            raise Failure(f"{what}, for {family}{f' on {name}' if name else ''}: {error}") from None
    return rows


def _rebuilt(population: dict[str, Any]) -> Any:
    """A law, or the mapping that stands for free values."""
    if "free_values" in population:
        return population["free_values"]
    law = laws.load(population["law"])
    law.name = population["name"]
    law.is_private = population["private"]
    return law
