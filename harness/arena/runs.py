"""Playing a list of games into a run folder."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.arena.loop import ScheduledGame, play_game
from harness.errors import HarnessError, InputError
from harness.rules.lines import Line
from harness.store.folders import GAMES_FILE, claimed, stored_games
from harness.store.header import RunHeader
from harness.store.records import UNFINISHED, GameRecord, replay
from harness.workers.local import Workers
from harness.workers.resume import Enough, complete_journal


@dataclass(frozen=True)
class Run:
    folder: Path
    header: RunHeader
    #: Every game in the folder, in order of id.
    games: list[GameRecord]


def play_run(
    folder: Path,
    header: RunHeader,
    scheduled: Sequence[ScheduledGame],
    workers: Workers,
    enough: Enough[GameRecord] | None = None,
    status: Callable[[Mapping[int, GameRecord]], str] = lambda games: "",
) -> Run:
    """Play the scheduled that the folder does not hold yet, starting them in the order given."""
    path = folder / GAMES_FILE
    with claimed(folder, header):
        stored = stored_games(folder)
        _check_stored(path, header, stored, scheduled)
        games = complete_journal(
            path, stored, scheduled, play_game, lambda game: game, workers, "game", enough, status
        )
    return Run(folder, header, games)


def _check_stored(
    path: Path, header: RunHeader, games: list[GameRecord], scheduled: Sequence[ScheduledGame]
) -> None:
    """A stored game counts only if it is the game that its id stands for, and the referee accepts it."""
    openings = {each.id: each.opening for each in scheduled if isinstance(each.opening, Line)}
    for game in games:
        try:
            replay(game, header.variant)
            if game.reason == UNFINISHED:
                raise InputError(f"game {game.id} is unfinished")
            if openings.get(game.id, game.opening_line) != game.opening_line:
                raise InputError(f"game {game.id} has another opening than this run gives it")
        except HarnessError as error:
            raise error.within(path, "Delete its line to have it played again.") from None
