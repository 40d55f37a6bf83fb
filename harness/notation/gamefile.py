"""A file of games in any format that other software writes."""

import logging
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.errors import InputError
from harness.notation.container import is_container, parse_container
from harness.notation.dhtmlxq import is_dhtmlxq, parse_dhtmlxq
from harness.notation.kiffile import is_kif, parse_kif
from harness.notation.pgn import PgnGame, parse_pgn
from harness.notation.usifile import is_usi, parse_usi, variant_of
from harness.textfile import MAX_GAMES_BYTES, decode, plain_suffix, read_bytes

log = logging.getLogger(__name__)

#: By suffix: the formats that are not read, with their first bytes and the program that writes them.
_REFUSED = {
    ".xqf": (b"XQ", "XQStudio"),
    ".cbr": (b"CCBridge Record", "CCBridge"),
    ".cbl": (b"CCBridgeLibrary", "CCBridge"),
    ".cbf": (b"<ChineseChessRecord", "CCBridge"),
}
#: A file with one of these must hold games, and one with the others may.
GAME_SUFFIXES = (".pgn", ".wxf", ".ubb", ".dhtmlxq", ".kif", ".kifu", ".usi", ".sfen", *_REFUSED)
TEXT_SUFFIXES = (".txt", ".htm", ".html")
_PGN_TAG = re.compile(r'^\[\w+ +"', re.MULTILINE)


def read_game_file(path: Path) -> list[PgnGame]:
    data = read_bytes(path, MAX_GAMES_BYTES)
    for suffix, (magic, program) in _REFUSED.items():
        # XQF's two letters could begin a text.
        looks_it = data.startswith(magic) and b"\0" in data[:64] if suffix == ".xqf" else magic in data[:200]
        if looks_it or plain_suffix(path) == suffix:
            raise InputError(
                f"{path} is in the {suffix[1:].upper()} format, which is not read. "
                f"Open it in {program}, and save it as PGN or DhtmlXQ."
            )
    games = parse_games(decode(data, path), path)
    for game in games:
        if "variant" not in game.tags and (name := variant_of(game.tags.get("fen", ""))):
            game.tags["variant"] = name
    return games


def parse_games(text: str, source: object) -> list[PgnGame]:
    """Any moves that belong to no game are reported."""
    parse = _parser(text)
    games = list(parse(text))
    if parse is not parse_pgn and (tag := _PGN_TAG.search(text)):
        line = text.count("\n", 0, tag.start()) + 1
        problem = "PGN begins here, in a file of another format. Give it a file of its own."
        games.append(PgnGame(line, fault=(line, problem)))
    for line, words in (each for game in games for each in game.passed_over):
        log.warning("Warning: %s, line %d: %s", source, line, words)
    for game in games:
        if "sfen" in game.tags:
            game.tags.setdefault("fen", f"sfen {game.tags['sfen']}")
    return games


def _parser(text: str) -> Callable[[str], Iterator[PgnGame]]:
    formats = {is_dhtmlxq: parse_dhtmlxq, is_container: parse_container, is_kif: parse_kif}
    for is_format, parse in formats.items():
        if is_format(text):
            return parse
    return parse_usi if not _PGN_TAG.search(text) and is_usi(text) else parse_pgn
