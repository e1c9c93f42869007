"""Refuse an artifact whose extensions read a file that the config neither ships nor withholds."""

from collections.abc import Iterable
from pathlib import Path

from riskbounds.support.files import Failure
from riskbounds.support.tracking.dependencies import Dependency, Use

_MOST_NAMED = 5


def refuse_undeclared(dependencies: Iterable[Dependency], declared: Iterable[str]) -> None:
    """Raise ``Failure`` if the extensions have read a file other than the ``declared`` ones."""
    known = {Path(path).resolve() for path in declared}
    undeclared: dict[Path, Path] = {}
    for dependency in sorted(dependencies):
        if dependency.use == Use.MENTION:
            continue
        files = [path for path in dependency.paths() if path.is_file()]
        missing = [file for file in files if file.resolve() not in known]
        # Code that lists a folder may want only some of its files, and those that it opens count for themselves.
        if dependency.use != Use.NAMES or missing == files:
            for file in missing:
                undeclared.setdefault(file.resolve(), file)
    if undeclared:
        names = [str(file) for file in undeclared.values()]
        shown = ", ".join(names[:_MOST_NAMED])
        if len(names) > _MOST_NAMED:
            shown += f" and {len(names) - _MOST_NAMED:,} more"
        raise Failure(
            f"an extension reads {shown}, which the artifact would lack. "
            "List each file or its folder under depends_on to ship it, or under withhold to keep it back."
        )
