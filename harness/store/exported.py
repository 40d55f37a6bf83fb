"""Games for other software: PGN in its two dialects, and CSV."""

import csv
import io
from collections.abc import Iterable

from harness.errors import UnsupportedError
from harness.notation import pgn
from harness.notation.moves import movetext, notations_for
from harness.rules.game import Game
from harness.rules.protocol import Side
from harness.rules.xiangqi import START_FEN, XIANGQI
from harness.store.records import UNFINISHED, GameRecord
from harness.store.tags import rule_tags
from harness.textfile import printable

Played = Iterable[tuple[GameRecord, Game]]

_RESULTS = {Side.RED: pgn.RED_WINS, Side.BLACK: pgn.BLACK_WINS, None: pgn.DRAWN}
_FORMULA_STARTS = ("=", "+", "-", "@")


def as_pgn(games: Played) -> str:
    """SAN with a Variant tag, as pychess and Fairyground have it. An 8x8 game is ordinary PGN."""
    return "\n".join(pgn.format_pgn(_san_tags(record, game), movetext(game, "san")) for record, game in games)


def as_iccs(games: Played) -> str:
    """The dialect of Chinese software."""
    return "\n".join(
        pgn.format_pgn(_iccs_tags(record, game), movetext(game, "iccs")) for record, game in games
    )


def _san_tags(record: GameRecord, game: Game) -> dict[str, str]:
    _require(game, "san", "PGN")
    ranks = {} if game.variant.is_8x8 else {"Ranks": "1-10"}
    return _roster(record, "White") | rule_tags(game.variant) | ranks | _details(record, game)


def _iccs_tags(record: GameRecord, game: Game) -> dict[str, str]:
    _require(game, "iccs", "ICCS")
    rules = rule_tags(game.variant)
    if rules == {"Variant": XIANGQI}:
        rules = {}
    return {
        "Game": "Chinese Chess",
        **_roster(record, "Red"),
        **rules,
        **_details(record, game),
        "Format": "ICCS",
    }


def _require(game: Game, notation: str, title: str) -> None:
    fitting = notations_for(game)
    if notation not in fitting:
        remedy = "Use --format pgn or csv." if "san" in fitting else "Use --format csv."
        raise UnsupportedError(f"{game.variant.name} cannot be written as {title}", remedy)


def _roster(record: GameRecord, first_mover: str) -> dict[str, str]:
    return {
        "Event": "?",
        "Site": "?",
        "Date": "????.??.??",
        "Round": str(record.id),
        **dict(record.tags),
        first_mover: record.players[Side.RED],
        "Black": record.players[Side.BLACK],
        "Result": pgn.UNKNOWN if record.reason == UNFINISHED else _RESULTS[record.winner],
    }


def _details(record: GameRecord, game: Game) -> dict[str, str]:
    usual = game.referee.fen(game.referee.start())
    own_start = game.start_fen != usual or not (game.variant.is_8x8 or usual == START_FEN)
    tags = {"SetUp": "1", "FEN": game.start_fen} if own_start else {}
    if record.name:
        tags["Opening"] = record.name
    if record.opening:
        tags["OpeningPlies"] = str(len(record.opening))
    return tags | {"Termination": str(record.reason)}


def as_csv(games: Played) -> str:
    """One game a row, with the moves in UCI form."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for index, (record, game) in enumerate(games):
        row = {
            "id": record.id,
            "variant": game.variant.slug if game.variant.is_flip else game.variant.name,
            "stall": game.variant.stall,
            "name": record.name,
            "red": record.players[Side.RED],
            "black": record.players[Side.BLACK],
            "winner": record.winner or "",
            "reason": record.reason,
            "plies": len(game.moves),
            "start": game.start_fen,
            "opening": " ".join(record.opening),
            "moves": " ".join(game.moves),
            "fen": game.fen(),
        }
        if not index:
            writer.writerow(row)
        writer.writerow(_inert(str(cell)) for cell in row.values())
    # Excel takes a file with no mark for one in the system's own encoding.
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()


def _inert(cell: str) -> str:
    """Text that a spreadsheet shows and does not run, even one that splits cells at semicolons."""
    parts = printable(cell).split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts)
