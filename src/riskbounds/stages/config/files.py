"""Read config files strictly, and lay a study's over the defaults."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from riskbounds.support.files import BadFile

_NOT_INHERITED: dict[str, Any] = {"experiments": [], "claims": [], "checks": {}, "hunts": []}
_NOT_INHERITED |= {"proofs": [], "quantities": []}
_LISTS_ABOUT_CLAIMS = ("hunts", "proofs", "quantities")
_DISPLACED = {"pieces": ["breaks"], "breaks": ["pieces"], "eta": ["breaks", "pieces", "noise", "labels"]}
_DISPLACED |= {"path": ["dataset"], "dataset": ["path"]}
"""The keys of a built-in population that cannot stand beside a key of the study's."""


def read(path: str | Path) -> dict[str, Any]:
    """Raises ``BadFile`` with the cause and its line. A file of comments is an empty config."""
    try:
        found = _parsed(Path(path).read_text(encoding="utf-8"))
    except (OSError, UnicodeError) as error:
        raise BadFile(f"cannot read {path}: {getattr(error, 'strerror', None) or 'it is not text in UTF-8'}") from None
    except yaml.MarkedYAMLError as error:
        cause = "a tab cannot indent; use spaces" if "'\\t'" in str(error.problem) else error.problem
        raise BadFile(f"{path}, line {error.problem_mark.line + 1}: {cause}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise BadFile(f"{path}: {' '.join(str(error).split())}") from None
    if not isinstance(found, dict | None):
        raise BadFile(f"{path}, line 1: a config is a mapping of keys to values")
    return found or {}


def _parsed(text: str) -> object:
    """As ``yaml.safe_load``, with a check between its two steps."""
    loader = yaml.SafeLoader(text)
    root = loader.get_single_node()
    if root is None:
        return None
    _check(root, [], set())
    return loader.construct_document(root)


def _check(node: Any, around: list[Any], checked: set[Any]) -> None:
    """YAML's own reader keeps the last of two equal keys in silence, and lets a value hold itself."""
    if node in around:
        raise yaml.MarkedYAMLError(problem="this value holds itself", problem_mark=node.start_mark)
    if node in checked or isinstance(node, yaml.ScalarNode):
        return
    checked.add(node)
    lines: dict[str, int] = {}
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ((None, one) for one in node.value):
        if isinstance(key, yaml.ScalarNode) and key.value != "<<":
            if key.value in lines:
                problem = f"the key {key.value} is repeated; it stands in line {lines[key.value]} too"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            lines[key.value] = key.start_mark.line + 1
        _check(value, [*around, node], checked)


def merged(below: Any, above: Any) -> Any:
    """Mappings are merged, and anything else is replaced."""
    if not (isinstance(below, Mapping) and isinstance(above, Mapping)):
        return above
    return {**below, **{key: merged(below.get(key), value) for key, value in above.items()}}


def over_defaults(
    defaults: dict[str, Any], study: Mapping[str, Any], layers: Sequence[Mapping[str, Any]] = ()
) -> tuple[dict[str, Any], list[str]]:
    """The whole config, and a note for each population with a kind that takes keys from a built-in one.

    ``layers`` has the parts from which the study was merged, in their order, if there are several.
    """
    inherits = str(study.get("inherit")).lower() not in ("false", "f", "no", "n", "off", "0")  # pydantic's spellings
    below = dict(defaults) if inherits else defaults | _NOT_INHERITED
    below["populations"], notes = dict(defaults["populations"]), []
    for name, law in _mapping(study, "populations").items():
        if name in below["populations"] and isinstance(law, Mapping):
            inherited = below["populations"][name] = _inherited_keys(below["populations"][name], law, inherits)
            if inherited and "kind" in law:
                keys = ", ".join(f"{key} = {value}" for key, value in inherited.items())
                notes.append(
                    f"Note: populations.{name} inherits {keys} from the built-in population of that name. "
                    "Rename it, or set inherit: false, to start from nothing."
                )
    checked = [claim for claim, checks in _mapping(study, "checks").items() if checks]
    below["claims"] = list(dict.fromkeys([*below["claims"], *checked]))
    config = merged(below, study)
    config["only_for_claims"] = _only_for_claims(layers or [study])
    return config, notes


def _mapping(study: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    """Anything else is refused later, by the schema."""
    value = study.get(key)
    return value if isinstance(value, Mapping) else {}


def _inherited_keys(built_in: dict[str, Any], law: Mapping[str, Any], inherits: bool) -> dict[str, Any]:
    """What a population of the study takes from the built-in one of its name. Without a kind, it only changes that."""
    if "kind" in law and (law["kind"] != built_in["kind"] or not inherits):
        return {}
    displaced = set(law)
    if built_in["kind"] in ("line", "table"):
        displaced.update(other for key, value in law.items() if value is not None for other in _DISPLACED.get(key, ()))
    return {key: value for key, value in built_in.items() if key not in displaced}


def _only_for_claims(layers: Sequence[Mapping[str, Any]]) -> Any:
    """``claims`` selects from the lists of the layers below it. A list that comes with it, or later, runs whole."""
    selected: Any = list(_LISTS_ABOUT_CLAIMS)
    whole: set[str] = set()
    for layer in layers:
        if "claims" in layer:
            selected, whole = list(_LISTS_ABOUT_CLAIMS), set()
        whole.update(layer)
        if "only_for_claims" in layer:
            selected, whole = layer["only_for_claims"], set()
    return [key for key in selected if str(key) not in whole] if isinstance(selected, list) else selected
