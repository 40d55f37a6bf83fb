"""The hard bot's thinking time, and the whole flip study: python -m benchmarks.flip [NEW_STUDY_FOLDER]"""

import sys
from functools import partial
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory

from benchmarks.common import harness, report, timed
from harness.game import Game
from harness.players.bots import Bot
from harness.rules.catalog import load_variant
from harness.rules.flip.referee import FLIP_RULES

GAMES = 30


def decisions(rule: str) -> bool:
    """Every decision of some games of hard against itself, once the code is compiled."""
    variant, bot, rng, times = load_variant("flipxiangqi", flip_rule=rule), Bot("hard"), Random(0), []
    for number in range(GAMES + 1):
        game = Game(variant)
        while not game.outcome():
            if game.turn == "chance":
                game.push(rng.choice(game.state.pool))
                continue
            (move, _), seconds = timed(partial(bot.choose, game, rng))
            times += [seconds] if number else []
            game.push(move)
    return report(f"{rule}: seconds for a decision, 95th percentile", quantiles(times, n=20)[-1], at_most=0.2)


def study(out: Path) -> bool:
    if out.exists():
        sys.exit(f"{out} exists, and a resumed study would measure nothing")
    _, seconds = timed(lambda: harness("study", "flip", "--jobs", 2, "--out", out))
    return report("minutes for the study", seconds / 60, at_most=30)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        met = [
            *map(decisions, FLIP_RULES),
            study(Path(sys.argv[1]) if sys.argv[1:] else Path(scratch, "run")),
        ]
    sys.exit(not all(met))
