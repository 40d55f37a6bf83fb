"""Games for other software: PGN in its two dialects, USI, CSV and EPD."""

import csv
import io
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import starmap
from typing import NotRequired, TypedDict

from harness.errors import UnsupportedError
from harness.game import Game
from harness.notation import pgn
from harness.notation.moves import movetext, notations_of, written
from harness.rules import Side
from harness.rules.epd import without_counters
from harness.rules.general.sfen import as_sfen
from harness.rules.stanza.pieces import KING
from harness.rules.xiangqi import START_FEN, XIANGQI
from harness.store import records
from harness.store.records import GameRecord
from harness.store.replay import caveat
from harness.store.tags import FAULTS_TAG, REASON_TAG, RULINGS_TAG, rule_tags
from harness.textfile import printable

Played = Iterable[tuple[GameRecord, Game]]

_RESULTS = {Side.RED: pgn.RED_WINS, Side.BLACK: pgn.BLACK_WINS, None: pgn.DRAWN}
#: The PGN standard's values, for the endings that are not `normal`.
_TERMINATIONS = {
    records.UNFINISHED: "unterminated",
    records.TIME_OUT: "time forfeit",
    records.CRASH: "abandoned",
} | dict.fromkeys(
    (records.ADJUDICATION, records.ADJUDICATED_WIN, records.ADJUDICATED_DRAW, records.TABLEBASE),
    "adjudication",
)
_FORMULA_STARTS = ("=", "+", "-", "@")


def as_pgn(games: Played) -> str:
    """SAN with a Variant tag, as pychess and Fairyground have it. A game of chess is ordinary PGN."""
    return "\n".join(pgn.format_pgn(_san_tags(record, game), _san(record, game)) for record, game in games)


def as_pgn_book(games: Iterable[Game]) -> str:
    """Openings, as games that are unfinished."""
    return as_pgn((_as_opening(number, game), game) for number, game in enumerate(games, 1))


def _as_opening(number: int, game: Game) -> GameRecord:
    nobody = {side.value: "?" for side in Side}
    return GameRecord(number, game.start_fen, nobody, (), game.moves, None, records.UNFINISHED)


def as_epd(fens: Iterable[str]) -> str:
    """Each position once, as a whole FEN with no operations: the one form that all match runners read."""
    first: dict[str, str] = {}
    for fen in fens:
        first.setdefault(without_counters(fen), fen)
    return "".join(f"{fen}\n" for fen in first.values())


def _san(record: GameRecord, game: Game) -> str:
    """The engine's own PGN reader refuses a check mark where no king is royal, as in atomic chess."""
    comments = {
        ply: f"played by {re.sub(r'[{}]', '', printable(name))} after a time-out"
        for ply, name in record.stand_ins.items()
    }
    searches = {each.ply: _comment(each.score, each.depth, each.seconds) for each in record.searches}
    text = movetext(game, "san", searches | comments)
    return text if KING in game.variant.rules.letters else re.sub(r"[+#](?!\S)", "", text)


@lru_cache(maxsize=1 << 14)
def _comment(score: str | None, depth: int | None, seconds: float | None) -> str:
    """As cutechess and fastchess write it: `+0.25/12 0.131s`, for the side that moves."""
    words = [] if seconds is None else [f"{seconds:.3f}s"]
    if found := re.fullmatch(r"(cp|mate) (-?\d{1,9})", score or "", re.ASCII):
        number = int(found[2])
        mate = f"+M{2 * number - 1}" if number > 0 else f"-M{-2 * number}"
        words.insert(0, f"{f'{number / 100:+.2f}' if found[1] == 'cp' else mate}/{depth or 0}")
    return " ".join(words)


def as_iccs(games: Played) -> str:
    """The dialect of Chinese software."""
    texts = (pgn.format_pgn(_iccs_tags(record, game), movetext(game, "iccs")) for record, game in games)
    return "\n".join(texts)


def as_usi(games: Played) -> str:
    """A `position` command for each game of shogi, with `resign` where the side to move did so."""
    return "".join(f"{_usi_command(record, game)}\n" for record, game in games)


def _usi_command(record: GameRecord, game: Game) -> str:
    _require(game, "usi", "USI")
    # USI names no variant, so `startpos` is shogi's alone.
    is_usual = game.start_fen == Game("shogi").fen()
    words = ["position", "startpos" if is_usual else f"sfen {as_sfen(game.start_fen)}"]
    if game.moves:
        words += ["moves", *written(game, "usi")]
    if record.reason == records.RESIGNATION and record.winner != game.turn:
        words.append("resign")
    return " ".join(words)


