"""The World Xiangqi Federation's notation, written as Fairy-Stockfish writes it.

`C2=5` is the usual form. Of two in tandem, `R+=8` moves the front one and `R-=8` the rear. With three on a
file, or tandems on two files, `17+1` moves the first piece of file 7. Also read are `C2.5`, lower case,
N and B for H and E, `+R=8`, `+7+1`, `P=+1` for the middle one, and `Pa+1` to `Pe+1` for numbered soldiers.
"""

import re

from harness.notation import relative
from harness.notation.matching import only
from harness.notation.relative import Direction, Place, RelativeMove, file_mates, file_number
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.xiangqi import ELEPHANT, HORSE, KINDS, MOVES

_LETTERS = {kind: kind.upper() for kind in KINDS} | {HORSE: "H", ELEPHANT: "E"}
_KINDS = {letter: kind for kind in KINDS for letter in (kind.upper(), _LETTERS[kind])}
_SIGNS = {Direction.ADVANCE: "+", Direction.RETREAT: "-", Direction.TRAVERSE: "="}
_DIRECTIONS = {sign: direction for direction, sign in _SIGNS.items()} | {".": Direction.TRAVERSE}
_PLACES: dict[str, Place | int] = {
    "+": Place.FRONT,
    "-": Place.REAR,
    **dict.fromkeys("=.", Place.MIDDLE),
    **{letter: number for number, letter in enumerate("abcde", 1)},
    **{str(number): number for number in range(1, 11)},
}

PATTERN = re.compile(
    r"(?:(?P<kind>[kabehnrcp])(?:(?P<file>[1-9])|(?P<place>[-+=.a-e]))"
    r"|(?P<place_first>[-+=.]|10|[1-9])(?:(?P<kind_second>[kabehnrcp])|(?P<file_second>[1-9])))"
    r"(?P<direction>[-+=.])(?P<number>[1-9])[+#]*",
    re.IGNORECASE | re.ASCII,
)


def wxf(referee: GeneralReferee, state: Position, move: str) -> str:
    origin = MOVES[move][0]
    piece, line = state.board[origin], file_mates(state.board, origin)
    file = file_number(state.turn, origin)
    if len(line) > 2 or (len(line) == 2 and len(relative.tandems(state.board, piece)) > 1):
        subject = f"{line.index(origin) + 1}{file}"
    elif relative.mate_could_follow(referee, state, move):
        subject = _LETTERS[piece.lower()] + ("+" if origin == line[0] else "-")
    else:
        subject = f"{_LETTERS[piece.lower()]}{file}"
    direction, number = relative.action(state.turn, move)
    return f"{subject}{_SIGNS[direction]}{number}"


def read(referee: GeneralReferee, state: Position, match: re.Match[str], first_rank: int = 1) -> str:
    kind, file = match["kind"] or match["kind_second"], match["file"] or match["file_second"]
    place = match["place"] or match["place_first"]
    description = RelativeMove(
        _DIRECTIONS[match["direction"]],
        int(match["number"]),
        _KINDS[kind.upper()] if kind else None,
        int(file) if file else None,
        _PLACES[place.lower()] if place else None,
    )
    return only(match[0], description.fitting(referee, state))
