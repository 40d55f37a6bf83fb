"""Games from other software, in a file or a folder of files, as records like our own."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from harness.counts import plural
from harness.errors import HarnessError, InputError, quoted
from harness.game import Game
from harness.notation import pgn
from harness.notation.gamefile import GAME_SUFFIXES, TEXT_SUFFIXES, read_game_file
from harness.notation.plus import Plus
from harness.rules import Side, Variant
from harness.rules.shuffled import variant_for
from harness.rules.xiangqi import RANKS as BOARD_RANKS
from harness.rules.xiangqi import XIANGQI
from harness.store import records
from harness.store.faults import Fault
from harness.store.migrate import former_reasons
from harness.store.readings import Fit, Habits, Reading, are_alike, first_ranks, fitting
from harness.store.records import GameRecord
from harness.store.replay import binding_outcome, plays_on
from harness.store.tags import CHESS, FAULTS_TAG, REASON_TAG, RULINGS_TAG, tagged_variant, with_stall
from harness.textfile import plain_suffix

log = logging.getLogger(__name__)

MAX_FILES = 200_000
#: The tags that an export passes on.
KEPT_TAGS = ("Event", "Site", "Date", "Round", "TimeControl", "Termination")

_WINNERS = {pgn.RED_WINS: Side.RED, pgn.BLACK_WINS: Side.BLACK, pgn.DRAWN: None}

#: From the Variant and VariantRules tags, the variant.
Finder = Callable[[str, str], Variant]


@dataclass
class Imported:
    """The games are numbered from 1, those at fault included."""

    games: list[tuple[Variant, GameRecord]] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


def is_game_file(path: Path) -> bool:
    """Whether the file is for this reader, and not JSON. The content decides for an unknown suffix."""
    if plain_suffix(path) in (".json", ".jsonl", *GAME_SUFFIXES):
        return plain_suffix(path) in GAME_SUFFIXES
    with path.open("rb") as file:
        return not re.match(rb'[^\w\[{]*\{\s*"', file.read(1024).replace(b"\0", b""))


def game_files(folder: Path) -> list[Path]:
    """The files below the folder that may hold games, with game2 before game10."""
    files = []
    for path in folder.rglob("*"):
        hidden = any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
        if not hidden and plain_suffix(path) in (*GAME_SUFFIXES, *TEXT_SUFFIXES) and path.is_file():
            files.append(path)
        if len(files) > MAX_FILES:
            raise InputError(f"{folder} holds more than the limit of {MAX_FILES:,} game files")
    return sorted(files, key=lambda path: (re.sub(r"\d+", lambda n: n[0].zfill(20), str(path)), path))


def read_imported(path: Path, name: str | None, ini: Path | None) -> Imported:
    """Each game with its rules. `name` overrules the Variant tags."""
    find: Finder = cache(lambda name, rules: tagged_variant(name, rules, ini))
    found = Imported()
    count = 0
    for file, texts in _files(path, found.faults):
        of_the_file = _read_file(file, dict(enumerate(texts, count + 1)), name, find)
        found.games += sorted(of_the_file.games, key=lambda game: game[1].id)
        found.faults += sorted(of_the_file.faults, key=lambda fault: fault.game or 0)
        count += len(texts)
    if not (found.games or found.faults):
        raise InputError(
            f"{path} holds no games in PGN, USI, KIF, WXF, DhtmlXQ, Chinese text or our own JSON"
        )
    return found


def _read_file(file: Path, texts: dict[int, pgn.PgnGame], name: str | None, find: Finder) -> Imported:
    """A game that reads in several ways waits until the others have shown the file's habits."""
    found, habits = Imported(), Habits()
    waiting: dict[int, list[Reading]] = {}

    @contextmanager
    def noting_faults(number: int) -> Iterator[pgn.PgnGame]:
        text = texts[number]
        try:
            yield text
        except HarnessError as error:
            found.faults.append(Fault(error, file, text.fault[0] if text.fault else text.line, number))

    for number in texts:
        with noting_faults(number) as text:
            if text.fault:
                raise InputError(text.fault[1])
            readings = _readings(text, name, find)
            habits.note(readings, fits := _fits(text, readings))
            if not text.tags.get("variant") and len({fit.game.variant for fit in fits}) == 1:
                habits.note_variant(fits[0].game.variant)
            if are_alike(fits):
                found.games.append((fits[0].game.variant, _record(number, text, fits[0], file)))
            else:
                waiting[number] = readings
    for number, readings in waiting.items():
        with noting_faults(number) as text:
            fit = habits.settle(_fits(text, readings))
            found.games.append((fit.game.variant, _record(number, text, fit, file)))
    return found


def _fits(text: pgn.PgnGame, readings: list[Reading]) -> list[Fit]:
    moves = text.moves
    if _odd_result(text) and moves[-1:] == [text.tags["result"]]:  # Such as `0-0`, where both forfeit.
        moves = moves[:-1]
    fits = fitting(moves, text.tags.get("fen") or None, readings)
    return [fit for fit in fits if _is_our_export(text) and fit.reading.plus is Plus.CHECK] or fits


def _is_our_export(text: pgn.PgnGame) -> bool:
    return REASON_TAG.lower() in text.tags


