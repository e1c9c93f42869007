"""Keep ``results/<stage>/`` a copy of the cache's files for the present config.

Snakemake deletes a job's outputs before it runs the job. These copies are no job's declared outputs, and are
made only when the whole target is computed, so a failed run leaves them as they were. An empty marker file
stands for them in the workflow.
"""

import filecmp
import re
import shutil
from contextlib import suppress
from pathlib import Path

from riskbounds.stages import store
from riskbounds.stages.files import replacing

_OURS = re.compile(r"(.+\.)?n\d+\.r\d+-\d+\.parquet")

Copies = dict[str, str]
"""From each stable path to its file in the cache."""


def run(output: str, copies: Copies, after: object) -> None:
    """``after`` lists the jobs that wrote the files, and serves only to wait for them."""
    outdated = _outdated(copies)
    for stable, cached in outdated.items():
        if cached.endswith(".parquet"):
            store.read(cached, _stage(stable), ["replicate"])  # a damaged file must not replace a sound one
    for stable, cached in outdated.items():
        with replacing(stable) as draft:
            shutil.copy2(cached, draft)
    for path in _left_over(copies):
        path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()
    with replacing(output) as draft:
        draft.touch()


def is_current(copies: Copies) -> bool:
    return not _outdated(copies) and not _left_over(copies)


def _stage(stable: str) -> str:
    return stable.split("/")[1]


def _outdated(copies: Copies) -> Copies:
    return {
        stable: cached
        for stable, cached in copies.items()
        if not (Path(stable).is_file() and Path(cached).is_file() and filecmp.cmp(stable, cached))
    }


def _left_over(copies: Copies) -> list[Path]:
    """Tables that another config put into the same folders. The cache still has them."""
    found = (path for stage in set(map(_stage, copies)) for path in Path("results", stage).glob("*/*.parquet"))
    return [path for path in found if _OURS.fullmatch(path.name) and path.as_posix() not in copies]
