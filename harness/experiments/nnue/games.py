"""The games of training, as a worker plays them: self-play, and the duels of a trial."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from harness.analysis.pairs import Score
from harness.arena.books import BalancedOpening, quiet_line
from harness.arena.loop import ScheduledGame, play_game
from harness.experiments.training import Regimen
from harness.game import Game
from harness.players.engine import Limits
from harness.players.nets import Net
from harness.players.nnue import SMALL_TABLE, HastyPlayer, TrainedEngine
from harness.players.processes import dismiss
from harness.rules import Line, Variant
from harness.search.nnue.lessons import Lesson, lesson
from harness.store.records import GameRecord
from harness.store.replay import replay

CLASSICAL, NNUE = "classical", "nnue"
DUEL_PAIRS = 50
#: A game of self-play begins with up to so many free moves at random, and this share is screened as level.
MOST_FREE_MOVES, LEVEL_SHARE = 10, 0.8
#: The openings that are tried for a level one: in self-play, and in a duel.
FEW_CANDIDATES, MANY_CANDIDATES = 6, 30
#: Each game's budget is off by up to this share, so that two games from one opening part.
NODES_SPREAD = 0.2


@dataclass(frozen=True)
class Played:
    games: list[GameRecord]
    lessons: list[Lesson]


@dataclass(frozen=True)
class Duel:
    #: None stands for the classical evaluation.
    opponent: str | None
    score: Score
    lessons: list[Lesson]


def play_itself(regimen: Regimen, net: Net | None, begun: int, games: int) -> Played:
    variant, rng, played = regimen.spec.variant, Random(f"{regimen.spec.seed} self-play {begun}"), []
    player = _player(regimen, net)
    for number in range(games):
        free_moves, opening = rng.randint(1, MOST_FREE_MOVES), None
        if rng.random() > LEVEL_SHARE:
            game = quiet_line(Game.from_line(variant, rng.choice(regimen.starts)), rng, free_moves)
            opening = None if game.outcome() else game.line()
        opening = opening or _level(regimen, player, rng, free_moves, FEW_CANDIDATES)
        nodes = round(regimen.spec.nodes * rng.uniform(1 - NODES_SPREAD, 1 + NODES_SPREAD))
        both = replace(player, limits=Limits(nodes))
        played.append(play_game(ScheduledGame(number, variant, opening, both, both)))
    return Played(played, [lesson(game, variant) for game in played])


def duel(regimen: Regimen, net: Net, other: Net | None, seed: int) -> Duel:
    """Pairs of games from fresh openings that the opponent finds level."""
    variant, rng, games = regimen.spec.variant, Random(f"{regimen.spec.seed} duel {seed} {bool(other)}"), []
    players = _player(regimen, net), _player(regimen, other, seat=1)
    try:
        for pair in range(DUEL_PAIRS):
            opening = _level(regimen, players[1], rng, rng.randint(2, 6), MANY_CANDIDATES)
            for number, (red, black) in enumerate([players, players[::-1]], 2 * pair):
                scheduled = ScheduledGame(number, variant, opening, red, black, mover_confirms=True)
                games.append(play_game(scheduled))
    finally:
        dismiss(players[1].engine.key(variant, seat=1))
    lessons = [lesson(game, variant) for game in games]
    return Duel(other.digest if other else None, Score.of_a(games, deterministic=True), lessons)


def refereed_lessons(variant: Variant, games: Sequence[GameRecord]) -> list[Lesson]:
    """Of games that were stored."""
    for game in games:
        replay(game, variant)
    return [lesson(game, variant) for game in games]


def _player(regimen: Regimen, net: Net | None, seat: int = 0) -> HastyPlayer:
    engine = replace(regimen.engine, settings=SMALL_TABLE)
    if net and not seat:
        dismiss(engine.key(regimen.spec.variant))
    return HastyPlayer(
        TrainedEngine.of(engine, net) if net else engine,
        Limits(regimen.spec.nodes),
        label=NNUE if net else CLASSICAL,
        seat=seat,
    )


def _level(regimen: Regimen, judge: HastyPlayer, rng: Random, free_moves: int, candidates: int) -> Line:
    return BalancedOpening(
        judge.engine,
        str(rng.random()),
        nodes=regimen.spec.nodes // 2,
        free_moves=free_moves,
        candidates=candidates,
        after=rng.choice(regimen.starts),
        keep_hash=True,
        seat=judge.seat,
    ).find(regimen.spec.variant)
