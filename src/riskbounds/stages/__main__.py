"""Run one job, given as JSON on standard input: a module, the arguments of its ``run``, and its code's digests."""

import gc
import hashlib
import json
import sys
from importlib import import_module
from pathlib import Path

from riskbounds.stages.files import BadFile


class _NoLatePandas:
    """pyarrow would spend a third of a small job importing pandas, only to ask whether an array is a Series.

    It does without when the import fails. A job that needs pandas imports it at the top of a module.
    """

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("a job must import pandas at the top of a module", name=name)


def main() -> None:
    job = json.load(sys.stdin)
    # Imports are most of a small job, and collecting garbage among them, then and at exit, is a good part.
    gc.disable()
    modules = {name: import_module(name) for name in job["code"]}
    gc.freeze()
    gc.enable()
    sys.meta_path.insert(0, _NoLatePandas())
    try:
        for name, module in modules.items():
            if hashlib.sha256(Path(str(module.__file__)).read_bytes()).hexdigest() != job["code"][name]:
                raise BadFile(f"{name} changed after the run began. Start it again.")
        modules[job["module"]].run(**job["arguments"])
    except BadFile as error:
        sys.exit(f"Error: {error}")
    gc.freeze()


if __name__ == "__main__":
    main()
