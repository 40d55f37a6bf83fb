"""Openings from which a game is soon over, for tests that are about the run and not the play."""

from harness import Game
from tests.cli import write

#: Eight plies before the end of committed antixiangqi games. At NODES, Red and Black win in turn.
ENDGAMES = (
    "2bk2bnr/4a4/9/4p1p1p/9/9/6r1P/9/5R3/3A1K3 w - - 0 16",
    "4r4/9/9/2R3p1p/4p4/9/P1P1P1P1P/7C1/9/3A5 b - - 0 12",
    "6b2/9/1c7/p3p1p1p/2r6/9/4P1c1P/N8/9/3A5 w - - 0 13",
    "9/4k4/9/p3p3p/2R6/9/P1P1P3P/9/3K5/RNB3B2 b - - 0 15",
)
#: A budget that no other search uses, so that a scripted engine can tell the games from the vetting.
NODES = 333


def short_openings(path="short.txt", count=None):
    return write(path, "\n".join(ENDGAMES[:count]) + "\n")


def full_searches(game):
    """How many of a stored game's moves were a choice, and so were searched with the whole budget."""
    board, count = Game("antixiangqi", game["start"]), 0
    for move in game["moves"]:
        count += len(board.legal_moves()) > 1
        board.push(move)
    return count
