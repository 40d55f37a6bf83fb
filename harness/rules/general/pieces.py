"""The pieces of one rule set. On a board each is one character, its code.

An ordinary piece's code is its FEN letter, in upper case for Red. The two sorts of promoted piece that a FEN
tells apart, `+P` and `Q~`, have codes beyond ASCII.
"""

from collections.abc import Collection
from dataclasses import dataclass

from harness.rules.protocol import Side
from harness.rules.stanza.pieces import ANY, BERS, COMMONER, KINDS, KING, ROOK
from harness.rules.stanza.ruleset import RuleSet

_TURNED_OVER, _ONCE_A_PAWN = 0x80, 0x100
_XIANGQI_NAMES = {"fers": "advisor", "rook": "chariot"}


@dataclass(frozen=True, slots=True)
class Piece:
    side: Side
    #: What it moves like now.
    kind: str
    fen: str
    #: The code of what it was before a promotion as in shogi.
    unpromoted: str = ""
    once_a_pawn: bool = False


def coloured(side: Side, letter: str) -> str:
    return letter.upper() if side is Side.RED else letter.lower()


def kind_name(rules: RuleSet, kind: str) -> str:
    """What people call a kind of piece in this variant: `general`, `shogi pawn`, `piece M`."""
    letter = rules.letters.get(kind, "")
    if kind.startswith("customPiece"):
        return f"piece {letter.upper()}"
    if rules.has_generals and (letter == "k" or kind in _XIANGQI_NAMES):
        return _XIANGQI_NAMES.get(kind, "general")
    if kind == COMMONER and letter == "k":
        return "king"
    if kind == BERS and rules.promoted_types.get(ROOK) == BERS:
        return "dragon king"
    return "".join(f" {char.lower()}" if char.isupper() else char for char in kind)


class Pieces(dict[str, Piece]):
    """Every piece that the rules have, by its code."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        #: For a piece that promotes as in shogi, the code of what it becomes.
        self.promoted: dict[str, str] = {}
        #: For a piece that a pawn becomes, its code as such. Only a capture to the hand tells them apart.
        self.from_a_pawn: dict[str, str] = {}
        marked = (rules.captures_to_hand and not rules.drop_loop) or rules.two_boards
        for side in Side:
            for kind in filter(rules.letters.__contains__, reversed(KINDS)):
                code = self.from_a_pawn[self.code(side, kind)] = self.code(side, kind)
                self[code] = Piece(side, kind, code)
                if marked:
                    self.from_a_pawn[code] = chr(ord(code) + _ONCE_A_PAWN)
                    self[self.from_a_pawn[code]] = Piece(side, kind, f"{code}~", once_a_pawn=True)
                if (higher := rules.promoted_types.get(kind)) and higher in rules.letters:
                    # A side that starts with no king can only have one that was promoted.
                    crowned = higher == KING and self.code(side, KING) not in rules.start_fen.split()[0]
                    self.promoted[code] = self.code(side, KING) if crowned else chr(ord(code) + _TURNED_OVER)
                    self[self.promoted[code]] = Piece(side, higher, f"+{code}", unpromoted=code)
        for code in self:
            if self.plain(code) in self.promoted:
                self.promoted[code] = self.promoted[self.plain(code)]
        self.army = {side: self.of(side, [ANY]) for side in Side}
        #: For each piece, those of its side that move like it.
        self.alike = {code: self.of(piece.side, [piece.kind]) for code, piece in self.items()}
        self._order = {code: place for place, code in enumerate(self)}

    def code(self, side: Side, kind: str) -> str:
        """The ordinary piece of that kind, or nothing if the rules have none."""
        return coloured(side, self._rules.letters.get(kind, ""))

    def plain(self, code: str) -> str:
        """The ordinary piece that moves like this one."""
        return self.code(self[code].side, self[code].kind)

    def of(self, side: Side, kinds: Collection[str]) -> str:
        """The codes of a side's pieces of those kinds, promoted ones included."""
        own = ((code, piece.kind) for code, piece in self.items() if piece.side is side)
        return "".join(code for code, kind in own if kind in kinds or ANY in kinds)

    def both(self, kinds: Collection[str]) -> str:
        return self.of(Side.RED, kinds) + self.of(Side.BLACK, kinds)

    def in_order(self, hand: str) -> str:
        """Pieces in hand, as the engine lists them."""
        return "".join(sorted(hand, key=self._order.__getitem__))

    def name(self, code: str) -> str:
        return f"{self._rules.sides[self[code].side]}'s {kind_name(self._rules, self[code].kind)}"


def count(board: str, codes: str) -> int:
    return sum(map(board.count, codes))


def squares_of(board: str, codes: str) -> list[int]:
    squares = []
    for code in set(codes):
        square = board.find(code)
        while square >= 0:
            squares.append(square)
            square = board.find(code, square + 1)
    return sorted(squares)
