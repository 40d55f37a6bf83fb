"""SFEN, the position format of shogi software: `board side hands [ply]`.

The board is written as in a FEN, but `b` is the first player, so the two must never be confused.
The engine's FEN has the hands in brackets, or two or more fields after the side that are no hand.

>>> from harness.rules.stanza.resolve import built_in_rules
>>> as_fen("4k/5/5/5/K4 b 2Pg 7", built_in_rules("minishogi"))
'4k/5/5/5/K4[PPg] w - - 0 4'
>>> as_sfen(_)
'4k/5/5/5/K4 b 2Pg 7'
"""

import re
from collections import Counter

from harness.errors import InputError
from harness.rules.stanza.pieces import PAWN, SHOGI_PAWN
from harness.rules.stanza.resolve import built_in_rules
from harness.rules.stanza.ruleset import RuleSet

#: USI's word before a position.
SFEN_PREFIX = re.compile(r"\s*sfen\s+", re.IGNORECASE)

_HELD = re.compile(r"([1-9][0-9]{0,2})?([A-Za-z])")
_HANDS = re.compile(rf"-|(?:{_HELD.pattern}){{1,52}}")
_OTHER_SIDE = {"b": "w", "w": "b"}
#: The order in which a hand is written. Other pieces follow.
_HAND_ORDER = "rbgsnlp"
#: Outside the engine, each face of a piece of Kyoto shogi has a letter.
_KYOTO_FACES = {"t": "+l", "g": "+n", "b": "+s", "r": "+p"}


def is_shogi(rules: RuleSet) -> bool:
    """Whether the variant is of shogi's family, so that SFEN and USI can express its positions and moves."""
    beyond_usi = PAWN in rules.letters or rules.gating or rules.walling_rule
    return SHOGI_PAWN in rules.letters and not beyond_usi


def as_fen(text: str, rules: RuleSet) -> str:
    """The engine's FEN for an SFEN. A FEN is returned as it is, and text that could be either is refused."""
    prefix = SFEN_PREFIX.match(text)
    board, *fields = text[prefix.end() if prefix else 0 :].split() or [""]
    if prefix and not is_shogi(rules):
        raise InputError("SFEN is for shogi and its relatives, and this variant is not one")
    if not prefix and (not is_shogi(rules) or _is_fen(board, fields, rules)):
        return text
    side, hands, ply = [*fields, *("", "", "1")[len(fields) :]][:3]
    if not (side in _OTHER_SIDE and _HANDS.fullmatch(hands) and ply.isdecimal()) or len(fields) > 3:
        if prefix:
            raise InputError("an SFEN has b or w, the hands and the ply after the board, as in `b 2Pg 1`")
        raise InputError(
            "it could be SFEN, where the first player is b, or the engine's FEN, where that is w. After the "
            "board, write `b - 1` (side, hands, ply) for SFEN, or `[] w - - 0 1` with no space for a FEN"
        )
    held = "".join(letter * int(count or 1) for count, letter in _HELD.findall(hands))
    board = "".join(engine_piece(piece, rules) for piece in re.findall(r"\+?.", board))
    held = "".join(engine_piece(letter, rules)[-1] for letter in held)
    return f"{board}[{held}] {_OTHER_SIDE[side]} - - 0 {(int(ply[:9]) + 1) // 2}"


def _is_fen(board: str, fields: list[str], rules: RuleSet) -> bool:
    """Whether the text has something that only a FEN has."""
    if "[" in board or board.count("/") == rules.ranks or not fields or fields[0].lower() not in _OTHER_SIDE:
        return True
    return bool(re.fullmatch(r"(?:-|[KQkq]+) -(?: .*)?|(?:\d\+\d )?\d+ \d+", " ".join(fields[1:])))


def engine_piece(piece: str, rules: RuleSet) -> str:
    """The engine's spelling of a piece of SFEN or USI."""
    kyoto = built_in_rules("kyotoshogi")
    if (rules.letters, rules.promoted_types) != (kyoto.letters, kyoto.promoted_types):
        return piece
    face = _KYOTO_FACES.get(piece.lower(), piece)
    return face.upper() if piece.isupper() else face


def as_sfen(fen: str) -> str:
    """From a FEN that the referee has written."""
    placement, side, *_, fullmove = fen.split()
    board, _, hand = placement.removesuffix("]").partition("[")
    counts = Counter(sorted(hand, key=_place_in_hand))
    hands = "".join(f"{count}{letter}" if count > 1 else letter for letter, count in counts.items())
    ply = 2 * int(fullmove) - 1 if side == "w" else 2 * int(fullmove)
    return f"{board} {_OTHER_SIDE[side]} {hands or '-'} {ply}"


def _place_in_hand(letter: str) -> tuple[bool, int]:
    return letter.islower(), (_HAND_ORDER + letter.lower()).index(letter.lower())
