"""One finished game, as a line of games.jsonl holds it."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from harness.errors import HarnessError, IllegalMoveError, InputError, quoted
from harness.game import Game
from harness.rules.general.orthodox import orthodox_game
from harness.rules.lines import Line
from harness.rules.protocol import Outcome, Reason, Side, describe_result
from harness.rules.shuffled import is_built_in
from harness.rules.variant import Variant
from harness.store import migrate
from harness.store.schema import Words, conform, words

#: The reason of a game that stops before the rules end it. It is no draw.
UNFINISHED = "unfinished"
#: The endings that come from the players and not from the board.
RESIGNATION, TIME_OUT, AGREEMENT = "resignation", "time-out", "agreement"
#: The loss of an engine that died or hung in a timed game.
CRASH = "crash"
#: An imported game's result, where it stands against a perpetual check or chase.
ADJUDICATION = "adjudication"
#: Results that rest on the scores of both engines.
ADJUDICATED_WIN, ADJUDICATED_DRAW = "adjudicated-win", "adjudicated-draw"
PERPETUALS = (Reason.PERPETUAL_CHECK, Reason.PERPETUAL_CHASE)
#: The player's name for a person. Our own players never resign or agree to a draw.
HUMAN = "human"
#: How the name of the learned player begins.
LEARNED = "learned"
FAULT_NAME = r"\A[a-z0-9-]{1,40}\Z"


class WrongResultError(HarnessError):
    """A stored game whose recorded result is not the referee's."""


@dataclass(frozen=True)
class Evaluation:
    """What the engine thought as it chose the move of ply `ply`, counted from 1, from the mover's side."""

    ply: int
    score: str | None = None
    depth: int | None = None
    #: Only where the search was timed, so that other games are stored alike however often they are played.
    seconds: float | None = None

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "seconds" or value is not None}


@dataclass(frozen=True)
class _Players:
    red: str
    black: str


class _StoredGame(Struct):
    id: int
    start: str
    players: _Players
    opening: Words
    moves: Words
    reason: str
    winner: Side | None = None
    searches: tuple[Evaluation, ...] | None = None
    name: str | None = None
    chases_judged: bool | None = None
    book_rulings: bool | None = None
    engine_faults: tuple[Annotated[str, Meta(pattern=FAULT_NAME)], ...] | None = None
    time_controls: dict[Side, str] | None = None
    stand_ins: dict[Annotated[str, Meta(pattern=r"^[0-9]{1,9}$")], str] | None = None


@dataclass(frozen=True)
class GameRecord:
    id: int
    start: str
    #: The player of each side, by colour.
    players: dict[str, str]
    opening: tuple[str, ...]
    #: The whole game, opening included.
    moves: tuple[str, ...]
    winner: Side | None
    reason: str
    searches: tuple[Evaluation, ...] = ()
    name: str = ""
    #: The file and line of a game from other software. It is never stored, so no run can claim it.
    source: tuple[Path, int] | None = None
    #: The PGN tags of an imported game that say where and when it was played, and how it ended.
    tags: tuple[tuple[str, str], ...] = ()
    #: What was not understood in an imported game, or was left out of it.
    caveats: tuple[str, ...] = ()
    #: Set where `migrate.rests_on_chasing`, to tell the result from one that an older release stored.
    chases_judged: bool = False
    #: Of the sides that had a time limit, as in PGN.
    time_controls: dict[Side, str] = field(default_factory=dict)
    #: By ply, counted from 1: the player that moved for a person whose turn had run out.
    stand_ins: dict[int, str] = field(default_factory=dict)
    #: Set where `migrate.was_ruled_otherwise`, for the same purpose as `chases_judged`.
    book_rulings: bool = False
    #: The names of the faults that a playing engine showed. The referee's ruling stood.
    engine_faults: tuple[str, ...] = ()

    @property
    def imported(self) -> bool:
        return self.source is not None

    @property
    def opening_line(self) -> Line:
        return Line(self.start, self.opening, self.name)

    @property
    def result(self) -> str:
        return UNFINISHED if self.reason == UNFINISHED else describe_result(self.winner, self.reason)

    def to_json(self) -> dict[str, Any]:
        stored = {key: value for key, value in vars(self).items() if key not in ("source", "tags", "caveats")}
        for key in ("chases_judged", "time_controls", "stand_ins", "book_rulings", "engine_faults"):
            if not stored[key]:
                del stored[key]
        return {**stored, "searches": [search.to_json() for search in self.searches]}

    @classmethod
    def from_json(cls, data: Any) -> "GameRecord":
        stored = conform(data, _StoredGame)
        return cls(
            stored.id,
            stored.start,
            asdict(stored.players),
            words(stored.opening),
            words(stored.moves),
            stored.winner,
            stored.reason,
            stored.searches or (),
            stored.name or "",
            chases_judged=bool(stored.chases_judged),
            book_rulings=bool(stored.book_rulings),
            engine_faults=stored.engine_faults or (),
            time_controls=stored.time_controls or {},
            stand_ins={int(ply): name for ply, name in (stored.stand_ins or {}).items()},
        )


