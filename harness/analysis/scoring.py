"""What a match's games say. Player A has Red in the games with even ids, and games 2n and 2n+1 are a pair."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Any

from harness.analysis.entrants import both_search, distinct_names, entrants, is_repeatable
from harness.analysis.pairs import DRAW, LOSS, WIN, Score, points_of_a
from harness.analysis.sprt import SPRT_BOUND, log_likelihood_ratio, normalised_likelihood_ratio
from harness.analysis.statistics import PAIR_SCORES, Z_AFTER_SPRT, Z, elo
from harness.analysis.tally import Tally, endings
from harness.errors import InputError, quoted
from harness.game import Game
from harness.rules.flip.referee import FLIP
from harness.rules.variant import Variant
from harness.store.header import RunHeader
from harness.store.records import CRASH, TIME_OUT, GameRecord, replay

MAX_ELO = 1000
SPRT_MODELS = {"logistic": log_likelihood_ratio, "normalised": normalised_likelihood_ratio}


@dataclass(frozen=True)
class Sprt:
    """Is A stronger than B by `elo0`, or by `elo1`?"""

    elo0: float
    elo1: float
    model: str = "logistic"

    @classmethod
    def parse(cls, text: str) -> "Sprt":
        match = re.fullmatch(
            r"\s*([-+]?\d{1,4}(?:\.\d+)?)\s*[,: ]\s*([-+]?\d{1,4}(?:\.\d+)?)\s*", text, re.ASCII
        )
        if not match or not -MAX_ELO <= float(match[1]) < float(match[2]) <= MAX_ELO:
            raise InputError(f"{quoted(text)} is not two rising Elo differences within {MAX_ELO}, like 0,50")
        return cls(float(match[1]), float(match[2]))


@dataclass
class PairCount:
    """Reads the pairs in order, as far as they are complete, or until the SPRT decides."""

    #: Between players that do not draw on chance, a pair that repeats another is no new evidence.
    deterministic: bool
    sprt: Sprt | None = None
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
                self.llr = SPRT_MODELS[self.sprt.model](self.scores, self.sprt.elo0, self.sprt.elo1)


def pair_count(header: RunHeader) -> PairCount:
    bounds = header.settings.get("sprt")
    # A stored header may hold anything, so its bounds are checked as typed ones are.
    sprt = Sprt.parse(" ".join(map(str, bounds))) if isinstance(bounds, list) else None
    if sprt and header.settings.get("sprt_model") == "normalised":
        sprt = replace(sprt, model="normalised")
    return PairCount(both_search(header), sprt)


def match_summary(header: RunHeader, games: Sequence[GameRecord]) -> dict[str, Any]:
    """The figures of a match with at least one game, as its JSON has them."""
    pairs = pair_count(header)
    pairs.read_on({game.id: game for game in games})
    points, tally = Counter(map(points_of_a, games)), Tally.of(games)
    red = Score.of_red(games, both_search(header))
    red_share = red.share_of_wins
    start = Game(header.variant).line()
    return {
        **dict(zip("ab", distinct_names(entrants(header)), strict=True)),
        "games": len(games),
        "wins": points[WIN],
        "losses": points[LOSS],
        "draws": points[DRAW],
        "red": tally.red,
        "black": tally.black,
        "red_share": red_share and red_share.value,
        "red_share_interval": red_share and (red_share.low, red_share.high),
        "repeated_games": len(games) - red.games,
        "from_start": all(game.opening_line == start for game in games),
        "pairs": pairs.scores,
        "repeated_pairs": pairs.read - sum(pairs.scores),
        "mirrored_pairs": pairs.mirrored,
        "decided_by_opening": pairs.decided_by_opening,
        "elo": vars(elo(pairs.scores, Z_AFTER_SPRT if pairs.verdict else Z)) if any(pairs.scores) else None,
        "sprt": pairs.sprt
        and {**vars(pairs.sprt), "llr": pairs.llr, "bound": SPRT_BOUND, "verdict": pairs.verdict},
        "plies": _spread([len(game.moves) for game in games]),
        **(_flip_figures(header.variant, games) if header.variant.family.unit == "turns" else {}),
        "endings": endings(games),
        "forfeits": forfeits(games),
        "repeatable": is_repeatable(header),
        "time_margin": header.settings.get("time_margin"),
        "unchecked": {
            name: each.unchecked
            for name, each in zip(distinct_names(entrants(header)), entrants(header), strict=True)
            if each.unchecked
        },
    }


def forfeits(games: Sequence[GameRecord]) -> dict[str, dict[str, int]]:
    """How many games `a` and `b` each lost on time, and by crashing."""
    counts = Counter((points_of_a(game), game.reason) for game in games)
    return {
        player: {reason: counts[points, reason] for reason in (TIME_OUT, CRASH)}
        for player, points in (("a", LOSS), ("b", WIN))
    }


@dataclass(frozen=True)
class Pairing:
    """A match, with the scores of the games that count."""

    match: dict[str, Any]
    of_a: Score
    of_red: Score

    @classmethod
    def of(cls, match: dict[str, Any], games: Sequence[GameRecord], deterministic: bool) -> "Pairing":
        return cls(match, Score.of_a(games, deterministic), Score.of_red(games, deterministic))

    @property
    def was_stopped(self) -> bool:
        """By the verdict of its SPRT."""
        return bool(self.match["sprt"] and self.match["sprt"]["verdict"])

    @property
    def score(self) -> Score:
        """A's, or Red's where a player meets itself."""
        return self.of_red if self.match["a"] == self.match["b"] else self.of_a


def _spread(counts: Sequence[int]) -> dict[str, float]:
    return {
        "min": min(counts),
        "median": median(counts),
        "max": max(counts),
        "mean": sum(counts) / len(counts),
    }


def _flip_figures(variant: Variant, games: Sequence[GameRecord]) -> dict[str, Any]:
    """A ply of flip xiangqi is only part of a turn, so its games are measured in turns and in flips."""
    return {
        "turns": _spread([replay(game, variant).state.turns for game in games]),
        "flips": _spread([game.moves.count(FLIP) for game in games]),
    }
