"""A start with the back ranks shuffled, as in Chess960, for any variant that castles as chess does.

>>> can_shuffle(Variant("capablanca")), can_shuffle(Variant("horde")), can_shuffle(Variant("shatranj"))
(True, False, False)
"""

from contextlib import suppress
from dataclasses import replace
from random import Random

from harness.errors import InputError
from harness.game import Game
from harness.rules import Side, Variant, general_referee
from harness.rules.catalog import with_chess960
from harness.rules.general.castling import in_order
from harness.rules.general.geometry import EMPTY, WALL
from harness.rules.general.position import Right
from harness.rules.stanza.pieces import BISHOP


def can_shuffle(variant: Variant) -> bool:
    """Both sides may castle on both wings, from full ranks that are alike, and no piece is confined."""
    if variant.family.has_chance or not variant.rules.castling or variant.rules.regions:
        return False
    referee = general_referee(variant)
    start, ranks = referee.start(), referee.maker.castling.ranks
    red, black = (start.board[ranks[side].start : ranks[side].stop] for side in Side)
    if len(start.castling) < 2 * len(Side) or red.swapcase() != black or {EMPTY, WALL} & set(red):
        return False
    with suppress(InputError):  # The engine cannot take every stanza in that form.
        return bool(with_chess960(variant))
    return False


def shuffles_by_default(variant: Variant) -> bool:
    return can_shuffle(variant) and variant.rules.chess960


def shuffled_game(variant: Variant, rng: Random) -> Game:
    """Under the variant's Chess960 form. A shuffle that leaves both kings in check is redone."""
    variant = with_chess960(variant)
    while True:
        with suppress(InputError):
            return Game(variant, _shuffled_fen(variant, rng))


def _shuffled_fen(variant: Variant, rng: Random) -> str:
    """The king stays between its rooks, and as many bishops on each colour. All such ranks are as likely."""
    referee = general_referee(variant)
    start, ranks = referee.start(), referee.maker.castling.ranks
    home, bishop = ranks[Side.RED], referee.pieces.code(Side.RED, BISHOP)
    kingside, queenside = (right for right in start.castling if right.side is Side.RED)

    def light_bishops(origins: list[int]) -> int:
        return sum(start.board[origin] == bishop for origin in origins[::2])

    # For each file, the square that its piece has come from.
    origins = list(home)
    while True:
        rng.shuffle(origins)
        left, king, right = map(origins.index, (queenside.rook, kingside.king, kingside.rook))
        if left < king < right and light_bishops(origins) == light_bishops(list(home)):
            break
    board = list(start.board)
    for rank in ranks.values():
        board[rank.start : rank.stop] = (start.board[rank[origin - home.start]] for origin in origins)
    rights = [Right(side, rank[king], rank[rook]) for side, rank in ranks.items() for rook in (left, right)]
    return referee.fen(replace(start, board="".join(board), castling=in_order(rights)))
