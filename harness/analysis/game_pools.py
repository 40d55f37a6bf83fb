"""Games that may be counted together: those played under the same settings, each once."""

from collections.abc import Iterable
from dataclasses import dataclass

from harness.analysis.run import Run
from harness.store.header import conditions
from harness.store.records import GameRecord
from harness.store.specs import MatchSpec, SelfplaySpec, Spec


@dataclass(frozen=True)
class Pool:
    name: str
    games: list[GameRecord]
    #: The run of each game.
    runs: list[Run[Spec]]
    #: How many more were copies of these.
    copies: int

    @property
    def by_chance(self) -> bool:
        """Whether a player draws on chance, so that a game which is played twice is evidence twice."""
        spec = self.runs[0].spec
        return isinstance(spec, MatchSpec) and not spec.both_search


def pools(runs: Iterable[Run[Spec]]) -> list[Pool]:
    grouped: dict[object, tuple[str, list[tuple[Run[Spec], GameRecord]]]] = {}
    for run in runs:
        settings = conditions(run.spec), frozenset(run.builds)
        for game in run.games:
            name = _players(run, game)
            key = name if game.imported else (name, settings)
            if key not in grouped and any(name == each for each, _ in grouped.values()):
                name = f"{name} in {run.key}"
            grouped.setdefault(key, (name, []))[1].append((run, game))
    return [_pool(name, played) for name, played in grouped.values()]


def _players(run: Run[Spec], game: GameRecord) -> str:
    if game.imported:  # Other people's games are between anyone, and their file is all that they share.
        return run.key
    if isinstance(run.spec, SelfplaySpec):  # It has one game for each budget.
        return f"self-play{run.evaluator.by}"
    return " against ".join(sorted(set(game.players.values())))


def _pool(name: str, played: list[tuple[Run[Spec], GameRecord]]) -> Pool:
    distinct = {_identity(run, game): (run, game) for run, game in played}.values()
    return Pool(
        name, [game for _, game in distinct], [run for run, _ in distinct], len(played) - len(distinct)
    )


def _identity(run: Run[Spec], game: GameRecord) -> object:
    """Players that draw on chance may play one game twice, and both count. Engines only repeat themselves."""
    moves = (game.start, game.moves)
    if not isinstance(run.spec, MatchSpec):
        return *moves, *game.players.values()
    # With the seats swapped too, as when a player meets itself.
    return moves if run.spec.both_search else (*moves, *game.players.values(), run.spec.seed, game.id)
