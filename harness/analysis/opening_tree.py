"""The opening tree: each first move, reply and so on, with its games, their score, and any known value.

docs/statistics.md says which games count, and which of them make one sample.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, NamedTuple

from harness.analysis.chain import Opening
from harness.analysis.game_pools import Pool
from harness.analysis.known_values import BY_THE_RULES, KnownValues, strongest
from harness.analysis.statistics import Share, share
from harness.proof.outcomes import SolvedValue
from harness.rules import DRAW, Side, Value
from harness.store.records import UNFINISHED, GameRecord

#: A move is playable if it surely scores more than this: at worst, two losses for each win.
PLAYABLE_SCORE = 1 / 3
#: The positions with the most games are opened first, until the tree has this many or is this deep.
MAX_NODES, MAX_PLIES = 600, 20


class Counted(NamedTuple):
    """A game that counts."""

    record: GameRecord
    #: The key of its run.
    run: str
    #: Alike for two games that may have been played as a pair.
    pair: int


@dataclass(eq=False)
class Branch:
    """A position of the tree. The figures are those of the games that reached it by these moves."""

    moves: Opening
    state: Any
    #: The side whose move led here, or whose turn it was as chance acted. At the root, the side to move.
    side: Side
    games: list[Counted]
    known: SolvedValue
    #: False where chance made the move.
    is_chosen: bool = True
    #: Those with the most games first.
    children: list["Branch"] = field(default_factory=list)

    @cached_property
    def results(self) -> Counter[Value]:
        """None stands for unfinished."""
        records = (game.record for game in self.games)
        return Counter(None if each.reason == UNFINISHED else each.winner or DRAW for each in records)

    @cached_property
    def score(self) -> Share | None:
        """That of `side` in the finished games.

        Games from one opening are one sample while that opening is still choosing their moves. Beyond it,
        they are as alike as any two games in the position, unless they are a pair.
        """
        samples = defaultdict[object, list[float]](list)
        for record, _, pair in (game for game in self.games if game.record.reason != UNFINISHED):
            sample = record.opening if len(self.moves) < len(record.opening) else pair
            samples[sample].append(1 / 2 if record.winner is None else float(record.winner is self.side))
        groups = Counter((sum(points), len(points)) for points in samples.values())
        return _share(frozenset(groups.items())) if groups else None

    @property
    def playable(self) -> bool | None:
        """A known value decides, and else the interval. None if that cannot tell."""
        if self.known.value:
            return self.known.value != self.side.other
        if not (self.is_chosen and self.score) or self.score.low <= PLAYABLE_SCORE <= self.score.high:
            return None
        return self.score.low > PLAYABLE_SCORE

    def walk(self) -> Iterator["Branch"]:
        """Itself, and then each line to its end."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class OpeningTree:
    #: Whose games it holds. Empty for a tree of solved lines alone.
    players: str
    start: str
    root: Branch
    #: The legal first moves that it has nothing on.
    untried: int
    #: The games left out: those that repeat another, in any order of moves, and those from another start.
    repeats: int
    other_starts: int

    def first_moves(self, playable: bool | None) -> list[Branch]:
        return [each for each in self.root.children if each.playable is playable]


def opening_tree(known: KnownValues, pool: Pool | None = None) -> OpeningTree:
    start = known.start
    played = list(zip(pool.games, (run.key for run in pool.runs), strict=True)) if pool else []
    own = [each for each in played if each[0].start == start.start_fen]
    different = own if pool and pool.by_chance else _without_repeats(own)
    root = Branch((), start.state, _side(start.turn, Side.RED), list(_in_pairs(different)), known.at(()))
    _grow(root, known)
    untried = len(start.legal_moves()) - len(root.children)
    repeats = len(own) - len(different) + (pool.copies if pool else 0)
    return OpeningTree(
        pool.name if pool else "", start.start_fen, root, untried, repeats, len(played) - len(own)
    )


def _without_repeats(games: Sequence[tuple[GameRecord, str]]) -> list[tuple[GameRecord, str]]:
    """A game that transposes into another goes on alike, and so has the same moves in another order."""
    first: dict[object, tuple[GameRecord, str]] = {}
    for record, run in games:
        first.setdefault((tuple(sorted(record.moves)), record.winner), (record, run))
    return list(first.values())


def _in_pairs(games: Iterable[tuple[GameRecord, str]]) -> Iterator[Counted]:
    """A file does not mark pairs, so a game's partner is the next to begin alike with the seats swapped."""
    waiting: dict[object, int] = {}
    for number, (record, run) in enumerate(games):
        red, black = (record.players[side] for side in Side)
        beginning = run, record.opening, record.moves[:1]
        pair = waiting.pop((beginning, black, red), number)
        if pair == number:
            waiting[beginning, red, black] = number
        yield Counted(record, run, pair)


def _grow(root: Branch, known: KnownValues) -> None:
    order, size = count(), 1
    queue = [(0, next(order), root)]
    while queue and size < MAX_NODES:
        *_, branch = heapq.heappop(queue)
        branch.children = _children(branch, known)
        size += len(branch.children)
        for child in branch.children:
            # One game alone is better seen as a game.
            goes_on = len(child.games) > 1 if root.games else known.leads_on(child.moves)
            if goes_on and len(child.moves) < MAX_PLIES:
                heapq.heappush(queue, (-len(child.games), next(order), child))


def _children(branch: Branch, known: KnownValues) -> list[Branch]:
    referee, ply = known.start.referee, len(branch.moves)
    by_move: dict[str, list[Counted]] = {move: [] for move in known.onward(branch.moves)}
    for game in (each for each in branch.games if len(each.record.moves) > ply):
        by_move.setdefault(game.record.moves[ply], []).append(game)
    actor, children = referee.turn(branch.state), []
    for move, games in sorted(by_move.items(), key=lambda item: (-len(item[1]), item[0])):
        moves, state = (*branch.moves, move), referee.play(branch.state, move)
        value = known.at(moves)
        if all(len(game.record.moves) == len(moves) for game in games) and (
            outcome := referee.outcome(state)
        ):
            value = strongest(value, SolvedValue(outcome.value, BY_THE_RULES))
        children.append(
            Branch(moves, state, _side(actor, branch.side), games, value, isinstance(actor, Side))
        )
    return children


def _side(actor: object, otherwise: Side) -> Side:
    return actor if isinstance(actor, Side) else otherwise


@lru_cache(maxsize=4096)
def _share(groups: frozenset[tuple[tuple[float, int], int]]) -> Share:
    """Most branches have few games, and so the same few results."""
    return share(dict(sorted(groups)), max(size for (_, size), _ in groups))