def _files(path: Path, faults: list[Fault]) -> Iterator[tuple[Path, list[pgn.PgnGame]]]:
    """In a folder, a file that cannot be read is a fault like any other."""
    if not path.is_dir():
        yield path, read_game_file(path)
        return
    files = game_files(path)
    for file in files:
        try:
            games = read_game_file(file)
            if not games and plain_suffix(file) in GAME_SUFFIXES:
                raise InputError(f"{file} holds no games")
        except InputError as error:
            faults.append(Fault(error, file))
            continue
        if not games:
            log.info("Note: %s holds no games, and is passed over.", file)
        yield file, games
    if others := sum(each.is_file() and not each.name.startswith(".") for each in path.rglob("*")) - len(
        files
    ):
        suffixes = " ".join((*GAME_SUFFIXES[:8], *TEXT_SUFFIXES))
        note = "Note: %s passed over, for having none of the suffixes %s."
        log.info(note, plural(others, "file"), suffixes)


def _readings(text: pgn.PgnGame, name: str | None, find: Finder) -> list[Reading]:
    tagged, stall = text.tags.get("variant"), text.tags.get("stall") or "draw"
    rules = text.tags.get("variantrules", "") if name in (None, tagged) else ""
    if rules and not tagged:
        raise InputError("the VariantRules tag needs a Variant tag, which names the variant")
    named = name or tagged
    variants = [find(each, rules) for each in ([named] if named else _boards(text))]
    if not _is_our_export(text):
        variants = [variant_for(variant, text.tags.get("fen")) for variant in variants]
    variants = [with_stall(variant, stall) for variant in variants]
    return [Reading(each, rank, plays_on(each)) for each in variants for rank in first_ranks(text, each)]


def _boards(text: pgn.PgnGame) -> list[str]:
    """The games that a file with no Variant tag may be of, the likelier first."""
    if fen := text.tags.get("fen"):
        return [CHESS if fen.split()[0].count("/") < BOARD_RANKS - 2 else XIANGQI]
    if text.tags.keys() & {"red", "game", "format", "ranks", "stall"}:
        return [XIANGQI]
    return [CHESS] if _is_our_export(text) else [CHESS, XIANGQI]


def _record(number: int, text: pgn.PgnGame, fit: Fit, file: Path) -> GameRecord:
    tags, game = text.tags, fit.game
    winner, reason = _ending(text, game)
    plies = tags.get("openingplies", "")
    return GameRecord(
        id=number,
        start=game.start_fen,
        players={"red": tags.get("red") or tags.get("white") or "?", "black": tags.get("black") or "?"},
        opening=game.moves[: int(plies)] if re.fullmatch("[0-9]{1,5}", plies) else (),
        moves=game.moves,
        winner=winner,
        reason=reason,
        name=tags.get("opening", ""),
        source=(file, text.line),
        tags=tuple((name, tags[name.lower()]) for name in KEPT_TAGS if tags.get(name.lower())),
        caveats=tuple(filter(None, [fit.caveat, _odd_result(text)])),
        book_rulings=RULINGS_TAG.lower() in tags,
        engine_faults=tuple(
            name for name in tags.get(FAULTS_TAG.lower(), "").split() if re.match(records.FAULT_NAME, name)
        ),
    )


def _ending(text: pgn.PgnGame, game: Game) -> tuple[Side | None, str]:
    """The file's result, with the referee's reason where they agree. `replay` refuses a contradiction."""
    result = _declared(text)
    outcome = game.outcome()
    perpetual = outcome and outcome.reason in records.PERPETUALS
    if not (result or perpetual):  # A draw has to be claimed.
        outcome = binding_outcome(game, plays_on(game.variant))
    if outcome and (result is None or _WINNERS[result] == outcome.winner):
        return outcome.winner, outcome.reason
    if result is None:
        return None, records.UNFINISHED
    if re.search(r"time[- ]?(out|forfeit)|on time|超[时時]", text.tags.get("termination", "").lower()):
        return _WINNERS[result], records.TIME_OUT
    reason = text.tags.get(REASON_TAG.lower())
    if reason and RULINGS_TAG.lower() not in text.tags and reason in former_reasons(game, _WINNERS[result]):
        return _WINNERS[result], reason
    if not perpetual and reason in (records.ADJUDICATED_WIN, records.ADJUDICATED_DRAW, records.CRASH):
        return _WINNERS[result], reason
    if perpetual or reason == records.ADJUDICATION:
        return _WINNERS[result], records.ADJUDICATION
    return _WINNERS[result], records.AGREEMENT if result == pgn.DRAWN else records.RESIGNATION


def _odd_result(text: pgn.PgnGame) -> str:
    """The caveat for a Result tag that is not understood, unless the moves end with a result that is."""
    tag = text.tags.get("result")
    if not tag or pgn.parse_result(tag) or text.result in _WINNERS:
        return ""
    return f"the result {quoted(tag)} was not understood"


def _declared(text: pgn.PgnGame) -> str | None:
    tagged = pgn.parse_result(text.tags.get("result", ""))
    results = {result for result in (tagged, text.result) if result in _WINNERS}
    if len(results) > 1:
        raise InputError(f"its Result tag says {tagged}, but its moves end with {text.result}. Correct one.")
    return results.pop() if results else None
