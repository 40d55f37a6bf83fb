"""The WXF file: lines of `KEY value`, then the moves between `START{` and `}END`.

>>> [game] = parse_container("FORMAT WXF\\nRED Red;;;\\nSTART{\\n 1. C2.5 H8+7\\n}END")
>>> game.tags, game.moves
({'format': 'WXF', 'red': 'Red'}, ['C2.5', 'H8+7'])
"""

import re
from collections.abc import Iterator

from harness.notation.moves import is_move
from harness.notation.pgn import GameReader, PgnGame
from harness.textfile import printable

_START = re.compile(r"^[ \t]*START[ \t]*\{", re.MULTILINE | re.IGNORECASE)
_END = re.compile(r"\}[ \t]*END\b", re.IGNORECASE)
_FIELD = re.compile(r"^[ \t]*([A-Za-z]+)[ \t:]+(.*)", re.MULTILINE)


def is_container(text: str) -> bool:
    return bool(_START.search(text))


def parse_container(text: str) -> Iterator[PgnGame]:
    at, line = 0, 1
    while start := _START.search(text, at):
        line += text.count("\n", at, start.end())
        following = _START.search(text, start.end())
        stop = following.start() if following else len(text)
        if (end := _END.search(text, start.end(), stop)) is None:
            yield PgnGame(line, fault=(line, "this START{ is never closed with }END"))
            at, line = stop, line + text.count("\n", start.end(), stop)
            continue
        fields = _FIELD.findall(text, at, start.start())
        tags = {name.lower(): printable(value).strip() for name, value in fields}
        for player in tags.keys() & {"red", "black"}:  # A rating and a club may follow the name.
            tags[player] = tags[player].partition(";")[0].strip()
        game = PgnGame(line, {**tags, "format": "WXF"})
        stop = GameReader(text, start.end(), end.start(), game).read()
        if not game.fault and any(map(is_move, text[stop : end.start()].split())):
            game.fault = (line + text.count("\n", start.end(), stop), "there are moves after the game's end")
        yield game
        at, line = end.end(), line + text.count("\n", start.end(), end.end())
