"""Games from other software, in PGN or the WXF container, as records like our own."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from harness.errors import HarnessError, InputError, located, quoted
from harness.notation import pgn
from harness.notation.container import is_container, parse_container
from harness.notation.encoding import decode_games
from harness.notation.moves import names_a_square
from harness.notation.readings import RANKS, Reading, play
from harness.rules.game import Game
from harness.rules.protocol import Side
from harness.rules.variant import Variant
from harness.rules.xiangqi import RANKS as BOARD_RANKS
from harness.rules.xiangqi import XIANGQI
from harness.store.records import (
    ADJUDICATION,
    AGREEMENT,
    PERPETUALS,
    RESIGNATION,
    TIME_OUT,
    UNFINISHED,
    GameRecord,
    binding_outcome,
    plays_on,
)
from harness.store.tags import CHESS, REASON_TAG, tagged_variant, with_stall
from harness.textfile import MEGABYTE, read_bytes

MAX_BYTES = 32 * MEGABYTE
#: The tags that an export passes on.
KEPT_TAGS = ("Event", "Site", "Date", "Round", "Termination")

_WINNERS = {pgn.RED_WINS: Side.RED, pgn.BLACK_WINS: Side.BLACK, pgn.DRAWN: None}


def is_game_file(path: Path) -> bool:
    """Whether the file is for this reader, and not JSON. The content decides for an unknown suffix."""
    if path.suffix.lower() in (".json", ".pgn", ".wxf"):
        return path.suffix.lower() != ".json"
    with path.open("rb") as file:
        return not re.match(rb'[^\w\[{]*\{\s*"', file.read(1024).replace(b"\0", b""))


def read_imported(path: Path, name: str | None, ini: Path | None) -> list[tuple[Variant, GameRecord]]:
    """The file's games, numbered from 1, each with its rules. `name` overrules the Variant tags."""
    text = decode_games(read_bytes(path, MAX_BYTES), path)
    with located(path):
        scores = list(parse_container(text) if is_container(text) else pgn.parse_pgn(text))
    if not scores:
        raise InputError(f"{path} holds no games: it is not PGN, WXF or one of our JSON files")
    find = cache(lambda name, rules: tagged_variant(name, rules, ini))
    games = []
    for number, score in enumerate(scores, 1):
        try:
            game = play(score.moves, score.tags.get("fen") or None, _readings(score, name, find))
            games.append((game.variant, _record(number, score, game)))
        except HarnessError as error:
            raise error.within(f"{path}, line {score.line}: game {number}") from None
    return games


def _readings(score: pgn.Score, name: str | None, find: Callable[[str, str], Variant]) -> list[Reading]:
    tagged, stall = score.tags.get("variant"), score.tags.get("stall") or "draw"
    rules = score.tags.get("variantrules", "") if name in (None, tagged) else ""
    if rules and not tagged:
        raise InputError("the VariantRules tag needs a Variant tag, which names the variant")
    named = name or tagged
    variants = [with_stall(find(each, rules), stall) for each in ([named] if named else _boards(score))]
    return [
        Reading(variant, first_rank, plays_on(variant))
        for variant in variants
        for first_rank in (_first_ranks(score) if len(variant.family.first_ranks) > 1 else [1])
    ]


def _boards(score: pgn.Score) -> list[str]:
    """The games that a file with no Variant tag may be of."""
    if fen := score.tags.get("fen"):
        return [CHESS if fen.count("/") < BOARD_RANKS - 2 else XIANGQI]
    if score.tags.keys() & {"red", "game", "format", "ranks", "stall"}:
        return [XIANGQI]
    return [CHESS] if REASON_TAG.lower() in score.tags else [XIANGQI, CHESS]


def _first_ranks(score: pgn.Score) -> list[int]:
    """The numbers that Red's back rank may have, the likelier first."""
    if ranks := score.tags.get("ranks"):
        if ranks not in RANKS:
            raise InputError(f"the Ranks tag is {quoted(ranks)}, but must be {' or '.join(RANKS)}")
        return [RANKS[ranks]]
    text = " ".join(score.moves)
    if score.tags.get("format", "").upper() == "ICCS" and "10" not in text:
        return [0]
    if not any(map(names_a_square, score.moves)):
        return [1]
    return [0, 1] if re.search(r"(?<!1)0", text) else [1, 0]


def _record(number: int, score: pgn.Score, game: Game) -> GameRecord:
    tags = score.tags
    winner, reason = _ending(score, game)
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
        imported=True,
        tags=tuple((name, tags[name.lower()]) for name in KEPT_TAGS if tags.get(name.lower())),
    )


def _ending(score: pgn.Score, game: Game) -> tuple[Side | None, str]:
    """The file's result, with the referee's reason where they agree. `replay` refuses a contradiction."""
    result = _declared(score)
    outcome = game.outcome()
    perpetual = outcome and outcome.reason in PERPETUALS
    if not (result or perpetual):  # A draw has to be claimed.
        outcome = binding_outcome(game, plays_on(game.variant))
    if outcome and (result is None or _WINNERS[result] == outcome.winner):
        return outcome.winner, outcome.reason
    if result is None:
        return None, UNFINISHED
    if re.search(r"time[- ]?(out|forfeit)|on time|超[时時]", score.tags.get("termination", "").lower()):
        return _WINNERS[result], TIME_OUT
    if perpetual:
        return _WINNERS[result], ADJUDICATION
    return _WINNERS[result], AGREEMENT if result == pgn.DRAWN else RESIGNATION


def _declared(score: pgn.Score) -> str | None:
    tag = score.tags.get("result") or pgn.UNKNOWN
    tagged = pgn.parse_result(tag)
    if tagged is None and score.result is None:
        raise InputError(f"its result is {quoted(tag)}, but must be 1-0, 0-1, 1/2-1/2 or *")
    results = {result for result in (tagged, score.result) if result in _WINNERS}
    if len(results) > 1:
        raise InputError(f"its Result tag says {tagged}, but its moves end with {score.result}. Correct one.")
    return results.pop() if results else None
