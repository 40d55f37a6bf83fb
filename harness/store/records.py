"""One finished game, as a line of games.jsonl holds it."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from harness.errors import InputError
from harness.rules import Line, Reason, Side, SideNames
from harness.store.schema import always_stored, conform, loosened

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
#: A result that an endgame table has given.
TABLEBASE = "tablebase"
PERPETUALS = (Reason.PERPETUAL_CHECK, Reason.PERPETUAL_CHASE)
#: The player's name for a person. Our own players never resign or agree to a draw.
HUMAN = "human"
#: How the name of the learned player begins.
LEARNED = "learned"
FAULT_NAME = r"\A[a-z0-9-]{1,40}\Z"


class Evaluation(Struct, frozen=True, omit_defaults=True):
    """What the engine thought as it chose the move of ply `ply`, counted from 1, from the mover's side."""

    ply: int
    score: str | None = always_stored(None)
    depth: int | None = always_stored(None)
    #: Only where the search was timed, so that other games are stored alike however often they are played.
    seconds: float | None = None


class GameRecord(Struct, frozen=True, omit_defaults=True):
    id: int
    start: str
    #: The player of each side, by colour.
    players: dict[str, str]
    opening: tuple[str, ...]
    #: The whole game, opening included.
    moves: tuple[str, ...]
    winner: Side | None
    reason: str
    searches: tuple[Evaluation, ...] = always_stored(())
    name: str = always_stored("")
    #: Of the sides that had a time limit, as in PGN.
    time_controls: dict[Side, str] = {}
    #: By ply, counted from 1: the player that moved for a person whose turn had run out.
    stand_ins: dict[Annotated[int, Meta(ge=0)], str] = {}
    #: The names of the faults that a playing engine showed. The referee's ruling stood.
    engine_faults: tuple[Annotated[str, Meta(pattern=FAULT_NAME)], ...] = ()
    #: The marks that `migrate` sets and reads.
    chases_judged: bool = False
    book_rulings: bool = False

    # Only a game from other software has these. They are never stored, so no run can claim them.
    #: Its file and line.
    source: tuple[Path, int] | None = None
    #: The PGN tags that say where and when it was played, and how it ended.
    tags: tuple[tuple[str, str], ...] = ()
    #: What was not understood in it, or was left out of it.
    caveats: tuple[str, ...] = ()

    @property
    def imported(self) -> bool:
        return self.source is not None

    @property
    def opening_line(self) -> Line:
        return Line(self.start, self.opening, self.name)

    def result(self, sides: SideNames) -> str:
        return UNFINISHED if self.reason == UNFINISHED else sides.result(self.winner, self.reason)


def stored_record(data: dict[str, Any]) -> GameRecord:
    known = {"winner": None, **loosened(data, "opening", "moves"), "source": None, "tags": (), "caveats": ()}
    record = conform(known, GameRecord)
    if not record.players.keys() >= set(Side):
        raise InputError("`players` needs `red` and `black`")
    return record


def distinct(games: list[GameRecord]) -> list[GameRecord]:
    """The same games, unless two have one id, which would count a result twice."""
    for id_, count in Counter(game.id for game in games).items():
        if count > 1:
            raise InputError(f"game {id_} is there {count} times. Keep one, or give each its own number.")
    return games
