"""The wait for the first proof, and the speed of the search, beside an earlier checkout.

python -m benchmarks.compile CHECKOUT
"""

import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import report, timed

PROVE = ("prove", "--jobs", "1", "--budget")
EASY = (*PROVE, "1000", "--fen", "3k5/9/9/9/9/r8/9/9/8R/9 w")
#: Neither side wins within the budget, so each search uses all of it.
HARD = (*PROVE, "10M", "--fen", "startpos")


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(checkout: str) -> tuple[float, float, float]:
    """From an empty cache: the seconds of the first proof, its processor time, and that of a long search."""
    with TemporaryDirectory() as folder:
        environment = os.environ | {"PYTHONPATH": str(Path(checkout).resolve()), "NUMBA_CACHE_DIR": folder}

        def run(arguments: tuple[str, ...], out: str) -> float:
            command, before = [sys.executable, "-m", "harness", *arguments, "--out", out], processor_seconds()
            subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
            return processor_seconds() - before

        work, wait = timed(lambda: run(EASY, "first"))
        search = run(HARD, "long") - run(EASY, "again")
    print(f"{checkout}: first proof {wait:.1f} s ({work:.1f} s of CPU), long search {search:.1f} s of CPU")
    return wait, work, search


if __name__ == "__main__":
    wait, work, search = (now / then for now, then in zip(measure("."), measure(sys.argv[1]), strict=True))
    met = [
        report("wait for the first proof, as a share of the earlier", wait, at_most=0.5),
        report("  its processor time", work, at_most=0.5),
        report("  the long search's", search, at_most=1.05),
    ]
    sys.exit(not all(met))
