"""Reading a folder of 10,000 game files against one of 1,000: python -m benchmarks.folder"""

import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.common import harness, report, timed
from harness.game import Game
from harness.notation.moves import movetext
from harness.rules.catalog import load_variant
from harness.rules.sampling import play_randomly


def seconds(count: int, texts: list[str]) -> float:
    with TemporaryDirectory() as folder:
        for number in range(count):
            Path(folder, f"{number}.pgn").write_bytes(texts[number % len(texts)].encode("gbk"))
        result, taken = timed(lambda: harness("replay", folder))
    assert len(result["games"]) == count
    print(f"{count:,} games in {taken:.1f} s")
    return taken


if __name__ == "__main__":
    games = (play_randomly(Game(load_variant("xiangqi")), Random(seed), plies=20) for seed in range(200))
    texts = [f'[Game "Chinese Chess"]\n\n{movetext(game, "chinese")} *\n' for game in games]
    sys.exit(not report("times as long", seconds(10_000, texts) / seconds(1000, texts), at_most=12))
