"""Rough costs of steps, in seconds on one core. The rates are those of the machine in docs/benchmarks.md."""

from harness.players.spec import PlayerSpec
from harness.rules import Variant

ENGINE_NODES_PER_SECOND = 330_000
SOLVER_NODES_PER_SECOND = 4_000_000
LEARNED_NODES_PER_SECOND = 3_000_000
FUZZED_POSITIONS_PER_SECOND = 1_800
#: Starting an engine and vetting it.
START_UP = 2.0

#: Searches that use their whole budget. Most games from an endpoint are soon solved, and the rest are long.
SEARCHES_FROM_AN_ENDPOINT = 18
SEARCHES_IN_A_LONG_GAME = 100
#: The share of proof searches that run out of budget.
UNSOLVED_SHARE = 0.25
SECONDS_PER_RANDOM_GAME = 0.003
SECONDS_PER_BOT = 0.03
#: The engine as its own referee is asked three questions a ply.
SECONDS_PER_ENGINE_REFEREED_GAME = 0.4


def searching(searches: float, nodes: int, *, learned: bool = False) -> float:
    each = nodes / LEARNED_NODES_PER_SECOND if learned else 0.01 + nodes / ENGINE_NODES_PER_SECOND
    return searches * each


def one_side(player: PlayerSpec) -> float:
    """A player's share of a long game."""
    moves, limits, tc = SEARCHES_IN_A_LONG_GAME / 2, player.limits, player.limits.tc
    if not player.searches:
        return SECONDS_PER_BOT if player.is_bot else 0
    costs = (
        limits.nodes and searching(moves, limits.nodes, learned=not player.is_engine),
        limits.depth and searching(moves, 2 ** (limits.depth + 4)),
        moves * limits.movetime / 1000,
        tc.seconds * max(moves / (tc.moves or moves), 1) + moves * tc.increment if tc else 0,
    )
    return min(filter(None, costs))


def refereeing(variant: Variant) -> float:
    return SECONDS_PER_ENGINE_REFEREED_GAME if variant.missing_keys else SECONDS_PER_RANDOM_GAME


def duration_text(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds), 1)} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"
