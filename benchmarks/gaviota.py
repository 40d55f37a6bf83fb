"""Every position of the three-piece chess endings against the Gaviota tables: python -m benchmarks.gaviota

They are Miguel Ballicora's, from Debian's package gaviotatb, and python-chess reads them.
"""

import sys
from collections.abc import Iterable

import chess
import chess.gaviota

from harness import load_variant
from harness.rules.general.position import Position
from harness.search.exact.layout import DECISIVE, INVALID, MATE
from harness.search.exact.probing import TableOracle
from harness.search.exact.retrograde import build_in_memory
from harness.search.exact.shelf import Shelf

FOLDER = "/usr/share/gaviotatb/gtb4"


def differences(shelf: Shelf, states: Iterable[Position]) -> list[str]:
    """The positions that differ in value or in distance."""
    oracle, referee, found = TableOracle(shelf), shelf.materials.encoder.referee, []
    with chess.gaviota.open_tablebase(FOLDER) as theirs:
        for state in states:
            value, board = oracle.entry(state), chess.Board(referee.fen(state))
            result = (value >= DECISIVE) - (value <= -DECISIVE)
            if (result, result * (MATE - abs(value))) != (theirs.probe_wdl(board), theirs.probe_dtm(board)):
                found.append(board.fen())
    return found


if __name__ == "__main__":
    shelf, wrong = Shelf(load_variant("chess")), 0
    build_in_memory(shelf, shelf.materials.needed(shelf.materials.parse("KPvK")))
    oracle = TableOracle(shelf)
    for material in (each for each in shelf.values if len(each) == 3):
        indices = (shelf.values[material] != INVALID).nonzero()[0].tolist()
        found = differences(shelf, filter(None, (oracle.state_at(material, index) for index in indices)))
        print(
            f"{shelf.materials.name(material)}: {len(indices):,} positions, {len(found)} differ", *found[:3]
        )
        wrong += len(found)
    sys.exit(wrong > 0)