def distinct(games: list[GameRecord]) -> list[GameRecord]:
    """The same games, unless two have one id, which would count a result twice."""
    for id_, count in Counter(game.id for game in games).items():
        if count > 1:
            raise InputError(f"game {id_} is there {count} times. Keep one, or give each its own number.")
    return games


def plays_on(variant: Variant) -> bool:
    """Whether an imported game may pass our draws. In established games, those need a claim."""
    is_established = is_built_in(variant) or orthodox_game(variant.rules) is not None
    return is_established and variant.stall == "draw"


def binding_outcome(game: Game, play_on: bool) -> Outcome | None:
    """The ending that no record may contradict."""
    outcome = game.outcome()
    if play_on and outcome and outcome.reason is not Reason.INSUFFICIENT_MATERIAL and game.legal_moves():
        return None
    return outcome


def _players_ended(record: GameRecord, game: Game) -> bool:
    """Whether the result is one that these players could have reached in a position that goes on."""
    if record.reason in (ADJUDICATED_WIN, ADJUDICATED_DRAW):
        has_scores = record.imported or bool(record.searches)
        return has_scores and bool(record.winner) == (record.reason == ADJUDICATED_WIN)
    if record.reason == CRASH:
        return bool(record.winner and (record.imported or record.time_controls))
    if not record.imported and HUMAN not in record.players.values():
        on_the_clock = isinstance(game.turn, Side) and game.turn in record.time_controls
        return on_the_clock and (record.winner, record.reason) == (Side(game.turn).other, TIME_OUT)
    if record.reason == ADJUDICATION:
        return record.imported
    if record.winner:
        return record.reason in (RESIGNATION, TIME_OUT)
    return record.reason in (AGREEMENT, TIME_OUT, UNFINISHED)


def _is_older(record: GameRecord, variant: Variant) -> bool:
    return migrate.rests_on_chasing(variant, record.reason) and not (record.imported or record.chases_judged)


def _may_be_former(record: GameRecord, variant: Variant) -> bool:
    return not record.book_rulings and migrate.was_ruled_otherwise(variant, record.reason)


def has_former_ruling(record: GameRecord, game: Game) -> bool:
    """Whether the result is one that an earlier release took from the engine, and not today's."""
    outcome = game.outcome()
    if outcome and (outcome.winner, outcome.reason) == (record.winner, record.reason):
        return False
    return _may_be_former(record, game.variant) and record.reason in migrate.former_reasons(
        game, record.winner
    )


def has_caveat(record: GameRecord, variant: Variant) -> bool:
    """False only if `caveat` has nothing to say, which spares a replay."""
    is_marked = bool(record.caveats or record.engine_faults) or record.reason == ADJUDICATION
    return is_marked or _is_older(record, variant) or _may_be_former(record, variant)


def caveat(record: GameRecord, game: Game) -> str:
    """What a reader must know before relying on the recorded game, if anything."""
    faults = ", ".join(record.engine_faults)
    overruled = faults and f"the engine departed from the rules ({faults}), and the referee's ruling stands"
    return "; ".join(filter(None, [*record.caveats, overruled, _other_result(record, game)]))


def _other_result(record: GameRecord, game: Game) -> str:
    """Why the rules could give another result than the recorded one, if they could."""
    if record.reason == ADJUDICATION and (outcome := game.outcome()) and outcome.winner:
        winner = outcome.winner.title()
        return f"the file's result stands, but the rules give the game to {winner} ({outcome.reason})"
    if _is_older(record, game.variant):
        return migrate.CAVEAT
    if has_former_ruling(record, game):
        today = game.outcome() or "the game goes on"
        return f"the result of an earlier release stands, but today's ruling is: {today}"
    return ""


def replay(record: GameRecord, variant: Variant) -> Game:
    """The game played through by the referee. Fails on an illegal move or a wrong recorded result."""
    play_on = record.imported and plays_on(variant)
    try:
        line = Line(record.start, record.moves)
        game = Game.from_line(variant, line, play_on=True) if play_on else migrate.replayed(variant, line)
    except (IllegalMoveError, InputError) as error:
        raise error.within(f"game {record.id}") from None
    if record.moves[: len(record.opening)] != record.opening:
        raise WrongResultError(f"game {record.id}: its moves do not begin with its opening")
    outcome = migrate.outcome_without_chasing(game) if _is_older(record, variant) else game.outcome()
    found = (outcome.winner, outcome.reason) if outcome else (None, UNFINISHED)
    stands = _players_ended(record, game) and not binding_outcome(game, play_on)
    stands |= has_former_ruling(record, game) and not _is_older(record, variant)
    if not record.imported:
        stands |= migrate.is_a_former_result(game, record.winner, record.reason)
        stands |= _players_ended(record, game) and migrate.went_on(game)
    if found != (record.winner, record.reason) and not stands:
        raise WrongResultError(
            f"game {record.id}: the record says {quoted(record.result)}, "
            f"but the referee finds {outcome or 'that the game goes on'} in {game.fen()}"
        )
    return game
