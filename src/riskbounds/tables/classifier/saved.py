"""The saved model: a JSON file with a decision tree and the encoding of the columns. Reading it runs no code."""

import hashlib
import json
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import FiniteFloat, ValidationError, model_validator

from riskbounds.families.tree_functions import DecisionTrees
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.files import BadFile
from riskbounds.support.options import refusal
from riskbounds.tables.columns import Saved
from riskbounds.tables.encoding import Encoding

FORMAT, FORMAT_VERSION = "riskbounds model", 4


class SavedModel(Saved):
    target: str
    classes: tuple[str, str]
    rules: tuple[str, ...]
    """For the reader of the file, as is the summary. Predictions come from the tree."""
    summary: dict[str, Any]
    tree: tuple[tuple[int, FiniteFloat, int], ...]
    encoding: Encoding

    @model_validator(mode="after")
    def _is_a_tree(self) -> Self:
        """The compiled routing trusts every number."""
        features, waiting = len(self.encoding.features), [0]
        for row, (feature, value, offset) in enumerate(self.tree):
            sound = (feature, offset) == (-1, 0) and value in (0, 1) if feature < 0 else feature < features
            if not (sound and waiting and waiting.pop() == row):
                raise ValueError(f"node {row} of the tree is not where or what it should be")
            waiting += [row + offset, row + 1] * (feature >= 0)
        if waiting:
            raise ValueError("the tree lacks a node")
        return self

    def predict(self, X: Floats) -> Ints:
        return DecisionTrees([np.array(self.tree, dtype=np.float64)]).predict(X, 1)

    def encoded(self) -> bytes:
        content = self.model_dump(mode="json")
        head = {"format": FORMAT, "format_version": FORMAT_VERSION, "sha256": _digest(content)}
        return json.dumps(head | content, indent=1, ensure_ascii=False).encode() + b"\n"

    @classmethod
    def load(cls, path: Path) -> tuple[Self, int]:
        """Also gives the format's version.

        A column has ``missing`` and ``lenient`` from 2, ``unit`` from 3, and its calendar from 4.
        """
        try:
            content = json.loads(path.read_bytes())
        except OSError as error:
            raise BadFile(f"cannot read the model {path}: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise BadFile(f"{path} is damaged, or is not a model: it is not valid JSON ({error})") from None
        if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
            raise BadFile(f"{path} is not a model that riskbounds select saved")
        if (version := content.pop("format_version", None)) not in range(1, FORMAT_VERSION + 1):
            newer = isinstance(version, int) and version > FORMAT_VERSION
            cause = "is from a newer release; upgrade riskbounds" if newer else "is damaged"
            raise BadFile(
                f"{path} {cause}. It has format version {version!r}, and this one reads 1 to {FORMAT_VERSION}"
            )
        if content.pop("sha256", None) != _digest(content):
            raise BadFile(f"{path} is damaged or was edited: its content does not match its checksum")
        try:
            return cls.model_validate(content), version
        except ValidationError as error:
            raise BadFile(f"{path} is damaged: {refusal(error)}") from None


def _digest(content: object) -> str:
    """Of the content and not of the bytes, so that other line ends or indentation do no harm."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
