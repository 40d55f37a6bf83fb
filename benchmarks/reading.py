"""`replay`, `export` and `report` on 1,000 chess games, as whole commands, beside a checkout of 49c4b11.

python -m benchmarks.reading CHECKOUT [GAMES]

The games are a short match between engines, stored several times over. Nothing is remembered from one game
to the next but the spelling of moves.
"""

import json
import os
import resource
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.common import report, timed

DIFFERENT_GAMES = 50
COMMANDS = ("replay run --json", "export run", "report run", "replay games.pgn --json", "export games.pgn")


class Timing(NamedTuple):
    output: bytes
    seconds: float
    cpu_seconds: float


def cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def run(checkout: Path, folder: Path, command: str, *, one_core: bool = False) -> Timing:
    confine = partial(os.sched_setaffinity, 0, [min(os.sched_getaffinity(0))]) if one_core else None
    words, before = [sys.executable, "-m", "harness", *command.split()], cpu_seconds()
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    output, seconds = timed(
        lambda: subprocess.check_output(
            words, cwd=folder, env=environment, preexec_fn=confine, stderr=subprocess.DEVNULL
        )
    )
    return Timing(output, seconds, cpu_seconds() - before)


def write_games(checkout: Path, folder: Path, count: int) -> None:
    run(checkout, folder, f"match engine:200 engine:100 --variant chess --games {DIFFERENT_GAMES} --out run")
    file = folder / "run/games.jsonl"
    played = sorted(map(json.loads, file.read_text().splitlines()), key=lambda game: game["id"])
    games = [played[number % len(played)] | {"id": number} for number in range(count)]
    file.write_text("".join(f"{json.dumps(game)}\n" for game in games))
    (folder / "games.pgn").write_bytes(run(Path.cwd(), folder, "export run").output)
    print(f"{count} games, of {sum(len(game['moves']) for game in games) / count:.0f} plies on average")


def compare(checkout: Path, folder: Path, command: str) -> bool:
    then, now = run(checkout, folder, command), run(Path.cwd(), folder, command)
    if then.output != now.output:
        print(f"{command}: the output DIFFERS")
    what = f"{command}, {now.seconds:.1f} s against {then.seconds:.1f} s"
    met = report(what, then.seconds / now.seconds, at_least=3)
    print(f"  in CPU time: {then.cpu_seconds / now.cpu_seconds:.3g}")
    if command.startswith("report"):  # The others use one core anyway.
        print(f"  on one core: {then.seconds / run(Path.cwd(), folder, command, one_core=True).seconds:.3g}")
    return met and then.output == now.output


if __name__ == "__main__":
    earlier = Path(sys.argv[1]).resolve()
    with TemporaryDirectory() as name:
        write_games(earlier, Path(name), int(sys.argv[2]) if sys.argv[2:] else 1000)
        sys.exit(not all([compare(earlier, Path(name), command) for command in COMMANDS]))  # noqa: C419
