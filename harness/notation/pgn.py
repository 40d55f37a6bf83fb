"""The syntax of PGN: tags, moves as text, and a result. What they mean is not known here.

Comments, annotations and variations are passed over, and so is any text between games.

>>> [game] = parse_pgn('[Red "Red"] 1. C2=5! {central} (1. E3+5) H8+7 $1 1-0 Visit our site')
>>> game.tags, game.moves, game.result
({'red': 'Red'}, ['C2=5!', 'H8+7'], '1-0')
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from harness.errors import quoted
from harness.notation import chinese
from harness.notation.headers import header_tags
from harness.notation.moves import is_move, plain
from harness.textfile import printable

MAX_NESTING = 100
MAX_PLIES = 20_000
WIDTH = 79

RED_WINS, BLACK_WINS, DRAWN, UNKNOWN = "1-0", "0-1", "1/2-1/2", "*"
_SPELLINGS = {
    RED_WINS: "1:0 红胜 紅勝 红先胜 紅先勝 黑负 黑負 红方胜 紅方勝 红胜黑 紅勝黑 先胜 先勝",
    BLACK_WINS: "0:1 黑胜 黑勝 红先负 紅先負 红负 紅負 黑方胜 黑方勝 黑后胜 黑後勝 先负 先負",
    DRAWN: "1/2 ½-½ 0.5-0.5 .5-.5 draw 和 和棋 和局 红先和 紅先和 先和 红方和 紅方和 平局",
    UNKNOWN: "? - 未知",
}
_RESULTS = {plain(word): result for result, words in _SPELLINGS.items() for word in (result, *words.split())}

_QUOTE = '["\u201c\u201d]'
_DOT = "[.\u2026\u3001\uff0e]"
#: A comma before a square stays in the word, since it may lead to a wall.
_WORD = r"[^\s{}()\[\];$,]+(?:,[a-l]\d[^\s{}()\[\];$,]*)*"
#: One that runs into the next game's tags has lost its closing brace.
_COMMENT = r'\{(?:[^}\n]|\n(?!\[\w+[ ]"))*+\}'
#: Between games a brace may be mere prose, so a comment there holds no other.
_OUTER_COMMENT = r'\{(?:[^{}\n]|\n(?!\[\w+[ ]"))*+\}'
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_TOKEN = re.compile(
    rf"""
      (?P<skip> ^%.* | [\s,] | {_COMMENT} | ;.* | \$\d+ | e\.[ ]?p\b\.? | ep(?![\w.]) )
    | (?P<tag> \[\s*(?P<name>\w+)\s*
        (?: "(?P<value>(?:[^"\\\n]|\\.)*)"\s*\] | {_QUOTE}(?P<loose>.*?){_QUOTE}[ \t]*\] ) )
    | (?P<open> \( ) | (?P<close> \) )
    # `17.6` is a move in WXF, `0000` a null move, and `0.5-0.5` a result.
    | (?P<number> (?!\d\d\.\d(?![\w.+=-])|0000(?!\S)|0?\.5-)
        (?: \d+[ ]?{_DOT}+ | \d+(?!\S) | {_DOT}+(?!\S) | \.{{2,}} ) )
    | (?P<word> (?-x:{chinese.PATTERN.pattern}) | {_WORD} )
    """,
    re.VERBOSE | re.MULTILINE,
)
#: Most of any file: a move in chess's SAN, with the spaces, comments and number (if not 1) before it.
_USUAL_MOVE = re.compile(
    rf"(?:[ \n]|{_COMMENT})++(?:(?P<number>(?!1\.)[1-9][0-9]{{0,3}})\.++[ \n]++)?"
    r"(?P<word>(?:[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8](?:=[QRBN])?|O-O(?:-O)?)[+#]?)(?=[ \n])"
)
_GLYPH = re.compile("(?!--$)[-+=/!?#~N\u00b1\u2213\u221e\u2a71\u2a72\u25a1]*")
_MOVE_WORD = re.compile(rf"{chinese.PATTERN.pattern}|{_WORD}")
#: White's first move. Black's has more dots.
_MOVE_ONE = re.compile(rf"[ \t]*+1[ ]?(?!\u2026){_DOT}(?![ ]*{_DOT})\s*+(?P<word>{_MOVE_WORD.pattern})")
_NEXT_WORD = re.compile(rf"\s*+({_MOVE_WORD.pattern})")
_GAME_START = re.compile(
    rf"(?P<comment>{_OUTER_COMMENT}|^[;%].*)"
    rf"|\[[ \t]*\w+[ \t]*{_QUOTE}"
    r"|(?i:\[(?:variant|fen)\b)"  # Even a broken one, which must not pass for text between games.
    rf"|(?:^|(?<=\}}))[ \t]*+(?P<number>1[ ]?{_DOT}+[ \t]*)?(?P<word>{_MOVE_WORD.pattern})",
    re.MULTILINE,
)
_NUMBERED_MOVE = re.compile(rf"(?<![\w.])(?P<number>\d{{1,5}})[ ]?{_DOT}+\s*+(?P<word>{_MOVE_WORD.pattern})")
#: A word that might be a mistyped move, and so is no prose.
_MOVE_LIKE = re.compile(
    r"(?=.*[\d进進退平]).{1,8}|[车車俥马馬傌炮砲包兵卒相象仕士帅帥将將前后後中].{2,4}|[Oo0-]+"
)
_LINE_OF_MOVES = re.compile(
    rf"^[ \t]*+(?P<number>(?P<digits>\d{{1,5}})[ ]?{_DOT}+[ \t]*+)?(?P<word>{_MOVE_WORD.pattern})",
    re.MULTILINE,
)
_PLAIN_RESULT = re.compile(r"(?<!\S)(?:1-0|0-1|1/2-1/2)(?!\S)")
#: As many words as fit on a line, or one that is too long for any.
_FULL_LINE = re.compile(rf"[^ ](?:.{{0,{WIDTH - 2}}}[^ ])?(?![^ ])|[^ ]+")
#: How far after a result the game's next move is looked for.
_LOOKAHEAD = 500


@dataclass
class PgnGame:
    """One game as a file has it."""

    line: int
    #: By name in lower case.
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    #: The result that closes the moves.
    result: str | None = None
    #: Why it cannot be read, with the line.
    fault: tuple[int, str] | None = None
    #: A warning for any moves around it that belong to no game, with the line.
    passed_over: list[tuple[int, str]] = field(default_factory=list)


def parse_result(text: str) -> str | None:
    """The result in PGN's spelling, if the text is one."""
    return _RESULTS.get(plain(text).lower().replace(" ", ""))


