"""Random play against the referee's own move listing: python -m benchmarks.random_play"""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import harness, report, timed
from harness.rules.catalog import load_variant
from harness.store.folders import stored_games
from harness.store.replay import replay

GAMES = 3000


def measure(name: str) -> bool:
    """The whole command on one core, start-up and disk included, against listing the moves at its plies."""
    variant, listing, plies = load_variant(name), 0.0, 0
    with TemporaryDirectory() as folder:
        command = (
            "match",
            "random",
            "random",
            "--variant",
            name,
            "--games",
            GAMES,
            "--jobs",
            1,
            "--out",
            folder,
        )
        _, playing = timed(lambda: harness(*command))
        for record in stored_games(Path(folder)):
            game = replay(record, variant)
            fresh = [replace(state) for state in game.states]
            listing += timed(partial(list, map(game.referee.legal_moves, fresh)))[1]
            plies += len(record.moves)
    print(f"{name}: {plies:,} plies played in {playing:.1f} s, and their moves listed in {listing:.1f} s")
    return report("  times as long", playing / listing, at_most=2)


if __name__ == "__main__":
    sys.exit(not measure(sys.argv[1] if sys.argv[1:] else "antixiangqi"))
