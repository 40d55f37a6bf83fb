"""Playing a list of games into a run folder, so that it can be stopped and resumed at any moment."""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from harness.arena.loop import Fixture, play_game
from harness.arena.progress import progress_bar
from harness.arena.workers import Workers
from harness.counts import plural
from harness.errors import HarnessError, InputError
from harness.store.folders import GAMES_FILE, claimed, stored_games
from harness.store.header import RunHeader
from harness.store.journal import append_to_journal, rewrite_journal
from harness.store.records import GameRecord, replay

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    folder: Path
    header: RunHeader
    #: Every game in the folder, in order of id.
    games: list[GameRecord]


def play_run(folder: Path, header: RunHeader, fixtures: Sequence[Fixture], workers: Workers) -> Run:
    """Play the fixtures that the folder does not hold yet, starting them in the order given."""
    path = folder / GAMES_FILE
    with claimed(folder, header):
        games = {game.id: game for game in stored_games(folder)}
        _check_stored(path, header, games, fixtures)
        rewrite_journal(path, (game.to_json() for game in games.values()))
        todo = [fixture for fixture in fixtures if fixture.id not in games]
        if games:
            log.info("%s holds %s; %d to play", folder, plural(len(games), "game"), len(todo))
        with (
            progress_bar(header.command, "game", len(fixtures), len(fixtures) - len(todo)) as bar,
            closing(workers.run(play_game, todo)) as results,
        ):
            for game in results:
                append_to_journal(path, [game.to_json()])
                games[game.id] = game
                bar.update()
        # Games end in any order. Sorted, the file is the same however many workers played them.
        ordered = [games[id_] for id_ in sorted(games)]
        rewrite_journal(path, (game.to_json() for game in ordered))
    return Run(folder, header, ordered)


def _check_stored(
    path: Path, header: RunHeader, games: dict[int, GameRecord], fixtures: Sequence[Fixture]
) -> None:
    """A stored game counts only if it is the game that its id stands for, and the referee accepts it."""
    openings = {fixture.id: fixture.opening for fixture in fixtures}
    for game in games.values():
        try:
            replay(game, header.variant)
            if openings.get(game.id, game.opening_line) != game.opening_line:
                raise InputError(f"game {game.id} has another opening than this run gives it")
        except HarnessError as error:
            raise type(error)(f"{path}: {error}\nDelete its line to have it played again.") from None
