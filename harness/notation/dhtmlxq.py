"""DhtmlXQ, the tags of dpxq.com's viewer, bare or inside a web page.

A square is its column and its row, each a digit, counted from the top left with Red below.

>>> [game] = parse_dhtmlxq("[DhtmlXQ][DhtmlXQ_movelist]26256364[/DhtmlXQ_movelist][/DhtmlXQ]")
>>> game.moves
['c4c5', 'g7g6']
"""

import html
import re
from collections.abc import Iterator

from harness.errors import InputError, quoted
from harness.notation.pgn import PgnGame
from harness.rules.stanza.values import FILE_LETTERS
from harness.rules.xiangqi import FILES, RANKS
from harness.textfile import printable

_START = re.compile(r"\[DhtmlXQ(?:HTML|iFrame)?\]", re.IGNORECASE)
_FIELD = re.compile(r"\[DhtmlXQ_(\w+)\]((?:(?!\[/?DhtmlXQ).)*+)(\[/DhtmlXQ_)?", re.IGNORECASE | re.DOTALL)
#: The site's own pages keep the main line in a script, under the number of its branch.
_MAIN_LINE = re.compile(r"\[(?:DhtmlXQ_move_)?0_1_0\]([^\[]*)", re.IGNORECASE)
_MARKUP = re.compile(r"<[^<>]*>")
#: `binit` gives the squares of these pieces, in this order, with 99 for one that is gone.
_ARMY = "RNBAKABNRCCPPPPP"
_PIECES, _GONE = _ARMY + _ARMY.lower(), "99"
_TAGS = {name: name for name in ("red", "black", "result", "event", "date", "round")}
_TAGS |= {"redname": "red", "blackname": "black", "place": "site", "open": "opening"}


def is_dhtmlxq(text: str) -> bool:
    return bool(_FIELD.search(text))


def parse_dhtmlxq(text: str) -> Iterator[PgnGame]:
    starts = [start.start() for start in _START.finditer(text)] or list(_unwrapped(text))
    line, at = 1, 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        line, at = line + text.count("\n", at, start), start
        game = PgnGame(line, {"game": "Chinese Chess", "ranks": "1-10"})
        try:
            _fill(game, text if len(starts) == 1 else text[start:end])
        except InputError as error:
            game.fault = (line, str(error))
        yield game


def _unwrapped(text: str) -> Iterator[int]:
    """Without the outer tag, a game begins where a field comes again."""
    seen: set[str] = set()
    yield 0
    for field in _FIELD.finditer(text):
        if field[1].lower() in seen:
            seen.clear()
            yield field.start()
        seen.add(field[1].lower())


def _fill(game: PgnGame, text: str) -> None:
    fields = {}
    for name, markup, closed in _FIELD.findall(text):
        if not closed:
            raise InputError(f"[DhtmlXQ_{name}] is never closed")
        if value := printable(html.unescape(_MARKUP.sub("", markup))).strip():
            fields[name.lower()] = value
    game.tags |= {tag: fields[name] for name, tag in reversed(_TAGS.items()) if name in fields}
    main_line = _MAIN_LINE.search(text)
    squares = _squares("movelist", main_line[1] if main_line else fields.get("movelist", ""), 2)
    if _GONE in squares:
        raise InputError("the movelist has the square 99, which is off the board")
    names = [f"{FILE_LETTERS[int(column)]}{RANKS - int(row)}" for column, row in map(tuple, squares)]
    game.moves = [origin + target for origin, target in zip(names[::2], names[1::2], strict=True)]
    if "binit" in fields:
        game.tags["fen"] = _fen(_squares("binit", fields["binit"], len(_PIECES)), squares[:1])


def _squares(name: str, text: str, group: int) -> list[str]:
    digits = "".join(text.split())
    if not re.fullmatch(r"(?:[0-8][0-9]|99)*+", digits) or len(digits) % (2 * group):
        raise InputError(f"the {name} {quoted(text)} is not made of squares in groups of {group}")
    return re.findall("..", digits)


def _fen(squares: list[str], first_origin: list[str]) -> str:
    """Whoever owns the piece that moves first is to move."""
    placed = [(square, piece) for square, piece in zip(squares, _PIECES, strict=False) if square != _GONE]
    if len(board := dict(placed)) < len(placed):
        raise InputError("the binit puts two pieces on one square")
    rows = ("".join(board.get(f"{column}{row}", ".") for column in range(FILES)) for row in range(RANKS))
    side = "b" if any(board.get(square, "").islower() for square in first_origin) else "w"
    return re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(rows)) + f" {side}"
