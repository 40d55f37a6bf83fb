"""Recognising the engine's known faults in pseudo-royal pieces, repetition and chases.

A fault is named only where the position has its cause, and the engine's answer is the one that follows from
it. docs/engine-faults.md has a case of each.
"""

from collections.abc import Collection
from dataclasses import dataclass

from harness.rules.game import Game
from harness.rules.general.geometry import EMPTY, WALL, put
from harness.rules.general.position import Action, Move, Position, Right
from harness.rules.general.referee import GeneralReferee
from harness.rules.protocol import Reason, Value


@dataclass(frozen=True)
class KnownFault:
    name: str
    #: A sentence that says what the engine does wrong.
    words: str


STONE_CHECK = KnownFault(
    "stone-check", "The engine sees a check from a piece that would turn to stone, and so may not capture."
)
DUCK_SHIELD = KnownFault(
    "duck-shield",
    "The engine overlooks a wall that shields a piece from a square that a capture has emptied.",
)
STONE_SHIELD = KnownFault("stone-shield", "The engine overlooks a stone that a blast leaves as a shield.")
ROYAL_ROOK = KnownFault("royal-rook", "The engine forbids castling with a pseudo-royal rook.")


def fault_in_moves(
    game: Game, only_referee: Collection[str], only_engine: Collection[str]
) -> KnownFault | None:
    """The fault that accounts for all the moves that only one party lists, if there is one."""
    referee, state = game.referee, game.state
    if only_engine or not only_referee or not isinstance(referee, GeneralReferee):
        return None
    faults = [_why_missed(referee, state, referee.decode(state, text)) for text in only_referee]
    return faults[0] if all(faults) else None


def fault_in_result(game: Game, engine_value: Value) -> KnownFault | None:
    """The fault that makes the engine give this result where the referee gives another, if there is one."""
    referee, state, outcome = game.referee, game.state, game.outcome()
    if not isinstance(referee, GeneralReferee) or engine_value == (outcome and outcome.value):
        return None
    royals = referee.legality.pseudo_royals
    if not (royals and outcome and outcome.reason is Reason.STALEMATE):
        return None
    is_mate = engine_value == (referee.rules.checkmate_value.winner(state.turn) or "draw")
    attacked = any(_stone_attacks(referee, state, at) for at in royals.squares(state.board, state.turn))
    return STONE_CHECK if is_mate and attacked else None


def _stone_attacks(referee: GeneralReferee, state: Position, square: int) -> bool:
    attackers = referee.movement.attackers(state.board, state.turn.other, square)
    kinds = referee.rules.petrify_on_capture_types
    return any(referee.pieces[state.board[at]].kind in kinds for at in attackers)


def _why_missed(referee: GeneralReferee, state: Position, move: Move) -> KnownFault | None:
    if not (royals := referee.legality.pseudo_royals):
        return None
    if move.action is Action.CASTLING:
        own = royals.squares(state.board, state.turn)
        path = referee.maker.castling.king_path(Right(state.turn, move.origin, move.target))
        if move.origin in own and any(_stone_attacks(referee, state, at) for at in path[:-1]):
            return STONE_CHECK
        return ROYAL_ROOK if move.target in own else None
    if not referee.maker.is_capture(state, move):
        return None
    board, destroyed = referee.maker.board_after(state, move)
    wall = move.wall
    if wall is not None and state.board[wall] not in (EMPTY, WALL):
        return DUCK_SHIELD if royals.in_check(put(board, wall, EMPTY), state.turn) else None
    for square in destroyed:
        board = put(board, square, EMPTY)
    return STONE_SHIELD if referee.rules.blast_on_capture and royals.in_check(board, state.turn) else None
