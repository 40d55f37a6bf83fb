"""The referee's move listing against `pyffish.legal_moves`: python -m benchmarks.referee"""

import sys
from statistics import median

import pyffish

from benchmarks.common import report, timed
from harness.diff.positions import sample_positions
from harness.game import Game
from harness.rules.catalog import Catalog
from harness.rules.variant import referee_for

POSITIONS = 500
ROUNDS = 5
#: How many times as fast the referee must be.
TARGETS = {
    **dict.fromkeys(["plainxiangqi", "antixiangqi", "codrusxiangqi", "losersxiangqi", "freexiangqi"], 50),
    **dict.fromkeys(["shogi", "janggi", "capablanca", "makruk"], 15),
}


def measure(name: str) -> bool:
    variant = Catalog({}).load(name)
    referee = referee_for(variant)
    pyffish.load_variant_config(variant.stanza)
    fens = [Game.from_line(variant, line).fen() for line in sample_positions(variant, 0, POSITIONS)]

    def one_round() -> tuple[float, ...]:
        # A state caches its moves, so each round gets fresh ones.
        states = [referee.parse_fen(fen) for fen in fens]
        return (
            timed(lambda: [referee.legal_moves(state) for state in states])[1],
            timed(lambda: [referee.legal_moves(referee.parse_fen(fen)) for fen in fens])[1],
            timed(lambda: [pyffish.legal_moves(name, fen, []) for fen in fens])[1],
        )

    ours, from_text, theirs = map(median, zip(*(one_round() for _ in range(ROUNDS)), strict=True))
    each = [f"{seconds / len(fens) * 1e6:.0f}" for seconds in (ours, from_text, theirs)]
    print(f"{name}: referee {each[0]} us ({each[1]} us with reading the FEN), pyffish {each[2]} us")
    return report("  times as fast", theirs / ours, at_least=TARGETS[name])


if __name__ == "__main__":
    met = list(map(measure, TARGETS))
    sys.exit(not all(met))
