"""How a game of shogi ends, in the terms of PGN. USI and KIF both tell it from the side that is to move."""

from dataclasses import dataclass
from typing import Literal

from harness.notation.pgn import BLACK_WINS, DRAWN, RED_WINS, PgnGame


@dataclass(frozen=True)
class ShogiEnding:
    #: What the side to move does. With None, the file gives no result.
    mover: Literal["wins", "loses", "draws"] | None
    termination: Literal["", "time forfeit", "adjudication"] = ""

    def close(self, game: PgnGame) -> None:
        """Give the game this ending, after all its moves. Its FEN tag, if it has one, is an SFEN."""
        second_starts = game.tags.get("fen", "").removeprefix("sfen ").split()[1:2] == ["w"]
        first_to_move = (len(game.moves) % 2 == 1) == second_starts
        if self.mover == "draws":
            game.result = DRAWN
        elif self.mover:
            game.result = RED_WINS if first_to_move == (self.mover == "wins") else BLACK_WINS
        if self.termination:
            game.tags["termination"] = game.tags["terminationreason"] = self.termination


NO_RESULT = ShogiEnding(None)
LOSS = ShogiEnding("loses")
LOSS_ON_TIME = ShogiEnding("loses", "time forfeit")
RULED_WIN = ShogiEnding("wins", "adjudication")
RULED_LOSS = ShogiEnding("loses", "adjudication")
RULED_DRAW = ShogiEnding("draws", "adjudication")
