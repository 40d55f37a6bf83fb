"""A build against itself on a clock: python -m benchmarks.fairness [CHECKOUT]

The players are the same, so a fair match scores 0 Elo. Processes of one binary differ in speed by luck; here
every other one that starts is also made to search only to depth 1, so that a process which stayed with a
player shows in a short match. CHECKOUT is another copy of the harness, whose result is printed beside ours.
"""

import json
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.engine.spec import EngineSpec

GAMES = 60
MATCH = ("--variant", "gardner", "--opening-plies", "4", "--jobs", "1", "--time-margin", "1000")
UNEVEN = """#!/bin/sh
if mkdir {turn} 2>/dev/null; then limit=" depth 1"; else rmdir {turn}; fi
sed -u "s/^go wtime.*/&$limit/" | {engine} "$@"
"""


def play(checkout: Path, *, uneven: bool) -> bool:
    """Whether the interval holds 0."""
    with TemporaryDirectory() as folder:
        engine = []
        if uneven:
            wrapper = Path(folder, "uneven")
            turn = shlex.quote(str(Path(folder, "turn")))
            wrapper.write_text(UNEVEN.format(turn=turn, engine=shlex.join(EngineSpec().command())))
            wrapper.chmod(0o755)
            engine = ["--engine", str(wrapper)]
        players = [f"engine:tc=0.3+0.005,option.Move Overhead=0,name={name}" for name in "ab"]
        options = [*MATCH, *engine, "--games", str(GAMES), "--out", str(Path(folder, "run")), "--json"]
        command = [sys.executable, "-m", "harness", "match", *players, *options]
        result = json.loads(subprocess.run(command, cwd=checkout, check=True, stdout=subprocess.PIPE).stdout)
    elo = result["elo"]
    low = -float("inf") if elo["low"] is None else elo["low"]
    high = float("inf") if elo["high"] is None else elo["high"]
    print(
        f"{checkout}, {'uneven' if uneven else 'plain'} processes: "
        f"+{result['wins']} -{result['losses']} ={result['draws']}, "
        f"Elo {elo['value']:+.0f} (95% interval {low:+.0f} to {high:+.0f})",
        flush=True,
    )
    return low <= 0 <= high


if __name__ == "__main__":
    fair = [play(Path(__file__).parent.parent, uneven=uneven) for uneven in (False, True)]
    for other in sys.argv[1:]:
        play(Path(other), uneven=True)
    sys.exit(not all(fair))
