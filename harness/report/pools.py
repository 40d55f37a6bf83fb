"""Games that may be counted together: those played under the same settings, each once."""

from collections.abc import Iterable
from dataclasses import dataclass

from harness.report.runs import Run
from harness.store.records import GameRecord

#: The settings that decide which games are played, and not how.
_SAMPLING = ("seed", "sprt", "nodes", "a", "b", "balanced_by", "sprt_model", "a_details", "b_details")


@dataclass(frozen=True)
class Pool:
    name: str
    games: list[GameRecord]
    #: How many more were copies of these.
    copies: int


def pools(runs: Iterable[Run]) -> list[Pool]:
    grouped: dict[object, tuple[str, list[tuple[object, GameRecord]]]] = {}
    for run in runs:
        settings = repr({key: value for key, value in run.settings.items() if key not in _SAMPLING})
        for game in run.games:
            players = " against ".join(sorted(set(game.players.values())))
            # Other people's games are between anyone, and their file is all that they share.
            key, name = (
                (run.key, run.key) if game.imported else ((players, settings, frozenset(run.builds)), players)
            )
            if key not in grouped and any(name == each for each, _ in grouped.values()):
                name = f"{name} in {run.key}"
            grouped.setdefault(key, (name, []))[1].append((_identity(run, game), game))
    return [
        Pool(name, list(dict(games).values()), len(games) - len(dict(games)))
        for name, games in grouped.values()
    ]


def _identity(run: Run, game: GameRecord) -> object:
    """Players that draw on chance may play one game twice, and both count. Engines only repeat themselves."""
    if run.both_search:
        return game.start, game.moves  # With the seats swapped too, as when a player meets itself.
    moves = (game.start, game.moves, *game.players.values())
    return (*moves, str(run.settings.get("seed")), game.id) if run.command == "match" else moves
