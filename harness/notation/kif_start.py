"""Where a game in KIF starts: a handicap (手合割), or a diagram of the board (BOD) with the hands.

>>> start = KifStart()
>>> start.read("手合割:二枚落ち"), start.sfen()
(True, 'lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1')
"""

import re
from dataclasses import dataclass, field

from harness.errors import InputError, quoted
from harness.notation.kif import NUMERALS, PIECES, number

_EVEN = "平手"
_MINISHOGI = ("5五将棋", "五々将棋", "五五将棋", "55将棋")
#: The top two ranks. The player who gives a handicap sits there, and moves first.
_HANDICAPS = {
    _EVEN: "lnsgkgsnl/1r5b1",
    "香落": "lnsgkgsn1/1r5b1",
    "右香落": "1nsgkgsnl/1r5b1",
    "両香落": "1nsgkgsn1/1r5b1",
    "角落": "lnsgkgsnl/1r7",
    "飛車落": "lnsgkgsnl/7b1",
    "飛落": "lnsgkgsnl/7b1",
    "飛香落": "lnsgkgsn1/7b1",
    "二枚落": "lnsgkgsnl/9",
    "三枚落": "lnsgkgsn1/9",
    "四枚落": "1nsgkgsn1/9",
    "五枚落": "2sgkgsn1/9",
    "左五枚落": "1nsgkgs2/9",
    "六枚落": "2sgkgs2/9",
    "左七枚落": "2sgkg3/9",
    "右七枚落": "3gkgs2/9",
    "八枚落": "3gkg3/9",
    "十枚落": "4k4/9",
}
_BOARDS = {name: f"{top}/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL" for name, top in _HANDICAPS.items()}
_BOARDS |= dict.fromkeys(_MINISHOGI, "rbsgk/4p/5/P4/KGSBR")
#: SFEN's letter for each of the players' names.
_SIDES = {"先手": "b", "下手": "b", "後手": "w", "上手": "w"}
_PLAYER = "|".join(_SIDES)
_LINE = re.compile(
    rf"手合割\s*:\s*(?P<handicap>.*)|(?P<holder>{_PLAYER})の持ち?駒\s*:(?P<hand>.*)|(?P<mover>{_PLAYER})番"
    r"|\|(?P<rank>[^|]*)\|.?|手数\s*=\s*(?P<plies>[0-9]{1,4}).*"
)
_SQUARE = re.compile(r"([vV]?)(成?[^\s^])")
_HELD = re.compile(rf"([歩香桂銀金角飛])(?:([0-9]{{1,2}})|(十)?([{NUMERALS}])?)")


@dataclass
class KifStart:
    """A diagram overrules the handicap."""

    _handicap: str = _EVEN
    _ranks: list[str] = field(default_factory=list)
    _hands: dict[str, str] = field(default_factory=dict)
    _mover: str = ""
    _plies: int = 0

    @staticmethod
    def takes(line: str) -> bool:
        return bool(_LINE.fullmatch(line))

    def read(self, line: str) -> bool:
        """Whether the line, which has no full-width forms, says something of the start."""
        if not (match := _LINE.fullmatch(line)):
            return False
        if match["handicap"]:
            self._handicap = match["handicap"].removesuffix("ち")
        elif match["holder"]:
            self._hands[_SIDES[match["holder"]]] = _hand(match["hand"])
        elif match["mover"]:
            self._mover = _SIDES[match["mover"]]
        elif match["rank"]:
            self._ranks.append(_rank(match["rank"]))
        elif match["plies"]:
            self._plies = int(match["plies"])
        return True

    @property
    def variant(self) -> str:
        is_small = len(self._ranks) == 5 if self._ranks else self._handicap in _MINISHOGI
        return "minishogi" if is_small else "shogi"

    def sfen(self) -> str:
        if not (board := "/".join(self._ranks) or _BOARDS.get(self._handicap)):
            raise InputError(f"the handicap {quoted(self._handicap)} is not known, and there is no diagram")
        has_handicap = self._handicap in _HANDICAPS and self._handicap != _EVEN
        mover = self._mover or ("w" if has_handicap else "b")
        hands = self._hands.get("b", "") + self._hands.get("w", "").lower()
        return f"{board} {mover} {hands or '-'} {self._plies + 1}"


def _rank(text: str) -> str:
    squares = ""
    for upside_down, name in _SQUARE.findall(text):
        if name not in (*PIECES, "・"):
            raise InputError(f"the diagram has {quoted(name)}, which is no piece")
        letter = PIECES.get(name, ".")
        squares += letter.lower() if upside_down else letter
    return re.sub(r"\.+", lambda gap: str(len(gap[0])), squares)


def _hand(text: str) -> str:
    if (rest := _HELD.sub("", text).strip(" ,、")) not in ("", "なし", "無し"):
        raise InputError(f"a hand holds {quoted(rest)}, which is no piece")
    hand = ""
    for name, digits, ten, units in _HELD.findall(text):
        count = int(digits) if digits else (10 if ten else 0) + (number(units) if units else 0)
        hand += f"{count}{PIECES[name]}" if count > 1 else PIECES[name]
    return hand
