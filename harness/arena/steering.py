"""Openings for a book: random moves, each chosen among those that keep the score near a target."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from harness.arena.chess960 import shuffled_game, shuffles_by_default
from harness.engine.replies import centipawns
from harness.game import Game
from harness.players.engine import EnginePlayer
from harness.players.learned import LearnedPlayer
from harness.rules import Side
from harness.store.book_runs import BookEntry
from harness.store.specs import BookSpec

Judge = EnginePlayer | LearnedPlayer
#: The moves that are looked at in one position, and the full searches that one walk may ask for.
MOVES_TRIED, FULL_SEARCHES = 24, 3
#: In a short search, a score may stray by so many margins.
LEEWAY = 2


@dataclass(frozen=True)
class Steering:
    """A walk depends only on its number, so a book is the same on any number of workers."""

    spec: BookSpec
    #: Short searches choose the moves, and a full one judges the last position.
    short: Judge
    full: Judge

    def walk(self, number: int) -> BookEntry | None:
        """None if the walk has not ended within the margin."""
        spec, rng = self.spec, Random(f"{self.spec.seed} book {number}")
        game = shuffled_game(spec.variant, rng) if shuffles_by_default(spec.variant) else Game(spec.variant)
        self.short.begin(game)
        for ply in range(1, spec.plies):
            if not (move := self._step(game, rng, aim=spec.tilt * ply // spec.plies)):
                return None
            game.push(move)
        searches = 0
        for move in self._some_moves(game, rng):
            game.push(move)
            if abs(_score(self.short, game, rng) - spec.tilt) <= LEEWAY * spec.margin:
                if abs((score := _score(self.full, game, rng)) - spec.tilt) <= spec.margin:
                    self.full.confirm(game)
                    return BookEntry(number, game.start_fen, game.moves, score)
                if (searches := searches + 1) == FULL_SEARCHES:
                    break
            game.pop()
        return None

    def _step(self, game: Game, rng: Random, aim: int) -> str | None:
        """The first move that is near enough to the aim, or failing that, the nearest."""
        gaps = {}
        for move in self._some_moves(game, rng):
            game.push(move)
            gaps[move] = abs(_score(self.short, game, rng) - aim)
            game.pop()
            if gaps[move] <= LEEWAY * self.spec.margin:
                break
        return min(gaps, key=gaps.__getitem__, default=None)

    def _some_moves(self, game: Game, rng: Random) -> Iterator[str]:
        """In random order, and none that ends the game."""
        self.short.confirm(game)
        referee, state, legal = game.referee, game.state, game.legal_moves()
        moves = rng.sample(legal, min(len(legal), MOVES_TRIED))
        return (move for move in moves if not referee.outcome(referee.play(state, move)))


def _score(judge: Judge, game: Game, rng: Random) -> int:
    """In centipawns for Red. A position that gets no score is as far from level as a mate."""
    _, search = replace(judge, scores_forced_moves=True).choose(game, rng)
    score = centipawns(search.score if search and search.score else "mate -1")
    return score if game.turn is Side.RED else -score
