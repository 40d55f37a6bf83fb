"""A file of games in USI: on each line a `position` command, which may end in a word such as `resign`.

>>> [game] = parse_usi("position startpos moves 7g7f resign")
>>> game.tags, game.moves, game.result
({'variant': 'shogi'}, ['7g7f'], '1-0')
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from harness.errors import InputError, quoted
from harness.notation import shogi_results, usi
from harness.notation.pgn import MAX_PLIES, PgnGame
from harness.rules import RefereedGame, Variant
from harness.rules.general.sfen import is_shogi
from harness.rules.stanza.resolve import built_in_rules, built_in_stanzas

SHOGI = "shogi"
#: USI itself has only the first two.
ENDINGS = {
    "resign": shogi_results.LOSS,
    "win": shogi_results.RULED_WIN,
    "timeout": shogi_results.LOSS_ON_TIME,
    "time_up": shogi_results.LOSS_ON_TIME,
    "draw": shogi_results.RULED_DRAW,
    "rep_draw": shogi_results.RULED_DRAW,
    "break": shogi_results.NO_RESULT,
}

_BOARD = r"[+\w]++(?:/[+\w]++){2,}+"
_SFEN = re.compile(rf"{_BOARD}[ \t]+[bw][ \t]+(?:-|(?:\d*+[A-Za-z])++)(?:[ \t]+\d++)?+")
_START = re.compile(rf"(?<![^\s:\"])(?:startpos\b|sfen\s|{_BOARD}\s+[bw]\b)")
_SIGN = re.compile(
    rf"(?<![^\s:\"])(?:sfen[ \t]+{_BOARD}|moves[ \t]+{usi.PATTERN.pattern}(?!\S))"
    rf"|^[ \t]*+{_SFEN.pattern}[ \t]*$",
    re.MULTILINE,
)
#: What an engine says, in a log, about moves that it has not played.
_ENGINE_TALK = re.compile(r"\b(?:info|bestmove|go)\s")


def is_usi(text: str) -> bool:
    return bool(_SIGN.search(text))


def parse_usi(text: str) -> Iterator[PgnGame]:
    """Comments after `#`, and lines with neither a position nor a move, are passed over."""
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.partition("#")[0]
        if start := _START.search(line):
            yield _game(number, line[start.start() :].strip().removesuffix('"'))
        elif any(map(usi.PATTERN.fullmatch, line.split())) and not _ENGINE_TALK.search(line):
            problem = "these moves have no position. Write each game on one line, after `startpos moves`."
            yield PgnGame(number, fault=(number, problem))


def _game(number: int, command: str) -> PgnGame:
    words = command.split()
    ending = ENDINGS[words.pop()] if words[-1] in ENDINGS else shogi_results.NO_RESULT
    end = words.index("moves") if "moves" in words else 1 if words[0] == "startpos" else len(words)
    position = " ".join(words[:end])
    game = PgnGame(number, {"variant": SHOGI}, [word for word in words[end:] if word != "moves"])
    if position != "startpos":
        sfen = f"sfen {position.removeprefix('sfen ')}"
        game.tags = {"variant": variant_of(sfen) or SHOGI, "fen": sfen}
    if words[0] == "startpos" and end > 1:
        game.fault = number, f"{quoted(words[1])} stands between `startpos` and `moves`"
    if early := next((word for word in game.moves if word in ENDINGS), None):
        game.fault = number, f"the line goes on after `{early}`. Put `#` before a comment."
    if len(game.moves) > MAX_PLIES:
        game.fault = number, f"the game is longer than the limit of {MAX_PLIES:,} plies"
    ending.close(game)
    return game


def variant_of(sfen: str) -> str | None:
    """The first built-in variant that can have this position, if it is an SFEN. Shogi comes before all."""
    if not _SFEN.fullmatch(sfen.removeprefix("sfen ")):
        return None
    for name in (SHOGI, *built_in_stanzas()):
        with suppress(InputError):
            if is_shogi(built_in_rules(name)):
                return RefereedGame(Variant(name), sfen).variant.name
    return None