def parse_pgn(text: str) -> Iterator[PgnGame]:
    """A game at fault does not stop the rest."""
    at, line, start = 0, 1, _next_game(text, 0, len(text))
    while start < len(text):
        game = PgnGame(line + text.count("\n", at, start))
        header = header_tags(text[at:start])
        end = GameReader(text, start, len(text), game, has_header=bool(header)).read()
        end = _after_the_fault(text, end, has_moves=bool(game.moves)) if game.fault else end
        game.tags = game.tags or header
        if not at:
            _note_stray_moves(game, text, 0, start, 1)
        line = game.line + text.count("\n", start, end)
        at, start = end, _next_game(text, end, len(text))
        _note_stray_moves(game, text, at, start, line)
        if start == len(text):  # A last game's footer can be nobody else's header.
            game.tags = header_tags(text[at:]) | game.tags
        yield game


def _next_game(text: str, at: int, end: int, *, bare: bool = True) -> int:
    """Where a tag, or a line that begins with a first move, comes next. `bare` moves need no numbers.

    A first move may also follow a comment, or the last game, on the same line.
    """
    if _is_move_one(text, at, end):
        return at
    for match in _GAME_START.finditer(text, at, end):
        if match["comment"]:
            continue
        if (word := match["word"]) is None or (
            match["number"] and (is_move(word) or _MOVE_LIKE.fullmatch(word))
        ):
            return match.start()
        if bare and is_move(word) and (not match.start() or _is_all_moves(text, match.start())):
            return match.start()
    return end


def _is_move_one(text: str, at: int, end: int) -> bool:
    first = _MOVE_ONE.match(text, at, end)
    return bool(first and is_move(first["word"]))


def _is_all_moves(text: str, at: int) -> bool:
    words = _MOVE_WORD.findall(text[at : at + WIDTH].partition("\n")[0])[:4]
    return all(is_move(word) or parse_result(word) for word in words)


