"""Where the user's own files go in the artifact, so that the extensions find there what they find here.

Extensions go into ``results/inputs/`` with the modules that they import, under names that tell nothing of the user's
folders. But code may look for its data beside itself as well as in the working directory. So in a study with data,
the code and the data within the working directory keep their paths.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from riskbounds.populations.table_config import TableConfig
from riskbounds.reporting.artifact import CHECKER, CHECKSUMS, CONFIG
from riskbounds.stages.config.schema import Config
from riskbounds.stages.planning.code import helper_modules
from riskbounds.support.options import Refused
from riskbounds.support.sources import sources
from riskbounds.support.tracking.dependencies import files_under
from riskbounds.support.tracking.mentions import Mentions
from riskbounds.support.user_files import PATHS

INPUTS = Path("results/inputs")
_MADE_BY_THE_ARTIFACT = ("REFEREE.md", CHECKSUMS, CONFIG, CHECKER)


class UserInputs:
    """A *place* is a path in the archive. ``results/config.yaml`` names the files by their places."""

    def __init__(self, config: Config) -> None:
        self._declared = {"depends_on": config.depends_on, "withhold": config.withhold}
        self._withheld = {file.resolve() for path in config.withhold for file in files_under(path)}
        self._withheld |= _unshared_tables_in_folders(config)
        self._has_data = bool(config.depends_on or config.withhold)
        self._moves: dict[Path, Path] = {}
        """The place of each folder of code that does not keep its path."""
        self.extensions = [self._place_of_code(Path(path).parent, Path(path).name) for path in config.extensions]
        self.files = dict(zip(self.extensions, config.extensions, strict=True))
        """The path of each file, by its place. It includes those that are withheld."""
        self._add_helpers(config.extensions)
        self.code = list(self.files)
        """The places of the extensions and of the modules that they import."""
        for path in (*config.depends_on, *config.withhold):
            for file in files_under(path):
                for place in self._places(file):
                    self.files.setdefault(place, str(file))

    def is_withheld(self, path: str | Path) -> bool:
        """Whether it is under ``withhold``, by this name or by another that links to it."""
        return Path(path).resolve() in self._withheld

    def is_private(self, population: object) -> bool:
        """Whether its outcomes are rows of a file that is not shipped. Those that an extension makes may be so."""
        if isinstance(population, TableConfig):
            return population.path is not None and (not population.share or self.is_withheld(population.path))
        maker = getattr(population, "maker", None)
        return maker is not None and maker.__module__ in PATHS and any(map(self.is_withheld, self.files.values()))

    def config_entries(self) -> dict[str, list[str]]:
        """The keys that name these files, as the archive's config has them."""
        entries = {"extensions": self.extensions}
        for key, paths in self._declared.items():
            entries[key] = list(dict.fromkeys(place for path in paths for place in self._places(Path(path))))
        linked = [place for place, path in self.files.items() if self.is_withheld(path)]
        entries["withhold"] += [
            place for place in linked if not any(map(Path(place).is_relative_to, entries["withhold"]))
        ]
        return entries

    def check(self) -> None:
        """Raise ``Refused`` if the extensions would not find one of the files in an unpacked archive."""
        literals = Mentions(sys.modules[name] for name in PATHS).literals if self._has_data else set()
        for key, paths in self._declared.items():
            for i, path in enumerate(paths):
                for fault in self._faults(Path(path), literals):
                    raise Refused([key, i], path, fault)
        project = sources()
        for place, path in self.files.items():
            is_another_file = place in project and project[place].read_bytes() != Path(path).read_bytes()
            if is_another_file or place in _MADE_BY_THE_ARTIFACT:
                raise Refused(["depends_on"], path, f"the artifact has a file {place} of its own; rename yours")

    def _add_helpers(self, extensions: list[str]) -> None:
        """Python looks for a module beside an extension and in the working directory, so any other goes there."""
        searched = {Path.cwd(), *(Path(path).parent.resolve() for path in extensions)}
        for name, path in helper_modules().items():
            folder = path.parents[len(Path(name).parts) - 1].resolve()
            if folder in searched:
                place = self._place_of_code(folder, name)
            else:
                self._moves[folder] = Path(self.extensions[0]).parent
                place = (self._moves[folder] / name).as_posix()
            self.files[place] = str(path)

    def _place_of_code(self, folder: Path, name: str) -> str:
        within = _from_working_directory(folder)
        if self._has_data and within is not None:
            return (within / name).as_posix()
        self._moves[folder.resolve()] = INPUTS
        return (INPUTS / name).as_posix()

    def _places_in_archive(self, path: Path) -> list[Path]:
        """A file goes to its path from the working directory, and also along with any code that moves and is near."""
        within = _from_working_directory(path)
        places = [] if within is None else [within]
        absolute = Path(os.path.abspath(path))  # noqa: PTH100
        for folder, place in self._moves.items():
            if absolute.is_relative_to(folder):
                places.append(place / absolute.relative_to(folder))
        return places

    def _places(self, path: Path) -> list[str]:
        """A file that has no place can only be withheld, and the referee must then put it where the author has it."""
        return [place.as_posix() for place in self._places_in_archive(path) or [path]]

    def _faults(self, path: Path, literals: set[str]) -> Iterator[str]:
        files = files_under(path)
        if not files:
            yield "the folder is empty, and an archive holds only files"
        if not self._places_in_archive(path):
            if not all(map(self.is_withheld, files)):
                yield (
                    "it lies outside the working directory and the extensions' folders, so an unpacked artifact would "
                    "not find it; move it into one of those, or list it under withhold"
                )
            return
        within = _from_working_directory(path)
        if within is not None and within.is_relative_to("results") and not within.is_relative_to(INPUTS):
            yield "the artifact computes all that is under results/ again; move it out of that folder"
        for literal in sorted(literals):
            if any(_is_fixed_path_to(literal, file) for file in files):
                yield (
                    f"an extension names it by {literal!r}, which does not lead into an unpacked artifact; use a path "
                    "within the working directory, or one from Path(__file__).parent"
                )


def _unshared_tables_in_folders(config: Config) -> set[Path]:
    """A population's table is not shipped merely because it lies in a folder that is."""
    tables = [law for law in config.populations.values() if isinstance(law, TableConfig) and law.path]
    unshared = {Path(str(table.path)).resolve() for table in tables if not table.share}
    named = {Path(path).resolve() for path in config.depends_on}
    shipped = {file.resolve() for path in config.depends_on for file in files_under(path)}
    return unshared & (shipped - named)


def _from_working_directory(path: Path) -> Path | None:
    """None if it lies outside. A link within the working directory counts as what it links to."""
    for absolute in (Path(os.path.abspath(path)), path.resolve()):  # noqa: PTH100
        if absolute.is_relative_to(Path.cwd()):
            return absolute.relative_to(Path.cwd())
    return None


def _is_fixed_path_to(literal: str, file: Path) -> bool:
    """Whether the string starts the file's path, and is absolute or leaves the working directory."""
    if literal.startswith(("/", "~/")):
        start = os.path.expanduser(literal)  # noqa: PTH111
        return len(Path(start).parts) > 2 and str(file.absolute()).startswith(start)
    leaves = literal.startswith("../") and _from_working_directory(file) is None
    return leaves and file.resolve().is_relative_to(Path(literal).resolve())
