"""Every notation behind one door: writing a game in the one named, and reading a move in any.

>>> game = Game("xiangqi")
>>> for text in ("炮二平五", "H8+7", "Hg3", "i10h10"):
...     game.push(read_move(game.referee, game.state, text))
>>> written(game, "iccs")
['H2-E2', 'H9-G7', 'H0-G2', 'I9-H9']
"""

import re
import unicodedata
from typing import Any

from harness.errors import InputError, MalformedMoveError, UnsupportedError, quoted, suggestion
from harness.notation import chinese, coordinates, flip, san, wxf
from harness.rules.game import Game
from harness.rules.general.referee import GeneralReferee
from harness.rules.protocol import Referee

_WRITERS: dict[str, san.Writer] = {
    "san": san.san,
    "uci": lambda referee, state, move: move,
    "iccs": lambda referee, state, move: coordinates.iccs(move),
    "wxf": wxf.wxf,
    "chinese": chinese.chinese,
}
_DASHES = re.compile("[\u2010-\u2015\u2212]")


def notations_for(game: Game) -> tuple[str, ...]:
    """The notations that fit the game's board, the usual one first."""
    if isinstance(game.referee, GeneralReferee):
        return tuple(_WRITERS)
    return ("san", "uci") if game.variant.is_8x8 else ("uci",)


def _writer(game: Game, notation: str | None) -> san.Writer:
    fitting = notations_for(game)
    if notation and notation not in _WRITERS:
        raise InputError(f"{quoted(notation)} is no notation. {suggestion(notation, _WRITERS)}")
    if notation and notation not in fitting:
        raise UnsupportedError(
            f"{game.variant.name} cannot be written in the {notation} notation",
            f"Use {' or '.join(fitting)}.",
        )
    return _WRITERS[notation or fitting[0]]


def written(game: Game, notation: str | None = None) -> list[str]:
    """The text of each move."""
    write = _writer(game, notation)
    return [write(game.referee, state, move) for state, move in zip(game.states, game.moves, strict=False)]


def movetext(game: Game, notation: str | None = None) -> str:
    """The game on one line, with move numbers on the boards where the sides simply alternate."""
    if game.variant.is_flip and not notation:
        return flip.turns_text(game.states, game.moves)
    if "san" in notations_for(game):
        return san.numbered(game, _writer(game, notation))
    return " ".join(written(game, notation))


def plain(text: str) -> str:
    """Without full-width forms, typographic dashes and the annotator's marks."""
    return _DASHES.sub("-", unicodedata.normalize("NFKC", text)).rstrip("!?")


def is_xiangqi_move(text: str) -> bool:
    return any(module.PATTERN.fullmatch(plain(text)) for module in (chinese, wxf, coordinates, san))


def names_a_square(text: str) -> bool:
    """Whether the move's meaning depends on how the ranks are numbered."""
    return any(module.PATTERN.fullmatch(plain(text)) for module in (coordinates, san))


def read_move(referee: Referee[Any], state: Any, text: str, first_rank: int = 1) -> str:
    """The legal move that `text` describes. `first_rank` is the number of Red's back rank in xiangqi."""
    text = plain(text)
    if not isinstance(referee, GeneralReferee):
        return _read_elsewhere(referee, state, text)
    if match := chinese.PATTERN.fullmatch(text):
        return chinese.read(referee, state, match)
    if match := wxf.PATTERN.fullmatch(text):
        return wxf.read(referee, state, match)
    if match := coordinates.PATTERN.fullmatch(text):
        return coordinates.read(referee, state, match, first_rank)
    if match := san.PATTERN.fullmatch(text):
        return san.read(referee, state, match, first_rank)
    raise MalformedMoveError(f"{quoted(text)} is not a move in SAN, UCI, ICCS, WXF or Chinese notation")


def _read_elsewhere(referee: Referee[Any], state: Any, text: str) -> str:
    from harness.notation import chessboard  # python-chess is slow to import.
    from harness.rules.chessboard.referee import ChessReferee

    if not isinstance(referee, ChessReferee):
        raise UnsupportedError("game files are read for the xiangqi and 8x8 boards only")
    return chessboard.read(referee, state, text)
