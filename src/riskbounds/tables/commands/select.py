"""From a file to a saved model with a certified error."""

import json
import sys
import tempfile
import warnings
from argparse import Namespace
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from riskbounds.reporting.figures import curve
from riskbounds.selection.certify import guessing_error
from riskbounds.support.files import BadFile, write_bytes
from riskbounds.support.options import Refused
from riskbounds.tables.classifier import wording
from riskbounds.tables.classifier.cautions import cautions
from riskbounds.tables.classifier.learning import Learned, Method, learn
from riskbounds.tables.classifier.saved import SavedModel
from riskbounds.tables.commands.terminal import as_flags, progress, say
from riskbounds.tables.labels import Labels, split_labels
from riskbounds.tables.layout import Layout
from riskbounds.tables.names import find, listed
from riskbounds.tables.sheet import read

MODEL, PICTURE = "model.json", "selection.png"
_MOST_LINES = 40


def run(given: Namespace, layout: Layout) -> None:
    method = Method(**{name: getattr(given, name) for name in Method.model_fields})
    folder, out = given.out or Path(f"{given.file.stem}-model"), sys.stderr if given.json else sys.stdout
    with progress() as step:
        step(f"reading {given.file}")
        sheet = read(given.file, layout, given.target)
        labels = split_labels(sheet.frame, given.target, given.positive, layout.missing)
        frame, ignored = _columns(labels, given.features, given.ignore)
        learned, X, problems = learn(
            frame, labels.y, method, step, layout=sheet.layout, keep=list(frame) if given.features else ()
        )
        step("checking the rows")
        encoding, guessing = learned.encoding, guessing_error(labels.y)
        notes = list(map(as_flags, [*sheet.notes, *labels.notes, *encoding.notes, *(one.note for one in problems)]))
        summary = _summary(labels, learned, method, ignored) | {"warnings": list(cautions(frame, X, labels.y, learned))}
        if (tree := learned.chosen.classifiers.as_tree(learned.chosen.k)) is None:
            raise Refused(["family"], method.family.name, "cannot be saved as rules; use it through SRMClassifier")
        rules = wording.rules(tree, encoding, labels.classes)
        step("saving")
        model = SavedModel(
            target=labels.target,
            classes=labels.classes,
            rules=tuple(rules),
            summary=summary,
            tree=tree.tolist(),
            encoding=encoding,
        )
        moved = _save(folder, model, learned, guessing)

    say([f"{given.file}", *(f"  {line}" for line in _reading(labels, summary, notes)), ""], out)
    if len(rules) > _MOST_LINES:
        rules[_MOST_LINES - 2 : -1] = [f"  … and {len(rules) - _MOST_LINES + 1} more, which {MODEL} lists"]
    say([f"The model of {labels.target} (k = {learned.chosen.k})", *(f"  {line}" for line in rules), ""], out)
    say([*wording.certificate(learned, method.delta, guessing), ""], out)
    say([f"Warning: {warning}" for warning in summary["warnings"]], out)
    say(
        [f"Saved {folder / MODEL} and {folder / PICTURE}.", *[f"The earlier model is now in {moved}."] * bool(moved)],
        out,
    )
    if given.json:
        print(json.dumps(summary | {"model": str(folder / MODEL)}))


def _columns(labels: Labels, features: list[str], ignore: list[str]) -> tuple[pd.DataFrame, dict[str, str]]:
    """The columns to learn from, and the reasons for the others. Positions count as in the file."""

    def named(wanted: list[str], key: str) -> set[str]:
        if labels.target in (found := {find(one, labels.names, key) for one in wanted}):
            raise Refused([key], labels.target, "is the target")
        return found

    ignored = (
        {name: "not among --features" for name in labels.frame if name not in named(features, "features")}
        if features
        else {}
    )
    ignored |= dict.fromkeys(sorted(named(ignore, "ignore")), "named by --ignore")
    return labels.frame.drop(columns=list(ignored)), ignored


def _summary(labels: Labels, learned: Learned, method: Method, ignored: dict[str, str]) -> dict[str, Any]:
    return {
        "rows": len(labels.y),
        "class_counts": labels.counts,
        "features": learned.encoding.kept,
        "dropped": ignored | {name: as_flags(reason) for name, reason in learned.dropped.items()},
        "k": learned.chosen.k,
        "train_error": learned.train_error,
        "risk_bound": learned.chosen.bound,
        "delta": method.delta,
        "certificate": learned.certificate,
        "guessing_error": guessing_error(labels.y),
        "fitted_rows": learned.fitted_rows,
        "certified_rows": learned.certified_rows,
        "certified_errors": learned.chosen.errors,
        "family": str(method.family),
        "rule": str(method.rule),
        "seed": method.seed,
    }


def _reading(labels: Labels, summary: dict[str, Any], notes: list[str]) -> Iterator[str]:
    yield from notes
    counts = ", ".join(f"{name} ({rows:,})" for name, rows in labels.counts.items())
    yield f"{summary['rows']:,} rows. {labels.target}: {counts}."
    yield f"Columns used: {listed(summary['features'], 60)}."
    for reason in dict.fromkeys(summary["dropped"].values()):
        yield f"Dropped ({reason}): {listed((name for name, own in summary['dropped'].items() if own == reason), 60)}."


def _save(folder: Path, model: SavedModel, learned: Learned, guessing: float) -> Path | None:
    """Both files are ready before an earlier, different model moves to a folder of its own, which is returned."""
    chosen, content, moved = learned.chosen, model.encoded(), None
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".") as drafts, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            title = f"{model.target[:40]}: {model.summary['family']}, by {model.summary['rule']}"
            curve.draw(f"{drafts}/{PICTURE}", title, chosen.curves, chosen.k, chosen.bound, guessing)
            write_bytes(Path(drafts, MODEL), content)
            earlier = [folder / name for name in (MODEL, PICTURE) if (folder / name).exists()]
            if earlier and not ((folder / MODEL).is_file() and (folder / MODEL).read_bytes() == content):
                moved = next(path for i in count(1) if not (path := folder / f"earlier-{i}").exists())
                moved.mkdir()
                for path in earlier:
                    path.rename(moved / path.name)
            for name in (MODEL, PICTURE):
                Path(drafts, name).replace(folder / name)
    except OSError as error:
        raise BadFile(f"cannot save the model in {folder}: {error.strerror}; give another folder with --out") from None
    return moved
