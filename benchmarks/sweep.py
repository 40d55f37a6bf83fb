"""`harness sweep` on two cores against a plain serial loop: python -m benchmarks.sweep [NODES]"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import harness, report, timed
from harness.analysis.chain import walk_chain
from harness.counts import parse_count
from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.game import Game
from harness.rules.catalog import load_variant


def plain_loop(nodes: int) -> tuple[list[list[str]], float]:
    """One engine, every move searched in full, nothing compared and nothing stored.

    Also returns the seconds that went on forced moves.
    """
    variant = load_variant("antixiangqi")
    games = [Game.from_line(variant, line) for line in walk_chain(variant).openings()]
    forced = 0.0
    with Engine(EngineSpec(), variant) as engine:
        for game in games:
            while not game.outcome():
                search, seconds = timed(partial(engine.search, game.line(), nodes))
                forced += seconds * (len(game.legal_moves()) == 1)
                game.push(search.move or "")
    return [list(game.moves) for game in games], forced


def main(nodes: int, out: Path) -> bool:
    sweep, ours = timed(lambda: harness("sweep", "--nodes", nodes, "--jobs", 2, "--out", out))
    (games, forced), plain = timed(partial(plain_loop, nodes))
    identical = games == [game["moves"] for game in sweep["games"]]
    print(f"forced moves are {forced / plain:.0%} of the loop, which allows {2 / (1 - forced / plain):.2f}")
    print(f"plain loop {plain:.0f} s, sweep {ours:.0f} s; {len(games)} games, identical: {identical}")
    return report("times as fast", plain / ours, at_least=2.0) and identical


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(not main(parse_count(sys.argv[1]) if sys.argv[1:] else 100_000, Path(scratch)))
