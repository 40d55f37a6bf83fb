"""The third field of a FEN: `KQkq`, the rooks' files as in Chess960, and the files that have gates."""

import logging

from harness.errors import quoted
from harness.rules.general.castling import in_order
from harness.rules.general.making import MoveMaker
from harness.rules.general.pieces import coloured
from harness.rules.general.position import Position, Right
from harness.rules.protocol import Side
from harness.rules.stanza.values import FILE_LETTERS

NO_CASTLING, NO_ROOK = "this variant has no castling", "has no rook"
_SEVERAL_KINGS = "fits several kings (for Chess960, add 960 to the variant's name)"


def format_castling(maker: MoveMaker, state: Position) -> str:
    return "".join(coloured(side, _format_side(maker, state, side)) for side in Side) or "-"


def _format_side(maker: MoveMaker, state: Position, side: Side) -> str:
    board, rank, shuffled = state.board, maker.castling.ranks[side], maker.rules.chess960
    rights = [right for right in state.castling if right.side is side]
    several_kings = sum(board[square] in maker.castling.kings[side] for square in rank) > 1
    files = [FILE_LETTERS[right.king - rank.start] for right in rights[:1] if shuffled and several_kings]
    for right in rights:
        plain = not shuffled and _outermost_rook(maker, board, side, right.letter.upper()) == right.rook
        files.append(right.letter if plain else FILE_LETTERS[right.rook - rank.start])
    implied = {square for right in rights for square in (right.rook, *([] if shuffled else [right.king]))}
    return "".join([*files, *(FILE_LETTERS[at - rank.start] for at in rank if at in state.gates - implied)])


def parse_castling(maker: MoveMaker, state: Position, text: str) -> list[str]:
    """Set the position's castling rights and gates, and return the reasons for any that are left out."""
    rights: list[Right] = []
    gates: set[int] = set()
    doubts = []
    for side in Side:
        letters = [letter.upper() for letter in text.strip("-") if letter == coloured(side, letter)]
        doubts += _parse_side(maker, state, side, letters, rights, gates)
    state.castling = in_order(rights)
    state.gates = maker.gating.usable(frozenset(gates), state.board, state.hand)
    return list(dict.fromkeys(doubts))


def _parse_side(
    maker: MoveMaker, state: Position, side: Side, letters: list[str], rights: list[Right], gates: set[int]
) -> list[str]:
    rules, board, castling, rank = maker.rules, state.board, maker.castling, maker.castling.ranks[side]
    by_file = dict(zip(FILE_LETTERS.upper(), rank, strict=False))
    wings = "KQ" if rules.castling else ""
    squares = {
        letter: _outermost_rook(maker, board, side, letter) if letter in wings else by_file.get(letter)
        for letter in letters
    }
    king = _castling_king(maker, board, side, list(squares.values()))
    # In S-Chess a file's letter is a gate, until there is nothing left to let in.
    spent = rules.seirawan_gating and not maker.gating.usable(frozenset(rank), board, state.hand)
    doubts = []
    for letter, square in squares.items():
        if rules.gating and square is not None:
            gates.update([square, *([king] if letter in wings and king is not None else [])])
        if rules.gating and letter not in wings and not spent:
            continue
        named = f"the castling right {coloured(side, letter)}"
        if not rules.castling:
            doubts.append(NO_CASTLING)
        elif king is None:
            if not any(board[at] in castling.kings[side] for at in rank):
                doubts.append(f"{named} has no king")
            elif letter not in wings:  # Of several kings, `K` and `Q` belong to the one on the file for it.
                doubts.append(f"{named} {_SEVERAL_KINGS}")
        elif square is not None and square != king and board[square] in castling.rooks[side]:
            right = Right(side, king, square)
            if letter in wings and right.letter.upper() != letter:
                doubts.append(f"{named} has no rook on its side of the king")
            elif any(other.letter == right.letter and other != right for other in rights):
                doubts.append(f"{named} is the second on its wing")
            rights.append(right)
        elif not (square == king or (spent and letter not in wings)):
            doubts.append(f"{named} {NO_ROOK}")
    has_rights = any(right.side is side for right in rights)
    if rules.castling and king is not None and king in gates and not (spent or has_rights):
        rooks = [at for at in rank if at in gates - {king} and board[at] in castling.rooks[side]]
        rights += [Right(side, king, rook) for rook in rooks]
    return doubts


def _outermost_rook(maker: MoveMaker, board: str, side: Side, wing: str) -> int | None:
    rank, rules = maker.castling.ranks[side], maker.rules
    kingside, queenside = rules.castling_rook_kingside_file, rules.castling_rook_queenside_file
    inward = rank[:kingside][::-1] if wing == "K" else rank[queenside - 1 :]
    return next((square for square in inward if board[square] in maker.castling.rooks[side]), None)


def _castling_king(maker: MoveMaker, board: str, side: Side, named: list[int | None]) -> int | None:
    """Of several, it is the one on the file for it, or in Chess960 the one that the field names first."""
    rank = maker.castling.ranks[side]
    kings = [square for square in rank if board[square] in maker.castling.kings[side]]
    if len(kings) > 1 and not maker.rules.chess960:
        kings = [square for square in kings if square - rank.start + 1 == maker.rules.castling_king_file]
    return next((king for king in kings if king in named[:1]), kings[0] if kings else None)


class DroppedRightsWarning:
    """Given once, since a book has the same rights on every line."""

    _given = False

    def __call__(self, fen: str) -> None:
        if not self._given:
            message = "Warning: %s, so the castling rights in %s are dropped."
            logging.getLogger(__name__).warning(message, NO_CASTLING, quoted(fen))
        self._given = True
