"""Games that may be counted together: those played under the same settings, each once."""

from collections.abc import Iterable
from dataclasses import dataclass

from harness.analysis.run import Run
from harness.store.header import conditions
from harness.store.records import GameRecord
from harness.store.specs import MatchSpec, Spec


@dataclass(frozen=True)
class Pool:
    name: str
    games: list[GameRecord]
    #: How many more were copies of these.
    copies: int


def pools(runs: Iterable[Run[Spec]]) -> list[Pool]:
    grouped: dict[object, tuple[str, list[tuple[object, GameRecord]]]] = {}
    for run in runs:
        settings = conditions(run.spec)
        for game in run.games:
            players = " against ".join(sorted(set(game.players.values())))
            # Other people's games are between anyone, and their file is all that they share.
            name = run.key if game.imported else players
            key = run.key if game.imported else (players, settings, frozenset(run.builds))
            if key not in grouped and any(name == each for each, _ in grouped.values()):
                name = f"{name} in {run.key}"
            grouped.setdefault(key, (name, []))[1].append((_identity(run, game), game))
    distinct = ((name, list(dict(games).values()), len(games)) for name, games in grouped.values())
    return [Pool(name, games, total - len(games)) for name, games, total in distinct]


def _identity(run: Run[Spec], game: GameRecord) -> object:
    """Players that draw on chance may play one game twice, and both count. Engines only repeat themselves."""
    moves = (game.start, game.moves)
    if not isinstance(run.spec, MatchSpec):
        return *moves, *game.players.values()
    # With the seats swapped too, as when a player meets itself.
    return moves if run.spec.both_search else (*moves, *game.players.values(), run.spec.seed, game.id)
