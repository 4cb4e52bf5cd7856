"""Runs the benchmarks in this folder, or those named, and says which targets were met.

A benchmark is a module with a `run()` that yields findings. It starts in an empty folder.
"""

import contextlib
import importlib
import pathlib
import sys
import tempfile


def main(wanted: list[str]) -> int:
    known = sorted(path.stem for path in pathlib.Path(__file__).parent.glob("[a-z]*.py"))
    known.remove("common")
    if not set(wanted) <= set(known):
        print(f"The benchmarks are: {', '.join(known)}", file=sys.stderr)
        return 2
    missed = 0
    for name in wanted or known:
        module = importlib.import_module(f"bench.{name}")
        print(f"{name}: {module.__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            for finding in module.run():
                print(f"  {finding}", flush=True)
                missed += finding.met is False
    return 1 if missed else 0


sys.exit(main(sys.argv[1:]))