def _san_tags(record: GameRecord, game: Game) -> dict[str, str]:
    _require(game, "san", "PGN")
    ranks = {"Ranks": "1-10"} if len(game.variant.family.first_ranks) > 1 else {}
    return _roster(record, "White") | rule_tags(game.variant) | ranks | _details(record, game)


def _iccs_tags(record: GameRecord, game: Game) -> dict[str, str]:
    _require(game, "iccs", "ICCS")
    rules = rule_tags(game.variant)
    if rules == {"Variant": XIANGQI}:
        rules = {}
    details = _details(record, game)
    return {"Game": "Chinese Chess", **_roster(record, "Red"), **rules, **details, "Format": "ICCS"}


def _require(game: Game, notation: str, title: str) -> None:
    fitting = notations_of(game.variant)
    if notation not in fitting:
        remedy = "Use --format pgn or csv." if "san" in fitting else "Use --format csv."
        raise UnsupportedError(f"{game.variant.name} cannot be written as {title}", remedy)


def _roster(record: GameRecord, first_mover: str) -> dict[str, str]:
    return {
        "Event": "?",
        "Site": "?",
        "Date": "????.??.??",
        "Round": str(record.id),
        **{name: value for name, value in record.tags if name != "Termination"},
        first_mover: record.players[Side.RED],
        "Black": record.players[Side.BLACK],
        "Result": pgn.UNKNOWN if record.reason == records.UNFINISHED else _RESULTS[record.winner],
    }


def _details(record: GameRecord, game: Game) -> dict[str, str]:
    usual = game.referee.fen(game.referee.start())
    # No other program knows where a stanza starts, unless it guesses at xiangqi.
    is_unknown = game.variant.stanza and usual != START_FEN
    own_start = game.start_fen != usual or game.variant.rules.chess960 or is_unknown
    tags = {"SetUp": "1", "FEN": game.start_fen} if own_start else {}
    if record.time_controls:
        controls = [record.time_controls.get(side, "-") for side in Side]
        names = ["TimeControl"] if controls[0] == controls[1] else ["WhiteTimeControl", "BlackTimeControl"]
        tags |= zip(names, controls, strict=False)
    if record.name:
        tags["Opening"] = record.name
    if record.opening:
        tags["OpeningPlies"] = str(len(record.opening))
    if record.book_rulings:
        tags[RULINGS_TAG] = "book"
    if record.engine_faults:
        tags[FAULTS_TAG] = " ".join(record.engine_faults)
    given = dict(record.tags).get("Termination")
    standard = _TERMINATIONS.get(record.reason, "normal")
    return tags | {"Termination": given or standard, REASON_TAG: record.reason}


class GameRow(TypedDict):
    """A game as one row of a table, with its moves in UCI form."""

    id: int
    variant: str
    stall: str
    name: str
    red: str
    black: str
    winner: str | None
    reason: str
    plies: int
    start: str
    opening: str
    moves: str
    fen: str
    refereed_by: str
    redefined: bool
    caveat: str | None
    #: The run or file that holds it.
    source: NotRequired[str]


def game_row(record: GameRecord, game: Game) -> GameRow:
    return GameRow(
        id=record.id,
        variant=game.variant.as_the_engine_knows_it.slug,
        stall=game.variant.stall,
        name=record.name,
        red=record.players[Side.RED],
        black=record.players[Side.BLACK],
        winner=record.winner and record.winner.value,
        reason=str(record.reason),
        plies=len(game.moves),
        start=game.start_fen,
        opening=" ".join(record.opening),
        moves=" ".join(game.moves),
        fen=game.fen(),
        refereed_by=game.variant.refereeing_json()["refereed_by"],
        redefined=game.variant.is_redefined,
        caveat=caveat(record, game) or None,
    )


def as_csv(games: Played) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for index, row in enumerate(starmap(game_row, games)):
        if not index:
            writer.writerow(row)
        writer.writerow("" if cell is None else _inert(str(cell)) for cell in row.values())
    # Excel takes a file with no mark for one in the system's own encoding.
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()


def _inert(cell: str) -> str:
    """Text that a spreadsheet shows and does not run, even one that splits cells at semicolons."""
    parts = printable(cell).split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts)
