"""An endless seeded stream of positions, steered toward the situations that it has met least."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from random import Random

from harness.diff.building import MAX_MOVES
from harness.diff.cycles import attacking_cycle
from harness.diff.situations import situations_for
from harness.game import Game
from harness.rules import Side, Variant, general_referee
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.sampling import random_fen

FROM_THE_START, FROM_A_PLACEMENT = "games", "placements"
#: The share of positions that come from whole games.
GAME_SHARE = 0.35
#: Of this many random placements, the one with the rarest situation is used.
CANDIDATES = 3
#: The share of placements that are built for a rare situation, and the attempts at one.
BUILT_SHARE, ATTEMPTS = 0.2, 3
MAX_GAME_PLIES = 300
#: With only reachable positions: the length of the first game, and the most plies between two samples.
OPENING_PLIES, STRIDE = 40, 16

Style = Callable[[Game, Random], str]
_SQUARES = re.compile(r"([a-l]\d+)([a-l]\d+).*")


def _at_random(game: Game, rng: Random) -> str:
    return rng.choice(game.referee.legal_moves(game.state))


def _grabbing(game: Game, rng: Random) -> str:
    """Mostly a capture. This finds endgames."""
    moves = game.referee.legal_moves(game.state)
    tried = rng.sample(moves, min(len(moves), 12))
    return next((move for move in tried if game.referee.is_capture(game.state, move)), tried[0])


def _pressing(game: Game, rng: Random, tries: int = 6) -> str:
    """Of a few moves, the one that leaves the fewest replies. This finds checks, mates and stalemates."""
    referee, moves = game.referee, game.referee.legal_moves(game.state)
    tried = rng.sample(moves, min(len(moves), tries))
    return min(tried, key=lambda move: len(referee.legal_moves(referee.play(game.state, move))))


def _shuffling(game: Game, rng: Random) -> str:
    """Mostly the last move taken back. This finds repetitions."""
    if len(game.moves) >= 2 and (last := _SQUARES.fullmatch(game.moves[-2])):
        back, moves = last[2] + last[1], game.referee.legal_moves(game.state)
        ways = [move for move in moves if move.rstrip("+-").partition(",")[0] == back]
        if ways and rng.random() < (0.9 if len(game.moves) > 2 else 0.3):
            return rng.choice(ways)
    return _pressing(game, rng, tries=30)


def _hounding(game: Game, rng: Random) -> str:
    """A cycle of attacks, again and again. This finds perpetual checks and chases."""
    referee = general_referee(game.variant)
    cycle = _cycle_from(referee, game.states[0]) if game.referee is referee and len(game.moves) < 4 else []
    # A built game may have begun with other moves.
    if cycle and list(game.moves) == cycle[: len(game.moves)]:
        return cycle[len(game.moves)]
    if len(game.moves) >= 4 and game.moves[-4] in game.referee.legal_moves(game.state):
        return game.moves[-4]
    return _shuffling(game, rng)


@lru_cache(maxsize=1)
def _cycle_from(referee: GeneralReferee, state: Position) -> list[str]:
    return attacking_cycle(referee, state, Random(state.board))


#: How play goes on from a placement: (style, plies, weight).
_CONTINUATIONS: list[tuple[Style, int, int]] = [
    (_at_random, 0, 6),
    (_at_random, 8, 8),
    (_pressing, 5, 5),
    (_shuffling, 24, 1),
    (_hounding, 16, 1),
]


class Fuzzer:
    def __init__(self, variant: Variant, seed: str, *, reachable: bool = False) -> None:
        self._reachable, self._trunk = reachable, Game(variant)
        self._style: Style = _grabbing
        self._variant, self._known, self._rng = variant, situations_for(variant), Random(seed)
        #: How many of the positions handed out so far showed each situation, and came from each source.
        self.situations: Counter[str] = Counter()
        self.sources: Counter[str] = Counter()

    def positions(self) -> Iterator[Game]:
        """Games, each at a position that the stream has not shown before. A game moves on afterwards."""
        seen: set[str] = set()
        rng, stale = self._rng, False
        style: Style
        while True:
            known = len(seen)
            if self._reachable and known:
                source, game, style, plies = FROM_THE_START, self._later_position(), *self._continuation()
            elif self._reachable:
                source, game, style, plies = FROM_THE_START, Game(self._variant), _at_random, OPENING_PLIES
            elif not stale and self.sources[FROM_THE_START] < GAME_SHARE * known:
                source, game, style, plies = FROM_THE_START, Game(self._variant), _at_random, MAX_GAME_PLIES
            else:
                style, plies = self._continuation()
                source, game = FROM_A_PLACEMENT, self._placement()
            first = len(game.moves)
            while True:
                # A variant may have very few positions, so after a barren round they may come again.
                if len(game.referee.legal_moves(game.state)) > MAX_MOVES:
                    break
                if (fen := game.fen()) not in seen or stale:
                    seen.add(fen)
                    self.sources[source] += 1
                    self.situations.update(self._known.shown(game))
                    yield game
                if game.outcome() or len(game.states) > first + plies:
                    break
                game.push(style(game, rng))
            stale = len(seen) == known

    def _continuation(self) -> tuple[Style, int]:
        [(style, plies, _)] = self._rng.choices(_CONTINUATIONS, [weight for *_, weight in _CONTINUATIONS])
        return style, plies

    def _later_position(self) -> Game:
        """Some plies further along a game from the start. Each game has a style, so that some get far."""
        rng, game = self._rng, self._trunk
        if game.outcome() or len(game.moves) > MAX_GAME_PLIES:
            game = self._trunk = Game(self._variant)
            self._style = rng.choice((_at_random, _grabbing, _grabbing, _pressing))
        for _ in range(rng.randint(1, STRIDE)):
            if not game.outcome():
                game.push(self._style(game, rng))
        return Game(self._variant, game.fen())

    def _placement(self) -> Game:
        def rarity(game: Game) -> float:
            return min((self.situations[name] for name in self._known.shown(game)), default=float("inf"))

        if self._rng.random() < BUILT_SHARE and (built := self._built()):
            return built
        # One round in two is left unsteered, so that plain positions get their share.
        count = self._rng.choice((1, CANDIDATES))
        games = [Game(self._variant, random_fen(self._variant, self._rng)) for _ in range(count)]
        return min(games, key=rarity) if count > 1 else games[0]

    def _built(self) -> Game | None:
        """A game for the rarer of a few situations, in any of its forms."""
        rng, known = self._rng, self._known
        if self._variant.missing_keys or not known.all:
            return None
        situation = min(rng.choices(known.all, k=2 * CANDIDATES), key=lambda each: self.situations[each.name])
        forms = situation.forms(side := rng.choice(list(Side)))
        return known.build(situation, side, rng.choice(forms), rng, ATTEMPTS) if forms else None
