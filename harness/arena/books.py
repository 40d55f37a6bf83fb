"""Random openings, for matches and surveys."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from heapq import nlargest
from itertools import count, cycle
from random import Random

from harness.engine.faults import line_for_engine
from harness.engine.replies import centipawns
from harness.errors import InputError
from harness.game import Game
from harness.players.confirming import confirm_moves
from harness.players.engine import EnginePlayer
from harness.players.learned import LearnedPlayer
from harness.players.processes import VettedEngine
from harness.rules import Line, Side, Variant
from harness.rules.sampling import play_randomly

CANDIDATES = 200
#: A balanced opening has this many moves that were freely chosen, not compelled.
FREE_MOVES = 4
SCREEN_NODES = 30_000
#: The largest advantage, in the engine's centipawns, that counts as balanced.
MARGIN = 150
#: In a sound opening each side chooses this often, among so many moves, so many centipawns from the best.
SOUND_CHOICES, SOUND_CANDIDATES, SOUND_MARGIN = 3, 5, 50
LONGEST_SOUND_OPENING = 30


def pair_seed(seed: int, pair: int) -> str:
    return f"{seed} opening {pair}"


def random_openings(variant: Variant, seed: int, plies: int, *, distinct: bool) -> Iterator[Line]:
    """One for each pair, without end. With `distinct`, none comes again until no new one can be found."""
    used: dict[Line, None] = {}
    for pair in count():
        rng = Random(pair_seed(seed, pair))
        games = (play_randomly(Game(variant), rng, plies=plies) for _ in range(CANDIDATES))
        line = next((game.line() for game in games if not game.outcome() and game.line() not in used), None)
        if line is None:
            break
        if distinct:
            used[line] = None
        yield line
    if not used:
        raise InputError(
            f"random games of {variant.name} hardly ever last {plies} plies. Lower --opening-plies."
        )
    yield from cycle(used)


@dataclass(frozen=True)
class BalancedOpening:
    """A random opening that leaves a game, for a worker to find. Under compulsory capture, few do."""

    engine: VettedEngine
    seed: str
    #: See `MatchSpec.balanced_by`.
    by_last_score: bool = False
    nodes: int = SCREEN_NODES
    free_moves: int = FREE_MOVES
    candidates: int = CANDIDATES
    #: What it follows, if not the start.
    after: Line | None = None
    #: It is quicker so, but then depends on the engine's earlier searches.
    keep_hash: bool = False
    seat: int = 0

    def find(self, variant: Variant) -> Line:
        """The first candidate that a short search finds level, or failing that, the most nearly level."""
        rng, engine = Random(self.seed), self.engine.running(variant, self.seat)
        start = self.after or Game(variant).line()
        best, least = start, float("inf")
        for _ in range(self.candidates):
            if (game := quiet_line(Game.from_line(variant, start), rng, self.free_moves)).outcome():
                continue
            confirm_moves(game, engine)
            search = engine.search(line_for_engine(game), self.nodes, keep_hash=self.keep_hash)
            verdict = search.last_score if self.by_last_score else search.score
            unit, _, score = (verdict or "").partition(" ")
            if unit == "cp" and abs(int(score)) < least:
                best, least = game.line(), abs(int(score))
            if least <= MARGIN:
                break
        return best


@dataclass(frozen=True)
class SoundOpening:
    """Each side picks at random among the moves that are about as good as its best.

    Nothing is rejected for the score that it leads to, so whatever edge the start gives a side is kept.
    """

    judge: EnginePlayer | LearnedPlayer
    seed: str

    def find(self, variant: Variant) -> Line:
        rng, game, choices = Random(self.seed), Game(variant), dict.fromkeys(Side, 0)
        while min(choices.values()) < SOUND_CHOICES and len(game.moves) < LONGEST_SOUND_OPENING:
            self.judge.confirm(game)
            if game.outcome():
                break
            sound = legal = game.legal_moves()
            if len(legal) > 1:
                found = self._candidates(game)
                scores = {move: centipawns(found[move]) for move in legal if move in found}
                least = max(scores.values(), default=0) - SOUND_MARGIN
                sound = [move for move in scores if scores[move] >= least] or legal
            choices[Side(game.turn)] += len(sound) > 1
            game.push(rng.choice(sound))
        if game.moves and game.outcome():
            game.pop()
        return game.line()

    def _candidates(self, game: Game) -> Mapping[str, str | None]:
        """The judge's best moves, with their scores."""
        if isinstance(judge := self.judge, EnginePlayer):
            engine = judge.engine.running(game.variant)
            return engine.candidates(line_for_engine(game), judge.limits.nodes, SOUND_CANDIDATES)
        scores = [(move, judge.search_move(game, move).score) for move in game.legal_moves()]
        return dict(nlargest(SOUND_CANDIDATES, scores, key=lambda each: centipawns(each[1])))


Opening = Line | BalancedOpening | SoundOpening


def quiet_line(game: Game, rng: Random, free_moves: int = FREE_MOVES) -> Game:
    """A few free moves at random, and then any captures that are due."""
    free = 0
    while not game.outcome():
        moves = game.legal_moves()
        compelled = all(game.referee.is_capture(game.state, move) for move in moves)
        if free == free_moves and not compelled:
            break
        free += not compelled
        game.push(rng.choice(moves))
    return game
