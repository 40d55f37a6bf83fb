"""A file of shogi in KIF: a header, a numbered line for each move, and one for the ending.

Comments, times and variations (変化) are passed over.

>>> [game] = parse_kif("先手:甲\\n1 7六歩(77) ( 0:01/00:00:01)\\n2 投了")
>>> game.tags["red"], game.moves, game.result
('甲', ['7六歩(77)'], '1-0')
"""

import re
import unicodedata
from collections.abc import Iterator

from harness.errors import IllegalMoveError, InputError, quoted
from harness.notation import kif, shogi_results
from harness.notation.kif_start import KifStart
from harness.notation.moves import read_move
from harness.notation.pgn import BLACK_WINS, MAX_PLIES, RED_WINS, PgnGame
from harness.rules import RefereedGame, Variant
from harness.textfile import printable

_TAGS = {
    **dict.fromkeys(("先手", "下手"), "red"),
    **dict.fromkeys(("後手", "上手"), "black"),
    **dict.fromkeys(("開始日時", "対局日"), "date"),
    "棋戦": "event",
    "場所": "site",
    "戦型": "opening",
}
_REPETITION, _FOULS = "千日手", ("反則勝ち", "反則負け")
_ENDINGS = {
    **dict.fromkeys(("投了", "詰み", "詰"), shogi_results.LOSS),
    **dict.fromkeys(("切れ負け", "時間切れ", "Time-up"), shogi_results.LOSS_ON_TIME),
    **dict.fromkeys(("反則勝ち", "入玉勝ち", "宣言勝ち", "不戦勝"), shogi_results.RULED_WIN),
    **dict.fromkeys(("反則負け", "不戦敗"), shogi_results.RULED_LOSS),
    **dict.fromkeys((_REPETITION, "持将棋", "引き分け", "最大手数"), shogi_results.RULED_DRAW),
    **dict.fromkeys(("中断", "封じ手", "不詰"), shogi_results.NO_RESULT),
}
_SIGN = re.compile(
    r"^[ \t]*+(?:手数-+指手|手合割[:\uff1a]|[先後上下]手の持ち?駒|\d++[ \t]++\S{1,3}\s?\S{1,4}\(\d\d\))",
    re.MULTILINE,
)
_FIELD = re.compile(rf"({'|'.join(_TAGS)})\s*[:\uff1a](.*)")
#: The time may follow, and a `+` where a variation branches off.
_PLY = re.compile(
    rf"(?P<number>[0-9]{{1,5}}?)??[.\s]*+(?:(?P<move>{kif.PATTERN.pattern})|[▲△]?(?P<ending>{'|'.join(_ENDINGS)}))"
    r"\s*+(?:\([\d\s:./]*\))?\s*+\+?"
)
#: A line that is meant for a move. The numbers of the files above a diagram are not.
_MEANT_AS_A_PLY = re.compile(r"[0-9]++\s++[^\s0-9]|[0-9]++\s++[0-9]\S|[▲△☗☖]")
_SUMMARY = re.compile(r"まで\s*[0-9]+\s*手で?(.*)")
_VERDICT = re.compile(r"([先下後上])手の(?:反則|入玉|宣言|不戦)?(勝ち|負け)")


def is_kif(text: str) -> bool:
    return any(not sign[0].isascii() for sign in _SIGN.finditer(text))


def parse_kif(text: str) -> Iterator[PgnGame]:
    """A header after the moves begins another game."""
    reader = _KifReader(1)
    for number, raw in enumerate(text.split("\n"), 1):
        line = unicodedata.normalize("NFKC", raw).strip()
        if not line or line.startswith(("*", "#", "&")):
            continue
        if reader.has_begun and (_FIELD.match(line) or KifStart.takes(line) or line.startswith("手数-")):
            yield reader.finished()
            reader = _KifReader(number)
        try:
            reader.read(line, raw.strip(), number)
        except InputError as error:
            reader.game.fault = reader.game.fault or (number, str(error))
    if reader.has_begun or reader.has_start:
        yield reader.finished()


class _KifReader:
    def __init__(self, line: int) -> None:
        self.game = PgnGame(line)
        self.has_begun = self.has_start = False
        self._start = KifStart()
        self._ending = self._summary = ""
        self._in_variations = False
        #: The number that the last ply bears, and its line in the file.
        self._number, self._last_move_line = 0, line

    def read(self, line: str, as_written: str, number: int) -> None:
        if self._in_variations or line.startswith("変化"):
            self._in_variations = True
        elif field := _FIELD.match(as_written):
            self._read_field(_TAGS[field[1]], printable(field[2].replace("\u3000", " ")).strip())
        elif self._start.read(line) or line.startswith("手数-"):
            self.has_start = True
        elif summary := _SUMMARY.match(line):
            self._summary = summary[1]
        elif ply := _PLY.fullmatch(line):
            self.has_begun = True
            self._read_ply(ply, number)
        elif _MEANT_AS_A_PLY.match(line):
            self.has_begun = True
            raise InputError(f"{quoted(as_written)} is neither a move nor an ending of KIF")

    def _read_field(self, tag: str, value: str) -> None:
        if tag == "date" and (date := re.match(r"(\d{4})\D(\d\d?)\D(\d\d?)", value)):
            value = "{:04}.{:02}.{:02}".format(*map(int, date.groups()))
        if value:
            self.game.tags[tag] = value

    def _read_ply(self, ply: re.Match[str], line: int) -> None:
        if ply["ending"]:
            self._ending = self._ending if self._ending not in ("", "中断", "封じ手") else ply["ending"]
            return
        if self._ending:
            raise InputError(f"there are moves after the game's end, {self._ending}")
        number = int(ply["number"] or self._number + 1)
        if self.game.moves and number != self._number + 1:
            raise InputError(f"move {number} follows move {self._number}")
        if len(self.game.moves) == MAX_PLIES:
            raise InputError(f"the game is longer than the limit of {MAX_PLIES:,} plies")
        self._number, self._last_move_line = number, line
        self.game.moves.append(ply["move"])

    def finished(self) -> PgnGame:
        game = self.game
        try:
            game.tags |= {"variant": self._start.variant, "fen": f"sfen {self._start.sfen()}"}
        except InputError as error:
            game.fault = game.fault or (game.line, str(error))
        ending = self._ending or next((word for word in _ENDINGS if word in self._summary), "")
        # In minishogi a repetition is no draw, and the referee knows who loses it.
        if ending and (ending, self._start.variant) != (_REPETITION, "minishogi"):
            _ENDINGS[ending].close(game)
        # The summary names the winner outright, where programs differ over whose foul or flag it was.
        if verdict := _VERDICT.search(self._summary):
            game.result = RED_WINS if (verdict[1] in "先下") == (verdict[2] == "勝ち") else BLACK_WINS
        if ending in _FOULS and not game.fault and _ends_with_a_foul(game):
            words = f"the game was lost by the illegal move {quoted(game.moves.pop())}, which is left out."
            game.passed_over.append((self._last_move_line, words))
            if not verdict:
                shogi_results.RULED_LOSS.close(game)
        return game


def _ends_with_a_foul(text: PgnGame) -> bool:
    """Whether the last move, and no other, is illegal."""
    played = 0
    try:
        game = RefereedGame(Variant(text.tags["variant"]), text.tags["fen"])
        for move in text.moves:
            game.push(read_move(game, move))
            played += 1
    except IllegalMoveError:
        return played == len(text.moves) - 1
    except InputError:
        return False
    return False
