"""Why a position cannot stand. Unusual material is no fault."""

from collections.abc import Iterator

from harness.rules.general.geometry import WALL
from harness.rules.general.making import MoveMaker
from harness.rules.general.pieces import count, kind_name
from harness.rules.general.placing import can_capture_while_placing
from harness.rules.general.position import Position
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import KING
from harness.rules.stanza.support import has_two_duties


def faults(maker: MoveMaker, start: Position, state: Position) -> list[str]:
    """Each cause, in words. `start` is the variant's start position."""
    found = [*_strays(maker, start, state), *_kings(maker, start, state)]
    rules, waiter = maker.rules, state.turn.other
    # A side may pass to accept bikjang, even in check.
    accepted = rules.bikjang_rule and rules.passing[waiter] and maker.kings.facing(state.board)
    if not found and not accepted and maker.kings.exposed(state.board, waiter):
        king = kind_name(rules, KING)
        facing = f" or faces the other {king}" * rules.flying_general
        found.append(f"{waiter.title()}'s {king} is in check{facing}, with {state.turn.title()} to move")
    if has_two_duties(rules) and state is not start and can_capture_while_placing(maker, state):
        found.append("a capture could fall due while pieces must still be dropped, which crashes the engine")
    return found


def _strays(maker: MoveMaker, start: Position, state: Position) -> Iterator[str]:
    """A piece may also stand where it starts, or where a promotion, castling or a flip can put it."""
    rules, movement = maker.rules, maker.movement
    if not rules.regions or rules.flip_enclosed_pieces or rules.piece_demotion:
        return
    for square, code in enumerate(state.board):
        piece = movement.pieces.get(code)
        if piece and square not in movement.region(code) and start.board[square] != code:
            castles = (start.castling or rules.castling_dropped_piece) and square in maker.castling.ranks[
                piece.side
            ]
            if not (piece.unpromoted or piece.kind in rules.promotion_piece_types[piece.side] or castles):
                where = movement.geometry.names[square]
                yield f"{movement.pieces.name(code)} on {where} is outside its region"


def _kings(maker: MoveMaker, start: Position, state: Position) -> Iterator[str]:
    for side in Side if KING in maker.rules.letters else ():
        found, due = (count(at.board + at.hand, maker.kings.line[side]) for at in (state, start))
        petrified = not found and KING in maker.rules.petrify_on_capture_types and WALL in state.board
        if found != (due := min(due, 1)) and not petrified:
            name = kind_name(maker.rules, KING)
            yield f"{side.title()} must have {'one' if due else 'no'} {name}, not {found}"
