"""Run one job, given as JSON on standard input: a module, the arguments of its ``run``, and its code's digests."""

import gc
import hashlib
import json
import sys
from importlib import import_module
from pathlib import Path

from riskbounds.stages.files import BadFile


def main() -> None:
    job = json.load(sys.stdin)
    # Imports are most of a small job, and collecting garbage among them, then and at exit, is a good part.
    gc.disable()
    modules = {name: import_module(name) for name in job["code"]}
    gc.freeze()
    gc.enable()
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
