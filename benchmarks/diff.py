"""The differential test's speed, scaling and memory, on Linux.

python -m benchmarks.diff [speed | memory [FOLDER_FOR_THE_LONG_RUN] | gate CHECKOUT]
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pyffish

from benchmarks.common import best_time, harness, report, timed
from harness.diff.examiner import Examiner
from harness.diff.fuzz import Fuzzer
from harness.diff.parties import Parties
from harness.diff.probe import Probe
from harness.engine.spec import EngineSpec
from harness.game import Game
from harness.players.processes import engines_kept
from harness.rules.catalog import load_variant

POSITIONS = 2000
SCALING_POSITIONS = 200_000
GATE_VARIANTS = ("antixiangqi", "chess", "crazyhouse", "shogi", "xiangqi", "janggi", "makruk", "seirawan")


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Child processes inherit the limit, so the engine shares the core too."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def against_pyffish(name: str) -> bool:
    """Both sides start from FENs. Ours reads each, asks the referee and the engine, and compares."""
    variant = load_variant(name)
    pyffish.load_variant_config(variant.stanza)
    fens = [game.fen() for game in islice(Fuzzer(variant, "0").positions(), POSITIONS)]
    examiner = Examiner(Parties(variant, EngineSpec(), variant))
    with on_cores(1), engines_kept():
        ours = best_time(lambda: examiner.screen([Probe.of(Game(variant, fen)) for fen in fens]))
        theirs = best_time(lambda: [pyffish.legal_moves(name, fen, []) for fen in fens], repeats=1)
    print(f"{name}: {POSITIONS / ours:.0f} positions a second, pyffish {POSITIONS / theirs:.0f}")
    return report("  times as many", theirs / ours, at_least=4)


def fuzz(positions: int, jobs: int, out: str | None = None) -> float:
    """Positions a second, start-up included."""
    with TemporaryDirectory() as folder:
        _, seconds = timed(
            lambda: harness("diff", "--fuzz", positions, "--jobs", jobs, "--out", out or folder)
        )
    return positions / seconds


def scaling() -> bool:
    rates = []
    for cores in (1, 2):
        with on_cores(cores):
            rates.append(fuzz(SCALING_POSITIONS, jobs=cores))
    print(f"harness diff --fuzz: {rates[0]:.0f} positions a second on one core, {rates[1]:.0f} on two")
    return report("  times as many", rates[1] / rates[0], at_least=1.7)


def default_diff(checkout: str, variant: str) -> float:
    """The seconds that it takes with the harness in that folder."""
    command = [sys.executable, "-m", "harness", "diff", "--variant", variant]
    environment = os.environ | {"PYTHONPATH": str(Path(checkout).resolve())}
    with TemporaryDirectory() as folder:
        run = partial(subprocess.run, command, cwd=folder, env=environment, check=True, capture_output=True)
        return best_time(run, repeats=2)


def gate(earlier: str) -> bool:
    """The default diff, against that of an earlier checkout."""
    met = []
    for variant in GATE_VARIANTS:
        then, now = default_diff(earlier, variant), default_diff(".", variant)
        met.append(report(f"{variant}, {now:.1f} s against {then:.1f} s", now / then, at_most=3))
    _, seconds = timed(lambda: harness("diff", "--variant", "all", "--jobs", 2))
    return report("minutes for --variant all", seconds / 60, at_most=10) and all(met)


def resident_megabytes() -> float:
    """Of all the descendants of this process."""
    listing = subprocess.run(["ps", "-eo", "pid=,ppid=,rss=,comm="], capture_output=True, text=True).stdout
    rows = [line.split(maxsplit=3) for line in listing.splitlines()]
    family, total = [str(os.getpid())], 0
    for parent in family:
        children = [row for row in rows if row[1] == parent and row[3] != "ps"]
        family += [row[0] for row in children]
        total += sum(int(row[2]) for row in children)
    return total / 1024


def peak_megabytes(positions: int, out: str | None = None) -> float:
    peak = 0.0
    with ThreadPoolExecutor() as pool:
        run = pool.submit(fuzz, positions, 2, out)
        while not run.done():
            peak = max(peak, resident_megabytes())
            time.sleep(0.5)
        run.result()
    return peak


def memory(out: str | None) -> bool:
    small, large = peak_megabytes(100_000), peak_megabytes(1_000_000, out)
    print(f"peak memory of all processes: {small:.0f} MB for 100k positions, {large:.0f} MB for 1M")
    return report("  times as much", large / small, at_most=1.05)


if __name__ == "__main__":
    parts = sys.argv[1:2] or ["speed", "memory"]
    met = []
    if "speed" in parts:
        met += [*map(against_pyffish, ("antixiangqi", "losersxiangqi", "plainxiangqi")), scaling()]
    if "memory" in parts:
        met.append(memory(sys.argv[2] if sys.argv[2:] else None))
    if "gate" in parts:
        met.append(gate(sys.argv[2]))
    sys.exit(not all(met))
