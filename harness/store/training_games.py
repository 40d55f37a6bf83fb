"""The games of a training, in files of so many each, so that the newest can be read without the rest."""

from collections.abc import Callable, Iterable
from pathlib import Path

from harness.store.folders import TRAINING_GAMES, read_games
from harness.store.journal import appender, rewrite_journal
from harness.store.records import GameRecord

GAMES_IN_A_FILE = 1000


def add_games(folder: Path, games: Iterable[GameRecord]) -> None:
    """Their ids must follow on from those that are there."""
    appenders: dict[Path, Callable[[object], None]] = {}
    for game in games:
        path = folder / f"games-{game.id // GAMES_IN_A_FILE:05}.jsonl"
        appenders.setdefault(path, appender(path))(game)


def newest_games(folder: Path, saved: int, plies: int) -> list[GameRecord]:
    """Enough to hold so many plies. Games past the `saved` ones were never learned from, and are deleted."""
    found: list[GameRecord] = []
    for path in sorted(folder.glob(TRAINING_GAMES), reverse=True):
        games = [game for game in read_games(path) if game.id < saved]
        rewrite_journal(path, games)
        found[:0] = games
        if sum(len(game.moves) for game in found) >= plies:
            break
    return found
