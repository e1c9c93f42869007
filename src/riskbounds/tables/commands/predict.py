"""Apply a saved model to a file, and write the predictions as CSV."""

import sys
from argparse import Namespace
from functools import partial

import numpy as np
import pandas as pd

from riskbounds.support.spreadsheet import guarded
from riskbounds.tables.cells import refuse_formulas
from riskbounds.tables.classifier import release_0_1
from riskbounds.tables.classifier.new_rows import encode_new
from riskbounds.tables.classifier.saved import SavedModel
from riskbounds.tables.commands.terminal import as_flags, progress, say
from riskbounds.tables.layout import Layout
from riskbounds.tables.names import all_numbered, match, numbered, tidy
from riskbounds.tables.sheet import read


def run(given: Namespace, layout: Layout) -> None:
    model, version = SavedModel.load(given.model / "model.json" if given.model.is_dir() else given.model)
    encoding, sources = model.encoding, model.encoding.sources
    used = {sources[int(feature)] for feature, _, _ in model.tree if feature >= 0}
    with progress() as step:
        step(f"reading {given.file}")
        reader = partial(read, given.file, names=encoding.names)
        sheet = reader(layout)
        remarks = sheet.notes
        if version == 1 and release_0_1.has_second_header(remarks):  # which got a prediction too
            sheet = reader(layout.model_copy(update={"header": True}))
        step("predicting")
        placed, notes = _placed(sheet.frame, model)
        frame, present = placed, match(encoding.kept, list(placed.columns))
        if version == 1:
            frame, encoding = release_0_1.as_it_read(frame, encoding)
        else:
            refuse_formulas(frame[[present[name] for name in present if name in used]])
        if not all_numbered(encoding.names):  # a column that no rule asks about may be absent
            frame = frame.reindex(columns=[*frame.columns, *sorted(set(sources) - used - set(present))])
        encoding, X, problems = encode_new(encoding, frame, sheet.layout, unused=set(sources) - used)
        labels = np.array(model.classes, dtype=object)[model.predict(X)]
        notes = [*sheet.notes, *notes, *encoding.notes, *(one.note for one in problems if one.column in used)]
        if version == 1:
            notes += release_0_1.misreadings(placed, encoding, remarks, problems)
    if not given.with_rows and (np.diff(frame.index) > 1).any():
        notes.append(f"There are {len(frame):,} predictions, and none for a blank or skipped line; see --with-rows.")
    say(map(as_flags, notes), sys.stderr)
    table = sheet.frame if given.with_rows else pd.DataFrame(index=sheet.frame.index)
    names = tidy([*table.columns, "prediction"])
    table = table.assign(**{names[-1]: labels})
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].astype(object).map(guarded)
    table.to_csv(sys.stdout, index=False, header=list(map(guarded, names)), lineterminator="\n")


def _placed(frame: pd.DataFrame, model: SavedModel) -> tuple[pd.DataFrame, list[str]]:
    """If the model's file had no header, columns count by position. A file that is one short lacks the target."""
    names, notes = list(model.encoding.names), []
    if all_numbered(names) and not set(names) & set(frame.columns):
        frame = frame.set_axis(numbered(frame.shape[1]), axis=1)
        notes.append("The model's file had no header, so the columns count by position.")
    if all_numbered(names) and list(frame.columns) == numbered(len(names)):
        frame = frame.set_axis(names, axis=1)
        notes.append(f"The file is taken to be like the model's, without the target, {model.target}.")
    return frame, notes
