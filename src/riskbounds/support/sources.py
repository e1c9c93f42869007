"""The files that make up the project, in a checkout or in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_FILES = (
    *(
        "CHANGELOG.md",
        "CITATION.cff",
        "LICENSE",
        "Makefile",
        "README.md",
        "Snakefile",
        "pyproject.toml",
        "requirements.lock",
    ),
    *("config/README.md", "config/atlas.yaml", "config/config.yaml", "config/paper.yaml", "config/quick.yaml"),
    *("docs/*.md", "docs/*.png", "docs/atlas/*.md", "docs/atlas/*.png", "docs/*.dot", "docs/conftest.py"),
    *("profiles/default/config.yaml", "profiles/slurm/config.yaml"),
    *("examples/*.py", "examples/*.yaml"),
    *("workflow/Snakefile", "workflow/rules/*.smk", "workflow/envs/*.yaml", "workflow/report/*.rst"),
)


def project() -> Path:
    """The folder of the Snakefile."""
    return _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]


def sources() -> dict[str, Path]:
    """By their places in a checkout. They are named, and not found, so that none of a user's files is among them."""
    own = (path for pattern in ("*.py", "*.pyi", "*.j2", "py.typed") for path in _PACKAGE.rglob(pattern))
    found = {f"src/riskbounds/{path.relative_to(_PACKAGE).as_posix()}": path for path in own}
    found |= {path.relative_to(project()).as_posix(): path for pattern in _FILES for path in project().glob(pattern)}
    return {name: path for name, path in sorted(found.items()) if "/." not in name}
