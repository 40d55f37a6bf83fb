"""What each piece looks like. Its moves choose its picture, and its letter stands in where there is none.

>>> from harness.rules.stanza.resolve import built_in_rules
>>> [faces(built_in_rules(name))["b"].picture for name in ("chess", "xiangqi")]
['bishop', 'elephant']
"""

from dataclasses import dataclass

from harness.drawing.empty_board import is_ruled
from harness.rules import Side
from harness.rules.general.geometry import WALL
from harness.rules.general.pieces import Pieces, kind_name
from harness.rules.stanza import betza
from harness.rules.stanza.pieces import KING, WAZIR
from harness.rules.stanza.ruleset import RuleSet

#: For each picture, the moves that earn it, in Betza notation. The earlier have the better claim.
_MOVES = {
    "king": ("K",),
    "queen": ("Q", "mQ"),
    "rook": ("R",),
    "bishop": ("B",),
    "knight": ("N", "nN", "fN"),
    "pawn": ("fmWfcF", "fmWfceFifmnD", "fWsW", "fW", "fmWfF"),
    "cannon": ("mRcpR", "pR"),
    "elephant": ("nA", "nZ", "A", "FA"),
    "shield": ("F", "W"),
}
#: Red's character and Black's, for the pictures that xiangqi has.
_CHARACTERS = {
    "king": "帥將",
    "shield": "仕士",
    "elephant": "相象",
    "knight": "傌馬",
    "rook": "俥車",
    "cannon": "炮砲",
    "pawn": "兵卒",
}


@dataclass(frozen=True)
class Face:
    #: In words: `Red's promoted rook`.
    name: str
    #: A wall has none.
    side: Side | None
    #: The names of its glyphs in the Western and the Chinese style, if it has them.
    picture: str = ""
    character: str = ""
    #: What is written on a disc that has no picture, or on a badge beside a promoted piece's picture.
    letters: str = ""


def faces(rules: RuleSet) -> dict[str, Face]:
    """By each piece's code on a board, the wall included."""
    pieces, pictures, ruled = Pieces(rules), _pictures(rules), is_ruled(rules)
    wall = "duck" if rules.walling_rule == "duck" else "wall"
    found = {WALL: Face(wall, None, wall)}
    for code, piece in pieces.items():
        picture, letters = pictures.get(piece.kind, ""), piece.fen.upper()
        if picture and not piece.unpromoted:
            letters = "~" if piece.once_a_pawn else ""
        promoted = "" if piece.fen == code else "promoted "
        name = kind_name(rules, pieces[piece.unpromoted or code].kind)
        character = _CHARACTERS[picture][piece.side is Side.BLACK] if ruled and picture in _CHARACTERS else ""
        words = f"{rules.sides[piece.side]}'s {promoted}{name}"
        found[code] = Face(words, piece.side, picture, character, letters)
    return found


def _pictures(rules: RuleSet) -> dict[str, str]:
    """By kind. No two kinds share a picture, and a king or a general has the king's however it moves."""
    taken = {kind: "king" for kind in (KING, WAZIR) if rules.has_generals and rules.letters.get(kind) == "k"}
    taken = {KING: "king"} if KING in rules.letters else taken
    strides = {kind: set(betza.parse(rules.moves_of(kind))) for kind in rules.letters}
    for picture, claims in _MOVES.items():
        for moves in claims:
            for kind in strides:
                free = kind not in taken and picture not in taken.values()
                if free and strides[kind] == set(betza.parse(moves)):
                    taken[kind] = picture
    return taken
