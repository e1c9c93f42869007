"""Run one job, given as JSON on standard input: a module, and the arguments of its ``run``."""

import gc
import json
import sys
from importlib import import_module

from riskbounds.stages.files import BadFile


def main() -> None:
    job = json.load(sys.stdin)
    # Imports are most of a small job, and collecting garbage among them, then and at exit, is a good part.
    gc.disable()
    module = import_module(job["module"])
    gc.freeze()
    gc.enable()
    try:
        module.run(**job["arguments"])
    except BadFile as error:
        sys.exit(f"Error: {error}")
    gc.freeze()


if __name__ == "__main__":
    main()
