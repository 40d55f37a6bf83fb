"""Which games of a match count, and the figures that are worked out over their pairs.

Player A has Red in the games with even ids, and games 2n and 2n+1 are a pair. The matches of a tournament
share their openings and their seed, so pairs with the same number are one sample, whatever their match.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from harness.analysis.statistics import Estimate, Share, Z, elo_of_groups, share
from harness.rules import Side
from harness.store.records import GameRecord

#: In half points.
LOSS, DRAW, WIN = 0, 1, 2


def points_of_a(game: GameRecord) -> int:
    """In half points."""
    if game.winner is None:
        return DRAW
    return WIN if game.winner is (Side.BLACK if game.id % 2 else Side.RED) else LOSS


@dataclass(frozen=True)
class Score:
    """The results of one player or one colour, in the games that count."""

    #: For each game, the number of its pair, and its half points.
    results: tuple[tuple[int, int], ...] = ()

    @classmethod
    def of_a(cls, games: Iterable[GameRecord], deterministic: bool) -> "Score":
        """Between players that do not draw on chance, a pair that repeats another does not count."""
        counted = _without_repeated_pairs(games) if deterministic else games
        return cls(tuple((game.id // 2, points_of_a(game)) for game in counted))

    @classmethod
    def of_red(cls, games: Iterable[GameRecord], deterministic: bool) -> "Score":
        """For the colours, a game is a repeat even with the seats swapped."""
        points = {Side.RED: WIN, None: DRAW, Side.BLACK: LOSS}
        counted = different_games(games) if deterministic else games
        return cls(tuple((game.id // 2, points[game.winner]) for game in counted))

    def __add__(self, other: "Score") -> "Score":
        return Score(self.results + other.results)

    @property
    def opposite(self) -> "Score":
        return Score(tuple((pair, WIN - points) for pair, points in self.results))

    @property
    def games(self) -> int:
        return len(self.results)

    @property
    def points(self) -> float:
        return sum(points for _, points in self.results) / 2

    @property
    def counts(self) -> tuple[int, int, int]:
        """Wins, losses and draws."""
        found = Counter(points for _, points in self.results)
        return found[WIN], found[LOSS], found[DRAW]

    @property
    def share_of_wins(self) -> Share | None:
        """Of the decided games, if there are any."""
        groups = self._by_pair().values()
        decided = Counter[tuple[float, int]](
            (group.count(WIN), size) for group in groups if (size := len(group) - group.count(DRAW))
        )
        return share(decided, max(map(len, groups))) if decided else None

    def elo(self, z: float = Z) -> Estimate | None:
        groups = Counter((sum(group) / 2, len(group)) for group in self._by_pair().values())
        return elo_of_groups(groups, z) if groups else None

    @property
    def whole_pairs(self) -> "Score":
        """Of one match, without any game whose partner is missing."""
        groups = self._by_pair()
        return Score(tuple((pair, points) for pair, points in self.results if len(groups[pair]) == 2))

    def _by_pair(self) -> dict[int, list[int]]:
        groups = defaultdict(list)
        for pair, points in self.results:
            groups[pair].append(points)
        return groups


def different_games(games: Iterable[GameRecord]) -> list[GameRecord]:
    """The first of each set of games that are alike move for move."""
    first: dict[object, GameRecord] = {}
    for game in games:
        first.setdefault((game.start, game.moves), game)
    return list(first.values())


def _without_repeated_pairs(games: Iterable[GameRecord]) -> list[GameRecord]:
    """A game whose partner is missing is a repeat if it was played before with the same seats."""
    pairs = defaultdict(list)
    for game in sorted(games, key=lambda game: game.id):
        pairs[game.id // 2].append(game)
    seen: set[object] = set()
    counted = []
    for pair in pairs.values():
        played = tuple((game.id % 2, game.start, game.moves) for game in pair)
        if played not in seen:
            counted += pair
        seen.update([played, *((each,) for each in played)])
    return counted
