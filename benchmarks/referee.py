"""The referee's move listing against `pyffish.legal_moves`: python -m benchmarks.referee"""

import sys

import pyffish

from benchmarks.common import best_time, report
from harness.diff.positions import sample_positions
from harness.rules.catalog import Catalog
from harness.rules.game import Game
from harness.rules.variant import referee_for

POSITIONS = 500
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
    # A state caches its moves, so each repeat gets fresh ones.
    batches = [[referee.parse_fen(fen) for fen in fens] for _ in range(3)]
    ours = best_time(lambda: [referee.legal_moves(state) for state in batches.pop()])
    from_text = best_time(lambda: [referee.legal_moves(referee.parse_fen(fen)) for fen in fens])
    theirs = best_time(lambda: [pyffish.legal_moves(name, fen, []) for fen in fens])
    each = [f"{seconds / len(fens) * 1e6:.0f}" for seconds in (ours, from_text, theirs)]
    print(f"{name}: referee {each[0]} us ({each[1]} us with reading the FEN), pyffish {each[2]} us")
    return report("  times as fast", theirs / ours, at_least=TARGETS[name])


if __name__ == "__main__":
    met = list(map(measure, TARGETS))
    sys.exit(not all(met))
