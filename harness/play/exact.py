"""The exact value of a position, where a table, a small graph or a short proof search has one."""

from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec import Struct

from harness.errors import UnsupportedError
from harness.game import Game
from harness.play import warm_up
from harness.proof.outcomes import BY_PROOF, COMPUTED
from harness.proof.support import require_provable
from harness.report.text.solutions import exact_text, rule_text
from harness.rules import Side, Value, Variant
from harness.rules.general.position import Position
from harness.search.core.encoder import encoder_of
from harness.search.core.support import core_referee
from harness.search.exact.materials import materials_of
from harness.search.exact.methods import Method, choose
from harness.store.tables import find_tables

if TYPE_CHECKING:  # They bring Numba with them.
    from collections.abc import Callable

    from harness.search.exact.history import ExactValue

#: For one graph or one proof search.
MEMORY = 32 << 20
#: A graph is built where the pieces can stand in no more ways.
ARRANGEMENTS = 100_000


class Exact(Struct, frozen=True):
    value: Value
    #: BY_PROOF or COMPUTED.
    basis: str
    words: str
    #: One that keeps the value, if it is known.
    move: str | None = None


def is_solvable(variant: Variant) -> bool:
    try:
        require_provable(variant)
        core_referee(variant)
    except UnsupportedError:
        return False
    return True


def _is_small(game: Game) -> bool:
    job = choose(materials_of(game.variant), game.state)
    return job.method is Method.GRAPH and job.positions <= ARRANGEMENTS


def code_needed(game: Game) -> list[warm_up.Code]:
    tables = [warm_up.TABLES] if find_tables(game.variant) else []
    return [*tables, warm_up.GRAPH if _is_small(game) else warm_up.PROVER]


def exact_value(game: Game, budget: int) -> Exact | None:
    """The game must be going on. `budget` is the nodes of the proof search, for each side."""
    return _by_tables(game) or (_by_graph(game) if _is_small(game) else _by_proof(game, budget))


def _by_tables(game: Game) -> Exact | None:
    if not (tables := find_tables(game.variant)):
        return None
    from harness.search.exact.history import by_stored_tables

    return _computed(game, lambda state: by_stored_tables(game.variant, tables, state))


def _by_graph(game: Game) -> Exact | None:
    from harness.search.exact.graph import Graph, OutOfRoomError
    from harness.search.exact.history import judge
    from harness.search.exact.shelf import Shelf

    with suppress(OutOfRoomError):
        graph = Graph(Shelf(game.variant), [game.state], MEMORY, 1, lambda status: None)
        graph.solve()
        return _computed(game, lambda state: judge(encoder_of(game.variant), graph, state))
    return None


def _computed(game: Game, value_of: "Callable[[Position], ExactValue]") -> Exact | None:
    if not (own := value_of(game.state)).value:
        return None
    after = ((move, value_of(game.referee.play(game.state, move))) for move in game.legal_moves())
    best = (
        move for move, each in after if (each.value, each.one_ply_earlier().plies) == (own.value, own.plies)
    )
    sides = game.variant.sides
    words = ": ".join(filter(None, [exact_text(own.value, own.plies, sides), rule_text(own, sides)]))
    return Exact(own.value, COMPUTED, words, next(best, None))


def _by_proof(game: Game, budget: int) -> Exact | None:
    from harness.search.solver.prover import prove

    mover = Side(game.turn)
    for side in (mover, mover.other):
        if certificate := prove(game, side, budget, MEMORY)[1]:
            move = certificate.main_line()[0] if side is mover else None
            return Exact(side, BY_PROOF, game.variant.sides.value(side), move)
    return None
