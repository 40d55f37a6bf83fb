"""Playing a list of games into a run folder."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from harness.analysis.run import Run
from harness.arena.loop import ScheduledGame, play_game
from harness.errors import HarnessError, InputError
from harness.experiments.setup import Setup
from harness.rules import Line
from harness.store import migrate
from harness.store.folders import GAMES_FILE, claimed, stored_games
from harness.store.records import UNFINISHED, GameRecord
from harness.store.replay import replay
from harness.store.specs import AnySpec, Spec
from harness.workers.resume import Enough, complete_journal


def play_run(
    spec: AnySpec,
    setup: Setup,
    scheduled: Sequence[ScheduledGame],
    enough: Enough[GameRecord] | None = None,
    status: Callable[[Mapping[int, GameRecord]], str] = lambda games: "",
) -> Run[AnySpec]:
    """Play the scheduled games that the spec's folder does not hold yet, starting them in order."""
    path = (folder := setup.destination.folder(spec)) / GAMES_FILE
    with claimed(folder, spec):
        stored, keep = stored_games(folder), partial(migrate.marked, variant=spec.variant)
        _check_stored(path, spec, stored, scheduled)
        games = complete_journal(
            path, stored, scheduled, play_game, keep, setup.workers, "game", enough, status
        )
    return Run(folder, spec, games)


def _check_stored(
    path: Path, spec: Spec, games: list[GameRecord], scheduled: Sequence[ScheduledGame]
) -> None:
    """A stored game counts only if it is the game that its id stands for, and the referee accepts it."""
    openings = {each.id: each.opening for each in scheduled if isinstance(each.opening, Line)}
    for game in games:
        try:
            replay(game, spec.variant)
            if game.reason == UNFINISHED:
                raise InputError(f"game {game.id} is unfinished")
            if openings.get(game.id, game.opening_line) != game.opening_line:
                raise InputError(f"game {game.id} has another opening than this run gives it")
        except HarnessError as error:
            raise error.within(path, "Delete its line to have it played again.") from None