def _after_the_fault(text: str, at: int, *, has_moves: bool) -> int:
    """Where the next game begins: at the first tag, or first move, after this game's moves."""
    first = text.rfind("\n", 0, at) + 1
    for line in re.compile(r"\S.*").finditer(text, first):
        is_tag = line[0].startswith("[")
        start = text.rfind("\n", 0, line.start()) + 1
        begins = is_tag or _next_game(text, start, line.end(), bare=False) < line.end()
        if has_moves and begins and line.start() > at:
            return start
        has_moves |= not is_tag
    return len(text)


def _note_stray_moves(game: PgnGame, text: str, start: int, end: int, line: int) -> None:
    comments_or_words = re.compile(rf"\{{[^{{}}]*+\}}|(?m:^[;%].*)|{_MOVE_WORD.pattern}")
    for word in comments_or_words.finditer(text, start, end):
        if is_move(word[0]):
            words = f"the moves from {quoted(word[0])} belong to no game, and are passed over."
            game.passed_over.append((line + text.count("\n", start, word.start()), words))
            return


class _SyntaxFault(Exception):
    """`args` are the place in the text, and the problem."""


class GameReader:
    """Fills `game` from the text that begins at `start`."""

    def __init__(self, text: str, start: int, end: int, game: PgnGame, *, has_header: bool = False) -> None:
        self._text, self._start, self._end, self._game = text, start, end, game
        self._at, self._number, self._has_header = start, 0, has_header
        #: Where each open variation began.
        self._variations: list[int] = []
        #: Whether a remark such as `draw offered` has begun, which lasts until the next move.
        self._in_a_remark = False
        #: Whether a move number still waits for its move, and up to where more moves are known to follow.
        self._move_is_due, self._moves_until = False, 0

    def read(self) -> int:
        """Returns where the game stops."""
        try:
            while self._at < self._end and not self._at_a_footer() and self._read_token():
                self._read_usual_moves()
            if self._variations:
                raise _SyntaxFault(self._variations[0], "this variation is never closed with `)`")
        except _SyntaxFault as fault:
            self._at, problem = fault.args
            self._game.fault = self._game.line + self._text.count("\n", self._start, self._at), problem
        return self._at

    def _read_usual_moves(self) -> None:
        """What `_read_token` would make of them, in one step for each move."""
        moves = self._game.moves
        if self._variations or not self._game.tags:
            return
        while len(moves) < MAX_PLIES and (move := _USUAL_MOVE.match(self._text, self._at, self._end)):
            moves.append(move["word"])
            self._at, self._number = move.end(), int(move["number"] or self._number)
            self._in_a_remark = self._move_is_due = False

    def _read_token(self) -> bool:
        """False once the game is over."""
        text, at, game = self._text, self._at, self._game
        if (token := _TOKEN.match(text, at, self._end)) is None:
            raise _SyntaxFault(at, _stray(text[at : at + 60].partition("\n")[0]))
        if token["tag"]:
            name, value = token["name"].lower(), _tag_value(token)
            if game.moves or self._variations or self._begins_other_tags(name):
                return False
            if game.tags.setdefault(name, value) != value:
                raise _SyntaxFault(at, f"the {token['name']} tag is there twice. Keep one.")
        elif token["open"]:
            self._variations.append(at)
            if len(self._variations) > MAX_NESTING:
                raise _SyntaxFault(at, f"variations are nested deeper than the limit of {MAX_NESTING}")
        elif token["close"]:
            if not self._variations:
                raise _SyntaxFault(at, "this `)` closes no variation")
            self._variations.pop()
        elif game.moves and not self._variations and self._begins_other_moves(token):
            return False
        self._at = token.end()
        # A `;` between moves begins no comment.
        if text[at] == ";" and self._next_number(at + 1, self._at, adjacent=True):
            self._at = at + 1
        if token["number"] and not self._variations and (digits := re.match(r"\d{1,9}", token["number"])):
            self._number, self._move_is_due = int(digits[0]), True
        return bool(self._variations) or not token["word"] or self._read_word(token["word"], at)

    def _read_word(self, word: str, at: int) -> bool:
        game = self._game
        if _GLYPH.fullmatch(plain(word)) or (word == UNKNOWN and self._text[at - 1 : at].isalnum()):
            return True
        if result := parse_result(word):
            if not self._goes_on(word):
                game.result = result
                return False
            if word in (RED_WINS, BLACK_WINS, DRAWN):
                raise _SyntaxFault(at, f"the result {word} stands in the middle of the game. Remove it.")
            self._in_a_remark = True
        elif not self._in_a_remark or is_move(word.rstrip(UNKNOWN)) or _MOVE_LIKE.fullmatch(word):
            self._in_a_remark = self._move_is_due = False
            game.moves.append(word.rstrip(UNKNOWN))
            if len(game.moves) > MAX_PLIES:
                raise _SyntaxFault(at, f"the game is longer than the limit of {MAX_PLIES:,} plies")
        return True

    def _begins_other_tags(self, name: str) -> bool:
        """Whether this tag is the next game's, after a game that has neither moves nor a result."""
        tags, before = self._game.tags, self._text[max(self._at - WIDTH, 0) : self._at]
        opens_a_block = len(tags) > 1 and name == next(iter(tags)) and re.search(r"\n\s*\n\Z", before)
        return name in tags and (name in ("event", "game") or bool(opens_a_block))

    def _begins_other_moves(self, token: re.Match[str]) -> bool:
        """Move 1 does, at the start of a line or with no tags. With no numbers either, a blank line does."""
        text, at, game = self._text, self._at, self._game
        if not (game.tags or self._has_header or self._number) and _BLANK_LINE.match(text, at):
            word = _NEXT_WORD.match(text, at, self._end)
            return bool(word and is_move(word[1]))
        if not re.match(r"1\D", token["number"] or ""):
            return False
        is_whites = _is_move_one(text, at, self._end)
        if text[text.rfind("\n", max(at - WIDTH, 0), at) + 1 : at].strip():
            return is_whites and len(game.moves) > 1 and not game.tags
        return is_whites or self._number > 1

    def _next_number(self, start: int, end: int, *, adjacent: bool = False) -> bool:
        """Whether the first numbered move in that stretch is this game's next."""
        rest = re.sub(r"\{[^{}]*+\}", " ", self._text[start:end]).lstrip()
        found = next((move for move in _NUMBERED_MOVE.finditer(rest) if is_move(move["word"])), None)
        if not (found and self._number) or (adjacent and found.start()):
            return False
        return int(found["number"]) == self._number + 1

    def _goes_on(self, result: str) -> bool:
        """Whether the game has more moves, or another result, after this one."""
        text, is_plain = self._text, bool(_PLAIN_RESULT.fullmatch(result))
        # After `*`, a line of bare moves is another game, unless games here have tags.
        bare = (is_plain or result == UNKNOWN) and not self._game.tags
        end = _next_game(text, self._at, min(self._at + _LOOKAHEAD, self._end), bare=bare)
        paragraph = re.split(r"\n\s*\n", re.sub(r"\{[^{}]*+\}|;.*", " ", text[self._at : end]))[0]
        words = _MOVE_WORD.findall(paragraph)
        if self._next_number(self._at, end):
            return True
        if is_plain:
            return any(map(is_move, words[:1])) and paragraph.lstrip(" ")[0] != "\n"
        return any(map(is_move, words)) or bool(_PLAIN_RESULT.search(paragraph))

    def _at_a_footer(self) -> bool:
        """Whether a line of prose begins here, after which no line of this game begins with a move."""
        text, at, game = self._text, self._at, self._game
        is_in_the_game = self._variations or self._move_is_due or at < self._moves_until
        if text[at - 1] != "\n" or is_in_the_game or not game.moves:
            return False
        line = text[at : min(at + WIDTH, self._end)].partition("\n")[0].strip()
        if not (token := _TOKEN.match(line)) or not (word := token["word"]) or self._in_a_remark:
            return False
        if is_move(word) or parse_result(word) or _MOVE_LIKE.fullmatch(word) or _GLYPH.fullmatch(plain(word)):
            return False
        end = _next_game(text, at, self._end, bare=False)
        for later in _LINE_OF_MOVES.finditer(text, at, end):
            if is_move(later["word"]):
                self._moves_until = later.end()
                return False
        if result := _PLAIN_RESULT.search(text, at, min(at + _LOOKAHEAD, end)):
            game.result = result[0]
        return True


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
    """One game. A move number stays on the line of its move, and a comment on one line."""
    lines = [f'[{name} "{_escaped(value)}"]' for name, value in tags.items()]
    glued = re.sub(r"(?<=\.) | (?=[^\s{]*})", "\0", f"{movetext} {tags['Result']}".strip())
    body = [line.replace("\0", " ") for line in _FULL_LINE.findall(glued)]
    return "\n".join([*lines, "", *body, ""])


def _escaped(value: str) -> str:
    return printable(value).replace("\\", "\\\\").replace('"', '\\"')
