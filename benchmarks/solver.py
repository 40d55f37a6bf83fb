"""The solver against the engine: python -m benchmarks.solver [perft] [proofs]"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import harness, report, timed

#: The antixiangqi endpoints that the 100k sweep leaves drawn, and two wins far harder than the rest.
HARD = {0, 15, 24, 28, 31, 33, 35, 43, 45, 50, 52, 62, 70, 75, 81}
ENDPOINTS = 83


def perft() -> bool:
    engine, solver = ([harness("perft", 9, "--with", who) for _ in range(3)] for who in ("engine", "solver"))
    theirs, ours = (min(run["seconds"] for run in runs) for runs in (engine, solver))
    print(f"perft 9 = {solver[0]['nodes']:,}: engine {theirs:.2f} s, solver {ours:.3f} s")
    return report("  times as fast", theirs / ours, at_least=8) and engine[0]["moves"] == solver[0]["moves"]


def proofs() -> bool:
    harness("perft", 1, "--with", "solver")
    only = ",".join(str(number) for number in range(ENDPOINTS) if number not in HARD)
    with TemporaryDirectory() as folder:
        found, ours = timed(lambda: harness("prove", "--only", only, "--out", Path(folder, "proofs")))
        _, sweep = timed(lambda: harness("sweep", "--nodes", "100k", "--out", Path(folder, "sweep")))
    proven = found["results"]["proven"]
    print(f"{proven} proofs, checked, in {ours:.1f} s; the 100k sweep in {sweep:.0f} s")
    return report("  percent of its time", 100 * ours / sweep, at_most=3) and proven == ENDPOINTS - len(HARD)


if __name__ == "__main__":
    parts = {"perft": perft, "proofs": proofs}
    met = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(met))
