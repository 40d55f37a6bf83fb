"""Ending a game early by a table, or on the word of the engines.

The settings are named as in cutechess and fastchess.
"""

from harness.counts import parse_count
from harness.engine.replies import centipawns
from harness.errors import InputError, quoted
from harness.game import Game
from harness.rules import DRAW, Side
from harness.store.records import ADJUDICATED_DRAW, ADJUDICATED_WIN, TABLEBASE
from harness.store.specs import DrawRule, ResignRule
from harness.store.tables import StoredTables

#: The winner, if there is one, and the reason.
Ending = tuple[Side | None, str]


RESIGN_FORM, DRAW_FORM = "movecount=N,score=CP[,twosided=false]", "movenumber=N,movecount=N,score=CP"


def parse_resign(text: str) -> ResignRule:
    given = _settings(text, RESIGN_FORM, {"movecount", "score"}, "twosided")
    twosided = given.get("twosided", "true").lower()
    if twosided not in ("true", "false"):
        raise InputError(f"twosided is true or false, not {quoted(twosided)}")
    return ResignRule(parse_count(given["movecount"], 1), parse_count(given["score"], 0), twosided == "true")


def parse_draw(text: str) -> DrawRule:
    given = _settings(text, DRAW_FORM, {"movenumber", "movecount", "score"})
    movecount, score = parse_count(given["movecount"], 1), parse_count(given["score"], 0)
    return DrawRule(movecount, score, parse_count(given["movenumber"], 0))


def _settings(text: str, form: str, required: set[str], *optional: str) -> dict[str, str]:
    words = [word.partition("=") for word in text.replace(",", " ").split()]
    given = {name: value for name, _, value in words}
    if len(given) < len(words) or given.keys() - optional != required:
        raise InputError(f"{quoted(text)} is not of the form {form}")
    return given


class Adjudicator:
    """Follows the scores of one game. A move without a score neither lengthens a streak nor breaks it."""

    def __init__(self, resign: ResignRule | None, draw: DrawRule | None) -> None:
        self._resign, self._draw = resign, draw
        self._plies = 0
        # For each side, the scores in a row by which it was ahead, behind or level.
        self._ahead = dict.fromkeys(Side, 0)
        self._behind = dict.fromkeys(Side, 0)
        self._level = dict.fromkeys(Side, 0)

    def note(self, game: Game, mover: Side, score: str | None) -> None:
        """Take in the move that `mover` has just chosen and made."""
        self._plies += 1
        if self._resign and score:
            lead, decisive = centipawns(score), max(self._resign.score, 1)
            self._ahead[mover] = self._ahead[mover] + 1 if lead >= decisive else 0
            self._behind[mover] = self._behind[mover] + 1 if lead <= -decisive else 0
        if self._draw:
            if _made_progress(game) or (score and abs(centipawns(score)) > self._draw.score):
                self._level = dict.fromkeys(Side, 0)
            elif score:
                self._level[mover] += 1

    def verdict(self) -> Ending | None:
        if resign := self._resign:
            for loser in Side:
                is_agreed = self._ahead[loser.other] >= resign.movecount or not resign.twosided
                if self._behind[loser] >= resign.movecount and is_agreed:
                    return loser.other, ADJUDICATED_WIN
        draw = self._draw
        if draw and self._plies >= 2 * draw.movenumber and min(self._level.values()) >= draw.movecount:
            return None, ADJUDICATED_DRAW
        return None


def _made_progress(game: Game) -> bool:
    """Whether the last move was a capture, or reset the FEN's clock as a pawn's move does."""
    *_, clock, _ = game.fen().split()
    return clock == "0" or game.referee.is_capture(game.states[-2], game.moves[-1])


def table_ending(game: Game, tables: StoredTables) -> Ending | None:
    """Only where the clock and the game's history are sure to leave the table's value alone."""
    if not tables:
        return None
    from harness.search.exact.history import by_stored_tables  # It brings Numba with it.

    value = by_stored_tables(game.variant, tables, game.state).value
    return (None if value == DRAW else Side(value), TABLEBASE) if value else None
