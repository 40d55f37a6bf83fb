"""Chinese notation: 炮二平五 for Red, and 马８进７, in full-width digits, for Black.

Two or three in tandem are 前, 中 and 后. More soldiers than that, or two files of them, are numbered from the
right and from the front: 一兵平五. Advisors and elephants keep their file unless that leaves a doubt.
Also read are traditional characters, any digits for either side, 前七平六, 前兵七平六 and 炮前平五.
"""

import re

from harness.notation import relative
from harness.notation.matching import only
from harness.notation.relative import Direction, Place, RelativeMove, file_mates, file_number
from harness.rules import Side
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.xiangqi import ADVISOR, ELEPHANT, MOVES, SOLDIER

#: For each kind: the character written for Red, the one for Black, and others that are read.
_PIECES = {
    "k": "帅将帥將",
    "a": "仕士",
    "b": "相象",
    "n": "马马馬傌㐷",
    "r": "车车車俥伡",
    "c": "炮炮砲包",
    "p": "兵卒",
}
_VERBS = {Direction.ADVANCE: "进進", Direction.RETREAT: "退", Direction.TRAVERSE: "平"}
_NUMERALS = "一二三四五六七八九十"
_WIDE_DIGITS = "".join(chr(ord("\N{FULLWIDTH DIGIT ONE}") + index) for index in range(9))

_KINDS = {char: kind for kind, chars in _PIECES.items() for char in chars}
_DIRECTIONS = {char: direction for direction, chars in _VERBS.items() for char in chars}
_NUMBERS = {
    char: number for chars in (_NUMERALS, _WIDE_DIGITS, "123456789") for number, char in enumerate(chars, 1)
}
_PLACES = {"前": Place.FRONT, "中": Place.MIDDLE, "后": Place.REAR, "後": Place.REAR}

_KIND, _VERB, _NUMBER, _PLACE = (f"[{''.join(chars)}]" for chars in (_KINDS, _DIRECTIONS, _NUMBERS, _PLACES))
_SUBJECT = (
    rf"(?:{_KIND} ?(?:{_NUMBER}|{_PLACE})|(?:{_PLACE}|{_NUMBER}){_KIND} ?{_NUMBER}?|{_PLACE} ?{_NUMBER})"
)
#: Some programs pad a narrow digit with a space.
PATTERN = re.compile(rf"{_SUBJECT} ?{_VERB} ?{_NUMBER}")


def chinese(referee: GeneralReferee, state: Position, move: str) -> str:
    digits = _NUMERALS if state.turn is Side.RED else _WIDE_DIGITS
    direction, number = relative.action(state.turn, move)
    return _subject(referee, state, move, digits) + _VERBS[direction][0] + digits[number - 1]


def _subject(referee: GeneralReferee, state: Position, move: str, digits: str) -> str:
    origin = MOVES[move][0]
    piece, line = state.board[origin], file_mates(state.board, origin)
    kind = piece.lower()
    name, file = _PIECES[kind][state.turn is Side.BLACK], digits[file_number(state.turn, origin) - 1]
    if len(line) == 1 or (
        kind in (ADVISOR, ELEPHANT) and not relative.mate_could_follow(referee, state, move)
    ):
        return name + file
    place = {2: "前后", 3: "前中后"}.get(len(line), _NUMERALS)[line.index(origin)]
    in_tandem = [square for each in relative.tandems(state.board, piece) for square in each]
    if in_tandem == line:
        return place + name
    if kind == SOLDIER and len(in_tandem) <= len(_NUMERALS):
        return _NUMERALS[in_tandem.index(origin)] + name
    return place + name + file


def read(referee: GeneralReferee, state: Position, match: re.Match[str], first_rank: int = 1) -> str:
    *subject, verb, number = list(match[0].replace(" ", ""))
    kind = next((_KINDS[char] for char in subject if char in _KINDS), None)
    file = _NUMBERS.get(subject[-1])
    place = next((_PLACES[char] for char in subject if char in _PLACES), None) or _NUMBERS.get(subject[0])
    description = RelativeMove(_DIRECTIONS[verb], _NUMBERS[number], kind, file, place)
    return only(match[0], description.fitting(referee, state))
