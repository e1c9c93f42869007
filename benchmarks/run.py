"""Print each speed as a ratio to a peer in the same run. Name benchmarks to run only those."""

import argparse
from importlib import import_module

BENCHMARKS = ("intervals", "workflow")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="name", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"unknown benchmark {unknown.pop()!r}; allowed: {', '.join(BENCHMARKS)}")
    print("| What | Measured | Target |\n|---|---|---|")
    for name in names:
        for row in import_module(name).measure():
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
