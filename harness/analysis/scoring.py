"""What a match's games say. Player A has Red in the games with even ids, and games 2n and 2n+1 are a pair."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import Any, TypedDict

from harness.analysis.pairs import DRAW, LOSS, WIN, Score, points_of_a
from harness.analysis.sprt import SPRT_BOUND, log_likelihood_ratio, normalised_likelihood_ratio
from harness.analysis.statistics import PAIR_SCORES, Z_AFTER_SPRT, Z, elo
from harness.analysis.tally import Tally, endings
from harness.game import Game
from harness.rules.flip.referee import FLIP
from harness.store.records import CRASH, TIME_OUT, GameRecord
from harness.store.replay import replay
from harness.store.specs import MatchSpec, distinct_names

SPRT_MODELS = {"logistic": log_likelihood_ratio, "normalised": normalised_likelihood_ratio}


class SprtState(TypedDict):
    """Is A stronger than B by `elo0`, or by `elo1`?"""

    elo0: float
    elo1: float
    model: str
    llr: float
    bound: float
    verdict: str | None


@dataclass(frozen=True, kw_only=True, repr=False)
class MatchSummary:
    """The figures of a match that has games. Wins and losses are A's. docs/matches.md explains each."""

    a: str
    b: str
    games: int
    wins: int
    losses: int
    draws: int
    red: int
    black: int
    red_share: float | None
    red_share_interval: tuple[float, float] | None
    repeated_games: int
    from_start: bool
    pairs: list[int]
    repeated_pairs: int
    mirrored_pairs: int
    decided_by_opening: int
    #: The fields of an `Estimate`.
    elo: dict[str, Any] | None
    sprt: SprtState | None
    plies: dict[str, float]
    #: A ply of flip xiangqi is only part of a turn, so its games are also measured in these.
    turns: dict[str, float] | None = field(metadata={"omissible": True})
    flips: dict[str, float] | None = field(metadata={"omissible": True})
    endings: dict[str, int]
    #: How many games `a` and `b` each lost on time, and by crashing.
    forfeits: dict[str, dict[str, int]]
    repeatable: bool
    time_margin: int | None
    unchecked: dict[str, list[str]]
    #: The hashes of the net files that each engine was given.
    eval_files: dict[str, list[str]]


@dataclass
class PairCount:
    """Reads the pairs in order, as far as they are complete, or until the SPRT decides."""

    #: Between players that do not draw on chance, a pair that repeats another is no new evidence.
    deterministic: bool
    sprt: tuple[float, float] | None = None
    model: str = "logistic"
    scores: list[int] = field(default_factory=lambda: [0] * len(PAIR_SCORES))
    read: int = 0
    #: Pairs in which the same colour won both games.
    decided_by_opening: int = 0
    #: Pairs whose second game repeats the first.
    mirrored: int = 0
    llr: float = 0.0
    _pairs: set[object] = field(default_factory=set)

    @property
    def verdict(self) -> str | None:
        return None if abs(self.llr) < SPRT_BOUND else "H1" if self.llr > 0 else "H0"

    def games_needed(self, games: Mapping[int, GameRecord]) -> int | None:
        """Read on, and return the number of games that decide the SPRT, once some do."""
        self.read_on(games)
        return 2 * self.read if self.verdict else None

    def read_on(self, games: Mapping[int, GameRecord]) -> None:
        while not self.verdict and 2 * self.read in games and 2 * self.read + 1 in games:
            first, second = games[2 * self.read], games[2 * self.read + 1]
            self.read += 1
            pair = first.start, first.moves, second.moves
            if self.deterministic and pair in self._pairs:
                continue
            self._pairs.add(pair)
            self.scores[points_of_a(first) + points_of_a(second)] += 1
            self.mirrored += self.deterministic and first.moves == second.moves
            self.decided_by_opening += first.winner is not None and first.winner is second.winner
            if self.sprt:
                self.llr = SPRT_MODELS[self.model](self.scores, *self.sprt)


def pair_count(spec: MatchSpec) -> PairCount:
    return PairCount(spec.both_search, spec.sprt, spec.sprt_model)


def match_summary(spec: MatchSpec, games: Sequence[GameRecord]) -> MatchSummary:
    pairs = pair_count(spec)
    pairs.read_on({game.id: game for game in games})
    points, tally = Counter(map(points_of_a, games)), Tally.of(games)
    endings_of_a = Counter((points_of_a(game), game.reason) for game in games)
    red = Score.of_red(games, spec.both_search)
    red_share, start = red.share_of_wins, Game(spec.variant).line()
    names, by_turn = distinct_names(spec.entrants), spec.variant.family.has_chance
    unchecked = (list(each.details.unchecked) for each in spec.entrants)
    nets = (list(filter(None, each.details.nets)) if each.engine else [] for each in spec.entrants)
    return MatchSummary(
        a=names[0],
        b=names[1],
        games=len(games),
        wins=points[WIN],
        losses=points[LOSS],
        draws=points[DRAW],
        red=tally.red,
        black=tally.black,
        red_share=red_share.value if red_share else None,
        red_share_interval=(red_share.low, red_share.high) if red_share else None,
        repeated_games=len(games) - red.games,
        from_start=all(game.opening_line == start for game in games),
        pairs=pairs.scores,
        repeated_pairs=pairs.read - sum(pairs.scores),
        mirrored_pairs=pairs.mirrored,
        decided_by_opening=pairs.decided_by_opening,
        elo=vars(elo(pairs.scores, Z_AFTER_SPRT if pairs.verdict else Z)) if any(pairs.scores) else None,
        sprt=_sprt_state(pairs),
        plies=_spread([len(game.moves) for game in games]),
        turns=_spread([replay(game, spec.variant).state.turns for game in games]) if by_turn else None,
        flips=_spread([game.moves.count(FLIP) for game in games]) if by_turn else None,
        endings=endings(games),
        forfeits={
            player: {reason: endings_of_a[result, reason] for reason in (TIME_OUT, CRASH)}
            for player, result in (("a", LOSS), ("b", WIN))
        },
        repeatable=spec.is_repeatable,
        time_margin=spec.time_margin,
        unchecked={name: checks for name, checks in zip(names, unchecked, strict=True) if checks},
        eval_files={name: hashes for name, hashes in zip(names, nets, strict=True) if hashes},
    )


def _sprt_state(pairs: PairCount) -> SprtState | None:
    if not pairs.sprt:
        return None
    elo0, elo1 = pairs.sprt
    return SprtState(
        elo0=elo0, elo1=elo1, model=pairs.model, llr=pairs.llr, bound=SPRT_BOUND, verdict=pairs.verdict
    )


def _spread(counts: Sequence[int]) -> dict[str, float]:
    return {"min": min(counts), "median": median(counts), "max": max(counts), "mean": fmean(counts)}
