"""A match against a bare loop that only relays moves, in chess: python -m benchmarks.match

Both keep the engines' tables, so they play the same games. The loop knows when to stop from their lengths.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.common import harness, report, timed
from harness.engine.handshake import HASH_MB
from harness.engine.spec import EngineSpec

JOBS = 2
#: By the nodes for a move: the games, and the target.
CASES = {10_000: (100, 0.95), 1000: (200, 0.8)}


class Bare:
    def __init__(self) -> None:
        pipe = subprocess.PIPE
        self.child = subprocess.Popen(EngineSpec().command(), stdin=pipe, stdout=pipe, text=True)
        self.ask(f"uci\nsetoption name Hash value {HASH_MB}", "uciok")

    def ask(self, commands: str, reply: str) -> str:
        assert self.child.stdout
        print(commands, file=self.child.stdin, flush=True)
        return next(line for line in self.child.stdout if line.startswith(reply))


def relay(games: "SimpleQueue[Any]", nodes: int) -> bool:
    """Whether the games were those of the match."""
    engines, same = [Bare(), Bare()], True
    for game in iter(games.get, None):
        moves = list(game["opening"])
        for engine in engines:
            engine.ask("ucinewgame\nisready", "readyok")
        while len(moves) < len(game["moves"]):
            commands = f"position fen {game['start']} moves {' '.join(moves)}\ngo nodes {nodes}"
            moves.append(engines[len(moves) % 2].ask(commands, "bestmove").split()[1])
        same &= moves == game["moves"]
    for engine in engines:
        engine.child.communicate("quit\n")
    return same


def measure(nodes: int, count: int, target: float) -> bool:
    with TemporaryDirectory() as folder:
        options = ("--variant", "chess", "--opening-plies", 4, "--keep-hash", "--jobs", JOBS, "--out", folder)
        ours = timed(lambda: harness("match", *[f"engine:{nodes}"] * 2, "--games", count, *options))[1]
        games = list(map(json.loads, Path(folder, "games.jsonl").read_text().splitlines()))
    queue: SimpleQueue[Any] = SimpleQueue()
    for game in [*games, *[None] * JOBS]:
        queue.put(game)
    with ThreadPoolExecutor(JOBS) as pool:
        same, bare = timed(lambda: all(list(pool.map(relay, [queue] * JOBS, [nodes] * JOBS))))
    plies = sum(len(game["searches"]) for game in games)
    print(f"{plies:,} plies: the match {ours:.1f} s, the loop {bare:.1f} s; identical: {same}")
    return report(f"plies a second at {nodes:,} nodes", bare / ours, at_least=target) and same


if __name__ == "__main__":
    met = [measure(nodes, *case) for nodes, case in CASES.items()]
    sys.exit(not all(met))
