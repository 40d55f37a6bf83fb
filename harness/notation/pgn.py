"""The syntax of PGN: tags, moves as text, and a result. What they mean is not known here.

Comments, annotations and variations are passed over, and so is any text between games.

>>> [score] = parse_pgn('[Red "Red"] 1. C2=5! {central} (1. E3+5) H8+7 $1 1-0 Visit our site')
>>> score
Score(line=1, tags={'red': 'Red'}, moves=['C2=5!', 'H8+7'], result='1-0')
"""

import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from harness.errors import InputError, quoted
from harness.notation import chinese
from harness.notation.moves import is_move, plain
from harness.textfile import printable

MAX_NESTING = 100
MAX_PLIES = 20_000
WIDTH = 79

RED_WINS, BLACK_WINS, DRAWN, UNKNOWN = "1-0", "0-1", "1/2-1/2", "*"
_SPELLINGS = {
    RED_WINS: "1:0 红胜 紅勝 红先胜 紅先勝 黑负 黑負",
    BLACK_WINS: "0:1 黑胜 黑勝 红先负 紅先負 红负 紅負",
    DRAWN: "1/2 ½-½ 0.5-0.5 .5-.5 draw 和 和棋 和局 红先和 紅先和",
    UNKNOWN: "? - 未知",
}
_RESULTS = {plain(word): result for result, words in _SPELLINGS.items() for word in (result, *words.split())}

_QUOTE = '["\u201c\u201d]'
_DOT = "[.\u2026\u3001\uff0e]"
#: A comma before a square stays in the word, since it may lead to a wall.
_WORD = r"[^\s{}()\[\];$,]+(?:,[a-l]\d[^\s{}()\[\];$,]*)*"
_TOKEN = re.compile(
    rf"""
      (?P<skip> ^%.* | [\s,] | \{{[^}}]*\}} | ;.* | \$\d+ | e\.p\. )
    | (?P<tag> \[\s*(?P<name>\w+)\s*
        (?: "(?P<value>(?:[^"\\\n]|\\.)*)"\s*\] | {_QUOTE}(?P<loose>.*?){_QUOTE}[ \t]*\] ) )
    | (?P<open> \( ) | (?P<close> \) )
    # `17.6` is a move in WXF, and `0.5-0.5` a result.
    | (?P<number> (?!\d\d\.\d(?![\w.+=-])|0?\.5-)
        (?: \d+[ ]?{_DOT}+ | \d+(?!\S) | {_DOT}+(?!\S) | \.{{2,}} ) )
    | (?P<word> (?-x:{chinese.PATTERN.pattern}) | {_WORD} )
    """,
    re.VERBOSE | re.MULTILINE,
)
_GLYPH = re.compile("(?!--$)[-+=/!?#~N\u00b1\u2213\u221e\u2a71\u2a72\u25a1]*")
_GAME_START = re.compile(
    rf"\[[ \t]*\w+[ \t]*{_QUOTE}"
    r"|(?i:\[(?:variant|fen)\b)"  # Even a broken one, which must not pass for text between games.
    rf"|^[ \t]*(?P<number>1[ ]?{_DOT}+[ \t]*)?(?P<word>{chinese.PATTERN.pattern}|{_WORD})",
    re.MULTILINE,
)


@dataclass
class Score:
    """One game as a file has it."""

    line: int
    #: By name in lower case.
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    #: The result that closes the moves.
    result: str | None = None


def parse_result(text: str) -> str | None:
    """The result in PGN's spelling, if the text is one."""
    return _RESULTS.get(plain(text).lower().replace(" ", ""))


def parse_pgn(text: str) -> Iterator[Score]:
    at, line = 0, 1
    while (start := _next_game(text, at)) is not None:
        score = Score(line + text.count("\n", at, start))
        end = read_game(text, start, len(text), score)
        yield score
        at, line = end, score.line + text.count("\n", start, end)


def _next_game(text: str, at: int) -> int | None:
    """Where a tag, or a line that begins with a first move, comes next. A lone game needs no numbers."""
    for match in _GAME_START.finditer(text, at):
        word = match["word"]
        if word is None or ((match["number"] or not at) and is_move(word)):
            return match.start()
    return None


def read_game(text: str, start: int, end: int, score: Score) -> int:
    """Fill `score` from the game that begins at `start`, and return where it stops."""

    def error(at: int, problem: str) -> InputError:
        line = score.line + text.count("\n", start, at)
        return InputError(f"line {line}: {problem}")

    at = start
    variations: list[int] = []
    while at < end:
        token = _TOKEN.match(text, at, end)
        if token is None:
            raise error(at, _stray(text[at : at + 60].partition("\n")[0]))
        if token["tag"]:
            name, value = token["name"].lower(), _tag_value(token)
            if score.moves or variations or (name in score.tags and name in ("event", "game")):
                break
            if score.tags.setdefault(name, value) != value:
                raise error(at, f"the {token['name']} tag is there twice. Keep one.")
        elif token["open"]:
            variations.append(at)
            if len(variations) > MAX_NESTING:
                raise error(at, f"variations are nested deeper than the limit of {MAX_NESTING}")
        elif token["close"]:
            if not variations:
                raise error(at, "this `)` closes no variation")
            variations.pop()
        elif (word := token["word"]) and not variations and not _GLYPH.fullmatch(plain(word)):
            if result := parse_result(word):
                score.result = result
                return token.end()
            score.moves.append(word)
            if len(score.moves) > MAX_PLIES:
                raise error(at, f"the game is longer than the limit of {MAX_PLIES:,} plies")
        at = token.end()
    if variations:
        raise error(variations[0], "this variation is never closed with `)`")
    return at


def _tag_value(token: re.Match[str]) -> str:
    value = token["loose"] if token["value"] is None else re.sub(r'\\([\\"])', r"\1", token["value"])
    return printable(value).strip()


def _stray(text: str) -> str:
    if text.startswith("{"):
        return "this comment is never closed with `}`"
    if text.startswith("["):
        return f'{quoted(text)} is not a tag. Write [Name "value"].'
    return f"{quoted(text)} is not PGN"


def format_pgn(tags: Mapping[str, str], movetext: str) -> str:
    """One game. A move number stays on the line of its move."""
    lines = [f'[{name} "{_escaped(value)}"]' for name, value in tags.items()]
    glued = re.sub(r"(?<=\.) ", "\0", f"{movetext} {tags['Result']}".strip())
    body = textwrap.fill(glued, WIDTH, break_long_words=False, break_on_hyphens=False).replace("\0", " ")
    return "\n".join([*lines, "", body, ""])


def _escaped(value: str) -> str:
    return printable(value).replace("\\", "\\\\").replace('"', '\\"')
